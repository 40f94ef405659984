import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from o2b_ref import solvers
from o2b_ref.reference import NotSeparableError
from o2b_ref.sklearn import PegasosClassifier, SVMClassifier

RANDOM = np.random.default_rng(0)
X = RANDOM.uniform(-0.5, 0.5, size=(60, 3))
Y = np.where(X @ [1, -2, 0.5] > 0, 1, -1)
STREAMING = {"alpha": 0.1, "sampling": "one-pass", "row_norm": 1}


@pytest.mark.slow
@parametrize_with_checks([PegasosClassifier(), PegasosClassifier(0.01, n_steps=2000, backend="numpy")])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.slow
def test_fit_is_train():
    model = PegasosClassifier(0.01, n_steps=5000, random_state=3).fit(X, np.where(Y > 0, "spam", "ham"))
    expected = solvers.train(X, Y, 0.01, steps=5000, intercept=True, seed=3)
    assert (model.coef_.tolist(), model.intercept_.tolist()) == ([expected.weights.tolist()], [expected.intercept])
    assert pickle.loads(pickle.dumps(model)).certificate_ == expected.certificate
    assert model.predict([[0, -1, 0], [0, 1, 0]]).tolist() == ["spam", "ham"]


@pytest.mark.slow
def test_a_grid_search_over_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), PegasosClassifier(n_steps=20_000, random_state=0))
    search = GridSearchCV(pipeline, {"pegasosclassifier__alpha": [1e-2, 1e3]}, cv=3)
    search.fit(*load_breast_cancer(return_X_y=True))
    assert (search.best_params_, search.best_score_ > 0.96) == ({"pegasosclassifier__alpha": 1e-2}, True)
    assert search.best_estimator_[-1].certificate_.duality_gap < 0.05


def test_more_classes_have_a_certificate_each():
    rows, labels = load_iris(return_X_y=True)
    model = PegasosClassifier(0.01, n_steps=50_000, random_state=0).fit(rows - rows.mean(axis=0), labels)
    assert (len(model.certificates_), model.coef_.shape) == (3, (3, 4))
    assert model.score(rows - rows.mean(axis=0), labels) > 0.9
    with pytest.raises(AttributeError, match="certificates_"):
        _ = model.certificate_


@pytest.mark.slow
def test_partial_fit_continues_one_run():
    model = PegasosClassifier(**STREAMING, fit_intercept=False)
    for start, stop, form in ((0, 1, np.array), (1, 25, sparse.csr_array), (25, 60, np.array)):
        model = pickle.loads(pickle.dumps(model.partial_fit(form(X[start:stop]), Y[start:stop], classes=[-1, 1])))
    assert model.coef_[0] == pytest.approx(solvers.pegasos(X, Y, 0.1, np.arange(60)[:, None]).average, abs=1e-12)
    certificate = model.certificate_
    assert (certificate.about, certificate.steps, model.n_iter_) == ("unseen data", 60, 60)
    assert set(certificate.withheld) == {"azuma", "paper", "duality_gap"}
    assert certificate.bounds["observed"] > 0


@pytest.mark.parametrize(
    ("model", "reason"),
    [
        (lambda: PegasosClassifier(), "may repeat"),
        (lambda: PegasosClassifier(**STREAMING).fit(X[:9], Y[:9]), "after a fit"),
        (lambda: PegasosClassifier(**STREAMING).partial_fit(X[::-1], Y[::-1], [-1, 1]), "given twice"),
        (lambda: PegasosClassifier(**STREAMING).partial_fit([[2, 0, 0]], [1], [-1, 1]), "above the declared"),
    ],
)
def test_partial_fit_withholds_what_it_cannot_vouch_for(model, reason):
    certificate = model().partial_fit(X, Y, classes=[-1, 1]).certificate_
    assert set(certificate.bounds.values()) == {None}
    assert reason in certificate.withheld["observed"]


def test_a_reshuffled_chunk_with_empty_rows_is_noticed():
    rows, model = X * (np.arange(60) % 3 > 0)[:, None], PegasosClassifier(**STREAMING, fit_intercept=False)
    for order in (np.arange(60), RANDOM.permutation(60)):
        model.partial_fit(rows[order], Y[order], [-1, 1])
    assert "given twice" in model.certificate_.withheld["sharp"]


def test_a_refused_partial_fit_changes_nothing():
    model = PegasosClassifier(**STREAMING).partial_fit(X, Y, classes=[-1, 1])
    before = model.certificate_
    with pytest.raises(ValueError, match="not in classes"):
        model.partial_fit(X, Y + 1)
    with pytest.raises(ValueError, match="has changed"):
        model.set_params(row_norm=0.9).partial_fit(X, Y)
    assert model.certificate_ == before


@pytest.mark.filterwarnings("ignore:the kernel matrix is not positive semidefinite")  # one check shifts its values
@parametrize_with_checks([SVMClassifier(), SVMClassifier(kernel="linear"), SVMClassifier(kernel="precomputed")])
def test_svm_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize("options", [{}, {"kernel": "linear"}, {"kernel": "poly", "coef0": 1, "gamma": "auto", "C": 5}])
def test_svm_agrees_with_libsvm(options, form):
    ours, theirs = SVMClassifier(**options).fit(form(X), Y), SVC(tol=1e-9, **options).fit(X, Y)
    order = theirs.support_.argsort()
    assert (ours.support_.tolist(), ours.n_support_.tolist()) == (sorted(theirs.support_), theirs.n_support_.tolist())
    assert ours.dual_coef_ == pytest.approx(theirs.dual_coef_[:, order], abs=1e-3)
    assert ours.decision_function(-X) == pytest.approx(theirs.decision_function(-X), abs=1e-5)
    assert hasattr(ours, "coef_") == hasattr(theirs, "coef_")


def test_a_users_kernel_gives_the_built_in_model():
    expected = SVMClassifier(gamma=30).fit(X, Y).decision_function(-X)
    function = SVMClassifier(kernel=lambda A, B: rbf_kernel(A, B, gamma=30)).fit(X, Y)
    matrix = SVMClassifier(kernel="precomputed").fit(rbf_kernel(X, gamma=30), Y)
    assert function.decision_function(-X) == pytest.approx(expected, abs=1e-8)
    assert matrix.decision_function(rbf_kernel(-X, X, gamma=30)) == pytest.approx(expected, abs=1e-8)
    assert max(function.certificate_.duality_gap, matrix.certificate_.duality_gap) < 1e-10


def test_the_svms_intercepts_and_hard_margin():
    rows, labels = [[100], [102]], ["a", "b"]
    for options in ({"C": 1}, {"C": np.inf}, {"hard_margin": True, "C": 1e-9}):
        model = SVMClassifier(kernel="linear", **options).fit(rows, labels)
        assert [*model.coef_[0], *model.intercept_, *model.margin_] == pytest.approx([1, -101, 2])
    assert -1 < SVMClassifier(kernel="linear", regularise_intercept=True).fit(rows, labels).intercept_[0] < 0
    with pytest.raises(NotSeparableError, match="without an intercept"):
        SVMClassifier(kernel="linear", hard_margin=True, fit_intercept=False).fit(rows, labels)
    with pytest.warns(ConvergenceWarning, match="was not reached"):
        SVMClassifier(tol=1e-30).fit(X, Y)


def test_an_svm_for_each_of_three_classes():
    rows, labels = load_iris(return_X_y=True)
    model = SVMClassifier().fit(rows, labels)
    assert [certificate.duality_gap < 1e-6 for certificate in model.certificates_] == [True] * 3
    assert model.dual_coef_.shape == (3, model.n_support_.sum())
    assert model.score(rows, labels) > 0.94
