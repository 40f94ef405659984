"""How each of the kernel's operators is written, and how it is estimated: one untrusted record for each."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import IntEnum
from typing import Any

from ..kernel.terms import RELATIONS, VARIABLES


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
    word: bool = False  # its name is special only in a claim that calls it, and is otherwise free for a value
    # A letter for each argument that is read in its own way: a function f, a point x of that, a vector v, a set K or a
    # norm N. After the first place, a set or a norm may be left out.
    arguments: str = ""
    takes: str = ""  # its arguments, in the words of an error
    fences: tuple[str, str] | None = None  # the brackets that stand for it in print
    latex_fences: tuple[str, str] | None = None
    # Of an arithmetic, which has the functions of `math` in floats or at a higher precision, and of the arguments.
    estimate: Callable[..., Any] | None = None
    piecewise: bool = False  # its definition has cases that the search should split


_ONE, _SEVERAL = "one number", "two or more numbers"
_RANGE = "an index name, and the first and last index"
_IN_A_SET, _IN_A_NORM = "and perhaps a set", "and perhaps a set and a norm"
_SCALE = "a positive rational number, by which the norm is scaled"

NOTATIONS: dict[str, Notation] = {
    **dict.fromkeys(("num", *VARIABLES, "dimension", "origin", "space"), Notation()),
    **dict.fromkeys(("call", "at", "length", "differentiable_at"), Notation()),
    **dict.fromkeys(("random", "jointly", "mutually_independent"), Notation()),
    "if": Notation(Precedence.LOGIC),
    "in": Notation(Precedence.RELATION, takes="a vector and a set"),
    "@": Notation(Precedence.PRODUCT, takes="a matrix on the left, and a matrix or a vector on the right"),
    **dict.fromkeys(RELATIONS, Notation(Precedence.RELATION)),
    "pi": Notation(estimate=lambda m: +m.pi),
    "+": Notation(Precedence.SUM, estimate=lambda m, *xs: m.fsum(xs)),
    "-": Notation(Precedence.SUM, estimate=lambda _, x: -x),
    "*": Notation(Precedence.PRODUCT, estimate=lambda m, *xs: m.prod(xs)),
    "/": Notation(Precedence.PRODUCT, estimate=lambda _, x, y: x / y),
    "^": Notation(Precedence.POWER, estimate=lambda m, x, y: m.pow(x, y)),
    "dot": Notation(calls=("dot",), takes="two vectors", fences=("⟨", "⟩"), latex_fences=(r"\langle", r"\rangle")),
    "norm": Notation(
        calls=("norm",),
        takes="one vector, and perhaps 1 or inf",
        fences=("‖", "‖"),
        latex_fences=(r"\lVert", r"\rVert"),
    ),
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


def _word(name: str, takes: str, arguments: str = "", precedence: Precedence = Precedence.ATOM, **more: Any) -> None:
    NOTATIONS[name] = Notation(precedence, calls=(name,), word=True, takes=takes, arguments=arguments, **more)


_word("and", "statements", precedence=Precedence.LOGIC)
_word("or", "statements", precedence=Precedence.LOGIC)
_word("not", "one statement", precedence=Precedence.LOGIC)
_word("implies", "two statements", precedence=Precedence.LOGIC)
_word("all", "a statement, and the names of its variables")
_word("exists", f"a relation, {_RANGE}")
_word("indicator", "one statement", piecewise=True)
_word("cases", "a statement, and two terms of one sort")
_word("prod", f"a number, {_RANGE}")
_word("max_over", f"a number, {_RANGE}")
_word("min_over", f"a number, {_RANGE}")
_word("sup", f"a number, the name of its variable, {_IN_A_SET}")
_word("inf", f"a number, the name of its variable, {_IN_A_SET}")
_word("fn", "a term, and the names of its variables")
_word("grad", "a function, and a point of it", "fx")
_word("proj", "a set and a vector", "Kv")
_word("dual", "a norm and a vector", "Nv")
_word("coord", "a vector and an index", "v")
_word("transpose", "one matrix")
_word("convex", f"a function, {_IN_A_SET}", "fK")
_word("concave", f"a function, {_IN_A_SET}", "fK")
_word("strongly_convex", f"a function, a number, {_IN_A_NORM}", "f KN")
_word("lipschitz", f"a function, a number, {_IN_A_NORM}", "f KN")
_word("differentiable", "one function", "f")
_word("smooth", "a function, a number, and perhaps a norm", "f N")
_word("subgradient", f"a slope, a function, a point of it, {_IN_A_SET}", "xfxK")
_word("minimises", f"a point, a function, {_IN_A_SET}", "xfK")
_word("symmetric", "one matrix")
_word("psd", "one matrix")
_AT_A_TIME = "and perhaps a time"
_word("E", f"a number or a vector, {_AT_A_TIME}")
_word("Var", f"a number, {_AT_A_TIME}")
_word("P", f"a statement, {_AT_A_TIME}")
_word("known", "a number or a vector, and a time")
_word("independent", f"two numbers or vectors, or one and past(t), or a term with {_RANGE}")
_word("same_law", "two numbers, or two vectors")
_word("past", "a time")
# Closed forms, for the values of names
_word("unit", "the index of a coordinate")
_word("outer", "two vectors", "vv")
_word("ball", "a vector, which is its centre, and a radius", "v")
_word("halfspace", "two vectors: a point of its boundary, and an outward normal", "vv")
_word("l1", _SCALE)
_word("l2", _SCALE)
_word("linf", _SCALE)
