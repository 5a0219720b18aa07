"""Iron Fish and Karlsen on the CPU, against mock pools."""

import time

from harness import MinerTest
from mock_dag_coins import IronFishPool, KarlsenPool
from mock_pool import MockPool


class Pools(MinerTest):
    def mine(self, line, pool, *more):
        return self.start(*line.replace("POOL", pool.url).split(), *more, "-d", "cpu", "-t", 1, "-b", 0)

    def assert_pays(self, pool):
        pool.wait_for_shares()
        pool.wait_for_shares(job=pool.new_job())
        self.assertLessEqual({reason for _, reason in pool.refused}, {"stale job"})

    def assert_sound(self, miner, pool):
        miner.stop()
        self.assertTrue(pool.meets_target(pool.accepted[-1]))

    def test_karlsen(self):
        pool = self.own(KarlsenPool(64))
        miner = self.mine("--algo KARLSENV2 --pool POOL --user karlsen:address.rig0", pool)  # as lolMiner's
        self.assert_pays(pool)
        self.assert_sound(miner, pool)
        self.assertEqual(pool.accepted[0].worker, "karlsen:address.rig0")

    def test_iron_fish_and_its_ban(self):
        pool = self.own(IronFishPool(64))
        miner = self.mine("-a ironfish -o POOL -u address -w rig0 -R 1", pool)
        self.assert_pays(pool)
        pool.tell("mining.disconnect", message="too many shares", bannedUntil=1000 * (time.time() + 250))
        miner.expect(r"sent the miner away \(too many shares\)")
        miner.expect(r"retry after 2\d\d seconds")
        self.assert_sound(miner, pool)
        self.assertEqual([client.login for client in pool.clients], [("address", "rig0")])

    def test_a_backup_is_mined_while_iron_fish_s_pool_has_no_work(self):
        pool, backup = self.own(IronFishPool(64)), self.own(MockPool(2**-14))
        line = f"-o POOL --pool-algo fishhash -u address -w rig0 -o {backup.url} --pool-algo sha256d -u me"
        miner = self.mine(line, pool)
        miner.expect("fishhash block")
        pool.tell("mining.wait_for_work")
        miner.expect("The pool has no work for now")
        backup.wait_for_shares()
        pool.wait_for_shares(job=pool.new_job())
        self.assertEqual(len(pool.clients), 1)
