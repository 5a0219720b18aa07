"""Ergo with its table for each block, and Vertcoin with its file, against mock pools and nodes."""

import hashlib
import json
import re
from pathlib import Path

from harness import MinerTest, wait_until
from mock_ergo import ADDRESS, HEIGHT, ErgoNode, ErgoPool, autolykos2
from mock_node import Raw, TemplateNode
from mock_pool import MockPool
from monitored import fetch
from test_commands import vectors


class ErgoOnAPool(MinerTest):
    def mine(self, *args, cards=1, **state):
        self.rig = self.simulate(cards, **state)
        self.pool = self.own(ErgoPool())
        self.miner = self.start("-a", "ergo", "-o", self.pool.url, "-u", ADDRESS, "-b", 0, "--http", 0, *args)
        self.port = int(self.miner.expect(r"The dashboard is at http://127.0.0.1:(\d+)/")[1])
        self.pool.wait_for_shares()

    def card(self):
        return json.loads(fetch(self.port, "/api/status").text)["devices"][0]

    def move_to(self, height):
        self.pool.wait_for_shares(job=self.pool.new_job(height))
        self.assertLessEqual({reason for _, reason in self.pool.refused}, {"stale share"})

    def test_the_mock_and_hash_agree_on_a_real_block(self):
        block = vectors("autolykos2")["real"][-1]
        self.assertEqual(autolykos2(block["input"], block["nonce"], block["height"]), int(block["digest"], 16))
        arguments = ["--height", block["height"], "--nonce", block["nonce"], block["input"]]
        self.assertEqual(self.run_to_end("hash", "-a", "AUTOLYKOS2", *arguments).stdout, block["digest"] + "\n")

    def test_a_height_that_follows_jumps_or_falls_costs_one_table_and_an_absurd_one_none(self):
        self.mine("--mclock", "+500", free_mb=20_000)
        heights = [HEIGHT + 1, HEIGHT + 1, HEIGHT + 900, HEIGHT - 5]
        for height in heights:
            self.move_to(height)
        self.pool.new_job(2**31 - 1)
        self.miner.expect("Ignoring mining.notify.*the height is not")
        self.pool.new_job(7)
        self.miner.expect("Ignoring mining.notify.*the height jumps")
        self.move_to(heights[-1])
        for _ in range(2):
            self.pool.new_job(5_000_000)
        self.miner.expect("rests until .* table of autolykos2 block 5000000 does not fit: 65431 MB")
        self.pool.new_job(HEIGHT)
        self.move_to(HEIGHT)
        self.assertEqual([int(height) for _, height in self.rig.events(0, "built")], [HEIGHT, *heights[1:], HEIGHT])
        self.assertEqual(len(self.miner.matches(r"GPU #0: paused for [\d.]+ s for the table of autolykos2 block")), 3)
        self.assertEqual(self.miner.matches("cache|pauses at each block|can mine this coin"), [])
        self.assertEqual(self.rig.events(0, "nvml"), [["nvml", "memory-offset", "500"]])

    def test_an_8_gb_card_shows_and_counts_its_pauses_and_is_warned_once(self):
        self.mine("-N", 600, free_mb=7800)
        self.miner.expect("GPU #0 .* has no 7650 MB free for the next block's table, so it pauses at each block")
        self.miner.expect("GPU #0 .* can mine this coin for about 65 more days")
        before = wait_until(lambda: self.card()["counted_rate"], "a rate")

        self.rig.set(0, build_seconds=600)
        self.pool.new_job(HEIGHT + 1)
        wait_until(lambda: f"building the table of block {HEIGHT + 1}" in (self.card()["reason"] or ""), "the pause")
        self.assertEqual((self.card()["state"], fetch(self.port, "/health").status), ("mining", 200))
        wait_until(lambda: 0 < self.card()["counted_rate"] < before / 2, "the rate to fall")
        self.rig.set(0, build_seconds=0)
        self.pool.wait_for_shares()
        self.assertEqual(len(self.miner.matches("pauses at each block|can mine this coin")), 2)

    def test_a_second_table_is_only_for_mining_on_a_card_that_has_no_other_worker(self):
        def takes_two():
            return bool(self.rig.events(0, "second-table"))

        for args in (["--one-table"], ["-d", "0,0"]):
            self.mine(*args)
            self.miner.stop()
        self.run_to_end("--self-test", "-a", "ergo")
        self.assertFalse(takes_two())
        self.mine()
        self.assertTrue(takes_two())

    def test_check_tells_which_card_would_pause(self):
        self.simulate(2).set(1, total_mb=24_000)
        output = self.run_to_end("--check", "-a", "erg", "-o", self.own(ErgoPool()).url, "-u", ADDRESS).stdout
        self.assertRegex(output, r"dialect ergo(?s:.*)block 1950000 needs 7950 MB of its 8192 MB: ok\n.*would pause")
        self.assertEqual(output.count("would pause"), 1)


class ErgoSolo(MinerTest):
    def setUp(self):
        super().setUp()
        self.node = self.own(ErgoNode())

    def mine(self, *args, path=""):
        return self.start("-a", "autolykos2", "-o", self.node.url + path, "-d", "cpu", "-t", 1, "-b", 0, *args)

    def test_blocks_are_accepted_and_the_payee_is_named(self):
        miner = self.mine("--coinbase-addr", ADDRESS, "--max-rate", 1, path="/behind/a/gateway/")
        miner.expect(f"The node pays {ADDRESS}")
        wait_until(lambda: len(self.node.accepted) >= 2, "two blocks")
        miner.expect("solved: 2")
        self.assertTrue(all(re.fullmatch(r"/behind/a/gateway/\w[\w/]+", call.path) for call in self.node.requests))

    def test_a_node_may_accept_a_block_without_a_word(self):
        self.node.acceptance = Raw(200, b"")
        self.mine().expect("accepted: 1/1 .*solved: 1$")

    def test_a_node_that_would_not_pay_gets_no_work(self):
        other = ADDRESS.replace("W", "X")
        for info, args, status, line in (
            ({}, ["-u", other], 1, f"pays {ADDRESS}, not {other}"),
            ({}, ["-u", f"{other}/rig"], 1, f"pays {ADDRESS}, not {other}"),
            ({"peersCount": 0}, [], 2, "has no peers"),
            ({"fullHeight": None}, [], 2, "is still syncing"),
            ({"isMining": False}, [], 1, "set mining = true"),
        ):
            self.node.info.update(info)
            miner = self.mine("-r", 0, *args)
            self.assertEqual(miner.wait(), status)
            self.assertIn(line, miner.output)
        self.assertEqual(self.node.accepted, [])

    def test_a_node_that_loses_its_peers_is_left(self):
        miner = self.mine("-s", 1)
        miner.expect("The node pays")
        self.node.info["peersCount"] = 0
        miner.expect("has no peers")

    def test_a_block_outlasts_a_node_that_takes_none_and_a_restart(self):
        self.node.refusal = "External miner support is inactive"
        miner = self.mine()
        miner.expect("will be sent again .* set useExternalMiner = true")
        miner.stop()
        self.node.refusal = None
        self.mine().expect("found in an earlier run, was accepted")

    def test_a_late_block_does_not_end_the_run(self):
        self.node.refusal = "Invalid block mined: requirement failed"
        miner = self.mine()
        miner.expect("fails the node's present candidate")
        self.node.refusal = "Block already solved : None"
        miner.expect("already solved : None")
        self.node.refusal = None
        miner.expect("solved: 1")


def verthash(header, file):
    def words(data):
        return [int.from_bytes(data[i : i + 4], "little") for i in range(0, len(data), 4)]

    def fold(a, b):
        return (a ^ b) * 0x01000193 % 2**32

    seeks = words(b"".join(hashlib.sha3_512(bytes([(header[0] + j) % 256]) + header[1:]).digest() for j in range(1, 9)))
    digest, accumulator = words(hashlib.sha3_256(header).digest()), 0x811C9DC5
    for i in range(4096):
        seek = (seeks[i % 128] * (2**32 + 1) >> 32 - i // 128) % 2**32
        place = 16 * (fold(seek, accumulator) % (len(file) // 16 - 1))
        for k, word in enumerate(words(file[place : place + 32])):
            digest[k], accumulator = fold(digest[k], word), fold(accumulator, word)
    return b"".join(word.to_bytes(4, "little") for word in digest)


class Vertcoin(MinerTest):
    """On the small file of the vectors."""

    def setUp(self):
        super().setUp()
        self.rig = self.simulate(2)
        self.rig.set_machine(small_verthash=True, only_toys=True)
        self.file = self.folder / "warpminer" / "verthash.dat"

    def hash(self, *args):
        hit = vectors("verthash")["small"]["scan"]["hits"][0]
        header = vectors("verthash")["small"]["scan"]["input"][:152] + hit["nonce"].to_bytes(4, "little").hex()
        result = self.run_to_end("hash", "-a", "vtc", header, *args)
        self.assertEqual(result.stdout, hit["digest"] + "\n")
        return result.stderr

    def test_shares_are_accepted_from_one_mapping_even_after_the_file_is_cut_short(self):
        self.hash()
        data = self.file.read_bytes()
        pool = self.own(MockPool(2**-15, hash_function=lambda header: verthash(header, data)[1:]))  # a scale of 256
        miner = self.start("-a", "verthash", "-o", pool.url, "-u", "vtc1", "-b", 0)
        miner.expect("built the card's copy of verthash.dat", count=2)
        pool.wait_for_shares(2)
        for pid in (miner.pid, self.rig.worker(0), self.rig.worker(1)):
            self.assertEqual(Path(f"/proc/{pid}/maps").read_text().count("verthash.dat"), 1)
            self.assertIn(str(self.file), Path(f"/proc/{pid}/maps").read_text())
        self.assertEqual(pool.refused, [])

        self.file.write_bytes(b"")
        miner.expect("verthash.dat has changed")
        miner.expect("Saved it as")
        pool.wait_for_shares(2, job=pool.new_job())
        self.assertEqual(self.file.read_bytes(), data)

    def test_the_file_is_made_once_and_a_users_damaged_one_is_named_and_left(self):
        self.assertIn("verthash is skipped, as there is no verthash.dat yet", self.run_to_end("--self-test").stdout)
        (self.folder / "verthash.dat").write_text("mine")
        self.assertRegex(self.hash(), r"(?s)verthash.dat is not used, and is left as it is: it has 4 bytes.*Saved it")
        self.file.rename(self.folder / "moved.dat")
        self.assertRegex(self.hash("--verthash-data", "moved.dat"), r"^.*Using moved.dat, whose SHA-256 is right\n$")
        self.assertEqual((self.folder / "verthash.dat").read_text(), "mine")
        self.assertIn("verthash: passed on", self.run_to_end("--self-test", "--data-file", "moved.dat").stdout)

    def test_the_demo_mines_with_a_disk_that_takes_nothing(self):
        self.file.parent.write_text("no folder")
        output = self.run_to_end("--demo", "-a", "vertcoin", "-d", 0, "-b", 0, "--shares-limit", 2).stdout
        self.assertRegex(output, r"(?s)cannot be saved \(.*\), so it stays in memory.*accepted: 2/2")

    def test_it_mines_solo_unless_the_chain_shows_another_hash(self):
        self.rig.set_machine(small_verthash=True)
        node = self.own(TemplateNode(hashes_per_block=512))
        header = vectors("sha256d")["real"][1]["input"]
        arguments = ["-a", "verthash", "-o", node.url, "--coinbase-addr", "vtc1", "-d", 0, "-b", 0]
        node.chain[f"{1:064x}"] = header
        miner = self.start(*arguments)
        self.assertEqual(miner.wait(), 1)
        self.assertIn("was mined with verthash", miner.output)

        node.chain[f"{1:064x}"] = header[:-2] + "ff"
        self.start(*arguments).expect("solved: 1")
        digest = verthash(bytes.fromhex(node.blocks[0][:160]), self.file.read_bytes())
        self.assertLessEqual(int.from_bytes(digest, "little"), node.target)
