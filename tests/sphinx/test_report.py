"""`o2b report`, and the care that it takes of the user's files."""

import errno
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

import pytest

from o2b_ref.errors import InputError
from o2b_ref.sphinx.report_folder import MANIFEST, replacing
from tests.helpers import o2b, write
from tests.sphinx.projects import ROOT, badges, broken_links, results, soup
from tests.sphinx.samples import HOSTILE_FILE, HOSTILE_NAME
from tests.sphinx.test_pages import SHOWN

FAULTY = """
[[claim]]
id = "false"
show = "x^2 >= x"

[[claim]]
id = "stuck"
assume = ["a >= 0", "b >= 0"]
step = [{ use = "std:am-gm" }]
show = "1 < 2"
needs = ["false"]
"""


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def publish(folder, files):
    with replacing(folder) as scratch:
        for name, text in files.items():
            (scratch / name).parent.mkdir(exist_ok=True)
            (scratch / name).write_text(text)


@pytest.mark.slow
def test_a_failing_audit_is_still_published_and_a_later_report_replaces_it(tmp_path):
    path, site = write(tmp_path, FAULTY), tmp_path / "o2b-report"
    run = o2b("report", "claims.toml", cwd=tmp_path)
    assert (run.returncode, run.stderr, "Not as expected: 2." in run.stdout) == (1, "", True)
    page = soup(site / "index.html")
    assert (badges(page), "Not as expected: 2." in page.text) == (["refuted", "unknown"], True)
    assert badges(soup(site / "files" / "standard.html")) == ["proved"]
    assert o2b("verify", site / "_downloads" / "o2b").returncode == 0

    write(site, "mine", "letter.txt")
    path.write_text('[[claim]]\nid = "true"\nshow = "x^2 >= 0"\n')
    run = o2b("report", "--json", path, "--out", site)
    assert (run.returncode, json.loads(run.stdout)["report"]) == (0, str(site / "index.html"))
    assert set(results(soup(site / "index.html"))) == {"true"}
    assert [name for name in contents(site) if "standard" in name or "false" in name] == []
    assert (site / "letter.txt").read_text() == "mine"


@pytest.mark.slow
def test_a_report_is_text_only_and_has_no_local_path(tmp_path):
    inner = write(tmp_path, HOSTILE_FILE, HOSTILE_NAME)
    untitled = write(tmp_path, '[[claim]]\nid = "c"\nshow = "x^2 >= 0"\n', f"({HOSTILE_NAME}")
    outer = write(tmp_path, f"include = {json.dumps([str(inner), str(untitled)])}\n" + FAULTY, "index.toml")
    site = tmp_path / "site"
    assert o2b("report", outer, "-o", site).returncode == 1
    pages = [soup(path) for path in site.rglob("*.html")]
    assert {SHOWN, f"({HOSTILE_NAME}"} <= {page.h1.text for page in pages if page.h1}
    for page in pages:
        assert page.select("img, #pwned, [onerror], [href=pwned]") == []
        assert not any("pwned" in script.text for script in page.select("script"))
    assert broken_links(site) == []
    files = contents(site)
    files["objects.inv"] = zlib.decompress(files["objects.inv"].split(b"\n", 4)[4])
    secrets = [tmp_path.name, str(ROOT), sys.prefix, "/o2b-", "a private comment"]
    assert [(name, secret) for name, data in files.items() for secret in secrets if secret.encode() in data] == []


@pytest.mark.slow
def test_bad_input_makes_nothing_and_a_folder_in_use_is_refused(tmp_path):
    path = write(tmp_path, "show = ")
    run = o2b("report", path, "-o", tmp_path / "site")
    assert (run.returncode, "not valid TOML" in run.stderr, os.listdir(tmp_path)) == (2, True, ["claims.toml"])
    path.write_text(FAULTY)
    for out, cause in ((tmp_path, "is not empty"), (path, "cannot be used as a folder")):
        run = o2b("report", path, "-o", out)
        assert (run.returncode, cause in run.stderr, contents(tmp_path)) == (2, True, {"claims.toml": FAULTY.encode()})


def test_without_the_extra_the_command_says_what_to_install(tmp_path):
    script = "import sys; sys.modules['furo'] = None; from o2b_ref.cli import main; main()"
    run = subprocess.run([sys.executable, "-c", script, "report"], capture_output=True, text=True, cwd=tmp_path)
    assert (run.returncode, "install the extra 'sphinx'" in run.stderr) == (2, True)


@pytest.mark.parametrize(
    ("meddle", "cause"),
    [
        (lambda site: write(site, "edited", "index.html"), "was changed after"),
        (lambda site: write(site, "mine", "new.html"), "in the way"),
        (lambda site: write(site, "mine", "files"), "in the way"),
        (lambda site: (site / "files").symlink_to(site.parent / "outside"), "in the way"),
        (lambda site: (site / "new.html").symlink_to(site.parent / "outside" / "kept"), "in the way"),
        (lambda site: write(site, "[", MANIFEST), "no earlier report"),
    ],
)
def test_no_file_of_the_users_is_replaced(tmp_path, meddle, cause):
    publish(tmp_path / "outside", {"kept": "kept"})
    publish(site := tmp_path / "site", {"index.html": "first"})
    meddle(site)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=cause):
        publish(site, {"index.html": "second", "new.html": "new", "files/a.html": "a"})
    assert contents(tmp_path) == before


def test_a_manifest_cannot_lead_outside_its_folder(tmp_path):
    publish(site := tmp_path / "site", {"index.html": "same"})
    victim, manifest = write(tmp_path, "same", "victim"), json.loads((site / MANIFEST).read_text())
    (site / "link").symlink_to(tmp_path)
    names = ["index.html", "../victim", str(victim), "link/victim"]
    (site / MANIFEST).write_text(json.dumps(dict.fromkeys(names, manifest["index.html"])))
    publish(site, {"index.html": "second"})
    assert victim.read_text() == "same"


def test_a_failure_leaves_the_earlier_report(tmp_path):
    publish(tmp_path / "site", {"index.html": "first"})
    before = contents(tmp_path)
    for name in ("site", "fresh"):
        with pytest.raises(InputError, match="cannot be written"):
            publish(tmp_path / name, {"index.html": "second", "no/such/folder": ""})
    assert (contents(tmp_path), os.listdir(tmp_path)) == (before, ["site"])


OLD = {"index.html": "old", "files/gone.html": "old", "files/both.html": "old"}
NEW = {"index.html": "new", "files/both.html": "new", "more/added.html": "new"}


def tree(folder):
    return contents(folder), sorted(path.relative_to(folder) for path in folder.rglob("*"))


def on_moves(patch, action):
    """Calls `action` with the number of each renaming, just before it."""
    numbers, replace = itertools.count(), Path.replace
    patch.setattr(Path, "replace", lambda *paths: (action(next(numbers)), replace(*paths))[1])


@pytest.fixture(params=[OLD, None], ids=["earlier report", "new folder"])
def sites(request, tmp_path):
    """The folder before and after a report that nothing disturbs, and the number of renamings between them."""
    before, after, moves = tmp_path / "before", tmp_path / "after", []
    before.mkdir()
    if request.param:
        publish(before, request.param)
        write(before, "mine", "letter.txt")
    shutil.copytree(before, after)
    with pytest.MonkeyPatch.context() as patch:
        on_moves(patch, moves.append)
        publish(after, NEW)
    assert len(moves) > len(NEW)
    return before, after, len(moves)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_during_the_replacement_waits_for_the_new_site(tmp_path, request, sites, number):
    before, after, moves = sites
    handler = signal.signal(number, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(number, handler))
    for first in range(moves):
        site = shutil.copytree(before, tmp_path / str(first))
        with pytest.MonkeyPatch.context() as patch:
            on_moves(patch, lambda move, first=first: move >= first and signal.raise_signal(number))
            with pytest.raises(KeyboardInterrupt):
                publish(site, NEW)
        assert (tree(site), signal.getsignal(number)) == (tree(after), signal.default_int_handler)


def test_a_failure_during_the_replacement_brings_the_old_site_back(tmp_path, sites):
    before, _, moves = sites
    for failing in range(moves):

        def fill_disk(move, failing=failing):
            if move == failing:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        site = shutil.copytree(before, tmp_path / str(failing))
        with pytest.MonkeyPatch.context() as patch:
            on_moves(patch, fill_disk)
            with pytest.raises(InputError, match="cannot be written: No space left"):
                publish(site, NEW)
        assert tree(site) == tree(before)


def test_the_next_run_replaces_whatever_a_crash_leaves(tmp_path, sites):
    before, after, moves = sites
    with pytest.MonkeyPatch.context() as patch:
        on_moves(patch, lambda move: shutil.copytree(before, tmp_path / str(move)))
        publish(before, NEW)
    for move in range(moves):
        publish(site := tmp_path / str(move), NEW)
        assert {name: data for name, data in contents(site).items() if "unfinished" not in name} == contents(after)


@pytest.mark.parametrize("name", ["site", "a/../b/site", "."])
def test_the_folder_may_be_relative(tmp_path, monkeypatch, name):
    mkdtemp = tempfile.mkdtemp
    monkeypatch.setattr(tempfile, "mkdtemp", lambda **where: os.path.abspath(mkdtemp(**where)))  # as from Python 3.12
    monkeypatch.chdir(tmp_path)
    for files in (OLD, NEW):
        publish(Path(name), files)
        assert set(contents(tmp_path / name)) == {*files, MANIFEST}
