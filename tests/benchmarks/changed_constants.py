"""How general the search is: move one constant in the conclusion of each true claim of the paper by 1%, each way.

    python tests/benchmarks/changed_constants.py [SEED]

The steps stay as they are. A 0 moves by 0.01. Exponents, indices and the limits of sums are left alone.
"""

import random
import re
import sys
from collections import Counter
from decimal import Decimal

from o2b_ref.claims.files import bundled_proofs, load
from o2b_ref.claims.rechecking import BY_A_PROOF, judge
from o2b_ref.claims.records import from_records, to_records
from o2b_ref.search.schedule import search

SECONDS = 10
CONSTANT = re.compile(r"(?<![\w^.\[])\d+(\.\d+)?(?![\w\]]|, \w\))")


def main(seed):
    choose, tally = random.Random(seed).choice, Counter()
    for claim in (claim for document in load([bundled_proofs()]) for claim in document.claims):
        text = claim.table["show"]
        if claim.expect not in BY_A_PROOF or not CONSTANT.search(text):
            continue
        match = choose(list(CONSTANT.finditer(text)))
        *needs, last = to_records(claim)
        for change in (Decimal("-0.01"), Decimal("0.01")):
            show = f"{text[: match.start()]}({Decimal(match[0]) * (1 + change) or change}){text[match.end() :]}"
            changed = from_records([*needs, last | {"claim": claim.table | {"show": show}}])[-1]
            outcome = judge(changed, list(search(changed, SECONDS))[-1])
            tally[outcome.evidence or "unknown"] += 1
            if outcome.evidence != "certificate":
                print(f"{claim.id}: {outcome.evidence or 'unknown'}: {' '.join(show.split())}")
    print(f"{tally.total()} changed claims: {dict(tally)}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 0)
