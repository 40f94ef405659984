"""The statements of exported theorems. This text, with the vocabulary, is all that a reader has to believe."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from ...claims.claim import Claim
from ...kernel.terms import FALSE, NUMBER, VECTOR, Term, all_of, negation, substitute
from ...language.randomness import has_probability
from ..conditions import defined, defined_and_true
from ..terms import SPACE, Name, Printer, comment, free_names, has_vectors

WIDTH = 120


@dataclass(frozen=True)
class Hypothesis:
    """One assumption with the conditions under which it has a value, and a comment to print above it."""

    formulas: Sequence[Term]
    remark: str = ""


@dataclass(frozen=True)
class Theorem:
    """For all values of the names, the hypotheses imply the conclusion. Or: for some values, all of it holds."""

    claim: Claim
    universal: bool
    hypotheses: Sequence[Hypothesis]
    conclusion: Sequence[Term]

    @property
    def assumed(self) -> list[Term]:
        return [formula for line in self.hypotheses for formula in line.formulas]

    @property
    def names(self) -> list[Name]:
        """In the order in which they are bound."""
        return free_names(*self.assumed, *self.conclusion)

    @property
    def has_vectors(self) -> bool:
        return has_vectors(*self.assumed, *self.conclusion)

    @property
    def has_probability(self) -> bool:
        return any(map(has_probability, (*self.assumed, *self.conclusion)))

    def text(self, name: str, in_rd: bool) -> str:
        """With `in_rd` the vectors are those of R^d, and otherwise those of any inner product space."""
        printer = _Abbreviating(self.claim, frozenset().union(*(f.free for f in (*self.assumed, *self.conclusion))))
        space = "euclidean_space" if in_rd else "inner_product_space"
        binders = printer.binders(self.names, space if self.has_vectors else "", has_probability=self.has_probability)
        show, joint = (printer.premise, " ->") if self.universal else (printer.conjunct, " /\\")
        rows = [(f"{joint} ".join(map(show, line.formulas)), joint, line.remark) for line in self.hypotheses]
        alone = self.universal and len(self.conclusion) == 1
        rows += [(printer.text(part) if alone else printer.conjunct(part), " /\\", "") for part in self.conclusion]
        rows = rows or [("True", "", "")]
        lines = [f"{'forall' if self.universal else 'exists'} {binders},"] if binders else []
        lines += printer.lets()
        for number, (text, end, remark) in enumerate(rows, 1):
            lines += [*([comment(remark)] if remark else []), text + ("." if number == len(rows) else end)]
        return "\n".join([f"Definition {name} : Prop :=", *map(_by_clauses, lines)])


def _by_clauses(line: str) -> str:
    """Breaks a long line after an arrow or an "and", or between two groups of variables, if it can."""
    binds = re.fullmatch(r"(forall|exists) \(.*\),", line)
    clauses = re.split(r"(?<=\)) " if binds else r"(?<=->|/\\) ", line)
    glued = (clause.replace(" ", "\0") if len(clause) <= WIDTH - 6 else clause for clause in clauses)
    return wrapped(" ".join(glued), "  ", "      ").replace("\0", " ")


def wrapped(text: str, first: str = "", rest: str = "   ") -> str:
    return textwrap.fill(
        text, WIDTH, initial_indent=first, subsequent_indent=rest, break_long_words=False, break_on_hyphens=False
    )


def theorem(claim: Claim, verdict: str) -> Theorem:
    """What a verdict says of a claim. The verdict "satisfiable" says that the assumptions hold somewhere."""
    given = [(assumption, "") for assumption in claim.assumptions]
    given += [(citation.assumption, f"cited, not proved: {citation.fact.id}") for citation in claim.citations]
    seen: set[Term] = set()
    hypotheses = []
    for assumption, remark in given:
        stated = defined_and_true(assumption, apart=verdict not in ("proved", "vacuous"))
        if formulas := [formula for formula in stated if formula not in seen]:
            hypotheses.append(Hypothesis(formulas, remark))
            seen.update(formulas)
    match verdict:
        case "proved":
            return Theorem(claim, True, hypotheses, defined_and_true(claim.conclusion))
        case "vacuous":
            return Theorem(claim, True, hypotheses, [FALSE])
        case "refuted":
            return Theorem(claim, False, hypotheses, [*defined(claim.conclusion), negation(claim.conclusion)])
        case "undefined":
            return Theorem(claim, False, hypotheses, [negation(all_of(*defined(claim.conclusion)))])
    return Theorem(claim, False, hypotheses, [])


class _Abbreviating(Printer):
    """Puts the claim's definitions back where they were written out, as `let`s."""

    def __init__(self, claim: Claim, variables: frozenset[Term]) -> None:
        super().__init__()
        self._definitions = [
            (name, index, body)
            for name, (indices, parameters, body) in claim.scope.definitions.items()
            for index in (indices or [None] if len(indices) < 2 and not parameters else [])
            if body.sort in (NUMBER, VECTOR) and body.args
            if body.free - {index} <= variables and (index is None or index in body.free)
        ]
        self._used: set[str] = set()

    def lets(self) -> list[str]:
        """Those that the text printed so far needs. Each may use earlier ones, so they are printed last first."""
        lines = []
        while self._definitions:
            name, index, body = self._definitions.pop()
            if name in self._used:
                parameter = "" if index is None else f" ({self.name(Name('int', index.name))} : R)"
                with self._scope(among_vectors=False, index=index):
                    kind, value = SPACE if body.sort == VECTOR else "R", self.value(body)
                lines.append(f"let {self.name(Name('defined', name))}{parameter} : {kind} := {value} in")
        return lines[::-1]

    def _abbreviated(self, term: Term) -> tuple[str, int] | None:
        for name, index, body in reversed(self._definitions):
            if body.op == term.op and self._indices.isdisjoint(body.free - {index}):
                args = _arguments(body, index, term)
                if args is not None:
                    self._used.add(name)
                    short = self.name(Name("defined", name))
                    return self._call(short, *args) if args else (short, 0)
        return None


def _arguments(body: Term, index: Term | None, term: Term) -> list[Term] | None:
    """The index, if there is one, at which a definition gives this very term."""
    if index is None:
        return [] if body == term else None
    pattern, value = body, term
    while pattern != index:
        if pattern.op != value.op or len(pattern.args) != len(value.args):
            return None
        pattern, value = next((p, v) for p, v in zip(pattern.args, value.args, strict=True) if index in p.free)
    # With a numeral for its exponent, a power is printed as another function.
    exponent = value.op == "num" and any(part.op == "^" and part.args[1] == index for part in body.walk())
    fits = value.sort == index.sort and not exponent and substitute(body, {index: value}) == term
    return [value] if fits else None
