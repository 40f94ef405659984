"""Floating-point solvers, tested step by step against ``o2b_ref.reference``, whose errors they raise."""

from .certificate import Certificate
from .given_batches import PegasosResult, pegasos
from .training import Training, train

__all__ = ["Certificate", "PegasosResult", "Training", "pegasos", "train"]
