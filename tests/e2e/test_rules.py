"""Rules by card, fan targets, memory temperature, power steps, the schedule and --reset-oc."""

import json
import math
import signal
import socket
import time

from harness import PATIENCE, free_port, is_running, wait_until
from mock_pool import MockPool
from monitored import BEARER, TOKEN, Monitored, fetch
from test_keeper import changes


class Configured(Monitored):
    def write(self, **settings):
        (self.folder / "rig.conf").write_text(json.dumps(settings))

    def reload(self, **settings):
        self.write(**settings)
        self.miner.send_signal(signal.SIGHUP)

    def story(self, card):
        """What was set on the card, among the other things that were done to it."""
        words = {"nvml": slice(1, 3), "open": slice(0, 2), "built": slice(0, 1)}
        return [" ".join(event[words[event[0]]]) for event in self.rig.events(card) if event[0] in words]


class Rules(Configured):
    def test_they_reach_their_cards_when_one_is_lost(self):
        self.rig = self.simulate(4, name="GeForce RTX 3070")
        self.rig.set(0, gone=True)
        self.rig.set(1, name="GeForce RTX 3090", celsius=76)
        self.rig.set(3, celsius=76)
        rules = [
            {"match": "3070", "plimit": 130},
            {"match": "GPU-simulated-2", "plimit": 140},
            {"match": "02:00.0", "max-temp": 75},
            {"match": "01:00.0", "mclock": 2000},
            {"match": "3", "cclock": 100},
        ]
        self.write(cards=rules)
        miner = self.mine(self.pool(), "-c", "rig.conf")
        miner.expect('Rule 4 of "cards" has no effect, as no card in use matches "0000:01:00.0"$')
        miner.expect("Rule 5 .* If a card is gone, the later ones have its number")
        miner.expect(r"GPU #1 \(0000:03:00.0\) on toy: power limit 140 W$")
        miner.expect(r"GPU #0: temperature too high \(76 C\)")
        wait_until(lambda: self.rig.events(2, "open") and self.rig.events(3, "open"), "the others to start")
        expected = [[], [], ["power 140000", "open toy"], ["power 130000", "open toy"]]
        self.assertEqual([self.story(card) for card in range(4)], expected)

    def test_settings_follow_the_algorithm_and_are_in_force_before_it_starts(self):
        second = {"url": self.own(MockPool(2**-15)).url, "algo": "sha256d"}
        rules = [
            {"plimit": 150, "mclock": 500},
            {"algo": "sha256d", "lock-cclock": 1200, "mclock": "_", "intensity": 12},
        ]
        self.write(pools=[second], cards=rules)
        self.serve("-c", "rig.conf", "--http-token", TOKEN, cards=1)
        first_worker = self.rig.worker(0)
        fetch(self.port, "/api/pools/1/switch", "POST", Authorization=BEARER)
        wait_until(lambda: "core 1200-1200" in self.story(0), "the new clock")
        self.assertFalse(is_running(first_worker))
        self.miner.expect("Intensity set to 12")
        fetch(self.port, "/api/pools/0/switch", "POST", Authorization=BEARER)
        wait_until(lambda: len(self.rig.events(0, "open")) == 3, "the way back")
        there = ["core 1200-1200", "memory-offset 0", "open sha256d"]
        back = ["core free", "memory-offset 500", "open toy"]
        self.assertEqual(self.story(0), ["power 150000", "memory-offset 500", "open toy", *there, *back])

    def test_a_reload_changes_them_and_a_bad_one_nothing(self):
        self.write(cards=[{"match": "!0", "plimit": 150}])
        self.serve("-c", "rig.conf")
        self.reload(cards=[{"match": "0", "plimit": 110}, {"match": "1", "plimt": 120}])
        self.miner.expect(r'running ones stay: .*rule 2 of 2: unknown key "plimt" \(did you mean plimit\?\)')
        self.reload(cards=[{"match": "0", "plimit": 110}], pause_between="Mon 25:00-26:00")
        self.miner.expect("running ones stay: .*'25:00' is not a time")
        self.reload(cards=[{"match": "0", "plimit": 120}])
        self.miner.expect("GPU #0: power limit set to 120 W")
        self.miner.expect(r"GPU #1 \(0000:02:00.0\) on toy: no settings or limits")
        self.miner.expect("GPU #1: power limit restored")
        self.assertEqual(self.story(0), ["open toy", "power 120000"])
        self.assertEqual(self.story(1), ["power 150000", "open toy", "power 250000"])


class Heat(Configured):
    def fan(self):
        return next((int(event[2]) for event in reversed(self.rig.events(0, "nvml")) if event[1] == "fan0"), None)

    def test_a_fan_holds_its_target_quietly_and_goes_to_full_without_a_reading(self):
        self.simulate(0).set_machine(sensor_seconds=3)
        self.serve("--fan", "t:65[40-90]", cards=1, celsius=45)
        wait_until(lambda: self.fan() == 40, "the slowest speed")
        card = {"celsius": 55, "time": time.monotonic(), "off_at": time.monotonic()}

        def has_held():
            """Heat comes and goes with a lag of 5 s, and 86% keeps the card at 65 C."""
            now = time.monotonic()
            settles_at = 65 + (86 - self.fan()) * 0.6
            card["celsius"] += (settles_at - card["celsius"]) * (1 - math.exp((card["time"] - now) / 5))
            card["time"] = now
            self.rig.set(0, celsius=round(card["celsius"]))
            if abs(card["celsius"] - 65) > 2:
                card["off_at"] = now
            return now > card["off_at"] + 6

        wait_until(has_held, "the target to be held", timeout=3 * PATIENCE)
        self.assertLessEqual(max(int(change.split()[1]) for change in changes(self.rig, 0)), 90)
        self.assertEqual([line[0] for line in self.miner.matches("fan .*")], ["fan holding 65 C with 40-90%"])
        self.rig.set(0, celsius=None)
        wait_until(lambda: self.fan() == 100, "the whole fan")
        self.miner.stop()
        self.assertEqual(changes(self.rig, 0)[-2:], ["fan0 free", "fan1 free"])

    def test_a_stop_is_not_taken_for_a_lost_sensor(self):
        self.serve("--fan", "t:65", cards=1, celsius=45)
        self.miner.expect("fan holding 65 C")
        self.miner.stop()
        self.assertEqual([line[0] for line in self.miner.matches("fan restored|tells no temp")], ["fan restored"])

    def test_memory_temperature_is_shown_and_limited_where_there_is_one(self):
        text_port = free_port()
        self.write(max_mem_temp=100, plimit=200)
        self.serve("-c", "rig.conf", "-b", text_port, "--table-interval", 1, "-d", "0", cards=1, memory_celsius=90)
        self.miner.expect(r"Temp +Memory +Fan")
        self.miner.expect(r"GPU #0 .* 50 C +90 C")
        self.assertEqual(self.status()["devices"][0]["memory_celsius"], 90)
        self.assertRegex(fetch(self.port, "/metrics").text, r"\nwarpminer_device_memory_temperature_celsius{.*} 90\n")
        with socket.create_connection(("127.0.0.1", text_port), PATIENCE) as connection:
            connection.sendall(b"threads")
            self.assertIn(b";TMEM=90|", connection.recv(4096))

        self.rig.set(0, memory_celsius=100)
        self.miner.expect("GPU #0: power limit set to 190 W")
        self.rig.set(0, memory_celsius=102)
        self.miner.expect(r"GPU #0: memory temperature too high \(102 C\)")
        self.wait_for_states("cooling")
        self.miner.stop()
        self.assertEqual(changes(self.rig, 0)[-1], "power 250000")

    def test_a_card_without_a_memory_sensor_mines_and_says_that_it_is_unguarded(self):
        self.serve("--max-mem-temp", 100, cards=1)
        self.miner.expect("GPU #0: NVML tells no memory temperature")
        card = wait_until(lambda: (card := self.status()["devices"][0])["reason"] and card, "the reason")
        self.assertIsNone(card["memory_celsius"])
        self.assertIn("--max-mem-temp cannot protect it", card["reason"])


class Schedule(Configured):
    def test_it_pauses_cards_and_the_cpu_and_is_no_failure(self):
        # In this zone it is now between 12:00 and 13:00.
        self.env["TZ"] = f"RIG{time.gmtime().tm_hour - 12:+}"
        self.rig = self.simulate(1)
        self.write(pause_between=["01:00-02:00", "11:00-14:00"])
        pool = ["-a", "sha256d", "-o", self.own(MockPool(2**-15)).url, "-u", "user", "-b", 0, "-c", "rig.conf"]
        self.miner = self.start(*pool, "-d", "0,cpu", "-t", 1, "--http", 0)
        self.port = int(self.miner.expect(r"The dashboard is at http://127.0.0.1:(\d+)/")[1])
        self.miner.expect(r"Pausing by the schedule, until \w+ 14:00 RIG")
        self.wait_for_states("paused", "paused")
        status = self.status()
        self.assertRegex(status["devices"][1]["reason"], r"by the schedule, until \w+ 14:00 RIG")
        self.assertIn("when the schedule's pause is over", self.run_to_end("ctl", "resume").stdout)
        self.assertTrue(0 < status["paused_until"] - time.time() <= 7200 and status["paused_until"] % 3600 == 0)
        self.assertEqual(fetch(self.port, "/health").status, 200)
        self.assertIn("\nwarpminer_scheduled_pause 1\n", fetch(self.port, "/metrics").text)
        self.run_to_end(*pool, "--time-limit", 1, "--on-gpu-failure", "exit", status=0)
        self.assertEqual(self.rig.events(0), [])

        self.reload(pause_between="01:00-02:00")
        self.miner.expect(r"The next scheduled pause begins on \w+ 01:00 RIG")
        self.wait_for_states("mining", "mining")
        self.assertIsNone(self.status()["paused_until"])


class Reset(Monitored):
    def test_it_returns_the_chosen_cards_to_stock_whoever_changed_them(self):
        rig = self.simulate(3, limit_watts=120)
        rig.set(2, sm=61)
        result = self.run_to_end("--reset-oc", "-d", "!1")
        stock = [
            "power 250000",
            "core free",
            "memory free",
            "core-offset 0",
            "memory-offset 0",
            "fan0 free",
            "fan1 free",
        ]
        self.assertEqual([changes(rig, card) for card in (0, 1)], [stock, []])
        self.assertEqual(changes(rig, 2), stock[:2] + stock[3:])
        self.assertIn("GPU #2: NVML has no control of its memory clock", result.stderr)

    def test_its_status_tells_of_a_card_that_it_could_not_reset(self):
        rig = self.simulate(2)
        rig.set(0, nvml="denied")
        self.assertIn("GPU #0: cannot reset the fan: only root may", self.run_to_end("--reset-oc", status=3).stderr)
        self.assertIn("fan1 free", changes(rig, 1))
        rig.set(0, nvml="lost")
        self.assertIn("GPU #0 is not reset: NVML says: Not Found", self.run_to_end("--reset-oc", status=5).stderr)
