"""Tests that run Coq take the fixture `coq`. Without Coq they skip, except in CI."""

import os
import shutil

import pytest

from o2b_ref.claims.files import bundled_proofs
from o2b_ref.coq.running import find_coqc, run_coq
from tests.coq.building import make


@pytest.fixture(scope="session")
def coq():
    """`run_coq`, where it can work."""
    if find_coqc() is None:
        reason = "Coq is not installed: there is no rocq or coqc on the PATH"
        if os.environ.get("CI") == "true":
            pytest.fail(f"{reason}, and CI must not skip these tests")
        pytest.skip(reason)
    return run_coq


@pytest.fixture(scope="session")
def has_make(coq):
    if shutil.which("make") is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("make is not installed")


@pytest.fixture(scope="session")
def build(has_make, tmp_path_factory):
    """The folder where `make` has compiled proofs/coq/."""
    source, folder = bundled_proofs() / "coq", tmp_path_factory.mktemp("coq")
    before, done = sorted(source.iterdir()), make(source, folder)
    assert done.returncode == 0, done.stdout + done.stderr
    assert sorted(source.iterdir()) == before  # the wheel takes whatever is in the folder
    return folder
