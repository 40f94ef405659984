"""Each bound formula of the reference is the expression in the claim that proves it."""

import re
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from o2b_ref.language.elaborator import parse
from o2b_ref.language.printing import show
from o2b_ref.reference import bounds, enclose
from tests.audit.test_paper import CLAIMS
from tests.oracle import evaluate, mp

positive = st.fractions(Fraction(1, 50), 50, max_denominator=50)
proper = st.fractions(Fraction(1, 50), Fraction(49, 50), max_denominator=50)
steps = st.integers(3, 10**6)
regrets = st.fractions(0, 3, max_denominator=10)
few = settings(max_examples=15)


def right_side(name):
    conclusion = CLAIMS[name].conclusion
    return show((conclusion.args[-1] if conclusion.op == "and" else conclusion).args[1])


def defined(name, text):
    """An expression in the names that a claim defines."""
    return show(parse(text, CLAIMS[name].scope))


def likely_bound(name):
    """The Y of a conclusion P(X <= Y) >= p, in one round or in all, with the name `regret` for the regret."""
    text = re.search(r"<=(.*?)(, n, 1, T\))?\s*\) >=", CLAIMS[name].fields.show, re.DOTALL)[1]
    return defined(name, re.sub(r"Reg\[\w\]", "regret", text))


def agree(number, text, point):
    low = enclose(number)[0]
    return abs(mp.mpf(low.numerator) / low.denominator - evaluate(text, point)) < 1e-50


@few
@given(positive, positive, st.fractions(-3, 50, max_denominator=10), steps, proper)
def test_paper(kappa, b, regret, t, failure):
    point = {"L": 1, "nu": 1 / kappa, "B": b + 1, "regret": regret, "T": t, "failure": failure}
    value = bounds.paper(regret=regret, kappa=kappa, loss_bound=b + 1, steps=t, failure=failure)
    assert agree(value / t, likely_bound("paper"), point)


@few
@given(positive, regrets, steps, proper)
def test_azuma(b, regret, t, failure):
    value = bounds.azuma(regret=regret, loss_bound=b, steps=t, failure=failure)
    assert agree(value, likely_bound("azuma"), {"regret": regret, "B": b, "T": t, "delta": failure})


@few
@given(positive, regrets, proper, proper)
def test_sharp(kappa, regret, a, failure):
    point = {"L": 1, "nu": 1 / kappa, "regret": regret, "r": regret, "a": a, "delta": failure}
    assert agree(bounds.sharp(regret=regret, kappa=kappa, a=a, failure=failure), likely_bound("sharp"), point)
    assert agree(
        bounds.sharp_tuned(regret_bound=regret, kappa=kappa, failure=failure), likely_bound("sharp-tuned"), point
    )
    best = bounds.sharp_parameter(regret_bound=regret, kappa=kappa, failure=failure)
    assert agree(best, defined("sharp-tuned", "a"), point)


@few
@given(positive, positive, steps)
def test_regret_and_pegasos_constants(lam, row_norm, t):
    point = {"lambda": lam, "R": row_norm, "T": t}
    for project, name in ((True, "pegasos-projected"), (False, "pegasos-plain")):
        constants = bounds.pegasos_constants(lam=lam, row_norm=row_norm, project=project)
        assert agree(constants.radius, right_side(f"{name}-minimiser"), point)
        for value, claim, letter in ((constants.lipschitz, "lipschitz", "L"), (constants.loss_bound, "range", "B")):
            assert agree(value, right_side(f"{name}-{claim}"), point)
            assert agree(value, defined(name, letter), point)
        assert agree(bounds.log_regret(kappa=constants.kappa, steps=t), defined(name, "r"), point)
    value = bounds.log_regret(kappa=row_norm**2 / lam, steps=t)
    assert agree(value, right_side("log-regret"), {"L": row_norm, "nu": lam, "T": t})


@few
@given(positive, proper, proper)
def test_observed(scale, rho, failure):
    """One round in two dimensions, where the summand's coefficients are the sums themselves."""
    lam, w, g = 40 + scale, (Fraction(1, 2), Fraction(-1, 3)), (Fraction(1, 4), Fraction(1, 2))
    theta, q = bounds.observed_parameters(rho=rho, gradient_bound=2, diameter=3)
    assert theta == rho / 6
    assert agree(q / theta, defined("observed-exp", "k"), {"rho": rho})
    point = {"lambda": lam, "q": enclose(q)[0], "w": "[1/2, -1/3]", "g": "[1/4, 1/2]"}
    constant, linear, quadratic = CLAIMS["observed-summand"].conclusion.args[1].args
    coefficients = {"A": constant, "v": linear.args[0].args[0], "C": quadratic.args[0].args[0]}
    supremum = right_side("observed-supremum")
    for name, term in coefficients.items():
        supremum = supremum.replace(name, f"({show(term)})")
    sums = bounds.RunningSums.of([w], [g])
    value = bounds.observed_at(sums, lam=lam, gradient_bound=2, diameter=3, rho=rho, failure=failure)
    assert agree(value, f"{supremum} + log({1 / failure})/({theta})", point)
