"""Certificates of a training run: duality gaps, probabilistic bounds, and the conditions of each."""
