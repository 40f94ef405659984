"""Batch solvers that finish an objective on which the online run is too slow."""
