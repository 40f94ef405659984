"""Floating-point solvers, tested step by step against ``o2b_ref.reference``, whose errors they raise."""

from .numpy_pegasos import PegasosResult, pegasos

__all__ = ["PegasosResult", "pegasos"]
