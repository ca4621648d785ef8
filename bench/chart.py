#!/usr/bin/env python3
"""Draws kodet's rates on an H100, from the JSON of kodet_bench, beside the peers' in peers.csv."""

import argparse
import csv
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter
from results import read_results

COLOURS = {"seeding": "#d9822b", "tomo": "#3a9663"}
OPTICS_COLOUR = "#3572b0"


@dataclass
class Bar:
    label: str
    job: str
    rate: float
    peer: str
    peer_rate: float


def bars_for(rates: dict[str, list[float]]) -> list[Bar]:
    with Path(__file__).with_name("peers.csv").open(newline="") as file:
        return [
            Bar(
                row["label"],
                row["case"].split("/")[1],
                median(rates[row["case"]]),
                row["peer"],
                float(row["per_second"]),
            )
            for row in csv.DictReader(file)
            if row["case"] in rates
        ]


def draw(bars: list[Bar], title: str) -> Figure:
    figure = Figure(figsize=(9, 1.2 + 0.28 * len(bars)), layout="constrained")
    axes = figure.subplots()
    ratios = [bar.rate / bar.peer_rate for bar in bars]
    colours = [COLOURS.get(bar.job, OPTICS_COLOUR) for bar in bars]
    drawn = axes.barh([bar.label for bar in bars], [ratio - 1 for ratio in ratios], left=1, color=colours)
    engineering = EngFormatter(sep="")

    def short(rate: float) -> str:
        return str(engineering(float(f"{rate:.3g}")))

    notes = [
        f"{ratio:.1f}×  {short(bar.rate)}/s; {bar.peer}: {short(bar.peer_rate)}/s"
        for bar, ratio in zip(bars, ratios, strict=True)
    ]
    axes.bar_label(drawn, notes, padding=4, fontsize=8)
    axes.set(xscale="log", xlim=(min(1, *ratios), 9 * max(ratios)), ylim=(len(bars) - 0.4, -0.6), title=title)
    axes.set_xticks([1, 2, 5, 10, 20, 50], ["peer", "2×", "5×", "10×", "20×", "50×"])
    axes.minorticks_off()
    axes.set_xlabel("kodet's rate over the fastest peer's, which was measured in another run")
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="one or more JSON files; later ones win")
    parser.add_argument("-o", "--output", type=Path, required=True, help="a .png or .svg file")
    given = parser.parse_args()
    runs = [read_results(path) for path in given.results]
    bars = bars_for({name: rates for run in runs for name, rates in run.rates.items()})
    if not bars:
        parser.error("none of the cases in peers.csv was run; they need the cuda back end")
    gpus = sorted({run.context["cuda"] for run in runs if "cuda" in run.context})
    draw(bars, f"kodet on {' and '.join(gpus)}").savefig(given.output, dpi=110)


if __name__ == "__main__":
    main()
