"""The formulas of one claim, read together, as each can say what a name in another is."""

import re
from collections.abc import Iterator, Mapping

from ...errors import InputError
from ...kernel.terms import NUMBER, VECTOR
from ...messages import quoted
from .. import surface
from ..parser import words
from ..surface import Expression, Kind
from .ambiguities import check_tree
from .constants import check_constants
from .entries import COUNTING, DECLARING, LISTED, SORTED, Entry
from .escaped_indices import check_single_elements, check_tied_names, integer_variables
from .events import Start, with_events, with_families
from .evidence import Evidence
from .grammar import Node
from .iterates import check_superscripts
from .keys import Key, WrittenKey, core_key, written_key
from .names import Symbol, Vocabulary, names_in, symbol_of, symbols_in
from .norms import check_understood_norms, marks_of_norms
from .parsing import parse_together
from .quantifiers import indices_in
from .random_names import check_random_names
from .regrouping import FunctionNames, settled_indices, with_applications, with_index_pairs, with_ranges
from .sorts import Function
from .source import Source
from .translator import Translator
from .uses import Use, Uses

_APPLYING = ("()", "[]", "\\{\\}")


class Context:
    """`written` are those of `every` entry that are LaTeX or Unicode."""

    def __init__(self, every: list[Entry], written: list[Entry]) -> None:
        self.vocabulary = vocabulary = Vocabulary()
        self.written = set(written)
        self.declared = [entry for entry in every if entry.role in DECLARING]
        for entry in every:
            if entry.role in ("formula", "define") and entry not in self.written:
                vocabulary.in_core |= entry.tree.names()
                vocabulary.sequences |= entry.tree.sequences()
                vocabulary.summed_over |= entry.tree.indices()
        self.definitions = {entry.key: entry for entry in every if entry.key and entry.key.role == "define"}
        self.in_brackets = set(vocabulary.sequences)
        self._layouts, self.marked_letters = parse_together(every, written, vocabulary)
        self.trees, self._keys = dict(self._layouts), dict[Entry, WrittenKey]()
        formulas = [entry for entry in written if entry.role == "formula"]
        core = [entry for entry in every if entry.role == "formula" and entry not in self.written]
        self._regroup([entry for entry in written if entry.role in ("formula", "example")], core)
        self._survey(formulas)
        self.bound = {name for entry in formulas for name in indices_in(self.trees[entry.text]) | self._indices(entry)}
        self.uses = Uses({entry.text: self.trees[entry.text] for entry in formulas}, core, vocabulary, self.bound)
        vocabulary.standing = self.uses.standing()
        vocabulary.marks_of_norms = marks_of_norms(self.uses.trees.values())
        vocabulary.index_counts = {(use.symbol.stem, len(use.symbol.indices)) for use in self.uses.all}
        elements = (node for entry in core for node in entry.tree.walk() if node.kind is Kind.ELEMENT)
        vocabulary.index_counts |= {(node.symbol, len(node.operands)) for node in elements}
        self.marked = self._find_sorts()
        self.uses.check_operators()

    def _find_sorts(self) -> dict[str, str]:
        """Settle the sort of each name, and return the spelling of each free name that its font makes a vector."""
        vocabulary = self.vocabulary
        keys = {entry: self._key(entry)[0] for entry in self.declared}
        vocabulary.whole = {name for entry, name in keys.items() if entry.role not in (*COUNTING, "random")}
        vocabulary.random = {name for entry, name in keys.items() if entry.role == "random"}
        marked = {
            use.symbol.stem if use.symbol.stem in vocabulary.sequences else use.symbol.name or use.symbol.stem: use.name
            for use in reversed(self.uses.all)
            if use.symbol.letter in self.marked_letters
        }
        vocabulary.vectors = marked.keys() | {name for entry, name in keys.items() if entry.role == "vectors"}
        for role in ("matrices", "sets", "norms"):
            setattr(vocabulary, role, {name for entry, name in keys.items() if entry.role == role})
        for entry in (entry for entry in keys if entry.role == "functions"):
            *arguments, value = [VECTOR if x == "vector" else NUMBER for x in re.findall(r"\w+", entry.sorts) or [""]]
            vocabulary.functions[keys[entry]] = Function(tuple(arguments), value)
        vocabulary.defined = {keys[key] for key in self.definitions}
        for key, entry in self.definitions.items():
            name = keys[key]
            marked.pop(name, None)
            vocabulary.vectors -= {name}
            vocabulary.define(name, self._key(key).parameters, self._meaning(entry))
            if name not in vocabulary.not_numbers and name.partition("_")[0] in self.marked_letters:
                cause = f"{quoted(name)} is bold or has an arrow, but is defined as a number"
                raise InputError(cause, text=entry.text)
        vocabulary.vector_letters = {name.partition("_")[0] for name in vocabulary.vectors}
        bare = {use.symbol.stem for use in self.uses.all if _is_bare(use, vocabulary)} | vocabulary.in_core
        indexed = {name for entry, name in keys.items() if self._key(entry)[1]} | self.in_brackets
        vocabulary.bare_vectors = (bare & vocabulary.vectors) - indexed
        bare |= {use.symbol.stem for use in self.uses.all if use.symbol.subscript is None and use.symbol.rest}
        vocabulary.bare_matrices = (bare & vocabulary.matrices) - indexed
        vocabulary.provisos.clear()  # the definitions were written before all of this was known
        vocabulary.understood_norms.clear()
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
            stem, _, index = key.text.partition("(")[0].rpartition("_")
            indexed = stem in vocabulary.sequences - self.in_brackets or (
                stem in others and index in self._names_in(body)
            )
            if indexed and key not in self.written and len(index) == 1 and index.isalpha():
                found.append(key)
                keys.add(stem)
        stems = (vocabulary.sequences - self.in_brackets) | vocabulary.not_numbers | keys
        names = {name for stem in stems for name in vocabulary.like_elements.get(stem, ())}
        names -= vocabulary.whole - {key.text.partition("(")[0] for key in found}
        formulas = (entry for entry in every if entry.role == "formula" and entry not in self.written)
        return found + [entry for entry in formulas if names & self._names_in(entry) or self._has_element(entry)]

    def _has_element(self, entry: Entry) -> bool:
        """Whether core text has a name like `a_t` where t is an index: of its key, or of a sum."""
        indices = self._indices(entry) | integer_variables(entry.tree, self.vocabulary.integers)
        indices |= self.bound | self.vocabulary.summed_over if entry.key in self.definitions else set()
        calls = {node.symbol for node in entry.tree.walk() if node.kind is Kind.CALL} - words().keys()
        if any(name.rpartition("_")[0] in self.vocabulary.sequences for name in calls - self.vocabulary.whole):
            return True
        names = entry.tree.names() | entry.tree.sequences() | calls
        return any(not indices.isdisjoint(name.split("_")[1:]) for name in names)

    def confirm(self, trees: Mapping[Entry, Expression], assumptions: set[str], conclusion: str) -> None:
        """Refuse each reading that the claim as a whole leaves in doubt."""
        vocabulary = self.vocabulary
        self.uses.check(assumptions)
        self._check_keys()
        check_constants(self.uses, assumptions, {body.text for body in self.definitions.values()})
        check_superscripts(self.uses, assumptions)
        check_random_names(self.uses, {self._key(entry)[0] for entry in self.declared})
        assumed = {text: trees[Entry(text)] for text in assumptions}
        equations = [tree.operands for tree in assumed.values() if tree.signs == ("==",)]
        equations += [(right, left) for left, right in equations if not left.is_name()]
        equations += [(trees[key], trees[body]) for key, body in self.definitions.items()]
        self.uses.check_defined_functions(equations)
        check_tied_names(assumed, trees[Entry(conclusion)], vocabulary.integers)
        check_single_elements(assumed, trees[Entry(conclusion)], vocabulary.integers, has_times=bool(vocabulary.random))
        formulas = {entry: tree for entry, tree in trees.items() if entry.role == "formula"}
        check_understood_norms(vocabulary, formulas)
        statements = [
            tree if entry.key is None else surface.joined(Kind.CHAIN, (trees[entry.key], tree), ["=="])
            for entry, tree in formulas.items()
            if entry.key is None or entry.key.role == "define"
        ]
        integers = vocabulary.integers | self.bound
        fields = {name for name, function in vocabulary.functions.items() if function.value != NUMBER}
        vectors = vocabulary.vectors | vocabulary.matrices | fields
        shown = Evidence(statements, assumed.values(), integers=integers, vectors=vectors, alike=vocabulary.alike)
        for proviso in vocabulary.provisos:
            if not proviso.holds(shown):
                raise proviso.otherwise

    def _check_keys(self) -> None:
        """The key `x_n` defines a whole sequence, unless n is one number of the claim, or a label as in `L_f`."""
        bodies = {body.text for body in self.definitions.values()}
        trees = [tree for text, tree in self.uses.trees.items() if text not in bodies]
        free = self.vocabulary.in_core.union(*(tree.names() - indices_in(tree) for tree in trees))
        for key, body in self.definitions.items():
            name, indices, _ = self._key(key)
            if len(indices) != 1 or not self._symbol(key).symbol.subscript:
                continue
            (index,) = indices
            varies = index in self._names_in(body)
            advice = f"write the key as {name}[{index}] for a sequence"
            if index in free and (index.isupper() or not varies):
                advice += ", and assume an equation for one element"
                raise Source(key.text).ambiguous(0, len(key.text), "the whole sequence", "one element", advice)
            if not varies and index not in self.vocabulary.summed_over:
                advice += ", and give a constant another letter"
                raise Source(key.text).ambiguous(0, len(key.text), "the whole sequence", "a labelled constant", advice)

    def is_translated(self, entry: Entry) -> bool:
        return entry in self.written or entry.role in LISTED

    def translate(self, entry: Entry) -> Expression:
        """The surface tree of a formula or a key."""
        if entry.role in LISTED:
            return surface.name(self._key(entry)[0])
        if entry not in self.written:
            return entry.tree
        if entry.role in ("formula", "example"):
            translator, tree = self._translator(entry), self.trees[entry.text]
            check_tree(translator.source, tree, self.vocabulary, translator.bound | translator.indices)
            return translator.translate(tree).tree
        return self._key(entry).tree

    def _names_in(self, entry: Entry) -> set[str]:
        """Those in subscripts included."""
        if entry in self.written:
            return self.trees[entry.text].names()
        return {
            part for name in entry.tree.names() | entry.tree.sequences() for part in (name, name.rpartition("_")[2])
        }

    def _translator(self, entry: Entry) -> Translator:
        bound = frozenset(indices_in(self.trees[entry.text]))
        translator = Translator(Source(entry.text), self.vocabulary, bound, frozenset(self._indices(entry)))
        for name in self._key(entry.key).parameters if entry.key and entry.key.role != "example" else ():
            translator = translator.with_variable(name)
        return translator

    def _regroup(self, entries: list[Entry], core: list[Entry]) -> None:
        keys = {entry: self._symbol(entry).symbol for entry in self.declared if entry.role != "random"}
        functions = {symbol.name or "" for entry, symbol in keys.items() if entry.role in ("functions", "norms")}
        for key, body in self.definitions.items():
            tree = self.trees[body.text] if body in self.written else None
            maps = [part.text for part in tree.items("logic")[1:2]] == ["mapsto"] if tree else body.tree.symbol == "fn"
            is_alias = body.tree.kind in (Kind.NAME, Kind.ELEMENT) and body.tree.symbol in functions
            if self._symbol(key).parameters or maps or is_alias:
                functions.add(keys[key].name or "")
        names = FunctionNames(keys.values(), functions)
        integers = {symbol.name or "" for entry, symbol in keys.items() if entry.role in COUNTING}
        if any(entry.role == "random" for entry in self.declared):
            self._regroup_events({entry.text for entry in entries}, core, integers)
        settled = settled_indices((self.trees[entry.text] for entry in entries), (entry.tree for entry in core))
        for text in {entry.text for entry in entries}:
            tree = with_ranges(self.trees[text], settled)
            tree = with_index_pairs(tree, Source(text), (integers & set("ijkl")) | indices_in(tree))
            self.trees[text] = with_applications(tree, names.is_function)

    def _regroup_events(self, texts: set[str], core: list[Entry], integers: set[str]) -> None:
        trees = {
            text: with_families(with_events(self.trees[text], Source(text)), Source(text)) for text in sorted(texts)
        }
        start = Start.of(trees.values(), [entry.tree for entry in core])
        self.trees |= {text: start.put_into(tree, Source(text), integers) for text, tree in trees.items()}

    def _symbol(self, key: Entry) -> WrittenKey:
        if key not in self._keys:
            self._keys[key] = (
                written_key(key.text, self._layouts[key.text]) if key in self.written else core_key(key.text)
            )
        return self._keys[key]

    def _key(self, key: Entry) -> Key:
        """Of a sequence g, `g_t` declares or defines the whole."""
        written, vocabulary = self._symbol(key), self.vocabulary
        symbol, indices, parameters = written
        stem, _, tail = symbol.stem.rpartition("_")
        if key.role in LISTED and parameters:
            raise InputError(f"list the bare name, not {quoted(key.text)}", near=key.text)
        if key.role in LISTED and stem in vocabulary.sequences and len(tail) == 1 and symbol.subscript is None:
            return Key(symbol.stem, indices) if symbol.stem in vocabulary.in_core else Key(stem, (tail,))
        if key.role in DECLARING and symbol.subscript is not None and symbol.stem in vocabulary.sequences:
            if key.role == "random" and not written.subscripts:
                cause = f"a sequence is random at every index, so list {quoted(symbol.stem)} and not {quoted(key.text)}"
                raise InputError(cause, near=key.text)
            if key.role in LISTED:
                return Key(symbol.stem, (symbol.subscript.text,))
            if key.role == "define" and written.subscripts:
                return Key(symbol.stem, written.subscripts, parameters)
            raise InputError(f"{quoted(key.text)} is an element of a sequence, and not a name", near=key.text)
        return Key(symbol.name or "", indices, parameters)

    def _indices(self, entry: Entry) -> set[str]:
        """The indices that a formula gets from outside: from its key, and from the `forall` of its step."""
        found = indices_in(self.trees[entry.step]) if entry.step in self.trees else set()
        if (step := Entry(entry.step).tree).kind is Kind.BINDER:
            found |= step.indices()
        if entry.key is not None and entry.key.role != "example":
            found.update(self._key(entry.key).indices)
        return found

    def _survey(self, formulas: list[Entry]) -> None:
        """Find the names that stand for integers, for values and for sequences."""
        vocabulary = self.vocabulary
        keys = [(entry.role, *self._symbol(entry)[:2]) for entry in self.declared]
        vocabulary.integers = {symbol.name or "" for role, symbol, _ in keys if role in COUNTING}
        vocabulary.dimension = next((symbol.name or "" for role, symbol, _ in keys if role == "dimension"), "")
        vocabulary.sequences |= {symbol.name or "" for _, symbol, index in keys if index}
        vectors = {symbol.name or "" for role, symbol, _ in keys if role in SORTED}
        named = {symbol.name or "" for role, symbol, index in keys if not index and role != "random"}
        named |= vocabulary.in_core
        uses = {entry: symbols_in(self.trees[entry.text]) for entry in formulas}
        every = [use for row in uses.values() for use in row]
        applied = (node.parts for entry in formulas for node in self.trees[entry.text].walk() if node.kind == "APPLY")
        vocabulary.sequences |= {s.stem for parts in applied if len(parts) == 3 and (s := symbol_of(parts[0]))}
        vocabulary.values |= named - vectors
        vocabulary.values |= {s.name or "" for s, after in every if after is None or after.head.text not in _APPLYING}
        random = [symbol for role, symbol, _ in keys if role == "random"]
        vectors |= {symbol.name or "" for symbol in random}  # a subscript of one of these is an index too
        named |= {symbol.name or "" for symbol in random if symbol.stem not in vectors}
        indexed = {symbol.stem for symbol, _ in every if symbol.subscript is not None and symbol.name not in named}
        for key, body in self.definitions.items():
            written = self._symbol(key)
            if written.symbol.stem in indexed and self._names_in(body).intersection(written.subscripts):
                vocabulary.sequences.add(written.symbol.stem)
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
        matrices = {self._symbol(entry).symbol.name for entry in self.declared if entry.role == "matrices"}
        for symbol, after in uses:
            if symbol.subscript is not None:
                names = names_in(symbol.subscript, integers)
                by_integers = bool(names) and names <= integers
                if names & indices or (symbol.name not in named and (by_integers or symbol.stem in vectors)):
                    yield symbol.stem
            elif after is not None and after.head.text == "[]" and not symbol.rest:
                is_index = after.head.names() <= indices | integers
                if is_index and (symbol.stem in matrices or symbol.stem not in self.vocabulary.values):
                    yield symbol.stem

    def _meaning(self, body: Entry) -> Expression:
        """A tree that has the sort of a definition."""
        if body not in self.written:
            return body.tree
        tree = self.trees[body.text]
        is_plain = not self.vocabulary.not_numbers and not self.vocabulary.random
        is_number = is_plain and tree.bare.kind not in ("chain", "logic", "statement")
        return surface.numeral("0") if is_number else self._translator(body).translate(tree).tree


def _is_bare(use: Use, vocabulary: Vocabulary) -> bool:
    """Whether the symbol has no index: no subscript, no square brackets, and no superscript but a transpose."""
    symbol = use.symbol
    raised = any(script.kind == "SUP" and script.parts[-1].bare.text != "T" for script in symbol.rest)
    bracketed = use.after is not None and use.after.head.text == "[]" and symbol.stem in vocabulary.sequences
    return symbol.subscript is None and not raised and not bracketed
