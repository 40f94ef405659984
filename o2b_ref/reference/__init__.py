"""The mathematics of Kakade and Tewari (2008) in plain, exact Python.

The public API is ``__all__``, here and in ``bounds``. The other modules are internal.
"""

from . import bounds
from .assumption import AssumptionCheck, assumption_list
from .boosting import BoostingRun, adaboost
from .conversion import Conversion, online_to_batch
from .distribution import Distribution
from .errors import ConditionError, InputError, LimitError, O2BError, UndecidedError
from .exact_pegasos import PegasosRun, Tie, pegasos
from .exact_svm import ExactSvm, solve_svm
from .histories import Martingale, joint_law, regret_martingale
from .inequality import Inequality, TailInequality
from .inputs import Point
from .learners import Learner, fixed_predictions, gradient_descent
from .lemmas import jensen, lemma_1, lemma_4
from .norms import EUCLIDEAN, L1, Norm
from .problem import Problem, mean_estimation
from .reals import Computable, Number, enclose, exp, log, maximum, sqrt
from .sets import Ball, Box, FeasibleSet
from .svm import Svm
from .svm_duality import NotSeparableError, Witness
from .tails import check_bound, lemma_3, theorem_2

__all__ = [
    "EUCLIDEAN",
    "L1",
    "AssumptionCheck",
    "Ball",
    "BoostingRun",
    "Box",
    "Computable",
    "ConditionError",
    "Conversion",
    "Distribution",
    "ExactSvm",
    "FeasibleSet",
    "Inequality",
    "InputError",
    "Learner",
    "LimitError",
    "Martingale",
    "Norm",
    "NotSeparableError",
    "Number",
    "O2BError",
    "PegasosRun",
    "Point",
    "Problem",
    "Svm",
    "TailInequality",
    "Tie",
    "UndecidedError",
    "Witness",
    "adaboost",
    "assumption_list",
    "bounds",
    "check_bound",
    "enclose",
    "exp",
    "fixed_predictions",
    "gradient_descent",
    "jensen",
    "joint_law",
    "lemma_1",
    "lemma_3",
    "lemma_4",
    "log",
    "maximum",
    "mean_estimation",
    "online_to_batch",
    "pegasos",
    "regret_martingale",
    "solve_svm",
    "sqrt",
    "theorem_2",
]
