"""The kernel's errors, and its limits on size and work."""

from fractions import Fraction

MAX_DIGITS = 4000
MAX_BITS = int(MAX_DIGITS * 3.32)
MAX_DIMENSION = 1000
MAX_OUTCOMES = 32
MAX_EXPONENT = 10_000
MAX_TERM_DEPTH = 120
MAX_TERM_NODES = 50_000
MAX_PROOF_DEPTH = 60
MAX_PRODUCT = 50_000
MAX_WORK = 2_000_000


class Rejected(Exception):
    """A term is ill-formed, or a certificate does not show what it says."""


class LimitExceeded(Rejected):
    """The input is past one of the limits above."""


def size_in_bits(number: Fraction) -> int:
    return (abs(number.numerator) | number.denominator).bit_length()


def bounded(number: Fraction) -> Fraction:
    if size_in_bits(number) > MAX_BITS:
        raise LimitExceeded(f"a number is past the limit of {MAX_DIGITS:,} digits")
    return number


class Fuel:
    """Counts elementary operations, so that no certificate keeps the checker busy for long."""

    def __init__(
        self, amount: float = MAX_WORK, fault: str = f"checking is past the limit of {MAX_WORK:,} operations"
    ) -> None:
        self.left, self._fault = amount, fault

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise LimitExceeded(self._fault)
