"""Each axiom of probability is true at random terms in drawn spaces, also where some outcomes have probability 0."""

from random import Random

import pytest

from o2b_ref.kernel.algebra import Algebra
from o2b_ref.kernel.axioms import AXIOMS
from o2b_ref.kernel.context import Context
from o2b_ref.kernel.geometry import SPACE
from o2b_ref.kernel.limits import Fuel, Rejected
from o2b_ref.kernel.probability import past
from o2b_ref.kernel.terms import RELATIONS, Term, equal, lift, substitute
from o2b_ref.language.printing import show
from o2b_ref.language.randomness import OMEGA, random_variable

from .drawn_spaces import DrawnSpace, read, seeds
from .random_terms import INTEGERS, OUTCOMES, Drawing, R, Reading, Z

SEEDS = seeds(3)
SPACES = {nulls: [DrawnSpace(seed, nulls=nulls) for seed in range(30)] for nulls in (False, True)}


def comparison(draw):
    sort, condition = draw.sort(), draw.condition()
    left, right = (Term("E", draw.variable(sort, draw.pick([0, 1])), *condition) for _ in range(2))
    return Term(draw.pick([op for op in RELATIONS if op != "!="]) if sort == "number" else "==", left, right)


def coarser_sources(draw):
    """Mostly, each of the last two is a function of one of the first two."""

    def function_of(source):
        if source.op != "random" or source.args[0].op == "past" or draw.pick([False, False, True]):
            return draw.information(0)
        x, w = source.args
        return Term("random", Term("dot", x, x) if x.sort == "vector" else Term("indicator", x > 0), w)

    x, y = draw.information(0), draw.information(0)
    return x, y, function_of(x), function_of(y)


def alike_variables(draw):
    """The function may hold an outcome fixed, and may use its variable under a mean."""
    sort, w = draw.sort(), draw.outcome()
    x, y = (draw.variable(sort, 0) for _ in range(2))
    if draw.pick([False, True]):
        x, y = (random_variable(read(name)) for name in ("XY" if sort == "number" else "GH"))
    variable, use = (R, R) if sort == "number" else (Z, Term("dot", Z, draw.vector(w, 0)))
    inside = draw.pick([use**2 * draw.number(w, 1), Term("E", Term("random", use * draw.number(w, 0), w))])
    return x, y, draw.pick([inside, inside * draw.vector(w, 0)]), variable


def convex_function(draw):
    """Some are not convex, and one is so just on the half-plane."""
    weight, u = draw.number(draw.outcome(), 0), Term("vector", name="u")
    if draw.pick([False, True]):
        body = draw.pick([weight * R**2, Term("abs", R) * weight, R**3, Term("max", R, weight)])
        return Term("fn", body, R), SPACE, draw.mean("number")
    body = draw.pick([weight * Term("dot", Z, Z), -(Term("dot", Z, u) ** 3)])
    return Term("fn", body, Z), draw.pick([SPACE, Term("halfspace", u * 0, u)]), draw.mean("vector", 0)


ARGUMENTS = {
    "linearity": lambda draw: [draw.mean(depth=3)],
    "monotonicity": lambda draw: [comparison(draw)],
    "tower": lambda draw: [draw.mean(), draw.information()],
    "filtration": lambda draw: [draw.integer(), draw.integer()],
    "independence": lambda draw: [draw.variable(), draw.information(), draw.outcome()],
    "coarsening": coarser_sources,
    "equal_laws": alike_variables,
    "jensen": convex_function,
    "definition": lambda draw: [Term("same_law", *(draw.variable("number", 0) for _ in range(2)))],
}


def instances(name, seed, nulls, loosely=False):
    """Each with a reading, and values for its variables."""
    draw = Drawing(Random(f"{name} {seed}"))
    for space in SPACES[nulls]:
        reading = Reading(space, loosely)
        for _ in range(8 if seed else 4):
            yield AXIOMS[name](*ARGUMENTS[name](draw)), reading, draw.values(space)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("nulls", [pytest.param(False, marks=pytest.mark.slow), True])
@pytest.mark.parametrize("name", ARGUMENTS)
def test_an_axiom_is_true(name, nulls, seed):
    premises = []
    for axiom, reading, at in instances(name, seed, nulls):
        assert reading(axiom, at) is True, (show(axiom), reading.space, at)
        last = axiom.args[-1] if axiom.op == "and" else axiom
        premises += [reading(last.args[0], at)] if last.op == "if" else []
    assert name == "linearity" or min(premises.count(True), premises.count(False)) >= 5


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", ["independence", "coarsening"])
def test_with_the_usual_independence_an_axiom_is_true_almost_surely(name, seed):
    """A conditional mean is defined only up to outcomes of probability 0, and `independence` gives it at each."""
    for axiom, reading, at in instances(name, seed, nulls=True, loosely=True):
        is_possible = name == "coarsening" or reading.space.chances[at[axiom.args[1].args[0].args[2]]]
        assert reading(axiom, at) or not is_possible, (show(axiom), reading.space, at)


def test_the_axioms_allow_a_variable_that_is_zero_only_almost_surely():
    """They hold in this space, so they cannot prove that X >= 0 and E(X) == 0 give X == 0."""
    space = DrawnSpace(0, nulls=True)
    space.tables["X"] = [int(not p) for p in space.chances]
    sure = [Term("all", read(text), OMEGA) for text in ("X >= 0", "E(X) == 0", "X == 0")]
    assert [Reading(space)(statement, {}) for statement in sure] == [True, True, False]


SHORT_FORMS = {
    "P": lambda draw: Term("P", *draw.mean("number").args),
    "Var": lambda draw: Term("Var", *draw.mean("number").args),
    "known": lambda draw: Term("known", draw.information(), draw.information()),
    "mutually_independent": lambda draw: draw.pick(
        [draw.over_a_range("mutually_independent", draw.variable()), read("independent(x[k], k, 1, 3)")]
    ),
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", SHORT_FORMS)
def test_an_operator_has_the_value_of_what_it_is_short_for(name, seed):
    draw, seen = Drawing(Random(seed)), set()
    for reading in map(Reading, SPACES[False]):
        for term in (SHORT_FORMS[name](draw) for _ in range(4)):
            at = draw.values(reading.space)
            assert reading(term, at) == reading(term.meaning, at), (show(term), reading.space, at)
            seen.add(reading(term, at))
    assert len(seen) > 1


@pytest.mark.parametrize("seed", SEEDS)
def test_terms_with_one_normal_form_have_one_value(seed):
    """Each is compared with itself after two variables have changed places, where they are bound too or only free."""

    def swapped(term, a, b):
        return {a: b, b: a}.get(term, term.with_args(*(swapped(arg, a, b) for arg in term.args)))

    draw, algebra, alike = Drawing(Random(seed)), Algebra(Fuel(float("inf"))), 0
    for reading in map(Reading, SPACES[False]):
        laws = [Term(op, draw.variable("number"), draw.variable("number")) for op in ("independent", "same_law")]
        for term in (draw.mean(), draw.mean(depth=2), *laws):
            a, b = draw.random.sample(draw.pick([OUTCOMES, INTEGERS]), 2)
            at = draw.values(reading.space)
            for other in (swapped(term, a, b), substitute(term, {a: b, b: a}), *(x for x in laws if term in laws)):
                if other != term and algebra.poly(other) == algebra.poly(term):
                    assert reading(term, at) == reading(other, at), (show(term), show(other))
                    alike += 1
    assert alike > 10


X, Y, G = (random_variable(read(name)) for name in "XYG")
SQUARE = read("fn(r^2, r)")


@pytest.mark.parametrize(
    ("name", "terms"),
    [
        ("linearity", ["Var(X + Y)"]),
        ("linearity", ["sum(k, k, 1, n)"]),
        ("monotonicity", ["E(X) != E(Y)"]),
        ("monotonicity", ["Var(X) <= E(Y)"]),
        ("monotonicity", ["E(X) <= Var(Y)"]),
        ("monotonicity", ["E(X) <= E(X, t)"]),
        ("monotonicity", ["E(X, s) <= E(X, t)"]),
        ("monotonicity", [read("E(X, t)") <= Term("E", X, past(read("t")), OUTCOMES[1])]),
        ("monotonicity", ["abs(E(X))"]),
        ("tower", ["Var(X)", Y]),
        ("tower", ["E(X)", "Y"]),
        ("independence", [X, Y, "1"]),
        ("equal_laws", [X, Y, "r^2", "2*r"]),
        ("equal_laws", [X, Y, "a[k]", "a[k]"]),
        ("equal_laws", [X, Y, "dot(u, u)", "u"]),
        ("equal_laws", [X, Y, "u", "u"]),
        ("equal_laws", [X, G, "r", "r"]),
        ("jensen", [SQUARE, SPACE, "Var(X)"]),
        ("jensen", [SQUARE, SPACE, "E(G)"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_axiom_refuses_terms_of_another_shape(name, terms):
    with pytest.raises(Rejected):
        AXIOMS[name](*(term if isinstance(term, Term) else read(term) for term in terms))


@pytest.mark.parametrize(
    ("mean", "spread"),
    [
        ("E(c*X - Y + 2, t)", "c*E(X, t) - E(Y, t) + 2"),
        ("E(X*Y + dot(u, G))", "E(X*Y) + dot(u, E(G))"),
        ("E(sum(a[t]*x[t], t, 1, n), t)", "sum(a[k]*E(x[k], t), k, 1, n)"),
        *((text, text) for text in ("E(sum(x[k], k, 1, J))", "E(prod(x[k], k, 1, n))", "E(max_over(x[k], k, 1, n))")),
    ],
)
def test_linearity_takes_out_all_that_it_may(mean, spread):
    algebra = Algebra(Fuel())
    assert algebra.formula(AXIOMS["linearity"](read(mean))) == algebra.formula(equal(read(mean), read(spread)))


@pytest.mark.parametrize(
    ("name", "terms", "fact"),
    [
        ("tower", [read("E(X)"), past(read("t"))], "known(E(X, t), t)"),
        ("coarsening", [X, Y, X, Y], "independent(Y, X)"),
        ("equal_laws", [X, Y, read("r^2"), R], "same_law(Y^2, X^2)"),
        ("jensen", [Term("fn", lift(0), Z), read("ball(u, 1)"), read("E(G)")], "E(G) in ball(u, 1)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_axiom_also_gives_its_lesser_conclusion(name, terms, fact):
    axiom = AXIOMS[name](*terms)
    assert Context(Algebra(Fuel())).supposing(axiom.args[1] if axiom.op == "if" else axiom).knows(read(fact))
