"""--check, `import`, and the lines that users of T-Rex, Rigel and lolMiner bring."""

import json
import socket

from harness import DATA, MinerTest, free_port, wait_until
from mock_dag import WALLET, Geth, KawpowStratumPool, Miningcore, OpenEtcPool
from mock_pool import MockPool


class Check(MinerTest):
    def setUp(self):
        super().setUp()
        self.rig = self.simulate(2)
        self.rig.set(1, name="Small", total_mb=4096)

    def check(self, *pools, status=0, **keys):
        (self.folder / "rig.conf").write_text(json.dumps({"user": "wallet", "pools": pools, **keys}))
        output = self.run_to_end("--check", "-c", "rig.conf", status=status).stdout
        self.assertEqual(self.rig.events(0) + self.rig.events(1), [])
        return output

    def test_every_pool_is_logged_in_to_and_nothing_is_mined_or_set(self):
        main, backup, unused = (self.own(MockPool(1024)) for _ in range(3))
        pools = [{"url": main.url, "name": "main"}, {"url": backup.url, "user": "other", "pass": "hunter2-secret"}]
        rules = [{"match": "Small", "algo": "sha256d", "plimit": 130}]
        output = self.check(*pools, {"url": unused.url, "disabled": True}, algo="btc", worker="a", cards=rules)
        self.assertRegex(output, r"Pool 0, main, for sha256d as wallet\.a: ok\n  dialect bitcoin, work after \d+ ms")
        self.assertIn("difficulty 1024\n  a share takes 4.4 T hashes: 9 minutes, at an estimated 8160.00 MH/s", output)
        self.assertRegex(output, r"GPU #1 \(0000:02:00.0\) on sha256d: power limit 130 W\nAll is well")
        self.assertNotIn("hunter2", output)
        self.assertEqual([client.login for client in backup.clients], [("other.a", "hunter2-secret")])
        self.assertEqual((main.accepted, main.refused, unused.clients), ([], [], []))

    def test_a_backup_that_is_down_or_refuses_gives_status_2_and_its_cause(self):
        good, strict = self.own(Miningcore()), self.own(OpenEtcPool())
        urls = [good.url, f"stratum+tcp://127.0.0.1:{free_port()}", strict.url]
        output = self.check(*({"url": url} for url in urls), algo="toyset", status=2)
        self.assertRegex(output, "Pool 0.*: ok\n  dialect ethereumstratum")
        self.assertRegex(output, "Pool 1.*: FAILED\n.*onnect")
        self.assertRegex(output, r"Pool 2.*: FAILED\n.*refused the login \(Invalid login\)")
        self.assertIn("2 of 3 pools gave no work", output)

    def test_a_silent_pool_is_not_waited_for(self):
        silent = self.own(socket.create_server(("127.0.0.1", 0)))
        url = f"stratum+tcp://127.0.0.1:{silent.getsockname()[1]}"
        self.assertIn("FAILED", self.check({"url": url}, algo="toy", timeout=1, status=2))

    def test_a_node_is_asked_for_work(self):
        output = self.check({"url": self.own(Geth()).url}, algo="toyset", dialect="ethproxy")
        self.assertRegex(output, "dialect http, .*\n  a block takes 67.1 M hashes\n")

    def test_the_pools_epoch_is_held_against_each_card_of_its_group(self):
        pool = self.own(KawpowStratumPool())
        epoch = json.loads((DATA / "vectors" / "kawpow.json").read_text())["epochs"]
        seed = next(entry["seed"] for entry in epoch if entry["epoch"] == 625)
        pool.jobs[pool.job] = pool.jobs[pool.job]._replace(seed=seed, height=625 * 7500)
        output = self.check({"url": pool.url}, algo="ravencoin", status=5)
        self.assertRegex(output, r"GPU #0 .*\n  epoch 625 needs 6437 MB of its 8192 MB: ok")
        self.assertRegex(output, r"GPU #1 .*\n  epoch 625 needs 6437 MB of its 4096 MB: TOO LITTLE MEMORY")
        other = {"url": self.own(MockPool()).url, "algo": "toy", "user": "me", "devices": "Small"}
        self.assertNotIn("4096", self.check({"url": pool.url}, other, algo="ravencoin"))

    def test_limits_that_could_not_be_made_to_hold_give_status_5(self):
        pool = {"url": self.own(MockPool()).url}
        self.rig.set(0, nvml="denied")
        self.assertIn("WOULD NOT MINE: only root", self.check(pool, algo="toy", plimit=130, status=5))
        self.assertIn("WOULD NOT BE SET", self.check(pool, algo="toy", fan=70, status=5))
        self.check(pool, algo="toy", plimit=250)
        self.rig.set(1, celsius=None)
        self.assertIn("WOULD NOT MINE: it tells no temp", self.check(pool, algo="toy", status=5, **{"max-temp": 80}))

    def test_settings_with_which_mining_would_not_start_are_refused(self):
        self.assertIn(
            "placeholder", self.run_to_end("--check", "-a", "toy", "-o", "a:1", "-u", "WALLET", status=1).stderr
        )


class PublishedLines(MinerTest):
    def test_each_has_shares_accepted_or_is_refused_with_the_cure(self):
        # `toyset` stands in for the algorithm when a line mines, since a simulated card builds no real dataset.
        self.simulate(2, rate=2e8)
        for entry in json.loads((DATA / "closed-miners-lines.json").read_text()):
            with self.subTest(entry["line"]):
                pools = {"kawpow": KawpowStratumPool, "ethproxy": OpenEtcPool, "nicehash": Miningcore, "node": Geth}
                pool = self.own(pools[entry["server"]]())
                line = entry["line"].replace("POOL", f"127.0.0.1:{pool.port}").replace("API", str(free_port()))
                words = line.replace("WALLET", WALLET).split()
                if "refused" in entry:
                    self.assertIn(entry["refused"], self.run_to_end(*words, status=1).stderr)
                    continue
                self.assertNotIn("would not start", self.run_to_end("--print-config", *words).stderr)
                words[words.index(next(word for word in words if word in ("-a", "--algo", "--algorithm"))) + 1] = (
                    "toyset"
                )
                as_ethash = ["--dialect", "ethproxy"] if entry["server"] == "node" else []
                with self.start(*words, *as_ethash, "-b", 0) as miner:
                    miner.expect("yes!|yay!")
                self.assertEqual(miner.matches("booooo"), [])

    def test_an_imported_file_mines_with_its_limits(self):
        rig = self.simulate(1, rate=2e8)
        pool = self.own(KawpowStratumPool())
        theirs = {"algo": "toyset", "pools": [{"url": pool.url, "user": "me", "worker": "%HOSTNAME%"}]}
        (self.folder / "theirs").write_text(json.dumps({**theirs, "pl": 130, "mclock": 500, "lhr-tune": 74}))
        result = self.run_to_end("import", "theirs")
        self.assertIn('Dropped "lhr-tune"', result.stderr)
        (self.folder / "ours").write_text(result.stdout)
        self.start("-c", "ours", "-b", 0)
        pool.wait_for_shares()
        self.assertEqual(pool.accepted[0].worker, "me." + socket.gethostname().partition(".")[0])
        wait_until(lambda: any("130000" in event for event in rig.events(0)), "the power limit")
