"""The lines shown for a certificate are true, and follow from the real one."""

import json
import random
from math import inf

import pytest

from o2b_ref.claims.records import from_records
from o2b_ref.kernel.algebra import Algebra
from o2b_ref.kernel.axioms import AXIOMS
from o2b_ref.kernel.formulas import SIGNS_OF, sign, signs_of_product, signs_of_sum
from o2b_ref.kernel.limits import Fuel, Rejected
from o2b_ref.kernel.terms import NUMBER, Term, substitute
from o2b_ref.language.printing import show
from o2b_ref.language.randomness import has_probability
from o2b_ref.language.written import defined_name
from o2b_ref.sphinx.explaining import replay
from o2b_ref.sphinx.explaining.abbreviations import Abbreviations
from o2b_ref.sphinx.explaining.replay import explain
from tests import oracle
from tests.coq import export_cases
from tests.coq.export_cases import CASES
from tests.helpers import claim, outcome


def lines_of(subject, evidence):
    return [line for top in explain(subject, "proved", evidence["proof"]) for line in top.walk()]


@pytest.fixture(scope="module")
def explained(manual):
    """A seeded sample of the manual's proofs, with their lines."""
    paths = random.Random(6).sample(sorted((manual / "html" / "_downloads" / "o2b").iterdir()), 30)
    files = [json.loads(path.read_bytes())["results"] for path in paths]
    proofs = [(from_records(file)[-1], file[-1]["evidence"]) for file in files if file[-1]["verdict"] == "proved"]
    return [(subject, lines_of(subject, evidence)) for subject, evidence in proofs]


def written_out(term, names, scope):
    """Without the author's definitions and the invented names."""
    for name, body in reversed(names):
        term = substitute(term, {name: body})
    for name, definition in scope.definitions.items():
        if not definition.parameters or has_probability(definition.body):
            term = substitute(term, {defined_name(scope, name): definition.body})
    return term


def test_each_abbreviated_identity_is_one(explained):
    count = invented = 0
    for subject, lines in explained:
        algebra = Algebra(Fuel(inf))
        short = Abbreviations([term for line in lines for term in line.terms], subject.scope, subject.scope.definitions)
        invented += len(names := short.invent())
        for identity in (line.identity for line in lines if line.identity is not None):
            left, right = written_out(short.shorten(identity), names, subject.scope).args
            assert algebra.poly(left) == algebra.poly(right)
            count += 1
    assert (count > 100, invented > 3) == (True, True)


def visible_signs(term):
    """What a reader can tell from the braces, the numbers and the even powers alone."""
    signs = SIGNS_OF["<="] | SIGNS_OF[">"]
    if term.sort != NUMBER:
        return signs
    parts = [visible_signs(arg) for arg in term.args]
    if term.op == "+" and term.name:
        return SIGNS_OF[term.name] & parts[0]
    is_closed_ratio = term.op in "/^" and not (term.op == "^" and term.free)
    if term.op == "num" or (is_closed_ratio and (value := Algebra(Fuel()).poly(term).constant) is not None):
        return frozenset({sign(term.value if term.op == "num" else value)})
    if term.op == "^" and term.args[1].op == "num" and term.args[1].value.denominator == 1:
        return frozenset(each ** term.args[1].value.numerator for each in parts[0])
    if term.op in ("+", "*", "-"):
        signs = signs_of_product([-1], parts[0]) if term.op == "-" else parts[0]
        for part in parts[1:]:
            signs = (signs_of_sum if term.op == "+" else signs_of_product)(signs, part)
    return signs


def test_the_braces_are_enough_to_reach_each_stated_sign(explained):
    stated = [line for _, lines in explained for line in lines if line.identity is not None and line.parts[0] == "So "]
    assert len(stated) > 100
    for line in stated:
        assert visible_signs(line.identity.args[1]) <= SIGNS_OF[line.parts[1].op], show(line.identity)


def test_the_lines_follow_the_authors_steps(explained):
    for subject, lines in explained:
        steps = [f"Step {at}." for at, step in enumerate(subject.steps, 1) if step.relation is not None]
        assert [line.heading for line in lines if line.heading] == [*steps, "Conclusion."]
        for line in lines:
            if line.inner and line.inner[0].parts[0] == "Suppose instead that ":
                assert line.inner[-1].parts[-1].endswith("contradiction.")


def test_an_identity_and_its_signs_hold_by_an_independent_evaluator():
    subject = claim("a*b <= (a^2*c + b^2/c)/2", "c > 0")
    lines = [line for line in lines_of(subject, outcome(subject).certificate) if line.identity is not None]
    assert lines
    for line in lines:
        assert oracle.truth(show(line.identity), {"a": "3/7", "b": "-5", "c": "11/3"})


def test_a_wrong_identity_is_never_shown(monkeypatch):
    subject = claim("2*a*b <= a^2 + b^2")
    evidence = outcome(subject).certificate
    monkeypatch.setattr(replay, "tidied", lambda term: term + 1 if term.sort == NUMBER else term)
    with pytest.raises(Rejected, match="written out wrongly"):
        lines_of(subject, evidence)


@pytest.mark.parametrize("case", [case for case in CASES if "opaque" in case.claim.id], ids=lambda case: case.claim.id)
def test_each_opaque_term_is_named_first(case):
    lines, count = lines_of(case.claim, case.evidence), len(case.evidence["proof"][0]["terms"])
    assert [line.parts[0] == "Treat " for line in lines] == [at < count for at in range(len(lines))]


@pytest.mark.parametrize("opaque", ["(1*x - 2*y + z + 1)^41", "1*y + 2*z + 1", "y*y"])
def test_an_identity_with_an_opaque_term_shows_its_signs(opaque):
    subject = claim(f"2*({opaque}) + y^2*z > 0", "x - 2*y + z + 1 > 0", "y > 0", "z > 0")
    proof = [export_cases.atoms(opaque), export_cases.sign(f"2*({opaque}) + y^2*z")]
    for line in (identities := [line for line in lines_of(subject, {"proof": proof}) if line.identity is not None]):
        assert oracle.truth(show(line.identity), {"x": "3/7", "y": "-5", "z": "11/3"})
        assert visible_signs(line.identity.args[1]) <= SIGNS_OF[line.parts[1].op]
    assert len(identities) == 1


def test_a_name_never_hides_an_index_that_a_sum_binds():
    subject = claim("sum(2*t + x, t, 1, n) > 2*t + x", integers=["n", "t"], define={"y": "2*t + x"})
    short = Abbreviations([subject.conclusion], subject.scope, ["y"]).shorten(subject.conclusion)
    assert show(short) == "sum(2*t + x, t, 1, n) > y"


def test_the_searchs_own_variables_get_plain_names_that_nothing_else_has():
    subject = claim("k + j_1 > z")
    fresh = [Term("int", name=f"t'{number}") for number in range(12)] + [Term("real", name="z''3")]
    whole = Term("+", *subject.conclusion.args, *fresh)
    names = [show(part) for part in Abbreviations([whole], subject.scope, []).shorten(whole).args[2:]]
    assert (len(set(names)), {"k", "j_1", "z"} & set(names), "'" in "".join(names)) == (13, set(), False)


def test_every_axiom_has_its_words():
    assert {*replay._AXIOMS, "definition"} == set(AXIOMS)
