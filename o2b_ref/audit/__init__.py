"""Deciding claims in child processes, with a cache, and reporting the results. Only `claims` makes verdicts."""
