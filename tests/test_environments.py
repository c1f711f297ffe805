"""Each rule's conda environment holds what its script imports at the start."""

import ast
import re
import sys
from functools import cache

import pytest
import yaml
from lab import ROOT

PACKAGE_OF = {"matplotlib": "matplotlib-base", "sklearn": "scikit-learn", "yaml": "pyyaml"}
COMES_WITH = {"PIL": "matplotlib-base", "markupsafe": "jinja2", "pydantic_core": "pydantic"}
RULES = "".join(file.read_text() for file in sorted(ROOT.glob("workflow/rules/*.smk")))
# A rule names its environment before its script.
USES = set(
    re.findall(r'environment\((?:"([\w-]+)")?(?:(?!conda:).)*?script\(\s*"(\w+)"', RULES, re.S)
)


@cache
def libraries_of(file):
    found = set()
    for node in ast.parse(file.read_text()).body:
        modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        if isinstance(node, ast.ImportFrom):
            modules = [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
        for top, *inner in (module.split(".") for module in modules):
            source = ROOT.joinpath("src", top, *inner).with_suffix(".py")
            if source.exists():
                found |= libraries_of(source)
            elif top not in {"vitalfew", *sys.stdlib_module_names}:
                found.add((PACKAGE_OF | COMES_WITH).get(top, top.lower()))
    return found


def packages_of(environment):
    entries = yaml.safe_load((ROOT / "envs" / f"{environment}.yaml").read_text())["dependencies"]
    lines = [entry for entry in entries if isinstance(entry, str)]
    lines += [line for entry in entries if isinstance(entry, dict) for line in entry["pip"]]
    return {re.match(r"[\w.-]+", line)[0] for line in lines}


@pytest.mark.parametrize(("environment", "script"), sorted(USES))
def test_an_environment_holds_its_scripts_imports(environment, script):
    needed = libraries_of(ROOT / "scripts" / f"{script}.py") | {"pydantic"}
    assert needed <= packages_of(environment or "simulate")


@pytest.mark.parametrize("module", ["runs/export.py", "plots/draw.py"])
def test_the_reports_environment_holds_what_it_imports_later(module):
    assert libraries_of(ROOT / "src" / "vitalfew" / module) <= packages_of("report")


def test_every_script_is_covered():
    assert {script for _, script in USES} == {file.stem for file in ROOT.glob("scripts/*.py")}
