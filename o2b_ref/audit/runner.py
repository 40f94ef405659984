"""Running claims in child processes, each after what it uses, with time and memory enforced from here.

A child only proposes. The kernel checks each proposal in this process, against the claim that the caller gave.
"""

from __future__ import annotations

import math
import queue
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..claims.claim import Claim
from ..claims.files import Document
from ..claims.outcomes import Outcome
from ..claims.proposals import Proposal
from ..claims.rechecking import judge
from ..claims.verdicts import BY_A_PROOF, Evidence, Verdict
from ..cores import usable_cores
from ..errors import O2BError
from ..messages import quoted
from .agenda import Agenda
from .cache import user_cache
from .jobs import Job, to_brief_records
from .options import Options
from .processes import Worker
from .results import Audit

_POLL = 0.05


class WorkerError(O2BError):
    """A child process could not be started."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"the process that searches for proofs could not be started: {cause}")


class Runner:
    """Decides claims, and keeps its child processes and its `outcomes` from one call to the next until it is closed.

    It starts a child only when a claim is waiting for one. No search goes on past `deadline`, a reading of
    `time.monotonic`.
    """

    def __init__(self, options: Options, deadline: float = math.inf) -> None:
        self.options = options
        self.outcomes: dict[Claim, Outcome] = {}
        self.cached: set[Claim] = set()  # those whose evidence came from the cache
        self._deadline, self._jobs = deadline, options.jobs or usable_cores()
        self._cache = user_cache() if options.cache else None
        self._inbox: queue.Queue[tuple[Worker, Any]] = queue.Queue()
        self._workers: list[Worker] = []
        self._proposed: deque[tuple[Claim, Proposal, float]] = deque()  # each with the seconds of its search
        self._next_inspection = 0.0

    def __enter__(self) -> Runner:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        workers, self._workers = self._workers, []
        self._proposed.clear()
        for worker in workers:
            worker.kill()
        for worker in workers:
            worker.wait()
        if self._cache is not None:
            self._cache.trim()

    def decide(self, claims: Iterable[Claim], progress: Callable[[], None] = lambda: None) -> None:
        """Add the claims, and all that they use, to `outcomes`. `progress` is called as each one finishes."""
        agenda = Agenda(claims, self.outcomes)
        while agenda.is_active():
            for claim, outcome in self._advance(agenda):
                self.outcomes[claim] = _in_light_of(outcome, claim, self.outcomes)
                agenda.done(claim)
                progress()

    def _advance(self, agenda: Agenda) -> Iterator[tuple[Claim, Outcome]]:
        """One short turn. The children come first, so that rechecking a long run of entries leaves none idle."""
        while not self._inbox.empty():
            self._receive(0)
        self._inspect()
        if (claim := agenda.next_ready()) is not None:
            blocked = bool(_obstacle(claim, self.outcomes))
            if self._cache is not None and (outcome := self._cache.get(claim, blocked=blocked)) is not None:
                self.cached.add(claim)
                yield claim, outcome
            else:
                agenda.queue(claim)
        while agenda.queued and time.monotonic() >= self._deadline:
            yield agenda.next_queued(), Outcome(reason="the time ran out")
        self._dispatch(agenda)
        if self._proposed:  # only now, so that the children search while the kernel checks
            yield self._judge(*self._proposed.popleft())
        elif claim is None and agenda.is_active():
            self._receive(_POLL)

    def _dispatch(self, agenda: Agenda) -> None:
        busy = sum(worker.claim is not None for worker in self._workers)
        while len(self._workers) < min(self._jobs, busy + agenda.queued):
            try:
                self._workers.append(Worker(self._inbox))
            except OSError as error:
                raise WorkerError(error.strerror or str(error)) from None
        for worker in self._workers:
            if worker.ready and agenda.queued:
                claim, seconds = agenda.next_queued(), min(self.options.seconds, self._deadline - time.monotonic())
                worker.start(claim, Job(to_brief_records(claim), seconds, bool(_obstacle(claim, self.outcomes))))

    def _receive(self, patience: float) -> None:
        try:
            worker, message = self._inbox.get(timeout=patience)
        except queue.Empty:
            return
        if worker not in self._workers:
            return
        if isinstance(message, Proposal):
            worker.latest = message
        elif message == "ready":
            worker.ready = True
            self._finish(worker)
        elif message == "ended":
            died = "it ended at once" if worker.is_starting else "the search process died, perhaps for lack of memory"
            self._retire(worker, died)

    def _inspect(self) -> None:
        if time.monotonic() >= self._next_inspection:
            self._next_inspection = time.monotonic() + _POLL
            for worker in [worker for worker in self._workers if not worker.ready]:
                if excess := worker.excess(self.options.megabytes):
                    self._retire(worker, excess)

    def _retire(self, worker: Worker, interruption: str) -> None:
        worker.kill()
        worker.wait()
        self._workers.remove(worker)
        if worker.is_starting:
            raise WorkerError(interruption)
        worker.latest = replace(worker.latest, interruption=interruption)
        self._finish(worker)

    def _finish(self, worker: Worker) -> None:
        if worker.claim is not None:
            self._proposed.append((worker.claim, worker.latest, time.monotonic() - worker.started))
            worker.claim = None

    def _judge(self, claim: Claim, proposal: Proposal, seconds: float) -> tuple[Claim, Outcome]:
        outcome = judge(claim, proposal, _obstacle(claim, self.outcomes))
        if self._cache is not None:
            self._cache.put(claim, outcome)
        return claim, replace(outcome, seconds=seconds + outcome.seconds)


def run_audit(
    documents: Sequence[Document],
    options: Options,
    claims: Iterable[Claim] | None = None,
    progress: Callable[[], None] = lambda: None,
) -> Audit:
    """Decide all the claims of the documents, or only `claims` and what they use."""
    started = time.monotonic()
    with Runner(options) as runner:
        runner.decide([claim for each in documents for claim in each.claims] if claims is None else claims, progress)
    return Audit(documents, runner.outcomes, options.strict, time.monotonic() - started, cached=runner.cached)


def _obstacle(claim: Claim, outcomes: dict[Claim, Outcome]) -> str:
    for needed in claim.needs.values():
        if outcomes[needed].verdict not in BY_A_PROOF:
            return f"it uses {quoted(needed.id)}, which is {outcomes[needed].verdict}"
    return ""


def _in_light_of(outcome: Outcome, claim: Claim, outcomes: dict[Claim, Outcome]) -> Outcome:
    """A proof is no better than the results that it uses: one that has only z3's word passes that on."""
    if any(outcomes[needed].evidence == Evidence.SMT for needed in claim.needs.values()):
        steps = {
            i: replace(s, evidence=Evidence.SMT) if s.verdict in BY_A_PROOF else s for i, s in outcome.steps.items()
        }
        outcome = replace(outcome, steps=steps)
        if outcome.verdict in (*BY_A_PROOF, Verdict.VACUOUS):
            return replace(outcome, evidence=Evidence.SMT, certificate=None)
    return outcome
