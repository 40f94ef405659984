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

# The signs of probability, which only a claim with random names has. `MEANS` gives the word for each letter.
MEANS = {"E": "E", "P": "P", "Pr": "P", "Prob": "P", "Var": "Var", "var": "Var", "Cov": "Cov", "cov": "Cov"}
_WORDS = "|".join(word for word in MEANS if word[1:])
_BLACKBOARD = r"\\(?:mathbb|mathbbm|mathds|Bbb)\s*"
_WRAPPED = r"(?P<wrapped>\\(?:mathop|operatorname\*?)\s*\{{\s*)?(?:{})(?(wrapped)\s*\}})"
BLACKBOARD_MEAN = re.compile(
    _WRAPPED.format(rf"{_BLACKBOARD}(?:\{{\s*([EPV])\s*\}}(?:\\(?:mathrm|text)\{{ar\}})?|([EPV]))|([𝔼ℙ𝕍])")
)
NAMED_MEAN = re.compile(
    _WRAPPED.format(
        rf"\\(E|Pr|Prob|Var|Cov){_END}|(?:\\(?:mbox|operatorname\*)\s*\{{\s*|\{{\s*\\rm\s+)(E|P|{_WORDS})\s*\}}"
        rf"|(?:\\(?:mathbf|textbf|mathbb|bm|boldsymbol)\s*\{{\s*|(?:\\mbox\s*)?\{{\s*\\bf\s+)({_WORDS})\s*\}}"
    )
)
MEAN_IN_A_FONT = re.compile(rf"(?:\\[A-Za-z]+\s*\{{|\\(?:bf|rm)\s)\s*(?:E|P|{_WORDS})\s*\}}")
FILTRATION = re.compile(r"\\mathscr\s*(?:\{\s*([FGH])\s*\}|([FGH]))|\{\s*\\cal\s+([FGH])\s*\}|([ℱ𝓕𝒢𝓖ℋ𝓗])")
_LAW = r"(?:[dD]|\{\s*(?:[dD]|\\math(?:rm|cal|scr)\s*\{?[dDL]\}?|\\(?:text|mathrm)\{(?:d|law)\})\s*\})"
_IN_WORDS = r"\\(?:text|textrm|mbox)\{{\s*(?:{0})\s*\}}|(?:{0})(?![A-Za-z])"
CHANCE = {
    ("GIVEN", "|"): re.compile(rf"\\mid{_END}|\\(?:middle|[Bb]igg?m)\s*(?:\||\\(?:vert|mid){_END})"),
    ("OPEN", "."): re.compile(r"\\left\s*\."),
    ("CLOSE", "."): re.compile(r"\\right\s*\."),
    ("CONNECTIVE", "cap"): re.compile(rf"∩|\\cap{_END}"),
    ("CONNECTIVE", "cup"): re.compile(rf"∪|\\cup{_END}"),
    ("SUM", "bigcap"): re.compile(rf"⋂|\\bigcap{_END}"),
    ("SUM", "bigcup"): re.compile(rf"⋃|\\bigcup{_END}"),
    ("RELATION", "mutual"): re.compile(_IN_WORDS.format("are (?:mutually |jointly )?independent")),
    ("RELATION", "independent"): re.compile(
        rf"⫫|(?:[⊥⟂]|\\perp|\\bot)(?:\s|\\!)*(?:[⊥⟂]|\\(?:perp|bot){_END})|{_IN_WORDS.format('(?:is )?independent of')}"
    ),
    ("RELATION", "perp"): re.compile(rf"[⊥⟂]|\\perp{_END}"),
    ("RELATION", "same_law"): re.compile(rf"\\(?:overset|stackrel)\s*{_LAW}\s*(?:\{{\s*=\s*\}}|=)"),
    ("RELATION", "known"): re.compile(r"(?:\\(?:text|textrm|mbox)\{\s*is\s*[$}]|is\b\s*\$?)(?=.{1,80}measurable)"),
    ("MEASURABLE", ""): re.compile(r"(?:\$|-?\s*\\(?:text|textrm|mbox)\{)[-–\s]*measurable\s*\}|\$?[-–]\s?measurable"),
    ("SURELY", ""): re.compile(_IN_WORDS.format(r"\(a\.\s?s\.\)|a\.\s?s\.?|almost surely\.?")),
}
