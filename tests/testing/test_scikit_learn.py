"""What the kit finds in scikit-learn, as docs/testing.md reports it."""

from functools import partial

import pytest
from sklearn.linear_model import SGDClassifier
from sklearn.svm import SVC, LinearSVC

from o2b_ref.testing import CheckFailure, as_tests, check_pegasos, check_trainer


def sgd_as_pegasos(X, y, lam, batches, **options):
    model = SGDClassifier(alpha=lam, learning_rate="invscaling", eta0=1 / lam, power_t=1, shuffle=False, **options)
    model.partial_fit(X[batches[:, 0]], y[batches[:, 0]], classes=[-1, 1])
    return (model.coef_, model.intercept_) if model.fit_intercept else model.coef_


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "variant"),
    [
        ({"fit_intercept": False}, {"precision": "single"}),
        ({"fit_intercept": True}, {"intercept": "free"}),
        ({"fit_intercept": False, "average": True}, {"iterate": "shifted-average"}),
    ],
)
def test_sgd_with_the_step_of_pegasos_is_pegasos(options, variant):
    effort = {"examples": 10, "max_steps": 1000}
    assert check_pegasos(partial(sgd_as_pegasos, **options), project=False, batch_size=1, **variant, **effort) is None


def trainer_of(make):
    def trainer(X, y, lam):
        model = make(lam, 1 / (lam * len(y))).fit(X, y)
        return model.coef_, model.intercept_

    return trainer


def liblinear(**options):
    return trainer_of(lambda _lam, C: LinearSVC(C=C, random_state=0, **options))


test_svc = as_tests(check_trainer, trainer_of(lambda _lam, C: SVC(kernel="linear", C=C)), intercept="free")

test_linear_svc = as_tests(
    check_trainer,
    liblinear(),
    intercept="regularised",
    expected_failures={"optimality": "its default loss is the squared hinge"},
)

test_linear_svc_with_the_hinge_loss = as_tests(
    check_trainer,
    liblinear(loss="hinge", tol=1e-8),
    intercept="regularised",
    cases=[([[1, 3], [0, 3]], [1, -1], 1)],
    expected_failures=dict.fromkeys(["optimality", "label coding"], "it may stop far from the optimum"),
)

test_sgd = as_tests(
    check_trainer,
    trainer_of(lambda lam, _C: SGDClassifier(alpha=lam, random_state=0)),
    intercept="free",
    expected_failures=dict.fromkeys(["optimality", "row order"], "it stops when the loss stalls"),
)


def test_the_intercept_of_linear_svc_is_not_free():
    with pytest.raises(CheckFailure, match=r"w = \[-1\.5\], b = 0\.5 with .* w = \[-2\.0\], b = 1\.0"):
        check_trainer(liblinear(loss="hinge"), intercept="free", only="optimality", cases=[([[0], [1]], [1, -1], 0.25)])
