"""Every axiom is true, and rests on no undefined term, at all small values of its arguments."""

from itertools import product

import pytest

from o2b_ref.kernel.axioms import AXIOMS
from o2b_ref.kernel.terms import TRUTH
from o2b_ref.language.elaborator import parse

from .test_numbers import SCOPE, holds

VALUES = ["0", "1", "-1", "2", "-2", "1/2", "-3/2"]
DEFINED = ["x/y", "sqrt(x)", "abs(x)", "max(x, y, 1)", "min(x, y)", "floor(x)", "ceil(x)", "exp(x)", "x^y"]
DEFINED += ["norm(x*u + y*v)", "sum(k*x, k, floor(y), floor(x))"]
INSTANCES = [
    *(("definition", [text]) for text in DEFINED),
    ("root", ["x", "1.5"]),
    ("root", ["x", "0"]),
    ("power_step", ["x", "y"]),
    ("exp_sum", ["x", "y"]),
    ("log_tangent", ["x", "y"]),
    ("log_product", ["x", "y"]),
    ("log_order", ["x", "y"]),
    ("integer_gap", ["x"]),
    ("basel", ["floor(20*x)"]),
    ("vector_square", ["x*u + y*v"]),
    ("cauchy_schwarz", ["x*u + v", "y*u - v"]),
    ("forall_instance", ["forall(k*(k - 1) >= 0, k, 0, 1)", "x"]),
    ("forall_instance", ["forall(k > 0, k, 1, 1)", "x"]),
    ("forall_instance", ["forall(k < x, k, -2, 2)", "y"]),
    ("congruence", ["z^2 + x", "z", "x", "y"]),
]


def test_every_axiom_is_covered():
    assert {name for name, _ in INSTANCES} == AXIOMS.keys()


@pytest.mark.parametrize(("name", "texts"), INSTANCES)
def test_axiom(name, texts):
    axiom = AXIOMS[name](*(parse(text, SCOPE, TRUTH if "forall" in text else None) for text in texts))
    for x, y in product(VALUES, VALUES):
        assert holds(axiom, {"x": x, "y": y, "u": "[1, 2]", "v": "[-3, 1]"}) is True, (x, y)
