"""Claims from textbooks in core syntax, with every kind of name, binder and definition."""

F = {"functions": {"f": "vector -> real"}}
REAL = {"functions": {"f": "real -> real"}}
FIELD = {"functions": {"F": "vector -> vector"}}
K, N, A, D = {"sets": ["K"]}, {"norms": ["N"]}, {"matrices": ["A", "B"]}, {"dimension": "d"}
BREGMAN = {"D(z, w)": "f(z) - f(w) - dot(grad(f, w), z - w)"}
PULLS = {"pulls[k, t]": "sum(indicator(arm[s] == k), s, 1, t)"}


def stated(show, *assume, v="", i="", **fields):
    """`v` has the vectors, and `i` the integers."""
    return {"id": "c", "vectors": v.split(), "integers": i.split(), "assume": list(assume), "show": show, **fields}


CLAIMS = [
    stated("F(x) == c*x", "all(F(z) == c*z, z)", v="x z", **FIELD),
    stated("norm(F(x) - F(y)) <= L_x*norm(x - y)", "all(norm(F(x) - F(y)) <= L_x*norm(x - y), x, y)", v="x y", **FIELD),
    stated("f(x) <= M", "x in K", "all(implies(x in K, f(x) <= M), x)", v="x", **F, **K),
    stated("f(x) >= 0", "y == c*x", "all(f(x) == c*x^2, x)", "c >= 0", **REAL),
    stated("f(x_star) <= f(x)", "all(f(x_star) <= f(x), x)", v="x x_star", **F),
    stated("sup(a*x - x^2, x) == a^2/4", "a == 2*x"),
    stated("inf(f(z), z, K) <= f(z)", "z in K", "all(f(z) >= 0, z)", v="z", **F, **K),
    stated("f(p) <= sup(f(z), z, K) - inf", "inf <= 0", "p in K", v="p z", **F, **K),
    stated("prod >= 0", "prod == a^2"),
    stated("sum(E[t], t, 1, T) >= 0", "forall(E[t] >= 0, t, 1, T)", i="T"),
    stated("E[t + 1] <= E[t]", "all(E[s + 1] == E[s]/2, s)", "E[t] >= 0", i="s t"),
    stated("sum(P[t, i], i, 1, n) == 1", "forall(P[t, i] == 1/n, i, 1, n)", i="t n"),
    stated("P[t, arm[t]] > 0", "forall(P[t, a] > 0, a, 1, K)", "1 <= arm[t] <= K", i="t K arm"),
    stated("V[t] >= 0", i="t", v="x p", define={"V[t]": "norm(x[t] - p)^2"}),
    stated("E[pulls[k, T]] >= 0", "all(E[h] >= 0, h)", i="h k T arm", define=PULLS),
    stated("c[pulls[k, T]] <= x", "c[indicator(x > 0)] <= x", "c[cases(x > 0, 1, 2)] <= x", i="k T arm", define=PULLS),
    stated("sum(mu[arm[t]], t, 1, K) == sum(mu[k], k, 1, K)", "forall(arm[t] == t, t, 1, K)", i="K arm"),
    stated("n > 0", "n >= 8*log(t)/Delta^2", "forall(c[t] <= Delta/2, t, 1, T)", i="t T"),
    stated("pulls[k, T] <= T", "Delta == best - mu[k]", "k <= K*Delta", "T >= 0", i="k K T arm", define=PULLS),
    stated("sum(Delta[k], k, 1, K) >= gap", "gap <= k*Delta[k]", "1 <= k <= K", i="k K"),
    stated("a[T] == c", "forall(sum(a[s], s, 1, t) == c*t, t, 0, T)", "T >= 1", i="T"),
    stated("a[T] == q", "forall(prod(a[s], s, 1, t) == q^t, t, 0, T)", "T >= 1", "q > 0", i="T"),
    stated("norm(x, 1) == d*c", "c > 0", "forall(coord(x, i) == c, i, 1, d)", v="x", **D),
    stated("sum(coord(x, i)^2, i, 1, d) >= c^2", "coord(x, i) == c", "1 <= i <= d", v="x", i="i", **D),
    stated("coord(y, 1) >= 0", "forall(coord(y, i) == max(coord(x, i), 0), i, 1, d)", v="x y", **D),
    stated("f(T) == c*T", "forall(f(t) == c*t, t, 1, T)", "T >= 1", i="T", **REAL),
    stated("exists(a[i] == c*i, i, 1, n)", "exists(c == 1/i, i, 1, n)", i="n"),
    stated("max_over(a[i], i, 1, n) <= L_max", "forall(a[i] <= L_max, i, 1, n)", "n >= 1", i="n"),
    stated("smooth(f[i], L_i)", "smooth(f[i], L_i)", i="i", **F),
    stated(
        "smooth(fn(sum(f[i](z), i, 1, n), z), sum(L[i], i, 1, n))",
        "forall(smooth(f[i], L[i]), i, 1, n)",
        i="n",
        v="z",
        **F,
    ),
    stated("D(x, y) >= 0", "convex(f)", "differentiable(f)", v="x y z w", define=BREGMAN, **F),
    stated("minimises(y, fn(D(z, y), z))", "convex(f)", "differentiable(f)", v="y z w", define=BREGMAN, **F),
    stated("convex(h)", "convex(f)", v="x", define={"h(x)": "f(x) + lambda_x*norm(x)^2", "g": "h"}, **F),
    stated("g(x) == h[1](x)", v="x", define={"h[t](x)": "t*f(x)", "g": "h[1]"}, **F),
    stated("h(x) >= 0", define={"h": "fn(x^2, x)"}),
    stated("M(x) >= 0", v="x", define={"M": "l1(2)"}),
    stated("implies(good, x > 0)", define={"good": "and(x > 1, x < 2)"}),
    stated("not(bad[t])", "a[t] == 0", i="t", define={"bad[t]": "a[t] > 1"}),
    stated("P(x)", "x > 1", define={"P(x)": "x > 0"}),
    stated("E(w) >= 0", v="w", define={"E(w)": "norm(w)^2"}),
    stated("P(x) == P(P(x))", v="x", define={"P(x)": "proj(K, x)"}, **K),
    stated("O(x) == O(x)", functions={"O": "real -> real"}),
    stated("proj(K[t], x[t]) in K[t]", i="t", v="x", **K),
    stated("dot(g, x) <= N[t](x)*dual(N[t], g)", i="t", v="g x", **N),
    stated("convex(N)", **N),
    stated("lipschitz(N, 1, N)", **N),
    stated("strongly_convex(f, mu, N)", "strongly_convex(f, 2*mu, N)", "mu > 0", **F, **N),
    stated("dot(x, A*y) == dot(transpose(A)*x, y)", v="x y", **A),
    stated("psd(A*transpose(A) + c*B)", "c >= 0", "psd(B)", **A),
    stated("I*x == x", "all(I*z == z, z)", v="x z", matrices=["I"]),
    stated("dot(x, Sigma*x) >= 0", "psd(Sigma)", v="x", matrices=["Sigma"]),
    stated("psd(sum(A[t], t, 1, T))", "forall(psd(A[t]), t, 1, T)", i="T", **A),
    stated("A == transpose(A)", "symmetric(A)", **A),
    stated("norm(x, inf) <= norm(x) <= norm(x, 1)", v="x"),
    stated("dot(g, x) <= norm(g, inf)*norm(x, 1)", v="g x"),
    stated("loss(w, y) >= 0", "all(loss(w, y) >= 0, w, y)", v="w", functions={"loss": "vector, real -> real"}),
    stated(
        "convex(fn(loss(w, z[t]), w))",
        "all(convex(fn(loss(w, y), w)), y)",
        v="w",
        i="t",
        functions={"loss": "vector, real -> real"},
    ),
    stated("grad(f, x) == 0", "differentiable(f)", "minimises(x, f)", **REAL),
    stated("subgradient(0, f, p)", "minimises(p, f)", v="p", **F),
    stated("sum(step*a[t], t, 1, T) <= sum(a[i], i, 1, T)", i="T", define={"step": "1/L_i"}),
    stated("cases(x >= 0, x, -x) == abs(x)"),
    stated("sum(cases(a[i] > 0, a[i], 0), i, 1, n) >= 0", i="n"),
    stated("indicator(or(x > 0, y > 0)) <= indicator(x > 0) + indicator(y > 0)"),
    stated("sum(sum(a[t, i], i, 1, t), t, 1, T) == sum(sum(a[t, i], t, i, T), i, 1, T)", i="T"),
    stated(
        "w[T + 1, j] > 0", "forall(forall(w[t + 1, i] == w[t, i]*exp(-eta*ell[t, i]), i, 1, n), t, 1, T)", i="T n j"
    ),
    stated("f(x_bar) <= M", "x_bar == sum(x[t], t, 1, T)/T", "convex(f)", v="x x_bar", i="T", **F),
    stated(
        "f(x[t]) >= f_star",
        "eta == 1/L",
        "all(f(z) >= f_star, z)",
        "forall(x[t] in K, t, 1, T)",
        v="x z",
        i="t T",
        **F,
        **K,
    ),
    stated("f(s*x) <= s*f(x)", "0 <= s <= 1", "all(f(s*z) <= s*f(z), s, z)", "c == s/2", v="x z", **F),
]
