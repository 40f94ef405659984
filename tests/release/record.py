"""Has a release write the samples in `stored/`: `python tests/release/record.py CHECKOUT OUT`.

CHECKOUT is an unpacked copy of the release, and only its code runs. The samples of 0.1.0 are never written again.

    checkout.tar.xz      its README, manual and claim files, and `extra.toml` from this folder
    certificates.tar.xz  the certificates that it saved for those claim files, and for one run of `o2b tighten`
    verdicts.json        the verdict that its audit gave each claim, and that its `o2b verify` gave each certificate
    models/              for each of `MODELS`: the model, and what `o2b predict --json` printed for new rows
    studies/             for each of `STUDIES`: the journal, and what `o2b study --json` printed
    api.json             what its API page showed: each name, with its parameters and its members
"""

import importlib
import inspect
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
CLAIM_FILES = {
    "paper": ["proofs/index.toml"],
    "library": ["proofs/library/standard.toml"],
    "examples": ["proofs/examples/adagrad.toml", "docs/examples/roots.toml", "docs/examples/deviation.toml"],
    "methods": ["tests/audit/methods.toml"],
    "extra": ["extra.toml"],
}

# For each kind of data: the training file, and the new rows.
TABLE = (
    "id,a,b,kind\nr1,1,10,spam\nr2,-1,30,hám\nr3,2,20,spam\nr4,-2,10,hám\nr5,0.5,35,hám\nr6,-0.5,5,spam\n",
    "b,a\n12,1.5\n28,-3\n20,0\n0,0.25\n",
)
SPARSE = ("+1 1:1 3:2\n-1 2:1 7:0.5\n+1 1:2 7:-1\n-1 2:2 3:-1\n", "+1 1:1 9:2\n-1 2:3\n-1 3:1 7:4\n")
NUMBERS = ("x,z,price\n1,0,2.5\n2,1,4.25\n3,0,6.5\n4,1,8\n", "x,z\n10,0\n-1,1\n")
CLASSES = ("x,y,tree\n2,0,oak\n0,2,ash\n-2,-2,elm\n3,1,oak\n1,3,ash\n-1,-3,elm\n", "x,y\n4,0\n0,5\n-1,-1\n")
TAGGED = ("We\tpron\ncan\tverb\n\nThe\tdet\ncan\tnoun\n\nThe\tdet\ncans\tnoun\n", "The\ncan\n\nWe\nfish\n")
MODELS = {
    "table": (TABLE, "--ignore id --steps 500 --scale standard --intercept regularised"),
    "libsvm": (SPARSE, "--steps 500 --scale maxabs --normalise-rows"),
    "logistic": (TABLE, "--ignore id --steps 500 --loss logistic --scale standard"),
    "entropy": (SPARSE, "--steps 500 --regulariser entropy"),
    "dual": (TABLE, "--ignore id --solver dual --intercept free"),
    "rbf": (TABLE, "--ignore id --solver dual --kernel rbf --intercept free --scale standard"),
    "poly": (SPARSE, "--steps 500 --kernel poly --degree 2 --coef0 1 --intercept regularised"),
    "stumps": (TABLE, "--ignore id --solver adaboost --rounds 4"),
    "regression": (NUMBERS, "--steps 500 --loss squared --scale standard --intercept regularised"),
    "multiclass": (CLASSES, "--steps 500 --intercept regularised"),
    "tagger": (TAGGED, "--steps 500 --loss sequence"),
}
STUDIES = {
    "mean": "--problem mean --runs 6 --steps 2,40 --seed 7 --jobs 1",
    "svm": "--problem svm --runs 6 --steps 2,40 --seed 7 --jobs 1 --backend numpy",
}


def o2b(checkout, folder, *arguments):
    """The JSON that the release prints for a command that is run in `folder`."""
    command = [sys.executable, "-m", "o2b_ref", *map(str, arguments), "--json"]
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    return json.loads(subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, check=False).stdout)


def pack(folder, archive):
    def anonymous(member):
        return member.replace(mtime=0, uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(archive, "w:xz") as tar:
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            tar.add(path, path.relative_to(folder), filter=anonymous)


def record_claims(checkout, scratch, out):
    copy, saved = scratch / "checkout", scratch / "certificates"
    for pattern in ("README.md", "docs/**/*.md", "docs/**/*.toml", "docs/*.csv", "proofs/**/*.toml", "tests/*/m*.toml"):
        for path in checkout.glob(pattern):
            target = copy / path.relative_to(checkout)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, target)
    shutil.copy(HERE / "extra.toml", copy)
    pack(copy, out / "checkout.tar.xz")

    audits = {}
    for group, files in CLAIM_FILES.items():
        claims = o2b(checkout, copy, "audit", *files, "--timeout", 120, "--certificates", saved / group)["claims"]
        audits[group] = {f"{Path(claim['file']).stem}.{claim['id']}": summary(claim) for claim in claims}
    o2b(checkout, copy, "tighten", "c", "(a + b)^2 <= c*(a^2 + b^2)", "--certificates", saved / "tighten")
    pack(saved, out / "certificates.tar.xz")

    verified = {}
    for folder in sorted(saved.iterdir()):
        certificates = o2b(checkout, copy, "verify", folder)["certificates"]
        assert all(certificate["ok"] for certificate in certificates)
        verified[folder.name] = {Path(certificate["file"]).stem: summary(certificate) for certificate in certificates}
    (out / "verdicts.json").write_text(json.dumps({"audit": audits, "verify": verified}, indent=1) + "\n")


def summary(claim):
    """The verdict, with a star if it rests on a cited step, as the release's terminal report wrote it."""
    return claim["verdict"] + "*" * bool(claim["cites"])


def record_models(checkout, scratch, out):
    out.mkdir(exist_ok=True)
    for name, ((training, new), options) in MODELS.items():
        (scratch / "training").write_text(training, encoding="utf-8")
        (scratch / "new").write_text(new, encoding="utf-8")
        regularisation = () if "adaboost" in options else ("--lambda", 0.1)
        model = out / f"{name}.model.json"
        o2b(checkout, scratch, "train", "training", "--model", model, *regularisation, *options.split())
        sample = {"rows": new, "printed": o2b(checkout, scratch, "predict", model, "new")}
        (out / f"{name}.prediction.json").write_text(json.dumps(sample) + "\n")


def record_studies(checkout, out):
    out.mkdir(exist_ok=True)
    for name, options in STUDIES.items():
        printed = o2b(checkout, out, "study", *options.split(), "--journal", f"{name}.journal")
        (out / f"{name}.json").write_text(json.dumps(printed) + "\n")


def parameters(thing):
    """The public parameters in order, with a star before those that are keywords only."""
    if not inspect.isfunction(thing.__init__ if inspect.isclass(thing) else thing):
        return []
    public = [p for p in inspect.signature(thing).parameters.values() if not p.name.startswith("_")]
    return ["*" * (p.kind is p.KEYWORD_ONLY) + p.name for p in public]


def members(thing):
    """The public methods, properties and fields of a class, with those that it inherits within the package."""
    classes = [base for base in getattr(thing, "__mro__", ()) if base.__module__.startswith("o2b_ref")]
    names = {name for base in classes for name in (*vars(base), *inspect.get_annotations(base))}
    return sorted(name for name in names if not re.fullmatch(r"_.*|set_\w+_request", name))


def record_api(checkout, out):
    sys.path.insert(0, str(checkout))
    api = {}
    for module in map(
        importlib.import_module, re.findall(r"automodule:: (.*)", (checkout / "docs/api.md").read_text())
    ):
        assert Path(module.__file__).is_relative_to(checkout)
        for name in module.__all__:
            thing = getattr(module, name)
            api[f"{module.__name__}.{name}"] = [" ".join(parameters(thing)), " ".join(members(thing))]
    (out / "api.json").write_text(json.dumps(api, indent=1) + "\n")


if __name__ == "__main__":
    release, stored = (Path(argument).resolve() for argument in sys.argv[1:])
    record_api(release, stored)
    record_studies(release, stored / "studies")
    with tempfile.TemporaryDirectory() as temporary:
        record_claims(release, Path(temporary), stored)
        record_models(release, Path(temporary), stored / "models")
