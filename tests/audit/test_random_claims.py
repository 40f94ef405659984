"""The classic errors of probability from text to verdict, and lemmas and citations with random names."""

import json

import pytest

from o2b_ref.claims.files import load
from o2b_ref.claims.verdicts import Verdict
from o2b_ref.errors import InputError
from o2b_ref.language.printing import show
from tests.helpers import claim, outcome, write
from tests.kernel.drawn_spaces import DECLARED
from tests.probability_oracle import FiniteSpace

from .test_false_in_a_space import checked_verdict

PAIRWISE = "independent(x[1], x[2]); independent(x[1], x[3]); independent(x[2], x[3])"
PRODUCT = "E(x[1]*x[2]*x[3]) == E(x[1])*E(x[2])*E(x[3])"
STEP = "E(G, t) == u |- E(Z*G, t) == Z*u"
FAIR = "E(x[1]) == 0; E(x[2]) == 0"
# A true claim, and the false one that it is taken for.
ERRORS = {
    "a case under a mean": ("X >= 0 |- E(X) >= 0", "implies(X >= 0, E(X) >= 0)"),
    "a case that is known": (
        "known(X, t) |- implies(X >= 0, E(X, t) >= 0)",
        "known(X, t + 1) |- implies(X >= 0, E(X, t) >= 0)",
    ),
    "a random point": ("all(risk(r) <= c, r) |- risk(X) <= c", "all(risk(r) <= c, r) |- E(loss(X)) <= c"),
    "a parameter": ("fn(E(r*Y), r)(X) == X*E(Y)", "E(X*Y) == X*E(Y)"),
    "a parameter in its own mean": ("E(fn(E(r*X), r)(X)) == E(X)^2", "E(fn(E(r*X), r)(X)) == E(X^2)"),
    "a random index": (
        "forall(mean[k] <= 0, k, 1, 2); 1 <= J <= 2 |- mean[J] <= 0",
        "forall(mean[k] <= 0, k, 1, 2); 1 <= J <= 2 |- E(x[J]) <= 0",
    ),
    "pairwise independence": (f"independent(x[k], k, 1, 3) |- {PRODUCT}", f"{PAIRWISE} |- {PRODUCT}"),
    "a step size that sees its gradient": (f"known(Z, t); {STEP}", f"known(Z, t + 1); {STEP}"),
    "the wrong time": ("s <= t; E(X, t) <= c |- E(X, s) <= c", "t <= s; E(X, t) <= c |- E(X, s) <= c"),
    "a random stopping index": (
        f"{FAIR} |- E(sum(x[k], k, 1, 2)) == 0",
        f"{FAIR}; 1 <= J <= 2 |- E(sum(x[k], k, 1, J)) == 0",
    ),
}


def verdict(text, **fields):
    assumptions, _, conclusion = text.rpartition(" |- ")
    return checked_verdict(conclusion, *filter(None, assumptions.split("; ")), **{"seconds": 20} | fields)


@pytest.mark.slow
@pytest.mark.parametrize("name", ERRORS)
def test_the_true_claim_is_proved_and_the_error_is_refuted(name):
    assert list(map(verdict, ERRORS[name])) == [Verdict.PROVED, Verdict.REFUTED]


@pytest.mark.slow
def test_a_mean_of_zero_does_not_make_a_variable_zero_at_every_outcome():
    """That is true in each model, but only because each outcome has a positive probability."""
    assert verdict("X >= 0; E(X) == 0 |- X == 0", seconds=3) == Verdict.UNKNOWN


@pytest.mark.slow
@pytest.mark.parametrize(("step", "expected"), [("X + E(X^2) >= 0", Verdict.PROVED), ("E(X) >= 0", Verdict.REFUTED)])
def test_when_is_a_case_on_one_outcome(step, expected):
    result = outcome(claim("1 < 2", step=[{"when": "X >= 0", "show": step}], **DECLARED), 20)
    assert result.steps[0].verdict == expected
    assert (result.verdict == Verdict.PROVED) == (expected == Verdict.PROVED)


LEMMAS = """
[[fact]]
id = "told"
statement = "So the literature says."

[[claim]]
id = "fixed"
integers = ["n", "t"]
functions = { f = "real -> real" }
random = ["X", "x"]
assume = ["known(b*X, t)", "independent(x[k], k, 1, n)", "same_law(X, a[1])", "E(f(X)) <= c"]
show = "P(X > r) <= 1 + c - E(f(X))"

[[claim]]
id = "bounded"
random = ["X"]
assume = ["X <= c"]
show = "E(X) <= c"

[[claim]]
id = "tail"
random = ["X"]
assume = ["X >= 0"]
step = [{ show = "P(X >= 1) <= E(X)/2", cite = "told" }]
show = "2*P(X >= 1) <= E(X)"
"""


def read_claim(folder, text):
    declared = 'id = "c"\nintegers = ["n", "t", "J"]\nfunctions = { f = "real -> real" }\n'
    text = f"{LEMMAS}\n[[claim]]\n{declared}random = {json.dumps([*'XYJx'])}\n{text}"
    return load([write(folder, text)])[0].claims[-1]


@pytest.mark.parametrize(
    "values", ['r = "Y"', 'b = "2*Y"', 't = "J"', 'n = "J"', '"a[k]" = "x[k]"', '"f(z)" = "z*Y"', 'r = "E(Y, t)"']
)
def test_a_name_that_a_lemma_holds_fixed_takes_no_random_value(tmp_path, values):
    with pytest.raises(InputError, match="is not random in 'fixed', whose probabilities speak of it"):
        read_claim(tmp_path, f'show = "1 < 2"\nuse = "fixed"\nwith = {{ {values} }}')


@pytest.mark.parametrize("values", ['c = "Y"', 'r = "E(Y)"', 'X = "2"', '"x[k]" = "k*Y"'])
def test_other_values_are_taken(tmp_path, values):
    assert read_claim(tmp_path, f'show = "1 < 2"\nuse = "fixed"\nwith = {{ {values} }}').use.lemma.id == "fixed"


@pytest.mark.slow
def test_a_bound_that_is_random_holds_no_mean(tmp_path):
    """X <= X at every outcome, but the lemma asks that of X at one outcome and X at any other."""
    subject = read_claim(tmp_path, 'show = "E(X) <= X"\nuse = "bounded"\nwith = { c = "X" }')
    assert outcome(subject, 20).verdict == Verdict.REFUTED


CITING = {
    "a mean": (
        'step = [{ show = "E(X*Y) == E(X)*E(Y)", cite = "told" }]\nshow = "E(X*Y) <= E(X)*E(Y)"',
        "E(X*Y) == E(X)*E(Y)",
    ),
    "every outcome": ('step = [{ show = "X <= Y", cite = "told" }]\nshow = "E(X) <= E(Y)"', "X <= Y"),
    "a case": (
        'step = [{ when = "X > 0", show = "Y > 0", cite = "told" }]\nshow = "P(X > 0) <= P(Y > 0)"',
        "when X > 0: Y > 0",
    ),
    "through a lemma": (
        'use = "tail"\nwith = { X = "Y^2" }\nshow = "2*P(Y^2 >= 1) <= E(Y^2)"',
        "P(Y^2 >= 1) <= E(Y^2)/2",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", CITING)
def test_what_rests_on_a_citation_is_conditional_on_its_formula(tmp_path, name):
    text, formula = CITING[name]
    subject = read_claim(tmp_path, text)
    assert outcome(subject, 20).verdict == Verdict.CONDITIONAL
    assert [show(each.formula) for each in subject.hypotheses] == [formula]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("step", "cited", "conclusion"),
    [
        ('when = "X > 0", show = "Y > 0"', "implies(X > 0, Y > 0)", "implies(X > 0, E(Y) > 0)"),
        ('show = "or(X > 0, Y > 0)"', "or(X > 0, Y > 0)", "or(E(X) > 0, E(Y) > 0)"),
        ('show = "E(X, t) == 0"', "E(X, t) == 0", "E(X, t + 1) == 0"),
    ],
)
def test_a_citation_gives_no_more_than_it_says_and_a_counterexample_meets_it(tmp_path, step, cited, conclusion):
    subject = read_claim(tmp_path, f'step = [{{ {step}, cite = "told" }}]\nshow = "{conclusion}"')
    result = outcome(subject, 20)
    assert result.verdict == Verdict.REFUTED
    model = FiniteSpace.of_counterexample(result.counterexample, subject.table)
    assert (model.truth(cited), model.truth(conclusion)) == (True, False)
