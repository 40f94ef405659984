"""Whether a run of letters is one name or a product. The rest of the claim decides, or the formula is refused."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from ...messages import quoted, suggestion
from ..parser import words
from .lexer import Lexeme
from .source import Source
from .symbols import FUNCTIONS, PROSE

_PROJECTIONS = frozenset({"Pi", "P", "P_cal", "proj", "Proj"})
_ENDS = ("NUMBER", "NAME", "WORD", "CLOSE")
_STARTS = ("NUMBER", "NAME", "WORD", "FRAC", "SQRT", "FUNCTION", "OPERATOR")


def split_words(
    source: Source,
    tokens: Sequence[Lexeme],
    *,
    declared: Set[str],
    in_core: Set[str],
    letters: Set[str],
    sets: Set[str],
) -> Iterator[Lexeme]:
    """`in_core` are the names in the claim's core formulas, and `letters` those that stand alone anywhere in it."""
    for number, token in enumerate(tokens):
        if token.kind != "WORD":
            yield token
            continue
        word, strangers = token.text, set(token.text) - letters
        before = tokens[number - 1].kind if number else ""
        after = tokens[number + 1] if number + 1 < len(tokens) else replace(token, kind="", text="")
        beside = before in _ENDS or after.kind in _STARTS
        if word in declared or (word in in_core and strangers):
            yield replace(token, kind="NAME")
        elif word == "in" and after.text in sets:
            yield replace(token, kind="RELATION")
        elif word in PROSE:
            raise source.error(f"{quoted(word)} is prose; give each relation by itself", token.start)
        elif after.text == "(" and len(word) > 2 and strangers:
            raise source.error(
                f"unknown function {quoted(word)}{suggestion(word, {*FUNCTIONS, *words()} - {word}, 'functions')}",
                token.start,
            )
        elif word.startswith(("log", "ln", "exp", "sqrt")) and len(word.lstrip("logexpnsqrt")) == 1:
            raise source.ambiguous(token.start, token.end, f"{word[:-1]}({word[-1]})", f"\\mathrm{{{word}}}")
        elif not word.isalpha():
            yield replace(token, kind="NAME")
        elif (
            word not in in_core and before != "SUP" and (not strangers or (source.is_latex and _is_short_product(word)))
        ):
            yield from (Lexeme("NAME", letter, at, at + 1) for at, letter in enumerate(word, token.start))
        elif len(word) > 2 and len(strangers) > 1 and not beside and not source.is_latex:
            yield replace(token, kind="NAME")
        else:
            advice = f"write {' '.join(word)} or \\mathrm{{{word}}}" if len(word) < 30 else ""
            raise source.ambiguous(token.start, token.end, "*".join(word), f"the one name {word}", advice)


def with_projections(tokens: Sequence[Lexeme], sets: Set[str], declared: Set[str]) -> Iterator[Lexeme]:
    """Π, P or proj is a projection if its subscript starts with one of the `sets`."""
    for at, token in enumerate(tokens):
        below = [each for each in tokens[at + 1 : at + 4] if each.text != "{"]
        is_one = token.text in _PROJECTIONS - declared and token.kind in ("NAME", "WORD") and len(below) > 1
        projects = is_one and below[0].kind == "SUB" and below[1].text in sets
        yield replace(token, kind="OPERATOR", text="proj") if projects else token


def _is_short_product(word: str) -> bool:
    """Two capitals are as often an abbreviation, as KL and TP are."""
    return len(word) == 2 and not word.isupper()
