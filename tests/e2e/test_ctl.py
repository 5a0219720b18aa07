"""`warpminer ctl`, its socket, and reloads through it and through HTTP."""
# ctest labels: threads

import json
import signal
import stat

from from_file import FromFile
from harness import wait_until
from monitored import BEARER, TOKEN, fetch


class Orders(FromFile):
    def test_status_pause_resume_pool_and_quit(self):
        self.simulate(3)
        main, backup = self.toy_pool(), self.toy_pool()
        self.write({"url": main.url, "name": "main"}, {"url": backup.url, "name": "spare\x1b[2J"}, devices="2,0")
        self.run_file()
        self.wait_for("state", "mining", "mining")
        self.assertRegex(self.ctl("status"), r"(?s)GPU #2 .* mining.*\n0 +main +toy +wallet +mining")

        self.assertEqual(self.ctl("pause", 0), "GPU #0 is paused\n")
        self.assertEqual(self.of_devices("state"), ["mining", "paused"])
        self.assertEqual(self.ctl("health"), "Healthy: 1 of 2 devices mine\n")
        self.ctl("pause", "03:00.0")
        self.assertEqual(self.of_devices("state"), ["paused", "paused"])
        self.assertEqual(self.run_to_end("ctl", "health", status=1).stdout, "Unhealthy: 0 of 2 devices mine\n")
        self.ctl("resume")
        self.wait_for("state", "mining", "mining")

        self.assertNotIn("\x1b", self.ctl("pool", "Spare") + self.ctl("status"))
        backup.wait_for_shares()
        self.ctl("pool", 0)
        main.wait_for_shares()

        for words, cause in [
            (["pause", 1], "no device '1'"),
            (["pool", 7], "no pool '7'"),
            (["pool", "127.0"], "fits the pools 0 and 1"),
            (["pool"], "needs a name"),
            (["pause", ""], "needs a name"),
            (["relaod"], "did you mean reload"),
            (["quit", "now"], "does not take 'now'"),
        ]:
            self.assertIn(cause, self.ctl(*words, status=1))
        self.assertEqual(self.of_devices("state"), ["mining", "mining"])

        self.ctl("quit")
        self.assertEqual(self.miner.wait(), 0)
        self.assertIn("no miner listens on", self.ctl("status", "--control", "nowhere", status=2))

    def test_the_socket_is_its_owners_and_only_a_stale_one_is_replaced(self):
        self.simulate(1)
        self.write({"url": self.toy_pool().url})
        path = self.folder / "warpminer/control"
        self.run_file()
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o600)
        self.miner.stop(signal.SIGKILL)
        self.assertTrue(path.exists())
        self.write({"url": self.toy_pool().url})
        self.run_file()
        first = self.miner

        self.write({"url": self.toy_pool().url})
        self.run_file()
        self.assertIn("another miner listens on", self.miner.output)
        self.miner.stop()
        self.assertIn("another miner", self.run_to_end("-c", self.config, "--control", path, status=3).stderr)
        self.assertIn("File exists", self.run_to_end("-c", self.config, "--control", self.config, status=3).stderr)
        self.assertTrue(self.config.is_file())

        self.ctl("quit", "--control", path)
        self.assertEqual(first.wait(), 0)
        self.assertFalse(path.exists())


class Reloads(FromFile):
    def test_coin_wallet_and_clocks_change_while_it_mines_and_a_mistake_changes_nothing(self):
        rig = self.simulate(1)
        toy, sha = self.toy_pool(), self.sha_pool()
        self.write({"url": toy.url, "pass": "first-secret"}, plimit=150)
        self.run_file()

        self.write({"url": toy.url, "user": "other", "pass": "second-secret"}, plimit=140)
        said = self.ctl("reload")
        self.assertRegex(said, r'"plimit" was .*150.*, and is now .*140')
        self.assertRegex(said, r'Pool 0 .*"user" was "wallet", and is now "other"')
        self.assertIn("has a new password", said)
        self.assertNotIn("secret", said)
        self.miner.expect("power limit set to 140 W")
        toy.wait_for_shares(3)
        self.assertEqual(toy.accepted[-1].user, "other")

        for mistake, cause in [
            ({"algo": "tyo"}, "did you mean toy"),
            ({"cards": [{"match": "all", "plimt": 100}]}, "plimit"),
            ({"pause-between": "25:00-26:00"}, "pause-between"),
            ({"cert": "missing.pem", "url": "stratum+ssl://127.0.0.1:1"}, "missing.pem"),
        ]:
            self.write({"url": sha.url}, plimit=100, **mistake)
            self.assertRegex(self.ctl("reload", status=1), f"the running ones stay: .*{cause}")
        toy.wait_for_shares(3)
        self.assertEqual((len(toy.clients), sha.clients), (2, []))
        self.assertEqual(rig.events(0, "nvml")[-1], ["nvml", "power", "140000"])

        self.write({"url": sha.url}, algo="sha256d")
        self.assertIn('"algo" was "toy", and is now "sha256d"', self.ctl("reload"))
        sha.wait_for_shares()
        self.assertEqual(toy.refused + sha.refused, [])

    def test_a_service_is_handed_its_file_and_never_goes_back_to_the_copy(self):
        self.simulate(1)
        pool = self.toy_pool()
        self.write({"url": pool.url})
        self.run_file(env={"CREDENTIALS_DIRECTORY": str(self.folder)})
        original = self.folder / "original.conf"
        original.write_text(self.config.read_text().replace("wallet", "other"))
        self.ctl("reload", "--config", original)
        original.write_text("{")
        self.assertNotIn(self.config.name, self.ctl("reload", "--config", original, status=1))

        self.assertIn("systemctl reload warpminer", self.ctl("reload", status=1))
        self.miner.send_signal(signal.SIGHUP)
        self.miner.expect("systemctl reload warpminer", count=2)
        self.assertEqual(self.status()["pools"][0]["user"], "other")

    def test_http_reloads_takes_a_pci_address_and_has_a_token_that_only_reads(self):
        self.simulate(2)
        pool = self.toy_pool()
        keys = {"http": 0, "http-token": TOKEN, "http-read-token": "a-token-only-for-reading"}
        self.write({"url": pool.url}, **keys)
        self.run_file()
        port = int(self.miner.expect(r"The dashboard is at http://127.0.0.1:(\d+)/")[1])

        def post(route, bearer=BEARER):
            return fetch(port, route, "POST", Authorization=bearer)

        self.assertEqual(fetch(port, "/metrics", Authorization="Bearer a-token-only-for-reading").status, 200)
        for route in ("/api/reload", "/api/pause", "/api/devices/02:00.0/pause", "/api/pools/next"):
            self.assertEqual(post(route, "Bearer a-token-only-for-reading").status, 403)
        for route in ("/api/quit", "/api/config", "/api/devices/09:00.0/pause", "/api/devices/x:y/pause"):
            self.assertEqual(post(route).status, 404)
        self.assertEqual(post("/api/devices/0000:02:00.0/pause").status, 200)
        self.wait_for("state", "mining", "paused")

        self.write({"url": pool.url}, **keys, quiet=True)
        self.assertEqual(json.loads(post("/api/reload").text)["changes"], ['"quiet" was false, and is now true'])
        self.config.write_text("{")
        self.assertEqual(post("/api/reload").status, 409)

    def test_a_limit_that_cannot_hold_is_refused_though_no_card_mines_just_now(self):
        self.simulate(1, nvml="denied")
        pool = self.toy_pool()
        self.write({"url": pool.url})
        self.run_file()
        self.write({"url": pool.url}, plimit=130)
        self.ctl("pause")
        self.assertIn("would not mine: only root", self.ctl("reload", status=1))
        pool.close()
        self.ctl("resume")
        self.wait_for("state", "waiting")
        self.assertIn("would not mine: only root", self.ctl("reload", status=1))

    def test_a_rotation_does_not_become_the_end_of_the_run(self):
        self.simulate(1)
        a, b = self.toy_pool(), self.toy_pool()
        for limit in ({"time-limit": 600}, {"shares-limit": 100_000}):
            self.write({"url": a.url}, {"url": b.url}, **limit)
            self.run_file()
            self.write({"url": a.url}, {"url": b.url, "disabled": True}, **limit)
            self.assertIn("would end the run. Remove it", self.ctl("reload", status=1))
            self.write({"url": a.url})
            self.ctl("reload")
            self.write({"url": a.url}, **limit)
            self.assertIn("would end the run", self.ctl("reload", status=1))
            self.miner.stop()

    def test_a_chosen_pool_stays_chosen_with_a_new_login(self):
        self.simulate(1)
        main, backup = self.toy_pool(), self.toy_pool()
        self.write({"url": main.url}, {"url": backup.url})
        self.run_file()
        self.ctl("pool", 1)
        backup.wait_for_shares()
        self.write({"url": main.url}, {"url": backup.url}, user="other")
        self.ctl("reload")
        wait_until(lambda: backup.accepted[-1].user == "other", "a share for the new wallet")
        self.assertEqual([pool["preferred"] for pool in self.status()["pools"]], [False, True])

    def test_sighup_during_the_start_is_a_reload(self):
        rig = self.simulate(1, waking=True)
        self.write({"url": self.toy_pool().url})
        self.miner = self.start("-c", self.config)
        wait_until(lambda: rig.events(0, "waking"), "the listing of the cards")
        self.miner.send_signal(signal.SIGHUP)
        rig.set(0, waking=False)
        self.miner.expect("Settings reloaded")

    def test_the_reply_has_its_warnings_and_what_would_stop_the_rig_is_refused(self):
        self.simulate(2, nvml="denied")
        pool = self.toy_pool()
        self.write({"url": pool.url}, **{"http-token": "a" * 16})
        self.run_file()
        self.wait_for("limit_watts", 250, 250)
        self.wait_for("state", "mining", "mining")
        self.write({"url": pool.url}, plimit=130)
        self.assertIn("would not mine: only root", self.ctl("reload", status=1))
        self.write({"url": pool.url}, http=pool.port, **{"http-token": "a" * 16})
        self.assertIn("Choose another port", self.ctl("reload", status=1))
        self.write({"url": pool.url}, {"url": pool.url, "devices": "4O90"}, statsavg=2, **{"http-token": "b" * 16})
        reply = self.ctl("reload")
        for part in ("is not mined, as", '"http-token" has changed', "at the next start will be 2"):
            self.assertIn(part, reply)
        self.assertNotIn("b" * 16, reply)
        self.assertIn("GPU #1 is paused", self.ctl("pause", "GPU #1"))
        pool.wait_for_shares()
