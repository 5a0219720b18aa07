"""warpminer sum on a card."""
# ctest labels: gpu

from harness import MinerTest
from test_sum import VECTORS, message


class OnTheCard(MinerTest):
    def test_files_match_the_vectors(self):
        self.require_gpu()
        for index, vector in enumerate(VECTORS):
            (self.folder / str(index)).write_bytes(message(vector))
        expected = "".join(f"{vector['digest']}  {index}\n" for index, vector in enumerate(VECTORS))
        for devices in ("0", "0,cpu"):
            self.assertEqual(self.run_to_end("sum", "-d", devices, *range(len(VECTORS))).stdout, expected)
