import numpy as np
import pytest

from o2b_ref.reference import InputError, LimitError
from o2b_ref.reference.svm.solver import solve_svm
from o2b_ref.testing import CheckFailure, check_trainer


def exact(X, y, lam, intercept="free"):
    signs = np.where(y == np.unique(y)[1], 1, -1)
    model = solve_svm(X.tolist(), signs.tolist(), 1 / (lam * len(y)), intercept=intercept)
    return np.array(model.weights, float), float(model.intercept), np.array(model.alpha, float)


def altered(w=lambda w: w, b=lambda b: b, alpha=lambda alpha: alpha):
    return lambda *arguments: tuple(f(x) for f, x in zip((w, b, alpha), exact(*arguments), strict=True))


def overwrites(X, y, lam):
    y[y == 0] = -1
    return exact(X, y, lam)


def first_label_is_positive(X, y, lam):
    return exact(X, y == y[0], lam)


def positive_means_above_zero(X, y, lam):
    return exact(X, y, lam) if y.dtype.kind == "U" or y.min() <= 0 else (np.zeros(X.shape[1]), 1, 0 * y)


def weighs_the_first_row(X, y, lam):
    w, b, alpha = exact(np.vstack([X[:1], X]), np.append(y[:1], y), lam)
    return w, b, alpha[1:]


SMALL = [([[1, 0.5], [-1, 2], [0.3, 0.3], [2, -1]], [1, -1, -1, 1], lam) for lam in (0.05, 1)]
FAULTY = {
    "C for λ": (lambda X, y, lam: exact(X, y, 1 / lam), "optimality", "with the objective"),
    "regularised intercept": (lambda X, y, lam: exact(X, y, lam, "regularised"), "optimality", "with the objective"),
    "the intercept's sign": (altered(b=lambda b: -b), "optimality", "with the objective"),
    "α too large": (altered(alpha=lambda a: 2 * a), "optimality", "breaks 0 ≤ α ≤ C"),
    "α unbalanced": (altered(alpha=lambda a: a * (np.arange(len(a)) > 0)), "optimality", "breaks Σ α y = 0"),
    "α of another w": (altered(alpha=lambda a: a / 2), "optimality", "breaks (w = Σ α y x|complementary)"),
    "first row counted twice": (weighs_the_first_row, "row order", "in the order"),
    "first label is positive": (first_label_is_positive, "label coding", "classes exchanged"),
    "positive means above 0": (positive_means_above_zero, "label coding", "the labels 1 and 2"),
    "overwrites": (overwrites, "inputs unchanged", "its argument y"),
}


@pytest.mark.parametrize("intercept", ["none", "regularised", "free"])
def test_the_exact_trainer_passes(intercept):
    def trainer(X, y, lam):
        w, b, alpha = exact(X, y, lam, intercept)
        return (w, alpha) if intercept == "none" else (w, b, alpha)

    assert check_trainer(trainer, intercept=intercept, dual=True, tol=1e-9, cases=SMALL) is None


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTY)
def test_a_faulty_trainer_is_caught_on_a_small_case(name):
    trainer, part, said = FAULTY[name]
    with pytest.raises(CheckFailure, match=said) as caught:
        check_trainer(trainer, intercept="free", dual=True, only=part)
    assert (caught.value.part, caught.value.case.X.size <= 4) == (part, True)
    with pytest.raises(CheckFailure):
        exec(caught.value.snippet, {"trainer": trainer, trainer.__name__: trainer})


def test_slackness_is_needed_though_the_other_conditions_hold():
    """On two contradictory rows w = 0 is best, and α = 0 gives it too, but both rows violate the margin."""
    with pytest.raises(CheckFailure, match="complementary slackness"):
        check_trainer(lambda X, y, lam: ([0], 0 * y), dual=True, only="optimality", cases=[([[1], [1]], [1, -1], 1)])


def test_a_trainer_may_take_only_signs():
    def trainer(X, y, lam):
        return solve_svm(X.tolist(), y.tolist(), 1 / (lam * len(y))).weights

    assert check_trainer(trainer, labels=[], cases=SMALL) is None
    with pytest.raises(CheckFailure, match=r"pass labels=\[\]"):
        check_trainer(trainer, cases=SMALL)


@pytest.mark.parametrize(
    ("options", "error", "said"),
    [
        ({"labels": [(1, 0)]}, InputError, "rising order"),
        ({"labels": (0, 1)}, InputError, "list of pairs"),
        ({"tol": 0}, InputError, "tol"),
        ({"cases": [([[1]], [1], 1)]}, InputError, "one class"),
        ({"cases": [([[1]] * 1000, [1, -1] * 500, 1)]}, LimitError, "1,000 rows"),
    ],
)
def test_bad_options(options, error, said):
    with pytest.raises(error, match=said):
        check_trainer(exact, **options)
