"""The runs for the user: runs.csv, the report's account of them, and the next study's inputs."""

from dataclasses import replace

import pandas as pd

from vitalfew.core.dataset import Dataset
from vitalfew.core.errors import listing
from vitalfew.inputs.definition import Input, Value
from vitalfew.inputs.space import Space
from vitalfew.report.source import Source
from vitalfew.result import Result, Table
from vitalfew.runs.failures import failure_predictors
from vitalfew.runs.history import response_names, responses_frame
from vitalfew.runs.store import Attempt, split_batch_name
from vitalfew.simulators.protocol import LOG_NAME
from vitalfew.study.input_lists import LEVEL_SEPARATOR
from vitalfew.study.plan import Campaign
from vitalfew.tables.write import write_csv


def export_runs(campaign: Campaign, results: list[Result], source: Source) -> None:
    log = RunLog(campaign)
    write_csv(campaign.out / "runs.csv", log.table())
    write_csv(campaign.out / "reduced_inputs.csv", reduced_inputs(campaign.inputs, results))
    log.add_to(source)


class RunLog:
    """Every attempt in the store, those of a method that the study no longer names too."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self._space = campaign, Space(campaign.inputs)
        by_run = [
            campaign.store.attempts(batch, row)
            for batch, size in campaign.store.batch_sizes().items()
            for row in range(1, size + 1)
        ]
        self._results = [made[-1] for made in by_run if made]
        # By hand, a later attempt is a corrected entry and not another run.
        self._attempts = (
            self._results if campaign.simulator.manual else [a for made in by_run for a in made]
        )
        designs = [attempt for attempt in self._results if attempt.batch.startswith("design")]
        self._responses = response_names(campaign, designs)

    def table(self) -> pd.DataFrame:
        attempts = self._attempts
        values = pd.DataFrame([attempt.run.inputs for attempt in attempts])[self._space.names]
        values = values.join(responses_frame(attempts, self._responses))
        facts = pd.DataFrame(
            {
                "round": [_round(attempt.batch) for attempt in attempts],
                "status": ["failed" if self._error(attempt) else "ok" for attempt in attempts],
                "batch": [attempt.batch for attempt in attempts],
                "run": [attempt.row for attempt in attempts],
                "attempt": [attempt.number for attempt in attempts],
                "seed": [attempt.run.seed for attempt in attempts],
                "error": [self._error(attempt) for attempt in attempts],
            }
        ).astype(object)
        if self._campaign.existing_runs:
            existing = Dataset.load(self._campaign.existing_runs)
            status = (
                existing.responses.isna().any(axis="columns").map({True: "failed", False: "ok"})
            )
            known = pd.DataFrame({"round": 0, "status": status, "batch": "existing"})
            points = pd.DataFrame(self._space.to_rows(existing.inputs), columns=self._space.names)
            values = pd.concat([points.join(existing.responses), values], ignore_index=True)
            facts = pd.concat([known, facts], ignore_index=True)
        return values.join(facts, rsuffix="_of_run")

    def add_to(self, source: Source) -> None:
        failures = [attempt for attempt in self._results if self._error(attempt)]
        made, failed = len(self._attempts), len(failures)
        source.details["runs"] = {"made": made, "failed": failed}
        source.description.append(f"{made} simulator runs were made.")
        source.tables.append(self._rounds())
        if not failures:
            return
        is_failed = responses_frame(self._results, self._responses).isna().any(axis="columns")
        rows = [[a.run.inputs[name] for name in self._space.names] for a in self._results]
        found = failure_predictors(self._space, self._space.from_rows(rows), is_failed.to_numpy())
        source.details["runs"]["predict_failure"] = found["input"].tolist()
        regions = listing(found["input"] + " " + found["where"]) if len(found) else ""
        source.warnings.append(
            f"{failed} of {len(self._results)} runs failed, and the answer rests on the others. "
            + (f"Failures gather at {regions}." if regions else "No single input predicts failure.")
        )
        if regions:
            caption = "Failures gather here more than chance explains."
            source.tables.append(
                Table("failure_causes", "Inputs that predict failure", caption, found)
            )
        source.tables.append(self._failed_runs(failures))

    def _error(self, attempt: Attempt) -> str:
        lacking = [name for name in self._responses if attempt.outcome.responses.get(name) is None]
        return attempt.outcome.error or (f"no value of {listing(lacking)}" if lacking else "")

    def _rounds(self) -> Table:
        runs = pd.DataFrame(
            {"batch": a.batch, "failed": bool(self._error(a))} for a in self._attempts
        )
        rounds = runs.groupby("batch", sort=False)["failed"].agg(runs="size", failed="sum")
        purposes = [self._campaign.store.batch_header(name)["purpose"] for name in rounds.index]
        data = rounds.assign(purpose=purposes).reset_index()
        return Table("rounds", "Rounds", "The runs of one batch can be made side by side.", data)

    def _failed_runs(self, failures: list[Attempt]) -> Table:
        folders = self._campaign.store.path.relative_to(self._campaign.out) / "folders"
        data = pd.DataFrame(
            {
                "batch": attempt.batch,
                "run": attempt.row,
                "cause": self._error(attempt),
                "log": str(folders / attempt.folder / LOG_NAME) if attempt.folder else "",
            }
            for attempt in failures
        )
        return Table("failed_runs", "Failed runs", "Logs lie in the output folder.", data)


def reduced_inputs(inputs: list[Input], results: list[Result]) -> pd.DataFrame:
    """An input stays free if any method selected it for any response."""
    selected = {name for result in results for name in result.selected}
    specs = [
        spec if spec.name in selected else _fixed(spec, nominal)
        for spec, nominal in zip(inputs, Space(inputs).nominal_row(), strict=True)
    ]
    table = pd.DataFrame([vars(spec) for spec in specs], dtype=object)
    table["levels"] = [LEVEL_SEPARATOR.join(spec.level_names) or None for spec in specs]
    first = ["name", "lower", "upper"]
    return table[first].join(table.drop(columns=first).dropna(axis="columns", how="all"))


def _fixed(spec: Input, value: Value) -> Input:
    if spec.levels:
        return replace(spec, levels=[value], nominal=value)
    if spec.distribution == "integer":
        return replace(spec, lower=int(value), upper=int(value), nominal=int(value))
    return Input(spec.name, lower=float(value), upper=float(value), nominal=value)


def _round(batch: str) -> int:
    kind, number = split_batch_name(batch)
    return 0 if kind == "design" else number
