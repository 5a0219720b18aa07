#!/usr/bin/env python3
"""Measures KawPow against a mock pool on GPU 0, which must be otherwise idle.

Usage: bench/rig/coins.py [CHECK...]. WARPMINER_BUILD names the build folder, build/dev by default.
"""

import sys
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

from on_card import benchmark_rate, card_status, nvidia_smi
from probes import (
    Report,
    cpu_seconds,
    family,
    harness,
    private_megabytes,
    shared_caches,
    test_commands,
    toyset_pool,
)

report = Report()


class KawpowPool(toyset_pool.ToysetPool):  # type: ignore[misc]
    """Stays in one of the epochs of KawPow's vectors, and takes every share, since the miner has verified it."""

    def __init__(self, height: int) -> None:
        epochs = test_commands.vectors("kawpow")["epochs"]
        self.epoch_seed = next(epoch["seed"] for epoch in epochs if epoch["epoch"] == height // 7500)
        self.times: list[float] = []
        super().__init__(height, hashes_per_share=2**25)

    def seed(self) -> str:
        return str(self.epoch_seed)

    def judge(self, _: Any) -> None:
        self.times.append(time.monotonic())


def kawpow_start() -> None:
    """On the dataset of late 2026, ten blocks before its end, so that the next cache is built too."""
    (idle_megabytes,) = nvidia_smi("memory.used")
    with closing(KawpowPool(626 * 7500 - 10)) as pool:
        launch = time.monotonic()
        with harness.Miner("-a", "kawpow", "-o", pool.url, "--user=me", "-d", 0, "-b", 0) as miner:
            pool.wait_for_shares()
            report.at_most("kawpow: from launch to the first share", time.monotonic() - launch, 10, "s")
            miner.expect("Built the cache", count=2)
            pids = family(miner.pid)
            start, spent = time.monotonic(), cpu_seconds(pids)
            time.sleep(10)
            load = (cpu_seconds(pids) - spent) / (time.monotonic() - start)
            caches, host_megabytes = shared_caches(pids), private_megabytes(pids)
            (used_megabytes,) = nvidia_smi("memory.used")
    for line in miner.matches(r"[Bb]uilt the .*"):
        print("    ", line[0])
    report.at_most("kawpow: load, of one core, at some four shares a second", 100 * load, 5, "%")
    report.at_most(f"kawpow: caches on the host, of {sum(caches):.0f} MB together", len(caches), 2)
    print(f"     kawpow: private host memory {host_megabytes:.0f} MB, with the caches that one process alone has read")

    pages = next(epoch["pages"] for epoch in test_commands.vectors("kawpow")["epochs"] if epoch["epoch"] == 625)
    beside = used_megabytes - idle_megabytes - pages * 128 / 2**20
    context = context_megabytes()
    report.at_most(f"kawpow: device memory beside the dataset and CUDA's {context:g} MB", beside - context, 150, "MB")


def context_megabytes() -> float:
    """What a worker takes on the card for an algorithm that allocates next to nothing."""
    (idle_megabytes,) = nvidia_smi("memory.used")
    with harness.Miner("--demo", "-a", "keccak", "-d", 0, "-b", 0, "--max-log-rate", 1) as miner:
        miner.expect(r"GPU #0: .*H/s")
        return nvidia_smi("memory.used")[0] - idle_megabytes


def kawpow_periods() -> None:
    """A pool that changes period every 20 s. Periods differ in speed by a few percent, so only the benchmark's own is
    held to its rate, over a span that includes the change to it."""
    benchmark, port = benchmark_rate("kawpow", 10), harness.free_port()
    height = test_commands.vectors("kawpow")["real"][0]["height"]  # the known answer's
    options = ["--user=me", "-d", 0, "-b", 0, "--http", port, "-N", 20]
    with closing(KawpowPool(height - 3)) as pool, harness.Miner("-a", "kawpow", "-o", pool.url, *options):
        pool.wait_for_shares(20)
        pool.new_job(height=height)
        time.sleep(19)
        rate = card_status(port)["counted_rate"]
        time.sleep(1)
        pool.new_job(height=height + 3)
        time.sleep(20)
        card = card_status(port)
    what = f"kawpow: 20 s with a change of period, of the benchmark's {benchmark / 1e6:.1f} MH/s"
    report.at_least(what, 100 * rate / benchmark, 99, "%")
    print(f"     kawpow: the next period, which has another program, ran at {card['counted_rate'] / 1e6:.1f} MH/s")
    report.at_most("kawpow: wrong results and failures", card["wrong_results"] + card["failures"], 0)


CHECKS: dict[str, Callable[[], None]] = {
    "kawpow-start": kawpow_start,
    "kawpow-periods": kawpow_periods,
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(CHECKS):
        sys.exit(f"{__doc__}Checks: {' '.join(CHECKS)}")
    for check in sys.argv[1:] or CHECKS:
        CHECKS[check]()
    sys.exit(report.missed)
