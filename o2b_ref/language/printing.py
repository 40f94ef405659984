"""Terms and enclosures as text.

A printed term reads back as one with the same value and domain, unless it has a bound variable that the kernel named,
or the zero vector inside a sum.
"""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from itertools import pairwise

from ..kernel.geometry import EUCLIDEAN, SPACE
from ..kernel.intervals import Interval
from ..kernel.terms import ONE, RELATIONS, VARIABLES, Term
from . import surface
from .randomness import indices_of, is_sure, time_of
from .surface import Expression, Kind

_NORMS = {"l1": (surface.numeral("1"),), "l2": (), "linf": (surface.name("inf"),)}  # what follows x in norm(x, ...)


def show(term: Term) -> str:
    """A term in core syntax."""
    return surface_tree(term).text


def rounded(value: Fraction, digits: int, rounding: str | None = None) -> Decimal:
    """To this many significant digits, in one of the rounding modes of `decimal`."""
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


def surface_tree(term: Term) -> Expression:
    """The way to write a term. The connectives of a whole statement stand between its parts, as in prose."""
    if is_sure(term):
        return surface_tree(term.args[0])
    if term.op in ("and", "or") and not chain_links(term):
        parts = (surface.in_brackets(surface_tree(x)) if x.op in ("and", "or") else surface_tree(x) for x in term.args)
        return surface.joined(Kind.CONNECTIVE, parts, [term.op] * (len(term.args) - 1))
    if term.op == "if":
        return Expression(Kind.CASE, "", tuple(map(surface_tree, term.args)))
    return _tree(term)


def _tree(term: Term) -> Expression:
    args = term.args
    match term.op:
        case "num":
            digits = number(abs(term.value)).split("/")
            size = (
                surface.joined(Kind.PRODUCT, map(surface.numeral, digits), "/")
                if digits[1:]
                else surface.numeral(*digits)
            )
            return surface.signed("-", size) if term.value < 0 else size
        case op if op in VARIABLES or op == "dimension":
            indices = tuple(map(_tree, indices_of(term)))
            return Expression(Kind.ELEMENT if indices else Kind.NAME, term.name, indices)
        case "all" if is_sure(term):
            return _tree(args[0])
        case "random":
            return _tree(args[0])
        case "past":
            return Expression(Kind.CALL, "past", (_tree(args[0]),))
        case "E" | "Var" | "P" | "known":
            inside = args[0].args[0].args[0] if term.op == "P" and args[0].args[0].op == "indicator" else args[0]
            given = (x if (t := time_of(x)) is None else t for x in args[1:2])
            return Expression(Kind.CALL, term.op, tuple(map(_tree, (inside, *given))))
        case "mutually_independent":
            return Expression(Kind.BINDER, "independent", tuple(map(_tree, args)))
        case "pi" | "space":
            return surface.name(term.op)
        case "origin":
            return surface.numeral("0")
        case "exp" if args[0] == ONE:
            return surface.name("e")
        case "+":
            terms = [args[0], *(x.args[0] if x.op == "-" else x for x in args[1:])]
            return surface.joined(Kind.SUM, map(_tree, terms), ("-" if x.op == "-" else "+" for x in args[1:]))
        case "-":
            return surface.signed("-", _tree(args[0]))
        case "*" | "/" | "^" | "@":
            kind = Kind.POWER if term.op == "^" else Kind.PRODUCT
            return surface.joined(kind, map(_tree, args), [term.op.replace("@", "*")] * (len(args) - 1))
        case _ if links := chain_links(term):
            sides = [links[0].args[0], *(link.args[1] for link in links)]
            return surface.joined(Kind.CHAIN, map(_tree, sides), (link.op for link in links))
        case "in":
            return surface.joined(Kind.CHAIN, map(_tree, args), ["in"])
        case "if":
            return surface_tree(term)
        case "length" if args[0].op in _NORMS:
            length = Expression(Kind.CALL, "norm", (_tree(args[1]), *_NORMS[args[0].op]))
            scale = args[0].args[0]
            return length if scale == ONE else surface.joined(Kind.PRODUCT, (_tree(scale), length), "*")
        case "call" | "at" | "length":
            head, *operands = map(_tree, args)
            if head.is_name():
                return Expression(Kind.CALL, head.symbol, tuple(operands))
            return Expression(Kind.APPLICATION, "", (head, *operands))
        case "fn" if (symbol := named_function(term)) is not None:
            return _tree(symbol)
        case "fn" if args[0].op == "length" and (norm := args[0].args[0]).name and args[0].args[1] == args[1]:
            if args[1] not in norm.free:
                return _tree(norm)
        case "all" if args[0].op == "all" and args[1] in args[0].free:
            body, *variables = _tree(args[0]).operands
            return Expression(Kind.BINDER, "all", (body, _tree(args[1]), *variables))
    return Expression(Kind.BINDER if term.is_binder else Kind.CALL, term.op, tuple(map(_tree, written_arguments(term))))


def named_function(function: Term) -> Term | None:
    """The name or the element f, for the function x ↦ f(x)."""
    body, x = function.args
    return body.args[0] if body.op == "call" and body.args[1:] == (x,) and x not in body.args[0].free else None


def written_arguments(term: Term) -> list[Term]:
    """Without the whole space and the Euclidean norm, where they go without saying."""
    return [x for at, x in enumerate(term.args) if not at or x not in (SPACE, EUCLIDEAN)]


def chain_links(term: Term) -> tuple[Term, ...]:
    """The relations of a statement that can be written as one chain, such as a <= b < c, and otherwise none."""
    links = term.args if term.op == "and" else (term,)
    related = all(link.op in RELATIONS for link in links)
    return links if related and all(left.args[1] == right.args[0] for left, right in pairwise(links)) else ()
