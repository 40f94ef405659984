"""The order in which a branch gets instances of the kernel's axioms. It depends on the kinds of term alone."""

from collections.abc import Callable

from ...kernel.terms import Term
from ..branch import Branch
from .instantiation import Instantiator
from .logarithms import LogarithmInstantiator
from .sums import SumInstantiator
from .vectors import VectorInstantiator


def define_atoms(branch: Branch, easy: Callable[[Branch, Term], bool]) -> None:
    Instantiator(branch, 0, easy).define_all()


def instantiate(branch: Branch, level: int, easy: Callable[[Branch, Term], bool]) -> None:
    """Add the instances of every theory, more at a higher `level`. `easy` tries to prove a side condition."""
    basic, sums, logs = (
        Instantiator(branch, level, easy),
        SumInstantiator(branch, level, easy),
        LogarithmInstantiator(branch, level, easy),
    )
    rules = [basic.define_all, sums.quantifiers] * (1 + (level > 1))
    rules += [sums.basis, basic.define_all, basic.constants, basic.integers, sums.sums, basic.signs, logs.powers]
    if level:
        rules += [logs.logarithms, basic.squares, VectorInstantiator(branch, level, easy).vectors, sums.sequences]
    for rule in rules:
        if branch.conflict is None:
            rule()
