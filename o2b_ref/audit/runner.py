"""Running claims in child processes, each after what it uses, with time and memory enforced from here."""

from __future__ import annotations

import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from graphlib import TopologicalSorter
from typing import Any

import psutil

from ..messages import quoted
from .claims import Claim
from .outcomes import Outcome
from .records import to_records
from .worker import Job, send

_POLL = 0.05
_GRACE = 0.25  # the search gets this long to stop by itself and say where it was
_MAX_WORKERS = 8
_SCRIPT = f"from {__package__}.worker import main; main()"


class WorkerError(RuntimeError):
    """A child process could not be started."""


class _Worker:
    def __init__(self, inbox: queue.Queue[tuple[_Worker, Any]]) -> None:
        # The child imports what this process does, and nothing from the folder that holds the user's files.
        paths = os.pathsep.join(path for path in sys.path if path)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SCRIPT],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": paths, "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C reaches the parent alone, which then ends its children
        )
        self.ready = False
        self.claim: Claim | None = None
        self.started = 0.0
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
        with suppress(OSError):  # if the child has died, its listener says so
            send(self.process.stdin, job)

    def excess(self, seconds: float, megabytes: int) -> str:
        """The limit that the present claim has run into, if any."""
        if time.monotonic() - self.started > seconds + _GRACE:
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


def run(
    claims: Sequence[Claim], *, seconds: float, megabytes: int, progress: Callable[[], None] = lambda: None
) -> dict[Claim, Outcome]:
    """Decide the claims, which include all that they use. `progress` is called as each one finishes."""
    order = TopologicalSorter({claim: claim.needs.values() for claim in claims})
    order.prepare()
    height = _heights(claims)
    inbox: queue.Queue[tuple[_Worker, Any]] = queue.Queue()
    outcomes: dict[Claim, Outcome] = {}
    waiting: list[Claim] = []
    workers: list[_Worker] = []

    def finish(worker: _Worker, interruption: str = "") -> None:
        claim, outcome, worker.claim = worker.claim, worker.latest, None
        assert claim is not None
        if interruption and outcome.verdict == "unknown":
            outcome = replace(outcome, reason=interruption)
        outcomes[claim] = _in_light_of(replace(outcome, seconds=time.monotonic() - worker.started), claim, outcomes)
        order.done(claim)
        progress()

    def retire(worker: _Worker, interruption: str) -> None:
        worker.stop()
        workers.remove(worker)
        if worker.claim is not None:
            finish(worker, interruption)
        elif not worker.started:
            raise WorkerError("the process that searches for proofs could not be started")

    try:
        while order.is_active():
            waiting = sorted([*waiting, *order.get_ready()], key=lambda claim: height[claim])
            while len(workers) < min(_cores(), _MAX_WORKERS, len(claims) - len(outcomes)):
                workers.append(_Worker(inbox))
            for worker in workers:
                if worker.ready and waiting:
                    claim = waiting.pop()
                    worker.start(claim, Job(to_records(claim), seconds, _obstacle(claim, outcomes)))
            with suppress(queue.Empty):
                worker, message = inbox.get(timeout=_POLL)
                if isinstance(message, Outcome):
                    worker.latest = message
                elif message == "ended" and worker in workers:
                    retire(worker, "the search process died, perhaps for lack of memory")
                elif worker in workers:
                    worker.ready = True
                    if worker.claim is not None:
                        finish(worker)
            for worker in [worker for worker in workers if worker.claim is not None and inbox.empty()]:
                if excess := worker.excess(seconds, megabytes):
                    retire(worker, excess)
    finally:
        for worker in workers:
            worker.process.kill()
        for worker in workers:
            worker.stop()
    return outcomes


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _heights(claims: Sequence[Claim]) -> dict[Claim, int]:
    """The length of the longest chain of results that waits for each claim. The longest goes first."""
    height = dict.fromkeys(claims, 0)
    for claim in reversed(list(TopologicalSorter({claim: claim.needs.values() for claim in claims}).static_order())):
        for needed in claim.needs.values():
            height[needed] = max(height[needed], height[claim] + 1)
    return height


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
