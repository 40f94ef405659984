"""Normal forms. Ring operations and inner products are multiplied out; anything else becomes an unknown, an atom.

Two atoms are the same unknown when they apply one operation to arguments with equal normal forms. A vector's
normal form is a polynomial with exactly one vector atom in each monomial. An operator that has a meaning is replaced
by it. A statement that is no relation or connective is an atom, which is 1 where it holds and 0 elsewhere.

An opaque term is an atom too, wherever it stands exactly as written. Like any atom it stands for its own value, so
this only hides equalities. In a binder's body the index has another name, so no opaque term can speak of it.
"""

from collections.abc import Collection, Hashable
from fractions import Fraction
from functools import reduce

from .formulas import NO, SIGNS_OF, YES, Formula, junction, literal, opposite
from .limits import MAX_EXPONENT, MAX_PRODUCT, Fuel, LimitExceeded, Rejected, bounded, size_in_bits
from .polynomials import Monomial, Poly
from .terms import NUMBER, ONE, RELATIONS, TRUTH, VECTOR, Term, Values, lift, substitute


def _weight(poly: Poly) -> int:
    return sum([1 + len(m) // 32 + size_in_bits(c) // 256 for m, c in poly.terms.items()])


class Algebra:
    """Numbers the atoms of one check, and remembers the normal forms that it has computed.

    With a `dimension`, it speaks of that one alone, and writes each vector out by its coordinates.
    """

    def __init__(self, fuel: Fuel, opaque: Collection[Term] = (), dimension: int = 0) -> None:
        if any(term.sort != NUMBER or term.op not in ("+", "*", "^") for term in opaque):
            raise Rejected("only a sum, a product or a power of numbers can be kept as an atom")
        self.fuel, self.opaque = fuel, frozenset(opaque)
        self.atoms: list[Term] = []
        self._numbers: dict[Hashable, int] = {}
        self._polys: dict[Term, Poly] = {}
        self._formulas: dict[Term, Formula] = {}
        self._integers: set[int] = set()
        self.dimension = dimension
        for i in range(1, dimension + 1):  # the basis is the first atoms
            self._numbers["unit", "", (Poly.of(i),)] = i - 1
            self.atoms.append(Term("unit", lift(i)))

    def poly(self, term: Term) -> Poly:
        if (result := self._polys.get(term)) is None:
            result = self._poly(term)
            self.fuel.spend(1 + len(result.terms))
            for coefficient in result.terms.values():
                bounded(coefficient)
            self._polys[term] = result
        return result

    def formula(self, term: Term) -> Formula:
        if (result := self._formulas.get(term)) is None:
            self.fuel.spend(1 + len(term.args))
            result = self._formulas[term] = self._formula(term)
        return result

    def is_integer(self, poly: Poly) -> bool:
        """Is this an integer by its form alone?"""
        whole = all(coefficient.denominator == 1 for coefficient in poly.terms.values())
        return whole and poly.unknowns <= self._integers

    def _atom(self, key: Hashable, term: Term, *, is_integer: bool = False) -> Poly:
        if (number := self._numbers.setdefault(key, len(self.atoms))) == len(self.atoms):
            self.atoms.append(term)
            if is_integer or term.operator.values is Values.INTEGER:
                self._integers.add(number)
        if term.sort != VECTOR or not 0 < self.dimension <= number:
            return Poly.of(1, number)
        self.fuel.spend(self.dimension)
        parts = (self._inner_product(i, number) * Poly.of(1, i) for i in range(self.dimension))
        return Poly(item for part in parts for item in part.terms.items())

    def _binder(self, term: Term, body: Poly | Formula) -> Poly:
        is_integer = term.op in ("sum", "prod", "max_over") and isinstance(body, Poly) and self.is_integer(body)
        key = (term.op, term.sort, term.args[1].op, body, *map(self.poly, term.operands))
        return self._atom(key, term, is_integer=is_integer and term.sort == NUMBER)

    def _nameless_body(self, binder: Term) -> Term:
        """The body with de Bruijn indices: #n is the variable of the n-th binder outwards. No claim has such a name."""
        self.fuel.spend(binder.nodes)
        body, variable = binder.args[:2]
        outer = {x: Term(x.op, name=f"#{int(x.name[1:]) + 1}") for x in body.free if x.name.startswith("#")}
        return substitute(body, outer | {variable: Term(variable.op, name="#0")})

    def _times(self, left: Poly, right: Poly) -> Poly:
        if (work := _weight(left) * _weight(right)) > MAX_PRODUCT:
            raise LimitExceeded(f"multiplying out a product is past the limit of {MAX_PRODUCT:,} operations")
        self.fuel.spend(work)
        return left * right

    def _poly(self, term: Term) -> Poly:
        if term.op in ("num", "origin"):
            return Poly.of(term.value)
        if self.opaque and term in self.opaque:
            return self._atom(term, term)
        if term.op == "indicator" or term.sort == TRUTH:
            return self._indicator(term if term.sort == TRUTH else term.args[0])
        if (meaning := term.meaning) is not None:
            self.fuel.spend(meaning.nodes)
            return self.poly(meaning)
        if term.is_binder:
            return self._binder(term, self.poly(self._nameless_body(term)))
        args = [self.poly(arg) for arg in term.args]
        match term.op:
            case "+":
                self.fuel.spend(sum(len(arg.terms) for arg in args))
                return Poly(item for arg in args for item in arg.terms.items())
            case "-":
                return args[0].scaled(-1)
            case "*":
                return reduce(self._times, args)
            case "/":
                return self._times(args[0], self._inverse(args[1], term.args[1]))
            case "^" if (exponent := args[1].constant) is not None and exponent.denominator == 1:
                base = args[0] if exponent >= 0 else self._inverse(args[0], term.args[0])
                return self._power(base, abs(exponent.numerator))
            case "dot":
                return self._dot(*args)
            case "norm":
                square = self._dot(args[0], args[0])
                return self._atom(("norm", square), term) if square.terms else square
            case "dimension":
                return Poly.of(self.dimension) if self.dimension else self._atom(term.op, term)
            case "call":  # the number 0 and the vector 0 have one normal form
                return self._atom((term.family, *args), term)
            case "@" if term.sort == VECTOR:
                return self._image(term.args[0], args[1])
        if term.operator.is_function:
            return self._function(term, args)
        return self._atom((term.op, term.name, tuple(args)), term)

    def _indicator(self, statement: Term) -> Poly:
        if (formula := self.formula(statement)) in (YES, NO):
            return Poly.of(int(formula == YES))
        return self._atom(("indicator", formula), Term("indicator", statement))

    def _image(self, matrix: Term, vector: Poly) -> Poly:
        """A matrix is a linear map."""
        terms: list[tuple[Monomial, Fraction]] = []
        for monomial, coefficient in vector.terms.items():
            (u,) = (unknown for unknown in monomial if self.atoms[unknown].sort == VECTOR)
            image = self._atom(("@", self.poly(matrix), u), Term("@", matrix, self.atoms[u]))
            terms += self._times(image, Poly.of(coefficient, *(x for x in monomial if x != u))).terms.items()
        return Poly(terms)

    def _function(self, term: Term, args: list[Poly]) -> Poly:
        operator = term.operator
        if operator.fixes_integers and self.is_integer(args[0]):
            return args[0]
        constants = [arg.constant for arg in args]
        if operator.exact and None not in constants and (value := operator.exact(*constants)) is not None:
            return Poly.of(value)
        return self._atom((term.op, frozenset(args) if operator.of_a_set else tuple(args)), term)

    def _power(self, base: Poly, exponent: int) -> Poly:
        if exponent > MAX_EXPONENT:
            raise LimitExceeded(f"an exponent is past the limit of {MAX_EXPONENT:,}")
        return reduce(self._times, [base] * exponent) if exponent else Poly.of(1)

    def _inverse(self, poly: Poly, term: Term) -> Poly:
        """As 1/0 stands for 0, the inverse of a product is always the product of the inverses."""
        if not poly.terms:
            return poly
        lead, monic = poly.monic()
        if len(poly.terms) > 1:
            return self._atom(("/", monic), ONE / (term if lead == 1 else term / lead)).scaled(1 / lead)
        result = Poly.of(1 / lead)
        for unknown in next(iter(poly.terms)):
            atom = self.atoms[unknown]
            inverse = self.poly(atom.args[1]) if atom.op == "/" else self._atom(("/", Poly.of(1, unknown)), ONE / atom)
            result = self._times(result, inverse)
        return result

    def _dot(self, left: Poly, right: Poly) -> Poly:
        terms: list[tuple[Monomial, Fraction]] = []
        for monomial, coefficient in self._times(left, right).terms.items():
            u, v = (unknown for unknown in monomial if self.atoms[unknown].sort == VECTOR)
            for product in self._inner_product(u, v).terms:
                terms.append((tuple(sorted([*product, *(x for x in monomial if x not in (u, v))])), coefficient))
        return Poly(terms)

    def _inner_product(self, u: int, v: int) -> Poly:
        """Of two atoms, with u <= v."""
        if v < self.dimension:
            return Poly.of(int(u == v))
        return self._atom(("dot", u, v), Term("dot", self.atoms[u], self.atoms[v]))

    def _formula(self, term: Term) -> Formula:
        if term.op in RELATIONS:
            difference = self.poly(term.args[0]) - self.poly(term.args[1])
            self.fuel.spend(len(difference.terms))
            if term.args[0].sort == VECTOR:
                difference = self._dot(difference, difference)
            return literal(difference, SIGNS_OF[term.op])
        if (meaning := term.meaning) is not None:
            self.fuel.spend(meaning.nodes)
            return self.formula(meaning)
        if term.op in ("in", "differentiable_at", "independent", "same_law"):
            return literal(self._atom((term.op, *map(self.poly, term.args)), term), SIGNS_OF[">"])
        if term.op in ("forall", "all"):
            body = self.formula(self._nameless_body(term))
            return YES if body == YES else literal(self._binder(term, body), SIGNS_OF[">"])
        parts = [self.formula(arg) for arg in term.args]
        match term.op:
            case "not":
                return opposite(parts[0])
            case "if":
                return junction(False, [opposite(parts[0]), parts[1]])
            case "and" | "or":
                return junction(term.op == "and", parts)
        raise Rejected(f"{term.op!r} has no normal form")
