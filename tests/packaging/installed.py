"""What the tests of packages share: running other programs, and the proof that an installed miner works."""

import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

from harness import WARPMINER, quick_algorithms
from mock_dag import KawpowStratumPool

FIRST_SHARE = ["--shares-limit", 1, "--time-limit", 120]


def run(*command, status=0, **options):
    """Checks the exit status, and returns stdout and stderr as one text."""
    result = subprocess.run(
        list(map(str, command)),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        **{"cwd": "/", **options},
    )
    if result.returncode != status:
        raise AssertionError(f"{command} ended with {result.returncode}, not {status}:\n{result.stdout[-8000:]}")
    return result.stdout


def temporary_folder(add_cleanup):
    folder = tempfile.TemporaryDirectory()
    add_cleanup(folder.cleanup)
    return Path(folder.name)


def kawpow_hash(work, nonce):
    """By the development build, which the vectors test."""
    output = run(WARPMINER, "hash", "-a", "kawpow", "--height", work.height, "--nonce", f"{nonce:016x}", work.header)
    digest, mix = output.split()
    return mix, int(digest, 16)


def assert_mines(test, *miner):
    """The command has every algorithm and command, passes its self-tests, and pools accept its shares."""
    for listing in ("--list-algos", "--help"):
        test.assertEqual(run(*miner, listing), run(WARPMINER, listing))
    for name in quick_algorithms(run(WARPMINER, "--list-algos")):
        test.assertRegex(run(*miner, "--self-test", "-a", name), rf"\] {name}: passed on reference, [CG]PU")
    test.assertIn("accepted: 3/3", run(*miner, "--demo", "--shares-limit", 3, "--time-limit", 120, "-b", 0))
    assert_mines_kawpow(test, *miner)


def assert_mines_kawpow(test, *miner):
    with closing(KawpowStratumPool(hashes_per_share=256, height=0, hash_function=kawpow_hash)) as pool:
        run(*miner, "-a", "kawpow", "-o", pool.url, "-u", "wallet", "-w", "rig1", "-d", "cpu", "-b", 0, *FIRST_SHARE)
        test.assertEqual((pool.outcome(1), pool.accepted[0].worker), ((1, []), "wallet.rig1"))
