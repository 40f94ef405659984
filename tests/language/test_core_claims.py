"""A claim in core syntax is read as it stands, whatever its letters would suggest in a paper."""

import pytest

from o2b_ref.claims.reading import read_claim
from o2b_ref.claims.records import from_records
from o2b_ref.claims.translation import read_written
from o2b_ref.errors import InputError
from tests.language.textbook import CLAIMS


@pytest.mark.parametrize("table", CLAIMS, ids=lambda table: table["show"])
def test_a_textbook_claim_is_neither_refused_nor_translated(table):
    claim, readings = read_written(table, lambda core: from_records([{"claim": core, "uses": {}, "facts": []}])[0])
    assert (claim.table, readings) == (table, [])


def read(show, **more):
    table = {"id": "c", "show": show, "integers": ["t", "n"], "vectors": ["g", "u"], "sets": ["K"], **more}
    return read_written(table, lambda core: from_records([{"claim": core, "uses": {}, "facts": []}])[0])[0]


@pytest.mark.parametrize(
    ("show", "define"),
    [
        ("KL(p, q) == KL(q, p)", {"KL(p, q)": "sum(p[i]*log(p[i]/q[i]), i, 1, n)"}),
        ("H(q) >= 0", {"total": "sum(p[i], i, 1, n)", "H(p)": "total^2"}),
        ("h(1) == h(2)", {"h(s)": "a_s"}),
        ("convex(fn(-s[1]^2, s))", {}),
        ("convex(fn(-s_1^2 - s_2^2, s))", {}),
        ("all(a[1] >= 0, a)", {}),
        ("all(a_s >= 0, s)", {}),
        ("sup(sum(dot(g[t], u[t]), t, 1, n), u, K) >= 0", {}),
        (r"\min_{p} \sum_{i=1}^n p_i^2 = 0", {}),
    ],
)
def test_a_variable_that_binds_nothing_that_is_named_after_it_is_refused(show, define):
    with pytest.raises(InputError, match="rename the variable"):
        read(show, define=define)


@pytest.mark.parametrize(
    "show", ["all(norm(u - u[t]) >= 0, u)", "all(s - s_0 >= 0, s)", "convex(fn(c, s))", "sup(c_star, c) >= 0"]
)
def test_a_variable_may_stand_beside_a_name_like_its_own_or_go_unused(show):
    assert read(show).table["show"] == show


@pytest.mark.parametrize("here", [{"integers": ["d"]}, {"assume": ["d < 0"]}, {"define": {"d": "0"}}])
def test_a_used_result_does_not_state_of_the_dimension_what_reads_as_of_another_name(here):
    def reading(**more):
        table = {"id": "c", "step": [{"use": "lemma"}], "show": "1 > 0", **more}
        return read_claim(table, lambda _: read("d >= 1", dimension="d"), None)

    assert reading(dimension="d").steps[0].relation == reading().steps[0].relation
    with pytest.raises(InputError, match="'d' is the dimension in a result that is used"):
        reading(**here)
