"""Small SVM problems, and the exact values of a floating-point model on them."""

from fractions import Fraction

from hypothesis import strategies as st

from o2b_ref.reference import enclose, exp
from tests.solvers.comparison import ANY_SCALE, DECIMALS, GRID

intercepts = st.sampled_from(["none", "regularised", "free"])
kernels = st.sampled_from(
    [
        {"kernel": "rbf", "gamma": 0.5},
        {"kernel": "rbf", "gamma": 30.0},
        {"kernel": "poly", "gamma": 0.5, "degree": 2, "coef0": 1.0},
        {"kernel": "poly", "gamma": 0.1, "degree": 3, "coef0": 0.0},
    ]
)


@st.composite
def data(draw, entries=(GRID, DECIMALS, ANY_SCALE), most=8):
    """Both classes occur. The grid gives repeated rows, zero rows and ties."""
    m, d, entry = draw(st.integers(2, most)), draw(st.integers(1, 3)), draw(st.sampled_from(entries))
    X = [[draw(entry) for _ in range(d)] for _ in range(m)]
    return X, [1, -1, *(draw(st.sampled_from([1, -1])) for _ in range(m - 2))]


def exact_kernel(kernel="linear", gamma=1, degree=1, coef0=0):
    """Exact, but for an RBF value's error of about 2^-150."""

    def value(u, v):
        pairs = [(Fraction(a), Fraction(b)) for a, b in zip(u, v, strict=True)]
        if kernel != "rbf":
            return (Fraction(gamma) * sum(a * b for a, b in pairs) + Fraction(coef0)) ** degree
        exponent = min(200, Fraction(gamma) * sum((a - b) ** 2 for a, b in pairs))
        return Fraction(round(enclose(exp(-exponent))[0] * 2**150), 2**150)

    return value


def exact_values(model, X, y, intercept, kernel):
    """‖w‖², with a regularised intercept's square, and each row's margin."""
    b = Fraction(model.intercept)
    if getattr(model, "weights", None) is not None:
        norm, scores = kernel(model.weights, model.weights), [kernel(model.weights, x) for x in X]
    else:
        c = list(map(Fraction, model.coefficients))
        scores = [sum(share * kernel(z, x) for share, z in zip(c, X, strict=True) if share) for x in X]
        norm = sum(share * score for share, score in zip(c, scores, strict=True))
    return norm + (intercept == "regularised") * b * b, [sign * (s + b) for sign, s in zip(y, scores, strict=True)]


def exact_objective(model, X, y, lam, intercept, kernel):
    norm, margins = exact_values(model, X, y, intercept, kernel)
    return lam * norm / 2 + sum(max(Fraction(0), 1 - margin) for margin in margins) / len(y)


def check_witness(witness, X, y, kernel, intercept):
    signed = {i: weight * y[i] for i, weight in zip(witness.rows, witness.weights, strict=True)}
    assert min(witness.weights) > 0
    assert witness.labels == tuple(y[i] for i in witness.rows)
    assert sum(a * b * kernel(X[i], X[j]) for i, a in signed.items() for j, b in signed.items()) == 0
    assert sum(witness.weights) == 1 + witness.hulls_meet
    assert sum(signed.values()) == 0 if witness.hulls_meet else intercept == "none"
    if witness.point is not None:
        columns = zip(*([-a * Fraction(x) for x in X[i]] for i, a in signed.items() if a < 0), strict=True)
        assert witness.point == tuple(map(sum, columns))
