"""Probability in print: 𝔼[X | 𝓕_t], Pr and Var, with measurability and independence in words.

An outcome that does not go without saying follows its term, as in X(ω). A mean holds such a value fixed.
"""

from dataclasses import replace

from ...kernel.terms import TRUTH, Term
from ..hiding import HERE, MEANS, OVER_OUTCOMES, Freezing, averaged, entered, freezing
from ..operators import Precedence
from ..randomness import is_sure, time_of
from . import boxes
from .boxes import Box, Row
from .pieces import Piece, Setter

_SIGNS = {"E": boxes.blackboard("E"), "P": boxes.word("Pr"), "Var": boxes.word("Var")}


def at_outcome(setter: Setter, outcomes: tuple[Term, ...]) -> Row:
    """What follows a random term."""
    return tuple(boxes.fenced(setter.row(outcome)) for outcome in outcomes if outcome != HERE)


def set_out(setter: Setter, term: Term) -> Piece | None:
    """None for a term that has no such operator outermost."""
    args = term.args
    if term.op in OVER_OUTCOMES and (frozen := freezing(term)) is not None:
        return _evaluated(setter, frozen)
    match term.op:
        case "outcome":
            return Piece((setter.names.outcome(term.name),))
        case "past":
            known = boxes.scripted(Box(r"\mathcal{F}"), setter.row(args[0]))
            return Piece((known, *at_outcome(setter, args[1:])), like_a_function=True)
        case "random":
            return _of_outcome(setter, *entered(term))
        case "jointly":
            return Piece((_family(setter, term),), Precedence.POWER, "bracket")
        case op if op in MEANS:
            return _mean(setter, term)
        case "all" if is_sure(term):
            return Piece(_surely(setter, term), Precedence.LOGIC)
        case op if op in OVER_OUTCOMES:
            return Piece(_relation(setter, term), Precedence.RELATION)
    return None


def _of_outcome(setter: Setter, body: Term, outcome: Term) -> Piece:
    if outcome == HERE:
        return setter.piece(body)
    return Piece((*setter.row(outcome), boxes.operator("maps"), *setter.row(body)), Precedence.LOGIC)


def _mean(setter: Setter, mean: Term) -> Piece:
    """It binds less tightly than an atom, since 𝔼[X]² is read in two ways."""
    word, body, outcome = averaged(mean)
    inside = _of_outcome(setter, body, outcome).row
    if mean.args[1:]:
        inside += (boxes.operator("given"), *setter.row(mean.args[1]))
    fenced = boxes.spanning(inside, "square" if word == "E" else "round")
    return Piece((_SIGNS[word], *fenced, *at_outcome(setter, mean.args[2:])), Precedence.POWER, "word", "word", True)


def _evaluated(setter: Setter, frozen: Freezing) -> Piece:
    body = setter.piece(frozen.body).inside(Precedence.POWER)
    values = ((*setter.row(x), boxes.operator("=="), *setter.row(value)) for x, value in frozen.values.items())
    row = (*body.row, boxes.scripted(boxes.operator("where"), boxes.listed(values)))
    return Piece(row, Precedence.RELATION if frozen.body.sort == TRUTH else Precedence.POWER, body.first, "word", True)


def _family(setter: Setter, term: Term) -> Box:
    each, index, first, last = map(setter.row, term.args)
    return boxes.scripted(boxes.fenced(each), (*index, boxes.operator("=="), *first), last)


def _surely(setter: Setter, statement: Term) -> Row:
    shown: list[Row] = []
    while is_sure(statement):
        statement, outcome = entered(statement)
        if outcome == HERE:
            whole = (*setter.piece(statement).inside(Precedence.RELATION).row, boxes.phrase(" at every outcome"))
            break
        shown.append(setter.row(outcome))
    else:
        whole = setter.row(statement)
    return (boxes.operator("forall"), *boxes.listed(shown), boxes.infix(":"), *whole) if shown else whole


def _relation(setter: Setter, term: Term) -> Row:
    if term.op == "mutually_independent":
        return (_family(setter, term), boxes.phrase(" are mutually independent"))
    left, right = (setter.piece(arg).inside(Precedence.SUM).row for arg in term.args)
    match term.op, *(time_of(arg) is not None for arg in term.args):
        case "same_law", _, _:
            return (*left, boxes.infix("same_law"), *right)
        case "independent", _, _:
            return (*left, boxes.phrase(" is independent of "), *right)
        case "known", True, True:
            return (*left, boxes.infix("within"), *right)
        case "known", False, True:
            return (*left, boxes.phrase(" is "), *right, replace(boxes.phrase("-measurable"), breaks=False))
    return (*left, boxes.phrase(" is determined by "), *right)
