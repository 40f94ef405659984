"""Terms and enclosures as text. A printed term reads back as a term with the same value and domain."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from itertools import pairwise

from ..kernel.intervals import Interval
from ..kernel.terms import ONE, RELATIONS, Term

_RELATION, _SUM, _PRODUCT, _POWER, _ATOM = range(5)


def show(term: Term) -> str:
    return _shown(term)[0]


def rounded(value: Fraction, digits: int, rounding: str | None = None) -> Decimal:
    return Context(prec=digits, rounding=rounding).divide(Decimal(value.numerator), Decimal(value.denominator))


def number(value: Fraction) -> str:
    """An exact decimal, unless a fraction such as 1/2 or 2/3 reads better."""
    decimal = rounded(value, 40).normalize(Context(prec=40))
    if Fraction(decimal) != value or (1 < value.denominator <= 8 and abs(value) < 10):
        return str(value)
    plain, scientific = f"{decimal:f}", f"{decimal:e}".replace("e+", "e")
    return plain if len(plain) <= len(scientific) + 5 else scientific


def enclosure(value: Interval, digits: int) -> str:
    """A short exact value, or else "about x", rounded to `digits` digits, or else the two ends."""
    if value.is_exact and len(exact := number(value.low)) <= digits + 8:
        return exact
    if rounded(value.low, digits) == rounded(value.high, digits):
        return f"about {rounded(value.low, digits):g}"
    return f"between {rounded(value.low, digits, ROUND_FLOOR):g} and {rounded(value.high, digits, ROUND_CEILING):g}"


def _inside(term: Term, level: int) -> str:
    text, own = _shown(term)
    return text if own >= level else f"({text})"


def _shown(term: Term) -> tuple[str, int]:
    """The text, and how tightly it binds."""
    args = term.args
    match term.op:
        case "num":
            text = number(term.value)
            return text, _SUM if term.value < 0 else _PRODUCT if "/" in text else _ATOM
        case "real" | "int" | "vector":
            return term.name + (f"[{show(args[0])}]" if args else ""), _ATOM
        case "pi":
            return "pi", _ATOM
        case "exp" if args[0] == ONE:
            return "e", _ATOM
        case "+":
            tail = (
                f" - {_inside(x.args[0], _PRODUCT)}" if x.op == "-" else f" + {_inside(x, _PRODUCT)}" for x in args[1:]
            )
            return _inside(args[0], _SUM) + "".join(tail), _SUM
        case "-":
            return "-" + _inside(args[0], _PRODUCT), _SUM
        case "*" | "/":
            negative = args[0].op == "-" or args[0].value < 0
            head = _inside(args[0], _SUM if negative else _PRODUCT)
            return term.op.join([head, *(_inside(x, _POWER) for x in args[1:])]), _SUM if negative else _PRODUCT
        case "^":
            return f"{_inside(args[0], _ATOM)}^{_inside(args[1], _ATOM)}", _POWER
        case op if op in RELATIONS:
            return f"{show(args[0])} {op} {show(args[1])}", _RELATION
        case "and" if args and all(x.op in RELATIONS for x in args) and _is_chain(args):
            return show(args[0]) + "".join(f" {x.op} {show(x.args[1])}" for x in args[1:]), _RELATION
        case "and" | "or":
            return f" {term.op} ".join(f"({show(x)})" if x.op in ("and", "or") else show(x) for x in args), _RELATION
        case "if":
            return f"when {show(args[0])}: {show(args[1])}", _RELATION
    return f"{term.op}({', '.join(map(show, args))})", _ATOM


def _is_chain(relations: tuple[Term, ...]) -> bool:
    return all(left.args[1] == right.args[0] for left, right in pairwise(relations))
