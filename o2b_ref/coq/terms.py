"""Kernel terms and formulas as Coq text over R. An exported statement is as right as this translation.

Plain arithmetic, `sqrt`, `exp`, `log`, `abs`, `max` and `min` need only Coq's `Reals`; the rest needs `vocabulary()`.
Coq's functions are total, so a statement means what a claim does only after `defined_and_true`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from importlib.resources import files

from ..kernel.limits import MAX_EXPONENT, Rejected
from ..kernel.terms import (
    OPERATORS,
    RELATIONS,
    TRUE,
    VECTOR,
    ZERO,
    Term,
    all_of,
    any_of,
    equal,
    integer,
    is_integer_by_form,
    unequal,
)
from ..kernel.validity import domain, valid

SPACE = "Space"  # the inner product space of a statement

_KEYWORDS = """_ Axiom CoFixpoint Definition Eval Fixpoint Hypothesis IF Inline Parameter Prop SProp Set Theorem Type
    Variable as at by cofix discriminated else end exists exists2 fix for forall fun if in lazymatch let match mod
    multimatch o return then using where with"""
_USED = "R Z IZR PI True False integer power power_defined sum vsum inner_product_space"
# A function has the kernel's name, in `Reals` or in the vocabulary, unless `Reals` knows it by another.
_FUNCTIONS = {name: name for name, operator in OPERATORS.items() if operator.is_function or name in ("dot", "norm")}
_FUNCTIONS |= {"log": "ln", "abs": "Rabs", "max": "Rmax", "min": "Rmin"}
_RESERVED = frozenset([*_KEYWORDS.split(), *_USED.split(), *_FUNCTIONS.values(), SPACE])
_SYMBOLS = {"==": "=", "!=": "<>", "and": "/\\", "or": "\\/"}
# Coq's own levels: the lower, the tighter.
_ATOM, _CALL, _POWER, _PRODUCT, _SUM, _RELATION, _NOT, _AND, _OR, _ARROW = 0, 10, 30, 40, 50, 70, 75, 80, 85, 200

Name = tuple[str, str, bool]  # the sort, the spelling, and whether it is a sequence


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


def name_of(term: Term) -> Name:
    return term.op, term.name, term.is_element


def free_names(*terms: Term) -> list[Name]:
    """The free variables and the sequences, integers first, then by spelling."""
    parts = (part for term in terms for part in (*term.free, *(p for p in term.walk() if p.is_element)))
    return sorted(set(map(name_of, parts)))


def plain_exponent(term: Term) -> int | None:
    """The exponent of a power that is printed with `^`."""
    y = term.args[1]
    plain = y.op == "num" and y.value.denominator == 1 and 0 <= y.value <= MAX_EXPONENT
    return y.value.numerator if plain else None


def defined_and_true(statement: Term) -> list[Term]:
    """The conditions under which a statement has a value, and the statement. Those such as 2 != 0 are left out."""
    return _conjuncts(valid(statement), frozenset(part for part in statement.walk() if part.op in RELATIONS))


def defined(statement: Term) -> list[Term]:
    """The conditions alone, for a relation, a chain or a `forall`."""

    def conditions(part: Term) -> Term:
        if part.op == "forall":
            limits = [condition for end in part.args[2:] for condition in (*domain(end), integer(end))]
            return all_of(*limits, part.with_args(conditions(part.args[0]), *part.args[1:]))
        return all_of(*(domain(part) if part.op in RELATIONS else map(conditions, part.args)))

    return _conjuncts(conditions(statement), frozenset())


def scalar_and_vector(product: Term) -> tuple[Term, Term]:
    """A product with a vector among its factors is read as the product of the others, times the vector."""
    (u,) = (arg for arg in product.args if arg.sort == VECTOR)
    others = [arg for arg in product.args if arg.sort != VECTOR]
    return others[0] if len(others) == 1 else Term("*", *others), u


def _conjuncts(formula: Term, written: frozenset[Term]) -> list[Term]:
    def whole(part: Term) -> Term:
        return all_of(*_conjuncts(part, written))

    if formula.op == "and":
        return list(dict.fromkeys(each for part in formula.args for each in _conjuncts(part, written)))
    if formula.op == "forall":
        body = whole(formula.args[0])
        return [] if body == TRUE else [formula.with_args(body, *formula.args[1:])]
    if formula.op == "if":
        return [formula.with_args(*map(whole, formula.args))]
    return [] if formula not in written and _is_evident(formula) else [formula]


def _is_evident(condition: Term) -> bool:
    if (operands := _power_condition(condition)) is not None:
        x, y = map(_literal, operands)
        return (x is not None and x > 0) or (y is not None and y.denominator == 1 and y >= 0)
    left, right = condition.args
    if condition == integer(right):
        return is_integer_by_form(right)
    value = _literal(left)
    return right == ZERO and value is not None and value > 0 and condition.op in ("!=", ">=", ">")


def _power_condition(formula: Term) -> tuple[Term, Term] | None:
    """x and y, if the formula says that x^y is defined."""
    match formula.args:
        case Term(op=">", args=(x, _)), _, Term(op="and", args=(_, Term(op=">=", args=(y, _)))):
            if formula == any_of(x > 0, all_of(integer(y), unequal(x, 0)), all_of(equal(x, 0), y >= 0)):
                return x, y
    return None


def _literal(term: Term) -> Fraction | None:
    """The value of a number such as 2 or 3/2."""
    if term.op == "/" and all(arg.op == "num" for arg in term.args) and term.args[1].value:
        return term.args[0].value / term.args[1].value
    return term.value if term.op == "num" else None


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
            self._names[name] = identifier(name[1], self._taken)
            self._taken.add(self._names[name])
        return self._names[name]

    def binders(self, names: Iterable[Name]) -> str:
        """Such as "(T : Z) (x y : R)", after the space if there is a vector."""
        groups: dict[str, list[str]] = {}
        for name in names:
            kind = {"int": "Z", "real": "R", "vector": SPACE}[name[0]]
            groups.setdefault(f"R -> {kind}" if name[2] else kind, []).append(self.name(name))
        if any(kind.endswith(SPACE) for kind in groups):
            groups = {"inner_product_space": [SPACE], **groups}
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
        if term.name or self._abbreviated(term):
            return self.text(term)
        with self._scope(among_vectors=True):
            return f"({self.text(term)})%vector"

    @contextmanager
    def _scope(self, *, among_vectors: bool, index: Term | None = None) -> Iterator[None]:
        before = self._among_vectors, self._indices
        self._among_vectors = among_vectors
        self._indices |= set() if index is None else {index}
        try:
            yield
        finally:
            self._among_vectors, self._indices = before

    def _call(self, function: str, *args: Term) -> tuple[str, int]:
        return " ".join([function, *(self.text(arg, _ATOM) for arg in args)]), _CALL

    def _under(self, binder: Term) -> str:
        body, index = binder.args[:2]
        with self._scope(among_vectors=self._among_vectors, index=index):
            return self.value(body) if body.sort == VECTOR else self.text(body)

    def _abbreviated(self, term: Term) -> tuple[str, int] | None:
        """Under a binder, what is `written` in terms of an outer variable of the index's name does not apply."""
        return (self.written[term], _ATOM) if term in self.written and not term.free & self._indices else None

    def _shown(self, term: Term) -> tuple[str, int]:
        if short := self._abbreviated(term):
            return short
        args = term.args
        match term.op:
            case "num":
                level = _SUM if term.value < 0 else _ATOM if term.value.denominator == 1 else _PRODUCT
                return str(term.value).replace("/", " / "), level
            case "pi":
                return "PI", _ATOM
            case "real" | "int" | "vector":
                return self._call(self.name(name_of(term)), *args) if args else (self.name(name_of(term)), _ATOM)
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
            case "sum" | "forall":
                return self._binder(term)
            case op if op in (*RELATIONS, "and", "or", "not", "if"):
                return self._formula(term)
            case op if op in _FUNCTIONS:
                return self._call(_FUNCTIONS[op], *args)
        raise Rejected(f"{term.op!r} has no form in Coq")

    def _binder(self, term: Term) -> tuple[str, int]:
        _, index, first, last = term.args
        k = self.name(name_of(index))
        if term.op == "sum":
            function = "vsum" if term.sort == VECTOR else "sum"
            return self._call(f"{function} (fun {k} : Z => {self._under(term)})", first, last)
        low, high = self.text(first, _SUM), self.text(last, _SUM)
        if index in first.free | last.free:  # the limits lie outside the index's scope
            body = f"(fun {k} : Z => {self._under(term)})"
            each = self.name(("index", "k", False))
            return f"forall {each} : Z, {low} <= {each} <= {high} -> {body} {each}", _ARROW
        return f"forall {k} : Z, {low} <= {k} <= {high} -> {self._under(term)}", _ARROW

    def _formula(self, term: Term) -> tuple[str, int]:
        args, symbol = term.args, _SYMBOLS.get(term.op, term.op)
        if term.op == "not":
            return f"~ {self.text(args[0], _CALL)}", _NOT
        if term.op == "if":
            return f"{self.premise(args[0])} -> {self.text(args[1])}", _ARROW
        if (operands := _power_condition(term)) is not None:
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
            if term.op in ("==", "!=") and re.fullmatch(r"[\w']+", left) and any(x.op == "int" for x in args[0].free):
                right += " :> R"
        return f"{left} {symbol} {right}", _RELATION
