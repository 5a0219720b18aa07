"""`warpminer top` and --tui, in tmux."""

import http.server
import json
import os
import signal
import socket
import subprocess
import threading

from harness import free_port, require, wait_until
from monitored import TOKEN, Monitored
from tmux import Tmux

ESCAPES = "\x1b]2;stolen\x07\x1b[?1049l\x1b[2J\x9b2J\r\n"


class Top(Monitored):
    @classmethod
    def setUpClass(cls):
        require("tmux")

    def open(self, *words):
        self.tmux = self.own(Tmux(self.folder, self.env))
        self.tmux.type(self.program, *words)

    def assert_given_back(self):
        wait_until(lambda: self.tmux.show("#{alternate_on}#{cursor_flag}#{keypad_cursor_flag}") == "010", "the screen")
        modes = ["stty", "-a", "-F", self.tmux.show("#{pane_tty}")]
        wait_until(lambda: {"echo", "icanon"} <= set(subprocess.check_output(modes, text=True).split()), "the modes")

    def test_one_rig_at_80_and_200_columns_and_its_keys(self):
        backup = self.pool()
        self.serve("--http-token", TOKEN, "-o", backup.url, "--pool-name", "запас", name="NVIDIA GeForce RTX 3070")
        self.open("top")
        self.tmux.see(
            r"All is well\ntoy on 127.0.0.1:\d+, \d+ ms, as user\n  counted .*H/s  audited .*H/s  pool side .*H/s"
        )
        self.tmux.see(r"GPU #1 +RTX 3070 +mining +[\d.]+ MH/s +\d+/0 +50 C +55% +200 W\n")
        self.tmux.see("The dashboard is at")
        self.tmux.resize(200, 50)
        self.tmux.see(r"GPU #1 .* 200 W +[\d.]+ MH/s +[\d.]+ kH/J +1800/7000")

        self.tmux.press("Down", "p")
        self.tmux.see("(?s)GPU #1 is paused.*Pause GPU #1: done")
        self.tmux.press("R")
        self.tmux.see("Resume the rig: done")
        self.tmux.press("n")
        self.tmux.see("toy on запас")
        self.tmux.press("?")
        self.tmux.see("pause and resume the device")
        self.miner.stop()
        self.tmux.press("?")
        self.tmux.see(r"DOWN: .*; figures \d+ s old")
        self.tmux.press("q")
        self.assert_given_back()

    def test_orders_to_a_stalled_rig_keep_their_order(self):
        self.serve("--http-token", TOKEN)
        self.open("top")
        self.tmux.see("All is well")
        self.miner.send_signal(signal.SIGSTOP)
        self.tmux.press("P", "R")
        self.tmux.see("Resume the rig: sent")
        self.miner.send_signal(signal.SIGCONT)
        self.tmux.see("(?s)All is well.*Resume the rig: done")

    def test_a_farm_that_is_longer_than_the_screen_keeps_its_headings(self):
        self.serve()
        self.open("top", f"127.0.0.1:{self.port}", *[f"127.0.0.1:{free_port()}"] * 30)
        self.tmux.see("1 of 31 rigs are well\nRig ")
        self.assertNotIn(" ok\n", self.tmux.screen())
        self.tmux.press(*["Down"] * 30)
        self.tmux.see("(?s)1 of 31 rigs are well\nRig .* ok\n")

    def test_a_farm_has_the_worst_first_and_no_rig_drives_the_terminal(self):
        self.serve("--http-token", TOKEN)
        status = {**self.status(), "host": ESCAPES, "algorithm": ESCAPES, "uptime_seconds": -1e300, "groups": 7}
        status["troubles"] = [{"level": "warning", "message": ESCAPES + "odd", "advice": ESCAPES}]
        status["events"] = [{"time": 1e300, "message": ESCAPES + "x" * 5000}, None]

        class Odd(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + json.dumps(status).encode())

        odd = http.server.HTTPServer(("127.0.0.1", 0), Odd)
        threading.Thread(target=odd.serve_forever, daemon=True).start()
        self.addCleanup(odd.server_close)
        self.addCleanup(odd.shutdown)
        silent = self.own(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        down = free_port()
        (self.folder / "token").write_text(f"\ufeff{TOKEN}\r\n")
        self.open(
            "top",
            "--token-file",
            "token",
            *(f"127.0.0.1:{port}" for port in (self.port, odd.server_port, silent, down)),
        )
        self.tmux.see(
            rf"1 of 4 rigs are well\n.*\n.*:{down} +DOWN.*\n.*:{silent} .*\n.*:{odd.server_port} .*\n"
            rf".*:{self.port} +toy .* 2/2 +400W +50C +ok"
        )
        self.tmux.press("Down", "Down", "Enter")
        self.tmux.see("stolen.*odd")
        self.assertEqual(self.tmux.show("#{alternate_on}"), "1")
        self.assertNotIn("stolen", self.tmux.show("#{pane_title}"))
        self.tmux.press("Left", "Down", "P")
        self.wait_for_states("paused", "paused")

    def test_the_terminal_comes_back_however_it_ends(self):
        self.serve()
        self.open("-V")
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL):
            self.tmux.type(self.program, "top")
            self.tmux.see("All is well")
            os.kill(self.tmux.program(), number)
            self.assert_given_back()

    def test_tui_shows_the_miner_and_then_why_it_ended(self):
        self.simulate(1)
        self.open("--demo", "-a", "toy", "-b", 0, "--tui", "--control", "off", "--log-file", "log")
        self.tmux.see(r"GPU #0 .* mining .* [1-9]\d*/0 ")
        self.assertNotIn("yes!", self.tmux.screen())
        self.tmux.press("p")
        self.tmux.see("GPU #0 is paused")
        self.tmux.press("q")
        self.tmux.see("Press q again")
        self.tmux.press("q")
        self.tmux.see(r"(?s)Told to quit.*Summary: ")
        self.assert_given_back()
        self.assertIn("yes!", (self.folder / "log").read_text())

    def test_without_a_terminal_a_miner_or_a_token_it_says_so(self):
        self.assertIn("no miner listens", self.run_to_end("top", "--control", "nowhere", status=2).stderr)
        self.assertIn("needs a terminal", self.run_to_end("top", "127.0.0.1:1", status=1).stderr)
        self.assertIn("cannot be read", self.run_to_end("top", "127.0.0.1:1", "--token-file", "none", status=1).stderr)
        self.serve("--tui", "--http-token", TOKEN)
        self.miner.expect("--tui has no effect")
        self.open("top", f"127.0.0.1:{self.port}")
        self.tmux.see("give --token-file")
