"""Which tokens of a claim with random names are signs of probability: a bold E, the bar of a condition, a filtration.

Each is then an OPERATOR, or a GIVEN. A filtration is the OPERATOR "past", and has its letter as its `shape`.
"""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from ...messages import quoted
from .indices import COUNTERS
from .lexer import Lexeme
from .source import Source
from .spellings import MEANS
from .typography import Tokens
from .unsupported import CONDITION, FILTRATION

_FILTRATIONS = ("F_cal", "G_cal", "H_cal")
_NOTHING = Lexeme("", "", 0, 0)


def with_chance_signs(tokens: Tokens, taken: Set[str], integers: Set[str]) -> dict[str, list[Lexeme]]:
    """The claim declares the `taken` names, or uses them in core syntax, so they are no signs."""
    values = {token.text for row in tokens.values() for at, token in enumerate(row) if _is_plain_value(row, at)}
    rows = {text: _with_means(Source(text), row, taken, values, integers) for text, row in tokens.items()}
    rows = {text: _with_bars(Source(text), _without_null_brackets(Source(text), row)) for text, row in rows.items()}
    letters = {"F_cal", *(token.text for row in rows.values() for token in _conditioned_on(row))} - taken
    rows = {text: [*_with_filtrations(Source(text), row, letters)] for text, row in rows.items()}
    _check_one_space(rows)
    return {text: [*_without_words(Source(text), row)] for text, row in rows.items()}


def is_mean(token: Lexeme) -> bool:
    return token.kind == "OPERATOR" and token.text in MEANS.values()


def _at(row: Sequence[Lexeme], at: int) -> Lexeme:
    return row[at] if 0 <= at < len(row) else _NOTHING


def _group(row: Sequence[Lexeme], start: int) -> Iterator[tuple[int, int]]:
    """The position and the depth of each token of the group that opens here, down to depth 0 at its end."""
    depth = 0
    for at in range(start, len(row)):
        depth += (row[at].kind == "OPEN") - (row[at].kind == "CLOSE")
        yield at, depth
        if depth <= 0:
            return


def _after_scripts(row: Sequence[Lexeme], at: int) -> int:
    """The position after the token here and its scripts."""
    at += 1
    while _at(row, at).kind in ("SUB", "SUP", "LABEL", "MARK"):
        at = 1 + (max(_group(row, at + 1), default=(at, 0))[0] if row[at].kind in ("SUB", "SUP") else at)
    return at


def _argument(row: Sequence[Lexeme], at: int) -> int | None:
    """Where the brackets after this sign open."""
    at = _after_scripts(row, at)
    at += _at(row, at).text == "{" and _at(row, at + 1).text in ("(", "[", "\\{")
    return at if _at(row, at).kind == "OPEN" and row[at].text in ("(", "[", "\\{") else None


# Means


def _is_plain_value(row: Sequence[Lexeme], at: int) -> bool:
    return row[at].kind == "NAME" and row[at].text in MEANS and not row[at].font and _argument(row, at) is None


def _with_means(
    source: Source, row: Sequence[Lexeme], taken: Set[str], values: Set[str], integers: Set[str]
) -> list[Lexeme]:
    """A plain E or P is a sign if it always has brackets, and these hold no index. Braces around a sign do not show."""
    done: list[Lexeme] = []
    for at, token in enumerate(row):
        is_word = token.kind in ("NAME", "WORD") and token.text in MEANS.keys() - taken and token.font != "arrow"
        if is_word and (
            token.font or token.text[1:] or (token.text not in values and not _is_element(row, at, integers))
        ):
            done.append(replace(token, kind="OPERATOR", text=MEANS[token.text], font=token.font or "plain"))
        elif token.text == "}" and len(done) > 1 and done[-2].text == "{" and is_mean(done[-1]):
            done[-2:] = [replace(done[-1], start=done[-2].start, end=token.end)]
        else:
            done.append(token)
        if len(done) > 1 and is_mean(done[-1]) and done[-2].kind == "ACCENT":
            cause = "with an accent, this may be a mean over a sample or under another measure; write a sum"
            raise source.error(cause, done[-2].start)
    return done


def _is_element(row: Sequence[Lexeme], at: int, integers: Set[str]) -> bool:
    """As P[j] and E[t + 1] may be."""
    if (start := _argument(row, at)) is None or row[start].text != "[":
        return False
    inside = [row[place] for place, _ in _group(row, start)]
    names = {token.text for token in inside if token.kind in ("NAME", "WORD")}
    return names <= integers | COUNTERS and all(token.kind not in ("RELATION", "GIVEN", "BAR") for token in inside)


# Conditions


def _without_null_brackets(source: Source, row: Sequence[Lexeme]) -> list[Lexeme]:
    r"""In `\left. X \right| F` and `X \left| F \right.` they only size a bar."""
    kept: dict[int, Lexeme] = dict(enumerate(row))
    for start, opening in enumerate(row):
        end = max(_group(row, start))[0] if opening.kind == "OPEN" else start
        if "." in (pair := {opening.text, row[end].text}) and opening.kind == "OPEN":
            if pair != {".", "|"}:
                raise source.error(r"\left. and \right. are read only with the bar of a condition", opening.start)
            null, bar = (start, end) if opening.text == "." else (end, start)
            kept[bar] = replace(row[bar], kind="GIVEN")
            del kept[null]
    return list(kept.values())


def _with_bars(source: Source, row: list[Lexeme]) -> list[Lexeme]:
    """Absolute values take bars in pairs, so an odd one in the brackets of a mean starts its condition."""
    row = list(row)
    for start in (_argument(row, at) for at, token in enumerate(row) if is_mean(token)):
        inside = [] if start is None else [at for at, depth in _group(row, start) if depth == 1]
        bars = [at for at in inside if (row[at].kind, row[at].text) == ("BAR", "|")]
        if len(bars) % 2:
            if not _may_be_filtration(row, bars[-1] + 1):
                raise source.error(
                    f"a bar here has no partner, so it may start a condition; {CONDITION}", row[bars[0]].start
                )
            row[bars[-1]] = replace(row[bars[-1]], kind="GIVEN")
    return row


def _may_be_filtration(row: Sequence[Lexeme], at: int) -> bool:
    """Text from a PDF has a plain F for it."""
    token = _at(row, at)
    is_plain = (token.text, token.font, _at(row, at + 1).kind) == ("F", "", "SUB")
    return (token.kind, token.text) == ("OPERATOR", "past") or token.text in _FILTRATIONS or is_plain


def _conditioned_on(row: Sequence[Lexeme]) -> Iterator[Lexeme]:
    for at, token in enumerate(row):
        leads = token.kind == "GIVEN" or (token.kind == "RELATION" and token.text in ("known", "independent", "perp"))
        if leads and _at(row, at + 1).kind == "NAME" and _may_be_filtration(row, at + 1):
            yield row[at + 1]


def _with_filtrations(source: Source, row: Sequence[Lexeme], letters: Set[str]) -> Iterator[Lexeme]:
    for at, token in enumerate(row):
        is_timed = _at(row, at + 1).kind == "SUB"
        if token.kind == "NAME" and token.text in letters and (is_timed or _at(row, at - 1).kind == "GIVEN"):
            token = replace(token, kind="OPERATOR", text="past", shape=token.text[0])
        if (token.kind, token.text) == ("OPERATOR", "past") and not is_timed:
            raise source.error(FILTRATION, token.start)
        yield token


def _check_one_space(rows: Tokens) -> None:
    """A claim has one filtration and one measure."""
    seen: dict[str, tuple[str, str]] = {}
    for text, token in ((text, token) for text, row in rows.items() for token in row if token.kind == "OPERATOR"):
        if token.text == "past":
            kind, form = "filtration", token.shape
        elif is_mean(token) and token.font in ("bold", "blackboard"):
            kind, form = f"sign {token.text}", token.font
        else:
            continue
        written = text[token.start : token.end]
        if (first := seen.setdefault(kind, (form, written)))[0] != form:
            thing = kind if token.text == "past" else "measure"
            cause = f"{quoted(first[1])} and {quoted(written)} have two readings: one {thing} or two"
            raise Source(text).error(f"{cause}; a claim has one, so spell them alike", token.start)


# Words


def _without_words(source: Source, row: list[Lexeme]) -> Iterator[Lexeme]:
    """ "is F_t-measurable" is one relation, and "almost surely" goes without saying."""
    for at, token in enumerate(row):
        after = next((later for later in row[at + 1 : at + 4] if later.kind not in ("GAP", "COMMA")), _NOTHING)
        if (token.kind, token.text) == ("RELATION", "known"):
            if _at(row, at + 1).text != "past" or _at(row, _after_scripts(row, at + 1)).kind != "MEASURABLE":
                raise source.error(f"only what is known at a time is read here; {CONDITION}", token.start)
        elif token.kind == "SURELY":
            is_inside = sum((each.kind == "OPEN") - (each.kind == "CLOSE") for each in row[:at]) > 0
            is_of_a_part = any(each.kind in ("CONNECTIVE", "NOT") or each.text == "exists" for each in row)
            if is_inside or is_of_a_part or after.kind not in ("", "FORALL"):
                advice = r"remove it if it is of the whole, or write \Pr(...) = 1"
                raise source.ambiguous(token.start, token.end, "of the whole formula", "of a part", advice)
        is_lead = token.kind in ("GAP", "COMMA") and after.kind == "SURELY"
        ends_a_relation = token.kind == "MEASURABLE" and any(each.text == "known" for each in row[:at])
        if not (is_lead or ends_a_relation or token.kind == "SURELY"):
            yield token
        if (token.kind, token.text) == ("RELATION", "mutual"):
            yield replace(token, kind="OTHERWISE")  # the grammar wants a right side
