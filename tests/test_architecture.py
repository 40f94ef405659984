"""The shape of the package: no import cycle, and a trusted base that is what docs/trust.md says."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "o2b_ref"


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph("o2b_ref", cache_dir=None)


def test_no_modules_import_each_other_in_a_cycle(graph):
    """An import inside a function, or only for type checking, counts too."""
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    TopologicalSorter(imports).prepare()  # raises an error that lists the cycle


def documented_parts():
    """The files and the stated lines of each row in the table of the trusted base."""
    section = (ROOT / "docs" / "trust.md").read_text(encoding="utf-8").partition("## The trusted base")[2]
    for part, paths, lines in re.findall(r"^\| (.+?) \| (.*) \| ([\d,]+) \|$", section.partition("\n## ")[0], re.M):
        places = [PACKAGE / name for name in re.findall(r"`(.+?)`", paths)]
        files = {file for place in places for file in (place.rglob("*.py") if place.is_dir() else [place])}
        yield part, files, int(lines.replace(",", ""))


def test_the_manual_lists_all_that_a_verdict_rests_on(graph):
    claims = graph.find_descendants("o2b_ref.claims")
    imported = {module for each in claims for module in graph.find_upstream_modules(each)}
    files = {ROOT.joinpath(*module.split(".")).with_suffix(".py") for module in claims | imported}
    listed = {file for _, part, _ in documented_parts() for file in part}
    assert {file for file in files if file.exists()} - listed == set()


def test_the_manual_gives_the_size_of_the_trusted_base_to_within_a_tenth():
    stated, counted, total = {}, {}, 0
    for part, files, lines in documented_parts():
        count = sum(len(file.read_text(encoding="utf-8").splitlines()) for file in files)
        stated[part], counted[part] = lines, count if files else total  # a row with no files is a running total
        total += count
    assert stated
    assert stated == pytest.approx(counted, rel=0.1), counted
