"""The defaults that `o2b train` and the estimators share.

The dual solver's tolerance is ``dual.stopping.DEFAULT_TOL``, and a kernel's γ is ``dual.weights.scaled_gamma``.
"""

LAMBDA = 1e-4
GAP_SHARE = 0.01  # a run that names no steps, sampling or solver ends with a gap of at most this share of its objective
INTERCEPTS = {"pegasos": "regularised", "dual": "free"}  # a free one would break the strong convexity of PEGASOS
