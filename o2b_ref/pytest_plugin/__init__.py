"""Claim files as pytest tests.

pytest imports this module in every project where o2b-ref is installed. So it loads nothing more, and collects
nothing, unless the project sets `o2b_claims`.
"""

from __future__ import annotations

import pytest

__all__: list[str] = []


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("o2b_claims", "Claim files to collect: paths, folders or glob patterns, from the rootdir.", "args")
    group = parser.getgroup("o2b", "claim files (o2b)")
    group.addoption("--o2b-strict", action="store_true", help="Fail the claims that o2b audit --strict fails.")
    group.addoption("--o2b-timeout", type=float, metavar="SECONDS", help="The CPU time for each claim; 30 by default.")
    group.addoption("--o2b-no-cache", action="store_true", help="Neither read nor write the cache of certificates.")


def pytest_configure(config: pytest.Config) -> None:
    if config.getini("o2b_claims"):
        from .hooks import Hooks

        config.pluginmanager.register(Hooks(config), "o2b-claims")
