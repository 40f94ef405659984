"""Forged proofs about probability, each beside the honest one that it imitates."""

import pytest

from o2b_ref.kernel.axioms import AXIOMS
from o2b_ref.kernel.geometry import SPACE
from o2b_ref.kernel.limits import Fuel, Rejected
from o2b_ref.kernel.probability import past
from o2b_ref.kernel.steps import SpecialiseStep, read_proof
from o2b_ref.kernel.terms import Term, encode, instance, lift
from o2b_ref.language.randomness import OMEGA, random_variable, surely

from .drawn_spaces import read
from .test_rules import proves
from .test_spaces import statement

B = Term("outcome", name="b")


def claim(text):
    """`assumption; assumption |- conclusion`."""
    assumptions, _, conclusion = text.rpartition("|-")
    return statement(conclusion, *filter(None, assumptions.split(";")))


def term(text):
    return text if isinstance(text, Term) else read(text)


def variable(text):
    return random_variable(read(text))


def at_b(text):
    return instance(variable(text), B)


def axiom(name, *texts):
    return {"rule": "axiom", "name": name, "terms": [encode(term(text)) for text in texts]}


def premise(name, *texts):
    return AXIOMS[name](*map(term, texts)).args[0]


def sign(text):
    return {"rule": "sign", "term": encode(term(text))}


def generalise(fact, *proof):
    return {"rule": "generalise", "fact": encode(surely(term(fact))), "proof": list(proof)}


def suppose(condition, fact, *proof):
    return {"rule": "suppose", "condition": encode(term(condition)), "fact": encode(term(fact)), "proof": list(proof)}


def pairs(values):
    return [[encode(term(key)), encode(term(value))] for key, value in values.items()]


def use(lemma, values):
    return {"rule": "use", "lemma": lemma, "with": pairs(values)}


def specialise(fact, values, *proof):
    return {"rule": "specialise", "fact": encode(term(fact)), "with": pairs(values), "proof": list(proof)}


def here(text):
    """A statement about every outcome, at ω."""
    return axiom("all_instance", surely(read(text)), OMEGA)


def both(honest, forged, *steps):
    """The same steps for a true claim and for a false one."""
    return (honest, steps), (forged, steps)


def both_at_an_outcome(honest, forged, *steps):
    return [(text, [generalise(claim(text).conclusion, *steps)]) for text in (honest, forged)]


def compared(relation):
    """A mean with a constant."""
    left, op, right = relation.split()
    return [
        axiom("monotonicity", f"E({left}) {op} E({right})"),
        axiom("linearity", f"E({right})"),
        sign(f"(E({left}) - E({right})) + (E({right}) - {right})"),
    ]


def is_known(x, information, *proof):
    """`proof` speaks of the outcomes ω and b."""
    inner = instance(Term("known", x, information).meaning, OMEGA)
    body = instance(inner, B)
    return generalise(Term("all", body, B), generalise_over_b(body, suppose(*body.args, *proof)))


def generalise_over_b(body, *proof):
    return {"rule": "generalise", "fact": encode(Term("all", body, B)), "proof": list(proof)}


def take_out():
    """E(Z*X, t) == Z*E(X, t) at ω, if Z is known at t."""
    mean, held = read("E(Z*X, t)"), read("fn(E(r*X, t), r)(Z)")
    body, known = instance(premise("monotonicity", Term("==", mean, held)), B), read("known(Z, t)").meaning
    return [
        axiom("all_instance", known, OMEGA),
        generalise_over_b(
            body,
            axiom("all_instance", instance(known, OMEGA), B),
            suppose(*body.args, sign((at_b("Z") - read("Z")) * at_b("X"))),
        ),
        axiom("monotonicity", Term("==", mean, held)),
        axiom("linearity", held),
        sign((mean - held) + (held - read("Z*E(X, t)"))),
    ]


def third_is_independent_of_the_sum():
    mutual, third, total = read("independent(x[k], k, 1, 3)"), variable("x[3]"), variable("x[1] + x[2]")
    earlier = instance(mutual.meaning, lift(3)).args[1]
    agree = Term("forall", Term("==", read("x[k]"), at_b("x[k]")), read("k"), lift(1), lift(2))
    gaps = (read("x[1]") - at_b("x[1]")) + (read("x[2]") - at_b("x[2]"))
    return [
        axiom("forall_instance", mutual.meaning, "3"),
        is_known(third, third),
        is_known(
            total, earlier, axiom("forall_instance", agree, "1"), axiom("forall_instance", agree, "2"), sign(gaps)
        ),
        axiom("coarsening", third, earlier, third, total),
    ]


LEMMAS = {"scaling": claim("E(r*Y) == r*E(Y)")}
BOUNDED, EACH = "all(E(loss(r)) <= c, r)", "forall(E(x[k]) <= c, k, 0, 2)"
SCALED, PULLED_OUT = "fn(E(r*Y), r)(X) == X*E(Y)", "E(X*Y) == X*E(Y)"
PAIRWISE = "independent(x[1], x[2]); independent(x[3], x[1]); independent(x[3], x[2])"
CASE = "implies(X >= 0, E(X) >= 0)"
STOPPED = "E(sum(x[k], k, 1, J)) == sum(E(x[k]), k, 1, J)"

# The honest attempt, and the forged one.
TWINS = {
    "a case on one outcome is not used under a mean": (
        ("X >= 0 |- E(X) >= 0", compared("X >= 0")),
        (CASE, [generalise(CASE, suppose("X >= 0", "E(X) >= 0", *compared("X >= 0")))]),
    ),
    "nor is it generalised": (
        ("X^2 >= 0", [generalise("X^2 >= 0", sign("X^2"))]),
        (CASE, [generalise(CASE, suppose("X >= 0", "E(X) >= 0", generalise("X >= 0"), *compared("X >= 0")))]),
    ),
    "nor does an equation at one outcome pass under a mean": both_at_an_outcome(
        "implies(X == c, risk(X) == risk(c))",
        "implies(X == c, E(loss(X)) == risk(c))",
        axiom("congruence", "E(loss(r))", "r", "X", "c"),
    ),
    "a hypothesis about fixed points holds a random one fixed": both_at_an_outcome(
        f"{BOUNDED} |- risk(X) <= c",
        f"{BOUNDED} |- E(loss(X)) <= c + 0*X",
        axiom("all_instance", BOUNDED, "X"),
    ),
    "and so does one about fixed indices": both_at_an_outcome(
        f"{EACH}; 0 <= J <= 2 |- mean[J] <= c",
        f"{EACH}; 0 <= J <= 2 |- E(x[J]) <= c + 0*J",
        here("0 <= J <= 2"),
        axiom("forall_instance", EACH, "J"),
    ),
    "and a lemma": both_at_an_outcome(SCALED, PULLED_OUT, use("scaling", {"r": "X"})),
    "and a specialisation of a sequence": both_at_an_outcome(
        "fn(E(r*Y), r)(x[1]) == x[1]*E(Y)",
        "E(x[1]*Y) == x[1]*E(Y)",
        specialise("E(a[1]*Y) == a[1]*E(Y)", {"a[k]": "x[k]"}, axiom("linearity", "E(a[1]*Y)")),
    ),
    "or of a number": both_at_an_outcome(
        SCALED, PULLED_OUT, specialise("E(r*Y) == r*E(Y)", {"r": "X"}, axiom("linearity", "E(r*Y)"))
    ),
    "and a function of two variables with one law": both_at_an_outcome(
        "same_law(X, Y) |- fn(E(X*r), r)(Z) == fn(E(Y*r), r)(Z)",
        "same_law(X, Y) |- E(X*Z) == E(Y*Z) + 0*Z",
        axiom("equal_laws", variable("X"), variable("Y"), "r*Z", "r"),
    ),
    "a mean of a product is no product of means": both(
        "E(c*Y) == c*E(Y)", "E(X*Y) == E(X)*E(Y)", axiom("linearity", "E(c*Y)"), axiom("linearity", "E(X*Y)")
    ),
    "pairwise independence is not mutual": both(
        "independent(x[k], k, 1, 3) |- independent(x[3], x[1] + x[2])",
        f"{PAIRWISE} |- independent(x[3], x[1] + x[2])",
        *third_is_independent_of_the_sum(),
    ),
    "a step size that sees its gradient stays under the mean": both_at_an_outcome(
        "known(Z, t) |- E(Z*X, t) == Z*E(X, t)", "known(Z, t + 1) |- E(Z*X, t) == Z*E(X, t)", *take_out()
    ),
    "the tower rule needs the earlier time outside": both_at_an_outcome(
        "s <= t |- E(E(X, t), s) == E(X, s)",
        "t <= s |- E(E(X, t), s) == E(X, s)",
        *(axiom("filtration", *times) for times in ("st", "ts")),
        axiom("tower", "E(X, s)", past(read("t"))),
    ),
    "independence of one time is not of the next": both_at_an_outcome(
        "independent(X, past(t)) |- E(X, t) == E(X)",
        "independent(X, past(t - 1)) |- E(X, t) == E(X)",
        *(axiom("independence", variable("X"), past(read(time)), OMEGA) for time in ("t", "t - 1")),
    ),
    "a random limit stays under the mean": (
        ("E(sum(x[k], k, 1, n)) == sum(E(x[k]), k, 1, n)", [axiom("linearity", "E(sum(x[k], k, 1, n))")]),
        (STOPPED, [generalise(STOPPED, axiom("linearity", "E(sum(x[k], k, 1, J))"))]),
    ),
    "Jensen's inequality has one direction": both(
        "convex(h) |- h(E(X)) <= E(h(X))",
        "convex(h) |- h(E(X)) >= E(h(X))",
        axiom("jensen", "fn(h(r), r)", SPACE, "E(X)"),
    ),
    "one outcome does not make a mean positive": (
        ("X > 0 |- E(X) > 0", compared("X > 0")),
        (
            "X >= 0; E(X) == 0 |- X <= 0",
            [generalise("X <= 0", suppose("X > 0", "E(X) > 0", *compared("X > 0")))],
        ),
    ),
    "a specialisation uses no outer fact": (
        ("E(X)^2 >= 0", [specialise("r^2 >= 0", {"r": "E(X)"}, sign("r^2"))]),
        ("r > 0 |- E(X) > 0", [specialise("r > 0", {"r": "E(X)"})]),
    ),
    "nor one about a random name": (
        ("Y^2 >= 0", [specialise(surely(read("X^2 >= 0")), {"X": "Y"}, generalise("X^2 >= 0", sign("X^2")))]),
        ("X > 0 |- Y > 0", [specialise(surely(read("X > 0")), {"X": "Y"})]),
    ),
    "its integer stays one": (
        ("floor(s + t) == s + t", [specialise("floor(n) == n", {"n": "s + t"})]),
        ("floor(c) == c", [specialise("floor(n) == n", {"n": "c"})]),
    ),
    "and so does its sequence of integers, at any index": both(
        "floor(floor(1/2)) == floor(1/2)", "0 == 1", specialise("floor(n[1/2]) == n[1/2]", {"n[k]": "k"})
    ),
    "and its random integer": both(
        "floor(floor(X)) == floor(X)", "floor(X) == X", specialise(surely(read("floor(J) == J")), {"J": "X"})
    ),
}


@pytest.mark.parametrize("name", TWINS)
def test_the_honest_proof_is_accepted_and_the_forged_one_is_not(name):
    (honest, steps), (forged, forged_steps) = TWINS[name]
    assert proves(claim(honest), *steps, **LEMMAS)
    assert not proves(claim(forged), *forged_steps, **LEMMAS)


@pytest.mark.parametrize(("key", "value"), [("r", "u"), ("2*r", "1"), ("a[1]", "1"), ("x[r]", "1"), ("r", OMEGA)])
def test_a_specialisation_replaces_only_a_name_by_a_term_of_its_sort(key, value):
    with pytest.raises(Rejected, match="a substitution replaces"):
        SpecialiseStep(read("1 < 2"), {read("c"): read("1"), term(key): term(value)}, []).fact  # noqa: B018


@pytest.mark.parametrize(
    "damage", [{"fact": "1"}, *({"with": [["c", "1"], row]} for row in ("r1", ["r"], ["r", "1", "2"], None))], ids=str
)
def test_a_specialisation_has_a_statement_and_pairs(damage):
    with pytest.raises(Rejected, match=r"a truth is needed|a list of pairs"):
        read_proof([specialise("r <= r", {}) | damage], Fuel())


def test_an_outcome_is_only_the_last_index():
    for indices in ((OMEGA, lift(1)), (OMEGA, OMEGA), (read("u"),)):
        with pytest.raises(Rejected, match="does not apply"):
            Term("real", *indices, name="x")
