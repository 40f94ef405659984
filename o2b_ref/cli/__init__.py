"""The `o2b` command."""

import atexit
import errno
import gc
import signal
import sys
import traceback
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from ..errors import O2BError
from ..messages import printable
from .streams import standard_error, standard_output

__all__: list[str] = []

BAD_INPUT, INTERNAL_ERROR = 2, 70  # 1 is kept for a result, such as a claim that fails; 70 is sysexits' EX_SOFTWARE
_COMMANDS = ("audit", "check", "tighten", "verify", "export", "report", "train", "predict", "bound", "study")


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (EOFError, BrokenPipeError) as error:  # Typer would turn these two into the status 1
            raise RuntimeError("a stream ended unexpectedly") from error


def _application(names: Iterable[str] = _COMMANDS) -> typer.Typer:
    """Each command is the function of its name in the module of its name. Only these are imported."""
    app = typer.Typer(
        cls=_Commands, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback()(_options)
    for name in names:
        settings = {"ignore_unknown_options": name in ("check", "tighten")}  # a formula may start with a minus sign
        app.command(context_settings=settings)(getattr(import_module(f".{name}", __name__), name))
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"o2b {version('o2b-ref')}")
        raise typer.Exit


def _options(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Audit Kakade and Tewari (2008) or your own derivation, and train SVMs that certify their own result."""


def _terminate(number: int, _frame: object) -> NoReturn:
    raise SystemExit(128 + number)  # unwinding ends the child processes


def _explain(error: OSError) -> str:
    """Files that the user names have their own messages, so what fills a disk here is a temporary file."""
    message = f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        message = f"a temporary file cannot be written: {message}; free some space, or set TMPDIR to another folder"
    return printable(message)


def main() -> None:
    atexit.register(gc.freeze)  # a last collection would only free what the end of the process frees
    signal.signal(signal.SIGTERM, _terminate)
    with standard_error():
        try:
            with standard_output():
                _application([name for name in sys.argv[1:2] if name in _COMMANDS] or _COMMANDS)(prog_name="o2b")
        except (O2BError, OSError) as error:
            print(f"error: {_explain(error) if isinstance(error, OSError) else error}", file=sys.stderr)
            sys.exit(BAD_INPUT)
        except Exception:
            traceback.print_exc()
            print("internal error: o2b stopped before it had a result; please report this", file=sys.stderr)
            sys.exit(INTERNAL_ERROR)
