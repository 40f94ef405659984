"""Whether a superscript on a number is a power. It may also count iterates, be a label, or transpose."""

from collections.abc import Set

from .grammar import Node
from .indices import COUNTERS
from .names import Symbol, names_in, symbol_of, symbols_in
from .symbols import GREEK
from .uses import Use, Uses, lettered_superscript

_EXPONENTS = frozenset({"p", "q", *GREEK}) - COUNTERS - {"pi"}  # letters that never number iterates


def check_superscripts(uses: Uses, assumptions: Set[str]) -> None:
    """`x^k` is a power only if x is also a value by itself, and nothing speaks for iterates or for a label."""
    vocabulary = uses.vocabulary
    others = vocabulary.not_numbers | uses.integers
    numbers = [use for use in uses.all if use.symbol.stem not in others]
    _check_transposes(numbers)
    _check_labels(uses, numbers, assumptions)
    lettered = {use.symbol.stem for use in numbers if lettered_superscript(use.symbol)}
    lettered |= {base for base, exponent in uses.core_iterates if exponent.isalpha()}
    first = {use.symbol.stem for use in numbers if _is_first_iterate(use.symbol)}
    first |= {base for base, exponent in uses.core_iterates if exponent.isdigit()}
    plain = [use.symbol for use in numbers if not lettered_superscript(use.symbol)]
    values = uses.core_values | vocabulary.whole | {s.stem for s in plain if not s.rest or s.stem not in first}
    iterated = (first & lettered) | {_recursion(tree) for text, tree in uses.trees.items() if text in assumptions}
    iterated |= {_distance_to_limit(node) for tree in uses.trees.values() for node in tree.walk()}
    barred = {(text, node.parts[0].start) for text, tree in uses.trees.items() for node in tree.walk() if _barred(node)}
    sides = {(text, side.start, side.end) for text, tree in uses.trees.items() for side in tree.items("chain")}
    for use in numbers:
        stem, script = use.symbol.stem, lettered_superscript(use.symbol)
        if not (script or _is_first_iterate(use.symbol)) or (script and script.bare.text == "T" and use.after):
            continue  # a T before a factor may be a transpose, which is settled with the product
        names = names_in(script) if script else set()
        counts = not names.isdisjoint(COUNTERS)
        labels = {name for name in names if name[0].isupper()} - vocabulary.standing - uses.integers - {"T"}
        if stem == "e":  # an exponential needs no bars, so |e^k| is an error
            is_power = not (counts and (use.text, use.symbol.start) in barred)
        elif stem == "pi":
            is_power = not counts or stem in values
        elif labels or (stem[0].isupper() and any(name.partition("_")[0] == "pi" for name in names)):
            is_power = False
        else:
            usual = stem[0].islower() and bool(names) and {name.partition("_")[0] for name in names} <= _EXPONENTS
            is_power = usual or not values.isdisjoint({stem, use.symbol.name})
            is_power &= script is not None or (use.text, use.symbol.start, use.symbol.end) in sides
        if not is_power or stem in iterated:
            other = "a transpose" if names == {"T"} else "an iterate" if counts or not names else "part of a name"
            advice = "write an iterate or a label as a subscript; for a power, put the base in brackets"
            raise use.ambiguous("a power", other, advice)


def _check_transposes(numbers: list[Use]) -> None:
    """`p^T q` beside `q^T`, and `p^T p`, look like inner products whatever is assumed of the letters."""
    raised = [use for use in numbers if (script := lettered_superscript(use.symbol)) and script.bare.text == "T"]
    bases = {use.symbol.name for use in raised}
    for use in raised:
        follower = symbol_of(use.after) if use.after else None
        if follower and not follower.rest and follower.name in bases:
            advice = "list vectors under 'vectors', or write * for a product"
            raise use.ambiguous("a power in a product", "a transpose", advice, with_next=True)


def _check_labels(uses: Uses, numbers: list[Use], assumptions: Set[str]) -> None:
    """Letters that are only ever raised may be a label: a word, as in x^{lb}, or the l of an assumed x^l = x - c."""
    raised = [(use, use.symbol.rest[0]) for use in numbers if use.symbol.rest and use.symbol.stem != "e"]
    scripts = [(use, script.parts[0].bare) for use, script in raised if script.kind == "SUP" and len(script.parts) == 1]
    words = [(use, script) for use, script in scripts if _is_word(use.text[script.start : script.end], script)]
    in_words = {(use.text, letter.start) for use, word in words for letter in word.parts}
    known = uses.integers | uses.vocabulary.whole | uses.core_values
    exponents = known | uses.vocabulary.standing | _EXPONENTS
    elsewhere = known | {use.symbol.name for use in uses.all if (use.text, use.symbol.start) not in in_words}
    defined = {(use.text, use.symbol.start) for use, _ in uses.equations_of_symbols(assumptions)}
    labels = [use for use, word in words if not word.names() <= elsewhere]
    labels += [
        use
        for use, script in scripts
        if (use.text, use.symbol.start) in defined and script.kind == "NAME" and script.text not in exponents
    ]
    if labels:
        advice = "write a label as a subscript; for a power, put the base in brackets"
        raise labels[0].ambiguous("a power", "an iterate or part of a name", advice)


def _is_word(text: str, script: Node) -> bool:
    return script.kind == "term" and text.isascii() and text.isalpha()


def _recursion(assumption: Node) -> str:
    """The letter of a relation like `x^{k+1} = x^k - g`, or "" for another."""
    left, *rest = assumption.items("statement")[0].items("chain")
    symbol = symbol_of(left)
    script = symbol and lettered_superscript(symbol)
    if not symbol or not script or script.bare.kind != "sum" or not rest or names_in(script).isdisjoint(COUNTERS):
        return ""
    again = any(other.stem == symbol.stem and lettered_superscript(other) for other, _ in symbols_in(rest[1]))
    return symbol.stem if again else ""


def _distance_to_limit(node: Node) -> str:
    """The letter of |x^k - x|, or "" for anything else."""
    terms = node.parts[0].items("sum") if node.text == "||" else ()
    if (
        len(terms) != 3
        or terms[1].text != "-"
        or not (one := symbol_of(terms[0]))
        or not (other := symbol_of(terms[2]))
    ):
        return ""
    script = lettered_superscript(one)
    counts = script is not None and not names_in(script).isdisjoint(COUNTERS)
    return one.stem if counts and one.name == other.name and not other.rest else ""


def _barred(node: Node) -> bool:
    return node.text == "||" and symbol_of(node.parts[0]) is not None


def _is_first_iterate(symbol: Symbol) -> bool:
    """As x^0 and x^1, which nobody writes for a power without cause."""
    return [[part.bare.text for part in script.parts] for script in symbol.rest[:1]] in ([["0"]], [["1"]])
