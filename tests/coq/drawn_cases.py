"""Cases for probability that are drawn at random: nested means in models of up to 8 outcomes, and in the axioms."""

from fractions import Fraction
from random import Random

from o2b_ref.kernel.limits import Fuel
from o2b_ref.kernel.probability import past
from o2b_ref.kernel.proofs import Statement
from o2b_ref.kernel.terms import Term
from o2b_ref.kernel.verdicts import observe
from tests.coq.probability_cases import OTHER, case, gives, model, read, variable

# In a form, each N stands for a number, each V for a vector, each S for a statement and each T for a time.
FORMS = {
    "N": [
        *("(N + N)", "(N - N)", "N*N", "abs(N)", "dot(V, V)", "cases(S, N, N)", "sum(k*N, k, 1, 2)", "N/N"),
        *("E(N)", "E(N, T)", "Var(N)", "Var(N, T)", "P(S)", "P(S, T)"),
    ],
    "V": ["(V - V)", "N*V", "E(V)", "E(V, T)"],
    "S": [
        *("N <= N", "N == N", "V == V", "or(S, S)", "known(N, T)", "known(V, T)", "same_law(N, N)", "same_law(V, V)"),
        *("independent(N, V)", "independent(N, past(T))", "independent(X[k] + N, k, 1, 2)"),
    ],
}
LEAVES = {
    "N": ["X[1]", "X[J]", "Y", "J", "x", "2"],
    "V": ["G", "u"],
    "S": ["Y > 0", "J == 1"],
    "T": ["t", "t + 1", "0"],
}


def drawn(random, sort, depth):
    if depth == 0 or sort == "T":
        return random.choice(LEAVES[sort])
    form = random.choice(FORMS[sort]).replace("Var", "var")
    parts = (drawn(random, c, random.randrange(depth // 2, depth)) if c in LEAVES else c for c in form)
    return "".join(parts).replace("var", "Var")


def drawn_model(random):
    weights = [random.randint(1, 2) for _ in range(random.choice([1, 2, 3, 4, 8]))]

    def table(*values):
        return [random.choice(values) for _ in weights]

    chances = " ".join(str(Fraction(weight, sum(weights))) for weight in weights)
    names = {
        "X_1": table(0, 1),
        "X_2": table(-1, 1),
        "Y": table(0, "1/2", 1),
        "J": table(1, 2),
        "G": table("1;0", "1;2"),
    }
    return model(chances, table(0, 1, 2)[1:], **names, x="1/3", t=random.randrange(2), u="1;2")


def in_a_model(seed, depth=2):
    """A statement with the verdict that the kernel finds for it in a model, or else its negation."""
    random = Random(seed)
    text, point = drawn(random, "S", depth), drawn_model(random)
    truth = observe(Statement((), case("drawn", text).claim.conclusion), point, Fuel()).truth
    if truth:
        return case("drawn", "1 > 2", text, verdict="refuted", at=point)
    return case("drawn", text, verdict="undefined" if truth is None else "refuted", at=point)


def in_the_axioms(seed, depth=2):
    random = Random(seed)
    x, y = (variable(drawn(random, random.choice("NV"), depth)) for _ in range(2))
    mean = Term("E", x, *random.choice([(), (past(read("t")), OTHER), (y, OTHER)]))
    return [gives("linearity", mean), gives("tower", mean, y), gives("independence", x, y, OTHER)]


def drawn_cases():
    return [*map(in_a_model, range(20)), *(each for seed in range(5) for each in in_the_axioms(seed))]
