"""Each public function lists its parameters and has an example, and every example in the package runs."""

import doctest
import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

import o2b_ref

PACKAGE = Path(o2b_ref.__file__).parent
PUBLIC = ["", ".reference", ".reference.bounds", ".sklearn", ".solvers", ".study", ".testing"]
API = {
    module.__name__: {name: getattr(module, name) for name in module.__all__}
    for module in (import_module(f"o2b_ref{suffix}") for suffix in PUBLIC)
}
DOCUMENTED = {
    f"{module}.{name}": value
    for module, names in API.items()
    for name, value in names.items()
    if inspect.isfunction(value) or name == "Settings" or module == "o2b_ref.sklearn"
}
WITH_EXAMPLES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]


def listed_parameters(text):
    """The names that head an entry of the section Parameters, alone or in a group."""
    section = re.search(r"^Parameters\n-+\n(.*?)(?=^\w[\w ]*\n-+$|\Z)", text, re.DOTALL | re.MULTILINE)
    heads = re.findall(r"^[^\s:][^:\n]*", section[1] if section else "", re.MULTILINE)
    return set(re.findall(r"\w+", " ".join(heads)))


@pytest.mark.parametrize("name", DOCUMENTED)
def test_each_public_function_has_a_summary_its_parameters_and_an_example(name):
    text = inspect.cleandoc(DOCUMENTED[name].__doc__ or "")
    assert text.partition("\n\n")[0].endswith(".")
    assert set(inspect.signature(DOCUMENTED[name]).parameters) - listed_parameters(text) == set()
    assert doctest.DocTestParser().get_examples(text)


@pytest.mark.slow
@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_examples_run(name):
    """The example of a public name has only what a reader would import: the public names of the same module."""
    module = import_module(name)
    found = [test for test in doctest.DocTestFinder().find(module) if test.examples]
    assert found
    for test in found:
        owner = getattr(module, test.name.removeprefix(f"{name}.").partition(".")[0], None)
        scopes = (names for names in API.values() if any(value is owner for value in names.values()))
        test.globs = dict(next(scopes, test.globs))
        assert doctest.DocTestRunner().run(test).failed == 0, test.name
