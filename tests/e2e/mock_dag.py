"""Pools and nodes for Ethash and ProgPoW. Each has the habits of the server that it is named after."""

import json
import re
from typing import NamedTuple

from mock_node import MockNode, Raw
from mock_pool import LinePool, sha256d, toy_digest

WALLET = "0x" + "5a" * 20


class Work(NamedTuple):
    header: str
    seed: str
    height: int


def toy_work(number, height):
    return Work(sha256d(b"%d" % number).hex(), (height // 1000).to_bytes(32, "little").hex(), height)


def toyset_hash(work, nonce):
    """The mix and the digest, as a number, of `toyset` in simulated/toy_dataset.cpp."""
    epoch = int.from_bytes(bytes.fromhex(work.seed), "little")
    seed = sha256d(
        bytes.fromhex(work.header) + b"".join(n.to_bytes(8, "little") for n in (epoch + 1, work.height // 3))
    )
    return seed.hex(), int.from_bytes(toy_digest(seed, nonce), "little")


class Share(NamedTuple):
    worker: str
    job: str
    nonce: int


class DagPool(LinePool):
    tells_height = False

    def __init__(self, hashes_per_share=2**24, height=5000, hash_function=toyset_hash, prefix="a2ee"):
        self.target = 2**256 // hashes_per_share - 1
        self.height = height
        self.hash_function = hash_function
        self.prefix = prefix
        self.requests = []
        self._seen = set()
        super().__init__()

    def new_job(self):
        with self._lock:
            number = next(self._job_numbers)
            work = toy_work(number, self.height)
            self.job = f"{number:x}"
            self.jobs[self.job] = work if self.tells_height else work._replace(height=0)
            self.announce_job()
            return self.job

    def calls(self, method):
        return [request for request in list(self.requests) if request["method"] == method]

    def judge(self, share, mix=None):
        """Records the share, and returns why it is refused, or None."""
        reason = None
        if share.job not in self.jobs:
            reason = "job not found"
        elif not f"{share.nonce:016x}".startswith(self.prefix):
            reason = "nonce out of worker range"
        elif (self.jobs[share.job].header, share.nonce) in self._seen:
            reason = "duplicate share"
        else:
            self._seen.add((self.jobs[share.job].header, share.nonce))
            true_mix, digest = self.hash_function(self.jobs[share.job], share.nonce)
            reason = "bad hash" if mix not in (None, true_mix) or digest > self.target else None
        self.record(share, reason)
        return reason

    def on_request(self, client, request):
        self.requests.append(request)
        with self._lock:
            self.handle(client, request["method"], request["params"], request)

    def handle(self, client, method, params, request):
        raise NotImplementedError


def answer(client, request, result=None, error=None):
    client.send({"id": request["id"], "result": result, "error": error})


class KawpowStratumPool(DagPool):
    """With `eager`, it is miningcore's, which sends a job before the login."""

    tells_height = True
    eager = False

    def send_job(self, client):
        work, target = self.jobs[self.job], f"{self.target:064x}"
        client.call("mining.set_target", target)
        client.call("mining.notify", self.job, work.header, work.seed, target, True, work.height, "1b00c7e9")

    def handle(self, client, method, params, request):
        if method == "mining.subscribe":
            answer(client, request, [[["mining.notify", "1"]] if self.eager else None, self.prefix])
            if self.eager:
                self.send_job(client)
        elif method == "mining.authorize":
            client.login = tuple(params)
            answer(client, request, True)
            if not self.eager:
                self.send_job(client)
        elif method == "mining.submit":
            user, job, nonce, header, mix = params
            is_sound = len(nonce) == 18 and job in self.jobs and header[2:] == self.jobs[job].header
            reason = self.judge(Share(user, job if is_sound else None, int(nonce[2:], 16)), mix[2:])
            answer(client, request, not reason or None, reason and [20, reason, None])
        else:
            answer(client, request, False, [20, "Not supported.", None])


class Miningcore(DagPool):
    """EthereumStratum/1.0.0. Its ethproxy is switched off, so that takes a login and then gives no work."""

    def send_job(self, client):
        client.call("mining.set_difficulty", (65535 << 208) / self.target * 1.000001)
        client.call("mining.notify", self.job, self.jobs[self.job].seed, self.jobs[self.job].header, True)

    def handle(self, client, method, params, request):
        if method == "mining.subscribe" and params[1:] == ["EthereumStratum/1.0.0"]:
            answer(client, request, [["mining.notify", "ae68", params[1]], self.prefix])
        elif method == "mining.authorize":
            client.login = tuple(params)
            answer(client, request, True)
            self.send_job(client)
        elif method == "mining.submit" and len(params) == 3 and re.fullmatch("[0-9a-f]{16}", self.prefix + params[2]):
            reason = self.judge(Share(params[0], params[1], int(self.prefix + params[2], 16)))
            answer(client, request, not reason, reason and {"code": 23, "message": "low difficulty share"})
        elif method in ("mining.extranonce.subscribe", "eth_submitHashrate", "eth_submitLogin"):
            answer(client, request, True)
        else:
            answer(client, request, False, {"code": 20, "message": f"Unsupported request {method}"})


class OpenEtcPool(DagPool):
    """ethproxy. It hangs up after every error, and gives every miner the same nonces."""

    def __init__(self, *args, **options):
        super().__init__(*args, prefix="", **options)

    def send_job(self, client, request_id=0):
        work = self.jobs[self.job]
        target = self.target.to_bytes(32, "big").lstrip(b"\0").hex()
        client.send(
            {"id": request_id, "jsonrpc": "2.0", "result": [f"0x{x}" for x in (work.header, work.seed, target)]}
        )

    def handle(self, client, method, params, request):
        def fail(code, message):
            answer(client, request, None, {"code": code, "message": message})
            client.close()

        if method == "eth_submitLogin":
            if not re.fullmatch("0x[0-9a-fA-F]{40}", params[0]):
                return fail(-1, "Invalid login")
            client.login = (params[0], request.get("worker"))
        elif method not in ("eth_getWork", "eth_submitWork", "eth_submitHashrate"):
            return fail(-3, "Method not found")
        elif not client.login:
            return fail(25, "Not subscribed")
        elif method == "eth_getWork":
            return self.send_job(client, request["id"])
        elif method == "eth_submitWork":
            if not re.fullmatch("0x[0-9a-f]{16}( 0x[0-9a-f]{64}){2}", " ".join(params)):
                return fail(-1, "Malformed PoW result")
            job = next((name for name, work in self.jobs.items() if work.header == params[1][2:]), None)
            reason = self.judge(Share(request.get("worker"), job, int(params[0], 16)), params[2][2:])
            return fail(22, "Duplicate share") if reason == "duplicate share" else answer(client, request, not reason)
        return answer(client, request, True)


def error(code, message, status=500):
    return Raw(status, json.dumps({"id": 1, "result": None, "error": {"code": code, "message": message}}).encode())


class DagNode(MockNode):
    """`replies` stand in for its own, by the method's name."""

    def __init__(self, hashes_per_block=2**26):
        self.target = 2**256 // hashes_per_block - 1
        self.replies = {}
        self.blocks = []  # the heights of those that it took
        super().__init__()
        self.height = 5000

    def work(self):
        return toy_work(self.height, self.height)

    def solves(self, nonce, mix):
        true_mix, digest = toyset_hash(self.work(), nonce)
        return mix == true_mix and digest <= self.target

    def take_block(self):
        self.blocks.append(self.height)
        self.new_block()
        return True

    def answer(self, request, headers):
        return self.replies[request.method] if request.method in self.replies else self.handle(request)

    def handle(self, request):
        raise NotImplementedError


class Geth(DagNode):
    def handle(self, request):
        if request.version != "2.0":
            return error(-32600, "invalid request", 200)
        work = self.work()
        if request.method == "eth_submitWork":
            nonce, header, mix = request.params
            return header == f"0x{work.header}" and self.solves(int(nonce, 16), mix[2:]) and self.take_block()
        return {
            "eth_getWork": [f"0x{work.header}", f"0x{work.seed}", f"0x{self.target:064x}", hex(work.height)],
            **{"eth_chainId": "0x539", "eth_syncing": False, "net_peerCount": "0x3", "eth_coinbase": WALLET},
        }[request.method]


class Ravend(DagNode):
    has_address = True

    def template(self, params):
        if "longpollid" in params[0]:
            self.wait_for_block_after(int(params[0]["longpollid"]))
        work = self.work()
        template = {"height": work.height, "previousblockhash": f"{work.height:064x}", "longpollid": str(work.height)}
        header = {"pprpcheader": work.header, "pprpcepoch": work.height // 1000} if self.has_address else {}
        return {**template, "target": f"{self.target:064x}", **header}

    def handle(self, request):
        if request.method == "getblocktemplate":
            return self.template(request.params) if len(request.params) == 1 else error(-1, "getblocktemplate ( ... )")
        header, mix, nonce = request.params
        if header != self.work().header:
            return error(-32602, "Block header hash not found in block data")
        return (
            self.take_block() if self.solves(int(nonce, 16), mix) else error(-22, "Block does not solve the boundary")
        )


class Firod(Ravend):
    """It gives work without an address, and calls each block a duplicate, even one that it `rejects`."""

    payee = None
    rejects = False

    def handle(self, request):
        if request.method == "getblocktemplate":
            if request.params[1:] not in ([], ["aFiroAddress"]):
                return error(-5, "Incorrect reward address")
            self.payee = request.params[1:]
            return self.template(request.params)
        if request.method == "getblockcount":
            return self.height - 1
        header, mix, nonce = request.params
        if header != self.work().header or not self.payee:
            return error(-32602, "Job not found")
        if not self.solves(int(nonce, 0), mix):
            return error(-32602, "Bad solution : mismatching mix_hash")
        return (self.rejects or self.take_block()) and "duplicate"
