"""A branch of the search concludes what the kernel would, from no more hypotheses than it says."""

import random

import pytest

from o2b_ref.kernel.algebra import Algebra
from o2b_ref.kernel.context import Context
from o2b_ref.kernel.limits import Fuel
from o2b_ref.kernel.terms import RELATIONS, Term, lift
from o2b_ref.search.branch import branch_of

LEAVES = [Term("real", name="x"), Term("real", name="y"), lift(0), lift(1)]


def random_term(chance, depth):
    if not depth:
        return chance.choice(LEAVES)
    a, b = random_term(chance, depth - 1), random_term(chance, chance.randrange(depth))
    return chance.choice([a + b, a - b, a * b, a - a, a**2, a**3])


@pytest.mark.parametrize("seed", range(5))
def test_the_rule_of_signs_agrees_with_the_kernel(seed):
    chance, informative = random.Random(seed), 0
    for _ in range(400):
        term, branch = random_term(chance, 3), branch_of()
        parts = chance.choices(list(term.walk()), k=3)
        facts = {branch.assume(fact := Term(chance.choice(RELATIONS), part, lift(0))): fact for part in parts}
        if branch.conflict is not None:
            continue
        branch.sign(term)
        informative += len(branch.inferences) > len(facts)
        claims = [Term(op, term, lift(0)) for op in RELATIONS]
        whole = Context(Algebra(Fuel())).supposing(*facts.values())
        whole.add_sign_of(term)
        assert list(map(whole.knows, claims)) == list(map(branch.knows, claims))
        for known in filter(branch.knows, claims):
            why = branch.because(known)
            needed = why.union(*(inference.needs for inference in why))
            context = Context(Algebra(Fuel())).supposing(*(facts[each] for each in needed if each in facts))
            context.add_sign_of(term)
            assert context.knows(known)
    assert informative > 20
