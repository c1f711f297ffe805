"""Stored attempts as tables, with a row for each, after the runs that the user had."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from vitalfew.core.dataset import Dataset
from vitalfew.core.errors import listing
from vitalfew.inputs.definition import Value
from vitalfew.runs.alignment import resampled
from vitalfew.runs.campaign import Campaign
from vitalfew.runs.responses import ResponseCollector, Responses
from vitalfew.runs.store import Attempt
from vitalfew.simulators.protocol import Run
from vitalfew.simulators.run_folder import read_text_outputs

EXISTING = "existing"
VALUES_AT_ONCE = 2 * 10**6  # that are held as Python objects


@dataclass(frozen=True)
class Runs:
    points: pd.DataFrame
    responses: Responses
    # batch, run, attempt, seed, folder, is_result (no later attempt), and error ('' if none)
    facts: pd.DataFrame


def read_runs(campaign: Campaign, by_run: Iterable[list[Attempt]]) -> Runs:
    """`by_run` gives each run's attempts, the result last. No more than one is held at a time."""
    space, collector = campaign.space, ResponseCollector(campaign.simulator)
    names = space.names
    frames, rows, facts = [], list[list[Value]](), list[tuple[Any, ...]]()
    existing = campaign.existing_runs and Dataset.load(campaign.existing_runs)
    if existing:
        frames.append(existing.inputs)
        for _, numbers in existing.responses.iterrows():
            collector.add(numbers.to_dict(), Run({}, 0), is_design=False)
            facts.append((EXISTING, None, None, None, "", True, ""))
    for attempts in by_run:
        for attempt in attempts:
            run, is_result = attempt.run, attempt is attempts[-1]
            is_design = is_result and attempt.batch.startswith("design")
            collector.add(_output(campaign, attempt), run, is_design=is_design)
            place = attempt.batch, attempt.row, attempt.number
            facts.append((*place, run.seed, attempt.folder, is_result, attempt.outcome.error))
            rows.append([run.inputs[name] for name in names])
        if len(rows) * len(names) >= VALUES_AT_ONCE:
            frames, rows = [*frames, space.from_rows(rows)], []
    responses = collector.responses()
    if existing:
        for name in responses.series.keys() & existing.series.keys():
            series = responses.series[name]
            values = resampled(existing.series[name], series.positions, name)
            series.values[: len(values)] = values
    columns = ["batch", "run", "attempt", "seed", "folder", "is_result", "error"]
    table = pd.DataFrame(facts, columns=columns, dtype=object).astype({"is_result": bool})
    table["error"] = _errors(table["error"].tolist(), responses)
    return Runs(pd.concat([*frames, space.from_rows(rows)], ignore_index=True), responses, table)


def _output(campaign: Campaign, attempt: Attempt) -> Any:
    """With the text outputs that the study has named since the run was made."""
    output, wanted = attempt.outcome.whole_output, campaign.simulator.outputs
    if not (wanted and output and attempt.folder):
        return output
    new = {name: wanted[name] for name in wanted if name not in output}
    return output | read_text_outputs(new, campaign.store.folder(attempt.folder))[0]


def _errors(stored: list[str], responses: Responses) -> list[str]:
    """A run has failed if it lacks a response that is studied now, whatever was studied then."""
    missing = responses.missing()
    return [
        error or responses.faults.get(run) or f"no value of {listing(missing.columns[gaps])}"
        if np.any(gaps)
        else ""
        for run, (error, gaps) in enumerate(zip(stored, missing.to_numpy(dtype=bool), strict=True))
    ]
