"""What papers write and claims cannot say, each with its name and what to write in its place."""

import re
from difflib import get_close_matches

from ...messages import quoted
from . import symbols

EXPECTATION = "claims have no expectations; give the mean a name"
VARIANCE = "claims have no variances; give the variance a name"
PROBABILITY = "claims have no probabilities; give the probability a name"
MATRIX = "claims have no matrices; give each vector that a matrix yields a name"
ORDER = "claims have no O(·) or other asymptotic notation; state an exact relation, with its constants"
DERIVATIVE = "claims have no derivatives or gradients; give the derivative a name"
COORDINATE = "claims cannot name a vector's coordinates"

_SYMBOLS = {
    r"\E \Exp \Expectation \EE 𝔼": EXPECTATION,
    r"\Var \Cov 𝕍": VARIANCE,
    r"\Pr \P \Prob \PP ℙ": PROBABILITY,
    r"\mid": "claims have no conditioning or divisibility; for an absolute value, write | |",
    r"\mathbb \Bbb ℝ ℕ ℤ ℚ": "claims have no sets; a name is real unless listed under 'integers' or 'vectors'",
    r"\mathds \mathbbm 𝟙": "claims have no indicators; state each case in a claim of its own",
    r"\pm \mp ± ∓": "state each sign in a claim of its own",
    r"\approx \sim \simeq \asymp \lesssim \gtrsim \ll \gg \propto ≈ ≲ ≳ ≪ ≫ ∝": ORDER,
    r"\implies \Rightarrow \Longrightarrow \iff \Leftrightarrow \land \lor \neg \exists ⇒ ⟹ ⇔ ∃ ¬": (
        "claims have no connectives; give each assumption by itself, apart from the conclusion"
    ),
    r"\wedge \vee ∧ ∨": r"write \min or \max, or give each assumption by itself",
    r"\nabla \partial \dot \ddot ∇ ∂": DERIVATIVE,
    r"\int \iint \oint ∫": "claims have no integrals",
    r"\prod ∏": "claims have no products over a range",
    r"\lim \limsup \liminf \to \rightarrow \longrightarrow →": "claims have no limits",
    r"\sup \inf \arg \argmin \argmax": "claims have no suprema, infima or minimisers; give the value a name",
    r"\sin \cos \tan \cot \arcsin \arccos \arctan \sinh \cosh \tanh": "claims have no trigonometric functions",
    r"\binom \tbinom \dbinom \choose !": "claims have no factorials or binomial coefficients",
    r"\mod \bmod \pmod \gcd \equiv ≡": "claims have no congruences or divisibility; for an identity, write =",
    r"\preceq \succeq \prec \succ \preccurlyeq \succcurlyeq \det \tr \dagger \otimes ⪯ ⪰ ≺ ≻ † ⊗": MATRIX,
    r"\odot \circ ⊙ ∘": "claims have no composition, and no product by coordinates",
    r"\cup \cap \subset \subseteq \supset \supseteq \setminus \notin \emptyset \varnothing \bigcup ∪ ∩ ⊂ ⊆ ∉ ∅": (
        "claims have no sets"
    ),
    r"\perp ⊥": r"write \langle u, v \rangle = 0 for vectors; claims have no independence",
    r"\coloneqq \triangleq \doteq \defeq ≔ ≜": "put a definition under 'define', or assume an equation",
    r"\underbrace \overbrace": "a brace with its note is not read; write the term alone",
    r"\overset \underset \stackrel": "only a relation may carry a note, and only a label such as (a)",
    r"\underline": "it may mark a vector or a lower bound; use bold for a vector, or another name",
    r"\check \breve \mathfrak \mathscr \mathtt \imath \jmath \hbar": "this letter has no name in a claim; rename it",
    r"\substack": "a summation takes one index and its two limits",
    r"\color \textcolor \boxed \phantom \ref \eqref": "it is not part of a formula; remove it",
    r"\not": "write the relation that holds",
    r"\lg": r"write \log_2 or \log_{10}",
    r"\over": r"write \frac{a}{b}",
    r"\end": "only one display environment may stand around the whole formula",
    "$": "only the whole formula may stand between dollar signs",
    "\\\\ &": "a new line or column must go on with a relation",
}
_CAUSES = {spelling: cause for spellings, cause in _SYMBOLS.items() for spelling in spellings.split()}
_ENVIRONMENTS = {
    "cases": "claims have no definitions by cases; state each case in a claim of its own, or use max and min",
    "matrix": MATRIX,
    "array": "claims have no arrays or matrices",
}
_OPERATORS = {
    **dict.fromkeys(("E", "EE", "Ex", "Exp", "Expect", "Expectation", "Mean", "mean"), EXPECTATION),
    **dict.fromkeys(("V", "Var", "var", "Cov", "cov", "Variance"), VARIANCE),
    **dict.fromkeys(("P", "PP", "Pr", "Prob", "prob"), PROBABILITY),
    **dict.fromkeys(("O", "o"), ORDER),
    **dict.fromkeys(("tr", "Tr", "trace", "det", "diag", "rank"), MATRIX),
}
COMMANDS = frozenset(
    {spelling[1:] for spelling in (*symbols.TOKENS, *_CAUSES) if spelling[0] == "\\" and spelling[1:].isalpha()}
    | {*symbols.UPRIGHT, *symbols.FONTS, "left", "right", "top", "tag", "begin", "bf"}
    | {"big", "bigg", "bigl", "bigr", "biggl", "biggr"}
)


def operator_named(name: str) -> str | None:
    """The cause to give if this name, with any subscript or accent, is applied to something: `E`, `Var`, `P_t`."""
    return _OPERATORS.get(name.partition("_")[0])


def cause_for(symbol: str, following: str) -> str:
    """Why a command or a character cannot be read. `following` is the text after it."""
    argument = re.match(r"\s*\{\s*([\w*]+)\s*\}|\s*(\w)", following)
    word = argument[1] or argument[2] if argument else ""
    if symbol == r"\begin" and argument:
        cause = next((cause for kind, cause in _ENVIRONMENTS.items() if kind in word), _CAUSES[r"\end"])
        return f"{quoted(symbol + argument[0])} cannot be read: {cause}"
    if symbol in (r"\mathbb", r"\Bbb", r"\mathds", r"\mathbbm") and argument:
        cause = _CAUSES[r"\mathds"] if word in ("1", "I") else operator_named(word) or _CAUSES[r"\mathbb"]
        return f"{quoted(symbol + argument[0])} cannot be read: {cause}"
    if symbol in _CAUSES:
        return f"{quoted(symbol)} cannot be read: {_CAUSES[symbol]}"
    if symbol[1:] in symbols.UPRIGHT:
        return f"{symbol} takes one name here, and no prose; give each relation by itself"
    if symbol[1:].isalpha():
        near = get_close_matches(symbol[1:60], sorted(COMMANDS - {symbol[1:]}), n=1, cutoff=0.8)
        hint = f", or did you mean '\\{near[0]}'?" if near else ""
        return f"unknown command {quoted(symbol)}; write a macro out{hint}"
    return f"unexpected {quoted(symbol)}"
