"""Sites that several tests look at. Each is built once."""

import shutil

import pytest

from tests.sphinx.projects import ROOT, build, project
from tests.sphinx.samples import BASE, HOSTILE_FILE, HOSTILE_NAME, MAIN


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """A project in both markups, with Sphinx's own theme, and its HTML."""
    folder = tmp_path_factory.mktemp("sample")
    index = "Sample\n======\n\n.. toctree::\n\n   base\n   hostile\n\n.. o2b:summary::\n\n.. o2b:graph:: main.toml\n\n"
    index += ".. _labelled:\n\n.. o2b:claims:: main.toml\n   :advice:\n"
    base = "# On {o2b:claim}`square`\n\n"
    base += "{o2b:claim}`Here <main.toml#tail>`, {o2b:fact}`markov`, {ref}`there <labelled>`.\n\n"
    files = {
        "index.rst": index,
        "base.md": base + "```{o2b:claims} /base.toml\n```\n\n```{o2b:claims} main.toml\n:id: plain\n:no-index:\n```\n",
        "hostile.rst": "Text\n====\n\n.. o2b:claims:: outer.toml\n\n.. o2b:graph:: outer.toml\n",
        "outer.toml": f"include = ['''{HOSTILE_NAME}''']\n" + HOSTILE_FILE,
        HOSTILE_NAME: '[[claim]]\nid = "inner"\nshow = "1 < 2"\n',
        "main.toml": MAIN,
        "base.toml": BASE,
    }
    run = build(project(folder / "source", files), folder / "html", "-W", "-j", 2, "-d", folder / "doctrees")
    assert run.returncode == 0, run.stderr
    return folder


@pytest.fixture(scope="session")
def manual(tmp_path_factory):
    """A copy of the manual's sources, built with `sphinx-build -W docs OUT`."""
    folder = tmp_path_factory.mktemp("manual")
    for name in ("docs", "proofs"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("_build"))
    run = build(folder / "docs", folder / "html", "-W")
    assert run.returncode == 0, run.stderr
    return folder
