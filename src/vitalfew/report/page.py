"""The self-contained page: report.html."""

import json
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

import vitalfew
from vitalfew.methods import METHODS
from vitalfew.plots.labels import printable, shorten
from vitalfew.report import answer, comparison, embedded, input_tables
from vitalfew.report.contents import Contents, ResultFiles
from vitalfew.report.glossary import Glossary
from vitalfew.report.grids import grid_of
from vitalfew.report.plain import plain
from vitalfew.report.ranking import has_ranking
from vitalfew.report.summary import versions
from vitalfew.result import Result, selection_frame

_TEMPLATES = Path(__file__).with_name("templates")
_MOST_RESPONSES_WITH_TABLES = 6
_MOST_LISTED_SETTINGS = 40  # under one key; more are shown as one value


def page(contents: Contents) -> str:
    results = [files.result for files in contents.results]
    files_of = {id(files.result): files for files in contents.results}
    responses: list[list[ResultFiles]] = [
        [files_of[id(result)] for result in group] for group in contents.by_response.values()
    ]
    script = (_TEMPLATES / "report.js").read_text(encoding="utf-8")
    return render(
        "report.html",
        contents=contents,
        source=contents.source,
        names=contents.names,
        responses=responses,
        figures=embedded.embedded_figures(contents.figures, keep_all=not contents.overall),
        shows_tables=len(responses) <= _MOST_RESPONSES_WITH_TABLES,
        selection_url=embedded.csv_url_if_small(selection_frame(results)),
        glossary=_glossary(results),
        paragraphs=_methods_paragraphs(results),
        references=list(dict.fromkeys(entry for r in results for entry in r.references)),
        version=versions(contents.source)[vitalfew.__name__],
        settings=list(_flattened(plain(contents.source.settings))),
        versions=_versions(contents),
        script=Markup(script),
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        answer=answer,
        comparison=comparison,
        input_tables=input_tables,
        has_ranking=has_ranking,
        csv_url_if_small=embedded.csv_url_if_small,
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
    environment.filters["css_text"] = _css_text
    environment.filters["file_name"] = lambda path: Path(path).name
    return environment.get_template(template).render(
        style=Markup((_TEMPLATES / "report.css").read_text(encoding="utf-8")),
        grid_of=grid_of,
        base64=lambda png: Markup(b64encode(png).decode()),
        **values,
    )


def _glossary(results: list[Result]) -> Glossary:
    """It starts with the terms of the texts that cannot hold a link."""
    glossary = Glossary({name: method.description for name, method in METHODS.items()})
    texts = {note for result in results for note in result.selection["note"].unique()}
    texts |= {part.title for result in results for part in result.figures}
    glossary.link(" ".join(texts))
    return glossary


def _css_text(text: str) -> str:
    """The content of a CSS string that no text can break out of."""
    return "".join(c if c.isalnum() else f"\\{ord(c):x} " for c in printable(text))


def _methods_paragraphs(results: list[Result]) -> list[tuple[str, str]]:
    """Each method's most common text, and a response that has it where others' texts differ."""
    paragraphs = []
    for method in dict.fromkeys(result.method for result in results):
        own = [result for result in results if result.method == method and result.methods_text]
        texts = Counter(result.methods_text for result in own)
        for text, _ in texts.most_common(1):
            response = next(result.response for result in own if result.methods_text == text)
            paragraphs.append((text, response if len(texts) > 1 else ""))
    return paragraphs


def _flattened(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in settings.items():
        if isinstance(value, dict) and len(value) <= _MOST_LISTED_SETTINGS:
            yield from _flattened(value, f"{prefix}{key}.")
        elif value not in (None, []):
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            yield prefix + key, shorten(text, 400)


def _versions(contents: Contents) -> dict[str, str]:
    groups = {"Report": versions(contents.source)}
    for result in (files.result for files in contents.results):
        groups.setdefault(result.method, {}).update(result.details.get("versions", {}))
    return {
        owner: ", ".join(f"{package} {version}" for package, version in packages.items())
        for owner, packages in groups.items()
        if packages
    }
