"""The one family of errors that the reference and the solvers raise."""


class O2BError(Exception):
    """Base class of every error raised on purpose."""


class InputError(O2BError, ValueError):
    """An argument cannot be used: a NaN, a wrong shape, probabilities that do not sum to 1."""


class ConditionError(InputError):
    """The arguments lie outside the conditions under which a result is proved."""


class LimitError(O2BError):
    """The work asked for exceeds a stated limit."""


class UndecidedError(O2BError):
    """Two numbers are too close to be ordered with certainty; they may be equal."""
