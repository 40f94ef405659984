"""Random formulas, written as a paper would, read back with the value that they were built with."""

import math
import random
from contextlib import suppress
from fractions import Fraction

import pytest

from o2b_ref.claims.translation import translate
from o2b_ref.errors import InputError
from o2b_ref.kernel.limits import Fuel
from o2b_ref.kernel.models import Model
from o2b_ref.kernel.points import Evaluator
from o2b_ref.kernel.terms import Term, lift
from o2b_ref.language.elaborator import Scope, parse
from o2b_ref.language.latex.symbols import TOKENS

NAMES = {
    "x": ["x"],
    "y": ["y", "𝑦"],
    "eta": [r"\eta ", "η"],
    "L_0": ["L_0 ", "L_{0}", "L₀"],
    "z_bar": [r"\bar z ", "z̄"],
}
VALUES = dict(
    zip(NAMES, (Fraction(3, 7), Fraction(-5, 11), Fraction(13, 5), Fraction(17, 19), Fraction(-23, 13)), strict=True)
)
BRACKETS = [("(", ")"), (r"\left(", r"\right)"), (r"\bigl(", r"\bigr)")]
SUM, PRODUCT, ATOM = range(3)


def formula(rng, depth, values):
    """Text, how tightly it binds, and its value as a function of the indices."""

    def part(level=SUM, names=values):
        text, own, value = formula(rng, depth - 1, names)
        return (text if own >= level else text.join(rng.choice(BRACKETS))), value

    if depth == 0 or rng.random() < 0.1:
        name, number = rng.choice(list(values)), rng.randint(1, 12)
        if rng.random() < 0.25:
            return f"{number} ", PRODUCT, lambda point: Fraction(number)
        return rng.choice(NAMES.get(name, [name + " "])), PRODUCT, lambda point: point[name]
    match rng.randrange(11):
        case 0 | 1:
            (a, f), (b, g), sign = part(), part(PRODUCT), rng.choice("+-−")
            return f"{a} {sign} {b}", SUM, lambda point: f(point) + (1 if sign == "+" else -1) * g(point)
        case 2 | 3:
            (a, f), (b, g) = part(PRODUCT), part(PRODUCT)
            between = rng.choice([r" \cdot ", "×"] if b[0].isdigit() or b[0] in r"(\\" else [" ", r"\,", "·"])
            return a + between + b, PRODUCT, lambda point: f(point) * g(point)
        case 4:
            (a, f), (b, g) = part(), part()
            return rf"\{rng.choice(['frac', 'tfrac'])}{{{a}}}{{{b}}}", PRODUCT, lambda point: f(point) / g(point)
        case 5:
            a, f = part(ATOM)
            return a + rng.choice(["^2 ", "^{2}", "²"]), PRODUCT, lambda point: f(point) ** 2
        case 6:
            (a, f), bars = part(), rng.choice([("|", "|"), (r"\left|", r"\right|"), (r"\lvert ", r"\rvert ")])
            return (f"({a})" if "|" in a or "vert" in a else a).join(bars), ATOM, lambda point: abs(f(point))
        case 7:
            (a, f), (b, g) = part(), part()
            return rf"\max\{{{a}, {b}\}}", PRODUCT, lambda point: max(f(point), g(point))
        case 8:
            a, f = part()
            return rf"\lfloor {a} \rfloor ", ATOM, lambda point: Fraction(math.floor(f(point)))
        case 9:
            a, f = part(PRODUCT)
            return f"-{a}", SUM, lambda point: -f(point)
    k = "ijkmp"[depth]
    a, f = part(PRODUCT, {**values, k: None})
    return rf"(\sum_{{{k}=1}}^3 {a})", ATOM, lambda point: sum(f({**point, k: Fraction(i)}) for i in (1, 2, 3))


def read(text):
    table = {"id": "c", "show": f"${text}$", "assume": ["x*y*eta*L_0*z_bar > 0"]}
    return translate(table)[0]["show"]


@pytest.mark.parametrize("seed", range(4))
def test_a_formula_keeps_its_value(seed):
    rng, compared = random.Random(seed), 0
    point = {Term("real", name=name): (lift(value),) for name, value in VALUES.items()}
    for _ in range(150):
        text, _, value = formula(rng, 4, VALUES)
        try:
            expected, core = value(VALUES), read(text)
        except ZeroDivisionError:
            continue
        except InputError as error:
            if "|" not in text or "two readings" not in error.cause:
                raise
            continue
        (found,) = Evaluator(Model(point), 384, Fuel()).coordinates(parse(core, Scope()))
        assert found.low <= expected <= found.high, (text, core)
        compared += 1
    assert compared > 135


def test_any_text_is_read_whole_or_refused():
    rng, accepted = random.Random(0), 0
    spellings = [*TOKENS, *"xyt12T{}()^_+-=" * 12, "²", "₁", r"\left", r"\right", r"\sum_{t=1}^T", "ab", "^*", "_+"]
    for _ in range(6000):
        words = rng.choices(spellings, k=rng.randint(1, 7))
        with suppress(InputError):
            table = translate({"id": "c", "show": "$" + " ".join(words) + "$", "vectors": ["y"], "integers": ["T"]})[0]
            assert all(word in table["show"] for word in words if word in ("x", "y", "t", "1")), words
            accepted += 1
    assert accepted > 200
