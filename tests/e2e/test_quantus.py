"""Quantus in the commands: its nonces are points of a line, and its targets are wide and strict."""

import json
import time

from harness import MinerTest
from mock_pool import toy_hash
from test_commands import vectors
from toy_mining import ToyMining

VECTORS = vectors("quantus")
LINE = VECTORS["scan_line"]


def scan_arguments(prefix=LINE["prefix"], target=LINE["target"], first=LINE["first"], count=LINE["count"]):
    return ["scan", "-a", "quantus", "--input", prefix, "--target", target, "--first", first, "--count", count]


def lines(hits):
    return [f"{hit['t']} {hit['digest']}" for hit in sorted(hits, key=lambda hit: hit["t"])]


class Commands(MinerTest):
    def scan(self, **changes):
        return self.run_to_end(*scan_arguments(**changes), "-d", "cpu", "-t", 1).stdout.splitlines()

    def refusal(self, **changes):
        return self.run_to_end(*scan_arguments(**changes), status=1).stderr

    def test_hash_prints_a_real_blocks_digest_with_its_zeros_first(self):
        block = VECTORS["real"][0]
        self.assertEqual(self.run_to_end("hash", "-a", "quantus", block["input"]).stdout, block["digest"] + "\n")
        self.assertIn("must have 96", self.run_to_end("hash", "-a", "quantus", LINE["prefix"], status=1).stderr)

    def test_scan_takes_a_lines_prefix_or_a_whole_message(self):
        self.assertEqual(self.scan(), lines(LINE["hits"]))
        self.assertEqual(self.scan(prefix=LINE["prefix"] + "5a" * 32), lines(LINE["hits"]))

    def test_the_last_of_512_bits_decides(self):
        boundary = {"t": LINE["boundary_t"], "digest": LINE["target"]}
        self.assertEqual(self.scan(target=f"{int(LINE['target'], 16) + 1:0128x}"), lines([*LINE["hits"], boundary]))

    def test_scan_names_what_is_wrong(self):
        self.assertIn("past the last nonce, which is 252645135", self.refusal(count=LINE["count"] + 1))
        self.assertIn("128 hex digits", self.refusal(target="f" * 64))
        self.assertIn("the target is 0", self.refusal(target="0" * 128))
        self.assertIn("must have 96", self.refusal(prefix="00" * 65))

    def test_the_benchmark_starts_after_the_trials_of_the_kernels(self):
        self.simulate(1)
        miner = self.start("--benchmark", "-a", "quantus", "-b", 0, "--time-limit", 1)
        miner.expect("Measuring")
        start = time.monotonic()
        self.assertEqual(miner.wait(), 0)
        self.assertGreater(time.monotonic() - start, 3)


class LazyArithmetic(ToyMining):
    """A simulated card spoils a quarter of its hits, in the way that the toy's kernels are known to."""

    def setUp(self):
        super().setUp()
        self.rig = self.simulate(1, fault="lazy")

    def test_false_hits_are_neither_sent_nor_blamed_on_the_card_and_wrong_ones_still_are(self):
        pool = self.pool(shares_per_second=1000)
        miner = self.mine(pool)
        pool.wait_for_shares(2000)
        self.assertNotRegex(miner.output, "does not validate|unstable|failed")
        self.rig.set(0, fault="flip")
        miner.expect("does not validate")
        miner.expect("failed on toy: .* results were wrong")
        self.assertEqual(pool.refused, [])

    def test_the_benchmark_has_a_rate(self):
        self.run_to_end("--benchmark", "-a", "toy", "-b", 0, "--time-limit", 1, "--json", "rates.json")
        (row,) = json.loads((self.folder / "rates.json").read_text())
        self.assertIsNone(row["error"])

    def test_scan_prints_true_hits_alone(self):
        arguments = ["--input", "00" * 80, "--target", "00" + "f" * 62, "--first", 0, "--count", 10_000]
        result = self.run_to_end("scan", "-a", "toy", *arguments)
        digests = {nonce: toy_hash(bytes(76) + nonce.to_bytes(4, "little")) for nonce in range(10_000)}
        hits = {f"{nonce} {digest.hex()}" for nonce, digest in digests.items() if digest[-1] == 0}
        self.assertLess(set(), printed := set(result.stdout.splitlines()))
        self.assertLess(printed, hits)
        self.assertNotIn("does not validate", result.stderr)
