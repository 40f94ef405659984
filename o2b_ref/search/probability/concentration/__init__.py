"""The search's own use of the library of concentration. The shape of a goal chooses a lemma and its values."""

from .goals import by_concentration
from .moments import sub_gaussian

__all__ = ["by_concentration", "sub_gaussian"]
