"""What the end-to-end tests share: the programs, a running miner, simulated cards, and waiting for events."""

import atexit
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests" / "data"
BUILD = Path(os.environ.get("WARPMINER_BUILD", ROOT / "build" / "dev")).resolve()
WARPMINER = BUILD / "warpminer"
SIMULATED = BUILD / "bin" / "warpminer-simulated"

# Long enough for a machine that is busy with something else. A test that passes never waits for it.
PATIENCE = 60

SANITIZER_REPORT = re.compile(r"(ERROR|WARNING): \w+Sanitizer|runtime error: ")


def skip_for_lack_of(what):
    """CI installs every third-party program, so there a missing one must not pass in silence."""
    if os.environ.get("WARPMINER_REQUIRE_PEERS") == "1":
        raise AssertionError(f"there is no {what}: see scripts/install-test-tools")
    raise unittest.SkipTest(f"there is no {what}")


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            skip_for_lack_of(program)


def free_port():
    """A port that stays free until its server starts: the system hands out only higher ones, and no test shares it."""
    for port in range(20000, 32768):
        claim = socket.socket(socket.AF_UNIX)
        try:
            claim.bind(f"\0warpminer-test-port-{port}")
            with socket.socket() as probe:
                probe.bind(("127.0.0.1", port))
        except OSError:
            claim.close()
        else:
            atexit.register(claim.close)
            return port
    raise AssertionError("no port is free")


def chain_names():
    return set(re.findall(r"(?m)^[a-z]\S*", (ROOT / "algos" / "chains" / "chains.txt").read_text()))


def quick_algorithms(listing):
    """The names that --list-algos gives, but only the quickest of those whose caches take seconds, and three chains."""
    names = [line.split()[0] for line in listing.splitlines()[1:]]
    files = (DATA / "vectors").glob("*.json")
    slow = {path.stem for path in files if re.search('"(epochs|cache_items)"', path.read_text())} | {"verthash"}
    slow |= chain_names() - {"hmq1725", "x16r", "x21s"}
    return [name for name in names if name not in slow or name == "meraki"]


def wait_until(condition, what, timeout=PATIENCE):
    """Returns the first true value of condition()."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {timeout} s in vain for {what}")
        time.sleep(0.02)
    return value


def process_state(pid):
    """The letter that ps shows, or None if there is no such process."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except OSError:
        return None


def is_running(pid):
    return process_state(pid) not in (None, "Z")


class Miner:
    """A running program without a terminal. Its stdout and stderr are collected, in order, in `lines`."""

    def __init__(self, *args, program=WARPMINER, env=None, cwd=None):
        self.process = subprocess.Popen(
            [program, *map(str, args)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, **(env or {})},
            cwd=cwd,
            start_new_session=True,
            encoding="utf-8",
            errors="replace",
        )
        self.pid = self.process.pid
        self.lines = []
        self._ended = False
        self._news = threading.Condition()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        with self.process.stdout as stream:
            for line in stream:
                with self._news:
                    self.lines.append(line.rstrip("\n"))
                    self._news.notify_all()
        with self._news:
            self._ended = True
            self._news.notify_all()

    @property
    def output(self):
        return "\n".join(self.lines)

    def matches(self, pattern):
        return [match for line in list(self.lines) if (match := re.search(pattern, line))]

    def expect(self, pattern, count=1, since=0, timeout=PATIENCE):
        """Waits until `count` lines from lines[since] on hold the regular expression, and returns the last match."""
        deadline = time.monotonic() + timeout
        with self._news:
            while True:
                for line in self.lines[since:]:
                    if (match := re.search(pattern, line)) and (count := count - 1) == 0:
                        return match
                since = max(since, len(self.lines))
                if self._ended or time.monotonic() > deadline:
                    raise AssertionError(f"too few lines match {pattern!r}; the output ends:\n{self._tail()}")
                self._news.wait(1)

    def wait(self, timeout=PATIENCE):
        """Waits for the program to end by itself, and returns its exit status."""
        try:
            status = self.process.wait(timeout)
        except subprocess.TimeoutExpired:
            raise AssertionError(f"still running after {timeout} s; the output ends:\n{self._tail()}") from None
        self._reader.join(timeout)
        return status

    def send_signal(self, number):
        self.process.send_signal(number)

    def stop(self, number=signal.SIGINT):
        self.send_signal(number)
        return self.wait()

    def close(self):
        """Ends the program, and fails if it would not stop or a sanitizer spoke up."""
        try:
            self.stop(signal.SIGTERM)
        finally:
            self.process.kill()
        if SANITIZER_REPORT.search(self.output):
            raise AssertionError(self.output)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def _tail(self):
        return "\n".join(self.lines[-40:])


class SimulatedRig:
    """The cards that warpminer-simulated sees. simulated/cards.hpp says what each can be told."""

    def __init__(self, folder, count, **state):
        self.folder = Path(folder)
        self.env = {"WARPMINER_SIMULATION": str(self.folder)}
        self._states = [{} for _ in range(count)]
        for card in range(count):
            self.set(card, **state)

    def set(self, card, **state):
        """Takes effect at once, also in a running miner."""
        self._states[card].update(state)
        self._write(f"gpu{card}.json", self._states[card])

    def set_machine(self, **state):
        """Most of it takes effect at the miner's next start."""
        self._write("machine.json", state)

    def _write(self, name, state):
        """A running miner must not find half a file."""
        draft = self.folder / "draft"
        draft.write_text(json.dumps(state))
        draft.replace(self.folder / name)

    def events(self, card, kind=None):
        """What was done to the card, oldest first, each as a list of words."""
        log = self.folder / f"gpu{card}.log"
        events = [line.split() for line in log.read_text().splitlines()] if log.exists() else []
        return [event for event in events if kind in (None, event[0])]

    def worker(self, card):
        """The process that last opened the card."""
        return int(self.events(card, "open")[-1][-1])


class MinerTest(unittest.TestCase):
    """Gives each test a `folder`, and ends what the test started. `args` may be numbers and paths too."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.program = WARPMINER
        self.env = {"XDG_STATE_HOME": folder.name, "XDG_CACHE_HOME": folder.name}

    def simulate(self, cards, **state):
        """From here on the test runs warpminer-simulated, which has these cards and also knows `-a toy`."""
        rig = SimulatedRig(self.folder, cards, **state)
        self.program = SIMULATED
        self.env.update(rig.env)
        return rig

    def own(self, resource):
        """Closes the resource when the test ends."""
        self.addCleanup(resource.close)
        return resource

    def start(self, *args, env=None):
        return self.own(Miner(*args, program=self.program, env={**self.env, **(env or {})}, cwd=self.folder))

    def run_to_end(self, *args, status=0, stdin="", env=None):
        """Checks the exit status, and returns the CompletedProcess with its stdout and stderr as text."""
        result = subprocess.run(
            [self.program, *map(str, args)],
            input=stdin,
            capture_output=True,
            env={**os.environ, **self.env, **(env or {})},
            cwd=self.folder,
            encoding="utf-8",
            errors="replace",
            timeout=3 * PATIENCE,
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stdout[-4000:] + result.stderr[-4000:])
        self.assertNotRegex(result.stderr, SANITIZER_REPORT)
        return result

    def require_gpu(self):
        if "GPU #0" in self.run_to_end("-n").stderr:
            return
        if os.environ.get("WARPMINER_REQUIRE_GPU") == "1":
            self.fail("no GPU was found")
        self.skipTest("no GPU")
