"""An evaluator of claim text that shares nothing with the product: Python's parser and mpmath at 120 digits."""

import ast
import operator
import re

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


def _dot(u, v):
    return mp.fsum(a * b for a, b in zip(u, v, strict=True))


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
    "norm": lambda u: mp.sqrt(_dot(u, u)),
}
_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda x, y: _need(_sign(y) != 0) or x / y,
    ast.Pow: _power,
}
_SIGNS = {ast.Lt: {-1}, ast.LtE: {-1, 0}, ast.Eq: {0}, ast.NotEq: {-1, 1}, ast.GtE: {0, 1}, ast.Gt: {1}}


def evaluate(text, point=None):
    """`point` maps names, and elements such as "a[1]", to constant text. Raises NoValue where undefined."""
    values = {name.replace("lambda", "lambda_"): evaluate(str(value)) for name, value in (point or {}).items()}
    source = re.sub(r"\blambda\b", "lambda_", " ".join(text.split()).replace("^", "**"))

    def value(node, names):
        match node:
            case ast.Constant():
                return mp.mpf(ast.get_source_segment(source, node))
            case ast.Name(id=name):
                return {"e": +mp.e, "pi": +mp.pi, **names}[name]
            case ast.List(elts=items):
                return mp.matrix([value(item, names) for item in items])
            case ast.Subscript(value=ast.Name(id=name), slice=index):
                return names.get(f"{name}[{_whole(value(index, names))}]", mp.zero)
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -value(operand, names)
            case ast.BinOp(left=left, op=op, right=right):
                return _OPERATORS[type(op)](value(left, names), value(right, names))
            case ast.Compare(left=left, ops=ops, comparators=rest):
                sides = [value(side, names) for side in (left, *rest)]
                return all(_sign(sides[i] - sides[i + 1]) in _SIGNS[type(op)] for i, op in enumerate(ops))
            case ast.Call(func=ast.Name(id="sum" | "forall" as name), args=[body, index, first, last]):
                indices = range(_whole(value(first, names)), _whole(value(last, names)) + 1)
                parts = [value(body, {**names, index.id: mp.mpf(k)}) for k in indices]
                return all(parts) if name == "forall" else mp.fsum(parts)
            case ast.Call(func=ast.Name(id=name), args=args):
                return _FUNCTIONS[name](*(value(arg, names) for arg in args))
        raise NotImplementedError(ast.dump(node))

    return value(ast.parse(source, mode="eval").body, values)


def truth(text, point):
    """True, False, or None where the statement has no value."""
    try:
        return evaluate(text, point)
    except NoValue:
        return None
