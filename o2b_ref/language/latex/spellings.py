"""The spellings of operators that take more than one command, and the layout of `cases`."""

import re

_END = r"(?![A-Za-z])"
_UPRIGHT = r"\\(?:operatorname\*?|mathrm|text|mathop)\s*"
_SPACE = r"(?:\s|\\[,! ;])*"
_ARG = rf"(?:\\?arg|{_UPRIGHT}\{{arg\}}){_SPACE}\\?(?P<which>min|max)"

_NABLA = re.compile(rf"(?:∇|\\nabla{_END}|\\(?:bm|vec|boldsymbol|mathbf)\s*\{{\\nabla\}})(?:_\{{{_SPACE}\}})?")
_INDICATOR = re.compile(
    r"[𝟙𝟏𝕀]|\\(?:mathbb|mathbbm|mathds|Bbb)\s*(?:\{\s*[1I]\s*\}|[1I])|\\(?:mathbf|bm|boldsymbol)\s*(?:\{\s*1\s*\}|1)"
)
MINIMISER = re.compile(rf"(?P<open>(?:{_UPRIGHT}\{{\s*){{0,3}}){_ARG}{_END}")
# The real numbers, the integers or the naturals, perhaps with the exponent of R^d.
NUMBERS = re.compile(
    r"(?:\\(?:mathbb|Bbb)\s*(?:\{\s*([RZN])\s*\}|([RZN]))|([ℝℤℕ]))(?:\^\s*(?:\{\s*(\w+)\s*\}|(\w))|([ᵈⁿᵐᵖ]))?"
)
# As in \underset{x}{\min}, which is \min_{x}.
UNDERSET = re.compile(
    rf"\\underset\s*(?P<below>\{{(?:[^{{}}]|\{{[^{{}}]*+\}})*+\}})\s*\{{\s*(?P<upright>{_UPRIGHT}\{{)?"
    rf"(?:(?P<arg>\\?arg){_SPACE})?\\?(?P<which>min|max|sup|inf)(?(upright)\}})\s*\}}"
)
HAS_LIMITS = re.compile(r"\s*(?:\\limits\s*)?_|[ₐ-ₜᵢⱼ]")
STAR_IN_SUBSCRIPT = re.compile(r",\s*(?:[*∗⋆]|\\ast|\\star)\s*\}")
WORDS = {
    ("FORALL", "exists"): re.compile(r"\\text\{\s*for some\s*\}|for some\b"),
    ("CONNECTIVE", "and"): re.compile(r"\\text(?:rm)?\{\s*and\s*\}"),
    ("CONNECTIVE", "or"): re.compile(r"\\text(?:rm)?\{\s*or\s*\}"),
    ("COLON", ":"): re.compile(r"\\text(?:rm)?\{\s*(?:such that|s\.\s?t\.)\s*\}"),
    ("RELATION", "notin"): re.compile(rf"\\not\s*\\in{_END}"),
    ("OPERATOR", "nabla"): _NABLA,
    ("OPERATOR", "indicator"): _INDICATOR,
    ("OPEN", "cases"): re.compile(r"\\begin\{d?cases\}"),
}

_STOP = rf"(?:[,.;]{_SPACE})?"
_TEXT = r"\\(?:text|textrm|mbox|mathrm)\{\s*"
IN_CASES = {
    ("CLOSE", "cases"): re.compile(rf"{_STOP}(?:\\\\\s*)?\\end\{{d?cases\}}"),
    ("COMMA", "row"): re.compile(rf"{_STOP}\\\\(?:\[[^]]{{1,20}}\])?"),
    ("COMMA", "column"): re.compile(rf"{_STOP}&{_SPACE}(?:\\quad\s*)?(?:{_TEXT}(?:if|when|for)\s*\}}|if\b)?"),
    ("OTHERWISE", "otherwise"): re.compile(rf"{_TEXT}(?:otherwise|else|o\.?w)[.,]?\s*\}}|otherwise\b"),
}
