"""Cases for probability: each axiom at each kind of term, the rules for outcomes, and models with several of them."""

from o2b_ref.kernel.axioms import AXIOMS
from o2b_ref.kernel.geometry import SPACE
from o2b_ref.kernel.probability import past
from o2b_ref.kernel.terms import TRUE, Term, encode, instance, lift
from o2b_ref.language.elaborator import parse_value
from o2b_ref.language.randomness import OMEGA, random_variable, surely
from tests.coq import function_cases
from tests.coq.export_cases import entry, with_evidence
from tests.coq.function_cases import axiom, generalise, sign, specialise, suppose

DECLARED = {
    "integers": ["n", "k", "s", "t", "J"],
    "vectors": ["u", "z", "G", "H"],
    "functions": {"f": "vector -> real", "h": "real -> real", "loss": "vector -> real", "F": "real -> vector"},
    "sets": ["K"],
    "matrices": ["A"],
    "random": ["X", "Y", "J", "G", "H", "A", "loss"],
}
SCOPE = entry("scope", "1 < 2", **DECLARED).claim.scope
OTHER = Term("outcome", name="b")


def read(text):
    """A term at the outcome ω, a statement about that outcome, or a function of one variable."""
    if isinstance(text, Term):
        return text
    _, variables, body = parse_value(text, SCOPE)
    return Term("fn", body, *variables) if variables else body


def variable(text):
    return random_variable(read(text))


def case(name, show, *assume, **fields):
    return entry(name, show, *assume, **DECLARED | fields)


def step(name, *terms):
    return axiom(name, *map(read, terms))


def gives(name, *terms):
    """Coq's lemma gives the very fact that the kernel's axiom does."""
    return case(name, "1 < 2", proof=[step(name, *terms), suppose(TRUE, AXIOMS[name](*map(read, terms)))])


def model(chances="1", splits=(), forms=(), ties=(), dimension=0, **values):
    """A list gives a random name its value at each outcome. X_2 is X[2]."""
    rows = []
    for name, value in values.items():
        key = read(name.replace("_", "[") + "]" * ("_" in name))
        at = enumerate(value, 1) if isinstance(value, list) else [(0, value)]
        for outcome, coordinates in at:
            element = key.with_args(*key.args[:-1], lift(outcome)) if outcome else key
            rows.append([encode(element), *(encode(read(x)) for x in str(coordinates).split(";"))])
    space = {"probabilities": chances.split(), "splits": list(map(str, splits))}
    pairs = [list(map(encode, pair)) for pair in forms]
    return {"values": rows, "forms": pairs, "ties": list(ties), "dimension": dimension, **space}


def restates(name, statement, point):
    """The vocabulary says what the checker does, and the model meets it."""
    return case(name, statement, statement, at=point)


def used(lemma, values):
    return function_cases.used(lemma, {read(key): read(value) for key, value in values.items()})


def specialised(general, values, *proof):
    values = {read(key): read(value) for key, value in values.items()}
    return function_cases.specialised(read(general), values, *proof)


def jointly(text):
    return Term("jointly", variable(text), read("k"), read("s"), read("n - 1"))


def means(text):
    """Given nothing, given a time, and given other information at another outcome."""
    given = [Term("E", variable(text), information, OTHER) for information in (variable("H"), jointly("Y[k]"))]
    return [read(f"E({text})"), read(f"E({text}, t - 1)"), *given]


def compared(op, left, right):
    return [Term(op, *sides) for sides in zip(means(left), means(right), strict=True)]


SOURCES = [past(read("t")), variable("X*Y"), variable("G - u"), jointly("X[k] + n"), jointly("G[k]")]
SUMS = [
    "x",
    "2*X*x - (Y + 1) + X*Y + X/2 + E(Y)*X + E(Y, s)*X",
    "dot(G, u) + dot(2*u, x*H - G) + dot(G, H)",
    "sum(a[k]*sum(X[k]*j + k, j, 1, k), k, 1, n) + sum(X[k], k, 1, J)",
    "u - x*G*y + X*u + u*Y*2 + x*y*X*u + X*G + sum(k*G[k], k, 1, n) + A*u",
]
FUNCTIONS = [
    ("X", "Y", "exp(y*x)", "y"),
    ("X", "J", "F(k)", "k"),
    ("G", "2*H", "f(z) + X", "z"),
    ("G", "H", "x*z", "z"),
]
BALL = Term("ball", read("u"), read("x"))

# Two fair bits: X is told at time 1, and Y at time 2.
BITS = model("1/4 1/4 1/4 1/4", [2, 1, 2], X=[0, 0, 1, 1], Y=[0, 1, 0, 1], G=["1;0", "0;1", "1;2", "2;1"], u="1;1", t=1)
PARITY = model("1/4 1/4 1/4 1/4", [2, 1, 2], X_1=[0, 0, 1, 1], X_2=[0, 1, 0, 1], X_3=[0, 1, 1, 0])
SKEWED = model("1/3 2/3", [-1], X=[3, 0], Y=["sqrt(2)", "pi"], J=[2, 1], t=-2, a_1=1, a_2=4)
SQUARE = surely(read("X^2 >= 0"))
POSITIVE = case(
    "positive",
    "E(X^2, t) >= 0",
    proof=[
        generalise(
            surely(read("E(X^2, t) >= 0")),
            generalise(
                (rule := AXIOMS["monotonicity"](order := read("E(X^2, t) >= E(0, t)"))).args[0],
                sign(instance(variable("X^2"), rule.args[0].args[1])),
            ),
            step("monotonicity", order),
            step("linearity", "E(0, t)"),
            sign(read("(E(X^2, t) - E(0, t)) + E(0, t)")),
        )
    ],
)
ADAPTED = restates("adapted", "and(known(X, t), E(Y, t) == 1/2, not(known(Y, t)))", BITS)
FIRST, NUMBER = Term("int", name="i"), Term("int", name="m")
GROWING = [(Term("real", FIRST, NUMBER, name="X"), FIRST * NUMBER)]
DEFINED = {"R(y)": "E(y*X)", "D(z)": "z - E(G)", "xi[k]": "R(Y[k]) - Y[k]*X + norm(D(2*G))"}
NOUGHT = model(x=0, s=0, t=0)
DEPENDENT = case("dependent", "E(X*Y) == E(X)*E(Y)", verdict="refuted", at=SKEWED)
EARLY = case("early", "known(Y, 1)", verdict="refuted", at=BITS)

PROBABILITY_CASES = [
    *(gives("linearity", mean) for text in SUMS for mean in means(text)[:: 1 if text == SUMS[1] else 3]),
    *(gives("monotonicity", each) for op in ("<=", "<", ">=", ">") for each in compared(op, "X", "Y^2")[:2]),
    *(gives("monotonicity", each) for sides in (("X", "1"), ("G", "u")) for each in compared("==", *sides)),
    *(gives("tower", mean, finer) for text in "XG" for mean, finer in zip(means(text), SOURCES, strict=False)),
    gives("filtration", "x", "t + 1"),
    *(gives("independence", variable(text), source, OMEGA) for text in "XG" for source in SOURCES[::2]),
    gives("coarsening", *SOURCES[:4]),
    gives("coarsening", *SOURCES[:0:-1]),
    *(gives("equal_laws", variable(x), variable(y), f, z) for x, y, f, z in FUNCTIONS),
    *(gives("definition", statement) for statement in ("same_law(X, Y + 1)", "same_law(G, H)")),
    *(gives("jensen", "fn(h(y) + x*y, y)", SPACE, mean) for mean in means("X")[:2]),
    *(gives("jensen", "loss", region, mean) for region in (SPACE, "K", BALL) for mean in means("G")[:2]),
    gives("all_instance", SQUARE, OTHER),
    gives("congruence", "E(x*X, t)", "x", "Y", "2"),
    case("square", "X^2 >= 0", proof=[generalise(SQUARE, sign(read("X^2")))]),
    case("spelling", "Var(2*X) + P(X > 0, t) == E((X + X - E(X*2))^2) + E(indicator(0 < X), t + 0)"),
    case("itself", "and(known(X - X, t), floor(J + E(X)*0) == J)"),
    POSITIVE,
    ADAPTED,
    used(POSITIVE, {"X": "loss(G) - E(Y, s)", "t": "n + 1"}),
    used(ADAPTED, {"X": "x", "Y": "Y[J]"}),
    specialised("x^2 + a[k]^2 >= 0", {"x": "E(X, t)", "k": "J", "a[n]": "Var(X[n])"}, sign("x^2 + a[k]^2")),
    specialised("X^2 >= 0", {OMEGA: OTHER}, sign(read("X^2"))),
    specialised("X^2 >= 0", {Term("real", FIRST, name="X"): "-1"}, sign(read("X^2"))),
    restates("moments", "and(E(X) == 1, Var(X) == 2, P(X > 0) == 1/3, Var(X, t) == 2, P(X > 0, t + 1) == X/3)", SKEWED),
    restates("nested", "Var(Y) > E(Var(X, t + 1)) + a[J]*E(a[J])/1000 + E(Y, t + 1) - Y", SKEWED),
    restates("vectors", "and(E(G) == u, dot(E(G, t) - u, u)^2 == 1, known(E(G, t), t), not(known(G, t)))", BITS),
    restates("apart", "and(independent(X, Y), independent(Y, past(t)), not(independent(G, X)))", BITS),
    restates("laws", "and(same_law(X, 1 - Y), same_law(X*u, Y*u), not(same_law(X, X*Y)))", BITS),
    restates("mutual", "and(independent(X[k], k, 1, 2), not(independent(X[k], k, 1, 3)))", PARITY),
    restates("linear", "all(E(y*X + 1, t) == y*X + 1, y)", BITS),
    restates("always", "all(E(X[t]) == 3*t/2, t)", model("1/2 1/2", [0], GROWING)),
    restates("alike", "all(and(same_law(X[t], X[t]), independent(X[t] - X[t], past(t))), t)", model(forms=GROWING)),
    restates(
        "inside",
        "f(E(G, t)) + E(loss(u)) > E(dot(u, A*u))",
        model(
            "1/2 1/2",
            [1],
            [
                (read("f(z)"), read("dot(z, z)")),
                (Term("call", Term("function", NUMBER, name="loss"), read("z")), NUMBER * read("norm(z)")),
                (Term("matrix", NUMBER, name="A"), NUMBER * Term("outer", *[Term("unit", lift(1))] * 2)),
            ],
            dimension=2,
            G=["1;1", "2"],
            u="1",
            t=1,
        ),
    ),
    restates("whole", "and(known(J, 0), known(t, 0), independent(J, t), not(same_law(J, X)), E(J) < 2)", SKEWED),
    case("defined", "E(xi[t]^2, t - 1) >= R(x)", "E(xi[t]^2, t - 1) >= R(x)", define=DEFINED, at=NOUGHT),
    DEPENDENT,
    EARLY,
    case("somewhere", "X <= E(X)", "X >= 0", verdict="refuted", at=SKEWED),
    case("pole", "E(1/X) > 0", verdict="undefined", at=SKEWED),
    case("between", "E(X, t/2) >= 0", verdict="undefined", at=BITS),
]


def forged(show, *assume, proof=(), **fields):
    return case("c", show, *assume, proof=proof, at=NOUGHT, **fields)


AT_OMEGA = generalise(surely(read("X > 0")))
FORGED_PROBABILITY = {
    "one outcome for all": forged("1 < 2", proof=[suppose(read("X > 0"), surely(read("X > 0")), AT_OMEGA)]),
    "a case of one outcome under a mean": forged(
        "1 < 2", proof=[suppose(read("X <= 0"), read("E(X) <= E(0)"), step("monotonicity", "E(X) <= E(0)"))]
    ),
    "a random factor out of a mean": forged("E(X*Y) == E(X)*E(Y)", proof=[step("linearity", "E(X*Y)")]),
    "a random limit out of a mean": forged(
        "E(sum(X[k], k, 1, J)) == sum(E(X[k]), k, 1, J)", proof=[step("linearity", "E(sum(X[k], k, 1, J))")]
    ),
    "a strict order from a weak one": forged("E(X) < E(Y)", "X <= Y", proof=[step("monotonicity", "E(X) < E(Y)")]),
    "one time for another": forged("E(X, s) == E(X, t)"),
    "a tower at the wrong time": forged(
        "1 < 2",
        proof=[step("tower", "E(X, s)", past(read("t"))), suppose(TRUE, read("E(E(X, t), s) == E(X, s)"))],
    ),
    "a filtration that forgets": forged(
        "1 < 2",
        "t <= s",
        proof=[step("filtration", "s", "t"), suppose(TRUE, Term("known", past(read("s")), past(read("t"))))],
    ),
    "independence that is not known": forged(
        "1 < 2",
        proof=[step("independence", variable("X"), past(read("t")), OMEGA), suppose(TRUE, read("E(X, t) == E(X)"))],
    ),
    "independence of what is not determined": forged(
        "independent(X, G)", "independent(X, Y)", proof=[step("coarsening", *map(variable, "XYXG"))]
    ),
    "pairwise independence for mutual": forged(
        "independent(X[k], k, 1, 3)", "forall(forall(independent(X[k], X[j]), j, 1, k - 1), k, 1, 3)"
    ),
    "one law for a joint one": forged(
        "E(X*X) == E(Y*X)", "same_law(X, Y)", proof=[step("equal_laws", variable("X"), variable("Y"), "y*X", "y")]
    ),
    "Jensen's inequality backwards": forged(
        "E(h(X)) <= h(E(X))", "convex(h)", proof=[step("jensen", "h", SPACE, "E(X)")]
    ),
    "a random value for a name under a mean": forged(
        "1 < 2",
        proof=[
            specialise(read("E(x) == x"), {read("x"): read("X")}, step("linearity", "E(x)")),
            suppose(TRUE, read("E(X) == X")),
        ],
    ),
    "a model where the two are independent": with_evidence(DEPENDENT, point=BITS),
    "a model that tells more": with_evidence(EARLY, point=BITS | {"splits": ["1", "1", "1"]}),
}
