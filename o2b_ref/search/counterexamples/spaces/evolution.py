"""The numbers of a population evolve: first towards a model that is as wanted, and then towards plain values."""

from __future__ import annotations

from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_FLOOR
from fractions import Fraction
from typing import Any

import numpy as np

from ....language.printing import rounded
from ...branch import INEQUALITIES
from ..exact_values import is_simple
from ..populations import intricacy
from .batches import MODULI
from .populations import SIZE, UNMET, SpacePopulation
from .rules import Tight

_FINAL_SAMPLES = 2000


class Evolution:
    """Changes the genes of a population in place."""

    def __init__(self, population: SpacePopulation) -> None:
        self.population, self.genes = population, population.genes
        self.is_feasible = False  # whether some model has met the assumptions

    def evolve(self, patience: int) -> bool:
        """Until some model is as wanted, or this many generations bring no progress."""
        scores, stalled, islands = (
            self.population.scores(self.population.watched),
            0,
            self.population.chance.choice((1, 4, 10)),
        )
        for _ in range(5 * patience if len(self.genes.values) else 0):
            before = scores.reshape(islands, -1).min(axis=1)
            if before.min() < 0 or stalled >= patience:
                break
            scores = self._generation(
                scores, self.genes.vary, lambda: self.population.scores(self.population.watched), islands
            )
            gains, left = before - scores.reshape(islands, -1).min(axis=1), before % UNMET
            stalled = 0 if ((gains > 0.03 * left) & (left > 2e-3)).any() else stalled + 1
        self.is_feasible = bool(scores.min() < UNMET)
        return self._keep(scores < 0)

    def settle(self) -> bool:
        """Make the numbers plain, and keep the models that pass a closer test."""
        self._polish(3 if self.population.goals else 1)
        if self._loosen():
            self._polish(2)
        if not self._keep(self.population.scores(self.population.facts, _FINAL_SAMPLES) < 0):
            return False
        self.population.scores(self.population.facts)
        return True

    def _generation(self, scores: Any, change: Callable[[], None], score: Callable[[], Any], islands: int) -> Any:
        """On each island the best models replace the others. Each is then changed, and stays so unless it is worse."""
        ranks = np.argsort((scores + 1e-12 * self.genes.chance.random(SIZE)).reshape(islands, -1))
        order = (ranks[:, np.arange(ranks.shape[1]) // 6] + np.arange(0, SIZE, ranks.shape[1])[:, None]).ravel()
        self.genes.values = before = self.genes.values[:, order]
        change()
        new = score()
        is_kept = new <= scores[order]
        self.genes.values[: len(before)] = np.where(is_kept, self.genes.values[: len(before)], before)
        return np.where(is_kept, new, scores[order])

    def _keep(self, is_kept: Any) -> bool:
        self.genes.values = self.genes.values[:, is_kept]
        return bool(is_kept.any())

    def _intricacies(self) -> Any:
        """Infinite for a model that is not as wanted."""
        fits = self.population.scores(self.population.watched) < 0
        total = intricacy(self.population.chances / self.population.chances.min(axis=0)).sum(axis=0)
        for value in self.population.values.values():
            total = total + intricacy(value).sum(axis=(0, 1))
        return np.where(fits, total, np.inf)

    def _polish(self, patience: int) -> None:
        self.genes.values = self.genes.values[:, np.arange(SIZE) % self.genes.size]
        scores, stalled = self._intricacies(), 0
        for _ in range(8 * patience if len(self.genes.values) else 0):
            best, scores = scores.min(), self._generation(scores, self.genes.simplify, self._intricacies, 1)
            if (stalled := 0 if scores.min() < best else stalled + 1) >= patience:
                break
        self.genes.values = self.genes.values[:, np.argsort(scores, kind="stable")[:4]]

    def _loosen(self) -> bool:
        """Round each tight constant outwards, and let it vary like the others, unless all are plain as they are."""
        self.population.scores(self.population.facts)
        tight = {
            name: rule
            for name, rule in self.population.rules.of.items()
            if isinstance(rule, Tight) and name in self.population.values
        }
        if not all(np.isfinite(self.population.values[name]).all() for name in tight):
            return False
        if all(intricacy(self.population.values[name][0, 0, 0]) < 4 for name in tight):
            return False
        for name, rule in tight.items():
            way = ROUND_CEILING if rule.is_greatest else ROUND_FLOOR
            row = [
                x if is_simple(x) else float(rounded(Fraction(x), 6, way))
                for x in self.population.values[name][0, 0].tolist()
            ]
            self.genes.values[self.genes.rows(name)] = row
            del self.population.rules.of[name]
        self.population.watched = [
            fact
            for fact in self.population.facts
            if fact in self.population.watched or fact.op in (*MODULI, *INEQUALITIES)
        ]
        return True
