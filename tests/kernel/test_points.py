"""A point earns the one verdict that is right for it, or none if the kernel cannot be sure."""

import pytest

from o2b_ref.kernel.limits import Rejected
from o2b_ref.kernel.proofs import Statement
from o2b_ref.kernel.terms import ONE
from o2b_ref.kernel.verdicts import check

from .test_forgeries import claim
from .test_rules import axiom, t

ROOT = "sqrt(2)^2 - 2"  # 0, which no enclosure shows
TIES = [axiom("definition", "sqrt(2)")]
TINY = "(sqrt(2) + 1e-600 - sqrt(2))"  # above 0, which no enclosure shows


def earned(subject, point):
    """Which of the verdicts by a point the kernel accepts; "holds" if the point will do for a proved claim."""
    trivial = Statement((*subject.assumptions, subject.conclusion), claim("0 < 1").conclusion)
    found = []
    for name, about, verdict in [("holds", trivial, "proved"), *((v, subject, v) for v in ("refuted", "undefined"))]:
        try:
            check(about, verdict, {"point": point, "proof": []}, {})
        except Rejected:
            continue
        found.append(name)
    return " ".join(found)


def point(text):
    """`x = 1; u = 3, 4`."""
    rows = [row.replace("=", ",").split(",") for row in text.split(";") if row]
    return {"values": [[t(item) for item in row] for row in rows]}


@pytest.mark.parametrize(
    ("text", "values", "verdict"),
    [
        ("x > 0 => y > 0", "x = 1; y = 0", "refuted"),
        ("x > 0 => y > 0", "x = 0; y = 0", "holds"),
        ("x > 0 => y > 0", "x = 1; y = 1", "holds"),
        ("1/x > 0 => y > 0", "x = 0; y = 0", "holds"),
        ("x > 0 => 1/y > 0", "x = 0; y = 0", "holds"),
        ("x > 0 => 1/y > 0", "x = 1; y = 0", "undefined"),
        (f"{TINY} > 0 => 1 < 0", "", ""),
        (f"{TINY} > 0 => 1 > 0", "", "holds"),
        (f"1 < 0 => {TINY} > 0", "", "holds"),
        ("x > 0; y > 0 |- 1 < 0", "x = 1; y = 0", ""),
        ("1/x > 0 |- 1/x > 0", "x = 0", ""),
        ("0 < x < 1", "x = 2", "refuted"),
        ("forall(k < 3, k, 1, n)", "n = 3", "refuted"),
        ("forall(k < 3, k, 1, n)", "n = 2; k = 7", "holds"),
        ("forall(k > 1, k, n, 3)", "n = 1", "refuted"),
        ("forall(k > 1, k, n, 3)", "n = 2", "holds"),
        ("forall(k < 0, k, 1, x)", "x = 3/2", "undefined"),
        ("forall(k < 0, k, 1, x)", "x = sqrt(2)", "undefined"),
        ("u == 0", "u = 0, 1", "refuted"),
        ("u == 0", "u = 0, 0", "holds"),
        ("dot(u, u[1]) == -3", "u = -1, 5; u[1] = 3", "holds"),
        ("norm(u[1] - u/2) == 5", "u = 8; u[1] = 0, 3", "holds"),
        ("norm(sum(u, k, 1, 1001)) == 5005", "u = 3, 4", "holds"),
        ("sum(a[1]*x, k, 1, 10^5) == 6*10^5", "a[1] = 2; x = 3", "holds"),
        ("a[1] > 0", "a[1] = 1/0", ""),
        ("a[1] == a[2]", "a[1] = sqrt(2) + 1e-600; a[2] = sqrt(2)", ""),
        ("a[n] + a[n + 1] == 4", "n = 1; a[2] = 4", "holds"),
        ("a[x] == 0", "x = 1/2", "undefined"),
        ("3.14159265 < pi < 3.14159266", "", "holds"),
        ("sqrt(2) + 1e-60 > sqrt(2)", "", "holds"),
        ("sqrt(2) + 1e-300 <= sqrt(2)", "", "refuted"),
        ("x^y == 1/8", "x = 4; y = -3/2", "holds"),
        ("1.99 < x^y < 2.01", "x = 8; y = 1/3", "holds"),
        ("x^y == 0", "x = 0; y = 1/2", "holds"),
        ("x^y == 0", "x = 0; y = -1/2", "undefined"),
        ("x^y == 0", "x = -1/2; y = 1/3", "undefined"),
        ("x^y == -1/8", "x = -2; y = -3", "holds"),
        *[
            (f"{hard.replace('@', zero)} < 9", "", "")
            for hard in ("1/(@)", "log(@)", "sqrt(-(@))", "0^(@)", "(@)^(-1)", "(@)^0.3", "(-1)^(@)", "a[@]")
            for zero in (TINY, ROOT)
        ],
        *[(f"({sign}abs({zero}))^0.3 < 9", "", "") for sign in ("", "-") for zero in (TINY, ROOT)],
        *[(f"{zero} {relation} 0", "", "") for relation in ("<", "<=", "==", "!=") for zero in (TINY, ROOT)],
        ("n < 0", f"n = {TINY}", ""),
        ("n < 0", "n = floor(sqrt(2)^2)", ""),
        ("x < 0", "x = 1, 2", ""),
        ("x < 0", "x = 1; x + 1 = 5", ""),
        ("x < 0", "x = 1; -1 = 5", ""),
        ("x < 0", "x = 1; a[n] = 5", ""),
        ("x < 0", "x = 1 + a[1]; a[1] = -5", ""),
        ("u == 0", "u = 1, a[1]", ""),
        ("u == 0", "u = 0*u", ""),
        ("u != 0", "u", ""),
    ],
)
def test_a_point_earns_one_verdict(text, values, verdict):
    assert earned(claim(text), point(values)) == verdict


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("x^2 == 2", "holds"),
        ("x^2 < 2", "refuted"),
        ("1/(x^2 - 2) > 0", "undefined"),
        ("0^(x^2 - 2) == 1", "holds"),
        ("sum(k, k, 1, x^2) == 3", "holds"),
        ("(-1)^(x^2) == 1", ""),
        ("x^2 + 1e-600 == 2", ""),
        ("x + 1e-600 == x + y", ""),
        ("dot(u, u) + x^2 == 2 + dot(u, u)", "holds"),
        ("(dot(u, u) + x)*1e-600 + x == x", ""),
    ],
)
def test_a_tie_is_settled_only_by_a_proof_that_it_is_one(text, verdict):
    assert earned(claim(text), point("x = sqrt(2); y = 0; u = 1, 2") | {"ties": TIES}) == verdict


@pytest.mark.parametrize("data", [None, [], {}, {"values": {}}, {"values": ["x1"]}, {"values": [[]]}])
def test_a_malformed_point_earns_nothing(data):
    assert earned(claim("1 < 0"), data) == ""


@pytest.mark.parametrize("verdict", ["proved", "vacuous", "refuted", "undefined", "unknown"])
@pytest.mark.parametrize("evidence", [None, {}, {"proof": []}, {"proof": [], "point": point("x = 1")}])
def test_no_verdict_comes_without_its_evidence(verdict, evidence):
    with pytest.raises(Rejected):
        check(claim("x >= 0 |- x > 0"), verdict, evidence, {})


@pytest.mark.parametrize("text", ["not(1/0 > 0)", "or(1 > 0, 1/0 > 0)", "not(and(1 < 0, 1/0 > 0))"])
def test_a_connective_has_no_value_where_a_part_has_none(text):
    evidence = {"proof": [], "point": point("")}
    check(claim(text), "undefined", evidence, {})
    for verdict in ("proved", "refuted"):
        with pytest.raises(Rejected):
            check(claim(text), verdict, evidence, {})


def test_a_number_is_no_conclusion():
    with pytest.raises(Rejected, match="cannot stand here"):
        check(Statement((), ONE), "proved", {"proof": [], "point": point("")}, {})
