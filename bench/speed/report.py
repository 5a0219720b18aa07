#!/usr/bin/env python3
"""Writes the tables and the chart of docs/performance.md, and the README's headline, from the JSON files beside this.

Files that `warpminer --benchmark --json` or small_cards.py wrote, for any algorithms, are first taken into those.
With --check it changes nothing, and fails if they are out of date.
"""

import argparse
import json
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
HEADLINE = ["kawpow", "firopow", "meowpow", "quantus", "octopus", "x16r", "lyra2v2", "keccak"]
UNITS = ["ALU", "multiplier", "shared memory", "device memory"]
RESULTS = {"H200": "benchmark-h200.json", "H100": "benchmark-h100.json"}
SMALL_CARDS = "small_cards.json"
WHOLE_KILOBYTES = 227
KILOBYTES = [99, 64]


@dataclass
class Row:
    algorithm: str
    card: str
    mhs: float
    watts: float
    peer: dict[str, Any]  # any of its miner, its rate and the card's limit

    @property
    def ratio(self) -> float:
        return self.mhs / float(self.peer["mhs"])


def read(name: str) -> Any:
    return json.loads((HERE / name).read_text())


def card_of(result: Any) -> str | None:
    return next((card for card in RESULTS if card in result["device_name"]), None)


def take_results(path: Path) -> None:
    """Each rate replaces the one that is kept for its algorithm, card and shared memory."""
    for result in json.loads(path.read_text()):
        card, is_capped = card_of(result), "kilobytes" in result
        if card is None or result["error"] or (result["watts"] is None and not is_capped):
            cause = result["error"] or "it needs an H100 or an H200, and a run long enough to tell the watts"
            print(f"{result['algo']} is left out: {cause}", file=sys.stderr)
        else:
            name = SMALL_CARDS if is_capped else RESULTS[card]
            kept = {(one["algo"], one.get("kilobytes"), card_of(one)): one for one in [*read(name), result]}
            (HERE / name).write_text(json.dumps(list(kept.values()), indent=2) + "\n")


def rows_on(card: str) -> dict[str, Row]:
    return {
        one["algo"]: Row(one["algo"], card, one["hashes_per_second"] / 1e6, one["watts"], {})
        for one in read(RESULTS[card])
    }


def compared_rows() -> dict[str, list[Row]]:
    """By table, each on the model of card that its peers ran on."""
    tables = {}
    for name, group in read("peers.json").items():
        rows = rows_on(group["card"])
        tables[name] = [replace(rows[algo], peer=peer) for algo, peer in group["algorithms"].items() if algo in rows]
    return tables


def figure(value: float) -> str:
    """Three digits, or all before the point."""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def table(heads: list[str], lines: list[list[str]]) -> str:
    return "".join("| " + " | ".join(cells) + " |\n" for cells in [heads, ["---"] * len(heads), *lines])


def share_of_limit(row: Row) -> str:
    if "limit" in row.peer:
        return f"{row.mhs / row.peer['limit']:.0%}"
    if loads := read("unit_loads.json").get(row.algorithm):
        unit = max(UNITS, key=loads.__getitem__)
        return f"{loads[unit]:.0f}% of {unit}"
    return ""


def power(row: Row) -> list[str]:
    return [f"{row.watts:.0f}", figure(row.mhs / row.watts)]


def compared_table(card: str, rows: list[Row]) -> str:
    lines = []
    for row in rows:
        peer = ["none was run", ""]
        if "miner" in row.peer:
            peer = [f"{row.peer['mhs']:,g} ({row.peer['miner']})", f"{row.ratio:.2f}"]
        lines.append([f"`{row.algorithm}`", f"**{figure(row.mhs)}**", *peer, share_of_limit(row), *power(row)])
    return table(["Algorithm", f"{card}, MH/s", "Best open peer", "Ratio", "Of the limit", "W", "MH/J"], lines)


def rest_table(compared: list[Row]) -> str:
    rows = rows_on("H100") | rows_on("H200")
    rest = [rows[name] for name in sorted(rows.keys() - {row.algorithm for row in compared})]
    lines = [[f"`{row.algorithm}`", row.card, f"**{figure(row.mhs)}**", *power(row)] for row in rest]
    return table(["Algorithm", "Card", "MH/s", "W", "MH/J"], lines)


def small_cards_table() -> str:
    """Those that lose most come first. Cards differ, so a whole card's rate from the same run is preferred."""
    capped: dict[tuple[str, str], dict[int, float]] = {}
    for one in read(SMALL_CARDS):
        capped.setdefault((one["algo"], str(card_of(one))), {})[one["kilobytes"]] = one["hashes_per_second"] / 1e6
    benchmark = {(name, card): row.mhs for card in RESULTS for name, row in rows_on(card).items()}
    lines = []
    for (name, card), rates in capped.items():
        if whole := rates.get(WHOLE_KILOBYTES, benchmark.get((name, card))):
            cells = [
                f"**{figure(rates[size])}** ({rates[size] / whole:.0%})" if size in rates else "" for size in KILOBYTES
            ]
            lines.append((round(min(rates.values()) / whole, 2), [f"`{name}`", card, figure(whole), *cells]))
    heads = ["Algorithm", "Card", *(f"MH/s at {size} kB" for size in [WHOLE_KILOBYTES, *KILOBYTES])]
    return table(heads, [cells for _, cells in sorted(lines)])


def headline(compared: list[Row]) -> str:
    rows = [row for name in HEADLINE for row in compared if row.algorithm == name]
    columns = [[f"`{row.algorithm}`", figure(row.mhs), f"{row.ratio:.2f}", row.card] for row in rows]
    heads, *lines = (list(cells) for cells in zip(["", "MH/s", "Times the peer", "Card"], *columns))
    return table(heads, lines)


def chart(rows: list[Row]) -> str:
    """A bar for each ratio. One that would dwarf the rest is cut off."""
    left, top, pitch, scale, longest = 110, 34, 20, 130, 3.6
    bottom = top + pitch * len(rows)
    shapes = [f'<text x="{left}" y="20" font-weight="bold">Times the best open peer (the line)</text>']
    for index, row in enumerate(sorted(rows, key=lambda row: -row.ratio)):
        y, width = top + pitch * index, round(scale * min(row.ratio, longest))
        label = f"{row.ratio:.2f}" + (", cut off" if row.ratio > longest else "")
        shapes += [
            f'<text x="{left - 8}" y="{y + 13}" text-anchor="end">{row.algorithm}</text>',
            f'<rect x="{left}" y="{y}" width="{width}" height="16" fill="#3b82c4"/>',
            f'<text x="{left + width + 6}" y="{y + 13}">{label}</text>',
        ]
    shapes.append(f'<path d="M{left + scale} {top - 4}V{bottom}" stroke="#222"/>')
    size = f'width="690" height="{bottom + 8}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13" fill="#222">'
    return "\n".join([head, f'<rect {size} fill="#fff"/>', *shapes, "</svg>\n"])


def with_sections(page: str, sections: dict[str, str]) -> str:
    for name, text in sections.items():
        page, count = re.subn(rf"(?s)(?<=<!-- {name} -->\n).*(?=<!-- /{name} -->)", f"\n{text}\n", page)
        if count != 1:
            sys.exit(f"A page lacks the lines <!-- {name} --> and <!-- /{name} -->")
    return page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("results", nargs="*", type=Path)
    arguments = parser.parse_args()
    for path in arguments.results:
        take_results(path)
    tables = compared_rows()
    compared = [row for rows in tables.values() for row in rows]
    sections = {name: compared_table(read("peers.json")[name]["card"], rows) for name, rows in tables.items()}
    sections |= {"rest": rest_table(compared), "small-cards": small_cards_table()}
    page, readme = ROOT / "docs" / "performance.md", ROOT / "README.md"
    for path, text in (
        (page, with_sections(page.read_text(), sections)),
        (readme, with_sections(readme.read_text(), {"headline": headline(compared)})),
        (page.with_suffix(".svg"), chart([row for row in compared if "miner" in row.peer])),
    ):
        if not arguments.check:
            path.write_text(text)
        elif path.read_text() != text:
            sys.exit(f"{path} is out of date: run {sys.argv[0]}")


if __name__ == "__main__":
    main()
