"""Whether ten times the claims take at most 12 times the CPU time, with an empty cache and with a full one.

    python tests/benchmarks/many_claims.py [CLAIMS [SHAPE...]]

The claims are easy and all different, so that work which grows faster than their number stands out.
"""

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LIMIT = 12


def claim(n, **fields):
    show = [f"(x + {n})^2 >= x^2 + {2 * n}*x", f"max(x, {n}) >= x", f"x^2 + {n} > 0", f"abs(x) + {n} >= x"][n % 4]
    table = {"id": f"c{n}", "show": show, **fields}
    return "[[claim]]\n" + "".join(f"{name} = {json.dumps(value)}\n" for name, value in table.items())


def independent(count):
    return {"all": "".join(map(claim, range(1, count + 1)))}


def chains(count):
    """Each claim needs the one before it, in chains of 25."""
    return {"all": "".join(claim(n + 1, needs=[f"c{n}"] if n % 25 else []) for n in range(count))}


def hub(count):
    """A theorem rests on half of the claims, and the other half rest on it."""
    half = count // 2
    below = "".join(map(claim, range(1, half))) + claim(half, needs=[f"c{n}" for n in range(1, half)])
    return {"all": below + "".join(claim(n, needs=[f"c{half}"]) for n in range(half + 1, count + 1))}


def files(count):
    """Five claims a file. Each file includes the one before it, in runs of ten, and an index includes them all."""
    texts = {}
    for k in range(count // 5):
        head, needs = (f'include = ["f{k - 1}.toml"]\n', [f"c{5 * k}"]) if k % 10 else ("", [])
        texts[f"f{k}"] = head + "".join(claim(5 * k + i, needs=needs) for i in range(1, 6))
    return texts | {"index": f"include = {json.dumps([f'{name}.toml' for name in texts])}\n"}


SHAPES = {shape.__name__: shape for shape in (independent, chains, hub, files)}


def measure(texts):
    """The CPU and wall seconds of a first run and of a second, child processes included."""
    with tempfile.TemporaryDirectory() as folder:
        for name, text in texts.items():
            Path(folder, f"{name}.toml").write_text(text, encoding="utf-8")
        command = [sys.executable, "-m", "o2b_ref", "audit", "--strict", folder]
        environment, times = os.environ | {"O2B_CACHE": str(Path(folder, "cache"))}, []
        for _ in range(2):
            cpu, wall = sum(os.times()[2:4]), time.perf_counter()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=environment)
            times.append((sum(os.times()[2:4]) - cpu, time.perf_counter() - wall))
        return times


def main(count, names):
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    print(f"{'CPU (wall) seconds':24} {count:>13} {10 * count:>13}  ratio of CPU")
    worst = 0
    for name in names:
        small, large = (measure(SHAPES[name](size)) for size in (count, 10 * count))
        for cache, few, many in zip(("empty", "full"), small, large, strict=True):
            cells = [f"{cpu:.1f} ({wall:.1f})" for cpu, wall in (few, many)]
            print(f"{name:11} {cache + ' cache':12} {cells[0]:>13} {cells[1]:>13}  {many[0] / few[0]:.1f}", flush=True)
            worst = max(worst, many[0] / few[0])
    return worst <= LIMIT


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 200, sys.argv[2:] or list(SHAPES)))
