"""True claims with proofs, each beside false claims that the same steps, or slightly changed ones, must not prove."""

import pytest

from o2b_ref.kernel.proofs import Statement
from o2b_ref.kernel.terms import implies

from .test_rules import axiom, positive, proves, sign, statement, t


def claim(text):
    """`assumption; assumption |- conclusion`, where `p => q` is a conditional."""

    def read(part):
        return implies(*map(read, part.split("=>"))) if "=>" in part else statement(part).conclusion

    assumptions, _, conclusion = text.rpartition("|-")
    return Statement(tuple(read(part) for part in assumptions.split(";") if part), read(conclusion))


def have(fact, *proof):
    return {"rule": "have", "fact": t(fact), "proof": list(proof)}


def suppose(condition, fact, *proof):
    return {"rule": "suppose", "condition": t(condition), "fact": t(fact), "proof": list(proof)}


def induction(fact, *proof):
    return {"rule": "induction", "fact": t(fact), "proof": list(proof)}


def monotone(function, start, end, *proof, **more):
    step = {"rule": "monotone", "function": t(function), "variable": "z", "from": t(start), "to": t(end)}
    return step | {"proof": list(proof)} | more


def enclose(text, low, high):
    return {"rule": "enclose", "term": t(text), "low": low, "high": high}


def use(lemma, *pairs):
    return {"rule": "use", "lemma": lemma, "with": [[t(key), t(value)] for key, value in pairs]}


def same(text):
    """True just where the term is defined."""
    return f"{text} == {text}"


LEMMAS = {
    "sum": claim("x > 0; y > 0 |- x + y > 0"),
    "gap": claim("n > 0 |- n >= 1"),
    "inverse": claim("1/x >= 0 |- x > 0"),
    "root": claim("x >= 0 |- sqrt(x) >= 0"),
    "first": claim("forall(a[k] > 0, k, 1, n); n >= 1 |- a[1] > 0"),
}
ABOVE_0 = "forall(a[k] > 0, k, 1, n)"

# The steps; the claims that they prove; the false or undefined claims that they must not.
CASES = {
    "conditionals": (
        [],
        ["x > 0 => y > 0; x > 0 |- y > 0", "x > 0 => 1/x == 1/x", "1/x > 0 => y > 0; x != 0; 1/x > 0 |- y > 0"],
        ["x > 0 => y > 0; y > 0 |- x > 0", "x >= 0 => 1/x == 1/x", "0/x == 0 => y > 0 |- y > 0"],
    ),
    "limits": (
        [],
        [f"x > 0 |- {same('sum(1, k, 0/x, 0/x)')}", "forall(1 > 0, k, floor(x), ceil(x))"],
        [
            *(same(f"sum(1, k, {limits})") for limits in ("0/x, 1", "1, 0/x", "x, 1", "1, x", "1, n + 1/2")),
            *(f"forall(1 > 0, k, {limits})" for limits in ("0/x, 1", "1, 0/x", "x, 1", "1, x")),
            *(same(f"a[{index}]") for index in ("n + x", "n*x", "n + n*k/2", "n^k", "abs(x)")),
            "forall(0/k == 0, k, 0, 1)",
        ],
    ),
    "domains": (
        [],
        [same("0^0"), f"x < 0 |- {same('x^n')}", f"y >= 0 |- {same('0^y')}", same("sum(1/2 + sqrt(2), k, 1, n)")],
        [same("sum(1/2 + sqrt(x), k, 1, 1)"), f"x <= 0 |- {same('x^n')}", f"x < 0 |- {same('x^y')}", "u/x == u/x"],
    ),
    "vectors": (
        [],
        ["u == 0 |- dot(u, u) == 0", "u != 0 |- 2*u != 0", "norm(u - u) == 0"],
        ["norm(u) == dot(u, u)", "norm(u) == norm(2*u)", "u == 0", "u != 0", "u[x] == u[x]"],
    ),
    "signs": (
        [sign("x*y"), sign("-x"), sign("x^3"), sign("x^2"), sign("x^0"), sign("x^0.5"), sign("x^1.5"), sign("x^y")],
        ["x < 0 |- x^3 < 0", "x < 0 |- x^2 > 0", "x == 0 |- x*y == 0"],
        ["x == 0 |- 1 < 0", "x < 0 |- 1 < 0", "x < 0; y == 2 |- x^y < 0", "x == 0; y == 0 |- x^y == 0"],
    ),
    "have": ([have("x > 0")], ["x > 0 |- x >= 0"], ["x >= 0 |- x > 0", "x > 0"]),
    "suppose": (
        [suppose("x > 0", "x*y > 0", sign("x*y"))],
        ["y > 0 |- x > 0 => x*y > 0"],
        ["y > 0 |- x*y > 0", "y > 0 |- x > 0", "y >= 0 |- x > 0 => x*y > 0"],
    ),
    "a disjunction stays inside": (
        [{"rule": "suppose", "condition": ["if", t("x > 0"), t("y > 0")], "fact": ["and"], "proof": []}],
        [],
        ["x > 0 => y > 0"],
    ),
    "enclose": ([enclose("sqrt(4)*log(2)", "1", "2")], ["1 <= 2*log(2) <= 2"], ["2*log(2) >= 2", "2*log(2) <= 1"]),
    "enclose exactly": ([enclose("4^0.5", "2", "2")], ["4^0.5 == 2"], ["4^0.5 < 2", "4^0.5 > 2"]),
    "enclose below a term": ([enclose("-1", "-2", "x")], [], ["x >= -1"]),
    "enclose above a term": ([enclose("1", "x", "2")], [], ["x <= 1"]),
    "enclose between terms": ([enclose("0", "x", "x")], [], ["x == 0"]),
    "enclose at the lower end": ([enclose("floor(sqrt(2)^2)", "1", "1")], [], ["floor(sqrt(2)^2) == 1"]),
    "enclose at the upper end": ([enclose("ceil(sqrt(2)^2)", "3", "3")], [], ["ceil(sqrt(2)^2) == 3"]),
    "enclose an element": ([enclose("1 + a[1]", "1", "1")], [], ["a[1] == 0"]),
    "positive": (
        [positive("x - 1", "2", "3", "4")],
        ["2 <= x <= 4 |- x > 1"],
        ["x <= 4 |- x > 1", "x >= 2 |- x < 1", "x > 1", "x >= 4 |- x < 4"],
    ),
    "positive past the end": ([positive("5 - x", "2", "3", "4")], ["2 <= x <= 4 |- x < 5"], ["x >= 2 |- x < 5"]),
    "positive on the last piece": ([positive("1 - x", "0", "1/2", "2")], [], ["0 <= x <= 2 |- x < 1"]),
    "positive on the first piece": ([positive("x - 1", "0", "2", "3")], [], ["0 <= x <= 3 |- x > 1"]),
    "positive but in the middle": ([positive("(x - 11)^2", "10", "12")], [], ["10 <= x <= 12 |- (x - 11)^2 > 0"]),
    "positive with no slope": ([positive("-x^(-2)", "-2", "-1")], [], ["-2 <= x <= -1; x != 0 |- -x^(-2) > 0"]),
    "positive up to a term": ([positive("1 - x", "-1", "y")], [], ["-1 <= x <= y |- x < 1"]),
    "positive with an element": ([positive("1 + a[1]", "0", "1")], [], ["0 <= x <= 1 |- 1 + a[1] > 0"]),
    "use": (
        [use("sum", ("x", "p"), ("y", "q"))],
        ["p > 0; q > 0 |- p + q > 0"],
        ["p > 0 |- p + q > 0", "q > 0 |- p + q > 0", "x > 0; y > 0 |- p + q > 0"],
    ),
    "use swaps at once": ([use("sum", ("x", "y"), ("y", "1"))], ["y > 0 |- y + 1 > 0"], ["y + 1 > 0"]),
    "use of an undefined assumption": ([use("inverse", ("x", "0"))], [], ["0 > 0"]),
    "use gives a domain": ([use("root", ("x", "y"))], ["y >= 0 |- sqrt(y) >= 0"], ["sqrt(y) >= 0"]),
    "use at a sequence": (
        [use("first", ("a[k]", "b[k + 1]"))],
        ["forall(b[k + 1] > 0, k, 1, n); n >= 1 |- b[2] > 0"],
        ["forall(b[k + 1] > 0, k, 1, n); n >= 1 |- b[1] > 0", f"{ABOVE_0}; n >= 1 |- b[2] > 0"],
    ),
    "induction at its last index": ([induction("forall(k < n, k, 1, n)")], [], ["forall(k < n, k, 1, n)"]),
    "induction at its first index": ([induction("forall(k > 1, k, 1, n)")], [], ["forall(k > 1, k, 1, n)"]),
    "induction in range": ([induction("forall(1 <= k <= n, k, 1, n)")], ["forall(1 <= k <= n, k, 1, n)"], []),
    "induction up to itself": ([induction("forall(1 < 0, k, 1, k - 1)")], [], ["forall(1 < 0, k, 1, k - 1)"]),
    "induction from itself": ([induction("forall(1 < 0, k, k + 1, 5)")], [], ["forall(1 < 0, k, k + 1, 5)"]),
    "monotone from 0": ([monotone("z^2", "0", "x")], ["x >= 0 |- x^2 >= 0"], []),
    "monotone to 0": ([monotone("-z^2", "y", "0")], ["y <= 0 |- y^2 >= 0"], []),
    "monotone with a pole at its start": ([monotone("-1/z", "0", "1", sign("(1/z)^2"))], [], ["1 < 0"]),
    "monotone with a pole at its end": ([monotone("-1/z", "-1", "0", sign("(1/z)^2"))], [], ["1 < 0"]),
    "monotone": ([monotone("2*z", "x", "y")], ["x <= y |- 2*x <= 2*y"], ["x <= y |- x < y", "y <= x |- x <= y"]),
    "monotone but flat": ([monotone("0*z", "0", "1")], ["0 < 1"], ["1 < 0"]),
    "strict only if it says true": ([monotone("0*z", "0", "1", strict=1)], ["0 < 1"], ["1 < 0"]),
    "strict at one point": ([monotone("z", "x", "x", strict=True)], ["0 < 1"], ["1 < 0"]),
    "monotone and falling": ([monotone("-z", "0", "1")], [], ["1 < 0"]),
    "strict and falling": ([monotone("-z", "0", "1", strict=True)], [], ["1 < 0"]),
    "monotone from itself": ([monotone("-z", "z + 1", "5")], [], ["z + 1 <= 5 |- z >= 4", "z + 1 <= 5 => z >= 4"]),
    "monotone to itself": ([monotone("-z", "0", "z - 1")], [], ["0 <= z - 1 => z <= 1"]),
    "monotone in a known variable": ([monotone("z^2", "-1", "0")], [], ["z >= 0 |- 1 < 0"]),
    "monotone after a sign": ([sign("y"), monotone("z^2", "-1", "0")], [], ["z >= 0 |- 1 < 0"]),
    "monotone within a supposition": (
        [suppose("1 > 0", "1 < 0", monotone("z^2", "-1", "0"))],
        [],
        ["z >= 0; y > 0 |- 1 < 0"],
    ),
    "monotone across a pole": ([monotone("-1/z", "-1", "1", sign("(1/z)^2"))], [], ["1 < 0"]),
}


@pytest.mark.parametrize("name", CASES)
def test_steps_prove_the_true_claims_and_none_of_the_false(name):
    steps, true, false = CASES[name]
    assert [text for text in true if not proves(claim(text), *steps, **LEMMAS)] == []
    assert [text for text in false if proves(claim(text), *steps, **LEMMAS)] == []


# An axiom, its terms, and all that it is there to give.
GIVES = {
    ("definition", "x/y"): ["y != 0 |- x/y*y == x", "x > 0; y > 0 |- x/y > 0"],
    ("definition", "sqrt(x)"): ["x >= 0 |- sqrt(x) >= 0", "x > 0 |- sqrt(x) > 0"],
    ("definition", "norm(u)"): ["norm(u) >= 0", "norm(u)^2 == dot(u, u)"],
    ("definition", "abs(x)"): ["abs(x) >= 0", "-abs(x) <= x <= abs(x)", "abs(x) != x => abs(x) == -x"],
    ("definition", "max(x, y)"): ["x <= max(x, y) >= y", "max(x, y) != x => max(x, y) == y"],
    ("definition", "min(x, y)"): ["x >= min(x, y) <= y", "min(x, y) != x => min(x, y) == y"],
    ("definition", "floor(x)"): ["floor(x) <= x < floor(x) + 1"],
    ("definition", "ceil(x)"): ["ceil(x) - 1 < x <= ceil(x)"],
    ("definition", "exp(x)"): ["log(exp(x)) == x"],
    ("definition", "x^y"): ["x > 0 |- log(x^y) == y*log(x)", "x == 0 < y |- x^y == 0", "x > 0 == y |- x^y == 1"],
    ("definition", "sum(k, k, 1, n)"): [
        "n < 1 |- sum(k, k, 1, n) == 0",
        "n >= 1 |- sum(k, k, 1, n) == sum(k, k, 1, n - 1) + n",
    ],
    ("definition", "sum(u, k, 1, n)"): ["n < 1 |- sum(u, k, 1, n) == 0"],
    ("root", "x", "1.5"): ["x >= 0 |- x^1.5 >= 0", "x >= 0 |- (x^1.5)^2 == x^3"],
    ("root", "x", "0.5"): ["x >= 0 |- (x^0.5)^2 == x"],
    ("power_step", "x", "y"): ["x > 0 |- x^(y + 1) == x*x^y"],
    ("power_step", "x", "n"): ["x != 0 |- x^(n + 1) == x*x^n", "x == 0 <= n; n + 1 > 0 |- x^(n + 1) == x*x^n"],
    ("log_tangent", "x", "y"): [
        "x > 0; y > 0 |- y*(log(x) - log(y)) <= x - y",
        "x > 0; y > 0; x != y |- y*(log(x) - log(y)) < x - y",
    ],
    ("log_product", "x", "y"): ["x > 0; y > 0; x*y > 0 |- log(x*y) == log(x) + log(y)"],
    ("log_order", "x", "y"): ["0 < x <= y > 0 |- log(x) <= log(y)", "0 < x < y > 0 |- log(x) < log(y)"],
    ("integer_gap", "n"): ["n > 0 |- n >= 1"],
    ("vector_square", "u"): ["dot(u, u) >= 0"],
    ("cauchy_schwarz", "u", "u[1]"): ["-norm(u)*norm(u[1]) <= dot(u, u[1]) <= norm(u)*norm(u[1])"],
    ("forall_instance", ABOVE_0, "k"): [f"{ABOVE_0}; 1 <= k <= n |- a[k] > 0"],
    ("congruence", "abs(z)", "z", "x", "y"): ["x == y |- abs(x) == abs(y)"],
    ("congruence", "abs(z)*u", "z", "x", "y"): ["x == y |- abs(x)*u == abs(y)*u"],
}


@pytest.mark.parametrize("instance", GIVES, ids=" ".join)
def test_an_axiom_gives_what_it_is_documented_to(instance):
    assert [text for text in GIVES[instance] if not proves(claim(text), axiom(*instance))] == []


@pytest.mark.parametrize(
    "step",
    [
        axiom("forall_instance", "sum(k, k, 1, n)", "1"),
        axiom("forall_instance", "0 < 1 < 2 < 3 < 4", "1"),
        axiom("definition", "u/x"),
        axiom("congruence", "x + 1", "x + 1", "x", "y"),
        axiom("congruence", "x", "z", "u", "u"),
        axiom("congruence", "x > 0", "x", "y", "y"),
        use("sum", ("x", "1"), ("y", "1"), ("z + 1", "1")),
        use("sum", ("x", "1"), ("y", "1"), ("a[1]", "1")),
        use("sum", ("x", "1"), ("y", "1"), ("-n", "1")),
        use("sum", ("x", "1"), ("y", "1"), ("z", "u")),
        use("sum") | {"with": [["x", "1"], "y1"]},
        use("sum") | {"with": [["x", "1"], ["y", "1", "1"]]},
        have("1 > 0") | {"proof": {}},
        have("1 > 0") | {"fact": "x"},
        suppose("1 > 0", "1 > 0") | {"condition": "x"},
        suppose("1 < 0", "1 > 0") | {"fact": "x"},
        induction("sum(k, k, 1, 0)"),
        monotone("0*u", "0", "1"),
        monotone("dot(z*u, u)", "0", "1"),
        positive("u", "0", "1"),
        positive("1", "0", "1", variable="u"),
        positive("1", "0", "0"),
        enclose("0*u", "0", "0"),
    ],
)
def test_a_step_outside_its_rule_is_rejected(step):
    assert not proves(claim("1 > 0"), step, **LEMMAS)
