"""The update rules of iterative methods, such as x[t + 1] == proj(K, x[t] - eta[t]*g[t])."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...kernel.terms import Term, instance
from ..branch import Branch
from ..shapes import normalised, offset
from ..theories.sums import known_foralls
from .laws import parts_of


class Update(NamedTuple):
    """For each `t` from `first` to `last`, the `rule` gives the element `after` from the one `before` it."""

    t: Term
    first: Term
    last: Term
    before: Term
    after: Term
    rule: Term

    def always(self, fact: Term) -> Term:
        return Term("forall", fact, self.t, self.first, self.last)


def updates(branch: Branch, index: Term) -> Iterator[Update]:
    """Each known one, in terms of a new index. It is an equation, or says that the next iterate is a minimiser."""
    for statement in known_foralls(branch):
        for conditions, fact in parts_of(instance(statement, index)):
            sides = {"==": fact.args, "minimises": fact.args[:1]}.get(fact.op, ()) if not conditions else ()
            for after in (x for x in sides if x.op in ("vector", "real") and len(x.args) == 1 and index in x.free):
                before = after.with_args(normalised(branch, after.args[0] - 1))
                others = [x for part in fact.args if part is not after for x in part.walk() if x.name == after.name]
                follows = all(x.args and (offset(branch, x.args[0], after.args[0]) or 0) < 0 for x in others)
                if follows and (others or fact.op == "minimises"):
                    yield Update(index, statement.args[2], statement.args[3], before, after, fact)
