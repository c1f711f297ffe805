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


def test_failed_runs_are_explained_and_can_be_made_again(tmp_path):
    body = """
        if (here / "mended").exists(): x["c"] = 0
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

    (tmp_path / "mended").touch()
    lab.run("--retry-failed")
    assert len(lab.calls) == 40 + 10
    assert lab.runs.query("attempt == 2")["status"].tolist() == ["ok"] * 10
    assert json.loads(lab.table("summary.json"))["details"]["runs"]["failed"] == 0


def test_a_damaged_file_costs_only_its_run_and_a_changed_model_is_never_mixed_in(tmp_path):
    lab = Lab(tmp_path, runs_per_job=12)
    lab.run()
    before, y = lab.table("runs.csv"), lab.runs["y"]
    file = lab.out / "store/1/runs/design-1/7.1.ok.json"
    file.write_text('{"inputs": {"a"')
    assert file.name in vitalfew("status", lab.out)
    assert file.name in lab.refusal()
    file.unlink()

    lab.write_model('out["y"] += 100')
    assert "The study changed (model.py)" in lab.run()
    assert lab.runs["y"].tolist() == (y + 100).tolist()
    lab.write_model("")
    lab.run()
    assert (len(lab.calls), lab.table("runs.csv")) == (12 + 12 + 1, before)


def test_a_second_run_is_refused_and_after_kill_9_it_goes_on(tmp_path):
    lab = Lab(tmp_path, HOLD, runs_per_job=3)
    first = start_and_hold(lab, calls=5, cores=2)
    assert "3 done, 0 failed, 9 left.\nRunning" in vitalfew("status", lab.out)
    assert "in use by another run" in lab.refusal()
    assert first.poll() is None
    kill_everything(first)
    (tmp_path / "hold").unlink()
    lab.run()
    assert len(lab.calls) == 12 + 2
    assert lab.runs["status"].tolist() == ["ok"] * 12


def test_kills_at_many_moments_leave_the_result_of_an_undisturbed_study(tmp_path):
    calm, shaken = (
        Lab(tmp_path / name, budget=30, runs_per_job=None) for name in ("calm", "shaken")
    )
    calm.study["methods"] = shaken.study["methods"] = ["gp"]
    calm.run("--cores", "1")
    moments = ["store/format.json", "store/1/runs/*/3.*", "store/1/batches/gp*", "selection.csv"]
    for pattern in moments:
        process = shaken.start("--cores", "2")
        wait_until(lambda: any(shaken.out.glob(pattern)) or process.poll() is not None)  # noqa: B023
        kill_everything(process)
    shaken.run("--cores", "2")
    for table in ("runs.csv", "selection.csv"):
        assert shaken.table(table) == calm.table(table)
    assert len(shaken.calls) <= len(calm.calls) + 2 * len(moments)


def test_runs_that_outlive_their_controller_are_not_started_twice(tmp_path):
    lab = Lab(tmp_path, HOLD)
    first = start_and_hold(lab, calls=4, cores=1)
    first.kill()
    first.wait()
    second = lab.start("--cores", "2", "--until", "simulate")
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
    lab = Lab(tmp_path, runs_per_job=None)
    lab.run("--cores", "1")
    first = lab.runs
    assert "Nothing has changed" in lab.run("--cores", "2")
    lab.study |= {"methods": ["gp"], "gp": {"max_rounds": 2}}
    lab.simulator.update(budget=30, timeout=99, runs_per_job=20, resources={"mem_mb": 500})
    lab.run("--forceall")
    assert 12 < len(lab.calls) == len(lab.runs) <= 30
    assert lab.runs["y"].tolist()[:12] == first["y"].tolist()


def test_a_study_is_finished_though_its_first_step_is_repeated_as_after_an_upgrade(tmp_path):
    lab = Lab(tmp_path, runs_per_job=12)
    lab.run("--until", "simulate")
    lab.run("--forcerun", "first_design")
    assert len(lab.runs) == len(lab.calls) == 12
