"""Trained models: their features, labels and decision rules, and their files."""
