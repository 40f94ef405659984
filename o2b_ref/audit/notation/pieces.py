"""Core text, built up with the brackets that it needs."""

from dataclasses import dataclass

RELATION, SUM, FRACTION, PRODUCT, POWER, ATOM = range(6)


@dataclass(frozen=True)
class Piece:
    text: str
    level: int = ATOM  # how tightly it binds
    vector: bool = False
    transposed: bool = False

    def inside(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


def call(function: str, *arguments: Piece, vector: bool = False) -> Piece:
    return Piece(f"{function}({', '.join(argument.text for argument in arguments)})", ATOM, vector)


def negative(piece: Piece) -> Piece:
    return Piece(f"-{piece.inside(FRACTION)}", SUM, piece.vector)


def plus(left: Piece, sign: str, right: Piece) -> Piece:
    return Piece(f"{left.inside(SUM)} {sign} {right.inside(FRACTION)}", SUM, left.vector)


def times(left: Piece, right: Piece) -> Piece:
    return Piece(f"{left.inside(PRODUCT)}*{right.inside(POWER)}", PRODUCT, left.vector or right.vector)


def over(top: Piece, bottom: Piece) -> Piece:
    return Piece(f"{top.inside(PRODUCT)}/{bottom.inside(POWER)}", FRACTION, top.vector)


def power(base: Piece, exponent: Piece) -> Piece:
    return Piece(f"{base.inside(ATOM)}^{exponent.inside(ATOM)}", POWER)
