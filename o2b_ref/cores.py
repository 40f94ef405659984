"""How many claims this machine can work on at once."""

import math
import os
from contextlib import suppress
from pathlib import Path

import psutil

_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_BYTES_EACH = 250 * 10**6  # a search process with its libraries loaded, and some room to work


def usable_cores() -> int:
    """The cores that this process may run on, within a container's CPU quota and the free memory.

    Time limits are by the clock, so more processes than that would turn verdicts into `unknown`.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError, ZeroDivisionError):  # no such file, or "max" for no quota
        quota, period = map(int, _QUOTA.read_text(encoding="ascii").split())
        cores = min(cores, math.ceil(quota / period))
    return max(1, min(cores, psutil.virtual_memory().available // _BYTES_EACH))
