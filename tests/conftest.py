"""Property tests are seeded, and none is timed. No test sees the user's cache, or another test's."""

import secrets

import psutil
import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

pytest_plugins = ["pytester"]

# Costly fixtures that several files use, with the group of tests that each belongs to.
SHARED = {"build": "coq", "manual": "sites", "sample": "sites"}
# A test that uses one of these fixtures is in the slow tier. They run Coq, a browser, Sphinx or the paper's audit.
SLOW = {"coq", "browser", "manual", "sample", "paper_audit"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """With `-n`, one process takes a whole file, and all files that share a costly fixture, so each is built once."""
    groups = {item.path: SHARED[name] for item in items for name in getattr(item, "fixturenames", ()) if name in SHARED}
    for item in items:
        item.add_marker(pytest.mark.xdist_group(groups.get(item.path, item.nodeid.partition("::")[0])))
        if not SLOW.isdisjoint(getattr(item, "fixturenames", ())):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def caches(tmp_path_factory):
    """Fixtures that outlive one test use the cache in this folder."""
    folder = tmp_path_factory.mktemp("caches")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("O2B_CACHE", str(folder))
        yield folder


@pytest.fixture(autouse=True)
def cache_folder(caches, monkeypatch):
    folder = caches / secrets.token_hex(8)
    monkeypatch.setenv("O2B_CACHE", str(folder))
    return folder


@pytest.fixture
def child_processes():
    """Lists those that this test has started. A library may keep some from an earlier test."""
    earlier = set(psutil.Process().children())
    return lambda: [child for child in psutil.Process().children() if child not in earlier]
