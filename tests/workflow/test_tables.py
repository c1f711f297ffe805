import json
import os

import numpy as np
import pandas as pd
import pytest
from lab import ROOT, SNAKEMAKE, refusal, run, selected, vitalfew

from vitalfew.result import SELECTION_COLUMNS


@pytest.fixture
def table(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.random((60, 6)), columns=["a b", "$x_1", "température", "d", "e", "f"])
    frame["Yield"] = 4 * frame["a b"] + 3 * frame["$x_1"] + rng.normal(0, 0.1, 60)
    frame["cost"] = 5 * frame["température"] + rng.normal(0, 0.1, 60)
    frame.to_csv(tmp_path / "my table.csv", sep=";", decimal=",")
    return tmp_path / "my table.csv"


def test_screen_says_what_it_read_and_answers_for_each_response(table, tmp_path):
    flags = ["--response", "yield", "--response", "cost", "--exclude", "e", "f", "--seed", "0"]
    printed = vitalfew("screen", *flags, "--exclude", "d", table.name, cwd=tmp_path)
    out = tmp_path / "results"
    assert printed.index("60 rows") < printed.index((out / "answer.txt").read_text().strip())
    assert "Building DAG" not in printed
    assert "Building DAG" in (out / "logs" / "snakemake.log").read_text()
    assert selected(out, response="Yield") == {"a b", "$x_1"}
    assert selected(out, response="cost") == {"température"}
    assert list(pd.read_csv(out / "selection.csv")) == SELECTION_COLUMNS
    summary = json.loads((out / "summary.json").read_text())
    assert summary["seed"] == 0
    assert [each["details"]["false_alarm_rate"] for each in summary["results"]] == [0.025] * 2
    assert "snakemake" in summary["versions"]
    assert "scipy" in summary["results"][0]["details"]["versions"]


def test_a_table_replaced_by_an_older_file_is_read_again(table, tmp_path):
    older = table.read_text().replace("Yield;cost", "cost;Yield")
    flags = ["screen", table, "--response", "cost", "--method", "cp-bootstrap"]
    vitalfew(*flags, cwd=tmp_path)
    assert "a b" not in selected(tmp_path / "results")
    table.write_text(older)
    os.utime(table, (0, 1e9))
    vitalfew(*flags, cwd=tmp_path)
    assert "a b" in selected(tmp_path / "results")


def test_many_responses_are_shared_out_and_keep_their_order(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.random((40, 6))).add_prefix("x")
    responses = {f"y{j}": frame[f"x{j}"] + rng.normal(0, 0.05, 40) for j in reversed(range(6))}
    frame.assign(**responses).to_csv(tmp_path / "t.csv")
    study = {"table": {"path": "t.csv", "responses": list(responses)}}
    study |= {"methods": ["cp-bootstrap", "gp"], "cp_bootstrap": {"inputs_from": "gp"}}
    (tmp_path / "study.yaml").write_text(json.dumps(study))
    vitalfew("run", "study.yaml", cwd=tmp_path)
    assert len(list(tmp_path.glob("results/logs/gp_screen/*"))) == 2
    picks = pd.read_csv(tmp_path / "results" / "selection.csv").query("selected")
    assert picks["response"].tolist() == list(responses) * 2
    assert (picks["input"].str[1] == picks["response"].str[1]).all()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--response", "yeild"], "Did you mean 'Yield'"),
        (["--response", "cost", "--corse", "2"], "unrecognized arguments: --corse"),
        (["--response", "cost", "--seed", "-1"], "seed"),
        ([], "Name a response"),
    ],
)
def test_a_mistake_gets_a_short_message(table, tmp_path, flags, message):
    printed = refusal("screen", table, *flags, cwd=tmp_path)
    assert message in printed
    assert len(printed.splitlines()) <= 3


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "t.csv").open("wb") as file:
        file.truncate(10**12)  # sparse
    assert "past the limit" in refusal("screen", "t.csv", "--response", "y", cwd=tmp_path)


def test_a_failed_job_shows_its_cause(tmp_path):
    pd.DataFrame(np.random.default_rng(0).random((30, 41))).add_prefix("x").to_csv(
        tmp_path / "t.csv"
    )
    printed = refusal(
        "screen", "t.csv", "--response", "x0", "--method", "cp-bootstrap", cwd=tmp_path
    )
    assert "more rows than factors" in printed
    assert "Error in rule" not in printed


def test_a_table_that_cp_bootstrap_cannot_take_still_gets_the_other_answer(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).random((30, 40))).add_prefix("x")
    frame.assign(y=frame["x3"] ** 2).to_csv(tmp_path / "t.csv")
    flags = ["--response", "y", "--method", "gp", "cp-bootstrap"]
    printed = vitalfew("screen", "t.csv", *flags, cwd=tmp_path)
    assert "more rows than factors" in printed
    assert selected(tmp_path / "results", "gp") == {"x3"}
    rows = pd.read_csv(tmp_path / "results" / "selection.csv").query("method == 'cp-bootstrap'")
    assert len(rows) and rows["rank"].isna().all()


@pytest.mark.parametrize(
    ("flag", "shown"), [("-n", "gp_screen"), ("--dag", "digraph"), ("--list-rules", "gp_screen")]
)
def test_looking_at_the_workflow_writes_no_output(table, tmp_path, flag, shown):
    (tmp_path / "s.yaml").write_text("table: {path: my table.csv, responses: [cost]}")
    snakemake = [*SNAKEMAKE, "-s", ROOT / "Snakefile", "--configfile", "s.yaml", flag]
    assert shown in run(snakemake, cwd=tmp_path)
    assert not (tmp_path / "results").exists()


def test_a_gpu_is_requested_and_its_absence_is_a_clear_error(table, tmp_path):
    study = {"table": {"path": table.name, "responses": "cost"}, "methods": "cp-bootstrap"}
    (tmp_path / "study.yaml").write_text(json.dumps(study | {"cp_bootstrap": {"device": "gpu"}}))
    job = vitalfew("run", "study.yaml", "-n", "-v", cwd=tmp_path).split("rule cp_bootstrap_gpu:")[1]
    assert "gpu=1" in job.split("\n\n")[0]
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    assert "device" in refusal("run", "study.yaml", cwd=tmp_path, env=hidden)


def test_cp_bootstrap_on_chengs_data(shared_data, tmp_path):
    flags = ["--response", "BodyFat", "--method", "cp-bootstrap", "--out", tmp_path]
    vitalfew("screen", shared_data / "bodyfat.csv", *flags)
    assert selected(tmp_path) == {"Density", "Abdomen"}


def test_bare_snakemake_runs_the_demo_and_makes_its_own_report(tmp_path):
    snakemake = [*SNAKEMAKE, "--snakefile", ROOT / "Snakefile", "--cores", "2"]
    printed = run(snakemake, cwd=tmp_path)
    assert (tmp_path / "results" / "answer.txt").read_text().strip() in printed
    assert selected(tmp_path / "results") == {f"x{j}" for j in (1, 6, 9, 10, 43, 88, 89)}
    run([*snakemake, "--report", "snakemake.html"], cwd=tmp_path)
    assert "explains how to read it" in (tmp_path / "snakemake.html").read_text()


def test_the_demo_does_not_leak_into_a_users_study(table, tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "s.yaml").write_text("table: {path: ../my table.csv, responses: [cost]}")
    snakemake = [*SNAKEMAKE, "-s", ROOT / "Snakefile", "-n", "--configfile", "sub/s.yaml"]
    assert "rule gp_screen" in run(snakemake, cwd=tmp_path)
    (tmp_path / "sub" / "s.yaml").write_text("tabel: {path: ../my table.csv}")
    assert "Did you mean 'table'" in run(snakemake, cwd=tmp_path, succeeds=False)
