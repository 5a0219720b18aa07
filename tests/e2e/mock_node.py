"""JSON-RPC servers on loopback that a test can steer: one for getwork, one for getblocktemplate."""

import base64
import contextlib
import itertools
import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from mock_pool import sha256d, toy_hash


class Request(NamedTuple):
    path: str
    login: str
    method: str
    params: list
    version: str


class Raw(NamedTuple):
    """A reply that is sent as it is. Without a status, the connection is closed instead."""

    status: int = 0
    body: bytes = b""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.serve_route(None)

    def serve_route(self, body):
        self.server.node.requests.append(Request(self.path, "", self.command, body, ""))
        self.send_raw(self.server.node.answer_route(self.path, body), {})

    def do_POST(self):
        node = self.server.node
        call = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if "method" not in call:
            self.serve_route(call)
            return
        login = base64.b64decode(self.headers.get("Authorization", "")[len("Basic ") :]).decode()
        request = Request(self.path, login, call["method"], call["params"], call.get("jsonrpc"))
        node.requests.append(request)
        headers = dict(node.headers)
        reply = node.answer(request, headers)
        if not isinstance(reply, Raw):
            reply = Raw(200, json.dumps({"id": call["id"], "result": reply, "error": None}).encode())
        self.send_raw(reply, headers)

    def send_raw(self, reply, headers):
        if not reply.status:
            self.close_connection = True
            return
        self.send_response(reply.status)
        for name, value in {**headers, "Content-Length": len(reply.body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)

    def handle(self):
        with contextlib.suppress(OSError):
            super().handle()

    def log_message(self, *_):
        pass


class MockNode:
    """`headers` go with every reply."""

    def __init__(self, headers=None, certificate=None):
        self.headers = headers or {}
        self.requests = []
        self.height = 1
        self._news = threading.Condition()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.node = self
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate.file, certificate.key)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_address[1]
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def new_block(self):
        with self._news:
            self.height += 1
            self._news.notify_all()

    def wait_for_block_after(self, height):
        with self._news:
            self._news.wait_for(lambda: self.height != height)

    def answer(self, request, headers):
        """Returns the call's result, or a Raw. It may add to the headers."""
        raise NotImplementedError

    def answer_route(self, path, body):
        """The same for a request that is no JSON-RPC, and whose body is None if it has none. Returns a Raw."""
        return Raw(405, b"only JSON-RPC is served")


def swap_words(data):
    return b"".join(data[i : i + 4][::-1] for i in range(0, len(data), 4))


class GetworkNode(MockNode):
    """Hands out items for the toy algorithm, and long-polls on /lp."""

    TIME = 0x65000000
    PADDING = bytes.fromhex(f"00000080{'0' * 80}80020000")

    def __init__(self, hashes_per_share=2**24, **options):
        self.target = 2**256 // hashes_per_share - 1
        self.accepted = []  # headers
        self.refused = []
        self.refusal = None  # if set, the reason to refuse every share
        self.bits = "ffff001a"
        self.items = set()
        self._numbers = itertools.count()
        super().__init__(**options)

    def answer(self, request, headers):
        if request.params:
            return self.judge(bytes.fromhex(request.params[0]), headers)
        if request.path == "/lp":
            self.wait_for_block_after(self.height)
        item = bytes(4) + self.height.to_bytes(32, "little") + sha256d(b"%d" % next(self._numbers))
        self.items.add(item)
        header = item + self.TIME.to_bytes(4, "little") + bytes.fromhex(self.bits) + bytes(4)
        return {"data": (swap_words(header) + self.PADDING).hex(), "target": self.target.to_bytes(32, "little").hex()}

    def judge(self, data, headers):
        header = swap_words(data[:80])
        is_ours = header[:68] in self.items and data[80:] == self.PADDING
        good = is_ours and header not in self.accepted and int.from_bytes(toy_hash(header), "little") <= self.target
        if self.refusal:
            headers["X-Reject-Reason"] = self.refusal
            good = False
        (self.accepted if good else self.refused).append(header)
        return good


class TemplateNode(MockNode):
    """Hands out templates, and answers submitblock with whatever `on_block` returns."""

    def __init__(self, hashes_per_block=2**24, transactions=(), **options):
        self.target = 2**256 // hashes_per_block - 1
        self.transactions = list(transactions)
        self.extra_keys = {}
        self.network_rate = 0
        self.validation = {"isvalid": True, "scriptPubKey": "51"}
        self.chain = {}  # headers in hex, by their ids
        self.blocks = []  # every submission, in hex
        super().__init__(**options)

    def on_block(self, _block):
        self.new_block()

    def on_proposal(self):
        return None

    def template(self):
        return {
            **{"version": 0x20000000, "curtime": 0x65000000, "bits": "1d00ffff", "coinbasevalue": 5 * 10**9},
            **{"height": self.height, "previousblockhash": f"{self.height:064x}", "longpollid": str(self.height)},
            **{"target": f"{self.target:064x}", "transactions": self.transactions, **self.extra_keys},
        }

    def answer(self, request, headers):
        if request.method == "validateaddress":
            return self.validation
        if request.method == "getblockheader":
            return self.chain.get(request.params[0], Raw(500, b'{"error":{"code":-5,"message":"Block not found"}}'))
        if request.method == "getmininginfo":
            return {"networkhashps": self.network_rate}
        if request.method == "submitblock":
            self.blocks.append(request.params[0])
            return self.on_block(request.params[0])
        if request.params[0].get("mode") == "proposal":
            return self.on_proposal()
        if "longpollid" in request.params[0]:
            self.wait_for_block_after(int(request.params[0]["longpollid"]))
        return self.template()
