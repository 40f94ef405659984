"""Core text, built up with the brackets that it needs."""

from dataclasses import dataclass

RELATION, SUM, FRACTION, PRODUCT, POWER, ATOM = range(6)


@dataclass(frozen=True)
class Piece:
    text: str
    level: int = ATOM  # how tightly it binds
    vector: bool = False
    transposed: bool = False
    letters: frozenset[str] = frozenset()  # of a vector, the subscripted letters that make it one, or CERTAIN
    like_a_vector: bool = False  # a plain name, of a letter that elsewhere is a vector or has coordinates

    def inside(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


def call(function: str, *arguments: Piece) -> Piece:
    text, first = f"{function}({', '.join(argument.text for argument in arguments)})", arguments[0]
    return Piece(text, ATOM, first.vector, letters=first.letters) if function == "sum" else Piece(text)


def negative(piece: Piece) -> Piece:
    return Piece(f"-{piece.inside(FRACTION)}", SUM, piece.vector, letters=piece.letters)


def plus(left: Piece, sign: str, right: Piece) -> Piece:
    text = f"{left.inside(SUM)} {sign} {right.inside(FRACTION)}"
    return Piece(text, SUM, left.vector, letters=left.letters | right.letters)


def times(left: Piece, right: Piece) -> Piece:
    text = f"{left.inside(PRODUCT)}*{right.inside(POWER)}"
    return Piece(text, PRODUCT, left.vector or right.vector, letters=left.letters | right.letters)


def over(top: Piece, bottom: Piece) -> Piece:
    return Piece(f"{top.inside(PRODUCT)}/{bottom.inside(POWER)}", FRACTION, top.vector, letters=top.letters)


def power(base: Piece, exponent: Piece) -> Piece:
    return Piece(f"{base.inside(ATOM)}^{exponent.inside(ATOM)}", POWER)
