#!/usr/bin/env python3
"""Measures KawPow, Quantus and Ergo against mock pools on GPU 0, which must be otherwise idle.

Usage: bench/rig/coins.py [CHECK...]. WARPMINER_BUILD names the build folder, build/dev by default.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from on_card import benchmark_rate, card_status, nvidia_smi
from probes import (
    Report,
    cpu_seconds,
    family,
    harness,
    mock_ergo,
    mock_quantus_xelis,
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


class StrictQuantusPool(mock_quantus_xelis.QuantusPool):  # type: ignore[misc]
    """Refuses late shares. It hashes none while it is timed, since that would hold up those behind it."""

    def __init__(self) -> None:
        self.times: list[float] = []
        super().__init__(2**25)

    def judge(self, share: Any, claimed: str | None = None) -> str | None:
        if share.job == self.job:
            self.times.append(time.monotonic())
        self.record(share, reason := None if share.job == self.job else "Stale share")
        return reason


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


def quantus_jobs() -> None:
    """A pool that changes jobs every 8 s. A count of shares would take minutes to be good to 1%, so all the time from
    one job's last accepted share to the next job's first is counted as lost, which overstates."""
    job_seconds, changes = 8, 3
    benchmark, port = benchmark_rate("quantus", 5), harness.free_port()
    options = ["--user=me", "-d", 0, "-b", 0, "--http", port, "-N", job_seconds * changes]
    with closing(StrictQuantusPool()) as pool, harness.Miner("-a", "quantus", "-o", pool.url, *options):
        pool.wait_for_shares(150)  # by when the kernels have had their trials
        start = time.monotonic()
        for change in range(1, changes + 1):
            pool.new_job()
            time.sleep(start + change * job_seconds - time.monotonic())
        card = card_status(port)
    jobs = [share.job for share in pool.accepted]
    gaps = [pool.times[i] - pool.times[i - 1] for i in range(1, len(jobs)) if jobs[i] != jobs[i - 1]]
    print(f"     quantus: {card['counted_rate'] / 1e6:.1f} MH/s, and gaps of {[round(1000 * gap) for gap in gaps]} ms")
    paid = card["counted_rate"] / benchmark * (1 - sum(gaps) / (changes * job_seconds))
    report.at_least(f"quantus: accepted work, of the benchmark's {benchmark / 1e6:.1f} MH/s", 100 * paid, 98, "%")
    due = card["counted_rate"] * changes * job_seconds / pool.difficulty
    found = sum(start <= moment < start + changes * job_seconds for moment in pool.times)
    report.at_most(f"quantus: {found} shares for {due:.0f} due, in deviations", abs(found - due) / due**0.5, 4)
    weak = [share for share in pool.accepted[::20] if int(pool.digest(share.message), 16) * pool.difficulty >= 2**512]
    report.at_most("quantus: shares that miss the target, among every twentieth", len(weak), 0)
    report.at_most("quantus: wrong results and failures", card["wrong_results"] + card["failures"], 0)


class StrictErgoPool(mock_ergo.ErgoPool):  # type: ignore[misc]
    """Refuses late shares, and hashes none while it is timed."""

    def __init__(self) -> None:
        self.came: dict[Any, float] = {}
        super().__init__(2**27)  # not so many shares that the miner holds some back

    def judge(self, share: Any) -> str | None:
        self.came[share] = time.monotonic()
        return None if share.job == self.job else "stale share"

    def hashes_up_to(self, share: Any) -> int:
        return int(share.nonce[len(self.prefix) :], 16)


def ergo_blocks() -> None:
    """One whole block of 30 s, between two changes, on a card that holds two tables. One card searches a job's nonces
    in order, so a share of the block's last seconds shows how much later it came than it was due. That lag is all that
    the block has lost, late work included. The measure is the rate of the last 10 s, in which no table is built."""
    block_seconds, port = 30, harness.free_port()
    (idle_megabytes,) = nvidia_smi("memory.used")
    options = ["--user=me", "-d", 0, "-b", 0, "--http", port]
    with closing(StrictErgoPool()) as pool, harness.Miner("-a", "autolykos2", "-o", pool.url, *options) as miner:
        pool.wait_for_shares()
        time.sleep(11)  # for the next table
        job, start = pool.new_job(pool.height + 1), time.monotonic()
        time.sleep(block_seconds - 1)
        rate = card_status(port)["counted_rate"]
        time.sleep(start + block_seconds - time.monotonic())
        pool.wait_for_shares(job=pool.new_job(pool.height + 1))
        (used_megabytes,) = nvidia_smi("memory.used")
        card = card_status(port)
    for line in miner.matches(r"(built the|paused for) .*"):
        print("    ", line[0])
    shares = [share for share in pool.accepted if share.job == job]
    last = [share for share in shares if pool.came[share] > start + block_seconds - 5]
    lag = statistics.mean(pool.came[share] - start - pool.hashes_up_to(share) / rate for share in last)
    report.at_most(f"ergo: lost for a block, at {rate / 1e6:.1f} MH/s", lag, 0.7, "s")
    hashes = max(map(pool.hashes_up_to, shares))
    due = hashes * pool.b / 2**256
    report.at_most(f"ergo: {len(shares)} shares for {due:.0f} due, in deviations", abs(len(shares) - due) / due**0.5, 4)
    height, message = pool.jobs[job]
    weak = [share for share in shares if mock_ergo.autolykos2(message, share.nonce, height) >= pool.b]
    report.at_most("ergo: shares that miss the target", len(weak), 0)
    report.at_most(
        "ergo: wrong results and faults", card["wrong_results"] + card["failures"] + card["dataset_faults"], 0
    )
    tables, context = 2 * int(miner.matches(r"built the table .*\((\d+) MB")[0][1]), context_megabytes()
    beside = used_megabytes - idle_megabytes - tables - context
    report.at_most(f"ergo: device memory beside two tables and CUDA's {context:g} MB", beside, 150, "MB")


def reload() -> None:
    """From KawPow to Quantus and back. A pause runs from one pool's last share to the other's first."""
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(KawpowPool(625 * 7500)) as kawpow,
        closing(StrictQuantusPool()) as quantus,
    ):
        pools: dict[str, Any] = {"kawpow": kawpow, "quantus": quantus}
        config, control = Path(folder) / "rig.conf", f"--control={folder}/control"

        def choose(algorithm: str) -> None:
            config.write_text(json.dumps({"algo": algorithm, "url": pools[algorithm].url, "user": "me"}))

        choose("kawpow")
        with harness.Miner("-c", config, control, "-d", 0, "-b", 0) as miner:
            kawpow.wait_for_shares(5)
            for earlier, later in (("kawpow", "quantus"), ("quantus", "kawpow")):
                choose(later)
                before = len(pools[later].times)
                subprocess.run([harness.WARPMINER, "ctl", "reload", control], check=True, stdout=subprocess.DEVNULL)
                pools[later].wait_for_shares(10)
                pause = pools[later].times[before] - pools[earlier].times[-1]
                report.at_most(f"reload from {earlier} to {later}: the pause", pause, 10, "s")
        report.at_most("reload: failures", len(miner.matches("failed")), 0)


CHECKS: dict[str, Callable[[], None]] = {
    "kawpow-start": kawpow_start,
    "kawpow-periods": kawpow_periods,
    "quantus-jobs": quantus_jobs,
    "ergo-blocks": ergo_blocks,
    "reload": reload,
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(CHECKS):
        sys.exit(f"{__doc__}Checks: {' '.join(CHECKS)}")
    for check in sys.argv[1:] or CHECKS:
        CHECKS[check]()
    sys.exit(report.missed)
