"""What each random name may depend on, so that `known`, `independent` and `same_law` hold by construction."""

from __future__ import annotations

import random
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from ....kernel.terms import BOUND, Term
from ....language.randomness import time_of
from ..batches import Batch, Name
from .layouts import Layout


class Views:
    """A name's view is a class for each outcome, and it has one value in each class.

    `sources` gives the names that decide the value of a term.
    """

    def __init__(self, layout: Layout, sources: Callable[[Term], list[Name]], chance: random.Random) -> None:
        self.layout, self.sources, self.chance = layout, sources, chance
        self.is_uniform = chance.random() < 0.3  # whether all outcomes are equally likely
        self.is_symmetric = chance.random() < 0.5  # whether the draws have one law, and so a sequence's elements
        self._allowed: dict[Name, set[int]] = {}
        self._classes: dict[Name, Any] = {}
        self._twins: dict[Name, Name] = {}  # each with a name that has the same law
        self._apart: set[Name] = set()  # those that must be independent of something
        self._narrowness: dict[Term, float] = {}

    def meet(self, facts: Sequence[Term], batch: Batch) -> None:
        groups = []
        for fact in facts:
            if fact.op in ("known", "independent") and (time := time_of(fact.args[1])) is not None:
                known = self.layout.until(batch.integer(time))
                is_forced = fact.args[0].args[0].op in BOUND or self.chance.random() < 0.5
                for name in self.sources(fact.args[0].args[0]) if is_forced else ():
                    self._allowed[name] = self._of(name) & known if fact.op == "known" else self._of(name) - known
                    self._apart |= {name} if fact.op == "independent" else set()
            elif fact.op in ("independent", "mutually_independent"):
                parts = batch.instances(fact) if fact.is_binder else fact.args
                groups.append([self.sources(part.args[0]) for part in parts])
            elif fact.op == "same_law" and all(x.args[0].op in BOUND for x in fact.args):
                self._pair(*(self.sources(x.args[0]) for x in fact.args))
        is_pairwise = bool(groups) and all(len(each) == 2 for each in groups)
        if is_pairwise and self.layout.is_product and self.chance.random() < (0.5 if groups[1:] else 0.25):
            self._by_parities([name for each in groups for group in each for name in group])
        else:
            for each in groups:
                self._separate(each)

    def _of(self, name: Name) -> set[int]:
        return self._allowed.get(name, set(range(len(self.layout.times))))

    def _pair(self, left: list[Name], right: list[Name]) -> None:
        if len(left) == len(right) == 1:
            first, second = (self._twins.setdefault(name, name) for name in (*left, *right))
            self._twins = {name: first if twin == second else twin for name, twin in self._twins.items()}
            self.is_symmetric, self.is_uniform = True, self.is_uniform or not self.layout.is_product

    def _separate(self, groups: list[list[Name]]) -> None:
        """Leave each draw to one group: of those that may use it, one that has the fewest."""
        self._apart.update(*groups)
        claims = [set[int]().union(*map(self._of, group)) for group in groups]
        shares: list[set[int]] = [set() for _ in groups]
        rivals = {j: [i for i, claim in enumerate(claims) if j in claim] for j in set[int]().union(*claims)}
        for j in sorted(rivals, key=lambda j: len(rivals[j])):
            shares[min(rivals[j], key=lambda i: len(shares[i]) + self.chance.random())].add(j)
        for group, share in zip(groups, shares, strict=True):
            self._allowed |= {name: self._of(name) & share for name in group}

    def _by_parities(self, names: list[Name]) -> None:
        """Sums of different sets of fair draws are independent in pairs, and not together."""
        self.is_uniform, draws = True, self.layout.draws
        unused = [set(some) for count in range(len(draws)) for some in combinations(range(len(draws)), count + 1)]
        self.chance.shuffle(unused)
        for name in dict.fromkeys(names):
            some = next((each for each in unused if each <= self._of(name)), set())
            unused = [each for each in unused if each != some]
            self._classes[name] = draws[sorted(some)].sum(axis=0) % (draws.max() + 1)

    def classes(self, name: Name) -> Any:
        if name not in self._classes:
            self._classes[name] = self._choose(name)
        return self._classes[name]

    def _choose(self, name: Name) -> Any:
        draws, layout, chance = sorted(self._of(name)), self.layout, self.chance
        if name in self._twins and layout.is_product:
            return layout.classes(draws[:1] if name in self._apart else chance.sample(draws, min(1, len(draws))))
        if name in self._twins and len(draws) == len(layout.times):
            return np.array(chance.sample(range(layout.count), layout.count))
        narrowness = self._narrowness.setdefault(name[0], chance.random())
        if name in self._apart and self.is_symmetric and layout.is_product and name[1]:
            return layout.classes(draws[:1])
        if narrowness > 0.85 or (name in self._apart and not layout.is_product):
            return layout.classes(j for j in draws if chance.random() < 0.3)
        return layout.classes(draws)

    def has_noise(self, centred: Mapping[Name, int]) -> bool:
        """Can one of the names vary that are independent of something, or are centred on what is known at a time?"""
        draws = [*map(self._of, self._apart), *(self._of(x) - self.layout.until(t) for x, t in centred.items())]
        return not draws or any(draws)

    def table_of(self, name: Name) -> Hashable:
        """Names for which this is the same take the same values, each on its own classes."""
        shares = self.is_symmetric and name in self._apart
        return self._twins.get(name, name[0] if shares else name), self.classes(name).max()
