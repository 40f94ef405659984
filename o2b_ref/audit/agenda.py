"""The order in which claims are decided: each after what it uses, and the start of the longest chain first."""

import heapq
from collections.abc import Container, Iterable
from graphlib import TopologicalSorter

from ..claims.claim import Claim


class Agenda:
    """A claim is *ready* once all that it uses is done. If it then needs a search, it is *queued* for one."""

    def __init__(self, claims: Iterable[Claim], finished: Container[Claim]) -> None:
        needs: dict[Claim, list[Claim]] = {}
        found = list(claims)
        for claim in found:
            if claim not in needs and claim not in finished:
                needs[claim] = [needed for needed in claim.needs.values() if needed not in finished]
                found += needs[claim]
        height = dict.fromkeys(needs, 0)
        for claim in sorted(needs, key=lambda claim: -claim.chain):
            for needed in needs[claim]:
                height[needed] = max(height[needed], height[claim] + 1)
        self._entries = {claim: (-height[claim], number, claim) for number, claim in enumerate(needs)}
        self._ready: list[tuple[int, int, Claim]] = []
        self._queue: list[tuple[int, int, Claim]] = []
        self._order = TopologicalSorter(needs)
        self._order.prepare()

    def is_active(self) -> bool:
        return self._order.is_active()

    def next_ready(self) -> Claim | None:
        for claim in self._order.get_ready():
            heapq.heappush(self._ready, self._entries[claim])
        return heapq.heappop(self._ready)[-1] if self._ready else None

    def queue(self, claim: Claim) -> None:
        heapq.heappush(self._queue, self._entries[claim])

    @property
    def queued(self) -> int:
        return len(self._queue)

    def next_queued(self) -> Claim:
        return heapq.heappop(self._queue)[-1]

    def done(self, claim: Claim) -> None:
        self._order.done(claim)
