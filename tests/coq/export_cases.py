"""Claims with certificates written by hand, so that every rule and axiom of the kernel occurs and no search runs."""

from dataclasses import replace
from pathlib import Path

from o2b_ref.claims.records import from_records
from o2b_ref.coq.export.entries import ExportEntry
from o2b_ref.kernel.terms import TRUTH, encode
from o2b_ref.language.elaborator import Scope, parse

STORED = sorted((Path(__file__).parent.parent / "audit" / "stored" / "certificates-1").glob("*.json"))
SCOPE = Scope(integers=frozenset("nk"), vectors=frozenset("uvw"))
HOSTILE = 'x *) Axiom oops : False. (* " (* λ \u202e\n*) Definition sum := 0. (*'
# Keywords, names that statements or proofs rely on, and constructors.
AWKWARD = """fun forall in at as end match let mod by if IF o exists Prop Type Set Axiom _ __ R Z IZR PI sum sqrt ln
    Rmax power integer True False Space V v1 x1 H S O I nil pair zero one line conclude claim_c Rplus
    prod sup inf basis dimension image anywhere convex matrix l a0 input scalar"""


def term(text):
    return encode(parse(text, SCOPE))


def fact(text):
    return encode(parse(text, SCOPE, TRUTH))


def axiom(name, *texts):
    return {"rule": "axiom", "name": name, "terms": [(fact if "forall" in t else term)(t) for t in texts]}


def sign(text):
    return {"rule": "sign", "term": term(text)}


def atoms(*texts):
    return {"rule": "atoms", "terms": [term(text) for text in texts]}


def point(**values):
    rows = {name.replace("_at_", "[") + "]" * ("_at_" in name): value for name, value in values.items()}
    return {"values": [[term(name), *map(term, str(value).split(";"))] for name, value in rows.items()]}


def entry(name, show, *assume, verdict="proved", proof=(), at=None, uses=None, **fields):
    table = {"id": name, "show": show, "assume": list(assume), "integers": ["n", "k"], "vectors": ["u", "v", "w"]}
    uses = uses or {}
    records = [{"claim": each.claim.table, "uses": {}, "facts": []} for each in uses.values()]
    facts = [{"id": HOSTILE, "statement": HOSTILE, "source": HOSTILE}]
    records.append({"claim": table | fields, "uses": {key: i for i, key in enumerate(uses)}, "facts": facts})
    evidence = {"proof": list(proof), "point": at or point(x=1, y=2, n=1, u=1, v="0;1", w=1)}
    return ExportEntry(from_records(records)[-1], "cases", verdict, evidence, uses)


def with_evidence(subject, **changes):
    return replace(subject, evidence=subject.evidence | changes)


def by_axiom(name, terms, show, *assume, **fields):
    return entry(f"{name} {terms}", show, *assume, proof=[axiom(name, *terms.split(";"))], **fields)


SQUARE = entry("square", "x^2 + 4*y^2 >= 4*x*y", proof=[sign("(x - 2*y)^2")])
ELEMENTS = entry(
    "elements",
    "a[n]^2 + dot(w[n], w[n]) >= 0",
    proof=[axiom("vector_square", "w[n]"), sign("a[n]^2 + dot(w[n], w[n])")],
)
GAP = by_axiom("integer_gap", "n", "n >= 1", "n > 0")
LOG_2 = entry(
    "log-2", "log(2) <= 0.6932", proof=[{"rule": "enclose", "term": term("log(2)"), "low": "0", "high": "1733/2500"}]
)
CURVE = entry(
    "curve",
    "exp(x) > 2*x + 0.6",
    "0 <= x <= 1",
    proof=[
        {
            "rule": "positive",
            "term": term("exp(x) - 2*x - 0.6"),
            "variable": "x",
            "cuts": [f"{i}/16" for i in range(17)],
        }
    ],
)
RISING = entry(
    "rising",
    "x^3 < y^3",
    "0 <= x < y",
    proof=[
        {
            **{"rule": "monotone", "strict": True, "function": term("z^3"), "variable": "z", "from": "x", "to": "y"},
            "proof": [
                {
                    **{"rule": "suppose", "condition": fact("x < z < y"), "fact": fact("z^2 > 0")},
                    "proof": [sign("(z - x) + x"), sign("z^2")],
                }
            ],
        }
    ],
)
USE = entry(
    "use",
    "(2*x + 1)^2 + dot((n + 1)*u, (n + 1)*u) >= 0",
    proof=[
        {
            "rule": "use",
            "lemma": "elements",
            "with": [[term(a), term(b)] for a, b in [("n", "n + 1"), ("a[k]", "2*x + k - n"), ("w[k]", "k*u")]],
        }
    ],
    uses={"elements": ELEMENTS},
    needs=["elements"],
)
LONG, LOW, HIGH = "(x + y + n + 1)^40", "(x + y + n)^33", "(x + 2*y + n + 1)^55"
OPAQUE = entry("opaque", f"x + {LONG} <= y + {LONG}", "x <= y", proof=[atoms(LONG)])
REFUTED = entry("refuted", "norm(u + v) <= norm(u)", "dot(u, v) == 0", verdict="refuted", at=point(u="1;0", v="0;pi"))

CASES = [
    SQUARE,
    entry(
        "absurd-part",
        "x*y >= 0",
        "x > 0",
        "y > 0",
        proof=[{"rule": "have", "fact": fact("x*y >= 0"), "proof": [sign("x*y + z")]}],
    ),
    ELEMENTS,
    GAP,
    LOG_2,
    CURVE,
    RISING,
    USE,
    REFUTED,
    OPAQUE,
    entry("opaque-signs", f"{LONG} + 2*{LONG}*x^2 >= 0", proof=[atoms(LONG), sign(f"{LONG} + 2*{LONG}*x^2")]),
    entry(
        "opaque-logarithms",
        f"{LOW} < {HIGH}",
        *("x + y + n > 0", "x + 2*y + n + 1 > 0", f"log({LOW}) < log({HIGH})"),
        proof=[atoms(LOW, HIGH), axiom("definition", LOW), axiom("definition", HIGH), axiom("log_order", HIGH, LOW)],
    ),
    entry(
        "opaque-step",
        f"(x + y + n + 1)^41 == (x + y + n + 1)*{LONG}",
        proof=[atoms(LONG, "(x + y + n + 1)^41"), axiom("power_step", "x + y + n + 1", "40")],
    ),
    entry(
        "opaque-instance",
        "(x + n)^3 > 1",
        *("n >= 1", "forall((x + t)^3 > 1, t, 1, n)"),
        proof=[atoms("(x + n)^3"), axiom("forall_instance", "forall((x + t)^3 > 1, t, 1, n)", "n")],
    ),
    entry(
        "opaque-use",
        f"{LONG}^2 + dot(u, u) >= 0".replace(LONG, f"({LONG})"),
        proof=[
            atoms(LONG),
            {"rule": "use", "lemma": "elements", "with": [[term("a[k]"), term(LONG)], [term("w[k]"), term("u")]]},
        ],
        uses={"elements": ELEMENTS},
        needs=["elements"],
    ),
    entry(
        "opaque-as-written",
        "x + y + n + x*y*n + dot(x*y*u, v) + ((x + y) + 1) == n + y + x + n*y*x + y*x*dot(u, v) + 1 + (x + y)",
        proof=[atoms("x + y", "x*y", "(x + y) + n")],
    ),
    by_axiom("definition", "x/y", "x/y*y == x", "y != 0"),
    by_axiom("definition", "sqrt(x)", "sqrt(x)^2 == x", "x >= 0"),
    by_axiom("definition", "norm(u - v/2)", "norm(v/2 - u)^2 == dot(u, u - v) + dot(v, v)/4"),
    by_axiom("definition", "abs(x)", "abs(x) >= -x"),
    by_axiom("definition", "max(1, x, 2, y)", "max(y, x, 2, 1) >= x"),
    by_axiom("definition", "min(x, max(y, 1))", "min(max(1, y), x) <= x"),
    by_axiom("definition", "floor(x)", "floor(x) + floor(2*n) <= x + 2*n"),
    by_axiom("definition", "ceil(x)", "ceil(x) >= x"),
    by_axiom("definition", "exp(x)", "log(exp(x)) == x"),
    by_axiom("definition", "x^y", "x^y > 0", "x > 0"),
    by_axiom("definition", "sum(a[t], t, 3, n)", "sum(a[j], j, 3, n) == 0", "n < 3"),
    by_axiom("definition", "sum(w[t], t, 1, n)", "sum(w[t], t, 1, n) - w[n] == sum(w[t], t, 1, n - 1)", "n >= 1"),
    entry("root", "(x^(1/3))^3 == x", "x > 0", proof=[{"rule": "axiom", "name": "root", "terms": ["x", "1/3"]}]),
    by_axiom("power_step", "2;n", "2^(n + 1) == 2*2^n"),
    by_axiom("exp_sum", "x;y", "exp(y + x) == exp(x)*exp(y)"),
    by_axiom("log_tangent", "x;1", "log(x) <= x - 1", "x > 0"),
    by_axiom("log_product", "x;2", "log(2*x) == log(x) + log(2)", "x > 0"),
    by_axiom("log_order", "x;y", "log(x) < log(y)", "0 < x < y", "y > 0"),
    by_axiom("basel", "n", "sum(1/j^2, j, 1, n) < pi^2/6", "forall(j^2 != 0, j, 1, n)"),
    by_axiom("cauchy_schwarz", "u;v", "dot(v, u) <= norm(u)*norm(-v)"),
    by_axiom("forall_instance", "forall(a[t] >= 0, t, 1, n);n", "a[n] >= 0", "n >= 1", "forall(a[j] >= 0, j, 1, n)"),
    by_axiom("congruence", "exp(k);k;x;y - 1", "exp(x) == exp(y - 1)", "x == y - 1"),
    by_axiom("congruence", "dot(w, w)*w;w;u;v", "dot(u, u)*u == v*dot(v, v)", "u == v", at=point(u=1, v=1)),
    entry("equal-extremes", "max(-1, min(1, -1)) + min(2, 2, 3) == 1"),
    entry("inverse", "1/(2*x + 2*y) + x^-2 == 1/(y + x)/2 + (1/x)^2", "x != 0", "x + y != 0"),
    entry("nested", "sum(sum(a[t]*t*j, j, 1, t), t, 1, n) == sum(sum(i*t*a[i], t, 1, i), i, 1, n)"),
    entry("shadow", "forall(sum(n, n, 1, n) == sum(t, t, 1, n), n, 1, n)"),
    entry("scopes", "(x + 1)*w[n + 1] - sum(t + 1, t, 1, n)*u/2 == w[1 + n]*(1 + x) - sum(t + 1, t, 1, n)/2*u"),
    entry("defined", "h[n + 1] + c == 2^(n + 1)*c + c", define={"c": "x - y", "h[t]": "2^t*c"}),
    entry("vacuous", "x == 1", "x^2 < 0", verdict="vacuous", proof=[sign("x^2")]),
    entry("fraction", "2*w[0.25] == w[0.25]/0.5", verdict="undefined"),
    entry("pole", "x/x == 1", verdict="undefined", at=point(x=0)),
    entry("half-index", "a[x] == a[x]", verdict="undefined", at=point(x="1/2")),
    entry("negative-base", "x^(1/3) < 0", verdict="undefined", at=point(x=-8)),
    entry("reversed", "sum(t, t, 3, 1) + 0^0 + (-2)^-3 + 4^(3/2) != 8.875", verdict="refuted"),
    entry("sequence", "forall(a[t] < 2^(1/3)*t, t, 1, n)", verdict="refuted", at=point(n=3, a_at_2="log(13)")),
    entry("vectors", "sum(w[t], t, 1, 2) != u", verdict="refuted", at=point(w_at_1="1;0", w_at_2="0;2", u="1;2")),
    entry("names", f"{' + '.join(AWKWARD.split())} == {' + '.join(AWKWARD.split()[::-1])}"),
    entry(
        "same-name",
        "a + a[1] + sum(a, a, 1, 2) + sum(sum, t, 1, t1) == sum(j, j, 1, 2) + a[1] + a + sum(sum, j, 1, t1)",
        integers=["t1"],
        at={"values": []},
    ),
    entry(HOSTILE, "x <= 1", title=HOSTILE, note=HOSTILE, step=[{"show": "x <= 1", "cite": HOSTILE}]),
    entry(HOSTILE.replace("λ", "μ"), "1 < 2"),
]
