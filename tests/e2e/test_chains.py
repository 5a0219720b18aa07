"""Hashes whose order of stages the header chooses."""

import re

from harness import wait_until
from mock_pool import MockPool
from monitored import Monitored, fetch


class Orders(Monitored):
    def test_each_job_is_mined_in_its_own_order_and_the_log_shows_it(self):
        def x16r(header):
            return bytes.fromhex(self.run_to_end("hash", "-a", "x16r", header.hex()).stdout)

        pool = self.own(MockPool(2**13 * 256 / 2**32))
        miner = self.start("-a", "x16r", "-o", pool.url, "-u", "user", "-b", 0, "-d", "cpu", "-t", 1)
        miner.expect(r"\] x16r order 0{16}, for about \d{3}% of the benchmark's rate$")
        pool.job = pool.jobs["next"] = ["next", f"89abcdef01234567{0:048x}", *pool.job[2:]]
        pool.broadcast("mining.notify", *pool.job)
        miner.expect(r"\] x16r order 0123456789ABCDEF$")
        share = wait_until(lambda: next((one for one in list(pool.accepted) if one.job == "next"), None), "its share")
        self.assertLess(int.from_bytes(x16r(pool.header(share)), "little"), 2**256 >> 13)

    def test_the_benchmark_runs_each_stage_once(self):
        miner = self.start("--benchmark", "-a", "x16r", "-b", 0, "-d", "cpu", "-t", 1)
        miner.expect("Measuring x16r for 10 s, in the order 0123456789ABCDEF$")

    def test_a_rolled_time_is_followed_and_the_steady_rate_allows_for_the_order(self):
        self.simulate(1, rate=1e11).set_machine(toy_has_orders=True)
        pool = self.pool(50, 2.5e10, extranonce2_size=0)
        miner = self.mine(pool, "--http", 0)
        port = int(miner.expect(r"The dashboard is at http://127.0.0.1:(\d+)/")[1])
        miner.expect(r"\] toy order 2, for about 25% of the benchmark's rate$")
        self.assertEqual([match[1] for match in miner.matches(r"toy order (\d+)")][:3], ["0", "1", "2"])
        pool.wait_for_shares(5)
        rates = dict(
            re.findall(r"(?m)^warpminer_device_(steady_|)hashes_per_second\{.*\} (\S+)", fetch(port, "/metrics").text)
        )
        self.assertAlmostEqual(float(rates["steady_"]) / float(rates[""]), 4, places=2)
        self.assertEqual(pool.refused, [])
