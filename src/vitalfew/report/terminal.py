"""The short answer that a run prints: plain text, under 100 columns, about a screen long."""

import io

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from vitalfew.plots.labels import printable, short_names
from vitalfew.report.answer import answer, by_group
from vitalfew.report.comparison import by_response, comparison
from vitalfew.report.grids import Grid
from vitalfew.report.input_tables import leading_inputs, leading_inputs_overall
from vitalfew.report.names import Names
from vitalfew.report.overall import Overall
from vitalfew.report.source import Source
from vitalfew.result import Result

WIDTH = 96
_MOST_OVERALL_ROWS = 10
_MOST_LISTED_RESPONSES = 4  # more get no line each
_MOST_WARNINGS = 4

Block = list[Text | Padding]


def answer_text(source: Source, results: list[Result]) -> str:
    names, groups = Names(source.inputs), list(by_response(results).values())
    if len(groups) == 1:
        blocks, warnings = _one_response(groups[0], names)
    else:
        blocks, warnings = _many_responses(Overall(results, names), names)
    blocks.append(_warnings(source.warnings + warnings))
    return "\n\n".join(_rendered(block) for block in blocks if block) + "\n"


def _one_response(results: list[Result], names: Names) -> tuple[list[Block], list[str]]:
    main, *others = results
    grid = leading_inputs(main, names)
    evidence = main.evidence_meaning if "Evidence" in grid.header else ""
    blocks = [
        _sentences({"": answer(main, names)}),
        _table(grid) + _sentences({"Evidence": evidence, "": by_group(main)}),
        _sentences(
            {"Trust": main.trust, "Next": main.next_step, "Methods": comparison(results, names)}
        ),
    ]
    further = [f"({other.method}) {text}" for other in others for text in other.warnings]
    return blocks, main.warnings + further


def _many_responses(overall: Overall, names: Names) -> tuple[list[Block], list[str]]:
    def line(result: Result) -> str:
        is_counted = any(result is counted for counted in overall.counted)
        return ("" if is_counted else f"({result.method}) ") + answer(result, names, room=60)

    listed = overall.main if len(overall.main) <= _MOST_LISTED_RESPONSES else []
    advice = {"Trust": overall.trust, "Next": overall.next_step, "Methods": overall.comparison}
    return [
        _sentences({"": overall.answer}),
        [Text(printable(line(result))) for result in listed],
        _table(leading_inputs_overall(overall, names, _MOST_OVERALL_ROWS - len(listed))),
        _sentences(advice),
    ], overall.warnings


def _warnings(warnings: list[str]) -> Block:
    if len(warnings) > _MOST_WARNINGS + 1:
        more = f"{len(warnings) - _MOST_WARNINGS} more warnings are in report.html."
        warnings = [*warnings[:_MOST_WARNINGS], more]
    return [line for warning in warnings for line in _sentences({"Warning": warning})]


def _sentences(by_heading: dict[str, str]) -> Block:
    """As `Text`, in which nothing is markup."""
    return [
        Text(printable(f"{heading}: {text}" if heading else text))
        for heading, text in by_heading.items()
        if text
    ]


def _table(grid: Grid) -> Block:
    if not grid.rows:
        return []
    table = Table(box=None, pad_edge=False)
    for heading, numeric in zip(grid.header, grid.numeric, strict=True):
        table.add_column(heading, justify="right" if numeric else "left", no_wrap=numeric)
    for row in zip(
        *(short_names(column, 44) for column in zip(*grid.rows, strict=True)), strict=True
    ):
        table.add_row(*map(Text, row))
    cut = grid.cut and f"{grid.cut} All are in selection.csv."
    return [Padding.indent(table, 2), *_sentences({"": cut})]


def _rendered(block: Block) -> str:
    text = io.StringIO()
    console = Console(file=text, width=WIDTH, height=25, color_system=None, force_jupyter=False)
    for part in block:
        console.print(part)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())
