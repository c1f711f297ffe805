"""A real Slurm, such as the one that .ci/start-slurm starts."""

import os
import shutil
import subprocess

import pytest
import yaml
from lab import HOLD, ROOT, Lab, kill_everything, run, wait_until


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


def test_scancel_and_a_killed_controller_neither_lose_nor_double_a_run(tmp_path, on_slurm):
    local, cluster = (Lab(tmp_path / name, HOLD, budget=30, runs_per_job=10) for name in "ab")
    local.study["methods"] = cluster.study["methods"] = ["gp"]
    local.run()

    (cluster.folder / "hold").touch()
    controller = cluster.start(*on_slurm)
    try:
        wait_until(lambda: len(cluster.calls) == 5)
        run(["scancel", jobs(cluster, "running")[0]])
        wait_until(lambda: len(cluster.calls) == 6)  # the retry, with twice the memory
        assert "4000M" in jobs(cluster, "running", "MinMemory")
        kill_everything(controller)
        before = len(jobs(cluster, "all"))
        controller = cluster.start(*on_slurm)
        wait_until(lambda: len(jobs(cluster, "all")) > before)
    finally:
        (cluster.folder / "hold").unlink()
    assert controller.wait() == 0

    assert len(cluster.calls) == len(local.calls) + 1  # only the run that scancel cut short
    for table in ("runs.csv", "selection.csv"):
        assert cluster.table(table) == local.table(table)


def test_slurm_sees_the_request_for_a_gpu(tmp_path, on_slurm):
    lab = Lab(tmp_path / "study")
    lab.study["cp_bootstrap"] = {"device": "gpu"}
    message = lab.refusal(*on_slurm, env=os.environ | {"CUDA_VISIBLE_DEVICES": ""})
    assert "CuPy" in message
    assert ["gpu:1" in request for request in jobs(lab, "all", "tres-per-job")] == [True]
    assert lab.calls == []
