"""What exported statements say, and what is left out. None of this needs Coq."""

import re
from dataclasses import replace

import pytest

from o2b_ref.coq.export.document import checker, export
from o2b_ref.coq.terms import comment, vocabulary
from tests.coq import export_cases as cases
from tests.coq import probability_cases as random
from tests.coq.export_cases import HOSTILE, entry, point, with_evidence
from tests.coq.function_cases import axiom, case


def without_comments(text):
    return re.sub(r"\(\*.*?\*\)", "", text, flags=re.DOTALL)


def stated(subject):
    return " ".join(without_comments(export([subject]).statements[0]).partition(":=")[2].split())


@pytest.mark.parametrize(
    ("subject", "text"),
    [
        (entry("c", "x/y <= sqrt(x)", "y > 1"), "forall (x y : R), y > 1 -> y <> 0 /\\ x >= 0 /\\ x / y <= sqrt x."),
        (entry("c", "x > 0", "log(x) > 1/2"), "forall (x : R), x > 0 -> ln x > 1 / 2 -> x > 0."),
        (entry("c", "n == 1", "0 < n < 2"), "forall (n : Z), 0 < n -> n < 2 -> n = 1 :> R."),
        (entry("c", "2 > 0"), "2 > 0."),
        (entry("c", "1/0 == 0"), "0 <> 0 /\\ 1 / 0 = 0."),
        (entry("c", "-x^2 <= (-x)^y"), "forall (x y : R), power_defined (- x) y /\\ - x ^ 2 <= power (- x) y."),
        (entry("c", "x - (y - 1) == x/(2*3)"), "forall (x y : R), 2 * 3 <> 0 /\\ x - (y - 1) = x / (2 * 3)."),
        (
            entry("c", "sum(1/a[t], t, 1, x) >= a[n/2]"),
            "forall (n : Z) (x : R) (a : R -> R), integer x /\\ (forall t : Z, 1 <= t <= x -> a t <> 0) /\\ "
            "integer (n / 2) /\\ sum (fun t : Z => 1 / a t) 1 x >= a (n / 2).",
        ),
        (
            entry("c", "forall(n > 0, n, 1, n)"),
            "forall (n : Z), forall k : Z, 1 <= k <= n -> (fun n : Z => n > 0) k.",
        ),
        (
            entry("c", "u - x*v == 0", "norm(u) <= dot(u, v)"),
            "forall (Space : inner_product_space) (x : R) (u v : Space), norm u <= dot u v -> "
            "(u - x * v)%vector = (0 * (u - x * v))%vector.",
        ),
        (
            entry("c", "h[n] <= c", define={"c": "x + 1", "h[t]": "c*t", "spare": "x - 1"}),
            "forall (n : Z) (x : R), let c : R := x + 1 in let h (t : R) : R := c * t in h n <= c.",
        ),
        (
            entry("c", "x <= 1", step=["x^2 >= 0", {"show": "x <= 1", "cite": HOSTILE}]),
            "forall (x : R), (x ^ 2 >= 0 -> x <= 1) -> x <= 1.",
        ),
        (entry("c", "sum + R <= fun"), "forall (R' fun' sum' : R), sum' + R' <= fun'."),
        (entry("c", "x == 1", "x^2 < 0", verdict="vacuous"), "forall (x : R), x ^ 2 < 0 -> False."),
        (entry("c", "1/x > 1", "x > 0", verdict="refuted"), "exists (x : R), x > 0 /\\ x <> 0 /\\ ~ (1 / x > 1)."),
        (entry("c", "log(x) > 1", verdict="undefined"), "exists (x : R), ~ (x > 0)."),
        (case("c", "arm[n] == k"), "forall (k n : Z) (arm : R -> Z), arm n = k :> R."),
        (case("c", "a[n, x] > 0"), "forall (n : Z) (x : R) (a : R -> R -> R), integer x /\\ a n x > 0."),
        (
            case("c", "f[n](2*u) > 0", "convex(f[n])"),
            "forall (Space : inner_product_space) (n : Z) (u : Space) (f : R -> Space -> R), convex (f n) anywhere -> "
            "f n (2 * u)%vector > 0.",
        ),
        (
            case("c", "dual(N, A*proj(K, u)) <= d"),
            "forall (Space : euclidean_space) (u : Space) (A : matrix) (K : convex_set Space) (N : any_norm Space), "
            "dual N (image A (proj K u)) <= dimension Space.",
        ),
        (
            case("c", "dot(u, v) == dot(v, u)", proof=[axiom("parseval", "u", "v")]),
            "forall (Space : euclidean_space) (u v : Space), dot u v = dot v u.",
        ),
        (case("c", "grad(h, x) > 0"), "forall (x : R) (h : R -> R), derivable_at h x /\\ deriv h x > 0."),
        (
            case("c", "sup(h(y), y) > 0"),
            "forall (h : R -> R), (forall y : R, h y <= sup (fun y : R => h y) anywhere) /\\ "
            "sup (fun y : R => h y) anywhere > 0.",
        ),
        (
            case("c", "implies(x > 0, exists(log(x) > t, t, 1, n))"),
            "forall (n : Z) (x : R), x > 0 -> (forall t : Z, 1 <= t <= n -> x > 0) /\\ "
            "(exists t : Z, 1 <= t <= n /\\ ln x > t).",
        ),
        (case("c", "all(1/y != 0, y)"), "forall y : R, y <> 0 /\\ 1 / y <> 0."),
        (
            random.case("c", "P(X >= x) <= E(X)/x", "X >= 0"),
            "forall (Omega : probability_space) (x : R) (X : outcome -> R), surely Omega (fun omega => X omega >= 0) "
            "-> x <> 0 /\\ probability Omega (fun omega => X omega >= x) <= mean Omega X / x.",
        ),
        (
            random.case("c", "Var(1/X[t], t) > 0", "known(J, t - 1)"),
            "forall (Omega : probability_space) (t : Z) (J : outcome -> Z) (X : R -> outcome -> R), "
            "known Omega (fun omega => J omega : R) (past Omega (t - 1)) -> "
            "surely Omega (fun omega => surely Omega (fun omega => X t omega <> 0) /\\ "
            "variance_given Omega (fun omega => 1 / X t omega) (past Omega t) omega > 0).",
        ),
        (
            random.case("c", "same_law(G, H)", "independent(G, past(1))", "independent(X[k], k, 1, 3)"),
            "forall (Space : inner_product_space) (Omega : probability_space) (X : R -> outcome -> R) "
            "(G H : outcome -> Space), independent Omega (value_of G) (past Omega 1) -> "
            "mutually_independent Omega (fun k : Z => X k) 1 3 -> same_law Omega G H.",
        ),
        (
            random.case("c", "E(xi[1]) == 0", define={"M(y)": "E(y*X)", "xi[k]": "M(Y[k]) - Y[k]*X"}),
            "forall (Omega : probability_space) (Y : R -> outcome -> R) (X : outcome -> R), "
            "let M (y : R) : R := mean Omega (fun omega => y * X omega) in "
            "let xi (k : R) (omega : outcome) : R := M (Y k omega) - Y k omega * X omega in "
            "mean Omega (fun omega => xi 1 omega) = 0.",
        ),
        (  # the same shape, with the outcome of the mean in the argument
            random.case("c", "E(Y*X) == M(2)", define={"M(y)": "E(y*X)"}),
            "forall (Omega : probability_space) (X Y : outcome -> R), "
            "let M (y : R) : R := mean Omega (fun omega => y * X omega) in "
            "mean Omega (fun omega => Y omega * X omega) = M 2.",
        ),
    ],
)
def test_a_statement(subject, text):
    assert stated(subject) == text


def test_a_users_text_reaches_the_file_only_in_comments():
    plain = entry("x", "x <= 1", step=[{"show": "x <= 1", "cite": HOSTILE}])
    hostile = entry(HOSTILE, "x <= 1", title=HOSTILE, note=HOSTILE, step=[{"show": "x <= 1", "cite": HOSTILE}])
    results = [
        export([replace(each, origin=origin), replace(each, origin=origin, missing=origin)])
        for each, origin in [(plain, "a"), (hostile, HOSTILE)]
    ]
    code = [without_comments(each.text).replace(*each.exported.values(), "claim").split() for each in results]
    stems = [name.removeprefix("claim") for each in results for name in each.exported.values()]
    assert [word.replace(stems[0], "") for word in code[0]] == [
        word.replace(stems[1], "").replace(stems[0], "") for word in code[1]
    ]
    assert results[1].text.isascii()
    assert results[1].text.count('"') == results[0].text.count('"')


@pytest.mark.parametrize("text", ["*)", "(*", "(*)", "*", "(", ")", '"', "**))", "((**", "a\n*)\n", "\ud800"])
def test_a_comment_ends_just_at_its_end(text):
    assert re.findall(r'\(\*|\*\)|"|[^ -~]', comment(text)) == ["(*", "*)"]


def test_ids_that_look_alike_get_names_of_their_own():
    names = export([entry(name, "1 < 2") for name in ("a-b", "a_b", "a b", "a_b'", "é", "è")]).exported.values()
    assert len(set(names)) == 6
    assert list(names)[:2] == ["claim_a_b", "claim_a_b'"]


def test_nothing_is_admitted_and_the_checker_hides_no_statement():
    code = without_comments(vocabulary() + checker())
    assert not re.search(r"\b(Axiom|Parameter|Conjecture|Admitted|admit|Unset|bypass_check)\b", code)
    assert not re.search(r"\b(claim|refuted|undefined|vacuous|satisfiable|proof_of)_", code)
    assert export([cases.SQUARE]).text.endswith("Print Assumptions all_theorems.\n")


LONG = entry("c", "sum(1/t, t, 1, n) < 5", verdict="refuted", at=point(n=6000))


@pytest.mark.parametrize(
    ("subject", "reason"),
    [
        (LONG, "past the limit of 5,000 terms"),
        (entry("c", "a[x] > 0", verdict="refuted", at=point(x="sqrt(2) - sqrt(2)")), "two constants are equal"),
        (
            entry("c", "dot(u, u) < dot(u, u)", verdict="refuted", at=point(u="pi") | {"ties": [cases.sign("1")]}),
            "two constants with vectors",
        ),
        (cases.USE, "it uses 'elements', which is not exported"),
        (with_evidence(cases.SQUARE, proof=[{"rule": "trust me"}]), "unknown rule"),
        (with_evidence(cases.SQUARE, proof=[{"rule": "axiom", "name": "x. Axiom", "terms": []}]), "axiom is unknown"),
        (with_evidence(cases.SQUARE, proof=[{"rule": "sign", "term": "x). Axiom"}]), "a term is malformed"),
        (with_evidence(cases.SQUARE, proof=[axiom("fermat", "f")]), "the axiom 'fermat' is given the wrong terms"),
        (with_evidence(cases.REFUTED, point={"values": [], "dimension": "1. Axiom"}), "dimension is an integer"),
        (with_evidence(cases.SQUARE, proof=None), "list of steps"),
        (with_evidence(cases.REFUTED, point=3), "a point is malformed"),
        (replace(cases.SQUARE, verdict=["proved"]), "no verdict"),
    ],
)
def test_what_is_left_out_is_listed_with_its_reason(subject, reason):
    result = export([subject, cases.GAP])
    (omission,) = result.omissions
    assert (list(result.exported), reason in omission.reason) == ([cases.GAP], True)
    assert f"NOT EXPORTED: {subject.claim.id} (cases): " in result.text


def test_a_claim_is_exported_even_if_its_example_is_not():
    subject = entry("c", "1 < 2", "sum(1/t, t, 1, n) > 5", at=point(n=6000))
    result = export([subject])
    assert (list(result.proofs), str(result.omissions[0])[:16]) == (["claim_c"], "the example of c")
