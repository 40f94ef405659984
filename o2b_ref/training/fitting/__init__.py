"""Fitting a model to a data file, one module for each method."""
