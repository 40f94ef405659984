"""The oracle for claims about probability: it reads their text over a small space, and shares nothing with the product.

Each outcome is an `oracle.Evaluation` of its own, and a mean asks them all. A bound variable or a parameter is a value,
so it stays as it is under a mean.
"""

import ast
import re
from itertools import product

from .oracle import Evaluation, NoValue, _sign, _whole, mp


class FiniteSpace:
    """Outcomes 1, 2, …, with the texts of their probabilities.

    `filtration` has the partition at each time when it changes, and before the first nothing is known. `fixed` is a
    point as `oracle` takes it, and `random` is one with a list of texts for each name. `claim` has the declarations.
    """

    def __init__(self, probabilities, filtration, fixed, random, claim, dimension=None):
        self.filtration = filtration
        self.outcomes = [
            _Outcome(self, k + 1, fixed | {name: texts[k] for name, texts in random.items()}, claim, dimension)
            for k in range(len(probabilities))
        ]
        self.chances = [self.outcomes[0].of(str(text), {}) for text in probabilities]
        assert min(self.chances) > 0
        assert _sign(sum(self.chances) - 1) == 0

    @classmethod
    def of_counterexample(cls, example, claim):
        """As a report prints it. That leaves out a time on which nothing depends, so any will do."""
        times = {name: "7" for name in claim.get("integers", ()) if name not in claim["random"]}
        space = example.space
        filtration = {each.time: each.groups for each in space.filtration or ()}
        dimension = example.point.get(claim.get("dimension", "dimension"))
        return cls(
            space.probabilities, filtration, times | example.point, space.values, claim, dimension and int(dimension)
        )

    def values(self, text):
        """At each outcome, with None where there is no value."""
        return [outcome.value_or_none(text) for outcome in self.outcomes]

    def truth(self, text):
        """Whether a statement holds at every outcome, or None if it has no value at one."""
        truths = self.values(text)
        return None if None in truths else all(truths)

    def groups(self, time):
        """For each outcome, the number of its group in the partition at that time."""
        earlier = [each for each in self.filtration if each <= time]
        partition = self.filtration[max(earlier)] if earlier else [[each.number for each in self.outcomes]]
        return [next(n for n, group in enumerate(partition) if each.number in group) for each in self.outcomes]

    def chance(self, event):
        return mp.fsum(p for p, happens in zip(self.chances, event, strict=True) if happens)

    def mean(self, values, event):
        terms = [p * x for p, x, happens in zip(self.chances, values, event, strict=True) if happens]
        return sum(terms[1:], terms[0]) / self.chance(event)

    def independent(self, *variables):
        """Each choice of values has the product of their probabilities."""
        for events in product(*map(_level_sets, variables)):
            together = [all(event[k] for event in events) for k in range(len(self.outcomes))]
            if _sign(self.chance(together) - mp.fprod(map(self.chance, events))):
                return False
        return True


def _takes(values, value):
    return tuple(_sign(x - value) == 0 for x in values)


def _level_sets(values):
    return {_takes(values, value) for value in values}


class _Outcome(Evaluation):
    def __init__(self, whole, number, point, claim, dimension):
        self.whole, self.number = whole, number
        super().__init__(point, claim.get("vectors", ()), dimension, claim.get("integers", ()))
        for key, text in claim.get("define", {}).items():
            name, *variables = re.fullmatch(r"(\w+)(?:\[(.*)\])?(?:\((.*)\))?", key).groups("")
            self.forms[name] = *(re.findall(r"\w+", each) for each in variables), text

    def value_or_none(self, text):
        try:
            return self.of(text, {})
        except NoValue:
            return None

    def _value(self, node, names, source):
        space = self.whole

        def everywhere(part, **more):
            return [outcome._value(part, names | more, source) for outcome in space.outcomes]

        def whole(part):
            return _whole(self._value(part, names, source))

        match (node.func.id, node.args) if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None:
            case (("E" | "Var" | "P") as word, [x, *time]):
                groups = space.groups(whole(*time)) if time else [0] * len(space.outcomes)
                values, alike = everywhere(x), _takes(groups, groups[self.number - 1])
                mean = space.mean(list(map(mp.mpf, values)) if word == "P" else values, alike)
                return space.mean([v * v for v in values], alike) - mean * mean if word == "Var" else mean
            case "known", [x, time]:
                values, groups = everywhere(x), space.groups(whole(time))
                return all(_sign(v - values[groups.index(n)]) == 0 for v, n in zip(values, groups, strict=True))
            case "independent", [x, ast.Call(func=ast.Name(id="past"), args=[time])]:
                return space.independent(everywhere(x), space.groups(whole(time)))
            case "independent", [x, y]:
                return space.independent(everywhere(x), everywhere(y))
            case "independent", [x, index, first, last]:
                indices = range(whole(first), whole(last) + 1)
                return space.independent(*(everywhere(x, **{index.id: mp.mpf(k)}) for k in indices))
            case "same_law", [x, y]:
                xs, ys = everywhere(x), everywhere(y)
                return not any(_sign(space.chance(_takes(xs, v)) - space.chance(_takes(ys, v))) for v in xs + ys)
        return super()._value(node, names, source)
