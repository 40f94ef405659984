"""The examples in the README and the manual run, and the lists in them are complete."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

from o2b_ref.audit import fields
from o2b_ref.audit.files import bundled_proofs, load
from o2b_ref.kernel import proofs
from o2b_ref.kernel.axioms import AXIOMS
from tests.helpers import o2b, write

ROOT = Path(__file__).parent.parent
PAGES = {path.name: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


@pytest.mark.parametrize("page", sorted(page for page in PAGES if blocks(page, "pycon")))
def test_python_examples(page):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page, page, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_the_claim_examples_are_proved(tmp_path):
    paths = [write(tmp_path, text, f"{i}.toml") for i, text in enumerate(blocks("claim-format.md", "toml"))]
    run = o2b("audit", "--strict", "--steps", *paths)
    assert run.returncode == 0, run.stdout
    assert "proved*    tail" in run.stdout


def test_the_readme_shows_the_real_output_and_count(tmp_path):
    assert blocks("README.md", "text")[0] in o2b("audit", write(tmp_path, blocks("README.md", "toml")[0])).stdout
    assert f"{sum(len(document.claims) for document in load([bundled_proofs()]))} claims" in PAGES["README.md"]


def test_every_rule_axiom_and_field_is_listed():
    rules = re.findall(r'case \{"rule": "(\w+)"', Path(proofs.__file__).read_text(encoding="utf-8"))
    assert len(rules) == 9
    assert [name for name in [*rules, *AXIOMS] if f"\n| `{name}` |" not in PAGES["trust.md"]] == []
    names = {*fields.FILE, *fields.FACT, *fields.CLAIM, *fields.STEP}
    assert [name for name in names if not re.search(rf"`(\[\[)?{name}(\]\])?`", PAGES["claim-format.md"])] == []


def test_the_readme_trains_and_predicts_as_typed(tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    train, predict = (o2b(*line.split()[1:], cwd=tmp_path) for line in blocks("README.md", "sh")[3].splitlines())
    assert train.stdout == blocks("README.md", "text")[1]
    assert (set(predict.stdout.split()), predict.stdout.count("\n")) == ({"sun", "shade"}, 120)


def test_the_readme_checks_and_tightens_as_typed():
    checked, tightened = (o2b(*shlex.split(line)[1:]) for line in blocks("README.md", "sh")[2].splitlines())
    assert (checked.returncode, checked.stdout.split()[0]) == (0, "proved")
    assert (tightened.returncode, "1.999999" in tightened.stdout) == (0, True)


def test_the_console_examples_show_the_real_output(tmp_path):
    """An example shows the start of its output. One that shows none must succeed."""
    for folder in ("docs", "proofs"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("_build"))
    examples = [block.split("\n", 1) for page in PAGES for block in blocks(page, "console")]
    assert examples
    for command, shown in examples:
        run = o2b(*shlex.split(command)[2:], cwd=tmp_path)
        assert run.stdout.startswith(shown) if shown else run.returncode == 0, command


@pytest.mark.parametrize("command", ["audit", "check", "verify", "report", "train", "predict", "bound", "study"])
def test_every_option_is_documented(command):
    options = set(re.findall(r"--[a-z-]+", o2b(command, "--help").stdout)) - {"--help", "--project"}
    assert [name for name in options if f"`{name}" not in PAGES["commands.md"] + PAGES["data-files.md"]] == []
