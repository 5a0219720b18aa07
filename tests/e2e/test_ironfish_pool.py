"""Iron Fish's own pool judges the miner's shares. It takes minutes to install, so only `scripts/test --full` has it."""
# ctest labels: slow

from harness import MinerTest
from real_peers import IronFishPool


class OwnPool(MinerTest):
    def setUp(self):
        super().setUp()
        self.pool = self.own(IronFishPool(hashes_per_share=32))

    def mine(self, *args):
        return self.start("-a", "fishhash", "-o", self.pool.url, "-d", "cpu", "-t", 1, "-b", 0, *args)

    def test_it_accepts_every_share(self):
        miner = self.mine("-u", self.pool.address, "-w", "rig1", "--shares-limit", 30)
        self.assertEqual(miner.wait(), 0)
        self.assertIn("accepted: 30/30", miner.output)
        self.assertIn("fishhash block 1900000,", miner.output)
        self.pool.expect("^share$", count=30)

    def test_its_ban_for_a_worker_in_the_address_is_explained_and_kept(self):
        miner = self.mine("-u", f"{self.pool.address}.rig1", "-R", 1)
        miner.expect("Invalid public address.* wants the worker in -w")
        miner.expect(r"retry after \d{3} seconds")
