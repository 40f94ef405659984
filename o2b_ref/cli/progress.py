"""A progress bar on standard error, for work that takes long enough to want one."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from rich.console import Console
from rich.progress import Progress

PATIENCE = 0.5  # seconds


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Gives a function of the stage's name, the work done and the work in all."""
    console, started = Console(stderr=True), time.monotonic()
    bar = Progress(console=console, transient=True, redirect_stdout=False)
    task, current = bar.add_task(""), ""

    def show(stage: str, done: int, total: int) -> None:
        nonlocal current
        if console.is_terminal and time.monotonic() - started >= PATIENCE:
            if stage != current:
                bar.reset(task, description=stage, total=total, completed=done)
            if not current:
                stack.enter_context(bar)
            current = stage
            bar.update(task, completed=done)

    with ExitStack() as stack:
        yield show
