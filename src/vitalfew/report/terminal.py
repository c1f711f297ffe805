"""The short answer that a run prints: plain text, under 100 columns."""

import textwrap
import unicodedata

from vitalfew.plots.labels import printable, short_names
from vitalfew.report.answer import by_response, comparison, explanation, finding
from vitalfew.report.grids import Grid, in_rank_order, ranking
from vitalfew.report.source import Source
from vitalfew.result import Result

WIDTH = 96
_MOST_ROWS = 20


def answer_text(source: Source, results: list[Result]) -> str:
    blocks = []
    for response, group in by_response(results).items():
        for result in group:
            blocks += _blocks(result)
        if compared := comparison(group):
            blocks.append(_wrapped(f"Comparison for {response}: {compared}"))
    blocks.append(_warnings(source.warnings))
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def _blocks(result: Result) -> list[list[str]]:
    ranked = in_rank_order(result)
    selected = ranked[ranked["selected"]].assign(note="")
    advice = {"Trust": result.trust, "Next": result.next_step}
    return [
        _wrapped(f"[{result.method}] {finding(result)} {explanation(result)}"),
        _table(ranking(selected, _MOST_ROWS), result.evidence_meaning),
        [line for label, text in advice.items() if text for line in _wrapped(f"{label}: {text}")]
        + _warnings(result.warnings),
    ]


def _warnings(warnings: list[str]) -> list[str]:
    return [line for warning in warnings for line in _wrapped(f"Warning: {warning}")]


def _table(grid: Grid, evidence_meaning: str) -> list[str]:
    if not grid.rows:
        return []
    columns = [list(column) for column in zip(grid.header, *grid.rows, strict=True)]
    rank, names, *numbers = columns
    room = WIDTH - 2 - sum(max(map(len, column)) + 2 for column in [rank, *numbers])
    room = max(room, 10)
    columns[1] = next(
        shown
        for most in range(room, 4, -1)
        if max(map(_width, shown := short_names(names, most))) <= room
    )
    padded = [_padded(*column) for column in zip(columns, grid.numeric, strict=True)]
    lines = ["  " + "  ".join(cells).rstrip() for cells in zip(*padded, strict=True)]
    if grid.cut:
        lines.append(f"  {grid.cut} All are in selection.csv.")
    if evidence_meaning and "Evidence" in grid.header:
        lines += _wrapped(f"  Evidence: {evidence_meaning}")
    return lines


def _padded(cells: list[str], right: bool) -> list[str]:
    width = max(map(_width, cells))
    gaps = [" " * (width - _width(cell)) for cell in cells]
    return [gap + cell if right else cell + gap for cell, gap in zip(cells, gaps, strict=True)]


def _wrapped(text: str) -> list[str]:
    text = printable(text)
    for width in range(WIDTH, 0, -8):  # narrower, until the double-width characters fit too
        lines = textwrap.wrap(text, width, subsequent_indent="  ", break_on_hyphens=False)
        if all(_width(line) <= WIDTH for line in lines):
            break
    return lines


def _width(text: str) -> int:
    return len(text) + sum(unicodedata.east_asian_width(character) in "WF" for character in text)
