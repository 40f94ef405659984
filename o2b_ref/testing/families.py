"""The families of test cases of ``check_pegasos``: random, degenerate, near ties, badly scaled, large and long."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from .cases import Case, case_of
from .drawing import examples_of
from .strategies import datasets, pegasos_cases
from .variants import Variant, embed

KERNEL_ROWS = 24  # a user's kernel is called on every pair of rows


@dataclass(frozen=True)
class CaseGenerator:
    """Makes the seeded cases of each family, within what the variant can take."""

    variant: Variant
    seed: int
    examples: int
    max_steps: int

    def cases(self, family: str) -> Iterator[Case]:
        random = np.random.default_rng([self.seed, list(FAMILIES).index(family)])
        for case in FAMILIES[family](self, random):
            yield case._replace(batches=case.batches[: self.max_steps])

    def exponent(self, wanted: int) -> int:
        """Scales stay where single precision cannot overflow, and where a kernel's values are accurate."""
        return 0 if callable(self.variant.kernel) else int(wanted / 3) if self.variant.single else wanted

    def random_case(
        self, random: np.random.Generator, *, m: int, d: int, k: int, steps: int, lam: float, zeros: float = 0.3
    ) -> Case:
        """Rows of norm about 1.5 with three digits an entry, and both classes."""
        m = min(m, KERNEL_ROWS) if callable(self.variant.kernel) else m
        X = random.normal(size=(m, d)) * (random.random((m, d)) >= zeros) * 1.5 / np.sqrt(d * (1 - zeros))
        y = random.permutation(np.append([1, -1], random.choice([1, -1], m - 2)))
        batches = random.integers(m, size=(steps, self.variant.batch_size or k))
        return case_of(np.vectorize(lambda x: float(f"{x:.3g}"))(X), y, float(f"{lam:.3g}"), batches)


def _ordinary(generator: CaseGenerator, random: np.random.Generator) -> Iterator[Case]:
    for i in range(24):
        m, d, lam = int(random.integers(2, 8)), int(random.integers(1, 6)), 10 ** random.uniform(-2.5, 0.5)
        yield generator.random_case(random, m=m, d=d, k=(1, 2, 1, 3, 5, 4)[i % 6], steps=8, lam=lam)


@lru_cache(maxsize=32)
def _drawn(count: int, seed: int, batch_size: int | None, exponent: int) -> list[Case]:
    return examples_of(pegasos_cases(datasets(max_exponent=exponent), batch_size=batch_size, max_steps=8), count, seed)


def _small(generator: CaseGenerator, _random: np.random.Generator) -> Iterator[Case]:
    yield from _drawn(generator.examples, generator.seed, generator.variant.batch_size, generator.exponent(6))


def _degenerate(generator: CaseGenerator, random: np.random.Generator) -> Iterator[Case]:
    """Zero rows, zero columns, equal and contradictory rows, one class, and entries of one sign or all whole."""
    for lam in (0.03, 0.7):
        X, y, _, batches = generator.random_case(random, m=4, d=3, k=1 if lam < 0.1 else 2, steps=8, lam=lam, zeros=0)
        first = np.isin(np.arange(4), batches[0])[:, None]
        shapes = [X * 0, X * ~first, X * first, X * [0, 1, 0], X[[0, 0, 1, 1]], np.abs(X), -np.abs(X), np.round(2 * X)]
        shapes += [X[[0, 0, 0, 0]], 1.0 * (X > 0), np.hstack([X, np.ones((4, 1))]), X[:, [0, 0, 1]]]
        yield from (case_of(rows, y, lam, batches) for rows in shapes)
        yield from (case_of(X, [label] * 4, lam, batches) for label in (1, -1))


def _near_ties(generator: CaseGenerator, _random: np.random.Generator) -> Iterator[Case]:
    """After one step, a margin is exactly 1 or 1 ± 10^-j. In the first cases, λ‖w‖² is about as near to 1."""
    size = generator.variant.batch_size or 1
    for label in (1, -1):
        case = case_of([[1.0], [0.5]], [label, -label], 1, np.zeros((3, size)))
        row = embed(case, generator.variant).rows[0]
        tied = float(row @ row) + (generator.variant.intercept == "free") or 1
        for lam in (tied, tied / 2) if generator.variant.kernel else (tied,):
            for offset in (1e-2, 1e-3, 1e-4, 1e-6, 1e-8, 1e-10, 1e-12, 0):
                yield from (case._replace(lam=lam * factor) for factor in sorted({1 + offset, 1 - offset}))
        for reach, offset in product((4, 8) if generator.variant.kernel else (4,), (0, 1e-5, -1e-5, 1e-11, -1e-11)):
            X: list[list[float]] = [[1, 0], [reach - (generator.variant.intercept != "none") + offset, 1], [0, 1]]
            yield case_of(X, [label, label, -label], 4, np.array([[0], [1], [2], [1]]) + np.zeros(size))


def _scales(generator: CaseGenerator, random: np.random.Generator) -> Iterator[Case]:
    """Multiplying X by s and λ by s² only rescales a run. The other pairs make steps far too long or too short."""
    for of_x, of_lam in [(e, 2 * e) for e in (-6, -3, 3, 6)] + [(x, e) for x in (-12, -6, 0, 9) for e in (-9, 0, 9)]:
        case = generator.random_case(random, m=4, d=3, k=int(random.integers(1, 3)), steps=6, lam=0.3)
        of_lam = int(of_lam / 3) if generator.variant.single else of_lam
        yield case._replace(X=case.X * 10.0 ** generator.exponent(of_x), lam=case.lam * 10.0**of_lam)
    case, spread = generator.random_case(random, m=3, d=3, k=2, steps=8, lam=0.1), generator.exponent(4)
    factors = 10.0 ** np.array([-spread, 0, spread])
    yield from (case._replace(X=case.X * factors), case._replace(X=case.X * factors[:, None]))


def _sizes(generator: CaseGenerator, random: np.random.Generator) -> Iterator[Case]:
    """Past the usual block sizes and the range of a byte, and shapes that can be mistaken for each other."""
    shapes = [(3, 3, 3, 3), (4, 2, 4, 6), (2, 5, 7, 5), (12, 9, 9, 12), (20, 37, 2, 24), (40, 3, 70, 4)]
    for m, d, k, steps in [*shapes, (1100, 2, 3, 16), (3, 1100, 1, 4), (5, 2, 1100, 3)]:
        case = generator.random_case(random, m=m, d=d, k=k, steps=steps, lam=0.05, zeros=0.1)
        case.batches[0, -1] = len(case.y) - 1
        yield case
    # Each row once and with a random label, so that most become support vectors. Few are distinct, for a user's kernel.
    m, size = (140 if callable(generator.variant.kernel) else 600), generator.variant.batch_size or 1
    X = random.permutation(np.resize(generator.random_case(random, m=12, d=2, k=1, steps=1, lam=1).X, (m, 2)))
    yield case_of(X, random.choice([1, -1], m), 0.37, np.resize(random.permutation(m), (m, size)))


def _long_runs(generator: CaseGenerator, random: np.random.Generator) -> Iterator[Case]:
    size = generator.variant.batch_size or 1
    # Every step projects, so a running scale that is never folded in underflows.
    yield case_of([[10.0 ** generator.exponent(6)]] * 2, [1, -1], 1e-4, np.arange(200)[:, None] % 2 + np.zeros(size))
    yield generator.random_case(random, m=6, d=3, k=3, steps=300, lam=0.02)
    yield generator.random_case(random, m=5, d=3, k=1, steps=600, lam=1e-6, zeros=0.4)
    # Every margin stays far below 1, so no tie ends this early, even in single precision.
    X = generator.random_case(random, m=2, d=2, k=1, steps=1, lam=1, zeros=0).X
    yield case_of(X, [1, -1], 4000, np.resize([0, 1, 0], 2100)[:, None] + np.zeros(size))
    # Over a thousand steps without a violation or a visit to the second column, and then both, and a projection.
    quiet = case_of([[1.37, 0], [-0.2, 0.83], [0.1, 0.9]], [1, -1, 1], 1e-8, np.zeros((1100, size)))
    quiet.batches[1], quiet.batches[-2] = 1, 2
    yield quiet
    # The last two rows contradict each other, so violations never cease. A pattern keeps a failure short to print.
    X, _, lam, _ = generator.random_case(random, m=2, d=2, k=1, steps=1, lam=10 ** random.uniform(-2, -1), zeros=0)
    pattern = random.permutation([0, 0, 1, 1, 1, 2, 2])
    yield case_of(X[[0, 1, 1]], [1, -1, 1], lam, np.resize(pattern, generator.max_steps)[:, None] + np.zeros(size))


FAMILIES: dict[str, Callable[[CaseGenerator, np.random.Generator], Iterator[Case]]] = {
    "ordinary data": _ordinary,
    "degenerate data": _degenerate,
    "near ties": _near_ties,
    "scales": _scales,
    "small cases": _small,
    "sizes": _sizes,
    "long runs": _long_runs,
}
