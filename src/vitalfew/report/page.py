"""The self-contained page: report.html."""

import base64
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from vitalfew.plots.labels import printable, shorten
from vitalfew.report import answer, grids
from vitalfew.report.attachments import SavedResult, SavedTable
from vitalfew.report.glossary import terms_in
from vitalfew.report.plain import plain
from vitalfew.report.source import Source
from vitalfew.report.summary import versions
from vitalfew.result import Result

_TEMPLATES = Path(__file__).with_name("templates")
_RUNNERS_UP = 5
_MOST_RANKED = 500


def page(source: Source, tables: list[SavedTable], saved: list[SavedResult]) -> str:
    results = [each.result for each in saved]
    return render(
        "report.html",
        source=source,
        study_tables=tables,
        responses=[
            _response(name, [each for each in saved if each.result.response == name])
            for name in answer.by_response(results)
        ],
        left_out=_left_out(results, " ".join(source.description)),
        settings=list(_flattened(plain(source.settings))),
        versions=_versions(source, results),
        paragraphs=list(dict.fromkeys(r.methods_text for r in results if r.methods_text)),
        references=list(dict.fromkeys(entry for r in results for entry in r.references)),
        terms=terms_in(" ".join(_prose(source, results))),
        answer=answer,
    )


def render(template: str, **values: Any) -> str:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        finalize=lambda value: value if isinstance(value, Markup) else printable(value),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).render(
        style=Markup((_TEMPLATES / "report.css").read_text(encoding="utf-8")),
        grid_of=grids.grid_of,
        base64=lambda png: Markup(base64.b64encode(png).decode()),
        **values,
    )


def _response(name: str, saved: list[SavedResult]) -> dict[str, Any]:
    ranked = [each.result for each in saved if answer.has_ranking(each.result)]
    return {
        "name": name,
        "comparison": answer.comparison(ranked),
        "side_by_side": grids.side_by_side(ranked) if len(ranked) > 1 else None,
        "methods": [_method(each) for each in saved],
    }


def _method(saved: SavedResult) -> dict[str, Any]:
    ranked = grids.in_rank_order(saved.result)
    others = ranked[~ranked["selected"]]
    runners_up = others.head(_RUNNERS_UP)
    notes = _by_note(saved.result, skip={*saved.result.selected, *runners_up["input"]})
    return vars(saved) | {
        "selected": grids.ranking(ranked[ranked["selected"]]),
        "runners_up": grids.ranking(runners_up),
        "notes": {
            note: names for note, names in notes.items() if not note.startswith(answer.LEFT_OUT)
        },
        "rest": grids.ranking(others.iloc[_RUNNERS_UP:], _MOST_RANKED),
    }


def _by_note(result: Result, skip: set[str]) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for name, note in result.selection[["input", "note"]].to_numpy():
        if note and name not in skip:
            grouped.setdefault(note, []).append(name)
    return grouped


def _left_out(results: list[Result], described: str) -> list[tuple[str, list[str], str]]:
    """Each reason not yet `described`, its inputs, and its analyses unless it concerns all."""
    analyses: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for result in results:
        for note, names in _by_note(result, skip=set()).items():
            if note.startswith(answer.LEFT_OUT):
                reason = note.removeprefix(answer.LEFT_OUT).strip()
                label = f"{result.method} on {result.response}"
                analyses.setdefault((reason, tuple(names)), []).append(label)
    return [
        (reason, list(names), "" if len(labels) == len(results) else answer.in_words(labels))
        for (reason, names), labels in analyses.items()
        if not all(words in described for words in (reason, *map(repr, names)))
    ]


def _prose(source: Source, results: list[Result]) -> Iterator[str]:
    yield from source.description
    for result in results:
        yield from (result.evidence_meaning, result.explained_meaning, *result.warnings)
        yield from (
            result.trust,
            result.next_step,
            result.methods_text,
            *set(result.selection["note"]),
        )
        yield from (f"{figure.title} {figure.caption}" for figure in result.figures)
        yield from (f"{table.title} {table.caption}" for table in result.tables)


def _flattened(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in settings.items():
        if isinstance(value, dict) and len(value) <= 40:
            yield from _flattened(value, f"{prefix}{key}.")
        elif value is not None:
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            yield prefix + key, shorten(text, 400)


def _versions(source: Source, results: list[Result]) -> dict[str, str]:
    groups = {"Report": versions(source)}
    for result in results:
        groups.setdefault(result.method, {}).update(result.details.get("versions", {}))
    return {
        owner: ", ".join(f"{package} {version}" for package, version in packages.items())
        for owner, packages in groups.items()
        if packages
    }
