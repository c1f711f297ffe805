"""comparison.html and comparison.csv."""

from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from vitalfew.core.files import read_json, write_text
from vitalfew.paper import compare
from vitalfew.paper.parts import EXAMPLE_OF, ON_PUBLISHED_30, repeat_name
from vitalfew.paper.published import PROMISING_MODELS
from vitalfew.plots.draw import draw
from vitalfew.report.figures import figures_of
from vitalfew.report.page import render
from vitalfew.result import Figure, Result, Table, load_results
from vitalfew.tables.write import write_csv

_TITLES = {
    "example-1": "Chang and Lee: example 1",
    "example-1-published-30": "Chang and Lee: example 1, on their own 30 inputs",
    "example-2": "Chang and Lee: example 2",
    "example-2-published-30": "Chang and Lee: example 2, on their own 30 inputs",
    "crime": "Chang and Lee: Communities and Crime",
    "crime-published-30": "Chang and Lee: Communities and Crime, on their own 30 inputs",
    "body-fat": "Cheng: body fat",
    "bank": "Cheng: bank balances (the factors are reconstructed, and not confirmed)",
    "fire-rescue": "Cheng: Fire and Rescue (a synthetic design of the same shape)",
    "ericsson": "Cheng: Ericsson supply chain (a synthetic design of the same shape)",
}
_FIGURES = {"example-1": "Figure 1", "example-2": "Figure 2", "crime": "Figure 3"}
# The counterparts of the sources' own figures and tables.
_SHOWN = ("sensitivity_before_alm", "ranks_after_alm", "sensitivity", "cp", "models")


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
    survival: pd.DataFrame,
    crime: compare.CrimeErrors | None,
    settings: dict[str, str | int],
    skipped: dict[str, str],
) -> None:
    sections, table = [], []
    for name in (name for name in _TITLES if name in parts):
        rows, figures, tables = _exhibits(name, parts, survival, crime)
        table += [{"part": name} | vars(row) for row in rows]
        drawn = [(figure, draw(figure).png()) for figure in figures]
        sections.append(
            {"name": name, "title": _TITLES[name], "rows": rows, "figures": drawn, "tables": tables}
        )
    write_csv(page.with_suffix(".csv"), pd.DataFrame(table))
    verdicts = Counter(row["verdict"] for row in table)
    facts = {"verdicts": verdicts, "rules": compare.RULES, "settings": settings, "skipped": skipped}
    write_text(page, render("comparison.html", sections=sections, **facts))


def _exhibits(
    name: str, parts: dict[str, Part], survival: pd.DataFrame, crime: compare.CrimeErrors | None
) -> tuple[list[compare.Row], list[Figure], list[Table]]:
    source = name.removesuffix(ON_PUBLISHED_30)
    gp_part = parts.get(f"{source}-gp", parts[source])
    gp = gp_part.result("gp")
    if name in PROMISING_MODELS:
        ours = parts[name].result("cp-bootstrap")
        rows, tables = compare.cp_rows(name, ours, gp), []
    else:
        ours = parts[name].result("chang-lee")
        tables = compare.published_tables(source, ours)
        if name in EXAMPLE_OF:
            rows = compare.example_rows(source, ours, gp, parts[name].runs, gp_part.runs)
            rows += _rates(name, parts, survival)
        elif name == source:
            assert crime
            rows = compare.crime_rows(ours, gp, crime)
        else:
            rows = [compare.crime_picks_row(ours)]
    label = _FIGURES.get(source, "Cheng's plot")
    figures = [replace(f, title=f"{label}, rebuilt") for f in ours.figures if f.name in _SHOWN]
    if name == source:
        figures += [
            replace(f, title=f"gp: {f.title}") for f in figures_of(gp) if f.name == "indices"
        ]
    return rows, figures, tables + [table for table in ours.tables if table.name in _SHOWN]


def _rates(name: str, parts: dict[str, Part], survival: pd.DataFrame) -> list[compare.Row]:
    own = survival[survival["example"] == name]
    rows = [compare.survival_row(own)] if len(own) else []
    repeats = (repeat_name(name, count) for count in range(1, len(parts)))
    if names := [repeat for repeat in repeats if repeat in parts]:
        results = [parts[each].result("chang-lee") for each in [name, *names]]
        rows += compare.rate_rows(EXAMPLE_OF[name], results)
    return rows
