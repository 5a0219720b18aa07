#!/usr/bin/env python3
"""Writes the tables and the chart of docs/performance.md, and the README's headline, from the JSON files beside this.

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


@dataclass
class Row:
    algorithm: str
    mhs: float
    watts: float
    peer: str
    peer_mhs: float
    loads: dict[str, float]

    @property
    def ratio(self) -> float:
        return self.mhs / self.peer_mhs


def read(name: str) -> Any:
    return json.loads((HERE / name).read_text())


def read_rows() -> list[Row]:
    ours = {row["algo"]: row for row in read("benchmark.json")}
    loads = read("unit_loads.json")
    rows = []
    for name, peer in read("peers.json").items():
        mhs, watts = ours[name]["hashes_per_second"] / 1e6, ours[name]["watts"]
        rows.append(Row(name, mhs, watts, peer["miner"], peer["mhs"], loads[name]))
    return rows


def figure(value: float) -> str:
    """Three digits, or all before the point."""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def table(heads: list[str], lines: list[list[str]]) -> str:
    return "".join("| " + " | ".join(cells) + " |\n" for cells in [heads, ["---"] * len(heads), *lines])


def full_table(rows: list[Row]) -> str:
    lines = []
    for row in rows:
        unit = max(UNITS, key=lambda name: row.loads[name])
        rates = [f"**{figure(row.mhs)}**", f"{row.peer_mhs:,g} ({row.peer})", f"{row.ratio:.2f}"]
        power = [f"{row.watts:.0f}", figure(row.mhs / row.watts)]
        lines.append([f"`{row.algorithm}`", *rates, *power, f"{unit}, {row.loads[unit]:.0f}%"])
    return table(["Algorithm", "MH/s", "Best peer", "Ratio", "W", "MH/J", "Busiest unit"], lines)


def coins_table() -> str:
    h100, h200 = ({row["algo"]: row for row in read(name)} for name in ("benchmark.json", "benchmark-h200.json"))
    lines = []
    for name, peer in read("peers-h200.json").items():
        older, newer = (card[name]["hashes_per_second"] / 1e6 for card in (h100, h200))
        watts = h200[name]["watts"]
        rival = ["none was run", ""]
        if peer["miner"]:
            rival = [f"{peer['mhs']:,g} ({peer['miner']})", f"{newer / peer['mhs']:.2f}"]
        rates = [f"**{figure(older)}**", f"**{figure(newer)}**", *rival]
        lines.append([f"`{name}`", *rates, f"{watts:.0f}", figure(newer / watts)])
    return table(["Algorithm", "H100, MH/s", "H200, MH/s", "Best open peer", "Ratio", "W", "MH/J"], lines)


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
    only_check = parser.parse_args().check
    rows = read_rows()
    page, readme = ROOT / "docs" / "performance.md", ROOT / "README.md"
    for path, text in (
        (page, with_section(with_section(page.read_text(), "rates", full_table(rows)), "coins", coins_table())),
        (readme, with_section(readme.read_text(), "headline", headline())),
        (page.with_suffix(".svg"), chart(rows)),
    ):
        if not only_check:
            path.write_text(text)
        elif path.read_text() != text:
            sys.exit(f"{path} is out of date: run {sys.argv[0]}")


if __name__ == "__main__":
    main()
