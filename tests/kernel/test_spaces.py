"""In a model, a statement about random names has the value and the domain that the oracle reads in its text."""

from collections import Counter
from itertools import permutations
from random import Random

import pytest

from o2b_ref.kernel.limits import MAX_OUTCOMES, Fuel, LimitExceeded, Rejected
from o2b_ref.kernel.points import PRECISIONS, Evaluator, Undefined
from o2b_ref.kernel.proofs import Statement
from o2b_ref.kernel.terms import NUMBER, TRUTH, decode, encode
from o2b_ref.kernel.validity import domain
from o2b_ref.kernel.verdicts import check, observe, read_model, read_values
from o2b_ref.language.elaborator import parse
from o2b_ref.language.randomness import OMEGA
from tests.probability_oracle import FiniteSpace

from .drawn_spaces import SCOPE, DrawnSpace, random_text, read, seeds
from .test_numbers import inside

SPACES = [DrawnSpace(seed) for seed in range(40)]
SMALL = [space for space in SPACES if len(space.coins) < 3]
EXAMPLES = [
    *("E(X)", "E(X, t)", "dot(E(G, t), u)", "Var(X)", "Var(X, t)", "P(X > Y)", "P(X > Y, s)", "E(X, t/2)", "E(1/X)"),
    *("E(E(X, t)*Y, s)", "risk(X)", "tail(Y)", "seen[J]", "E(mean[J])", "E(seen[J], t)", "E(1/X, t)"),
    *("known(X, t)", "known(G, t)", "known(1/X, t)", "known(X, c)", "known(E(X, s), t)", "apart(Z)"),
    *("independent(X, Y)", "independent(G, J)", "independent(X, past(t))", "independent(X, past(c))"),
    *("independent(X, 1/Y)", "independent(x[k], k, 1, 3)", "independent(x[k], k, 1, 2)", "same_law(X, Y)"),
    *("independent(x[k], k, s, t)", "independent(1/x[k], k, 1, n)", "independent(x[k], k, 1, c)", "same_law(G, H)"),
    *("known(X, 0.5*t)", "E(X, n[0.5*t])", "independent(x[k], k, 0.5*s, 3)", "E(x[0.5*J])"),
    *("same_law(X, 1/Y)", "independent(indicator(apart(X)), Z)", "same_law(indicator(apart(X)), indicator(X == 0))"),
]


def kernel_values(term, space):
    """At each outcome, with None where there is no value."""
    model = read_model(space.data, Fuel())
    evaluator = Evaluator(model, PRECISIONS[0], Fuel())
    for k in model.space.outcomes:
        try:
            yield (evaluator.truth if term.sort == TRUTH else evaluator.number)(model.space.grounded(term, {OMEGA: k}))
        except Undefined:
            yield None


def compared(text, space):
    """The oracle's values, once they are seen to be the kernel's."""
    expected = space.oracle.values(text)
    for ours, theirs in zip(kernel_values(read(text), space), expected, strict=True):
        is_number = read(text).sort == NUMBER and ours is not None and theirs is not None
        assert inside(theirs, ours) if is_number else ours is theirs, (text, space)
    return expected


def test_the_oracle_agrees_with_a_table_that_is_worked_out_by_hand():
    tables = {"X": ["0", "0", "1", "1"], "Y": ["0", "1", "0", "1"], "Z": ["0", "1", "1", "0"]}
    tables |= {f"x[{i}]": table for i, table in enumerate(tables.values(), 1)}
    space = FiniteSpace(["1/4"] * 4, {1: [[1, 2], [3, 4]]}, {}, tables, {"define": {"F(w)": "E(w*X)"}})
    assert space.values("E(X + Y, 1)") == [0.5, 0.5, 1.5, 1.5]
    assert space.values("F(X)") == [0, 0, 0.5, 0.5]
    assert space.values("Var(X + Y, 0) + P(X < Y)") == [0.75] * 4
    true = ["known(X, 1)", "independent(Z, past(1))", "independent(x[i], i, 2, 3)", "same_law(X, Z)", "X >= 0"]
    false = ["known(X, 0)", "independent(X, past(2))", "independent(x[i], i, 1, 3)", "same_law(X, X*Y)", "X > 0"]
    assert [space.truth(text) for text in (*true, *false, "E(1/X) > 0")] == [True] * 5 + [False] * 5 + [None]


@pytest.mark.parametrize("text", [pytest.param(x, marks=[pytest.mark.slow] * ("apart" in x)) for x in EXAMPLES])
def test_each_operator_has_its_meaning(text):
    assert decode(encode(read(text))) == read(text)
    assert len({str(compared(text, space)) for space in SMALL[:12]}) > 1


@pytest.mark.slow
@pytest.mark.parametrize("seed", seeds(4))
def test_a_random_text_keeps_its_value_and_its_domain(seed):
    random, seen = Random(seed), Counter()
    for space in SPACES * 2 if seed else SMALL:
        text = random_text(random, random.choice("rs"), 2 + (seed > 0), partial=True)
        try:
            expected = compared(text, space)
        except LimitExceeded:
            continue
        seen.update(x if x is None or isinstance(x, bool) else "a number" for x in expected)
    assert len(seen) == 4


@pytest.mark.parametrize("seed", seeds(3))
def test_proofs_ask_for_the_domain_that_the_oracle_finds(seed):
    random, seen = Random(seed), set()
    texts = [random_text(random, "s", 2, partial=True) for _ in range(40)] if seed else EXAMPLES
    for text in texts:
        for space in random.sample(SMALL, 3):
            meets = [list(kernel_values(condition, space)) for condition in domain(read(text))]
            defined = [all(each[k] for each in meets) for k in range(len(space.chances))]
            assert defined == [x is not None for x in space.oracle.values(text)], (text, space)
            seen.update(defined)
    assert seen == {True, False}


@pytest.mark.parametrize("order", list(permutations(range(3))), ids=str)
def test_a_law_is_compared_at_every_value_and_in_every_group(order):
    """In each table, one of three groups is as the law asks, or all but one are."""

    def truth(text, splits, **groups):
        tables = {name: [x for k in order for x in parts[k]] for name, parts in groups.items()}
        values = [[["real", name, str(k)], x] for name, table in tables.items() for k, x in enumerate(table, 1)]
        count = len(tables["X"])
        data = {"values": values, "probabilities": [f"1/{count}"] * count, "splits": list(splits)}
        return observe(statement(text), data, Fuel()).truth

    assert truth("independent(X, past(1))", "21212", X=["01", "10", "01"]) is True
    assert truth("independent(X, past(1))", "21212", X=["01", "00", "11"]) is False
    assert truth("independent(X, Y)", "21212", X=["01", "00", "11"], Y=["00", "11", "22"]) is False
    assert truth("same_law(E(X, 1), Y)", "11", X="012", Y="201") is True
    assert truth("same_law(E(X, 1), Y)", "11", X="012", Y="013") is False


def statement(show, *assume):
    return Statement(tuple(parse(text, SCOPE, TRUTH) for text in assume), parse(show, SCOPE, TRUTH))


def test_a_statement_holds_as_a_whole_at_every_outcome():
    texts = ["X >= 0", "or(X > 0, Y <= 0)", "not(X == 1)", "implies(X != 0, E(1/Y) > 1/X)", "1/X > E(Y, t)"]
    truths = [(text, space, space.oracle.truth(text)) for text in texts for space in SPACES[:10]]
    assert {truth for *_, truth in truths} == {True, False, None}
    for text, space, truth in truths:
        assert observe(statement(text), space.data, Fuel()).truth is truth, (text, space)


def coin(**space):
    """X is 0 at the first outcome and 1 at the second."""
    return {"values": [[["real", "X", "2"], "1"]], "probabilities": ["1/2", "1/2"], "splits": ["1"]} | space


def refutes(data, show, *assume):
    try:
        check(statement(show, *assume), "refuted", {"point": data}, {})
    except Rejected:
        return False
    return True


@pytest.mark.parametrize(
    ("space", "show", "assume"),
    [
        ({"probabilities": ["1", "0"]}, "X == 0", ["X >= 0", "E(X) == 0"]),
        ({"probabilities": ["2", "-1"]}, "E(X) >= 0", ["X >= 0"]),
        ({"probabilities": ["1", "2"]}, "E(X) <= 1", ["X <= 1"]),
        ({"probabilities": ["1/4", "1/4"]}, "E(1) == 1", []),
        ({"probabilities": ["1", ["-", "1"]]}, "E(X) >= 0", ["X >= 0"]),
        ({"probabilities": ["1", ["real", "X", "2"]]}, "E(1) == 1", []),
    ],
)
def test_forged_probabilities_refute_no_true_claim(space, show, assume):
    with pytest.raises(Rejected, match="positive probabilities that add up to 1"):
        check(statement(show, *assume), "refuted", {"point": coin(**space)}, {})


@pytest.mark.parametrize(
    "space",
    [
        *({"splits": splits} for splits in ([], ["1", "2"], ["1/2"], ["c"], [["real", "X", "2"]], [1], "1", None)),
        *({"probabilities": chances} for chances in ([], ["1"], [0.5, 0.5], "11", {"1/3": 0, "2/3": 0}, None)),
    ],
    ids=str,
)
def test_a_malformed_space_is_rejected(space):
    assert refutes(coin(), "X == 0")
    with pytest.raises(Rejected):
        read_model(coin(**space), Fuel())


def test_the_number_of_outcomes_is_limited():
    def uniform(n):
        return coin(probabilities=[f"1/{n}"] * n, splits=["0"] * (n - 1))

    assert refutes(uniform(MAX_OUTCOMES), f"E(X) != 1/{MAX_OUTCOMES}")
    assert not refutes(uniform(MAX_OUTCOMES + 1), "X == 0")


def test_a_model_without_a_space_has_one_outcome():
    data = {"values": [[["real", "X", "1"], "3"], [["real", "X", "2"], "5"]]}
    assert observe(statement("and(E(X) == 3, X == 3, E(X, 0) == 3)"), data, Fuel()).truth is True
    assert not refutes(data, "E(X^2) == E(X)^2")


def test_an_assumption_must_hold_at_every_outcome_and_of_the_whole_space():
    assert refutes(coin(), "E(X) <= 0", "X <= 1", "known(X, 1)")
    for assumption in ("X <= 0", "X >= 1", "1/X >= 0", "known(X, 0)", "independent(X, X)", "same_law(X, 2*X)"):
        assert not refutes(coin(), "E(X) <= 0", assumption)


def test_a_proof_needs_a_space_that_meets_the_assumptions():
    subject = statement("1 < 2", "Var(X) > 0")
    check(subject, "proved", {"proof": [], "point": coin()}, {})
    with pytest.raises(Rejected, match="an assumption is false"):
        check(subject, "proved", {"proof": [], "point": {"values": coin()["values"]}}, {})


def test_an_outcome_that_nothing_binds_has_no_number():
    with pytest.raises(Rejected, match="does not bind"):
        observe(Statement((), read("X > 0")), coin(), Fuel())


def test_a_form_cannot_take_an_outcome():
    """It would have no bearing on the verdict, and yet be printed as the name's value."""
    with pytest.raises(Rejected, match="one closed form"):
        read_values({"values": [], "forms": [[["real", "X", ["outcome", "w"]], "7"]]})
