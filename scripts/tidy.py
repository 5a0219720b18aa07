"""`python3 scripts/tidy.py CLANG_TIDY FILE...` runs clang-tidy on those of the files that build/dev compiles.

A file is passed over if it was clean when it, the project's headers that it includes and the checks were as they are.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build" / "dev"
CLEAN = ROOT / "build" / "tidy"


@functools.cache
def direct_includes(file: Path) -> list[Path]:
    names = re.findall(r'^\s*#\s*include "(.+)"', file.read_text(), re.MULTILINE)
    return [path for name in names for path in (ROOT / name, file.parent / name) if path.is_file()]


def fingerprint(file: Path, command: list[str]) -> str:
    inputs, pending = {file, ROOT / ".clang-tidy"}, [file]
    while pending:
        found = set(direct_includes(pending.pop())) - inputs
        inputs |= found
        pending += found
    contents = [command, *(path.read_text() for path in sorted(inputs))]
    return hashlib.sha256(json.dumps(contents).encode()).hexdigest()


def cuda_flags(nvcc_command: list[str]) -> list[str]:
    """nvcc's command as clang's flags."""
    words = list(nvcc_command)
    if "--options-file" in words:
        words += shlex.split((BUILD / words[words.index("--options-file") + 1]).read_text())
    nvcc = next(word for word in words if word.endswith("nvcc"))
    report = subprocess.run([nvcc, "--dryrun", "-E", "x.cu"], capture_output=True, text=True, check=False).stderr
    toolkit = Path(re.findall(r"#\$ TOP=(.*)", report)[0]).resolve()
    return [
        *("-x", "cuda", "-std=c++20", f"--cuda-path={toolkit}", "--cuda-gpu-arch=sm_80", "--cuda-host-only"),
        *("-nocudalib", "-Wno-unknown-cuda-version", "-isystem", f"{toolkit}/include/cccl"),
        *(word for word in words if word.startswith(("-I", "-D"))),
    ]


def host_flags(command: list[str]) -> list[str]:
    """What bears on the meaning of the source. The compiler's warnings are the build's business."""
    kept = [word for word in command if word.startswith(("-I", "-D", "-m", "-std"))]
    for flag, value in zip(command, command[1:]):
        if flag == "-isystem":
            kept += [flag, value]
    return kept


def forced_header(command: list[str]) -> str | None:
    return command[command.index("-include") + 1] if "-include" in command else None


def precompile(clang_tidy: str, header: str) -> Path:
    """The build's precompiled header, made again by the linter's own clang."""
    output = CLEAN / f"{Path(header).parent.name}.pch"
    flags = ["-x", "c++-header", "-std=c++20", "-w", "-fpch-instantiate-templates"]
    subprocess.run([clang_tidy.replace("clang-tidy", "clang++"), *flags, header, "-o", output], check=True)
    return output


def is_clean(clang_tidy: str, file: Path, command: list[str], precompiled: dict[str, Path]) -> bool:
    flags = cuda_flags(command) if file.suffix == ".cu" else host_flags(command)
    if header := forced_header(command):
        flags += ["-include-pch", str(precompiled[header])]
    run = [clang_tidy, "--quiet", str(file), "--", "-w", *flags]
    record = CLEAN / fingerprint(file, run)
    if record.exists():
        return True
    result = subprocess.run(run, cwd=BUILD, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
        return False
    record.touch()
    return True


def main(clang_tidy: str, *names: str) -> int:
    database = json.loads((BUILD / "compile_commands.json").read_text())
    # A SIMD file is compiled for several instruction sets, and checked for one.
    commands = {Path(entry["file"]): shlex.split(entry["command"]) for entry in database}
    named = {Path(name).resolve() for name in names}
    # Most folders are compiled, and so checked, as one file that includes their sources.
    files = [
        file for file in commands if file in named or file.parent.name == "Unity" and named & set(direct_includes(file))
    ]
    files.sort(key=lambda file: -len(direct_includes(file)))
    if "version 22." not in subprocess.check_output([clang_tidy, "--version"], text=True):
        print("Not checking the kernels: only clang-tidy 22 reads CUDA 13.")
        files = [file for file in files if file.suffix != ".cu"]
    CLEAN.mkdir(exist_ok=True)
    headers = {header for file in files if (header := forced_header(commands[file]))}
    precompiled = {header: precompile(clang_tidy, header) for header in headers}
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda file: is_clean(clang_tidy, file, commands[file], precompiled), files))
    print(f"clang-tidy: {sum(results)} of {len(results)} files are clean.")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
