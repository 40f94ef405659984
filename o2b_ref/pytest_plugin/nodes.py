"""A claim file as a pytest collector, and a claim as a test."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from ..audit.pool import WorkerError
from ..audit.report import Report, as_text
from ..audit.results import Audit
from ..audit.runner import Runner
from ..claims.claim import Claim
from ..claims.fields import FileFields
from ..claims.files import Document
from ..claims.verdicts import BY_A_PROOF, Evidence
from ..errors import InputError
from ..messages import printable
from .sources import Sources


class ClaimFile(pytest.File):
    """Collects the claims of a file, after those of the included files that belong to it."""

    def __init__(self, *, sources: Sources, runner: Runner, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._sources, self._runner = sources, runner

    def collect(self) -> Iterator[pytest.Item]:
        try:
            own, *included = self._sources.documents(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for document in (*included, own):
            for claim in document.claims:
                name = printable(claim.id if document is own else f"{document.path.stem}/{claim.id}")
                yield ClaimTest.from_parent(self, name=name, document=document, claim=claim, runner=self._runner)


class ClaimTest(pytest.Item):
    """Passes if `o2b audit` would pass the claim, and otherwise shows its report."""

    def __init__(self, *, document: Document, claim: Claim, runner: Runner, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.claim, self._document, self._runner = claim, document, runner

    def runtest(self) -> None:
        claim, outcomes = self.claim, self._runner.outcomes
        try:
            self._runner.decide([claim])
        except WorkerError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        except BaseException:  # such as another plugin's timeout: the search must not run on into the next test
            self._runner.close()
            raise
        outcome, strict = outcomes[claim], self._runner.options.strict
        self.user_properties += [  # pytest-xdist can send only plain strings
            ("o2b_verdict", outcome.verdict.value),
            ("o2b_evidence", outcome.evidence and outcome.evidence.value),
            ("o2b_conditional", bool(claim.facts())),
        ]
        if Audit([], outcomes, strict, 0).passes(claim):
            return
        # A result that it uses may be the cause, and may not be among the selected tests.
        causes = [
            each
            for each in claim.with_needs()[:-1]
            if outcome.counterexample is None
            and (outcomes[each].verdict not in BY_A_PROOF or (strict and outcomes[each].evidence == Evidence.SMT))
        ]
        shown = replace(self._document, fields=FileFields(), claims=[*causes, claim])
        audit = Audit([shown], outcomes, strict, sum(outcomes[each].seconds for each in shown.claims))
        pytest.fail(f"{outcome.verdict}, {audit.failure(claim)}\n\n{as_text(Report.audit, audit)}", pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, f"claim {self.name}"
