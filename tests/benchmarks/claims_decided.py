"""How many labelled claims the audit decides at 10 s a claim, by family. Exits with 1 on a wrong verdict.

    python tests/benchmarks/claims_decided.py [FOLDER]

FOLDER holds claim files and labels.json. Without it, the claims are those of fresh_claims.toml.
"""

import json
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path


def main(source):
    labels = json.loads((source / "labels.json").read_text()) if source.is_dir() else {}
    command = [sys.executable, "-m", "o2b_ref", "audit", source, "--json", "--no-cache", "--timeout", "10"]
    families = defaultdict(Counter)
    for claim in json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout)["claims"]:
        label = labels[claim["id"]]["verdict"] if labels else claim["expected"]
        right, certified = claim["verdict"] == label, claim["evidence"] == "certificate"
        for family in (claim["id"].partition("-")[0], "total"):
            families[family].update(
                claims=1,
                decided=int(right),
                wrong=int(not right and claim["verdict"] != "unknown"),
                true=int(label == "proved"),
                certified=int(right and certified and label == "proved"),
            )
        if not (right and certified):
            print(f"{claim['id']}: {claim['verdict']} ({claim['evidence']}), labelled {label}")
    for family, counts in sorted(families.items(), key=lambda item: item[0] == "total"):
        print(f"{family:6}", dict(counts))
    return families["total"]["wrong"] > 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("fresh_claims.toml")))
