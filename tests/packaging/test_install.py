"""`cmake --install` and CPack, on the build under test."""

import json
import os
import re
import unittest

from harness import BUILD, ROOT, require
from installed import assert_mines, run, temporary_folder

HERE = ROOT / "tests" / "packaging"
COMMANDS = ["ctl", "top", "report", "tune", "import", "hash", "scan", "sum", "pow", "serve"]


class Install(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.prefix = temporary_folder(cls.addClassCleanup)
        run("cmake", "--install", BUILD, "--prefix", cls.prefix)
        cls.miner = cls.prefix / "bin/warpminer"

    def flags_in_help(self, *command):
        flags = re.findall(r"^[ *] (?:-\w,|   ) (--[\w-]+)", run(self.miner, *command, "--help"), re.MULTILINE)
        self.assertIn("--help", flags)
        return set(flags)

    def test_the_miner_works_and_loads_nothing_from_the_checkout(self):
        assert_mines(self, self.miner)
        self.assertNotIn(str(ROOT), run("ldd", self.miner))

    def test_the_samples_are_read_without_a_warning(self):
        samples = list(self.prefix.glob("share/doc/warpminer/samples/*.conf"))
        self.assertTrue(samples)
        for sample in samples:
            self.assertTrue(json.loads(run(self.miner, "-c", sample, "--print-config"))["pools"])

    def test_the_man_page_has_every_option_of_help(self):
        require("groff")
        page = self.prefix / "share/man/man1/warpminer.1.gz"
        text = run("sh", "-c", 'zcat "$0" | groff -man -ww -Tascii -P-cbou', page)
        self.assertNotRegex(text, "troff:|warning:")
        mining, *commands = re.split(r"\n   warpminer \w+ ", text)
        for part, command in zip([mining, *commands], [[], *([name] for name in COMMANDS)]):
            self.assertEqual(set(re.findall(r"\n {7}(?:-\w, )?(--[\w-]+)", part)), self.flags_in_help(*command))
        self.assertEqual(len(commands), len(COMMANDS))

    def check_completion(self, shell, script):
        require("zsh")
        folder = temporary_folder(self.addCleanup)
        (folder / "rig.conf").touch()

        def offers(line):
            run(HERE / "complete", shell, self.prefix / script, f"warpminer {line}", cwd=folder, timeout=60)
            return (folder / ".completed").read_text().split()[-1]

        self.assertEqual(offers("--self"), "--self-test")
        self.assertEqual(offers("-q -a alli"), "allium")
        self.assertEqual(offers("--algo=alli"), "--algo=allium")
        self.assertEqual(offers("--pool-al").rstrip("="), "--pool-algo")
        self.assertEqual(offers("--on-gpu-failure e"), "exit")
        self.assertEqual(offers("-c ri"), "rig.conf")
        self.assertEqual(offers("-u ri"), "ri")
        self.assertEqual(offers("ser"), "serve")
        self.assertEqual(offers("sum --stri"), "--strict")
        self.assertEqual(offers("sum -c ri"), "rig.conf")
        self.assertEqual(offers("sum --self"), "--self")

    def test_bash_completes(self):
        self.check_completion("bash", "share/bash-completion/completions/warpminer")

    def test_zsh_completes(self):
        self.check_completion("zsh", "share/zsh/site-functions/_warpminer")

    def test_a_program_finds_the_iota_libraries_by_pkg_config(self):
        [modules] = self.prefix.glob("lib*/**/pkgconfig")
        env = {**os.environ, "PKG_CONFIG_PATH": str(modules), "LD_LIBRARY_PATH": str(modules.parent)}
        program = temporary_folder(self.addCleanup) / "client"
        for name in ("dcurl", "ccurl"):
            flags = run("pkg-config", "--cflags", "--libs", name, env=env).split()
            run("cc", HERE / "client/client.c", "-o", program, *flags)
            run(program, env=env)

    def test_a_program_finds_them_by_cmake(self):
        folder = temporary_folder(self.addCleanup)
        run("cmake", "-S", HERE / "client", "-B", folder, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        run("cmake", "--build", folder)
        run(folder / "client")

    def test_systemd_accepts_the_unit_and_finds_it_confined(self):
        require("systemd-analyze")
        unit = temporary_folder(self.addCleanup) / "warpminer.service"
        text = (self.prefix / "lib/systemd/system/warpminer.service").read_text()
        self.assertIn("\nKillMode=control-group\n", text, "any other mode kills the keeper, or leaves workers behind")
        self.assertIn("\nEnvironment=WARPMINER_RIG=systemd\n", text)
        unit.write_text(re.sub(r"(?m)^(Exec\w+=\W*)warpminer", rf"\1{self.miner}", text))
        self.assertNotIn("warpminer", run("systemd-analyze", "verify", "--man=no", unit))
        if "--offline" in run("systemd-analyze", "--help"):
            run("systemd-analyze", "security", "--offline=true", "--threshold=25", unit)

        self.assertIn("\nExecReload=+warpminer ctl reload --control %S/warpminer/control --config /etc/", text)
        unit.write_text(unit.read_text() + (self.prefix / "share/warpminer/set-clocks.conf").read_text())
        self.assertNotIn("warpminer", run("systemd-analyze", "verify", "--man=no", unit))


class DebianPackage(unittest.TestCase):
    def test_it_names_its_libraries_enables_nothing_and_works_when_unpacked(self):
        require("dpkg-shlibdeps", "file")
        folder = temporary_folder(self.addCleanup)
        run("cpack", "-B", folder, cwd=BUILD)
        [package] = folder.glob("warpminer_*.deb")
        depends = run("dpkg-deb", "--field", package, "Depends")
        for name in (
            "ca-certificates",
            "libcurl",
            "libpsl",
            "libjansson",
            "libmicrohttpd",
            "libssl",
            "libutf8proc",
            "libsqlite3",
            "libncursesw",
        ):
            self.assertIn(name, depends)

        root = folder / "root"
        run("dpkg-deb", "--raw-extract", package, root)
        self.assertCountEqual(os.listdir(root), ["DEBIAN", "usr"])
        self.assertEqual(list(root.rglob("*.service")), [root / "usr/lib/systemd/system/warpminer.service"])
        for script in root.glob("DEBIAN/*inst"):
            self.assertNotIn("system", script.read_text())
        assert_mines(self, root / "usr/bin/warpminer")
