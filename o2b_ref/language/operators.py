"""How each of the kernel's operators is written, and how it is estimated: one untrusted record for each."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import IntEnum
from typing import Any

from ..kernel.terms import RELATIONS


class Precedence(IntEnum):
    """How tightly an operator binds, from the loosest."""

    LOGIC = 0
    RELATION = 1
    SUM = 2
    PRODUCT = 3
    POWER = 4
    ATOM = 5


@dataclass(frozen=True)
class Notation:
    """The spellings of an operator, and its approximate value."""

    precedence: Precedence = Precedence.ATOM
    _: KW_ONLY
    calls: tuple[str, ...] = ()  # the names by which core syntax calls it; the first is the kernel's
    takes: str = ""  # its arguments, in the words of an error
    fences: tuple[str, str] | None = None  # the brackets that stand for it in print
    latex_fences: tuple[str, str] | None = None
    # Of an arithmetic, which has the functions of `math` in floats or at a higher precision, and of the arguments.
    estimate: Callable[..., Any] | None = None
    piecewise: bool = False  # its definition has cases that the search should split


_ONE, _SEVERAL = "one number", "two or more numbers"
_RANGE = "an index name, and the first and last index"

NOTATIONS: dict[str, Notation] = {
    **dict.fromkeys(("num", "int", "real", "vector"), Notation()),
    **dict.fromkeys(("and", "or", "not", "if"), Notation(Precedence.LOGIC)),
    **dict.fromkeys(RELATIONS, Notation(Precedence.RELATION)),
    "pi": Notation(estimate=lambda m: +m.pi),
    "+": Notation(Precedence.SUM, estimate=lambda m, *xs: m.fsum(xs)),
    "-": Notation(Precedence.SUM, estimate=lambda _, x: -x),
    "*": Notation(Precedence.PRODUCT, estimate=lambda m, *xs: m.prod(xs)),
    "/": Notation(Precedence.PRODUCT, estimate=lambda _, x, y: x / y),
    "^": Notation(Precedence.POWER, estimate=lambda m, x, y: m.pow(x, y)),
    "dot": Notation(calls=("dot",), takes="two vectors", fences=("⟨", "⟩"), latex_fences=(r"\langle", r"\rangle")),
    "norm": Notation(calls=("norm",), takes="one vector", fences=("‖", "‖"), latex_fences=(r"\lVert", r"\rVert")),
    "sqrt": Notation(calls=("sqrt",), takes=_ONE, estimate=lambda m, x: m.sqrt(x)),
    "exp": Notation(calls=("exp",), takes=_ONE, estimate=lambda m, x: m.exp(x)),
    "log": Notation(calls=("log", "ln"), takes=_ONE, estimate=lambda m, x: m.log(x)),
    "abs": Notation(
        calls=("abs",),
        takes=_ONE,
        fences=("|", "|"),
        latex_fences=(r"\lvert", r"\rvert"),
        estimate=lambda _, x: abs(x),
        piecewise=True,
    ),
    "max": Notation(calls=("max",), takes=_SEVERAL, estimate=lambda _, *xs: max(xs), piecewise=True),
    "min": Notation(calls=("min",), takes=_SEVERAL, estimate=lambda _, *xs: min(xs), piecewise=True),
    "floor": Notation(
        calls=("floor",),
        takes=_ONE,
        fences=("⌊", "⌋"),
        latex_fences=(r"\lfloor", r"\rfloor"),
        estimate=lambda m, x: m.floor(x),
    ),
    "ceil": Notation(
        calls=("ceil",),
        takes=_ONE,
        fences=("⌈", "⌉"),
        latex_fences=(r"\lceil", r"\rceil"),
        estimate=lambda m, x: -m.floor(-x),
    ),
    "sum": Notation(calls=("sum",), takes=f"a term, {_RANGE}"),
    "forall": Notation(calls=("forall",), takes=f"a relation, {_RANGE}"),
}
