"""The formulas of one claim, read together, as each can say what a name in another is."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress

from ...errors import InputError
from ...kernel.terms import VECTOR
from ...messages import quoted
from .. import elaborator, surface
from ..parser import KEY
from ..surface import Expression, Kind
from .ambiguities import check_tokens, check_tree
from .constants import check_constants
from .entries import Entry
from .escaped_indices import check_single_elements, check_tied_names
from .evidence import Evidence
from .grammar import Node, parse
from .iterates import check_superscripts
from .lexer import scan
from .names import Symbol, Vocabulary, names_in, symbol_of, symbols_in
from .ranges import indices_in
from .source import Source
from .spacing import check_spacing
from .translator import Translator
from .typography import check_shapes, vector_letters
from .uses import Use, Uses
from .words import split_words

_APPLYING = ("()", "[]", "\\{\\}")
_DECLARING = ("integers", "vectors", "define")


class Context:
    """`written` are those of `every` entry that are LaTeX or Unicode."""

    def __init__(self, every: list[Entry], written: list[Entry]) -> None:
        self.vocabulary = vocabulary = Vocabulary()
        self.written = set(written)
        self.declared = [entry for entry in every if entry.role in _DECLARING]
        for entry in every:
            if entry.role in ("formula", "define") and entry not in self.written:
                vocabulary.in_core |= entry.tree.names()
                vocabulary.sequences |= entry.tree.sequences()
                vocabulary.summed_over |= entry.tree.bound_names()
        self.definitions = {entry.key: entry for entry in every if entry.key and entry.key.role == "define"}
        self.in_brackets = set(vocabulary.sequences)
        self.marked_letters: set[str] = set()  # the letters that are bold or have an arrow
        self.trees = self._trees(written)
        formulas = [entry for entry in written if entry.role == "formula"]
        self._survey(formulas)
        self.bound = {name for entry in formulas for name in indices_in(self.trees[entry.text]) | self._indices(entry)}
        core = [entry for entry in every if entry.role == "formula" and entry not in self.written]
        self.uses = Uses({entry.text: self.trees[entry.text] for entry in formulas}, core, vocabulary, self.bound)
        vocabulary.standing = self.uses.standing()
        self.marked = self._find_vectors()
        self.uses.check_operators()

    def _find_vectors(self) -> dict[str, str]:
        """Settle which names are vectors, and return the spelling of each free name that its font makes one."""
        vocabulary = self.vocabulary
        keys = {entry: self._key(entry)[0] for entry in self.declared}
        vocabulary.whole = {name for entry, name in keys.items() if entry.role != "integers"}
        marked = {
            use.symbol.stem if use.symbol.stem in vocabulary.sequences else use.symbol.name or use.symbol.stem: use.name
            for use in reversed(self.uses.all)
            if use.symbol.letter in self.marked_letters
        }
        vocabulary.vectors = marked.keys() | {name for entry, name in keys.items() if entry.role == "vectors"}
        for key, entry in self.definitions.items():
            name, is_vector = keys[key], self._is_vector(entry)
            if not is_vector and name.partition("_")[0] in self.marked_letters:
                cause = f"{quoted(name)} is bold or has an arrow, but is defined as a number"
                raise InputError(cause, text=entry.text)
            marked.pop(name, None)
            vocabulary.vectors |= {name} if is_vector else set()
        vocabulary.vector_letters = {name.partition("_")[0] for name in vocabulary.vectors}
        bare = {use.symbol.stem for use in self.uses.all if _is_bare(use, vocabulary)} | vocabulary.in_core
        indexed = {name for entry, name in keys.items() if self._key(entry)[1]} | self.in_brackets
        vocabulary.bare_vectors = (bare & vocabulary.vectors) - indexed
        vocabulary.provisos.clear()  # the definitions were written before all of this was known
        return marked

    def core_entries_with_elements(self, every: list[Entry]) -> list[Entry]:
        """Those that fit the core syntax, but have a name like `a_1` where a is a sequence or a vector.

        The key `a_t` is one too, if its definition depends on t and `a` has other subscripts.
        """
        vocabulary, found = self.vocabulary, []
        others = {
            use.symbol.stem for use in self.uses.all if use.symbol.subscript and use.symbol.name not in vocabulary.whole
        }
        keys = set()
        for key, body in self.definitions.items():
            stem, _, index = key.text.rpartition("_")
            indexed = stem in vocabulary.sequences - self.in_brackets or (
                stem in others and index in self._names_in(body)
            )
            if indexed and key not in self.written and len(index) == 1 and index.isalpha():
                found.append(key)
                keys.add(stem)
        stems = (vocabulary.sequences - self.in_brackets) | vocabulary.vectors | keys
        names = {name for stem in stems for name in vocabulary.like_elements.get(stem, ())}
        names -= vocabulary.whole - {key.text for key in found}
        formulas = (entry for entry in every if entry.role == "formula" and entry not in self.written)
        return found + [entry for entry in formulas if names & self._names_in(entry) or self._has_element(entry)]

    def _has_element(self, entry: Entry) -> bool:
        """Whether core text has a name like `a_t` where t is an index: of its key, or of a sum."""
        indices = self._indices(entry) | entry.tree.bound_names()
        indices |= self.bound | self.vocabulary.summed_over if entry.key in self.definitions else set()
        names = entry.tree.names() | entry.tree.sequences()
        return any(not indices.isdisjoint(name.split("_")[1:]) for name in names)

    def confirm(self, trees: Mapping[Entry, Expression], assumptions: set[str], conclusion: str) -> None:
        """Refuse each reading that the claim as a whole leaves in refusal."""
        vocabulary = self.vocabulary
        self.uses.check(assumptions)
        self._check_keys()
        check_constants(self.uses, assumptions, {body.text for body in self.definitions.values()})
        check_superscripts(self.uses, assumptions)
        assumed = {text: trees[Entry(text)] for text in assumptions}
        equations = [tree.operands for tree in assumed.values() if tree.signs == ("==",)]
        equations += [(right, left) for left, right in equations if not left.is_name()]
        equations += [(trees[key], trees[body]) for key, body in self.definitions.items()]
        self.uses.check_defined_functions(equations)
        check_tied_names(assumed, trees[Entry(conclusion)], vocabulary.integers)
        check_single_elements(assumed, trees[Entry(conclusion)])
        statements = [
            tree if entry.key is None else surface.joined(Kind.CHAIN, (trees[entry.key], tree), ["=="])
            for entry, tree in trees.items()
            if entry.role == "formula" and (entry.key is None or entry.key.role == "define")
        ]
        integers = vocabulary.integers | self.bound
        shown = Evidence(
            statements, assumed.values(), integers=integers, vectors=vocabulary.vectors, alike=vocabulary.alike
        )
        for proviso in vocabulary.provisos:
            if not proviso.holds(shown):
                raise proviso.otherwise

    def _check_keys(self) -> None:
        """The key `x_n` defines a whole sequence, unless n is one number of the claim, or a label as in `L_f`."""
        bodies = {body.text for body in self.definitions.values()}
        trees = [tree for text, tree in self.uses.trees.items() if text not in bodies]
        free = self.vocabulary.in_core.union(*(tree.names() - indices_in(tree) for tree in trees))
        for key, body in self.definitions.items():
            name, index = self._key(key)
            if not index or not self._symbol(key)[0].subscript:
                continue
            varies = index in self._names_in(body)
            advice = f"write the key as {name}[{index}] for a sequence"
            if index in free and (index.isupper() or not varies):
                advice += ", and assume an equation for one element"
                raise Source(key.text).ambiguous(0, len(key.text), "the whole sequence", "one element", advice)
            if not varies and index not in self.vocabulary.summed_over:
                advice += ", and give a constant another letter"
                raise Source(key.text).ambiguous(0, len(key.text), "the whole sequence", "a labelled constant", advice)

    def is_translated(self, entry: Entry) -> bool:
        return entry in self.written or entry.role == "vectors"

    def translate(self, entry: Entry) -> Expression:
        """The surface tree of a formula or a key."""
        if entry.role == "vectors":
            return surface.name(self._key(entry)[0])
        if entry not in self.written:
            return entry.tree
        if entry.role in ("formula", "example"):
            translator, tree = self._translator(entry), self.trees[entry.text]
            check_tree(translator.source, tree, self.vocabulary, translator.bound | translator.indices)
            return translator.statement(tree).tree
        name, index = self._key(entry)
        return surface.name(name) if index is None else Expression(Kind.ELEMENT, name, (surface.name(index),))

    def _names_in(self, entry: Entry) -> set[str]:
        """Those in subscripts included."""
        if entry in self.written:
            return self.trees[entry.text].names()
        return {
            part for name in entry.tree.names() | entry.tree.sequences() for part in (name, name.rpartition("_")[2])
        }

    def _translator(self, entry: Entry) -> Translator:
        bound = frozenset(indices_in(self.trees[entry.text]))
        return Translator(Source(entry.text), self.vocabulary, bound, frozenset(self._indices(entry)))

    def _trees(self, written: list[Entry]) -> dict[str, Node]:
        in_core = self.vocabulary.in_core
        declared = {entry.text.partition("[")[0] for entry in self.declared if entry not in self.written}
        names = in_core | declared | self.vocabulary.sequences
        tokens = {entry.text: scan(Source(entry.text), names) for entry in written}
        own = {entry.text: tokens[entry.text] for entry in written if entry.role in ("formula", "define")}
        check_shapes(own)
        counts = Counter(token.text for row in tokens.values() for token in row)
        for text, row in tokens.items():
            check_tokens(Source(text), row, names)
            check_spacing(Source(text), row, names | {word for word, count in counts.items() if count > 1})
        vectors = [entry for entry in self.declared if entry.role == "vectors"]
        letters = {entry.text.partition("_")[0] for entry in vectors}
        letters |= {token.text for entry in vectors for token in tokens.get(entry.text, ())}
        self.marked_letters = vector_letters(own, letters)
        keys = (token for entry in written if entry.role != "formula" for token in tokens[entry.text])
        declared |= self.vocabulary.sequences | {token.text for token in keys if token.kind == "WORD"}
        letters = {token.text for row in tokens.values() for token in row if token.kind == "NAME"}
        letters |= {name.partition("_")[0] for name in names}
        words = {
            text: split_words(Source(text), row, declared=declared, in_core=in_core, letters=letters)
            for text, row in tokens.items()
        }
        return {text: parse(Source(text), list(row)) for text, row in words.items()}

    def _symbol(self, key: Entry) -> tuple[Symbol, str | None]:
        """A name as it is declared or given a value, and the index in square brackets after it."""
        if key not in self.written:
            match = KEY.fullmatch(key.text)
            return (Symbol(match[1]), match[2]) if match else (Symbol(key.text), None)
        name, *rest = self.trees[key.text].items("term")
        symbol = symbol_of(name)
        indexed = len(rest) == 1 and rest[0].text == "[]" and [part.kind for part in rest[0].parts] == ["NAME"]
        if symbol is None or symbol.rest or symbol.name is None or (rest and not indexed):
            raise InputError(f"{quoted(key.text)} is not a name that can be used", near=key.text)
        return symbol, rest[0].parts[0].text if rest else None

    def _key(self, key: Entry) -> tuple[str, str | None]:
        """The name and index of a key. Of a sequence g, `g_t` declares or defines the whole."""
        (symbol, index), vocabulary = self._symbol(key), self.vocabulary
        stem, _, tail = symbol.stem.rpartition("_")
        if key.role == "vectors" and stem in vocabulary.sequences and len(tail) == 1 and symbol.subscript is None:
            return (symbol.stem, index) if symbol.stem in vocabulary.in_core else (stem, tail)
        if key.role in _DECLARING and symbol.subscript is not None and symbol.stem in vocabulary.sequences:
            if key.role == "vectors" or (key.role == "define" and symbol.subscript.kind == "NAME"):
                return symbol.stem, symbol.subscript.text
            raise InputError(f"{quoted(key.text)} is an element of a sequence, and not a name", near=key.text)
        return symbol.name or "", index

    def _indices(self, entry: Entry) -> set[str]:
        """The indices that a formula gets from outside: from its key, and from the `forall` of its step."""
        found = indices_in(self.trees[entry.step]) if entry.step in self.trees else set()
        if (step := Entry(entry.step).tree).kind is Kind.BINDER:
            found |= step.bound_names()
        if entry.key is not None and entry.key.role != "example" and (index := self._key(entry.key)[1]):
            found.add(index)
        return found

    def _survey(self, formulas: list[Entry]) -> None:
        """Find the names that stand for integers, for values and for sequences."""
        vocabulary = self.vocabulary
        keys = [(entry.role, *self._symbol(entry)) for entry in self.declared]
        vocabulary.integers = {symbol.name or "" for role, symbol, _ in keys if role == "integers"}
        vocabulary.sequences |= {symbol.name or "" for _, symbol, index in keys if index is not None}
        vectors = {symbol.name or "" for role, symbol, _ in keys if role == "vectors"}
        named = vocabulary.in_core | {symbol.name or "" for _, symbol, index in keys if index is None}
        uses = {entry: symbols_in(self.trees[entry.text]) for entry in formulas}
        every = [use for row in uses.values() for use in row]
        vocabulary.values |= named - vectors
        vocabulary.values |= {s.name or "" for s, after in every if after is None or after.head.text not in _APPLYING}
        indexed = {symbol.stem for symbol, _ in every if symbol.subscript is not None and symbol.name not in named}
        for key, body in self.definitions.items():
            symbol = self._symbol(key)[0]
            if symbol.stem in indexed and symbol.subscript and symbol.subscript.kind == "NAME":
                vocabulary.sequences |= {symbol.stem} if symbol.subscript.text in self._names_in(body) else set()
        bound = {entry: indices_in(self.trees[entry.text]) for entry in formulas}
        vocabulary.summed_over.update(*bound.values())
        for entry in [*formulas, *reversed(formulas)]:  # a definition may show that an earlier name is a sequence
            indices = bound[entry] | self._indices(entry)
            if entry in self.definitions.values():  # it may be written out under any sum
                indices |= vocabulary.summed_over
            vocabulary.sequences.update(self._sequences(uses[entry], indices, named, vectors))

    def _sequences(
        self, uses: list[tuple[Symbol, Node | None]], indices: set[str], named: set[str], vectors: set[str]
    ) -> Iterator[str]:
        integers = self.vocabulary.integers
        for symbol, after in uses:
            if symbol.subscript is not None:
                names = names_in(symbol.subscript)
                by_integers = bool(names) and names <= integers
                if names & indices or (symbol.name not in named and (by_integers or symbol.stem in vectors)):
                    yield symbol.stem
            elif after is not None and after.head.text == "[]" and not symbol.rest:
                is_index = after.head.names() <= indices | integers
                if is_index and symbol.stem not in self.vocabulary.values:
                    yield symbol.stem

    def _is_vector(self, entry: Entry) -> bool:
        if not self.vocabulary.vectors:
            return False
        if entry in self.written:
            return self._translator(entry).statement(self.trees[entry.text]).vector
        scope = elaborator.Scope(vectors=frozenset(self.vocabulary.vectors))
        with suppress(InputError):
            return elaborator.parse(entry.text, scope).sort == VECTOR
        return False


def _is_bare(use: Use, vocabulary: Vocabulary) -> bool:
    """Whether the symbol has no index: no subscript, no square brackets, and no superscript but a transpose."""
    symbol = use.symbol
    raised = any(script.kind == "SUP" and script.parts[-1].bare.text != "T" for script in symbol.rest)
    bracketed = use.after is not None and use.after.head.text == "[]" and symbol.stem in vocabulary.sequences
    return symbol.subscript is None and not raised and not bracketed
