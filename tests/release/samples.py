"""Reading the samples that `record.py` had the release write."""

import json
import tarfile
from pathlib import Path

import pytest

STORED = Path(__file__).parent / "stored"


def marked(names, *, slow):
    """Parameters for a test, of which some belong to the slow tier."""
    return [pytest.param(name, marks=[pytest.mark.slow] * (name in slow)) for name in names]


def recorded(name):
    return json.loads((STORED / name).read_text(encoding="utf-8"))


def archived(name):
    """The bytes of each file in an archive, by its path."""
    with tarfile.open(STORED / name) as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


def unpack(name, folder):
    for path, content in archived(name).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
