"""Terms and enclosures as text. A printed term reads back as a term with the same value and domain."""

from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from itertools import pairwise

from ..kernel.intervals import Interval
from ..kernel.terms import ONE, RELATIONS, Term
from . import surface
from .surface import Expression, Kind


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
    """The way to write a term."""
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
        case "real" | "int" | "vector":
            return Expression(Kind.ELEMENT if args else Kind.NAME, term.name, tuple(map(surface_tree, args)))
        case "pi":
            return surface.name("pi")
        case "exp" if args[0] == ONE:
            return surface.name("e")
        case "+":
            terms = [args[0], *(x.args[0] if x.op == "-" else x for x in args[1:])]
            return surface.joined(Kind.SUM, map(surface_tree, terms), ("-" if x.op == "-" else "+" for x in args[1:]))
        case "-":
            return surface.signed("-", surface_tree(args[0]))
        case "*" | "/" | "^":
            kind = Kind.POWER if term.op == "^" else Kind.PRODUCT
            return surface.joined(kind, map(surface_tree, args), [term.op] * (len(args) - 1))
        case _ if links := chain_links(term):
            sides = [links[0].args[0], *(link.args[1] for link in links)]
            return surface.joined(Kind.CHAIN, map(surface_tree, sides), (link.op for link in links))
        case "and" | "or":
            parts = (surface.in_brackets(surface_tree(x)) if x.op in ("and", "or") else surface_tree(x) for x in args)
            return surface.joined(Kind.CONNECTIVE, parts, [term.op] * (len(args) - 1))
        case "if":
            return Expression(Kind.CASE, "", tuple(map(surface_tree, args)))
    return Expression(Kind.BINDER if term.is_binder else Kind.CALL, term.op, tuple(map(surface_tree, args)))


def chain_links(term: Term) -> tuple[Term, ...]:
    """The relations of a statement that can be written as one chain, such as a <= b < c, and otherwise none."""
    links = term.args if term.op == "and" else (term,)
    related = all(link.op in RELATIONS for link in links)
    return links if related and all(left.args[1] == right.args[0] for left, right in pairwise(links)) else ()
