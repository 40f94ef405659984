"""LaTeX and Unicode for means, variances, probabilities, filtrations and independence."""

import random
import re
from pathlib import Path

import pytest

from o2b_ref.errors import InputError
from o2b_ref.kernel.terms import TRUTH
from o2b_ref.language.elaborator import parse
from o2b_ref.language.typesetting.boxes import latex
from o2b_ref.language.typesetting.terms import Typesetter
from o2b_ref.language.written import as_written
from tests.language.test_notation_functions import read, table
from tests.sphinx.test_probability import canonical

R = "rand X Y Z ;; int t s T n ;; "
V = "vec x g u ;; fun f ;; rand x g ;; int t T ;; "
EVENTS = R + r"A := X > 1 ;; B := \{Y \le 0\} ;; "
MEAN = [
    *(r"\mathbb{E}[X]", r"\mathbb E [X]", r"\mathbb{E}(X)", r"\mathbb{E}\{X\}", r"\mathbb{E} X", r"\mathbb{E}{[X]}"),
    *(r"\mathbf{E}[X]", r"\mathrm{E}\,[X]", r"\operatorname{E}[X]", r"\operatorname*{E}[X]", r"\mathsf{E} X", "𝔼[X]"),
    *(r"{\mathbb{E}}\left[ X \right]", r"\mathop{\mathbb{E}}\Big[X\Big]", r"{\bf E}[X]", r"{\rm E} X", r"\E[X]"),
    *("E[X]", "E(X)", r"E\left(X\right)", r"\mathbb{E}{X}", r"\mathds{E}[X]", r"\text{E}[X]"),
]
GIVEN = [
    *(r"\mathbb{E}[X \mid \mathcal{F}_t]", r"\mathbb{E}[X | \mathcal{F}_{t}]", r"\mathbb{E}_t[X]", r"\mathbb{E}_t X"),
    *(r"\mathbb{E}\left[X \,\middle|\, \mathcal{F}_t\right]", r"\mathbb{E}\big[X \big| \mathscr{F}_t\big]", "𝔼ₜ[X]"),
    *(r"\mathbb{E}\left[\left. X \right| \mathcal{H}_t\right]", r"\mathbb{E}\left[X \left| {\cal F}_t \right.\right]"),
    *("𝔼[X | ℱₜ]", "E[X | F_t]", "E_t[X]", "E(X, t)", r"\mathbb{E}(X \vert \mathcal G_t)", r"{\mathbb{E}}_{t}[X]"),
]
CHANCE = [
    *(r"\Pr(X > 1)", r"\Pr[X > 1]", r"\Pr\{X > 1\}", r"\mathbb{P}(\{X > 1\})", "ℙ(X > 1)", "P(X > 1)", "P[X > 1]"),
    *(r"\mathbf{P}\left\{X > 1\right\}", r"\mathrm{Prob}(X > 1)", r"\mbox{Pr}\left[X > 1\right]", "Pr(X > 1)"),
]
VARIANCE = [
    *(r"\operatorname{Var}(X)", r"\mathrm{Var}[X]", r"\mathbb{V}[X]", r"\mathbb{V}\mathrm{ar}(X)", "Var(X)", "𝕍(X)"),
    *(r"\text{Var}\, X", r"\mathbf{Var}[X]", r"\mbox{\bf Var}\left[X\right]", r"\mathrm{var}(X)", r"\Var(X)"),
]
READ = [
    *((R + f"⊢ {text} ≤ c", "E(X) <= c") for text in MEAN),
    *((R + f"⊢ {text} ≤ c", "E(X, t) <= c") for text in GIVEN),
    *((R + f"⊢ {text} ≤ c", "P(X > 1) <= c") for text in CHANCE),
    *((R + f"⊢ {text} ≤ c", "Var(X) <= c") for text in VARIANCE),
    # How far a mean reaches
    (R + r"⊢ \mathbb{E} X^2 \ge (\mathbb{E} X)^2", "E(X^2) >= E(X)^2"),
    (R + r"⊢ \mathbb{E}[X^2] \ge \mathbb{E}[X]^2", "E(X^2) >= E(X)^2"),
    (R + r"⊢ \mathbb{E} X Y - \mathbb{E} X \mathbb{E} Y + c = 0", "E(X*Y) - E(X)*E(Y) + c == 0"),
    (R + r"⊢ Z + 2 \mathbb{E} X / c \ge \mathbb{E}|X| \cdot c", "Z + 2*E(X)/c >= E(abs(X))*c"),
    (R + r"⊢ \mathbb{E} \mathbb{E}_t X = \mathbb{E}_t X \mathbb{E}_t Y", "E(E(X, t)) == E(X, t)*E(Y, t)"),
    (R + r"⊢ \log \mathbb{E} e^{\lambda X} \le \mathbb{E}[X] Y", "log(E(e^(lambda*X))) <= E(X)*Y"),
    (R + r"⊢ \mathbb{E}[X - Y \mid \mathcal{F}_{t-1}]^2 \le \Pr(X > 0)^2", "E(X - Y, t - 1)^2 <= P(X > 0)^2"),
    (R + r"⊢ \mathbb{E}[|X| | \mathcal{F}_t] \ge |\mathbb{E}[X|\mathcal{F}_t]|", "E(abs(X), t) >= abs(E(X, t))"),
    (
        R + r"⊢ \mathbb{E}[X; X > 1] \le \mathbb{E}[X \mathbb{1}\{X > 1\}]",
        "E(X*indicator(X > 1)) <= E(X*indicator(X > 1))",
    ),
    *((R + rf"⊢ X = Y \tag{{{note}}}", "X == Y") for note in ("3.1", "a", "by Jensen", "Lemma 2", "Cauchy-Schwarz")),
    (R + "⊢ (E(X + Y))^2 ≤ E(X + Y)*Z", "E(X + Y)^2 <= E(X + Y)*Z"),
    (
        R + r"⊢ \mathbb{E} \sum_{i=1}^n X_i = \sum_{i=1}^n \mathbb{E} X_i",
        "E(sum(X[i], i, 1, n)) == sum(E(X[i]), i, 1, n)",
    ),
    (R + r"⊢ \sum_{t=1}^T \mathrm{Var}_{t-1} X_t \ge 0", "sum(Var(X[t], t - 1), t, 1, T) >= 0"),
    (R + r"⊢ \operatorname{Cov}(X, Y + 1) = 0", "E((X - E(X))*(Y + 1 - E(Y + 1))) == 0"),
    (R + r"⊢ \mathrm{Cov}_t(X, Y) = 0", "E((X - E(X, t))*(Y - E(Y, t)), t) == 0"),
    (V + r"⊢ \mathbb{E} f(x_T) - f(u) \le \mathbb{E} \|g_t\|^2", "E(f(x[T])) - f(u) <= E(norm(g[t])^2)"),
    (
        V + r"⊢ \mathbb{E}[||g_t||^2 | \mathcal{F}_t] \le \mathbb{E}[\|g_t\|^2]^{1/2}",
        "E(norm(g[t])^2, t) <= E(norm(g[t])^2)^(1/2)",
    ),
    (V + r"⊢ \mathbb{E}[g_t]^\top u = \mathbb{E} g_t^\top u", "dot(E(g[t]), u) == E(dot(g[t], u))"),
    (V + r"⊢ \mathbb{E}_t[g_t] \in \partial f(x_t)", "subgradient(E(g[t], t), f, x[t])"),
    # Events
    (R + r"⊢ \Pr(X > 1, |Y| \le 2 \mid \mathcal{F}_t) \ge 0", "P(and(X > 1, abs(Y) <= 2), t) >= 0"),
    (R + r"⊢ \Pr(X > 1 \text{ and } Y > 1) \le \Pr_t(X > 1)", "P(and(X > 1, Y > 1)) <= P(X > 1, t)"),
    (R + r"⊢ \Pr(\{X > 1\} \cup \{Y > 1, Z > 1\}) \ge 0", "P(or(X > 1, and(Y > 1, Z > 1))) >= 0"),
    (EVENTS + r"⊢ \Pr(A \cap B^c) \le \mathbb{E}[\mathbb{1}_A]", "P(and(A, not(B))) <= E(indicator(A))"),
    (R + r"⊢ \Pr\Big(\bigcup_{i=1}^n \{X_i > 1\}\Big) \ge 0", "P(exists(X[i] > 1, i, 1, n)) >= 0"),
    (R + r"⊢ \Pr(\exists t \in [T]: Y \le 1, X_t \ge Y) \ge 0", "P(exists(and(Y <= 1, X[t] >= Y), t, 1, T)) >= 0"),
    (
        R + r"⊢ \Pr(X_t \ge a, Y_t \le b \text{ for some } t \in [T]) \ge 0",
        "P(exists(and(X[t] >= a, Y[t] <= b), t, 1, T)) >= 0",
    ),
    (R + r"⊢ \Pr(\exists t \le T: \sum_{s=1}^t X_s > a) \ge 0", "P(exists(sum(X[s], s, 1, t) > a, t, 1, T)) >= 0"),
    (R + r"forall(X[t] >= 0, t, 0, T) ⊢ \Pr(\max_{t \le T} X_t > a) \ge 0", "P(max_over(X[t], t, 0, T) > a) >= 0"),
    # Relations
    (R + r"⊢ X \perp Y", "independent(X, Y)"),
    (V + r"⊢ g_t \perp\!\!\!\perp x_t", "independent(g[t], x[t])"),
    (R + r"⊢ \mathcal{F}_{t-1} ⫫ X_t", "independent(X[t], past(t - 1))"),
    (R + r"⊢ X + Y \text{ is independent of } \mathcal{F}_t", "independent(X + Y, past(t))"),
    (R + r"⊢ X_1, X_2, \dots, X_n \text{ are independent}", "independent(X[i], i, 1, n)"),
    (R + r"⊢ independent(2 X_i, i, 1, n) \land known(Y^{2}, t)", "and(independent(2*X[i], i, 1, n), known(Y^2, t))"),
    (R + r"⊢ X, Y \text{ are independent}", "independent(X, Y)"),
    (R + r"⊢ X \overset{d}{=} -X", "same_law(X, -X)"),
    (R + r"⊢ X \stackrel{\mathcal{D}}{=} Y", "same_law(X, Y)"),
    (R + r"⊢ X_t \text{ is } \mathcal{F}_t\text{-measurable}", "known(X[t], t)"),
    (
        R + r"⊢ X_t \text{ is $\mathcal{F}_{t-1}$-measurable} \quad \forall t \in [T]",
        "forall(known(X[t], t - 1), t, 1, T)",
    ),
    (R + r"⊢ X is \mathcal{F}_t-measurable", "known(X, t)"),
    (EVENTS + r"⊢ A \in \mathcal{F}_t", "known(indicator(A), t)"),
    (R + r"⊢ |X| \le b \quad \text{a.s.}", "abs(X) <= b"),
    # Names
    (r"rand \xi_t \hat\mu ;; int t ⊢ \mathbb{E}[\xi_{t+1} \hat\mu] = 0", "E(xi[t + 1]*mu_hat) == 0"),
    (r"rand X ⊢ \mathbb{E}[X_1 + X_2] = X^*", "E(X[1] + X[2]) == X_star"),
    (r"rand X_1 X_2 ⊢ \mathbb{E}[X_1 + X_2] = 0", "E(X_1 + X_2) == 0"),
    (r"vec g ;; rand g_t ;; int t ⊢ \mathbb{E} g_t = 0", "E(g[t]) == 0"),
    (R + r"E > 0 ⊢ \mathbb{E}[X] \le E (a + b)", "E(X) <= E*(a + b)"),
    (R + r"⊢ \Pr(X = n) \le P[n]", "P(X == n) <= P[n]"),
    (R + r"E(X + Y) == 0 ⊢ \mathrm{E}[X] \le E(Y)", "E(X) <= E(Y)"),
]
REFUSED = [
    # Nothing is random
    *((f"⊢ {text} ≤ c", "'random'") for text in (*MEAN[:3], "E(X + 1)", r"\mathrm{E}[X]", "Var(X + 1)", "P(x + 1)")),
    *((f"⊢ {text} <= c", "'random'") for text in ("E(X + 1)", "Var(X + 1)", "P(x + 1)", "P(x > 1)", r"\Pr(X > 1)")),
    (r"⊢ P(X \ge 1) \le c", "'random'"),
    (r"⊢ X \perp Y", "'random'"),
    # How far a mean reaches
    *((R + f"⊢ {text} = 0", "a macro that takes") for text in (r"\E{X}^2", r"\Var{X}^2", r"\E{X}Y")),
    (R + "⊢ E(X - a)^2 = 0", "outside the mean or inside it"),
    (R + r"⊢ {\mathbb{E}(X - a)}^2 = 0", "braces do not show"),
    (R + r"⊢ \mathbb{E}(\sum_{i=1}^2 X_i) Y = 0", "outside the mean or inside it"),
    (R + r"⊢ \mathbb{E}\{X - a\}(Y - b) = 0", "outside the mean or inside it"),
    (R + r"⊢ \mathbb{E}(1/n) \sum_{i=1}^n X_i = 0", "outside the mean or inside it"),
    (R + r"⊢ \operatorname{Var}(1/n) \sum_{i=1}^n X_i = 0", "outside the mean or inside it"),
    (R + r"⊢ \Pr(-1 < X, Y < 1) = 0", "bounds on both names"),
    (R + r"⊢ X \ge 0 \implies \mathbb{E}[X] \ge 0", "at one outcome or at every outcome"),
    (R + r"⊢ \mathbb{E}[X^2] = 0 \iff X = 0", "at one outcome or at every outcome"),
    *((R + rf"⊢ X = Y \tag{{{note}}}", "tag") for note in ("with prob. 1/2", "in dist.", "stochastically", "on $A$")),
    (R + "⊢ E(X − a)^2 ≤ 0", "outside the mean or inside it"),
    (R + r"⊢ \mathbb{E}(aX)(bY) \ge 0", "outside the mean or inside it"),
    (R + r"⊢ \mathbb{E}(\sum_{i=1}^2 X_i)(\sum_{j=1}^2 X_j) \ge 0", "outside the mean or inside it"),
    (R + r"⊢ \Pr(\bigcup_{t=1}^2 \{X_t > 0\} \cap \{Y_t > 0\}) \le c", "outside the range or inside it"),
    (R + r"⊢ \Pr(X_t > 0, t \le T) \le c", "the range of an index"),
    (R + r"E \ge 1 ⊢ E[X + Y] \le 1", "a probability or a product"),
    *((R + rf"⊢ \mathbb{{E}}[X + {name}] = 0", "a random value or a constant") for name in ("X''", r"\hat{\bar X}")),
    *((R + rf"⊢ X = Y \tag{{{note}}}", "tag") for note in ("in expectation", "in distribution", "whp", "on average")),
    (R + r"⊢ \mathbb{E}(X - a)^2 \ge 0", "outside the mean or inside it"),
    (R + r"⊢ \mathbb{E}[X Y]^2 \ge 0", "outside the mean or inside it"),
    (R + r"⊢ \mathbb{E}\{X + a\}\{Y - b\} = 0", "factor is outside the mean"),
    (R + r"⊢ \mathbb{E}(X)^+ \ge 0", "outside the mean or inside it"),
    (R + r"⊢ \mathbb{E}(X - a)(Y - b) = 0", "factor is outside the mean"),
    (R + r"⊢ \mathbb{E} X Y + Z = 0", "term is outside the mean"),
    (R + r"W := 2*X ⊢ \mathbb{E} X - W = 0", "term is outside the mean"),
    (R + r"⊢ \mathbb{E} X / Y = 0", "factor is outside the mean"),
    (R + r"⊢ \mathbb{E} X \cdot Y = 0", "factor is outside the mean"),
    (R + r"⊢ \mathbb{E} X \mathbb{E}_t Y = 0", "factor is outside the mean"),
    (R + r"⊢ \sum_{i=1}^n \mathbb{E} X_i / Y = 0", "factor is outside the mean"),
    (R + r"⊢ 1/\mathbb{E} X a = 0", "of the first factor"),
    (R + r"⊢ \mathrm{Var}\, X / n = 0", "of the first factor"),
    (R + r"⊢ \mathrm{Var}\, a X = 0", "of the first factor"),
    (R + r"⊢ \Pr X > 0", "in brackets"),
    (R + r"⊢ E X^2 \ge 0", "a product or an expectation"),
    # What a mean is over, or given
    *((R + rf"⊢ \mathbb{{E}}_{below}[X] = 0", "over one variable") for below in ("Z", "{X,Y}", "n", "0", r"\theta")),
    (r"rand X i ;; int i t ⊢ \mathbb{E}_{i_t}[X] = 0", "over one variable"),
    (r"rand X t ;; int t ⊢ \mathbb{E}_t[X] = 0", "over one variable"),
    (R + r"⊢ \mathbb{E}_{z \sim D}[X] = 0", "no named distributions"),
    (R + r"⊢ \mathbb{E}^\pi[X] = 0", "only a time"),
    (R + r"⊢ \hat{\mathbb{E}}[X] = 0", "over a sample"),
    (r"rand X ⊢ \mathbb{E}_t[X] = 0", "list it under 'integers'"),
    *(
        (R + rf"⊢ \mathbb{{E}}[X {bar} {y}] = 0", "condition only on")
        for bar in ("|", r"\mid")
        for y in ("Y", "Y > 0", "Y, Z")
    ),
    (R + r"⊢ \mathbb{E}[X \mid \mathcal{F}_t, Y] = 0", "condition only on"),
    (R + r"⊢ \Pr(X > 0 | |Y| > 1) = 0", "condition only on"),
    (R + r"⊢ \Pr(X > 0 \mid \mathcal{E}_t) = 0", "condition only on"),
    (R + r"⊢ X \perp Y \mid Z", "condition only on"),
    (R + r"⊢ (X \mid \mathcal{F}_t) = 0", "condition only on"),
    (R + r"⊢ \mathbb{E}[|X|\mathcal{F}_t] = 0", "a filtration is no value"),
    (R + r"⊢ \mathbb{E}[X \mid \mathcal{F}] = 0", "takes a time"),
    (R + r"⊢ \mathbb{E}[X \mid \mathcal{F}_t^n] = 0", "takes a time"),
    (R + r"⊢ \mathbb{E}_s[X \mid \mathcal{F}_t] = 0", "two conditions"),
    (r"rand X \tau ;; int \tau ⊢ \mathbb{E}[X \mid \mathcal{F}_\tau] = 0", "stopping times"),
    (R + r"X \in \mathcal{F}_t ⊢ \mathbb{E}[X \mid \mathcal{G}_t] = X", "one filtration or two"),
    (R + r"⊢ \mathbb{E}[X] = \mathbf{E}[X]", "one measure or two"),
    (R + r"real E ⊢ \mathbb{E}[X] = 0", "rename your own E"),
    # Events and relations
    (R + r"⊢ \Pr(\exists t \le T: X_t > a) \le 1", "from 0 or from 1"),
    (
        R + r"\mathbb{E}_{t-1} X_t \le X_{t-1} \forall t \in [T] ⊢ \Pr(\exists t \le T: X_t > a) \le 1",
        "from 0 or from 1",
    ),
    (R + r"⊢ \Pr(X_t > 0, 1 \le t \le T) \le 1", "range of an index"),
    (R + r"⊢ \Pr(X_t > 0, t = 1, \dots, T) \le 1", "range of an index"),
    (R + r"⊢ \Pr(\exists t \in [T], Y \le 1, X_t \ge Y) \ge 0", "an event about the random Y"),
    (R + r"⊢ \Pr(0 < X, Y < 1) \le 1", "bounds on both names"),
    (R + r"⊢ \Pr(X > 0 \cap Y > 0) \le 1", "each in brackets"),
    (EVENTS + r"⊢ \Pr(A \cap B \cup A) \le 1", "use brackets"),
    (R + r"⊢ \Pr(X) \le 1", "a statement is needed"),
    (V + r"⊢ g \perp x", "independent or orthogonal"),
    (R + r"⊢ X \perp Y \perp Z", "by itself"),
    (R + r"⊢ X_n, \dots, X_1 \text{ are independent}", "read only of"),
    (R + r"⊢ X \text{ is } \sigma(Y)\text{-measurable}", "known at a time"),
    (R + r"⊢ X > 0 \lor Y > 0 \text{ a.s.}", "of a part"),
    # Names and indices
    (R + r"⊢ \Pr(X(t+1) = X) \le 1", "the value of X at a step"),
    (R + r"⊢ \forall X > 0: \mathbb{E} X > 0", "every such random variable"),
    (R + r"⊢ \Pr(\exists t: X_t > a) \le 1", "a range that is understood"),
    (R + r"⊢ \mathbb{E}[\bar X] = 0", "a random value or a constant"),
    (r"rand X_1 X_2 ⊢ \mathbb{E}[X_1 + X_3] = 0", "a random value or a constant"),
    (r"rand x_{t+1} ;; int t ⊢ \mathbb{E}[x_{t+1}] = x_t", "random at every index"),
    (r"rand N ;; int N ⊢ E[N] >= 0", "an element of a sequence or an expectation"),
    (r"rand X ⊢ E[X] >= 0", "write E(X)"),
    (R + r"\mathbb{E}_t[X] \le 1 ⊢ \sum_{t=1}^T \mathbb{E}_t[X] \le T", "for one t or for every t"),
    (r"mat A ;; rand A A_12 ⊢ E(A_12) == 0", "an entry of A"),
]


@pytest.mark.parametrize(("text", "expected"), READ, ids=[text.rpartition("⊢")[2] for text, _ in READ])
def test_it_is_read(text, expected):
    assert read(table(text))[0].fields.show == expected


@pytest.mark.parametrize(("text", "cause"), REFUSED, ids=[text.rpartition("⊢")[2] for text, _ in REFUSED])
def test_it_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError) as caught:
        read(table(text))
    assert cause in caught.value.cause


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"E > 0 ;; P > 0 ⊢ E (a + b) \le P (a + b)", "E*(a + b) <= P*(a + b)"),
        (r"int j ⊢ P[j] \le 1", "P[j] <= 1"),
        ("rand J ;; int J n ;; E[n] >= 0 ⊢ E[J] + P[J] >= 0", "E[J] + P[J] >= 0"),
    ],
)
def test_the_letters_stay_good_names(text, expected):
    assert read(table(text))[0].fields.show == expected


def test_random_names_are_listed_in_core_syntax():
    assert read(table(r"rand \xi_t \hat\mu ;; int t ⊢ \xi_t \hat\mu = \xi_{t+1}"))[0].scope.random == {"xi", "mu_hat"}


def test_a_hypothesis_at_one_time_may_be_meant_for_every_time():
    assert "every t" in read(table(R + r"X \perp \mathcal{F}_t ⊢ \mathbb{E}_s X = \mathbb{E} X"))[0].objection({})
    assert not read(table(R + r"t \le s ;; \mathbb{E}_t X \le c ⊢ \mathbb{E}_s X \le c"))[0].objection({})


def test_work_is_bounded():
    deep = r"\mathbb{E} 2 (" * 12 + "X" + " + 1) b" * 12
    assert read(table(R + f"⊢ {deep} = 0"))[0].fields.show.count("E(") == 12
    with pytest.raises(InputError, match="past the limit"):
        read(table(R + "⊢ " + r"\mathrm{Cov}(Y, " * 25 + "X" + ")" * 25 + " = 0"))


def test_what_a_page_sets_reads_back_or_is_refused():
    rng, scope, count = random.Random(16), read(table(R + "⊢ X > 0"))[0].scope, 0
    forms = [
        "E({})",
        "E({}, t)",
        "Var({}, t - 1)",
        "P({} > {})",
        "P({} < 1, s)",
        "({} + {})",
        "abs({})",
        "({})^2",
        "{}*{}",
    ]
    wholes = ["{} <= {}", "known({}, t)", "independent({}, {})", "independent({}, past(t))", "same_law({}, {})"]

    def term(depth):
        return rng.choice(forms).format(term(depth - 1), term(depth - 1)) if depth else rng.choice(["X", "Y", "Z[n]"])

    for _ in range(60):
        written = as_written(text := rng.choice(wholes).format(term(2), term(1)), scope)
        try:
            again = read(table(R + "⊢ " + latex(Typesetter([written]).row(written)).replace(r"\allowbreak", "")))[0]
        except InputError:
            continue
        assert canonical(again.conclusion) == canonical(parse(text, scope, TRUTH)), text
        count += 1
    assert count > 45


def test_the_manual_is_true():
    page = (Path(__file__).parents[2] / "docs" / "notation.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `([^`]*)` \| `([^`]*)` \|$", page.split("## Probability")[1].split("##")[0], re.M)
    assert len(rows) > 10
    for written, core in rows:
        tail = "" if re.match("known|independent|same_law", core) else " = 0"
        assert read(table(f"{R} ⊢ {written}{tail}"))[0].fields.show == core + tail.replace("=", "==")
