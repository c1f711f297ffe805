import json
import sys

import numpy as np
import pandas as pd
import pytest
from lab import vitalfew as command
from matplotlib.figure import Figure

import vitalfew

INPUTS = {name: [0, 1] for name in "abcd"}
SMALL = {"budget": 30, "max_rounds": 3}
MODEL_FILE = "def model(x):\n    return 4 * x['a'] + 3 * x['b']\n"


def linear(x):
    """a has 16/25 of the variance, and b the rest."""
    return 4 * x["a"] + 3 * x["b"]


@pytest.fixture(scope="module")
def study():
    return vitalfew.run(linear, INPUTS, **SMALL)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    out = tmp_path_factory.mktemp("saved")
    vitalfew.run(linear, INPUTS, **SMALL, out=out)
    return out


def test_a_study_finds_the_known_indices(study):
    assert study.selected() == ["a", "b"]
    total = study.selection.set_index("input")["total"]
    assert total[["a", "b"]].tolist() == pytest.approx([0.64, 0.36], abs=0.03)
    assert 0 < len(study.runs) <= 30
    assert study.runs["y"].tolist() == linear(study.runs).tolist()
    assert study.summary["results"][0]["selected"] == ["a", "b"]


def test_without_a_folder_it_leaves_no_file_and_still_plots_and_reports(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    study = vitalfew.run(lambda a, b, c, d: a, INPUTS, budget=20)
    assert isinstance(study.plot("main_effects"), Figure)
    study.report("page.html")
    assert [file.name for file in tmp_path.iterdir()] == ["page.html"]
    assert "<img" in (tmp_path / "page.html").read_text()


def test_a_loaded_study_equals_the_one_that_ran(study, saved):
    loaded = vitalfew.load(saved)
    pd.testing.assert_frame_equal(loaded.selection, study.selection)
    pd.testing.assert_frame_equal(loaded.runs, study.runs)
    assert loaded.summary == json.loads((saved / "summary.json").read_text())
    assert loaded.summary["results"] == study.summary["results"]
    assert repr(loaded) == (saved / "answer.txt").read_text()


def test_the_emulator_predicts_the_model(study):
    X = pd.DataFrame(np.random.default_rng(0).random((20, 4)), columns=list("dcba"))
    mean, sd = study.emulator("y").predict(X, return_std=True)
    assert mean == pytest.approx(linear(X).to_numpy(), abs=0.05)
    assert (sd < 0.1).all()


def test_the_library_and_the_command_give_one_answer_and_share_their_runs(
    study, tmp_path, monkeypatch
):
    log = tmp_path / "calls.txt"
    counted = MODEL_FILE.replace(":\n", f":\n    print(file=open({str(log)!r}, 'a'))\n")
    (tmp_path / "shared_model.py").write_text(counted)
    simulator = {"python": "shared_model.py:model", "budget": 30}
    file, out = tmp_path / "study.yaml", tmp_path / "out"
    options = {"seed": 0, "inputs": INPUTS, "gp": {"max_rounds": 3}}
    file.write_text(json.dumps(options | {"simulator": simulator}))
    command("run", file, "--out", out)
    by_command, calls = vitalfew.load(out), log.read_text()
    pd.testing.assert_frame_equal(by_command.runs, study.runs, check_exact=True)
    pd.testing.assert_frame_equal(by_command.selection, study.selection, check_exact=True)

    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "shared_model", raising=False)
    from shared_model import model

    pd.testing.assert_frame_equal(vitalfew.run(model, INPUTS, **SMALL, out=out).runs, study.runs)
    assert log.read_text() == calls


def test_an_interrupted_study_resumes_and_a_changed_model_starts_afresh(study, tmp_path, caplog):
    calls, weights = [], {"a": 4}

    def model(x):
        calls.append(x)
        if len(calls) == 6:
            raise KeyboardInterrupt
        return weights["a"] * x["a"] + 3 * x["b"]

    with pytest.raises(KeyboardInterrupt):
        vitalfew.run(model, INPUTS, **SMALL, out=tmp_path)
    with pytest.raises(vitalfew.UserError, match="no finished study"):
        vitalfew.load(tmp_path)
    resumed = vitalfew.run(model, INPUTS, **SMALL, out=tmp_path)
    pd.testing.assert_frame_equal(resumed.runs, study.runs)
    assert len(calls) == len(study.runs) + 1

    weights["a"] = 0
    assert vitalfew.run(model, INPUTS, **SMALL, out=tmp_path).selected() == ["b"]
    assert "weights" in caplog.text


def test_failed_runs_are_made_again_on_request(tmp_path):
    fault = tmp_path / "fault"
    fault.touch()

    def model(x):
        return np.nan if x["c"] > 0.8 and fault.exists() else linear(x)

    arguments = {"inputs": INPUTS, "budget": 20, "max_rounds": 1, "out": tmp_path / "out"}
    failed = vitalfew.run(model, **arguments).runs.query("status == 'failed'")
    fault.unlink()
    again = vitalfew.run(model, **arguments, retry_failed=True).runs.query("attempt == 2")
    assert len(failed) and again["a"].tolist() == failed["a"].tolist()
    assert set(again["status"]) == {"ok"}


def test_a_salib_problem_a_vectorised_model_and_a_constraint(capsys):
    problem = {"num_vars": 3, "names": ["low", "high", "z"], "bounds": [[0, 1]] * 3}
    options = {"as_array": True, "vectorised": True, "constraints": ["low < high"]}
    study = vitalfew.run(lambda X: X[:, 2], problem, budget=25, progress=True, **options)
    assert study.selected() == ["z"]
    assert (study.runs["low"] < study.runs["high"]).all()
    assert f"{len(study.runs)}/25" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (linear, {"vectorized": True}, "Did you mean 'vectorised'"),
        (linear, {"budget": 3}, "too small"),
        (linear, {"tolerance": 2}, "tolerance"),
        (3, {}, "must be a function"),
        (lambda x: 1 / 0, {}, "ZeroDivisionError"),
    ],
)
def test_a_mistake_is_named(model, options, message):
    with pytest.raises(vitalfew.UserError, match=message):
        vitalfew.run(model, INPUTS, **options)


def test_an_unknown_response_or_figure_is_named(study):
    with pytest.raises(vitalfew.UserError, match="no response 'z'"):
        study.emulator("z")
    with pytest.raises(vitalfew.UserError, match="main_effects"):
        study.plot("main effect")
