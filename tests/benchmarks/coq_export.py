"""How many claims are exported, and the processor time that Coq needs for them. Exits with 1 if Coq objects.

    python tests/benchmarks/coq_export.py [FILE_OR_FOLDER...]

Each argument is exported by itself. Without any: the paper, the standard lemmas and the examples.
"""

import os
import sys
import time
from collections import Counter
from pathlib import Path

from o2b_ref.audit.options import Options
from o2b_ref.audit.runner import Runner
from o2b_ref.claims.files import bundled_proofs, load
from o2b_ref.coq.export.diagnosis import objection
from o2b_ref.coq.export.document import export
from o2b_ref.coq.export.entries import from_audit
from o2b_ref.coq.running import run_coq


def measure(label, entries):
    started = time.process_time()
    result = export(entries)
    text, writing, before = result.text, time.process_time() - started, sum(os.times()[2:4])
    complaint = objection(text, run_coq({"Claims.v": text}, seconds=3600))
    verdicts = dict(Counter(entry.verdict for entry in result.exported))
    print(f"{label}: {len(result.exported)} of {len(entries)} claims {verdicts}, {len(result.proofs)} theorems")
    print(f"  {len(text) / 1000:.0f} kB, written in {writing:.1f} s; Coq {sum(os.times()[2:4]) - before:.1f} s")
    for line in [*result.omissions, complaint or "accepted"]:
        print(f"  {line}", flush=True)
    return bool(complaint)


def decided(source):
    documents = load([source])
    with Runner(Options()) as runner:
        runner.decide(claim for document in documents for claim in document.claims)
    return from_audit(documents, runner.outcomes)


if __name__ == "__main__":
    sources = [*map(Path, sys.argv[1:])] or [bundled_proofs() / name for name in ("", "library", "examples")]
    sys.exit(any([measure("the checker alone", []), *(measure(source, decided(source)) for source in sources)]))
