"""True claims with proofs, each beside false claims that the same steps, or slightly changed ones, must not prove."""

import pytest

from o2b_ref.audit.unused_assumptions import unused_assumptions
from o2b_ref.kernel.limits import Rejected
from o2b_ref.kernel.proofs import Statement
from o2b_ref.kernel.terms import FALSE, ONE, ZERO, decode, implies, negation
from o2b_ref.kernel.verdicts import check
from tests.coq.export_cases import entry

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


def atoms(*texts):
    return {"rule": "atoms", "terms": [t(text) for text in texts]}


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
LONG, LOW, HIGH = "(x + y + z + p)^40", "(x + y + z)^33", "(x + y + p + 1)^55"
POSITIVE = "x + y + z > 0; x + y + p + 1 > 0"
SQUARES = "sum(1/j^2, j, 1, {})".format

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
    "basel up to its own index": (
        [axiom("basel", "k")],
        [f"forall(j^2 != 0, j, 1, k) |- {SQUARES('k')} < pi^2/6"],
        [
            f"forall(j^2 != 0, j, 1, k) |- {SQUARES('k')} < pi^2/7",
            "k^2 != 0 |- sum(1/k^2, j, 1, k) < pi^2/6",
            "forall(j != 0, j, 1, k) |- sum(1/j, j, 1, k) < pi^2/6",
        ],
    ),
    "basel up to a real": ([axiom("basel", "x")], [], [f"forall(j^2 != 0, j, 1, floor(x)) |- {SQUARES('x')} < pi^2/6"]),
    "atoms": (
        [atoms(LONG, "(x + y + z - p)^40")],
        [f"a <= b |- a + {LONG} <= b + {LONG}", f"{LONG} > 1 |- 2*{LONG} > 2"],
        [f"a <= b |- a + {LONG} < b + {LONG}", f"{LONG} == (x + y + z - p)^40", f"{LONG} > 0"],
    ),
    "atoms keep their domains": (
        [atoms("1/x + 1", "x^y", "0*log(x)")],
        [f"x != 0 |- {same('1/x + 1')}", f"x > 0 |- {same('x^y')}"],
        [same("1/x + 1"), same("x^y"), same("0*log(x)")],
    ),
    "atoms that are 0": (
        [atoms("x - x", "0*y"), axiom("definition", "1/(x - x)"), axiom("definition", "1/(0*y)")],
        ["1/(1/(x - x)) > 0 |- x - x > 0"],
        ["1 < 0", "(x - x)/(x - x) == 1", "0*y != 0"],
    ),
    "atoms are not integers": (
        [atoms("n + 1/2", "2^n", "n*x")],
        [],
        [f"floor({text}) == {text}" for text in ("n + 1/2", "2^n", "n*x")],
    ),
    "atoms do not reach an index": (
        [atoms("k + 1", "x + 1")],
        ["sum((k + 1)*(x + 1), k, 1, n) == sum((x + 1)*j + (x + 1), j, 1, n)"],
        ["sum(k + 1, k, 1, n) == sum(k + 1, j, 1, n)", "forall(k + 1 > 0, k, 1, n) |- forall(k + 1 > 0, j, 1, n)"],
    ),
    "atoms do not hide a variable": ([atoms("z + 0"), monotone("z^2", "-1", "0")], [], ["z + 0 >= 0 |- 1 < 0"]),
    "atoms have signs": (
        [atoms(LONG, LOW), sign(LONG), sign(LOW)],
        [f"{LONG} >= 0", f"x + y + z < 0 |- {LOW} < 0"],
        [f"{LONG} > 0", f"{LOW} >= 0"],
    ),
    "atoms have logarithms": (
        [atoms(LOW, HIGH), axiom("definition", LOW), axiom("definition", HIGH), axiom("log_order", HIGH, LOW)],
        [f"{POSITIVE}; log({LOW}) < log({HIGH}) |- {LOW} < {HIGH}", f"{POSITIVE} |- log({LOW}) == 33*log(x + y + z)"],
        [f"{POSITIVE}; log({LOW}) <= log({HIGH}) |- {LOW} < {HIGH}", f"{POSITIVE} |- {LOW} < {HIGH}"],
    ),
    "atoms take a step of a power": (
        [atoms(LONG, "(x + y + z + p)^41"), axiom("power_step", "x + y + z + p", "40")],
        [f"(x + y + z + p)^41 == (x + y + z + p)*{LONG}"],
        [f"(x + y + z + p)^41 == {LONG}"],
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
    ("basel", "n"): [f"forall(j^2 != 0, j, 1, n) |- 6*{SQUARES('n')} < pi*pi"],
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
        axiom("congruence", "outer(u, x*u)", "x", "y", "y"),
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
        axiom("basel", "u"),
        axiom("basel", "n > 0"),
        *map(atoms, ("x", "1", "1/x", "-x", "floor(x)", "sum(k, k, 1, n)", "u + u", "2*u", "x > 0")),
        have("1 > 0", atoms("x + 1")),
        suppose("1 > 0", "1 > 0", atoms("x + 1")),
    ],
)
def test_a_step_outside_its_rule_is_rejected(step):
    assert not proves(claim("1 > 0"), step, **LEMMAS)


def test_atoms_come_first_and_once_and_not_among_ties():
    step, subject = atoms("x + 1"), claim("1 > 0")
    check(subject, "proved", {"proof": [step], "point": {"values": []}}, {})
    for proof, ties in ([sign("x"), step], []), ([step, step], []), ([], [step]):
        with pytest.raises(Rejected, match="first step"):
            check(subject, "proved", {"proof": proof, "point": {"values": [], "ties": ties}}, {})


def test_unused_assumptions_are_found_with_the_same_atoms():
    case = entry("c", f"x + {LONG} <= y + {LONG}", f"{LONG} > 1", "x <= y", proof=[atoms(LONG)])
    assert unused_assumptions(case.claim, "proved", case.evidence) == (0,)


def test_an_atom_is_not_multiplied_out():
    subject = claim(f"a <= b |- a + {LONG} <= b + {LONG}")
    at = {"values": [[name, "1"] for name in "abxyzp"]}
    assert check(subject, "proved", {"proof": [atoms(LONG)], "point": at}, {}) < 1000


def test_a_call_at_the_number_0_is_not_one_at_the_vector_0():
    f = ["function", "f"]
    subject = Statement((), decode(["==", ["call", f, "0"], ["call", f, ["origin"]]]))
    with pytest.raises(Rejected, match="does not reach"):
        check(subject, "proved", {"proof": [], "point": {"values": []}}, {})


@pytest.mark.parametrize("verdict", ["proved", "refuted"])
def test_a_vacuous_statement_with_an_if_under_a_connective_has_no_point(verdict):
    subject = Statement((negation(negation(implies(ONE / ZERO > 0, FALSE))),), FALSE)
    check(subject, "vacuous", {"proof": []}, {})
    with pytest.raises(Rejected, match="'if' cannot stand here"):
        check(subject, verdict, {"proof": [], "point": {"values": []}}, {})
