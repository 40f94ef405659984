import pytest

from tests.release.samples import unpack


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """The working folder, with the release's README, manual and claim files."""
    unpack("checkout.tar.xz", tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path
