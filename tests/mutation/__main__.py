"""Mutation testing of the kernel and the bounds. Exits 1 unless the survivors are just those in survivors.txt."""

import argparse
import os
import sys
from collections import Counter, defaultdict
from pathlib import Path

from .campaign import SUITES, Campaign, matching, on_changed_lines, sampled
from .trials import Trials

LISTED = Path(__file__).with_name("survivors.txt")
CLASSES = ("equivalent", "reach", "slack", "limit")
COLUMNS = ("mutants", "failed", "overran", *CLASSES, "unlisted")
STEADY = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}


def listed():
    """The class of each accepted survivor. A line `class: reason` heads the indented keys that it covers."""
    classes, heading = {}, None
    for number, line in enumerate(LISTED.read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith(" ") and heading:
            classes[line.strip()] = heading
        elif line and not line.startswith("#"):
            heading, _, reason = line.partition(": ")
            if heading not in CLASSES or not reason:
                sys.exit(f"{LISTED}:{number}: a heading is one of {', '.join(CLASSES)}, a colon and a reason")
    return classes


def run(trials, wanted, options):
    def choose(mutants):
        return sampled(on_changed_lines(mutants, options.since) if options.since else mutants, options.sample)

    classes, campaign, rows, faults = listed(), Campaign(trials), defaultdict(Counter), 0
    for suite in SUITES:
        for mutant, fate in campaign.fates(suite, wanted, options.without, choose):
            if mutant.path not in rows:
                print(f"# {mutant.path}", flush=True)
            column = "overran" if fate in ("limit", "MemoryError") else "failed"
            if fate is None and (column := classes.pop(mutant.key, "unlisted")) == "unlisted":
                print(f"survives at line {mutant.lines.start}:  {mutant.key}", flush=True)
                faults += 1
            rows[mutant.path].update(["mutants", column])
    modules = {Path(path).stem for path in rows if options.sample == 1 and not options.since}
    for key in classes:
        if key.partition(":")[0].partition(".")[0] in modules:
            print(f"listed, but killed or gone:  {key}")
            faults += 1
    print(f"\n{'':32}" + "".join(f"{column:>11}" for column in COLUMNS))
    for path, row in [*rows.items(), ("all", sum(rows.values(), Counter()))]:
        print(f"{path:32}" + "".join(f"{row[column]:11,}" for column in COLUMNS))
    return int(faults > 0)


def main():
    names = sorted(Path(path).stem for suite in SUITES for path in matching(suite.modules))
    parser = argparse.ArgumentParser(prog="python -m tests.mutation", description=__doc__)
    parser.add_argument("modules", nargs="*", metavar="MODULE", help=f"only these, of: {', '.join(names)}")
    parser.add_argument("--without", nargs="+", default=[], metavar="FILE", help="test files to leave out")
    parser.add_argument("--since", metavar="REVISION", help="only the lines that have changed since this git revision")
    parser.add_argument("--sample", type=float, default=1, metavar="SHARE", help="only this share, such as 0.25")
    options = parser.parse_args()
    if not 0 < options.sample <= 1:
        parser.error("a share is above 0 and at most 1")
    if unknown := set(options.modules) - set(names):
        parser.error(f"no mutants are made of {', '.join(sorted(unknown))}")
    if unknown := set(options.without) - {file for suite in SUITES for file in matching(suite.tests)}:
        parser.error(f"not among the test files: {', '.join(sorted(unknown))}")
    if not STEADY.items() <= os.environ.items():
        os.execve(sys.executable, sys.orig_argv, os.environ | STEADY)
    wanted = set(options.modules or names)
    try:
        return Trials(lambda trials: run(trials, lambda path: Path(path).stem in wanted, options)).start()
    except RuntimeError as error:
        parser.exit(2, f"{error}\n")
    except KeyboardInterrupt:
        parser.exit(130, "interrupted; the same command goes on from here\n")


if __name__ == "__main__":
    sys.exit(main())
