"""`warpminer tune`, on simulated cards with a model of rate, power and a cliff."""

import json
import signal
import time

from harness import wait_until
from toy_mining import ToyMining

STOCK = {"core": "free", "memory-offset": "0", "power": "250000"}


class Tune(ToyMining):
    def is_restored(self, rig, card):
        last = {event[1]: event[2] for event in rig.events(card, "nvml")}
        return last and last == {name: STOCK[name] for name in last}

    def test_each_card_gets_a_rule_that_is_short_of_its_cliff_and_that_mines(self):
        rig = self.simulate(3)
        rig.set(0, model={"memory_rate": 6e8, "idle_watts": 150, "cliff_offset": 4800, "noise": 0.005})
        rig.set(1, model={"memory_rate": 7e8, "knee_mhz": 900, "cliff_offset": 800, "cliff_fault": "crash"})
        rig.set_machine(start_seconds=3)
        rig.set(2, model={"cliff_mhz": 1600, "knee_mhz": 1500, "cliff_fault": "hang"})
        # Offsets so large gain far more than a busy machine disturbs a step. Close calls are for clock_search_test.
        result = self.run_to_end("tune", "-a", "toy", "--max-mclock", 6000, "--seconds", 0.6)
        rules = json.loads(result.stdout)["cards"]
        self.assertEqual([rule["match"] for rule in rules], [f"0000:0{card}:00.0" for card in "123"])
        self.assertIn(rules[0].get("mclock"), range(1000, 4800))
        self.assertNotIn("mclock", rules[1])
        self.assertLessEqual(rules[2]["lock-cclock"], 1600)
        self.assertRegex(result.stderr, r"GPU #1, step 2 of 15 at most, memory \+2000: UNSTABLE")
        self.assertRegex(result.stderr, r"\n  core \d+ MHz, memory \+\d+.* kH/J #+\n")
        for card in range(3):
            self.assertTrue(self.is_restored(rig, card), rig.events(card, "nvml"))

        (self.folder / "tuned.conf").write_text(result.stdout)
        miner = self.mine(pool := self.pool(), "-c", "tuned.conf")
        miner.expect(f"GPU #2 .* on toy: .*core clock {rules[2]['lock-cclock']} MHz")
        pool.wait_for_shares(100)
        self.assertEqual(miner.matches("does not validate|failed"), [])

    def test_no_step_counts_the_trials_of_kernels(self):
        self.simulate(1, model={}).set_machine(tuning_seconds=2)
        start = time.monotonic()
        tuner = self.start("tune", "-a", "toy", "--seconds", 1)
        tuner.expect("step 1 of")
        self.assertGreater(time.monotonic() - start, 2 + 1)

    def test_a_slow_first_reading_is_waited_for(self):
        rig = self.simulate(1, model={}, nvml="hang")
        rig.set_machine(sensor_seconds=60)
        tuner = self.start("tune", "-a", "toy", "--seconds", 0.3)
        wait_until(lambda: rig.events(0, "open"), "the card to start")
        time.sleep(1)
        rig.set(0, nvml=None)
        tuner.expect("step 1 of .*H/J")

    def test_a_signal_gives_the_card_its_settings_back(self):
        for card, number in enumerate((signal.SIGINT, signal.SIGKILL)):
            rig = self.simulate(2, model={})
            tuner = self.start("tune", "-a", "toy", "-d", card, "--seconds", 0.3)
            tuner.expect("step 2 of")
            tuner.stop(number)
            wait_until(lambda rig=rig, card=card: self.is_restored(rig, card), "the settings")

    def test_a_card_that_fails_at_every_setting_gets_no_rule(self):
        rig = self.simulate(1, model={})
        tuner = self.start("tune", "-a", "toy", "--seconds", 0.3)
        tuner.expect("step 2 of")
        rig.set(0, fault="crash")
        self.assertEqual(tuner.wait(), 5)
        self.assertIn("no setting that passed twice", tuner.output)
        self.assertNotIn("cards", tuner.output)
        self.assertTrue(self.is_restored(rig, 0))

    def test_a_step_that_overheats_the_card_fails(self):
        rig = self.simulate(1, model={})
        rig.set_machine(cooling_seconds=0.5)
        # No step ends by itself, so the heat cannot come between two. With a clock set, the log tells of the load.
        tuner = self.start("tune", "-a", "toy", "--seconds", 600, "--max-temp", 80, "--max-mclock", 100)
        for step in (1, 2):
            tuner.expect("under load", count=step)
            self.assertEqual(tuner.matches(f"step {step} of"), [])
            rig.set(0, celsius=90)
            tuner.expect(f"step {step} of .*too hot")
            rig.set(0, celsius=50)

    def test_a_step_that_begins_hot_is_measured_once_the_card_has_cooled(self):
        rig = self.simulate(1, model={}, celsius=90)
        rig.set_machine(cooling_seconds=0.5)
        tuner = self.start("tune", "-a", "toy", "--seconds", 0.3, "--max-temp", 80)
        tuner.expect("temperature too high")
        rig.set(0, celsius=50)
        tuner.expect("step 1 of .*H/J")

    def test_a_setting_that_the_card_refuses_is_never_recommended(self):
        rig = self.simulate(1, model={})
        tuner = self.start("tune", "-a", "toy", "--seconds", 0.3)
        tuner.expect("step 1 of")
        rig.set(0, sm=61)
        self.assertEqual(tuner.wait(), 5)
        self.assertIn("it refuses a setting", tuner.output)
        self.assertNotIn("cards", tuner.output)

    def test_what_cannot_be_tuned_is_refused(self):
        rig = self.simulate(1, milliwatts=None)
        self.assertIn("tells no power", self.run_to_end("tune", "-a", "toy", "--seconds", 0.2, status=5).stderr)
        self.assertIn("not for the CPU", self.run_to_end("tune", "-a", "toy", "-d", "cpu", status=1).stderr)
        self.assertIn("one algorithm", self.run_to_end("tune", status=1).stderr)
        rig.set(0, nvml="denied")
        self.assertIn("sudo", self.run_to_end("tune", "-a", "toy", status=1).stderr)
