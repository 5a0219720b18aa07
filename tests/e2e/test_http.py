"""getwork, and what a real node cannot be made to do while mining solo."""

from harness import free_port, wait_until
from mock_node import GetworkNode, Raw, TemplateNode
from real_peers import Certificate
from toy_mining import ToyMining


class HttpTest(ToyMining):
    def setUp(self):
        super().setUp()
        self.rig = self.simulate(1)

    def wait_for_shares(self, node, count=3, wanted=lambda header: True):
        wait_until(lambda: sum(map(wanted, list(node.accepted))) >= count, f"{count} shares")
        self.assertEqual(node.refused, [])


class Getwork(HttpTest):
    def test_a_fast_card_gets_a_new_item_when_one_is_used_up(self):
        self.rig.set(0, rate=3e10)
        node = self.own(GetworkNode(2**29))
        node.url += "/a/path"
        miner = self.mine(node, "-p", "pass:word", "-s", 9999)
        wait_until(lambda: len({header[:68] for header in list(node.accepted)}) >= 5, "shares of five items")
        self.assertEqual(node.refused, [])
        self.assertEqual({header[68:72] for header in list(node.accepted)}, {node.TIME.to_bytes(4, "little")})
        self.assertEqual({request[:3] for request in list(node.requests)}, {("/a/path", "user:pass:word", "getwork")})
        node.refusal = "unknown-work"
        miner.expect("reject reason: unknown-work")

    def test_the_time_rolls_where_the_server_allows_it(self):
        self.rig.set(0, rate=3e10)
        node = self.own(GetworkNode(2**29, headers={"x-roll-ntime": "expire=120"}))
        self.mine(node)
        self.wait_for_shares(node, wanted=lambda header: int.from_bytes(header[68:72], "little") > node.TIME)

    def test_a_long_poll_brings_the_next_block(self):
        self.rig.set(0, rate=1e7)
        node = self.own(GetworkNode(2**18, headers={"X-Long-Polling": "/lp"}))
        self.mine(node, "-s", 9999)
        self.wait_for_shares(node)
        wait_until(lambda: any(request.path == "/lp" for request in list(node.requests)), "the long poll")
        node.new_block()
        self.wait_for_shares(node, wanted=lambda header: header[4] == 2)
        self.assertEqual(sum(request.path == "/" and not request.params for request in list(node.requests)), 1)

    def test_without_long_polling_work_is_fetched_on_a_timer(self):
        self.rig.set(0, rate=1e7)
        node = self.own(GetworkNode(2**18, headers={"X-Long-Polling": "/lp"}))
        self.mine(node, "--no-longpoll", "-s", 1)
        self.wait_for_shares(node)
        node.new_block()
        self.wait_for_shares(node, wanted=lambda header: header[4] == 2)
        self.assertEqual({request.path for request in list(node.requests)}, {"/"})

    def test_a_long_poll_on_another_host_gets_no_login(self):
        other = self.own(GetworkNode())
        self.mine(
            self.own(GetworkNode(headers={"X-Long-Polling": f"http://localhost:{other.port}/lp"})), "-p", "secret"
        )
        self.assertEqual(wait_until(lambda: other.requests, "the long poll")[0].login, "")

    def test_an_offer_of_stratum_is_taken_unless_it_is_forbidden_or_dead(self):
        pool = self.pool()
        with self.mine(self.own(GetworkNode(headers={"X-Stratum": pool.url}))):
            pool.wait_for_shares(3)
        for offer, args in ((pool.url, ["--no-stratum"]), (f"stratum+tcp://127.0.0.1:{free_port()}", [])):
            node = self.own(GetworkNode(headers={"X-Stratum": offer}))
            with self.mine(node, "-R", 0.1, *args):
                self.wait_for_shares(node)
        self.assertEqual(len(pool.clients), 1)

    def test_no_header_leads_from_tls_to_plain_text(self):
        certificate, pool, plain = Certificate(self.folder), self.pool(), self.own(GetworkNode())
        headers = {"X-Stratum": pool.url, "X-Long-Polling": f"{plain.url}/lp", "Location": plain.url}
        node = self.own(GetworkNode(headers=headers, certificate=certificate))
        miner = self.mine(node, "--cert", certificate.file)
        miner.expect("it would drop TLS", count=2)
        self.wait_for_shares(node)
        node.answer = lambda *_: Raw(307)
        miner.expect("redirects .HTTP 307., which is never followed")
        self.assertEqual(pool.clients + plain.requests, [])

    def test_a_bad_reply_gets_one_line_with_its_cause(self):
        node = self.own(GetworkNode())
        for reply, cause in (
            (Raw(403), "rpcallowip"),
            (Raw(503, b"Work queue depth exceeded"), "too busy"),
            (Raw(500, b'{"error":{"code":-28,"message":"Loading\\u001b"}}'), "still starting.*Loading "),
            (Raw(200, b"<html>"), "not JSON-RPC"),
            (Raw(200, b" " * (2**20 + 1)), "larger than 1 MB"),
            ({"data": "00", "target": "00"}, "the data has 1 bytes"),
        ):
            with self.subTest(cause):
                node.answer = lambda *_, reply=reply: reply
                miner = self.mine(node, "-r", 0)
                self.assertEqual(miner.wait(), 2)
                self.assertEqual(len(miner.matches(cause)), 1, miner.output)


class SoloFaults(HttpTest):
    def solo(self, node, *args):
        return self.mine(node, "--coinbase-addr", "address", "--block-dir", "blocks", *args)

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
        node.on_block = lambda _: "high-hash"
        miner = self.solo(node, "-r", 0)
        self.assertEqual(miner.wait(), 2)
        self.assertRegex(miner.output, r"10 shares in a row were refused \(high-hash\): its algorithm is probably not")
        self.assertGreaterEqual(list(self.kept().values()).count(".refused"), 10)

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
