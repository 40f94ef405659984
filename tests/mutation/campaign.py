"""Which tests each mutant meets, in which order, and what is remembered of the outcome."""

import hashlib
import json
import re
import subprocess
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache

from .mutants import mutants_of
from .trials import ROOT

CACHE = ROOT / ".mutation_cache"


@dataclass(frozen=True)
class Suite:
    modules: tuple[str, ...]
    tests: tuple[str, ...]


SUITES = [
    Suite(("o2b_ref/kernel/[a-z]*.py",), ("tests/kernel/test_*.py",)),
    Suite(
        ("o2b_ref/reference/bounds.py", "o2b_ref/reference/constants.py"),
        (
            "tests/reference/test_bound*.py",
            "tests/test_formulas_match_claims.py",
        ),
    ),
    Suite(("o2b_ref/reference/svm/margin_bound.py",), ("tests/reference/test_margin_bound.py",)),
    Suite(("o2b_ref/reference/svm/duality.py",), ("tests/reference/test_*svm*.py",)),
    Suite(
        tuple(f"o2b_ref/solvers/certificates/{name}.py" for name in ("guarantees", "certifier", "gap", "rounding")),
        ("tests/solvers/test_certif*.py",),
    ),
]
ONLY_REFUSES = "o2b_ref/kernel/limits.py"
# Tests that take too long to repeat for each mutant. To leave one out can only add survivors.
LEFT_OUT = re.compile(
    r"numba|a_very_long_sum|a_long_sum_is_enclosed\[.*-384|ways_of_sampling|a_stream_is_one_pass|further_seed"
)
# Slow tests, each with the only mutants that meet it.
RESERVED = {
    "long_sum|rational_sum|1001": r"points\.Evaluator\.(_long_sum|varying)",
    "forms_and_printing": "algebra|polynomials",
    "values_and_domains": r"intervals|points\.Evaluator\.(?!_long_sum)",
    "test_axioms|test_enclosures|is_true_at|are_enclosed|context_knows|absurd_sizes|conditions_of_a": "(?!terms)",
    "the_domain_holds": "validity",
    "a_property_holds": r"functions\._",
    "positive_between": r"points\.is_positive_between",
}


def matching(patterns):
    found = (str(path.relative_to(ROOT)) for pattern in patterns for path in sorted(ROOT.glob(pattern)))
    return [path for path in found if path != ONLY_REFUSES]


@cache
def source(path):
    return (ROOT / path).read_bytes() if (ROOT / path).is_file() else b""


@cache
def compiled(path, text):
    return str(ROOT / path), compile(text, ROOT / path, "exec")


def digest(paths):
    return hashlib.sha256(b"\0".join([LEFT_OUT.pattern.encode(), *map(source, paths)])).hexdigest()[:16]


def on_changed_lines(mutants, revision):
    """Those of one module whose own line is not in that revision."""
    if not mutants:
        return []
    path = mutants[0].path
    command = ["git", "diff", "--unified=0", revision, "--", path]
    diff = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if diff.returncode:
        raise RuntimeError(diff.stderr.strip())
    hunks = re.findall(r"^@@ \S+ \+(\d+)(?:,(\d+))?", diff.stdout, re.MULTILINE)
    changed = {int(first) + offset for first, count in hunks for offset in range(int(count or 1))}
    return [mutant for mutant in mutants if source(path).count(b"\n", 0, mutant.span[0]) + 1 in changed]


def sampled(mutants, share):
    """A hash of each key decides, so a larger sample holds a smaller one, and an edit elsewhere does not move it."""
    return [m for m in mutants if int(hashlib.sha256(m.key.encode()).hexdigest()[:8], 16) < share * 16**8]


class Campaign:
    """An outcome is kept for each mutant and test file, until a module that the file imports changes."""

    def __init__(self, trials):
        self.trials, self.outcomes = trials, defaultdict(dict)
        self.kills = defaultdict(Counter)  # by place in the source, the tests that have killed there
        CACHE.mkdir(exist_ok=True)
        self.log = CACHE / "outcomes.jsonl"
        for line in self.log.read_text().splitlines() if self.log.exists() else []:
            if line.endswith("}"):  # else it was cut short
                news = json.loads(line)
                self.outcomes[news["key"]] |= news["files"]

    def fates(self, suite, wanted, without, choose):
        """Each chosen mutant of the wanted modules with how it was killed: None if it survives."""
        paths = matching(suite.modules)
        if not any(map(wanted, paths)):
            return
        surveys = {file: self._survey(file, paths) for file in matching(suite.tests) if file not in without}
        self.trials.warm(name for survey in surveys.values() for name in survey["libraries"])
        for path in filter(wanted, paths):
            for mutant in choose(list(mutants_of(path, source(path)))):
                yield mutant, self._fate(mutant, surveys)

    def _survey(self, file, paths):
        saved = CACHE / f"{file.replace('/', '.')}.json"
        survey = json.loads(saved.read_text()) if saved.exists() else None
        if survey is None or survey["digest"] != digest(survey["needs"]) or not survey["lines"].keys() >= set(paths):
            survey = self.trials.survey(file, LEFT_OUT, paths)
            survey["digest"] = digest(survey["needs"])
            saved.with_suffix(".new").write_text(json.dumps(survey))
            saved.with_suffix(".new").replace(saved)
        return survey

    def _fate(self, mutant, surveys):
        known = self.outcomes[mutant.key]
        reaching = {file: _reaching(mutant, survey) for file, survey in surveys.items()}
        current = {
            file
            for file, (version, killer) in known.items()
            if file in surveys and version == surveys[file]["digest"] and (not killer or killer[0] in reaching[file])
        }
        places = [(mutant.path, mutant.lines.start), (mutant.path, mutant.function), mutant.path]
        killer = next((known[file][1] for file in surveys if file in current and known[file][1]), None)
        if killer is None and (files := [file for file in surveys if file not in current]):
            tests = {name: cost for file in files for name, cost in reaching[file].items()}
            earlier = {outcome[0] for _, outcome in known.values() if outcome}

            def promise(name):
                chance = sum(
                    self.kills[place][name] * weight for place, weight in zip(places, (30, 3, 0.1), strict=True)
                )
                return name in earlier, (0.1 + chance) / (0.02 + tests[name])

            started = time.monotonic()
            codes = dict(compiled(path, source(path)) for file in files for path in surveys[file]["needs"])
            codes.update([compiled.__wrapped__(mutant.path, mutant.apply(source(mutant.path)))])
            order = [(name, tests[name]) for name in sorted(tests, key=promise, reverse=True)]
            killer = self.trials.attempt(codes, order) if tests else None
            settled = [killer[0].partition("::")[0]] if killer else files
            news = {"key": mutant.key, "files": {file: [surveys[file]["digest"], killer] for file in settled}}
            known |= news["files"]
            with self.log.open("a") as log:
                print(json.dumps(news | {"seconds": round(time.monotonic() - started, 3)}), file=log)
        for place in places if killer else []:
            self.kills[place][killer[0]] += 1
        return killer[1] if killer else None


def _reaching(mutant, survey):
    """The tests that run the mutant's statement. One that runs on import may matter to any test."""
    names = {name for line in mutant.lines for name in survey["lines"][mutant.path].get(str(line), [])}
    spared = [tests for tests, keys in RESERVED.items() if not re.match(keys, mutant.key)]
    costs = {name: cost for name, cost in survey["seconds"].items() if name in names or "" in names}
    return {name: cost for name, cost in costs.items() if not any(re.search(tests, name) for tests in spared)}
