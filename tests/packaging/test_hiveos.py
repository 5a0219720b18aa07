"""The HiveOS package, with warpminer-simulated as its program, under a stand-in for the agent."""

import json
import os
import re
import shlex

from harness import ROOT, SIMULATED, free_port, require, wait_until
from installed import run
from toy_mining import ToyMining

AGENT = ROOT / "tests/packaging/hive-agent"


class HiveOs(ToyMining):
    def setUp(self):
        require("jq")
        super().setUp()
        (self.folder / "bundle").mkdir()
        (self.folder / "bundle/warpminer").symlink_to(SIMULATED)
        run(ROOT / "packaging/hiveos/pack", self.folder / "bundle", "1.2.3-rc1", self.folder)

        # As HiveOS installs it, but under the test's folder and on a free port.
        self.package = self.folder / "hive/miners/custom/warpminer"
        self.package.parent.mkdir(parents=True)
        run("tar", "-xf", self.folder / "warpminer-1.2.3_rc1.tar.gz", "-C", self.package.parent)
        manifest = self.package / "h-manifest.conf"
        text = manifest.read_text().replace("=/", f"={self.folder}/")
        manifest.write_text(re.sub(r"PORT=\d+", f"PORT={free_port()}", text))
        self.assertIn("\nCUSTOM_VERSION=1.2.3_rc1\n", text)

        self.log = self.folder / "var/log/miner/custom/warpminer/warpminer.log"
        self.sheet = self.folder / "wallet.conf"
        self.sheet.touch()
        self.rig = self.simulate(3, celsius=60, fan_percent=50)
        self.program = AGENT

    def fly(self, url, **fields):
        fields = {"URL": url, "ALGO": "toy", "TEMPLATE": "wallet", "PASS": "", "USER_CONFIG": "", **fields}
        lines = [f"CUSTOM_{name}={shlex.quote(value)}" for name, value in fields.items()]
        self.sheet.write_text("\n".join(["WORKER_NAME='rig &1'", *lines]))
        return self.start(self.package, self.sheet, "run")

    def report(self):
        return json.loads(run(AGENT, self.package, self.sheet, "stats"))

    def report_once(self, condition, what):
        return wait_until(lambda: (report := self.report())["stats"] and condition(report["stats"]) and report, what)

    def test_it_reports_rates_shares_and_buses_also_with_a_dead_card(self):
        self.rig.set(2, rate=1e8, celsius=71, fan_percent=85)
        pool = self.pool()
        judge = pool.judge
        pool.judge = lambda share: judge(share) if pool.refused else "the first is refused"
        miner = self.fly(f"127.0.0.1:{pool.port}", TEMPLATE="wallet.%WORKER_NAME%")
        report = self.report_once(lambda s: s["ar"][0] > 20 and s["hs"][0] > 3 * s["hs"][2] > 0, "rates and shares")
        stats = report["stats"]
        self.assertEqual(pool.clients[0].login, ("wallet.rig &1", "x"))
        self.assertEqual([stats[key] for key in ("algo", "hs_units", "bus_numbers")], ["toy", "khs", [1, 2, 3]])
        self.assertIn(f"warpminer {stats['ver']}\n", run(SIMULATED, "-V"))
        self.assertTrue(1e3 < stats["hs"][2] < 2e5, "at most 100 MH/s, in kH/s")
        wait_until(lambda: abs((now := self.report())["khs"] / sum(now["stats"]["hs"]) - 1) < 0.01, "the total")
        self.assertEqual(stats["ar"][1], 1)
        self.report_once(lambda s: (s["temp"], s["fan"]) == ([60, 60, 71], [50, 50, 85]) and s["uptime"], "sensors")

        self.rig.set(1, fault="error")
        miner.expect("GPU #1 .*given up")
        accepted = len(pool.accepted)
        stats = self.report_once(lambda s: s["ar"][0] > accepted, "more shares")["stats"]
        self.assertEqual([rate > 0 for rate in stats["hs"]], [True, False, True])
        self.assertEqual(stats["bus_numbers"], [1, 2, 3])
        self.assertIn("given up", self.log.read_text())

        miner.stop()
        self.assertEqual(self.report(), {"khs": 0, "stats": None})

    def test_it_reports_what_a_card_earns_and_its_wrong_results(self):
        self.rig.set(1, fault="skip")
        self.rig.set(2, fault="flip")
        miner = self.fly(self.pool().url)
        miner.expect("GPU #1 .* is unstable")
        miner.expect("GPU #2 .*given up")
        stats = self.report()["stats"]
        self.assertAlmostEqual(stats["hs"][1] / stats["hs"][0], 0.75, delta=0.12)
        self.assertGreaterEqual(stats["ar"][2], 10)
        self.assertEqual(stats["ar"][3], f"0;0;{stats['ar'][2]}")

    def test_without_a_gpu_it_does_not_mine_on_the_cpu(self):
        (self.folder / "gpu0.json").unlink()
        miner = self.fly(self.pool().url)
        self.assertEqual(miner.wait(), 5)
        self.assertIn("HiveOS runs this machine as a rig", miner.output)

    def test_quotes_spaces_and_dollars_stay_text(self):
        text = """a "b" 'c' $HOME $(touch ran) `touch ran` \\n \\ ; * & é"""
        pool = self.pool()
        miner = self.fly(pool.url, TEMPLATE=f"-{text}", PASS=text, USER_CONFIG="--pool-name '$(touch ran) * \"x\"'")
        pool.wait_for_shares()
        self.assertEqual(pool.clients[0].login, (f"-{text}", text))
        with open(f"/proc/{miner.pid}/cmdline") as command_line:
            self.assertIn('\0--pool-name\0$(touch ran) * "x"\0', command_line.read())
        self.assertEqual(list(self.folder.rglob("ran")), [])
        self.assertEqual((self.package / "flight-sheet.conf").stat().st_mode & 0o077, 0)

    def test_several_urls_are_failover(self):
        first, second, third = self.pool(), self.pool(), self.pool()
        self.fly(f"127.0.0.1:{first.port}\r\n{second.url} 127.0.0.1:{third.port}\n")
        first.wait_for_shares()
        self.assertEqual(second.accepted + third.accepted, [])
        first.close()
        second.wait_for_shares()
        second.close()
        third.wait_for_shares()
        self.assertEqual(third.clients[-1].login, ("wallet", "x"))

    def test_extra_arguments_choose_the_algorithm_and_the_cards_but_not_the_port(self):
        self.fly(self.pool().url, ALGO="", USER_CONFIG=f"-a toy\n-d 2,0 -b {free_port()}")
        self.assertEqual(self.report_once(lambda s: all(s["hs"]), "rates")["stats"]["bus_numbers"], [1, 3])

    def settings_with(self, extra):
        miner = self.fly("first.example:1\nsecond.example:2", USER_CONFIG=f"{extra}\n--print-config")
        self.assertEqual(miner.wait(), 0, miner.output)
        return json.loads("\n".join(line for line in miner.lines if not line.startswith("[")))

    def test_extra_arguments_may_be_keys_of_the_config_file(self):
        for extra in (
            '"max-temp": 80\r\n"pool-name": "%WORKER_NAME%"\r\n-d 0,1',
            '"max-temp":80, "pool-name": "%WORKER_NAME%",\n\n"devices": "0,1",',
            '{\n  "max-temp": 80,\n  "pool-name": "rig &1",\n  "devices": [\n    0,\n    1\n  ],\n}',
        ):
            with self.subTest(extra):
                settings = self.settings_with(extra)
                self.assertEqual((settings["max-temp"], settings["devices"]), (80, "0,1"))
                self.assertEqual(settings["pools"][0]["name"], "rig &1")

    def test_a_pool_among_the_extra_arguments_comes_last(self):
        url = "stratum+tcp://backup.example:3"
        for extra, user in (
            (f"-o {url}", "wallet"),
            (f"-u other --url={url}", "other"),
            (f'"url": "{url}"\n"user": "other"', "other"),
            (f'"pools": [{{"url": "{url}"}}]', "wallet"),
        ):
            with self.subTest(extra):
                pools = [(pool["url"][-1], pool["user"]) for pool in self.settings_with(extra)["pools"]]
                self.assertEqual(pools, [("1", "wallet"), ("2", "wallet"), ("3", user)])

    def test_an_image_with_an_old_glibc_is_named(self):
        getconf = self.folder / "getconf"
        getconf.write_text("#!/bin/sh\necho glibc 2.27\n")
        getconf.chmod(0o755)
        self.env["PATH"] = f"{self.folder}:{os.environ['PATH']}"
        miner = self.fly("127.0.0.1:1")
        self.assertEqual(miner.wait(), 1)
        self.assertIn("has glibc 2.27, and the miner needs 2.28", miner.output)

    def test_a_mistake_in_the_flight_sheet_is_named(self):
        for url, fields, cause in (
            (" ", {}, "has no pool"),
            ("127.0.0.1:1", {"USER_CONFIG": "-p it's"}, "is not closed"),
            ("127.0.0.1:1", {"USER_CONFIG": '"max-temp": 80 C'}, "are not JSON"),
            ("127.0.0.1:1", {"USER_CONFIG": '-q "max-temp": 80'}, "Write --max-temp"),
            ("127.0.0.1:1", {"TEMPLATE": ".%WORKER_NAME%"}, "has no wallet"),
            ("127.0.0.1:1", {"ALGO": "tyo"}, "tyo"),
        ):
            with self.subTest(cause):
                miner = self.fly(url, **fields)
                self.assertEqual(miner.wait(), 1)
                self.assertIn(cause, miner.lines[0])
        self.assertIn("tyo", self.log.read_text())
