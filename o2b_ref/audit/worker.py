"""The program of a search process. It takes one job at a time from its parent, and sends back proposals."""

import gc
import os
import pickle
import queue
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import IO, Any

from ..claims.claim import Claim
from ..claims.proposals import Proposal
from ..claims.records import from_records
from .jobs import Job
from .unused_assumptions import unused_assumptions


def send(stream: IO[bytes], message: Any) -> None:
    pickle.dump(message, stream)
    stream.flush()


def _listen(requests: IO[bytes], jobs: queue.Queue[Job]) -> None:
    """The pipe closes when the parent ends, however it ends, and then so does this process."""
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:
        os._exit(0)


def _private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """The pipes from and to the parent, taken off the standard streams.

    Whatever a library prints must not mix with the replies. And on Windows, a library that inspects standard input
    as it loads, as NumPy's do, waits for ever while another thread is reading from it.
    """
    requests, replies = os.fdopen(os.dup(sys.stdin.fileno()), "rb"), os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return requests, replies


def _work(job: Job, search: Callable[[Claim, float, bool], Iterable[Proposal]], replies: IO[bytes]) -> None:
    try:
        deadline, claim, proposal = time.thread_time() + job.seconds, from_records(job.records)[-1], Proposal()
        for proposal in search(claim, job.seconds, job.blocked):
            send(replies, proposal)
        with suppress(MemoryError):  # the evidence is sent, and stands
            if unused := unused_assumptions(claim, proposal.verdict, proposal.evidence, deadline):
                send(replies, replace(proposal, unused=unused))
    except MemoryError:
        send(replies, Proposal(interruption="the memory ran out"))
    except Exception as error:  # a fault in the search costs one claim its answer, not the whole audit
        cause = traceback.format_exception_only(error)[-1].strip()
        send(replies, Proposal(interruption=f"the search failed ({cause})"))


def main() -> None:
    requests, replies = _private_pipes()
    gc.set_threshold(50_000)
    from ..search.schedule import search

    jobs: queue.Queue[Job] = queue.Queue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()
    with suppress(OSError):  # the parent has ended
        while True:
            send(replies, "ready")
            _work(jobs.get(), search, replies)
    os._exit(0)
