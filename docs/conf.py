"""Sphinx configuration."""

project = "o2b_ref"
extensions = ["myst_parser"]
exclude_patterns = ["_build"]
myst_heading_anchors = 3
