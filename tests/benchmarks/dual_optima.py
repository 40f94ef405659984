"""Does `o2b train --solver dual` find the known optima, and LIBSVM's solutions? Exits with 1 if not.

    python tests/benchmarks/dual_optima.py DATA

DATA is a folder with the data sets and optima.json.
"""

import io
import json
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path

from true_excess import READING

from o2b_ref import cli

TOL = 1e-6
ENCLOSURE = 1e-13  # how far a value in optima.json may be from one in floating point


def train(path, lam, *options):
    """The command, in this process: starting it 38 times would take longer than the solving."""
    sys.argv = ["o2b", "train", str(path), "--lambda", str(lam), "--json", *options]
    with redirect_stdout(io.StringIO()) as output, suppress(SystemExit):
        cli.main()
    return json.loads(output.getvalue())


def optima(folder, sets):
    print(f"{'':37}{'excess':>9}{'gap':>9}")
    for name, entry in sets.items():
        options = [*READING.get(name, []), *(["--scale", "maxabs"] if name.endswith(":maxabs") else [])]
        for optimum in entry["optima"]:
            for backend in ("auto", "numpy"):
                solver = ["--solver", "dual", "--intercept", "none", "--tol", str(TOL), "--backend", backend]
                report = train(folder / entry["file"], optimum["lambda"], *solver, *options)
                excess, gap = report["objective"] - optimum["dual"], report["duality_gap"]
                holds = -ENCLOSURE <= excess <= gap + ENCLOSURE and gap <= TOL
                print(f"{name:23}{optimum['lambda']:7} {backend:6}{excess:9.2g}{gap:9.2g}", "" if holds else "FAILS")
                yield holds


def libsvm(folder, results, rows=270):
    for result in results:
        options = ["--solver", "dual", "--intercept", "free", "--kernel", result["kernel"]]
        options += ["--gamma", "auto"] * (result["kernel"] != "linear")
        report = train(folder / "heart_scale", 1 / (result["C"] * rows), *options)
        ours = (
            report["objective"] / report["lambda"],
            report["support_vectors"],
            report["at_bound"],
            report["intercept"],
        )
        tight, refined = result["tight"], result["refined"]
        theirs = refined["primal_objective"], tight["n_support"], tight["n_at_bound"], refined["intercept"]
        holds = all(abs(a - b) <= 1e-8 for a, b in zip(ours, theirs, strict=True))
        print(f"heart_scale, {result['kernel']}: {ours}, against {theirs}", "" if holds else "FAILS")
        yield holds


if __name__ == "__main__":
    data = Path(sys.argv[1])
    known = json.loads((data / "optima.json").read_text())
    checks = [*optima(data, known["no_intercept"]["sets"]), *libsvm(data, known["heart_scale_libsvm"]["results"])]
    sys.exit(not all(checks))
