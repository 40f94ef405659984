"""Statements in print: relations, connectives, quantifiers, and the properties of functions in words."""

from dataclasses import replace
from itertools import groupby

from ...kernel.functions import PROPERTIES
from ...kernel.geometry import EUCLIDEAN, SPACE
from ...kernel.terms import MATRIX, NORM, SET, Term
from ..operators import Precedence
from ..printing import chain_links
from ..randomness import is_sure
from ..written import statement_name
from . import boxes
from .boxes import WIDE, Row
from .geometry import norm_itself, values_of
from .pieces import Piece, Setter

_ADJECTIVES = {"strongly_convex": "strongly convex", "lipschitz": "Lipschitz"}
_PROPERTIES = {"differentiable_at", *(operator.name for operator in PROPERTIES)}
_FOR_ALL = (WIDE, replace(boxes.operator("forall"), breaks=True))


def statement(setter: Setter, term: Term) -> Piece:
    args, row = term.args, setter.row
    if (name := statement_name(term)) is not None:
        return setter.piece(name)
    if links := chain_links(term):
        sides = (box for link in links for box in (*_left_side(setter, link.args[0]), boxes.infix(link.op)))
        return Piece((*sides, *row(links[-1].args[1])), Precedence.RELATION)
    if term.op == "in":
        return Piece((*row(args[0]), boxes.infix("in"), *row(args[1])), Precedence.RELATION)
    if matrices := _equal_matrices(term):
        sign = boxes.infix("!=" if term.op == "not" else "==")
        return Piece((*row(matrices[0]), sign, *row(matrices[1])), Precedence.RELATION)
    if term.op in _PROPERTIES:
        return Piece(_property(setter, term), Precedence.RELATION)
    if term.is_binder:
        return Piece(_for_all(setter, term) if term.op == "all" else _over_range(setter, term), Precedence.LOGIC)
    return _connective(setter, term)


def _left_side(setter: Setter, side: Term) -> Row:
    """A relation after cases would pass for part of a condition."""
    piece = setter.piece(side)
    return (piece.bracketed() if r"\end{cases}" in piece.row[-1].tex[-14:] else piece).row


def _connective(setter: Setter, term: Term) -> Piece:
    parts = [setter.piece(arg).inside(Precedence.RELATION).row for arg in term.args]
    if term.op in ("if", "implies"):
        return Piece((boxes.phrase("if "), *parts[0], boxes.phrase(" then "), *parts[1]), Precedence.LOGIC)
    if term.op == "not":
        return Piece((boxes.phrase("not "), boxes.fenced(setter.row(term.args[0]))), Precedence.RELATION)
    joined = tuple(box for part in parts for box in (boxes.phrase(f" {term.op} "), *part))[1:]
    return Piece(joined or (boxes.phrase("true" if term.op == "and" else "false"),), Precedence.LOGIC)


def _equal_matrices(term: Term) -> tuple[Term, ...]:
    """The A and B of "A z = B z for all z", or of its denial."""
    whole = term.args[0] if term.op == "not" else term
    if whole.op != "all" or whole.args[0].op != "==":
        return ()
    z, sides = whole.args[1], whole.args[0].args
    images = all(side.op == "@" and side.args[1] == z and z not in side.args[0].free for side in sides)
    return tuple(side.args[0] for side in sides) if images else ()


def _over_range(setter: Setter, term: Term) -> Row:
    index, first, last = map(setter.row, term.args[1:])
    limits = boxes.listed([(*index, boxes.operator("=="), *first), (boxes.operator("..."),), last])
    quantifier = _FOR_ALL if term.op == "forall" else (boxes.phrase(" for some "),)
    return (*setter.piece(term.args[0]).inside(Precedence.RELATION).row, *quantifier, *limits)


def _for_all(setter: Setter, term: Term) -> Row:
    """Each variable goes with its sort, or with the set to which the statement confines it."""
    variables: list[Term] = []
    while term.op == "all" and not (
        variables and (term.args[1] in variables or is_sure(term) or _equal_matrices(term))
    ):
        term, variables = term.args[0], [*variables, term.args[1]]
    regions = dict.fromkeys(variables, SPACE)
    if term.op in ("if", "implies"):
        conditions = term.args[0].args if term.args[0].op == "and" else term.args[:1]
        confined = {x.args[0]: x.args[1] for x in conditions if x.op == "in" and x.args[1].free.isdisjoint(variables)}
        if len(confined) == len(conditions) and confined.keys() <= regions.keys():
            term, regions = term.args[1], regions | confined
    groups = (
        (*boxes.listed(map(setter.row, names)), boxes.operator("in"), *region)
        for region, names in groupby(variables, lambda x: values_of(setter, x, regions[x]))
    )
    if term.op in ("if", "implies"):  # in brackets, it could not break across lines
        return (boxes.operator("forall"), *boxes.listed(groups), boxes.infix(":"), *setter.row(term))
    return (*setter.piece(term).inside(Precedence.RELATION).row, *_FOR_ALL, *boxes.listed(groups))


def _property(setter: Setter, term: Term) -> Row:
    args = term.args
    first, *rest = (setter.piece(arg).inside(Precedence.SUM).row for arg in args)
    where: Row = ()
    for arg in args[1:]:
        if arg.sort == SET and arg != SPACE:
            where += (boxes.phrase(" on "), *setter.row(arg))
        elif arg.sort == NORM and arg != EUCLIDEAN:
            where += (boxes.phrase(" in "), *norm_itself(setter, arg).row)
    match term.op:
        case "psd":
            return (*first, boxes.infix("psd"), boxes.numeral("0"))
        case "subgradient" if not where:
            return (*first, boxes.infix("in"), boxes.operator("partial"), *rest[0], boxes.fenced(rest[1]))
        case "subgradient":
            return (*first, boxes.phrase(" is a subgradient of "), *rest[0], *where, boxes.phrase(" at "), *rest[1])
        case "minimises":
            return (*first, boxes.phrase(" minimises "), *rest[0], *where)
        case "differentiable_at":
            return (*first, boxes.phrase(" is differentiable at "), *rest[0])
    adjective = _ADJECTIVES.get(term.op, term.op)
    if len(args) == 1 or args[1].sort in (SET, MATRIX):
        return (*first, boxes.phrase(f" is {adjective}"), *where)
    constant = setter.piece(args[1]).inside(Precedence.ATOM).row
    return (*first, boxes.phrase(" is "), *constant, replace(boxes.phrase(f"-{adjective}"), breaks=False), *where)
