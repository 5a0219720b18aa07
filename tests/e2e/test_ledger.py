"""The ledger, and `warpminer report`."""
# ctest labels: threads

import csv
import json
import signal
import sqlite3
import time
from contextlib import closing

from harness import DATA, wait_until
from monitored import BEARER, TOKEN, Monitored, fetch


class Ledger(Monitored):
    def setUp(self):
        super().setUp()
        self.file = self.folder / "ledger.db"

    def run_miner(self, *args):
        self.serve("--ledger", self.file, "--http-token", TOKEN, *args, milliwatts=150_000)
        self.first_pool.wait_for_shares(5)

    def pause(self):
        """Until the miner has heard every verdict."""
        fetch(self.port, "/api/pause", "POST", Authorization=BEARER)
        time.sleep(1)
        wait_until(lambda: self.status()["shares"]["accepted"] == len(self.first_pool.accepted), "the verdicts")

    def report(self, *args, **options):
        return json.loads(self.run_to_end("report", "--ledger", self.file, "--json", *args, **options).stdout)

    def restore(self):
        with closing(sqlite3.connect(self.file)) as database:
            database.executescript((DATA / "ledger-1.sql").read_text())

    def test_no_share_is_lost_when_a_reload_replaces_the_pool_or_ends_the_ledger(self):
        def reload(**keys):
            since = len(self.miner.lines)
            config.write_text(json.dumps({"algo": "toy", "user": "me", **keys}))
            self.miner.send_signal(signal.SIGHUP)
            self.miner.expect("Settings reloaded", since=since)

        self.simulate(1).set_machine(ledger_seconds=600)
        config, pools = self.folder / "rig.conf", [self.pool() for _ in range(4)]
        config.write_text(json.dumps({"algo": "toy", "user": "me", "url": pools[0].url, "ledger": str(self.file)}))
        self.miner = self.start("-c", config, "-b", 0)
        pools[0].wait_for_shares()
        for pool in pools[1:]:
            reload(url=pool.url, ledger=str(self.file))
            pool.wait_for_shares(10)
        self.run_to_end("ctl", "pause")
        time.sleep(3)
        reload(url=pools[-1].url)
        self.miner.stop()
        self.assertEqual(self.report()["accepted"], sum(len(pool.accepted) for pool in pools))

    def test_it_agrees_with_the_pool_and_the_cards_across_two_runs_and_a_kill(self):
        self.run_miner("--pool-name", "main")
        first = self.first_pool
        self.pause()
        self.miner.stop()
        summary = self.miner.expect(r"Summary: up 0:00:\d\d, .* shares accepted (\d+), refused 0, .* kWh")
        self.assertEqual(int(summary[1]), len(first.accepted))
        before = self.report()
        self.assertEqual(before["accepted"], len(first.accepted))

        self.run_miner("--pool-name", "main")
        self.pause()
        time.sleep(2)
        for card in (0, 1):
            self.rig.set(card, milliwatts=0)
        time.sleep(2.5)
        joules = sum(device["joules"] for device in self.status()["devices"])
        self.assertAlmostEqual(joules, 300 * (self.status()["uptime_seconds"] - 2), delta=450)
        wait_until(lambda: abs((self.report()["kwh"] - before["kwh"]) * 3.6e6 / joules - 1) < 0.01, "the energy")
        self.miner.stop(signal.SIGKILL)

        report = self.report("--power-price", 0.25)
        shares = len(first.accepted) + len(self.first_pool.accepted)
        self.assertEqual(report["accepted"], shares)
        self.assertAlmostEqual(report["cost"] / report["kwh"], 0.25)
        [pool] = report["pools"]
        self.assertEqual((pool["pool"], pool["algorithm"]), ("main", "toy"))
        self.assertAlmostEqual(pool["hashes"] / shares / 2e7, 1, delta=0.001)
        self.assertGreaterEqual(report["lost_seconds"]["paused"], 6)

    def test_a_file_of_version_1_is_read_by_local_days_and_added_to(self):
        self.restore()
        days = {zone: self.report(env={"TZ": zone})["days"] for zone in ("UTC", "UTC-2")}
        self.assertEqual(
            [(day["date"], day["accepted"], day["kwh"]) for day in days["UTC"]], [("2026-12-01", 300, 0.3)]
        )
        self.assertEqual([day["accepted"] for day in days["UTC-2"]], [100, 200])
        self.assertEqual(self.report("--days", 2)["days"], [])
        text = self.run_to_end("report", "--ledger", self.file, "--power-price", 10, env={"TZ": "UTC"}).stdout
        self.assertRegex(text, r"2026-12-01 +300 +6 +0.30 +3.00 +91.7%  no_work 10\n")
        self.run_miner()
        self.pause()
        self.miner.stop()
        self.assertEqual(self.report()["accepted"], 300 + len(self.first_pool.accepted))
        self.assertEqual(self.report("--days", 2)["accepted"], len(self.first_pool.accepted))

    def test_names_stay_text_in_a_spreadsheet(self):
        self.restore()
        lines = self.run_to_end("report", "--ledger", self.file, "--csv", env={"TZ": "UTC"}).stdout.splitlines()
        rows = list(csv.DictReader(lines))
        self.assertEqual([row["pool"] for row in rows], ['\'=SUM(1,"2")', "main", ""])
        self.assertEqual((rows[1]["accepted"], rows[2]["kwh"], rows[2]["no_work_seconds"]), ("100", "0.300000", "600"))
        self.assertNotIn(None, [cell for row in rows for pair in row.items() for cell in pair])

    def test_a_foreign_damaged_or_later_file_gets_one_line_and_stays_as_it_is(self):
        def made_by(sql):
            with closing(sqlite3.connect(self.file)) as database:
                database.executescript(sql)
            return self.file.read_bytes()

        foreign = made_by("CREATE TABLE wallets(key)")
        self.file.unlink()
        self.restore()
        damaged = self.file.read_bytes()[:4096] + b"\xff" * 8192
        later = made_by("PRAGMA user_version = 2")
        for contents, cause in (
            (b"notes", "no ledger"),
            (foreign, "no ledger"),
            (damaged, "damaged"),
            (later, "a later"),
        ):
            self.file.write_bytes(contents)
            self.run_miner()
            self.miner.expect(cause)
            self.miner.stop()
            self.assertEqual(len(self.miner.matches("Mining goes on")), 1)
            self.assertIn(cause, self.run_to_end("report", "--ledger", self.file, status=1).stderr)
            self.assertEqual(self.file.read_bytes(), contents)

    def test_what_a_lock_or_a_missing_folder_held_up_is_written_later(self):
        self.restore()
        with closing(sqlite3.connect(self.file)) as other:
            other.execute("BEGIN EXCLUSIVE")
            self.run_miner()
            self.miner.expect("another program has locked it")
        self.miner.expect("is written again")
        self.pause()
        self.miner.stop()
        self.assertEqual(self.report()["accepted"], 300 + len(self.first_pool.accepted))

        self.file = self.folder / "later" / "ledger.db"
        self.run_miner()
        self.miner.expect("Mining goes on, but")
        self.assertIn("Check its name", self.run_to_end("report", "--ledger", self.file, status=1).stderr)
        self.file.parent.mkdir()
        self.pause()
        self.miner.stop()
        self.assertEqual(self.report()["accepted"], len(self.first_pool.accepted))

    def test_what_is_still_unwritten_at_the_end_is_told_as_lost(self):
        self.file = self.folder / "never" / "ledger.db"
        self.run_miner()
        self.miner.expect("Mining goes on, but")
        self.miner.stop()
        self.miner.expect("The ledger lacks all since it was last written")

    def test_a_disk_that_takes_nothing_gets_one_line_and_spoils_nothing(self):
        self.restore()
        contents, pool = self.file.read_bytes(), self.pool()
        self.simulate(1)
        line = f"trap '' XFSZ; ulimit -f 1; exec {self.program} -a toy -o {pool.url} -u me -b 0 --ledger {self.file}"
        self.program = "sh"
        miner = self.start("-c", line)
        miner.expect("Mining goes on, but .*disk")
        pool.wait_for_shares(60)
        miner.stop()
        self.assertEqual((len(miner.matches("Mining goes on")), self.file.read_bytes()), (1, contents))
