"""Numba's cache and its off switch, each in a new process."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import o2b_ref

JIT = "from o2b_ref.solvers.jit import jit\n"
SOURCES = {
    "__init__": "",
    "constants": "OFFSET = 100\n",
    "inner": JIT + "from .constants import OFFSET\n@jit()\ndef inner(x):\n    return 2 * x + OFFSET\n",
    "plain": "def negated(x):\n    return -x\n",
    "middle": JIT + "from .inner import inner\n@jit()\ndef middle(x):\n    return inner(x)\n",
    "outer": JIT
    + "from . import plain\nfrom .middle import middle\nnegated = jit()(plain.negated)\n"
    + "@jit()\ndef outer(x):\n    return negated(middle(x))\n",
}

WITHOUT_JIT = """
import sys
import numpy as np
from o2b_ref.reference import InputError
from o2b_ref.solvers import backends, solve_svm, train, train_kernel

X = np.random.default_rng(0).normal(size=(1000, 51))
y = np.sign(X[:, 0])
print(backends.resolve("auto"))
for loss in ("hinge", "logistic"):
    assert np.mean(np.sign(X @ train(X, y, 0.01, steps=5000, loss=loss).weights) == y) > 0.9
for kernel in ("linear", "rbf"):
    assert solve_svm(X, y, C=1, kernel=kernel).certificate.duality_gap <= 1e-6
train_kernel(X * (X > 1), y, 0.01, kernel="rbf", steps=100)
assert not [name for name in sys.modules if name.startswith("o2b_ref") and "compiled" in name]
try:
    solve_svm(X, y, C=1, backend="numba")
except InputError as error:
    print(error)
"""


def run(code, folder, **variables):
    variables = os.environ | {"PYTHONPATH": str(Path(o2b_ref.__file__).parents[1])} | variables
    done = subprocess.run([sys.executable, "-Bc", code], cwd=folder, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


@pytest.mark.slow
def test_a_cached_loop_is_recompiled_exactly_when_code_in_another_file_changes(tmp_path):
    (package := tmp_path / "loops").mkdir()
    for name, source in SOURCES.items():
        (package / f"{name}.py").write_text(source)
    code = """
import importlib, pathlib, sys

def after(name, old, new):
    file = pathlib.Path(f"loops/{name}.py")
    file.write_text(file.read_text().replace(old, new))
    for module in [module for module in sys.modules if module.startswith("loops")]:
        del sys.modules[module]
    outer = importlib.import_module("loops.outer").outer
    print(outer(1), len(outer.stats.cache_hits))
"""
    assert run(code + "after('__init__', '', '')", tmp_path) == ["-102 0"]
    changes = [("__init__", "", "#"), ("inner", "2 *", "3 *"), ("constants", "100", "200"), ("plain", "-x", "+x")]
    assert run(code + "\n".join(f"after{change}" for change in changes), tmp_path) == [
        "-102 1",
        "-103 0",
        "-203 0",
        "203 0",
    ]


def test_with_the_compiler_switched_off_everything_runs_on_numpy(tmp_path):
    backend, refusal = run(WITHOUT_JIT, tmp_path, NUMBA_DISABLE_JIT="1")
    assert (backend, "NUMBA_DISABLE_JIT is set" in refusal) == ("numpy", True)
