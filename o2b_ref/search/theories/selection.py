"""Which instances of the kernel's axioms a branch gets. The choice goes by kind of term, never by claim."""

from collections.abc import Callable

from ...kernel.terms import Term
from ..branch import Branch
from .instantiation import Offers
from .logarithms import Logarithms
from .sums import Sums
from .vectors import Vectors


def define_atoms(branch: Branch, easy: Callable[[Branch, Term], bool]) -> None:
    Offers(branch, 0, easy).define_all()


def instantiate(branch: Branch, level: int, easy: Callable[[Branch, Term], bool]) -> None:
    """`easy` tries a quick proof of a side condition. A higher `level` offers more instances."""
    basic, sums, logs = Offers(branch, level, easy), Sums(branch, level, easy), Logarithms(branch, level, easy)
    rules = [basic.define_all, sums.quantifiers] * (1 + (level > 1))
    rules += [basic.define_all, basic.constants, basic.integers, sums.sums, basic.signs, logs.powers]
    if level:
        rules += [logs.logarithms, basic.squares, Vectors(branch, level, easy).vectors, sums.sequences]
    for rule in rules:
        if branch.conflict is None:
            rule()
