"""The examples in the README and the manual of 0.1.0 still run."""

import doctest
import re
import shlex
import shutil
from gzip import compress
from pathlib import Path

import pytest

from tests.helpers import o2b, write
from tests.release.record import CLASSES, NUMBERS, SPARSE, TAGGED
from tests.release.samples import archived, marked

PAGES = {path: text.decode() for path, text in archived("checkout.tar.xz").items() if path.endswith(".md")}

# Small files in place of those that the examples expect the reader to have.
OWN_FILES = {
    "heart_scale": SPARSE[0].encode(),
    "prices.csv": NUMBERS[0].encode(),
    "digits.csv": CLASSES[0].encode(),
    "ewt_pos_dev.tsv.gz": compress(TAGGED[0].encode()),
    "ewt_pos_test.tsv.gz": compress(TAGGED[0].encode()),
}
# Options that keep a command short. Of two values for one option, the last counts.
SHORTER = {"study": ["--runs", "2", "--steps", "10,100", "--jobs", "1"]}
# The exit statuses of a command that ran to its end. So few runs leave a study inconclusive.
FINISHED = {"study": (0, 3)}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


def pages_with(language):
    return [page for page in PAGES if blocks(page, language)]


def shell_commands(page):
    """The arguments of each `o2b` in the page's `sh` blocks."""
    lines = "".join(blocks(page, "sh")).replace(" && ", "\n").splitlines()
    commands = (shlex.split(line, comments=True) for line in lines)
    return [words[1:] for words in commands if Path(words[0]).name == "o2b"]


@pytest.mark.parametrize("page", marked(pages_with("pycon"), slow={"docs/losses.md", "docs/testing.md"}))
def test_python_examples_print_the_same(page, checkout):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page, page, 0)
    assert tuple(doctest.DocTestRunner().run(examples)) == (0, len(examples.examples))


@pytest.mark.parametrize("page", marked(pages_with("console"), slow={"docs/boosting.md", "docs/tutorial.md"}))
def test_console_examples_print_the_same(page, checkout):
    """An example shows the start of its output. It exits with 1 if that is a refuted step, and otherwise with 0."""
    cited = checkout / "docs/examples/deviation.toml"  # under --strict it needs the changelog's upgrade step
    cited.write_bytes(cited.read_bytes().replace(b'id = "deviation"', b'id = "deviation"\nexpect = "conditional"'))
    for block in blocks(page, "console"):
        command, shown = block.split("\n", 1)
        run = o2b(*shlex.split(command.removeprefix("$ o2b")))
        assert (run.returncode, run.stdout[: len(shown)]) == (int(shown.startswith("refuted")), shown), run.stderr


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if shell_commands(page)])
def test_shell_examples_run(page, checkout):
    for name, content in OWN_FILES.items():
        (checkout / name).write_bytes(content)
    write(checkout, blocks("docs/export.md", "toml")[0], "claims.toml")
    for name, *arguments in shell_commands(page):
        if "--check" in arguments:  # Coq takes minutes for the whole paper
            if not (shutil.which("coqc") or shutil.which("rocq")):
                pytest.skip("Coq is not installed")
            arguments.append("claims.toml")
        run = o2b(name, *arguments, *SHORTER.get(name, ()))
        assert run.returncode in FINISHED.get(name, (0,)), f"{name} {arguments}\n{run.stdout}{run.stderr}"


@pytest.mark.slow
def test_the_claim_files_in_the_pages_are_proved(tmp_path):
    texts = [text for page in ("claim-format", "notation") for text in blocks(f"docs/{page}.md", "toml")]
    run = o2b("audit", *(write(tmp_path, text, f"{number}.toml") for number, text in enumerate(texts)))
    assert run.returncode == 0, run.stdout + run.stderr


def test_the_false_step_of_the_readme_has_the_same_report(tmp_path):
    run = o2b("audit", write(tmp_path, blocks("README.md", "toml")[0]))
    assert (run.returncode, blocks("README.md", "text")[0] in run.stdout) == (1, True)
