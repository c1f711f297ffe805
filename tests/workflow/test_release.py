"""The package as it is installed, away from the checkout."""

import json
import os
import re
import shutil
import sys

import pandas as pd
import pytest
from lab import ROOT, SMALL_CHANG_LEE, SNAKEMAKE, run, selected

TABLE = "a,b,c,y\n" + "".join(
    f"{i % 7},{i % 5},{i % 3},{i % 7 * 2 + i % 11 / 50}\n" for i in range(40)
)
CLEAN = os.environ | {"PYTHONPATH": ""}


def wheel(folder):
    run(["uv", "build", "--wheel", "--out-dir", folder, ROOT])
    return next(folder.glob("*.whl"))


def git_url(folder):
    """Of the files as they are now, committed or not."""
    repository = folder / "repository"
    shutil.copytree(ROOT, repository, ignore=shutil.ignore_patterns(".*", "results"))
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in (["init"], ["add", "."], ["commit", "--message", "Release"]):
        run([*git, *command])
    return f"git+{repository.as_uri()}"


def install(package, python, folder):
    """The command, in an environment of its own."""
    if not (shutil.which("uv") and shutil.which(python)):
        pytest.skip(f"needs uv and {python}")
    run(["uv", "venv", "--python", shutil.which(python), folder / "env"])
    pip = ["uv", "pip", "install", "--python", folder / "env", "-c", ROOT / "constraints.txt"]
    run([*pip, package(folder)], cwd=folder)
    return folder / "env" / "bin" / "vitalfew"


@pytest.mark.parametrize(("package", "python"), [(wheel, "python3.11"), (git_url, "python3.13")])
def test_an_installed_copy_runs_the_demo_and_a_table(tmp_path, package, python):
    command = install(package, python, tmp_path)
    assert "7 of the 100 inputs" in run([command, "demo"], cwd=tmp_path, env=CLEAN)
    assert str(ROOT) not in (tmp_path / "results" / "logs" / "snakemake.log").read_text()
    (tmp_path / "t.csv").write_text(TABLE)
    run([command, "screen", "t.csv", "--response", "y", "--out", "table"], cwd=tmp_path, env=CLEAN)
    assert selected(tmp_path / "table") == {"a"}


def test_the_wheel_runs_the_papers_study_through_conda(tmp_path):
    if not (shutil.which("conda") and os.environ.get("CRAN_URL")):
        pytest.skip("needs conda, and CRAN_URL set to a CRAN mirror")
    command = [install(wheel, sys.executable, tmp_path), "run", ROOT / "config" / "chang-lee.yaml"]
    options = SMALL_CHANG_LEE | {"bart_package": "dbarts", "keep": 3, "sens_rows": 60}
    overrides = ["--config", "effort=quick", f"chang_lee={json.dumps(options)}"]
    run([*command, "--sdm", "conda", *overrides], cwd=tmp_path, env=CLEAN)
    out = tmp_path / "results"
    assert "Activating conda environment" in (out / "logs" / "snakemake.log").read_text()
    assert len(pd.read_csv(out / "runs.csv")) == 154
    notes = pd.read_csv(out / "selection.csv").query("method == 'chang-lee'").set_index("input")
    assert "discarded" not in notes.loc["x6", "note"]
    assert notes["note"].str.contains("discarded").sum() == 96


def test_the_documented_module(tmp_path):
    blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / "first-steps.md").read_text(), re.S
    )
    (tmp_path / "Snakefile").write_text(blocks[1])
    (tmp_path / "runs.csv").write_text(TABLE.replace(",y", ",yield"))
    run([*SNAKEMAKE, "--cores", "1"], cwd=tmp_path)
    assert selected(tmp_path / "screening") == {"a"}
    assert "['x3' 'x7']" in run([sys.executable, "-c", blocks[0]])


def test_every_rule_names_an_environment_that_exists():
    rules = "".join(file.read_text() for file in ROOT.glob("workflow/rules/*.smk"))
    named = set(re.findall(r'environment\("([\w-]+)"', rules)) | {"bart-dbarts", "alm-dbarts"}
    assert named == {file.stem for file in ROOT.glob("envs/*.yaml")}
