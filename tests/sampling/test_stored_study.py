"""A study that version 0.2.0 stored goes on under this policy."""

import shutil
from pathlib import Path

import pytest

import vitalfew
from vitalfew.study.load import read_study_file

STORED = Path(__file__).parents[1] / "runs" / "written_by_0.2.0"


@pytest.mark.parametrize("is_finished", [True, False])
def test_it_keeps_its_runs_and_ends_with_a_bound(tmp_path, monkeypatch, is_finished):
    folder = shutil.copytree(STORED, tmp_path / "study")
    monkeypatch.chdir(folder)
    (folder / "runs.csv").unlink()
    if not is_finished:
        shutil.rmtree(folder / "store/1/runs/gp-2")
        (folder / "store/1/batches/gp-2.jsonl").unlink()
    kept = {file: file.read_bytes() for file in folder.glob("store/1/runs/*/*")}

    inputs = read_study_file(folder / "study.yaml")["inputs"]
    study = vitalfew.run("model.py:model", inputs, budget=70, seed=1, out=folder)

    assert {file: file.read_bytes() for file in kept} == kept
    assert len(kept) < len(study.runs) <= 70
    assert set(study.selected()) == {"a", "b", "d", "kind"}
    check = study.summary["results"][0]["details"]["check"]
    assert (check["verdict"], check["source"], check["looks"]) == ("passed", "pairs", 1)
