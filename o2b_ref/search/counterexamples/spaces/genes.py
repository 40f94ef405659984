"""The numbers that are drawn for many models, as one array of numbers by models, and the ways to vary them."""

from __future__ import annotations

import math
from collections.abc import Hashable
from typing import Any

import numpy as np

from ..populations import PLAINEST

_PALETTES = (PLAINEST[:3], PLAINEST[:3], PLAINEST[1:3], PLAINEST[:2], PLAINEST[:7], PLAINEST[:7], PLAINEST[:13])
_WIDE = np.array([*PLAINEST, 3 / 4, 1 / 10, 9 / 10, 1 / 100, 5, 20, 100, -100])
_WEIGHTS = np.array([1, 1, 1, 1, 1, 2, 3, 3, 4, 7, 9, 19, 99])
_LARGEST, _SMALLEST = 1000, 1e-4


def _is_open_end(limit: Any) -> Any:
    """The end of a strict range lies a millionth inside it."""
    return abs(limit - np.round(limit, 4)) > 1e-9


class Genes:
    """A row is a real, an integer or a weight of outcomes, and has a range. Rows are added as they are asked for."""

    def __init__(self, size: int, seed: int) -> None:
        self.chance = np.random.default_rng(seed)
        self.values = np.zeros((0, size))
        self._palette = _PALETTES[self.chance.integers(len(_PALETTES))]
        self._rows: dict[Hashable, slice] = {}
        self._traits = np.zeros((0, 3))  # of each row: its least value, its greatest, and whether it is an integer

    @property
    def size(self) -> int:
        return int(self.values.shape[1])

    def rows(self, key: Hashable) -> slice | None:
        return self._rows.get(key)

    def add(self, key: Hashable, count: int, kind: str, limits: tuple[float, float] = (-math.inf, math.inf)) -> slice:
        """The `kind` is "table" for a random real, "real" for another, "int" or "weight"."""
        low, high = (1, _LARGEST) if kind == "weight" else (max(limits[0], -_LARGEST), min(limits[1], _LARGEST))
        if kind == "int":
            low, high = math.ceil(low), math.floor(high)
            pool = np.arange(low, high + 1)
        else:
            pool = {"weight": _WEIGHTS, "table": self._palette}.get(kind, np.array([*_WIDE, *PLAINEST[:7].repeat(3)]))
        inside = pool[(low <= pool) & (pool <= high)]
        if len(inside) < 2:
            ends = [x for x in (low, high) if abs(x) < _LARGEST and not _is_open_end(x)]
            inside = np.array([x for x in (*_WIDE, *ends) if low <= x <= high and (kind != "int" or x % 1 == 0)])
        drawn = self.chance.choice(inside if len(inside) else [(low + high) / 2], (count, self.size))
        if kind == "weight":
            drawn[:, : self.size // 3] = 1
        self._rows[key] = slice(len(self.values), len(self.values) + count)
        self.values = np.vstack([self.values, drawn])
        self._traits = np.vstack([self._traits, [[low, high, kind in ("int", "weight")]] * count])
        return self._rows[key]

    def _places(self, changes: float) -> tuple[Any, Any]:
        """Rows and columns: one in each model, and more in some."""
        extra = self.chance.integers(0, self.size, int(changes * self.size))
        columns = np.concatenate([np.arange(self.size), extra])
        return self.chance.integers(0, len(self.values), len(columns)), columns

    def _put(self, rows: Any, columns: Any, options: list[Any]) -> None:
        new = np.array(options)[self.chance.integers(0, len(options), len(rows)), np.arange(len(rows))]
        low, high, is_whole = self._traits[rows].T
        new = np.where(is_whole > 0, np.round(new), np.where(abs(new) < _SMALLEST, 0, new))
        new = np.clip(new, low, high)
        is_open_end = ((new == low) | (new == high)) & _is_open_end(new)
        self.values = self.values.copy()
        self.values[rows, columns] = np.where(is_open_end, self.values[rows, columns], new)

    def vary(self) -> None:
        rows, columns = self._places(0.8)
        old, pick = self.values[rows, columns], self.chance.choice
        step = pick((1, -1), len(rows)) * 0.5 ** self.chance.integers(0, 6, len(rows))
        other = self.values[self.chance.integers(0, len(self.values), len(rows)), columns]
        scale = 2.0 ** np.floor(np.log2(np.maximum(abs(old), _SMALLEST)))
        near = [old + step, old + np.sign(step), old + step * scale, old + step * scale, old * 2, old / 2, -old]
        self._put(rows, columns, [*near, other, pick(_WIDE, len(rows)), pick(self._palette, len(rows))])

    def simplify(self) -> None:
        rows, columns = self._places(0.7)
        old, pick = self.values[rows, columns], self.chance.choice
        grid = pick((1, 1, 2, 4, 10, 100, 1000), len(rows))
        near = [np.floor(old * grid) / grid, np.ceil(old * grid) / grid, old / 2, abs(old)]
        plain = [pick(PLAINEST[:reach], len(rows)) for reach in (2, 2, 3, 7, 13)]
        self._put(rows, columns, [*near, *plain])
