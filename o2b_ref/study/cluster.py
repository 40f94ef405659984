"""Tasks on a Dask cluster that the user runs. Only the scheduler's address is ever contacted."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from itertools import islice
from typing import TypeVar

from ..errors import InputError, O2BError
from ..messages import printable, quoted

try:
    from distributed import Client, as_completed
except ImportError:
    raise InputError("a scheduler needs Dask; install the extra 'dask'") from None

PATIENCE = 10  # seconds, for the scheduler to answer and for its first worker to appear
QUEUED = 2048  # the most tasks that the scheduler holds at once

Shared = TypeVar("Shared")
Result = TypeVar("Result")

# Given no host, Dask would start a cluster, or probe a public address to learn its own.
_ADDRESS = re.compile(r"((tcp|tls)://)?([\w.-]+|\[[0-9a-fA-F:.]+\]):(?P<port>[0-9]{1,5})")


def check_address(address: object) -> None:
    if not (isinstance(address, str) and (found := _ADDRESS.fullmatch(address)) and 0 < int(found["port"]) < 2**16):
        raise InputError(printable(f"{quoted(str(address))} is not a scheduler's address, such as tcp://HOST:8786"))


def _close_quietly(client: Client) -> None:
    """Dask logs a traceback for each result that was on its way."""
    before = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        client.close()
    finally:
        logging.disable(before)


def map_unordered(
    address: str, task: Callable[[Shared, int], Result], shared: Shared, numbers: Sequence[int]
) -> Iterator[Result]:
    """``task(shared, number)`` for each number, as it finishes. ``shared`` is sent to the cluster once."""
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False, direct_to_workers=False)
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
            (sent,) = client.scatter([shared], broadcast=True, hash=False)
            futures = (client.submit(task, sent, number, pure=False) for number in numbers)
            finished = as_completed(list(islice(futures, QUEUED)), loop=client.loop, with_results=True)
            for _, result in finished:
                if isinstance(result, CancelledError):
                    raise result
                finished.update(list(islice(futures, 1)))
                yield result
        finally:
            _close_quietly(client)
    except O2BError:
        raise
    except Exception as error:  # Dask's have no common base
        cause = str(error).strip().split("\n")[0] or type(error).__name__
        if isinstance(error, CancelledError):
            cause = "its scheduler was lost, or every worker that had the data"
        raise O2BError(printable(f"the Dask cluster at {address} failed: {cause}")) from None
