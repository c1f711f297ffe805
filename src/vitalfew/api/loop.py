"""A simulator's study in this process: the workflow's steps, taken in a plain loop."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import count
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from vitalfew.api.finished import FinishedStudy, load
from vitalfew.api.keywords import NO_FILE, study_from
from vitalfew.api.model_parts import ModelParts
from vitalfew.gp.sampling.rounds import analyse_runs, settle_round
from vitalfew.report.summary import summary
from vitalfew.result import Result
from vitalfew.runs.campaign import Campaign, store_root
from vitalfew.runs.disk import naming_a_full_disk
from vitalfew.runs.export import export_runs
from vitalfew.runs.runner import Runner
from vitalfew.study.earlier import earlier_answer_notice
from vitalfew.study.finish import describe_source, finish_study
from vitalfew.study.first_design import settle_design
from vitalfew.study.folder import check_safe_to_write
from vitalfew.study.lock import locked
from vitalfew.study.model import Study
from vitalfew.study.opening import inputs_file
from vitalfew.study.plan import Plan
from vitalfew.study.prepare import plan_study
from vitalfew.study.start import retry_failed_runs, start_study
from vitalfew.tables.write import read_written_csv

_logger = logging.getLogger("vitalfew")


def run(
    model: Callable[..., Any] | str,
    inputs: Any,
    budget: int = 150,
    seed: int = 0,
    out: str | PathLike[str] | None = None,
    *,
    progress: bool | None = None,
    retry_failed: bool = False,
    **options: Any,
) -> FinishedStudy:
    """Find the inputs of a Python model that matter, with the method `gp`.

    Parameters
    ----------
    model
        A function of a dict of inputs, or with a parameter for each input, that returns a number,
        a series or a dict of those. Text such as "model.py:flow" runs it in a process of its own.
    inputs
        A dict such as `{"depth": [1, 9]}`, a DataFrame with a row for each input, a SALib problem,
        or the path of a file.
    budget
        The most runs to make.
    seed
        The same seed gives the same runs and answer, here and through `vitalfew run`.
    out
        A folder for the runs and the report. Calling again with it resumes or extends the study.
        Without it, nothing is kept on disk.
    progress
        Whether to show a progress bar. By default, in a notebook or on a terminal.
    retry_failed
        Make the failed runs in `out` again.
    **options
        A study's options, without their section: `as_array`, `vectorised`, `responses`,
        `constraints`, `tolerance` and the others in docs/python.md.
    """
    function = model if callable(model) else None
    with ExitStack() as stack:
        # Absolute, since the model may change the working directory.
        folder = Path(stack.enter_context(TemporaryDirectory()) if out is None else out).absolute()
        given = {"inputs": inputs, "seed": seed, "out": folder}
        study = study_from(model, options | {"budget": budget}, given, is_kept=out is not None)
        check_safe_to_write(folder, [], [])
        stack.enter_context(naming_a_full_disk(folder))
        stack.enter_context(locked(folder))
        parts = ModelParts(function, store_root(folder)) if function and out is not None else None
        plan = _start(study, inputs_file({"inputs": inputs}, study), parts, retry_failed)
        results = _run_and_analyse(plan, function, parts, progress)
        source = describe_source(plan)
        source.title = source.title.removeprefix(NO_FILE)
        if out is None:  # no figure is drawn until it is asked for
            assert plan.campaign
            export_runs(plan.campaign, results, source)
            runs = read_written_csv(folder / "runs.csv")
            return FinishedStudy(source, results, summary(source, results), runs)
        finish_study(plan, source, results)
        if notice := earlier_answer_notice(folder, plan.receipt):
            _logger.warning(notice)
        return load(folder)


def _start(study: Study, inputs: Path | None, parts: ModelParts | None, retry_failed: bool) -> Plan:
    digests = parts.digests if parts else None
    if retry_failed:
        retry_failed_runs(plan_study(study, inputs, digests))
    plan = plan_study(study, inputs, digests)
    start_study(plan)
    for notice in plan.notices:
        _logger.warning(notice)
    return plan


def _run_and_analyse(
    plan: Plan, function: Callable[..., Any] | None, parts: ModelParts | None, progress: bool | None
) -> list[Result]:
    campaign = plan.campaign
    assert campaign
    if progress is None:
        progress = "ipykernel" in sys.modules or sys.stderr.isatty()
    step, budget = campaign.simulator.runs_per_call, campaign.split.adaptive_budget
    with tqdm(total=budget, unit="run", disable=not progress) as bar, ExitStack() as stack:
        if parts:
            stack.callback(parts.note_state)
        for batch, size in _batches(plan.study, campaign):
            bar.set_description(campaign.store.batch_header(batch)["purpose"])
            with Runner(campaign, batch, function) as runner:
                for first in range(1, size + 1, step):
                    last = min(first + step - 1, size)
                    runner.make(first, last)
                    bar.update(last - first + 1)
                    if parts and first == 1:  # now too, since the process may be killed
                        parts.note_state()
            bar.set_description("fitting")
        with threadpool_limits(1):
            results = analyse_runs(campaign, plan.study.gp, budget)
        bar.set_description("done")
    return results


def _batches(study: Study, campaign: Campaign) -> Iterator[tuple[str, int]]:
    """Each batch's name and size. The next is chosen only once the caller has made its runs."""
    for name in campaign.split.batches_of("design"):
        yield name, settle_design(campaign, study.design.kind, name)
    for number in count(1):
        # As in a job. More threads would gain little, and change the last digits.
        with threadpool_limits(1):
            size = settle_round(campaign, study.gp, campaign.split.adaptive_budget, number)
        if not size:
            return
        yield f"gp-{number}", size
