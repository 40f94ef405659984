"""What the spaces in a formula say. A wide one sets two things apart, and the lack of one may join them."""

import re
from collections.abc import Sequence, Set
from itertools import pairwise

from .bars import ENDS_A_VALUE, STARTS_A_VALUE
from .indices import COUNTERS
from .lexer import Lexeme
from .source import Source

_WIDE = re.compile(r"(?:(?:\\[;: ]|~)\s*){2}")


def check_spacing(source: Source, tokens: Sequence[Lexeme], known: Set[str]) -> None:
    """`known` are the names that occur elsewhere in the claim."""
    _check_beginning(source, tokens)
    _check_ending(source, tokens, known)
    _check_gaps(source, tokens)
    _check_scripts(source, tokens)
    _check_lost_layout(source, tokens)


def _check_beginning(source: Source, tokens: Sequence[Lexeme]) -> None:
    numbered = [token.kind for token in tokens[:3]] == ["OPEN", "NUMBER", "CLOSE"] and tokens[0].text == "("
    if numbered and len(tokens) > 3 and tokens[2].end < tokens[3].start and tokens[3].kind not in ("RELATION", "TIMES"):
        raise source.ambiguous(
            tokens[0].start, tokens[2].end, "a factor", "the formula's number", "remove its brackets"
        )


def _check_ending(source: Source, tokens: Sequence[Lexeme], known: Set[str]) -> None:
    """A number, a label or a remark after the formula is no factor."""
    opening = [at for at, token in enumerate(tokens) if token.text in ("(", "[")][-1:]
    closed = opening and tokens[-1].kind == "CLOSE"
    at = opening[0] if closed else len(tokens) - 1
    inside = tokens[at + 1 : -1] if closed else tokens[at:]
    if at < 1 or not inside or tokens[at - 1].kind not in (*ENDS_A_VALUE, "BAR", "WORD"):
        return
    gap = source.text[tokens[at - 1].end : tokens[at].start]
    if closed and gap and [token.kind for token in inside] == ["NUMBER"]:
        other = "the formula's number"
    elif all(token.kind in ("NUMBER", "NAME", "WORD") for token in inside) and (closed or len(inside[0].text) > 1):
        prose = inside[0].font.startswith("text") and inside[0].text not in known
        if not prose and not (closed and len(gap) > 1 and len(inside) < 3):
            return
        other = "a label or a remark"
    else:
        return
    raise source.ambiguous(tokens[at].start, tokens[-1].end, "a factor", other, "remove it, or write *")


def _check_gaps(source: Source, tokens: Sequence[Lexeme]) -> None:
    """Between two relations, a wide space may be where one formula ends."""
    relations = [at for at, token in enumerate(tokens) if token.kind == "RELATION"] or [0]
    for before, token in pairwise(tokens[relations[0] : relations[-1]]):
        gap = source.text[before.end : token.start]
        wide = _WIDE.search(gap) or (not source.is_latex and re.fullmatch(r"[ \t]{3,}|\t+", gap))
        negative = token.text == "-" and not source.text[token.end].isspace()
        if wide and before.kind in (*ENDS_A_VALUE, "WORD") and (token.kind in (*STARTS_A_VALUE, "WORD") or negative):
            raise source.error("a wide space is not a product; give each formula by itself", before.end)


def _check_scripts(source: Source, tokens: Sequence[Lexeme]) -> None:
    """Text from a PDF has no braces, so a script may take in what touches it: x^1/2, η_t+1, and the 2n over a sum."""
    for at, script in enumerate(tokens):
        if script.kind not in ("SUP", "SUB") or source.text[script.start] not in "^_":
            continue
        signed = [token.kind for token in tokens[at + 1 : at + 2]] == ["SIGN"]
        first, *after = _touching(tokens[at + 1 + signed : at + 4 + signed]) or [script]
        kinds = [token.kind for token in after]
        if first.kind not in ("NAME", "NUMBER") or not after:
            continue
        by_tex = source.is_latex if script.kind == "SUP" else source.groups_its_scripts
        if by_tex:
            start = max((place for place in range(max(0, at - 12), at) if tokens[place].kind == "SUM"), default=at)
            over_sum = start + 3 < at and tokens[at - 1].kind == "CLOSE" and first.kind == "NUMBER"
            own = [token.kind for token in tokens[start:at]].count("CLOSE") == 1
            doubtful = over_sum and own and after[0].text in COUNTERS - {tokens[min(start + 3, at)].text}
        elif script.kind == "SUP":
            doubtful = kinds[0] == "OVER" and (signed or first.text == "1")
        else:
            doubtful = kinds == ["SIGN", "NUMBER"] and first.text in COUNTERS
        if doubtful:
            whole = source.text[script.end : after[0 if by_tex else -1].end]
            short = source.text[script.end : first.end]
            one, other = (f"{source.text[script.start]}{{{text}}}" for text in (short, whole))
            raise source.ambiguous(script.start, script.end + len(whole), one, other, "use braces")


def _check_lost_layout(source: Source, tokens: Sequence[Lexeme]) -> None:
    """Text from a PDF loses the bar over a root, as in √n+1, and lowers an exponent, as in e−x and 10−3."""
    for at, token in enumerate(tokens):
        run = _touching(tokens[at : at + 4])
        kinds, texts = [each.kind for each in run], [source.text[each.start : each.end] for each in run]
        if token.text == "√" and kinds[1:3] in (["NAME", "SIGN"], ["NUMBER", "SIGN"]) and texts[3:] not in ([], ["√"]):
            short, whole = f"√({texts[1]}){''.join(texts[2:])}", f"√({''.join(texts[1:])})"
            raise source.ambiguous(token.start, run[-1].end, short, whole, "use brackets")
        raised = at > 0 and tokens[at - 1].kind in ("SUP", "SUB")
        if texts[:2] in (["e", "−"], ["10", "−"]) and texts[2:] and not raised and not source.is_latex:
            advice = "write ^ for a power, or spaces around a minus sign"
            raise source.ambiguous(token.start, run[2].end, "a difference", "a power", advice)


def _touching(tokens: Sequence[Lexeme]) -> list[Lexeme]:
    """The first of them, up to a space."""
    apart = (at for at, (before, token) in enumerate(pairwise(tokens), 1) if before.end < token.start)
    return list(tokens[: next(apart, len(tokens))])
