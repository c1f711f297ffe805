"""The manual's examples work, and its links lead somewhere."""

import ast
import re
import shlex
import shutil
import textwrap
from importlib.util import find_spec

import numpy as np
import pytest
from lab import ROOT

from vitalfew.api.keywords import keyword_sections
from vitalfew.cli.arguments import build_parser
from vitalfew.study.load import parse_study, read_study_file

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("config/*.md"), *ROOT.glob("docs/**/*.md")]
NAMES = sorted(str(page.relative_to(ROOT)) for page in PAGES)
WORKED_EXAMPLE = "docs/gri.md"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)


def prose(path):
    return re.sub(r"```.*?```", "", path.read_text(), flags=re.S)


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", NAMES)
def test_every_link_resolves(page):
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(ROOT / page)):
        file, _, anchor = link.partition("#")
        target = (ROOT / page).parent / file if file else ROOT / page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def test_the_worked_example_gives_the_reactions_that_it_shows(tmp_path, monkeypatch, capsys):
    pytest.importorskip("cantera", reason="needs Cantera")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(WORKED_EXAMPLE, "python")), {"__name__": "__main__"})
    printed, shown = capsys.readouterr().out, "".join(blocks(WORKED_EXAMPLE, "text"))
    ours, pages = (
        {name: float(total) for name, total in re.findall(r"^  (.*<=>.*?) +([\d.]+)%", text, re.M)}
        for text in (printed, shown)
    )
    leading = dict(list(pages.items())[:7])
    assert len(leading) == 7
    assert {name: ours[name] for name in leading} == pytest.approx(leading, abs=2.5)
    assert float(re.findall(r"R2: (.*)", printed)[0]) > 0.95


@pytest.mark.parametrize(
    "page", [name for name in NAMES if blocks(name, "python") and name != WORKED_EXAMPLE]
)
def test_python_examples_run_and_give_the_lists_in_their_comments(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X = np.random.default_rng(0).random((40, 5))  # for the pages that assume some data
    scope = {"__name__": "__main__", "X": X, "y": X[:, 0] + X[:, 1] ** 2}
    for block in blocks(page, "python"):
        if "SNAKEFILE" in block:  # tests/workflow/test_extending.py runs a module
            continue
        exec(block, scope)
        for code, shown in re.findall(r"^(?:print\()?(\w+\.\w+\(\))\)?  # (\[.*\])$", block, re.M):
            assert list(eval(code, scope)) == ast.literal_eval(shown)


@pytest.mark.parametrize("page", [name for name in NAMES if blocks(name, "yaml")])
def test_yaml_examples_are_parts_of_valid_studies(page, tmp_path):
    shutil.copytree(ROOT / "docs" / "lake", tmp_path, dirs_exist_ok=True)
    (tmp_path / "inputs.csv").write_text(blocks("docs/inputs.md", "csv")[0])
    rest = read_study_file(tmp_path / "study.yaml") | {"simulator": {"manual": True}}
    for block in blocks(page, "yaml"):
        (tmp_path / "study.yaml").write_text(textwrap.dedent(block))
        written = read_study_file(tmp_path / "study.yaml")
        assert parse_study(written if "table" in written else rest | written, tmp_path)


def test_commands_use_only_flags_and_modules_that_exist():
    from snakemake.cli import get_argument_parser

    text = "\n".join(block for page in NAMES for block in blocks(page, "(?:sh)?"))
    ours, snakemakes = build_parser(), get_argument_parser()
    commands = re.findall(r"(?:^|&& )(?:\$ |uv run )?vitalfew ([^&\n]*)", text, re.M)
    assert len(commands) > 10
    for command in commands:
        _, passed_on = ours.parse_known_args(shlex.split(command, comments=True))
        snakemakes.parse_args(passed_on)
    modules = set(re.findall(r"python -m ([\w.]+)", text))
    assert [module for module in modules if not find_spec(module)] == []


def test_the_reference_names_every_keyword():
    page = (ROOT / "docs" / "python.md").read_text()
    assert [name for name in keyword_sections() if f"`{name}`" not in page] == []
