"""A model earns a verdict only if its forms, its dimension, its suprema and its ties are all in order."""

from contextlib import suppress
from fractions import Fraction

import pytest

from o2b_ref.kernel.limits import MAX_DIMENSION, Rejected
from o2b_ref.kernel.terms import Term, lift
from o2b_ref.kernel.verdicts import check

from .concrete import read
from .test_classic_errors import axiom, claim, generalise, gradient, instances, sign, t


def model(text="", *forms, **more):
    """From `x = 1; u = 1, 2; h(r) := r^2`."""
    values, forms = [], list(forms)
    for row in filter(None, text.split("; ")):
        if " := " in row:
            forms.append(row.split(" := "))
        else:
            name, coordinates = row.split(" = ")
            values.append([t(name), *coordinates.split(", ")])
    return {"values": values, "forms": [list(map(t, form)) for form in forms]} | more


def earned(text, data):
    """The verdicts that the kernel accepts the model for."""
    found = []
    for verdict in ("refuted", "undefined"):
        with suppress(Rejected):
            check(claim(text), verdict, {"point": data}, {})
            found.append(verdict)
    return " ".join(found)


PEAK, TOP = "sup(1 - r^2, r)", "sup(h(r), r)"
HAS_A_PEAK = [
    generalise("all(1 - r^2 <= 1, r)", sign("r^2")),
    axiom("least_bound", PEAK, "1"),
    *instances(f"all(1 - r^2 <= {PEAK}, r)", "0"),
]
UNBOUNDED = list(instances("all(r <= sup(r, r), r)", "sup(r, r) + 1"))
NOT_NEGATIVE = [generalise("all(r^2 >= 0, r)", sign("r^2"))]
FAILS_AT_0 = list(instances("all(r^2 > 0, r)", "0"))
TOTAL = [generalise("all(1 + r^2 != 0, r)", sign("1 + r^2"))]
SHEAR = "A := outer(unit(1), unit(2))"

# A claim, the verdict that the first model earns, and models that must earn none.
CASES = {
    "a form that is not total": (
        "h(1) < 0",
        "refuted",
        model("h(r) := 1/(1 + r^2)", ties=TOTAL),
        model("h(r) := 1/(1 + r^2)"),
        model("h(r) := 1/r"),
        model("h(r) := sqrt(r)"),
        model("h(r) := 1/r^2", ties=TOTAL),
    ),
    "a sequence that is not total": ("a[1] < 0", "refuted", model("a[t] := t"), model("a[t] := 1/t")),
    "a set that has no value": (
        "not(u in K)",
        "refuted",
        model("u = 0; K := ball(unit(1), 1)", dimension=1),
        model("u = 0; K := ball(unit(1), 1 + 1/0)", dimension=1),
        model("u = 0; K := ball(unit(2), 1)", dimension=1),
    ),
    "a form that is not closed": (
        "h(x) < 0",
        "refuted",
        model("x = 1; h(r) := r"),
        *(model(f"x = 1; a[1] = 1; h(r) := {form}") for form in ("x", "r*x", "a[1]", "h(r)")),
    ),
    "two forms for one name": (
        "h(1) + a[1] < 0",
        "refuted",
        model("h(r) := 1; a[t] := 1"),
        model("h(r) := 1; h(y) := 2; a[t] := 1"),
        model("h(r) := 1; h(r) := 1"),
        model("h(r) := 1; a[t] := 1; a[n] := 2"),
        model("h(r) := 1; a[t] := 1; a[2] = 2"),
    ),
    "a form for what is no name": (
        "h(1) < x",
        "refuted",
        model("x = 0; h(r) := 1"),
        model("x = 0; h(1) := 1"),
        model("h(r) := 1; x := 0"),
        model("x = 0; h(r) := 1; d := 1"),
        model("x = 0; h(r) := 0*unit(1)", dimension=1),
        model("x = 0"),
    ),
    "a fractional sequence of integers": (
        "arm[1] > 1",
        "refuted",
        model("arm[t] := floor(t/2)"),
        model("arm[t] := t/2"),
        model("arm[1] = 1/2"),
        model("arm[t] := cases(t > 0, 1/2, 0)"),
        model("arm[t] := cases(t < 0, 0, 1/2)"),
        model("arm[t] := sum(1/2, k, 1, t)"),
        model("", ("arm[t]", lift(Fraction(1, 2)))),
        model("", ("arm[t]", read("t") * Fraction(1, 2))),
    ),
    "a norm that is none": (
        "N(u) > 1",
        "refuted",
        model("u = 1; N := l1(1)", dimension=1),
        *(model("u = 1", ("N", Term("l1", scale)), dimension=1) for scale in (lift(0), lift(-1), read("-1"))),
        model("u = 1; N := space", dimension=1),
        model("u = 1; N := M", dimension=1),
    ),
    "a wrong supremum": (
        f"{TOP} > 1",
        "refuted",
        model("h(r) := 1 - r^2", ties=HAS_A_PEAK, suprema=["0", "1"]),
        model("h(r) := 1 - r^2", ties=HAS_A_PEAK, suprema=["0"]),
        model("h(r) := 1 - r^2", suprema=["1"]),
        model("h(r) := 1 - r^2", ties=HAS_A_PEAK[:2], suprema=["1"]),
        model("h(r) := 2 - r^2", ties=HAS_A_PEAK, suprema=["1"]),
        model("h(r) := 1 - r^2; x = 1", ties=HAS_A_PEAK, suprema=["x", "1"]),
        model("h(r) := 1 - r^2", ties=HAS_A_PEAK, suprema="1"),
    ),
    "an infinite supremum": (
        f"{TOP} > 1",
        "undefined",
        model("h(r) := r", ties=UNBOUNDED, suprema=["0"]),
        model("h(r) := r", suprema=["0"]),
        model("h(r) := -r^2", ties=UNBOUNDED),
    ),
    "a vector beyond the dimension": (
        "dot(u, u) <= d",
        "refuted",
        model("u = 1, 2", dimension=2),
        model("u = 1, 1", dimension=1),
        model("u = 1, 2"),
        model("u = 1, 2", dimension=5),
        *(model("u = 2", dimension=wrong) for wrong in (-1, True, 1.0, "1", None)),
    ),
    "a dimension past the limit": (
        "d < 1",
        "refuted",
        model(dimension=MAX_DIMENSION),
        model(dimension=MAX_DIMENSION + 1),
        model(dimension=0),
    ),
    "a coordinate beyond the dimension": (
        "coord(u, 2) == 0",
        "undefined",
        model("u = 1", dimension=1),
        model("u = 1", dimension=2),
        model("u = 1"),
    ),
    "a gradient in no dimension": (
        "grad(f, u) != 2*u",
        "refuted",
        model("u = 1, 2; f(z) := dot(z, z)", dimension=2),
        model("u = 1, 2; f(z) := dot(z, z)"),
    ),
    "a gradient at a kink": (
        "grad(h, x) > 0",
        "refuted",
        model("x = -1; h(r) := abs(r)"),
        model("x = 0; h(r) := abs(r)"),
        model("x = 0; h(r) := abs(r)", ties=[gradient("fn(abs(r), r)", "0")]),
        model("x = 0; h(r) := max(r, -r)"),
        model("x = 0; h(r) := cases(r > 0, 1, 0)"),
    ),
    "a matrix that is symmetric only in a smaller dimension": (
        "symmetric(A) |- dot(u, A*v) == 0",
        "refuted",
        model("u = 1; v = 1; A := outer(unit(1), unit(1))", dimension=2),
        model(f"u = 1; v = 0, 1; {SHEAR}", dimension=2),
    ),
    "an assumption that is not proved": (
        "all(h(r) >= 0, r) |- h(1) < 0",
        "refuted",
        model("h(r) := r^2", ties=NOT_NEGATIVE),
        model("h(r) := r^2"),
        model("h(r) := r^3", ties=NOT_NEGATIVE),
        model("h(r) := r^3", ties=[generalise("all(r^3 >= 0, r)")]),
    ),
    "a conclusion that is not disproved": (
        "all(h(r) > c, r)",
        "refuted",
        model("c = 0; h(r) := r^2", ties=FAILS_AT_0),
        model("c = 0; h(r) := r^2"),
        model("c = -1; h(r) := r^2", ties=FAILS_AT_0),
        model("h(r) := r^2", ties=FAILS_AT_0),
    ),
    "ties that speak of the point's variable": (
        "all(h(x) >= 0, x) |- x < 0",
        "refuted",
        model("x = 1; h(r) := r^2", ties=NOT_NEGATIVE),
        model("x = 1; h(r) := r"),
    ),
    "ties that use a lemma": (
        "x < 0",
        "refuted",
        model("x = 1"),
        model("x = 1", ties=[{"rule": "use", "lemma": "any", "with": []}]),
    ),
    "a table under a quantifier": (
        "all(a[1, 2]*r == r + a[2, 1] + a[1, 1], r) |- 1 < 0",
        "refuted",
        model("a[1, 2] = 1; b[1, 1] = 5"),
        model("a[2, 1] = 1"),
        model("a[1, 2] = 1; a[1, 1] = 1"),
        model("b[1, 2] = 1"),
        model("a[1, 2] = 2"),
    ),
    "vectors under a quantifier": (
        "all(dot(u - v[1], z) == coord(z, 2), z) |- 1 < 0",
        "refuted",
        model("u = 3, 2; v[1] = 3, 1", dimension=2),
        model("u = 2, 3; v[1] = 1, 3", dimension=2),
        model("u = 3, 2; v[2] = 3, 1", dimension=2),
    ),
    "vectors in no dimension": (
        "all(dot(u, z) == 0, z) |- 1 < 0",
        "refuted",
        model("u = 0", dimension=3),
        model("u = 0, 1"),
    ),
    "a body that has no value somewhere": (
        "all(0*(1/(r - c)) == 0, r)",
        "undefined",
        model("c = 2", ties=list(instances("all(r - 2 != 0, r)", "2"))),
        model("c = 2"),
    ),
    "malformed forms": (
        "1 < 0",
        "refuted",
        model(),
        *(model() | {"forms": wrong} for wrong in (None, {}, ["ab"], [[t("K")]], [[t("K"), ["space"], ["space"]]])),
    ),
}


@pytest.mark.parametrize("error", CASES)
def test_only_the_honest_model_earns_a_verdict(error):
    text, verdict, honest, *forged = CASES[error]
    assert earned(text, honest) == verdict
    assert [earned(text, data) for data in forged] == [""] * len(forged)


def test_a_proof_needs_a_model_of_its_assumptions():
    subject = claim("all(h(r) >= 0, r) |- 1 > 0")
    check(subject, "proved", {"proof": [], "point": model("h(r) := r^2", ties=NOT_NEGATIVE)}, {})
    with pytest.raises(Rejected, match="neither proved nor disproved"):
        check(subject, "proved", {"proof": [], "point": model("h(r) := r")}, {})


def test_a_proof_holds_in_every_dimension_and_not_just_in_its_models():
    with pytest.raises(Rejected, match="does not reach"):
        check(claim("symmetric(A)"), "proved", {"proof": [], "point": model(dimension=1)}, {})
    check(claim("symmetric(A) |- 1 > 0"), "proved", {"proof": [], "point": model(dimension=1)}, {})


def test_a_form_takes_any_real_and_not_only_an_integer():
    assert earned("h(1) == 0", model("h(r) := r")) == "refuted"
    assert earned("h(1) == 0", model("h(n) := n")) == ""
