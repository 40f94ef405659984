"""One step of projected gradient descent with the step size 1/(λt), of which PEGASOS is the case of the hinge loss.

With u_t = λ(t − 1) w_t, the step subtracts the loss's subgradient g from u, and the projection then multiplies u by a
factor. This module has the scalar part, in the Python that Numba compiles. An engine does the part on vectors.
"""

import math

Weights = tuple[float, float, float]  # of v in Σ w_t, Σ t w_t and Σ ‖g_t‖² w_t
Sums = tuple[float, float, float, float, float, float]  # gw, ww, gg, ggww, max_gg and max_ww of ``State``


def step(
    t: int, lam: float, limit: float, scale: float, uu: float, ug: float, gg: float, weights: Weights, sums: Sums
) -> tuple[float, float, Weights, Sums]:
    """Step t from u = scale·v, given uu = ‖u‖², ug = ⟨u, g⟩ and gg = ‖g‖². The ball is ‖u‖² ≤ limit·t².

    It returns the projection's factor, and the new values of ``uu``, ``weights`` and ``sums``.
    """
    rate = 1.0 / (lam * (t - 1)) if t > 1 else 0.0  # w_t = rate·u
    (uniform, weighted, by_gradient), (gw, ww, gg_sum, ggww, max_gg, max_ww) = weights, sums
    norm, factor = uu * rate * rate, 1.0
    uniform, weighted, ww, max_ww = uniform + scale * rate, weighted + scale * rate * t, ww + norm, max(max_ww, norm)
    if gg or ug:
        gw, gg_sum, ggww, max_gg = gw + ug * rate, gg_sum + gg, ggww + gg * norm, max(max_gg, gg)
        by_gradient += gg * scale * rate
        uu, most = max(uu - 2 * ug + gg, 0.0), limit * t * t
        if uu > most:
            factor, uu = math.sqrt(most / uu), most
    return factor, uu, (uniform, weighted, by_gradient), (gw, ww, gg_sum, ggww, max_gg, max_ww)
