"""The pools and nodes of Ethash and ProgPoW, as mocks, and the demo with a dataset."""

import json

from harness import MinerTest, wait_until
from mock_dag import WALLET, Firod, Geth, KawpowStratumPool, Miningcore, OpenEtcPool, Ravend, error, toy_work
from mock_node import Raw
from real_peers import EthashJudge


class DagMining(MinerTest):
    def setUp(self):
        super().setUp()
        self.rig = self.simulate(1, rate=2e8)

    def mine(self, url, *args, algorithm="toyset"):
        return self.start("-a", algorithm, "-o", url, "-b", 0, *args)

    def status(self):
        return json.loads(self.run_to_end("ctl", "status", "--json").stdout)

    def failure(self, url, *args, status, algorithm="toyset"):
        miner = self.mine(url, "-r", 0, *args, algorithm=algorithm)
        self.assertEqual(miner.wait(), status, miner.output)
        return miner.output


class Pools(DagMining):
    def assert_follows(self, pool):
        """Through a new period, a later epoch and an earlier one."""
        pool.wait_for_shares(2)
        for pool.height in (5003, 7000, 12):
            pool.wait_for_shares(2, job=pool.new_job())
        self.assertEqual(pool.refused, [])

    def test_kawpow_stratum(self):
        for eager in (False, True):
            pool = self.own(KawpowStratumPool())
            pool.eager = eager
            miner = self.mine(pool.url, "-u", "wallet", "-w", "rig1")
            self.assert_follows(pool)
            self.assertEqual({share.worker for share in list(pool.accepted)}, {"wallet.rig1"})
            self.assertEqual(len(pool.clients), 1)
            miner.expect(r"difficulty set to 16\.8 M$")
            miner.expect(r"accepted: 1/1 \(diff [\d.]+ [MGT]\)")
            miner.stop()

    def test_ethproxy_is_found_and_kept_and_is_told_the_rate(self):
        pool = self.own(OpenEtcPool())
        miner = self.mine(pool.url, "-u", f"{WALLET}.rig1", "-r", 0)
        self.assert_follows(pool)
        miner.expect("speaks the dialect ethproxy")
        report = wait_until(lambda: pool.calls("eth_submitHashrate"), "the rate")[0]
        self.assertEqual(report["worker"], "rig1")
        self.assertGreater(int(report["params"][0], 16), 0)
        pool.drop_clients()
        wait_until(lambda: len(pool.calls("eth_getWork")) == 2, "a new connection")
        pool.wait_for_shares(2)
        self.assertEqual([client.login for client in pool.clients], [None, *[(WALLET, "rig1")] * 2])
        self.assertEqual(pool.refused, [])

    def test_ethereumstratum_is_found_behind_an_ethproxy_that_gives_no_work(self):
        pool = self.own(Miningcore(prefix="a2e"))
        miner = self.mine(pool.url, "-u", "wallet", "-r", 0)
        self.assert_follows(pool)
        miner.expect("speaks the dialect ethereumstratum")

    def test_max_diff_says_once_where_it_cannot_act(self):
        pool = self.own(OpenEtcPool())
        miner = self.mine(pool.url, "-u", WALLET, "--max-diff", 1)
        self.assert_follows(pool)
        self.assertEqual(len(miner.matches("does not tell the network's difficulty, so --max-diff cannot pause")), 1)

    def test_two_rigs_with_one_header_find_other_shares(self):
        pool = self.own(OpenEtcPool())
        for name in "ab":
            self.mine(pool.url.replace("stratum", "stratum1"), "-u", WALLET, "-w", name)
        wait_until(lambda: {share.worker for share in list(pool.accepted)} == {"a", "b"}, "shares of both")
        self.assertEqual((pool.refused, pool.calls("mining.subscribe")), ([], []))

    def test_a_range_that_is_used_up_waits_and_says_so(self):
        pool = self.own(KawpowStratumPool(2**25, prefix="fffffffff"))
        self.mine(pool.url, "-u", "wallet").expect("Job 1 has too few nonces for this rig")
        self.assertEqual(pool.outcome(8), (8, []))
        wait_until(lambda: "has too few nonces" in str(self.status()["troubles"]), "the trouble")
        self.assertGreaterEqual(self.status()["waiting_seconds"], 2)
        pool.wait_for_shares(job=pool.new_job())
        self.assertEqual(pool.refused, [])

    def test_a_refused_login_is_shown_and_not_the_dialect_before_it(self):
        output = self.failure(self.own(OpenEtcPool()).url, "-u", "nobody", status=2)
        self.assertIn("refused the login (Invalid login)", output)
        self.assertNotIn("Method not found", output)

    def test_a_job_of_no_known_epoch_builds_nothing(self):
        pool = self.own(KawpowStratumPool(height=5_000_000))
        miner = self.mine(pool.url, "-u", "wallet", "--dialect", "kawpow")
        miner.expect("Ignoring mining.notify from the pool: the seed is that of no epoch of toyset")
        self.assertNotRegex(miner.output, "(?i)cache|dataset")
        pool.height = 5000
        pool.wait_for_shares(job=pool.new_job())

    def test_the_algorithm_of_the_jobs_is_named(self):
        pool = self.own(KawpowStratumPool())
        self.assertIn(
            "seems to mine toyset, not kawpow", self.failure(pool.url, "-u", "w", status=2, algorithm="kawpow")
        )

    def test_when_all_shares_are_refused_the_algorithms_that_look_alike_are_named(self):
        pool = self.own(OpenEtcPool(height=0, hash_function=lambda *_: ("", 0)))
        output = self.failure(pool.url, "-u", WALLET, status=2)
        self.assertIn("its algorithm is probably not toyset but etchash or ethash", output)

    def test_the_demo_checks_shares_on_the_rigs_cache(self):
        output = self.run_to_end("--demo", "-a", "toyset", "--shares-limit", 5, "-b", 0)
        self.assertIn("it accepted 5 and refused 0", output.stdout + output.stderr)


class Nodes(DagMining):
    ETH = ("--dialect", "ethproxy")  # which makes the toy ask as Ethash does

    def kept(self):
        return sorted(path.name.split("-")[0] + path.suffix for path in self.folder.glob("warpminer/blocks/*/*"))

    def test_each_kind_of_node_takes_blocks(self):
        for node, args, payee in (
            (Geth(), (*self.ETH, "-u", f"{WALLET}.rig"), WALLET),
            (Ravend(), (), "its -miningaddress"),
            (Firod(), ("--coinbase-addr", "aFiroAddress"), "aFiroAddress"),
        ):
            miner = self.mine(self.own(node).url, *args)
            miner.expect("solved: 2$")
            miner.stop()
            self.assertEqual(node.blocks[:2], [5000, 5001])
            self.assertIn(f"The node pays {payee}", miner.output)

    def test_a_server_that_calls_every_share_a_block_cannot_fill_the_disk(self):
        node = self.own(Ravend(2**16))
        self.mine(node.url).expect("solved: 105$")
        self.assertEqual(len(list(self.folder.glob("warpminer/blocks/*/*"))), 100)

    def test_a_block_is_kept_and_sent_again_by_the_next_run(self):
        for node, method, args in ((Geth(), "eth_submitWork", self.ETH), (Ravend(), "pprpcsb", ())):
            node.replies[method] = Raw(502)
            miner = self.mine(self.own(node).url, *args)
            miner.expect("will be sent again")
            miner.stop(9)
            self.assertIn(f"{method}.pending", self.kept())
            node.replies = {"eth_getWork": Raw(503), "getblocktemplate": Raw(503)}
            self.mine(node.url, *args).expect("found in an earlier run, was accepted")
            self.assertEqual(node.blocks, [5000])

    def test_a_block_whose_header_the_node_has_forgotten_is_stale(self):
        node = self.own(Ravend())
        node.replies["pprpcsb"] = error(-32602, "Block header hash not found in block data")
        self.mine(node.url)
        wait_until(lambda: "pprpcsb.stale" in self.kept(), "a verdict")

    def test_a_block_that_is_refused_for_its_hash_ends_the_mining(self):
        for node, args in ((Geth(), self.ETH), (Ravend(), ()), (Firod(), ("--coinbase-addr", "aFiroAddress"))):
            node.solves = lambda *_: False
            self.assertIn("as it would every later one", self.failure(self.own(node).url, *args, status=1))

    def test_a_duplicate_is_won_only_if_the_chain_has_grown(self):
        node = self.own(Firod())
        node.rejects = True
        miner = self.mine(node.url, "--coinbase-addr", "aFiroAddress")
        miner.expect("reject reason: the node's chain did not grow")
        self.assertEqual(miner.matches("solved"), [])
        node.rejects = False
        miner.expect("solved: 1$")

    def test_a_node_that_loses_its_peers_or_falls_behind_is_left(self):
        for replies, line in (({"net_peerCount": "0x0"}, "has no peers"), ({"eth_syncing": {}}, "is still syncing")):
            node = self.own(Geth())
            miner = self.mine(node.url, *self.ETH, "-s", 1)
            miner.expect("solved: 1$")
            node.replies = replies
            miner.expect(line)
            miner.stop()

    def test_no_work_goes_into_a_block_that_would_not_pay(self):
        def geth(**replies):
            node = Geth()
            node.replies = replies
            return node

        no_address, other_epochs, unable = Ravend(), Ravend(), Firod()
        unable.replies["getblocktemplate"] = error(-1, "CreateNewBlock: TestBlockValidity failed")
        no_address.has_address = False
        other_epochs.replies["getblocktemplate"] = {**other_epochs.template([{}]), "pprpcepoch": 3}
        other = "0x" + "11" * 20
        work = [f"0x{field}" for field in (*toy_work(0, 0)[:2], "ff", f"{8000:x}")]
        for node, args, status, line in (
            (geth(eth_coinbase="0x" + "00" * 20), self.ETH, 1, "would pay nobody"),
            (geth(), (*self.ETH, "-u", other), 1, f"pays {WALLET}, not {other}"),
            (geth(), (*self.ETH, "-u", f"{other[2:]}/rig"), 1, f"pays {WALLET}, not {other}"),
            (geth(), (*self.ETH, "-u", f"{other}.a", "-w", "b"), 1, f"pays {WALLET}, not {other}"),
            (geth(eth_coinbase=error(-32002, "timed out", 200)), (*self.ETH, "-u", WALLET), 2, "does not tell"),
            (geth(eth_coinbase=error(-32601, "no")), (*self.ETH, "--coinbase-addr", other), 1, "does not tell"),
            (geth(eth_chainId="0x3d"), self.ETH, 1, "seems to mine etchash, not toyset"),
            (geth(eth_getWork=work), self.ETH, 1, "etchash or ethash, not toyset"),
            (geth(eth_syncing={"currentBlock": "0x1"}), self.ETH, 2, "is still syncing"),
            (geth(net_peerCount="0x0"), self.ETH, 2, "has no peers"),
            (geth(eth_getWork=error(-32000, "no mining work available yet", 200)), self.ETH, 2, "with --mine"),
            (no_address, (), 1, "start it with -miningaddress"),
            (other_epochs, (), 1, "seems to mine firopow"),
            (Ravend(), ("--coinbase-addr", "mine"), 1, "cannot be told whom to pay"),
            (Ravend(), ("--no-gbt",), 1, "remove --no-gbt"),
            (Firod(), (), 1, "add --coinbase-addr"),
            (unable, ("--coinbase-addr", "aFiroAddress"), 2, "refused getblocktemplate (CreateNewBlock"),
            (Firod(), ("--coinbase-addr", "mine"), 1, "cannot pay the address 'mine'"),
        ):
            with self.subTest(line):
                output = self.failure(self.own(node).url, "-D", *args, status=status)
                self.assertIn(line, output)
                self.assertNotIn("Searching job", output)


class ThirdPartyJudge(MinerTest):
    def test_shares_of_the_real_hash_are_confirmed_by_ethereumjs(self):
        judge = self.own(EthashJudge())
        runs = []
        for kind, algorithm in ((Miningcore, "ethash"), (OpenEtcPool, "etchash")):
            pool = self.own(kind(64, height=0, hash_function=judge.hash))
            arguments = ["-a", algorithm, "-o", pool.url, "-u", WALLET, "-d", "cpu", "-t", 1, "--shares-limit", 3]
            runs.append((pool, self.start(*arguments, "-b", 0)))
        for pool, miner in runs:
            self.assertEqual(miner.wait(300), 0, miner.output)
            self.assertEqual(pool.outcome(3), (3, []))
