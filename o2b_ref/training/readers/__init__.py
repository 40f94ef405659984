"""Readers of data files: tables, LIBSVM files and tagged sentences."""
