"""What is listed here must keep working in every later release."""

import inspect
import subprocess
import sys

import pytest

from o2b_ref import reference, sklearn, solvers
from o2b_ref.reference import bounds

# Each function's parameters, in order. More keyword-only ones may be added if they have defaults.
FUNCTIONS = {
    reference: {
        "adaboost": "X y rounds * stumps",
        "assumption_list": "problem points * thetas",
        "check_bound": "problem learner * steps bound failure max_states",
        "enclose": "x * precision",
        "exp": "x *",
        "fixed_predictions": "points *",
        "gradient_descent": "problem * start",
        "jensen": "problem iterates *",
        "joint_law": "problem learner * steps max_states",
        "lemma_1": "problem w * constant",
        "lemma_3": "martingale * b steps delta constants max_states",
        "lemma_4": "* s r d b delta constants",
        "log": "x *",
        "maximum": "x y *",
        "mean_estimation": "draws box *",
        "online_to_batch": "problem learner draws *",
        "pegasos": "X y lam batches * project at_tie precision",
        "regret_martingale": "problem learner *",
        "solve_svm": "X y C * intercept kernel",
        "sqrt": "x *",
        "theorem_2": "problem learner * steps delta constants max_states",
        "Ball": "radius * dimension",
        "Box": "lower upper *",
        "Distribution": "probabilities *",
        "Entropy": "examples lam * min_weight",
        "Inequality": "lhs rhs * name",
        "Learner": "* start update predict",
        "Martingale": "* start step",
        "Norm": "* primal dual",
        "Problem": "* loss feasible draws minimise lipschitz convexity loss_bound norm subgradient",
        "Ridge": "examples lam * project",
        "ScoreLoss": "loss X y *",
        "StructuredLoss": "X y * lengths",
        "Svm": "X y lam *",
    },
    bounds: {
        "azuma": "* regret loss_bound steps failure",
        "duality_gap": "* objective mean_alpha squared_norm lam",
        "entropy_constants": "* loss lam row_norm dimension min_weight target_bound",
        "log_regret": "* kappa steps",
        "loss_constants": "* loss lam row_norm project target_bound",
        "observed": "sums * lam gradient_bound diameter failure levels",
        "observed_at": "sums * lam gradient_bound diameter rho failure",
        "observed_parameters": "* rho gradient_bound diameter",
        "paper": "* regret kappa loss_bound steps failure",
        "pegasos_constants": "* lam row_norm project",
        "sharp": "* regret kappa a failure",
        "sharp_tuned": "* regret_bound kappa failure",
        "RunningSums": "* steps gw ww gg ggww g_dot_g g_dot_h h_dot_h max_gg max_shift",
    },
    solvers: {
        "adaboost": "X y rounds *",
        "pegasos": "X y lam batches * project backend",
        "train": "X y lam * loss regulariser target_bound min_weight settings",
        "train_declared": "loss examples * learner settings",
        "train_structured": "X y lam * lengths settings",
        "Settings": "* lam steps batch_size project intercept sampling iterate confidence tol row_norm seed backend",
        "Learner": "* start update regret predict",
        "Loss": "* value subgradient project dimension lipschitz convexity loss_bound norm",
        "kernel_pegasos": "X y lam batches * project kernel gamma degree coef0 cache_size",
        "solve_svm": "X y * class_weight sample_weight kernel gamma degree coef0 settings",
        "train_kernel": "X y lam * kernel gamma degree coef0 cache_size settings",
    },
    sklearn: {
        "PegasosClassifier": "alpha * n_steps fit_intercept batch_size project sampling iterate confidence tol "
        "row_norm backend random_state",
        "SVMClassifier": "C * kernel gamma degree coef0 fit_intercept regularise_intercept class_weight hard_margin "
        "tol exact assume_psd cache_size backend",
    },
}
ERRORS = "O2BError InputError ConditionError LimitError NotSeparableError UndecidedError"
OTHERS = {
    reference: f"{ERRORS} EUCLIDEAN L1 bounds AssumptionCheck BoostingRun Computable Conversion FeasibleSet "
    "Number PegasosRun Point TailInequality Tie ExactSvm Witness",
    bounds: "Constants",
    solvers: "Boosting Certificate KernelTraining PegasosResult StructuredTraining SvmCertificate SvmSolution Training",
    sklearn: "",
}


@pytest.mark.parametrize("module", FUNCTIONS, ids=lambda module: module.__name__)
def test_names_and_signatures(module):
    assert sorted(module.__all__) == sorted([*FUNCTIONS[module], *OTHERS[module].split()])
    assert all(hasattr(module, name) for name in module.__all__)
    for name, expected in FUNCTIONS[module].items():
        parameters = inspect.signature(getattr(module, name)).parameters.values()
        keywords = [p.name for p in parameters if p.kind in (p.KEYWORD_ONLY, p.VAR_KEYWORD)]
        assert [*(p.name for p in parameters if p.name not in keywords), "*", *keywords] == expected.split()


def test_one_error_family():
    assert all(issubclass(getattr(reference, name), reference.O2BError) for name in ERRORS.split())
    assert issubclass(reference.ConditionError, reference.InputError)
    assert issubclass(reference.InputError, ValueError)


def test_the_reference_loads_no_other_numerical_library():
    code = "import sys, o2b_ref.reference; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "mpmath" in loaded
    assert not {"numpy", "scipy", "sympy", "z3", "o2b_ref.kernel", "o2b_ref.solvers"} & set(loaded)
