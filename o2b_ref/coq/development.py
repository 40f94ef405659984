"""The Coq development in proofs/coq/: a fresh check of all of it."""

import filecmp
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..audit.coq_check import CoqCheck
from ..claims.files import Document, bundled_proofs, load
from ..errors import InputError
from .running import STANDARD_AXIOMS, CoqRun, run_coq

_DECLARATION = re.compile(r"^(?:def|prf|thm|ax|inst|ind|rec) \S+ (\S+) (\S+)$", re.MULTILINE)  # as in the Makefile
_BUILD_FILES = ("_CoqProject", "Makefile", "allowed-axioms.txt")


@dataclass(frozen=True)
class Development:
    """A Coq development. `sources` has the text of each file by name, each after those that it requires."""

    sources: dict[str, str]

    @classmethod
    def read(cls, folder: Path) -> "Development":
        try:
            names = re.findall(r"^\w+\.v$", (folder / "_CoqProject").read_text(encoding="utf-8"), re.MULTILINE)
            return cls({name: (folder / name).read_text(encoding="utf-8") for name in names})
        except (OSError, UnicodeError) as error:
            raise InputError(f"the Coq development cannot be read: {error}", place=str(folder)) from None

    def run(self, seconds: float) -> CoqRun:
        """Compile every file in a temporary folder, and ask what all that they declare assumes."""

        def question(indexes: Mapping[str, str]) -> str:
            uses = "".join(f"let _ := @O2B.{name} in\n" for name in dict.fromkeys(_declared(indexes)))
            modules = " ".join(indexes)
            return f"From O2B Require {modules}.\nDefinition everything :=\n{uses}I.\nPrint Assumptions everything.\n"

        return run_coq(self.sources, seconds=seconds, question=question)


def check_beside(documents: Sequence[Document], seconds: float, proofs: Path | None = None) -> CoqCheck:
    """Run Coq on the development that comes with the paper, if some of the documents are the paper's own."""
    proofs = proofs or bundled_proofs()
    folder, ours = proofs / "coq", {document.text for document in load([proofs / "index.toml"])[-1].reachable()}
    copies = [document for document in documents if document.text in ours]
    if not copies:
        raise InputError(
            "--coq has nothing to check: the Coq development is about the paper's own claim files. "
            "To have Coq check others, use o2b export --coq --check"
        )
    for beside in sorted({document.path.parent / "coq" for document in copies}):
        if _differs(beside, folder):
            raise InputError(
                f"--coq compiles only the development that comes with o2b, in {folder}, and this one differs from it. "
                "Run make in it, or install o2b from the checkout that it belongs to",
                place=str(beside),
            )
    run = Development.read(folder).run(seconds)
    return CoqCheck(run.seconds, tuple(sorted(run.axioms)), folder, objection(run))


def _declared(indexes: Mapping[str, str]) -> Iterator[str]:
    for module, index in indexes.items():
        for inner, name in _DECLARATION.findall(index):
            yield f"{module}.{name}" if inner == "<>" else f"{module}.{inner}.{name}"


def _differs(folder: Path, original: Path) -> bool:
    """Whether there is such a folder, and it has other sources or build files than the original."""
    if not os.path.isdir(folder) or os.path.realpath(folder) == os.path.realpath(original):
        return False
    names = {*_BUILD_FILES, *(path.name for each in (folder, original) for path in each.glob("*.v"))}
    return len(filecmp.cmpfiles(folder, original, names, shallow=False)[0]) != len(names)


def objection(run: CoqRun) -> str | None:
    """Why the run does not vouch for the development, if it does not."""
    if not run.ok:
        return f"Coq rejected {run.rejected}: {' '.join(run.errors.split())[-600:]}"
    if extra := sorted(run.axioms - STANDARD_AXIOMS):
        return f"the development assumes {', '.join(extra)}, beyond the standard library's axioms"
    if not run.lists_axioms:
        return "Coq's list of assumptions could not be read"
    return None
