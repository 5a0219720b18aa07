#!/usr/bin/env python3
"""Prints each algorithm's rate on GPU 0 with all of its shared memory, with a GeForce's 99 kB and with Turing's 64.

Only the shared memory is imitated, and not those cards' bandwidth or pipes.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

KILOBYTES = [227, 99, 64]


def measure(warpminer: str, algorithm: str, kilobytes: int, seconds: float) -> Any:
    """The benchmark's result, or None. The miner says why one has failed."""
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "rates.json"
        command = [warpminer, "--benchmark", "-a", algorithm, "-d0", "-b0", "-q", f"--time-limit={seconds:g}"]
        run = subprocess.run(
            [*command, f"--max-shared-memory={kilobytes}", "--json", result], stdout=subprocess.DEVNULL, check=False
        )
        return None if run.returncode else json.loads(result.read_text())[0] | {"kilobytes": kilobytes}


def all_algorithms(warpminer: str) -> list[str]:
    lines = subprocess.check_output([warpminer, "--list-algos"], text=True).splitlines()
    return [line.split()[0] for line in lines[1:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpminer")
    parser.add_argument("algorithms", nargs="*")
    parser.add_argument("--kilobytes", type=int, nargs="+", default=KILOBYTES)
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--json", type=Path, help="takes the results, for report.py")
    arguments = parser.parse_intermixed_args()
    print(f"{'MH/s':16}" + "".join(f"{kilobytes:9} kB" for kilobytes in arguments.kilobytes))
    results: list[Any] = []
    for algorithm in arguments.algorithms or all_algorithms(arguments.warpminer):
        rows = [measure(arguments.warpminer, algorithm, size, arguments.seconds) for size in arguments.kilobytes]
        cells = [f"{row['hashes_per_second'] / 1e6:.5g}" if row else "failed" for row in rows]
        print(f"{algorithm:16}" + "".join(f"{cell:>12}" for cell in cells), flush=True)
        results += filter(None, rows)
        if arguments.json:
            arguments.json.write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    main()
