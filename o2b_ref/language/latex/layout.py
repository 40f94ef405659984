"""The parts of LaTeX that place or number a formula, and do not change what it says."""

import re

_BRACED = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
_DISPLAYS = "equation|align|aligned|gather|gathered|multline|split|eqnarray|displaymath"
_WRAPPED = re.compile(
    r"\s*(?:\$\$(.*)\$\$|\$(.*)\$|\\\((.*)\\\)|\\\[(.*)\\\]"
    rf"|\\begin\{{(?:{_DISPLAYS})\*?\}}(.*)\\end\{{(?:{_DISPLAYS})\*?\}})[\s.,]*",
    re.DOTALL,
)
_BLANK = (
    r"[\s~\u200b\u2061\u2062]|\\[,;:! ]"
    r"|\\(?:displaystyle|textstyle|limits|nolimits|nonumber|notag|qedhere|ensuremath)(?![A-Za-z])"
    rf"|\\(?:label|tag\*?)\s*{_BRACED}|\\math(?:open|close)\{{\}}"
)
_RELATION = r"[<>=≤≥≠]|\\(?:[lg]eq?|[lg]eqslant|neq?|[lg]t)(?![A-Za-z])"
_STACKED = r"\\(?:overset|underset|stackrel)(?![A-Za-z])"

SKIPPED = re.compile(
    rf"(?:{_BLANK})++|(?:\\\\|&)(?:{_BLANK}|&)*+(?={_RELATION}|{_STACKED})|[.,;](?:{_BLANK})*+$"
    r"|(?:(?<=[<>=≤≥≠])|(?<=\\[lgn]e\s)|(?<=\\[lgn]e)|(?<=\\[lgn]eq\s)|(?<=\\[lgn]eq))&"
)
ANNOTATED = re.compile(rf"{_STACKED}\s*(?P<note>{_BRACED})\s*(?:\{{\s*({_RELATION})\s*\}}|({_RELATION}))")
_TAG = re.compile(rf"\\tag\*?\s*({_BRACED})")
_CONDITION = re.compile(
    r"\b(?:if|when|whenever|for|provided|unless|otherwise|probability|a\.\s?[se]|w\.\s?h?\.?p"
    r"|wh?p|in\s+(?:expectation|distribution|law|(?:the\s+)?mean)|on\s+average)\b",
    re.I,
)
_REASON = re.compile(
    r"\{\s*(?:\\text\w*\{\s*)?(?:\(?(?:[a-z]|[ivx]+|[\d.]+[a-z]?|\$?(?:\*+|\\star|\\dagger)\$?)\)?\s*\}"
    r"|(?:by|from|using|since)\b|\\(?:eqref|[cC]?ref)|(?!(?:In|On|With|Almost|Eventually)\b)[A-Z](?![a-z]*ly\b))"
)
_STEP_LABEL = re.compile(r"\((?:[a-z]|[A-Z]|[ivx]+|[0-9.]+|\*+|\\star|\\ref.+)\)|\\(?:eqref|[cC]?ref).+|def\.?")


def extent(text: str) -> tuple[int, int]:
    """Where the formula starts and ends, inside its dollar signs and display environments."""
    start, end = 0, len(text)
    for _ in range(3):  # as in \[ \begin{aligned} ... \end{aligned} \]
        if wrapped := _WRAPPED.fullmatch(text, start, end):
            start, end = wrapped.span(wrapped.lastindex or 0)
    return start, end


def only_labels_a_step(note: str, relation: str) -> bool:
    """Whether a note over a relation is like (a) or (12). Others, as "a.s." or the d of "equal in law", may matter."""
    plain = re.sub(r"\\(?:text|textrm|mathrm|rm|tiny|scriptsize)(?![A-Za-z])|[{}\s]", "", note)
    return bool(_STEP_LABEL.fullmatch(plain)) and not (relation == "=" and plain in ("(d)", "(D)", "(L)", "(P)"))


def conditional_tag(text: str, *, has_random_names: bool) -> re.Match[str] | None:
    """A tag such as "if x < 0" or "a.s.", which limits the formula and does not only number or justify it.

    Probability has so many such phrases that, with random names, a tag must look like a label or a reason.
    """
    tags = _TAG.finditer(text)
    return next((x for x in tags if _CONDITION.search(x[1]) or (has_random_names and not _REASON.match(x[1]))), None)
