"""Which of the bars in |x| and ‖w‖ open, and which close."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

from ..parser import MAX_NESTING
from .lexer import Lexeme
from .source import Source

MAX_TRIES = 100_000
ENDS_A_VALUE = ("NUMBER", "NAME", "CLOSE", "MARK", "LABEL", "INFINITY", "NUMBERS")
STARTS_A_VALUE = ("NUMBER", "NAME", "OPEN", "BAR", "FRAC", "SQRT", "ROOT", "ACCENT", "FUNCTION", "SUM", "OPERATOR")


def pair_bars(source: Source, tokens: Sequence[Lexeme]) -> list[Lexeme]:
    """The tokens, with each bar marked as one that opens or one that closes."""
    tokens = _join_double_bars(tokens)
    bars = [token for token in tokens if token.kind == "BAR"]
    if not bars:
        return list(tokens)
    pairings = list(islice(_pairings(source, tokens), 2))
    if not pairings:
        raise source.error("the bars and brackets do not pair up", bars[0].start)
    # Of two pairings of norms, at most one takes them of vectors, and the first has fewer norms inside norms.
    if len(pairings) > 1 and any(bar.text == "|" and a != b for bar, a, b in zip(bars, *pairings, strict=True)):
        first, second = (_written(source, bars, pairing) for pairing in pairings)
        raise source.ambiguous(bars[0].start, bars[-1].end, first, second)
    kinds = iter(pairings[0])
    return [replace(token, kind=next(kinds)) if token.kind == "BAR" else token for token in tokens]


def _join_double_bars(tokens: Sequence[Lexeme]) -> list[Lexeme]:
    """||w|| is a norm, if no bar in the formula stands alone."""
    runs = [(single, list(run)) for single, run in groupby(tokens, lambda t: (t.kind, t.text) == ("BAR", "|"))]
    if any(single and len(run) % 2 for single, run in runs):
        return list(tokens)
    joined = []
    for single, run in runs:
        joined += [replace(a, text="‖", end=b.end) for a, b in zip(run[::2], run[1::2], strict=True)] if single else run
    return joined


def _pairings(source: Source, tokens: Sequence[Lexeme]) -> Iterator[tuple[str, ...]]:
    """Each way to read the bars. A state is a position, the open brackets, the kind before, and the choices made."""
    states: list[tuple[int, tuple[str, ...], str, tuple[str, ...]]] = [(0, (), "", ())]
    for _ in range(MAX_TRIES):
        if not states:
            return
        at, opened, before, chosen = states.pop()
        if at == len(tokens):
            if not opened:
                yield chosen
            continue
        token, after = tokens[at], tokens[at + 1] if at + 1 < len(tokens) else Lexeme("", "", 0, 0)
        inside = opened[-1] if opened else ""
        if token.kind == "BAR":
            closes = inside == token.text and before in ENDS_A_VALUE
            if (after.kind in STARTS_A_VALUE or (after.text == "-" and not closes)) and len(opened) < MAX_NESTING:
                states.append((at + 1, (*opened, token.text), "OPEN", (*chosen, "OPEN")))
            if closes:
                states.append((at + 1, opened[:-1], "CLOSE", (*chosen, "CLOSE")))
        elif token.kind == "OPEN":
            states.append((at + 1, (*opened, "("), "OPEN", chosen))
        elif token.kind not in ("CLOSE", "RELATION", "COMMA", "GIVEN") or inside in ("", "("):
            states.append((at + 1, opened[:-1] if token.kind == "CLOSE" else opened, token.kind, chosen))
    raise source.error(f"pairing the bars is past the limit of {MAX_TRIES:,} tries; write \\lvert and \\rvert", 0)


def _written(source: Source, bars: Sequence[Lexeme], pairing: Sequence[str]) -> str:
    text, at = "", bars[0].start
    for bar, kind in zip(bars, pairing, strict=True):
        text += source.text[at : bar.start] + (")" if kind == "CLOSE" else " abs(" if bar.text == "|" else " norm(")
        at = bar.end
    return " ".join(text.split())
