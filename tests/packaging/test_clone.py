"""The README's commands, in a clone of the last commit on a bare Debian."""

import shutil
import unittest

from bare_root import BareRoot, host_release
from harness import ROOT
from installed import assert_mines, run


class Clone(unittest.TestCase):
    def clone(self):
        root = BareRoot(host_release(), self.addCleanup)
        run("git", "clone", f"file://{ROOT}", root.folder / "warpminer")
        return root

    def test_scripts_mine_builds_and_mines(self):
        root = self.clone()
        self.assertRegex(root.run("/warpminer/scripts/mine"), r"accepted: [1-9]")
        assert_mines(self, *root.enter, "/warpminer/build/warpminer")

        root.run("cmake", "--install", "/warpminer/build")
        shutil.rmtree(root.folder / "warpminer")
        assert_mines(self, *root.enter, "warpminer")

    def test_scripts_test_passes(self):
        root = self.clone()
        # Downloads may pass a proxy whose authority only this machine trusts.
        authorities = "usr/local/share/ca-certificates"
        shutil.copytree(f"/{authorities}", root.folder / authorities, dirs_exist_ok=True)
        if micromamba := shutil.which("micromamba"):  # so that ruff comes from where it does outside
            shutil.copy(micromamba, root.folder / "usr/local/bin")
        self.assertIn("Everything passed", root.run("/warpminer/scripts/test"))
