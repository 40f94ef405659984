"""Kernel functions, kernel matrices and kernel expansions."""
