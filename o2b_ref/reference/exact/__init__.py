"""Exact numbers, vectors, distributions and inequalities."""
