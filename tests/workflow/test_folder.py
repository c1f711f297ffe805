"""The output folder: the user's files, earlier answers, the lock, Ctrl-C and `status`."""

import json
import os
import shutil
import signal
import subprocess
import sys
from zipfile import ZipFile

import pytest
from lab import HOLD, ROOT, VITALFEW, Lab, refusal, run, selected, vitalfew, wait_until

from vitalfew.cli.status import describe_status
from vitalfew.core.errors import UserError
from vitalfew.study.folder import own_folder
from vitalfew.study.load import parse_study
from vitalfew.study.lock import is_in_use, locked
from vitalfew.study.prepare import plan_study

SCREEN = ["--method", "cp-bootstrap", "--config", "cp_bootstrap={n_resamples: 100}"]


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_ctrl_c_then_the_same_command_then_another_study_in_the_users_own_folder(tmp_path):
    lab = Lab(tmp_path, HOLD)
    lab.out = tmp_path
    for name in ["work/gallery/photo.jpg", "work/plan.json", "logs/report.log", "figures/a.png"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("mine")
    arguments, mine = lab.arguments(), contents(tmp_path)

    (tmp_path / "hold").touch()
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([*VITALFEW, *arguments], start_new_session=True, **output) as process:
        try:
            wait_until(lambda: len(lab.calls) >= 4)
            status = describe_status(tmp_path)
        finally:
            os.killpg(process.pid, signal.SIGINT)
        printed = process.communicate()[0]
    assert status.endswith("Running.")
    assert "Stopped" in printed and "Error" not in printed and "Traceback" not in printed
    assert "Not finished" in describe_status(tmp_path)

    (tmp_path / "hold").unlink()
    assert "earlier answer" not in lab.run()
    assert "12 done, 0 failed, 0 left.\nFinished" in describe_status(tmp_path)
    first = {name: (tmp_path / name).read_bytes() for name in ["selection.csv", "runs.csv"]}
    old_figures = {*tmp_path.glob("figures/*.png")} - {tmp_path / "figures" / "a.png"}

    # A study that fails leaves the answer where it is, and `status` says whose it is.
    refusal("screen", "runs.csv", "--response", "nothing", "--out", ".", cwd=tmp_path)
    assert "holds an earlier answer" in describe_status(tmp_path)
    assert selected(tmp_path) >= {"a", "b"}

    flags = ["--response", "a", "--inputs", "b", "y", "--out", ".", *SCREEN]
    printed = vitalfew("screen", "runs.csv", *flags, cwd=tmp_path)
    (archive,) = tmp_path.glob("earlier/*")
    assert str(archive) in printed
    assert {name: ZipFile(archive).read(name) for name in first} == first
    assert old_figures and not any(file.exists() for file in old_figures)
    assert not (tmp_path / "reduced_inputs.csv").exists()
    assert (tmp_path / "runs.csv").read_bytes() == first["runs.csv"]
    assert contents(tmp_path).items() >= mine.items()


@pytest.mark.parametrize("name", ["report.html", "runs.csv", "store/shop.txt"])
def test_a_name_that_the_user_has_taken_is_refused(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    study = {"simulator": {"builtin": "example-1", "budget": 50}, "out": tmp_path}
    with pytest.raises(UserError, match=f"already holds {name.partition('/')[0]}"):
        plan_study(parse_study(study, tmp_path))


def test_a_folder_of_version_0_2_keeps_its_work_and_logs(tmp_path):
    (tmp_path / "logs").mkdir()
    (tmp_path / "logs" / "report.log").touch()
    assert own_folder(tmp_path, "logs") == tmp_path / "logs" / "vitalfew"
    (tmp_path / ".vitalfew").write_text("selection.csv\nsummary.json\nanswer.txt\nreport.html\n")
    assert own_folder(tmp_path, "logs") == tmp_path / "logs"


def test_the_lock_is_a_posix_one_which_asking_about_it_does_not_free(tmp_path):
    """Only POSIX locks hold across nodes on GPFS. On Linux they do not see those of `flock`."""
    take = "import fcntl, sys; fcntl.lockf(open(sys.argv[1], 'a'), fcntl.LOCK_EX | fcntl.LOCK_NB)"
    other_process = [sys.executable, "-c", take, tmp_path / ".vitalfew.lock"]
    with locked(tmp_path):
        assert is_in_use(tmp_path)
        with pytest.raises(UserError, match="in use"), locked(tmp_path):
            pass
        run(other_process, succeeds=False)
    assert not is_in_use(tmp_path)
    run(other_process)


def test_status_reads_a_plan_of_version_0_2_0(tmp_path):
    shutil.copytree(ROOT / "tests" / "runs" / "written_by_0.2.0" / "store", tmp_path / "store")
    split = {"fixed_batches": {"design-1": 25}, "gp_budget": 60, "retries": 0}
    plan = {"lines": [], "campaign": {"split": split, "version": {"number": 1}}}
    (tmp_path / ".vitalfew").write_text("work\n")
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "plan.json").write_text(json.dumps(plan))
    assert "46 done, 3 failed, 0 left, and up to 11 more" in describe_status(tmp_path)
