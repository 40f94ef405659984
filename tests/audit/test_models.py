"""Models with functions, sets, norms and matrices: each is found, and the oracle agrees with what a reader is shown."""

from pathlib import Path

import pytest

from o2b_ref.claims.files import load
from o2b_ref.claims.outcomes import describe
from o2b_ref.claims.verdicts import Verdict
from o2b_ref.kernel.limits import Fuel, Rejected
from o2b_ref.kernel.verdicts import observe
from o2b_ref.search.branch import branch_of
from o2b_ref.search.clock import Clock
from o2b_ref.search.counterexamples.witnesses import PointFinder
from o2b_ref.search.models import Models
from o2b_ref.search.smt import SmtProblem
from tests import oracle
from tests.helpers import claim, outcome

CLAIMS = {each.id: each for each in load([Path(__file__).with_name("models.toml")])[-1].claims}
QUICK = (
    *("descent-lemma-constant", "convex-minimum", "tangent-at-a-kink", "infinite-infimum", "projection-shrinks"),
    *("parallelogram", "prox-step-size", "online-descent", "square-is-psd", "pulls", "empty-maximum"),
    *("model-rounds", "model-hedge", "model-many-rounds"),
)
BEYOND_THE_ORACLE = ("conjugate-is-smooth", "biconjugate")  # its grid misses their suprema, so only the kernel checks
FUNCTION = {"vectors": ["x", "y", "z", "g"], "functions": {"f": "vector -> real"}}


def cases(wanted):
    chosen = (name for name, each in CLAIMS.items() if (each.expect == Verdict.PROVED) is wanted)
    return [pytest.param(name, marks=() if name in QUICK else pytest.mark.slow) for name in chosen]


def found(subject, *, refuting):
    finder = PointFinder(subject.statement, subject.example, Clock(120), refuting=refuting)
    witness = finder.by_example() or finder.by_local_search(60)
    assert witness is not None
    return witness


def truth(text, subject, example, witness):
    """A function's parameters are x and y, of the sorts that it is declared with."""
    dimension = witness.data.get("dimension")
    vectors = subject.scope.vectors | ({"x"} if "f" in subject.scope.functions else set())
    return oracle.truth(text, example.point, vectors, dimension, subject.scope.integers)


@pytest.mark.parametrize("name", cases(False))
def test_the_oracle_confirms_the_counterexample_as_it_is_shown(name):
    subject = CLAIMS[name]
    witness = found(subject, refuting=True)
    example = describe(subject.statement, witness.data)
    assert (example.undefined is not None) is (subject.expect == Verdict.UNDEFINED)
    if name in BEYOND_THE_ORACLE:
        return
    assert all(truth(text, subject, example, witness) for text in subject.fields.assume)
    if subject.expect == Verdict.UNDEFINED:
        assert truth(example.undefined, subject, example, witness) is None
    else:
        assert truth(example.relation, subject, example, witness) is False


@pytest.mark.parametrize("name", cases(True))
def test_the_assumptions_get_a_model(name):
    subject = CLAIMS[name]
    assert observe(subject.statement, found(subject, refuting=False).data, Fuel()).truth


def test_a_counterexample_is_plain():
    result = outcome(claim("f(x) - f(y) <= dot(grad(f, y), x - y)", "convex(f)", "differentiable(f)", **FUNCTION))
    assert result.verdict == Verdict.REFUTED
    assert result.counterexample.point == {"f(x)": "x^2/2", "x": "[1]", "y": "[0]"}


def test_a_property_fails_at_named_points():
    example = outcome(claim("minimises(x, f)", "grad(f, x) == 0", **FUNCTION)).counterexample
    assert example.relation == "f(y) >= f(x)"
    assert oracle.truth(example.relation, example.point) is False


def test_the_authors_closed_forms_are_kept_and_the_rest_is_found():
    example = {"f(z)": "dot(z, z)^2", "d": 2}
    subject = claim("f(2*x) <= 4*f(x)", "f(x) >= 0", dimension="d", example=example, **FUNCTION)
    point = outcome(subject).counterexample.point
    assert point["f(z)"] == "dot(z, z)^2"
    assert point["x"].count(",") == 1


def test_a_model_without_its_ties_is_rejected():
    subject = CLAIMS["midpoint-constant"]
    data = found(subject, refuting=True).data
    with pytest.raises(Rejected, match="neither proved nor disproved"):
        observe(subject.statement, data | {"ties": []}, Fuel())


def test_no_model_steers_the_search_where_a_hypothesis_cannot_be_estimated():
    subject = claim("norm(g) <= G", "lipschitz(f, G)", "subgradient(g, f, x)", **FUNCTION)
    branch, models = branch_of(*subject.assumptions), Models()
    assert models.allow(branch, subject.conclusion)
    assert models.suggest(branch, subject.conclusion)


def test_a_model_that_steers_the_search_meets_a_disjunction():
    subject = claim("a[1, 2]^2 >= 1", "or(a[1, 2] >= 1, a[1, 2] <= -1)")
    branch, models = branch_of(*subject.assumptions), Models()
    assert models.suggest(branch, subject.conclusion)
    assert not models.allow(branch, claim("a[1, 2]^2 < 1").conclusion)


@pytest.mark.parametrize("assumption", ["arm[n] != arm[m]", "indicator(abs(n - m) > 0) == 1"])
def test_z3_is_not_taken_as_exact_where_it_misses_a_contradiction(assumption):
    subject = claim("1 > 0", "n == m", assumption, integers=["n", "m", "arm"])
    assert not SmtProblem(branch_of(*subject.assumptions), Clock(60)).is_exact
