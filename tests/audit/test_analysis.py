"""The methods for exp, log, roots, abs and max give certificates that verify, and prove no near miss."""

from pathlib import Path

import numpy as np
import pytest

from o2b_ref.kernel.terms import Term
from o2b_ref.search.branch import branch_of
from o2b_ref.search.point_cloud import PointCloud
from tests.helpers import by_id, claim, o2b, outcome

CLAIMS = Path(__file__).with_name("analysis.toml")
X, Y = Term("real", name="x"), Term("real", name="y")


@pytest.mark.slow
def test_every_method_gives_a_certificate_that_verifies(tmp_path):
    run = o2b("audit", CLAIMS, "--strict", "--json", "--timeout", "60", "--certificates", tmp_path)
    assert [name for name, entry in by_id(run).items() if not entry["ok"]] == []
    assert o2b("verify", tmp_path, "--claims", CLAIMS).returncode == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("show", "assume"),
    [
        ("abs(exp(x) - (1 + x + x^2/2 + x^3/6 + x^4/24)) <= 2.49e-10", ["-1/32 <= x <= 1/32"]),
        ("1/(1 - exp(-x)) - 1/x < 1/2 + x/12.01", ["x > 0"]),
        ("0.3*exp(-t)*c + 0.4*exp(-t)*s < 0.499", ["t >= 0", "s^2 + c^2 == 1"]),
        ("abs(4*l)*s*exp(2) <= 1/2", ["C > 0", "s > 0", "7.9*exp(2) <= C", "abs(l) <= 1/(C*s)"]),
        ("sqrt(8*exp(1)*(9*d + t^2)) <= 13.9*(sqrt(d) + t)", ["d >= 1", "t >= 0"]),
    ],
)
def test_a_near_miss_is_refuted(show, assume):
    assert outcome(claim(show, *assume)).verdict == "refuted"


def test_the_cloud_stays_inside_a_curved_boundary_and_reaches_it():
    branch = branch_of(Term("abs", X) * Y <= 1, Y > 0)
    poly = branch.algebra.poly(X * Y)
    values = PointCloud(branch, poly).values(poly)
    assert np.abs(values).max() <= 1
    assert (values.min(), values.max()) == pytest.approx((-1, 1), abs=0.01)


def test_the_cloud_of_contradictory_hypotheses_is_empty():
    branch = branch_of(X * X + Y * Y < 1, X * Y > 1)
    assert len(PointCloud(branch, branch.algebra.poly(X))) == 0
