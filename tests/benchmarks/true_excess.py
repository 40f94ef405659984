"""Does `o2b train` tell the truth on real data? Exits with 1 if a true excess is above a gap or a bound.

    python tests/benchmarks/true_excess.py DATA

DATA is a folder with the data sets and optima.json, which encloses each optimum between a dual and a primal value.
"""

import json
import subprocess
import sys
from pathlib import Path

NAMES = ("observed", "sharp", "paper", "azuma")
READING = {"svmguide1.csv": ["--header", "--label-column", "1"]}


def train(path, lam, *options):
    command = [sys.executable, "-m", "o2b_ref", "train", path, "--lambda", str(lam), "--json", *options]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def paper_run(path, lam, *options):
    return train(path, lam, "--solver", "pegasos", "--intercept", "none", *options)


def main(folder):
    print(f"{'':30}{'excess':>9}{'gap':>9}", *(f"{name:>8}" for name in NAMES))
    ok = True
    for name, entry in json.loads((folder / "optima.json").read_text())["no_intercept"]["sets"].items():
        options = [*READING.get(name, []), *(["--scale", "maxabs"] if name.endswith(":maxabs") else [])]
        for optimum in entry["optima"]:
            report = paper_run(folder / entry["file"], optimum["lambda"], *options)
            excess = report["objective"] - optimum["dual"]
            values = [report["duality_gap"], *(report["bounds"][bound] for bound in NAMES)]
            holds = 0 <= excess <= min(values) and (report["rows"], report["features"]) == (
                entry["rows"],
                entry["features"],
            )
            print(
                f"{name:23}{optimum['lambda']:7}", *(f"{x:8.2g}" for x in (excess, *values)), "" if holds else "FAILS"
            )
            ok &= holds
    bounds = paper_run(folder / "a9a.gz", 1e-4, "--normalise-rows", "--steps", "1000000")["bounds"]
    sharp, observed = (bounds["paper"] / bounds[name] for name in ("sharp", "observed"))
    print(f"Unit-norm a9a, λ = 1e-4: paper is {sharp:.1f} times sharp and {observed:.1f} times observed; {bounds}")
    return ok and sharp >= 5 and observed >= 20


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
