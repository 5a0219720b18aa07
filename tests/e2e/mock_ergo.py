"""A pool and a node of Ergo, which judge by a hash of their own."""

import hashlib
import json
from typing import NamedTuple

from mock_node import MockNode, Raw
from mock_pool import LinePool, sha256d

HEIGHT = 1_950_000
KEY = "02764ea2b0b9b06b5730a4257bba71fd7797eb1ec12bc3ae6025a01d7fba53830e"
ADDRESS = "9fRAWhdxEsTcdb8PhGNrZfwqa65zfkuYHAMmkQLcic1gdLSV5vA"
FILLER = b"".join(i.to_bytes(8, "big") for i in range(1024))


def autolykos2(message, nonce, height):
    """Of a message and a nonce in hex, as a number."""

    def blake(data):
        return hashlib.blake2b(data, digest_size=32).digest()

    def element(number):
        return blake((int.from_bytes(number, "big") % size).to_bytes(4, "big") + height.to_bytes(4, "big") + FILLER)[1:]

    size = 2**26
    for _ in range(614_400, min(height, 4_198_400) + 1, 51_200):
        size = size // 100 * 105
    text = bytes.fromhex(message + nonce)
    seed = 2 * blake(element(blake(text)[24:]) + text)
    total = sum(int.from_bytes(element(seed[k : k + 4]), "big") for k in range(32))
    return int.from_bytes(blake(total.to_bytes(32, "big")), "big")


class Share(NamedTuple):
    job: str
    nonce: str


class ErgoPool(LinePool):
    """Like Miningcore. It never calls a job clean, and refuses the shares of another height."""

    prefix = "CAc7"

    def __init__(self, hashes_per_share=64, height=HEIGHT):
        self.b = 2**256 // hashes_per_share
        self.height = height
        super().__init__()

    def new_job(self, height=None):
        with self._lock:
            self.height = self.height if height is None else height
            self.job = f"{next(self._job_numbers):x}"
            self.jobs[self.job] = (self.height, sha256d(self.job.encode()).hex())
            self.announce_job()
            return self.job

    def send_job(self, client):
        client.call("mining.notify", self.job, *self.jobs[self.job], "", "", 4, str(self.b), "", False)

    def judge(self, share):
        height, message = self.jobs[share.job]
        if height != self.height:
            return "stale share"
        if share in self.accepted:
            return "duplicate share"
        return "low difficulty share" if autolykos2(message, share.nonce, height) >= self.b else None

    def on_request(self, client, request):
        def answer(result, error=None):
            client.send({"id": request["id"], "result": result, "error": error and [20, error, None]})

        if request["method"] == "mining.subscribe":
            answer([None, self.prefix, 8 - len(self.prefix) // 2])
        elif request["method"] == "mining.authorize":
            with self._lock:
                client.login = tuple(request["params"])
                answer(True)
                client.call("mining.set_difficulty", 1)
                self.send_job(client)
        elif request["method"] == "mining.submit":
            _, job, own_digits, time, nonce = request["params"]
            is_well_formed = time and len(nonce) == 16 and nonce == self.prefix + own_digits
            reason = self.judge(Share(job, nonce)) if is_well_formed else "invalid params"
            answer(not reason, reason)
            self.record(Share(job, nonce), reason)
        else:
            answer(None, "unknown method")


class ErgoNode(MockNode):
    """Its routes may follow any path. If `refusal` is set, that is its answer to every solution."""

    def __init__(self, hashes_per_block=256):
        super().__init__()
        self.b = 2**256 // hashes_per_block
        self.height = HEIGHT
        self.info = {"isMining": True, "peersCount": 8, "fullHeight": HEIGHT - 1, "headersHeight": HEIGHT - 1}
        self.refusal = None
        self.acceptance = Raw(200, b"{}")
        self.accepted = []

    def message(self):
        return sha256d(b"%d" % self.height).hex()

    def answer_route(self, path, body):
        def reply(status, value):
            return Raw(status, json.dumps(value, indent=2).encode())

        if path.endswith("/info") and body is None:
            return reply(200, self.info)
        if path.endswith("/mining/candidate") and body is None:
            with self._news:
                return reply(200, {"msg": self.message(), "b": self.b, "h": self.height, "pk": KEY})
        if not path.endswith("/mining/solution"):
            return Raw(404, b"The requested resource could not be found.")
        with self._news:
            is_valid = autolykos2(self.message(), body["n"], self.height) < self.b
            if refusal := self.refusal or (not is_valid and "Invalid block mined: requirement failed"):
                return reply(500, {"error": 500, "reason": "internal.error", "detail": refusal})
            self.accepted.append(body["n"])
            self.new_block()
            return self.acceptance
