"""How long the paper's audit takes, beside z3 alone on the same claims.

    python tests/benchmarks/audit_time.py [RUNS]

The peer gets each claim without its steps, as the kernel's formulas with the definitions of their atoms.
"""

import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time

from o2b_ref.claims.files import bundled_proofs, load
from o2b_ref.kernel.terms import negation
from o2b_ref.kernel.validity import valid
from o2b_ref.search.branch import branch_of
from o2b_ref.search.clock import Clock
from o2b_ref.search.smt import SmtProblem
from o2b_ref.search.theories.selection import define_atoms

PEER_SECONDS = 1


def measure(action):
    """Wall and CPU seconds, child processes included."""
    cpu, wall = sum(os.times()[:4]), time.perf_counter()
    result = action()
    return time.perf_counter() - wall, sum(os.times()[:4]) - cpu, result


def o2b(*args):
    subprocess.run([sys.executable, "-m", "o2b_ref", *args], check=True, stdout=subprocess.DEVNULL)


def z3_alone(claims):
    proved = 0
    for claim in claims:
        branch = branch_of(*map(valid, claim.statement.assumptions), negation(valid(claim.conclusion)))
        define_atoms(branch, lambda inner, goal: inner.knows(goal))
        proved += SmtProblem(branch, Clock(60)).solve(PEER_SECONDS)[0] == "unsat"
    return proved


def main(runs):
    claims = [claim for document in load([bundled_proofs()]) for claim in document.claims]
    true = [claim for claim in claims if claim.expect == "proved" and not claim.has_probability]
    with tempfile.TemporaryDirectory() as folder:
        o2b("audit", "--no-cache", "--certificates", folder)
        actions = {
            "o2b audit --strict": lambda: o2b("audit", "--strict", "--no-cache"),
            "o2b verify": lambda: o2b("verify", folder),
            "z3 alone": lambda: z3_alone(true),
        }
        rounds = [{name: measure(action) for name, action in actions.items()} for _ in range(runs)]
    print(f"{len(claims)} claims, {os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    peer = statistics.median(row["z3 alone"][1] for row in rounds)
    for name in actions:
        walls, cpu = [row[name][0] for row in rounds], statistics.median(row[name][1] for row in rounds)
        spread = f"{statistics.median(walls):.1f} s ({min(walls):.1f} to {max(walls):.1f})"
        print(f"{name:20} wall {spread}, CPU {cpu:.1f} s, {cpu / peer:.2f} times the CPU of z3 alone")
    proved = rounds[0]["z3 alone"][2]
    print(f"z3 alone proves {proved} of the {len(true)} true claims without probability, at {PEER_SECONDS} s each")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
