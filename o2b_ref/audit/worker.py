"""A child process that decides claims, one at a time. Messages are pickles between it and its own parent."""

import gc
import os
import pickle
import queue
import sys
import threading
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import IO, Any

from .fields import Table
from .outcomes import Outcome
from .records import from_records
from .unused import unused_assumptions


@dataclass(frozen=True)
class Job:
    """The last of the records is the claim to decide."""

    records: list[Table]
    seconds: float
    blocked: str


def send(stream: IO[bytes], message: Any) -> None:
    pickle.dump(message, stream)
    stream.flush()


def _listen(jobs: queue.Queue[Job]) -> None:
    """The pipe closes when the parent ends, however it ends, and then so does this process."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def main() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a library prints must not mix with the replies
    jobs: queue.Queue[Job] = queue.Queue()
    threading.Thread(target=_listen, args=(jobs,), daemon=True).start()
    gc.set_threshold(50_000)
    from .search.schedule import decide

    send(replies, "ready")
    while True:
        job = jobs.get()
        try:
            deadline, claim, outcome = time.monotonic() + job.seconds, from_records(job.records)[-1], Outcome()
            for outcome in decide(claim, job.seconds, job.blocked):
                send(replies, outcome)
            with suppress(MemoryError):  # the verdict is sent, and stands
                if unused := unused_assumptions(claim, outcome, deadline):
                    send(replies, replace(outcome, unused=unused))
        except MemoryError:
            send(replies, Outcome(reason="the memory ran out"))
        except Exception as error:  # a fault in the search costs one claim its answer, not the whole audit
            send(replies, Outcome(reason=f"the search failed ({traceback.format_exception_only(error)[-1].strip()})"))
        send(replies, "ready")
