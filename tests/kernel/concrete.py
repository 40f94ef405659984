"""Seeded models with concrete functions, sets, norms and matrices, random terms over them, and the oracle's values."""

from contextlib import suppress
from functools import cache
from itertools import product
from random import Random

from o2b_ref.errors import InputError
from o2b_ref.kernel.terms import TRUTH, VECTOR, Term, encode
from o2b_ref.language.elaborator import parse
from o2b_ref.language.printing import show
from o2b_ref.language.scope import Scope, Signature
from tests import oracle

SCOPE = Scope(
    integers=frozenset({"n", "m", "t", "arm"}),
    vectors=frozenset("uvwz"),
    functions={
        "f": Signature(("vector",), "real"),
        "h": Signature(("real",), "real"),
        "F": Signature(("vector",), "vector"),
    },
    sets=frozenset("KC"),
    norms=frozenset("NM"),
    matrices=frozenset("AB"),
    dimension="d",
)


@cache
def read(text):
    """A term of any sort. `fn(...)` is the function itself."""
    if text.startswith("fn(") and ")(" not in text:
        return read(f"differentiable({text})").args[0]
    if text == "space":
        return Term("space")
    with suppress(InputError):
        return parse(text, SCOPE)
    return parse(text, SCOPE, TRUTH)


_FORMS = {
    "f(w)": [
        *("dot(w, w)/2 - coord(w, 1)", "norm(w)", "-dot(w, w)", "max(coord(w, 1), 1 - 2*coord(w, {d}))"),
        *("coord(w, 1)*coord(w, {d})", "2*coord(w, {d}) + 1", "coord(w, 1)^3 - coord(w, {d})"),
    ],
    "h(r)": ["r^2", "abs(r)", "r^3 - r", "max(r, 0)^2", "-r", "2*r + 1", "-(r - 1)^2"],
    "F(w)": ["coord(w, {d})*unit(1) - w", "dot(w, w)*unit({d})"],
    "K": ["ball(unit(1), 1)", "halfspace(unit({d}), unit(1))", "ball(0*unit(1), -2)", "space", "ball(unit({d}), 0)"],
    "C": ["halfspace(unit(1), 0*unit(1))", "ball(-2*unit(1), 3)", "halfspace(0*unit(1), -unit(1) - 2*unit({d}))"],
    "N": ["l1(2)", "linf(1/2)", "l2(3)", "l1(1)"],
    "M": ["linf(1)", "l2(1)", "l1(1/2)"],
    "a[t]": ["t^2 - 2", "(-1)^t", "max(t, 1)"],
    "arm[t]": ["2 - t", "t*t"],
}


class Concrete:
    """The model of one seed. Each list of forms is gone through in turn, and each value is on the oracle's grid."""

    def __init__(self, seed, dimensions=(2, 1, 2), fine=False):
        """With `fine`, an `all` of one variable is also tested close to each point of the grid."""
        draw, self.fine = Random(seed).choice, fine
        d = self.dimension = dimensions[seed % len(dimensions)]
        self.values = {name: [draw(["0", "1", "-1", "1/2", "-1/2", "2"])] for name in "xyc"}
        self.values |= {name: [draw("0123")] for name in "nm"}
        self.values |= {name: [draw(["0", "1", "-2"]) for _ in range(d)] for name in "uv"}
        self.forms = {key: forms[seed % len(forms)].format(d=d) for key, forms in _FORMS.items()}
        for name in "AB":
            cells = product(range(1, d + 1), repeat=2)
            self.forms[name] = " + ".join(f"({draw([0, 1, -1, 2])})*outer(unit({i}), unit({j}))" for i, j in cells)
        texts = {name: f"[{', '.join(value)}]" for name, value in self.values.items()}
        self.texts = texts | self.forms | {"d": str(d), "dim": str(d)}
        self.oracle = oracle.Evaluation(self.texts, SCOPE.vectors, d, SCOPE.integers)

    def __repr__(self):
        return repr(self.texts)

    @property
    def data(self):
        """As a certificate has it."""
        return {
            "dimension": self.dimension,
            "values": [[encode(read(name)), *value] for name, value in self.values.items()],
            "forms": [[encode(read(key)), encode(read(form))] for key, form in self.forms.items()],
        }

    def value(self, term, **bound):
        """The oracle's. Connectives are read from the left, and no further than is needed, as a guard is meant."""
        match term.op, term.args:
            case (("and" | "or"), parts):
                return (all if term.op == "and" else any)(self.value(part, **bound) for part in parts)
            case "if", (condition, consequence):
                return not self.value(condition, **bound) or self.value(consequence, **bound)
            case "not", (part,):
                return not self.value(part, **bound)
            case "==", sides:
                return agree(*(self.value(side, **bound) for side in sides))
            case "all", (body, x):
                points = self.oracle.space.grid(self.dimension if x.sort == VECTOR else 1)
                if self.fine and not bound and body.op != "all":
                    points = [at + step / 64 for at in points for step in points]
                points = [at for at in points if x.op != "int" or oracle.mp.isint(at)]
                return all(self.value(body, **bound | {x.name.replace("'", "_"): at}) for at in points)
        text, self.oracle.vectors = _written(term)
        return self.oracle.of(text, bound)

    def of_text(self, text):
        """The oracle's reading of a text that the product has not touched, or None where that has no value."""
        self.oracle.vectors = SCOPE.vectors
        with suppress(oracle.NoValue):
            return self.oracle.of(text, {})
        return None


@cache
def _written(term):
    def plain(part):
        return Term("implies" if part.op == "if" else part.op, *map(plain, part.args), name=part.name, value=part.value)

    vectors = {part.name.replace("'", "_") for part in term.walk() if part.op == "vector"}
    return show(plain(term)), vectors | {"w"}


def agree(left, right):
    if isinstance(left, bool) or isinstance(right, bool):
        return left is right
    difference = left - right
    return oracle.mp.norm(difference) < 1e-25


_LEAVES = {
    "R": ["x", "y", "c", "n", "d", "2", "(1/2)", "0", "a[n]", "arm[m]"],
    "V": ["u", "v", "u", "v", "unit(1)", "unit(d)"],
    "X": ["A", "B"],
    "K": ["K", "C"],
    "S": ["x <= y", "n > 1", "u == v"],
}
_RULES = {
    "R": [
        *("(R + R)", "(R - R)", "(R*R)", "(R/R)", "dot(V, V)", "dot(V, V)", "norm(V)", "norm(V, 1)", "norm(V, inf)"),
        *("N(V)", "dual(N, V)", "dual(l1(2), V)", "dual(linf(3), V)", "dual(l2(2), V)", "coord(V, n)", "coord(V, 1)"),
        *("f(V)", "h(R)", "indicator(S)", "cases(S, R, R)", "floor(R)", "a[R]", "arm[R]", "sum(R*k, k, 1, n)"),
        *(
            "prod(R + k, k, m, n)",
            "max_over(R*k, k, 1, n)",
            "min_over(a[k] + R, k, 0, m)",
            "floor(max_over(k*R, k, 0, 1))",
        ),
    ],
    "V": [
        *("(V + V)", "(V - V)", "(R*V)", "(V/R)", "(X*V)", "(X*V)", "(X*V)", "proj(K, V)", "proj(K, V)", "F(V)"),
        *("cases(S, V, V)", "sum(k*V, k, 1, n)", "unit(m)"),
    ],
    "X": [
        *("(X + X)", "(X - X)", "(R*X)", "(X/R)", "(X*X)", "(X*X)", "transpose(X)", "transpose(X)", "transpose(X*X)"),
        *("outer(V, V)", "transpose(outer(V, V))", "cases(S, X, X)", "sum(k*X, k, 1, n)"),
    ],
    "K": ["ball(V, R)", "halfspace(V, V)", "space"],
    "S": [
        *("R <= R", "R < R", "R == R", "V == V", "V != V", "V in K", "V in K", "not(S)", "and(S, S)", "or(S, S)"),
        *("implies(S, S)", "exists(k*R > 1, k, 1, n)", "forall(a[k] <= R, k, m, n)"),
    ],
}


def random_text(random, sort, depth):
    """`sort` is R for a number, V a vector, X a matrix, K a set, or S a statement."""
    if not depth or random.random() < 0.15:
        return random.choice(_LEAVES[sort])
    return "".join(random_text(random, x, depth - 1) if x in _RULES else x for x in random.choice(_RULES[sort]))
