"""The exported Coq file: what is left out, the vocabulary, the statements, the checker, the proofs and the theorems."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib.resources import files

from ...claims.claim import Claim
from ...claims.verdicts import BY_A_POINT
from ...errors import InputError
from ...kernel.limits import Rejected
from ...kernel.terms import Term
from ..terms import comment, identifier, vocabulary
from .entries import ExportEntry, NotExportable
from .expressions import CoqExpression, ExpressionWriter
from .replays import by_point, by_proof
from .statements import theorem, wrapped

_CHECKER = """functions basel spaces convexity gradients means terms substitution atoms coordinates algebra formulas
    normal context rules axioms forms probability linearity expectation calculus intervals enclosures
    grounding points"""
_LIBRARIES = "Bool List Lra Lia ZArith QArith Qreals Qround Machin Classical_Prop FunctionalExtensionality"
_MEANINGS = {
    "proved": "Wherever the assumptions are defined and true, so is the conclusion.",
    "vacuous": "The assumptions hold nowhere.",
    "refuted": "At some point the assumptions hold, and the conclusion is defined and false.",
    "undefined": "At some point the assumptions hold, and the conclusion has no value.",
}
_PREFACE = """\
(* Claims and their certificates, written by `o2b export --coq`. Check this file with `coqc` or `rocq compile`;
   it needs only Coq's standard library.

   Read part 1, the vocabulary, part 2, the statements, and part 5, the theorems, which ends the file. A cited step is
   a hypothesis of its statement. Part 3 is a checker of certificates with the proof that it is sound, and part 4 runs
   it. Both are inside the module Untrusted, which is never imported, so their names cannot hide those of part 2.
   Part 5 holds each proof against its statement. Its last line prints all that the theorems assume, which must be no
   more than the axioms of Coq's real numbers and of classical logic.

   Parts 3 and 4 are still commands that Coq runs: they could write files, load a plugin, or print a false list of
   axioms. If someone else may have edited this file, export it again yourself. *)"""
_ANY_VERSION = """\
(* The file keeps to forms that Coq 8.16 knows, some of which later versions warn of. *)
Set Warnings "-unknown-warning,-deprecated,-register-all"."""
# A stray `Fail` at the end of part 4 would apply to the first sentence, so that must not be the `End`.
_LEAVE = "Close Scope list_scope.\nEnd Untrusted."


@dataclass(frozen=True)
class Omission:
    """A claim that is left out of the file, with the reason."""

    entry: ExportEntry
    reason: str
    example_only: bool = False  # the claim is exported, but not the point at which its assumptions hold

    def __str__(self) -> str:
        what = f"the example of {self.entry.claim.id}" if self.example_only else self.entry.claim.id
        return f"{what} ({self.entry.origin}): {self.reason}"


@dataclass
class Export:
    """The parts of one exported file. `exported` gives the Coq name of each claim's statement."""

    exported: dict[ExportEntry, str] = field(default_factory=dict)
    omissions: list[Omission] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    examples: list[str] = field(default_factory=list)
    proofs: dict[str, str] = field(default_factory=dict)
    lemmas: dict[ExportEntry, CoqExpression] = field(default_factory=dict)  # the results that later proofs may use

    @property
    def text(self) -> str:
        facts = dict.fromkeys(citation.fact for entry in self.exported for citation in entry.claim.citations)
        examples = [comment("The assumptions of these claims can be met."), *self.examples] if self.examples else []
        everything = "".join(f"  let _ := proof_of_{name} in\n" for name in self.proofs)
        theorems = "\n".join(
            f"Definition proof_of_{name} : {name} := Untrusted.proof_of_{name}." for name in self.proofs
        )
        parts = [
            _PREFACE,
            "\n".join(wrapped(comment(f"NOT EXPORTED: {omission}")) for omission in self.omissions),
            _ANY_VERSION,
            "(** * 1. Vocabulary *)",
            vocabulary().strip(),
            "(** * 2. Statements *)",
            *(wrapped(comment(f"The cited fact {fact.id}: {fact.statement} {fact.source}")) for fact in facts),
            *self.statements,
            *examples,
            f"Require {_LIBRARIES}.\nModule Untrusted.",
            "(** * 3. The checker *)",
            checker(),
            "(** * 4. Proofs *)",
            "Import List.ListNotations BinNat QArith_base Checker.\nOpen Scope list_scope.\nOpen Scope R_scope.",
            *self.proofs.values(),
            "(** * 5. Theorems *)",
            _LEAVE,
            theorems,
            f"Definition all_theorems :=\n{everything}  tt.\nPrint Assumptions all_theorems.\n",
        ]
        return "\n\n".join(filter(None, parts))


def checker() -> str:
    folder = files(__package__) / "checker"
    parts = ((folder / f"{name}.v").read_text(encoding="utf-8") for name in _CHECKER.split())
    return "\n".join(["Module Checker.\n", *parts, "End Checker."])


def export(entries: Sequence[ExportEntry]) -> Export:
    """The Coq file for these entries, each of which must come after those that it uses."""
    result, out = Export(), ExpressionWriter()
    stems: set[str] = set()
    for entry in entries:
        stem = identifier(f"_{entry.claim.id}", stems)
        stems.add(stem)
        try:
            _add(result, out, entry, stem)
        except (NotExportable, Rejected, InputError, RecursionError) as error:
            cause = "it is nested too deeply" if isinstance(error, RecursionError) else getattr(error, "cause", error)
            reason = str(cause) if isinstance(error, NotExportable) else f"its certificate cannot be read: {cause}"
            result.omissions.append(Omission(entry, reason, example_only=entry in result.exported))
    return result


def _add(result: Export, out: ExpressionWriter, entry: ExportEntry, stem: str) -> None:
    claim, verdict, evidence = entry.claim, _stated(entry), entry.evidence
    if entry.missing:
        raise NotExportable(entry.missing)
    if not (isinstance(verdict, str) and verdict in _MEANINGS and isinstance(evidence, dict)):
        raise Rejected("it has no verdict with evidence")
    name, said = ("claim" if verdict == "proved" else verdict) + stem, theorem(claim, verdict)
    if verdict in BY_A_POINT:
        replay = by_point(out, name, said, evidence.get("point"))
    else:
        lemmas = {key: result.lemmas[use] for key, use in entry.uses.items() if use in result.lemmas}
        derivation = _derivation(claim, evidence.get("found", [])) if verdict == "proved" else None
        replay = by_proof(out, name, said, derivation, evidence.get("proof"), lemmas)
    text = "\n".join([*map(wrapped, map(comment, _remarks(entry))), said.text(name, replay.in_rd)])
    result.exported[entry], result.proofs[name] = name, replay.text
    result.statements.append(text)
    if verdict == "proved":
        result.lemmas[entry] = out.call(f"result_of_{name}", in_rd=replay.in_rd)
    if verdict == "proved" and said.hypotheses:
        name, example = f"satisfiable{stem}", theorem(claim, "satisfiable")
        replay = by_point(out, name, example, evidence.get("point"))
        result.examples.append(example.text(name, replay.in_rd))
        result.proofs[name] = replay.text


def _stated(entry: ExportEntry) -> object:
    """The verdict on the Coq statement, in which cited steps are hypotheses like any other."""
    return "proved" if entry.verdict == "conditional" else entry.verdict


def _derivation(claim: Claim, found: object) -> Term:
    if not isinstance(found, list) or not all(isinstance(relation, str) for relation in found):
        raise Rejected("'found' must be a list of relations")
    return claim.derivation(found).conclusion


def _remarks(entry: ExportEntry) -> Iterator[str]:
    table = entry.claim.table
    yield f"{entry.claim.id} ({entry.origin})" + (f": {table['title']}" if "title" in table else "")
    if "note" in table:
        yield table["note"]
    if _stated(entry) != "proved":
        yield f"{entry.verdict.upper()}. {_MEANINGS[entry.verdict]}"
    elif facts := entry.claim.facts():
        yield f"CONDITIONAL. It rests on steps that are cited, not proved: {', '.join(fact.id for fact in facts)}."
    yield f"show: {table['show']}"
