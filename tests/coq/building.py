"""Running `make` on a Coq development, and Coq on one more file beside what it built."""

import subprocess

from o2b_ref.coq.running import require_coqc


def make(folder, build):
    return subprocess.run(["make", "-s", "-C", folder, f"BUILD={build}"], capture_output=True, text=True, check=False)


def compile_beside(build, text):
    (build / "Extra.v").write_text(text)
    command = [*require_coqc(), "-Q", ".", "O2B", "Extra.v"]
    return subprocess.run(command, cwd=build, capture_output=True, text=True, check=False)
