"""From the table of one claim to its meaning. This translation is trusted."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from ..errors import InputError
from ..files import Table
from ..kernel.limits import MAX_TERM_NODES, Rejected
from ..kernel.points import Point
from ..kernel.proofs import Statement
from ..kernel.terms import NUMBER, TRUTH, VECTOR, Term, all_of, integer, lift, substitute
from ..language.elaborator import CONSTANTS, Scope, parse
from ..language.parser import NAME
from ..messages import quoted, suggestion
from .claim import Citation, Claim, Fact, Step, Use, provided
from .fields import ClaimFields, StepFields, validate
from .verdicts import OF_A_CLAIM

MAX_TOTAL_NODES = 1_000_000
MAX_CHAIN = 50


def check_total_size(nodes: int) -> None:
    if nodes > MAX_TOTAL_NODES:
        raise InputError(f"written out, the claims together are past the limit of {MAX_TOTAL_NODES:,} nodes")


def chain_too_long(name: str) -> InputError:
    return InputError(f"a chain of results is past the limit of {MAX_CHAIN}", near=name)


def read_claim(table: Table, find_claim: Callable[[str], Claim], find_fact: Callable[[str], Fact]) -> Claim:
    fields = validate(table, ClaimFields)
    if fields.expect not in OF_A_CLAIM:
        hint = suggestion(fields.expect, OF_A_CLAIM, "verdicts")
        raise InputError(f"unknown verdict {quoted(fields.expect)}{hint}", near=fields.expect)
    for step in table.get("step", []):
        _check_combination(["show"] if isinstance(step, str) else step)
    _check_combination([name for name in ("show", "use", "with") if name in table])
    try:
        return _ClaimReader(find_claim, find_fact).claim(table, fields)
    except Rejected as error:
        raise InputError(str(error)) from None


class _ClaimReader:
    def __init__(self, find_claim: Callable[[str], Claim], find_fact: Callable[[str], Fact]) -> None:
        self.find_claim, self.find_fact = find_claim, find_fact
        self.scope = Scope()
        self.size = 0
        self.steps: list[Step] = []
        self.citations: list[Citation] = []
        self.needs: dict[str, Claim] = {}

    def _parse(self, text: str, scope: Scope, sort: str | None = None) -> Term:
        return self._counted(parse(text, scope, sort))

    def _counted(self, term: Term) -> Term:
        self.size += term.nodes
        if self.size > MAX_TERM_NODES:
            raise InputError(f"written out, the claim is past the limit of {MAX_TERM_NODES:,} nodes")
        return term

    def claim(self, table: Table, fields: ClaimFields) -> Claim:
        self.scope = self._scope(fields)
        assumptions = tuple(self._parse(text, self.scope, TRUTH) for text in fields.assume)
        for row in fields.step:
            self.steps.append(self._step(validate({"show": row}, StepFields) if isinstance(row, str) else row))
        steps, last = tuple(self.steps), self._step(fields.last_step)
        assert last.relation is not None
        self.needs.update((name, self.find_claim(name)) for name in fields.needs)
        citations = tuple(dict.fromkeys(self.citations))
        claim = Claim(table, fields, self.scope, assumptions, last.relation, steps, last.use, citations, self.needs)
        example = self._example(fields.example, claim.derivation())
        longest = max(self.needs.values(), key=lambda needed: needed.chain, default=None)
        if longest is not None and longest.chain >= MAX_CHAIN:
            raise chain_too_long(longest.id)
        return replace(claim, example=example, size=self.size, chain=1 if longest is None else longest.chain + 1)

    def _step(self, fields: StepFields) -> Step:
        text = fields.show or fields.solve
        step = Step(fields, self._parse(text, self.scope, TRUTH) if text else None)
        if fields.when:
            when = self._parse(fields.when, self.scope, TRUTH)
            if when.op == "forall":
                raise InputError("'when' takes a relation or a chain, not a 'forall'", text=fields.when)
            step = replace(step, when=when)
        if fields.for_:
            step = replace(step, unknown=self._parse(fields.for_, self.scope, NUMBER))
        if fields.simplify:
            step = replace(step, expression=self._parse(fields.simplify, self.scope, NUMBER))
        self.needs.update((name, self.find_claim(name)) for name in fields.needs)
        if fields.cite:
            assert step.relation is not None
            fact = self.find_fact(fields.cite)
            before = (line.conditional(line.relation) for line in self.steps if line.relation is not None)
            cited = step.conditional(step.relation)
            self._cite(Citation(fact, cited, cited, tuple(before)))
            return replace(step, fact=fact)
        return self._using(step) if fields.use else step

    def _using(self, step: Step) -> Step:
        """Attach the lemma. A step that shows a `forall` uses the lemma at each index, which `with` may mention."""
        lemma = self.needs[step.fields.use] = self.find_claim(step.fields.use)
        binder = step.relation if step.relation is not None and step.relation.op == "forall" else None
        scope = self.scope if binder is None else self.scope.binding(binder.args[1].name)
        self._counted(all_of(*lemma.statement.assumptions, lemma.conclusion))
        values = self._values(lemma, step.fields.with_, scope)
        use = Use(lemma, values)
        conditions = [self._counted(condition) for condition in use.conditions] if lemma.citations else []
        for citation in lemma.citations:
            relation = provided(conditions, substitute(citation.relation, values))
            formula = substitute(citation.formula, values)
            if binder is not None:
                each, formula = (binder.with_args(body, *binder.args[1:]) for body in (relation, formula))
                relation = provided([integer(limit) for limit in binder.args[2:]], each)
            self._cite(Citation(citation.fact, step.conditional(relation), step.conditional(formula)))
        relation = self._counted(substitute(lemma.conclusion, values)) if step.relation is None else step.relation
        return replace(step, relation=relation, use=use)

    def _cite(self, citation: Citation) -> None:
        self._counted(citation.assumption)
        self.citations.append(citation)

    def _scope(self, fields: ClaimFields) -> Scope:
        for name in [*fields.integers, *fields.vectors]:
            if _pattern(name) != (name, None):
                raise InputError(f"list the bare name, not {quoted(name)}", near=name)
        scope = Scope(frozenset(fields.integers), frozenset(fields.vectors))
        for name in scope.integers & scope.vectors:
            raise InputError(f"{quoted(name)} cannot be both an integer and a vector", near=name)
        patterns = {key: _pattern(key) for key in fields.define}
        names = [name for name, _ in patterns.values()]
        for key, (name, index) in patterns.items():
            if name in scope.integers | scope.vectors or name in scope.definitions:
                raise InputError(f"{quoted(name)} is defined, so it cannot be declared or defined again", near=key)
            text = str(fields.define[key])
            body = self._parse(text, scope if index is None else scope.binding(index))
            parameter = None if index is None else Term("int", name=index)
            for early in {part.name for part in _parts(body) if part != parameter}.intersection(names):
                raise InputError(
                    f"{quoted(early)} is used before it is defined", text=text, offset=max(0, text.find(early))
                )
            scope = replace(scope, definitions={**scope.definitions, name: (parameter, body)})
        return scope

    def _values(self, lemma: Claim, table: Table, scope: Scope) -> dict[Term, Term]:
        """A term for each name of the lemma. A name that `with` leaves out stands for the same name here."""
        given = {
            (name, index is not None): (index, str(table[key])) for key in table for name, index in [_pattern(key)]
        }
        wanted = {(part.name, part.is_element): part for part in _names(lemma.statement)}
        for name, indexed in given.keys() - wanted.keys():
            choices = [f"{other}[t]" if is_sequence else other for other, is_sequence in wanted]
            kind = "sequence" if indexed else "variable"
            raise InputError(
                f"'{lemma.id}' has no {kind} {quoted(name)}{suggestion(name, choices, 'names')}", near=name
            )
        values = {}
        for (name, indexed), part in sorted(wanted.items(), key=lambda item: item[0]):
            index, text = given.get((name, indexed), ("_i", f"{name}[_i]") if indexed else (None, name))
            key = part if index is None else part.with_args(Term("int", name=index))
            values[key] = self._parse(text, scope if index is None else scope.binding(index))
            if values[key].sort != key.sort:
                raise InputError(f"'{name}' is a {key.sort} in '{lemma.id}', but a {values[key].sort} here", near=name)
        return values

    def _example(self, table: Table, statement: Statement) -> Point:
        known = {name.name for name in _names(statement)}
        point = {}
        for text, value in table.items():
            key = self._parse(text, self.scope)
            if key.is_element and key.args[0].op == "-" and key.args[0].args[0].op == "num":
                key = key.with_args(lift(-key.args[0].args[0].value))
            if key.name not in known or not (key.is_variable or key.args[0].op == "num"):
                raise InputError(
                    f"the claim has no variable {quoted(text)}{suggestion(text, known, 'variables')}", near=text
                )
            if (key.sort == VECTOR) != isinstance(value, list) or value == []:
                raise InputError(
                    f"the value of {quoted(text)} must be a list for a vector, and only for a vector", near=text
                )
            point[key] = tuple(self._parse(str(x), Scope(), NUMBER) for x in (value if key.sort == VECTOR else [value]))
            if any(part.name for term in point[key] for part in term.walk()):
                raise InputError(f"the value of {quoted(text)} must be a constant", near=text)
        return point


_GOES_WITH = {"with": "use", "for": "solve", "solve": "for", "needs": "cite", "cite": "show"}
_EXCLUDES = {"cite": ("use",), "solve": ("show", "when", "use", "simplify"), "simplify": ("show", "when", "use")}


def _check_combination(step: Collection[str]) -> None:
    """Refuse a step whose fields, given by name, do not go together."""
    if {"show", "use", "solve", "simplify"}.isdisjoint(step):
        raise InputError("a step needs 'show', 'use', 'solve' or 'simplify'")
    for name in step:
        if _GOES_WITH.get(name, name) not in step:
            raise InputError(f"'{name}' needs '{_GOES_WITH[name]}' beside it", near=name)
        for other in set(step).intersection(_EXCLUDES.get(name, ())):
            raise InputError(f"one step cannot have both '{name}' and '{other}'", near=name)


def _pattern(key: str) -> tuple[str, str | None]:
    """Split "a[t]" into ("a", "t"), and "x" into ("x", None)."""
    match = re.fullmatch(rf"({NAME})(?:\[({NAME})\])?", key)
    if not match or not CONSTANTS.keys().isdisjoint(match.groups()):
        raise InputError(f"{quoted(key)} is not a name that can be used; 'e' and 'pi' are constants", near=key)
    return match[1], match[2]


def _parts(term: Term) -> Iterator[Term]:
    """The free variables of a term, and its elements of sequences."""
    yield from term.free
    yield from (part for part in term.walk() if part.is_element)


def _names(statement: Statement) -> set[Term]:
    return {part for term in (*statement.assumptions, statement.conclusion) for part in _parts(term)}
