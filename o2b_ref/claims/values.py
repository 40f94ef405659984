"""The values that `with` gives to a lemma's names, and those that `example` gives to a claim's own."""

from typing import Any

from ..errors import InputError
from ..files import Table
from ..kernel.geometry import EUCLIDEAN, SPACE
from ..kernel.limits import MAX_DIMENSION
from ..kernel.models import Model
from ..kernel.proofs import Statement
from ..kernel.spaces import Space
from ..kernel.terms import BOUND, MATRIX, NUMBER, VECTOR, Term, is_integer_by_form, lift
from ..language.elaborator import parse
from ..language.parser import KEY
from ..language.printing import show
from ..language.randomness import OMEGA, indices_of
from ..language.scope import Scope
from ..messages import quoted, suggestion
from .claim import Claim
from .declarations import Key, name_of, names_in, read_definition, read_key, symbol_of
from .example_spaces import OUTCOMES, as_one_form, is_of_the_space, read_space

_Names = dict[tuple[str, bool], Term]  # by its name and whether it has indices, one place where each occurs
_UNDECLARED = {"set": SPACE, "any_norm": EUCLIDEAN}


def _names(statement: Statement) -> _Names:
    return _names_of(*statement.assumptions, statement.conclusion)


def _names_of(*terms: Term) -> _Names:
    parts = (part for term in terms for part in names_in(term))
    return {(name_of(part), bool(indices_of(symbol_of(part)))): part for part in parts}


def lemma_values(lemma: Claim, table: Table, scope: Scope) -> dict[Term, Term]:
    """A term for each name of the lemma.

    A name that `with` leaves out stands for the same name here. If that is a set or a norm which is not declared here,
    it stands for the whole space, or the Euclidean norm.
    """
    given = {(key.name, bool(key.indices)): (key, str(table[text])) for text in table for key in [read_key(text)]}
    wanted = _names(lemma.statement)
    dimension = given.pop((lemma.scope.dimension, False), None)
    if dimension and parse(dimension[1], scope).op != "dimension":
        raise InputError(f"'{dimension[0].name}' is the dimension in '{lemma.id}', and so must be here", near="with")
    for name, indexed in given.keys() - wanted.keys():
        choices = [f"{other}[t]" if is_sequence else other for other, is_sequence in wanted]
        kind = "sequence" if indexed else "variable"
        raise InputError(f"'{lemma.id}' has no {kind} {quoted(name)}{suggestion(name, choices, 'names')}", near=name)
    values, known = {}, {*scope.declared, *scope.definitions}
    for (name, indexed), part in sorted(wanted.items(), key=lambda item: item[0]):
        indices = tuple("_i" + f"{at or ''}" for at in range(len(indices_of(symbol_of(part)))))
        if (name, indexed) not in given and part.op in _UNDECLARED and name not in known:
            values[part.with_args(*(Term("int", name=index) for index in indices))] = _UNDECLARED[part.op]
        else:
            same = Key(name, indices), f"{name}[{', '.join(indices)}]" if indexed else name
            key, value = _value(part, *given.get((name, indexed), same), scope, f"in '{lemma.id}'")
            values[key] = value
            if OMEGA in value.free and OMEGA not in key.inputs and (name, indexed) in _held_fixed(lemma.statement):
                cause = f"{quoted(name)} is not random in '{lemma.id}', whose probabilities speak of it"
                raise InputError(f"{cause}, so it cannot take the random value {quoted(show(value))}", near=name)
    return values


def _held_fixed(statement: Statement) -> _Names:
    """The names under a mean, or in a statement about what is known or about laws."""
    whole = Term("and", *statement.assumptions, statement.conclusion)
    inside = (part for part in whole.walk() if part.op in ("random", "mutually_independent"))
    return {
        key: name for part in inside for key, name in _names_of(part).items() if name.free <= whole.free or name.args
    }


def _value(part: Term, key: Key, text: str, scope: Scope, where: str) -> tuple[Term, Term]:
    """The name of `part` with a variable for each index and argument, and its value in those."""
    symbol, definition = symbol_of(part), read_definition(key, text, scope, part.sort)
    if len(key.indices) != (count := len(indices_of(symbol))):
        raise InputError(f"'{key.name}' has {count} indices {where}", near=key.name)
    theirs = _sort_in_words([x.sort for x in part.inputs[len(symbol.args) :]], part.sort)
    ours = _sort_in_words([x.sort if x.op != "int" else "integer" for x in definition.parameters], definition.body.sort)
    if theirs != ours:
        raise InputError(f"'{key.name}' is {theirs} {where}, but {ours} here", near=key.name)
    if part.op == "int" and part.args and not is_integer_by_form(definition.body):
        kind = "a sequence of integers" if count else "a random integer"
        raise InputError(f"'{key.name}' is {kind} {where}, and must plainly be one here", near=key.name)
    pattern = symbol.with_args(*definition.indices, *[OMEGA] * (len(symbol.args) - count))
    return Term("call", pattern, *definition.parameters) if part.op == "call" else pattern, definition.body


def _sort_in_words(arguments: list[str], value: str) -> str:
    return f"a function ({', '.join(arguments)} -> {value})" if arguments else f"a {value}"


def example_model(table: Table, statement: Statement, scope: Scope) -> Model:
    """Constants for numbers, vectors and single elements, and a closed form for any other name.

    A random name takes one such value for all outcomes, or a list with one for each.
    """
    names, point, forms, dimension = _names(statement), {}, {}, 0
    known, closed = {name for name, _ in names}, Scope(scope.integers, scope.vectors)
    of_space = {text: table[text] for text in table if scope.random and is_of_the_space(text) and text not in known}
    space = read_space(of_space)
    for text, value in ((text, value) for text, value in table.items() if text not in of_space):
        key = read_key(text) if KEY.fullmatch(text) and text not in ("e", "pi") else None
        part = names.get((key.name, bool(key.indices))) if key else None
        is_random = part is not None and OMEGA in symbol_of(part).args
        if text == scope.dimension:
            if not (isinstance(value, int) and 1 <= value <= MAX_DIMENSION):
                raise InputError(f"the dimension must be an integer from 1 to {MAX_DIMENSION:,}", near=text)
            dimension = value
        elif part is not None and part.is_variable and part.sort == MATRIX and isinstance(value, list):
            forms[part] = _matrix(text, value)
            dimension = dimension or len(value)
        elif key and part is not None and _takes_a_form(part) and (is_random or not isinstance(value, list)):
            texts = _by_outcome(text, value, space, isinstance(value, list))
            pairs = [_value(part, key, str(each), closed, "in the claim") for each in texts]
            if any(name not in pattern.inputs for pattern, form in pairs for name in names_in(form)):
                raise InputError(f"the value of {quoted(text)} must have no names but its own variables", near=text)
            pattern, form = as_one_form(pairs)
            forms[pattern] = form
        else:
            name = _single(text, scope, known)
            if OMEGA not in name.args:
                point[name] = _coordinates(text, name, value)
                continue
            is_table = isinstance(value, list) and (name.sort != VECTOR or any(isinstance(x, list) for x in value))
            for k, each in zip(space.outcomes, _by_outcome(text, value, space, is_table), strict=True):
                point[name.with_args(*name.args[:-1], k)] = _coordinates(text, name, each)
    return Model(point, dimension, forms, space=space)


def _takes_a_form(name: Term) -> bool:
    return name.op not in BOUND or bool(indices_of(name))


def _by_outcome(name: str, value: Any, space: Space, is_table: bool) -> list[Any]:
    count = len(space.outcomes)
    if is_table and len(value) != count:
        cause = f"{quoted(name)} has {len(value)} values, and needs one for each outcome"
        raise InputError(f"{cause}; '{OUTCOMES}' gives {count}", near=name)
    return value if is_table else [value] * count


def _single(text: str, scope: Scope, known: set[str]) -> Term:
    """A number or a vector: a variable, or an element at constant indices."""
    name = parse(text, scope)
    if name.is_element:
        name = name.with_args(
            *(lift(-k.args[0].value) if k.op == "-" and k.args[0].op == "num" else k for k in name.args)
        )
    if name.name not in known or name.op not in BOUND or any(index.op != "num" for index in indices_of(name)):
        raise InputError(f"the claim has no variable {quoted(text)}{suggestion(text, known, 'variables')}", near=text)
    return name


def _coordinates(text: str, name: Term, value: Any) -> tuple[Term, ...]:
    if (name.sort == VECTOR) != isinstance(value, list) or value == []:
        raise InputError(f"the value of {quoted(text)} must be a list for a vector, and only for a vector", near=text)
    return tuple(_constant(text, x) for x in (value if name.sort == VECTOR else [value]))


def _constant(name: str, value: object) -> Term:
    term = None if isinstance(value, list) else parse(str(value), Scope(), NUMBER)
    if term is None or any(part.name for part in term.walk()):
        raise InputError(f"the value of {quoted(name)} must be a constant", near=name)
    return term


def _matrix(name: str, rows: list[object]) -> Term:
    entries = []
    for i, row in enumerate(rows, 1):
        if not isinstance(row, list) or len(row) != len(rows):
            raise InputError(f"the value of {quoted(name)} must be the rows of a square matrix", near=name)
        units = (Term("outer", Term("unit", lift(i)), Term("unit", lift(j))) for j in range(1, len(row) + 1))
        entries += [_constant(name, x) * unit for x, unit in zip(row, units, strict=True)]
    if not entries:
        raise InputError(f"the value of {quoted(name)} must be the rows of a square matrix", near=name)
    return Term("+", *entries)
