"""An evaluator of claim text that shares nothing with the product: Python's parser and mpmath at 120 digits.

A vector of one coordinate is a number here, and 0 is also the zero vector. A statement about all values is tested on a
small grid, and so is a supremum: that finds faults, and proves nothing.
"""

import ast
import operator
import re
from functools import lru_cache
from itertools import product

import mpmath

mp = mpmath.mp.clone()
mp.dps = 120
_TIE = mp.mpf(10) ** -90


class NoValue(Exception):
    pass


def _sign(x):
    size = mp.norm(x) if isinstance(x, mp.matrix) else x
    return 0 if abs(size) < _TIE else mp.sign(size)


def _need(condition):
    if not condition:
        raise NoValue


def _whole(x):
    _need(_sign(x - mp.nint(x)) == 0)
    return int(mp.nint(x))


def _power(x, y):
    if _sign(x) == 0:
        _need(_sign(y) >= 0)
        return mp.mpf(_sign(y) == 0)
    return x**y if x > 0 else x ** _whole(y)


def _entries(u):
    return list(u) if isinstance(u, mp.matrix) else [u]


def _vector(entries):
    return mp.matrix(entries) if len(entries) > 1 else entries[0]


def _dot(u, v):
    if _sign(u) == 0 or _sign(v) == 0:
        return mp.zero
    return mp.fsum(a * b for a, b in zip(_entries(u), _entries(v), strict=True))


def _norm(u, p=2):
    return mp.norm(mp.matrix(_entries(u)), p)


def _transpose(matrix):
    return matrix.T if isinstance(matrix, mp.matrix) else matrix


# A set is its projection.


def _ball(centre, radius):
    return lambda y: y if _norm(y - centre) <= abs(radius) else centre + abs(radius) * (y - centre) / _norm(y - centre)


def _halfspace(point, normal):
    return lambda y: y if _dot(normal, y - point) <= 0 else y - normal * _dot(normal, y - point) / _dot(normal, normal)


def _space(y):
    return y


def _contains(region, x):
    return _sign(region(x) - x) == 0


def _at_most(a, b):
    return a - b < mp.mpf(10) ** -30


class _Space:
    """What depends on the dimension. A function's `width` is the number of coordinates of its argument."""

    def __init__(self, dimension):
        self.dimension = dimension

    def unit(self, i):
        _need(1 <= _whole(i) <= self.dimension)
        return _vector([mp.mpf(k == _whole(i)) for k in range(1, self.dimension + 1)])

    def coord(self, x, i):
        return _dot(x, self.unit(i))

    @staticmethod
    def grid(width, region=_space):
        line = (0, 1, -1, 0.5, -0.5, 2, -3, 9) if width == 1 else (0, 1, -2)
        return [region(_vector(list(map(mp.mpf, point)))) for point in product(line, repeat=width)]

    def sup(self, f, region=_space):
        top = max(map(f, self.grid(f.width, region)))
        _need(all(f(region(10**6 * x)) < top + 100 for x in self.grid(f.width)))
        return top

    def inf(self, f, region=_space):
        return -self.sup(_function(lambda x: -f(x), f.width), region)

    @staticmethod
    def grad(f, x):
        step, slopes = mp.mpf(10) ** -55, []
        for i in range(f.width):
            move = step * _vector([mp.mpf(k == i) for k in range(f.width)])
            right, left = (f(x + move) - f(x)) / step, (f(x) - f(x - move)) / step
            _need(abs(right - left) < mp.sqrt(step))
            slopes.append(mp.nint((right + left) / 2 * 10**45) / 10**45)
        return _vector(slopes)

    def differentiable_at(self, f, x):
        try:
            return self.grad(f, x) is not None
        except NoValue:
            return False

    def dual(self, norm, g):
        """The unit ball of each norm that a model can have is farthest along g, an axis or a diagonal."""
        corners = (_vector(list(map(mp.mpf, signs))) for signs in product((0, 1, -1), repeat=self.dimension))
        return max(_dot(g, x) / norm(x) for x in (g, *corners) if _sign(x))

    def _pairs(self, f, options):
        region = next((each for each in options if not hasattr(each, "width")), _space)
        norm = next((each for each in options if hasattr(each, "width")), _norm)
        return product(self.grid(f.width, region), repeat=2), norm

    def strongly_convex(self, f, mu, *options):
        pairs, norm = self._pairs(f, options)
        return all(_at_most(f((x + y) / 2), (f(x) + f(y)) / 2 - mu * norm(x - y) ** 2 / 8) for x, y in pairs)

    def convex(self, f, *options):
        return self.strongly_convex(f, 0, *options)

    def concave(self, f, *options):
        return self.convex(_function(lambda x: -f(x), f.width), *options)

    def lipschitz(self, f, constant, *options):
        pairs, norm = self._pairs(f, options)
        return all(_at_most(abs(f(x) - f(y)), constant * norm(x - y)) for x, y in pairs)

    def differentiable(self, f):
        return all(self.differentiable_at(f, x) for x in self.grid(f.width))

    def smooth(self, f, constant, norm=_norm):
        if not self.differentiable(f):
            return False
        size = _norm if norm is _norm else lambda g: self.dual(norm, g)
        pairs = product([(x, self.grad(f, x)) for x in self.grid(f.width)], repeat=2)
        return all(_at_most(size(g - h), constant * norm(x - y)) for (x, g), (y, h) in pairs)

    def subgradient(self, g, f, p, region=_space):
        points = [*self.grid(f.width, region), *(region(p + step / 64) for step in self.grid(f.width))]
        return _contains(region, p) and all(_at_most(f(p) + _dot(g, y - p), f(y)) for y in points)

    def minimises(self, p, f, region=_space):
        return self.subgradient(mp.zero, f, p, region)

    @staticmethod
    def symmetric(matrix):
        return _sign(matrix - _transpose(matrix)) == 0

    def psd(self, matrix):
        square = matrix if isinstance(matrix, mp.matrix) else mp.matrix([matrix])
        return self.symmetric(matrix) and _at_most(0, min(mp.eigsy(square, eigvals_only=True)))


def _function(rule, width):
    def function(*arguments):
        return rule(*arguments)

    function.width = width
    return function


_NORMS = {"l1": 1, "l2": 2, "linf": mp.inf}
_FUNCTIONS = {
    "sqrt": lambda x: _need(_sign(x) >= 0) or mp.sqrt(x * _sign(x)),
    "log": lambda x: _need(_sign(x) > 0) or mp.log(x),
    "exp": mp.exp,
    "abs": abs,
    "max": max,
    "min": min,
    "floor": lambda x: mp.floor(x + _TIE),
    "ceil": lambda x: mp.ceil(x - _TIE),
    "dot": _dot,
    "norm": _norm,
    "and_": lambda *parts: all(parts),
    "or_": lambda *parts: any(parts),
    "not_": operator.not_,
    "indicator": mp.mpf,
    "transpose": _transpose,
    "outer": lambda u, v: u * _transpose(v),
    "ball": _ball,
    "halfspace": _halfspace,
    "interval": lambda low, high: lambda y: max(low, min(high, y)),
    "proj": lambda region, y: region(y),
    **{name: lambda c, p=p: _function(lambda x: c * _norm(x, p), None) for name, p in _NORMS.items()},
}
_FOLDS = {
    "sum": lambda parts: sum(parts, mp.zero),
    "prod": mp.fprod,
    "max_over": lambda parts: _need(parts) or max(parts),
    "min_over": lambda parts: _need(parts) or min(parts),
    "forall": all,
    "exists": any,
}
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda x, y: _need(_sign(y) != 0) or x / y,
    ast.Pow: _power,
}
_SIGNS = {ast.Lt: {-1}, ast.LtE: {-1, 0}, ast.Eq: {0}, ast.NotEq: {-1, 1}, ast.GtE: {0, 1}, ast.Gt: {1}}


def _python(text):
    text = re.sub(r" for each other \w+", "", text)
    text = re.sub(r"the interval [(\[](.*)[)\]]", r"interval(\1)", text.replace("the whole space", "space"))
    text = re.sub(r"\blambda\b|\b(?:and|or|not)(?=\()", r"\g<0>_", " ".join(text.split()))
    return text.replace("^", "**").replace("'", "_")


@lru_cache(maxsize=4096)
def _parsed(text):
    source = _python(text)
    return ast.parse(source, mode="eval").body, source


class Evaluation:
    """The values of formulas at one point."""

    def __init__(self, point, vectors, dimension, integers):
        self.vectors, self.integers, self.forms, self.values = vectors, integers, {}, {}
        lists = (ast.parse(_python(str(text)), mode="eval").body for text in point.values())
        lengths = [len(node.elts) for node in lists if isinstance(node, ast.List)]
        self.space = _Space(dimension or max(lengths, default=1))
        for key, text in point.items():
            name = _python(key)
            if re.fullmatch(r"\w+(\[[-\d, ]+\])?", name):
                self.values[name.replace(" ", "")] = self.of(str(text), {})
            else:
                name, indices, parameters = re.fullmatch(r"(\w+)(?:\[(.*)\])?(?:\((.*)\))?", name).groups("")
                self.forms[name] = re.findall(r"\w+", indices), re.findall(r"\w+", parameters), str(text)

    def of(self, text, names):
        tree, source = _parsed(text)
        return self._value(tree, names, source)

    def _named(self, name, indices):
        key = f"{name}[{','.join(map(str, indices))}]" if indices else name
        if name not in self.forms or key in self.values:
            constants = {"e": +mp.e, "pi": +mp.pi, "inf": mp.inf, "space": _space}
            return self.values.get(key, mp.zero) if indices else (constants | self.values)[key]
        letters, parameters, text = self.forms[name]
        names = dict(zip(letters, map(mp.mpf, indices), strict=True))
        if not parameters:
            return self.of(text, names)
        width = self._width(parameters[0])
        return _function(lambda *xs: self.of(text, names | dict(zip(parameters, xs, strict=True))), width)

    def _width(self, variable):
        return self.space.dimension if variable in self.vectors else 1

    def _samples(self, variable):
        return [x for x in self.space.grid(self._width(variable)) if variable not in self.integers or mp.isint(x)]

    def _value(self, node, names, source):
        def value(part, **more):
            return self._value(part, names | more, source)

        def function(body, x):
            return _function(lambda argument: value(body, **{x.id: argument}), self._width(x.id))

        match node:
            case ast.Constant():
                return mp.mpf(source[node.col_offset : node.end_col_offset] if source.isascii() else str(node.value))
            case ast.Name(id=name):
                return names[name] if name in names else self._named(name, [])
            case ast.List(elts=items):
                return _vector(
                    [_entries(value(x)) if items[1:] and isinstance(x, ast.List) else value(x) for x in items]
                )
            case ast.Subscript(value=ast.Name(id=name), slice=index):
                return self._named(name, [_whole(value(each)) for each in getattr(index, "elts", [index])])
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -value(operand)
            case ast.BoolOp(op=op, values=parts):
                return (all if isinstance(op, ast.And) else any)([value(part) for part in parts])
            case ast.BinOp(left=left, op=op, right=right):
                return _OPERATORS[type(op)](value(left), value(right))
            case ast.Compare(left=left, ops=[ast.In()], comparators=[region]):
                return _contains(value(region), value(left))
            case ast.Compare(left=left, ops=ops, comparators=rest):
                sides = [value(side) for side in (left, *rest)]
                return all(_sign(sides[i] - sides[i + 1]) in _SIGNS[type(op)] for i, op in enumerate(ops))
            case ast.Call(func=ast.Name(id=name), args=[body, index, first, last]) if name in _FOLDS:
                indices = range(_whole(value(first)), _whole(value(last)) + 1)
                return _FOLDS[name]([value(body, **{index.id: mp.mpf(k)}) for k in indices])
            case ast.Call(func=ast.Name(id="implies"), args=[condition, consequence]):
                return not value(condition) or value(consequence)
            case ast.Call(func=ast.Name(id="cases"), args=[test, first, second]):
                return value(first if value(test) else second)
            case ast.Call(func=ast.Name(id="fn"), args=[body, x]):
                return function(body, x)
            case ast.Call(func=ast.Name(id="fn"), args=[body, *xs]):
                return lambda *arguments: value(body, **{x.id: at for x, at in zip(xs, arguments, strict=True)})
            case ast.Call(func=ast.Name(id="sup" | "inf" as name), args=[body, x, *region]):
                if x.id in self.integers:
                    return getattr(self.space, name)(function(body, x), mp.floor)
                return getattr(self.space, name)(function(body, x), *map(value, region))
            case ast.Call(func=ast.Name(id="all"), args=[body, *xs]):
                points = product(*(self._samples(x.id) for x in xs))
                return False not in [
                    value(body, **{x.id: at for x, at in zip(xs, each, strict=True)}) for each in points
                ]
            case ast.Call(func=ast.Name(id=name), args=args) if name not in {*self.forms, *self.values}:
                return (_FUNCTIONS.get(name) or getattr(self.space, name))(*map(value, args))
            case ast.Call(func=head, args=args):
                return value(head)(*map(value, args))
        raise NotImplementedError(ast.dump(node))


def evaluate(text, point=None, vectors=(), dimension=None, integers=()):
    """`point` maps names, elements such as "a[1]" and patterns such as "f[t](x)" to text, as a counterexample does.

    `vectors` and `integers` give the sorts of bound variables and parameters. Raises NoValue where undefined.
    """
    return Evaluation(point or {}, vectors, dimension, integers).of(text, {})


def truth(text, point, *sorts):
    """True, False, or None where the statement has no value."""
    try:
        return evaluate(text, point, *sorts)
    except NoValue:
        return None
