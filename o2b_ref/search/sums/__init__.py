"""Finite sums as a reader handles them. Each rule is derived for the sums at hand, by a short induction."""
