"""The package as it is installed, away from the checkout."""

import os
import re
import shutil
import sys

import pytest
from lab import ROOT, SNAKEMAKE, run, selected

TABLE = "a,b,c,y\n" + "".join(
    f"{i % 7},{i % 5},{i % 3},{i % 7 * 2 + i % 11 / 50}\n" for i in range(40)
)


def test_the_wheel_runs_the_demo_and_a_table(tmp_path):
    if not shutil.which("uv"):
        pytest.skip("needs uv")
    run(["uv", "build", "--wheel", "--out-dir", tmp_path, ROOT])
    run(["uv", "venv", "--python", sys.executable, tmp_path / "env"])
    (wheel,) = tmp_path.glob("*.whl")
    run(
        [
            "uv",
            "pip",
            "install",
            "--python",
            tmp_path / "env",
            "-c",
            ROOT / "constraints.txt",
            wheel,
        ]
    )
    command, clean = tmp_path / "env" / "bin" / "vitalfew", os.environ | {"PYTHONPATH": ""}

    assert "7 of the 100 inputs" in run([command, "demo"], cwd=tmp_path, env=clean)
    assert str(ROOT) not in (tmp_path / "results" / "logs" / "snakemake.log").read_text()
    (tmp_path / "t.csv").write_text(TABLE)
    run([command, "screen", "t.csv", "--response", "y", "--out", "table"], cwd=tmp_path, env=clean)
    assert selected(tmp_path / "table") == {"a"}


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
