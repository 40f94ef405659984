"""Every name that the manual of 0.1.0 shows can still be imported, and called as it was."""

import pkgutil
import re
from itertools import takewhile

import pytest

from tests.release.record import members, parameters
from tests.release.samples import archived, recorded
from tests.test_docs import PAGES

API = recorded("api.json")
# Each has its upgrade step in the changelog.
REMOVED = {"o2b_ref.reference.bounds.PegasosConstants"}


@pytest.mark.parametrize("name", sorted(API.keys() - REMOVED))
def test_a_name_of_the_api_page_keeps_its_parameters_and_members(name):
    thing = pkgutil.resolve_name(name)
    old_parameters, old_members = (words.split() for words in API[name])
    positional = list(takewhile(str.isidentifier, old_parameters))
    assert parameters(thing)[: len(positional)] == positional
    assert {p.lstrip("*") for p in old_parameters} <= {p.lstrip("*") for p in parameters(thing)}
    assert set(old_members) <= set(members(thing))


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
