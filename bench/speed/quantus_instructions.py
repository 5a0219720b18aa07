#!/usr/bin/env python3
"""Counts the instructions that Quantus's kernels run for one hash, by pipe. It needs what instruction_budget.py does.

Their speed rests on ptxas removing the carries' conversions, so run this after a change of compiler or of field.hpp.
A kernel is cut at its branches, and each piece is weighed by how often a hash runs it. Loop control is left out.
"""

import argparse
from bisect import bisect
from collections import Counter

from instruction_budget import COLUMNS, PIPE_OF, ROOT, Code, branches, disassemble, kernels, short_name


def pieces(code: Code) -> list[Counter[str]]:
    """A wide product takes the multiplier twice as long as any other, so it has a column of its own."""

    cuts = sorted(cut for source, destination in branches(code) for cut in (source + 1, destination))
    counts: list[Counter[str]] = [Counter() for _ in range(len(cuts) + 1)]
    for address, (opcode, operands) in code.items():
        piece = counts[bisect(cuts, address)]
        piece["Wide" if opcode == "IMAD" and operands.startswith(".WIDE") else PIPE_OF.get(opcode, "Other")] += 1
        piece["dot products"] += opcode == "IDP"
    return counts


def runs(piece: Counter[str], has_tensor_middle: bool) -> int:
    """Tells the parts of line.hpp's loop by their instructions. A seventh power has 14 wide products."""
    if piece["Tensor"]:  # a permutation's middle, with the external layer before it
        return 2
    if piece["dot products"] >= 24:  # an external layer
        return 13 if has_tensor_middle else 15
    if piece["Wide"] >= 12 * 14:  # a full round's powers
        return 15
    if piece["Wide"] >= 2 * (14 + 12 * 4):  # two partial rounds
        return 22
    return int(piece["Wide"] >= 2 * 14 or piece["dot products"] > 0)  # the first layer, or the last


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--architectures", default="86,89,90a,120")
    columns = ["Wide", *COLUMNS]
    architectures = parser.parse_args().architectures.split(",")
    print(" " * 7 + "".join(f"{column:>11}" for column in [*columns, "All"]) + "  Kernel")
    for architecture in architectures:
        _, listing = disassemble(ROOT / "algos/quantus/searcher.cu", architecture)
        for symbol, code in kernels(listing):
            parts = pieces(code)
            has_tensor_middle = any(part["Tensor"] for part in parts)
            totals = [sum(part[column] * runs(part, has_tensor_middle) for part in parts) for column in columns]
            if any(totals):  # or it is a stub, for want of the instructions
                row = "".join(f"{total:11}" for total in [*totals, sum(totals)])
                print(f"sm_{architecture:4}{row}  {short_name(symbol)}", flush=True)


if __name__ == "__main__":
    main()
