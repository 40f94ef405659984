"""Kernel terms and formulas as Coq text over R. An exported statement is as right as this translation.

Plain arithmetic, `sqrt`, `exp`, `log`, `abs`, `max` and `min` need only Coq's `Reals`; the rest needs `vocabulary()`.
Coq's functions are total, so a statement means what a claim does only with its `conditions`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.resources import files
from typing import NamedTuple

from ..kernel.geometry import EUCLIDEAN
from ..kernel.limits import MAX_EXPONENT, Rejected
from ..kernel.terms import (
    FIELD,
    FUNCTION,
    NORM,
    OF_NUMBER,
    OF_VECTOR,
    OPERATORS,
    OUTCOME,
    RELATIONS,
    SET,
    VECTOR,
    Term,
    fresh,
    integer,
)
from ..language.randomness import time_of
from .abbreviations import PROPERTIES, has_a_name, unfolded
from .conditions import power_condition

SPACE = "Space"  # the inner product space of a statement
OUTCOMES = "Omega"  # its probability space

_KEYWORDS = """_ Axiom CoFixpoint Definition Eval Fixpoint Hypothesis IF Inline Parameter Prop SProp Set Theorem Type
    Variable as at by cofix discriminated else end exists exists2 fix for forall fun if in lazymatch let match mod
    multimatch o return then using where with"""
_USED = """R Z IZR PI True False integer power power_defined sum vsum inner_product_space euclidean_space convex_set
    any_norm matrix vzero basis dimension coord image transpose proj dual indicator prod max_over min_over sup inf
    anywhere grad deriv differentiable_at derivable_at smooth_for symmetric psd probability_space outcome past value_of
    values_of surely mean vmean probability variance mean_given vmean_given probability_given variance_given known
    independent mutually_independent same_law"""
# A function has the kernel's name, in `Reals` or in the vocabulary, unless `Reals` knows it by another.
_FUNCTIONS = {name: name for name, operator in OPERATORS.items() if operator.is_function or name in ("dot", "norm")}
_FUNCTIONS |= {"log": "ln", "abs": "Rabs", "max": "Rmax", "min": "Rmin"}
_RESERVED = frozenset([*_KEYWORDS.split(), *_USED.split(), *_FUNCTIONS.values(), *PROPERTIES, SPACE, OUTCOMES])
_SYMBOLS = {"==": "=", "!=": "<>", "and": "/\\", "or": "\\/"}
# Coq's own levels: the lower, the tighter.
_ATOM, _CALL, _POWER, _PRODUCT, _SUM, _RELATION, _NOT, _AND, _OR, _ARROW = 0, 10, 30, 40, 50, 70, 75, 80, 85, 200

# The type of each kind of name, in the order in which a statement binds them.
_TYPES = {"int": "Z", "real": "R", "vector": SPACE, "matrix": "matrix", "set": f"convex_set {SPACE}"}
_TYPES |= {"any_norm": f"any_norm {SPACE}", "function": "R", "field": SPACE, "outcome": "outcome"}
_INPUTS = {VECTOR: SPACE, OUTCOME: "outcome"}


class Name(NamedTuple):
    """A variable, a sequence or a function. `inputs` are the sorts of its indices, and then of its arguments."""

    kind: str
    spelling: str
    inputs: tuple[str, ...] = ()
    indices: int = 0


def vocabulary() -> str:
    """The Coq definitions that printed terms refer to."""
    return files(__package__).joinpath("vocabulary.v").read_text(encoding="utf-8")


def comment(text: str) -> str:
    """A Coq comment in printable ASCII, on one line, which no text can end or leave open."""
    plain = "".join(c if " " <= c <= "~" else ascii(c)[1:-1] for c in " ".join(text.split()))
    return "(* " + plain.replace('"', "'").replace("(*", "( *").replace("*)", "* )") + " *)"


def identifier(text: str, taken: Iterable[str] = ()) -> str:
    """A Coq name like the text. It is no keyword, none that printed terms rely on, and none of those `taken`."""
    name = re.sub(r"[^A-Za-z0-9_']|^[0-9']|^$", "_", text[:200])
    avoid = _RESERVED.union(taken)
    while name in avoid:
        name += "'"
    return name


def _spelling(name: Name) -> str:
    return name.spelling.replace("ω", "omega") if name.kind == "outcome" else name.spelling


def name_of(term: Term) -> Name:
    symbol = term.args[0] if term.op == "call" else term
    return Name(symbol.op, symbol.name, tuple(x.sort for x in term.inputs), len(symbol.args))


def free_names(*terms: Term) -> list[Name]:
    """The free variables, the sequences and the functions, by kind and then by spelling."""
    applied = (part for term in terms for part in term.walk() if part.is_element or part.op == "call")
    parts = {*applied, *(x for term in terms for x in term.free)}
    names = {name_of(part) for part in parts if part.sort not in (FUNCTION, FIELD)}
    return sorted(names, key=lambda name: (list(_TYPES).index(name.kind), name.inputs, name))


def has_vectors(*terms: Term) -> bool:
    parts = (part for term in terms for part in term.walk())
    return any(part.sort == VECTOR or part.op in ("matrix", "set", "any_norm", "dimension") for part in parts)


def plain_exponent(term: Term) -> int | None:
    """The exponent of a power that is printed with `^`."""
    y = term.args[1]
    plain = y.op == "num" and y.value.denominator == 1 and 0 <= y.value <= MAX_EXPONENT
    return y.value.numerator if plain else None


def scalar_and_vector(product: Term) -> tuple[Term, Term]:
    """A product with a vector among its factors is read as the product of the others, times the vector."""
    (u,) = (arg for arg in product.args if arg.sort == VECTOR)
    others = [arg for arg in product.args if arg.sort != VECTOR]
    return others[0] if len(others) == 1 else Term("*", *others), u


class Printer:
    """Prints terms with one Coq name for each name in them. An integer is a Z, and a sequence a function on R.

    `written` gives the Coq text, a name or in brackets, that stands for certain subterms: an abbreviation, or
    `(INR T)` for a variable.
    """

    def __init__(self, written: Mapping[Term, str] | None = None) -> None:
        self.written = dict(written or {})
        self._names: dict[Name, str] = {}
        self._indices: frozenset[Term] = frozenset()  # of the binders around the place being printed
        self._among_vectors = False  # is Coq reading + and * as operations on vectors there?
        self._taken = set(self.written.values())

    def name(self, name: Name) -> str:
        if name not in self._names:
            self._names[name] = identifier(_spelling(name), self._taken)
            self._taken.add(self._names[name])
        return self._names[name]

    def binders(self, names: Iterable[Name], space: str = "", *, has_probability: bool = False) -> str:
        """Such as "(T : Z) (x y : R)", after the space if that has a type, and the probability space."""
        groups: dict[str, list[str]] = {space: [SPACE]} if space else {}
        groups |= {"probability_space": [OUTCOMES]} if has_probability else {}
        for name in names:
            inputs = (_INPUTS.get(sort, "R") for sort in name.inputs)
            groups.setdefault(" -> ".join([*inputs, _TYPES[name.kind]]), []).append(self.name(name))
        return " ".join(f"({' '.join(group)} : {kind})" for kind, group in groups.items())

    def text(self, term: Term, level: int = _ARROW) -> str:
        """The term, in brackets if it binds less tightly than this level of Coq's. At 0 it can be an argument."""
        if self._among_vectors and term.sort != VECTOR:
            with self._scope(among_vectors=False):
                text, own = self._shown(term)
                return text if own == _ATOM and not text.startswith("(") else f"({text})%R"
        text, own = self._shown(term)
        return text if own <= level else f"({text})"

    def premise(self, formula: Term) -> str:
        """Text that can stand before an arrow."""
        return self.text(formula, _OR)

    def conjunct(self, formula: Term) -> str:
        return self.text(formula, _NOT)

    def value(self, term: Term) -> str:
        """A number or a vector, in a place where Coq does not know which to expect."""
        if term.sort != VECTOR:
            return self.text(term, _SUM)
        if self._is_application(term):
            return self.text(term)
        with self._scope(among_vectors=True):
            return f"({self.text(term)})%vector"

    def _is_application(self, vector: Term) -> bool:
        """Is it printed with no operation on vectors outside its arguments?"""
        if self._abbreviated(vector):
            return True
        meaning = unfolded(vector)
        return vector.op not in ("+", "-", "*", "/", "sum") if meaning is None else self._is_application(meaning)

    @contextmanager
    def _scope(self, *indices: Term, among_vectors: bool) -> Iterator[None]:
        before = self._among_vectors, self._indices
        self._among_vectors = among_vectors
        self._indices = self._indices.union(indices)
        try:
            yield
        finally:
            self._among_vectors, self._indices = before

    def _call(self, function: str, *args: Term) -> tuple[str, int]:
        return " ".join([function, *(self.text(arg, _ATOM) for arg in args)]), _CALL

    def _applied(self, function: str, *args: Term) -> tuple[str, int]:
        """As `_call`, for a function that does not tell Coq which of its arguments are vectors."""
        return " ".join([function, *map(self._argument, args)]), _CALL if args else _ATOM

    def _argument(self, term: Term) -> str:
        if term.op == "random":
            return self._random_variable(term)
        if term.sort in (OF_NUMBER, OF_VECTOR):
            body, x = term.args
            bare = body.op == "call" and body.args[1:] == (x,) and x not in body.args[0].free
            if not bare:
                return self._function(term)
            text, level = self._applied(self.name(name_of(body)), *body.args[0].args)
            return text if level == _ATOM else f"({text})"
        if term.sort in (SET, NORM) and not term.name:
            if term.op == "space" or term == EUCLIDEAN:
                return "anywhere" if term.sort == SET else "norm"
            x = fresh("vector", "x", term)
            body = Term("in", x, term) if term.sort == SET else Term("length", term, x)
            with self._scope(x, among_vectors=self._among_vectors):
                return f"(fun {self._variable(x)} => {self.text(body)})"
        if term.sort == VECTOR and not self._is_application(term):
            return self.value(term)
        return self.text(term, _ATOM)

    def _variable(self, x: Term) -> str:
        name = self.name(name_of(x))
        return name if x.sort == OUTCOME else f"{name} : {_TYPES[x.op]}"

    def _function(self, binder: Term) -> str:
        return f"(fun {self._variable(binder.args[1])} => {self._under(binder)})"

    def _under(self, binder: Term, level: int = _ARROW) -> str:
        body, index = binder.args[:2]
        with self._scope(index, among_vectors=self._among_vectors):
            return self.value(body) if body.sort == VECTOR else self.text(body, level)

    def _abbreviated(self, term: Term) -> tuple[str, int] | None:
        """Under a binder, what is `written` in terms of an outer variable of the index's name does not apply."""
        return (self.written[term], _ATOM) if term in self.written and not term.free & self._indices else None

    def _shown(self, term: Term) -> tuple[str, int]:
        if short := self._abbreviated(term):
            return short
        if not has_a_name(term) and (meaning := unfolded(term)) is not None:
            return self._shown(meaning)
        args = term.args
        match term.op:
            case "num":
                level = _SUM if term.value < 0 else _ATOM if term.value.denominator == 1 else _PRODUCT
                return str(term.value).replace("/", " / "), level
            case "pi":
                return "PI", _ATOM
            case op if op in (*_TYPES, "call"):
                return self._applied(self.name(name_of(term)), *term.inputs)
            case "+":
                signed = (("-", x.args[0]) if x.op == "-" and not self._abbreviated(x) else ("+", x) for x in args[1:])
                return self.text(args[0], _SUM) + "".join(f" {s} {self.text(x, _PRODUCT)}" for s, x in signed), _SUM
            case "-":  # Coq reads -2 as one numeral, and -(2) as the negative of another
                return "- " + (f"({self.text(args[0])})" if args[0].op == "num" else self.text(args[0], _POWER)), _SUM
            case "*" if term.sort == VECTOR and len(args) > 1:
                factor, u = scalar_and_vector(term)
                return f"{self.text(factor, _PRODUCT)} * {self.text(u, _POWER)}", _PRODUCT
            case "*" | "/":
                factors = [self.text(args[0], _PRODUCT), *(self.text(x, _POWER) for x in args[1:])]
                return f" {term.op} ".join(factors), _PRODUCT
            case "^" if (n := plain_exponent(term)) is not None:
                return f"{self.text(args[0], _CALL)} ^ {n}", _POWER
            case "^":
                return self._call("power", *args)
            case "max" | "min" if len(args) > 2:
                return self._call(_FUNCTIONS[term.op], term.with_args(*args[:-1]), args[-1])
            case "E" | "P" | "Var":
                return self._average(term)
            case "known" | "independent" | "mutually_independent" | "same_law":
                return self._of_the_model(term), _CALL
            case _ if term.is_binder and term.op != "fn":
                return self._binder(term)
            case op if op in (*RELATIONS, "and", "or", "not", "if"):
                return self._formula(term)
            case op if op in _FUNCTIONS:
                return self._call(_FUNCTIONS[op], *args)
        return self._of_geometry(term)

    def _of_geometry(self, term: Term) -> tuple[str, int]:
        """An operator on coordinates, sets, norms, matrices or functions."""
        match term.op, term.args:
            case "origin", _:
                return f"(@vzero {SPACE})", _ATOM
            case (("dimension" | "unit" | "symmetric" | "psd") as op, args):
                return self._applied(f"{'basis' if op == 'unit' else op} {SPACE}", *args)[0], _CALL
            case ("in", (x, owner)) | ("length", (owner, x)):
                return self._applied(self.name(name_of(owner)), *owner.args, x)
            case "@", args if term.sort == VECTOR:
                return self._applied("image", *args)
            case (("grad" | "differentiable_at") as op, (f, x)) if f.sort == OF_NUMBER:
                return self._applied("deriv" if op == "grad" else "derivable_at", f, x)
            case "smooth", (f, constant, norm):
                return (
                    self._applied("smooth", f, constant)
                    if norm == EUCLIDEAN
                    else self._applied("smooth_for", *term.args)
                )
            case op, args if op in (
                *PROPERTIES,
                "coord",
                "transpose",
                "proj",
                "dual",
                "indicator",
                "grad",
                "differentiable_at",
            ):
                return self._applied(op, *args)
        raise Rejected(f"{term.op!r} has no form in Coq")

    def _random_variable(self, variable: Term, level: int = _ATOM) -> str:
        """A function of the outcome, which for a name is that name with its other indices."""
        body, outcome = variable.args
        if _may_be_whole(body, text := self._under(variable, _SUM)):
            return f"(fun {self._variable(outcome)} => {text} : R)"
        *indices, last = body.args or [body]
        if not (body.is_element and last == outcome and all(outcome not in index.free for index in indices)):
            return f"(fun {self._variable(outcome)} => {text})"
        text, own = self._applied(self.name(name_of(body)), *indices)
        return text if own <= level else f"({text})"

    def _information(self, source: Term) -> str:
        if source.op != "random":
            raise Rejected(f"{source.op!r} has no form in Coq")
        if (time := time_of(source)) is not None:
            return f"({self._call(f'past {OUTCOMES}', time)[0]})"
        return f"(value_of {self._random_variable(source)})"

    def _average(self, term: Term) -> tuple[str, int]:
        x, *condition = term.args
        if term.op == "P" and x.args[0].op == "indicator":
            name, subject = "probability", self._function(Term("all", x.args[0].args[0], x.args[1]))
        else:
            name = "variance" if term.op == "Var" else "vmean" if term.sort == VECTOR else "mean"
            subject = self._random_variable(x)
        if not condition:
            return f"{name} {OUTCOMES} {subject}", _CALL
        return self._call(f"{name}_given {OUTCOMES} {subject} {self._information(condition[0])}", condition[1])

    def _of_the_model(self, statement: Term) -> str:
        """What is known, or independent, or has the same law."""
        head, (x, y, *limits) = f"{statement.op} {OUTCOMES}", statement.args
        match statement.op:
            case "known":
                return f"{head} {self._random_variable(x)} {self._information(y)}"
            case "independent":
                return f"{head} {self._information(x)} {self._information(y)}"
            case "same_law":
                return self._applied(head, x, y)[0]
        with self._scope(y, among_vectors=False):
            family = f"(fun {self._variable(y)} => {self._random_variable(x, _ARROW)})"
        return self._call(f"{head} {family}", *limits)[0]

    def _binder(self, term: Term) -> tuple[str, int]:
        _, index, *over = term.args
        if index.sort == OUTCOME:
            return f"surely {OUTCOMES} {self._function(term)}", _CALL
        if term.op == "all":
            return f"forall {self._variable(index)}, {self._under(term)}", _ARROW
        if term.op in ("sup", "inf"):
            return self._applied(f"{term.op} {self._function(term)}", *over)
        if term.op not in ("forall", "exists"):
            return self._call(f"{'vsum' if term.sort == VECTOR else term.op} {self._function(term)}", *over)
        (first, last), k = over, self.name(name_of(index))
        low, high = self.text(first, _SUM), self.text(last, _SUM)
        joint, level = ("->", _ARROW) if term.op == "forall" else ("/\\", _AND)
        if index in first.free | last.free:  # the limits lie outside the index's scope
            body = self._function(term)
            each = self.name(Name("index", "k"))
            return f"{term.op} {each} : Z, {low} <= {each} <= {high} {joint} {body} {each}", _ARROW
        return f"{term.op} {k} : Z, {low} <= {k} <= {high} {joint} {self._under(term, level)}", _ARROW

    def _formula(self, term: Term) -> tuple[str, int]:
        args, symbol = term.args, _SYMBOLS.get(term.op, term.op)
        if term.op == "not":
            return f"~ {self.text(args[0], _CALL)}", _NOT
        if term.op == "if":
            return f"{self.premise(args[0])} -> {self.text(args[1])}", _ARROW
        if (operands := power_condition(term)) is not None:
            return self._call("power_defined", *operands)
        if term.op in ("and", "or"):
            if not args:
                return str(term.op == "and"), _ATOM
            return f" {symbol} ".join(map(self.conjunct, args)), _AND if term.op == "and" else _OR
        if args[0].sort == VECTOR:
            left, right = map(self.value, args)
        elif term == integer(args[1]):
            return self._call("integer", args[1])
        else:
            left, right = (self.text(x, _SUM) for x in args)
            if term.op in ("==", "!=") and _may_be_whole(args[0], left):
                right += " :> R"
        return f"{left} {symbol} {right}", _RELATION


def _may_be_whole(term: Term, text: str) -> bool:
    """Might Coq take this side of an equation for a Z?"""
    bare = re.fullmatch(r"[\w']+", text) and any(x.op == "int" for x in term.free)
    return bool(bare) or term.op in ("dimension", "at") or (term.op == "int" and term.is_element)
