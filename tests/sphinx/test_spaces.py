"""The outcomes of a counterexample on a page."""

import pytest

from tests.audit.test_printed_spaces import WRONG_TIME
from tests.sphinx.projects import build, project, soup

pytestmark = pytest.mark.slow


@pytest.fixture
def source(tmp_path):
    return project(tmp_path / "source", {"index.rst": "A\n=\n\n.. o2b:claims:: a.toml\n", "a.toml": WRONG_TIME})


def test_a_page_has_the_table_and_the_tree(source, tmp_path):
    run = build(source, tmp_path / "html", "-W")
    assert run.returncode == 0, run.stderr
    page = soup(tmp_path / "html" / "index.html")
    assert "be random, on finitely many outcomes" in page.get_text()
    box = page.select_one(".o2b-counterexample")
    rows = [[cell.get_text() for cell in row.select("th, td")][1:] for row in box.select("tr")]
    assert rows == [["1", "2", "3", "4"], ["1/8", "1/8", "3/8", "3/8"], ["0", "0", "2", "2"], ["1", "−1", "1", "−1"]]
    below = [item.get_text().strip() for item in box.select("li li")]
    assert below == ["Time 2 splits {1, 2} into {1} and {2}", "Time 2 splits {3, 4} into {3} and {4}"]
    assert "At outcome 3, " in box.get_text()


@pytest.mark.parametrize(("builder", "pattern"), [("text", "index.txt"), ("latex", "*.tex")])
def test_other_formats_have_them_too(source, tmp_path, builder, pattern):
    run = build(source, tmp_path / builder, "-W", "-b", builder)
    assert run.returncode == 0, run.stderr
    text = next((tmp_path / builder).glob(pattern)).read_text(encoding="utf-8")
    assert (text.count("3/8"), text.count("Time 2 splits")) == (2, 2)
