"""Failures, kills and changed studies, with real processes."""

import contextlib
import json

import psutil
from lab import HOLD, Lab, children_of, kill_everything, selected, vitalfew, wait_until


def start_and_hold(lab, calls, cores):
    (lab.folder / "hold").touch()
    process = lab.start("--cores", str(cores))
    wait_until(lambda: len(lab.calls) >= calls or process.poll() is not None)
    assert process.poll() is None
    return process


def test_failed_runs_are_recorded_and_explained(tmp_path):
    body = """
        if x["c"] > 0.975: time.sleep(600)
        if x["c"] > 0.95: sys.exit()
        if x["c"] > 0.925: os.abort()
        if x["c"] > 0.85: out["y"] = float("nan")
        elif x["c"] > 0.75: sys.exit("solver diverged")
    """
    lab = Lab(tmp_path, body, budget=40, runs_per_job=20, timeout=5)
    printed = lab.run()
    runs = lab.runs
    assert ((runs["status"] == "failed") == (runs["c"] > 0.75)).all()
    assert (runs["y"].isna() == (runs["c"] > 0.75)).all()
    for cause in ["timed out", "wrote no output", "SIGABRT", "no finite", "solver diverged"]:
        assert runs["error"].str.contains(cause).any()
    assert {"a", "b"} <= selected(lab.out)
    assert "Failures gather at c above" in " ".join(printed.split())
    assert "Inputs that predict failure" in lab.table("report.html")
    assert (
        sum("diverged" in log.read_text() for log in lab.out.glob("store/*/folders/*/log.txt")) == 4
    )


def test_retries_come_out_of_the_budget(tmp_path):
    lab = Lab(tmp_path, "if call % 3 == 0: sys.exit(1)", budget=30, runs_per_job=30, retries=2)
    lab.run()
    assert len(lab.calls) == len(lab.runs) == 30
    assert lab.runs.query("attempt == 2")["status"].tolist() == ["ok"] * 3


def test_a_study_whose_runs_all_fail_stops_early_and_can_be_mended(tmp_path):
    lab = Lab(tmp_path, 'if not (here / "licence").exists(): sys.exit("no licence")', budget=20)
    message = lab.refusal()
    assert "model.py {input} {output}" in message
    assert "no licence" in message
    assert 5 <= len(lab.calls) <= 8
    (tmp_path / "licence").touch()
    lab.run()
    assert lab.runs["status"].tolist() == ["ok"] * 20


def test_a_misspelt_response_stops_the_study_and_loses_no_run(tmp_path):
    lab = Lab(tmp_path, responses=["Y"])
    assert "Did you mean 'y'" in lab.refusal()
    assert len(lab.calls) < 12
    lab.simulator["responses"] = ["y"]
    lab.run()
    assert len(lab.calls) == 12


def test_kill_9_then_the_same_command(tmp_path):
    lab = Lab(tmp_path, HOLD, runs_per_job=3)
    first = start_and_hold(lab, calls=5, cores=2)
    assert "3 done, 0 failed, 9 left.\nRunning" in vitalfew("status", lab.out)
    kill_everything(first)
    assert list(lab.out.glob(".snakemake/locks/*"))
    (tmp_path / "hold").unlink()
    lab.run()
    assert len(lab.calls) == 12 + 2
    assert lab.runs["status"].tolist() == ["ok"] * 12


def test_kills_at_many_moments_leave_the_result_of_an_undisturbed_study(tmp_path):
    calm, shaken = (Lab(tmp_path / name, budget=40, runs_per_job=5) for name in ("calm", "shaken"))
    calm.study["methods"] = shaken.study["methods"] = ["gp"]
    calm.run("--cores", "1")
    moments = [
        "store/format.json",
        "store/1/batches/*",
        "store/1/runs/*/3.*",
        "store/1/batches/gp*",
    ]
    moments += ["work/*/*/gp.json", "selection.csv"]
    for pattern in moments:
        process = shaken.start("--cores", "2")
        wait_until(lambda: any(shaken.out.glob(pattern)) or process.poll() is not None)  # noqa: B023
        kill_everything(process)
    shaken.run("--cores", "2")
    for table in ("runs.csv", "selection.csv"):
        assert shaken.table(table) == calm.table(table)
    assert len(shaken.calls) <= len(calm.calls) + 2 * len(moments)


def test_a_second_run_is_refused_and_the_first_unharmed(tmp_path):
    lab = Lab(tmp_path, HOLD)
    first = start_and_hold(lab, calls=4, cores=1)
    assert "in use by another run" in lab.refusal()
    (tmp_path / "hold").unlink()
    assert first.wait() == 0
    assert len(lab.calls) == len(lab.runs) == 12


def test_runs_that_outlive_their_controller_are_not_started_twice(tmp_path):
    lab = Lab(tmp_path, HOLD)
    first = start_and_hold(lab, calls=4, cores=1)
    first.kill()
    first.wait()
    second = lab.start("--cores", "2")
    wait_until(lambda: len(lab.calls) >= 5)
    (tmp_path / "hold").unlink()
    assert second.wait() == 0
    assert len(lab.calls) == len(set(lab.calls)) == 12


def test_a_pre_empted_job_is_not_the_models_failure(tmp_path):
    lab = Lab(tmp_path, HOLD)
    controller = start_and_hold(lab, calls=4, cores=1)
    members = children_of(controller)
    for member in reversed(members):  # the model first, as a scheduler may
        with contextlib.suppress(psutil.NoSuchProcess):
            member.terminate()
    assert controller.wait() != 0
    psutil.wait_procs(members)
    (tmp_path / "hold").unlink()
    lab.run()
    assert lab.runs["status"].tolist() == ["ok"] * 12


def test_no_change_of_options_repeats_a_run(tmp_path):
    lab = Lab(tmp_path)
    lab.run()
    first = lab.runs
    assert "Nothing has changed" in lab.run()
    lab.simulator.update(timeout=99, runs_per_job=5, resources={"mem_mb": 500})
    lab.study["cp_bootstrap"] = {"n_resamples": 50}
    lab.run("--forceall")
    assert len(lab.calls) == 12

    lab.study["methods"] = ["gp"]
    lab.simulator.update(budget=16, runs_per_job=20)
    lab.run()
    assert "check on the simulator passed" not in lab.table("answer.txt")
    assert len(lab.calls) <= 16
    lab.simulator["budget"] = 60
    assert "check on the simulator passed" in lab.run()
    assert 16 < len(lab.calls) == len(lab.runs) <= 60
    assert lab.runs["y"].tolist()[:12] == first["y"].tolist()


def test_other_cores_give_the_same_tables_and_repeat_no_job(tmp_path):
    one, two = (Lab(tmp_path / name, runs_per_job=None) for name in ("one", "two"))
    one.run("--cores", "1")
    two.run("--cores", "2")
    assert one.table("runs.csv") == two.table("runs.csv")
    assert len(one.calls) == len(two.calls) == 12
    assert "Nothing has changed" in one.run("--cores", "2")


def test_a_changed_model_is_never_mixed_in_unless_declared_valid(tmp_path):
    lab = Lab(tmp_path, runs_per_job=12)
    lab.run()
    before = lab.runs["y"]
    lab.write_model('out["y"] += 100')
    assert "The study changed (model.py)" in lab.run()
    assert lab.runs["y"].tolist() == (before + 100).tolist()
    stored = [json.loads(file.read_text()) for file in lab.out.glob("store/1/runs/*/*")]
    assert sorted(run["responses"]["y"] for run in stored) == sorted(before)

    lab.write_model('out["y"] += 100  # only a comment is new')
    lab.simulator["still_valid"] = lab.run("-n").split('still_valid: "')[1].split('"')[0]
    lab.run()
    lab.write_model("")
    lab.run()
    assert len(lab.calls) == 24
    assert lab.runs["y"].tolist() == before.tolist()


def test_a_model_recompiled_during_the_study_stops_it(tmp_path):
    lab = Lab(tmp_path, 'if call == 2: Path(__file__).write_text("changed")', runs_per_job=12)
    assert "model.py changed while the study ran" in lab.refusal()
    assert len(list(lab.out.glob("store/1/runs/*/*"))) == 2
