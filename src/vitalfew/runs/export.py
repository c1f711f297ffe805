"""The runs for the user: runs.csv, the report's account of them, and the next study's inputs."""

from collections import defaultdict
from functools import cached_property

import pandas as pd

from vitalfew.core.errors import listing
from vitalfew.core.failures import failure_predictors
from vitalfew.inputs.definition import Value
from vitalfew.inputs.space import Space
from vitalfew.inputs.table import inputs_table
from vitalfew.report.source import InputInfo, Source
from vitalfew.result import Result, Table
from vitalfew.runs.alignment import position_text
from vitalfew.runs.campaign import Campaign
from vitalfew.runs.nominal import safe_nominal_row
from vitalfew.runs.reading import EXISTING, read_runs
from vitalfew.runs.store import split_batch_name
from vitalfew.simulators.protocol import LOG_NAME
from vitalfew.tables.study_runs import RECORD_COLUMNS, RECORD_SUFFIX, REDUCED_INPUTS_NAME
from vitalfew.tables.write import write_csv

FULL_TABLE_NAME = "runs_in_full.csv"
_MOST_POSITIONS = 200  # of a series in runs.csv


def export_runs(campaign: Campaign, results: list[Result], source: Source) -> None:
    log = RunLog(campaign)
    write_csv(campaign.out / "runs.csv", log.table())
    if log.long_series:
        write_csv(campaign.out / FULL_TABLE_NAME, log.table(in_full=True))
    write_csv(campaign.out / REDUCED_INPUTS_NAME, log.reduced_inputs(results))
    log.add_to(source, results)


class RunLog:
    """Every attempt in the store, those of a method that the study no longer names too."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self._space = campaign, campaign.space
        # By hand, a later attempt is a corrected entry and not another run.
        first = -1 if campaign.simulator.manual else 0
        runs = read_runs(campaign, (made[first:] for made in campaign.store.attempts_by_run()))
        self._points, self._responses, self._facts = runs.points, runs.responses, runs.facts
        self._made = runs.facts[runs.facts["batch"] != EXISTING]
        self._results = self._made[self._made["is_result"]]
        self._failed = (self._results["error"] != "").to_numpy()

    @property
    def long_series(self) -> list[str]:
        series = self._responses.series
        return [name for name in series if len(series[name].positions) > _MOST_POSITIONS]

    def table(self, *, in_full: bool = False) -> pd.DataFrame:
        """As runs.csv, or `in_full` with the long series too."""
        series = [
            pd.DataFrame(
                part.values, columns=[f"{name}[{position_text(p)}]" for p in part.positions]
            )
            for name, part in self._responses.series.items()
            if in_full or name not in self.long_series
        ]
        values = pd.concat([self._inputs(), self._responses.numbers, *series], axis="columns")
        facts = self._facts.assign(
            round=self._facts["batch"].map(_round),
            status=["failed" if error else "ok" for error in self._facts["error"]],
        )
        renamed = {name: name + RECORD_SUFFIX for name in RECORD_COLUMNS if name in values}
        return pd.concat([values, facts[RECORD_COLUMNS].rename(columns=renamed)], axis="columns")

    def reduced_inputs(self, results: list[Result]) -> pd.DataFrame:
        """An input stays free if any method selected it for any response."""
        return inputs_table(self._space.reduced(_selected(results), self._nominal_row))

    def add_to(self, source: Source, results: list[Result]) -> None:
        source.inputs = {
            spec.name: InputInfo(spec.label, spec.unit, spec.is_logarithmic, nominal)
            for spec, nominal in zip(self._space.inputs, self._nominal_row, strict=True)
        }
        source.details["runs"] = {"made": len(self._made), "failed": int(self._failed.sum())}
        source.description.append(f"{len(self._made)} simulator runs were made.")
        source.tables.append(self._rounds())
        if self._space.tied:
            source.description.append(
                "With reduced_inputs.csv, keep the study's constraints, mixtures and correlations."
            )
        self._add_responses(source)
        if self._failed.any():
            self._add_failures(source)
        self._add_moved_nominals(source, _selected(results))

    @cached_property
    def _predictors(self) -> pd.DataFrame:
        return failure_predictors(self._points.loc[self._results.index], self._failed)

    @cached_property
    def _nominal_row(self) -> list[Value]:
        points, predictors = self._points.loc[self._results.index], set(self._predictors["input"])
        return safe_nominal_row(self._space, points, self._failed, predictors)

    def _inputs(self) -> pd.DataFrame:
        """As the simulator received them."""
        specs = self._space.inputs
        typed = Space([spec for spec in specs if spec.levels or spec.distribution == "integer"])
        if not typed.inputs:
            return self._points
        values = pd.DataFrame(typed.to_rows(self._points), columns=typed.names)
        others = self._points.drop(columns=typed.names)
        return pd.concat([others, values], axis="columns")[self._space.names]

    def _add_responses(self, source: Source) -> None:
        responses, by_reason = self._responses, defaultdict(list)
        source.details["runs"]["left_out"] = {
            n: why.reason for n, why in responses.left_out.items()
        }
        for name, why in responses.left_out.items():
            by_reason[why].append(name)
        for why, names in by_reason.items():
            subject = "It" if len(names) == 1 else "Each"
            sentence = f"Returned but not studied: {listing(names)}. {subject} {why.reason}."
            (source.warnings if why.is_loss else source.description).append(sentence)
        if responses.interpolated:
            spans = responses.interpolated.items()
            ranges = listing(
                f"{name} from {start:.4g} to {end:.4g}" for name, (start, end) in spans
            )
            source.warnings.append(
                "The runs have different coordinates, so they were interpolated linearly over the "
                f"range that they share: {ranges}."
            )
        if responses.codes:
            codes = listing(f"{code:.10g} in {name}" for name, code in responses.codes)
            source.warnings.append(
                f"Taken as the code of a failed run: {codes}. If that is a real value, list it "
                "under simulator.not_failure_codes."
            )
        if self.long_series:
            source.description.append(f"{FULL_TABLE_NAME} holds {listing(self.long_series)}.")

    def _add_failures(self, source: Source) -> None:
        found = self._predictors
        source.details["runs"]["predict_failure"] = found["input"].tolist()
        regions = listing(found["input"] + " " + found["where"]) if len(found) else ""
        source.warnings.append(
            f"{self._failed.sum()} of {len(self._results)} runs failed, and the answer rests on "
            "the others. "
            + (f"Failures gather at {regions}." if regions else "No single input predicts failure.")
        )
        if regions:
            caption = "Failures gather here more than chance explains."
            source.tables.append(
                Table("failure_causes", "Inputs that predict failure", caption, found)
            )
        source.tables.append(self._failed_runs())

    def _add_moved_nominals(self, source: Source, selected: set[str]) -> None:
        reduced = self._space.reduced(selected, self._nominal_row)
        rows = zip(reduced, self._space.nominal_row(), self._nominal_row, strict=True)
        moved = {spec.name: safe for spec, usual, safe in rows if safe != usual and spec.is_fixed}
        source.details["runs"]["fixed_away_from_failures"] = moved
        if moved:
            values = listing(
                f"{name} at {value:.4g}" if isinstance(value, float) else f"{name} at {value}"
                for name, value in moved.items()
            )
            source.warnings.append(
                f"Runs failed near the nominal value of {listing(moved)}. So fix {values}, where "
                "they succeeded, as reduced_inputs.csv does."
            )

    def _rounds(self) -> Table:
        failed = (self._made["error"] != "").groupby(self._made["batch"], sort=False)
        rounds = failed.agg(runs="size", failed="sum")
        purposes = [self._campaign.store.batch_header(name)["purpose"] for name in rounds.index]
        data = rounds.assign(purpose=purposes).reset_index()
        return Table("rounds", "Rounds", "The runs of one batch can be made side by side.", data)

    def _failed_runs(self) -> Table:
        folders = self._campaign.store.path.relative_to(self._campaign.out) / "folders"
        failures = self._results[self._failed]
        logs = [str(folders / name / LOG_NAME) if name else "" for name in failures["folder"]]
        data = failures[["batch", "run"]].assign(cause=failures["error"], log=logs)
        caption = (
            "Logs lie in the output folder. Once the cause is mended, --retry-failed makes these "
            "runs again."
        )
        return Table("failed_runs", "Failed runs", caption, data.infer_objects())


def _selected(results: list[Result]) -> set[str]:
    return {name for result in results for name in result.selected}


def _round(batch: str) -> int:
    if batch == EXISTING:
        return 0
    kind, number = split_batch_name(batch)
    return 0 if kind == "design" else number
