"""What users stored with version 1 of each format opens whole. The program of commit 90ab133 wrote or read these."""

import json
import shutil

from harness import DATA, MinerTest
from mock_node import TemplateNode

STORED = DATA / "version-1"


class Version1(MinerTest):
    def test_a_config_file_gives_the_settings_that_it_gave(self):
        files = list(STORED.glob("configs/*.conf"))
        self.assertEqual(len(files), 4)
        for file in files:
            with self.subTest(file.name):
                then = json.loads(file.with_suffix(".json").read_text())
                for changed_default in ("diff-multiplier", "timeout"):
                    if f'"{changed_default}"' not in file.read_text():
                        del then[changed_default]
                result = self.run_to_end("-c", file, "--print-config")
                now = json.loads(result.stdout)
                self.assertEqual(({key: now.get(key) for key in then}, result.stderr), (then, ""))

    def test_a_saved_block_reaches_its_node(self):
        (saved,) = STORED.glob("*.pending")
        node = self.own(TemplateNode(2**200))
        folder = self.folder / "blocks" / node.url.removeprefix("http://").replace(":", "-")
        folder.mkdir(parents=True)
        shutil.copy(saved, folder)
        solo = ["-o", node.url, "-O", "u:p", "--coinbase-addr", "address", "--block-dir", "blocks"]
        self.start("-a", "sha256d", *solo, "-d", "cpu", "-t", 1, "-b", 0).expect(
            "found in an earlier run, was accepted"
        )
        self.assertEqual(node.blocks, [saved.read_text().strip()])
        self.assertEqual([path.name for path in folder.iterdir()], [saved.with_suffix(".accepted").name])

    def test_a_list_of_sums_checks_and_is_written_alike(self):
        sizes = {"a b": 8192, "back\\slash": 100_000, "empty": 0, "short": 67, "é large": 5_000_001}
        for name, size in sizes.items():
            (self.folder / name).write_bytes((bytes(range(251)) * (size // 251 + 1))[:size])
        self.assertEqual(self.run_to_end("sum", "--check", STORED / "SUMS").stdout.count(": OK\n"), len(sizes))
        self.assertEqual(self.run_to_end("sum", *sizes).stdout, (STORED / "SUMS").read_text(encoding="utf-8"))
