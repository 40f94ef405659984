"""The `o2b` command."""

import errno
import signal
import sys
import traceback
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from ..errors import O2BError
from ..messages import printable
from .audit import audit
from .bound import bound
from .check import check
from .export import export
from .predict import predict
from .report import report
from .streams import standard_error, standard_output
from .study import study
from .tighten import tighten
from .train import train
from .verify import verify

__all__: list[str] = []

BAD_INPUT, INTERNAL_ERROR = 2, 70  # 1 is kept for a result, such as a claim that fails; 70 is sysexits' EX_SOFTWARE


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (EOFError, BrokenPipeError) as error:  # Typer would turn these two into the status 1
            raise RuntimeError("a stream ended unexpectedly") from error


_app = typer.Typer(
    cls=_Commands, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)
for _command in (audit, check, tighten, verify, export, report, train, predict, bound, study):
    # A formula may start with a minus sign.
    _app.command(context_settings={"ignore_unknown_options": _command in (check, tighten)})(_command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"o2b {version('o2b-ref')}")
        raise typer.Exit


@_app.callback()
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
    signal.signal(signal.SIGTERM, _terminate)
    with standard_error():
        try:
            with standard_output():
                _app(prog_name="o2b")
        except (O2BError, OSError) as error:
            print(f"error: {_explain(error) if isinstance(error, OSError) else error}", file=sys.stderr)
            sys.exit(BAD_INPUT)
        except Exception:
            traceback.print_exc()
            print("internal error: o2b stopped before it had a result; please report this", file=sys.stderr)
            sys.exit(INTERNAL_ERROR)
