"""A Stratum v1 pool on loopback that a test can steer. Subclass it to make it misbehave."""

import contextlib
import hashlib
import itertools
import json
import socket
import threading
from typing import NamedTuple

from harness import free_port, wait_until


def sha256d(data):
    return hashlib.sha256(hashlib.sha256(data).digest()).digest()


def toy_digest(seed, nonce):
    counter = (int.from_bytes(seed[28:], "little") + nonce) % 2**32
    return seed[:28] + int(f"{counter:032b}"[::-1], 2).to_bytes(4, "little")


def toy_hash(header):
    """The `toy` algorithm of simulated/toy.cpp."""
    return toy_digest(sha256d(header[:76]), int.from_bytes(header[76:], "little"))


class Share(NamedTuple):
    user: str
    job: str
    extranonce2: str
    time: str
    nonce: str


class Client:
    def __init__(self, connection):
        self.connection = connection
        self.login = None  # the user and the password
        self.sending = threading.RLock()  # hold it to send one line in several pieces

    def send(self, message):
        """Sends bytes as they are, and anything else as a line of JSON."""
        data = message if isinstance(message, bytes) else json.dumps(message).encode() + b"\n"
        with self.sending, contextlib.suppress(OSError):
            self.connection.sendall(data)

    def call(self, method, *params):
        self.send({"id": None, "method": method, "params": params})

    def close(self):
        with contextlib.suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)


class LinePool:
    """Listens for lines of JSON, and keeps the record of shares. A share must have a `job`."""

    def __init__(self, port=0):
        self.clients = []  # every one that ever connected
        self.accepted = []
        self.refused = []  # each with its reason
        self.jobs = {}
        self._job_numbers = itertools.count(1)
        self._lock = threading.RLock()
        self.new_job()
        self.port = port or free_port()
        self.listen()
        self.url = f"stratum+tcp://127.0.0.1:{self.port}"

    def new_job(self):
        raise NotImplementedError

    def on_request(self, client, request):
        raise NotImplementedError

    def listen(self):
        """After close(), this starts the pool again on the same port."""
        self._listener = socket.create_server(("127.0.0.1", self.port))
        self._acceptor = threading.Thread(target=self._accept, args=(self._listener,), daemon=True)
        self._acceptor.start()

    def close(self):
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._acceptor.join()
        self._listener.close()
        self.drop_clients()

    def drop_clients(self):
        for client in list(self.clients):
            client.close()

    def send_job(self, client):
        raise NotImplementedError

    def announce_job(self):
        for client in list(self.clients):
            if client.login:
                self.send_job(client)

    def broadcast(self, method, *params):
        for client in list(self.clients):
            if client.login:
                client.call(method, *params)

    def wait_for_shares(self, count=1, job=None):
        """Waits for so many more accepted shares."""
        start = len(self.accepted)
        wait_until(
            lambda: sum(job in (None, share.job) for share in self.accepted[start:]) >= count, f"{count} more shares"
        )

    def outcome(self, count):
        """How many were accepted, and those that were refused. A miner may hear a verdict before it is recorded."""
        wait_until(lambda: len(self.accepted) + len(self.refused) >= count, f"{count} verdicts")
        return len(self.accepted), self.refused

    def record(self, share, reason):
        if reason:
            self.refused.append((share, reason))
        else:
            self.accepted.append(share)

    def adopt(self, connection):
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.clients.append(client := Client(connection))
        threading.Thread(target=self._serve, args=(client,), daemon=True).start()

    def _accept(self, listener):
        with contextlib.suppress(OSError):
            while True:
                self.adopt(listener.accept()[0])

    def _serve(self, client):
        with contextlib.suppress(OSError, ValueError), client.connection, client.connection.makefile("rb") as lines:
            for line in lines:
                if line.endswith(b"\n"):
                    self.on_request(client, json.loads(line))


class MockPool(LinePool):
    """Gives each client that logs in a difficulty and the current job.

    It refuses duplicates, and with `hash_function` also shares below the difficulty, at a scale of 1.
    """

    extranonce1 = "f0000001"

    def __init__(self, difficulty=1.0, extranonce2_size=4, hash_function=None, port=0):
        self.difficulty = difficulty
        self.extranonce2_size = extranonce2_size
        self.hash_function = hash_function
        self._headers = set()
        super().__init__(port)

    def new_job(self, clean=True, like=None):
        """Announces a job and returns its id. With `like`, it has the contents of that earlier job."""
        with self._lock:
            number = next(self._job_numbers)
            coinbase = f"01000000010{'0' * 63}ffffffff2003{(100000 + number).to_bytes(3, 'little').hex()}"
            contents = [f"{number:064x}", coinbase, "ffffffff0000000000", [], "20000000", "1a00ffff", "65000000"]
            self.job = [f"{number:x}", *(self.jobs[like][1:-1] if like else contents), clean]
            self.jobs[self.job[0]] = self.job
            self.broadcast("mining.notify", *self.job)
            return self.job[0]

    def header(self, share):
        _, previous, coinbase1, coinbase2, branches, version, bits, _, _ = self.jobs[share.job]
        root = sha256d(bytes.fromhex(coinbase1 + self.extranonce1 + share.extranonce2 + coinbase2))
        for branch in branches:
            root = sha256d(root + bytes.fromhex(branch))

        def words(text):
            return b"".join(bytes.fromhex(text[i : i + 8])[::-1] for i in range(0, len(text), 8))

        return words(version + previous) + root + words(share.time + bits + share.nonce)

    def judge(self, share):
        """Returns the reason to refuse the share, or None."""
        if share.job not in self.jobs:
            return "job not found"
        if len(share.extranonce2) != 2 * self.extranonce2_size:
            return "wrong size of extranonce2"
        header = self.header(share)
        if header in self._headers:
            return "duplicate share"
        self._headers.add(header)
        if (
            self.hash_function
            and int.from_bytes(self.hash_function(header), "little") > (65535 << 208) / self.difficulty
        ):
            return "low difficulty share"
        return None

    def on_request(self, client, request):
        def answer(result, error=None):
            client.send({"id": request["id"], "result": result, "error": error and [20, error, None]})

        method = request.get("method")
        if method == "mining.subscribe":
            answer([[["mining.notify", "1"]], self.extranonce1, self.extranonce2_size])
        elif method == "mining.authorize":
            with self._lock:
                client.login = tuple(request["params"])
                answer(True)
                client.call("mining.set_difficulty", self.difficulty)
                client.call("mining.notify", *self.job)
        elif method == "mining.submit":
            share = Share(*request["params"][:5])
            reason = self.judge(share)
            answer(not reason, reason)
            self.record(share, reason)
        elif method:
            answer(None, "unknown method")
