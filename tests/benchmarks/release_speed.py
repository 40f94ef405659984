"""CPU time to decide and to recheck the claim files of the release 0.1.0, by that release and by this checkout.

    python tests/benchmarks/release_speed.py [RUNS]

It takes the release from git. Each version rechecks its own certificates.
"""

import io
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

RELEASE, ROOT = "ef51691", Path(__file__).parents[2]


def cpu_seconds(code, *args):
    """Of the command in the folder `code`, with its child processes."""
    before, command = sum(os.times()[2:4]), [sys.executable, "-m", "o2b_ref", *args]
    subprocess.run(command, cwd=code, check=True, stdout=subprocess.DEVNULL)
    return sum(os.times()[2:4]) - before


def main(runs):
    with tempfile.TemporaryDirectory() as folder:
        old = Path(folder, "release")
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(old, filter="data")
        saved = {old: Path(folder, "old"), ROOT: Path(folder, "new")}
        for code, certificates in saved.items():
            cpu_seconds(code, "audit", old / "proofs", "--no-cache", "--certificates", certificates)
        tasks = {
            "deciding": lambda _: ("audit", old / "proofs", "--no-cache"),
            "rechecking": lambda code: ("verify", saved[code]),
        }
        for name, args in tasks.items():
            rounds = [[cpu_seconds(code, *args(code)) for code in saved] for _ in range(runs)]
            before, now = map(statistics.median, zip(*rounds, strict=True))
            print(f"{name}: {before:.1f} s by the release, {now:.1f} s now, {before / now:.2f} times as fast")
        before, now = (sum(file.stat().st_size for file in each.iterdir()) / 1e6 for each in saved.values())
        print(f"certificates: {before:.1f} MB by the release, {now:.1f} MB now")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
