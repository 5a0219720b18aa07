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


def rates(warpminer: str, algorithm: str, kilobytes: int, seconds: float) -> dict[str, float | None]:
    """In MH/s. An algorithm that failed has none."""
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder) / "rates.json"
        command = [warpminer, "--benchmark", "-a", algorithm, "-d0", "-b0", "-q", f"--time-limit={seconds:g}"]
        subprocess.run(
            [*command, f"--max-shared-memory={kilobytes}", "--json", result], stdout=subprocess.DEVNULL, check=False
        )
        rows = json.loads(result.read_text())
    return {row["algo"]: None if row["error"] else row["hashes_per_second"] / 1e6 for row in rows}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpminer")
    parser.add_argument("algorithms", nargs="*", default=["all"])
    parser.add_argument("--kilobytes", type=int, nargs="+", default=KILOBYTES)
    parser.add_argument("--seconds", type=float, default=5)
    arguments = parser.parse_args()
    print(f"{'MH/s':16}" + "".join(f"{kilobytes:9} kB" for kilobytes in arguments.kilobytes))
    for algorithm in arguments.algorithms:
        columns = [rates(arguments.warpminer, algorithm, size, arguments.seconds) for size in arguments.kilobytes]
        for name in columns[0]:
            cells = ["failed" if (rate := column.get(name)) is None else f"{rate:.5g}" for column in columns]
            print(f"{name:16}" + "".join(f"{cell:>12}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
