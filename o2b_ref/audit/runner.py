"""Running claims in child processes, each after what it uses, with time and memory enforced from here."""

from __future__ import annotations

import math
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import psutil

from ..messages import quoted
from .agenda import Agenda
from .cache import Cache
from .claims import Claim
from .cores import usable_cores
from .outcomes import Outcome
from .records import to_brief_records
from .worker import Job, send

SECONDS, MEGABYTES = 30, 2000  # for each claim, unless the user says otherwise
_POLL = 0.05
_GRACE = 0.25  # the search gets this long to stop by itself and say where it was
_SCRIPT = f"from {__package__}.worker import main; main()"


class WorkerError(RuntimeError):
    """A child process could not be started."""


class _Worker:
    def __init__(self, inbox: queue.Queue[tuple[_Worker, Any]]) -> None:
        # The child imports what this process does, and nothing from the folder that holds the user's files.
        paths = os.pathsep.join(path for path in sys.path if path)
        try:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", _SCRIPT],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": paths, "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
                start_new_session=True,  # Ctrl-C reaches the parent alone, which then ends its children
            )
        except OSError as error:
            raise WorkerError(f"the process that searches for proofs could not be started: {error.strerror}") from None
        self.ready = False
        self.claim: Claim | None = None
        self.started = self.allowed = 0.0
        self.latest = Outcome()
        threading.Thread(target=self._listen, args=(inbox,), daemon=True).start()

    def _listen(self, inbox: queue.Queue[tuple[_Worker, Any]]) -> None:
        assert self.process.stdout is not None
        with self.process.stdout as replies, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                inbox.put((self, pickle.load(replies)))
        inbox.put((self, "ended"))

    def start(self, claim: Claim, job: Job) -> None:
        assert self.process.stdin is not None
        self.claim, self.ready, self.latest, self.started = claim, False, Outcome(), time.monotonic()
        self.allowed = job.seconds
        with suppress(OSError):  # if the child has died, its listener says so
            send(self.process.stdin, job)

    def excess(self, megabytes: int) -> str:
        """The limit that the present claim has run into, if any."""
        if time.monotonic() - self.started > self.allowed + _GRACE:
            return "the time ran out"
        with suppress(psutil.Error):
            if psutil.Process(self.process.pid).memory_info().rss > megabytes * 10**6:
                return f"the memory limit of {megabytes:,} MB was reached"
        return ""

    def stop(self) -> None:
        assert self.process.stdin is not None
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self.process.stdin.close()


class Runner:
    """Decides claims, and keeps its child processes and its `outcomes` from one call to the next until it is closed.

    It starts a child only when a claim is waiting for one, and at most `jobs`; by default, one a core. No search
    goes on past `deadline`, a reading of `time.monotonic`.
    """

    def __init__(
        self,
        *,
        seconds: float,
        megabytes: int = MEGABYTES,
        jobs: int | None = None,
        cache: Cache | None = None,
        deadline: float = math.inf,
    ) -> None:
        self.outcomes: dict[Claim, Outcome] = {}
        self.cached: set[Claim] = set()  # those whose evidence came from the cache
        self._seconds, self._megabytes, self._deadline = seconds, megabytes, deadline
        self._jobs, self._cache = jobs or usable_cores(), cache
        self._inbox: queue.Queue[tuple[_Worker, Any]] = queue.Queue()
        self._workers: list[_Worker] = []
        self._next_inspection = 0.0

    def __enter__(self) -> Runner:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        workers, self._workers = self._workers, []
        for worker in workers:
            worker.process.kill()
        for worker in workers:
            worker.stop()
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
            yield from self._receive(0)
        yield from self._inspect()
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
        if claim is None and agenda.is_active():
            yield from self._receive(_POLL)

    def _dispatch(self, agenda: Agenda) -> None:
        busy = sum(worker.claim is not None for worker in self._workers)
        while len(self._workers) < min(self._jobs, busy + agenda.queued):
            self._workers.append(_Worker(self._inbox))
        for worker in self._workers:
            if worker.ready and agenda.queued:
                claim, seconds = agenda.next_queued(), min(self._seconds, self._deadline - time.monotonic())
                worker.start(claim, Job(to_brief_records(claim), seconds, _obstacle(claim, self.outcomes)))

    def _receive(self, patience: float) -> Iterator[tuple[Claim, Outcome]]:
        try:
            worker, message = self._inbox.get(timeout=patience)
        except queue.Empty:
            return
        if worker not in self._workers:
            return
        if isinstance(message, Outcome):
            worker.latest = message
        elif message == "ended":
            yield from self._retire(worker, "the search process died, perhaps for lack of memory")
        else:
            worker.ready = True
            yield from self._finish(worker)

    def _inspect(self) -> Iterator[tuple[Claim, Outcome]]:
        if time.monotonic() >= self._next_inspection:
            self._next_inspection = time.monotonic() + _POLL
            for worker in [worker for worker in self._workers if worker.claim is not None]:
                if excess := worker.excess(self._megabytes):
                    yield from self._retire(worker, excess)

    def _retire(self, worker: _Worker, interruption: str) -> Iterator[tuple[Claim, Outcome]]:
        worker.stop()
        self._workers.remove(worker)
        if not worker.started:
            raise WorkerError("the process that searches for proofs could not be started")
        yield from self._finish(worker, interruption)

    def _finish(self, worker: _Worker, interruption: str = "") -> Iterator[tuple[Claim, Outcome]]:
        claim, outcome, worker.claim = worker.claim, worker.latest, None
        if claim is None:
            return
        if interruption and outcome.verdict == "unknown":
            outcome = replace(outcome, reason=interruption)
        outcome = replace(outcome, seconds=time.monotonic() - worker.started)
        if self._cache is not None:
            self._cache.put(claim, outcome)
        yield claim, outcome


def run(
    claims: Iterable[Claim],
    *,
    seconds: float,
    megabytes: int,
    jobs: int | None = None,
    progress: Callable[[], None] = lambda: None,
) -> dict[Claim, Outcome]:
    """Decide the claims and all that they use, with no cache."""
    with Runner(seconds=seconds, megabytes=megabytes, jobs=jobs) as runner:
        runner.decide(claims, progress)
    return runner.outcomes


def _obstacle(claim: Claim, outcomes: dict[Claim, Outcome]) -> str:
    for needed in claim.needs.values():
        if outcomes[needed].verdict != "proved":
            return f"it uses {quoted(needed.id)}, which is {outcomes[needed].verdict}"
    return ""


def _in_light_of(outcome: Outcome, claim: Claim, outcomes: dict[Claim, Outcome]) -> Outcome:
    """A proof is no better than the results that it uses: one that has only z3's word passes that on."""
    if any(outcomes[needed].evidence == "smt" for needed in claim.needs.values()):
        steps = {i: replace(s, evidence="smt") if s.verdict == "proved" else s for i, s in outcome.steps.items()}
        outcome = replace(outcome, steps=steps)
        if outcome.verdict in ("proved", "vacuous"):
            return replace(outcome, evidence="smt", certificate=None)
    return outcome
