"""Instantiation of the kernel's axioms, one module for each theory."""
