"""Run a command in this process, which saves starting Python and Numba for each test."""

import json
import signal
import sys
from types import SimpleNamespace

import pytest

from o2b_ref.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """A keyword argument is written to a file of that name first."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def command(line, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        monkeypatch.setattr(sys, "argv", ["o2b", *line.split()])
        with pytest.raises(SystemExit) as end:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=end.value.code, out=out, err=err, json=json.loads(out) if out[:1] == "{" else None)

    return command
