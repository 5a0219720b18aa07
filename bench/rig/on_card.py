#!/usr/bin/env python3
"""Measures the whole miner on GPU 0, which must be otherwise idle. It changes none of the card's settings.

Usage: bench/rig/on_card.py [CHECK...]. WARPMINER_BUILD names the build folder, build/dev by default, or for
from-ptx an unpacked archive.
"""

import itertools
import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

from probes import Report, cpu_seconds, family, harness, mock_pool, private_megabytes, test_commands

FAULTY = harness.BUILD / "bin" / "warpminer-faulty"
RATE = r"([\d.]+) ([kMGT]?)H/s"
PREFIXES = {"": 1, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12}
report = Report()


class TimingPool(mock_pool.MockPool):  # type: ignore[misc]
    """Takes every hash for a share, so that the miner sends each audited hit, and notes when they come."""

    def __init__(self) -> None:
        self.times: list[float] = []
        self.first_time: dict[str, float] = {}
        super().__init__(difficulty=1e-9)

    def record(self, share: Any, reason: str | None) -> None:
        self.times.append(time.monotonic())
        self.first_time.setdefault(share.job, self.times[-1])
        super().record(share, reason)

    def time_of_first_share(self, job: str) -> float:
        return float(harness.wait_until(lambda: self.first_time.get(job), f"a share of job {job}"))


def nvidia_smi_text(*fields: str, card: str = "0") -> list[str]:
    command = ["nvidia-smi", "-i", card, "--format=csv,noheader,nounits", "--query-gpu=" + ",".join(fields)]
    return [value.strip() for value in subprocess.check_output(command, text=True).split(",")]


def nvidia_smi(*fields: str) -> list[float]:
    return [float(value) for value in nvidia_smi_text(*fields)]


def card_status(port: int) -> Any:
    with urllib.request.urlopen(f"http://127.0.0.1:{port}/api/status") as reply:
        (card,) = json.load(reply)["devices"]
    return card


def benchmark_rate(algorithm: str, seconds: int = 4) -> float:
    with tempfile.NamedTemporaryFile("r") as result:
        arguments = ["--benchmark", "-a", algorithm, "-d", 0, "-b", 0, "--time-limit", seconds, "--json", result.name]
        with harness.Miner(*arguments) as miner:
            if miner.wait() != 0:
                sys.exit(miner.output)
        return float(json.loads(Path(result.name).read_text())[0]["hashes_per_second"])


def demo(algorithm: str, *options: str) -> None:
    """The demo against the benchmark, and what it costs the host."""
    benchmark = benchmark_rate(algorithm)
    (idle_megabytes,) = nvidia_smi("memory.used")
    with harness.Miner("--demo", "-a", algorithm, "-d", 0, "-b", 0, "-N", 3, "--max-log-rate", 1, *options) as miner:
        rate_line = r"GPU #0: .*, " + RATE
        miner.expect(rate_line)
        pids = family(miner.pid)
        start, spent = time.monotonic(), cpu_seconds(pids)
        # Half a minute, since readings of a few seconds scatter by a fifth.
        number, prefix = miner.expect(rate_line, count=31).groups()
        load = (cpu_seconds(pids) - spent) / (time.monotonic() - start)
        host_megabytes = private_megabytes(pids)
        (used_megabytes,) = nvidia_smi("memory.used")

    name = " ".join([algorithm, *options])
    rate = float(number) * PREFIXES[prefix]
    report.at_least(f"{name}: demo, of the benchmark's {benchmark / 1e6:.1f} MH/s", 100 * rate / benchmark, 99, "%")
    report.at_least(f"{name}: shares accepted", len(miner.matches("yes!|yay!")), 1)
    report.at_most(f"{name}: shares refused, duplicates included", len(miner.matches("booooo")), 0)
    report.at_most(f"{name}: load, of one core", 100 * load, 5, "%")
    report.at_most(f"{name}: private host memory", host_megabytes, 250, "MB")
    report.at_most(f"{name}: device memory", used_megabytes - idle_megabytes, 2048, "MB")


def three_minutes() -> None:
    """Rates are averaged over all but the first second."""
    benchmark, port = benchmark_rate("lyra2v2"), harness.free_port()
    with harness.Miner("--demo", "-a", "lyra2v2", "-d", 0, "-b", 0, "-N", 179, "--http", port):
        time.sleep(180)
        card = card_status(port)
    counted, shares = card["counted_rate"], card["shares"]
    report.at_least(f"3 minutes: of the benchmark's {benchmark / 1e6:.1f} MH/s", 100 * counted / benchmark, 99, "%")
    report.at_least("3 minutes: audited rate, of the counted one", 100 * card["audited_rate"] / counted, 98, "%")
    report.at_most("3 minutes: wrong results and failures", card["wrong_results"] + card["failures"], 0)
    report.at_most(f"3 minutes: shares refused, beside {shares['accepted']} accepted", shares["refused"], 0)


def latency(algorithm: str) -> None:
    """Both times end when the pool has a share, so they overstate."""
    with closing(TimingPool()) as pool:
        launch = time.monotonic()
        with harness.Miner("-a", algorithm, "-o", pool.url, "--user=me", "-d", 0, "-b", 0):
            report.at_most(
                f"{algorithm}: from launch to the first share", pool.time_of_first_share("1") - launch, 2, "s"
            )
            delays = []
            for pause in [0.5, *(0.1 + i / 700 for i in range(19))]:
                time.sleep(pause)
                announced = time.monotonic()
                delays.append(pool.time_of_first_share(pool.new_job()) - announced)
        report.at_most(f"{algorithm}: from a new job to its first share, worst of 20", 1000 * max(delays), 100, "ms")
        report.at_most(f"{algorithm}: duplicates among {len(pool.times)} shares", len(pool.refused), 0)


def faults() -> None:
    with closing(TimingPool()) as pool:
        arguments = ["-a", "lyra2v2", "-o", pool.url, "--user=me", "-d", "0,0", "-b", 0, "-D", "--max-log-rate", 1]
        for fault, number in (("SIGKILL", signal.SIGKILL), ("an illegal access", signal.SIGUSR1)):
            with harness.Miner(*arguments, program=FAULTY) as miner:
                miner.expect(r"GPU T0: .*, [1-9].*H/s")
                miner.expect(r"GPU T1: .*, [1-9].*H/s")
                victim, bystander = (int(match[1]) for match in miner.matches(r"Worker process (\d+) started"))
                shares_before, start = len(pool.times), time.monotonic()
                os.kill(victim, number)
                print("    ", miner.expect("GPU T0 .* failed.*")[0])
                miner.expect(r"GPU T0: .*, [1-9].*H/s", since=miner.lines.index(miner.expect("back at work").string))
                report.at_most(f"{fault}: until the worker shows a rate again", time.monotonic() - start, 5, "s")
                gaps = [b - a for a, b in itertools.pairwise(pool.times[shares_before - 1 :])]
                report.at_most(f"{fault}: longest gap in the other worker's shares", max(gaps), 1, "s")
                report.at_least(f"{fault}: the other worker still runs", harness.is_running(bystander), 1)
            pool.new_job()


def eight_workers() -> None:
    with harness.Miner("--demo", "-d", ",".join("0" * 8), "-b", 0, "--max-log-rate", 1) as miner:
        for worker in range(8):
            miner.expect(rf"GPU T{worker}: .*, [1-9].*H/s")
        report.at_most("eight workers: private host memory", private_megabytes(family(miner.pid)), 2048, "MB")


def compare_readings(port: int) -> None:
    """The median of five differences, since the two are read up to a second apart."""
    readings = {
        "celsius": ("temperature.gpu", 3),
        "fan_percent": ("fan.speed", 5),
        "watts": ("power.draw", 20),
        "limit_watts": ("power.limit", 0.01),
        "core_mhz": ("clocks.gr", 30),
        "memory_mhz": ("clocks.mem", 1),
    }
    samples = []
    for _ in range(5):
        time.sleep(1)
        card = card_status(port)
        samples.append((card, nvidia_smi_text(*(field for field, _ in readings.values()), card=card["uuid"])))
    for column, (key, (_, bound)) in enumerate(readings.items()):
        pairs = [(card[key], theirs[column]) for card, theirs in samples]
        what = f"{key}: {pairs[-1][0]} against nvidia-smi's {pairs[-1][1]}"
        if any(ours is None or theirs.startswith("[") for ours, theirs in pairs):  # [N/A]
            report.at_least(what, all(ours is None and theirs.startswith("[") for ours, theirs in pairs), 1)
        else:
            report.at_most(what, statistics.median(abs(ours - float(theirs)) for ours, theirs in pairs), bound)


def sensors() -> None:
    """The keeper's readings under load, and that it is replaced if it dies and ends with the miner."""
    port = harness.free_port()
    arguments = ["--demo", "-d", 0, "-b", 0, "--http", port, "-D", "--max-temp", 95, "--max-log-rate", 1]
    with harness.Miner(*arguments) as miner:
        miner.expect(r"GPU #0: .*H/s", count=4)
        compare_readings(port)
        started = r"Keeper process (\d+) started"
        os.kill(int(miner.expect(started)[1]), signal.SIGKILL)
        keeper = int(miner.expect(started, count=2)[1])
        time.sleep(7)  # by when the old keeper's readings have lapsed
        report.at_least("a second keeper reads the temperature", card_status(port)["celsius"] is not None, 1)
        report.at_most("pauses for want of a reading", len(miner.matches("is pausing")), 0)
        miner.stop(signal.SIGKILL)
        harness.wait_until(lambda: not harness.is_running(keeper), "the keeper to end")


def switching() -> None:
    """Two pools take turns, one of them with an algorithm that needs scratch memory."""
    with closing(TimingPool()) as first, closing(TimingPool()) as second:
        pools = ["-o", first.url, "--user=me", "--pool-algo", "scrypt", "-o", second.url, "--pool-algo", "lyra2v2"]
        used = []
        with harness.Miner(*pools, "-d", 0, "-b", 0, "--time-limit", 1) as miner:
            for turn in range(1, 5):
                miner.expect("using 'lyra2v2'", count=turn)
                second.wait_for_shares(100)
                used.append(nvidia_smi("memory.used")[0])
        report.at_least("switching: shares for the other algorithm", len(first.accepted), 1)
        report.at_most(f"switching: growth of device memory over {used}", used[-1] - used[0], 0, "MB")


def device_memory() -> None:
    """The most that is in use while each algorithm is measured, CUDA's own share included."""
    (idle_megabytes,) = nvidia_smi("memory.used")
    most: dict[str, float] = {}
    with harness.Miner("--benchmark", "-a", "all", "-d", 0, "-b", 0, "--time-limit", 1) as miner:
        miner.expect("Measuring")
        while miner.process.poll() is None:
            time.sleep(0.2)
            algorithm = miner.matches(r"Measuring (\S+)")[-1][1]
            (used_megabytes,) = nvidia_smi("memory.used")
            if algorithm == miner.matches(r"Measuring (\S+)")[-1][1]:
                most[algorithm] = max(most.get(algorithm, 0), used_megabytes - idle_megabytes)
    for algorithm, megabytes in most.items():
        # Scratchpads fill what the card can run at once, and a dataset has its own size.
        is_large = algorithm in ("scrypt", "neoscrypt", "xelishashv3", "autolykos2", "verthash")
        if is_large or miner.matches(f"built the dataset of {algorithm} "):
            print(f"     {algorithm}: device memory {megabytes:g} MB")
        else:
            report.at_most(f"{algorithm}: device memory", megabytes, 1024, "MB")
    report.at_most("the benchmark's exit status", miner.process.returncode, 0)


def scan_of(vectors: Any) -> Any:
    """Quantus's `scan` counts in another way than our nonce does, but its `scan_line` does not."""
    if line := vectors.get("scan_line"):
        return line | {"input": line["prefix"], "hits": [hit | {"nonce": hit["t"]} for hit in line["hits"]]}
    return vectors.get("scan")


def from_ptx() -> None:
    """The scans, on kernels that the driver compiles as for a card newer than the release. The build must hold PTX."""
    environment = os.environ | {"CUDA_FORCE_PTX_JIT": "1"}
    paths = sorted((harness.DATA / "vectors").glob("*.json"))
    scans = {path.stem: scan for path in paths if (scan := scan_of(json.loads(path.read_text())))}

    def passes(name: str) -> bool:
        command = [harness.WARPMINER, *test_commands.scan_arguments(name, scans[name]), "-d", 0]
        found = subprocess.run(list(map(str, command)), env=environment, stdout=subprocess.PIPE, text=True, check=False)
        return bool(found.stdout == test_commands.scan_output(scans[name]))

    # They mostly wait for the CPU, so as many run at once as the card's memory holds.
    with ThreadPoolExecutor(max(int(nvidia_smi("memory.free")[0] / 15000), 1)) as pool:
        for name, right in zip(scans, pool.map(passes, scans)):
            report.at_least(f"{name}: finds just the {len(scans[name]['hits'])} known hits from PTX", right, 1)


CHECKS: dict[str, Callable[[], None]] = {
    "lyra2v2": lambda: demo("lyra2v2"),
    "keccak": lambda: demo("keccak"),
    "blakecoin": lambda: demo("blakecoin"),
    "m7": lambda: demo("m7"),
    "one-core": lambda: demo("lyra2v2", "--cpu-affinity", str(1 << min(os.sched_getaffinity(0)))),
    "three-minutes": three_minutes,
    "latency": lambda: latency("lyra2v2"),
    "latency-blakecoin": lambda: latency("blakecoin"),
    "faults": faults,
    "eight-workers": eight_workers,
    "sensors": sensors,
    "switching": switching,
    "device-memory": device_memory,
    "from-ptx": from_ptx,
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(CHECKS):
        sys.exit(f"{__doc__}Checks: {' '.join(CHECKS)}")
    for check in sys.argv[1:] or [name for name in CHECKS if name != "from-ptx"]:
        CHECKS[check]()
    sys.exit(report.missed)
