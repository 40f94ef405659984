"""Tactics that reduce the sign of an expression to simpler goals."""
