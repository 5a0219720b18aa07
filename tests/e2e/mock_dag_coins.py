"""Pools for Conflux, Iron Fish and Karlsen. A hash needs a cache that takes seconds, so they judge only a share's form,
and a test then has some of the accepted ones hashed."""

import re
import subprocess
from typing import NamedTuple

from harness import WARPMINER
from mock_pool import LinePool, sha256d


class Share(NamedTuple):
    worker: str
    job: str
    nonce: str


class PrefixPool(LinePool):
    algorithm = None
    header_bytes = 32
    jobs_kept = 1
    prefix = "56e0"

    def __init__(self, hashes_per_share, height=0):
        self.target = 2**256 // hashes_per_share
        self.height = height
        super().__init__()

    def new_job(self):
        with self._lock:
            self.job = str(next(self._job_numbers))
            self.jobs[self.job] = (sha256d(self.job.encode()) * 6)[: self.header_bytes].hex()
            self.announce_job()
            return self.job

    def judge(self, share):
        """Records the share, and returns why it is refused, or None."""
        reason = None
        if share.job not in list(self.jobs)[-self.jobs_kept :]:
            reason = "stale job"
        elif not re.fullmatch("[0-9a-f]{16}", share.nonce) or not share.nonce.startswith(self.prefix):
            reason = "invalid nonce"
        elif share in self.accepted:
            reason = "duplicate share"
        self.record(share, reason)
        return reason

    def digest(self, share):
        command = [WARPMINER, "hash", "-a", self.algorithm, f"--height={self.height}", f"--nonce={share.nonce}"]
        return bytes.fromhex(subprocess.check_output([*command, self.jobs[share.job]], text=True))

    def meets_target(self, share):
        return int.from_bytes(self.digest(share), "big") < self.target


class ConfluxPool(PrefixPool):
    """Like the node, it judges only its latest job. The prefix is NiceHash's."""

    algorithm = "octopus"

    def send_job(self, client):
        params = [self.job, str(self.height), f"0x{self.jobs[self.job]}", hex(self.target)]
        client.send({"id": 17, "method": "mining.notify", "params": params, "xn": self.prefix})

    def on_request(self, client, request):
        method, params = request.get("method"), request.get("params", [])
        with self._lock:
            if method == "mining.subscribe" and len(params) == 2:
                client.login = tuple(params)
                client.send({"jsonrpc": "2.0", "result": True, "id": request["id"]})
                self.send_job(client)
            elif method == "mining.submit" and params[3:] == [f"0x{self.jobs[params[1]]}"] and params[2][:2] == "0x":
                reason = self.judge(Share(params[0], params[1], params[2][2:]))
                client.send({"jsonrpc": "2.0", "result": [False, reason] if reason else [True], "id": request["id"]})
            else:
                client.close()


class IronFishPool(PrefixPool):
    """Like Iron Fish's own, it hangs up on any other message."""

    algorithm = "fishhash"
    header_bytes = 172

    def tell(self, method, client=None, **body):
        (client or self.clients[-1]).send({"id": 2, "method": method, **({"body": body} if body else {})})

    def send_job(self, client):
        self.tell("mining.notify", client, miningRequestId=int(self.job), header=self.jobs[self.job] + "00" * 8)

    def on_request(self, client, request):
        method, body = request.get("method"), request.get("body", {})
        with self._lock:
            if method == "mining.subscribe" and body["version"] == 3:
                client.login = (body["publicAddress"], body["name"])
                self.tell("mining.subscribed", client, clientId=1, xn=self.prefix)
                self.tell("mining.set_target", client, target=f"{self.target:064x}")
                self.send_job(client)
            elif method == "mining.submit":
                reason = self.judge(Share(client.login[1], f"{body['miningRequestId']:d}", body["randomness"]))
                self.tell("mining.submitted", client, id=request["id"], result=not reason, message=reason)
            else:
                client.close()


class KarlsenPool(PrefixPool):
    """The bridge's."""

    algorithm = "karlsenhashv2"
    header_bytes = 40
    jobs_kept = 8

    def send_job(self, client):
        header = bytes.fromhex(self.jobs[self.job])
        *words, time = (int.from_bytes(header[at : at + 8], "little") for at in range(0, len(header), 8))
        client.call("mining.notify", self.job, words, time)

    def meets_target(self, share):
        return int.from_bytes(self.digest(share), "little") <= self.target

    def on_request(self, client, request):
        method, params = request.get("method"), request.get("params", [])
        with self._lock:
            if method == "mining.subscribe":
                client.send({"id": request["id"], "result": [True, "EthereumStratum/1.0.0"], "error": None})
            elif method == "mining.authorize":
                client.login = tuple(params)
                client.send({"id": request["id"], "result": True, "error": None})
                client.call("set_extranonce", self.prefix)
                client.call("mining.set_difficulty", (2**224 - 1) / self.target)
                self.send_job(client)
            elif method == "mining.submit":
                reason = self.judge(Share(*params))
                client.send({"id": request["id"], "result": not reason or None, "error": reason and [21, reason, None]})
