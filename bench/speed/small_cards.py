#!/usr/bin/env python3
"""Prints each algorithm's rate on GPU 0 with all of its shared memory, with a GeForce's 99 kB and with Turing's 64.

Only the shared memory is imitated, and not those cards' bandwidth or pipes.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

KILOBYTES = [227, 99, 64]


def rate(warpminer: str, algorithm: str, kilobytes: int, seconds: float) -> str:
    """In MH/s. The miner says why one has failed."""
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "rates.json"
        command = [warpminer, "--benchmark", "-a", algorithm, "-d0", "-b0", "-q", f"--time-limit={seconds:g}"]
        run = subprocess.run(
            [*command, f"--max-shared-memory={kilobytes}", "--json", result], stdout=subprocess.DEVNULL, check=False
        )
        return "failed" if run.returncode else f"{json.loads(result.read_text())[0]['hashes_per_second'] / 1e6:.5g}"


def all_algorithms(warpminer: str) -> list[str]:
    lines = subprocess.check_output([warpminer, "--list-algos"], text=True).splitlines()
    return [line.split()[0] for line in lines[1:] if "CPU only" not in line]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpminer")
    parser.add_argument("algorithms", nargs="*")
    parser.add_argument("--kilobytes", type=int, nargs="+", default=KILOBYTES)
    parser.add_argument("--seconds", type=float, default=5)
    arguments = parser.parse_args()
    print(f"{'MH/s':16}" + "".join(f"{kilobytes:9} kB" for kilobytes in arguments.kilobytes))
    for algorithm in arguments.algorithms or all_algorithms(arguments.warpminer):
        cells = [rate(arguments.warpminer, algorithm, size, arguments.seconds) for size in arguments.kilobytes]
        print(f"{algorithm:16}" + "".join(f"{cell:>12}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
