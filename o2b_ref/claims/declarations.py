"""From a claim's declarations and definitions to its scope. This translation is trusted."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ..errors import InputError
from ..kernel.terms import BOUND, FIELD, FUNCTION, NORM, OUTCOME, SET, Term
from ..language.application import check_averages, check_variables
from ..language.elaborator import CONSTANTS, parse_value
from ..language.parser import KEY, called
from ..language.randomness import indices_of
from ..language.scope import Definition, Scope, Signature
from ..messages import quoted
from .fields import ClaimFields

_SORT = r"\s*(?:real|vector)\s*"


class Key(NamedTuple):
    """A name with those of its indices and parameters, as in `f[t](x)`."""

    name: str
    indices: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()


def read_key(text: str) -> Key:
    match = KEY.fullmatch(text)
    key = match and Key(match[1], *(tuple(re.findall(r"\w+", names or "")) for names in match.groups()[1:]))
    if not key or not CONSTANTS.keys().isdisjoint([key.name, *key.indices, *key.parameters]):
        raise InputError(f"{quoted(text)} is not a name that can be used; 'e' and 'pi' are constants", near=text)
    if len({*key.indices, *key.parameters}) < len(key.indices) + len(key.parameters):
        raise InputError(f"{quoted(text)} has one variable twice", near=text)
    return key


def read_definition(key: Key, text: str, scope: Scope, sort: str | None = None) -> Definition:
    """The text's meaning in the key's variables. Its parameters are the key's, or those of the function that it is."""
    inner = scope.binding(*key.indices).with_parameters(*key.parameters)
    for name in (name for name in key.parameters if inner.kind(name) not in BOUND or name in scope.functions):
        raise InputError(f"{quoted(name)} cannot be a parameter: only a number or a vector can", near=name)
    _, own, body = parse_value(text, inner, sort)
    if key.parameters and (own or body.sort in (SET, NORM)):
        raise InputError(f"{quoted(key.name)} has parameters, so it cannot give a function, a set or a norm", text=text)
    indices = tuple(Term("int", name=name) for name in key.indices)
    if not set(indices).isdisjoint(own):
        raise InputError(f"{quoted(key.name)} has one variable twice", text=text)
    parameters = tuple(Term(inner.kind(name), name=name) for name in key.parameters)
    check_variables(parameters, body, text)
    check_averages(own or parameters, body, text)
    return Definition(indices, own or parameters, body)


def read_scope(fields: ClaimFields, count: Callable[[Term], object]) -> Scope:
    """`count` is told of each definition's body, so that it can stop a claim that grows too large."""
    scope = _declared(fields)
    keys = {text: read_key(text) for text in fields.define}
    names = {key.name for key in keys.values()}
    for written, key in keys.items():
        if key.name in scope.declared or key.name in scope.definitions:
            raise InputError(f"{quoted(key.name)} is defined, so it cannot be declared or defined again", near=written)
        definition = read_definition(key, text := str(fields.define[written]), scope)
        count(definition.body)
        if definition.parameters:
            _refuse_builtin(key.name)
        for early in {name_of(x) for x in names_in(definition.body) if x not in definition.variables} & names:
            raise InputError(
                f"{quoted(early)} is used before it is defined", text=text, offset=max(0, text.find(early))
            )
        scope = replace(scope, definitions={**scope.definitions, key.name: definition})
    return scope


def _declared(fields: ClaimFields) -> Scope:
    groups: dict[str, Iterable[str]] = {
        "an integer": fields.integers,
        "a vector": fields.vectors,
        "a function": fields.functions,
        "a set": fields.sets,
        "a norm": fields.norms,
        "a matrix": fields.matrices,
        "the dimension": [fields.dimension] if fields.dimension else [],
    }
    sorts: dict[str, str] = {}
    for sort, name in ((sort, name) for sort, names in groups.items() for name in names):
        if read_key(name) != Key(name):
            raise InputError(f"list the bare name, not {quoted(name)}", near=name)
        if sorts.setdefault(name, sort) != sort:
            raise InputError(f"{quoted(name)} cannot be both {sorts[name]} and {sort}", near=name)
    for name in fields.random:
        if read_key(name) != Key(name):
            raise InputError(f"list the bare name, not {quoted(name)}", near=name)
        if sorts.get(name) in ("a set", "a norm", "the dimension"):
            raise InputError(f"{quoted(name)} is {sorts[name]}, which cannot be random", near=name)
    for name in (*fields.functions, *fields.norms):
        _refuse_builtin(name)
    return Scope(
        frozenset(fields.integers),
        frozenset(fields.vectors),
        functions={name: _signature(name, text) for name, text in fields.functions.items()},
        sets=frozenset(fields.sets),
        norms=frozenset(fields.norms),
        matrices=frozenset(fields.matrices),
        dimension=fields.dimension,
        random=frozenset(fields.random),
    )


def _refuse_builtin(name: str) -> None:
    if name in called():
        raise InputError(f"{quoted(name)} is a function of the language; choose another name", near=name)


def _signature(name: str, text: str) -> Signature:
    if not re.fullmatch(rf"{_SORT}(?:,{_SORT})*(?:->|→){_SORT}", text):
        cause = f'the sorts of {quoted(name)} must read like "vector -> real" or "vector, real -> vector"'
        raise InputError(cause, near=name)
    *arguments, value = re.findall(r"\w+", text)
    return Signature(tuple(arguments), value)


def names_in(term: Term) -> Iterator[Term]:
    """The free variables of a term, its elements of sequences, and its calls of functions."""
    parts = (*term.free, *(part for part in term.walk() if part.is_element or part.op == "call"))
    return (part for part in parts if part.sort not in (FUNCTION, FIELD, OUTCOME))


def symbol_of(name: Term) -> Term:
    """The variable or the element that one of `names_in` is, or calls."""
    return name.args[0] if name.op == "call" else name


def name_of(name: Term) -> str:
    return symbol_of(name).name


def check_indices(terms: Iterable[Term]) -> None:
    """A name has one number of indices, though `a` may stand beside `a[t]`."""
    counts: dict[str, int] = {}
    for element in (part for term in terms for part in term.walk() if part.is_element):
        if (count := len(indices_of(element))) and (first := counts.setdefault(element.name, count)) != count:
            cause = f"{quoted(element.name)} is used with {first} and with {count} indices"
            raise InputError(f"{cause}; a name has one number of indices", near=element.name)


def check_random(terms: Iterable[Term], scope: Scope) -> None:
    """Where the random X occurs only as `X_1` or `X_t`, which are constants, a sequence is meant."""
    names = {part.name for term in terms for part in term.walk()}
    for name in sorted(names - scope.declared):
        stem, _, index = name.rpartition("_")
        if stem in scope.random - names and (index.isdigit() or index in scope.integers):
            cause = f"{quoted(name)} is a name of its own, and is not random as {quoted(stem)} is"
            raise InputError(f"{cause}; write {stem}[{index}], or list it under 'random'", near=name)


def check_dimension(terms: Iterable[Term], scope: Scope) -> None:
    """What a used result states or cites keeps its name for the dimension, which must not mean something else here."""
    parts = {part for term in terms for part in term.walk() if part.name}
    others = {part.name for part in parts if part.op != "dimension"} | scope.declared | scope.definitions.keys()
    for name in sorted({part.name for part in parts if part.op == "dimension"} & (others - {scope.dimension})):
        cause = f"{quoted(name)} is the dimension in a result that is used, and something else here"
        raise InputError(f"{cause}; name it under 'dimension', or rename it", near=name)
