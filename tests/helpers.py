"""Building claims, deciding them in this process, and running the command."""

import json
import os
import subprocess
import sys

from o2b_ref.audit.options import Options
from o2b_ref.audit.runner import run_audit
from o2b_ref.claims.rechecking import judge
from o2b_ref.claims.records import from_records
from o2b_ref.search.schedule import search

O2B = [sys.executable, "-m", "o2b_ref"]


def claim(show, *assume, **fields):
    return from_records(
        [{"claim": {"id": "c", "show": show, "assume": list(assume), **fields}, "uses": {}, "facts": []}]
    )[0]


def outcome(subject, seconds=60):
    return judge(subject, list(search(subject, seconds))[-1])


def decide(claims, **options):
    """The outcomes of claims that child processes search, by default with no cache."""
    return run_audit([], Options(**{"seconds": 60, "jobs": 1, "cache": False} | options), claims).outcomes


def o2b(*args, **options):
    environment = os.environ | {"COLUMNS": "200"}
    command = [*O2B, *map(str, args)]
    return subprocess.run(command, capture_output=True, text=True, check=False, env=environment, **options)


def write(folder, text, name="claims.toml"):
    path = folder / name
    path.write_text(text, encoding="utf-8")
    return path


def by_id(run):
    return {entry["id"]: entry for entry in json.loads(run.stdout)["claims"]}
