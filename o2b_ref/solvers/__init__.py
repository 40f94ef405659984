"""Floating-point solvers, tested step by step against ``o2b_ref.reference``, whose errors they raise."""

from .boosting import Boosting, adaboost
from .certificate import Certificate
from .dual.results import SvmCertificate, SvmSolution
from .dual.solving import solve_svm
from .given_batches import PegasosResult, pegasos
from .kernel_training import KernelTraining, kernel_pegasos, train_kernel
from .training import Training, train

__all__ = [
    "Boosting",
    "Certificate",
    "KernelTraining",
    "PegasosResult",
    "SvmCertificate",
    "SvmSolution",
    "Training",
    "adaboost",
    "kernel_pegasos",
    "pegasos",
    "solve_svm",
    "train",
    "train_kernel",
]
