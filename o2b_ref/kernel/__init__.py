"""The proof kernel: it checks certificates in exact rational arithmetic, with the standard library alone.

Read it in this order: `terms`, the operators in `operators`, `geometry` and `functions`, then `validity`,
`polynomials`, `formulas`, `algebra`, `context`, `calculus`, `axioms`, `steps` and `proofs`, and last `intervals`,
`models`, `points` and `verdicts`. The package is internal; its stable face is the certificate format.
"""

from . import functions as _functions  # noqa: F401  (importing it fills the table of operators)

__all__: list[str] = []
