"""Floating-point solvers, tested step by step against ``o2b_ref.reference``, whose errors they raise."""

from .boosting import Boosting, adaboost
from .certificates.certificate import Certificate
from .dual.results import SvmCertificate, SvmSolution
from .dual.solving import solve_svm
from .online.kernel_training import KernelTraining, kernel_pegasos, train_kernel
from .online.linear_training import PegasosResult, Training, pegasos, train
from .online.list_assumption import Loss
from .online.structured_training import StructuredTraining, train_structured
from .online.user_losses import Learner, train_declared
from .settings import Settings

__all__ = [
    "Boosting",
    "Certificate",
    "KernelTraining",
    "Learner",
    "Loss",
    "PegasosResult",
    "Settings",
    "StructuredTraining",
    "SvmCertificate",
    "SvmSolution",
    "Training",
    "adaboost",
    "kernel_pegasos",
    "pegasos",
    "solve_svm",
    "train",
    "train_declared",
    "train_kernel",
    "train_structured",
]
