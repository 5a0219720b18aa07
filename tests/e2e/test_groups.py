"""Different cards on different coins, in one process."""
# ctest labels: threads

import time

from from_file import FromFile
from harness import free_port, wait_until
from mock_dag import WALLET, OpenEtcPool
from mock_receiver import MockReceiver
from monitored import fetch
from toyset_pool import ToysetPool


class Groups(FromFile):
    def test_each_group_has_its_own_algorithm_failover_and_figures(self):
        self.simulate(3)
        main, sha, backup = self.toy_pool(), self.sha_pool(), self.toy_pool()
        self.write({"url": main.url}, {"url": sha.url, "algo": "sha256d", "devices": "1"}, {"url": backup.url}, http=0)
        self.run_file()
        self.miner.expect("Group 0 is GPU #0, GPU #2, for pools 0, 2")
        sha.wait_for_shares()
        self.assertEqual(self.of_devices("algorithm"), ["toy", "sha256d", "toy"])

        main.close()
        self.miner.expect("Switch to stratum pool 2")
        backup.wait_for_shares(10)
        status = self.status()
        self.assertEqual([(p["group"], p["active"]) for p in status["pools"]], [(0, False), (1, True), (0, True)])
        self.assertEqual([group["algorithm"] for group in status["groups"]], ["toy", "sha256d"])
        rates = [device["counted_rate"] for device in status["devices"]]
        self.assertAlmostEqual(status["counted_rate"], rates[0] + rates[2], delta=2)
        self.assertEqual(status["groups"][1]["counted_rate"], rates[1])
        self.assertEqual(
            {(s["device"] == 1, s["pool"] == 1) for s in status["recent_shares"]} - {(True, True)}, {(False, False)}
        )
        self.assertRegex(self.ctl("status"), r"(?s)GPU #2 .*\nGroup 0 +toy .*\nGPU #1 .*\nGroup 1 +sha256d ")
        http = int(self.miner.expect(r"The dashboard is at http://127.0.0.1:(\d+)/")[1])
        self.assertIn('group_hashes_per_second{group="1",algorithm="sha256d"}', fetch(http, "/metrics").text)
        self.assertEqual((len(sha.clients), main.refused + sha.refused + backup.refused), (1, []))

    def test_a_reload_moves_cards_and_the_pools_keep_their_connections_and_counts(self):
        self.simulate(3)
        a, b = self.toy_pool(), self.toy_pool()
        self.write({"url": a.url})
        self.run_file()
        self.ctl("pause", 1)
        hashes = [0] * 3
        for devices, groups in [("1-2", [0, 1, 1]), ("0", [1, 0, 0]), (None, [0, 0, 0]), ("2", [0, 0, 1])]:
            self.write({"url": a.url}, *([{"url": b.url, "user": "b", "devices": devices}] if devices else []))
            self.ctl("reload")
            self.assertEqual(self.of_devices("group"), groups)
            self.wait_for("state", "mining", "paused", "mining")
            for pool in (a, b) if devices else (a,):
                pool.wait_for_shares(2)
            hashes, before = self.of_devices("hashes"), hashes
            self.assertTrue(all(now >= then for now, then in zip(hashes, before)), (before, hashes))
        self.assertEqual((len(a.clients), len(b.clients), a.refused + b.refused), (1, 2, []))
        self.assertEqual({share.user for share in b.accepted}, {"b"})

    def test_a_card_may_be_in_two_groups_or_in_none(self):
        rig = self.simulate(2)
        a, b = self.toy_pool(), self.toy_pool()
        self.write(
            {"url": a.url, "devices": "0"},
            {"url": b.url, "devices": "0,cpu,7"},
            {"url": "stratum+tcp://127.0.0.1:1", "devices": "4090"},
        )
        self.run_file()
        self.miner.expect("Pool 2 .* is not mined, as the miner has no device that matches 4090")
        self.miner.expect("GPU #1 .* does not mine, as no pool has it")
        self.assertEqual(self.of_devices("label"), ["GPU #0", "GPU #1", "CPU", "GPU #0 in group 1"])
        self.wait_for("state", "mining", "paused", "mining", "mining")
        a.wait_for_shares()
        b.wait_for_shares()
        self.ctl("pause", 0)
        self.wait_for("state", "paused", "paused", "mining", "paused")
        self.assertEqual(rig.events(1), [])

    def test_the_run_ends_only_when_no_group_can_mine(self):
        rig = self.simulate(2)
        a, b = self.toy_pool(), self.toy_pool()
        self.write({"url": a.url, "devices": "0"}, {"url": b.url, "devices": "1"}, retries=0)
        self.run_file()
        a.close()
        self.miner.expect("Group 0 has no pool left, and the others go on")
        b.wait_for_shares(3)
        a.listen()
        self.ctl("pool", 0)
        a.wait_for_shares()

        rig.set(1, fault="error")
        self.miner.expect("Group 1 has no device left, and the others go on")
        a.wait_for_shares(3)
        a.close()
        self.assertEqual(self.miner.wait(), 5)

    def test_with_one_pool_in_each_group_a_limit_ends_the_run(self):
        self.simulate(2)
        a, b = self.toy_pool(), self.toy_pool()
        self.assertEqual(self.mine(a, "--pool-devices", 0, "-o", b.url, "--time-limit", 2).wait(), 0)
        self.assertIn(
            "no device that matches 5",
            self.run_to_end("-a", "toy", "-o", a.url, "-u", "u", "--pool-devices", 5, status=4).stderr,
        )

    def test_pools_that_list_one_group_in_two_ways_take_turns_and_are_warned_of(self):
        self.simulate(1)
        a, b = self.toy_pool(), self.toy_pool()
        self.write({"url": a.url, "devices": "0"}, {"url": b.url, "devices": "01:00.0"}, **{"time-limit": 1})
        self.run_file()
        self.miner.expect("Pool 1 .* backs up pool 0, but lists their devices in other words, so it mines as wallet")
        b.wait_for_shares()

    def test_a_card_without_a_pool_is_trouble_only_while_a_pool_has_no_card(self):
        self.simulate(2).set_machine(alerts={"look": 0.05, "grace": 0.3, "calm": 0.3})
        a, b, receiver = self.toy_pool(), self.toy_pool(), self.own(MockReceiver())
        first = {"url": a.url, "devices": "0"}
        self.write(first, notify=receiver.url)
        self.run_file()
        time.sleep(1)
        self.assertEqual(receiver.names, [])
        self.write(first, {"url": b.url, "devices": "03:00.0"}, notify=receiver.url)
        self.ctl("reload")
        self.assertRegex(receiver.expect("card-failed")["message"], "GPU #1 .* no pool has it")
        self.write(first, {"url": b.url, "devices": "02:00.0"}, notify=receiver.url)
        self.ctl("reload")
        receiver.expect("recovered:card-failed")

    def test_a_limit_is_judged_only_on_the_cards_that_mine_its_algorithm(self):
        self.simulate(2, nvml="denied").set(1, limit_watts=120)
        pools = [{"url": self.toy_pool().url}, {"url": self.sha_pool().url, "algo": "sha256d", "devices": "1"}]
        self.write(*pools, cards=[{"algo": "sha256d", "plimit": 120}])
        self.run_file()
        self.wait_for("state", "mining", "mining")
        self.ctl("reload")

    def test_a_reload_tries_the_cards_of_a_group_that_has_none_left(self):
        rig = self.simulate(2)
        rig.set_machine(retry_seconds=600)
        a, b = self.toy_pool(), self.toy_pool()
        self.write({"url": a.url, "devices": "0"}, {"url": b.url, "devices": "1"})
        self.run_file()
        rig.set(1, fault="error")
        self.miner.expect("Group 1 has no device left, and the others go on. A reload tries it again")
        rig.set(1, fault=None)
        self.ctl("reload")
        self.wait_for("state", "mining", "mining")

    def test_joining_two_groups_that_have_no_work_is_no_recovery(self):
        self.simulate(2).set_machine(alerts={"look": 0.05, "grace": 0.3, "calm": 0.3})
        a, b, receiver = self.toy_pool(), self.toy_pool(), self.own(MockReceiver())
        keys = {"notify": receiver.url, "retry-pause": 1}
        self.write({"url": a.url, "devices": "0"}, {"url": b.url, "devices": "1"}, **keys)
        self.run_file()
        a.close()
        b.close()
        receiver.expect("no-work", count=2)
        self.write({"url": a.url}, {"url": b.url}, **keys)
        self.ctl("reload")
        time.sleep(1)
        self.assertEqual(receiver.names, ["no-work"] * 2)
        a.listen()
        receiver.expect("recovered:no-work", count=2)

    def test_two_groups_with_one_header_search_other_nonces(self):
        self.simulate(2, rate=2e8)
        pool = self.own(OpenEtcPool())
        self.write(
            *({"url": pool.url, "worker": f"w{n}", "devices": n} for n in "01"),
            algo="toyset",
            user=WALLET,
            dialect="ethproxy",
        )
        self.run_file()
        wait_until(
            lambda: min(self.of_devices("shares"), key=lambda s: s["accepted"])["accepted"] > 3, "shares of both"
        )
        self.assertEqual(pool.refused, [])

    def test_a_group_without_room_moves_to_its_backup_which_has_no_other_groups_wallet(self):
        self.simulate(2, free_mb=500)
        large, other, backup = self.own(ToysetPool()), self.toy_pool(), self.toy_pool()
        self.write(
            {"url": large.url, "algo": "toyset"},
            {"url": other.url, "user": "other", "devices": "0"},
            {"url": backup.url},
        )
        self.run_file()
        backup.wait_for_shares()
        self.assertEqual(backup.accepted[0].user, "wallet")
        wait_until(lambda: "no card has room for its dataset" in str(self.status()["troubles"]), "the cause")

    def test_a_pool_that_lacked_room_is_soon_tried_again_if_its_backup_is_down(self):
        rig = self.simulate(1, free_mb=500)
        rig.set_machine(retry_seconds=300)
        large = self.own(ToysetPool())
        self.write({"url": large.url}, {"url": f"stratum+tcp://127.0.0.1:{free_port()}"}, algo="toyset")
        self.start("-c", self.config).expect("is set aside")
        rig.set(0, free_mb=8000)
        large.wait_for_shares()

    def test_a_card_keeps_its_failures_in_a_new_group_and_gets_no_clocks_in_none(self):
        rig = self.simulate(3)
        a, b = self.toy_pool(), self.toy_pool()
        self.write({"url": a.url, "devices": "0,1"}, cclock=200)
        self.run_file()
        rig.set(1, fault="crash")
        self.miner.expect("GPU #1 goes on without its clock offsets")
        rig.set(1, fault=None)
        self.write({"url": a.url, "devices": "0"}, {"url": b.url, "devices": "1"}, cclock=200)
        self.ctl("reload")
        b.wait_for_shares()
        self.assertEqual(rig.events(1, "nvml"), [["nvml", "core-offset", "200"], ["nvml", "core-offset", "15"]])
        self.assertEqual(rig.events(2, "nvml"), [])

    def test_a_reload_revives_a_group_and_its_new_number_raises_no_alert(self):
        self.simulate(2).set_machine(alerts={"look": 0.05, "grace": 0.3, "calm": 0.3})
        a, b, receiver = self.toy_pool(), self.toy_pool(), self.own(MockReceiver())
        pools = [{"url": a.url, "devices": "0"}, {"url": b.url, "devices": "1"}]
        self.write(*pools, retries=0, notify=receiver.url)
        self.run_file()
        b.close()
        receiver.expect("no-work")
        self.write(*reversed(pools), retries=0, notify=receiver.url)
        self.ctl("reload")
        time.sleep(1)
        self.assertEqual(receiver.names, ["no-work"])
        b.listen()
        self.ctl("reload")
        b.wait_for_shares()
