"""The search finds the library's lemmas with no hint, and the proofs that it has stored are those of the library."""

from pathlib import Path
from zipfile import ZipFile

import pytest

from o2b_ref.claims.files import load
from o2b_ref.kernel.algebra import Algebra
from o2b_ref.kernel.context import Context
from o2b_ref.kernel.limits import Fuel
from o2b_ref.kernel.proofs import run
from o2b_ref.kernel.terms import decode
from o2b_ref.search.clock import Clock
from o2b_ref.search.probability.concentration.stored import ARCHIVE, member, record, theorem
from o2b_ref.search.probability.derivation import RandomDerivation
from tests.helpers import claim, outcome
from tests.stored_lemmas import fact_of, lemmas

CLAIMS = {each.id: each for each in load([Path(__file__).with_name("concentration.toml")])[-1].claims}
QUICK = {"sub-gaussian-mean", "hoeffding-lemma", "cantelli-lower", "doob", "maximum"}
STALE = "run `python -m tests.stored_lemmas`"


def test_the_stored_lemmas_are_those_of_the_library():
    with ZipFile(ARCHIVE) as archive:
        assert archive.namelist() == [member(lemma.id) for lemma in lemmas()], STALE
    for lemma in lemmas():
        assert decode(record(lemma.id)["fact"]) == fact_of(lemma), STALE


@pytest.mark.slow
@pytest.mark.parametrize("delay", [0, 1])
def test_each_stored_proof_stands_alone_also_at_later_times(delay):
    for lemma in lemmas():
        statement, proof = theorem(lemma.id, delay)
        assert (statement == fact_of(lemma)) == (not delay or all(x.op != "past" for x in statement.walk()))
        context = Context(Algebra(Fuel()))
        run(proof, context, {})
        assert context.knows(statement)


@pytest.mark.parametrize(
    "name", [name if name in QUICK else pytest.param(name, marks=pytest.mark.slow) for name in CLAIMS]
)
def test_an_inequality_is_proved_with_no_hint(name):
    result = outcome(CLAIMS[name], seconds=10 if name in QUICK else 30)
    assert (result.verdict, result.evidence) == ("proved", "certificate")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("hoeffding-lower", "independent(X[i], i, 1, n)", "n >= 1"),
        ("hoeffding-lower", "-2*n", "-3*n"),
        ("hoeffding-interval", "2/delta", "1/delta"),
        ("azuma", "known(D[t], t)", "known(D[t], t + 1)"),
        ("azuma", "E(D[t], t - 1)", "E(D[t])"),
        ("azuma-intervals", "known(A[t], t - 1)", "known(A[t], t)"),
        ("ville-maximum", "M[t] >= 0", "M[t] >= -1"),
        ("hoeffding-lemma", "/8", "/9"),
    ],
)
def test_a_false_neighbour_gets_no_proof(name, old, new):
    table = CLAIMS[name].table
    texts = [table["show"], *table["assume"]]
    assert any(old in text for text in texts)
    fields = {key: value for key, value in table.items() if key not in ("id", "show", "assume")}
    clock = Clock(60)
    derivation = RandomDerivation(claim(*(text.replace(old, new) for text in texts), **fields), clock)
    with clock.at_most(4):
        derivation.advance(0)
    assert not derivation.finished
