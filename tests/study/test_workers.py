"""The same bits from one process, from local cores and from a Dask cluster on loopback."""

import os
import socket
from dataclasses import dataclass

import dask
import numpy as np
import pytest
from distributed import LocalCluster
from scipy import sparse

from o2b_ref.reference import O2BError
from o2b_ref.solvers import validation
from o2b_ref.solvers.settings import Settings
from o2b_ref.study import cluster, svm
from o2b_ref.study.design import Design, arithmetic
from o2b_ref.study.mean import MeanEstimation
from o2b_ref.study.workers import Work, Workers

DESIGN = Design(10, (5, 300), 3)


@dataclass(frozen=True)
class Fatal(MeanEstimation):
    def run(self, seed, steps):
        os._exit(1)


class Counted(MeanEstimation):
    pickled = 0

    def __reduce__(self):
        Counted.pickled += 1
        return MeanEstimation, (self.confidence,)


class Mapped(svm.Pegasos):
    def run(self, seed, steps):
        assert isinstance(self.rows.X, np.memmap)
        return super().run(seed, steps)


@pytest.fixture(scope="module")
def contacted():
    """The hosts to which this process connects. A connection to any but loopback is stopped before it is made."""
    hosts, connect = [], socket.socket.connect

    def guarded(self, address):
        if self.family != socket.AF_UNIX:
            hosts.append(address[0])
            assert address[0] == "127.0.0.1"
        return connect(self, address)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket.socket, "connect", guarded)
        yield hosts


@pytest.fixture(scope="module")
def address(contacted):
    """Without a host, Dask would probe a public address to learn its own."""
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        LocalCluster(n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as local,
    ):
        yield local.scheduler_address


def large(form, backend, kind=svm.Pegasos):
    """Above the megabyte from which joblib maps an array, and wide enough for BLAS to use threads."""
    random = np.random.default_rng(0)
    rows = validation.training_set(form(random.normal(size=(300, 600))), random.choice([-1, 1], 300))
    return kind.on("x", rows, Settings(lam=0.1, backend=backend))


def records(problem, workers, digest=None):
    return dict(workers.results(Work(problem, DESIGN, digest or arithmetic(problem, DESIGN)), range(DESIGN.runs)))


@pytest.mark.slow
@pytest.mark.parametrize(("form", "backend"), [(np.asarray, "numpy"), (np.asarray, "auto"), (sparse.csr_array, "auto")])
def test_every_record_has_the_same_bits(address, form, backend):
    problem = large(form, backend)
    alone = records(problem, Workers(1))
    assert len({str(record) for record in alone.values()}) == DESIGN.runs
    assert records(problem, Workers(2)) == records(problem, Workers(scheduler=address)) == alone


@pytest.mark.slow
def test_the_command_resumes_on_a_cluster_and_contacts_nothing_else(run, address, contacted):
    command = "study --steps 10,3000 --json --runs"
    run(f"{command} 5 --jobs 2 --journal j")
    before = len(contacted)
    resumed = run(f"{command} 20 --scheduler {address} --journal j")
    assert (resumed.code, resumed.out) == (0, run(f"{command} 20 --jobs 1").out)
    assert (len(contacted) > before, set(contacted)) == (True, {"127.0.0.1"})


@pytest.mark.slow
def test_the_data_is_not_sent_for_each_run(address):
    digest = arithmetic(large(np.asarray, "numpy"), DESIGN)
    assert len(records(large(np.asarray, "numpy", Mapped), Workers(2), digest)) == DESIGN.runs
    work = Work(Counted(0.95), DESIGN, arithmetic(Counted(0.95), DESIGN))
    assert len(list(Workers(scheduler=address).results(work, range(30)))) == 30
    assert Counted.pickled <= 4  # Dask also pickles it to name it


@pytest.mark.slow
def test_more_runs_than_the_scheduler_holds_at_once(address, monkeypatch):
    monkeypatch.setattr(cluster, "QUEUED", 3)
    assert records(MeanEstimation(0.95), Workers(scheduler=address)) == records(MeanEstimation(0.95), Workers(1))


def test_a_worker_with_other_arithmetic_is_refused(address):
    with pytest.raises(O2BError, match="trial run differs"):
        records(MeanEstimation(0.95), Workers(scheduler=address), "other")


@pytest.mark.slow
def test_a_worker_that_dies_is_an_error_and_not_a_hang(address):
    with pytest.raises(O2BError, match="a worker was killed"):
        records(Fatal(0.95), Workers(2), "any")
    with pytest.raises(O2BError, match=r"the Dask cluster at .* failed"):
        records(Fatal(0.95), Workers(scheduler=address), "any")


def test_a_scheduler_that_does_not_answer(run, monkeypatch, contacted):
    monkeypatch.setattr(cluster, "PATIENCE", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = run(f"study --scheduler 127.0.0.1:{deaf.getsockname()[1]}")
    assert (result.code, "Timed out trying to connect" in result.err) == (2, True)
