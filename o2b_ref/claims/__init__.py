"""Claim files and certificate files, and rechecking their evidence with the kernel. This package is trusted."""
