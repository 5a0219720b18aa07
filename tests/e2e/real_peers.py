"""Third-party servers on loopback, as peers/install leaves them under build/tools."""

import base64
import json
import shutil
import socket
import subprocess
import threading
import urllib.error
import urllib.request
from pathlib import Path

from harness import DATA, ROOT, Miner, free_port, skip_for_lack_of, wait_until

TOOLS = ROOT / "build" / "tools"


def tool(path):
    if not (TOOLS / path).exists():
        skip_for_lack_of(f"build/tools/{path}")
    return TOOLS / path


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Server(Miner):
    """A program that listens on `port`, once this has returned."""

    def __init__(self, program, *args, port):
        super().__init__(*args, program=program)
        self.port = port
        wait_until(lambda: is_listening(port) or self.process.poll() is not None, f"{program} to listen")
        assert self.process.poll() is None, self.output


class RpcError(Exception):
    pass


class Node:
    """litecoind on regtest. It connects to `peer`, another Node, and to nothing else."""

    def __init__(self, folder, peer=None, more_settings=()):
        self.folder = Path(folder)
        self.folder.mkdir()
        self.port, self.peer_port = free_port(), free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.cookie = self.folder / "regtest" / ".cookie"
        # The onion address would otherwise be a fixed port, and whitelisting relays transactions without delay.
        settings = [
            *("regtest=1", "[regtest]", "server=1", "dnsseed=0", "dns=0", "discover=0", "upnp=0", "listenonion=0"),
            *("listen=1", f"bind=127.0.0.1:{self.peer_port}", f"bind=127.0.0.1:{free_port()}=onion"),
            *(f"connect=127.0.0.1:{peer.peer_port}" if peer else "connect=0", "whitelist=127.0.0.1"),
            *("rpcbind=127.0.0.1", "rpcallowip=127.0.0.1", f"rpcport={self.port}", "rpcthreads=8"),
            *("fallbackfee=0.001", "keypool=5", "par=1", "dbcache=16", "printtoconsole=0", "rpcworkqueue=256"),
            *more_settings,
        ]
        (self.folder / "litecoin.conf").write_text("\n".join(settings) + "\n")
        self.start()

    def start(self):
        # Not the wrapper in usr/bin, which writes to the home folder.
        self._server = Server(tool("litecoind/usr/lib/litecoin/litecoind"), f"-datadir={self.folder}", port=self.port)
        wait_until(self._is_ready, "the node to start")

    def close(self):
        self._server.close()

    def _is_ready(self):
        try:
            return self.call("getblockcount") >= 0
        except (RpcError, OSError):
            return False

    def call(self, method, *params):
        request = urllib.request.Request(
            self.url,
            json.dumps({"id": 1, "method": method, "params": params}).encode(),
            {"Authorization": b"Basic " + base64.b64encode(self.cookie.read_bytes())},
        )
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120) as reply:
                return json.load(reply)["result"]
        except urllib.error.HTTPError as error:
            with error:
                raise RpcError(error.read().decode()) from None


def start_network(folder, add_cleanup, *settings):
    """Two nodes, as one alone gives no templates. The first has a wallet; the second can be restarted at will."""
    first = Node(Path(folder) / "first", more_settings=settings)
    add_cleanup(first.close)
    second = Node(Path(folder) / "second", peer=first, more_settings=settings)
    add_cleanup(second.close)
    first.call("createwallet", "test")
    wait_until(lambda: first.call("getconnectioncount") > 0, "the nodes to connect")
    return first, second


class ThirdPartyPool(Miner):
    """foundation-stratum, with a port for each algorithm in `hashes_per_share`."""

    def __init__(self, node, hashes_per_share):
        self.ports = {algorithm: free_port() for algorithm in hashes_per_share}
        user, password = node.cookie.read_text().split(":")
        options = {
            "vectors": str(DATA / "vectors"),
            "node": {"host": "127.0.0.1", "port": node.port, "username": user, "password": password},
            "address": node.call("getnewaddress", "", "legacy"),
            "ports": [{"algorithm": a, "port": port, "hashes": hashes_per_share[a]} for a, port in self.ports.items()],
        }
        modules = tool("pool/installed.json").with_name("node_modules")
        launcher = Path(__file__).parent / "peers" / "pool" / "launch.js"
        super().__init__(launcher, json.dumps(options), program=shutil.which("node"), env={"NODE_PATH": str(modules)})
        try:
            self.expect('"started"', count=len(self.ports))
        except AssertionError:
            self.close()
            raise

    def url(self, algorithm):
        return f"stratum+tcp://127.0.0.1:{self.ports[algorithm]}"

    def shares(self, user):
        """What the pool itself has recorded of this user."""
        events = [json.loads(line) for line in list(self.lines) if line.startswith("{")]
        return [event for event in events if event.get("user") == user]


class IronFishPool(Miner):
    """@ironfish/sdk's, over a made-up node. `address` is a valid login."""

    def __init__(self, hashes_per_share):
        modules = tool("ironfish/installed.json").with_name("node_modules")
        launcher, port = Path(__file__).parent / "peers" / "ironfish" / "launch.js", free_port()
        super().__init__(
            launcher, port, hashes_per_share, program=shutil.which("node"), env={"NODE_PATH": str(modules)}
        )
        self.url = f"stratum+tcp://127.0.0.1:{port}"
        try:
            self.address = self.expect(r"^ready (\w+)")[1]
        except AssertionError:
            self.close()
            raise


class EthashJudge:
    """@ethereumjs/ethash, in epoch 0."""

    def __init__(self):
        modules = tool("ethash/installed.json").with_name("node_modules")
        command = [shutil.which("node"), Path(__file__).parent / "peers" / "ethash" / "judge.js"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._process = subprocess.Popen(command, env={"NODE_PATH": str(modules)}, **pipes)
        self._turn = threading.Lock()
        assert self._process.stdout.readline() == "ready\n"

    def hash(self, work, nonce):
        """The mix, and the digest as a number."""
        with self._turn:
            print(f"{work.header} {nonce:016x}", file=self._process.stdin, flush=True)
            mix, digest = self._process.stdout.readline().split()
        return mix, int(digest, 16)

    def close(self):
        self._process.communicate()


class Certificate:
    """Self-signed. `pin` is its key's fingerprint, as OpenSSL computes it."""

    def __init__(self, folder, name="IP:127.0.0.1"):
        stem = Path(folder) / name.replace(":", "-")
        self.file, self.key = f"{stem}.pem", f"{stem}.key"
        self._openssl(
            *("req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=pool"),
            *("-addext", f"subjectAltName={name}", "-out", self.file, "-keyout", self.key),
        )
        public_key = self._openssl("pkey", "-in", self.key, "-pubout", "-outform", "der")
        self.pin = "sha256//" + base64.b64encode(self._openssl("dgst", "-sha256", "-binary", stdin=public_key)).decode()

    @staticmethod
    def _openssl(*args, stdin=b""):
        return subprocess.run(["openssl", *args], input=stdin, capture_output=True, check=True).stdout


def stunnel(folder, certificate, target_port):
    port = free_port()
    settings = Path(folder) / f"stunnel-{port}.conf"
    settings.write_text(
        f"foreground = yes\npid =\nsyslog = no\n[pool]\naccept = 127.0.0.1:{port}\n"
        f"connect = 127.0.0.1:{target_port}\ncert = {certificate.file}\nkey = {certificate.key}\n"
    )
    return Server(tool("stunnel4/usr/bin/stunnel4"), settings, port=port)


def microsocks(user, password):
    port = free_port()
    program = tool("microsocks/usr/bin/microsocks")
    return Server(program, "-i", "127.0.0.1", "-p", port, "-u", user, "-P", password, port=port)


def tinyproxy(folder, user, password, target_port):
    port = free_port()
    settings = Path(folder) / f"tinyproxy-{port}.conf"
    settings.write_text(
        f"Port {port}\nListen 127.0.0.1\nAllow 127.0.0.1\nConnectPort {target_port}\nTimeout 600\n"
        f"BasicAuth {user} {password}\nLogLevel Connect\n"
    )
    return Server(tool("tinyproxy-bin/usr/bin/tinyproxy"), "-d", "-c", settings, port=port)
