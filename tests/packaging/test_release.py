"""The packages that scripts/package makes of the last commit, each on a bare Debian.

WARPMINER_RELEASE names a folder of packages to test in their place.
"""

import json
import os
import re
import shutil
import ssl
import unittest
from pathlib import Path

from bare_root import BareRoot, host_release
from harness import ROOT, Miner, free_port, require, wait_until
from installed import assert_mines, assert_mines_kawpow, run, temporary_folder
from mock_pool import MockPool
from real_peers import Certificate
from tmux import Tmux

GLIBC_2_31 = "bullseye"
FROM_TURING = "sm_75 sm_80 sm_86 sm_89 sm_90 sm_100 sm_120 compute_75"
BUILDS = {"cuda13": f"CUDA 13.0 with {FROM_TURING}", "cuda12": f"CUDA 12.9 with sm_61 sm_70 {FROM_TURING}"}
EASY = 2**-16
LICENSED = "libcurl openssl libmicrohttpd libpsl libutf8proc ncurses libstdcxx fmt cuda-cudart-static_linux-64"


def setUpModule():
    global release
    if "WARPMINER_RELEASE" in os.environ:
        release = Path(os.environ["WARPMINER_RELEASE"]).resolve()
        return
    require("micromamba")
    clone = temporary_folder(unittest.addModuleCleanup)
    run("git", "clone", f"file://{ROOT}", clone)
    run(clone / "scripts/package")
    release = clone / "build/release"


def package(pattern):
    [file] = release.glob(pattern)
    return file


class TlsPool(MockPool):
    def __init__(self, certificate):
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.load_cert_chain(certificate.file, certificate.key)
        super().__init__(EASY)

    def adopt(self, connection):
        super().adopt(self.context.wrap_socket(connection, server_side=True, do_handshake_on_connect=False))


class Sums(unittest.TestCase):
    def test_each_of_the_four_packages_has_its_sum(self):
        self.assertEqual(run("sha256sum", "--check", "SHA256SUMS", cwd=release).count(": OK"), 4)


class Archives(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.root = BareRoot(GLIBC_2_31, cls.addClassCleanup)
        for flavour in BUILDS:
            (cls.root.folder / flavour).mkdir()
            run("tar", "-xf", package(f"*-{flavour}.tar.gz"), "--strip-components=1", cwd=cls.root.folder / flavour)

    def test_they_work_on_glibc_2_31_with_nothing_installed(self):
        self.assertIn(" 2.31\n", self.root.run("ldd", "--version"))
        for flavour, build in BUILDS.items():
            with self.subTest(flavour):
                assert_mines(self, *self.root.enter, f"/{flavour}/warpminer")
                self.assertRegex(self.root.run(f"/{flavour}/warpminer", "-V"), rf"\ncommit [0-9a-f]+\n{build}\n")

    def test_top_knows_the_terminals_of_the_host(self):
        tmux = Tmux(temporary_folder(self.addCleanup), {})
        self.addCleanup(tmux.close)
        tmux.type(*self.root.enter, "TERM=xterm", "/cuda13/warpminer", "top", *[f"127.0.0.1:{free_port()}"] * 2)
        tmux.see("0 of 2 rigs are well")

    def test_only_glibc_comes_from_the_host(self):
        for flavour in BUILDS:
            found = re.findall(r"(\S+) => (\S+)", self.root.run("ldd", f"/{flavour}/warpminer"))
            from_host = {name.split(".")[0] for name, path in found if not path.startswith(f"/{flavour}/lib/")}
            self.assertIn("libc", from_host)
            self.assertLessEqual(from_host, {"libc", "libdl", "libm", "libpthread", "libresolv", "librt"})

    def test_they_hold_licences_and_no_path_of_the_machine_that_built_them(self):
        for flavour in BUILDS:
            folder = self.root.folder / flavour
            for name in LICENSED.split():
                self.assertNotIn(os.listdir(folder / "licenses" / name), ([], ["recipe"]))
            self.assertRegex((folder / "licenses/README").read_text(), r"\nlibsqlite \S+: blessing\n")
            run("grep", "-rl", "build/package", folder / "warpminer", folder / "lib", status=1)

    def test_tls_trusts_the_authorities_of_the_host(self):
        folder = temporary_folder(self.addCleanup)
        certificate, other = Certificate(folder), Certificate(folder, "DNS:other.example")
        pool = TlsPool(certificate)
        self.addCleanup(pool.close)
        arguments = ["-a", "keccak", "-o", f"stratum+ssl://127.0.0.1:{pool.port}", "-u", "user", "-b", 0, "-r", 0]

        def mine(status):
            pool.new_job()  # or a run might find the share of the one before
            return self.root.run("/cuda13/warpminer", *arguments, "--shares-limit", 1, status=status)

        self.assertIn("install ca-certificates", mine(2))
        for name in (
            "ssl/certs/ca-certificates.crt",
            "pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
            "ssl/ca-bundle.pem",
        ):
            with self.subTest(name):
                authorities = self.root.folder / "etc" / name
                authorities.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(other.file, authorities)
                self.assertIn("is not trusted", mine(2))
                shutil.copy(certificate.file, authorities)
                self.assertIn("accepted: 1/1", mine(0))
                authorities.unlink()


class HiveOs(unittest.TestCase):
    def test_it_mines_and_reports_from_where_hiveos_unpacks_it(self):
        root = BareRoot(GLIBC_2_31, self.addCleanup)
        root.install("jq")
        custom = root.folder / "hive/miners/custom"
        custom.mkdir(parents=True)
        run("tar", "-xf", package("warpminer-*[0-9].[0-9].tar.gz"), cwd=custom)
        self.assertIn(BUILDS["cuda12"], root.run("/hive/miners/custom/warpminer/warpminer", "-V"))

        pool = MockPool(EASY)
        self.addCleanup(pool.close)
        shutil.copy(ROOT / "tests/packaging/hive-agent", root.folder)
        sheet = f"CUSTOM_URL=127.0.0.1:{pool.port} CUSTOM_ALGO=keccak CUSTOM_TEMPLATE=me CUSTOM_USER_CONFIG='-d cpu'"
        (root.folder / "sheet").write_text(sheet)
        agent = [*root.enter, "/hive-agent", "/hive/miners/custom/warpminer", "/sheet"]
        miner = Miner(*agent[1:], "run", program=agent[0])
        self.addCleanup(miner.wait)
        self.addCleanup(miner.process.kill)  # unshare passes no other signal on
        miner.expect("accepted: 2/2")
        wait_until(lambda: json.loads(run(*agent, "stats"))["khs"] > 0, "a rate")
        self.assertGreaterEqual(json.loads(run(*agent, "stats"))["stats"]["ar"][0], 2)
        assert_mines_kawpow(self, *root.enter, "/hive/miners/custom/warpminer/warpminer")


class Container(unittest.TestCase):
    """buildah runs it in a chroot, with a bootstrapped root in place of Debian's image."""

    def test_it_mines_without_root_from_a_mounted_file_and_knows_its_health(self):
        require("buildah")
        root, folder = BareRoot(host_release(), self.addCleanup), temporary_folder(self.addCleanup)
        buildah = ["buildah", "--root", folder / "images", "--runroot", folder / "run", "--storage-driver", "vfs"]
        run(*buildah, "from", "--name", "empty", "scratch")
        run(*buildah, "add", "empty", root.folder, "/")
        run(*buildah, "commit", "empty", "localhost/base")
        recipe = [
            "--format=docker",
            "-f",
            ROOT / "packaging/container/Containerfile",
            "--build-arg=BASE=localhost/base",
        ]
        run(*buildah, "build", "--isolation=chroot", "--pull-never", *recipe, "-t", "localhost/warpminer", release)
        run(*buildah, "from", "--pull-never", "--name", "rig", "localhost/warpminer")
        image = json.loads(run(*buildah, "inspect", "rig"))["Docker"]["config"]

        pool = MockPool(EASY)
        self.addCleanup(pool.close)
        # The image's own volume is used, as buildah would mount it and a folder at its place in either order.
        (volume,), config = image["Volumes"], folder / "warpminer.conf"
        inside = [*buildah, "run", "--isolation=chroot", "-v", f"{config}:/etc/warpminer.conf:ro", "rig"]
        command, health = [*image["Entrypoint"], *image["Cmd"]], ["sh", "-c", image["Healthcheck"]["Test"][1]]

        settings = {"algo": "keccak", "url": pool.url, "user": "me", "api-bind": "0"}
        config.write_text(json.dumps(settings))
        self.assertIn("To mine on the CPU, add -d cpu", run(*inside, *command, status=5))
        self.assertIn("no miner listens", run(*inside, *health, status=1))

        config.write_text(json.dumps({**settings, "devices": "cpu", "time-limit": 100}))
        miner = Miner(*inside[1:], *command, program=inside[0])
        self.addCleanup(miner.process.kill)
        miner.expect("accepted: 2/2")
        self.assertIn("Healthy", run(*inside, *health))
        self.assertEqual(run(*inside, "stat", "--format=%u", f"{volume}/control"), "10001\n")
        run(*inside, "warpminer", "ctl", "quit")
        self.assertEqual(miner.wait(), 0)
        assert_mines_kawpow(self, *inside, "warpminer")


class DebianPackage(unittest.TestCase):
    def test_it_installs_with_its_dependencies_enables_nothing_and_leaves_nothing(self):
        root = BareRoot(host_release(), self.addCleanup)
        shutil.copy(package("*.deb"), root.folder / "warpminer.deb")
        root.install("/warpminer.deb")
        (root.folder / "warpminer.deb").unlink()
        assert_mines(self, *root.enter, "warpminer")
        self.assertIn(BUILDS["cuda13"], root.run("warpminer", "-V"))
        self.assertIn("Java_", root.run("sh", "-c", "grep -aoh Java_ /usr/lib/*/libdcurl.so"))
        self.assertNotIn("not found", root.run("sh", "-c", "ldd /usr/lib/*/lib[cd]curl.so"))

        root.install("systemd")
        self.assertEqual(root.run("systemctl", "is-enabled", "warpminer", status=1), "disabled\n")
        root.run("apt-get", "remove", "-y", "warpminer")
        self.assertEqual(root.run("find", "/etc", "/usr", "-name", "*warpminer*"), "")
