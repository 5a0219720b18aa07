"""Mining from start to end: shares, jobs, limits, signals and reloading."""
# ctest labels: threads

import json
import os
import pty
import re
import signal
import subprocess
import time

from harness import DATA, PATIENCE, free_port, is_running, wait_until
from mock_pool import MockPool, sha256d
from toy_mining import ToyMining


class Shares(ToyMining):
    def test_the_cpu_mines_until_the_share_limit_with_ccminers_lines(self):
        pool = self.own(MockPool(difficulty=2**-17, hash_function=sha256d))
        output = self.run_to_end(
            "-a", "sha256d", "-o", pool.url, "-u", "user", "-b", 0, "-d", "cpu", "-t", 2, "--shares-limit", 5
        ).stdout
        self.assertEqual(pool.outcome(5), (5, []))
        self.assertRegex(
            output, r"^\[\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\] 2 miner threads started, using 'sha256d' algorithm\.\n"
        )
        self.assertRegex(output, r"\] sha256d block 100001, diff 16777216\.000\n")
        self.assertRegex(output, r"\] accepted: 5/5 \(diff \d+\.\d+\), \d+\.\d\d [kM]?H/s \(yes!\)\n")
        self.assertIn("] Mining limit of 5 shares reached, exiting...\n", output)

    def test_a_refused_share_is_shown_with_its_reason(self):
        self.simulate(1)
        pool = self.pool()
        pool.judge = lambda share: "not today"
        miner = self.mine(pool, "--shares-limit", 2, "--hide-diff")
        self.assertEqual(miner.wait(), 0)
        self.assertRegex(miner.output, r"accepted: 0/2 \(0\.00%\), .* \(booooo\)\n.*\] reject reason: not today")

    def test_fast_cards_roll_the_extranonce_and_repeat_no_header(self):
        self.simulate(2, rate=3e10)
        pool = self.pool(200, 3e10, extranonce2_size=2)
        self.mine(pool)
        wait_until(lambda: len({share.extranonce2 for share in list(pool.accepted)}) > 10, "ten extranonces")
        self.assertEqual(pool.refused, [])

    def test_a_job_that_comes_again_is_searched_from_where_it_was_left(self):
        self.simulate(2)
        pool = self.pool()
        self.mine(pool)
        pool.wait_for_shares(5)
        for like in ("1", None, "1"):
            pool.wait_for_shares(5, job=pool.new_job(clean=False, like=like))
        pool.drop_clients()
        wait_until(lambda: len(pool.clients) == 2, "a new connection")
        pool.wait_for_shares(10)
        self.assertEqual(pool.refused, [])

    def test_a_flood_of_jobs_ends_on_the_last_one(self):
        self.simulate(2)
        pool = self.pool()
        miner = self.mine(pool)
        pool.wait_for_shares()
        for _ in range(200):
            last = pool.new_job()
        pool.wait_for_shares(3, job=last)
        self.assertEqual(miner.matches("GPU.*failed"), [])

    def test_a_target_that_every_hash_meets_is_tightened_with_one_warning(self):
        self.simulate(1)
        pool = self.own(MockPool(difficulty=1e-12))
        miner = self.mine(pool)
        miner.expect("shares would flood")
        pool.wait_for_shares(600)
        miner.stop()
        self.assertEqual(len(miner.matches("shares would flood")), 1)
        nonces = sorted(int(share.nonce, 16) for share in pool.accepted)
        self.assertGreater(nonces[-1], 10 * len(nonces))

    def test_the_priority_is_set(self):
        self.simulate(1)
        miner = self.mine(self.pool(), "--cpu-priority", 1)
        if os.getpriority(os.PRIO_PROCESS, 0) > 5:
            self.skipTest("the tests run at a lower priority already")
        miner.expect("yes!")
        self.assertEqual(os.getpriority(os.PRIO_PROCESS, miner.pid), 5)

    def test_the_demo_has_its_shares_accepted(self):
        for algorithm in ([], ["-a", "m7"]):
            output = self.run_to_end("--demo", *algorithm, "-b", 0, "-d", "cpu", "-t", 1, "--shares-limit", 3).stdout
            self.assertIn("accepted: 3/3", output)

    def test_the_algorithm_follows_the_pool_and_the_old_searcher_is_freed_first(self):
        rig = self.simulate(1)
        first, second = self.pool(), self.own(MockPool(difficulty=2**-17, hash_function=sha256d))
        self.mine(first, "-o", second.url, "--pool-algo", "sha256d", "--shares-limit", 3)
        wait_until(lambda: len(rig.events(0, "open")) >= 3, "two changes of algorithm")
        events = rig.events(0)[:5]
        self.assertEqual([event[:2] for event in events[::2]], [["open", "toy"], ["open", "sha256d"], ["open", "toy"]])
        self.assertEqual(events[1::2], [["close"], ["close"]])
        self.assertEqual(len({event[-1] for event in events[::2]}), 1, "the worker was restarted")
        self.assertEqual(first.refused + second.refused, [])
        self.assertGreaterEqual(len(second.accepted), 3)


class Ending(ToyMining):
    def test_the_time_limit_ends_a_run_that_never_gets_work(self):
        url = f"stratum+tcp://127.0.0.1:{free_port()}"
        output = self.run_to_end(
            "-a", "keccak", "-o", url, "--user=me", "-b", 0, "-d", "cpu", "-R", 9999, "--time-limit", 1
        ).stdout
        self.assertIn("never got work", output)
        self.assertIn("Mining timeout of 1s reached, exiting...", output)

    def test_status_2_when_the_retries_are_used_up(self):
        url = f"stratum+tcp://127.0.0.1:{free_port()}"
        self.run_to_end("-a", "keccak", "-o", url, "--user=me", "-b", 0, "-d", "cpu", "-r", 0, status=2)

    def test_no_worker_outlives_the_miner_however_it_ends(self):
        rig = self.simulate(2)
        for number, status in ((signal.SIGINT, 7), (signal.SIGTERM, 7), (signal.SIGKILL, -9)):
            pool = self.pool()
            miner = self.mine(pool)
            miner.expect("yes!")
            wait_until(lambda: all(rig.events(c, "open") and is_running(rig.worker(c)) for c in (0, 1)), "workers")
            self.assertEqual(miner.stop(number), status)
            wait_until(lambda: not any(is_running(rig.worker(card)) for card in (0, 1)), "the workers to end")

    def start_on_terminal(self, pool, *prefix):
        terminal, far_end = pty.openpty()
        command = ["setsid", "--ctty", *prefix, self.program, "-a", "toy", "-o", pool.url, "--user=me", "-b", "0", "-q"]
        command += ["--log-file", "log"]
        streams = {"stdin": far_end, "stdout": far_end, "stderr": far_end}
        process = subprocess.Popen(command, env={**os.environ, **self.env}, cwd=self.folder, **streams)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        os.close(far_end)
        pool.wait_for_shares()
        return process, self.own(open(terminal, "rb", buffering=0))  # noqa: SIM115

    def test_a_miner_that_loses_its_terminal_stops(self):
        self.simulate(1)
        process, terminal = self.start_on_terminal(self.pool())
        terminal.close()
        self.assertEqual(process.wait(PATIENCE), 7)

    def test_sighup_is_a_reload_while_the_terminal_is_there(self):
        self.simulate(1)
        pool = self.pool()
        process, _ = self.start_on_terminal(pool)
        process.send_signal(signal.SIGHUP)
        wait_until(lambda: "Settings reloaded" in (self.folder / "log").read_text(), "the reload")
        pool.wait_for_shares(3)

    def test_under_nohup_it_goes_on(self):
        self.simulate(1)
        pool = self.pool()
        self.start_on_terminal(pool, "nohup")[1].close()
        wait_until(lambda: "Settings reloaded" in (self.folder / "nohup.out").read_text(), "the signal to be taken")
        pool.wait_for_shares(3)

    def test_a_miner_whose_output_is_closed_stops(self):
        self.simulate(1)
        command = [self.program, "-a", "toy", "-o", self.pool().url, "--user=me", "-b", "0"]
        with subprocess.Popen(command, env={**os.environ, **self.env}, stdout=subprocess.PIPE) as process:
            self.addCleanup(process.kill)
            process.stdout.close()
            self.assertEqual(process.wait(PATIENCE), 7)

    def test_in_the_background_it_mines_after_the_command_has_returned(self):
        self.simulate(1)
        pool = self.pool()
        self.run_to_end(
            "-a", "toy", "-o", pool.url, "--user=me", "-b", 0, "-B", "--log-file", "log", "--shares-limit", 9, "-r", 0
        )
        log = self.folder / "log"
        wait_until(lambda: "Mining limit of 9 shares reached" in log.read_text(), "the last line")
        self.assertEqual(pool.outcome(9), (9, []))

    def test_a_mistake_is_reported_before_going_to_the_background(self):
        url = f"stratum+ssl://127.0.0.1:{free_port()}"
        result = self.run_to_end(
            "-B", "-a", "keccak", "-d", "cpu", "-b", 0, "-o", url, "--user=me", "--cert", "none.pem", status=1
        )
        self.assertIn("check --cert", result.stderr)

    def start_unread(self, pool):
        """Returns once the miner has written far more than a pipe and its own queue hold."""
        log = self.folder / "log"
        log.touch()
        command = [self.program, "-a", "toy", "-o", pool.url, "-b", "0", "-P", "--log-file", log, "-u", "u" * 3000]
        process = subprocess.Popen(command, env={**os.environ, **self.env}, stdout=subprocess.PIPE, text=True)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        wait_until(lambda: log.stat().st_size > 1_500_000, "a long log")
        return process

    def test_an_output_that_nobody_reads_holds_up_neither_mining_nor_the_exit(self):
        self.simulate(1)
        pool = self.pool(shares_per_second=200)
        process = self.start_unread(pool)
        pool.wait_for_shares(10)
        process.terminate()
        self.assertEqual(process.wait(PATIENCE), 7)

    def test_a_reader_that_comes_back_is_told_what_it_missed(self):
        self.simulate(1)
        process = self.start_unread(self.pool(shares_per_second=200))
        lines = [process.stdout.readline() for _ in range(3000)]
        self.assertRegex("".join(lines), r"(?s)\n\d+ lines were dropped.*yes!")

    def test_no_file_takes_the_place_of_a_closed_output(self):
        self.simulate(1)
        arguments = [
            self.program,
            "-a",
            "toy",
            "-o",
            self.pool().url,
            "--user=me",
            "-b",
            0,
            "--shares-limit",
            1,
            "--log-file",
            "log",
        ]
        self.program = "sh"
        self.run_to_end("-c", '"$0" "$@" >&-', *arguments)
        self.assertEqual((self.folder / "log").read_text().count("yes!"), 1)


class Reload(ToyMining):
    def setUp(self):
        super().setUp()
        self.rig = self.simulate(1)
        self.first = self.pool()
        self.write_config(url=self.first.url)
        self.miner = self.start("-c", "miner.conf", "-b", 0)
        self.first.wait_for_shares()

    def write_config(self, **keys):
        (self.folder / "miner.conf").write_text(json.dumps({"algo": "toy", "user": "one", **keys}))

    def reload(self, answer):
        since = len(self.miner.lines)
        self.miner.send_signal(signal.SIGHUP)
        return self.miner.expect(answer, since=since).string

    def test_a_new_pool_intensity_and_power_limit_take_effect(self):
        second = self.pool()
        self.write_config(url=second.url, user="two", intensity=24, plimit=150)
        self.reload("Settings reloaded")
        second.wait_for_shares(3)
        self.assertEqual(second.accepted[0].user, "two")
        self.assertEqual(self.rig.events(0, "open")[-1][2], str(2**24))
        self.miner.expect("GPU #0: power limit set to 150 W")
        self.assertEqual(self.first.refused + second.refused, [])

    def test_a_limit_is_taken_though_the_card_has_not_been_read_yet(self):
        self.miner.stop()
        self.rig.set(0, nvml="hang")
        self.rig.set_machine(sensor_seconds=PATIENCE)
        self.miner = self.start("-c", "miner.conf", "-b", 0)
        self.miner.expect("yes!")
        self.write_config(url=self.first.url, plimit=150)
        self.miner.send_signal(signal.SIGHUP)
        time.sleep(0.2)
        self.rig.set(0, nvml=None)
        self.assertIn("reloaded", self.miner.expect("Settings reloaded|the running ones stay").string)

    def test_a_bad_file_leaves_the_running_settings_alone(self):
        (self.folder / "miner.conf").write_bytes((DATA / "configs" / "08-windows-path.conf").read_bytes())
        self.assertRegex(self.reload("the running ones stay"), r"miner\.conf\D+\d+\D+\d+.*" + re.escape("\\\\"))
        for keys in ({"devices": "7"}, {"log-file": "no/such/folder/log"}):
            self.write_config(url=self.pool().url, **keys)
            self.reload("the running ones stay")
        self.write_config(url=self.first.url)
        self.reload("Settings reloaded")
        self.first.wait_for_shares(3)
        self.assertEqual((len(self.first.clients), len(self.rig.events(0, "open"))), (1, 1))

    def test_a_file_that_would_keep_its_reader_waiting_is_refused(self):
        (self.folder / "miner.conf").unlink()
        os.mkfifo(self.folder / "miner.conf")
        self.reload("the running ones stay")
        self.first.wait_for_shares(3)
        self.assertEqual(self.miner.stop(signal.SIGTERM), 7)

    def test_the_log_is_reopened_though_the_settings_are_refused(self):
        log = self.folder / "log"
        self.write_config(url=self.first.url, **{"log-file": log.name})
        self.reload("Settings reloaded")
        wait_until(lambda: log.exists() and log.read_text(), "the log")
        log.rename(self.folder / "log.1")
        self.write_config(url=self.first.url, devices="7")
        self.reload("the running ones stay")
        wait_until(lambda: log.exists() and "yes!" in log.read_text(), "the new log")
