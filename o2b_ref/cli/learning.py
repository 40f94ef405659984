"""What the learning commands share in declaring their options."""

import inspect
from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from functools import wraps
from typing import Annotated, Any, get_origin

import typer

from ..errors import InputError
from ..training.options import Intercept

PegasosIntercept = Annotated[
    Intercept, typer.Option(help="'regularised' adds a constant feature of 1; 'free' needs the dual solver.")
]


def _options_of(record: Any) -> list[inspect.Parameter]:
    """The annotated fields of a dataclass, as parameters for Typer."""
    return [
        inspect.Parameter(
            field.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None if field.default is MISSING else field.default,
            annotation=field.type,
        )
        for field in fields(record)
        if get_origin(field.type) is Annotated
    ]


def learning_command(function: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each parameter that is a dataclass as one option for each field, and explain a lack of memory."""
    own = inspect.signature(function).parameters
    groups = {name: _options_of(each.annotation) for name, each in own.items() if is_dataclass(each.annotation)}

    @wraps(function)
    def command(**given: Any) -> None:
        for name, options in groups.items():
            values = {option.name: given.pop(option.name) for option in options}
            given[name] = own[name].annotation(**{key: value for key, value in values.items() if value is not None})
        try:
            function(**given)
        except MemoryError:
            cause = "the data does not fit in memory; `o2b train --sampling one-pass` streams a file"
            raise InputError(cause) from None

    flat = [option for name, each in own.items() for option in groups.get(name, [each])]
    command.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    command.__annotations__ = {option.name: option.annotation for option in flat}
    return command
