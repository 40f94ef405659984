"""joblib's backend for a Dask scheduler that the user runs. Only its address is ever contacted."""

import logging
import re
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from typing import Any

from ..errors import InputError, O2BError
from ..messages import printable, quoted

try:
    from distributed import Client
    from joblib._dask import DaskDistributedBackend
except ImportError:
    raise InputError("a scheduler needs Dask; install the extra 'dask'") from None

PATIENCE = 10  # seconds, for the scheduler to answer and for its first worker to appear

# Given no host, Dask would start a cluster, or probe a public address to learn its own.
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:.]+\]):(?P<port>[0-9]{1,5})")


def check_address(address: object) -> None:
    if not (isinstance(address, str) and (found := _ADDRESS.fullmatch(address)) and 0 < int(found["port"]) < 2**16):
        raise InputError(printable(f"{quoted(str(address))} is not a scheduler's address, such as tcp://HOST:8786"))


class _Backend(DaskDistributedBackend):  # type: ignore[misc]
    def submit(self, func: object, callback: Callable[[object], None]) -> Any:
        """joblib's own does not report a task that Dask gave up, as when it kills its workers, and waits for ever."""

        def report(future: Future[object]) -> None:
            if error := future.exception():
                callback(error)

        future = super().submit(func, callback)
        future.add_done_callback(report)
        return future


def _close_quietly(client: Client) -> None:
    """Dask logs a traceback for each result that was on its way."""
    before = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        client.close()
    finally:
        logging.disable(before)


@contextmanager
def connected(address: str, shared: object) -> Iterator[object]:
    """``shared`` goes to the cluster once, and tasks that take it as an argument only refer to it."""
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False, direct_to_workers=False)
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
            yield _Backend(client=client, scatter=[shared])
        finally:
            _close_quietly(client)
    except O2BError:
        raise
    except Exception as error:  # Dask's have no common base
        cause = str(error).strip().split("\n")[0] or type(error).__name__
        if isinstance(error, CancelledError):
            cause = "its scheduler was lost, or every worker that had the data"
        raise O2BError(printable(f"the Dask cluster at {address} failed: {cause}")) from None
