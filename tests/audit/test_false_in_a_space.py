"""From text to verdict: what is false in a drawn space is never proved, and each counterexample is one to the oracle.

The claims are true schemes with random terms in their holes, and those with one small change.
"""

import re
from collections import Counter
from random import Random

import pytest

from o2b_ref.claims.verdicts import Verdict
from tests.helpers import claim, outcome
from tests.kernel.drawn_spaces import DECLARED, DrawnSpace, random_text
from tests.probability_oracle import FiniteSpace

SPACES = [DrawnSpace(seed) for seed in range(60)]
# A, B and C are numbers, V is a vector, and Q and R are statements.
SCHEMES = [
    "E(A + c*B, t) == E(A, t) + c*E(B, t)",
    "A <= B |- E(A, t) <= E(B, t)",
    "A < B |- E(A) < E(B)",
    "s <= t |- E(E(A, t), s) == E(A, s)",
    "s <= t |- E(E(V, s), t) == E(V, s)",
    "s <= t; known(A, s) |- known(A*E(B, t), t)",
    "known(A, t) |- E(A*B, t) == A*E(B, t)",
    "known(V, t) |- E(dot(V, G - E(G, t))) == 0",
    "independent(A, B) |- E(A*B) == E(A)*E(B)",
    "independent(A, B) |- Var(A + B) == Var(A) + Var(B)",
    "independent(A, past(t)) |- E(A^2, t) == E(A^2)",
    "known(A, t); independent(B, past(t)) |- E(h(A*B), t) == fn(E(h(r*B)), r)(A)",
    "independent(x[k], k, 1, 3) |- E(x[1]*x[2]*x[3]) == E(x[1])*E(x[2])*E(x[3])",
    "same_law(A, B) |- E(h(A)) == E(h(B))",
    "same_law(A, B) |- P(A > c) == P(B > c)",
    "Var(A, t) == E(A^2, t) - E(A, t)^2",
    "Var(A) == E(Var(A, t)) + Var(E(A, t))",
    "E(A, t)^2 <= E(A^2, t)",
    "abs(E(A)) <= E(abs(A))",
    "E(A*B)^2 <= E(A^2)*E(B^2)",
    "A >= 0; c > 0 |- P(A >= c) <= E(A)/c",
    "A > 0 |- E(B/A, t) <= E(abs(B)/A, t)",
    "P(or(Q, R), t) <= P(Q, t) + P(R, t)",
    "implies(Q, R) |- P(Q) <= P(R)",
    "P(not(Q)) == 1 - P(Q)",
    "P(exists(x[k] > A, k, 1, n)) <= sum(P(x[k] > A), k, 1, n)",
    "E(sum(x[k]*A, k, 1, n)) == sum(E(x[k]*A), k, 1, n)",
    "forall(E(x[k]) <= 1, k, 0, 2); 0 <= J <= 2 |- mean[J] <= 1",
    "known(indicator(Q), t) |- implies(Q, E(indicator(Q)*A, t) == E(A, t))",
]
CHANGES = [
    *(("<=", ">="), ("<=", "<"), (">=", "<="), (" > ", " >= "), ("==", "<="), (r"\bs <= t", "t <= s")),
    *((r", t\)", ", t + 1)"), (r", t\)", ", t - 1)"), (r", t\)", ", s)"), (r"past\(t", "past(t - 1")),
    *((r"\bA\b", "B"), (r"\bB\b", "C"), (r"\bc\b", "Z"), (r"\bn\b(?=\)\) [=<])", "J"), (r"k, 1, 3", "k, 1, 2")),
    *((r"^[^;|]*(; | \|- )", ""), (r"; [^;|]*(?= \|-)", ""), (r"mean\[J\]", "E(x[J])"), (r"same_law", "independent")),
    *((r"^(.*) \|- (.*)", r"implies(and(\1), \2)"), (r"fn\(E\(h\(r\*B\)\), r\)\(A\)", "E(h(A*B))")),
]


def generated(scheme, random, changed):
    """Its conclusion and assumptions."""
    if changed:
        places = [(match, new) for old, new in CHANGES for match in re.finditer(old, scheme)]
        match, new = random.choice(places)
        scheme = scheme[: match.start()] + match.expand(new).replace(";", ",") + scheme[match.end() :]
    sorts = dict(zip("ABCVQR", "rrrvss", strict=True))
    terms = {hole: random_text(random, sort, random.choice([0, 0, 1]), changed) for hole, sort in sorts.items()}
    text = re.sub(r"\b[ABCVQR]\b", lambda hole: terms[hole[0]], scheme)
    assumptions, _, show = text.rpartition(" |- ")
    return show, *filter(None, assumptions.split("; "))


def checked_verdict(show, *assume, seconds=2, **fields):
    """The product's, once the oracle has found no fault with it."""
    fields = DECLARED | fields
    result = outcome(claim(show, *assume, **fields), seconds)
    if result.verdict in (Verdict.PROVED, Verdict.VACUOUS):
        for space in SPACES:
            if all(map(space.oracle.truth, assume)):
                assert result.verdict == Verdict.PROVED, (assume, space)
                assert space.oracle.truth(show) is True, (assume, show, space)
    elif result.verdict != Verdict.UNKNOWN:
        model = FiniteSpace.of_counterexample(example := result.counterexample, fields)
        assert all(map(model.truth, assume)), (assume, example)
        assert model.truth(show) is {Verdict.REFUTED: False, Verdict.UNDEFINED: None}[result.verdict], (show, example)
    return result.verdict


@pytest.mark.slow
@pytest.mark.parametrize("changed", [False, True])
def test_each_verdict_on_a_scheme_is_right(changed):
    random = Random(0)
    verdicts = Counter(checked_verdict(*generated(scheme, random, changed)) for scheme in SCHEMES)
    assert verdicts[Verdict.REFUTED if changed else Verdict.PROVED] >= len(SCHEMES) // 3
    assert changed or not verdicts[Verdict.REFUTED]


@pytest.mark.slow
def test_the_search_goes_on_where_a_time_has_no_value():
    texts = "implies(independent(x[n], past(1/s)), Z > 0)", "independent(H, sum(1, k, 1, Y))"
    assert checked_verdict(*texts) != Verdict.PROVED


@pytest.mark.slow
def test_each_verdict_on_a_random_claim_is_right():
    random = Random(0)
    claims = ([random_text(random, "s", 2, partial=True) for _ in range(random.randint(1, 2))] for _ in range(25))
    assert {checked_verdict(*texts, seconds=1) for texts in claims} >= {Verdict.REFUTED, Verdict.UNDEFINED}
