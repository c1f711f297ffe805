"""A simulator in an environment of its own: real environment modules, and a real conda."""

import json
import shutil

import pytest
from lab import Lab
from runs.modules import module_environment


def stored_responses(lab):
    return [json.loads(file.read_text())["responses"] for file in lab.out.glob("store/*/runs/*/*")]


def test_the_model_runs_only_once_its_modules_are_loaded(tmp_path):
    body = 'out["y"] += float(os.environ.get("SOLVER_VERSION", 0))'
    lab = Lab(tmp_path, body, envmodules=["solver/3", "solver/200"], runs_per_job=12)
    options = {"env": module_environment(tmp_path)}
    message = lab.refusal("--sdm", "env-modules", **options)
    assert "`module load solver/3 solver/200` failed" in message
    assert "Unable to locate a modulefile for 'solver/3'" in message
    assert lab.calls == stored_responses(lab) == []

    lab.simulator["envmodules"] = ["solver/200"]
    lab.run("--sdm", "env-modules", "--until", "simulate", **options)
    assert [response["y"] > 100 for response in stored_responses(lab)] == [True] * 12


def test_a_function_runs_in_its_own_conda_environment(tmp_path):
    if not shutil.which("conda"):
        pytest.skip("needs conda")
    lab = Lab(tmp_path, python="own.py:f", conda="own.yaml", runs_per_job=12)
    (tmp_path / "own.yaml").write_text("{channels: [conda-forge], dependencies: [python =3.10]}")
    (tmp_path / "own.py").write_text(
        "import sys\ndef f(a, b, **others): return {'y': a + b, 'python': sys.version_info.minor}"
    )
    lab.run("--sdm", "conda", "--conda-prefix", tmp_path / "envs", "--until", "simulate")
    assert [response["python"] for response in stored_responses(lab)] == [10] * 12
