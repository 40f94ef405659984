"""The translation for SymPy, which proposes solutions, simplifications and antiderivatives for the kernel to check."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy

from ..kernel.terms import Term, all_of, lift
from .branch import INEQUALITIES
from .clock import uncounted

_MAX_DEGREE = 8  # no clock can stop SymPy, and Gosper's algorithm takes minutes on a high power


class _Translation:
    """Arithmetic and roots go to SymPy as they are. Anything else becomes a symbol, and comes back unchanged."""

    def __init__(self, functions: tuple[str, ...] = ()) -> None:
        self.symbols: dict[Term, Any] = {}
        self.powers: set[Any] = set()  # as written, such as 2^(-k), which is not to come back as 1/2^k
        self.functions = functions  # of "exp" and "log", those that go to SymPy too

    def symbol(self, term: Term) -> Any:
        return self.symbols.setdefault(term, sympy.Symbol(f"{term.name or '~'} {len(self.symbols)}", positive=True))

    def to_sympy(self, term: Term) -> Any:
        if term in self.symbols or term.op not in ("num", "+", "-", "*", "/", "^", "sqrt", *self.functions):
            return self.symbol(term)
        args = [self.to_sympy(arg) for arg in term.args]
        match term.op:
            case "num":
                return sympy.Rational(term.value.numerator, term.value.denominator)
            case "+":
                return sympy.Add(*args)
            case "-":
                return -args[0]
            case "*":
                return sympy.Mul(*args)
            case "exp" | "log":
                return getattr(sympy, term.op)(args[0])
            case "/":
                return args[0] / args[1]
        if term.op == "^" and not args[1].is_number:
            self.powers.add(args[0] ** args[1])
        return sympy.sqrt(args[0]) if term.op == "sqrt" else args[0] ** args[1]

    def to_term(self, value: Any) -> Term:
        if value.is_Symbol:
            return next(term for term, symbol in self.symbols.items() if symbol == value)
        if value is sympy.E or isinstance(value, sympy.exp | sympy.log):
            return Term("exp", lift(1)) if value is sympy.E else Term(value.func.__name__, self.to_term(value.args[0]))
        if value.could_extract_minus_sign() and not value.is_Add:
            return -self.to_term(-value)
        if value.is_Rational:
            return lift(Fraction(value.p, value.q))
        if value.is_Add:
            return Term(
                "+", *map(self.to_term, sorted(value.args, key=lambda x: (x.could_extract_minus_sign(), str(x))))
            )
        # exp(-x) is to stay as it is
        exponentials = {part: sympy.Dummy() for part in value.atoms(sympy.exp) | self.powers}
        restored = {dummy: part for part, dummy in exponentials.items()}
        top, bottom = (part.xreplace(restored) for part in sympy.fraction(value.xreplace(exponentials)))
        if bottom != 1:
            return self.to_term(top) / self.to_term(bottom)
        if value.is_Mul:
            return Term("*", *map(self.to_term, value.as_ordered_factors()))
        if value.is_Pow:
            base = self.to_term(value.base)
            return Term("sqrt", base) if value.exp == sympy.S.Half else base ** self.to_term(value.exp)
        raise NotImplementedError(value)


def solutions(inequality: Term, unknown: Term) -> Iterator[Term]:
    """Candidates for the solution of a linear or quadratic inequality. SymPy finds the roots, and decides no sign."""
    if inequality.op not in INEQUALITIES:
        return
    translation = _Translation()
    x = translation.symbol(unknown)
    gap = sympy.together(translation.to_sympy(inequality.args[0]) - translation.to_sympy(inequality.args[1]))
    try:
        polynomial = sympy.Poly(sympy.numer(gap), x)
        roots = (
            [translation.to_term(root) for root in sympy.solve(polynomial, x, check=False)]
            if polynomial.degree() <= 2
            else []
        )
    except (sympy.PolynomialError, NotImplementedError):
        return
    below = "<=" if "=" in inequality.op else "<"
    for low, high in (roots, roots[::-1]) if len(roots) == 2 else ():
        yield all_of(Term(below, low, unknown), Term(below, unknown, high))
    for root in roots:
        yield Term(below, unknown, root)
        yield Term(below.replace("<", ">"), unknown, root)


def simplifications(expression: Term) -> Iterator[Term]:
    """The equation between an expression and SymPy's simplest form of it."""
    translation = _Translation()
    try:
        yield Term("==", expression, translation.to_term(sympy.simplify(translation.to_sympy(expression))))
    except NotImplementedError:
        return


def _proposal(f: Term, x: Term, operation: Callable[[Any, Any], Any]) -> Term | None:
    if any(part.op == "^" and abs(part.args[1].value) > _MAX_DEGREE for part in f.walk()):
        return None
    translation = _Translation(("exp", "log"))
    symbol, expression = translation.symbol(x), translation.to_sympy(f)
    if any(x in term.free for term in translation.symbols if term != x):
        return None
    try:
        found = operation(expression, symbol)
        return None if found is None else translation.to_term(found)
    except (NotImplementedError, ValueError, sympy.PolynomialError):
        return None


@lru_cache(maxsize=64)
def antiderivative(f: Term, x: Term) -> Term | None:
    """A candidate, in the functions of the claim syntax, for the general values of the parameters."""
    with uncounted():
        from sympy.integrals.manualintegrate import manualintegrate

    def integral(expression: Any, symbol: Any) -> Any:
        found = manualintegrate(sympy.powsimp(expression), symbol)
        return found.replace(
            sympy.Piecewise, lambda *cases: next((e for e, c in cases if c.func is sympy.Ne), cases[-1][0])
        )

    return _proposal(f, x, integral)


@lru_cache(maxsize=64)
def antidifference(f: Term, k: Term) -> Term | None:
    """A candidate for G with G(k) − G(k − 1) = f(k), by Gosper's algorithm."""
    with uncounted():
        from sympy.concrete.gosper import gosper_term

    def total(expression: Any, symbol: Any) -> Any:
        ratio = gosper_term(expression, symbol)
        return None if ratio is None else sympy.Mul(sympy.factor(ratio + 1), expression)

    return _proposal(f, k, total)
