"""Shares judged by a third-party pool in front of litecoind: directly, through TLS and through proxies."""

import json
import re
import socket
import tempfile
from unittest import addModuleCleanup

from harness import MinerTest, chain_names, free_port, wait_until
from real_peers import Certificate, ThirdPartyPool, microsocks, start_network, stunnel, tinyproxy

HASHES_PER_SHARE = {
    **dict.fromkeys(("allium", "lyra2", "lyra2v2", "lyra2v3"), 2**13),
    **dict.fromkeys(("lyra2z", "neoscrypt", "scrypt"), 2**10),
    **dict.fromkeys(("c11", "groestl", "nist5", "quark", "qubit", "skein"), 2**10),
    **dict.fromkeys(("x11", "x13", "x15", "x16r", "x16rt", "x16rv2"), 2**10),
    **dict.fromkeys(("blake", "blakecoin", "bmw512", "keccak", "keccakc", "sha256d", "sha3d", "sha3t"), 2**17),
}
# Its twelve chains stand for all, and sha256d for those of SHA-2.
LIKE_OTHERS = (chain_names() - set(HASHES_PER_SHARE)) | {"sha256csm", "sha256q", "sha256t", "sha512256d"}
# The pool has no such hash or dialect, or no pool mines them.
BEYOND_THE_POOL = {"bmw", "gostcoin", "gostd", "m7", "curl", "curl-chrysalis", "xelishashv3"}
BEYOND_THE_POOL |= {"etchash", "ethash", "evrprogpow", "firopow", "kawpow", "meowpow", "meraki", "progpowz"}
BEYOND_THE_POOL |= {"autolykos2", "fishhash", "karlsenhashv2", "octopus", "quantus", "verthash"}

pool = None


def setUpModule():
    global pool
    folder = tempfile.TemporaryDirectory()
    addModuleCleanup(folder.cleanup)
    node, _ = start_network(folder.name, addModuleCleanup)
    address = node.call("getnewaddress")
    node.call("generatetoaddress", 105, address)
    for _ in range(3):  # so that jobs have merkle branches
        node.call("sendtoaddress", address, 1)
    pool = ThirdPartyPool(node, HASHES_PER_SHARE)
    addModuleCleanup(pool.close)


class PoolTest(MinerTest):
    def arguments(self, algorithm, url, user):
        return ["-a", algorithm, "-o", url, "-u", user, "-d", "cpu", "-t", 1, "-b", 0, "-r", 0]

    def assert_mines(self, url, *args, algorithm="keccak", env=None):
        user = f"user{free_port()}.{algorithm}"
        result = self.run_to_end(*self.arguments(algorithm, url, user), "--shares-limit", 5, *args, env=env)
        self.assertIn("accepted: 5/5", result.stdout)
        wait_until(lambda: len(pool.shares(user)) >= 5, "the pool's own record")
        # Servers differ on the scales of these, so one easier share is tried.
        refused = [share["error"] for share in pool.shares(user) if share["type"] != "valid"]
        self.assertLessEqual(len(refused), int(algorithm in ("blake", "keccak", "lyra2")), refused)
        self.assertTrue(all("low difficulty" in error for error in refused), refused)

    def failure(self, url, *args, user="failing", env=None):
        return self.run_to_end(*self.arguments("keccak", url, user), *args, status=2, env=env).stdout


class Shares(PoolTest):
    def test_every_algorithm_that_it_can_hash_is_accepted(self):
        names = {line.split()[0] for line in self.run_to_end("--list-algos").stdout.splitlines()[1:]}
        self.assertEqual(
            names - BEYOND_THE_POOL - LIKE_OTHERS, set(HASHES_PER_SHARE), "add new algorithms to peers/pool/launch.js"
        )
        for algorithm in HASHES_PER_SHARE:
            with self.subTest(algorithm):
                self.assert_mines(pool.url(algorithm), algorithm=algorithm)

    def test_on_every_port_nonces_that_were_not_mined_are_refused(self):
        for algorithm, port in pool.ports.items():
            with self.subTest(algorithm), socket.create_connection(("127.0.0.1", port), 60) as connection:
                stream = self.own(connection.makefile("rw"))

                def exchange(method, params, until, stream=stream):
                    print(json.dumps({"id": method, "method": method, "params": params}), file=stream, flush=True)
                    return next(m for m in map(json.loads, stream) if until in (m.get("id"), m.get("method")))

                job = exchange("mining.subscribe", [], until="mining.notify")["params"]
                exchange("mining.authorize", ["guess", "x"], until="mining.authorize")
                guesses = [["guess", job[0], "00000000", job[7], f"{nonce:08x}"] for nonce in range(8)]
                errors = [str(exchange("mining.submit", guess, until="mining.submit")["error"]) for guess in guesses]
                self.assertGreaterEqual(sum("low difficulty" in error for error in errors), 6)  # two may be lucky

    def test_shares_of_a_wrong_algorithm_are_refused_and_explained(self):
        self.assertRegex(self.failure(pool.url("sha256d"), "-m", 128), r"10 shares in a row .* probably not keccak")

    def test_shares_of_a_wrong_scale_are_refused_and_explained(self):
        miner = self.start(*self.arguments("keccak", pool.url("keccak"), "easy"), "-f", 2)
        miner.expect(r"so add -m 1$")

    def test_a_refused_login_is_explained(self):
        self.assertRegex(self.failure(pool.url("keccak"), user="nobody"), r"authentication failed.* -u")

    def test_its_port_given_as_http_or_as_tls_is_explained(self):
        server = f"127.0.0.1:{pool.ports['keccak']}"
        self.assertIn(f"write stratum+tcp://{server}", self.failure(f"http://{server}", "-T", 2))
        self.assertIn(f"not a TLS port, write stratum+tcp://{server}", self.failure(f"stratum+ssl://{server}", "-T", 2))

    def test_three_miners_find_no_share_twice(self):
        miners = [
            self.start(*self.arguments("keccak", pool.url("keccak"), "farm"), "--shares-limit", 30) for _ in "abc"
        ]
        for miner in miners:
            self.assertEqual(miner.wait(), 0)
            self.assertIn("accepted: 30/30", miner.output)
        wait_until(
            lambda: sum(share["type"] == "valid" for share in pool.shares("farm")) >= 90, "the pool's own record"
        )
        headers = [share["header"] for share in pool.shares("farm") if share["type"] == "valid"]
        self.assertEqual(len(set(headers)), len(headers))


class Tls(PoolTest):
    def tunnel(self, name="IP:127.0.0.1"):
        certificate = Certificate(self.folder, name)
        return certificate, self.own(stunnel(self.folder, certificate, pool.ports["keccak"])).port

    def test_a_certificate_is_trusted_by_authority_by_pin_or_by_opting_out(self):
        certificate, port = self.tunnel()
        self.assert_mines(f"stratum+ssl://127.0.0.1:{port}", "--cert", certificate.file)
        self.assert_mines(f"stratum+tls://127.0.0.1:{port}", "--tls-pin", certificate.pin)
        self.assert_mines(f"stratum+ssl://127.0.0.1:{port}", "--no-tls-verify")

    def test_an_untrusted_certificate_is_refused_with_its_fingerprint(self):
        certificate, port = self.tunnel("DNS:another.example")
        url = f"stratum+ssl://127.0.0.1:{port}"
        self.assertRegex(self.failure(url), rf"not trusted \(.*self.signed.* --tls-pin {re.escape(certificate.pin)} ")
        self.assertIn("is not trusted", self.failure(url, "--cert", certificate.file), "it names another host")
        wrong_pin = ["--tls-pin", Certificate(self.folder).pin]
        for args in (wrong_pin, [*wrong_pin, "--no-tls-verify"]):
            self.assertIn(f"does not have the pinned key, but {certificate.pin}", self.failure(url, *args))

    def test_a_tls_port_given_as_plain_is_explained(self):
        _, port = self.tunnel()
        self.assertIn(f"write stratum+ssl://127.0.0.1:{port}", self.failure(f"stratum+tcp://127.0.0.1:{port}"))


class Proxies(PoolTest):
    BYPASS = {"no_proxy": "*", "NO_PROXY": "*"}  # which must not take the miner around a proxy

    def test_socks5_alone_and_with_tls_inside(self):
        proxy = self.own(microsocks("me", "p@ss:word"))
        option = ["-x", f"socks5h://me:p@ss:word@127.0.0.1:{proxy.port}"]
        port = pool.ports["keccak"]
        self.assert_mines(f"stratum+tcp://127.0.0.1:{port}", *option, env=self.BYPASS)
        proxy.expect(rf"connected to 127.0.0.1:{port}")
        certificate = Certificate(self.folder)
        port = self.own(stunnel(self.folder, certificate, port)).port
        self.assert_mines(f"stratum+ssl://127.0.0.1:{port}", *option, "--cert", certificate.file)
        proxy.expect(rf"connected to 127.0.0.1:{port}")
        self.assertIn("refused the login", self.failure(pool.url("keccak"), "-x", f"socks5://127.0.0.1:{proxy.port}"))

    def test_http_connect(self):
        proxy = self.own(tinyproxy(self.folder, "me", "secret", pool.ports["keccak"]))
        option = ["-x", f"http://me:secret@127.0.0.1:{proxy.port}"]
        self.assert_mines(pool.url("keccak"), *option, env=self.BYPASS)
        proxy.expect(rf"CONNECT 127.0.0.1:{pool.ports['keccak']}")
        self.assertIn("refused the login", self.failure(pool.url("keccak"), "-x", f"127.0.0.1:{proxy.port}"))
        output = self.failure(pool.url("keccakc"), *option)
        self.assertIn("did not connect to", output, "the proxy allows only one port")
        self.assertNotIn("secret", output)

    def test_a_proxy_behind_tls_is_trusted_as_a_pool_is_and_named_if_it_is_not(self):
        certificate = Certificate(self.folder)
        proxy = self.own(tinyproxy(self.folder, "me", "secret", pool.ports["keccak"]))
        port = self.own(stunnel(self.folder, certificate, proxy.port)).port
        option = ["-x", f"https://me:secret@127.0.0.1:{port}"]
        for trust in (["--cert", certificate.file], ["--no-tls-verify"], ["--tls-pin", certificate.pin]):
            self.assert_mines(pool.url("keccak"), *option, *trust)
        line = rf"certificate of the proxy https://127.0.0.1:{port} is not trusted.* {re.escape(certificate.pin)} "
        self.assertRegex(self.failure(pool.url("keccak"), *option), line)

    def test_the_environment_sets_no_proxy(self):
        dead = f"http://127.0.0.1:{free_port()}"
        self.assert_mines(
            pool.url("keccak"), env={"http_proxy": dead, "all_proxy": dead, "no_proxy": "", "NO_PROXY": ""}
        )
