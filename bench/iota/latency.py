#!/usr/bin/env python3
"""Times IOTA's proof of work as its callers see it, and checks every result.

`call` times dcurl_entry() on one transaction at a time. `attach` times attachToTangle against `warpminer serve`, from
connecting to the last byte of the reply. Options after `--` go to the server, such as `-- -d cpu`.
"""

import argparse
import ctypes
import http.client
import json
import math
import random
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

ALPHABET = "9ABCDEFGHIJKLMNOPQRSTUVWXYZ"


class Library:
    def __init__(self, build: Path) -> None:
        self.dcurl = ctypes.CDLL(str(build / "lib" / "libdcurl.so"))
        self.dcurl.dcurl_init.restype = ctypes.c_bool
        # The results are never freed, which a short run can afford.
        self.dcurl.dcurl_entry.restype = ctypes.c_char_p
        self.dcurl.ccurl_digest_transaction.restype = ctypes.c_char_p

    def check(self, transaction: bytes, weight: int) -> None:
        digest = self.dcurl.ccurl_digest_transaction(transaction).decode()
        whole, rest = divmod(weight, 3)
        if not digest.endswith("9" * whole) or digest[-1 - whole] not in (ALPHABET, "WXYZ9ABCD", "Z9A")[rest]:
            sys.exit(f"the hash {digest} lacks weight {weight}")


def random_trytes(count: int) -> str:
    return "".join(random.choices(ALPHABET, k=count))


def time_calls(library: Library, options: argparse.Namespace) -> Iterator[float]:
    if not library.dcurl.dcurl_init(None):
        sys.exit("dcurl_init failed")
    for _ in range(options.count):
        transaction = random_trytes(2673).encode()
        start = time.perf_counter()
        result = library.dcurl.dcurl_entry(transaction, options.weight, 0)
        yield time.perf_counter() - start
        library.check(result, options.weight)
    library.dcurl.dcurl_destroy()


def time_attach(library: Library, port: int, options: argparse.Namespace) -> float:
    request = {
        "command": "attachToTangle",
        "trunkTransaction": random_trytes(81),
        "branchTransaction": random_trytes(81),
        "minWeightMagnitude": options.weight,
        "trytes": [random_trytes(2673) for _ in range(options.bundle)],
    }
    body = json.dumps(request)
    start = time.perf_counter()
    connection = http.client.HTTPConnection("127.0.0.1", port)
    connection.request("POST", "/", body, {"X-IOTA-API-Version": "1"})
    reply = connection.getresponse().read()
    seconds = time.perf_counter() - start
    connection.close()

    attached = json.loads(reply).get("trytes", [])
    if len(attached) != options.bundle:
        sys.exit(f"the server replied {reply[:200]!r}")
    for transaction in attached:
        library.check(transaction.encode(), options.weight)
    return seconds


def time_attaches(library: Library, options: argparse.Namespace) -> Iterator[float]:
    command = [options.build / "warpminer", "serve", "-q", "--listen", "127.0.0.1:0", *options.server_options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            for line in server.stderr or []:
                print(line, end="")
                if listening := re.search(r"http://127\.0\.0\.1:(\d+)", line):
                    for _ in range(options.count):
                        yield time_attach(library, int(listening[1]), options)
                    return
            sys.exit("the server did not start")
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["call", "attach"])
    parser.add_argument("server_options", nargs="*")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--weight", type=int, default=14)
    parser.add_argument("--count", type=int, default=200, help="calls or bundles")
    parser.add_argument("--bundle", type=int, default=30, help="transactions in a bundle")
    options = parser.parse_intermixed_args()
    options.build = options.build.resolve()

    random.seed(1)
    measure = time_calls if options.what == "call" else time_attaches
    ms = sorted(1000 * seconds for seconds in measure(Library(options.build), options))
    print(
        f"{options.what} x {len(ms)} at weight {options.weight}: mean {statistics.mean(ms):.2f} ms, "
        f"median {statistics.median(ms):.2f} ms, 99th percentile {ms[math.ceil(0.99 * len(ms)) - 1]:.2f} ms"
    )


if __name__ == "__main__":
    main()
