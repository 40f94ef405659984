"""The probabilistic checks, against brute force and binomial sums, and the two gaps in the printed Theorem 2."""

import math
from fractions import Fraction as Q
from functools import partial
from itertools import product

import pytest

from o2b_ref.reference import (
    Box,
    ConditionError,
    Distribution,
    InputError,
    Learner,
    LimitError,
    Martingale,
    Svm,
    bounds,
    check_bound,
    exp,
    fixed_predictions,
    gradient_descent,
    joint_law,
    lemma_3,
    log,
    mean_estimation,
    online_to_batch,
    regret_martingale,
    sqrt,
    theorem_2,
)

from .examples import COIN, COPYCAT, FAIR, MP, SKEWED, agrees, coin

STUBBORN = fixed_predictions([1])


def independent(law):
    return Martingale(start=None, step=lambda _state, _t: Distribution(law).map(lambda x: (x, None)))


WALK = independent({1: "1/2", -1: "1/2"})


def binomial(n, p, event):
    return sum(math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1) if event(k))


THREE_SIDED = mean_estimation(Distribution({-1: "1/2", 0: "1/3", 1: "1/6"}), Box(-1, 1))


@pytest.mark.parametrize("learner", [COPYCAT, gradient_descent(THREE_SIDED), fixed_predictions([1, 0])])
def test_merging_states_agrees_with_running_every_history(learner):
    expected = []
    for history in product(THREE_SIDED.draws.items(), repeat=4):
        run = online_to_batch(THREE_SIDED, learner, [z for z, _ in history])
        expected.append(((run.diff, run.regret), math.prod(p for _, p in history)))
    assert dict(joint_law(THREE_SIDED, learner, steps=4).items()) == dict(Distribution(expected).items())


def test_lemma_3_on_a_random_walk():
    check = lemma_3(WALK, b=1, steps=100, delta="1/100")
    assert check
    assert not check.vacuous
    assert check.lhs == binomial(100, Q(1, 2), lambda k: 2 * k - 100 > 20 * math.sqrt(math.log(100))) > 0
    assert agrees(check.rhs, 4 * MP.log(100) / 100)


def test_lemma_3_needs_its_variance_term():
    assert not lemma_3(WALK, b=1, steps=100, delta="1/1000", constants=("1/2", "1/2", 4))


def test_lemma_3_needs_its_range_term():
    rare = independent({Q(199, 200): "1/200", Q(-1, 200): "199/200"})
    assert lemma_3(rare, b=1, steps=4, delta="1/1000")
    assert not lemma_3(rare, b=1, steps=4, delta="1/1000", constants=(2, 0, 4))
    check = lemma_3(rare, b=1, steps=20, delta="1/10")
    assert check.lhs == binomial(20, Q(1, 200), lambda k: k - 0.1 > 3 * math.log(10)) > 0


def test_lemma_3_scales_with_b_and_takes_its_probability_constant():
    def check(size, **options):
        return lemma_3(independent({size: "1/2", -size: "1/2"}), b=size, steps=10, delta="1/10", **options)

    assert check(5).lhs == check(1).lhs == binomial(10, Q(1, 2), lambda k: k == 10)
    assert check(Q(1, 5)).lhs == check(1).lhs
    assert not check(1, constants=(2, 3, "1/1000"))


def test_lemma_3_uses_the_variance_of_each_path():
    """A walk that stops at its first loss has a small σ on the paths that stop early."""
    stops = Martingale(
        start=True,
        step=lambda alive, _t: Distribution.uniform([(2, True), (2, False), (-4, False)] if alive else [(0, False)]),
    )
    # With Λ = 2 the threshold is σ√2/3 = (4/3)√n after n live steps; the sum is 2n, or 2n − 6 after a loss.
    check = lemma_3(stops, b=4, steps=3, delta=exp(-2), constants=("1/3", 0, 4))
    assert check.lhs == Q(1, 3) + Q(1, 9) + Q(2, 27)


def test_lemma_3_on_the_martingale_of_the_paper():
    """Playing w = 1 on the coin gives ξ_t = Z_t."""
    options = {"b": 4, "steps": 30, "delta": "1/20", "constants": (1, 0, 4)}
    assert lemma_3(regret_martingale(COIN, STUBBORN), **options).lhs == lemma_3(WALK, **options).lhs > 0
    assert regret_martingale(SKEWED, STUBBORN).step(0, 1).items() == (
        ((Q(-9, 25), 0), Q(9, 10)),
        ((Q(81, 25), 0), Q(1, 10)),
    )


@pytest.mark.parametrize(
    ("martingale", "change", "message"),
    [
        (independent({1: "0.51", -1: "0.49"}), {}, "mean 1/50, so it is not a martingale"),
        (independent({-3: "1/4", 1: "3/4"}), {}, "can be -3"),
        (Martingale(start=0, step=lambda _s, t: Distribution({(t // 5, 0): 1})), {}, "X_5"),
        (WALK, {"steps": 2}, "steps must be at least 3"),
        (WALK, {"delta": "0.3679"}, "1/e"),
        (WALK, {"delta": exp(-1)}, "1/e"),
        (WALK, {"delta": 0}, "1/e"),
    ],
)
def test_lemma_3_refuses_a_broken_premise(martingale, change, message):
    with pytest.raises(ConditionError, match=message):
        lemma_3(martingale, **{"b": 1, "steps": 5, "delta": "0.3678"} | change)


def test_theorem_2_has_a_failure_probability_above_zero():
    steps, log_inverse = 150, math.log(21)

    def fails(ones):
        regret = 2 * (steps - ones) - (steps - (2 * ones - steps) ** 2 / steps) / 2
        return 1.62 * steps > regret + 4 * math.sqrt(4 * log_inverse * regret) + 64 * log_inverse

    check = theorem_2(SKEWED, STUBBORN, steps=steps, delta="1/21")
    assert check
    assert not check.vacuous
    assert check.lhs == binomial(steps, Q(1, 10), fails) > 0


def test_theorem_2_fails_with_weakened_constants():
    assert theorem_2(COIN, STUBBORN, steps=20, delta="1/100")
    assert not theorem_2(COIN, STUBBORN, steps=20, delta="1/100", constants=("1/4", "1/16", 0))


def test_theorem_2_fails_with_false_constants_of_list():
    assert not theorem_2(coin(lipschitz="1/20", loss_bound="1/100"), STUBBORN, steps=20, delta="1/100")


def test_theorem_2_uses_the_range_of_the_loss():
    assert theorem_2(coin(lipschitz=0), STUBBORN, steps=20, delta="1/100").lhs == 0


def test_theorem_2_on_adaptive_learners():
    problem = Svm([[1, 2], [2, -1], [0, 1]], [1, -1, 1], "1/2").problem()
    assert theorem_2(problem, gradient_descent(problem), steps=4, delta="1/100")
    assert theorem_2(COIN, COPYCAT, steps=20, delta="1/100")
    assert not theorem_2(COIN, COPYCAT, steps=20, delta="1/100", constants=(0, 0, 0))


def test_a_vacuous_claim_says_so():
    check = theorem_2(COIN, STUBBORN, steps=10, delta="1/5")
    assert check.vacuous
    assert "vacuous" in str(check)


def test_finding_1_the_printed_theorem_fails_at_one_step():
    log_inverse = Q(1, 200)
    delta = exp(-log_inverse)

    def printed(regret):
        return (
            regret
            + 4 * sqrt(COIN.kappa * log_inverse * regret)
            + max(16 * COIN.kappa, 6 * COIN.loss_bound) * log_inverse
        )

    check = check_bound(COIN, STUBBORN, steps=1, bound=printed, failure=4 * log(1) * delta)
    assert (check.lhs, check.rhs, check.verdict) == (Q(1, 2), 0, "fails")
    with pytest.raises(ConditionError, match="steps must be at least 3"):
        theorem_2(COIN, STUBBORN, steps=1, delta="1/100")
    with pytest.raises(ConditionError, match="1/e"):
        theorem_2(COIN, STUBBORN, steps=3, delta=delta)


def test_finding_2_the_regret_can_be_negative():
    lucky = fixed_predictions([1, -1, 1])
    law = joint_law(COIN, lucky, steps=3)
    assert law.probability(lambda end: end.regret == Q(-4, 3)) == law.probability(lambda end: end.regret < 0) == Q(1, 8)
    assert online_to_batch(COIN, lucky, [1, -1, 1]).regret == Q(-4, 3)
    with pytest.raises(InputError, match="square root of -4/3"):
        check_bound(COIN, lucky, steps=3, bound=sqrt, failure=0)
    assert theorem_2(COIN, lucky, steps=3, delta="1/100")


def test_azuma_bites_and_fails_when_weakened():
    def check(loss_bound):
        bound = partial(bounds.azuma, loss_bound=loss_bound, steps=40, failure="1/10")
        return check_bound(SKEWED, STUBBORN, steps=40, bound=lambda regret: bound(regret=regret), failure="1/10")

    assert 0 < check(2).lhs <= Q(1, 10)
    assert not check("1/10")


def test_sharp_bites_and_fails_when_weakened():
    def check(kappa, a):
        bound = partial(bounds.sharp, kappa=kappa, a=a, failure="1/100")
        return check_bound(SKEWED, STUBBORN, steps=60, bound=lambda regret: bound(regret=regret), failure="1/100")

    assert 0 < check(4, "1/2").lhs <= Q(1, 100)
    assert check(4, "1/20")
    assert not check("1/100", "1/20")


def test_histories_that_cannot_be_decided_are_not_counted_as_passing():
    def check(failure):
        zero = sqrt(2) * sqrt(3) - sqrt(6)  # Diff_1 = 1/2, and the regret is 0 or 2
        return check_bound(COIN, STUBBORN, steps=1, bound=lambda regret: regret + Q(1, 2) + zero, failure=failure)

    assert (check("1/4").lhs, check("1/4").undecided, check("1/4").verdict) == (0, Q(1, 2), "undecided")
    assert check("1/2")


def test_state_explosion_names_the_limit():
    with pytest.raises(LimitError, match="max_states = 1000 distinct states at step 9 of 1000000000"):
        joint_law(
            COIN,
            Learner(start=(), update=lambda past, _t, z: (*past, z), predict=lambda _: 0),
            steps=10**9,
            max_states=1000,
        )
    with pytest.raises(LimitError, match="max_states = 10 "):
        lemma_3(WALK, b=1, steps=4, delta="1/100", max_states=10)


def test_malformed_processes():
    with pytest.raises(InputError, match="hashable"):
        joint_law(COIN, Learner(start=0, update=lambda _s, _t, z: [z]), steps=2)
    with pytest.raises(InputError, match="next state"):
        lemma_3(Martingale(start=0, step=lambda _s, _t: FAIR), b=1, steps=3, delta="1/100")
    with pytest.raises(InputError, match="steps must be an integer"):
        joint_law(COIN, STUBBORN, steps=2.5)
