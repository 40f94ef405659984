"""Every name that the manual of 0.1.0 shows can still be imported, and called as it was."""

import inspect
import pkgutil
import re
from itertools import takewhile

import numpy as np
import pytest

from o2b_ref import solvers
from tests.release.record import members, parameters
from tests.release.samples import archived, recorded
from tests.test_docs import PAGES

API = recorded("api.json")
# Each has its upgrade step in the changelog.
REMOVED = {"o2b_ref.reference.bounds.PegasosConstants"}
# Only the package could make one, as its constructor took private values.
NOT_CONSTRUCTED = {"o2b_ref.study.Study"}

SQUARED_DISTANCE = solvers.Loss(
    value=lambda w, z: (w[0] - z) ** 2 / 2,
    subgradient=lambda w, z: w - z,
    project=lambda w: np.clip(w, -1, 1),
    dimension=1,
    lipschitz=2,
    convexity=1,
    loss_bound=2,
)
# A valid value for each parameter of the functions that gather keywords with **, whose signatures do not list them.
ARGUMENTS = {
    "X": [[1, 0], [0, 2]],
    "y": [1, -1],
    "lam": 0.5,
    "examples": [-1, 1],
    "seed": 1,
    "backend": "numpy",
    "tol": 0.001,
    "steps": 20,
    "batch_size": 1,
    "project": True,
    "sampling": "replacement",
    "iterate": "average",
    "confidence": 0.9,
    "row_norm": None,
    "C": None,
    "hard_margin": False,
    "relative_tol": None,
    "exact": False,
    "assume_psd": False,
    "cache_size": 10,
}


@pytest.mark.parametrize("name", sorted(API.keys() - REMOVED))
def test_a_name_of_the_api_page_keeps_its_parameters_and_members(name):
    thing = pkgutil.resolve_name(name)
    old_parameters, old_members = (words.split() for words in API[name])
    positional = list(takewhile(str.isidentifier, old_parameters))
    assert set(old_members) <= set(members(thing))
    assert parameters(thing)[: len(positional)] == positional
    if name not in NOT_CONSTRUCTED and (keywords := [p[1:] for p in old_parameters if p.startswith("*")]):
        inspect.signature(thing).bind_partial(**dict.fromkeys(keywords))


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("train", {"intercept": True}),
        ("train_kernel", {"intercept": True}),
        ("train_structured", {"intercept": True}),
        ("train_declared", {"loss": SQUARED_DISTANCE}),
        ("solve_svm", {"intercept": "free"}),
    ],
)
def test_gathered_keywords_are_all_taken(name, arguments):
    function, arguments = getattr(solvers, name), ARGUMENTS | arguments
    old = API[f"o2b_ref.solvers.{name}"][0].replace("*", "").split()
    assert set(old) <= {*arguments, *inspect.signature(function).parameters}
    assert function(**{key: arguments[key] for key in old if key in arguments}).certificate


def test_the_dotted_names_in_the_prose_resolve():
    text = b"".join(archived("checkout.tar.xz").values()).decode()
    names = set(re.findall(r"\bo2b_ref(?:\.\w+)+", text))
    assert len(names) > 10
    for name in names:
        pkgutil.resolve_name(name)


@pytest.mark.parametrize("name", sorted(REMOVED))
def test_a_removed_name_is_in_the_changelog(name):
    module, _, attribute = name.rpartition(".")
    assert not hasattr(pkgutil.resolve_name(module), attribute)
    assert attribute in PAGES["docs/changelog.md"]
