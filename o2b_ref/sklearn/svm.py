"""``SVMClassifier``: the dual solver as a scikit-learn estimator."""

from __future__ import annotations

import math
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from ..errors import InputError
from ..solvers import SvmCertificate, validation
from ..solvers.dual.solving import DualSettings, solve
from ..solvers.dual.weights import ClassWeight, class_weights, row_weights, sample_weights, scaled_gamma
from ..solvers.kernels.functions import Kernel, KernelLike
from ..solvers.rows import Floats, Matrix, Rows
from .one_against_rest import OneAgainstRest


class SVMClassifier(OneAgainstRest[SvmCertificate]):
    """An SVM with a hard or soft margin and a kernel, solved until its duality gap is small.

    It minimises ‖w‖²/2 + ``C``·Σ weight·hinge loss, as ``SVC`` does. More than two classes are trained one against the
    rest.

    Parameters
    ----------
    C : float, default=1.0
        ``math.inf`` is the hard margin.
    kernel : {"rbf", "linear", "poly", "precomputed"} or callable, default="rbf"
        A callable takes two matrices of rows, and gives the matrix of their kernel values.
    gamma : float, "scale" or "auto", default="scale"
        "auto" is 1/n_features, and "scale" divides that by the variance of the values in X, with the sample weights.
    degree : int, default=3
    coef0 : float, default=0.0
        The polynomial kernel is (gamma·⟨x, z⟩ + coef0)^degree, with coef0 ≥ 0.
    fit_intercept : bool, default=True
    regularise_intercept : bool, default=False
        Treat the intercept as the weight of a constant feature of 1.
    class_weight : dict or "balanced", default=None
        Multiplies the sample weight of each row of a class. "balanced" gives every class the same total weight.
    hard_margin : bool, default=False
        Ignore ``C``, and allow no row inside the margin. ``fit`` raises ``NotSeparableError`` if that is impossible.
    tol : float, default=None
        The duality gap to reach, on the scale λ‖w‖²/2 + weighted mean hinge loss with λ = 1/(C·Σ weight), or on the
        scale ‖w‖²/2 for a hard margin. None is 1e-6, or that share of an objective above 1.
    exact : bool, default=False
        Recheck the gap of a linear model in rational arithmetic.
    assume_psd : bool, default=False
        Declare a precomputed or callable kernel positive semidefinite, where that cannot be established.
    cache_size : float, default=200
        The megabytes of kernel values to hold.
    backend : {"auto", "numpy", "numba"}, default="auto"

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        Without any class whose rows all have a weight of zero.
    class_weight_ : ndarray of shape (n_classes,)
    support_ : ndarray of shape (n_SV,)
        The numbers of the support vectors among the training rows, rising.
    support_vectors_ : ndarray or sparse matrix of shape (n_SV, n_features)
        Empty for a precomputed kernel.
    n_support_ : ndarray of shape (n_classes,)
    dual_coef_ : ndarray of shape (1, n_SV) or (n_classes, n_SV)
        α_i y_i.
    coef_ : ndarray of shape (1, n_features) or (n_classes, n_features)
        For the linear kernel only.
    intercept_ : ndarray of shape (1,) or (n_classes,)
    margin_ : ndarray of shape (1,) or (n_classes,)
        2/‖w‖.
    certificate_ : o2b_ref.solvers.SvmCertificate
        For two classes. ``print`` explains it.
    certificates_ : tuple of SvmCertificate
        One for each row of ``dual_coef_``.

    Examples
    --------
    >>> X = [[0, 0], [1, 1], [0, 1], [1, 0]]
    >>> SVMClassifier(C=10).fit(X, ["even", "even", "odd", "odd"]).predict([[0, 0.9]]).tolist()
    ['odd']
    """

    def __init__(
        self,
        C: float = 1.0,
        *,
        kernel: KernelLike = "rbf",
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        fit_intercept: bool = True,
        regularise_intercept: bool = False,
        class_weight: ClassWeight = None,
        hard_margin: bool = DualSettings.hard_margin,
        tol: float | None = None,
        exact: bool = DualSettings.exact,
        assume_psd: bool = DualSettings.assume_psd,
        cache_size: float = DualSettings.cache_size,
        backend: str = DualSettings.backend,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.fit_intercept = fit_intercept
        self.regularise_intercept = regularise_intercept
        self.class_weight = class_weight
        self.hard_margin = hard_margin
        self.tol = tol
        self.exact = exact
        self.assume_psd = assume_psd
        self.cache_size = cache_size
        self.backend = backend

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = isinstance(self.kernel, str) and self.kernel == "precomputed"
        return tags

    def _settings(self) -> DualSettings:
        hard = validation.flag(self.hard_margin, "hard_margin") or (isinstance(self.C, float) and math.inf == self.C)
        fitted = "regularised" if validation.flag(self.regularise_intercept, "regularise_intercept") else "free"
        return DualSettings(
            C=None if hard else validation.positive(self.C, "C"),
            hard_margin=hard,
            intercept=fitted if validation.flag(self.fit_intercept, "fit_intercept") else "none",
            tol=self.tol,
            exact=self.exact,
            assume_psd=self.assume_psd,
            cache_size=self.cache_size,
            backend=self.backend,
        )

    def _gamma(self, rows: Rows, sample_weight: Floats | None) -> float | None:
        if not isinstance(self.gamma, str):
            return self.gamma
        if validation.choice(self.gamma, "gamma", ("scale", "auto")) == "auto" or self.kernel not in ("rbf", "poly"):
            return None
        return scaled_gamma(rows, sample_weight)

    def fit(self, X: object, y: ArrayLike, sample_weight: ArrayLike | None = None) -> SVMClassifier:
        """Solve the problem. A ``ConvergenceWarning`` says so if the gap stays above ``tol``.

        A row's ``sample_weight`` says how often it counts: 2 is a repeated row, and 0 a removed one.
        """
        settings = self._settings()
        classes, problems = self._problems(X, y, None, reset=True)
        first = problems[0]
        members = np.array([first.y < 0] * (len(classes) == 2) + [rows.y > 0 for rows in problems])
        labels, samples = classes[members.argmax(axis=0)], sample_weights(sample_weight, len(first))
        weights = row_weights(labels, self.class_weight, samples)
        by_class = class_weights(labels, self.class_weight, samples)
        if weights is not None and not (present := members[:, weights > 0].any(axis=1)).all():
            classes, members, by_class = classes[present], members[present], by_class[present]
            if len(classes) < 2:
                raise InputError(f"training needs two classes, but only the class {classes[0]} has a weight above zero")
            problems = [Rows(first.X, np.where(member, 1.0, -1.0)) for member in members[int(len(classes) == 2) :]]
        kernel = Kernel.of(self.kernel, first.features, self._gamma(first, samples), self.degree, self.coef0)
        self._solutions = solutions = [solve(rows, kernel, settings, weights=weights) for rows in problems]
        coefficients = np.array([solution.coefficients for solution in solutions])
        self.classes_, self.support_ = classes, np.flatnonzero(coefficients.any(axis=0))
        self.support_vectors_ = np.zeros((0, 0)) if kernel.name == "precomputed" else first.X[self.support_]
        self.class_weight_, self.n_support_ = by_class, np.count_nonzero(members[:, self.support_], axis=1)
        self.dual_coef_ = coefficients[:, self.support_]
        self.intercept_ = np.array([solution.intercept for solution in solutions])
        self.margin_ = np.array([solution.margin or math.inf for solution in solutions])
        for shortfall in filter(None, (certificate.shortfall for certificate in self.certificates_)):
            warnings.warn(shortfall, ConvergenceWarning, stacklevel=2)
        return self

    @property
    def certificates_(self) -> tuple[SvmCertificate, ...]:
        check_is_fitted(self)
        return tuple(solution.certificate for solution in self._solutions)

    @property
    def coef_(self) -> Floats:
        check_is_fitted(self)
        if self._solutions[0].weights is None:
            raise AttributeError("coef_ is only available with the linear kernel")
        return np.array([solution.weights for solution in self._solutions])

    def _scores(self, X: Matrix) -> Floats:
        return np.column_stack([solution.scores(X) for solution in self._solutions])
