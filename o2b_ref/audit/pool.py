"""The pool of search processes, which enforces their limits on time and memory from the parent.

It is not built on `multiprocessing`. That would run a caller's script again in each child, lose the partial result of
a search that is killed, and leave children behind when the parent is killed.
"""

from __future__ import annotations

import math
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import psutil

from ..claims.claim import Claim
from ..claims.proposals import Proposal
from ..errors import O2BError
from .jobs import Job
from .worker import send

START_SECONDS = 120
_GRACE = 1.5  # CPU seconds for the search to load its libraries, stop by itself and say where it was
_PATIENCE = 20  # the wall-clock backstop, as a multiple of the CPU time that a search may take
_POLL = 0.05  # seconds between two looks at the limits
_RELIST = 0.5  # seconds between two listings of a worker's processes, each of which reads the whole process table
_SCRIPT = f"from {__package__}.worker import main; main()"


class WorkerError(O2BError):
    """A child process could not be started."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"the process that searches for proofs could not be started: {cause}")


class Reply(NamedTuple):
    """The last proposal of a search that has ended, with the seconds that it took."""

    claim: Claim
    proposal: Proposal
    seconds: float


class Pool:
    """At most `size` workers, each started only when a job is waiting. Finished searches collect in `replies`."""

    def __init__(self, size: int, megabytes: int) -> None:
        self.replies: deque[Reply] = deque()
        self._size, self._megabytes = size, megabytes
        self._inbox: queue.Queue[tuple[Worker, Any]] = queue.Queue()
        self._workers: list[Worker] = []
        self._next_inspection = 0.0

    def idle_workers(self, jobs: int) -> list[Worker]:
        """Those that can take one of this many waiting jobs now. More are started if there is room."""
        busy = sum(worker.claim is not None for worker in self._workers)
        while len(self._workers) < min(self._size, busy + jobs):
            try:
                self._workers.append(Worker(self._inbox))
            except OSError as error:
                raise WorkerError(error.strerror or str(error)) from None
        return [worker for worker in self._workers if worker.ready][:jobs]

    def poll(self) -> None:
        """Take the messages that have arrived, and end each worker that is past a limit."""
        while not self._inbox.empty():
            self._handle(*self._inbox.get())
        if time.monotonic() >= self._next_inspection:
            self._next_inspection = time.monotonic() + _POLL
            for worker in [worker for worker in self._workers if not worker.ready]:
                if limit := worker.exceeded_limit(self._megabytes):
                    self._retire(worker, limit)

    def wait(self) -> None:
        """Take the next message, unless it is time to poll before one comes."""
        with suppress(queue.Empty):
            self._handle(*self._inbox.get(timeout=_POLL))

    def close(self) -> None:
        """End all the workers and drop their replies. The pool can be used again."""
        workers, self._workers = self._workers, []
        self.replies.clear()
        for worker in workers:
            worker.kill()
        for worker in workers:
            worker.wait()

    def _handle(self, worker: Worker, message: object) -> None:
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
            self.replies.append(Reply(worker.claim, worker.latest, time.monotonic() - worker.started))
            worker.claim = None


class Worker:
    """A search process with all below it. In a virtual environment on Windows, the child itself is only a launcher.

    Each of its messages arrives in `inbox`, and last "ended".
    """

    def __init__(self, inbox: queue.Queue[tuple[Worker, Any]]) -> None:
        # The child imports what this process does, and nothing from the folder that holds the user's files.
        paths = os.pathsep.join(path for path in sys.path if path)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SCRIPT],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": paths, "PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"},
            # Ctrl-C reaches the parent alone, which then ends its children: on POSIX, and on Windows.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.ready = False
        self.claim: Claim | None = None
        self.latest = Proposal()
        self.started = time.monotonic()
        self._deadline, self._cpu_limit = self.started + START_SECONDS, math.inf
        self._tree: list[psutil.Process] = []
        self._listed = -math.inf
        threading.Thread(target=self._listen, args=(inbox,), daemon=True).start()

    def _listen(self, inbox: queue.Queue[tuple[Worker, Any]]) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as replies, suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                inbox.put((self, pickle.load(replies)))
        inbox.put((self, "ended"))

    @property
    def is_starting(self) -> bool:
        return not self.ready and self.claim is None

    def start(self, claim: Claim, job: Job, deadline: float = math.inf) -> None:
        """`deadline` is a reading of `time.monotonic` that the search may not outlast, however busy the machine."""
        assert self._process.stdin is not None
        self.claim, self.ready, self.latest = claim, False, Proposal()
        self.started, self._cpu_limit = time.monotonic(), self._usage()[0] + job.seconds + _GRACE
        self._deadline = min(self.started + _PATIENCE * (job.seconds + _GRACE), deadline + _GRACE)
        with suppress(OSError):  # if the child has died, its listener says so
            send(self._process.stdin, job)

    def exceeded_limit(self, megabytes: int) -> str:
        """The limit that its start, or the present claim, has run into, if any."""
        if self.is_starting:
            return f"it was not ready after {START_SECONDS:g} seconds" if time.monotonic() > self._deadline else ""
        seconds, memory = self._usage()
        if seconds > self._cpu_limit or time.monotonic() > self._deadline:
            return "the time ran out"
        return f"the memory limit of {megabytes:,} MB was reached" if memory > megabytes * 10**6 else ""

    def _usage(self) -> tuple[float, int]:
        """The CPU seconds so far, and the bytes now."""
        if time.monotonic() - self._listed > _RELIST:
            self._list_tree()
        seconds, memory = 0.0, 0
        for process in self._tree:
            with suppress(psutil.Error):
                seconds, memory = seconds + sum(process.cpu_times()[:2]), memory + process.memory_info().rss
        return seconds, memory

    def _list_tree(self) -> None:
        self._listed = time.monotonic()
        with suppress(psutil.Error):
            root = psutil.Process(self._process.pid)
            self._tree = list(dict.fromkeys([root, *root.children(recursive=True), *self._tree]))

    def kill(self) -> None:
        self._list_tree()
        self._process.kill()
        for process in self._tree:
            with suppress(psutil.Error):  # psutil also refuses an id that has passed to another process
                process.kill()

    def wait(self) -> None:
        """After `kill`."""
        assert self._process.stdin is not None
        self._process.wait()
        with suppress(OSError):
            self._process.stdin.close()
