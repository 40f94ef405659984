"""The error for a result that is used outside its conditions."""

from ..errors import InputError


class ConditionError(InputError):
    """The arguments lie outside the conditions under which a result is proved."""
