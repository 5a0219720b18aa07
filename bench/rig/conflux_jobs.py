#!/usr/bin/env python3
"""Mines Octopus on GPU 0 for a mock that sends two jobs a second and, like Conflux's node, refuses every late share.

A count of shares would take ten minutes to be good to 1%. But a card searches a job's nonces in order, so each share
shows how much later it came than its nonce was due at the card's rate. That lag is what each job loses at its end.

Usage: bench/rig/conflux_jobs.py [JOBS]. WARPMINER_BUILD names the build folder, build/dev by default.
"""

import math
import statistics
import sys
import time
from contextlib import closing
from typing import Any

from coins import context_megabytes
from on_card import benchmark_rate, card_status, nvidia_smi
from probes import Report, cpu_seconds, family, harness, mock_dag_coins, test_commands

VECTORS = test_commands.vectors("octopus")
JOB_SECONDS = 0.5
SHARES_A_SECOND = 16  # not so many that the miner holds some back


class TimingPool(mock_dag_coins.ConfluxPool):  # type: ignore[misc]
    def __init__(self, hashes_per_share: int) -> None:
        self.sent: dict[str, float] = {}
        self.came: dict[Any, float] = {}
        super().__init__(hashes_per_share, VECTORS["scan"]["height"])

    def announce_job(self) -> None:
        self.sent[self.job] = time.monotonic()
        super().announce_job()

    def record(self, share: Any, reason: str | None) -> None:
        self.came[share] = time.monotonic()
        super().record(share, reason)

    def lag(self, share: Any, rate: float) -> float:
        return self.came[share] - self.sent[share.job] - int(share.nonce.removeprefix(self.prefix), 16) / rate


def main(job_count: int) -> int:
    benchmark, port, seconds = benchmark_rate("octopus", 5), harness.free_port(), job_count * JOB_SECONDS
    hashes_per_share = int(benchmark / SHARES_A_SECOND)
    (idle_megabytes,) = nvidia_smi("memory.used")
    options = ["-a", "octopus", "--user=me", "-d", 0, "-b", 0, "--http", port, "-N", math.ceil(seconds)]
    with closing(TimingPool(hashes_per_share)) as pool, harness.Miner("-o", pool.url, *options) as miner:
        pool.wait_for_shares(SHARES_A_SECOND // 2)
        pids = family(miner.pid)
        jobs, start, spent = [pool.new_job()], time.monotonic(), cpu_seconds(pids)
        while len(jobs) <= job_count:
            time.sleep(max(start + len(jobs) * JOB_SECONDS - time.monotonic(), 0))
            jobs.append(pool.new_job())
        card, load = card_status(port), (cpu_seconds(pids) - spent) / seconds
        (used_megabytes,) = nvidia_smi("memory.used")
    jobs.pop()

    shares = [share for share in pool.came if share.job in jobs]
    late = [share for share, _ in pool.refused if share.job in jobs]
    lag = statistics.mean(pool.lag(share, card["counted_rate"]) for share in shares)
    print(f"{card['counted_rate'] / 1e6:.1f} MH/s in batches of {card['batch']}, at {100 * load:.1f}% of a core")
    print(f"The lag is {1000 * lag:.1f} ms, or {100 * lag / JOB_SECONDS:.1f}% of a job")
    print(f"{len(late)} of {len(shares)} shares came late")

    report = Report()
    paid = 100 * card["counted_rate"] / benchmark * (1 - lag / JOB_SECONDS)
    report.at_least(f"accepted work, of the benchmark's {benchmark / 1e6:.1f} MH/s", paid, 97, "%")
    due = card["counted_rate"] * seconds / hashes_per_share
    report.at_most(f"{len(shares)} shares for {due:.0f} due, in deviations", abs(len(shares) - due) / math.sqrt(due), 4)
    report.at_most("shares refused, but not as late", sum(reason != "stale job" for _, reason in pool.refused), 0)
    report.at_most("wrong results and failures", card["wrong_results"] + card["failures"], 0)
    pages = next(stage["pages"] for stage in VECTORS["stages"] if stage["stage"] == pool.height >> 19)
    beside = used_megabytes - idle_megabytes - pages * 256 / 2**20 - context_megabytes()
    report.at_most("device memory beside the dataset and CUDA's own", beside, 150, "MB")
    return int(report.missed)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 10))
