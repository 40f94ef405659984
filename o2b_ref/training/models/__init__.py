"""Trained models: their features, their predictors and their files."""
