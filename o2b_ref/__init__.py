"""Online-to-batch conversion (Kakade and Tewari, 2008): a checked derivation and an exact reference."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .audit.checking import CheckResult, check

__all__ = ["CheckResult", "check"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Importing the reference or the kernel must not load the auditor."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from .audit import checking

        return getattr(checking, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
