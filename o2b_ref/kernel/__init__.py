"""The proof kernel: it checks certificates in exact rational arithmetic, with the standard library alone.

Read it in this order: `terms`, `operators`, `validity`, `polynomials`, `formulas`, `algebra`, `context`, `axioms`,
`calculus`, `steps`, `proofs`, then `intervals`, `points` and `verdicts`. The package is internal; its stable face is
the certificate format.
"""

from . import operators as _operators  # noqa: F401  (importing it fills the table of operators)

__all__: list[str] = []
