"""Seeded probability spaces with a filtration and a value for each name, and random texts over those names."""

from fractions import Fraction
from functools import cache, cached_property
from itertools import groupby, pairwise, product
from math import prod
from random import Random

import pytest

from o2b_ref.claims.declarations import read_scope
from o2b_ref.claims.fields import ClaimFields
from o2b_ref.kernel.terms import Term, encode, lift
from o2b_ref.language.elaborator import parse_value
from tests.probability_oracle import FiniteSpace

DECLARED = {
    "integers": ["n", "s", "t", "k", "J"],
    "vectors": ["u", "G", "H"],
    "functions": {"h": "real -> real", "loss": "real -> real"},
    "random": ["X", "Y", "Z", "J", "G", "H", "x", "loss"],
    "define": {
        "W": "X*Y - c",
        "risk(r)": "E(loss(r))",
        "tail(r)": "P(X > r, t)",
        "apart(r)": "independent(r*X, Y)",
        "mean[k]": "E(x[k])",
        "seen[k]": "E(Y, k)",
    },
}
SCOPE = read_scope(ClaimFields(id="scope", show="1 < 2", **DECLARED), lambda _: None)
INDICES = range(4)  # of x and a, which are 0 at any other


def seeds(count):
    """The first is in the quick tier."""
    return [0, *(pytest.param(seed, marks=pytest.mark.slow, id=f"further_seed_{seed}") for seed in range(1, count))]


@cache
def read(text):
    """A term or a statement at the outcome ω, or a function of one variable."""
    _, variables, body = parse_value(text, SCOPE)
    return Term("fn", body, *variables) if variables else body


class DrawnSpace:
    """The outcomes are tosses of a few coins, which are shown in turn, and each random name depends on some of them.

    The coins are mostly independent, so that `known`, `independent` and `same_law` are often true. With `nulls`, some
    outcomes have probability 0. A vector is a pair, and so is a function: its coefficients of r² and r.
    """

    def __init__(self, seed, coins=(2, 2, 1, 2, 3), nulls=False):
        self.random = random = Random(seed)
        self.coins = range(coins[seed % len(coins)])
        self.tosses = list(product((0, 1), repeat=len(self.coins)))
        odds = [random.choice([(1, 1), (1, 1), (1, 2), (3, 1)]) for _ in self.coins]
        weights = [prod(each[side] for each, side in zip(odds, toss, strict=True)) for toss in self.tosses]
        if random.random() < 0.2:
            weights = [random.randint(1, 3) for _ in weights]
        if nulls:
            lost = random.choice([[t[-1] for t in self.tosses], [t[0] for t in self.tosses], map(all, self.tosses)])
            weights = [0 if is_lost else weight for weight, is_lost in zip(weights, lost, strict=True)]
        self.chances = [Fraction(weight, sum(weights)) for weight in weights]
        self.times = sorted(random.randint(0, 3) for _ in self.coins)  # when each coin is shown
        self.fixed = {name: random.randint(0, 3) for name in "nstk"}
        self.fixed |= {"c": self._number(), "u": self._pair(), "h": self._pair()}
        self.fixed |= {("a", i): self._number() for i in INDICES}
        self.tables = {name: self._table(self._number) for name in ("X", "Y", "Z", *(("x", i) for i in INDICES))}
        self.tables |= {name: self._table(self._pair) for name in ("G", "H", "loss")}
        self.tables["J"] = self._table(lambda: random.randint(0, 2))
        if random.random() < 0.3:
            self.tables["Y"], self.tables["H"] = self.tables["X"][::-1], self.tables["G"][::-1]
        if len(self.coins) > 1 and random.random() < 0.3:  # with fair coins, independent in pairs only
            for i, (first, second) in enumerate([(1, 0), (0, 1), (1, 1)], 1):
                self.tables["x", i] = [(first * toss[0] + second * toss[1]) % 2 for toss in self.tosses]

    def _number(self):
        return Fraction(self.random.choice(["0", "1", "1", "2", "-1", "1/2"]))

    def _pair(self):
        return self.random.randint(-1, 2), self.random.randint(-1, 1)

    def _table(self, draw):
        seen = self.random.sample(self.coins, self.random.choice([1, 1, len(self.coins)]))
        values = {sides: draw() for sides in product((0, 1), repeat=len(seen))}
        return [values[tuple(toss[coin] for coin in seen)] for toss in self.tosses]

    def __repr__(self):
        return repr((self.chances, self.times, self.fixed, self.tables))

    def shown(self, outcome, time):
        """The coins that are known at a time. The outcomes are counted from 0."""
        return self.tosses[outcome][: sum(each <= time for each in self.times)]

    @cached_property
    def oracle(self):
        def partition(time):
            groups = groupby(range(len(self.tosses)), lambda k: self.shown(k, time))
            return [[k + 1 for k in group] for _, group in groups]

        fixed = {_key(name): _text(name, value) for name, value in self.fixed.items()}
        random = {_key(name): [_text(name, value) for value in table] for name, table in self.tables.items()}
        return FiniteSpace(self.chances, {time: partition(time) for time in self.times}, fixed, random, DECLARED, 2)

    @cached_property
    def data(self):
        """As a certificate has it."""
        values = [(read(_key(name)), value) for name, value in self.fixed.items() if name != "h"]
        for name, table in self.tables.items():
            key = read(_key(name))
            values += [(key.with_args(*key.args[:-1], lift(k)), x) for k, x in enumerate(table, 1) if name != "loss"]
        losses = " + ".join(f"indicator(k == {k})*({_text('h', x)})" for k, x in enumerate(self.tables["loss"], 1))
        loss = Term("call", Term("function", read("k"), name="loss"), read("r"))
        forms = [(read("h(r)"), read(_text("h", self.fixed["h"]))), (loss, read(losses))]
        first_apart = ([a == b for a, b in zip(*pair, strict=True)].index(False) for pair in pairwise(self.tosses))
        return {
            "dimension": 2,
            "values": [[encode(key), *map(str, x if isinstance(x, tuple) else [x])] for key, x in values],
            "forms": [list(map(encode, pair)) for pair in forms],
            "probabilities": list(map(str, self.chances)),
            "splits": [str(self.times[coin]) for coin in first_apart],
        }


def _key(name):
    return f"{name}(r)" if name in ("h", "loss") else name if isinstance(name, str) else "{}[{}]".format(*name)


def _text(name, value):
    if name in ("h", "loss"):
        return "({})*r^2 + ({})*r".format(*value)
    return str(list(value) if isinstance(value, tuple) else value)


_LEAVES = {
    "r": ["X", "Y", "Z", "X", "Y", "J", "W", "c", "2", "x[1]", "x[n]", "x[J]", "a[J]"],
    "v": ["G", "H", "G", "u"],
    "s": ["X <= Y", "Z > 0", "J == 1", "G == H"],
    "t": ["t", "s", "t", "0", "1", "(t + 1)", "(t - 1)"],
}
_RULES = {
    "r": [
        *("(@r + @r)", "(@r - @r)", "(@r*@r)", "(@r)^2", "abs(@r)", "max(@r, 0)", "dot(@v, @v)", "indicator(@s)"),
        *("E(@r)", "E(@r, @t)", "E(@r, @t)", "Var(@r)", "Var(@r, @t)", "P(@s)", "P(@s, @t)", "cases(@s, @r, @r)"),
        *("h(@r)", "loss(@r)", "risk(@r)", "tail(@r)", "mean[J]", "seen[J]", "sum(x[k]*@r, k, 1, J)"),
        *("sum(E(x[t]*@r, t), t, 0, 1)", "sum(@r*J, J, 1, 2)"),
    ],
    "v": ["(@v + @v)", "(@r*@v)", "E(@v)", "E(@v, @t)"],
    "s": [
        *("@r <= @r", "@r == @r", "@v == @v", "not(@s)", "or(@s, @s)", "implies(@s, @s)", "apart(@r)"),
        *("known(@r, @t)", "known(@v, @t)", "independent(@r, @r)", "independent(@v, @r)", "same_law(@r, @r)"),
        *("same_law(@v, @v)", "independent(@r, past(@t))", "independent(x[k], k, 1, 3)"),
        *("independent(x[k]*@r, k, s, t)", "independent(x[t]*@v, t, 1, t)", "exists(x[k] > @r, k, 1, J)"),
    ],
}
_PARTIAL = {"r": ["(@r/@r)", "(1/X)", "x[X]", "sum(1, k, 1, Y)"], "t": ["(t/2)", "c", "(1/s)", "E(J)"]}


def random_text(random, sort, depth, partial=False):
    """`sort` is r for a number, v a vector, s a statement or t a time. With `partial` it may have no value."""
    if partial and sort in _PARTIAL and random.random() < 0.15:
        pattern = random.choice(_PARTIAL[sort])
    else:
        pattern = random.choice(_RULES[sort] if depth > 0 and sort in _RULES else _LEAVES[sort])
    first, *holes = pattern.split("@")
    return first + "".join(random_text(random, x[0], depth - random.randint(1, 2), partial) + x[1:] for x in holes)
