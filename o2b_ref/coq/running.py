"""Finding Coq's compiler, and running it on files in a temporary folder."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..errors import O2BError

SECONDS = 600
_QUESTION = "Assumptions.v"
# What Coq's own real numbers and classical logic rest on.
STANDARD_AXIOMS = frozenset(
    {
        "ClassicalDedekindReals.sig_forall_dec",
        "ClassicalDedekindReals.sig_not_dec",
        "Classical_Prop.classic",
        "FunctionalExtensionality.functional_extensionality_dep",
    }
)


class CoqError(O2BError):
    """Coq gave no answer: it is missing, could not be started, died or ran out of time."""


@dataclass(frozen=True)
class CoqRun:
    """What Coq printed. If it rejected a file, `rejected` is that file's name and `errors` says why."""

    output: str
    errors: str
    seconds: float
    rejected: str | None = None

    @property
    def ok(self) -> bool:
        return self.rejected is None

    @property
    def axioms(self) -> frozenset[str]:
        """All that `Print Assumptions` listed, if the files print nothing else after it."""
        listed = self.output.partition("Axioms:\n")[2]
        return frozenset(re.findall(r"^(?!Axioms:|Closed under the global context)(\S+)", listed, re.MULTILINE))

    @property
    def lists_axioms(self) -> bool:
        """Did `Print Assumptions` answer, with some axioms or with none?"""
        return bool(self.axioms) or "Closed under the global context" in self.output


def find_coqc() -> list[str] | None:
    """The command that compiles a file. Rocq, as Coq is called from version 9, need not come with a `coqc`."""
    for program, *arguments in (["rocq", "compile"], ["coqc"]):
        if path := shutil.which(program):
            return [os.path.abspath(path), *arguments]
    return None


def require_coqc() -> list[str]:
    if (coqc := find_coqc()) is None:
        raise CoqError("Coq is not installed: there is no rocq or coqc on the PATH (on Debian: apt-get install coq)")
    return coqc


def run_coq(
    files: Mapping[str, str],
    *,
    seconds: float = SECONDS,
    library: str = "O2B",
    question: Callable[[Mapping[str, str]], str] | None = None,
) -> CoqRun:
    """Compile texts, given by file name, in order, until one is rejected. The time is for all of them together.

    A file can `Require` an earlier one, by its bare name or `From` the `library`. `question` writes one last
    file, given Coq's own index of each of the others (its .glob file) by module.
    """
    coqc = require_coqc()
    for name in files:
        if not re.fullmatch(r"[A-Za-z]\w*\.v", name, re.ASCII):
            raise ValueError(f"{name!r} is not the name of a Coq file")
    started, output, errors = time.monotonic(), "", ""
    try:
        with tempfile.TemporaryDirectory(prefix="o2b-coq-") as folder:
            for name, text in _texts(files, Path(folder), question):
                Path(folder, name).write_text(text, encoding="utf-8")
                done = subprocess.run(
                    [*coqc, "-q", *([] if question else ["-noglob"]), "-R", ".", library, name],
                    cwd=folder,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    encoding="utf-8",
                    errors="replace",
                    timeout=max(0, started + seconds - time.monotonic()),
                    check=False,
                )
                output, errors = output + done.stdout, errors + done.stderr
                if done.returncode < 0:
                    raise CoqError(f"Coq was ended by signal {-done.returncode} on {name}, perhaps for lack of memory")
                if done.returncode:
                    return CoqRun(output, errors, time.monotonic() - started, name)
    except subprocess.TimeoutExpired:
        raise CoqError(f"Coq did not finish {name} within the limit of {seconds:g} seconds") from None
    except OSError as error:
        raise CoqError(f"Coq could not be run: {error.strerror}") from None
    return CoqRun(output, errors, time.monotonic() - started)


def _texts(
    files: Mapping[str, str], folder: Path, question: Callable[[Mapping[str, str]], str] | None
) -> Iterator[tuple[str, str]]:
    yield from files.items()
    if question is not None:
        modules = (name.removesuffix(".v") for name in files)
        yield _QUESTION, question({name: (folder / f"{name}.glob").read_text(encoding="utf-8") for name in modules})
