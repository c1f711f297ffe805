"""Users' own simulators, through the real command."""

import json
import shutil

import pandas as pd
import pytest
from lab import ONE_BATCH, ROOT, Lab, refusal, run, selected, vitalfew


def test_init_writes_a_study_that_works(tmp_path):
    vitalfew("init", "my study", cwd=tmp_path)
    vitalfew("run", "my study/study.yaml", *ONE_BATCH, cwd=tmp_path)
    found = selected(tmp_path / "results")
    assert {"well_radius", "upper_head", "lower_head", "well_length"} <= found
    assert not {"air_temperature", "air_pressure", "wind_speed", "humidity"} & found
    made = len(pd.read_csv(tmp_path / "results" / "runs.csv"))
    assert made <= 100
    assert f"{made} done, 0 failed, 0 left.\nFinished" in vitalfew("status", cwd=tmp_path)
    assert "already holds" in refusal("init", "my study", cwd=tmp_path)


def test_a_fortran_model_needs_no_wrapper(tmp_path):
    if not shutil.which("gfortran"):
        pytest.skip("needs gfortran")
    study = shutil.copytree(ROOT / "docs" / "lake", tmp_path / "lake")
    run(["gfortran", "-o", "lake", "lake.f90"], cwd=study)
    vitalfew("run", "study.yaml", *ONE_BATCH, cwd=study)
    assert {"load", "flushing"} <= selected(study / "results", response="phosphorus")
    assert {"load", "grazing"} <= selected(study / "results", response="algae")
    assert "print_every" not in selected(study / "results")


def test_awkward_paths_types_and_several_responses(tmp_path):
    body = """
        assert type(x["n"]) is int and x["=mode"] in ("slow", "a b") and x["fixed"] == 7
        assert Path.cwd() == Path(sys.argv[1]).parent and sys.argv[3] == os.environ["VITALFEW_SEED"]
        out["<b>z</b>"] = 9 * (x["=mode"] == "slow") + int(sys.argv[3]) % 100 / 1e4
    """
    lab = Lab(tmp_path / 'it\'s a "$HOME" {x} é', body, budget=24, runs_per_job=12)
    lab.simulator["command"] = 'python "{study}/model.py" {input} {output} {seed}'
    lab.study["inputs"] |= {
        "n": {"distribution": "integer", "lower": 1, "upper": 9},
        "=mode": {"levels": ["slow", "a b"]},
        "fixed": [7, 7],
    }
    lab.run()
    assert (lab.runs["status"] == "ok").all()
    assert lab.runs["seed"].is_unique
    assert {"a", "b"} <= selected(lab.out, response="y")
    assert "'=mode" in selected(lab.out, response="<b>z</b>")


def test_a_function_is_loaded_once_for_each_core_and_its_series_is_studied(tmp_path):
    lab = Lab(tmp_path, python="lake.py:f", budget=30, runs_per_job=None)
    lab.study["summaries"] = ["mean"]
    (tmp_path / "lake.py").write_text(
        "open(__file__ + '.loads', 'a').write('x')\n"
        "def f(a, b, **others):\n"
        "    return {'time': [0, 6, 12], 'level': [a, a + b + a * b / 9, 3 * b]}"
    )
    lab.run("--cores", "2")
    assert len((tmp_path / "lake.py.loads").read_text()) <= 2
    assert lab.runs["level[12]"].tolist() == pytest.approx(3 * lab.runs["b"])
    assert {"a", "b"} <= selected(lab.out)


def test_the_next_study_takes_reduced_inputs_and_existing_runs(tmp_path):
    body = 'if x["c"] > 0.45: sys.exit("unstable")'
    first = Lab(tmp_path / "first", body, budget=40, runs_per_job=20, give_up_after=20)
    first.study |= {"methods": ["gp"], "gp": {"max_rounds": 1}}
    first.run()
    assert selected(first.out) == {"a", "b"}

    reduced = Lab(tmp_path / "reduced", body)
    reduced.study["inputs"] = str(first.out / "reduced_inputs.csv")
    reduced.run()
    assert set(reduced.runs["d"]) == {0.5}
    assert set(reduced.runs["status"]) == {"ok"}
    assert reduced.runs["a"].is_unique

    extended = Lab(tmp_path / "more", budget=2, responses="y")
    extended.simulator["existing_runs"] = str(first.out / "runs.csv")
    extended.run()
    assert len(extended.calls) == 2
    assert extended.runs["y"][:-2].equals(first.runs["y"])

    first.study["inputs"] = "out/reduced_inputs.csv"
    assert "results would replace" in first.refusal()


def test_runs_made_by_hand(tmp_path):
    lab = Lab(tmp_path, manual=True, responses=["yield"])
    assert "12 runs are waiting" in lab.run()
    sheet = lab.out / "manual" / "design-1.csv"
    table = pd.read_csv(sheet).round(4).iloc[::-1].reset_index(drop=True)
    truth = (5 * table["a"] - 3 * table["b"] + table["run"] % 3 / 100).round(4)

    def save(answers, **changes):
        text = answers.astype(str).str.replace(".", ",")
        table.assign(**{"yield": text}, **changes).to_csv(sheet, sep=";", decimal=",", index=False)

    save(truth[:5])
    assert "7 runs are waiting" in lab.run()
    save(truth, a=sorted(table["a"]))
    assert "'a' was planned as" in lab.refusal()
    save(truth.astype(object).mask(table["run"] == 1, "failed"))
    lab.run()
    assert {"a", "b"} <= selected(lab.out)
    assert lab.runs["status"].tolist() == ["failed"] + ["ok"] * 11

    save(truth.mask(table["run"] == 2, 99))
    lab.run()
    assert lab.runs["yield"].tolist() == truth.mask(table["run"] == 2, 99).tolist()[::-1]


def test_a_dry_run_prints_the_plan_and_runs_nothing(tmp_path):
    lab = Lab(tmp_path, budget=150)
    lab.study |= {"methods": ["gp", "chang-lee"], "design": {"runs": 20}}
    printed = lab.run("-n")
    assert "First design: 20 runs" in printed
    assert "100 more runs in 100 rounds" in printed
    lab.simulator["budget"] = 110
    assert "too small" in lab.refusal()
    assert lab.calls == []
    assert not (lab.out / "store").exists()


def test_resources_and_environment_reach_snakemake(tmp_path):
    needs = {"threads": 2, "mem_mb": 1234, "runtime": 7, "partition": "long", "tasks": 4}
    lab = Lab(tmp_path, resources=needs | {"other": {"licences": 1}}, envmodules=["gcc/12"])
    assert "--sdm env-modules" in lab.refusal()
    printed = lab.run("--sdm", "env-modules", "--cores", "2", "-n", "-v")
    job = printed.split("rule simulate:")[1].split("\n\n")[0]
    for passed in ["threads: 2", "mem_mb=1234", "runtime=42", "=long", "tasks=4", "licences=1"]:
        assert passed in job


def test_an_orthogonal_design(tmp_path):
    lab = Lab(tmp_path, 'out["y"] += int(os.environ["VITALFEW_SEED"]) % 100 / 1e4', budget=14)
    lab.study["design"] = {"kind": "orthogonal"}
    lab.run()
    X = lab.runs[list("abcd")] * 2 - 1
    assert (X.T @ X).to_numpy().tolist() == [[12 * (i == j) for j in range(4)] for i in range(4)]
    assert json.loads(lab.table("summary.json"))["format_version"] == 1
