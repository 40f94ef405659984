"""The forms in which a branch's facts go to the semidefinite programme: without denominators, and homogeneous."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from math import comb

from ...kernel.polynomials import Monomial, Poly
from ...kernel.terms import TRUTH, Term
from ..branch import Branch
from ..theories.instantiation import is_closed
from .elimination import NONNEGATIVE, NONZERO, NULL, POSITIVE, Row, System, quotient
from .rewriting import power, root_of

_MAX_ATOMS = 30
_MAX_DEGREE = 80
_MAX_TERMS = 500  # of the power of a form that makes a row homogeneous
_LONGEST_BOUND = 10**8


def presentations(branch: Branch) -> Iterator[list[Row]]:
    """Lists of rows that follow from the branch, the most promising first."""
    system = System(branch)
    system.clear_denominators()
    for rows in _selections(system):
        if (homogeneous := _homogenised(branch, rows)) is not None:
            yield homogeneous
        yield rows
    if all(branch.algebra.atoms[x].op != "dot" for row in system.rows for x in row.poly.unknowns):
        system.eliminate(thorough=True)
        yield from _selections(system)


def _selections(system: System) -> Iterator[list[Row]]:
    """The rows about the goal's own atoms; then with linked constants; with linked variables; with all linked atoms."""
    branch, atoms = system.branch, system.branch.algebra.atoms
    rows = [row for row in system.rows if not _is_evident(system, row)]
    if any(row.from_goal and max(map(len, row.poly.terms)) > _MAX_DEGREE for row in rows):
        return
    rows = _without_loose_bounds([row for row in rows if max(map(len, row.poly.terms)) <= _MAX_DEGREE])
    subjects = {row: {part for atom in branch.atoms_of(row.poly) for part in _subjects(branch, atom)} for row in rows}
    own = set().union(*(subjects[row] for row in [row for row in rows if row.from_goal] or rows))
    closed = {atom for atom in atoms if is_closed(atom)}
    wider = linked = own.union(*(parts for parts in subjects.values() if parts & own and parts <= own | closed))
    for _ in range(4):
        linked = linked.union(*(parts for parts in subjects.values() if parts & linked))
    for chosen in (own, wider, wider | {atom for atom in linked if not atom.args}, linked):
        if len(chosen) <= _MAX_ATOMS:
            yield from _with_enclosures(branch, _without_idle(branch, [row for row in rows if subjects[row] <= chosen]))


def _with_enclosures(branch: Branch, rows: list[Row]) -> Iterator[list[Row]]:
    """With no bounds on constants, then those on one side. Two close bounds are hard on the solver, and come last."""
    sides = {row: row.poly.terms[max(row.poly.terms)] > 0 for row in rows if is_enclosure(branch, row)}
    constants = {x for row in sides for x in row.poly.unknowns}
    for wanted in [(), (True,), (False,), (True, False)][: (1, 3, 4)[min(len(constants), 2)]]:
        yield [row for row in rows if row not in sides or sides[row] in wanted]


def is_enclosure(branch: Branch, row: Row) -> bool:
    """Is it a bound on constants, other than a sign?"""
    is_bound = row.signs != NULL and not row.from_goal and len(row.poly.terms) > 1
    return is_bound and all(map(is_closed, branch.atoms_of(row.poly)))


def _without_loose_bounds(rows: list[Row]) -> list[Row]:
    """Of the numbers that bound an unknown on one side, keep the best that floats can work with."""
    best: dict[object, tuple[tuple[object, ...], Row]] = {}
    for row in rows:
        key: object = row
        rank: tuple[object, ...] = ()
        if row.signs in (POSITIVE, NONNEGATIVE) and not row.from_goal and sorted(map(len, row.poly.terms)) == [0, 1]:
            slope = row.poly.terms[monomial := max(row.poly.terms)]
            slack = row.poly.terms[()] / abs(slope)
            key, rank = (monomial, slope > 0), (slack.denominator > _LONGEST_BOUND, slack)
        if key not in best or rank < best[key][0]:
            best[key] = rank, row
    return [row for _, row in best.values()]


def _subjects(branch: Branch, atom: Term) -> list[Term]:
    """What a fact with this atom is about: the atoms within it, and itself unless it measures vectors."""
    operands = (arg for arg in atom.operands if arg.sort != TRUTH)  # a statement's atom is its own indicator
    inner = (part for arg in operands for part in branch.atoms_of(branch.algebra.poly(arg)))
    found = [] if atom.is_element else [subject for part in inner for subject in _subjects(branch, part)]
    return found if atom.op in ("dot", "norm") else [atom, *found]


def _without_idle(branch: Branch, rows: list[Row]) -> list[Row]:
    """Leave out the definition of a root that nothing else mentions, and a row that its own unknown can satisfy."""
    idle: set[Row] = set()
    for x in {x for row in rows for x in row.poly.unknowns} if any(row.from_goal for row in rows) else ():
        own = [row for row in rows if x in row.poly.unknowns]
        is_linear = [m for row in own for m in row.poly.terms if x in m] == [(x,)]
        is_defined = [row.signs for row in own if row.poly.monic()[1] != Poly.of(1, x)] == [NULL] and root_of(branch, x)
        if (is_linear or is_defined) and branch.algebra.atoms[x].op != "dot" and not any(row.from_goal for row in own):
            idle.update(own)
    return [row for row in rows if row not in idle]


def _is_evident(system: System, row: Row) -> bool:
    """Does the row add nothing to the signs of the unknowns, or only say that a quotient or a root is defined?"""
    if len(row.poly.terms) == 1 and len(next(iter(row.poly.terms))) == 1:
        return False
    if all(is_closed(system.branch.algebra.atoms[x]) and root_of(system.branch, x) for x in row.poly.unknowns):
        return (
            row.signs != NULL and not row.from_goal
        )  # an enclosure of an algebraic number, which its equation makes needless
    signs = {x: system.signs_of(Poly.of(1, x)) for x in row.poly.unknowns}
    if len(row.poly.terms) == 1 and row.signs == NONZERO and all(0 not in each for each in signs.values()):
        return True
    if row.signs not in (POSITIVE, NONNEGATIVE):
        return row.signs != NULL and not row.from_goal and not _is_assumed(system.branch, row)
    if all(c > 0 and all(-1 not in signs[x] or m.count(x) % 2 == 0 for x in m) for m, c in row.poly.terms.items()):
        return 0 in row.signs or any(all(0 not in signs[x] for x in m) for m in row.poly.terms)
    return not row.from_goal and not _is_assumed(system.branch, row) and row.poly.monic()[1] in _operands(system.branch)


def _is_assumed(branch: Branch, row: Row) -> bool:
    return any(inference.steps is None for inference in branch.why.get(row.poly.monic()[1], ()))


def _operands(branch: Branch) -> set[Poly]:
    """The denominators and radicands that are not linear, up to a constant factor."""
    polys = (branch.algebra.poly(atom.args[-1]) for atom in list(branch.algebra.atoms) if atom.op in ("/", "sqrt"))
    return {poly.monic()[1] for poly in polys if any(len(monomial) > 1 for monomial in poly.terms)}


def _homogenised(branch: Branch, rows: list[Row]) -> list[Row] | None:
    """Where the only equation says that a form is 1, raise each row's terms to one degree by powers of that form."""
    atoms = branch.algebra.atoms
    equations = [row for row in rows if row.signs == NULL and not all(map(is_closed, branch.atoms_of(row.poly)))]
    if len(equations) != 1 or () not in (equation := equations[0]).poly.terms:
        return None
    unit = Poly.of(1) - equation.poly.scaled(1 / equation.poly.terms[()])
    if len(degrees := set(map(len, unit.terms))) != 1 or any(atoms[x].args for x in unit.unknowns):
        return None
    (step,), found = degrees, []

    def degree(monomial: Monomial) -> int:
        return sum(not is_closed(atoms[x]) for x in monomial)

    def derivation(row: Row | None, poly: Poly) -> Term:
        old = Poly.of(1) if row is None else row.poly
        return branch.term_of(old) + branch.term_of(quotient(poly - old, equation.poly)) * branch.term_of(equation.poly)

    for row in (row for row in rows if row is not equation):
        top = max(map(degree, row.poly.terms))
        if any((top - degree(monomial)) % step for monomial in row.poly.terms):
            return None
        if (
            comb(len(unit.terms) - 1 + (top - min(map(degree, row.poly.terms))) // step, len(unit.terms) - 1)
            > _MAX_TERMS
        ):
            return None
        poly = sum((Poly([(m, c)]) * power(unit, (top - degree(m)) // step) for m, c in row.poly.terms.items()), Poly())
        if not poly.terms:
            return None
        raised = Row(poly, row.signs, row.from_goal, (), [row, equation], partial(derivation, row, poly))
        found.append(row if poly == row.poly else raised)
    signed = {x for row in rows if row.signs == POSITIVE and len(row.poly.terms) == 1 for x in row.poly.unknowns}
    if unit.unknowns <= signed and min(unit.terms.values()) > 0:
        return found
    return [*found, Row(unit, POSITIVE, False, (), [equation], partial(derivation, None, unit))]
