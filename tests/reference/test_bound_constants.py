"""The constants of LIST, worked by hand, and each of their conditions at its boundary."""

from fractions import Fraction as Q

import pytest

from o2b_ref.reference import InputError, bounds, log, sqrt

HAIR = Q(1, 10**30)
RIDGE = {"loss": "hinge", "lam": Q(1, 25), "row_norm": 3}
ENTROPY = {"loss": "hinge", "lam": 5, "row_norm": 3, "dimension": 4, "min_weight": Q(1, 7)}


def listed(c):
    return [float(x) for x in (c.radius, c.gradient_bound, c.lipschitz, c.convexity, c.loss_bound, c.start_bound)]


@pytest.mark.parametrize(
    ("options", "radius", "gradient", "loss_bound", "start"),
    [
        ({}, 5, 3, 16.5, 1),
        ({"project": False}, 75, 3, 338.5, 1),
        ({"loss": "logistic"}, 5 * sqrt(log(2)), 3, 3 * log(2) / 2 + 15 * sqrt(log(2)), log(2)),
        ({"loss": "squared", "target_bound": sqrt(18)}, 15, 135 + 3 * sqrt(18), 1026 + 45 * sqrt(18), 9),
        ({"loss": "multiclass"}, 5, sqrt(18), Q(3, 2) + 5 * sqrt(18), 1),
        ({"loss": "sequence"}, 5, sqrt(20), Q(3, 2) + 5 * sqrt(20), 1),
    ],
)
def test_the_euclidean_constants(options, radius, gradient, loss_bound, start):
    found, lipschitz = bounds.loss_constants(**RIDGE | options), float(radius) / 25 + float(gradient)
    expected = [float(x) for x in (radius, gradient, lipschitz, 0.04, loss_bound, start)]
    assert listed(found) == pytest.approx(expected, rel=1e-14)
    assert float(found.kappa) == pytest.approx(25 * lipschitz**2, rel=1e-14)


@pytest.mark.parametrize(
    ("options", "gradient", "ceiling"),
    [({}, 3, 4), ({"loss": "logistic"}, 3, 3 + log(2)), ({"loss": "squared", "target_bound": 7}, 30, 50)],
)
def test_the_entropy_constants(options, gradient, ceiling):
    expected = [float(x) for x in (1, gradient, 5 + 5 * log(7) + gradient, 5, 5 * log(4) + ceiling, ceiling)]
    assert listed(bounds.entropy_constants(**ENTROPY | options)) == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize(
    ("formula", "arguments", "name", "allowed", "refused"),
    [
        (bounds.loss_constants, RIDGE, "lam", HAIR, 0),
        (bounds.loss_constants, RIDGE, "row_norm", 0, -HAIR),
        (bounds.loss_constants, RIDGE, "loss", "sequence", "log"),
        (bounds.loss_constants, RIDGE, "target_bound", None, 1),
        (bounds.loss_constants, RIDGE | {"loss": "squared"}, "target_bound", 0, -HAIR),
        (bounds.loss_constants, RIDGE | {"loss": "squared"}, "target_bound", 1, None),
        (bounds.loss_constants, RIDGE | {"loss": "squared", "target_bound": 1}, "project", True, False),
        (bounds.entropy_constants, ENTROPY, "lam", HAIR, 0),
        (bounds.entropy_constants, ENTROPY, "loss", "logistic", "multiclass"),
        (bounds.entropy_constants, ENTROPY, "min_weight", HAIR, 0),
        (bounds.entropy_constants, ENTROPY, "min_weight", Q(1, 4) - HAIR, Q(1, 4)),
        (bounds.entropy_constants, ENTROPY, "dimension", 1, 0),
    ],
    ids=lambda value: getattr(value, "__name__", value if isinstance(value, str) else ""),
)
def test_a_condition_of_the_constants_is_tested_at_its_boundary(formula, arguments, name, allowed, refused):
    formula(**arguments | {name: allowed})
    with pytest.raises(InputError, match=name):
        formula(**arguments | {name: refused})
