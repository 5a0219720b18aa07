"""What --version says of a build, and drivers and cards that it cannot run on."""

import json
import re
import subprocess

from harness import BUILD, ROOT
from toy_mining import ToyMining

BUILT_IN = "this build is CUDA 13.1 with sm_75 sm_86 compute_75"  # that of warpminer-simulated


class Version(ToyMining):
    def test_it_names_a_commit_of_this_checkout(self):
        if not (ROOT / ".git").exists():
            self.skipTest("not a git checkout")
        match = re.match(r"warpminer \d+\.\d+\.\d+\ncommit ([0-9a-f]{12,})(-dirty)?\n", self.run_to_end("-V").stdout)
        kind = subprocess.check_output(["git", "-C", ROOT, "cat-file", "-t", match[1]], text=True)
        self.assertEqual(kind, "commit\n")

    def test_it_names_the_toolkit_and_the_architectures_that_nvcc_was_given(self):
        line = self.run_to_end("--version").stdout.splitlines()[2]
        compiled = json.loads((BUILD / "compile_commands.json").read_text())
        command = next((entry["command"] for entry in compiled if entry["file"].endswith(".cu")), None)
        if command is None:
            self.assertEqual(line, "no CUDA")
            return
        release = re.search(r"release ([\d.]+)", subprocess.check_output([command.split()[0], "-V"], text=True))[1]
        codes = ",".join(re.findall(r"code=\[(.*?)\]", command)).split(",")
        self.assertEqual(line.split()[:3], ["CUDA", release, "with"])
        self.assertCountEqual(line.split()[3:], codes)


class OldDriver(ToyMining):
    def setUp(self):
        super().setUp()
        if "no CUDA" in self.run_to_end("-V").stdout:
            self.skipTest("built without CUDA")
        self.env["LD_LIBRARY_PATH"] = str(BUILD / "old_driver")

    def test_it_gets_one_message_and_the_cpu_is_not_used(self):
        message = r"the NVIDIA driver supports CUDA 11\.8 and this build needs 1\d\.0 \(driver \d+\): update the driver"
        for mode in ("--demo", "--benchmark", "--self-test", "--ndevs"):
            with self.subTest(mode):
                result = self.run_to_end(mode, status=5)
                self.assertRegex(result.stdout + result.stderr, rf"\Awarpminer: {message}\n\Z")

    def test_the_cpu_can_still_be_asked_for(self):
        self.assertIn("passed on reference, CPU", self.run_to_end("--self-test", "-a", "keccak", "-d", "cpu").stdout)


class Cards(ToyMining):
    def refusal(self, *args):
        result = self.run_to_end("--self-test", "-a", "toy", *args, status=5)
        [line] = (result.stdout + result.stderr).splitlines()
        return line

    def test_an_old_card_gets_one_message_and_the_cpu_is_not_used(self):
        rig = self.simulate(2, sm=61)
        self.assertIn(f"the card is sm_61 and {BUILT_IN}: use the cuda12 package", self.refusal())
        rig.set(0, sm=52)
        self.assertIn(f"the card is sm_52 and {BUILT_IN}: use a newer card", self.refusal())
        self.assertEqual(self.run_to_end("-n").stderr.count("Cannot be used: the card is sm_"), 2)

    def test_the_other_cards_mine_without_it_under_their_own_numbers(self):
        rig = self.simulate(3)
        rig.set(1, sm=61)
        miner = self.mine(self.pool(), "--max-log-rate", 1)
        miner.expect("GPU #0: Simulated GPU, [1-9]")
        miner.expect("GPU #2: Simulated GPU, [1-9]")
        [line] = [line for line in miner.lines if "GPU #1" in line]
        self.assertIn(f"is left out: the card is sm_61 and {BUILT_IN}", line)
        self.assertEqual(rig.events(1), [])

    def test_it_is_an_error_to_name_it(self):
        self.simulate(2).set(1, sm=61)
        self.assertIn("GPU #1 (Simulated GPU) cannot be used", self.refusal("-d", "0,1"))

    def test_only_a_card_without_machine_code_needs_a_driver_as_new_as_the_toolkit(self):
        rig = self.simulate(1, sm=89, driver=13000)
        self.run_to_end("--self-test", "-a", "toy")
        for architecture in (80, 120):
            rig.set(0, sm=architecture, driver=13000)
            self.assertRegex(self.refusal(), f"sm_{architecture} and {BUILT_IN}.* must support CUDA 13.1, not 13.0")
            rig.set(0, driver=13010)
            self.run_to_end("--self-test", "-a", "toy")
