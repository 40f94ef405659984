"""Cases for functions, sets, norms, matrices and several indices: each rule at each kind of term, and models."""

from o2b_ref.kernel.axioms import AXIOMS
from o2b_ref.kernel.calculus import derivative
from o2b_ref.kernel.proofs import lemma_instance
from o2b_ref.kernel.steps import SpecialiseStep
from o2b_ref.kernel.terms import TRUE, Term, all_of, encode, implies, substitute
from o2b_ref.language.elaborator import parse_value
from tests.coq.export_cases import atoms, entry, with_evidence

DECLARED = {
    "integers": ["n", "k", "arm"],
    "vectors": ["u", "v", "w", "z"],
    "functions": {"f": "vector -> real", "h": "real -> real", "F": "vector, real -> vector"},
    "sets": ["K"],
    "norms": ["N"],
    "matrices": ["A", "B"],
    "dimension": "d",
}
SCOPE = entry("scope", "1 < 2", **DECLARED).claim.scope


def read(text, sort=None):
    """A term of any sort, or a function of one variable."""
    if isinstance(text, Term):
        return text
    _, variables, body = parse_value(text, SCOPE, sort)
    return Term("fn", body, *variables) if variables else body


def at(function, point):
    return Term("at", read(function), read(point))


def data(text):
    return encode(read(text))


def axiom(name, *terms):
    return {"rule": "axiom", "name": name, "terms": list(map(data, terms))}


def sign(text):
    return {"rule": "sign", "term": data(text)}


def suppose(condition, goal, *proof):
    return {"rule": "suppose", "condition": data(condition), "fact": data(goal), "proof": list(proof)}


def generalise(statement, *proof):
    """Over each of the variables at its front."""
    fact = read(statement)
    inner = [generalise(fact.args[0], *proof)] if fact.args[0].op == "all" else list(proof)
    return {"rule": "generalise", "fact": encode(fact), "proof": inner}


def model(dimension=2, forms=(), ties=(), suprema=(), **values):
    rows = [[data(name), *map(data, str(value).split(";"))] for name, value in values.items()]
    pairs = [[data(key), data(value)] for key, value in dict(forms).items()]
    return {
        "values": rows,
        "dimension": dimension,
        "forms": pairs,
        "ties": list(ties),
        "suprema": list(map(data, suprema)),
    }


def case(name, show, *assume, **fields):
    return entry(name, show, *assume, **DECLARED | fields)


def gives(name, *terms):
    """Coq's lemma gives the very fact that the kernel's axiom does."""
    fact = AXIOMS[name](*map(read, terms))
    return case(f"{name} {len(terms)}", "1 < 2", proof=[axiom(name, *terms), suppose(TRUE, fact)])


def rises(function, goal="1 < 2"):
    """Coq asks the same of a function's slope as the kernel does."""
    f, x, a, b = read(function), read("x"), read("a"), read("b")
    slope, needs = derivative(f, x)
    asked = Term("all", all_of(*needs, slope >= 0), x)
    step = {"rule": "monotone", "function": encode(f), "variable": "x", "from": "a", "to": "b"}
    fact = implies(a <= b, substitute(f, {x: a}) <= substitute(f, {x: b}))
    return case("rises", goal, proof=[suppose(asked, fact, step | {"proof": [axiom("all_instance", asked, x)]})])


def used(lemma, values):
    """Coq asks and gives the same as the kernel does of a lemma at these values."""
    given = {read(key): read(value) for key, value in values.items()}
    premises, conclusion = lemma_instance(lemma.claim.statement, given)
    step = {"rule": "use", "lemma": lemma.claim.id, "with": [list(map(encode, pair)) for pair in given.items()]}
    proof = [suppose(all_of(*premises), conclusion, step)]
    return case("used", "1 < 2", proof=proof, uses={lemma.claim.id: lemma}, needs=[lemma.claim.id])


def specialise(general, values, *proof):
    pairs = [[data(key), data(value)] for key, value in values.items()]
    return {"rule": "specialise", "fact": data(general), "with": pairs, "proof": list(proof)}


def specialised(general, values, *proof, **fields):
    """Coq gives the same fact as the kernel does, under a hypothesis about the same names."""
    fact = SpecialiseStep(read(general), {read(key): read(value) for key, value in values.items()}, []).fact
    return case("special", "1 < 2", proof=[suppose("y > k", fact, specialise(general, values, *proof))], **fields)


def restates(name, statement, point, **fields):
    """The vocabulary says what the checker does, and the model meets it."""
    return case(name, statement, statement, at=point, **fields)


REGIONS = [
    "K",
    "K[n + 1]",
    Term("space"),
    Term("ball", read("w"), read("x - 1")),
    Term("halfspace", read("w"), read("2*u")),
]
NORMS = [Term("any_norm", name="N"), *(Term(kind, read("3")) for kind in ("l1", "l2", "linf"))]
OUTER = Term("outer", read("u"), read("v"))
MATRICES = ["A", "transpose(A[n])", "A*B - 2*transpose(A + B)/x", "sum(t*A[t], t, 1, n)", "cases(x > 0, A, B)", OUTER]
LINE = read("u + x*(v - u)")
FORMULAS = [
    "dot(z, A*z)/2 + dot(u, z)",
    "norm(z - u)^2 + norm(z)",
    "max(dot(u, z), 0)^2 + min(0, dot(v, z))^2 + abs(coord(z, 1))",
    "max(dot(u, z), 1, dot(v, z)) - min(coord(z, 1), max(coord(z, 2), x))",
    "log(sum(exp(coord(z, i)), i, 1, d)) + dot(z, sum(dot(w[t], z)*w[t], t, 1, n))",
    at("f", "transpose(A)*z/dot(z, z)") + at("h", "sqrt(dot(z, u))^y"),
]

FLAT = {"f(z)": "0", "h(x)": "0"}
BOWL = {"f(z)": "dot(z, z)/2"}
SETS = restates("sets", "and(u in K, proj(K, v) == u)", model(forms={"K": REGIONS[2]}, u="1;2", v="1;2"))
NORMED = restates("norms", "N(u) <= dual(N, u)", model(forms={NORMS[0]: Term("linf", read("1"))}, u="1;-2"))
LINEAR = restates(
    "matrices",
    "dot(u, A*v) < dot(v, A*u)",
    model(forms={"A": Term("outer", read("unit(2)"), read("unit(1)"))}, u="1", v="0;1"),
)
APPLIED = restates(
    "applied",
    "f(F(u, a[n, arm[n]])) >= h(x)",
    model(forms={**FLAT, "F(z, y)": "y*z", "arm[k]": "2*k"}, u=1, x=0, n=1, **{"a[1, 2]": 3}),
)
SQUARES = case(
    "squares",
    "all(dot(z, z) + y^2 >= 0, z, y)",
    proof=[generalise("all(dot(z, z) + y^2 >= 0, z, y)", axiom("vector_square", "z"), sign("dot(z, z) + y^2"))],
)
STEEP = case("steep", "norm(grad(f, u)) <= 2", "f(u) > 1", verdict="refuted", at=model(forms=BOWL, u="2;1"))
CONCAVE = case(
    "concave",
    "f(u) > 0",
    "all(f(z) <= 0, z)",
    verdict="refuted",
    at=model(
        forms={"f(z)": "-dot(z, z)"}, ties=[generalise("all(dot(z, z) >= 0, z)", axiom("vector_square", "z"))], u=1
    ),
)
PARABOLA = [
    generalise(Term("all", fact, read("y")), axiom("gradient", "fn(y^2, y)", "fn(y^2, y)", "y", "1"))
    for fact in (Term("differentiable_at", read("fn(y^2, y)"), read("y")), read("grad(fn(y^2, y), y) == 2*y"))
]
LEAST = read("sup(-y^2, y)")
SUPREMUM = [
    generalise("all(-y^2 <= 0, y)", sign("y^2")),
    axiom("least_bound", LEAST, "0"),
    axiom("all_instance", Term("all", read("-y^2") <= LEAST, read("y")), "0"),
]

FUNCTION_CASES = [
    SQUARES,
    case("whole", "all(floor(k) == k, k)", proof=[generalise("all(floor(k) == k, k)")]),
    *(
        gives("all_instance", f"all({body})", x)
        for body, x in [("a[k] > k, k", "x"), ("h(y) > 0, y", "n"), ("z in K, z", "2*u")]
    ),
    gives("congruence", "and(z in K, convex(fn(f(w + z), w)))", "z", "u", "proj(K, v)"),
    gives("congruence", "F(u, a[k, k])", "k", "x", "y"),
    gives("parseval", "u + w[n]", "v"),
    gives("orthonormal", "n", "x"),
    *(gives("adjoint", matrix, "u", "v - x*w") for matrix in MATRICES),
    *(gives("convex_set", region, "u", "v", "x/2") for region in REGIONS),
    *(gives("nearest_point", region, "u - v", "w") for region in REGIONS),
    *(gives("definition", Term("proj", read(region), read("u"))) for region in REGIONS),
    *(gives("least_bound", Term("sup", read("f(z)"), read("z"), read(region)), "f(z)") for region in REGIONS),
    *(gives("least_bound", f"sup(h({x}), {x})", x) for x in "ky"),
    *(gives("norm_scaling", norm, "x + 1", "u") for norm in NORMS),
    *(gives("norm_triangle", norm, "u", "-v") for norm in NORMS),
    *(gives("definition", Term(op, norm, read("u"))) for norm in NORMS for op in ("length", "dual")),
    *(gives("least_bound", Term("dual", norm, read("u")), "x") for norm in NORMS),
    *(
        gives("definition", term)
        for term in ["d", "indicator(u in K)", "prod(a[t, n], t, x, n)", "max_over(a[t], t, 1, n)"]
    ),
    *(gives("gradient", "f", Term("fn", read(body), read("z")), "z + w", "v") for body in FORMULAS),
    gives("gradient", "h", Term("fn", at("f", LINE) + read("x^3"), read("x")), "0", "1"),
    gives("fermat", "fn(f(u + x*v), x)"),
    rises(at("f", LINE) - read("x^2*norm(v - u)^2")),
    rises("abs(x) + max(x, 2*x, y) + sum(a[t]*x^2, t, 1, n)"),
    SETS,
    NORMED,
    LINEAR,
    APPLIED,
    *(used(SETS, {"K": region, "v": "v + w"}) for region in REGIONS),
    *(used(NORMED, {NORMS[0]: norm}) for norm in NORMS),
    *(used(LINEAR, {"A": matrix}) for matrix in MATRICES),
    used(APPLIED, {"f(z)": "N(z - u)", "F(z, y)": "z/2 + y*w[n]", "a[n, k]": "n - 2*k", "arm[k]": "k/2", "n": "x"}),
    specialised("x^2 + a[k]^2 >= 0", {"x": "y - x", "k": "x/2", "a[n]": "h(n*x)"}, sign("x^2 + a[k]^2")),
    specialised(
        "all(h(y)^2 >= 0, y)", {"h(x)": "sum(x*y, k, 1, k)"}, generalise("all(h(y)^2 >= 0, y)", sign("h(y)^2"))
    ),
    specialised("f(u)^2 >= 0", {"f(z)": "N(z)"}, specialise("x^2 >= 0", {"x": "f(u)"}, sign("x^2"))),
    case(
        "kept",
        "(n - k)^2 >= 0",
        proof=[atoms("n - k"), specialise("k^2 >= 0", {"k": "n - k"}, sign("k^2"))],
    ),
    specialised("k^2 >= 0", {"k": "cases(x > 0, min_over(-t, t, 1, n), floor(x))"}, sign("k^2")),
    specialised("proj(K, u) in K", {"K": REGIONS[3], "u": "A*u"}, axiom("definition", "proj(K, u)")),
    specialised(
        SQUARES.claim.conclusion,
        {"x": "y"},
        {"rule": "use", "lemma": "squares", "with": []},
        uses={"squares": SQUARES},
        needs=["squares"],
    ),
    case(
        "folds", "floor(prod(arm[t], t, 1, n) - min_over(t, t, 1, 2)) == prod(arm[j], j, 1, n) + max_over(-t, t, 1, 2)"
    ),
    restates("some", "exists(cases(t > 1, 1/(t - 1), 0) == indicator(t != 1), t, 1, n)", model(n=2)),
    restates("entries", "norm(u, inf) < norm(u) < norm(u, 1) < prod(t, t, 1, d) + coord(u, 3)", model(3, u="1;-1;2")),
    restates(
        "dull", "and(convex(f, K), concave(f), minimises(u, f), convex(h))", model(forms=FLAT | {"K": REGIONS[2]}, u=1)
    ),
    restates("flat", "and(strongly_convex(f, 0), lipschitz(f, 0), subgradient(0, f, u))", model(forms=FLAT, u=1)),
    restates("nought", "psd(A)", model(forms={"A": Term("outer", Term("origin"), Term("origin"))})),
    restates("least", "inf(y^2, y) == 0", model(ties=SUPREMUM, suprema=["0"])),
    case("unmet", "smooth(f, x, N)", "smooth(f, x, N)", "not(smooth(f, x, N))", verdict="vacuous"),
    case("unmet", "1 > 2", "smooth(f, x)", "not(differentiable(f))", verdict="vacuous"),
    restates(
        "rounds",
        "and(all(grad(h, y) == 2*y, y), forall(a[t + 1] == a[t] - grad(h, a[t])/4, t, 1, n))",
        model(forms={"h(y)": "y^2", "a[k]": "(1/2)^k"}, ties=PARABOLA, n=3),
    ),
    STEEP,
    CONCAVE,
    case("slope", "grad(h, x) < 1", verdict="refuted", at=model(forms={"h(y)": "max(y, 0, -y)"}, x=1)),
    case(
        "outside", "u in K", verdict="refuted", at=model(forms={"K": Term("ball", Term("origin"), read("1"))}, u="1;1")
    ),
    case("beyond", "coord(u, 3) == 0", verdict="undefined", at=model(u=1)),
]


def forged(show, *assume, proof=(), **fields):
    return case("c", show, *assume, proof=proof, **fields)


FORGED = {
    "a number that is not fresh": forged("all(y > 0, y)", "y > 0", proof=[generalise("all(y > 0, y)")]),
    "a vector that is not fresh": forged("all(z in K, z)", "z in K", proof=[generalise("all(z in K, z)")]),
    "a real variable for an integer": forged("all(floor(y) == y, y)", proof=[generalise("all(floor(y) == y, y)")]),
    "an integer's instance at a real": forged(
        "h(x) > 0", "all(h(k) > 0, k)", proof=[axiom("all_instance", "all(h(k) > 0, k)", "x")]
    ),
    "a hypothesis that is specialised": forged("y > 0", "x > 0", proof=[specialise("x > 0", {"x": "y"})]),
    "an integer that is specialised to a real": forged(
        "floor(x) == x", proof=[specialise("floor(k) == k", {"k": "x"})]
    ),
    "two variables swapped": forged("all(f(z) <= f(w), z)", "all(f(w) <= f(z), z)"),
    "two indices swapped": forged("a[n, k] == a[k, n]"),
    "one function of a family for another": forged("f[n](u) == f[k](u)"),
    "a sum of reals for an integer": forged("floor(sum(a[t], t, 1, n)) == sum(a[t], t, 1, n)"),
    "a function that is taken for linear": forged("F(2*u, x) == 2*F(u, x)"),
    "a matrix that is taken for symmetric": forged(
        "dot(u, A*v) == dot(A*u, v)", proof=[axiom("adjoint", "A", "u", "v")]
    ),
    "matrices that commute": forged("A*B*u == B*A*u"),
    "a point beyond a segment": forged(
        "2*u - v in K", "u in K", "v in K", proof=[axiom("convex_set", "K", "u", "v", "2")]
    ),
    "a point outside the set": forged(
        "dot(u - proj(K, u), u - proj(K, u)) <= 0", proof=[axiom("nearest_point", "K", "u", "u")]
    ),
    "a norm for its dual": forged("dual(N, u + v) <= N(u) + N(v)", proof=[axiom("norm_triangle", NORMS[0], "u", "v")]),
    "a negative scale": forged("N(x*u) == x*N(u)", proof=[axiom("norm_scaling", NORMS[0], "x", "u")]),
    "a supremum with no bound": forged("sup(y, y) >= 0", proof=[axiom("least_bound", "sup(y, y)", "0")]),
    "a basis vector past the dimension": forged("dot(unit(n), unit(n)) == 1", proof=[axiom("orthonormal", "n", "n")]),
    "a slope at a kink": forged(
        "grad(fn(abs(y), y), 0) == -1", proof=[axiom("gradient", "fn(abs(y), y)", "fn(abs(y), y)", "0", "1")]
    ),
    "the slope of another function": forged("grad(h, x) == 1", proof=[axiom("gradient", "h", "fn(y, y)", "x", "1")]),
    "a least value that is not known": forged("grad(h, 0) >= 0", "grad(h, 0) <= 1", proof=[axiom("fermat", "h")]),
    "a model where the claim holds": with_evidence(STEEP, point=model(forms=BOWL, u="2;0")),
    "a model without its proof": with_evidence(CONCAVE, point=CONCAVE.evidence["point"] | {"ties": []}),
    "a model in another dimension": case("c", "d == 2", verdict="refuted", at=model()),
}
