"""A real Slurm, such as the one that .ci/start-slurm starts."""

import json
import os
import shutil
import subprocess

import pytest
import yaml
from lab import HOLD, ROOT, Lab, kill_everything, run, wait_until
from runs.modules import module_environment

ONLY_THE_RUNS = ["--until", "simulate"]

# Prints the sum of the tasks' ranks. The third run hangs.
MPI_MODEL = r"""
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
int main(int argc, char **argv) {
    int rank, sum;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (strstr(argv[1], "run-3-")) sleep(3600);
    rank += 1;
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 1) printf("sum = %d\nversion = %s\n", sum, argv[2]);
    return MPI_Finalize();
}
"""


@pytest.fixture
def on_slurm(tmp_path):
    """Flags for the shipped profile, made impatient and fit for a Slurm without accounting."""
    if not shutil.which("scontrol") or subprocess.run(["scontrol", "ping"]).returncode:
        pytest.skip("needs a running Slurm")
    profile = yaml.safe_load((ROOT / "profiles" / "slurm" / "config.yaml").read_text())
    profile |= {
        "slurm-status-command": "squeue",
        "slurm-no-account": True,
        "slurm-init-seconds-before-status-checks": 1,
        "seconds-between-status-checks": 1,
    }
    (tmp_path / "profile").mkdir()
    (tmp_path / "profile" / "config.yaml").write_text(yaml.safe_dump(profile))
    return ["--profile", tmp_path / "profile"]


def jobs(lab, states, field="JobID"):
    """One field of the study's own jobs."""
    columns = f"WorkDir:300|,{field}:300"
    lines = run(["squeue", "--noheader", f"--states={states}", f"--Format={columns}"]).splitlines()
    pairs = ([cell.strip() for cell in line.split("|")] for line in lines)
    return [value for folder, value in pairs if folder == str(lab.out)]


def stored(lab):
    """The last attempt of each run, in order."""
    files = sorted(lab.out.glob("store/1/runs/*/*"), key=lambda f: int(f.name.split(".")[0]))
    return [json.loads(file.read_text()) for file in files]


def test_scancel_and_a_killed_controller_neither_lose_nor_double_a_run(tmp_path, on_slurm):
    lab, flags = Lab(tmp_path / "study", HOLD, runs_per_job=12), [*on_slurm, *ONLY_THE_RUNS]
    (lab.folder / "hold").touch()
    controller = lab.start(*flags)
    try:
        wait_until(lambda: len(lab.calls) == 4)
        run(["scancel", jobs(lab, "running")[0]])
        wait_until(lambda: len(lab.calls) == 5)  # the retry, with twice the memory
        assert "4000M" in jobs(lab, "running", "MinMemory")
        kill_everything(controller)
        before = len(jobs(lab, "all"))
        controller = lab.start(*flags)
        wait_until(lambda: len(jobs(lab, "all")) > before)
    finally:
        (lab.folder / "hold").unlink()
    assert controller.wait() == 0
    assert len(lab.calls) == 12 + 1  # only the run that scancel cut short
    assert [attempt["error"] for attempt in stored(lab)] == [""] * 12


def test_a_quick_model_is_timed_and_then_needs_few_jobs(tmp_path, on_slurm):
    lab = Lab(tmp_path / "study", python="quick.py:f", budget=30, runs_per_job=None)
    lab.study["methods"] = ["gp"]
    (lab.folder / "quick.py").write_text("def f(a, b, **others): return a + b + a * b / 9")
    lab.run(*on_slurm)
    assert set(lab.runs["status"]) == {"ok"}
    comments = jobs(lab, "all", "Comment")
    counts = [sum(rule in text for text in comments) for rule in ("time_runs", "simulate")]
    assert counts == [1, lab.runs["batch"].nunique()]


def test_a_killed_run_gets_more_memory_and_fails_only_in_the_end(tmp_path, on_slurm):
    body = """
        ask = ["squeue", "--noheader", "--format=%m", "--job", os.environ["SLURM_JOB_ID"]]
        if "run-2-" in sys.argv[1] and __import__("subprocess").check_output(ask) == b"2000M\\n":
            sys.exit("srun: error: node: task 0: Out Of Memory")
        if "run-5-" in sys.argv[1]: sys.exit(137)
    """
    lab = Lab(tmp_path / "study", body, runs_per_job=12)
    lab.run(*on_slurm, *ONLY_THE_RUNS)
    assert sorted(jobs(lab, "all", "MinMemory")) == ["2000M", "4000M", "8000M"]
    errors = [attempt["error"] for attempt in stored(lab)]
    assert errors == [""] * 4 + ["killed by SIGKILL"] + [""] * 7


def test_one_hang_of_an_mpi_model_costs_one_run(tmp_path, on_slurm):
    if not shutil.which("mpicc"):
        pytest.skip("needs MPI")
    lab = Lab(tmp_path / "study", budget=7, runs_per_job=7, timeout=15, envmodules=["solver/200"])
    lab.simulator["command"] = "srun --mpi=pmix -n {tasks} {study}/model {input} $SOLVER_VERSION"
    lab.simulator["outputs"] = {name: {"after": name} for name in ("sum", "version")}
    lab.simulator["resources"] = {"tasks": 2, "mem_mb": 1500}
    run(["mpicc", "-x", "c", "-o", lab.folder / "model", "-"], input=MPI_MODEL)
    lab.run(*on_slurm, "--sdm", "env-modules", *ONLY_THE_RUNS, env=module_environment(tmp_path))
    healthy = {"sum": 3, "version": 200}
    found = [attempt["error"] or attempt["responses"] for attempt in stored(lab)]
    assert found == [healthy] * 2 + ["timed out after 15 s"] + [healthy] * 4
    assert jobs(lab, "all", "MinMemory") == ["1500M"]


@pytest.mark.parametrize(
    ("resources", "reason"),
    [({"partition": "nowhere"}, "invalid partition"), ({"tasks": 1}, "must be greater than 1")],
)
def test_a_rejected_job_shows_the_reason(tmp_path, on_slurm, resources, reason):
    message = Lab(tmp_path / "study", resources=resources).refusal(*on_slurm)
    assert reason in message
    assert "killed" not in message


def test_slurm_sees_the_request_for_a_gpu(tmp_path, on_slurm):
    lab = Lab(tmp_path / "study")
    lab.study["cp_bootstrap"] = {"device": "gpu"}
    message = lab.refusal(*on_slurm, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""})
    assert "CuPy" in message
    assert ["gpu:1" in request for request in jobs(lab, "all", "tres-per-job")] == [True]
    assert lab.calls == []
