"""The proof kernel: it checks certificates in exact rational arithmetic, with the standard library alone.

Read it in this order: `terms`, the operators in `operators`, `geometry`, `functions` and `probability`, then
`validity`, `polynomials`, `formulas`, `algebra`, `context`, `calculus`, `axioms`, `expectation`, `steps` and `proofs`,
and last `intervals`, `spaces`, `models`, `points` and `verdicts`. The package is internal; its stable face is the
certificate format.
"""

from . import probability as _probability  # noqa: F401  (importing it fills the table of operators)

__all__: list[str] = []
