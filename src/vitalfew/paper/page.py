"""comparison.html and comparison.csv."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from vitalfew.files import read_json, write_text
from vitalfew.paper import compare
from vitalfew.paper.published import EXAMPLES
from vitalfew.plots.draw import draw
from vitalfew.report.page import render
from vitalfew.result import Result, load_results
from vitalfew.tables.write import write_csv

_TITLES = {
    "example-1": "Chang and Lee: example 1",
    "example-2": "Chang and Lee: example 2",
    "crime": "Chang and Lee: Communities and Crime",
    "body-fat": "Cheng: body fat",
    "bank": "Cheng: bank balances (the factors are reconstructed, and not confirmed)",
    "fire-rescue": "Cheng: Fire and Rescue (a synthetic design of the same shape)",
    "ericsson": "Cheng: Ericsson supply chain (a synthetic design of the same shape)",
}
_SHOWN = ("sensitivity", "ranks", "cp", "models")


@dataclass(frozen=True)
class Part:
    """One finished study."""

    results: list[Path]
    summary: Path

    def result(self, method: str) -> Result:
        return load_results(next(file for file in self.results if file.stem == method))[0]

    @property
    def runs(self) -> int:
        return read_json(self.summary)["details"]["runs"]["made"]


def write_comparison(
    page: Path,
    parts: dict[str, Part],
    crime: compare.CrimeErrors | None,
    settings: str,
    skipped: dict[str, str],
) -> None:
    sections, table = [], []
    for name in (name for name in _TITLES if name in parts):
        part = parts[name]
        if name in EXAMPLES:
            ours, gp = part.result("chang-lee"), parts[f"{name}-gp"]
            rows = compare.example_rows(name, ours, gp.result("gp"), part.runs, gp.runs)
        elif name == "crime":
            assert crime
            ours = part.result("chang-lee")
            rows = compare.crime_rows(ours, crime)
        else:
            ours = part.result("cp-bootstrap")
            rows = compare.cp_rows(name, ours, part.result("gp"))
        table += [{"part": name} | vars(row) for row in rows]
        sections.append(
            {
                "name": name,
                "title": _TITLES[name],
                "rows": rows,
                "figures": [(f, draw(f).png()) for f in ours.figures if f.name.startswith(_SHOWN)],
                "tables": [each for each in ours.tables if each.name.startswith(_SHOWN)],
            }
        )
    write_csv(page.with_suffix(".csv"), pd.DataFrame(table))
    verdicts = Counter(row["verdict"] for row in table)
    facts = {"verdicts": verdicts, "rules": compare.RULES, "settings": settings, "skipped": skipped}
    write_text(page, render("comparison.html", sections=sections, **facts))
