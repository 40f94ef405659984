"""The Coq development in proofs/coq/: what it declares, and a fresh check of all of it."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..audit.errors import InputError
from .running import STANDARD_AXIOMS, Run, run_coq

_THEOREM = re.compile(r"^ *(?:Theorem|Lemma|Example) ([A-Za-z]\w*)", re.MULTILINE | re.ASCII)
_QUESTION = "Assumptions.v"


@dataclass(frozen=True)
class Development:
    """`sources` has the text of each file by name, each after those that it requires."""

    sources: dict[str, str]

    @classmethod
    def read(cls, folder: Path) -> "Development":
        try:
            names = re.findall(r"^\w+\.v$", (folder / "_CoqProject").read_text(encoding="utf-8"), re.MULTILINE)
            return cls({name: (folder / name).read_text(encoding="utf-8") for name in names})
        except (OSError, UnicodeError) as error:
            raise InputError(f"the Coq development cannot be read: {error}", place=str(folder)) from None

    @cached_property
    def theorems(self) -> list[tuple[str, str]]:
        """The name and the file of each theorem, lemma and example."""
        return [(name, file) for file, text in self.sources.items() for name in _THEOREM.findall(text)]

    def file_of(self, theorem: str) -> str | None:
        """The last file that declares it, which is the one that Coq takes the name to mean."""
        return dict(self.theorems).get(theorem)

    def run(self, seconds: float) -> Run:
        """Compile every file in a temporary folder, and ask what all the theorems assume."""
        modules = " ".join(file.removesuffix(".v") for file in self.sources)
        uses = "".join(f"let _ := @O2B.{file.removesuffix('.v')}.{name} in\n" for name, file in self.theorems)
        question = f"From O2B Require {modules}.\nDefinition everything :=\n{uses}I.\nPrint Assumptions everything.\n"
        return run_coq({**self.sources, _QUESTION: question}, seconds=seconds)


def objection(run: Run) -> str | None:
    """Why the run does not vouch for the development, if it does not."""
    if not run.ok:
        return f"Coq rejected {run.rejected}: {' '.join(run.errors.split())[-600:]}"
    if extra := sorted(run.axioms - STANDARD_AXIOMS):
        return f"the development assumes {', '.join(extra)}, beyond the standard library's axioms"
    if not run.axioms and "Closed under the global context" not in run.output:
        return "Coq's list of assumptions could not be read"
    return None
