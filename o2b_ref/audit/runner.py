"""Deciding claims: each after what it uses, from the cache or else by a search in a child process.

A child only proposes. The ledger has the kernel check each proposal in this process, against the caller's claim.
"""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Self

from ..claims.claim import Claim
from ..claims.files import Document
from ..claims.ledger import Ledger
from ..cores import usable_cores
from .agenda import Agenda
from .cache import user_cache
from .jobs import Job, to_brief_records
from .options import Options
from .pool import Pool, Reply
from .results import Audit
from .unused_assumptions import unused_assumptions


class Runner:
    """Decides claims, and keeps its child processes and its `outcomes` from one call to the next until it is closed.

    No search goes on past `deadline`, a reading of `time.monotonic`.
    """

    def __init__(self, options: Options, deadline: float = math.inf) -> None:
        self.options, self.deadline = options, deadline
        self._ledger = Ledger()
        self._pool = Pool(options.jobs or usable_cores(), options.megabytes)
        self._cache = user_cache() if options.cache else None
        self.outcomes = self._ledger.outcomes
        self.cached: set[Claim] = set()  # those whose evidence came from the cache

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.close()
        if self._cache is not None:
            self._cache.trim()

    def decide(self, claims: Iterable[Claim], progress: Callable[[], None] = lambda: None) -> None:
        """Add the claims, and all that they use, to `outcomes`. `progress` is called as each one finishes."""
        agenda = Agenda(claims, self.outcomes)
        while agenda.is_active():
            for claim in self._advance(agenda):
                agenda.done(claim)
                progress()

    def _advance(self, agenda: Agenda) -> Iterator[Claim]:
        """One short turn, which yields the claims that it finishes.

        The children come first, so that rechecking a long run of cached entries leaves none idle.
        """
        self._pool.poll()
        if (claim := agenda.next_ready()) is not None:
            if self._from_cache(claim):
                yield claim
            else:
                agenda.queue(claim)
        while agenda.queued and time.monotonic() >= self.deadline:
            self._ledger.enter_unknown(late := agenda.next_queued(), "the time ran out")
            yield late
        for worker in self._pool.idle_workers(agenda.queued):
            next_claim = agenda.next_queued()
            worker.start(next_claim, self._job(next_claim), self.deadline)
        if self._pool.replies:  # only now, so that the children search while the kernel checks
            self._enter(reply := self._pool.replies.popleft())
            yield reply.claim
        elif claim is None and agenda.is_active():
            self._pool.wait()

    def _from_cache(self, claim: Claim) -> bool:
        if self._cache is None or (outcome := self._cache.get(claim, self._ledger)) is None:
            return False
        unused = unused_assumptions(claim, outcome.verdict, outcome.certificate)
        self._ledger.annotate(claim, search_seconds=0, unused=unused)
        self.cached.add(claim)
        return True

    def _job(self, claim: Claim) -> Job:
        seconds = min(self.options.seconds, self.deadline - time.monotonic())
        return Job(to_brief_records(claim), seconds, blocked=bool(self._ledger.obstacle(claim)))

    def _enter(self, reply: Reply) -> None:
        claim, proposal, seconds = reply
        outcome = self._ledger.enter_proposal(claim, proposal)
        unused = unused_assumptions(claim, outcome.verdict, outcome.certificate, among=proposal.unused)
        self._ledger.annotate(claim, search_seconds=seconds, unused=unused)
        if self._cache is not None:
            self._cache.put(claim, outcome)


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
