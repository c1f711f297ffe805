import json
import os
import re

import numpy as np
import pandas as pd
import pytest
from lab import ROOT, SMALL_CHANG_LEE, SNAKEMAKE, Lab, require_r, run, selected, vitalfew

STAGES = [
    "first_design",
    "simulate",
    "bart_run",
    "aggregate",
    "alm_round",
    "sens",
    "inert",
    "stopping_rules",
]


def small_study(folder, package):
    lab = Lab(folder, budget=34, runs_per_job=15)
    lab.study |= {"methods": ["chang-lee", "cp-bootstrap"], "effort": "quick"}
    lab.study["chang_lee"] = SMALL_CHANG_LEE | {"bart_package": package}
    lab.study["cp_bootstrap"] = {"inputs_from": "chang-lee"}
    return lab


@pytest.mark.parametrize("package", ["BayesTree", "dbarts"])
def test_every_stage_gives_identical_tables_on_one_core_and_on_two(tmp_path, package):
    require_r(package, "tgp")
    one, two = (small_study(tmp_path / name, package) for name in ("one", "two"))
    one.run("--cores", "1")
    two.run("--cores", "2")
    tables = [file.relative_to(one.out) for file in one.out.glob("tables/*.csv")]
    assert sum("ranks" in str(table) for table in tables) == 2
    for table in ["runs.csv", "selection.csv", *tables]:
        assert one.table(table) == two.table(table)
    assert selected(one.out, "chang-lee") == {"a", "b"}
    assert one.runs["round"].tolist() == [0] * 30 + [1, 1, 2, 2]
    summary = one.table("summary.json")
    assert all(text in summary for text in ['"effort": "quick"', package, "rule 2 before ALM"])


def test_an_awkward_table_with_more_inputs_than_rows(tmp_path):
    require_r("dbarts", "tgp")
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.random((30, 40))).add_prefix("$x ")
    frame["<b>level</b>"] = rng.choice(["low", "high"], 30)
    frame["y"] = (frame["<b>level</b>"] == "low") * 1
    frame["flat"] = 192.53
    frame.iloc[:20, 0] = np.nan
    frame.to_csv(tmp_path / "t.csv", index=False)
    study = {"table": {"path": "t.csv", "responses": ["y", "flat"]}, "methods": "chang-lee"}
    study |= {
        "effort": "quick",
        "chang_lee": SMALL_CHANG_LEE | {"bart_package": "dbarts", "rule": 2},
    }
    (tmp_path / "study.yaml").write_text(json.dumps(study))
    assert "constant response" in vitalfew("run", "study.yaml", cwd=tmp_path)
    assert selected(tmp_path / "results") == {"<b>level</b>"}


def test_inert_columns_are_not_selected_where_the_screen_keeps_them_all(tmp_path):
    require_r("dbarts", "tgp")
    frame = pd.DataFrame(np.random.default_rng(0).random((100, 8)), columns=list("abcdefgh"))
    frame["y"] = 10 * np.sin(np.pi * frame["a"] * frame["b"]) + 10 * frame["d"]
    frame.to_csv(tmp_path / "t.csv", index=False)
    flags = ["--method", "chang-lee", "--effort", "quick", "--bart-package", "dbarts"]
    vitalfew("screen", "t.csv", "--response", "y", *flags, cwd=tmp_path)
    assert selected(tmp_path / "results") == {"a", "b", "d"}


def test_named_inputs_and_the_summary_of_a_series(tmp_path):
    require_r("dbarts", "tgp")
    lab = small_study(tmp_path, "dbarts")
    lab.write_model('out = {"flow": [out["y"], 2 * out["y"], -9]}')
    lab.study["chang_lee"] |= {"keep_inputs": ["a", "B"], "alm_rounds": 1, "rule": 2}
    assert "Did you mean 'b'?" in lab.refusal()
    assert lab.calls == []

    lab.study["chang_lee"]["keep_inputs"] = ["a", "b", "d"]
    assert "chang-lee cannot analyse a series (flow)" in lab.refusal()
    lab.study["summaries"] = ["max"]
    lab.run()
    assert len(lab.calls) == 34
    for method in lab.study["methods"]:
        assert selected(lab.out, method, "flow (max)") >= {"a", "b"}
    notes = pd.read_csv(lab.out / "selection.csv").query("input == 'c'")["note"].tolist()
    assert notes == ["not in chang_lee.keep_inputs", "left out: not kept by chang-lee"]


def test_a_missing_r_is_reported_before_any_run(tmp_path):
    lab = small_study(tmp_path, "dbarts")
    message = lab.refusal(env=os.environ | {"R_HOME": str(tmp_path / "nowhere")})
    assert "needs R and rpy2" in message
    assert "--sdm conda" in message
    assert lab.calls == []


def test_a_dag_of_300_rounds_shows_every_stage(tmp_path):
    study = ["--configfile", ROOT / "config" / "chang-lee.yaml"]
    rounds = ["--config", "chang_lee={alm_rounds: 300}"]
    printed = run([*SNAKEMAKE, "-s", ROOT / "Snakefile", "-n", *study, *rounds], cwd=tmp_path)
    jobs = dict(re.findall(r"^(\w+) +(\d+)$", printed, re.MULTILINE))
    assert [int(jobs[stage]) for stage in STAGES] == [1, 301, 10, 1, 300, 20, 60, 2]
