"""A formula is read as its author meant it, or refused with its readings. Plain neighbours of each are still read."""

import tracemalloc

import pytest

from o2b_ref.audit.json_report import audit_as_json
from o2b_ref.audit.single import audit_one
from o2b_ref.claims.translation import translate
from o2b_ref.errors import InputError


def table(text):
    """`a; b ⊢ c`, where `int T` and `vec w g` among the assumptions declare names."""
    before, _, show = text.rpartition("⊢")
    parts = [part.strip() for part in before.split(";") if part.strip()]
    return {
        "id": "c",
        "show": show.strip(),
        "assume": [part for part in parts if part[:4] not in ("int ", "vec ")],
        "integers": [name for part in parts if part[:4] == "int " for name in part.split()[1:]],
        "vectors": [name for part in parts if part[:4] == "vec " for name in part.split()[1:]],
    }


def verdict(text):
    each = table(text)
    audit = audit_one(each, seconds=30, strict=True)
    return audit_as_json(audit)["claims"][0]


READ = [
    ("int T; 0 < x <= pi; x > e ⊢ sum(a_s, t, 1, T) <= b_t", "sum(a_s, t, 1, T) <= b_t"),
    ("int T ⊢ r_{T+1} = r_T+1", "r[T + 1] == r[T] + 1"),
    ("η > 0 ⊢ log(η)^2 ≥ 0", "log(eta)^2 >= 0"),
    (r"\kappa = L/\mu ⊢ \kappa(L + 1) \ge \kappa", "kappa*(L + 1) >= kappa"),
    (r"x > 0; x^a = y ⊢ x^{ab} = (y)^b + a", "x^(a*b) == y^b + a"),
    # The reach of an index
    (r"int T; c = t \eta_t, \ t \in [T]; b \le 1/t, \ t \in [T] ⊢ c \le T", "c <= T"),
    (r"int T; 1 \le t \le T ⊢ \sum_{t=1}^T w_{opt} \le T v_{\mathrm{tail}}", "sum(w_opt, t, 1, T) <= T*v_tail"),
    (r"int T t; a_t \le B, \ t = 1, \dots, T; 1 \le t \le T; b = a_t ⊢ b \le B", "b <= B"),
    (r"int t; \eta = 1/t ⊢ \sum_{s=1}^t (\eta) + a_t = 1 + a_t", "sum(eta, s, 1, t) + a[t] == 1 + a[t]"),
    (r"x \le 2 x \tag{since $x \ge 0$}", "x <= 2*x"),
    # Bold and arrows
    (r"|\vec u \cdot \vec v| = |\vec u| |\vec v|", "abs(dot(u, v)) == norm(u)*norm(v)"),
    (r"(\mathbf{u} \cdot \mathbf{v})^2 = |\mathbf{u}|^2", "dot(u, v)^2 == norm(u)^2"),
    (r"|𝐮 ⋅ v⃗| \le |{\bf w}| |\overrightarrow{a}| + |\vec F|", "abs(dot(u, v)) <= norm(w)*norm(a) + norm(F)"),
    (r"|\boldsymbol{\mathit{x}}| = |\boldsymbol{\mathit{\widehat{x}}}|", "norm(x) == norm(x_hat)"),
    (r"\bm{\theta}^T \mathbf{x_t} = \hat{\pmb y}^\top \bm\theta", "dot(theta, x_t) == dot(y_hat, theta)"),
    (r"\mathbf{x}_{t+1} - \mathbf{x}_t \ne \mathbf{0}", "x_t_plus_1 - x_t != 0"),
    (r"vec X ⊢ |\mathbf{X}| \ge 0", "norm(X) >= 0"),
    # Capitals that are shown to be numbers
    (r"vec x y; L > 0 ⊢ \|L x - L y\| = L \|x - y\|", "norm(L*x - L*y) == L*norm(x - y)"),
    (r"vec x g ⊢ \|x - \frac1L g\| \ge 0", "norm(x - (1/L)*g) >= 0"),
    (r"vec x; \eta L \le 1 ⊢ \|(1 - \eta L) x\| \ge 0", "norm((1 - eta*L)*x) >= 0"),
    (r"vec x; \mu > 0; L = 2\mu ⊢ \|L x\| \ge 0", "norm(L*x) >= 0"),
    (r"vec x y; \|y\|^2 \le G^2 ⊢ x^\top G y = G x \cdot y", "dot(x, G*y) == dot(G*x, y)"),
    (r"vec x; int T ⊢ \|T x\| \ge C x^\top x", "norm(T*x) >= C*dot(x, x)"),
    (r"vec x; int t; A_t \ge 1 ⊢ \|A_t x\| \ge 0", "norm(A[t]*x) >= 0"),
    # Superscripts
    (r"int T; 0 < \gamma < 1 ⊢ \gamma^T R \le R", "gamma^T*R <= R"),
    (r"int T ⊢ (1 - \mu/L)^T D \le D", "(1 - mu/L)^T*D <= D"),
    (r"vec x x^*; int k ⊢ \|x^{k+1} - x^*\| \le \|x^0 - x^{(k)}\|", "norm(x[k + 1] - x_star) <= norm(x[0] - x[k])"),
    (r"int k; 0 < x \le 1 ⊢ x^{k+1} \le x^k", "x^(k + 1) <= x^k"),
    (r"int n ⊢ (x y)^n = x^n y^n + (z)^n + w^{2n}", "(x*y)^n == x^n*y^n + z^n + w^(2*n)"),
    (r"int n ⊢ (1 - x)\sum_{k=0}^n x^k = 1 - x^{n+1}", "(1 - x)*sum(x^k, k, 0, n) == 1 - x^(n + 1)"),
    (r"x \ne 0 ⊢ x^0 = 1", "x^0 == 1"),
    (r"(x)^+ y + [1 - z]^{+} \ge x^{-1} + e^-x + 10^-3", "max(x, 0)*y + max(1 - z, 0) >= x^(-1) + e^(-x) + 10^(-3)"),
    (r"(1 - z)^+ - z >= 0", "max(1 - z, 0) - z >= 0"),
    (r"x_* - x >= 0", "x_star - x >= 0"),
    (r"\eta^* > 0 ⊢ \eta^* x \le C' \sqrt{T}", "eta_star*x <= C_prime*sqrt(T)"),
    # Subscripts
    (
        r"x_{t+1} = x_{1+t} + x_{t+2-1} + x_{-1+t} + x_{2-1}",
        "x_t_plus_1 == x_t_plus_1 + x_t_plus_1 + x_t_minus_1 + x_1",
    ),
    (r"int n; a_1 \le 1; n = 1 ⊢ a_n \le 1", "a[n] <= 1"),
    (r"t \ge 1 ⊢ \eta_t = \eta_0 / \sqrt t", "eta_t == eta_0/sqrt(t)"),
    (r"vec w g; int T ⊢ \sum_{t=1}^T g_t \cdot (w_t - w) \le 1", "sum(dot(g[t], w[t] - w), t, 1, T) <= 1"),
    (r"vec x_t x y ⊢ \sum_{t=1}^2 x_t \cdot y = x \cdot y", "sum(dot(x[t], y), t, 1, 2) == dot(x, y)"),
    (r"int T k; 1 \le k < T ⊢ a_t \ge 1 \ \forall t = k + 1, \dots, T", "forall(a[t] >= 1, t, k + 1, T)"),
    (r"int n ⊢ \sum_{t \in \{n, \dots, 2n\}} t \ge \sum_{t=1}^0 t", "sum(t, t, n, 2*n) >= sum(t, t, 1, 0)"),
    # Letters that also name operators
    (r"E > 0 ⊢ E x \le \Delta^2 + \Delta x", "E*x <= Delta^2 + Delta*x"),
    ("int t ⊢ E[t + 1] <= E[t] + sum(P[s], s, 1, t) + E[0]", "E[t + 1] <= E[t] + sum(P[s], s, 1, t) + E[0]"),
    ("V[t] >= a[k] + E[floor(x)] ⊢ P*E >= 0", "P*E >= 0"),
    (r"\sqrt{d n} + d \log x \le [a + b] c", "sqrt(d*n) + d*log(x) <= (a + b)*c"),
    (r"int n ⊢ \sum_{i=1}^n \left[\frac{x_i^p}{c}\right] \le \delta' n", "sum(x[i]^p/c, i, 1, n) <= delta_prime*n"),
    (r"\eta^* G^2 T \ge \mathrm{e}^x - e^{t+1} + e^t", "eta_star*G^2*T >= e^x - e^(t + 1) + e^t"),
    (r"int T ⊢ a_{2t} \ge L_{min}, \quad t = 1, \dots, T", "forall(a[2*t] >= L_min, t, 1, T)"),
    (r"K \ge 1; T \ge 1 ⊢ \sqrt{KT} \le T(T+1) - T(T-1)", "sqrt(K*T) <= T*(T + 1) - T*(T - 1)"),
    (r"vec g ⊢ \|\eta \cdot g\| \ge (1 - p)^t q", "norm(eta*g) >= (1 - p)^t*q"),
    (r"x \ge e ⊢ a~=~b", "a == b"),
    (
        r"|\mathcal{H}| \ge 2 ⊢ \log |\mathcal{H}| \le |e^x| + x^{\prime\prime}",
        "log(abs(H_cal)) <= abs(e^x) + x_prime_prime",
    ),
    (r"int T ⊢ \log T \sum_{t=1}^T a_t \le \log \frac1c \log T", "log(T)*sum(a[t], t, 1, T) <= log(1/c)*log(T)"),
    (r"int T; a_1 > 0 ⊢ a_t \le 1, \ t \in [T]", "forall(a[t] <= 1, t, 1, T)"),
    (r"\text{gap} \ge 0 ⊢ 0 \le (x)(y) \, \text{gap}", "0 <= x*y*gap"),
    (r"int T t_0; t_0 \le T ⊢ a_t \ge 0 \ \forall t = t_0, \dots, T", "forall(a[t] >= 0, t, t_0, T)"),
    (r"int T ⊢ a_t \ge 0 \ \forall t = \lceil T/2 \rceil, \dots, T", "forall(a[t] >= 0, t, ceil(T/2), T)"),
    (r"y = \log(e + x) ⊢ \ln 2 \sum_{i=1}^2i \le \pi - 1", "log(2)*sum(i, i, 1, 2) <= pi - 1"),
    ("x^2/2 + η_t + 1 ≤ e^x/2", "x^2/2 + eta_t + 1 <= e^x/2"),
    (r"\eta > 0; 0 \le \theta \le \pi ⊢ \eta (x - y) \le e_k e^x + h (1 + h)", "eta*(x - y) <= e_k*e^x + h*(1 + h)"),
    (r"i \ge 1 ⊢ 1 + 2i \ge a", "1 + 2*i >= a"),
    (r"vec x; A > 0 ⊢ \|A x\| = A \|x\|", "norm(A*x) == A*norm(x)"),
    (r"vec x y; L > 0 ⊢ \langle L x, y \rangle = \langle x, L y \rangle", "dot(L*x, y) == dot(x, L*y)"),
    (r"vec x; 0 < M \le 1 ⊢ \|M x\| \le \|2 \times x\| \times \eta", "norm(M*x) <= norm(2*x)*eta"),
    ("vec g ⊢ √a+√b + √n + 1 ≥ e − x + ‖g‖ ∗ ‖g‖*c", "sqrt(a) + sqrt(b) + sqrt(n) + 1 >= e - x + norm(g)*norm(g)*c"),
    (r"\log(1 + x) (2 y) \ge \log\left[\frac1x\right] - [a - b]", "log(1 + x)*(2*y) >= log(1/x) - (a - b)"),
    (r"e \le x \le 10; |y| \le \pi ⊢ x > 2", "x > 2"),
    ("x <= 2e-1 + y/(5e-3)", "x <= 2e-1 + y/(5e-3)"),
    # Labels and displays
    (r"a \overset{(a)}{\le} b \stackrel{\text{(ii)}}{=} c \overset{\eqref{x}}< d \tag{1}", "a <= b == c < d"),
    (r"\[\begin{aligned} a &\le b \nonumber \\ &\overset{(1)}{=} c. \tag*{(*)} \end{aligned}\]", "a <= b == c"),
    (r"\begin{eqnarray*} a &\leq& b \end{eqnarray*}", "a <= b"),
]

REFUSED = [
    # Core names that look like something else
    ("int T; forall(eta_t == 1/sqrt(t), t, 1, T) ⊢ sum(eta[t], t, 1, T) <= sqrt(T)", "write eta[...] for an element"),
    ("int T ⊢ sum(eta_t*g[t], t, 1, T) == eta_t*sum(g[t], t, 1, T)", "write eta[...] for an element"),
    ("int T ⊢ sum(w_t_star, t, 1, T) <= T*w_t_star", "write w[...] for an element"),
    ("int T; forall(eta == 1/sqrt(t), t, 1, T) ⊢ sum(eta, t, 1, T) <= sqrt(T)", "or a sequence"),
    ("int T; eta == 1/sqrt(t) ⊢ sum(eta*g[t], t, 1, T) == eta*sum(g[t], t, 1, T)", "or for every t"),
    ("0 < e <= eps ⊢ eps^2 >= eps", "the constant or a variable"),
    ("e > 0; abs(x - y) <= e ⊢ abs(x - y) <= e^2", "the constant or a variable"),
    ("0 <= pi <= 4 ⊢ pi*(1 - pi) <= 0", "the constant or a variable"),
    # Unicode, where only the limits of a sum have braces
    ("int T ⊢ ∑_{t=1}^T (r_t+1 - r_t) ≥ 0", "_{t} or _{t+1}"),
    ("int T ⊢ ∑_{t=1}^{T} (r_t+1 - r_t) ≥ T^{1/2}", "_{t} or _{t+1}"),
    ("int T; η > 0 ⊢ ln(1+η)^T ≤ η T", "log(1 + eta)^T or log((1 + eta)^T)"),
    # A name that is given in terms of its bracket's letter
    (r"int t; \eta = \frac{1}{\lambda t} ⊢ \eta(t+1) \ge \eta", "a value of the function"),
    (r"int t; \eta = 1/t; \eta = c ⊢ \eta(t+1) \ge \eta", "a value of the function"),
    (r"int T; G\sqrt{T} = R ⊢ R(2T) \ge 2 R", "a value of the function"),
    (r"m = C/\epsilon^2 ⊢ m(\epsilon/2) \le m", "a value of the function"),
    (r"\sigma = \frac{1}{1+e^{-x}} ⊢ \sigma(-y) \le 0", "a value of the function"),
    (r"\sigma = \frac{1}{1+e^{-x}} ⊢ \sigma(-x) = 1 - \sigma", "a value of the function"),
    # Labels as superscripts
    (r"\mu > 0; \mu^{lb} = \mu - c ⊢ \mu^{lb} > 0", "part of a name"),
    (r"x > 0; x^{lb} \le x \le x^{ub} ⊢ x^{lb} > 0", "part of a name"),
    (r"\mu > 0; \mu^l = \mu - c ⊢ \mu^l > 0", "part of a name"),
    # The reach of an index
    (r"int T; \eta = 1/\sqrt{t}, \quad t = 1, \dots, T ⊢ \sum_{t=1}^T \eta \le \sqrt{T}", "or a sequence"),
    (r"int T; \eta = 1/\sqrt{v_t} ⊢ \sum_{t=1}^T \eta g_t = \eta \sum_{t=1}^T g_t", "or for every t"),
    (r"int T t; 1 \le t \le T; \eta = 1/t ⊢ \sum_{t=1}^T \eta = T/t", "or for every t"),
    (r"int T s; 1 \le s < T ⊢ \sum_{t=T}^{s} a_t = 0", "it counts down"),
    (r"vec x; int n k; \|x_i\| \le 1, \quad i = 1, \dots, n ⊢ \|x^{(k)}\| \le 1", "or of another one"),
    (r"vec w; w^{(1)} = \frac12 (w_1 + w_2) ⊢ w_1 = w_2", "or of another one"),
    (r"int H ⊢ \sum_{h=1}^H N_{hsa} r_h = N_{hsa} \sum_{h=1}^H r_h", "a comma between two indices"),
    (r"int n ⊢ \sum_{i=1}^n x_{\mathrm{ij}} = n x_{\mathrm{ij}}", "a comma between two indices"),
    (r"int T; \eta = 1/\sqrt{t} ⊢ \sum_{t=1}^T \eta g_t = \eta \sum_{t=1}^T g_t", "or for every t"),
    (r"int T; eta <= 1/t ⊢ \sum_{t=1}^T \eta = T \eta", "or for every t"),
    (r"int T; \eta t = 1; \sum_{t=1}^T \eta \le 1 ⊢ T \eta \le 1", "or for every t"),
    (r"int T s; s = t + 1; \eta = 1/s ⊢ \sum_{t=1}^T \eta = T \eta", "or for every t"),
    (r"int T t; a_t \ge 0 ⊢ sum(a[t], t, 1, T) >= 0", "or for every t"),
    (r"int n j ⊢ \sum_{i=1}^n \sum_{j=1}^n (a_i - b_j) + c_j^2 \ge 0", "after the sum over j or one inside it"),
    (r"int T t ⊢ \sum_{t=1}^T (a_t - b_t) + c - g_t^2 \le 0", "after the sum over t or one inside it"),
    (r"int T t ⊢ \sum_{t=1}^T a_t + \eta_t \sum_{s=1}^T b_s \le 0", "after the sum over t or one inside it"),
    (r"x \le y \tag{if $x<0$} ⊢ x \le y", "may be a condition"),
    (r"X \le 1 \tag*{\text{a.s.}} ⊢ X \le 2", "may be a condition"),
    (r"y - \hat{y} = e ⊢ y \ge \hat{y}", "the constant or a variable"),
    # Matrices
    (r"vec x y ⊢ \langle A x, y \rangle = \langle x, A y \rangle", "a number or a matrix"),
    (r"vec x y ⊢ x^\top A y = y^\top A x", "a number or a matrix"),
    (r"vec x ⊢ x^T A x \ge 0", "a number or a matrix"),
    (r"vec x y ⊢ A x \cdot y \le x \cdot A y", "a number or a matrix"),
    (r"vec x ⊢ \|(I - \eta H) x\| \le \|x\|", "a number or a matrix"),
    (r"vec x ⊢ \|\Sigma^{1/2} x\| \ge 0", "a number or a matrix"),
    (r"vec x; A B = B A ⊢ A B x = B A x", "a number or a matrix"),
    (r"vec x; \mu I \le A ⊢ \|A x\| \ge \mu \|x\|", "a number or a matrix"),
    (r"vec x; |A| \le 1 ⊢ \|A x\| \le \|x\|", "a number or a matrix"),
    (r"vec x; int t; A > 0 ⊢ \|A_t x\| \ge 0", "a number or a matrix"),
    (r"\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}", "a vector or a matrix"),
    (r"\begin{pmatrix} a \end{pmatrix} = 0", "under 'matrices'"),
    (r"A \succeq 0", "under 'matrices'"),
    (r"\mathrm{tr} A \ge 0", "traces"),
    (r"vec x y; A^2 = 1 ⊢ \langle A x, y \rangle = 0", "a number or a matrix"),
    (r"vec x; \mu I_d \le H \le L I_d ⊢ \|H x\| \ge 0", "a number or a matrix"),
    (r"vec x; \mathrm{Id} \ge A ⊢ \|A x\| \ge 0", "a number or a matrix"),
    (r"vec x; \Sigma > 0 ⊢ x^\top \Sigma x \ge 0", "a number or a matrix"),
    (r"vec x ⊢ \|(1 - \eta A) x\| \ge 0", "a number or a matrix"),
    (r"\sum_{i=1}^3 x_{i1} = 0", "a comma between two indices"),
    (r"\sum_{i=1}^2 x_{1i} = 0", "a comma between two indices"),
    (r"\sum_{i=1}^2 x_{ijk} = 0", "a comma between two indices"),
    (r"int k \ell ⊢ n_{k\ell} = n_{\ell k}", "a comma between two indices"),
    ("int i j ⊢ aᵢⱼ = aⱼᵢ", "a comma between two indices"),
    (r"vec x y; A > 0 ⊢ (x^\top A y)(x^\top y) \ge 0", "a number or a matrix"),
    (r"vec x; A > 0; B > 0 ⊢ \langle A x, B x \rangle \ge 0", "a number or a matrix"),
    (r"vec x; A \ge B > 0 ⊢ \|A x\| \ge \|B x\|", "a number or a matrix"),
    (r"vec x y; H > 0 ⊢ \langle H x - H y, x - y \rangle^2 = \|H x - H y\|^2 \|x - y\|^2", "a number or a matrix"),
    (r"vec x; G > 0 ⊢ (x^\top G x)(x^\top G^{-1} x) = \|x\|^4", "a number or a matrix"),
    (r"vec x y; L \ge 0 ⊢ (x^\top L y)(x^\top y) \ge 0", "a number or a matrix"),
    (r"A A^{-1} = I", "for the identity"),
    # Vectors
    (r"\mathbf a^\top \mathbf b \times \mathbf c = \mathbf c", "a cross product"),
    (r"vec u ⊢ u \times v = v \times u", "a cross product"),
    (r"\omega > 0 ⊢ |\omega \times \mathbf r| = \omega |\mathbf r|", "a cross product"),
    ("vec g h ⊢ ‖g‖∗ − ‖h‖ ≤ 0", "a dual norm"),
    ("vec g x ⊢ ‖g‖∗‖x‖ = ‖x‖∗‖g‖", "a dual norm"),
    ("vec x ⊢ ‖x‖p ≤ ‖x‖q", "another norm"),
    (r"vec x y; int t ⊢ x^T \cdot y \le x^t \cdot y", "a transpose or an iterate"),
    (r"vec w ⊢ |w \cdot x| = \|w\| |x|", "a multiple or an inner product"),
    (r"|\mathbf{e}|^2 > 7", "e names a constant"),
    (r"\vec{u} \times \vec{v} = \vec{v} \times \vec{u}", "no cross product"),
    (r"\mathbf{1} \cdot \mathbf{x} = 0", "no vector of ones"),
    (r"vec w g; int d ⊢ \sum_{i=1}^d w_i \cdot g_i = \langle w, g \rangle", "or a coordinate"),
    (r"\mathbf{w}_1 \cdot \mathbf{g}_1 \le \|\mathbf{w}\| \|\mathbf{g}\|", "or a coordinate"),
    (r"x_1^2 \le \|\mathbf{x}\|^2", "a coordinate"),
    (r"int d ⊢ \sum_{i=1}^d w_i g_i = w \cdot g", "w*g or an inner product"),
    (r"int d ⊢ \sum_{i=1}^d x_i^2 = |x|^2", "the length of a vector"),
    (r"vec w ⊢ |\bar w \cdot \hat w| \le |\bar w| |\hat w|", "an inner product"),
    (r"vec w ⊢ |w^*| = |w|", "a number or a vector"),
    (r"|\mathcal{A} + \mathcal{B}| \ge 1", "the size of a set"),
    (r"vec x; x_1 > 0 ⊢ x_1 \le \|x\|", "or a coordinate"),
    (r"vec x; 0 < H \le L ⊢ \|(I - \eta H) x\| \le \|x\|", "a number or a matrix"),
    (r"vec x; A > 0 ⊢ \langle A^{-1} x, x \rangle \ge 0", "a number or a matrix"),
    (r"vec x ⊢ \|\Sigma x\| \ge 0", "a number or a matrix"),
    (r"\vec x = \mathbf{x}", "one name or two"),
    (r"\mathrm{R} = R", "one name or two"),
    # Superscripts
    (r"int T; T \ge 1 ⊢ w^T g = g^T w", "a transpose"),
    (r"(w-u)^T (w-u) \ge 0", "a transpose"),
    (r"int T ⊢ (A B)^T = A^T B^T", "a transpose"),
    (r"x' y = y' x", "an inner product"),
    (r"z^* z \ge 0", "an inner product"),
    (r"x > 0; y < 0 ⊢ x^+ y \ge 0", "max(x, 0) or the next iterate"),
    ("x^+ - x >= 0", "max(x, 0) or the next iterate"),
    (r"(x)^- \ge 0", "max(-x, 0) or min(x, 0)"),
    ("x^- + 1 >= 0", "max(-x, 0) or min(x, 0)"),
    (r"int k; 0 < x^k \le 1; x^0 > 0; x^1 > 0; k \ge 1 ⊢ x^{k+1} \le x^k", "a power or an iterate"),
    (r"int k; x > 0 ⊢ |x^k - x| \le |x^0 - x|", "a power or an iterate"),
    (r"x^{k+1} = x^k - \eta (x^k - x); \eta > 0 ⊢ x \ge 0", "a power or an iterate"),
    (r"R \ge 0 ⊢ R^{\mathrm{UCB}_1} \ge 0", "part of a name"),
    (r"x^L \le x \le x^U", "part of a name"),
    (r"\mathbf{x}^2 \ge 0", "a power of the vector's norm or an iterate"),
    (r"int k; x^{k-1/2} \ge 1 ⊢ x^{k+1/2} \ge 1", "a power or an iterate"),
    (r"int k ⊢ |e^{k+1}| \ge |e^k|", "a power or an iterate"),
    (r"(x-y)^t (x-y) \ge 0", "a transpose"),
    (r"x > 0; y > 0 ⊢ (x-y)^T (x-y) \ge 0", "a transpose"),
    (r"int T; p \ge 0; q \ge 0 ⊢ p^T q = q^T p", "a transpose"),
    ("f∗ − f ≤ 0", "a starred name"),
    ("f* - f <= 0", "a starred name"),
    (r"A^\pi = Q^\pi - V^\pi ⊢ A^\pi \ge 0", "part of a name"),
    (r"V^\mu \ge 0", "part of a name"),
    (r"int k ⊢ e^{(k+1)} \ge e^{(k)}", "e^(k + 1) or e[k + 1]"),
    (r"int k; e^{k+1} \le \rho e^k ⊢ \rho \ge 0", "a power or an iterate"),
    ("x∗y ≥ 0", "a starred name"),
    ("e−x ≤ 1", "a difference or a power"),
    ("x ≤ 10−3", "a difference or a power"),
    ("√n+1 − √n = 1", "√(n)+1 or √(n+1)"),
    ("√2 log T ≤ 1", "or sqrt(2*log(T))"),
    (r"\log (1+x)(1+y) \ge 0", "or log((1 + x)*(1 + y))"),
    (r"\log (1+x)/(1+y) \ge 0", "or log((1 + x)/(1 + y))"),
    ("1/(2e-1) > 1", "2*10^(-1) or 2*e - 1"),
    (r"int n ⊢ \sum_{k=1}^n \left[\frac nk\right] = \sum_{k=1}^n \frac nk", "its integer part"),
    (r"int n ⊢ \sum_{k=1}^n \{n/k\} \le n", "its fractional part"),
    (r"x > 0 ⊢ x [\frac1x] = 1", "its integer part"),
    ("[x + 1] − 1 = x", "its integer part"),
    ("(1 + i)(1 − i) = 2", "no complex numbers"),
    ("i² = −1", "no complex numbers"),
    (r"Re\, z \le |z|", "not an operation"),
    (r"P_n \ell^2 \ge (P_n \ell)^2", "for an expectation"),
    (r"d(X Y) = X\,dY + Y\,dX", "a differential"),
    (r"|y - \hat y| \le e ⊢ y \le \hat y + 3", "the constant or a variable"),
    (r"e \le \epsilon ⊢ \epsilon > 2", "the constant or a variable"),
    # Subscripts and ranges
    (r"B_t^2 \le t \quad \forall 0 \le t \le 1", "for all reals"),
    (r"a_1 \le 1; n = 1 ⊢ a_n \le 1", "two names, or one element"),
    (r"a_1 <= 1; n == 1 ⊢ a_n \le 1", "two names, or one element"),
    (r"s = t + 1 ⊢ x_s = x_{t+1}", "two names, or one element"),
    (r"i = j ⊢ a_{ij} = a_{ji}", "two names, or one element"),
    (r"a_{ij} = a_{i,j}", "two names, or one element"),
    (r"x_{(1)} \le x_2", "an order statistic"),
    (r"int t ⊢ z_{t + 1/2} \le z_t", "half steps"),
    (r"int t ⊢ a_{t'} \le a_t", "'t_prime' is an index"),
    (r"int t T; a_t \ge 0 ⊢ \sum_{t=1}^T a_t \ge 0", "for one t or for every t"),
    (r"int T k; 1 \le k < T ⊢ a_t \ge 1 \quad \forall t = T, \dots, k", "counts down"),
    (r"int T k ⊢ a_t \ge 1 \quad \forall t = T, \dots, k", "counts down"),
    (r"int n ⊢ a_t \ge 1 \quad \forall t = 0, \dots, -n", "counts down"),
    (r"int n ⊢ a_t \ge 1 \quad \forall t = 2n, \dots, n", "counts down"),
    (r"int k; k < 9 ⊢ a_t \ge 1 \quad \forall t = 9, \dots, k", "counts down"),
    (r"int T ⊢ \sum_{t=T}^{1} t = 0", "counts down"),
    # Expectations, probabilities and other operators
    ("E[X] == 0 ⊢ X^2 >= X", "for an expectation"),
    ("E[X^2] >= E[X]^2", "for an expectation"),
    ("int t ⊢ E_t[g[t]] >= 0", "for an expectation"),
    ("Var[X] >= 0", "for a variance"),
    ("P[A] <= 1", "for a probability"),
    ("f[x] == 0 ⊢ x^2 >= x", "the value of a function"),
    (r"E X^2 \ge (E X)^2", "for an expectation"),
    (r"E|X| \ge |EX|", "for an expectation"),
    (r"E(X + Y) = E X + Y", "for an expectation"),
    (r"E\left[X^2\right] \ge 0", "for an expectation"),
    (r"P(A) \le 1", "for a probability"),
    (r"\mathbb{P}(A) \le 1", "for a probability"),
    (r"\mathrm{Var}\, X \ge 0", "for a variance"),
    (r"R = \mathcal{O}(\sqrt T)", "no O(·)"),
    (r"\int_0^1 x = 1", "no integrals"),
    (r"\frac{\Delta y}{\Delta x} = \frac yx", "an increment"),
    (r"dy = 2x\,dx", "a differential"),
    (r"\Sigma x_i \ge 0", "a summation"),
    (r"\text{sign}\,x \le 1", "not an operation"),
    (r"\frac{TP}{TP+FP} \le 1", "the one name TP"),
    ("x ~= 0 ⊢ x^2 > 0", "about equal"),
    (r"x \le 1 \quad -1 \le x", "a wide space"),
    (r"\pi \in [0, 1] ⊢ \pi (1 - \pi) \ge 0", "the constant or a variable"),
    (r"e > 0 ⊢ e^2 \ge e", "the constant or a variable"),
    (r"\eta > 0 ⊢ \eta(t+1) \ge \eta(t-1)", "at a step"),
    (r"P_n f^2 \ge (P_n f)^2", "for an expectation"),
    (r"x \in (-\infty, \infty)", "says nothing"),
    (r"[np] \ge np", "its integer part"),
    (r"[x + 1/2] = x + 1/2", "its integer part"),
    (r"\log \frac12 \sum_{i=1}^2 e^{x_i} \le 0", "or log((1/2)*sum("),
    (r"\ln \frac1c \exp(x) \ge -1", "or log((1/c)*exp(x))"),
    (r"\exp \lambda \sum_{i=1}^2 x_i > 0", "or exp(lambda*sum("),
    (r"|e| \le 1 ⊢ e^2 \le 1", "the constant or a variable"),
    (r"a b \le \frac{a^2+b^2}{2} \ (\text{Young})", "a label or a remark"),
    (r"a b \le \frac{a^2+b^2}{2} \; (i)", "a label or a remark"),
    ("2ab ≤ a² + b²    (2a)", "a label or a remark"),
    (r"x \le y \ \text{whp}", "a label or a remark"),
    (r"\Delta(x y) = x \Delta y + y \Delta x", "an increment"),
    (r"Pf^2 \ge (Pf)^2", "for an expectation"),
    (r"|e^{\mathrm{i} t}| = 1", "no complex numbers"),
    (r"[x + 1/2] - x = 1/2", "its integer part"),
    (r"y = a x + b + e ⊢ y > a x + b", "the constant or a variable"),
    (r"\pi a + (1 - \pi) b \ge b", "the constant or a variable"),
    ("log(1−δ)⁻¹ < 0", "log(1 - delta)^(-1) or log((1 - delta)^(-1))"),
    (r"\log N^{-1} \sum_{i=1}^2 x_i < 0", "or log(N^(-1)*sum("),
    (r"\exp(x-2)^2 < 1", "exp(x - 2)^2 or exp((x - 2)^2)"),
    ("T^-1/2 ≤ 1/T", "^{-1} or ^{-1/2}"),
    ("√x = x^1/2", "^{1} or ^{1/2}"),
    ("η_t+1 ≥ η_t", "_{t} or _{t+1}"),
    ("int n ⊢ ∑_{i=1}^2n i = 3n", "^{2} or ^{2n}"),
    (r"x \le 1 \;\; -1 \le x", "a wide space"),
    ("a ≤ b    c ≤ d", "a wide space"),
    (r"(3.1) \ x \ge 2x", "the formula's number"),
    (r"\mathrm{var}(X+Y) = \mathrm{var}\,X + 1", "for a variance"),
    ("V(X+Y) = V X + V Y", "for a variance"),
    (r"\frac1n [nt] = t", "its integer part"),
    (r"n > 0 ⊢ n^{-1} [nt] = t", "its integer part"),
    (r"[\sqrt{n}]^2 = n", "its integer part"),
    (r"e^{i\pi} > 0", "no complex numbers"),
    (r"\theta > 0 ⊢ |\theta - \theta^0| \le 1", "a power or an iterate"),
    (r"ϵ > 0 ⊢ \varepsilon > 0", "one name or two"),
    (r"x_{t,-1} = x_{t-1}", "cannot be part of a name"),
    (r"0 \le \hat\pi \le 1 ⊢ |\hat\pi - \pi| \ge 1", "the constant or a variable"),
    (r"|e| \le \epsilon ⊢ e \ge 0", "the constant or a variable"),
    (r"\epsilon \le \pi \le 1 - \epsilon ⊢ \epsilon \le 1", "the constant or a variable"),
    (r"0 \le \ell \le 1 ⊢ \ell(y - \hat y) \le y - \hat y", "a value of the function"),
    ("(n+1)!=2(n+1)", "a factorial"),
    ("int n ⊢ ∑_{i=1}^n pi ≥ n", "a Greek letter or p[i]"),
    (r"int n ⊢ \sum_{i=1}^n x_{\mathit{i}} = 0", "a label or an index"),
    (r"(a + ib)(a - ib) \le a^2", "no complex numbers"),
    (r"e^{j\omega} > 0", "no complex numbers"),
    (r"vec x y; \Sigma > 0 ⊢ x^\top \Sigma y = 0", "a number or a matrix"),
    (r"y = \beta x + \sigma e ⊢ y \ge \beta x", "the constant or a variable"),
    (r"|\Sigma + \Lambda| \le 1", "a determinant"),
    (r"(A + \lambda I) B = B (A + \lambda I)", "for the identity"),
    (r"int t; 0 \le \theta \le 1 ⊢ |\theta^t - \theta| \le 1", "a power or an iterate"),
    (r"[x] = x", "its integer part"),
    (r"e = x - y ⊢ x > y", "the constant or a variable"),
    (r"\max(1,000, x) \le 10", "more digits"),
    (r"n!=n \cdot 2", "a factorial"),
    (r"y = \begin{cases} 1 & x > 0 \\ 0 \end{cases}", "a value, & and its condition"),
    (r"X \overset{d}{=} Y", "may change what = means"),
    (r"X \overset{(d)}{=} Y", "may change what = means"),
    (r"\underbrace{a}_{b} \le 1", "a brace with its note"),
]


@pytest.mark.parametrize(("written", "read"), READ)
def test_read_as_meant(written, read):
    assert translate(table(written))[0]["show"] == read


@pytest.mark.parametrize(("written", "cause"), REFUSED)
def test_refused_with_its_cause(written, cause):
    with pytest.raises(InputError) as caught:
        translate(table(written))
    assert cause in caught.value.cause


def test_a_one_step_claim_keeps_its_counterexample():
    assert verdict(r"int t; a_{t+1} = a_t/2 ⊢ a_{t+1} \le a_t")["verdict"] == "refuted"


@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        (r"\alpha + \frac{1}{2} \le §\|x\| + 1", "under 'vectors'"),
        (r"vec u ⊢ 0 \le \eta \sqrt{y + §\lfloor u \rfloor}", "does not apply to a vector"),
    ],
)
def test_an_error_in_the_translation_points_into_the_source(marked, cause):
    with pytest.raises(InputError) as caught:
        verdict(marked.replace("§", ""))
    assert cause in caught.value.cause
    assert caught.value.text[caught.value.offset :] == marked.partition("§")[2]


def test_a_real_command_is_not_taken_for_a_slip():
    for command in (r"\item", r"\mathop", r"\quadrant", r"\hspace", r"\pdv"):
        with pytest.raises(InputError) as caught:
            translate(table(f"{command} x < 1"))
        assert caught.value.cause == f"unknown command '{command}'; write a macro out"


def test_a_bold_name_is_defined_as_a_vector():
    claim = table(r"|\mathbf{d}| \ge 0")
    assert translate(claim | {"define": {r"\mathbf{d}": r"\mathbf{x} - \mathbf{y}"}})[0]["vectors"] == ["x", "y"]
    with pytest.raises(InputError, match="defined as a number"):
        translate(claim | {"define": {"d": "x - y"}})


def test_a_defined_name_does_not_hide_an_expectation():
    assert translate(table("int t ⊢ E[k] >= 0") | {"define": {"k": "2*t"}})[0]["show"] == "E[k] >= 0"
    with pytest.raises(InputError, match="for an expectation"):
        translate(table("E[Y] >= 0") | {"define": {"Y": "X^2"}})


@pytest.mark.parametrize(
    ("written", "right"),
    [
        (r"|\vec u \cdot \vec v| = |\vec u| |\vec v|", "refuted"),
        (r"(\mathbf{u} \cdot \mathbf{v})^2 \le |\mathbf{u}|^2 |\mathbf{v}|^2", "proved"),
        (r"x_{t+1} = x_{1+t}", "proved"),
    ],
)
def test_the_verdict_is_about_what_was_meant(written, right):
    assert verdict(written)["verdict"] == right


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        (r"n > 0; a_n = n - 1 ⊢ a_n \ge 0", "n is a subscript, and may be meant as an integer"),
        (r"a_1 \le 1; 1 \le n \le 1 ⊢ a_n \le 1", "a_n and a_1 differ at one index"),
    ],
)
def test_a_counterexample_must_also_be_one_for_a_sequence(written, reason):
    undeclared = verdict(written)
    assert undeclared["verdict"] == "unknown"
    assert reason in undeclared["reason"]
    assert verdict(f"int n; {written}")["verdict"] == "proved"


@pytest.mark.parametrize(
    "written",
    [
        r"int t T; a_{t+1} \le a_t; T \ge 1 ⊢ a_T \le a_0",
        r"int t; t \ge 1; \eta_t = 1/\sqrt t ⊢ \eta_{t+1} \le \eta_t",
        r"int t; t \ge 0; a_0 = 1; a_{t+1} = a_t/2 ⊢ a_t \le 1",
        r"int t T; R \le \sum_{t=1}^T a_t; a_t \le G; T \ge 1 ⊢ R \le G T",
        r"int t n; \sum_{j=1}^n p_j = 1; p_t \ge 0; 1 \le t \le n ⊢ p_t \le 1",
        r"int t; t \ge 2; \gamma_t = \eta_{t-1}/\eta_t; \eta_t = 1/t ⊢ \gamma_t \ge 1",
        r"int t; vec x; t \ge 0; \|x^{t+1}\| \le \|x^t\| ⊢ \|x^t\| \le \|x^0\|",
        r"int t u s; |x_t - x_u| \le D ⊢ |x_{s+1} - x_s| \le D",
        r"int t; t \ge 1; a[t] = 1/t ⊢ a[t+1] \le a[t]",
    ],
)
def test_a_rule_without_its_range_gets_no_counterexample(written):
    found = verdict(written)
    assert found["verdict"] == "unknown"
    assert "may be meant for every t" in found["reason"]


@pytest.mark.parametrize(
    "fields",
    [
        {"assume": [r"T \ge 1", r"a_t \le G"], "define": {"V": r"\sum_{t=1}^T a_t"}, "show": r"V \le G T"},
        {"assume": [r"a_t \le 1"], "define": {r"\eta_t": "1/t"}, "show": r"a_{\max} \le 1"},
        {"assume": [r"a_t \le 1"], "define": {"c": "t + 1"}, "show": r"a_{\max} \le 1"},
        {"step": [{"show": r"a_t \le G", "cite": "fact"}], "show": r"\sum_{t=1}^T a_t \le G T"},
    ],
)
def test_a_definition_or_a_citation_hides_no_missing_range(fields):
    assert "may be meant for every t" in translate(table("int t T ⊢ 0 = 0") | fields).subscripts.objection({})


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"define": {"r": "y_t - p"}, "show": "sum(r, t, 1, 2) == 2*r"}, "write y[...] for an element"),
        ({"define": {r"\sigma": r"\frac{1}{1+e^{-x}}"}, "show": r"\sigma(-x) \le 0"}, "a value of the function"),
    ],
)
def test_a_defined_name_is_judged_by_what_it_stands_for(fields, cause):
    with pytest.raises(InputError) as caught:
        translate(fields)
    assert cause in caught.value.cause


def test_a_conclusion_has_the_index_of_the_names_that_it_uses():
    claim = table(r"int t; a_t \ge 0 ⊢ d \ge 0") | {"define": {"c": r"\frac{a_t}{2}", "d": "c - 1"}}
    assert translate(claim).subscripts.objection({}) == ""


def test_a_latin_key_defines_a_sequence_just_if_it_depends_on_its_index():
    claim = table(r"int t ⊢ a_{t+1} \le a_t")
    assert translate(claim | {"define": {"a_t": "1/t"}})[0]["define"] == {"a[t]": "1/t"}
    assert translate(table(r"\mu_0 \le \mu_n") | {"define": {r"\mu_n": "1"}})[0]["show"] == "mu_0 <= mu_n"


@pytest.mark.parametrize("key", ["r_t", "r_{t}", "r[t]"])
def test_the_index_of_a_key_is_an_index_in_its_definition(key):
    claim = table(r"int T; b_1 > 0 ⊢ \sum_{t=1}^T r_t = T r_1") | {"define": {"a_t": "2*b_t", key: "a_t - c"}}
    core = translate(claim)[0]
    assert (core["define"], core["assume"]) == ({"a[t]": "2*b[t]", "r[t]": "a[t] - c"}, ["b[1] > 0"])


@pytest.mark.parametrize(
    ("definition", "summand", "cause"),
    [
        ({"r": "x_{t+1} - x_t"}, "r", "'t' is an index of the sequence"),
        ({"r": "y_t - p_t"}, "r", "'t' is an index of the sequence"),
        ({"r_t": "a_t_hat - y"}, "r_t", "unexpected '_hat'"),
        ({"x_T": "0"}, "x_t", "the whole sequence or one element"),
        ({r"\eta_T": "1/T"}, r"\eta_t", "the whole sequence or one element"),
        ({"L_f": "2 c"}, "L_t", "the whole sequence or a labelled constant"),
        ({r"\mu_*": "1"}, r"\mu^*", "one name or two"),
        ({r"\varepsilon": "1"}, r"\epsilon", "one name or two"),
        ({"y": r"\beta x + e"}, "y", "the constant or a variable"),
    ],
)
def test_a_definition_hides_no_second_reading(definition, summand, cause):
    with pytest.raises(InputError) as caught:
        translate(table(rf"int T ⊢ \sum_{{t=1}}^T {summand} = 0") | {"define": definition})
    assert cause in caught.value.cause


@pytest.mark.parametrize(
    ("residual", "cause"), [(r"\hat{y}_t - y_t", "'t' is an index"), ("y_{ict}", "a comma between")]
)
def test_a_definition_keeps_its_index_under_a_core_sum(residual, cause):
    with pytest.raises(InputError, match=cause):
        translate(table("int T ⊢ sum(delta^2, t, 1, T) == T*delta^2") | {"define": {r"\delta": residual}})


def test_a_counterexample_with_whole_indices_stands():
    assert verdict(r"t \ge 1; \eta_0 = 1; \eta_t = \eta_0 / t ⊢ \eta_t \ge 1")["verdict"] == "refuted"


@pytest.mark.slow
def test_a_long_chain_of_definitions_takes_memory_in_proportion():
    def peak(count):
        chain = {f"d{i + 1}": f"d{i} + y{i} + {count}" for i in range(count)}  # no text is in a cache
        tracemalloc.start()
        try:
            translate({"define": chain, "show": f"sum(d{count}*a[t], t, 1, 2) >= 0"})
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(1200) < 8 * peak(300)
