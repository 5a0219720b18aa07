#!/usr/bin/env python3
"""Makes a folder of a program, the conda-forge libraries that it loads, and their licences."""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

# Their code is compiled into the program.
BUILT_IN = ("cuda-cudart-static_linux-64", "cuda-cccl_linux-64")

# SQLite's, which has no text that must go with it.
PUBLIC_DOMAIN = "blessing"

INDEX_HEAD = """\
The libraries in lib/ are conda-forge's builds, stripped, and may be replaced by others of the same name.
In libtinfow, the path to the descriptions of terminals is changed to the host's.
NVIDIA's CUDA runtime is compiled into the program. Each folder here holds one package's licence, and
as `recipe` the files that it was built by, which give the address of its source code.

"""


class Package(NamedTuple):
    name: str
    version: str
    licence: str
    files: list[str]
    unpacked: Path


def packages_in(prefix: Path) -> list[Package]:
    records = [json.loads(file.read_text()) for file in sorted(prefix.glob("conda-meta/*.json"))]
    return [
        Package(r["name"], r["version"], r["license"], r["files"], Path(r["extracted_package_dir"])) for r in records
    ]


def needed_libraries(file: Path, folder: Path) -> set[str]:
    """Those in the folder that the file loads, directly or not. The rest are glibc's."""
    names = subprocess.check_output(["patchelf", "--print-needed", file], text=True).split()
    direct = {name for name in names if (folder / name).exists()}
    return direct.union(*(needed_libraries(folder / name, folder) for name in direct))


def copy_stripped(source: Path, target: Path) -> None:
    subprocess.run(["strip", "--strip-unneeded", "-o", target, source], check=True)


def use_terminfo_of_host(library: Path) -> None:
    """conda-forge's ncurses looks only under its prefix, and names folders in hex where distributions use letters."""
    contents = library.read_bytes()
    for built_in, wanted in (
        (b"/opt/warpminer/share/terminfo", b"/etc/terminfo:/lib/terminfo:/usr/share/terminfo"),  # zeros follow it
        (b"%s/./%02x/%s", b"%s/%c/%s"),
    ):
        size = max(len(built_in), len(wanted)) + 1
        if built_in.ljust(size, b"\0") not in contents:
            sys.exit(f"{library} lacks the path {built_in.decode()}, which must be changed to the host's.")
        contents = contents.replace(built_in.ljust(size, b"\0"), wanted.ljust(size, b"\0"))
    library.write_bytes(contents)


def copy_licence(package: Package, target: Path) -> None:
    folders = [folder for folder in package.unpacked.glob("*/licenses") if any(folder.iterdir())]
    if not folders and package.licence != PUBLIC_DOMAIN:
        sys.exit(f"{package.unpacked} holds no licence. If that cache was cleaned, delete build/package and try again.")
    for folder in folders:
        shutil.copytree(folder, target, dirs_exist_ok=True)
    shutil.copytree(package.unpacked / "info/recipe", target / "recipe")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--libraries", type=Path, required=True, help="the conda prefix that it was linked against")
    parser.add_argument("--toolkit", type=Path, required=True, help="the conda prefix of nvcc")
    args = parser.parse_args()

    (args.folder / "lib").mkdir(parents=True)
    program = args.folder / args.program.name
    copy_stripped(args.program, program)
    # Unlike RUNPATH, RPATH comes before LD_LIBRARY_PATH, which rigs set for other miners.
    subprocess.run(["patchelf", "--force-rpath", "--set-rpath", "$ORIGIN/lib", program], check=True)
    libraries = needed_libraries(program, args.libraries / "lib")
    for name in libraries:
        copy_stripped(args.libraries / "lib" / name, args.folder / "lib" / name)
    use_terminfo_of_host(args.folder / "lib/libtinfow.so.6")

    packages = [p for p in packages_in(args.libraries) if any(f"lib/{name}" in p.files for name in libraries)]
    packages += [p for p in packages_in(args.toolkit) if p.name in BUILT_IN]
    for package in packages:
        copy_licence(package, args.folder / "licenses" / package.name)
    index = "".join(f"{package.name} {package.version}: {package.licence}\n" for package in packages)
    (args.folder / "licenses/README").write_text(INDEX_HEAD + index)


if __name__ == "__main__":
    main()
