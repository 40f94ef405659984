"""The notes and the files that the learning commands write."""

import io
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..files import write_atomically
from ..messages import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PLOT_KINDS = ("png", "svg", "pdf")


def print_notes(*notes: str) -> None:
    for note in notes:
        print(printable(f"note: {note}"), file=sys.stderr)


def check_outputs(file: Path, model: Path | None, plot: Path | None) -> None:
    """Refuse a file that could not be written, before the run, so that no work is lost to a mistyped name."""
    taken = [file]
    for path in filter(None, (model, plot)):
        if os.path.isdir(path):
            raise InputError("cannot be written: it is a folder", place=str(path))
        if any(os.path.realpath(path) == os.path.realpath(other) for other in taken):
            raise InputError("cannot be written: it is the data file, or the other output", place=str(path))
        folder = os.path.dirname(os.path.realpath(path))
        if not os.path.exists(path) and not (os.path.isdir(folder) and os.access(folder, os.W_OK)):
            raise InputError("cannot be written: its folder does not exist, or is read-only", place=str(path))
        taken.append(path)
    if plot is not None:
        if plot.suffix[1:].lower() not in PLOT_KINDS:
            raise InputError(f"the name of a plot must end in .{', .'.join(PLOT_KINDS)}", place=str(plot))
        try:
            import matplotlib  # noqa: F401
        except ImportError:
            raise InputError("--plot needs Matplotlib; install the extra 'plot'") from None


def save_plot(figure: "Figure", path: Path) -> None:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=path.suffix[1:].lower(), dpi=120)
    try:
        write_atomically(path, buffer.getvalue())
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", place=str(path)) from None
