#!/usr/bin/env python3
"""Counts each kernel's instructions by pipe, and its registers and spills, for several architectures. It needs no GPU.

An instruction counts once, however often its loop runs; --loops adds a row for each loop, for which that is the cost of
one pass. It needs the CUDA Toolkit's nvcc, cuobjdump and nvdisasm on PATH.
"""

import argparse
import collections
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# By the first part of an opcode. "Shared" is the path that shuffles have in common with shared memory.
PIPES = {
    "ALU": "LOP3 SHF PRMT IADD3 IADD LEA SEL ISETP MOV PLOP3 SGXT BMSK IABS IMNMX VIMNMX",
    "Multiplier": "IMAD IDP VIADD",
    "Tensor": "IMMA IGMMA",
    "Shared": "SHFL LDS STS ATOMS LDSM",
    "Global": "LDG STG LDL STL LD ST ATOMG ATOM RED REDG LDGSTS",
}
PIPE_OF = {opcode: pipe for pipe, opcodes in PIPES.items() for opcode in opcodes.split()}
COLUMNS = [*PIPES, "Other"]

# By address: an opcode's first part, and the rest of the instruction.
Code = dict[int, tuple[str, str]]


def run(*command: str | Path) -> str:
    try:
        return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=True).stdout
    except FileNotFoundError:
        sys.exit(f"There is no {command[0]} on PATH. It comes with the CUDA Toolkit.")
    except subprocess.CalledProcessError as error:
        sys.exit(error.stdout)


def short_name(symbol: str) -> str:
    name = re.sub(r"^void |\(anonymous namespace\)::|\w+::", "", run("c++filt", "--no-params", symbol).strip())
    return name.replace("(Pipe)1", "multiplier").replace("(Pipe)0", "any").replace(" >", ">")


def counts(opcodes: Iterable[str]) -> str:
    by_pipe = collections.Counter(PIPE_OF.get(opcode, "Other") for opcode in opcodes)
    return "".join(f"{by_pipe[column]:11}" for column in COLUMNS)


def kernels(listing: str) -> Iterator[tuple[str, Code]]:
    for function in listing.split("Function : ")[1:]:
        lines = re.findall(r"/\*([0-9a-f]+)\*/\s+(?:@\S+ )?(\w+)(.*?);", function)
        code = {int(address, 16): (opcode, operands) for address, opcode, operands in lines if opcode != "NOP"}
        yield function.split()[0], code


def branches(code: Code) -> list[tuple[int, int]]:
    """Each one's address, and where it leads."""
    return [(address, int(operands.split()[-1], 16)) for address, (opcode, operands) in code.items() if opcode == "BRA"]


def rows(report: str, listing: str, architecture: str, with_loops: bool) -> Iterator[str]:
    for symbol, code in kernels(listing):
        usage = report[report.index(f"Function properties for {symbol}") :]
        registers = re.findall(r"Used (\d+) registers", usage)[0]
        spilled = re.findall(r"(\d+) bytes spill stores", usage)[0]
        whole = counts(opcode for opcode, _ in code.values())
        yield f"sm_{architecture:4}{whole}{registers:>11}{spilled:>11}  {short_name(symbol)}"

        for end, start in branches(code):
            if with_loops and start < end:
                body = counts(code[address][0] for address in code if start <= address <= end)
                yield f"{'':7}{body}{'':22}    loop from {start:#x} to {end:#x}"


def disassemble(source: Path, architecture: str) -> tuple[str, str]:
    """ptxas's report and cuobjdump's listing."""
    with tempfile.TemporaryDirectory() as folder:
        cubin = Path(folder) / "kernels.cubin"
        flags = ["-std=c++20", "-O2", "--expt-relaxed-constexpr", "-DWARPMINER_CUDA=1", f"-I{ROOT}", "-Xptxas=-v"]
        report = run("nvcc", *flags, f"-arch=sm_{architecture}", "-cubin", source, "-o", cubin)
        return report, run("cuobjdump", "-sass", cubin)


def budget(source: Path, architecture: str, with_loops: bool) -> str:
    return "\n".join(rows(*disassemble(source, architecture), architecture, with_loops))


def main() -> None:
    sources = {path.parent.name: path for path in sorted(ROOT.glob("algos/*/*.cu"))}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", default=list(sources), help=f"of {', '.join(sources)}")
    parser.add_argument("--architectures", default="75,86,89,90,120")
    parser.add_argument("--loops", action="store_true")
    arguments = parser.parse_args()
    if unknown := set(arguments.families) - set(sources):
        parser.error(f"there is no family {min(unknown)}: choose from {', '.join(sources)}")

    jobs = [(sources[name], number) for name in arguments.families for number in arguments.architectures.split(",")]
    print(" " * 7 + "".join(f"{column:>11}" for column in [*COLUMNS, "Registers", "Spilled B"]) + "  Kernel")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for table in pool.map(lambda job: budget(job[0], job[1], arguments.loops), jobs):
            print(table, flush=True)


if __name__ == "__main__":
    main()
