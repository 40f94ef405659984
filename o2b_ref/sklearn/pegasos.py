"""``PegasosClassifier``: PEGASOS as a scikit-learn estimator."""

from __future__ import annotations

import warnings
from dataclasses import fields, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import unique_labels
from sklearn.utils.validation import check_is_fitted

from ..errors import InputError
from ..solvers import Certificate, defaults, validation
from ..solvers.certificates.stream_order import OrderTest
from ..solvers.online import finishing
from ..solvers.online.incremental import Incremental
from ..solvers.online.problems import pegasos_problem
from ..solvers.online.run import Run, split_intercept
from ..solvers.rows import Floats, Matrix, Rows
from ..solvers.settings import Settings
from .one_against_rest import OneAgainstRest


class PegasosClassifier(OneAgainstRest[Certificate]):
    """A linear SVM, trained by PEGASOS, that bounds its own distance from the best one.

    It minimises ``alpha``·‖w‖²/2 + mean hinge loss. More than two classes are trained one against the rest.
    Unless ``n_steps`` or ``sampling`` is given, ``fit`` ends with a duality gap of at most 1% of the objective, and the
    dual solver takes over where PEGASOS is too slow for that. A ``ConvergenceWarning`` says if neither gets there.

    Parameters
    ----------
    alpha : float, default=1e-4
        The regularisation λ, as in ``SGDClassifier``. It is 1/(C·n_samples).
    n_steps : int, default=None
        The number of batches. None plans for a million rows or ten passes, whichever is more.
    fit_intercept : bool, default=True
        Add a constant feature of 1. The intercept is regularised like any other weight.
    batch_size : int, default=1
    project : bool, default=True
        Keep the iterates in the ball of radius 1/√alpha.
    sampling : {"replacement", "one-pass", "epochs", "given"}, default=None
        None draws with replacement, and lets the dual solver finish.
        The probabilistic bounds are about the training objective with "replacement", and about unseen data with
        "one-pass". The other two have only the duality gap.
    iterate : {"average", "weighted", "last"}, default="average"
        The model to return. The probabilistic bounds are about the first.
    confidence : float, default=0.95
    tol : float, default=None
        Stop ``fit`` once a bound that is valid under early stopping is this small. It takes the place of the 1%.
    row_norm : float, default=None
        For "one-pass": a limit on the norm of every row, seen or not, that is known beforehand.
    backend : {"auto", "numpy", "numba"}, default="auto"
    random_state : int, RandomState or None, default=None

    Attributes
    ----------
    coef_ : ndarray of shape (1, n_features) or (n_classes, n_features)
    intercept_ : ndarray of shape (1,) or (n_classes,)
    classes_ : ndarray of shape (n_classes,)
    solver_ : {"pegasos", "dual"}
        What made the model; "dual" if that made it for any class. Each certificate has its own ``solver``.
    n_iter_ : int
        The most steps of PEGASOS that one of the binary problems has taken.
    certificate_ : o2b_ref.solvers.Certificate
        For two classes. ``print`` explains it.
    certificates_ : tuple of Certificate
        One for each row of ``coef_``.

    Examples
    --------
    >>> model = PegasosClassifier(0.1, random_state=0).fit([[2, 1], [-1, -2]], ["yes", "no"])
    >>> model.predict([[3, 3]]).tolist(), model.certificate_.duality_gap < 0.001
    (['yes'], True)
    """

    def __init__(
        self,
        alpha: float = defaults.LAMBDA,
        *,
        n_steps: int | None = None,
        fit_intercept: bool = True,
        batch_size: int = Settings.batch_size,
        project: bool = Settings.project,
        sampling: str | None = None,
        iterate: str = Settings.iterate,
        confidence: float = Settings.confidence,
        tol: float | None = None,
        row_norm: float | None = None,
        backend: str = Settings.backend,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.alpha = alpha
        self.n_steps = n_steps
        self.fit_intercept = fit_intercept
        self.batch_size = batch_size
        self.project = project
        self.sampling = sampling
        self.iterate = iterate
        self.confidence = confidence
        self.tol = tol
        self.row_norm = row_norm
        self.backend = backend
        self.random_state = random_state

    def _settings(self) -> Settings:
        """Most parameters have the name of their setting."""
        shared = {field.name: getattr(self, field.name) for field in fields(Settings) if field.name in vars(self)}
        shared["sampling"] = Settings.sampling if self.sampling is None else self.sampling
        return Settings(
            lam=validation.regularisation(self.alpha, "alpha"),
            steps=self.n_steps,
            intercept=validation.flag(self.fit_intercept, "fit_intercept"),
            **shared,
        )

    def _seed(self) -> int:
        if isinstance(self.random_state, int | np.integer):
            return int(self.random_state)
        return int(check_random_state(self.random_state).randint(2**31 - 1))

    def _adopt(self, classes: NDArray[Any], models: list[Floats], settings: Settings) -> None:
        weights, intercepts = zip(*(split_intercept(w, settings) for w in models), strict=True)
        self.classes_, self.coef_, self.intercept_ = classes, np.array(weights), np.array(intercepts)
        self.n_iter_ = max(run.steps for run in self._runs)
        self.solver_ = "dual" if any(each.solver == "dual" for each in self._certificates or ()) else "pegasos"

    def _train(self, rows: Rows, settings: Settings) -> tuple[Floats, Certificate, Incremental]:
        """The model, its certificate, and the run that ``partial_fit`` would go on with."""
        run = Run(pegasos_problem(rows, settings), is_scaled=rows.is_scaled)
        if self.n_steps is None and self.sampling is None:
            w, certificate = finishing.finish(run)
        else:
            w, certificate = run.certify()
        if certificate.solver != "pegasos":
            return w, certificate, Incremental.at(w, run)
        return w, certificate, Incremental(rows.features, replace(settings, tol=None), run.state)

    def fit(self, X: object, y: ArrayLike) -> PegasosClassifier:
        """Train from w = 0."""
        settings = replace(self._settings(), seed=self._seed())
        classes, problems = self._problems(X, y, None, reset=True)
        models, certificates, runs = zip(*(self._train(rows, settings) for rows in problems), strict=True)
        self._certificates: tuple[Certificate, ...] | None = certificates
        self._runs: list[Incremental] = list(runs)
        self._order: OrderTest | None = None
        self._adopt(classes, list(models), settings)
        for shortfall in filter(None, (certificate.shortfall for certificate in certificates)):
            warnings.warn(shortfall, ConvergenceWarning, stacklevel=2)
        return self

    def partial_fit(self, X: object, y: ArrayLike, classes: ArrayLike | None = None) -> PegasosClassifier:
        """Go on with one pass over these rows, in their order. The first call needs all the ``classes``.

        With ``sampling="one-pass"`` and a ``row_norm``, and if no row is ever given again, ``sharp`` and ``observed``
        hold for unseen data after every call at once. Chunks cannot be shuffled, so their order is tested, and the
        bounds are withheld if it is far from random. ``n_steps``, ``tol`` and ``random_state`` play no part.
        """
        first, settings = not self.__sklearn_is_fitted__(), replace(self._settings(), steps=None, tol=None)
        if first and classes is None:
            raise InputError("classes must be passed on the first call to partial_fit")
        if not first:
            if classes is not None and not np.array_equal(unique_labels(classes), self.classes_):
                raise InputError(f"classes is not the same as on the first call, where it was {self.classes_}")
            before = replace(self._runs[0].settings, steps=None, seed=0, backend=settings.backend)
            if changed := [name for name, value in vars(settings).items() if value != getattr(before, name)]:
                raise InputError(f"a run's settings are fixed when it starts, but {changed[0]} has changed; fit anew")
        known, problems = self._problems(X, y, classes if first else self.classes_, reset=first)
        runs = [Incremental(rows.features, settings) for rows in problems] if first else self._runs
        for run, rows in zip(runs, problems, strict=True):
            run.settings = settings
            run.add(rows)
        if first:
            bounded = settings.sampling == "one-pass" and settings.row_norm is not None
            self._order = OrderTest(problems[0].features, len(known)) if bounded else None
        if self._order is not None:
            signs = [-problems[0].y] * (len(known) == 2) + [rows.y for rows in problems]
            self._order.add(problems[0].X, np.argmax(signs, axis=0))
        self._runs, self._certificates = runs, None
        self._adopt(known, [run.state.iterate(settings.iterate) for run in runs], settings)
        return self

    @property
    def certificates_(self) -> tuple[Certificate, ...]:
        check_is_fitted(self)
        disorder = None if self._order is None else self._order.objection()
        return self._certificates or tuple(run.certificate(disorder) for run in self._runs)

    def _scores(self, X: Matrix) -> Floats:
        return np.asarray(X @ self.coef_.T + self.intercept_)
