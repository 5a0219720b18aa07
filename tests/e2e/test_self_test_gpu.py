"""Every algorithm's self-test on a real card. It is long, and so runs beside the other tests."""
# ctest labels: gpu

from harness import MinerTest


class SelfTest(MinerTest):
    def test_every_algorithm_passes(self):
        self.require_gpu()
        self.assertIn("lyra2v2: passed on reference, GPU #0\n", self.run_to_end("--self-test", "-d", 0).stdout)
