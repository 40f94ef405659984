"""Numerals, and plain arithmetic on them. Working that out as it is read refuses 9^9^9 before any work is done."""

from fractions import Fraction

from ..kernel.limits import MAX_BITS, MAX_DIGITS, MAX_EXPONENT, LimitExceeded, bounded, size_in_bits
from ..kernel.terms import Term, lift


def read_numeral(text: str) -> Term:
    digits, _, exponent = text.lower().partition("e")
    if len(digits) > MAX_DIGITS or len(exponent) > 20 or abs(int(exponent or 0)) > MAX_DIGITS:
        raise LimitExceeded(f"a number is past the limit of {MAX_DIGITS:,} digits")
    return lift(Fraction(text))


class Rationals(dict[Term, Fraction | None]):
    """The value of each term that is plain arithmetic on numbers, and None for any other."""

    def __missing__(self, term: Term) -> Fraction | None:
        args = [self[arg] for arg in term.args]
        if term.op == "^" and args[1] is not None and abs(args[1]) > MAX_EXPONENT:
            raise LimitExceeded(f"an exponent is past the limit of {MAX_EXPONENT:,}")
        known = [arg for arg in args if arg is not None]
        return self.setdefault(term, _arithmetic(term, known) if len(known) == len(args) else None)


def _arithmetic(term: Term, args: list[Fraction]) -> Fraction | None:
    match term.op:
        case "num":
            return term.value
        case "-":
            return -args[0]
        case "+" | "*":
            total = args[0]
            for arg in args[1:]:
                total = bounded(total + arg if term.op == "+" else total * arg)
            return total
        case "/" if args[1]:
            return bounded(args[0] / args[1])
        case "^" if args[0] and args[1].denominator == 1:
            if (size_in_bits(args[0]) - 1) * abs(args[1]) > MAX_BITS:
                raise LimitExceeded(f"a number is past the limit of {MAX_DIGITS:,} digits")
            return bounded(args[0] ** args[1].numerator)
    return None
