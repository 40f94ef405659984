"""LaTeX and Unicode for functions, sets, norms, matrices, several indices and logic."""

import re
from pathlib import Path

import pytest

from o2b_ref.claims.records import from_records
from o2b_ref.claims.translation import read_written, translate
from o2b_ref.errors import InputError

FIELDS = {"int": "integers", "vec": "vectors", "set": "sets", "norm": "norms", "mat": "matrices", "rand": "random"}
SORTS = {"fun": "vector -> real", "real": "real -> real", "field": "vector -> vector", "loss": "vector, real -> real"}


def table(text):
    """`a ;; b ⊢ c`. Among the assumptions, `vec x y`, `fun f` and the like declare names, and `k := v` defines one."""
    before, _, show = text.rpartition("⊢")
    fields = {"id": "c", "assume": [], "show": show.strip()}
    for part in filter(None, map(str.strip, before.split(";;"))):
        word, *names = part.split()
        if word in FIELDS:
            fields[FIELDS[word]] = names
        elif word in SORTS:
            fields["functions"] = fields.get("functions", {}) | dict.fromkeys(names, SORTS[word])
        elif word == "dim":
            fields["dimension"] = names[0]
        elif " := " in part:
            fields["define"] = fields.get("define", {}) | dict([part.split(" := ")])
        else:
            fields["assume"].append(part)
    return fields


def read(fields):
    return read_written(fields, lambda core: from_records([{"claim": core, "uses": {}, "facts": []}])[0])


F, K = "vec x y z g u x^* ;; fun f ;; int t T ;; ", "vec x y z g ;; fun f ;; set K ;; "
A, N, D = "vec x y z ;; mat A B ;; ", "vec x g ;; norm N ;; ", "vec x g ;; dim d ;; int t T ;; "
LOSS, INT = r"vec w ;; loss \ell ;; int t ;; ", "int n T K k A ;; "

READ = [
    (
        r"int T ⊢ s = \arg\min_{t \in [T]} (t - c)^2",
        "and(floor(s) == s, 1 <= s <= T, forall((s - c)^2 <= (t - c)^2, t, 1, T))",
    ),
    (r"vec w g ;; loss ell ⊢ \nabla \ell(w; \|w\|) = 0", "grad(fn(ell(g, norm(w)), g), w) == 0"),
    (r"real h ⊢ \forall a \le b: h(a) \le h(b)", "all(implies(a <= b, h(a) <= h(b)), a)"),
    (r"real h ;; \forall a \le b: h(a) \le h(b) ⊢ h(b - 1) \le h(b)", "h(b - 1) <= h(b)"),
    (r"real h ;; \forall a \le b: h(a) \le 0 ⊢ h(0) \le 1", "h(0) <= 1"),
    # Functions and gradients
    (
        F + r"⊢ f(x_{t+1}) \le f(x_t) - \frac{1}{2L}\|\nabla f(x_t)\|^2",
        "f(x[t + 1]) <= f(x[t]) - (1/(2*L))*norm(grad(f, x[t]))^2",
    ),
    (F + r"⊢ f(y) \ge f(x) + \nabla f(x)^\top (y - x)", "f(y) >= f(x) + dot(grad(f, x), y - x)"),
    (
        F + r"⊢ {\nabla f(x)}^T(y-x) = \langle \nabla{f\left(x\right)}, y - x^* \rangle",
        "dot(grad(f, x), y - x) == dot(grad(f, x), y - x_star)",
    ),
    (F + r"⊢ x_{t+1} = x_t - \eta_t \nabla f_t(x_t)", "x[t + 1] == x[t] - eta[t]*grad(f[t], x[t])"),
    (F + "⊢ ‖∇fₜ(xₜ)‖² ≤ 2L f(x) − ηf(y)", "norm(grad(f[t], x[t]))^2 <= 2*L*f(x) - eta*f(y)"),
    (
        F + r"⊢ \sum_{t=1}^T (f_t(x_t) - f_t(u)) \le \sum_{t=1}^T f_t(x)/T",
        "sum(f[t](x[t]) - f[t](u), t, 1, T) <= sum(f[t](x), t, 1, T)/T",
    ),
    (
        F + r"⊢ f\big(\theta x + (1-\theta) y\big) \le \theta f(x) + (1-\theta) f(y)",
        "f(theta*x + (1 - theta)*y) <= theta*f(x) + (1 - theta)*f(y)",
    ),
    (F + r"⊢ f(x)^2 + \log f(x) + 1/f(y) \ge f^*", "f(x)^2 + log(f(x)) + 1/f(y) >= f_star"),
    (F + r"smooth(f, L) ⊢ \|\nabla f(x) - L x\| \ge 0", "norm(grad(f, x) - L*x) >= 0"),
    (F + "⊢ f[t](x) ≤ g·∇f[t + 1](x)", "f[t](x) <= dot(g, grad(f[t + 1], x))"),
    (F + r"⊢ g_t \in \partial f_t(x_t)", "subgradient(g[t], f[t], x[t])"),
    (F + r"⊢ 0 \in \partial f(x^*)", "subgradient(0, f, x_star)"),
    (r"fun f ;; ⊢ \vec{\nabla}_{\!} f(\mathbf{x})^\top \mathbf{y} \le f(\mathbf{x})", "dot(grad(f, x), y) <= f(x)"),
    (r"real \phi ⊢ \phi(b) \ge \phi(a) + \phi'(a)(b - a)", "phi(b) >= phi(a) + grad(phi, a)*(b - a)"),
    (r"real h h' ⊢ h'(a) \ge h(a)", "h_prime(a) >= h(a)"),
    (
        r"vec x y ;; field F ⊢ \langle F(x) - F(y), x - y \rangle \ge \mu F(x)^\top F(y)",
        "dot(F(x) - F(y), x - y) >= mu*dot(F(x), F(y))",
    ),
    (LOSS + r"⊢ \ell(w; z) \ge \ell(w_t, z_t)", "ell(w, z) >= ell(w[t], z[t])"),
    (
        LOSS + r"⊢ \nabla \ell(w_t; z_t) = \nabla_w \ell(w_t, z)",
        "grad(fn(ell(w, z[t]), w), w[t]) == grad(fn(ell(w, z), w), w[t])",
    ),
    (r"vec w ;; fun loss ⊢ \operatorname{loss}(w) \le 2 loss(w)", "loss(w) <= 2*loss(w)"),
    # Definitions
    (F + r"D_f(x, y) := f(x) - f(y) - \langle \nabla f(y), x - y \rangle ⊢ D_f(u, x_t) \ge 0", "D_f(u, x[t]) >= 0"),
    (F + r"h_t(x) := t f(x) ⊢ \sum_{t=1}^T h_t(x_t) \ge h_1(x)", "sum(h[t](x[t]), t, 1, T) >= h[1](x)"),
    (F + r"G(x) := x - \eta \nabla f(x) ⊢ G(x)^\top G(y) \ge 0", "dot(G(x), G(y)) >= 0"),
    (F + r"h := z \mapsto f(z) + \|z\|^2 ⊢ \nabla h(x) = 0", "grad(h, x) == 0"),
    (r"S := a \le b ⊢ \neg S \lor \mathbb{1}[S] = 1", "or(not(S), indicator(S) == 1)"),
    (INT + r"N_{k,t} := \sum_{s=1}^t \mathbb{1}[A_s = k] ⊢ N_{1,T} \le T", "N[1, T] <= T"),
    # Words of the core syntax
    (
        K + r"⊢ \text{strongly\_convex}(f, 2\mu, K) \land smooth(f, β)",
        "and(strongly_convex(f, 2*mu, K), smooth(f, beta))",
    ),
    (F + r"⊢ convex(f_t), \quad t = 1, \dots, T", "forall(convex(f[t]), t, 1, T)"),
    (F + r"\nabla f_t(x) = 0 ⊢ convex(f_t)", "convex(f[t])"),
    (F + "⊢ minimises(x^*, fn(f(z) + λ‖z‖², z))", "minimises(x_star, fn(f(z) + lambda*norm(z)^2, z))"),
    (K + "⊢ proj(K, x − η grad(f, x)) in K", "proj(K, x - eta*grad(f, x)) in K"),
    (F + "⊢ norm(x, inf) ≤ prod(a_i, i, 1, T)", "norm(x, inf) <= prod(a[i], i, 1, T)"),
    ("prod >= 0 ⊢ prod(a + 1) ≥ 0", "prod*(a + 1) >= 0"),
    ("inf > L_smooth ⊢ max(α, inf) ≥ L_smooth(α + 1)", "max(alpha, inf) >= L_smooth*(alpha + 1)"),
    # Sets
    (
        K + r"⊢ \|\Pi_K(y) - x\| \le \|P_{K}[y] - \mathrm{proj}_K(x)\|",
        "norm(proj(K, y) - x) <= norm(proj(K, y) - proj(K, x))",
    ),
    (r"vec x ;; set \mathcal{K} ⊢ \Pi_{\mathcal{K}}\left(x\right) \in \mathcal K", "proj(K_cal, x) in K_cal"),
    (K + r"int t ⊢ Π_{K_t}(x) ∉ K_{t+1}", "not(proj(K[t], x) in K[t + 1])"),
    (K + r"⊢ x, y \in K", "and(x in K, y in K)"),
    (K + r"⊢ x \in \arg\min_{z \in K} f(z)", "minimises(x, f, K)"),
    (
        K + r"⊢ y = \operatorname*{arg\,min}_{z \in K} \langle g, z \rangle + f(z)",
        "minimises(y, fn(dot(g, z) + f(z), z), K)",
    ),
    (F + r"⊢ x^* \in \argmax_x f(x)", "minimises(x_star, fn(-f(x), x))"),
    (INT + r"⊢ A_T \in \arg\max_{k \in [K]} U_{T,k}", "and(1 <= A[T] <= K, forall(U[T, A[T]] >= U[T, k], k, 1, K))"),
    # Norms
    (
        D + r"⊢ \langle g, x \rangle \le \|g\|_\infty \|x\|_1 + \|x\|_{\ell_2}^2",
        "dot(g, x) <= norm(g, inf)*norm(x, 1) + norm(x)^2",
    ),
    (N + r"⊢ \langle g, x \rangle \le \|g\|_* \|x\| + \|x\|_2", "dot(g, x) <= dual(N, g)*N(x) + norm(x)"),
    (N + r"⊢ \|g\|_{*}^2 \le \|x\|_N \|x\|", "dual(N, g)^2 <= N(x)*norm(x)"),
    (N + r"int t ⊢ \|g\|_{N_t,*} \le \|x\|_{N_t} + \|g\|_1^*", "dual(N[t], g) <= N[t](x) + norm(g, inf)"),
    (N + "⊢ ‖g‖_* ≤ N(x) + ‖x‖₁", "dual(N, g) <= N(x) + norm(x, 1)"),
    (A + r"⊢ \|x\|_A^2 \le \|x - y\|_{A + B}", "dot(x, A*x) <= sqrt(dot(x - y, (A + B)*(x - y)))"),
    # Matrices
    (
        A + r"⊢ x^\top A y = y^T A^T x + \frac12 x^\top (A + B)^\top B x",
        "dot(x, A*y) == dot(y, transpose(A)*x) + (1/2)*dot(x, transpose(A + B)*B*x)",
    ),
    (A + "⊢ xᵀAy = ⟨A(x − y), Bz⟩ + Ax·y", "dot(x, A*y) == dot(A*(x - y), B*z) + dot(A*x, y)"),
    (A + r"⊢ 0 \preceq A^2 \preceq c B", "and(psd(A*A), psd(c*B - A*A))"),
    (A + r"⊢ A + x x^\top \succeq 0", "psd(A + outer(x, x))"),
    (
        r"mat \Sigma \mathbf{H} I ⊢ \mathbf{x}^\top (\Sigma + \lambda I) \mathbf{H} \mathbf{x} \ge 0",
        "dot(x, (Sigma + lambda*I)*H*x) >= 0",
    ),
    (A + r"dim d ⊢ \sum_{i=1}^d \sum_{j=1}^d A_{ij} \ge 0", "sum(sum(coord(A*unit(j), i), j, 1, d), i, 1, d) >= 0"),
    (A + r"int t ;; A = A^\top ⊢ B_{t+1} = B_t + B_0 + A", "B[t + 1] == B[t] + B[0] + A"),
    (A + r"int t ⊢ A[t] \succeq A", "psd(A[t] - A)"),
    (r"mat A A_{12} ⊢ A_{12} \succeq A", "psd(A_12 - A)"),
    (A + r"A = A^\top ⊢ a_{ij} \le A_{\max}", "a_ij <= A_max"),
    # Bars beside a property that has a norm
    (N + r"fun f ;; smooth(f, L, N) ⊢ \|\nabla f(x)\|_* \le L\|x\|", "dual(N, grad(f, x)) <= L*N(x)"),
    (N + r"fun f ;; smooth(f, L, l2(1)) ⊢ \|g\|_* \le L\|x\|", "dual(N, g) <= L*N(x)"),
    (N + r"fun f ;; smooth(f, L) ⊢ \|g\|_{N,*} \le \|x\|_N + \|x\|", "dual(N, g) <= N(x) + norm(x)"),
    (N + r"real h ;; smooth(h, L) ⊢ \|g\|_* \le L\|x\|", "dual(N, g) <= L*N(x)"),
    # For all integers
    (r"int t ;; \eta_t = 1/t \quad \forall t \ge 1 ⊢ \eta_1 = 1", "eta[1] == 1"),
    (r"int t ;; c \ge 0 ⊢ all(implies(t >= 1, a_t <= 1/t), t)", "all(implies(t >= 1, a[t] <= 1/t), t)"),
    # Indices and coordinates
    (
        INT + r"⊢ \sum_{t=1}^T \sum_{i=1}^n p_{t,i} \ell_{t+1,i} \ge 0",
        "sum(sum(p[t, i]*ell[t + 1, i], i, 1, n), t, 1, T) >= 0",
    ),
    (INT + r"⊢ \sum_{i, j \in [n]} a_{ij} \ge a_{1,2}", "sum(sum(a[i, j], j, 1, n), i, 1, n) >= a[1, 2]"),
    (INT + r"⊢ \sum_{t=1}^T \mu_{A_t} \le T \mu^*", "sum(mu[A[t]], t, 1, T) <= T*mu_star"),
    (D + r"⊢ \|x\|^2 = \sum_{i=1}^d x_i^2", "norm(x)^2 == sum(coord(x, i)^2, i, 1, d)"),
    (D + r"⊢ |g_{t,i}| \le G \quad \forall i \in [d]", "forall(abs(coord(g[t], i)) <= G, i, 1, d)"),
    (D + r"⊢ g_{t,1} \le \|g_t\| + [x]_1 + (x - g)_d", "coord(g[t], 1) <= norm(g[t]) + coord(x, 1) + coord(x - g, d)"),
    (D + r"⊢ \|x_{t,T}\| \ge 0", "norm(x[t, T]) >= 0"),
    (D + r"fun f ⊢ \max_{1 \le i \le d} |\nabla_i f(x)| \ge 0", "max_over(abs(coord(grad(f, x), i)), i, 1, d) >= 0"),
    (D + r"fun f ⊢ \nabla f(x)_1 \ge 0", "coord(grad(f, x), 1) >= 0"),
    # Indicators and cases
    (
        INT + r"⊢ \mathbb{1}[a > 0] + \mathbf{1}\{A_T = k, b \ge 1\} \ge \mathbb{1}_{\{k \in [K]\}}",
        "indicator(a > 0) + indicator(and(A[T] == k, b >= 1)) >= indicator(1 <= k <= K)",
    ),
    ("⊢ 2 𝟙(a ≥ 0) b ≤ indicator(b ≠ 0)", "2*indicator(a >= 0)*b <= indicator(b != 0)"),
    (
        r"⊢ |a| = \begin{cases} a, & \text{if } a \ge 0, \\ -a & \text{otherwise}. \end{cases}",
        "abs(a) == cases(a >= 0, a, -a)",
    ),
    (
        r"⊢ s = \begin{cases} 1 & a > 0 \\ 0 & a = 0 \\ -1 & a < 0 \\ \end{cases}",
        "s == cases(a > 0, 1, cases(a == 0, 0, -1))",
    ),
    # Products and extrema
    (
        INT + r"⊢ c \prod_{i=1}^n (1 + a_i) \ge \prod_{i=1}^n a_i \prod_{i \in [n]} b_i",
        "c*prod(1 + a[i], i, 1, n) >= prod(a[i], i, 1, n)*prod(b[i], i, 1, n)",
    ),
    (
        INT + r"⊢ \max_{1 \le i \le n} a_i + \epsilon \ge \min_{i = 1, \dots, n} \{a_i\}",
        "max_over(a[i], i, 1, n) + epsilon >= min_over(a[i], i, 1, n)",
    ),
    (INT + r"⊢ \min_{t} r_t \le \frac1T \sum_{t=1}^T r_t", "min_over(r[t], t, 1, T) <= (1/T)*sum(r[t], t, 1, T)"),
    (
        K + r"⊢ f(x) - \inf_{z \in K} f(z) \le \sup_{x, y \in K} \|x - y\|",
        "f(x) - inf(f(z), z, K) <= sup(sup(norm(x - y), y, K), x, K)",
    ),
    (
        F + r"⊢ \sup_z \{ g^\top z - f(z) \} \ge \min_{z \in \mathbb{R}^d} z^\top g",
        "sup(dot(g, z) - f(z), z) >= inf(dot(z, g), z)",
    ),
    ("⊢ sup_a (a b − a²) = b²/4", "sup(a*b - a^2, a) == b^2/4"),
    (K + r"⊢ \underset{z \in K}{\min} f(z) \le 0", "inf(f(z), z, K) <= 0"),
    (K + r"⊢ x = \underset{z \in K}{\operatorname{argmin}} f(z)", "minimises(x, f, K)"),
    # Logic
    (
        K + r"⊢ f(\theta z) \ge 0, \forall z \in K, \theta > 0",
        "all(implies(and(z in K, theta > 0), f(theta*z) >= 0), z, theta)",
    ),
    (
        K + r"⊢ \forall x, y \in K: |f(x) - f(y)| \le G \|x - y\|",
        "all(implies(and(x in K, y in K), abs(f(x) - f(y)) <= G*norm(x - y)), x, y)",
    ),
    (K + r"⊢ f(z) \ge 0, \quad \forall z \in \mathbb{R}^n", "all(f(z) >= 0, z)"),
    (
        K + r"int T ⊢ \forall z \in K, t \in [T] \quad f_t(z) \le 1",
        "all(implies(z in K, forall(f[t](z) <= 1, t, 1, T)), z)",
    ),
    (r"⊢ a^2 \le a \text{ for all } a \in [0, 1]", "all(implies(0 <= a <= 1, a^2 <= a), a)"),
    (r"int n ⊢ a_n \ge 0 \quad \forall n \ge 1", "all(implies(n >= 1, a[n] >= 0), n)"),
    (INT + r"⊢ \exists t \in [T]: r_t \le 0", "exists(r[t] <= 0, t, 1, T)"),
    (K + r"⊢ ∃ z ∈ K: f(z) < 0", "not(all(implies(z in K, not(f(z) < 0)), z))"),
    (
        r"⊢ a > 0 \land b > 0 \implies a b > 0 \text{ or } \neg a = b",
        "implies(and(a > 0, b > 0), or(a*b > 0, not(a == b)))",
    ),
    (
        r"⊢ (a > 0) ∧ (b > 0) \iff \min(a, b) > 0",
        "and(implies(and(a > 0, b > 0), min(a, b) > 0), implies(min(a, b) > 0, and(a > 0, b > 0)))",
    ),
    (r"real h ⊢ (\forall a: h(a) \ge 0) \implies h(1) \ge 0", "implies(all(h(a) >= 0, a), h(1) >= 0)"),
]

REFUSED = [
    (r"vec w g ;; loss ell ⊢ \nabla_w \ell(w, \|w\|) = 0", "one argument varies or every w does"),
    (r"vec w g ;; loss ell ⊢ g \in \partial_w \ell(w, \|w\|)", "one argument varies or every w does"),
    (r"real h ;; \forall a \le b: h(a) \le h(b) ⊢ h(0) \le h(1)", "for every b too or for one b"),
    (r"vec x y z ;; fun f ;; f(x) \ne f(y) \quad \forall x \ne y ⊢ f(z) \ge 0", "for every y too or for one y"),
    (r"int t ⊢ \forall t \in [0, 1]: t^2 = t", "for whole numbers or for all reals"),
    (r"int t ⊢ \exists t \in (0, 1): t > 0", "for whole numbers or for all reals"),
    (r"vec x ⊢ \nabla f(x) = 0", "under 'functions'"),
    (r"vec x ⊢ f(x) \ge 0", "under 'functions'"),
    (F + r"⊢ \hat f(x) \ge 0", "two readings"),
    (F + r"⊢ f^2(x) \ge 0", "a power of the value or another function"),
    (F + r"⊢ f'(x) = 0", "a derivative or another function"),
    (F + r"⊢ \nabla^2 f(x) = 0", "no second derivatives"),
    (F + r"⊢ \partial f(x) = 0", r"only as in g \in \partial"),
    (F + r"⊢ \frac{\partial f}{\partial x} = 0", r"only as in g \in \partial"),
    (F + r"⊢ D f(x) \ge 0", "a product or a derivative"),
    (F + r"⊢ E f(x) \ge 0", "a product or an expectation"),
    (F + r"⊢ \Delta f(x) \ge 0", "a product or an increment"),
    (F + r"⊢ f_\mu(x) \ge 0", "'mu' is an index"),
    (F + r"⊢ \nabla_u f(x) = 0", "which argument varies"),
    (LOSS + r"⊢ \nabla \ell(w, z) = 0", "which argument varies"),
    (r"vec x ⊢ x \in K", "list K under 'sets'"),
    (K + r"⊢ x \in \mathcal{K}", "list K_cal under 'sets'"),
    (K + r"⊢ a \in K", "under 'vectors'"),
    (r"vec x ⊢ \Pi_K(x) = x", "two readings"),
    (K + r"⊢ K \subseteq K", "no operations on sets"),
    (K + r"⊢ |K| \ge 0", "no sizes of sets"),
    (F + r"⊢ f(x) \ge 0 \ \forall x \in \mathbb{R}^2", "for every d"),
    (F + r"⊢ f(x) \ge d \ \forall x \in \mathbb{R}^d", "under 'dimension'"),
    (F + r"y \in \mathbb{R}^m ⊢ x \in \mathbb{R}^n", "one dimension"),
    (N + r"⊢ \|x\| \ge 0", "the Euclidean norm or the norm N"),
    (r"vec g ⊢ \|g\|_* \ge 0", "under 'norms'"),
    (r"vec g ;; norm N M ⊢ \|g\|_* \ge 0", "name which"),
    (r"vec x ⊢ \|x\|_p \ge 0", "the subscript of a norm"),
    (A + r"⊢ \|A\| \ge 0", "no norms of matrices"),
    (A + r"⊢ \|x\|_{A^{-1}} \ge 0", "no inverses"),
    (A + "⊢ A^(-1)*x == y", "no inverses"),
    (A + "⊢ inv(A)*x == y", "no inverses"),
    (A + "⊢ trace(A) >= 0", "traces"),
    (A + "⊢ det(A) >= 0", "determinants"),
    (A + r"⊢ |A| \ge 0", "determinants"),
    (F + "⊢ integral(f(z), z) >= 0", "no integrals"),
    (F + "⊢ f(x) <= O(1/T)", "no O(·)"),
    (A + r"int T ⊢ A^T x = y", "a transpose or a power"),
    (A + r"⊢ A \succeq \mu I", "for the identity"),
    (A + r"⊢ A \succ 0", "no strict order"),
    (A + r"int i j ⊢ A_{ij} = 0", "an entry or one of a family"),
    (A + r"A = A^\top ⊢ A_{12} = A_{21}", "an entry or one of a family"),
    (A + r"⊢ A_{11} \ge 0", "an entry or one of a family"),
    (A + "⊢ A₁₂ = A₂₁", "an entry or one of a family"),
    (A + r"⊢ A_{i,j} = A_{j,i}", "an entry or one of a family"),
    (A + r"int j ⊢ A_{2j} = 0", "an entry or one of a family"),
    (A + r"⊢ A(t) \succeq A(0)", "A*t or one of a family"),
    (A + r"int t ;; C := A + B ⊢ C[t] \succeq C", "C*t or one of a family"),
    (A + r"⊢ (A)_{ij} = 0", "an entry or one of a family"),
    (A + r"⊢ [A B]_{12} = 0", "write coord((A*B)*unit(j), i)"),
    (A + r"A = A^\top ⊢ A_{ij} = A_{ji}", "an entry of A or a number of its own"),
    (A + r"A \succeq 0 ⊢ A_{ii} \ge 0", "an entry of A or a number of its own"),
    (A + r"C := A + B ⊢ C_{ij} \ge 0", "an entry of C or a number of its own"),
    (A + "A == transpose(A) ⊢ A_12 == A_21", "an entry of A or a number of its own"),
    (A + "A == transpose(A) ⊢ A[1, 2] == A[2, 1]", "an entry of A or one of a family"),
    (A + r"int i ;; A = 0 ⊢ A_i x = 0", "a row, a column or an entry or one of a family"),
    (N + r"fun f ;; smooth(f, L) ⊢ \|\nabla f(x) - \nabla f(g)\|_* \le L\|x - g\|", "as in smooth(f, L) or the norm N"),
    (N + r"fun f ;; lipschitz(f, G) ⊢ \|\nabla f(x)\|_* \le G", "or the dual of N; give lipschitz a last argument"),
    (N + r"fun f ;; set K ;; \|g\|_* \le \|x\| ⊢ strongly_convex(f, 1, K)", "give strongly_convex a last argument"),
    (N + r"r := \|x\| ;; \|g\|_* \le r ⊢ smooth(fn(dot(x, x), x), 2)", "give smooth a last argument"),
    (N + r"norm(x) <= 1 ⊢ \|g\|_* \|x\| \le \|g\|_*", "as in norm(x) or the norm N"),
    (N + r"set K ;; \|g\|_* \le 1 ⊢ \|\Pi_K(x) - \Pi_K(g)\| \le \|x - g\|", "write the subscript 2 or N"),
    ("int t ;; all(implies(t >= 1, a_t <= 1/t), t) ⊢ a_t <= 0", "one number for every t"),
    ("int t ;; r := a_t ⊢ all(r <= t, t)", "one number for every t"),
    ("int t ;; all(eta == 1/t, t) ⊢ eta == 2", "one eta for every t"),
    ("int t ;; vec x ;; all(and(eta > 0, eta == 1/t), x, t) ⊢ eta == 2", "one eta for every t"),
    (r"int t ;; \eta = 1/t \quad \forall t \ge 1 ⊢ \eta = 2", "one eta for every t"),
    (r"int t ;; a_t \ge 0 ⊢ \forall t \ge 1: a_t \ge 0", "for one t or for every t"),
    (r"r := a_{t} ;; S[t] := r ⊢ S_1 \le S_2", "one number for every t"),
    ("S[i, j] := a_ij ⊢ S[1, 2] == S[2, 1]", "'a_ij' has two readings"),
    ("⊢ sum(sum(a_ij, i, 1, 2), j, 1, 2) == 4*a_ij", "'a_ij' has two readings"),
    (A + r"A = 0 ⊢ A_{ij}^* = 0", "an entry of A or a number of its own"),
    ("S[t] := a_t ⊢ S[1] == S[2]", "one number for every t"),
    ("r := a_t ;; S[i, t] := r + i ⊢ S[1, 1] == S[1, 2]", "one number for every t"),
    ("int t ;; h(t) := a_t + t ⊢ h(2) == h(1) + 1", "one number for every t"),
    ("h(s) := a_t*s ⊢ sum(h(1), t, 1, 2) == 2*h(1)", "one number for every t"),
    ("real h_t ⊢ sum(h_t(1), t, 1, 2) == 2*h_t(1)", "one function for every t"),
    (D + r"⊢ x_1 = g_1 \land \|x\| = \|g\|", "a coordinate"),
    (D + r"⊢ x_{t,1} = g_{t,1}", "a vector with two indices or a coordinate"),
    (r"vec x ⊢ \mathbf{1}(x) = 1", "no vector of ones"),
    (r"⊢ \mathbb{1}[0 < a, b < 1] = 1", "bounds on both names"),
    (r"⊢ s = \begin{cases} 1 & a > 0 \\ -1 & a < 0 \end{cases}", "may leave something out"),
    (INT + r"⊢ \prod_{i=1}^n a_i b \ge 0", "with the rest outside"),
    (INT + r"⊢ \max_{i \in [n]} a_i / b \ge 0", "with the rest outside"),
    (INT + r"⊢ \prod_{i=1}^n a_i + 1 \ge 0", "prod(a[i] + 1, i, 1, n)"),
    (INT + r"⊢ c - \max_{i \in [n]} a_i + b \ge 0", "max_over(a[i] + b, i, 1, n)"),
    (INT + r"⊢ \min_{i \in [n]} \sum_{t=1}^T a_{t,i} + b \ge 0", "sum(a[t, i] + b, t, 1, T)"),
    (F + r"⊢ \sup_z g^\top z - f(z) \ge 0", "sup(dot(g, z) - f(z), z)"),
    (r"⊢ \max_{0 \le a \le 1} a(1 - a) \ge 0", "for all reals"),
    (INT + r"⊢ \min_t r_t \le 1", "over a range that is understood"),
    (INT + r"⊢ \min_t r_t \le \sum_{t=1}^T r_t + \sum_{t=0}^T r_t", "over a range that is understood"),
    (K + r"⊢ \min_x f(x) \le 0", "over all vectors or over K"),
    (K + r"⊢ f(x) \le 0 \ \forall x", "all vectors or those in K"),
    (K + r"⊢ \|\arg\min_{z \in K} f(z)\| \ge 0", "only as a whole side"),
    (r"⊢ n^2 \ge n \quad \forall n \ge 0", "for whole numbers or for all reals"),
    (F + r"⊢ \forall x: f(x) \le L_x", "one number or one for each x"),
    (r"⊢ a \ge 0 ∨ b \ge 0", "'or' or the max of two numbers"),
    (r"⊢ a + \theta b, \theta \in [0, 1]", "each relation by itself"),
    (r"⊢ a \wedge b \le a", r"write \min or \max"),
    (r"⊢ a > 0 \land b > 0 \lor c > 0", "use brackets"),
    (r"⊢ a > 0 \implies b > 0 \implies c > 0", "use brackets"),
    (r"real h ⊢ \forall a: h(a) \ge 0 \implies h(1) \ge 0", "only a part"),
    (K + r"f(z) \le L, \forall z \in K, L > 0 ⊢ L > 1", "a condition on the claim's own L"),
    (D + r"⊢ \sum_{i=1}^d x_i^t \ge 0", "a power or an iterate's coordinate"),
    (D + r"⊢ \sum_{i=1}^d x_i \le \|x_t\|", "a coordinate or one of a sequence of vectors"),
    (r"vec x ;; norm N M ⊢ \|x\| \le \|x\|_N", "the Euclidean norm or the norm M"),
    (INT + r"r_t \ge 0, t \in [T] ⊢ \min_t r_t \ge 0", "over a range that is understood"),
    (INT + r"⊢ a_{t,i} > 0 \ \forall t \in [T] \ \exists i \in [n]", "put the quantifiers first"),
    (INT + r"⊢ a_{i,j} > 0 \ \forall k \le i, j \le n", "a quantifier needs"),
]


@pytest.mark.parametrize(("text", "expected"), READ, ids=[text.rpartition("⊢")[2] for text, _ in READ])
def test_it_is_read_and_the_reading_is_reported(text, expected):
    claim, readings = read(fields := table(text))
    assert claim.fields.show == expected
    assert (fields["show"], expected) in readings


@pytest.mark.parametrize(
    "text",
    [
        A + "⊢ A[1, 2] == A[2, 1]",
        A + "psd(A) ⊢ A_max >= coord(A*unit(2), 1)",
        A + "all(norm(A*z) <= A_op*norm(z), z) ⊢ A_lo <= A_op",
        N + "fun f ;; smooth(f, L) ⊢ dual(N, g) <= N(x) + norm(x)",
        "int t ;; all(implies(t >= 1, a[t] == c/t), t) ⊢ a[1] == c",
        "int t n ;; all(implies(t == n, c == t), t) ⊢ c == n",
        "all(implies(t >= 1, a_t <= t), t) ;; all(c*t == 0, t) ⊢ c <= a_t",
        "S[i] := a[i] + c_in ⊢ S[1] == S[2]",
        "S[t] := a[t] + a_0 + b_s ⊢ S[1] == S[2]",
    ],
)
def test_plain_core_syntax_is_read_as_it_stands(text):
    claim, readings = read(fields := table(text))
    assert (claim.table, readings) == (fields, [])


@pytest.mark.parametrize(("text", "cause"), REFUSED, ids=[text.rpartition("⊢")[2] for text, _ in REFUSED])
def test_it_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError) as caught:
        read(table(text))
    assert cause in caught.value.cause


@pytest.mark.parametrize(
    "written",
    [
        "(" * 20 + "a > 0" + r" \iff a > 0)" * 20,
        "(" * 25 + "A" + ")^2" * 25 + r" \succeq 0",
        r"\left\|" * 22 + "x" + r"\right\|_A x" * 22 + " = x",
        r"\mathbb{1}[n \in \arg\min_{i \in [n]} " * 15 + "a_i" + "]" * 15 + " > 0",
        r"\neg " * 2000 + "a > 0",
    ],
    ids=["iff", "squares", "norms", "minimisers", "denials"],
)
def test_work_is_bounded(written):
    with pytest.raises(InputError, match="past the limit"):
        read(table(f"{A} int n ⊢ {written}"))


def test_the_manual_is_true():
    page = (Path(__file__).parents[2] / "docs" / "notation.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([^`]*)` \| `([^`]*)` \|$", page.split("## Functions")[1].split("##")[0], re.M)
    declared = "vec x y z g w ;; fun f ;; real h ;; loss ell ;; set K ;; mat A ;; dim d ;; int t T n arm ⊢ "
    assert len(rows) == 20
    assert [translate(table(declared + written)).table["show"] for written, _ in rows] == [core for _, core in rows]


def test_declarations_and_keys_are_spelt_as_formulas_are():
    fields = {
        "id": "c",
        "integers": ["T"],
        "vectors": [r"\mathbf{x}", r"\mathbf{y}"],
        "functions": {r"\ell_t": "vector -> real", "ψ": "vector -> real"},
        "sets": [r"\mathcal{X}"],
        "matrices": [r"\Sigma"],
        "dimension": r"\nu",
        "define": {r"D_\psi(\mathbf{x}, \mathbf{y})": r"\psi(\mathbf{x}) - \psi(\mathbf{y})"},
        "show": r"\sum_{t=1}^T \ell_t(\Sigma \mathbf{x}) \le \nu D_\psi(\mathbf{x}, \Pi_\mathcal{X}(\mathbf{y}))",
        "example": {r"\psi(\mathbf{x})": r"\|\mathbf{x}\|^2", r"\Sigma": [[r"\frac12"]]},
    }
    core = read(fields)[0].table
    assert [*core["functions"], *core["sets"], core["dimension"]] == ["ell", "psi", "X_cal", "nu"]
    assert core["define"] == {"D_psi(x, y)": "psi(x) - psi(y)"}
    assert core["example"] == {"psi(x)": "norm(x)^2", "Sigma": [["1/2"]]}
    assert core["show"] == "sum(ell[t](Sigma*x), t, 1, T) <= nu*D_psi(x, proj(X_cal, y))"
