"""Blocks, and what a real node cannot be made to do while mining solo."""

import itertools
import threading

from mock_node import GetworkNode, Raw, TemplateNode
from mock_pool import toy_hash
from toy_mining import ToyMining


class Blocks(ToyMining):
    def setUp(self):
        super().setUp()
        self.simulate(1)

    def solo(self, node, *args, address="address"):
        return self.mine(node, "--coinbase-addr", address, "--block-dir", "blocks", *args)

    def kept(self):
        return {path.read_text().strip(): path.suffix for path in self.folder.glob("blocks/*/*")}

    def test_a_block_is_on_disk_before_it_is_sent_and_is_sent_until_the_node_answers(self):
        node = self.own(TemplateNode())
        node.extra_keys = {"workid": "w1"}
        replies = [Raw(), Raw(503), Raw(200, b"{}"), "duplicate"]
        on_disk = []
        node.on_block = lambda _: on_disk.append(self.kept()) or replies.pop(0)
        self.solo(node).expect("solved: 1$")
        block = node.blocks[0]
        self.assertEqual(node.blocks, [block] * 4)
        self.assertEqual(on_disk, [{block: ".pending"}] * 4)
        self.assertEqual(self.kept(), {block: ".accepted"})
        self.assertIn([block, {"workid": "w1"}], [request.params for request in list(node.requests)])

    def test_a_block_that_a_killed_miner_left_is_sent_by_the_next(self):
        node = self.own(TemplateNode())
        node.on_block = lambda _: Raw(503)
        miner = self.solo(node)
        miner.expect("will be sent again")
        miner.stop(9)
        node.target = 1
        node.on_block = lambda _: None
        self.solo(node).expect(r"Block 1-\w+, found in an earlier run, was accepted")
        self.assertEqual(self.kept(), {node.blocks[0]: ".accepted"})

    def test_a_refused_block_is_kept_and_its_height_is_tried_again(self):
        node = self.own(TemplateNode())
        node.on_block = lambda _: "time-too-new"
        miner = self.solo(node, "-r", 0)
        self.assertEqual(miner.wait(), 2)
        self.assertIn("10 shares in a row were refused (time-too-new)", miner.output)
        self.assertGreaterEqual(list(self.kept().values()).count(".refused"), 10)

    def test_a_block_that_a_gateway_never_passes_holds_up_no_other(self):
        node = self.own(TemplateNode())
        node.on_block = lambda block: Raw(413) if block == node.blocks[0] else node.new_block()
        miner = self.solo(node)
        miner.expect("will be sent again.*HTTP 413")
        node.new_block()
        miner.expect("solved: 2$")
        self.assertEqual(self.kept()[node.blocks[0]], ".pending")

    def test_a_gateways_error_in_json_is_no_verdict(self):
        node = self.own(TemplateNode())
        body = b'{"result":null,"error":{"code":-32005,"message":"slow down"}}'
        replies = [Raw(429, body), Raw(502, b'{"result":null}'), Raw(200, body)]
        node.on_block = lambda _: replies.pop(0) if replies else None
        self.solo(node).expect("accepted: 1/1 .*solved: 1$")
        self.assertEqual(node.blocks[:4], node.blocks[:1] * 4)

    def test_a_block_is_logged_at_once_and_sent_again_if_the_node_is_silent(self):
        node, ended = self.own(TemplateNode()), threading.Event()
        self.addCleanup(ended.set)
        node.on_block = lambda _: None if node.blocks[1:] else ended.wait()
        miner = self.solo(node)
        file = self.folder / miner.expect(r"Found a block, and saved it as (\S+)")[1]
        miner.expect("solved: 1$")
        self.assertEqual([file.with_suffix(".accepted").read_text().strip()] * 2, node.blocks[:2])

    def test_a_getwork_block_is_saved_and_outlasts_an_error_and_a_restart(self):
        node = self.own(GetworkNode())
        node.bits = "ffff001e"  # so that its shares are blocks
        judge, node.judge = node.judge, lambda *_: Raw(503)
        with self.mine(node, "--block-dir", "blocks") as miner:
            miner.expect("will be sent again.*HTTP 503")
        saved = set(self.kept())
        node.judge = judge
        self.mine(node, "--block-dir", "blocks", "--max-diff", 1e-9).expect("earlier run, was accepted", len(saved))
        self.assertEqual(self.kept(), dict.fromkeys(saved, ".accepted"))

    def test_an_address_is_paid_only_by_a_script_that_is_sure_to_be_its_own(self):
        node = self.own(TemplateNode())
        for validation, cause in (({}, "neither its script nor its kind"), ({"scriptPubKey": "51"}, "another address")):
            node.validation = {"isvalid": True, **validation}
            miner = self.solo(node, address="Qf96hwvWqcqn9ev8zMjuzjND6dpy2qi88R")
            self.assertEqual(miner.wait(), 1)
            self.assertIn(cause, miner.output)
        self.assertEqual(node.blocks, [])

    def node_with_chain(self, *kinds):
        """Its blocks, newest first, were mined with "ours", with "another" algorithm, or "merged". A kind may be
        followed by a version."""
        node = self.own(TemplateNode())
        node.height = len(kinds) + 1
        for height, kind in zip(range(node.height, 0, -1), [*kinds, "first"]):
            kind, _, digits = kind.partition(" ")
            version = int(digits, 16) if digits else 0x101 if kind == "merged" else 1
            start = version.to_bytes(4, "little") + (height - 1).to_bytes(32, "little") + bytes(36) + b"\xff\xff\0\x20"
            headers = (start + nonce.to_bytes(4, "little") for nonce in itertools.count())
            header = next(header for header in headers if (toy_hash(header)[31] == 0) == (kind == "ours"))
            node.chain[f"{height:064x}"] = header.hex()
        return node

    def test_a_chain_that_is_mined_with_another_algorithm_gets_no_work(self):
        miner = self.solo(node := self.node_with_chain("another", "merged", "another", "another"))
        self.assertEqual(miner.wait(), 1)
        self.assertRegex(miner.output, "none of the last 3 blocks of .* was mined with toy: give -a")
        self.assertEqual(node.blocks, [])

    def test_a_node_that_gives_work_for_another_algorithm_of_its_coin_gets_none(self):
        for kinds in (["ours 602", "another 2", "another 802"], ["another 802", "another 2", "ours 602"]):
            node = self.node_with_chain(*kinds)
            node.extra_keys = {"version": 2}
            miner = self.solo(node)
            self.assertEqual(miner.wait(), 1)
            self.assertRegex(miner.output, "gives work for another of its coin's algorithms than toy: .* algo=")
            self.assertEqual(node.blocks, [])
            node.extra_keys = {"version": 0x602}
            with self.solo(node) as miner:
                miner.expect("solved: 1$")

    def test_chains_of_several_algorithms_merged_ones_and_new_ones_are_mined(self):
        for kinds in (["another"] * 30 + ["ours"], ["merged"] * 3, [], ["another 20000000", "ours 20002006"]):
            with self.subTest(kinds), self.solo(self.node_with_chain(*kinds)) as miner:
                miner.expect("solved: 1$")

    def test_a_passing_error_among_the_headers_is_no_verdict_on_the_algorithm(self):
        node = self.node_with_chain("another", "another", "ours")
        node.chain[sorted(node.chain)[-2]] = Raw(200, b'{"error":{"code":429,"message":"slow down"}}')
        miner = self.solo(node)
        miner.expect("gave only 1 headers, and none was mined with toy")
        miner.expect("solved: 1$")

    def test_a_proposal_that_meets_a_passing_error_is_made_again(self):
        node = self.own(TemplateNode())
        replies = [Raw(429, b'{"error":"slow down"}'), Raw(200, b'{"error":"slow down"}'), "bad-cb-payee"]
        node.on_proposal = lambda: replies.pop(0)
        miner = self.solo(node, "-r", 0)
        self.assertEqual(miner.wait(), 1)
        self.assertIn("would refuse our blocks (bad-cb-payee)", miner.output)
        self.assertEqual(node.blocks, [])

    def test_the_first_block_refused_for_its_coinbase_ends_mining_on_that_node(self):
        node, pool = self.own(TemplateNode(2**28)), self.pool()
        node.on_proposal, node.on_block = node.template, lambda _: "bad-cb-payee"
        self.solo(node, "-o", pool.url, "-u", "wallet").expect(r"refused a block \(bad-cb-payee\), as it would every")
        pool.wait_for_shares(3)
        self.assertEqual(len(node.blocks), 1)

    def test_a_coin_that_demands_more_outputs_is_refused(self):
        node = self.own(TemplateNode())
        node.extra_keys = {"masternode": [{"payee": "someone"}]}
        miner = self.solo(node)
        self.assertEqual(miner.wait(), 1)
        self.assertIn("its coinbase must include 'masternode': mine this coin on a pool", miner.output)

    def test_a_reply_that_would_bloat_the_miner_is_refused(self):
        node = self.own(TemplateNode())
        for body, cause in ((b" " * (2**27 + 1), "larger than 128 MB"), (b"[" + b"{}," * 10**6, "more than 2000000")):
            node.template = lambda body=body: Raw(200, body)
            with self.solo(node) as miner:
                miner.expect(cause)

    def test_mining_pauses_while_the_network_is_too_fast(self):
        node = self.own(TemplateNode())
        node.network_rate = 2000
        miner = self.solo(node, "--max-rate", "1K", "--resume-rate", 500, "-s", 1)
        miner.expect("above --max-rate")
        node.network_rate = 400
        since = len(miner.lines)
        miner.expect("within the limits again")
        miner.expect("solved: ", since=since)
