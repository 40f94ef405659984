"""The proof kernel: it checks certificates in exact rational arithmetic, with the standard library alone.

Read it in this order: `terms`, `validity`, `polynomials`, `algebra`, `context`, `axioms`, `calculus`, `proofs`,
then `intervals`, `points` and `verdicts`. The package is internal; its stable face is the certificate format.
"""

__all__: list[str] = []
