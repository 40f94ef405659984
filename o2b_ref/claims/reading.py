"""From the table of one claim to its meaning. This translation is trusted."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace

from ..errors import InputError
from ..files import Table
from ..kernel.functions import given
from ..kernel.limits import MAX_TERM_NODES, Rejected
from ..kernel.terms import NUMBER, TRUTH, Term, all_of, integer, substitute
from ..language.elaborator import Scope, parse
from ..language.randomness import is_sure, opened, surely
from ..messages import quoted, suggestion
from .claim import Citation, Claim, Fact, Step, Use
from .declarations import check_dimension, check_indices, check_random, read_scope
from .fields import ClaimFields, StepFields, validate
from .values import example_model, lemma_values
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
        self.scope = read_scope(fields, self._counted)
        assumptions = tuple(self._parse(text, self.scope, TRUTH) for text in fields.assume)
        for row in fields.step:
            self.steps.append(self._step(validate({"show": row}, StepFields) if isinstance(row, str) else row))
        steps, last = tuple(self.steps), self._step(fields.last_step)
        assert last.relation is not None
        self.needs.update((name, self.find_claim(name)) for name in fields.needs)
        citations = tuple(dict.fromkeys(self.citations))
        claim = Claim(table, fields, self.scope, assumptions, last.relation, steps, last.use, citations, self.needs)
        whole = claim.derivation()
        check_indices([*whole.assumptions, whole.conclusion])
        check_random([*whole.assumptions, whole.conclusion], self.scope)
        check_dimension([*whole.assumptions, whole.conclusion], self.scope)
        example = example_model(fields.example, whole, self.scope)
        longest = max(self.needs.values(), key=lambda needed: needed.chain, default=None)
        if longest is not None and longest.chain >= MAX_CHAIN:
            raise chain_too_long(longest.id)
        return replace(claim, example=example, size=self.size, chain=1 if longest is None else longest.chain + 1)

    def _step(self, fields: StepFields) -> Step:
        text = fields.show or fields.solve
        step = Step(fields, self._parse(text, self.scope, TRUTH) if text else None)
        if fields.when:
            when = self._parse(fields.when, self.scope, TRUTH)
            if opened(when).op == "forall":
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
        """Attach the lemma. A step that starts with `forall` or `all` uses it at each value, which `with` may name."""
        lemma = self.needs[step.fields.use] = self.find_claim(step.fields.use)
        binders, scope, inside = list[Term](), self.scope, step.relation
        while inside is not None and inside.op in ("forall", "all"):
            binders, scope, inside = [*binders, inside], scope.within(inside), inside.args[0]
        self._counted(all_of(*lemma.statement.assumptions, lemma.conclusion))
        values = {key: self._counted(value) for key, value in lemma_values(lemma, step.fields.with_, scope).items()}
        stated = step.relation
        if stated is None:
            stated = self._counted(surely(substitute(lemma.conclusion, values)))
            binders = [stated] if is_sure(stated) else []
        named = {x for key, value in values.items() for x in value.free.difference(key.inputs)}
        while binders and binders[-1].args[1] not in named and (len(binders) > 1 or binders[0].op == "all"):
            binders.pop()
        use = Use(lemma, values, len(binders))
        conditions = [self._counted(condition) for condition in use.conditions] if lemma.citations else []
        for citation in lemma.citations:
            relation = given(conditions, substitute(citation.relation, values))
            formula = substitute(citation.formula, values)
            for binder in reversed(binders):
                each, formula = (binder.with_args(body, *binder.args[1:]) for body in (relation, formula))
                relation = given([integer(limit) for limit in binder.args[2:]], each)
            self._cite(Citation(citation.fact, step.conditional(relation), step.conditional(formula)))
        return replace(step, relation=stated, use=use)

    def _cite(self, citation: Citation) -> None:
        self._counted(citation.assumption)
        self.citations.append(citation)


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
