"""The commands on a real card."""
# ctest labels: gpu

import json

from harness import MinerTest
from test_commands import scan_arguments, scan_output, vectors


class OnTheCard(MinerTest):
    def setUp(self):
        super().setUp()
        self.require_gpu()

    def test_progpow_finds_the_published_hits_and_leaves_no_kernel_on_the_disk(self):
        scan = vectors("kawpow")["scan"]
        arguments = ["scan", "-a", "kawpow", "--height", scan["height"], "--input", scan["input"], "-d", 0]
        arguments += ["--target", scan["target"], "--first", int(scan["first"], 16), "--count", scan["count"]]
        output = self.run_to_end(*arguments, env={"CUDA_CACHE_PATH": str(self.folder / "kernels")}).stdout
        self.assertEqual([line.split()[1] for line in output.splitlines()], [hit["digest"] for hit in scan["hits"]])
        self.assertEqual([path for path in self.folder.glob("kernels/**/*") if path.is_file()], [])

    def test_scan_finds_the_published_hits(self):
        for algorithm, key in (("lyra2v2", "scan"), ("m7", "scan_high"), ("curl", "scan")):
            with self.subTest(algorithm=algorithm):
                scan = vectors(algorithm)[key]
                self.assertEqual(self.run_to_end(*scan_arguments(algorithm, scan), "-d", 0).stdout, scan_output(scan))

    def test_scan_agrees_with_the_cpu_where_every_nonce_is_a_hit(self):
        arguments = ["scan", "-a", "keccak", "--input", "5a" * 80, "--target", "f" * 64]
        arguments += ["--first", 2**32 - 100_001, "--count", 100_001]
        on_card, on_cpu = (self.run_to_end(*arguments, "-d", device).stdout for device in (0, "cpu"))
        self.assertEqual(on_card.count("\n"), 100_001)
        self.assertTrue(on_card == on_cpu)

    def test_scan_passes_over_a_digest_that_quantus_s_kernels_spoil(self):
        arguments = ["scan", "-a", "quantus", "--input", vectors("quantus")["scan_line"]["prefix"]]
        arguments += ["--target", "0e258af2" + "f" * 120, "--first", 18_120_804 - 500, "--count", 1000]
        on_card, on_cpu = (self.run_to_end(*arguments, "-d", device).stdout for device in (0, "cpu"))
        self.assertGreater(on_card.count("\n"), 20)
        self.assertEqual(on_card, on_cpu)

    def test_the_benchmark_is_borne_out_by_its_audit(self):
        self.run_to_end("--benchmark", "-a", "keccak", "-d", 0, "-b", 0, "--time-limit", 1, "--json", "rates.json")
        (row,) = json.loads((self.folder / "rates.json").read_text())
        self.assertGreaterEqual(row["verified_hits"], 1000)

    def test_two_workers_on_one_card_have_their_shares_accepted(self):
        self.assertIn("accepted: 5/5", self.run_to_end("--demo", "-d", "0,0", "-b", 0, "--shares-limit", 5).stdout)
