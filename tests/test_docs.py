"""The examples in the README and the manual run, and the lists in them are complete."""

import doctest
import re
import shlex
import shutil
from pathlib import Path
from typing import get_args

import pytest
import typer

from o2b_ref.claims import fields
from o2b_ref.claims.files import bundled_proofs, load
from o2b_ref.cli import _application
from o2b_ref.kernel.axioms import AXIOMS
from o2b_ref.kernel.steps import ProofStep
from tests.helpers import o2b, write

ROOT = Path(__file__).parent.parent
PATHS = [ROOT / "README.md", *sorted(path for path in (ROOT / "docs").rglob("*.md") if "_build" not in path.parts)]
PAGES = {path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8") for path in PATHS}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.DOTALL)


def pages_with(language):
    return [page for page in PAGES if blocks(page, language)]


def session(block):
    """Each command of a `console` block, with the output that is shown for it."""
    return [tuple(example.split("\n", 1)) for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """The working folder of an example: a copy of the files that it may name."""
    for folder in ("docs", "proofs"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("_build"))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("language", "prompt"), [("pycon", ">>> "), ("console", "$ ")])
def test_every_prompt_is_in_a_block_that_runs(language, prompt):
    def prompts(text):
        return [line for line in text.splitlines() if line.lstrip().startswith(prompt)]

    assert len(PAGES) == len(PATHS)
    assert pages_with(language)
    for page, text in PAGES.items():
        assert prompts(text) == prompts("".join(blocks(page, language))), page
        assert all(block.startswith(prompt) for block in blocks(page, language)), page


@pytest.mark.slow
@pytest.mark.parametrize("page", pages_with("pycon"))
def test_python_examples(page, checkout):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page, page, 0)
    assert tuple(doctest.DocTestRunner().run(examples)) == (0, len(examples.examples))


@pytest.mark.slow
def test_the_claim_examples_are_proved(tmp_path):
    paths = [write(tmp_path, text, f"{i}.toml") for i, text in enumerate(blocks("docs/claim-format.md", "toml"))]
    run = o2b("audit", "--strict", "--steps", *paths)
    assert run.returncode == 0, run.stdout
    assert re.search(r"^ +conditional +tail$", run.stdout, re.MULTILINE)


@pytest.mark.slow
def test_the_readme_shows_the_real_output_and_count(tmp_path):
    run = o2b("audit", write(tmp_path, blocks("README.md", "toml")[0]))
    assert (run.returncode, blocks("README.md", "text")[0] in run.stdout) == (1, True)
    assert f"{sum(len(document.claims) for document in load([bundled_proofs()]))} claims" in PAGES["README.md"]


def test_the_front_page_lists_every_page():
    """Those on the paper's results are listed by the paper's page."""
    listed = {*re.findall(r"\]\((\S+?)\.md\)", PAGES["docs/index.md"]), *PAGES["docs/paper.md"].split(), "index"}
    assert {page[5:-3] for page in PAGES if page.startswith("docs/")} - listed == set()


def test_every_rule_axiom_and_field_is_listed():
    rules = [step.rule for step in get_args(ProofStep)]
    assert len(rules) == 12
    assert [name for name in [*rules, *AXIOMS] if f"\n| `{name}` |" not in PAGES["docs/trust.md"]] == []
    records = (fields.FileFields, fields.FileFactFields, fields.ClaimFields, fields.StepFields)
    names = {name for record in records for name in record.__struct_encode_fields__}
    assert [name for name in names if not re.search(rf"`(\[\[)?{name}(\]\])?`", PAGES["docs/claim-format.md"])] == []


@pytest.mark.slow
def test_the_training_page_trains_and_predicts_as_typed(tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    page = "docs/training.md"
    train, predict = (o2b(*line.split()[1:], cwd=tmp_path) for line in blocks(page, "sh")[0].splitlines())
    assert (train.returncode, predict.returncode, train.stdout) == (0, 0, blocks(page, "text")[0])
    assert (set(predict.stdout.split()), predict.stdout.count("\n")) == ({"sun", "shade"}, 120)


@pytest.mark.slow
def test_the_tutorial_checks_and_tightens_as_typed():
    checked, tightened = (o2b(*arguments) for arguments in shell_commands("docs/tutorial.md"))
    assert (checked.returncode, checked.stdout.split()[0]) == (0, "proved")
    assert (tightened.returncode, "1.999999" in tightened.stdout) == (0, True)


@pytest.mark.slow
@pytest.mark.parametrize("page", pages_with("console"))
def test_console_examples(page, checkout):
    """An example shows the start of its output. It exits with 1 if that is a refuted step, and otherwise with 0."""
    for command, shown in (example for block in blocks(page, "console") for example in session(block)):
        program, *arguments = shlex.split(command)
        assert program == "o2b"
        run, status = o2b(*arguments), int(shown.startswith("refuted"))
        assert (run.returncode, run.stdout[: len(shown)]) == (status, shown), f"{command}\n{run.stderr}"


def shell_commands(page):
    """The arguments of each `o2b` in the page's `sh` blocks."""
    lines = (line for block in blocks(page, "sh") for line in block.replace("\\\n", "").splitlines())
    commands = (shlex.split(command, comments=True) for line in lines for command in line.split(" && "))
    return [words[1:] for words in commands if words and Path(words[0]).name == "o2b"]


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if shell_commands(page)])
def test_shell_examples(page):
    """Those that need the reader's own files, or minutes, are parsed. The tutorial's have their own test."""
    commands = typer.main.get_command(_application()).commands
    for name, *arguments in shell_commands(page):
        commands[name].make_context(name, list(arguments))
        if name in ("check", "tighten") and page != "docs/tutorial.md":
            run = o2b(name, *arguments)
            assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.slow
@pytest.mark.parametrize("command", ["audit", "check", "verify", "report", "train", "predict", "bound", "study"])
def test_every_option_is_documented(command):
    options = set(re.findall(r"--[a-z-]+", o2b(command, "--help").stdout)) - {"--help", "--project"}
    manual = PAGES["docs/commands.md"] + PAGES["docs/data-files.md"]
    assert options
    assert [name for name in options if f"`{name}" not in manual] == []
