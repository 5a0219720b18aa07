"""The dashboard in a real browser, on a phone's screen unless a test says otherwise."""

import os
import re
import signal
import subprocess
import time

from browser import NAMESPACE_HOST, Browser
from harness import Miner, require, wait_until
from monitored import TOKEN, Monitored
from toyset_pool import ToysetPool

MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'
CARD = "#devices tbody tr:nth-child(2)"
MAIN, BACKUP = (f"#pools tbody tr:nth-child({n})" for n in (1, 2))
TIME = r"\d\d:\d\d:\d\d"


def contrast(*colours):
    def luminance(colour):
        parts = [int(part) / 255 for part in re.findall(r"\d+", colour)[:3]]
        linear = [part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in parts]
        return 0.05 + sum(weight * part for weight, part in zip((0.2126, 0.7152, 0.0722), linear))

    return max(map(luminance, colours)) / min(map(luminance, colours))


class Dashboard(Monitored):
    @classmethod
    def setUpClass(cls):
        require("chromedriver")
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def see(self, selector, pattern):
        return wait_until(lambda: re.search(pattern, self.browser.text(selector)), f"{pattern} in {selector}")

    def style(self, selector, name):
        return self.browser.evaluate(f"getComputedStyle(document.querySelector('{selector}')).{name}")

    def log_in(self, address):
        self.browser.block()
        self.browser.emulate(390, 750, "light")
        self.browser.open(f"http://{address}/")
        self.addCleanup(self.browser.open, "about:blank")
        self.see("#trouble", "Enter the miner's token")
        self.browser.type("#token", TOKEN + "\n")
        self.see("#mining", r"\d of \d")

    def visit(self, *args, **state):
        self.backup = self.pool(5)
        names = ("--pool-name", "main", "-o", self.backup.url, "--pool-name", "backup")
        self.serve("--http-token", TOKEN, "-R", 0.2, "--return-after", 0, *names, *args, pool=self.pool(5), **state)
        self.log_in(f"127.0.0.1:{self.port}")

    def test_figures_days_and_outside_text_in_both_schemes(self):
        self.browser.errors()
        self.visit("--pool-name", MARKUP, "--ledger", "ledger.db", "--power-price", 1e5, celsius=64)
        self.see("#troubles", "All is well")
        self.see("#counted", r"^[1-9][\d.]* [MG]H/s")
        self.see(CARD, r"(?s)GPU #1.*02:00.0.*mining.*64 °C")
        self.see("#shares", "accepted")
        self.first_pool.broadcast("client.show_message", MARKUP)
        self.see("#events", re.escape(MARKUP))
        self.see("#pools", re.escape(MARKUP))
        self.assertEqual(self.browser.evaluate("document.querySelectorAll('img, b').length"), 0)
        self.see("#days", time.strftime("%Y-%m") + r"-\d\d\s+0.00 kWh\s+[1-9]\d*\.\d\d\s+[1-9]")
        self.see("#today", r"kWh · [1-9]")

        backgrounds = set()
        for width, scheme in (1280, "light"), (390, "dark"):
            self.browser.emulate(width, 750, scheme)
            self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), width)
            backgrounds.add(self.style("#verdict", "backgroundColor"))
            for selector in ("#troubles span", "#figures dt"):
                self.assertGreater(
                    contrast(self.style(selector, "color"), self.style("#verdict", "backgroundColor")), 4.5
                )
        self.assertEqual(len(backgrounds), 2)
        self.assertEqual([error for error in self.browser.errors() if "401" not in str(error)], [])

    def test_groups_and_the_progress_of_a_dataset(self):
        self.visit()
        self.miner.stop()
        self.rig.set(1, build_seconds=60)
        other = ("-o", self.own(ToysetPool()).url, "--pool-algo", "toyset", "--pool-devices", 1)
        self.mine(self.backup, *other, "--http", self.port, "--http-token", TOKEN)
        self.see("#groups", r"(?s)Group 0.*GPU #0.*toy.*Group 1.*GPU #1.*toyset")
        self.see(CARD, r"building the dataset of epoch 5, [1-9]\d*%")
        self.assertGreater(self.browser.evaluate(f"document.querySelector('{CARD} progress:not([hidden])').value"), 0)

    def test_d1_the_whole_rig_pauses_and_resumes(self):
        self.visit()
        self.assertTrue(self.browser.is_in_view("#pause button"))
        self.browser.click("#pause button")
        self.see("#orders", "Pause the rig: done")
        self.see("#troubles", "The rig is paused")
        time.sleep(1)
        self.browser.click("#resume button")
        self.wait_for_states("mining", "mining")

    def test_d2_a_double_click_pauses(self):
        self.visit()
        self.browser.point(f"{CARD} button", 250)
        self.see(f"{CARD} button", "Resume")
        self.assertEqual([match[1] for match in self.miner.matches(r"(\w+) by the operator")], ["paused"])

    def test_d3_an_order_that_is_slow_lost_or_refused_says_so_in_view(self):
        self.visit()
        self.miner.send_signal(signal.SIGSTOP)
        self.addCleanup(self.miner.send_signal, signal.SIGCONT)
        self.browser.click(f"{CARD} button")
        self.see("#orders", "Pause GPU #1: (pending|no answer yet)")
        self.see("#orders", "It may still take effect")
        self.miner.send_signal(signal.SIGCONT)
        self.see("#orders", "Pause GPU #1: done")

        self.see(f"{CARD} button", "Resume")
        self.browser.block("*/resume")
        self.browser.click(f"{CARD} button")
        self.see("#orders", "Resume GPU #1: the miner did not answer")
        accepted = self.browser.text("#accepted")
        self.see("#accepted", f"^(?!{re.escape(accepted)}$)")
        self.see("#orders", "did not answer")
        self.assertTrue(self.browser.is_in_view("#orders"))
        self.browser.click("#dismiss")
        self.see("#orders", "^$")

        self.browser.evaluate(
            "import('./orders.js').then(o => o.button('x', '', 'Pause GPU #9', 'devices/9/pause').press())"
        )
        self.see("#orders", "Pause GPU #9: failed, as no such device")

    def test_d4_a_pools_error_has_an_age_and_clears(self):
        self.visit()
        self.first_pool.close()
        self.see(MAIN, r"\d s ago: .*onnect")
        self.first_pool.extranonce1 = "abcdef01"
        self.first_pool.listen()
        self.see(MAIN, "in use")
        self.browser.click(f"{BACKUP} button")
        self.see(MAIN, "idle")
        self.assertNotIn("ago", self.browser.text(MAIN))

    def test_d5_the_first_screen_and_the_title_name_each_trouble(self):
        self.visit()
        self.see("#in-use", "toy on main")
        self.first_pool.close()
        self.see("#troubles .warn", "Mining on backup, in place of main")
        self.see("#in-use", "toy on backup")
        for card in (0, 1):
            self.rig.set(card, fault="crash")
        self.see("#troubles", "(?s)GPU #0 has failed.*Lower its clocks.*GPU #1 has failed")
        self.assertRegex(self.browser.evaluate("document.title"), "^🔴 GPU #0 has failed")
        self.assertTrue(self.browser.is_in_view("#troubles"))

    def test_d5_both_pools_are_down(self):
        self.visit()
        self.first_pool.close()
        self.backup.close()
        self.see("#troubles .bad", "No work from (main|backup)")
        self.assertEqual(self.browser.text("#in-use"), "")

    def test_d6_shares_without_an_answer_count(self):
        self.visit("-T", 4)
        self.first_pool.on_request = lambda client, request: client.call(
            "mining.set_difficulty", self.first_pool.difficulty
        )
        accepted, found = self.see("#accepted", r"(\d+) of (\d+)\s+\d+ have no answer yet").groups()
        self.assertGreater(int(found), int(accepted) + 2)
        self.see("#troubles", r"\d+ of the last \d+ shares were lost")

    def test_d7_each_state_says_why_since_when_and_what_to_do(self):
        self.visit("--max-temp", 80, cards=3)
        self.rig.set(0, celsius=90)
        self.rig.set(2, fault="skip")
        os.kill(self.rig.worker(1), signal.SIGKILL)
        self.see("#devices tbody tr", rf"(?s)cooling.*since {TIME}: at 90 C.*down to \d+ C.*Check its fans")
        self.see(CARD, rf"(?s)mining.*1 failure, the last at {TIME}; .*If that repeats")
        self.see("#devices tbody tr:nth-child(3)", "(?s)(unstable|since).*[Ll]ower its clocks")

    def test_d8_old_figures_have_a_time_and_lock_acts_at_once(self):
        self.visit()
        self.miner.stop()
        self.see("#trouble", f"does not answer. Figures from {TIME}")
        self.browser.evaluate("scrollTo(0, 900)")
        self.assertTrue(self.browser.is_in_view("#trouble"))
        self.assertEqual(self.style("main", "opacity"), "1")
        self.assertGreater(
            contrast(self.style("#troubles span", "color"), self.style("#verdict", "backgroundColor")), 4.5
        )
        self.browser.click("#lock")
        self.assertEqual([self.browser.text("main"), self.browser.evaluate("localStorage.length")], ["", 0])

    def test_d9_the_wish_for_a_dead_pool_shows_and_can_be_withdrawn(self):
        self.visit()
        self.backup.close()
        self.browser.click(f"{BACKUP} button")
        self.see(BACKUP, "failed, and wanted")
        self.see("#troubles", "Mining on main, in place of backup")
        self.see(f"{MAIN} button", "Stay")
        time.sleep(1)
        self.browser.click(f"{MAIN} button")
        self.see("#troubles", "All is well")
        self.assertEqual([pool["preferred"] for pool in self.status()["pools"]], [True, False])

    def test_d9_a_switch_to_a_silent_pool_is_no_lack_of_work(self):
        self.visit("--ledger", "missing/ledger.db")
        self.see("#ledger-trouble", "Mining goes on, but .*ledger")
        self.backup.on_request = lambda *_: None
        self.backup.drop_clients()
        self.browser.click(f"{BACKUP} button")
        messages = []
        wait_until(
            lambda: (
                messages.extend(one["message"] for one in self.status()["troubles"]) or "in place of" in str(messages)
            ),
            "the end of the move",
        )
        self.assertNotIn("No work", str(messages))
        self.see(f"{MAIN} button", "Stay")

    def test_d10_only_a_right_token_is_kept(self):
        self.visit()
        self.browser.open(f"http://127.0.0.1:{self.port}/")
        self.see("#mining", "2 of 2")
        self.browser.click("#lock")
        self.browser.type("#token", "not the token\n")
        self.see("#trouble", "not this miner's token")
        self.browser.open(f"http://127.0.0.1:{self.port}/")
        self.see("#trouble", "Enter the miner's token")

    def test_d11_keyboard_and_touch(self):
        self.visit()
        names = self.browser.evaluate("[...document.querySelectorAll('main button')].map(b => b.ariaLabel)")
        self.assertEqual(len(set(names)), 6)
        for row, before, after in (
            (CARD, "Pause GPU #1", "Resume GPU #1"),
            (BACKUP, "Switch to backup", "backup is preferred"),
        ):
            self.assertIn(before, names)
            self.browser.type(f"{row} button", "\n")
            wait_until(lambda after=after: self.browser.evaluate("document.activeElement.ariaLabel") == after, after)
        wait_until(
            lambda: self.browser.evaluate("document.querySelectorAll('#chart polyline').length") == 3, "the chart"
        )
        self.browser.point("#chart", kind="touch")
        self.see("#readout", f"{TIME}: counted")
        readouts = set()
        for arrows in ("\ue012" * 9, "\ue014"):
            self.browser.type("#chart", arrows)
            readouts.add(self.browser.text("#readout"))
        self.assertEqual(len(readouts), 2)

    def test_d12_no_storage_no_history_an_early_share_and_a_long_wallet(self):
        source = "Object.defineProperty(window, 'localStorage', {get() { throw new Error('blocked') }})"
        script = self.browser.devtools("Page.addScriptToEvaluateOnNewDocument", source=source)
        self.addCleanup(self.browser.devtools, "Page.removeScriptToEvaluateOnNewDocument", **script)
        self.visit("-u", "w" * 200)
        self.browser.block("*/history")
        self.browser.evaluate("new MutationObserver(() => window.flickered = true).observe(trouble, {childList: true})")
        time.sleep(7)
        self.assertIsNone(self.browser.evaluate("window.flickered"))

        samples = [{"time": n, "counted_rate": 98e7, "audited_rate": 98e7, "pool_side_rate": 25e8} for n in (1, 2)]
        self.browser.evaluate(f"import('./chart.js').then(chart => chart.drawChart({samples}))")
        labels = self.browser.evaluate("[...document.querySelectorAll('#chart .rate')].map(e => e.textContent)")
        self.assertEqual((labels[-1], {label.split()[1] for label in labels}), ("1.25 GH/s", {"GH/s"}))
        for width in (390, 1280):
            self.browser.emulate(width, 750, "light")
            self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), width)
            note = f"document.querySelector('{BACKUP} td:nth-child(5) small')"
            write = f"(e => (e.textContent = 'unanswered', e.offsetHeight))({note})"
            self.assertLess(self.browser.evaluate(write), 20)

    def test_from_another_network_namespace(self):
        def ip(line):
            return subprocess.run(["ip", *line.split()], capture_output=True, check=False).returncode == 0

        name = f"wm{os.getpid()}"
        if os.geteuid() != 0 or not ip(f"netns add {name}"):
            self.skipTest("only root may make a network namespace")
        self.addCleanup(ip, f"netns delete {name}")
        for line in (
            f"link add {name} type veth peer name rig netns {name}",
            f"address add {NAMESPACE_HOST[:-1]}1/30 dev {name}",
            f"link set {name} up",
            f"-n {name} address add {NAMESPACE_HOST}/30 dev rig",
            f"-n {name} link set rig up",
            f"-n {name} link set lo up",
        ):
            self.assertTrue(ip(line), line)
        self.simulate(2)
        line = (
            "netns",
            "exec",
            name,
            self.program,
            "--demo",
            "-a",
            "toy",
            "--http",
            "0.0.0.0:4080",
            "--http-token",
            TOKEN,
        )
        miner = self.own(Miner(*line, program="ip", env=self.env))
        miner.expect("yes!")
        self.log_in(f"{NAMESPACE_HOST}:4080")
        self.browser.click(f"{CARD} button")
        miner.expect("GPU #1: paused by the operator")
