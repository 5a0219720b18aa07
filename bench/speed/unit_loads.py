#!/usr/bin/env python3
"""Renews unit_loads.json: how busy each unit of GPU 0 is during a batch. It needs Nsight Compute's ncu.

The algorithms are those that the file has, each of which searches in one kernel. Their batch sizes come from what
`warpminer --benchmark --json` wrote. The clocks stay as they are.
"""

import argparse
import csv
import json
import math
import subprocess
import sys
from pathlib import Path

UNITS = {
    "ALU": "sm__inst_executed_pipe_alu.avg.pct_of_peak_sustained_active",
    "multiplier": "sm__pipe_fmaheavy_cycles_active.avg.pct_of_peak_sustained_active",
    "shared memory": "l1tex__data_pipe_lsu_wavefronts.avg.pct_of_peak_sustained_elapsed",
    "device memory": "dram__throughput.avg.pct_of_peak_sustained_elapsed",
    "issue": "smsp__issue_active.avg.pct_of_peak_sustained_active",
}


def loads(warpminer: str, algorithm: str, batch: int) -> dict[str, float]:
    profiler = ["ncu", "--target-processes=all", "--clock-control=none", "--cache-control=none", "--csv", "--kill=yes"]
    # The first launches are the self-test, and batches that are still growing.
    profiler += ["--kernel-name=regex:^search", "--launch-skip=16", "--launch-count=1"]
    profiler += ["--metrics=" + ",".join(UNITS.values())]
    # ncu ends the run once it has its launch, which may take a while: it slows the first batches down.
    miner = [warpminer, "--benchmark", "-a", algorithm, "-d0", "-b0", "--no-autotune", "--time-limit=20"]
    # -i 20.5 is halfway from 2^20 to 2^21.
    power = int(math.log2(batch))
    miner += [f"-i{power + min(batch / 2**power - 1, 0.999):.6f}"]
    result = subprocess.run(profiler + miner, capture_output=True, text=True, check=False)
    table = csv.DictReader(line for line in result.stdout.splitlines() if line.startswith('"'))
    values = {row["Metric Name"]: row["Metric Value"] for row in table}
    if not values:
        sys.exit(f"{result.stdout}{result.stderr}ncu profiled no kernel of {algorithm}.")
    return {unit: float(values[metric]) for unit, metric in UNITS.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpminer")
    parser.add_argument("benchmark", type=Path)
    arguments = parser.parse_args()
    path = Path(__file__).with_suffix(".json")
    kept = json.loads(path.read_text())
    for row in json.loads(arguments.benchmark.read_text()):
        if row["algo"] in kept:
            kept[row["algo"]] = loads(arguments.warpminer, row["algo"], row["batch"])
            path.write_text(json.dumps(kept, indent=2) + "\n")


if __name__ == "__main__":
    main()
