"""What each LaTeX command and Unicode character stands for: the type and the value of its token."""

from ...kernel.terms import OPERATORS
from ..operators import NOTATIONS
from ..parser import called, words

_LETTERS = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon"
_LOWER = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", [*_LETTERS.split(), "phi", "chi", "psi", "omega"], strict=True))
_UPPER = {letter: _LOWER[letter.lower()].capitalize() for letter in "ΓΔΘΛΞΠΣΥΦΨΩ"}
GREEK = frozenset({*_LOWER.values(), *_UPPER.values(), "ell"})
FUNCTIONS = frozenset(called())
BINDERS = frozenset(name for name, operator in (called() | words()).items() if OPERATORS[operator].binds == ("int",))
BINDERS |= {"independent"}  # with four arguments
PROSE = frozenset({"and", "or", "if", "for", "all", "in", "is", "as", "iff", "not", "then", "where", "when", "with"})

# A second shape of a letter. It has the letter's name, so one claim may not use both shapes.
SHAPES = {
    **{f"\\var{name}": (name, f"\\{name}") for name in ("epsilon", "theta", "phi", "rho", "sigma", "kappa")},
    **{"ϵ": ("epsilon", "ε"), "ϑ": ("theta", "θ"), "ϕ": ("phi", "φ"), "ϱ": ("rho", "ρ")},
}
COMBINING = {"\u0304": "bar", "\u0305": "bar", "\u0302": "hat", "\u0303": "tilde"}
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵃᵇᶜᵈᵏᵐᵖʳˢᵗˣʸᵀᴺ"
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₕᵢⱼₖₗₘₙₚᵣₛₜₓ"
FRACTIONS = "½⅓⅔¼¾⅕⅙⅛"

_SPELLINGS = {
    ("RELATION", "<="): r"<= ≤ ⩽ ≦ \le \leq \leqslant \leqq",
    ("RELATION", ">="): r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq",
    ("RELATION", "<"): r"< \lt",
    ("RELATION", ">"): r"> \gt",
    ("RELATION", "=="): "== =",
    ("RELATION", "!="): r"!= ≠ \ne \neq",
    ("RELATION", "in"): r"∈ \in",
    ("RELATION", "notin"): r"∉ \notin",
    ("RELATION", "succeq"): r"⪰ ≽ \succeq \succcurlyeq",
    ("RELATION", "preceq"): r"⪯ ≼ \preceq \preccurlyeq",
    ("CONNECTIVE", "and"): r"\land",
    ("CONNECTIVE", "or"): r"\lor",
    ("CONNECTIVE", "wedge"): r"∧ \wedge",
    ("CONNECTIVE", "vee"): r"∨ \vee",
    ("CONNECTIVE", "implies"): r"⇒ ⟹ \implies \Rightarrow \Longrightarrow",
    ("CONNECTIVE", "iff"): r"⇔ ⟺ \iff \Leftrightarrow \Longleftrightarrow",
    ("CONNECTIVE", "mapsto"): r"↦ \mapsto",
    ("NOT", "not"): r"¬ \neg \lnot",
    ("SIGN", "+"): "+",
    ("SIGN", "-"): "- − – ‐ ‑",
    ("TIMES", "*"): r"* ∗ \ast",
    ("TIMES", "×"): r"× \times",
    ("TIMES", "·"): r"· ⋅ ∙ \cdot",
    ("OVER", "/"): r"/ ∕ ⁄ ÷ \div",
    ("SUP", "^"): "^ **",
    ("SUB", "_"): "_",
    ("MARK", "prime"): "' ′",
    ("MARK", "star"): "⋆",
    ("MARK", "top"): "⊤",
    ("COMMA", ","): ",",
    ("COMMA", ";"): ";",
    ("COLON", ":"): r": \colon",
    ("DOTS", "..."): r"... … \dots \ldots \cdots",
    ("FORALL", "forall"): r"∀ \forall",
    ("FORALL", "exists"): r"∃ \exists",
    ("SUM", "sum"): r"∑ \sum",
    ("SUM", "prod"): r"∏ \prod",
    ("SUM", "sup"): r"\sup",
    ("SUM", "inf"): r"\inf",
    ("OPERATOR", "partial"): r"∂ \partial",
    ("FRAC", "frac"): r"\frac \tfrac \dfrac \cfrac \nicefrac",
    ("SQRT", "sqrt"): r"\sqrt",
    ("FUNCTION", "√"): "√",
    ("ACCENT", "bar"): r"\bar \overline",
    ("ACCENT", "hat"): r"\hat \widehat",
    ("ACCENT", "tilde"): r"\tilde \widetilde",
    ("BAR", "|"): r"| ∣ \vert",
    ("BAR", "‖"): r"‖ ∥ \| \Vert",
    ("OPEN", "\\{"): r"\{ \lbrace",
    ("CLOSE", "\\}"): r"\} \rbrace",
    ("OPEN", "⟨"): "\u2329 \u3008",
    ("CLOSE", "⟩"): "\u232a \u3009",
    ("GAP", " "): r"\quad \qquad",
    ("INFINITY", "∞"): r"∞ \infty",
    ("NAME", "mu"): "\u00b5",
    ("NAME", "Delta"): "\u2206",
    ("NAME", "Omega"): "\u2126",
    ("NAME", "ell"): "ℓ",
}
TOKENS = {
    **{
        spelling: (kind, fence)
        for notation in NOTATIONS.values()
        if notation.fences and notation.latex_fences
        for kind, fence, command in zip(("OPEN", "CLOSE"), notation.fences, notation.latex_fences, strict=True)
        for spelling in (fence, command)
    },  # a bar by itself is a BAR, below
    **{bracket: ("OPEN", bracket) for bracket in "([{"},
    **{bracket: ("CLOSE", bracket) for bracket in ")]}"},
    **{letter: ("NAME", name) for letter, name in (_LOWER | _UPPER).items()},
    **{f"\\{name}": ("NAME", name) for name in GREEK},
    **{shape: ("NAME", name) for shape, (name, _) in SHAPES.items()},
    **{f"\\{name}": ("FUNCTION", name) for name in ("exp", "log", "ln", "max", "min")},
    **{spelling: token for token, spellings in _SPELLINGS.items() for spelling in spellings.split()},
}

UPRIGHT = ("mathrm", "text", "textrm", "textit", "mathit", "mathsf", "operatorname")
FONTS = {
    **dict.fromkeys(("mathbf", "boldsymbol", "bm", "pmb", "textbf", "mathbfit", "symbf", "symbfit"), "bold"),
    **dict.fromkeys(("vec", "overrightarrow"), "arrow"),
    "mathcal": "calligraphic",
}
COMBINING_ARROW = "\u20d7"
