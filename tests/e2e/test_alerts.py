"""--notify, --on-event, --heartbeat and --notify-test, against mock receivers and real scripts."""

import json
import os
import re
import signal
import socket
import subprocess
import time
from pathlib import Path

from harness import PATIENCE, WARPMINER, SimulatedRig, free_port, is_running, wait_until
from mock_receiver import MockReceiver
from monitored import BEARER, TOKEN, Monitored, fetch
from real_peers import microsocks

QUICK = {"look": 0.1, "grace": 1, "calm": 0.5, "heartbeat": 0.2, "first_retry": 0.1, "backlog": 0.5}


class AlertTest(Monitored):
    def setUp(self):
        super().setUp()
        self.receiver = self.own(MockReceiver())
        self.set_times()

    def set_times(self, **times):
        SimulatedRig(self.folder, 0).set_machine(alerts={**QUICK, **times}, cooling_seconds=0.5, retry_seconds=1)

    def script(self, text):
        path = self.folder / "hook"
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o700)
        return path

    def written(self, name):
        """Waits for a hook to write whole lines to this file."""
        path = self.folder / name
        wait_until(lambda: path.exists() and path.read_text().endswith("\n"), name)
        return path.read_text()

    def order(self, route):
        self.assertEqual(fetch(self.port, route, "POST", Authorization=BEARER).status, 200)


class Events(AlertTest):
    def test_each_trouble_of_a_card_is_heard_once_and_an_order_to_stop_is_none(self):
        self.serve("--notify", self.receiver.url, "--max-temp", 80, celsius=60)
        self.rig.set(0, celsius=95)
        hot = self.receiver.expect("card-hot")
        self.assertEqual((hot["host"], hot["device"], hot["pci"]), (socket.gethostname(), "GPU #0", "0000:01:00.0"))
        self.assertIn("at 95 C", hot["message"])
        self.assertAlmostEqual(hot["time"], time.time(), delta=PATIENCE)
        self.assertEqual(self.receiver.requests[0].headers["Content-Type"], "application/json")
        self.rig.set(0, celsius=60)
        self.receiver.expect("recovered:card-hot")

        self.rig.set(1, fault="error")
        self.assertIn("illegal memory access", self.receiver.expect("card-failed")["message"])
        self.rig.set(1, fault="")
        self.receiver.expect("recovered:card-failed")
        self.assertEqual(self.miner.stop(), 7)
        self.assertEqual(
            self.receiver.names, ["card-hot", "recovered:card-hot", "card-failed", "recovered:card-failed"]
        )

    def test_the_heartbeat_goes_on_through_a_backup_and_a_pause_and_stops_without_work(self):
        self.set_times(grace=2)
        backup = self.pool()
        alerts = ("--notify", self.receiver.url, "--heartbeat", self.receiver.url)
        self.serve("-o", backup.url, "-R", 0.1, "--return-after", 0, "--http-token", TOKEN, *alerts, cards=1)
        self.order("/api/pause")
        self.receiver.wait_for_beats(3)
        self.order("/api/resume")
        self.first_pool.close()
        self.receiver.expect("on-backup")
        self.receiver.wait_for_beats(2)

        backup.close()
        self.receiver.expect("no-work")
        beats = self.receiver.beats
        time.sleep(3 * QUICK["heartbeat"])
        self.assertEqual((self.receiver.beats, fetch(self.port, "/health").status), (beats, 503))
        self.first_pool.listen()
        self.receiver.wait_for_beats()
        self.receiver.expect("recovered:no-work")
        self.receiver.expect("recovered:on-backup")
        self.assertEqual(len(self.receiver.events), 4, self.receiver.names)

    def test_a_pools_words_stay_text(self):
        words = "@everyone <!channel> $(touch ran) `touch ran`\n\x1b[2J"
        hook = self.script('[ "$WARPMINER_EVENT" != refusals ] || env > environment')
        self.serve("--notify", self.receiver.url, "--on-event", hook, cards=1)
        self.first_pool.broadcast("client.reconnect", "127.0.0.2", self.first_pool.port)
        self.assertIn("where it does not go", self.receiver.expect("redirect")["message"])

        self.first_pool.judge = lambda share: words if int(share.nonce, 16) % 3 == 0 else None
        event = self.receiver.expect("refusals")
        self.assertIn("$(touch ran) `touch ran`  [2J", event["message"])
        self.assertNotRegex(event["text"], "@everyone|<")
        self.assertNotIn("@everyone", event["content"])
        self.assertIn(f"WARPMINER_MESSAGE={event['message']}", self.written("environment").splitlines())
        self.assertFalse((self.folder / "ran").exists())

    def test_a_dataset_that_does_not_fit_in_the_demo(self):
        self.simulate(1, free_mb=500)
        self.start("--demo", "-a", "toyset", "-b", 0, "--notify", self.receiver.url)
        self.assertRegex(self.receiver.expect("dataset-too-large")["message"], "GPU #0 .* 500 MB are free")

    def test_a_slow_card_and_the_summary(self):
        self.set_times(rate_span=0.5, summary=5)
        self.serve("--notify", self.receiver.url, "-N", 2, cards=1)
        self.assertRegex(self.receiver.expect("summary")["message"], r"toy at [\d.]+ MH/s .* [1-9]\d* shares accepted")
        self.rig.set(0, rate=1e7)
        self.assertIn("on toy, where it usually does", self.receiver.expect("card-slow")["message"])

    def test_a_block_just_before_a_limit_is_heard_and_the_limit_is_not(self):
        self.set_times(look=PATIENCE, backlog=PATIENCE)
        self.simulate(1)
        pool = self.pool()
        pool.job[6] = "1d7fffff"
        self.assertEqual(self.mine(pool, "--notify", self.receiver.url, "--shares-limit", 1).wait(), 0)
        self.assertEqual(self.receiver.names, ["block"])

    def test_a_reload_turns_them_on_and_changes_them_and_a_bad_one_does_not(self):
        def reload(settings, answer):
            lines = len(self.miner.lines)
            config.write_text(json.dumps(settings))
            self.miner.send_signal(signal.SIGHUP)
            self.miner.expect(answer, since=lines)

        config, other = self.folder / "rig.conf", self.own(MockReceiver())
        config.write_text("{}")
        self.serve("-c", config, cards=1)
        self.assertFalse((self.folder / "warpminer/alerts.json").exists())
        reload({"notify": self.receiver.url, "heartbeat": self.receiver.url}, "Settings reloaded")
        self.receiver.wait_for_beats()
        reload({"notify": [other.url], "heartbeat": other.url}, "Settings reloaded")
        other.wait_for_beats()
        reload({"on-event": "absent"}, "the running ones stay: --on-event: absent is no file")
        self.rig.set(0, fault="error")
        self.assertEqual(self.miner.wait(), 5)
        self.assertEqual((self.receiver.names, other.names), ([], ["card-failed", "ended"]))
        self.assertIn("status 5: No device is left", other.events[-1]["message"])

    def test_a_new_receiver_is_told_of_the_troubles_that_are_open(self):
        config, mistyped = self.folder / "rig.conf", self.own(MockReceiver(404))
        config.write_text(json.dumps({"notify": mistyped.url}))
        self.serve("-c", config, "--max-temp", 80)
        self.rig.set(0, celsius=95)
        self.miner.expect("--notify 1 failed")
        config.write_text(json.dumps({"notify": self.receiver.url}))
        self.miner.send_signal(signal.SIGHUP)
        self.receiver.expect("card-hot")


class Restarts(AlertTest):
    def setUp(self):
        super().setUp()
        self.set_times(grace=PATIENCE, backlog=PATIENCE)
        self.rig = self.simulate(2)
        self.first_pool = self.pool()

    def run_once(self, *args, status=0):
        miner = self.mine(self.first_pool, "--notify", self.receiver.url, "--shares-limit", 1, *args)
        self.assertEqual(miner.wait(), status, miner.output)
        return miner

    def test_a_card_that_is_gone_is_told_once_and_so_is_a_start_that_keeps_failing(self):
        self.run_once()
        (self.folder / "gpu1.json").unlink()
        for _ in range(2):
            self.run_once("-d", "0,1", status=4)
        self.run_once()
        self.assertEqual(self.receiver.names[:2], ["card-missing", "ended"])
        self.assertEqual(self.receiver.events[0]["pci"], "0000:02:00.0")
        self.rig.set(1)
        self.run_once()
        names = [name for name in self.receiver.names if name != "recovered:ended"]
        self.assertEqual(names, ["card-missing", "ended", "recovered:card-missing"])

    def test_a_missing_card_is_told_until_someone_has_heard_and_stands_in_the_summary(self):
        self.run_once()
        (self.folder / "gpu1.json").unlink()
        self.receiver.answer = 404
        hook = self.script(f'echo "$WARPMINER_EVENT" >> {self.folder}/hooked')
        for _ in range(2):
            self.run_once("--on-event", hook)
        self.assertEqual(self.written("hooked"), "card-missing\n")
        self.receiver.answer = 204
        self.set_times(grace=PATIENCE, backlog=PATIENCE, summary=0.5)
        miner = self.mine(self.first_pool, "--notify", self.receiver.url)
        self.assertIn("card-missing (0000:02:00.0)", self.receiver.expect("summary")["message"])
        miner.stop()
        self.run_once()
        self.assertEqual(self.receiver.names.count("card-missing"), 1)

    def test_a_start_that_fails_on_its_settings_is_told_but_never_past_the_proxy(self):
        self.run_once("--max-temp", "8o", "-x", "ftp://127.0.0.1:1", status=1)
        self.run_once("--max-temp", "8o", "-x", f"socks5://127.0.0.1:{free_port()}", "--block-dir", "other", status=1)
        self.run_once("--max-temp", "8o", "--check", status=1)
        self.assertEqual(self.receiver.requests, [])
        self.run_once("--max-temp", "8o", status=1)
        self.run_once("--on-event", "absent", status=1)
        self.assertEqual(self.receiver.names, ["ended"] * 2)
        self.assertIn("status 1: --on-event: absent is no file", self.receiver.events[1]["message"])

    def test_so_is_each_kind_of_mistake_in_a_file_and_no_secret_with_it(self):
        def start_with(keys):
            (self.folder / "warpminer/alerts.json").unlink(missing_ok=True)
            (self.folder / "rig.conf").write_text(f'{{"notify": "{self.receiver.url}", "benchmark": false, {keys}}}')
            self.assertEqual(self.mine(self.first_pool, "-c", "rig.conf").wait(), 1)

        for keys in (
            '"proxi": "socks5://127.0.0.1:1"',
            '"socks5": "127.0.0.1:1"',
            '"proxy": "127.0.0.1:1", "proxy": ""',
        ):
            start_with(keys)
        self.assertEqual(self.receiver.requests, [])
        told = [
            '"max-temp": "8o"',
            '"maxtemp": 8',
            '"pools": [{}]',
            '"user": "a", "user": "b"',
            '"on-event": "a SECRET"',
        ]
        for keys in told:
            start_with(keys)
        self.assertEqual(self.receiver.names, ["ended"] * len(told))
        self.assertNotIn("SECRET", str(self.receiver.events))

    def test_a_killed_miner_is_told_of_by_the_next_but_not_by_its_neighbour(self):
        first = self.mine(self.first_pool, "--heartbeat", self.receiver.url)
        self.receiver.wait_for_beats()
        self.first_pool = self.pool()
        self.run_once()
        self.assertEqual(self.receiver.names, [])
        first.stop(signal.SIGKILL)
        self.first_pool.new_job()  # or the next would find the same shares
        self.mine(self.first_pool, "--notify", self.receiver.url)
        self.receiver.expect("recovered:ended")
        self.assertIn("its last run was killed", self.receiver.expect("ended")["message"])

    def test_a_folder_that_cannot_be_written_costs_one_line(self):
        (self.folder / "warpminer").write_text("")
        self.assertEqual(len(self.run_once().matches("Alerts cannot keep")), 1)

    def test_an_output_that_closes_is_no_order(self):
        line = ["-a", "toy", "-o", self.first_pool.url, "-u", "me", "-b", "0", "--notify", self.receiver.url]
        with subprocess.Popen([self.program, *line], stdout=subprocess.PIPE, env={**os.environ, **self.env}) as miner:
            self.addCleanup(miner.kill)
            self.first_pool.wait_for_shares()
            miner.stdout.close()
            self.assertEqual(miner.wait(PATIENCE), 7)
        self.assertIn("The output was closed", self.receiver.expect("ended")["message"])


class Receivers(AlertTest):
    def test_bad_ones_delay_neither_a_good_one_nor_mining_and_no_url_shows(self):
        self.set_times(request=10 * PATIENCE, last_words=1)
        moved = self.own(MockReceiver(307, {"Location": self.receiver.url}))
        hung, flooding, busy = (self.own(MockReceiver(answer)) for answer in ("hang", "flood", 503))
        urls = [r.url for r in (hung, flooding, moved, busy, self.receiver)]
        self.serve(*(f"--notify={url}" for url in urls), "--heartbeat", hung.url, "--max-temp", 80, "-D", celsius=60)
        self.rig.set(0, celsius=95)
        self.receiver.expect("card-hot")
        self.miner.expect(r"--notify 3 failed: it redirects \(HTTP 307\)")
        self.miner.expect(r"--notify 4 failed: it cannot answer now \(HTTP 503\)")
        busy.answer = 200
        self.rig.set(0, celsius=60)
        for receiver in (self.receiver, flooding, busy):
            receiver.expect("recovered:card-hot")
            self.assertEqual(receiver.names, ["card-hot", "recovered:card-hot"])
        self.first_pool.wait_for_shares(5)

        shown = [json.dumps(self.status()), Path(f"/proc/{self.miner.pid}/cmdline").read_text()]
        self.assertEqual(self.miner.stop(), 7)
        self.assertIn("--notify 1 missed the last alerts", self.miner.output)
        for secret in (MockReceiver.KEY, f":{hung.port}", f":{busy.port}"):
            self.assertNotIn(secret, "".join([*shown, self.miner.output]))

    def test_the_test_reports_on_each(self):
        alerts = ("--notify", self.receiver.url, "--heartbeat", self.receiver.url, "--on-event")
        result = self.run_to_end("--notify-test", *alerts, self.script("true"))
        self.assertEqual(result.stdout, "--notify 1: OK\n--on-event: OK\n--heartbeat: OK\n")
        self.assertEqual((self.receiver.names, self.receiver.beats), (["test"], 1))

        self.simulate(0)
        self.set_times(request=0.5)
        urls = [self.own(MockReceiver(answer)).url for answer in (404, "hang")] + [f"http://127.0.0.1:{free_port()}"]
        bad = [f"--notify={url}" for url in urls]
        lines = self.run_to_end("--notify-test", *bad, "--on-event", self.script("exit 9"), status=3).stdout
        self.assertRegex(lines, "1: FAILED: .*HTTP 404.*\n.*2: FAILED: Timeout.*\n.*3: FAILED: .*\n.*status 9\n")
        self.assertIn("is no file", self.run_to_end("--demo", "--on-event", "absent", status=1).stderr)

    def test_they_go_through_the_proxy_of_x_and_no_other(self):
        down = f"socks5://127.0.0.1:{free_port()}"
        test = ("--notify-test", "--notify", self.receiver.url, "--heartbeat", self.receiver.url)
        self.run_to_end(*test, "-x", down, status=3, env={"no_proxy": "*"})
        self.assertEqual(self.receiver.requests, [])
        self.run_to_end(*test, env={"http_proxy": down, "all_proxy": down, "no_proxy": ""})
        proxy = self.own(microsocks("me", "secret"))
        self.run_to_end(*test, "-x", f"socks5://me:secret@127.0.0.1:{proxy.port}")
        self.assertEqual(len(self.receiver.requests), 4)


class Hooks(AlertTest):
    # One child stays in its group, and one leaves it.
    FAMILY = "sleep 600 & one=$!; setsid sleep 600 & echo $$ $one $! > family"

    def wait_for_family_to_end(self):
        pids = self.written("family").split()
        wait_until(lambda: not any(map(is_running, pids)), "the end of the hook and its children")

    def test_it_gets_the_event_and_nothing_else_of_ours(self):
        hook = self.script("env > environment; exec > facts; cat /proc/self/status; ls -l /proc/$$/fd")
        with (self.folder / "inherited").open("w") as inherited:
            subprocess.run(
                ["nohup", WARPMINER, "--notify-test", "--on-event", hook.name],
                pass_fds=[inherited.fileno()],
                env={**os.environ, "WARPMINER_POOL": "stale"},
                cwd=self.folder,
                capture_output=True,
                timeout=PATIENCE,
                check=True,
            )
        variables = set(self.written("environment").splitlines())
        self.assertLessEqual({"WARPMINER_EVENT=test", f"WARPMINER_HOST={socket.gethostname()}"}, variables)
        self.assertIn("WARPMINER_POOL=", variables)
        facts = self.written("facts")
        opened = {Path(target).name for target in re.findall(r"-> (.*)", facts)}
        self.assertEqual(opened, {"null", "facts", "hook"})
        for mask in ("SigBlk", "SigIgn"):
            self.assertEqual(int(re.search(rf"{mask}:\s+(\w+)", facts)[1], 16) & 0x7FFFFFFF, 0)

    def test_nothing_is_left_of_one_that_returns_hangs_or_floods(self):
        self.simulate(0)
        self.set_times(hook=2)
        for rest, status in (("kill -0 -$$", 0), ("exec yes", 3)):
            hook = self.script(f"{self.FAMILY}\n{rest}")
            result = self.run_to_end("--notify-test", "--on-event", hook, status=status)
            self.assertRegex(result.stdout, r"^--on-event: (OK|FAILED: it was killed, as it took more than 2 s)\n$")
            self.wait_for_family_to_end()

    def test_one_that_hangs_holds_up_nothing_and_ends_with_a_killed_miner(self):
        self.set_times(hook=10 * PATIENCE)
        hook = self.script(f'echo "$WARPMINER_PID" > miner; {self.FAMILY}; wait')
        self.serve("--on-event", hook, "--notify", self.receiver.url, "--max-temp", 80, celsius=60)
        self.rig.set(0, celsius=95)
        self.written("family")
        self.assertEqual(int(self.written("miner")), self.miner.pid)
        self.rig.set(0, celsius=60)
        self.receiver.expect("recovered:card-hot")
        self.first_pool.wait_for_shares(5)
        self.miner.stop(signal.SIGKILL)
        self.wait_for_family_to_end()
