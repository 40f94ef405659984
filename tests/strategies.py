"""Random formulas in x, y and the integer n, and points for them."""

from hypothesis import strategies as st

values = st.sampled_from(["0", "1", "-1", "2", "-2", "3", "1/2", "-1/2", "3/2", "1/10", "4", "-7/3"])
points = st.fixed_dictionaries({"x": values, "y": values, "n": st.sampled_from(["-1", "0", "1", "2", "3"])})
relations = st.sampled_from(["<=", "<", ">=", ">", "==", "!="])

_UNARY = ["sqrt({})", "log({})", "abs({})", "floor({})", "ceil({})", "(-{})", "{}^2", "{}^(-1)", "{}^(1/2)", "{}^n"]
_UNARY += ["exp(min({}, 3))", "sum({}*k, k, 1, n)", "sum(1/(k + {}), k, n, 2)"]
_BINARY = ["({} + {})", "({} - {})", "({}*{})", "({}/{})", "max({}, {})", "min({}, {})", "{}^max(-3, min({}, 3))"]


def _grow(parts):
    return st.builds(lambda form, a: f"({form.format(a)})", st.sampled_from(_UNARY), parts) | st.builds(
        lambda form, a, b: f"({form.format(a, b)})", st.sampled_from(_BINARY), parts, parts
    )


_leaves = st.sampled_from(["x", "y", "x", "y", "n", "0", "1", "2", "0.5"])
expressions = st.one_of(_leaves, _grow(_leaves), _grow(_leaves | _grow(_leaves)))
