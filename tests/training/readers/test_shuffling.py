"""The shuffle of one pass."""

import errno
import os
import stat
import tempfile
import tracemalloc
from collections import Counter

import numpy as np
import pytest
from scipy import sparse, stats

from o2b_ref.reference import InputError
from o2b_ref.solvers.online import shuffling
from o2b_ref.solvers.online.run import Run
from o2b_ref.solvers.online.streams import streamed_pegasos
from o2b_ref.solvers.rows import Rows
from o2b_ref.solvers.settings import Settings


def numbered(count, chunk, form=np.array):
    for start in range(0, count, chunk):
        y = np.arange(start, min(start + chunk, count), dtype=float)
        yield Rows(form(np.column_stack([y, y % 3])), y)


def order(count, chunk, seed=0, form=np.array):
    parts = list(shuffling.shuffled(numbered(count, chunk, form), seed))
    assert all((part.X @ np.array([1, 0]) == part.y).all() for part in parts)
    return tuple(np.concatenate([part.y for part in parts]).tolist())


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """The temporary files of a shuffle whose buffer holds about 100 rows."""
    files, create = [], tempfile.TemporaryFile
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **options: files.append(create(**options)) or files[-1])
    monkeypatch.setattr(shuffling, "BUFFER", 4800)
    return files


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
@pytest.mark.parametrize(("buffer", "chunk"), [(1, 1), (200, 7), (5000, 100)])
def test_the_order_depends_only_on_the_seed(monkeypatch, form, buffer, chunk):
    in_memory = order(300, 300)
    assert sorted(in_memory) == list(range(300))
    monkeypatch.setattr(shuffling, "BUFFER", buffer)
    assert order(300, chunk, form=form) == in_memory != order(300, 300, seed=1)


def test_every_order_is_as_likely():
    counts = Counter(order(4, 3, seed) for seed in range(1200))
    assert len(counts) == 24
    assert stats.chisquare(list(counts.values())).pvalue > 0.01


@pytest.mark.slow
def test_memory_does_not_grow_with_the_rows(monkeypatch):
    monkeypatch.setattr(shuffling, "BUFFER", 2**18)
    peaks = []
    for count in (30_000, 300_000):
        tracemalloc.start()
        assert sum(map(len, shuffling.shuffled(numbered(count, 1000), 0))) == count
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


@pytest.mark.parametrize("ending", [KeyboardInterrupt, InputError])
def test_the_files_are_gone_after_an_error(tmp_path, opened, ending):
    def failing():
        yield from numbered(1000, 50)
        raise ending("stop")

    with pytest.raises(ending, match="stop"):
        list(shuffling.shuffled(failing(), 0))
    assert ({file.closed for file in opened}, os.listdir(tmp_path)) == ({True}, [])


@pytest.mark.skipif(os.name != "posix", reason="Windows names the files, and removes them when they are closed")
def test_the_files_are_private_and_have_no_name_that_could_stay_behind(tmp_path, opened):
    rows = shuffling.shuffled(numbered(1000, 50), 0)
    next(rows)
    assert (stat.S_IMODE(os.fstat(opened[-1].fileno()).st_mode), os.listdir(tmp_path)) == (0o600, [])
    rows.close()
    assert {file.closed for file in opened} == {True}


def test_a_full_disk_is_named(opened, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shuffling.pickle, "dump", full)
    with pytest.raises(InputError, match=r"No space left.*TMPDIR"):
        order(1000, 50)
    assert {file.closed for file in opened} == {True}


@pytest.mark.parametrize("buffer", [2**16, 2**30])
def test_a_sorted_file_gets_a_true_bound(monkeypatch, buffer):
    """The label is x·z for fair signs x and z, so the best model is w = 0, with the risk 1."""
    monkeypatch.setattr(shuffling, "BUFFER", buffer)
    signs = np.random.default_rng(0).choice([-1.0, 1.0], (40_000, 2))
    signs = signs[np.argsort(signs[:, 1], kind="stable")]
    rows = Rows(signs / 2**0.5, signs.prod(axis=1))
    settings = Settings(lam=0.5, sampling="one-pass", row_norm=1, backend="numpy")

    def read():
        return (rows.part(start, start + 1000) for start in range(0, len(rows), 1000))

    w, certificate = Run(streamed_pegasos(read, settings, rows=len(rows), features=2, row_norm=rows.row_norm)).certify()
    corners = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    excess = w @ w / 4 + np.maximum(0, 1 - corners.prod(axis=1) * (corners @ w) / 2**0.5).mean() - 1
    assert excess < min(certificate.bounds.values()) < 0.01
