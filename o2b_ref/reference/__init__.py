"""The exact reference: the mathematics of Kakade and Tewari (2008), and SVM solvers, without rounding.

The public API is ``__all__``, here and in ``bounds``. The other modules are internal.
"""

from ..errors import InputError, LimitError, O2BError, UndecidedError
from . import bounds
from .errors import ConditionError
from .exact.distribution import Distribution
from .exact.inequality import Inequality, TailInequality
from .exact.inputs import Point
from .exact.reals import Computable, Number, enclose, exp, log, maximum, sqrt
from .paper.assumption import AssumptionCheck, assumption_list
from .paper.conversion import Conversion, online_to_batch
from .paper.histories import Martingale, joint_law, regret_martingale
from .paper.learners import Learner, fixed_predictions, gradient_descent
from .paper.lemmas import jensen, lemma_1, lemma_4
from .paper.norms import EUCLIDEAN, L1, Norm
from .paper.problem import Problem, mean_estimation
from .paper.sets import Ball, Box, FeasibleSet
from .paper.tails import check_bound, lemma_3, theorem_2
from .svm.boosting import BoostingRun, adaboost
from .svm.duality import NotSeparableError, Witness
from .svm.losses import ScoreLoss
from .svm.objective import Svm
from .svm.pegasos import PegasosRun, Tie, pegasos
from .svm.regularised import Entropy, Ridge
from .svm.solver import ExactSvm, solve_svm
from .svm.structured import StructuredLoss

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
    "Entropy",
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
    "Ridge",
    "ScoreLoss",
    "StructuredLoss",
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
