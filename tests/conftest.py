"""Property tests are seeded, and none is timed. No test sees the user's cache, or another test's."""

import secrets

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

pytest_plugins = ["pytester"]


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
