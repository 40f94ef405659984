"""Every axiom is true, and rests on no undefined term, at all small values of its arguments, and in drawn models."""

from itertools import product

import pytest

from o2b_ref.kernel.axioms import AXIOMS
from o2b_ref.kernel.terms import OPERATORS, TRUTH
from o2b_ref.language.elaborator import parse

from .concrete import Concrete, read
from .test_expectation import ARGUMENTS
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

DEFINED_IN_MODELS = ["d", "proj(K, u)", "proj(C, u + v)", "N(u)", "dual(N, u)", "indicator(u in K)", "M(u - v)"]
DEFINED_IN_MODELS += ["prod(k + x, k, m, n)", "sum(k*u, k, m, n)", "max_over(a[k], k, 0, n)"]
# The oracle looks for a supremum on its grid, so each of these is attained there.
SUPREMA = [
    "sup(1 - (r - x)^2, r)",
    "sup(-norm(z - u), z, space)",
    "sup(c - abs(m - 1/2), m)",
    "dual(l1(1), c^2*unit(1))",
]
SUPREMA += ["sup(dot(z, z), z, ball(0, 0))"]
IN_MODELS = [
    *(("definition", [text]) for text in DEFINED_IN_MODELS),
    ("congruence", ["z in K", "z", "u", "v"]),
    ("congruence", ["sum(m*z, m, 1, 2)", "z", "m*u", "m*v"]),
    ("all_instance", ["all(r^2 >= x*r, r)", "y"]),
    ("all_instance", ["all(m^2 >= m, m)", "x"]),
    ("all_instance", ["all(f(z) >= f(u), z)", "v"]),
    ("parseval", ["u", "A*v"]),
    ("orthonormal", ["n", "m"]),
    ("orthonormal", ["x", "y"]),
    ("adjoint", ["A", "u", "v"]),
    ("adjoint", ["A*B + outer(u, v)", "v", "u"]),
    ("convex_set", ["K", "proj(K, u)", "v", "x"]),
    ("convex_set", ["C", "u", "v", "c"]),
    ("nearest_point", ["K", "u", "v"]),
    ("nearest_point", ["C", "3*u", "v"]),
    ("norm_scaling", ["N", "x", "u"]),
    ("norm_triangle", ["N", "u", "x*v"]),
    *(("least_bound", [text, "y"]) for text in SUPREMA),
    ("gradient", ["fn(f(z), z)", "fn(dot(z, z)/2 - coord(z, 1), z)", "u", "v"]),
    ("gradient", ["fn(h(r), r)", "fn(abs(r), r)", "x", "y"]),
    ("gradient", ["fn(norm(z - v), z)", "fn(norm(z - v), z)", "u", "v"]),
    ("fermat", ["fn(h(r), r)"]),
    ("fermat", ["fn(x*r + y*abs(r), r)"]),
]
MODELS = [Concrete(seed) for seed in range(42)]


def test_every_axiom_is_covered():
    assert {name for name, _ in INSTANCES + IN_MODELS} | ARGUMENTS.keys() == AXIOMS.keys()


def test_every_definition_is_covered():
    covered = {parse(text, SCOPE).op for text in DEFINED} | {read(text).op for text in DEFINED_IN_MODELS}
    covered.add("same_law")  # in `test_expectation`
    assert covered == {name for name, operator in OPERATORS.items() if operator.definition}


@pytest.mark.parametrize(("name", "texts"), IN_MODELS, ids=str)
def test_an_axiom_is_true_of_concrete_functions_sets_norms_and_matrices(name, texts):
    axiom = AXIOMS[name](*map(read, texts))
    for model in MODELS[: 6 if name == "least_bound" else None]:
        assert model.value(axiom) is True, model
    assert axiom.op != "if" or any(model.value(axiom.args[0]) for model in MODELS)


@pytest.mark.parametrize(("name", "texts"), INSTANCES)
def test_axiom(name, texts):
    axiom = AXIOMS[name](*(parse(text, SCOPE, TRUTH if "forall" in text else None) for text in texts))
    for x, y in product(VALUES, VALUES):
        assert holds(axiom, {"x": x, "y": y, "u": "[1, 2]", "v": "[-3, 1]"}) is True, (x, y)
