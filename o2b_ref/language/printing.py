"""Terms and enclosures as text.

A printed term reads back as one with the same value and domain, unless it has a bound variable that the kernel named,
the zero vector inside a sum, or several outcomes at once.
"""

from collections.abc import Iterable
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from itertools import pairwise

from ..kernel.geometry import EUCLIDEAN, SPACE
from ..kernel.intervals import Interval
from ..kernel.terms import ONE, RELATIONS, VARIABLES, Term, substitute
from . import surface
from .hiding import HERE, MEANS, OVER_OUTCOMES, averaged, entered, free_outcomes, freezing, hidden
from .randomness import OMEGA, is_sure, time_of
from .scope import Scope
from .surface import Expression, Kind

_NORMS = {"l1": (surface.numeral("1"),), "l2": (), "linf": (surface.name("inf"),)}  # what follows x in norm(x, ...)


def show(term: Term, scope: Scope | None = None) -> str:
    """A term in core syntax. A variable that it has to bring in has the right sort in `scope`."""
    return surface_tree(term, scope).text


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


def surface_tree(term: Term, scope: Scope | None = None) -> Expression:
    """The way to write a term. If it has just one outcome, that goes without saying."""
    if len(outcomes := free_outcomes(term := at_one_outcome(term))) == 1:
        term = hidden(term, *outcomes)
    return _Printer(scope).whole(term)


def at_one_outcome(statement: Term) -> Term:
    """A statement that holds at every outcome just if this one holds, with "at every outcome" taken off its parts."""

    def opened(part: Term) -> Term:
        if is_sure(part):
            body, outcome = entered(part)
            return substitute(body, {HERE: OMEGA}) if outcome == HERE else part
        if part.op == "and":
            return part.with_args(*map(opened, part.args))
        if part.op in ("all", "forall"):
            return part.with_args(opened(part.args[0]), *part.args[1:])
        return part.with_args(part.args[0], opened(part.args[1])) if part.op in ("if", "implies") else part

    return statement if free_outcomes(statement) else opened(statement)


def _shown(arguments: Iterable[Term]) -> list[Term]:
    return [argument for argument in arguments if argument != HERE]


class _Printer:
    def __init__(self, scope: Scope | None) -> None:
        self.scope = scope

    def whole(self, term: Term) -> Expression:
        """The connectives of a whole statement stand between its parts, as in prose."""
        if term.op in ("and", "or") and not chain_links(term):
            parts = (surface.in_brackets(self.whole(x)) if x.op in ("and", "or") else self.whole(x) for x in term.args)
            return surface.joined(Kind.CONNECTIVE, parts, [term.op] * (len(term.args) - 1))
        if term.op == "if":
            return Expression(Kind.CASE, "", tuple(map(self.whole, term.args)))
        return self.tree(term)

    def tree(self, term: Term) -> Expression:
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
                indices = tuple(map(self.tree, _shown(term.args)))
                return Expression(Kind.ELEMENT if indices else Kind.NAME, term.name, indices)
            case "all" if is_sure(term):
                return self._sure(term)
            case "past":
                return Expression(Kind.CALL, "past", tuple(map(self.tree, _shown(args))))
            case op if op in OVER_OUTCOMES:
                return self._chance(term)
            case "pi" | "space":
                return surface.name(term.op)
            case "origin":
                return surface.numeral("0")
            case "exp" if args[0] == ONE:
                return surface.name("e")
            case "+":
                terms = [args[0], *(x.args[0] if x.op == "-" else x for x in args[1:])]
                return surface.joined(Kind.SUM, map(self.tree, terms), ("-" if x.op == "-" else "+" for x in args[1:]))
            case "-":
                return surface.signed("-", self.tree(args[0]))
            case "*" | "/" | "^" | "@":
                kind = Kind.POWER if term.op == "^" else Kind.PRODUCT
                return surface.joined(kind, map(self.tree, args), [term.op.replace("@", "*")] * (len(args) - 1))
            case _ if links := chain_links(term):
                sides = [links[0].args[0], *(link.args[1] for link in links)]
                return surface.joined(Kind.CHAIN, map(self.tree, sides), (link.op for link in links))
            case "in":
                return surface.joined(Kind.CHAIN, map(self.tree, args), ["in"])
            case "if":
                return self.whole(term)
            case "length" if args[0].op in _NORMS:
                length = Expression(Kind.CALL, "norm", (self.tree(args[1]), *_NORMS[args[0].op]))
                scale = args[0].args[0]
                return length if scale == ONE else surface.joined(Kind.PRODUCT, (self.tree(scale), length), "*")
            case "call" | "at" | "length":
                head, *operands = map(self.tree, args)
                if head.is_name():
                    return Expression(Kind.CALL, head.symbol, tuple(operands))
                return Expression(Kind.APPLICATION, "", (head, *operands))
            case "fn" if (symbol := named_function(term)) is not None:
                return self.tree(symbol)
            case "fn" if args[0].op == "length" and (norm := args[0].args[0]).name and args[0].args[1] == args[1]:
                if args[1] not in norm.free:
                    return self.tree(norm)
            case "all" if args[0].op == "all" and args[1] in args[0].free and not is_sure(args[0]):
                body, *variables = self.tree(args[0]).operands
                return Expression(Kind.BINDER, "all", (body, self.tree(args[1]), *variables))
        return Expression(
            Kind.BINDER if term.is_binder else Kind.CALL, term.op, tuple(map(self.tree, written_arguments(term)))
        )

    def _sure(self, statement: Term) -> Expression:
        """Inside another statement. Each outcome has a positive probability, so P(s) == 1 says the same."""
        body, outcome = entered(statement)
        if outcome != HERE:
            return Expression(Kind.BINDER, "all", (self.tree(body), self.tree(outcome)))
        chance = Expression(Kind.CALL, "P", (self.tree(body),))
        return surface.joined(Kind.CHAIN, (chance, surface.numeral("1")), ["=="])

    def _chance(self, term: Term) -> Expression:
        if (frozen := freezing(term, self.scope)) is not None:
            function = Expression(Kind.BINDER, "fn", tuple(map(self.tree, (frozen.body, *frozen.values))))
            return Expression(Kind.APPLICATION, "", (function, *map(self.tree, frozen.values.values())))
        if term.op == "random":
            return self._of_outcome(*entered(term))
        word, args = term.op.removeprefix("mutually_"), [self.tree(arg) for arg in _shown(term.args[1:])]
        if term.op in (*MEANS, "known") and args:  # a claim conditions only on a time
            is_a_time = time_of(term.args[1]) is not None and args[0].symbol == "past"
            args[0] = args[0].operands[0] if is_a_time else Expression(Kind.CALL, "given", (args[0],))
        if term.op in MEANS:
            word, body, outcome = averaged(term)
            return Expression(Kind.CALL, word, (self._of_outcome(body, outcome), *args))
        return Expression(Kind.BINDER if term.is_binder else Kind.CALL, word, (self.tree(term.args[0]), *args))

    def _of_outcome(self, body: Term, outcome: Term) -> Expression:
        inside = self.tree(body)
        return inside if outcome == HERE else Expression(Kind.BINDER, "fn", (inside, self.tree(outcome)))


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
