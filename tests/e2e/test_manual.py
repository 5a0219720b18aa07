"""The README and the manual against the program and the source, so that they cannot go stale."""

import json
import re
import shlex
import shutil
import subprocess
import sys

from harness import ROOT, MinerTest, free_port
from mock_dag import KawpowStratumPool

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def code_lines(page, language):
    blocks = re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / page).read_text())
    return [line.strip() for block in blocks for line in block.splitlines()]


class Manual(MinerTest):
    def test_the_commands_of_the_readme_run(self):
        shutil.copy(ROOT / "README.md", self.folder)
        pool = self.own(KawpowStratumPool(hashes_per_share=64, height=0))
        pool.judge = lambda share, mix: None
        fillings = {"stratum+tcp://POOL:PORT": pool.url, "WALLET": "wallet", "4080": free_port()}
        commands = [shlex.split(line, comments=True) for line in code_lines("README.md", "sh")]
        commands = [words[1:] for words in commands if words[0] in ("warpminer", "scripts/mine") and words[1:]]
        self.assertGreater(len(commands), 5)
        for words in commands:
            with self.subTest(" ".join(words)):
                arguments = [fillings.get(word, word) for word in words]
                if {"-o", "--demo"} & set(words):
                    miner = self.start(*arguments)
                    miner.expect("yes!|yay!")
                    self.assertEqual(miner.stop(), 7)
                else:
                    self.assertNotEqual(self.run_to_end(*arguments).stdout, "")

    def test_the_table_of_algorithms_is_the_registry(self):
        self.assertLessEqual(max(map(len, self.run_to_end("--list-algos").stdout.splitlines())), 100)
        command = [ROOT / "scripts" / "list-algorithms", "--check", self.program]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_the_coins_of_the_readme_have_their_algorithms_and_memory(self):
        rows = re.findall(
            r"(?m)^\| [\w ]+ \| `(\w+)` \| (.+) \| `warpminer -a (\w+)`", (ROOT / "README.md").read_text()
        )
        self.assertGreater(len(rows), 4)
        listing = self.run_to_end("--list-algos").stdout
        for algorithm, memory, name in rows:
            (line,) = re.findall(rf"(?m)^{algorithm} .*", listing)
            self.assertIn(name, re.split("[, ]+", line))
            self.assertEqual(re.findall(r"[\d.]+ GB", line) or ["any"], [memory])
        self.assertIn(f" {len(listing.splitlines()) - 1} algorithms", (ROOT / "README.md").read_text())

    def test_the_rates_shown_are_those_of_the_benchmark(self):
        command = [sys.executable, ROOT / "bench" / "speed" / "report.py", "--check"]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_new_rates_join_the_tables_unless_the_run_failed(self):
        for folder in ("bench/speed", "docs"):
            shutil.copytree(ROOT / folder, self.folder / folder)
        shutil.copy(ROOT / "README.md", self.folder)
        row = {"device_name": "NVIDIA H200", "hashes_per_second": 123e6, "watts": 500, "error": None}
        rows = [row | {"algo": "novel"}, row | {"algo": "kawpow"}, row | {"algo": "etchash", "error": "it hangs"}]
        rows.append(row | {"algo": "novel", "hashes_per_second": 41e6, "watts": None, "kilobytes": 64})
        rows += [row | {"algo": "kawpow", "hashes_per_second": 1e6 * size, "kilobytes": size} for size in (227, 99, 64)]
        (self.folder / "rates.json").write_text(json.dumps(rows))
        self.program = sys.executable
        self.assertIn("etchash is left out", self.run_to_end("bench/speed/report.py", "rates.json").stderr)
        page = (self.folder / "docs/performance.md").read_text()
        self.assertEqual(re.findall(r"(?m)^\| `(\w+)`.*\*\*123\*\*.* 500 \| 0.246 ", page), ["kawpow", "novel"])
        self.assertIn("| `novel` | H200 | 123 |  | **41.0** (33%) |", page)
        self.assertIn("| `kawpow` | H200 | 227 | **99.0** (44%) | **64.0** (28%) |", page)

    def test_the_walk_through_quotes_the_source(self):
        files = [*ROOT.glob("algos/blake/*"), ROOT / "algos" / "primitives" / "blake256.hpp"]
        source = {line.strip() for file in files for line in file.read_text().splitlines()}
        quoted = code_lines("docs/adding-an-algorithm.md", "(?:cpp|cmake)")
        self.assertGreater(len(quoted), 20)
        self.assertEqual(set(quoted) - source, set())

    def test_links_lead_to_files_and_headings(self):
        def leads_somewhere(page, file, heading):
            target = page.parent / file if file else page
            if not (target.exists() and heading):
                return target.exists()
            headings = re.findall(r"(?m)^#+ (.+)", target.read_text())
            return heading in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]

        pattern = r"\]\((?!http)([^)#]*)#?([^)]*)\)"
        links = [(page, *link) for page in PAGES for link in re.findall(pattern, page.read_text())]
        self.assertGreater(len(links), 30)
        self.assertEqual([link for link in links if not leads_somewhere(*link)], [])
