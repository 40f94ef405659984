"""Regression tests for other people's solvers, against the exact reference. The public API is ``__all__``."""

try:
    import hypothesis  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "o2b_ref.testing needs Hypothesis; install the extra 'testing'", name=error.name
    ) from None

from .cases import Case
from .failures import CheckFailure
from .games import Game
from .learners import check_learner
from .pegasos import check_pegasos
from .strategies import batches, datasets, list_problems, martingales, pegasos_cases
from .suites import as_tests
from .trainers import check_trainer

__all__ = [
    "Case",
    "CheckFailure",
    "Game",
    "as_tests",
    "batches",
    "check_learner",
    "check_pegasos",
    "check_trainer",
    "datasets",
    "list_problems",
    "martingales",
    "pegasos_cases",
]
