"""Short names for long terms: the author's definitions, and new ones for what a certificate repeats."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

from ...kernel.terms import NUMBER, OPERATORS, Term, substitute
from ...language.elaborator import Scope
from ...language.hiding import free_outcomes
from ...language.randomness import has_probability
from ...language.typesetting.names import letters_of
from ...language.written import defined_name
from .identities import tidied

_LONG, _OFTEN = 8, 4  # a new name is worth learning for a term of this many nodes that occurs this many times
_SPARE = {"int": "kjimnlp", "real": "zyxsrq", "vector": "uwvabc", "function": "hg", "field": "GF"}
_WHOLE = ("/", *(name for name, operator in OPERATORS.items() if operator.is_function or operator.binds))


class _Pattern(NamedTuple):
    """A name for a term that speaks of probability. It is found at any arguments and any outcome, under a mean too."""

    body: Term
    variables: frozenset[Term]
    head: Term

    def name_for(self, term: Term) -> Term | None:
        values: dict[Term, Term] = {}

        def matches(form: Term, part: Term, bound: tuple[tuple[Term, Term], ...]) -> bool:
            """`bound` pairs the variables of the binders around each, the innermost first."""
            if pair := next((pair for pair in bound if form == pair[0] or part == pair[1]), None):
                return pair == (form, part)
            if form in self.variables:
                is_closed = part.free.isdisjoint(variable for _, variable in bound)
                return form.sort == part.sort and is_closed and values.setdefault(form, part) == part
            if (form.op, form.name, form.value, len(form.args)) != (part.op, part.name, part.value, len(part.args)):
                return False
            if form.is_binder and form.args[1].op != part.args[1].op:
                return False
            inner = ((form.args[1], part.args[1]), *bound) if form.is_binder else bound
            pairs = enumerate(zip(form.args, part.args, strict=True))
            return all(matches(a, b, inner if at < 2 else bound) for at, (a, b) in pairs)

        return substitute(self.head, values) if matches(self.body, term, ()) else None


class Abbreviations:
    """For use in `terms`. Of the definitions in `scope`, only those that are `shown` to the reader count.

    No new name is like one in `terms`, in `scope` or in the `others` that are shown beside them.
    """

    def __init__(self, terms: Sequence[Term], scope: Scope, shown: Iterable[str], others: Sequence[Term] = ()) -> None:
        self._terms = terms
        self._names: dict[Term, Term] = {}  # by the term that each stands for
        self._patterns: list[_Pattern] = []
        parts = {part for term in terms for part in term.walk()}
        taken = {part.name for part in parts}
        beside = parts | {part for term in others for part in term.walk()}
        parameters = [x.name for definition in scope.definitions.values() for x in definition.variables]
        names = {*(part.name for part in beside), *scope.definitions, *scope.declared, *parameters}
        self._stems = {letter for name in names if "'" not in name for letter in letters_of(name)}
        free = {part.name for part in beside if part.is_variable and part.op != "int"}
        clashing = {part for part in parts if part.op == "int" and part.is_variable and part.name in free}  # indices
        self._renamed = self._letters_for(sorted({part for part in parts if "'" in part.name} | clashing, key=repr))
        indices = sorted((part for part in parts if part.op == "int"), key=lambda index: index.name)
        for name in shown:
            (own, parameters_, body), short = scope.definitions[name], defined_name(scope, name)
            if body.nodes > 2 and name not in taken and has_probability(body):
                variables = frozenset({*own, *parameters_, *free_outcomes(body)})
                self._patterns += [
                    _Pattern(form, variables, short) for form in {body: 0, tidied(body): 0} if variables <= form.free
                ]
            elif body.nodes > 2 and name not in taken and len(own) < 2 and not parameters_:
                for values in [{own[0]: index} for index in indices] if own else [{}]:
                    self._names.setdefault(substitute(body, values), substitute(short, values))

    def _letters_for(self, variables: Sequence[Term]) -> dict[Term, Term]:
        """The search calls its own variables `k'12` and the like. Each gets a name that nothing else has."""
        supplies = {}
        for kind, letters in _SPARE.items():
            free = [letter for letter in letters if letter not in self._stems]
            free = free or [next(word for size in count(2) if (word := letters[0] * size) not in self._stems)]
            supplies[kind] = chain(free[:-1], map(f"{free[-1]}_{{}}".format, count(1)))
        names = dict.fromkeys(_bare(variable) for variable in variables if variable.op in supplies)
        return {name: Term(name.op, name=next(supplies[name.op])) for name in names}

    def invent(self) -> list[tuple[Term, Term]]:
        """Name the long terms that recur. Returns each name with its term, which may use earlier names."""
        counts = Counter(part for term in self._terms for part in self._candidates(term))
        stem = next((stem for stem in "AQUWHKM" if stem not in self._stems), None)
        numbers, invented = count(1), []
        for part in sorted(counts, key=lambda part: part.nodes) if stem else ():
            if counts[part] >= _OFTEN and (short := self.shorten(part)).nodes >= _LONG:
                name = self._names[part] = Term("real", *free_outcomes(part), name=f"{stem}_{next(numbers)}")
                self._patterns += [_Pattern(part, frozenset(name.args), name)] if name.args else []
                invented.append((name, short))
        return invented

    def _candidates(self, term: Term) -> Iterator[Term]:
        if self._name_for(term) is None:
            if term.op in _WHOLE and term.sort == NUMBER and len(free_outcomes(term)) < 2:
                yield term
            for arg in term.operands:
                yield from self._candidates(arg)

    def _name_for(self, term: Term) -> Term | None:
        found = (pattern.name_for(term) for pattern in self._patterns)
        return self._names.get(term, next((name for name in found if name is not None), None))

    def shorten(self, term: Term, bound: frozenset[Term] = frozenset()) -> Term:
        """A name must not hide an index that a sum around it binds."""
        if (name := self._name_for(term)) is not None and bound.isdisjoint(term.free - name.free):
            return name.with_args(*(self.shorten(arg, bound) for arg in name.args))
        if term.is_binder:
            body, index, *limits = term.args
            rest = (self.shorten(part, bound) for part in (index, *limits))
            return term.with_args(self.shorten(body, bound | {index}), *rest)
        head = (
            self._renamed.get(_bare(term), term) if term.op in _SPARE and ("'" in term.name or not term.args) else term
        )
        return head.with_args(*(self.shorten(arg, bound) for arg in term.args))


def _bare(name: Term) -> Term:
    """Without its indices."""
    return name.with_args()
