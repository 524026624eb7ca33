"""How many cores and how much memory this process may use."""

from __future__ import annotations

import os
import resource
from collections.abc import Iterator
from functools import cache

CGROUP_LIST, CGROUP_ROOT = "/proc/self/cgroup", "/sys/fs/cgroup"
# Each limit, and the field of /proc/self/statm that counts the pages used of it.
_RLIMITS = (resource.RLIMIT_AS, 0), (resource.RLIMIT_DATA, 5)
_PAGE_BYTES = resource.getpagesize()


def usable_cores() -> int:
    """The cores that this process may run on, or its CPU quota if that is less."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min((cores or 1, *_cpu_quotas()))


def usable_memory() -> int:
    """Bytes: the machine's or the container's memory, or what a `ulimit` leaves if that is less."""
    limits = [_installed_memory()]
    for kind, field in _RLIMITS:
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            pages = _numbers("/proc/self/statm")
            limits.append(limit - (pages[field] * _PAGE_BYTES if pages else 0))
    return max(min(limits), 0)


@cache
def _installed_memory() -> int:
    limits = [os.sysconf("SC_PHYS_PAGES") * _PAGE_BYTES]
    for folder in _cgroup_folders("memory"):
        for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            limits += _numbers(f"{folder}/{name}")
    return min(limits)


@cache
def _cpu_quotas() -> list[int]:
    """In cores, rounded down: threads that wait on each other gain nothing from part of one."""
    quotas = []
    for folder in _cgroup_folders("cpu"):
        names = "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"
        numbers = [number for name in names for number in _numbers(f"{folder}/{name}")]
        if len(numbers) == 2:  # no quota is written as "max" or -1
            quotas.append(max(numbers[0] // numbers[1], 1))
    return quotas


def _cgroup_folders(controller: str) -> Iterator[str]:
    """The process's control groups, of versions 1 and 2, and every group above them."""
    for line in _text(CGROUP_LIST).splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            parts = path.rstrip("/").split("/")
            for depth in range(len(parts)):
                yield f"{CGROUP_ROOT}/{controllers and controller}{'/'.join(parts[: depth + 1])}"


def _numbers(path: str) -> list[int]:
    return [int(word) for word in _text(path).split() if word.isdigit()]


def _text(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""
