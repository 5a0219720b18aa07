"""The commands that end by themselves: hash, scan, --self-test, --benchmark and the lists."""

import json
import signal
import time

from harness import DATA, MinerTest, quick_algorithms
from mock_pool import toy_hash

RATE = r"\d+\.\d\d [kMGT]?H/s"


def vectors(algorithm):
    return json.loads((DATA / "vectors" / f"{algorithm}.json").read_text())


def number(nonce):
    """A nonce of 64 bits is written in hex."""
    return int(nonce, 16) if isinstance(nonce, str) else nonce


def scan_arguments(algorithm, scan):
    arguments = ["scan", "-a", algorithm, "--input", scan["input"], "--first", number(scan["first"])]
    for key in ("count", "target", "min_weight", "height", "nonce_offset", "nonce_size"):
        if key in scan:
            arguments += ["--" + key.removeprefix("min_").replace("_", "-"), scan[key]]
    return arguments


def scan_output(scan):
    return "".join(f"{number(hit['nonce'])} {hit['digest']}\n" for hit in scan["hits"])


class HashAndScan(MinerTest):
    def test_hash_prints_the_digest_alone(self):
        for algorithm in ("lyra2v2", "m7", "curl", "curl-chrysalis"):
            known = vectors(algorithm)["real"][0]
            self.assertEqual(self.run_to_end("hash", "-a", algorithm, known["input"]).stdout, known["digest"] + "\n")

    def test_hash_takes_a_height_and_a_nonce_and_prints_the_mix(self):
        known = next(case for case in vectors("kawpow")["real"] if case["height"] < 7500)
        result = self.run_to_end(
            "hash", "-a", "kawpow", "--height", known["height"], "--nonce", known["nonce"], known["input"]
        )
        self.assertEqual(result.stdout, f"{known['digest']} {known['mix']}\n")

    def test_a_wrong_nonce_or_height_is_refused_before_a_cache_is_built(self):
        header = "00" * 32
        scan = ["scan", "-a", "kawpow", "--input", header, "--target", "f" * 64, "--first", 0, "--count", 1]
        for arguments, cause in (
            (["hash", "-a", "kawpow", header], "needs --nonce for kawpow"),
            (["hash", "-a", "kawpow", "--nonce", "1" * 17, header], "up to 16 hex digits"),
            (["hash", "-a", "keccak", "--nonce", 1, "00" * 80], "is a part of its input"),
            (["hash", "-a", "kawpow", "--nonce", 1, "--height", 2**63, header], "past the last supported epoch"),
            ([*scan, "--height", 2**63], "past the last supported epoch"),
        ):
            self.assertIn(cause, self.run_to_end(*arguments, status=1).stderr)

    def test_hash_names_what_is_wrong_with_an_input(self):
        self.assertIn("must have 80", self.run_to_end("hash", "-a", "keccak", "00ff", status=1).stderr)
        self.assertIn("not hex", self.run_to_end("hash", "-a", "keccak", "zz" * 80, status=1).stderr)

    def test_scan_finds_the_published_hits_in_each_kind_of_nonce_field(self):
        for algorithm, key in (("keccak", "scan"), ("m7", "scan"), ("m7", "scan_high"), ("curl", "scan")):
            with self.subTest(algorithm=algorithm, scan=key):
                scan = vectors(algorithm)[key]
                result = self.run_to_end(*scan_arguments(algorithm, scan), "-d", "cpu", "-t", 2)
                self.assertEqual(result.stdout, scan_output(scan))

    def test_scan_finds_the_published_hits_of_a_dataset_on_a_card_and_the_cpu_together(self):
        rig = self.simulate(1)
        scan = vectors("etchash")["scan"]
        result = self.run_to_end(*scan_arguments("etchash", scan), "-d", "0,cpu", "-t", 1)
        self.assertEqual(result.stdout, scan_output(scan))
        self.assertEqual(result.stderr.count("Building the cache"), 1)

        rig.set(0, free_mb=900)
        arguments = ["scan", "-a", "toyset", "--input", "00" * 32, "--target", "f" * 64, "--first", 0, "--count", 1]
        self.assertIn("900 MB are free", self.run_to_end(*arguments, status=5).stderr)

    def test_scan_on_several_cards_prints_every_hit_in_order_up_to_the_last_nonce(self):
        self.simulate(3)
        first = 2**32 - 50_001
        arguments = ["scan", "-a", "toy", "--input", "00" * 80, "--target", "f" * 64, "--first", first, "--count"]
        expected = [f"{n} {toy_hash(bytes(76) + n.to_bytes(4, 'little')).hex()}" for n in range(first, 2**32)]
        self.assertTrue(self.run_to_end(*arguments, 50_001).stdout.splitlines() == expected)
        self.assertIn("past the last nonce", self.run_to_end(*arguments, 50_002, status=1).stderr)

    def test_scan_refuses_a_goal_or_a_field_that_the_algorithm_lacks(self):
        arguments = ["scan", "-a", "keccak", "--input", "00" * 80, "--first", 0, "--count", 1]
        self.assertIn("--target", self.run_to_end(*arguments, "--weight", 3, status=1).stderr)
        result = self.run_to_end(*arguments, "--target", "f" * 64, "--nonce-offset", 0, "--nonce-size", 4, status=1)
        self.assertIn("--nonce-offset 76 --nonce-size 4", result.stderr)

    def test_scan_fails_on_a_card_that_miscomputes(self):
        self.simulate(1, fault="flip")
        arguments = ["scan", "-a", "toy", "--input", "00" * 80, "--target", "00" + "f" * 62, "--first", 0]
        result = self.run_to_end(*arguments, "--count", 10_000, status=5)
        self.assertEqual(result.stdout, "")
        self.assertIn("does not validate", result.stderr)


class Lists(MinerTest):
    def test_devices_are_listed_as_ccminer_lists_them(self):
        self.simulate(2)
        self.assertIn("GPU #1: SM 7.5 Simulated GPU @ 1800 MHz (MEM 7000)\n", self.run_to_end("-n").stderr)

    def test_algorithms_are_listed_with_their_aliases(self):
        self.assertRegex(self.run_to_end("--list-algos").stdout, r"\nlyra2v2 +lyra2rev2, monacoin, mona +by ASICs\n")

    def test_help_groups_the_algorithms_with_those_mined_today_first(self):
        self.assertRegex(
            self.run_to_end("--help").stdout, r"(?s)\n  Mined on GPUs .* kawpow,.* x16rt,.*\n  Not mined .* x15,"
        )

    def test_devices_are_chosen_by_index_address_or_name(self):
        self.simulate(3)
        result = self.run_to_end("--self-test", "-a", "toy", "-d", "0000:03:00.0,simulated#2,cpu", "-t", 1)
        self.assertIn("toy: passed on reference, GPU #2, GPU #1, CPU\n", result.stdout)
        self.assertIn("no such GPU", self.run_to_end("--self-test", "-d", "3", status=4).stderr)

    def test_without_a_card_the_cpu_is_used_with_one_notice(self):
        self.simulate(0)
        output = self.run_to_end("--self-test", "-a", "toy").stdout
        self.assertEqual(output.count("so the CPU is used"), 1)
        self.assertIn("passed on reference, CPU", output)


class SelfTest(MinerTest):
    def test_algorithms_pass_on_the_cpu(self):
        for name in quick_algorithms(self.run_to_end("--list-algos").stdout):
            output = self.run_to_end("--self-test", "-a", name, "-d", "cpu", "-t", 1).stdout
            self.assertIn(f"] {name}: passed on reference, CPU", output)

    def test_every_algorithm_is_tested_but_a_dataset_that_does_not_fit_is_skipped_unless_it_is_named(self):
        rig = self.simulate(2)
        rig.set_machine(only_toys=True)
        rig.set(1, free_mb=1000)
        output = self.run_to_end("--self-test").stdout
        self.assertRegex(output, r"\] GPU #1 \S+ skips toyset: .* 1040 MB .* needed and 1000 MB are free\n")
        self.assertIn("] toyset: passed on reference, GPU #0\n", output)
        self.assertIn("] toy: passed on reference, GPU #0, GPU #1\n", output)
        self.assertRegex(self.run_to_end("--self-test", "-a", "toyset", status=5).stdout, "GPU #1 .* 1000 MB are free")

    def test_an_algorithm_that_compiles_kernels_has_workers_of_its_own(self):
        rig = self.simulate(1)
        rig.set_machine(only_toys=True)
        self.assertIn("toyset: passed on reference, GPU #0", self.run_to_end("--self-test").stdout)
        self.assertEqual(len({event[-1] for event in rig.events(0, "open")}), 2)

    def test_no_autotune_reaches_the_card(self):
        rig = self.simulate(1)
        for options in ([], ["--no-autotune"]):
            self.run_to_end("--self-test", "-a", "toy", *options)
        self.assertEqual([event[3] for event in rig.events(0, "open")], ["tuned", "fixed"])

    def test_the_cap_on_shared_memory_reaches_the_card(self):
        rig = self.simulate(1)
        self.run_to_end("--self-test", "-a", "toy", "--max-shared-memory", 99)
        self.assertEqual([event[1] for event in rig.events(0, "capped")], [str(99 << 10)])

    def test_a_card_that_misses_the_known_nonce_is_named(self):
        self.simulate(2).set(1, fault="blind")
        for name in ("keccak", "toyset"):
            output = self.run_to_end("--self-test", "-a", name, status=5).stdout
            self.assertIn(f"GPU #1 (0000:02:00.0) failed on {name}: self-test failed: the nonce of", output)
            self.assertIn(f"{name}: passed on reference, GPU #0\n", output)
            self.assertIn(f"1 of 3 self-tests failed, for {name}\n", output)


class Benchmark(MinerTest):
    def benchmark(self, *args, status=0):
        result = self.run_to_end("--benchmark", "-b", 0, "--json", "rates.json", *args, status=status)
        return result, json.loads((self.folder / "rates.json").read_text())

    def test_the_time_limit_ends_it_with_the_lines_that_managers_read(self):
        start = time.monotonic()
        result, (row,) = self.benchmark("-a", "lyra2v2", "-d", "cpu", "-t", 1, "--time-limit", 1)
        self.assertGreaterEqual(time.monotonic() - start, 1)
        self.assertRegex(result.stdout, rf"\] Benchmark: {RATE}\n$")
        self.assertEqual(result.stderr, f"{row['hashes_per_second']:.0f}\n")
        self.assertEqual((row["algo"], row["device"]), ("lyra2v2", "cpu"))
        self.assertGreaterEqual(row["verified_hits"], 1000)
        self.assertLessEqual(abs(row["verified_hits"] - row["expected_hits"]), 5 * row["expected_hits"] ** 0.5)

    def test_each_card_gets_its_own_rate_and_never_more_than_it_has(self):
        self.simulate(2, rate=2e10).set(1, rate=1e6, milliwatts=None)
        _, (fast, slow) = self.benchmark("-a", "toy", "--time-limit", 3)
        self.assertEqual((fast["watts"], slow["watts"]), (200, None))
        self.assertTrue(1e8 < fast["hashes_per_second"] < 2.2e10, fast)
        self.assertTrue(0 < slow["hashes_per_second"] < 1.1e6, slow)

    def test_a_dataset_is_built_before_the_measurement_which_goes_on_until_it_has_its_hits(self):
        rig = self.simulate(2, build_seconds=1.5)
        rig.set_machine(only_toys=True, hash_seconds=0.001)
        rig.set(1, free_mb=1000)
        result, rows = self.benchmark("--time-limit", 1)
        self.assertEqual([(row["algo"], row["device"]) for row in rows], [("toyset", "0"), ("toy", "0"), ("toy", "1")])
        self.assertGreaterEqual(rows[0]["verified_hits"], 1000)
        self.assertEqual(rig.events(0, "built"), [["built", "5"]])
        self.assertEqual(result.stdout.count("1000 MB are free"), 1)
        self.assertIn("1000 MB are free", self.benchmark("-a", "toyset", "-d", 1, status=5)[0].stdout)

    def test_the_table_has_watts_and_hashes_a_joule(self):
        self.simulate(1).set_machine(only_toys=True)
        self.assertRegex(self.benchmark("--time-limit", 3)[0].stdout, r"\] toy +GPU #0 .* 200 W +[\d.]+ [kM]H/J")

    def test_a_card_that_has_run_out_of_work_at_the_end_keeps_its_rate(self):
        self.simulate(1)
        miner = self.start("--benchmark", "-a", "toy", "-b", 0, "-i", 28, "--time-limit", 4)
        miner.expect(rf"\] Total: {RATE}$")
        miner.send_signal(signal.SIGSTOP)  # the worker goes on, and finishes all that it holds
        time.sleep(4)
        miner.send_signal(signal.SIGCONT)
        self.assertEqual(miner.wait(), 0, miner.output)
        self.assertRegex(miner.output, rf"\] Benchmark: {RATE}\n")

    def test_no_rate_is_shown_for_a_searcher_that_skips_a_quarter_of_its_nonces(self):
        self.assert_no_rate("skip", r"GPU #0 \(0000:01:00.0\) has no rate for toy: the CPU verified \d+ hits, where")

    def test_no_rate_is_shown_for_wrong_hashes(self):
        self.assert_no_rate("flip", r"GPU #0 \(0000:01:00.0\) has no rate for toy: .* results were wrong")

    def assert_no_rate(self, fault, message):
        self.simulate(1, fault=fault)
        result, (row,) = self.benchmark("-a", "toy", "--time-limit", 2, status=5)
        self.assertRegex(result.stdout, message)
        self.assertNotIn("H/s", result.stdout)
        self.assertEqual(result.stderr, "")
        self.assertIsNone(row["hashes_per_second"])

    def test_all_algorithms_end_in_one_table_even_when_interrupted(self):
        self.simulate(1)  # its toys come first
        miner = self.start("--benchmark", "-a", "all", "-b", 0, "--time-limit", 1)
        miner.expect("Measuring", count=3)
        self.assertEqual(miner.stop(), 7)
        first, second = (match[1] for match in miner.matches(r"Measuring (\S+)")[:2])
        self.assertRegex(
            miner.output, rf"Benchmark results:\n.*\n.*\] {first} +GPU #0 +{RATE}.*\n.*\] {second} +GPU #0 +{RATE}"
        )
        self.assertEqual(miner.matches(r"^\d+$"), [])

    def test_earlier_results_stay_until_there_is_a_new_rate(self):
        rig = self.simulate(1, fault="hang")
        rig.set_machine(start_seconds=600)
        kept = self.folder / "kept.json"
        kept.write_text('["earlier"]')
        kept.chmod(0o640)
        (self.folder / "rates.json").symlink_to(kept.name)
        miner = self.start("--benchmark", "-a", "toy", "-b", 0, "--json", "rates.json", "--time-limit", 600)
        miner.expect("Measuring")
        self.assertEqual(miner.stop(), 7)
        miner.expect("rates.json stays as it was")
        rig.set(0, fault="flip")
        self.assertEqual(self.benchmark("-a", "toy", "--time-limit", 1, status=5)[1], ["earlier"])

        rig.set(0, fault=None)
        with kept.open() as reader:
            self.assertEqual(self.benchmark("-a", "toy", "--time-limit", 1)[1][0]["algo"], "toy")
            self.assertEqual(reader.read(), '["earlier"]')  # so it was never a part of a file
        self.assertEqual(kept.stat().st_mode & 0o777, 0o640)
        self.assertEqual([file.name for file in self.folder.glob("kept*")], [kept.name])
        self.assertIn("toy", kept.read_text())

    def test_the_results_may_go_to_a_stream(self):
        self.simulate(1)
        result = self.run_to_end("--benchmark", "-a", "toy", "-b", 0, "--time-limit", 1, "--json", "/dev/stdout")
        self.assertRegex(result.stdout, r'(?s)Benchmark: .*\n\[\n.*"algo": "toy".*\n\]\n$')

    def test_a_json_file_that_cannot_be_written_is_refused_at_once(self):
        result = self.run_to_end("--benchmark", "--json", "no/such/folder.json", status=3)
        self.assertIn("no/such/folder.json: No such file", result.stderr)
        self.assertEqual(result.stdout, "")
