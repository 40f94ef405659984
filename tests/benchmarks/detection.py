"""The detection table: `check_pegasos` at its defaults on every faulty and every valid solver, for many seeds.

    python tests/benchmarks/detection.py [SEEDS]

It exits 1 if a fault is missed or misnamed, or a valid solver is rejected. Shrinking takes most of the time and comes
after detection, so for a fault without a name it is done for the first seed only.
"""

import sys
import time
from functools import partial
from pathlib import Path
from statistics import median
from unittest import mock

from joblib import Parallel, delayed

sys.path.insert(0, str(Path(__file__).parents[2]))

from o2b_ref.testing import CheckFailure, check_pegasos, pegasos
from o2b_ref.testing.shrinking import WORK, shrink
from tests.testing.solvers import FAULTY, VALID


def trials(name, seeds):
    """The failure or None, and the CPU time, for each seed."""
    solver, results = (FAULTY | VALID)[name], []
    for seed in range(seeds):
        started, found = time.process_time(), None
        try:
            with mock.patch.object(pegasos, "shrink", partial(shrink, work=WORK * bool(solver.named or not seed))):
                check_pegasos(solver.build(), seed=seed, **solver.options)
        except CheckFailure as failure:
            found = (failure.part, failure.case.X.shape + failure.case.batches.shape, failure.faults)
        results.append((found, time.process_time() - started))
    return name, results


def main(seeds=20):
    wrong = 0
    print("| solver | rejected | named | by | rows × features, steps × batch (first seed) | CPU s (median) |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, results in Parallel(-1, return_as="generator")(delayed(trials)(n, seeds) for n in FAULTY | VALID):
        found, expected = [failure for failure, _ in results if failure], FAULTY[name].named if name in FAULTY else None
        named = sum(any(expected in fault for fault in faults) if expected else bool(faults) for *_, faults in found)
        wrong += len(found) != seeds * (name in FAULTY) or named != seeds * bool(expected)
        size = "{} × {}, {} × {}".format(*found[0][1]) if found else ""
        parts = ", ".join(sorted({part for part, _, _ in found}))
        seconds = median(spent for _, spent in results)
        print(f"| {name} | {len(found)}/{seeds} | {named} | {parts} | {size} | {seconds:.1f} |", flush=True)
    print(f"{len(FAULTY)} faulty and {len(VALID)} valid solvers, {seeds} seeds: {wrong} wrong")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
