"""What the rig measurements share: the tests' harness, and readings of a running miner's processes."""

import ctypes
import re
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests" / "e2e"))

import browser  # type: ignore[import]
import harness  # type: ignore[import]
import mock_dag_coins  # type: ignore[import]
import mock_ergo  # type: ignore[import]
import mock_node  # type: ignore[import]
import mock_pool  # type: ignore[import]
import mock_quantus_xelis  # type: ignore[import]
import monitored  # type: ignore[import]
import test_commands  # type: ignore[import]
import tmux  # type: ignore[import]
import toyset_pool  # type: ignore[import]

__all__ = [
    "Report",
    "browser",
    "cpu_seconds",
    "family",
    "harness",
    "mock_dag_coins",
    "mock_ergo",
    "mock_node",
    "mock_pool",
    "mock_quantus_xelis",
    "monitored",
    "private_megabytes",
    "shared_caches",
    "test_commands",
    "tmux",
    "toyset_pool",
]


def stat_fields(pid: int) -> list[str]:
    """Those after the command's name, from the state on. Empty for a process that has ended."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return []


def family(pid: int) -> list[int]:
    """The miner, and then its keeper and its workers."""
    everyone = sorted(int(entry.name) for entry in Path("/proc").iterdir() if entry.name.isdigit())
    return [pid, *(other for other in everyone if stat_fields(other)[1:2] == [str(pid)])]


def cpu_seconds(pids: list[int]) -> float:
    """By each process's own clock, since /proc counts in ticks that are too coarse for a load of a few percent."""
    clocks = [ctypes.c_int() for _ in pids]
    for pid, clock in zip(pids, clocks):
        if ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) != 0:
            raise ProcessLookupError(pid)
    return sum(time.clock_gettime(clock.value) for clock in clocks)


def private_megabytes(pids: list[int]) -> float:
    """Resident memory that no other process shares."""
    maps = "".join(Path(f"/proc/{pid}/smaps").read_text() for pid in pids)
    return sum(map(int, re.findall(r"^Private_(?:Clean|Dirty): +(\d+) kB", maps, re.MULTILINE))) / 1024


def shared_caches(pids: list[int]) -> list[float]:
    """The megabytes of each distinct cache that the processes have mapped."""
    maps = "".join(Path(f"/proc/{pid}/maps").read_text() for pid in pids)
    found = re.findall(r"^(\w+)-(\w+) .* (\d+) +/memfd:cache of", maps, re.MULTILINE)
    return list({inode: (int(end, 16) - int(start, 16)) / 2**20 for start, end, inode in found}.values())


class Report:
    """Prints each figure beside its bound, and remembers a miss."""

    def __init__(self) -> None:
        self.missed = False

    def at_most(self, what: str, value: float, bound: float, unit: str = "") -> None:
        self._line(what, value, f"at most {bound:g}", unit, value <= bound)

    def at_least(self, what: str, value: float, bound: float, unit: str = "") -> None:
        self._line(what, value, f"at least {bound:g}", unit, value >= bound)

    def _line(self, what: str, value: float, wanted: str, unit: str, held: bool) -> None:
        self.missed |= not held
        print(f"{'ok  ' if held else 'MISS'} {what:<68} {value:>11.6g} {unit:<4} ({wanted})", flush=True)
