"""The constants are those of the claims, and the reference's own problems meet them."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from o2b_ref import reference
from o2b_ref.reference import bounds, enclose
from o2b_ref.reference.exact.vectors import average
from o2b_ref.solvers.certificates.gap import Minorant, entropy_dual_value
from o2b_ref.solvers.simplex import leader
from tests.oracle import evaluate
from tests.solvers.online.problems import exact, floats, label_problems, score_problems
from tests.test_formulas_match_claims import agree, defined, few, positive, proper, right_side

KINDS = [score_problems(loss, kind) for loss in ("hinge", "logistic", "squared") for kind in ("l2", "entropy")]
KINDS += [label_problems(False), label_problems(True)]


@few
@given(positive, positive, positive)
def test_the_euclidean_constants_are_the_claims(lam, row_norm, y):
    point = {"lambda": lam, "R": row_norm, "Y": y}
    gradients = {"multiclass": right_side("structured-row"), "sequence": right_side("structured-sequence")}
    for loss, claim, c, g in [
        ("logistic", "logistic-constants", "log(2)", "R"),
        ("squared", "squared-constants", "Y^2/2", defined("squared-constants", "G")),
        *((loss, "structured-constants", "1", g) for loss, g in gradients.items()),
    ]:
        found = bounds.loss_constants(loss=loss, lam=lam, row_norm=row_norm, target_bound=y if "Y" in c else None)
        assert found.convexity == lam
        assert agree(found.start_bound, c, point)
        assert agree(found.gradient_bound, g, point)
        assert agree(found.radius, right_side("ridge-minimiser").replace("c", f"({c})"), point)
        assert agree(found.radius, defined(claim, "radius"), point)
        assert agree(found.lipschitz, defined(claim, "L").replace("G", f"({g})"), point)
        assert agree(found.loss_bound, right_side(claim).replace("G", f"({g})"), point)
        if loss != "squared":
            plain = bounds.loss_constants(loss=loss, lam=lam, row_norm=row_norm, project=False)
            values = {"lambda": lam, "G": enclose(plain.gradient_bound)[0], "c": enclose(plain.start_bound)[0]}
            assert agree(plain.radius, right_side("pegasos-plain-minimiser").replace("R", "G"), values)
            values["radius"] = enclose(plain.radius)[0]
            assert agree(plain.lipschitz, defined("ridge-guarantee", "L"), values)
            assert agree(
                plain.loss_bound, right_side("ridge-range").replace("M", f"({right_side('ridge-loss')})"), values
            )


@few
@given(positive, positive, positive, proper, st.integers(1, 1000))
def test_the_entropy_constants_are_the_claims(lam, row_norm, y, share, d):
    point = {"lambda": lam, "P": row_norm, "Y": y, "eps": share / d, "d": d}
    for loss, g, m in [
        ("hinge", "P", "1 + P"),
        ("logistic", "P", right_side("logistic-range")),
        ("squared", f"P*({right_side('squared-slope')})", right_side("squared-range")),
    ]:
        found = bounds.entropy_constants(
            loss=loss,
            lam=lam,
            row_norm=row_norm,
            dimension=d,
            min_weight=share / d,
            target_bound=y if "Y" in m else None,
        )
        assert found.convexity == lam
        assert agree(found.lipschitz, right_side("entropy-lipschitz").replace("G", f"({g})"), point)
        assert agree(found.loss_bound, right_side("entropy-range").replace("M", f"({m})"), point)
    regret = bounds.log_regret(kappa=row_norm**2 / lam, steps=d)
    assert agree(regret, right_side("leader-regret"), {"L": row_norm, "nu": lam, "T": d})


@few
@given(positive, positive, positive)
def test_the_floors_are_the_claims(lam, b, g):
    assert agree(bounds.ridge_floor(b, g**2, lam), right_side("ridge-floor"), {"lambda": lam, "b": b, "g": f"[{g}]"})
    slope, eps = np.array([0, float(g), 50 * float(lam)]), 0.125
    w = leader(slope / float(lam), eps)
    mu = Fraction(-1 - np.log(w.max()))
    points = [
        {"a": a, "c": min(a, Fraction(np.log(8) - 1)), "eps": "1/8"} for a in (x / lam + mu for x in exact(slope))
    ]
    claimed = sum(float(evaluate(right_side("entropy-floor"), point)) for point in points) + np.log(3) - mu
    floor = entropy_dual_value(Minorant(float(b), slope, 0), float(lam), eps)
    assert floor == pytest.approx(b + lam * claimed, abs=1e-8)
    assert 0 < b + slope @ w + lam * (w @ np.log(3 * w)) - floor < 1e-8


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS, ids=range(len(KINDS)))
@settings(max_examples=8)
@given(data=st.data())
def test_list_and_the_regret_bound_hold_on_the_iterates(kind, data):
    problem = data.draw(kind)
    model, batches, slack = problem.model, problem.batches.tolist(), Fraction(1, 10**9)
    c, norm = model.constants, reference.L1 if isinstance(model, reference.Entropy) else reference.EUCLIDEAN
    points = [exact(floats(w)) for w in model.run(batches)]
    values = [[model.objective(w, batch) for batch in batches] for w in points]
    assert values[0][0] < c.start_bound + slack
    for w, row in zip(points, values, strict=True):
        assert all(-slack < f < c.loss_bound + slack for f in row)
        assert norm.dual(model.examples.subgradient(w, 0)) < c.gradient_bound + slack
        regret = sum(values[t][t] - f for t, f in enumerate(row))
        assert regret < bounds.log_regret(kappa=c.kappa, steps=len(batches))
    for (w, (f, *_)), (u, (h, *_)) in combinations(zip(points[:4], values, strict=False), 2):
        distance = norm.primal(tuple(a - b for a, b in zip(w, u, strict=True)))
        assert abs(f - h) < c.lipschitz * distance + slack
        assert model.objective(average([w, u]), batches[0]) < (f + h) / 2 - c.convexity / 8 * distance**2 + slack


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (bounds.loss_constants, {"loss": "squared"}, "needs target_bound"),
        (bounds.loss_constants, {"loss": "logistic", "target_bound": 1}, "no other takes it"),
        (bounds.loss_constants, {"loss": "squared", "target_bound": 1, "project": False}, "needs the projection"),
        (bounds.loss_constants, {"loss": "log"}, "must be one of"),
        (bounds.entropy_constants, {"loss": "hinge", "dimension": 4, "min_weight": 0}, "must be positive"),
        (bounds.entropy_constants, {"loss": "hinge", "dimension": 4, "min_weight": "1/4"}, "below 1/4"),
        (bounds.entropy_constants, {"loss": "sequence", "dimension": 4, "min_weight": "1/5"}, "must be one of"),
    ],
)
def test_there_are_no_constants_outside_their_conditions(function, options, message):
    with pytest.raises(reference.InputError, match=message):
        function(lam=1, row_norm=1, **options)


def test_brute_force_refuses_a_long_sequence():
    with pytest.raises(reference.LimitError, match="10,000 labellings"):
        reference.StructuredLoss([[1]] * 20, [1] * 20, lengths=[20])
