"""Every command, when its output goes to a file or a pipe: the encoding, a full disk, and a reader that has left."""

import os
import subprocess
from functools import partial

import pytest
import typer

from o2b_ref.cli import _application
from tests.helpers import O2B, write

ROWS = "x,class\n1,α\n2,α\n-1,β\n-2,β\n"
TRAIN = "train rows.csv --steps 10"
COMMANDS = {
    "audit": "audit claims.toml",
    "check": "check λ^2>=0",
    "tighten": "tighten c 0<=c*λ^2 --tol 0.5",
    "verify": "verify certificates",
    "export": "export --coq claims.toml",
    "report": "report claims.toml",
    "train": TRAIN,
    "predict": "predict model.json rows.csv",
    "bound": "bound --lambda 0.1 --steps 100",
    "study": "study --steps 10 --runs 2 --jobs 1",
}
LINES = [*COMMANDS.values(), "audit claims.toml --json", "--help", "--version"]

posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell and limits")
full_device = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a command line in a folder that has its input files, under the encoding of a Western Windows."""
    folder = tmp_path_factory.mktemp("streams")
    write(folder, 'title = "On λ"\n[[claim]]\nid = "c"\nshow = "λ^2 >= 0"\n')
    write(folder, ROWS, "rows.csv")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONUNBUFFERED": "", "O2B_CACHE": str(folder / "c")}

    def command(line, variables=None, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options
        return subprocess.run([*O2B, *line.split()], cwd=folder, env=environment | (variables or {}), **options)

    assert command("audit claims.toml --certificates certificates").returncode == 0
    assert command(f"{TRAIN} --model model.json").returncode == 0
    return command


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def test_no_command_is_left_out():
    assert set(COMMANDS) == set(typer.main.get_command(_application()).commands)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "letter"), [("check", "λ"), ("train", "λ"), ("predict", "β"), ("bound", "κ")])
def test_output_is_utf_8(run, name, letter):
    done = run(COMMANDS[name])
    assert (done.returncode, letter in done.stdout, "\\u" in done.stdout) == (0, True, False)


@pytest.mark.slow
def test_an_error_is_utf_8_and_a_name_that_is_no_text_is_escaped(run):
    assert "λ.toml: cannot be read" in run("audit λ.toml").stderr
    assert run("audit \udcff.toml").returncode == 2


@pytest.mark.slow
@pytest.mark.parametrize("line", LINES)
def test_a_closed_pipe_ends_the_command_quietly(run, closed_pipe, line):
    done = run(line, stdout=closed_pipe)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.slow
@full_device
@pytest.mark.parametrize("name", ["verify", "export", "predict", "bound", "--help"])
def test_a_full_disk_is_an_error(run, name):
    """One command for each way of writing: Rich, a long print, bytes, a short print, and Typer."""
    with open("/dev/full", "wb") as full:
        done = run(COMMANDS.get(name, name), stdout=full)
    assert done.returncode == 2
    assert done.stderr.endswith("error: standard output: cannot be written: No space left on device\n")
    assert "Traceback" not in done.stderr


@pytest.mark.slow
def test_unbuffered_output_ends_as_quietly(run, closed_pipe):
    done = run(COMMANDS["bound"], {"PYTHONUNBUFFERED": "1"}, stdout=closed_pipe)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.slow
@full_device
def test_a_closed_pipe_does_not_hide_a_model_that_was_not_saved(run, closed_pipe):
    done = run(f"{TRAIN} --model /dev/full", stdout=closed_pipe)
    assert (done.returncode, "/dev/full: cannot be written" in done.stderr) == (2, True)


@pytest.mark.slow
def test_a_lost_message_changes_neither_the_output_nor_the_status(run, closed_pipe):
    done = run(COMMANDS["predict"], stderr=closed_pipe)
    assert (done.returncode, done.stdout.split()) == (0, ["α", "α", "β", "β"])
    assert [run(line, stderr=closed_pipe).returncode for line in ("audit missing.toml", "verify")] == [2, 2]


@posix
def test_output_that_the_shell_has_closed_is_discarded(run):
    done = run(COMMANDS["predict"], preexec_fn=lambda: os.close(1))
    assert (done.returncode, "Traceback" in done.stderr) == (0, False)


@pytest.mark.slow
@posix
@pytest.mark.parametrize(
    ("line", "piped", "message"),
    [
        ("report claims.toml --out cramped", "", "cramped: "),
        ("export --coq claims.toml --output Cramped.v", "", "Cramped.v: cannot be written"),
        ("predict model.json /dev/stdin", ROWS + "1,α\n" * 10**4, ""),
    ],
    ids=["report", "export", "temporary"],
)
def test_a_file_that_runs_out_of_room_is_an_error(run, line, piped, message):
    import resource

    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (8192, 8192))
    done = run(line, {"PYTHONDONTWRITEBYTECODE": "1"}, input=piped, preexec_fn=limit)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert done.stderr.startswith(f"error: {message}")
    assert "File too large" in done.stderr


def test_a_missing_argument_is_a_usage_error(run):
    done = run("verify")
    assert (done.returncode, "Missing argument" in done.stderr, "Traceback" in done.stderr) == (2, True, False)
