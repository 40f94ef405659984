"""The Coq development in proofs/coq/: what it declares, and a fresh check of all of it."""

import filecmp
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ..errors import InputError
from .comments import uncommented
from .running import STANDARD_AXIOMS, CoqRun, run_coq

_THEOREM = re.compile(r"\b(?:Theorem|Lemma|Example|Corollary|Proposition|Fact|Remark)\s+([A-Za-z][\w']*)")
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

    @cached_property
    def theorems(self) -> list[tuple[str, str]]:
        """The name and the file of each theorem, as far as the text tells. A run takes them from Coq instead."""
        return [(name, file) for file, text in self.sources.items() for name in _THEOREM.findall(uncommented(text))]

    def file_of(self, theorem: str) -> str | None:
        """The last file that declares it, which is the one that Coq takes the name to mean."""
        return dict(self.theorems).get(theorem)

    def run(self, seconds: float, required: Iterable[tuple[str, str]] = ()) -> CoqRun:
        """Compile every file in a temporary folder, and ask what all that they declare assumes.

        Coq must also find each of the `required` names in its file.
        """
        names = [f"{file.removesuffix('.v')}.{name}" for name, file in required]

        def question(indexes: Mapping[str, str]) -> str:
            uses = "".join(f"let _ := @O2B.{name} in\n" for name in dict.fromkeys([*names, *_declared(indexes)]))
            modules = " ".join(indexes)
            return f"From O2B Require {modules}.\nDefinition everything :=\n{uses}I.\nPrint Assumptions everything.\n"

        return run_coq(self.sources, seconds=seconds, question=question)


def _declared(indexes: Mapping[str, str]) -> Iterator[str]:
    for module, index in indexes.items():
        for inner, name in _DECLARATION.findall(index):
            yield f"{module}.{name}" if inner == "<>" else f"{module}.{inner}.{name}"


def differs(folder: Path, original: Path) -> bool:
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
