"""The closed forms of a model as text for a reader: "f(x)" is "x^2/2", "K" is "the interval [0, 1]"."""

from ..kernel.limits import Fuel, Rejected
from ..kernel.models import Model
from ..kernel.points import PRECISIONS, Evaluator
from ..kernel.terms import MATRIX, NORM, ONE, SET, VECTOR, Term, lift, substitute
from ..language.printing import number, show


def forms_in_words(model: Model, *, whole: bool = False) -> dict[str, str]:
    """In one dimension a vector is written as the number that it is. With `whole`, each name has just one text."""
    texts: dict[str, str] = {}
    for key, form in model.forms.items():
        if key.sort == NORM:
            x = Term("vector", name="x")
            key, form = Term("length", key, x), Term("length", form, x)
        try:
            rows = [(key, form, "")] if whole else _rows(key, form)
            texts |= {show(name): _in_words(value, model.dimension) + rest for name, value, rest in rows}
        except Rejected:  # it has a formula in its index, or its numbers are irrational
            texts[show(key)] = show(form)
    return texts


def _rows(key: Term, form: Term) -> list[tuple[Term, Term, str]]:
    """A set or a matrix that is a table in one index, at each listed index and then at all others."""
    if key.sort not in (SET, MATRIX) or len(key.args) != 1:
        return [(key, form, "")]
    (t,) = key.args
    listed = {x.args[1].value for x in form.walk() if x.op == "==" and x.args[0] == t and x.args[1].op == "num"}
    rows = [(key.with_args(lift(k)), substitute(form, {t: lift(k)}), "") for k in sorted(listed)]
    return [*rows, (key, _otherwise(form, t), f" for each other {t.name}" if rows else "")]


def _otherwise(term: Term, t: Term) -> Term:
    if (
        term.op == "cases"
        and term.args[0].op == "=="
        and term.args[0].args[0] == t
        and term.args[0].args[1].op == "num"
    ):
        return _otherwise(term.args[2], t)
    shadowed = term.args[:2] if term.is_binder and term.args[1] == t else ()
    return term.with_args(*shadowed, *(_otherwise(arg, t) for arg in term.args[len(shadowed) :]))


def _in_words(form: Term, dimension: int) -> str:
    def exact(term: Term) -> list[str]:
        values = Evaluator(Model({}, dimension), PRECISIONS[0], Fuel()).coordinates(term)
        if not all(value.is_exact for value in values):
            raise Rejected("a number is irrational")
        padding = ["0"] * (dimension - len(values) if term.sort == VECTOR else 0)
        return [*(number(value.low) for value in values), *padding]

    def listed(items: list[str]) -> str:
        return f"[{', '.join(items)}]"

    units = [Term("unit", lift(i + 1)) for i in range(dimension)]
    match form.op, form.args:
        case "space", _:
            return "the whole space"
        case "ball", (centre, radius) if dimension == 1:
            reach = Term("abs", radius) * units[0]
            return f"the interval {listed([*exact(centre - reach), *exact(centre + reach)])}"
        case "halfspace", (_, normal) if set(exact(normal)) == {"0"}:
            return "the whole space"
        case "halfspace", (end, normal) if dimension == 1:
            is_lower = exact(normal)[0].startswith("-")
            return f"the interval [{exact(end)[0]}, inf)" if is_lower else f"the interval (-inf, {exact(end)[0]}]"
    if form.sort == SET:
        parts = (listed(exact(part)) if part.sort == VECTOR else exact(part)[0] for part in form.args)
        return f"{form.op}({', '.join(parts)})"
    if form.sort == MATRIX and units:
        return listed([listed(exact(Term("@", Term("transpose", form), unit))) for unit in units])
    return show(_on_a_line(form) if dimension == 1 else form)


def _on_a_line(term: Term) -> Term:
    """The one coordinate of a vector, and a number in terms of those."""
    match term.op, term.args:
        case "vector", indices:
            return Term("real", *indices, name=term.name)
        case "unit", _:
            return ONE
        case "origin", _:
            return lift(0)
        case "coord", (vector, _):
            return _on_a_line(vector)
        case "norm", (vector,):
            return Term("abs", _on_a_line(vector))
        case "length", (norm, vector) if norm.op != "any_norm":
            return _on_a_line(norm.args[0] * Term("norm", vector))
        case (("*" | "dot"), factors):
            kept = [each for each in map(_on_a_line, factors) if each != ONE] or [ONE]
            return Term("*", *kept) if kept[1:] else kept[0]
    return term.with_args(*map(_on_a_line, term.args))
