"""Assumptions that tie a name to an index, and so may mean a sequence where one number would be read."""

from collections.abc import Iterator, Mapping, Set

from ..parser import called
from ..surface import Expression, Kind
from .source import Source

_TIMED = {"E": 2, "Var": 2, "P": 2, "known": 2, "past": 1}  # how many arguments each has with a time


def indexed_terms(tree: Expression, integers: Set[str]) -> Iterator[tuple[Expression, str]]:
    """Each term under a binder, with its index: a variable that has a range, or one of the `integers`."""
    for binder in (node for node in tree.walk() if node.kind is Kind.BINDER):
        yield from ((binder.operands[0], name) for name in binder.variables if binder.has_range or name in integers)


def integer_variables(tree: Expression, integers: Set[str]) -> set[str]:
    return {index for _, index in indexed_terms(tree, integers)}


def check_tied_names(
    assumptions: Mapping[str, Expression], conclusion: Expression, integers: Set[str], own: Set[str] = frozenset()
) -> None:
    """Refuse `eta = 1/t` as an assumption for every t, or of a claim that sums eta over t.

    A name that the claim has as its `own` may be an index elsewhere. It is in doubt only in such an equation.
    """
    under: dict[str, set[str]] = {}  # the names in the terms of the sums over each index
    for term, index in (pair for tree in (conclusion, *assumptions.values()) for pair in indexed_terms(tree, integers)):
        under.setdefault(index, set()).update(term.names())
    fixed = _fixed(conclusion)
    for text, tree in sorted(assumptions.items()):
        _check_schedule(text, tree, integers)
        values = tree.free_names(in_indices=False) - _places(tree)
        others = values - (set() if "==" in tree.signs else integers)
        given = {side.symbol for side in tree.operands if side.is_name() and tree.signs == ("==",)}
        for index in sorted(values & under.keys()):
            tied = (others & under[index] if index in fixed | own else others) - {index}
            if tied := tied & given if index in own else tied:
                advice = (
                    f"make {min(tied)} a sequence in {index} and add its range, or use another letter for one index"
                )
                raise _for_one_or_all(text, index, advice)


def check_single_elements(
    assumptions: Mapping[str, Expression], conclusion: Expression, integers: Set[str], *, has_times: bool
) -> None:
    """Refuse `a_t >= 0` as an assumption of a claim that only sums over t. If it `has_times`, `E(X, t) > 0` too."""
    summed = integer_variables(conclusion, integers) - _fixed(conclusion)
    for text, tree in sorted(assumptions.items()):
        times = {name for time in times_in(tree) for name in time.names()} if has_times else set()
        for index in sorted((_indices(tree) | (times & tree.free_names())) & summed):
            advice = f"add its range, as in \\forall {index} = 1, ..., T, or use another letter for one index"
            raise _for_one_or_all(text, index, advice)


def _fixed(conclusion: Expression) -> set[str]:
    """The names of which the conclusion is about one value."""
    return _indices(conclusion) | conclusion.free_names()


def _check_schedule(text: str, assumption: Expression, integers: Set[str]) -> None:
    """`eta = 1/t` for every t can hold only if there is just one t."""
    for equation, conditions, variables, indices in _general_equations(assumption, integers):
        parts = (equation, *conditions)
        varies = {name for part in parts for name in _indices(part)}
        varies.update(*(node.names() for part in parts for node in part.walk() if _may_be_any_sequence(node)))
        names = equation.free_names()
        if (steps := (indices & names) - varies) and (others := names - integers - variables):
            advice = f"give it the index {min(steps)}, as a subscript or in square brackets"
            readings = f"one {min(others)} for every {min(steps)}", "a sequence"
            raise Source(text).ambiguous(0, len(text), *readings, advice)


def _general_equations(
    assumption: Expression, integers: Set[str]
) -> Iterator[tuple[Expression, tuple[Expression, ...], set[str], set[str]]]:
    """Each equation that it states for all values, with its conditions, its variables, and the indices among them."""
    pending = [(assumption, tuple[Expression, ...](), set[str](), set[str]())]
    while pending:
        node, conditions, variables, indices = pending.pop()
        if node.kind is Kind.BINDER and node.symbol in ("forall", "all"):
            new = {name for name in node.variables if node.has_range or name in integers}
            limits = {name for limit in node.operands[2:] for name in limit.names()} if node.has_range else set()
            pending.append((node.operands[0], conditions, variables | set(node.variables), (indices - limits) | new))
        elif node.kind is Kind.CALL and node.symbol == "and":
            pending += [(part, conditions, variables, indices) for part in node.operands]
        elif node.kind is Kind.CALL and node.symbol == "implies" and len(node.operands) == 2:
            condition, consequence = node.operands
            pinned = {name for part in condition.walk() if "==" in part.signs for name in part.names()}
            pending.append((consequence, (*conditions, condition), variables, indices - pinned))
        elif "==" in node.signs and indices:
            yield node, conditions, variables, indices


def _may_be_any_sequence(node: Expression) -> bool:
    """Whether it is a sum of elements, a coordinate or a value of the claim's own function, say."""
    if node.kind is Kind.BINDER:
        return any(part.kind in (Kind.ELEMENT, Kind.APPLICATION) or _may_be_any_sequence(part) for part in _below(node))
    return node.kind is Kind.APPLICATION or (node.kind is Kind.CALL and node.symbol not in called())


def _below(node: Expression) -> list[Expression]:
    return [part for part in node.operands[0].walk() if part.kind is not Kind.BINDER]


def _places(tree: Expression) -> set[str]:
    """The names that say which coordinate is taken."""
    calls = (node for node in tree.walk() if node.kind is Kind.CALL and node.symbol == "coord")
    return {name for node in calls for index in node.operands[1:] for name in index.names()}


def _indices(tree: Expression) -> set[str]:
    """The free names in the index of an element, and in the subscript of a name such as `v_t`."""
    free = tree.free_names()
    elements = (node for node in tree.walk() if node.kind is Kind.ELEMENT)
    subscripts = {word for name in free for word in name.split("_")[1:]}
    return subscripts | (free & {name for element in elements for name in element.names()})


def times_in(tree: Expression) -> Iterator[Expression]:
    """The t of each `E(X, t)`, `known(X, t)`, `past(t)` and so on. It is an index of the filtration."""
    calls = (node for node in tree.walk() if node.kind is Kind.CALL)
    yield from (node.operands[-1] for node in calls if _TIMED.get(node.symbol) == len(node.operands))


def _for_one_or_all(text: str, index: str, advice: str) -> Exception:
    return Source(text).ambiguous(0, len(text), f"an assumption for one {index}", f"for every {index}", advice)
