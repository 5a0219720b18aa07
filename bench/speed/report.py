#!/usr/bin/env python3
"""Writes the tables and the chart of docs/performance.md, and the README's headline, from the JSON files beside this.

Files that `warpminer --benchmark --json` wrote, for any algorithms, are first taken into those.
With --check it changes nothing, and fails if they are out of date.
"""

import argparse
import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
HEADLINE_COINS = ["kawpow", "firopow", "meowpow", "quantus"]
HEADLINE_OTHERS = ["lyra2v2", "allium", "keccak", "m7"]
UNITS = ["ALU", "multiplier", "shared memory", "device memory"]
RESULTS = {"H100": "benchmark.json", "H200": "benchmark-h200.json"}


@dataclass
class Row:
    algorithm: str
    card: str
    mhs: float
    watts: float
    peer: Any
    loads: dict[str, float] | None

    @property
    def ratio(self) -> float:
        return self.mhs / float(self.peer["mhs"])


def read(name: str) -> Any:
    return json.loads((HERE / name).read_text())


def results(card: str) -> dict[str, Any]:
    return {row["algo"]: row for row in read(RESULTS[card])}


def take_results(path: Path) -> None:
    """Each rate replaces the one that is kept for its algorithm and card."""
    for row in json.loads(path.read_text()):
        card = next((card for card in RESULTS if card in row["device_name"]), None)
        if card is None or row["error"] or row["watts"] is None:
            cause = row["error"] or "it needs an H100 or an H200, and a run long enough to tell the watts"
            print(f"{row['algo']} is left out: {cause}", file=sys.stderr)
        else:
            rows = results(card) | {row["algo"]: row}
            (HERE / RESULTS[card]).write_text(json.dumps(list(rows.values()), indent=2) + "\n")


def read_rows() -> list[Row]:
    """All that was measured and is not in the table of coins: on the H100, or else on the H200."""
    measured = {name: (card, row) for card in ("H200", "H100") for name, row in results(card).items()}
    coins, peers, loads = read("peers-h200.json"), read("peers.json"), read("unit_loads.json")
    rows = []
    for name in [*peers, *sorted(measured.keys() - peers.keys() - coins.keys())]:
        if name in measured:
            card, row = measured[name]
            rows.append(Row(name, card, row["hashes_per_second"] / 1e6, row["watts"], peers.get(name), loads.get(name)))
    return rows


def figure(value: float) -> str:
    """Three digits, or all before the point."""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def table(heads: list[str], lines: list[list[str]]) -> str:
    return "".join("| " + " | ".join(cells) + " |\n" for cells in [heads, ["---"] * len(heads), *lines])


def against_peer(mhs: float, peer: Any) -> list[str]:
    if not peer or not peer["miner"]:
        return ["none was run", ""]
    return [f"{peer['mhs']:,g} ({peer['miner']})", f"{mhs / peer['mhs']:.2f}"]


def full_table(rows: list[Row]) -> str:
    lines = []
    for row in rows:
        rate = f"**{figure(row.mhs)}**" + ("" if row.card == "H100" else f" ({row.card})")
        power = [f"{row.watts:.0f}", figure(row.mhs / row.watts)]
        busiest = ""
        if row.loads:
            unit = max(UNITS, key=row.loads.__getitem__)
            busiest = f"{unit}, {row.loads[unit]:.0f}%"
        lines.append([f"`{row.algorithm}`", rate, *against_peer(row.mhs, row.peer), *power, busiest])
    return table(["Algorithm", "MH/s", "Best peer", "Ratio", "W", "MH/J", "Busiest unit"], lines)


def coins_table() -> str:
    h100, h200 = results("H100"), results("H200")
    heads = ["Algorithm", "H100, MH/s", "H200, MH/s", "Best open peer", "Ratio", "Of the limit", "W", "MH/J"]
    lines = []
    for name, peer in read("peers-h200.json").items():
        line = [f"`{name}`"]
        line += [
            f"**{figure(card[name]['hashes_per_second'] / 1e6)}**" if name in card else "" for card in (h100, h200)
        ]
        if name in h200:
            mhs, watts = h200[name]["hashes_per_second"] / 1e6, h200[name]["watts"]
            line += [*against_peer(mhs, peer), f"{mhs / peer['limit']:.0%}", f"{watts:.0f}", figure(mhs / watts)]
        lines.append(line + [""] * (len(heads) - len(line)))
    return table(heads, lines)


def headline() -> str:
    columns = []
    for card, names, rates, peers in (
        ("H200", HEADLINE_COINS, "benchmark-h200.json", "peers-h200.json"),
        ("H100", HEADLINE_OTHERS, "benchmark.json", "peers.json"),
    ):
        ours = {row["algo"]: row["hashes_per_second"] / 1e6 for row in read(rates)}
        theirs = read(peers)
        for name in names:
            columns.append([f"`{name}`", figure(ours[name]), f"{ours[name] / theirs[name]['mhs']:.2f}", card])
    heads, *lines = (list(cells) for cells in zip(["", "MH/s", "Times the peer", "Card"], *columns))
    return table(heads, lines)


def chart(rows: list[Row]) -> str:
    """A bar for each ratio. One that would dwarf the rest is cut off."""
    left, top, pitch, scale, longest = 90, 34, 22, 130, 3.6
    bottom = top + pitch * len(rows)
    shapes = [f'<text x="{left}" y="20" font-weight="bold">Times the best open peer (the line), on an H100</text>']
    for index, row in enumerate(sorted(rows, key=lambda row: -row.ratio)):
        y, width = top + pitch * index, round(scale * min(row.ratio, longest))
        label = f"{row.ratio:.2f}" + (", cut off" if row.ratio > longest else "")
        shapes += [
            f'<text x="{left - 8}" y="{y + 13}" text-anchor="end">{row.algorithm}</text>',
            f'<rect x="{left}" y="{y}" width="{width}" height="16" fill="#3b82c4"/>',
            f'<text x="{left + width + 6}" y="{y + 13}">{label}</text>',
        ]
    shapes.append(f'<path d="M{left + scale} {top - 4}V{bottom}" stroke="#222"/>')
    size = f'width="660" height="{bottom + 8}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13" fill="#222">'
    return "\n".join([head, f'<rect {size} fill="#fff"/>', *shapes, "</svg>\n"])


def with_section(page: str, name: str, text: str) -> str:
    pattern = rf"(?s)(?<=<!-- {name} -->\n).*(?=<!-- /{name} -->)"
    result, count = re.subn(pattern, f"\n{text}\n", page)
    if count != 1:
        sys.exit(f"A page lacks the lines <!-- {name} --> and <!-- /{name} -->")
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("results", nargs="*", type=Path)
    arguments = parser.parse_args()
    for path in arguments.results:
        take_results(path)
    rows = read_rows()
    page, readme = ROOT / "docs" / "performance.md", ROOT / "README.md"
    for path, text in (
        (page, with_section(with_section(page.read_text(), "rates", full_table(rows)), "coins", coins_table())),
        (readme, with_section(readme.read_text(), "headline", headline())),
        (page.with_suffix(".svg"), chart([row for row in rows if row.peer and row.card == "H100"])),
    ):
        if not arguments.check:
            path.write_text(text)
        elif path.read_text() != text:
            sys.exit(f"{path} is out of date: run {sys.argv[0]}")


if __name__ == "__main__":
    main()
