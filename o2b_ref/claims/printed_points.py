"""The values of a model as text for a reader, under the names that the claim has."""

from dataclasses import replace

from ..kernel.models import Model, Point
from ..kernel.proofs import Statement
from ..kernel.terms import BOUND, MATRIX, VECTOR, ZERO, Term, all_of, lift, substitute
from ..language.printing import show
from ..language.randomness import has_probability, indices_of
from .closed_forms import forms_in_words
from .declarations import symbol_of
from .printed_spaces import PrintedSpace, partitions


def point_in_words(statement: Statement, model: Model, point: Point) -> tuple[dict[str, str], PrintedSpace | None]:
    """The names that are not random, and the space with those that are.

    The dimension is given if it has a name, or if no vector or matrix shows that it is above 1.
    """
    parts = list((whole := all_of(*statement.assumptions, statement.conclusion)).walk())
    names = [part for part in parts if part.op == "call" or part.is_element or part.is_variable]
    random = {_numbered(x).family: x for x in names if len(indices_of(symbol_of(x))) < len(symbol_of(x).args)}
    used = {x.family for x in names}  # a form for a namesake of another sort would be printed as this one's
    forms = {key: _at_dimension(form, model) for key, form in model.forms.items() if key.family in {*used, *random}}
    stems = {(x.op, x.name) for x in random.values()}
    point = {x: v for x, v in point.items() if (x.op, x.name) not in stems or x.family in {*used, *random}}
    fixed = replace(model, forms={key: form for key, form in forms.items() if key.family not in random})
    values = forms_in_words(fixed) | {show(x): _text(x, v, model) for x, v in point.items() if x.family not in random}
    sizes = [part.name for part in parts if part.op == "dimension" and model.dimension]
    if model.dimension > 1 and not any(key.sort in (VECTOR, MATRIX) for key in (*point, *forms)):
        sizes.append("dimension")
    values = dict.fromkeys(sizes[:1], str(model.dimension)) | values
    if not has_probability(whole):
        return values, None
    tables: dict[str, list[str]] = {}
    for k in model.space.outcomes:
        own = dict(_at_outcome(key, form, k) for key, form in forms.items() if key.family in random)
        for name, text in forms_in_words(replace(model, forms=own), whole=True).items():
            tables.setdefault(name, []).append(text)
    formed = {key.family for key in forms}
    single = [x for family, x in random.items() if x.op in BOUND and len(x.args) == 1 and family not in formed]
    for row in dict.fromkeys(x.with_args(*x.args[:-1]) for x in (*point, *single) if _numbered(x).family in random):
        keys = (row.with_args(*row.args, k) for k in model.space.outcomes)
        tables[show(row)] = [_text(key, model.point.get(key, (ZERO,)), model) for key in keys]
    filtration = partitions(model.space) if any(part.op == "past" for part in parts) else None
    return values, PrintedSpace(list(map(show, model.space.probabilities)), tables, filtration)


def _numbered(name: Term) -> Term:
    """A name as a model has it, with a number for its outcome."""
    symbol = symbol_of(name)
    symbol = symbol.with_args(*[ZERO] * len(symbol.args))
    return name.with_args(symbol, *name.args[1:]) if name.op == "call" else symbol


def _at_outcome(key: Term, form: Term, k: Term) -> tuple[Term, Term]:
    """A random name without its last index, and its closed form at one outcome."""
    *indices, last = (symbol := symbol_of(key)).args
    symbol = symbol.with_args(*indices)
    form = substitute(form, {last: k})
    while form.op == "cases" and form.args[0].op == "==" and all(side.op == "num" for side in form.args[0].args):
        form = form.args[1 if len(set(form.args[0].args)) == 1 else 2]
    return key.with_args(symbol, *key.args[1:]) if key.op == "call" else symbol, form


def _text(key: Term, coordinates: tuple[Term, ...], model: Model) -> str:
    padding = ["0"] * (model.dimension - len(coordinates) if key.sort == VECTOR else 0)
    text = ", ".join([*(show(_at_dimension(x, model)) for x in coordinates), *padding])
    return f"[{text}]" if key.sort == VECTOR else text


def _at_dimension(term: Term, model: Model) -> Term:
    """Evidence may give the dimension any name, which could be that of a variable."""
    if term.op == "dimension":
        return lift(model.dimension) if model.dimension else Term(term.op, name="dimension")
    return term.with_args(*(_at_dimension(arg, model) for arg in term.args))
