"""Which instances of the kernel's axioms to offer for the atoms of a branch. The choice goes by kind of term only."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, permutations
from math import ceil, floor, lcm

from ...kernel.axioms import definition, dot, log
from ...kernel.intervals import Interval
from ...kernel.limits import Fuel, Rejected
from ...kernel.points import enclose
from ...kernel.polynomials import Poly
from ...kernel.terms import NUMBER, ONE, VECTOR, Term, all_of, instance, integer, lift
from .branch import Branch, is_hot, subterms, unknowns_of
from .rows import NULL

_HOLE = Term("real", name="z'")
_VECTOR_HOLE = Term("vector", name="z'")
_SMALL_PRIMES = (2, 3, 5, 7)
_LONGEST_UNROLLED_SUM = 30


class Instantiator:
    """`easy` tries a quick proof of a side condition. A higher `level` offers more instances."""

    def __init__(self, branch: Branch, level: int, easy: Callable[[Branch, Term], bool]) -> None:
        self.branch, self.level, self.algebra = branch, level, branch.algebra
        self.easy: Callable[[Term], bool] = lambda goal: easy(branch, goal)

    def run(self) -> None:
        for _ in range(1 + (self.level > 1)):
            self.define_all()
            self._quantifiers()
        self.define_all()
        self._constants()
        self._integers()
        self._sums()
        self._signs()
        self._powers()
        if self.level:
            for rule in (self._logarithms, self._squares, self._vectors, self._sequences):
                if self.branch.conflict is None:
                    rule()

    def atoms(self, *ops: str, focus: bool = False) -> list[Term]:
        """The atoms with these operators: those in the branch, or only those that the goal leads to."""
        branch, atoms = self.branch, self.algebra.atoms
        found = {x for poly, why in branch.why.items() if not focus or is_hot(why) for x in poly.unknowns}
        for clause, why in branch.clauses.items():
            if clause not in branch.optional and (not focus or is_hot(why)):
                found |= unknowns_of(clause)
        pending = list(found)
        while pending:
            atom = atoms[pending.pop()]
            for arg in atom.args[2:] if atom.op in ("sum", "forall") else atom.args:
                new = self.algebra.poly(arg).unknowns - found
                found |= new
                pending.extend(new)
        return [atoms[x] for x in sorted(found) if not ops or atoms[x].op in ops]

    def offer(self, name: str, *terms: Term) -> None:
        """Add an instance, and try to meet its side conditions."""
        self._meet(self.branch.axiom(name, *terms))

    def _meet(self, fact: Term) -> None:
        if fact.op == "and":
            for part in fact.args:
                self._meet(part)
        elif fact.op == "if" and self.easy(fact.args[0]):
            self._meet(fact.args[1])

    def define_all(self) -> None:
        for atom in self.atoms("/", "sqrt", "norm", "abs", "max", "min", "floor", "ceil", "exp", "^"):
            if self.branch.conflict is not None:
                return
            fact = self.branch.axiom("definition", atom, optional=atom.op not in ("abs", "max", "min"))
            if atom.op == "^" and self.algebra.poly(atom.args[1]).constant is not None:
                exponent = self.algebra.poly(atom.args[1]).terms[()]
                if max(abs(exponent.numerator), exponent.denominator) <= 8:
                    self.offer("root", atom.args[0], lift(exponent))
            self._meet(fact)
            if atom.op in ("max", "min", "norm", "^") and not self.easy(atom > 0):
                self.easy(atom >= 0)

    def _signs(self) -> None:
        """An atom of known sign can multiply an inequality."""
        for atom in self.atoms("real", "int", "log", "sum", "floor", "ceil", focus=True)[:10]:
            if atom.sort == NUMBER and len(self.branch.signs_of(self.algebra.poly(atom))) == 3:
                for side in (atom, -atom):
                    if self.easy(side >= 0):
                        self.easy(side > 0)
                        break

    def _constants(self) -> None:
        """Enclose constant atoms, and settle a constant relation outright."""
        closed = [atom for atom in self.atoms() if _is_closed(atom)]
        for atom in closed:
            self._enclose(atom, (4, 4, 7, 9)[self.level])
        numbers = {x for atom in closed for x in self.algebra.poly(atom).unknowns}
        for poly in [poly for poly in self.branch.signs if poly.unknowns <= numbers and len(poly.terms) > 1]:
            self._enclose(self.branch.term_of(poly), 2)

    def _enclose(self, term: Term, digits: int) -> None:
        if not self.branch.first_time(("enclose", term, digits)):
            return
        if (value := _enclosure(term)) is None:
            return
        low, high = value.low, value.high
        if not value.is_exact:
            size = max(-low, high)
            unit = Fraction(10) ** ((size.numerator.bit_length() - size.denominator.bit_length()) * 3 // 10 - digits)
            low, high = floor(low / unit) * unit, ceil(high / unit) * unit
        step = {"rule": "enclose", "term": term, "low": lift(low), "high": lift(high)}
        self.branch.infer(step, all_of(term >= low, term <= high))
        if low > 0 or high < 0:
            self.branch.sign(term - (low if low > 0 else high) + (low if low > 0 else high))

    def _integers(self) -> None:
        for poly, signs in list(self.branch.signs.items()):
            whole = poly.scaled(lcm(*(coefficient.denominator for coefficient in poly.terms.values())))
            if len(signs) == 1 and signs != NULL and self.algebra.is_integer(whole):
                self.branch.axiom("integer_gap", self.branch.term_of(whole.scaled(min(signs))))
        rounded = self.atoms("floor", "ceil")
        for atom in rounded if self.level else ():
            others = [other for other in self.atoms("int", "floor", "ceil") if other != atom][:4]
            for other in [lift(0), *others]:
                for gap in (atom - other, atom - other + 1, other - atom, other - atom + 1):
                    if not self.branch.knows(gap >= 1) and self.easy(gap > 0):
                        self.branch.axiom("integer_gap", gap)

    def _quantifiers(self) -> None:
        """Instantiate each `forall` where one of its elements meets one that the goal speaks of."""
        elements = [atom for atom in self.atoms("real", "vector", focus=self.level < 2) if atom.args]
        for statement in filter(self.branch.knows, self.atoms("forall")):
            body, index, first, last = statement.args
            places = [k + shift for k in self.branch.indices for shift in ((0, -1) if self.level else (0,))]
            for pattern in dict.fromkeys(part for part in subterms(body) if part.is_element):
                if (
                    index in pattern.free
                    and (offset := self.algebra.poly(pattern.args[0] - index).constant) is not None
                ):
                    places += [element.args[0] - offset for element in elements if element.name == pattern.name]
            if self.level > 1 or not any(part.is_element for part in subterms(body)):
                places += [first, last, *(self.atoms("int", focus=True) if self.level else ())]
            for poly in list(dict.fromkeys(map(self.algebra.poly, places)))[:8]:
                k = self.branch.term_of(poly)
                if ("forall_instance", (statement, k)) not in self.branch.done and self.easy(
                    all_of(integer(k), first <= k, k <= last)
                ):
                    self.branch.axiom("forall_instance", statement, k, optional=False)
                    self.branch.stated.append((instance(statement, k), False))

    def _sums(self) -> None:
        """Split off the last term of a sum where that ends in a constant or in another sum that is present."""
        for _ in range(_LONGEST_UNROLLED_SUM):
            sums, before = self.atoms("sum"), len(self.branch.inferences)
            present, focus = set(map(self.algebra.poly, sums)), self.atoms("sum", focus=True)
            for atom in sums:
                body, index, first, last = atom.args
                length = self.algebra.poly(last - first).constant
                if (
                    (length is not None and length < _LONGEST_UNROLLED_SUM)
                    or self.algebra.poly(Term("sum", body, index, first, last - 1)) in present
                    or (self.level and self.easy(last <= first))
                ):
                    self._meet(self.branch.axiom("definition", atom, hot=atom in focus))
                    if atom.sort == VECTOR and self.branch.first_time(("stated", atom)):
                        self.branch.stated.append((definition(atom), False))
            if len(self.branch.inferences) == before:
                return
            self._quantifiers()
            self.define_all()

    def _powers(self) -> None:
        for atom in self.atoms("^"):
            base, exponent = atom.args
            for other in self.atoms("^"):
                if self.algebra.poly(other) == self.algebra.poly(base ** (exponent + 1)):
                    self.offer("power_step", base, exponent)
        exponentials = self.atoms("exp")
        present = {self.algebra.poly(atom) for atom in exponentials} | {Poly.of(1)}
        for x, y in combinations_with_replacement([atom.args[0] for atom in exponentials[:8]], 2):
            if self.algebra.poly(Term("exp", x + y)) in present:
                self.offer("exp_sum", x, y)

    def _logarithms(self) -> None:
        """An exponential or a power takes part through its logarithm, which its definition supplies."""
        arguments = [atom.args[0] for atom in self.atoms("log")]
        focus = self.atoms("log", "exp", "^", focus=len(arguments) > 3)
        focus = [atom for atom in focus if atom.op != "log" or self._written("log") or self._written("exp")]
        near = {self.algebra.poly(x) for atom in focus for x in _bases(atom)}
        arguments.sort(key=lambda x: self.algebra.poly(x) not in near)
        whole_powers = all(atom.op == "^" and self.branch.knows(integer(atom.args[1])) for atom in focus)
        if not arguments or (self.level < 2 and (not near or whole_powers)):
            return
        inside = {unknown for x in arguments for unknown in self._factors(x)}
        for poly, signs in list(self.branch.signs.items()):
            if len(poly.terms) == 2 and poly.unknowns & inside and min(poly.terms.values()) < 0:
                x, y = (
                    self.branch.term_of(Poly.of(abs(c), *m)) for m, c in sorted(poly.terms.items(), key=lambda t: t[1])
                )
                if all(self._is_positive(unknown) for unknown in poly.unknowns):
                    for sides in [(x, y)] * (-1 not in signs) + [(y, x)] * (1 not in signs):
                        self.offer("log_order", *sides)
                    self._expand(x)
                    self._expand(y)
        for x in arguments:
            self._expand(x)
        # The logarithm of a variable that the goal speaks of may only have appeared by expanding another.
        parts = [x for x in self.atoms("real", "int", focus=True) if self.algebra.poly(x).unknowns <= inside]
        arguments = list(dict.fromkeys([*parts[:2], *arguments]))
        near |= set(map(self.algebra.poly, parts))
        varying = [x for x in arguments if not _is_closed(x)][:7]
        for x in varying:
            self.branch.axiom("log_tangent", x, ONE)
            self.branch.axiom("log_tangent", ONE, x)
            if self.algebra.poly(x) in near:
                self._compare(x, ONE)
        for x, y in combinations(arguments[:7], 2):
            closeness = (self.algebra.poly(x) in near) + (self.algebra.poly(y) in near)
            if closeness + self.level >= 3 and not (_is_closed(x) and _is_closed(y)):
                self._compare(x, y)
                self.branch.axiom("log_tangent", x, y)
                self.branch.axiom("log_tangent", y, x)
        self._constants()

    def _compare(self, x: Term, y: Term) -> None:
        for low, high in ((x, y), (y, x)):
            if self.easy(low <= high):
                self.offer("log_order", low, high)

    def _is_positive(self, unknown: int) -> bool:
        return self.easy(self.algebra.atoms[unknown] > 0)

    def _factors(self, x: Term) -> set[int]:
        poly = self.algebra.poly(x)
        found = poly.unknowns if len(poly.terms) == 1 else set()
        inner = [self.algebra.atoms[unknown] for unknown in found]
        return found.union(*(self._factors(atom.args[-1]) for atom in inner if atom.op in ("/", "sqrt")))

    def _expand(self, x: Term) -> None:
        """Write the logarithm of a product as a sum."""
        poly = self.algebra.poly(x)
        if len(poly.terms) != 1 or ("expand", poly) in self.branch.done or not self.easy(x > 0):
            return
        ((monomial, coefficient),) = poly.terms.items()
        if coefficient < 0 or len(monomial) > 12 or not all(map(self._is_positive, monomial)):
            return
        self.branch.done.add(("expand", poly))
        atom = self.algebra.atoms[monomial[0]] if monomial else ONE
        if monomial and (len(monomial) > 1 or coefficient != 1):
            parts = [atom, self.branch.term_of(Poly.of(coefficient, *monomial[1:]))]
        elif atom.op in ("/", "sqrt"):
            parts = [atom, atom.args[1] if atom.op == "/" else atom]
            self.offer("congruence", log(_HOLE), _HOLE, parts[0] * parts[1], atom.args[0])
            self._expand(atom.args[0])
        elif coefficient.denominator > 1:
            parts = [lift(coefficient), lift(coefficient.denominator)]
            self._expand(lift(coefficient.numerator))
        elif primes := [p for p in _SMALL_PRIMES if coefficient % p == 0 and p < coefficient < 10**6]:
            parts = [lift(primes[0]), lift(coefficient / primes[0])]
        else:
            return
        self.offer("log_product", *parts)
        for part in parts:
            self._expand(part)

    def _written(self, op: str, *, hot_only: bool = False) -> list[Term]:
        stated = sorted(self.branch.stated, key=lambda item: not item[1])
        found = (part for fact, hot in stated if hot or not hot_only for part in subterms(fact) if part.op == op)
        return list(dict.fromkeys(found))

    def _squares(self) -> None:
        """An even power that the author wrote is likely to matter."""
        for power in self._written("^")[:20]:
            if power.args[1].op == "num" and len(self.algebra.poly(power).terms) > 1:
                self.branch.sign(power)

    def _vectors(self) -> None:
        def distinct(vectors: Iterable[Term]) -> list[Term]:
            polys = {poly.monic()[1]: v for v in vectors if (poly := self.algebra.poly(v)).terms}
            return list(polys.values())

        norms = [atom.args[0] for atom in self.atoms("norm")]
        products = self._written("dot")[:10]
        written = distinct([*norms, *(side for term in products for side in term.args)])[:10]
        basic = [atom for atom in self.atoms() if atom.sort == VECTOR]
        for equation in self._written("=="):
            if equation.args[0].sort == VECTOR and self.branch.knows(equation):
                for vector in basic[:8]:
                    self.branch.axiom("congruence", dot(_VECTOR_HOLE, vector), _VECTOR_HOLE, *equation.args)
        pairs = [term.args for term in products]
        if self.level > 1 or len(norms) <= 4:
            pairs += combinations(norms[:6], 2)
        for u, v in pairs:
            self.branch.axiom("cauchy_schwarz", u, v)
        combined = [w for u, v in combinations(written[:6], 2) for w in (u - v, u + v)] if self.level > 1 else []
        for poly, why in list(self.branch.why.items()):
            if is_hot(why) and len(poly.terms) <= 30:
                combined += self._completed_squares(poly, 3)
        for vector in distinct([*basic, *written, *combined])[:60]:
            self.branch.axiom("vector_square", vector)
        self.define_all()

    def _completed_squares(self, poly: Poly, depth: int) -> list[Term]:
        """Where poly = a·<w, w> + <b, w> + c, the vector 2a·w + b; then the same for the discriminant."""
        atoms = self.algebra.atoms
        form = Poly()
        for monomial, coefficient in poly.terms.items():
            norms = [x for x in set(monomial) if atoms[x].op == "norm" and monomial.count(x) == 2]
            rest = Poly.of(coefficient, *(x for x in monomial if x not in norms[:1]))
            form += rest * self.algebra.poly(dot(*atoms[norms[0]].args * 2)) if norms else rest
        found = []
        for square in [
            atoms[x] for x in sorted(form.unknowns) if atoms[x].op == "dot" and len(set(atoms[x].args)) == 1
        ]:
            w, parts, a = square.args[0], list[Term](), Poly()
            for monomial, coefficient in form.terms.items():
                grams = [x for x in monomial if atoms[x].op == "dot"]
                if len(grams) == 1 and w in (sides := atoms[grams[0]].args):
                    scale = Poly.of(coefficient, *(x for x in monomial if x != grams[0]))
                    a += scale if sides[0] == sides[1] else Poly()
                    parts.append(self.branch.term_of(scale) * (w * 2 if sides[0] == sides[1] else sides[sides[0] == w]))
            if len(parts) > 1 and a.terms:
                found.append(vector := Term("+", *parts))
                if depth > 1 and len(a.terms) == 1 and len(found) < 12:
                    found += self._completed_squares(
                        self.algebra.poly(dot(vector, vector)) - (a * form).scaled(4), depth - 1
                    )
        return found

    def _sequences(self) -> None:
        """Elements at indices that are provably equal are equal."""
        elements = [atom for atom in self.atoms("real", "vector") if atom.args]
        for x, y in permutations(elements[:16], 2):
            apart = self.algebra.poly(x.args[0] - y.args[0]).constant is not None
            if (x.op, x.name) == (y.op, y.name) and not apart and self.easy(Term("==", x.args[0], y.args[0])):
                self.offer("congruence", x.with_args(_HOLE), _HOLE, x.args[0], y.args[0])


@lru_cache(maxsize=1024)
def _enclosure(term: Term) -> Interval | None:
    try:
        return enclose(term, Fuel(10**6))
    except Rejected:
        return None


@lru_cache(maxsize=4096)
def _is_closed(term: Term) -> bool:
    return term.sort == NUMBER and not term.free and not any(part.is_element for part in term.walk())


def _bases(atom: Term) -> list[Term]:
    """The terms whose logarithms an atom speaks of."""
    return {"log": [atom.args[0]], "exp": [atom], "^": [atom, atom.args[0]]}[atom.op]
