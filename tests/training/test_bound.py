import math

import pytest


def test_the_bounds_are_the_formulas(run):
    lam, steps, log_inverse = 1e-4, 10**6, math.log(20)
    kappa, b, wide = 1.01**2 / lam, 101.5, math.log(80 * math.log(steps))
    r = kappa * (1 + math.log(steps)) / 2
    expected = {
        "azuma": r + b * math.sqrt(2 * steps * log_inverse),
        "paper": r + 4 * math.sqrt(kappa * wide * r) + 16 * kappa * wide,
        "sharp": (math.sqrt(r + kappa * log_inverse) + math.sqrt(kappa * log_inverse)) ** 2,
    }
    report = run("bound --lambda 1e-4 --steps 1e6 --json").json
    assert report["bounds"] == {name: pytest.approx(x / steps) for name, x in expected.items()} | {"observed": None}
    assert report["useless"] == ["paper"]
    assert "1.52  useless" in run("bound --lambda 1e-4 --steps 1e6").out


def test_the_steps_for_a_target_are_the_least(run):
    setting = "bound --lambda 0.01 --row-norm 2 --no-project --intercept regularised --confidence 0.99 --json"
    report = run(f"{setting} --target 0.1").json
    assert report["constants"]["L"] == pytest.approx(2 * math.sqrt(5))
    for name in ("azuma", "paper", "sharp"):
        steps = report["steps_needed"][name]
        before, at = (run(f"{setting} --steps {t}").json["bounds"][name] for t in (steps - 1, steps))
        assert at <= 0.1 < before


def test_what_has_no_answer_is_withheld(run):
    assert "at least 3 steps" in run("bound --lambda 1 --steps 2 --json").json["withheld"]["paper"]
    assert "more than 1e+18 steps" in run("bound --lambda 1 --target 1e-12").out


@pytest.mark.parametrize(
    "options", ["", "--steps 5 --target 1", "--steps 0", "--target -1", "--steps 5 --row-norm inf"]
)
def test_bad_options(run, options):
    result = run(f"bound --lambda 1 {options}")
    assert (result.code, result.out, result.err[:6]) == (2, "", "error:")
