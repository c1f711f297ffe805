"""The package as it is installed, away from the checkout."""

import json
import os
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from lab import ONE_BATCH, ROOT, SMALL_CHANG_LEE, run, selected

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
    if not shutil.which("uv"):
        pytest.skip("needs uv")
    # uv checks that the program runs, which a pyenv shim of that name may not.
    found = subprocess.run(["uv", "python", "find", "--no-project", python], capture_output=True)
    if found.returncode:
        pytest.skip(f"needs Python {python}, as from `uv python install`")
    run(["uv", "venv", "--python", os.fsdecode(found.stdout.strip()), folder / "env"])
    pip = ["uv", "pip", "install", "--python", folder / "env", "-c", ROOT / "constraints.txt"]
    run([*pip, package(folder)], cwd=folder)
    return folder / "env" / "bin" / "vitalfew"


def test_a_wheel_runs_the_demo(tmp_path):
    run([install(wheel, "3.15", tmp_path), "demo", *ONE_BATCH], cwd=tmp_path, env=CLEAN)
    assert selected(tmp_path / "results") == {f"x{j}" for j in (1, 6, 9, 10, 43, 88, 89)}
    assert str(ROOT) not in (tmp_path / "results" / "logs" / "snakemake.log").read_text()


def test_a_copy_from_a_git_url_screens_a_table(tmp_path):
    (tmp_path / "t.csv").write_text(TABLE)
    command = install(git_url, "3.14", tmp_path)
    run([command, "screen", "t.csv", "--response", "y"], cwd=tmp_path, env=CLEAN)
    assert selected(tmp_path / "results") == {"a"}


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


def test_every_rule_names_an_environment_that_exists():
    rules = "".join(file.read_text() for file in ROOT.glob("workflow/rules/*.smk"))
    named = set(re.findall(r'environment\("([\w-]+)"', rules)) | {"bart-dbarts", "alm-dbarts"}
    assert named == {file.stem for file in ROOT.glob("envs/*.yaml")}
