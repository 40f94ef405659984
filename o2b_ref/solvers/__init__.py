"""Floating-point solvers, tested step by step against ``o2b_ref.reference``, whose errors they raise."""

from .boosting import Boosting, adaboost
from .certificates.certificate import Certificate
from .dual.results import SvmCertificate, SvmSolution
from .dual.solving import solve_svm
from .online.declared import Learner, train_declared
from .online.list_check import Loss
from .online.pegasos.given_batches import PegasosResult, pegasos
from .online.pegasos.kernel_training import KernelTraining, kernel_pegasos, train_kernel
from .online.run import Training, train
from .online.structured import StructuredTraining, train_structured

__all__ = [
    "Boosting",
    "Certificate",
    "KernelTraining",
    "Learner",
    "Loss",
    "PegasosResult",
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
