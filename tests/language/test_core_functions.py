"""The core syntax for functions, sets, norms and matrices: what it means, how it prints, and what it refuses."""

from random import Random

import pytest

from o2b_ref.errors import InputError
from o2b_ref.kernel.terms import TRUTH, all_of, encode
from o2b_ref.kernel.validity import domain
from o2b_ref.language.elaborator import parse
from o2b_ref.language.printing import show
from o2b_ref.language.scope import Scope
from tests.kernel.concrete import SCOPE, Concrete, agree, random_text, read

U, V, Z, N, K, A, B = (
    ["vector", "u"],
    ["vector", "v"],
    ["vector", "z"],
    ["any_norm", "N"],
    ["set", "K"],
    ["matrix", "A"],
    ["matrix", "B"],
)
F = ["fn", ["call", ["function", "f"], Z], Z]
SPACE, EUCLIDEAN, ORIGIN = ["space"], ["l2", "1"], ["origin"]

MEANS = {
    "f[n, 1](u)": ["call", ["function", "f", ["int", "n"], "1"], U],
    "F(0)": ["call", ["field", "F"], ORIGIN],
    "arm[arm[1]]": ["int", "arm", ["int", "arm", "1"]],
    "d": ["dimension", "d"],
    "N(u)": ["length", N, U],
    "N[1](u)": ["length", [*N, "1"], U],
    "dual(l1(1/2), u)": ["dual", ["l1", "1/2"], U],
    "norm(u, 1)": ["length", ["l1", "1"], U],
    "norm(u, 2)": ["norm", U],
    "norm(u, inf)": ["length", ["linf", "1"], U],
    "0 in K": ["in", ORIGIN, K],
    "u in space": ["in", U, SPACE],
    "A*B*u": ["@", ["@", A, B], U],
    "A*x*u": ["*", "x", ["@", A, U]],
    "A/2*u": ["@", ["/", A, "2"], U],
    "A == B": ["all", ["==", ["@", A, Z], ["@", B, Z]], Z],
    "A != B": ["not", ["all", ["==", ["@", A, Z], ["@", B, Z]], Z]],
    "cases(x > 0, 0, u)": ["cases", [">", "x", "0"], ORIGIN, U],
    "all(x > n, x, n, u)": ["all", ["all", ["all", [">", "x", ["int", "n"]], U], ["int", "n"]], "x"],
    "sum(sup(k, k), k, 1, 2)": ["sum", ["sup", "k", "k", SPACE], ["int", "k"], "1", "2"],
    "inf(1, z, K)": ["inf", "1", Z, K],
    "grad(f, 0)": ["grad", F, ORIGIN],
    "grad(fn(r, r), 0)": ["grad", ["fn", "r", "r"], "0"],
    "convex(f)": ["convex", F, SPACE],
    "lipschitz(f, 1)": ["lipschitz", F, "1", SPACE, EUCLIDEAN],
    "lipschitz(f, 1, K)": ["lipschitz", F, "1", K, EUCLIDEAN],
    "lipschitz(f, 1, N)": ["lipschitz", F, "1", SPACE, N],
    "strongly_convex(f, c, K, N)": ["strongly_convex", F, "c", K, N],
    "smooth(f, c, N)": ["smooth", F, "c", N],
    "subgradient(0, f, v, K)": ["subgradient", ORIGIN, F, V, K],
    "minimises(0, f)": ["minimises", ORIGIN, F, SPACE],
    "convex(N)": ["convex", ["fn", ["length", N, ["vector", "x"]], ["vector", "x"]], SPACE],
}


@pytest.mark.parametrize("text", MEANS)
def test_a_construct_is_this_term_and_reads_back_from_print(text):
    assert encode(read(text)) == MEANS[text]
    assert read(show(read(text))) == read(text)


@pytest.mark.parametrize("seed", range(6))
def test_a_printed_term_reads_back_with_the_same_value_and_domain(seed):
    random, model = Random(seed), Concrete(seed)
    for text in (random_text(random, sort, 3) for sort in "RVS" * 12):
        printed = show(read(f"indicator({text})") if read(text).sort == TRUTH else read(text))
        expected, found = model.of_text(text), model.of_text(printed)
        assert found is None if expected is None else agree(found, expected * 1), text
        assert model.value(all_of(*domain(read(printed)))) is (expected is not None), text


@pytest.mark.parametrize(
    "text",
    [
        *("fn(1, r)(1/x)", "fn(cases(y > 0, r, 1), r)(1/x)", "fn(sum(r, k, 1, n), r)(log(x))", "fn(r*y, r, y)(y, x)"),
        *("fn(sum(r*n, n, 1, m), r)(n)", "fn(sup(r - (y - 1)^2, y), r)(y)", "fn(implies(y > 0, r > 0), r)(1/x)"),
        *(
            "not(fn(1 > 0, r)(sqrt(x)))",
            "fn(u, r)(1/x)",
            "fn(A, r)(1/x)*u",
            "fn(x, z)(u/y)",
            "fn(fn(r - y, y)(x), r)(y)",
        ),
    ],
)
def test_an_argument_is_a_value(text):
    """So it is not captured, and the call has no value where the argument has none, even if the body ignores it."""
    for model in map(Concrete, range(12)):
        expected = model.of_text(text)
        assert model.value(all_of(*domain(read(text)))) is (expected is not None), model
        assert expected is None or agree(model.value(read(text)), expected), model


def test_the_new_words_are_still_names_of_numbers():
    term = parse("prod + inf + sup + all + space + grad + dual + unit + fn", Scope())
    assert {part.op for part in term.args} == {"real"}


REFUSED = {
    "f > 0": "'f' is a function, and needs its arguments here",
    "f(u, v) > 0": "'f' does not apply to a vector and a vector; it takes a vector",
    "f(x) > 0": "'f' does not apply to a number; it takes a vector (list a vector's name under 'vectors')",
    "h(u) > 0": "'h' does not apply to a vector; it takes a number",
    "x(u) > 0": "unknown function 'x'; a product needs '*'",
    "a[1](u) > 0": "'a' is not a function; a product needs '*'",
    "convx(f)": "unknown function 'convx'; did you mean 'convex'?",
    "fn(x, x) > 0": "'fn' makes a function, which needs its arguments here",
    "fn(x)(1) > 0": "'fn' takes a term, and the names of its variables",
    "fn(m, m)(x) > 0": "must plainly be an integer",
    "convex(x)": "a function is needed here",
    **dict.fromkeys(
        ["convex(F)", "convex(fn(m, m))", "convex(fn(x*y, x, y))"],
        "this function must take one vector, or one real, and give a number",
    ),
    **dict.fromkeys(["convex(h, K)", "smooth(h, 1, N)"], "a set or a norm goes only with a function of a vector"),
    "convex(f, N)": "it takes a function, and perhaps a set (list a set's name under 'sets')",
    "lipschitz(f, 1, N, K)": "it takes a function, a number, and perhaps a set and a norm",
    "smooth(f, 1, K)": "(list a norm's name under 'norms')",
    "subgradient(x, f, u)": "it takes a slope, a function, a point of it, and perhaps a set",
    "grad(f, x) == u": "'grad' does not apply to a function of a vector and a number",
    **dict.fromkeys(
        ["dual(l1(x), u) > 0", "dual(l1(0), u) > 0", "dual(l1(-1), u) > 0"], "'l1' takes a positive rational"
    ),
    "dual(K, u) > 0": "'dual' does not apply to a set and a vector",
    "norm(u, 3) > 0": "it takes one vector, and perhaps 1 or inf",
    "norm(x, 1) > 0": "'norm' does not apply to a number",
    "N > 0": "'>' does not apply to a norm and a number",
    "sup(r, r, K) > 0": "a set holds vectors; list 'r' under 'vectors'",
    **{f"all(x > 0, {name})": f"'{name}' cannot be a variable: only a number or a vector can" for name in "fKNAd"},
    "all(r > 0, r, r)": "the variable 'r' is given twice",
    "all(r > 0, e)": "'e' and 'pi' cannot be an index",
    "all(r, r)": "it takes a statement, and the names of its variables",
    "exists(x > 0, r)": "it takes a relation, an index name, and the first and last index",
    "prod(u, k, 1, n) == u": "'prod' does not apply to a vector",
    "a[u] > 0": "an index must be a number",
    "d[1] > 0": "only a sequence takes an index",
    "u*A == v": "it takes a matrix on the left, and a matrix or a vector on the right",
    "A <= B": "'<=' does not apply to a matrix and a matrix",
    "A^2 == B": "'^' does not apply to a matrix and a number",
    "A + u == v": "'+' does not apply to a matrix and a vector",
    "psd(u)": "(list a matrix's name under 'matrices')",
    "x in K": "'in' does not apply to a number and a set; it takes a vector and a set",
    "u in x": "a set's name under 'sets'",
    "K == C": "'==' does not apply to a set and a set",
    "proj(u, K) == u": "it takes a set and a vector",
    "cases(x > 0, u, x) == u": "it takes a statement, and two terms of one sort",
    "indicator(x) > 0": "'indicator' does not apply to a number; it takes one statement",
    "and(x > 0, x)": "'and' does not apply to a relation and a number; it takes statements",
}


@pytest.mark.parametrize("text", REFUSED)
def test_bad_input_is_refused_with_its_cause_and_its_place(text):
    with pytest.raises(InputError) as caught:
        parse(text, SCOPE, TRUTH)
    assert REFUSED[text] in caught.value.cause
    assert caught.value.text == text
    assert 0 <= caught.value.offset < len(text)
