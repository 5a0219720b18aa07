"""Conflux, Iron Fish and Karlsen on the CPU, against mock pools."""

import time

from harness import MinerTest
from mock_dag_coins import ConfluxPool, IronFishPool, KarlsenPool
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

    def test_conflux_follows_a_height_across_a_stage_and_back_and_ignores_an_absurd_one(self):
        pool = self.own(ConfluxPool(64, height=2**19 - 1))
        miner = self.mine("-a octopus -o POOL -u cfx:address.rig0 -p x", pool)  # as in T-Rex's README
        for pool.height in (2**19 - 1, 2**19, 2**19 - 1):
            pool.wait_for_shares(job=pool.new_job())
        pool.height = 2**31
        pool.new_job()
        miner.expect("past the last supported epoch")
        pool.height = 2**19
        pool.new_job()
        self.assert_pays(pool)
        self.assert_sound(miner, pool)
        self.assertEqual([client.login for client in pool.clients], [("cfx:address.rig0", "x")])
        self.assertEqual(len(miner.matches("Built the cache")), 2)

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


class Commands(MinerTest):
    def test_scan_reports_only_its_own_part_of_a_group_of_nonces(self):
        arguments = ["-a", "cfx", "--input", "00" * 32, "--target", "f" * 64, "--first", 30, "--count", 4, "-d", "cpu"]
        lines = [line.split() for line in self.run_to_end("scan", *arguments).stdout.splitlines()]
        self.assertEqual([nonce for nonce, _ in lines], ["30", "31", "32", "33"])
        self.assertEqual(self.run_to_end("hash", "-a", "cfx", "--nonce", "21", "00" * 32).stdout, lines[3][1] + "\n")
