"""What the tests of packages share: running other programs, and the proof that an installed miner works."""

import subprocess
import tempfile
from pathlib import Path

from harness import quick_algorithms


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


def assert_mines(test, *miner):
    """The command passes its self-tests, and the demo's pool accepts its shares."""
    names = quick_algorithms(run(*miner, "--list-algos"))
    test.assertIn("lyra2v2", names)
    for name in names:
        test.assertRegex(run(*miner, "--self-test", "-a", name), rf"\] {name}: passed on reference, [CG]PU")
    test.assertIn("accepted: 3/3", run(*miner, "--demo", "--shares-limit", 3, "--time-limit", 120, "-b", 0))
