"""The terminal report of an audit. Text from a claim file is shown as it is, and never read as markup."""

import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from rich.console import Console
from rich.text import Text

from ..claims.certificates import Verification
from ..claims.claim import Claim, Fact
from ..claims.declarations import read_key
from ..claims.files import Document, bundled_proofs
from ..claims.outcomes import Counterexample, Outcome
from ..claims.printed_spaces import OUTCOMES_CHECKED, PrintedSpace
from ..claims.verdicts import BY_A_PROOF, Evidence, Verdict
from ..language.latex.readings import Readings
from ..language.printing import show
from ..messages import one_line, paragraphs
from .coq_check import SCOPE, UNCHECKED
from .lint import warnings
from .results import ABOUT_CITATIONS, Audit, is_single_element, step_text

MARGIN = 13  # the width of the column of verdicts
_WIDEST = 120
_EVIDENCE = {Evidence.CERTIFICATE: "checked by the kernel", Evidence.SMT: "by z3", None: "neither proved nor refuted"}


def colour(outcome: Outcome) -> str:
    """Green is only for a proof that the kernel checked, and that rests on no cited step."""
    return "green" if (outcome.verdict, outcome.evidence) == (Verdict.PROVED, Evidence.CERTIFICATE) else "yellow"


class Report:
    """Writes to a console. With `steps` it shows every claim in full, and otherwise only those that fail."""

    def __init__(self, console: Console, *, steps: bool = False) -> None:
        self.console, self.steps = console, steps

    def line(self, text: str, indent: int = 0, style: str = "", label: str = "", label_style: str = "") -> None:
        """Wrapped text, with a label in the margin."""
        label = label and f"{label} "
        for part in self._wrapped(text, max(indent, len(label)), style):
            self.console.print(Text.assemble((label.ljust(indent), label_style), part), soft_wrap=True)
            label = ""

    def quote(self, text: str, mark: str, style: str = "") -> None:
        """A file's own words at the left edge. The mark on each line keeps them from passing for a verdict."""
        for part in self._wrapped(text, len(mark), style):
            self.console.print(Text.assemble((mark, "dim"), part), soft_wrap=True)

    def prose(self, text: str, indent: int) -> None:
        for paragraph in paragraphs(text):
            self.line(paragraph, indent, "dim")

    def _wrapped(self, text: str, indent: int, style: str) -> Iterator[Text]:
        width = max(min(self.console.width, _WIDEST) - indent, 30)
        for part in Text(one_line(text), style).wrap(self.console, width):
            part.rstrip()
            yield part

    def audit(self, audit: Audit) -> None:
        """The report of `o2b audit`."""
        # A file that only includes others is a title page.
        for document in sorted(audit.documents, key=lambda document: bool(document.claims)):
            if document.claims or document.fields.title:
                self._document(audit, document)
        self._facts(audit)
        self._coq(audit)
        self._overview(audit)
        self.summary(audit)

    def single(self, audit: Audit) -> None:
        """The report of `o2b check`, on a claim that has no file, no id and no expected verdict."""
        (document,), (claim,) = audit.documents, audit.claims
        outcome, passes = audit.outcomes[claim], audit.passes(claim)
        style = colour(outcome) if passes else "bold red"
        self.line(_EVIDENCE[outcome.evidence], MARGIN, "", outcome.verdict, style)
        self.statement(claim, full=True)
        self.readings(document.readings[claim.id])
        self.counterexample(outcome.counterexample)
        for text in self._remarks(audit, claim):
            self.line(text, MARGIN, "" if passes else "red")
        self.advice(audit, claim)

    def verifications(self, results: Sequence[Verification], missing: Sequence[tuple[Document, Claim]] = ()) -> None:
        """The report of `o2b verify`. `missing` are the claims that were asked for and have no certificate."""
        for result in results:
            if result.fault or result.claim is None:
                self.line(f"{result.path}: {result.fault}", MARGIN, label="  rejected", label_style="bold red")
                continue
            style = "yellow" if result.claim.facts() else "green"
            self.line(f"{result.claim.id} ({result.path})", MARGIN, "bold", f"  {result.verdict}", style)
            self.statement(result.claim, full=False)
            self.counterexample(result.counterexample)
            self.basis(result.claim, result.verdict)
        for document, claim in missing:
            text = f"{claim.id} ({document.path}) has no certificate that holds"
            self.line(text, MARGIN, label="  missing", label_style="bold red")
        rejected = sum(bool(result.fault) for result in results)
        lacking = f", {len(missing)} missing" if missing else ""
        self.line(f"Certificates: {len(results) - rejected} verified, {rejected} rejected{lacking}.", style="bold")
        if conditional := sum(result.verdict == Verdict.CONDITIONAL for result in results):
            self.line(f"Conditional: {conditional}. Each holds only given its cited steps, which nothing checks.")

    def _document(self, audit: Audit, document: Document) -> None:
        fields = document.fields
        self.quote(fields.title or str(document.path), "# ", "bold")
        if document.claims and fields.title:
            self.quote("; ".join(filter(None, [document.path.name, fields.source])), "| ", "dim")
        for paragraph in paragraphs(fields.note):
            self.quote(paragraph, "| ")
        if fields.repair:
            self.quote(f"Repair: {fields.repair}", "| ")
        self.console.print()
        for claim in document.claims:
            self._claim(audit, document, claim)
        if document.claims:
            self.console.print()

    def _claim(self, audit: Audit, document: Document, claim: Claim) -> None:
        outcome, fields, passes = audit.outcomes[claim], claim.fields, audit.passes(claim)
        title = ": ".join(filter(None, [claim.id, fields.title]))
        self.line(title, MARGIN, "bold", f"  {outcome.verdict}", colour(outcome) if passes else "bold red")
        full = self.steps or not passes
        self.prose("\n\n".join([fields.source, fields.note]), MARGIN)
        self.statement(claim, full=full)
        self.readings(document.readings.get(claim.id, []))
        for number, step in enumerate(claim.steps):
            result = audit.step(claim, number)
            if self.steps or result.counterexample is not None or (full and outcome.counterexample is None):
                by = f" by {step.fields.use}" if step.use else f" from {step.fields.cite}" if step.fact else ""
                verdict = result.verdict + (" (z3)" if result.evidence == Evidence.SMT else "")
                self.line(f"step {number + 1}, {verdict}{by}: {step_text(step)}", MARGIN)
                self.prose(step.fields.note, MARGIN + 2)
            if result.found:
                self.line(f"SymPy found: {result.found}", MARGIN, "cyan")
                self.line(f"confirmed by {'z3' if result.evidence == 'smt' else 'the kernel'}", MARGIN + 2, "dim")
            if outcome.counterexample is None:  # or else the step fails at the claim's own, which comes next
                self.counterexample(result.counterexample, MARGIN + 2)
        self.counterexample(outcome.counterexample, MARGIN)
        for text in self._remarks(audit, claim):
            self.line(text, MARGIN, "" if passes else "red")
        if claim.expect != Verdict.PROVED or outcome.verdict not in BY_A_PROOF:
            expectation = "as expected" if outcome.verdict == claim.expect else f"expected: {claim.expect}"
            self.line(expectation, MARGIN, "" if passes else "red")
        if self.steps or not document.path.is_relative_to(bundled_proofs()):  # advice is for a file's author
            self.advice(audit, claim)
        self.basis(claim, outcome.verdict)
        self._named_theorem(audit, claim, MARGIN)

    def _named_theorem(self, audit: Audit, item: Claim | Fact, indent: int) -> None:
        if theorem := audit.named_theorem(item):
            self.line(f"Coq: {theorem} ({UNCHECKED})", indent, "dim")

    def readings(self, readings: Readings) -> None:
        for written, core in readings:
            self.line(f"read {written}", MARGIN, "dim")
            self.line(f"as {core}", MARGIN + 2, "dim")

    def advice(self, audit: Audit, claim: Claim) -> None:
        if unused := audit.unused(claim):
            self.line(f"the proof did not need: {'; '.join(unused)}", MARGIN, "cyan")
        for text in warnings(claim):
            self.line(f"warning: {text}", MARGIN, "yellow")

    def statement(self, claim: Claim, *, full: bool) -> None:
        fields = claim.fields
        steps = [step_text(step) for step in claim.steps if full]
        shown = " ".join([*fields.assume, fields.show, *steps])
        definitions: list[str] = []
        for name, body in reversed(fields.define.items()):
            if re.search(rf"\b{read_key(name).name}\b", " ".join([shown, *definitions])):
                definitions.insert(0, f"{name} = {body}")
        declared = {kind: getattr(fields, kind) for kind in ("integers", "vectors", "sets", "norms", "matrices")}
        kinds = [f"{kind} {', '.join(names)}" for kind, names in declared.items() if names]
        kinds += [f"function {name}: {sorts}" for name, sorts in fields.functions.items()]
        kinds += [f"dimension {fields.dimension}"] if fields.dimension else []
        kinds += [f"random {', '.join(fields.random)}"] if fields.random else []
        if kinds or definitions:
            self.line("let " + "; ".join(kinds + definitions), MARGIN)
        if fields.assume:
            self.line("if " + "; ".join(fields.assume), MARGIN)
        self.line(("then " if fields.assume else "") + fields.show, MARGIN)
        if claim.has_probability:
            self.line(f"scope: {OUTCOMES_CHECKED}", MARGIN, "dim")

    def basis(self, claim: Claim, verdict: Verdict | None) -> None:
        """The results that the claim uses, and the cited steps that it rests on."""
        if claim.needs:
            self.line("uses " + ", ".join(claim.needs), MARGIN, "dim")
        if claim.facts():
            self.line("given these hypotheses, which are cited and not proved:", MARGIN, "yellow")
        for hypothesis in claim.hypotheses:
            where = "" if hypothesis.owner is claim else f", in {hypothesis.owner.id}"
            self.line(
                f"from {hypothesis.fact.id}{where}: {show(hypothesis.shown(verdict), hypothesis.owner.scope)}",
                MARGIN + 2,
                "yellow",
            )

    def counterexample(self, example: Counterexample | None, indent: int = MARGIN) -> None:
        if example is None:
            return
        space = example.tabulated
        point = ", ".join(f"{name} = {value}" for name, value in example.untabulated.items())
        count = f"{len(space.probabilities)} outcomes" if space else "one outcome" if example.space else ""
        listed = {name.partition("[")[0] for name in example.texts if is_single_element(name)}
        whole = {name.partition("[")[0] for name in example.texts if "[" in name and not is_single_element(name)}
        text = "; ".join(filter(None, [point, count, "other elements are 0" if listed - whole else ""]))
        self.line(f"counterexample: {text or 'there is no variable to choose'}", indent, "magenta")
        if space is not None:
            self._space(space, indent + 2)
        where = "there" if not space else f"at outcome {space.outcome}" if space.outcome else "in this model"
        if example.undefined is not None:
            self.line(f"{example.undefined} has no value {where}", indent + 2, "magenta")
        else:
            self.line(f"{example.relation} is false {where}", indent + 2, "magenta")
        if example.left is not None and example.right is not None:
            self.line(f"left side: {example.left}; right side: {example.right}", indent + 2, "magenta")

    def _space(self, space: PrintedSpace, indent: int) -> None:
        """A table that is too wide goes on below."""
        heads, *columns = (
            [one_line(cell).ljust(max(map(len, column)) + 2) for cell in column]
            for column in zip(*space.rows, strict=True)
        )
        room = min(self.console.width, _WIDEST) - indent - len(heads[0]) + 2
        count = max(1, room // max(len(column[0]) for column in columns))
        for start in range(0, len(columns), count):
            for cells in zip(heads, *columns[start : start + count], strict=True):
                self.console.print(Text(" " * indent + "".join(cells).rstrip(), "magenta"), soft_wrap=True)
        for depth, text in space.tree():
            self.line(text, indent + 2 * depth, "magenta")

    @staticmethod
    def _remarks(audit: Audit, claim: Claim) -> Iterator[str]:
        outcome = audit.outcomes[claim]
        if outcome.verdict == Verdict.VACUOUS:
            yield f"the assumptions{' and the cited steps' * bool(claim.citations)} contradict each other"
        if outcome.counterexample is not None and claim.citations:
            yield "the point meets each cited step: they do not give the conclusion"
        if outcome.evidence == Evidence.SMT:
            yield "this rests on z3's answer, with no certificate" + ("; --strict needs one" if audit.strict else "")
        if (failure := audit.failure(claim)) in ABOUT_CITATIONS:
            yield failure
        if outcome.reason:
            yield outcome.reason
        if outcome.tried:
            yield "tried: " + "; ".join(outcome.tried)

    def _facts(self, audit: Audit) -> None:
        if facts := audit.facts:
            self.quote("Cited facts", "# ", "bold")
            self.line("The kernel checks neither these nor the steps that cite them. What rests on one is conditional.")
            for fact in facts:
                self.line(f"{fact.id}: {fact.statement}" + (f" [{fact.source}]" if fact.source else ""), 4, label="  -")
                self._named_theorem(audit, fact, 4)
            self.console.print()

    def _coq(self, audit: Audit) -> None:
        if not (coq := audit.coq).ran:
            return
        self.quote("Coq", "# ", "bold")
        self.line(f"Coq was given the development that comes with o2b, in {coq.development}.")
        self.line(f"It states and proves the main theorems apart from the claim files, for {SCOPE}.")
        if coq.fault is None:
            self.line(f"Coq checked the whole development in this run. It assumes only {', '.join(coq.axioms)}.")
        else:
            self.line(coq.fault, MARGIN, label="  broken", label_style="bold red")
        self.console.print()

    def _overview(self, audit: Audit) -> None:
        documents = [document for document in audit.documents if document.claims]
        if len(documents) < 2:
            return
        self.quote("At a glance", "# ", "bold")
        for document in documents:
            if not all(map(audit.passes, document.claims)):
                label, style = "FAILS", "bold red"
            elif any(audit.outcomes[claim].evidence != Evidence.CERTIFICATE for claim in document.claims):
                label, style = "in part", "yellow"
            elif any(claim.facts() for claim in document.claims):
                label, style = "conditional", "yellow"
            else:
                label, style = "checked", "green"
            self.line(document.fields.title or str(document.path), MARGIN, "", f"  {label}", style)
        self.console.print()

    def summary(self, audit: Audit) -> None:
        claims, outcomes = audit.claims, audit.outcomes
        counts = Counter(outcomes[claim].verdict for claim in claims)
        parts = [f"{count} {verdict}" for verdict, count in counts.most_common()]
        evidence = Counter(outcomes[claim].evidence for claim in claims)
        self.line(f"{len(claims)} claim{'s' * (len(claims) != 1)} in {audit.seconds:.1f} s: {', '.join(parts)}.")
        by_z3 = f", {evidence[Evidence.SMT]} on z3's answer alone" if evidence[Evidence.SMT] else ""
        self.line(f"Evidence: {evidence[Evidence.CERTIFICATE]} checked by the kernel{by_z3}.")
        if audit.coq.ran:
            ending = "the development holds" if audit.coq.ok else "the development is broken"
            self.line(f"Coq ran for {audit.coq.seconds:.1f} s: {ending}.", style="" if audit.coq.ok else "bold red")
        failed = [claim for claim in claims if not audit.passes(claim)]
        if not failed:
            if unexpected := sum(outcomes[claim].verdict != claim.expect for claim in claims):
                self.line(f"Every claim passes, but {unexpected} only given cited steps.", style="bold yellow")
            else:
                self.line("Every claim has its expected verdict.", style="bold green")
            return
        self.line(f"Not as expected: {len(failed)}.", style="bold red")
        for claim in sorted(failed, key=lambda claim: outcomes[claim].verdict == Verdict.UNKNOWN):
            outcome = outcomes[claim]
            why = outcome.reason or audit.failure(claim)
            self.line(f"{claim.id}: {why}", MARGIN, label=f"  {outcome.verdict}", label_style="red")
            if len(claims) > 10:  # its own entry is far above
                self.counterexample(outcome.counterexample)


def as_text(write: Callable[[Report, Audit], None], audit: Audit) -> str:
    """What a method of `Report` writes, as plain text 100 columns wide."""
    text = io.StringIO()
    write(Report(Console(file=text, width=100, color_system=None, force_jupyter=False)), audit)
    return text.getvalue().rstrip()
