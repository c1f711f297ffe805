"""What a failure costs, and what is never blamed on the model."""

import errno
import itertools
import random
import time
from dataclasses import replace

import numpy as np
import pytest
from runs.campaigns import make_batch, open_campaign, studied

from vitalfew.core.errors import UserError
from vitalfew.runs.export import RunLog
from vitalfew.runs.history import load_history, reopen_failed_runs
from vitalfew.runs.runner import Runner
from vitalfew.simulators.fingerprint import hash_file

ANSWER = """echo '{"y": '{seed}'}' > {output}"""


def test_an_error_in_a_vectorised_call_costs_only_the_runs_that_cause_it(tmp_path):
    def model(a, b):
        assert (a < 0.8).all()
        return a + b

    _, design = studied(tmp_path, model, vectorised=True)
    assert design.responses["y"].isna().tolist() == (design.points["a"] >= 0.8).tolist()
    assert design.responses["y"].isna().any()


def test_a_vectorised_model_gets_the_same_calls_however_the_runs_are_asked_for(tmp_path):
    sizes = []
    campaign = open_campaign(tmp_path, vectorised=True)
    with Runner(campaign, "design-1", lambda a, b: sizes.append(len(a)) or a + b) as runner:
        runner.make(1, 3)
        runner.make(4, 20)
    assert sizes == [20]


def test_global_random_numbers_follow_the_runs_seed_and_the_users_are_restored(tmp_path):
    source = "import numpy, random\ndef f(a, b): return numpy.random.rand() + random.random()"
    (tmp_path / "model.py").write_text(source)
    _, in_worker = studied(tmp_path, runs=4)
    exec(source, model := {})
    before = random.getstate()
    _, here = studied(tmp_path / "here", model["f"], runs=4)
    assert random.getstate() == before
    assert here.responses["y"].tolist() == in_worker.responses["y"].tolist()
    assert here.responses["y"].is_unique


def test_a_time_out_holds_for_a_function_of_this_process(tmp_path):
    campaign = open_campaign(tmp_path, runs=3, timeout=1)
    slow = campaign.store.planned_runs("design-1")[2].inputs["a"]
    make_batch(campaign, lambda a, b: time.sleep(600) if a == slow else a + b)
    assert RunLog(campaign).table()["error"].tolist() == ["", "timed out after 1 s", ""]


def test_retries_stop_when_their_share_of_the_budget_is_spent(tmp_path):
    campaign = open_campaign(tmp_path, retries=2)
    campaign = replace(campaign, split=replace(campaign.split, retries=3))
    calls = itertools.count(1)
    make_batch(campaign, lambda a, b: a + b if next(calls) % 3 else None)
    table = RunLog(campaign).table()
    assert len(table) == next(calls) - 1 == 23
    assert table.query("attempt == 2")["status"].tolist() == ["ok"] * 3


def test_runs_that_all_fail_stop_early_with_the_command_and_its_error(tmp_path):
    campaign = open_campaign(tmp_path, command="echo no licence; exit 2")
    with pytest.raises(UserError, match=r"(?s)echo no licence; exit 2.*exit status 2: no licence"):
        make_batch(campaign)
    assert campaign.store.count_finished() == (0, 5)


def test_a_model_recompiled_during_the_study_stops_it(tmp_path):
    (tmp_path / "model").write_text("first")
    campaign = open_campaign(tmp_path, command=f"echo second > {{study}}/model; {ANSWER}")
    campaign.version.fingerprint.files["model"] = hash_file(tmp_path / "model")
    with pytest.raises(UserError, match="model changed while the study ran"):
        make_batch(campaign)
    assert campaign.store.count_finished() == (1, 0)


def test_an_interruption_records_nothing(tmp_path):
    def model(a, b):
        raise KeyboardInterrupt

    campaign = open_campaign(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        make_batch(campaign, model)
    assert campaign.store.count_finished() == (0, 0)


def test_failed_runs_are_made_again_on_request_and_no_others(tmp_path):
    campaign, before = studied(tmp_path, lambda a, b: a + b if a < 0.7 else 1 / 0)
    failed, calls = before.points["a"][before.responses["y"].isna()].tolist(), []
    make_batch(campaign, lambda a, b: calls.append(a))
    assert (calls, campaign.store.revision()) == ([], 0)

    assert reopen_failed_runs(campaign) == len(failed) > 0
    assert len(campaign.store.made_rows("design-1")) == 20 - len(failed)
    for _ in range(2):
        make_batch(campaign, lambda a, b: calls.append(a) or a + b)
    assert (calls, campaign.store.revision()) == (failed, 1)
    assert load_history(campaign)[0].responses["y"].notna().all()


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ("exit 137", "killed by SIGKILL"),
        ("echo 'srun: error: n1: task 3: Out Of Memory'; exit 1", "ran out of memory"),
        ("echo 'slurmstepd: STEP 7.0 CANCELLED AT noon'; exit 1", "exit status 1"),
    ],
)
def test_on_a_cluster_a_killed_run_gets_two_retries_and_then_fails(
    tmp_path, monkeypatch, fault, error
):
    monkeypatch.setattr("vitalfew.simulators.processes._SECONDS_TO_BE_STOPPED_TOO", 0)
    command = f"case $PWD in *run-[12]-*) {fault};; esac; {ANSWER}"
    campaign = open_campaign(tmp_path, runs=4, command=command)
    for _ in range(2):
        with pytest.raises(UserError, match="mem_mb"):
            make_batch(campaign, on_cluster=True)
        assert campaign.store.count_finished() == (2, 0)
    make_batch(campaign, on_cluster=True)
    errors = RunLog(campaign).table()["error"].str.partition(":")[0]
    assert errors.tolist() == [error, error, "", ""]


def test_a_run_that_meets_a_full_disk_is_not_recorded(tmp_path):
    command = f"set -e; echo result > $(cat {{study}}/target); {ANSWER}"
    campaign = open_campaign(tmp_path, runs=3, command=command)
    (tmp_path / "target").write_text("/dev/full")
    with pytest.raises(UserError, match="disk is full"):
        make_batch(campaign)
    assert campaign.store.count_finished() == (0, 0)
    (tmp_path / "target").write_text("/dev/null")
    make_batch(campaign)
    assert campaign.store.count_finished() == (3, 0)


@pytest.mark.parametrize("value", [1.5, np.nan])
def test_a_full_quota_is_named_whether_or_not_the_run_failed(tmp_path, monkeypatch, value):
    def refuse(_descriptor):
        raise OSError(errno.EDQUOT, "Disk quota exceeded")

    campaign = open_campaign(tmp_path)
    monkeypatch.setattr("os.fsync", refuse)
    with pytest.raises(UserError, match=r"disk is full.*quota"):
        make_batch(campaign, lambda a, b: value)
    assert campaign.store.count_finished() == (0, 0)
