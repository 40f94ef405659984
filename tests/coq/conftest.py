"""Tests that run Coq take the fixture `coq`. Without Coq they skip, except in CI."""

import os

import pytest

from o2b_ref.coq.running import find_coqc, run_coq


@pytest.fixture(scope="session")
def coq():
    """`run_coq`, where it can work."""
    if find_coqc() is None:
        reason = "Coq is not installed: there is no coqc on the PATH"
        if os.environ.get("CI") == "true":
            pytest.fail(f"{reason}, and CI must not skip these tests")
        pytest.skip(reason)
    return run_coq
