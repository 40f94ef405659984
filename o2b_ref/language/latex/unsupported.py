"""What papers write and claims cannot say, each with its name and what to write in its place."""

import re
from difflib import get_close_matches

from ...messages import quoted
from . import symbols

RANDOM = "list the random names under 'random'"
EXPECTATION = rf"for an expectation, {RANDOM} and write E(X) or \mathbb{{E}}[X]"
VARIANCE = rf"for a variance, {RANDOM} and write Var(X) or \operatorname{{Var}}(X)"
PROBABILITY = rf"for a probability, {RANDOM} and write P(X > a) or \Pr(X > a)"
CONDITION = r"claims condition only on what is known at a time, as in \mathbb{E}[X \mid \mathcal{F}_t]"
FILTRATION = r"the filtration takes a time as its only script, as in \mathcal{F}_t"
MATRIX = "list a matrix's name under 'matrices'"
IDENTITY = "for the identity, list I under 'matrices' and assume all(I*z == z, z)"
INVERSE = "claims have no inverses, traces or determinants of matrices; give the value a name"
INTEGRAL = "claims have no integrals"
FUNCTION = "list a function's name under 'functions'"
ORDER = "claims have no O(·) or other asymptotic notation; state an exact relation, with its constants"
DERIVATIVE = rf"write a derivative as f'(x) or \nabla f(x), and {FUNCTION}"
COORDINATE = "write a coordinate as [x]_i"

_SYMBOLS = {
    r"\E \Exp \Expectation \EE 𝔼": EXPECTATION,
    r"\Var \Cov 𝕍": VARIANCE,
    r"\Pr \P \Prob \PP ℙ": PROBABILITY,
    r"\mid \middle": f"for a condition, {RANDOM}; for an absolute value, write | |; claims have no divisibility",
    r"\sim ∼": (
        "claims have no named distributions, and a mean is over all that is random; "
        rf"for equal laws, write \overset{{d}}{{=}}; {ORDER}"
    ),
    r"\mathbb \Bbb \mathds \mathbbm ℚ ℂ": "a name is real unless it is declared, and a set has a name under 'sets'",
    r"\pm \mp ± ∓": "state each sign in a claim of its own",
    r"\approx \simeq \asymp \lesssim \gtrsim \ll \gg \propto ≈ ≲ ≳ ≪ ≫ ∝": ORDER,
    r"\dot \ddot": DERIVATIVE,
    r"\int \iint \oint ∫": INTEGRAL,
    r"\lim \limsup \liminf \to \rightarrow \longrightarrow →": "claims have no limits",
    r"\sin \cos \tan \cot \arcsin \arccos \arctan \sinh \cosh \tanh": "claims have no trigonometric functions",
    r"\binom \tbinom \dbinom \choose !": "claims have no factorials or binomial coefficients",
    r"\mod \bmod \pmod \gcd \equiv ≡": "claims have no congruences or divisibility; for an identity, write =",
    r"\prec \succ ≺ ≻": r"claims have no strict order of matrices; write \succeq, or a bound on z^\top A z for all z",
    r"\det \tr \dagger †": INVERSE,
    r"\otimes ⊗": "claims have no tensor products",
    r"\odot \circ ⊙ ∘": "claims have no composition, and no product by coordinates",
    r"\cup \cap \subset \subseteq \supset \supseteq \setminus \emptyset \varnothing \bigcup ∪ ∩ ⊂ ⊆ ∅": (
        r"claims have no operations on sets; say it of their members, with x \in K; "
        f"to join two events, {RANDOM}"
    ),
    r"\perp ⊥ ⫫": rf"write \langle u, v \rangle = 0 for vectors; for independence, {RANDOM}",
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
    "matrix": f"a matrix cannot be given by its entries; {MATRIX}",
    "array": "write definitions by cases in a 'cases' environment",
}
_OPERATORS = {
    **dict.fromkeys(("E", "EE", "Ex", "Exp", "Expect", "Expectation", "Mean", "mean"), EXPECTATION),
    **dict.fromkeys(("V", "Var", "var", "Cov", "cov", "Variance"), VARIANCE),
    **dict.fromkeys(("P", "PP", "Pr", "Prob", "prob"), PROBABILITY),
    **dict.fromkeys(("O", "o"), ORDER),
    **dict.fromkeys(("tr", "Tr", "trace", "det", "inv", "inverse"), INVERSE),
    **dict.fromkeys(("diag", "rank"), "claims have no diagonals or ranks of matrices"),
    **dict.fromkeys(("integral", "integrate"), INTEGRAL),
}
COMMANDS = frozenset(
    {spelling[1:] for spelling in (*symbols.TOKENS, *_CAUSES) if spelling[0] == "\\" and spelling[1:].isalpha()}
    | {
        *symbols.UPRIGHT,
        *symbols.FONTS,
        "left",
        "right",
        "top",
        "tag",
        "begin",
        "bf",
        "nabla",
        "arg",
        "argmin",
        "argmax",
    }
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
        cause = operator_named(word) or _CAUSES[r"\mathbb"]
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
