"""The statements of exported theorems. This text, with the vocabulary, is all that a reader has to believe."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from ...claims.claim import Claim
from ...kernel.terms import FALSE, Term, all_of, negation
from ...language.randomness import has_probability
from ..conditions import defined, defined_and_true
from ..terms import OUTCOMES, Name, comment, free_names, has_vectors
from .definitions import Abbreviating

WIDTH = 120
_OPENING = re.compile(rf"\w+ {OUTCOMES} (\(fun \S+ =>)?")  # of a mean or the like, which stays on one line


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
        printer = Abbreviating(self.claim, frozenset().union(*(f.free for f in (*self.assumed, *self.conclusion))))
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
    whole = _OPENING.sub(lambda opening: opening[0].replace(" ", "\0"), " ".join(glued))
    return wrapped(whole, "  ", "      ").replace("\0", " ")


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
