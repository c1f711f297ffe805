"""What is settled before any job starts. Jobs read it back, and decide none of it again."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from vitalfew.core.files import as_type, read_json
from vitalfew.runs.campaign import Campaign
from vitalfew.study.folder import own_folder
from vitalfew.study.model import Study


@dataclass(frozen=True)
class Plan:
    study: Study
    work: Path  # for the jobs' files; its name changes with the source of the rows
    logs: Path
    receipt: Path  # exists while the output folder holds this plan's answer
    n_rows: int  # at most
    n_inputs: int  # at most
    lines: list[str]  # for the user: what will be run
    notices: list[str]  # for the user, and the report's warnings
    campaign: Campaign | None = None

    @property
    def campaign_file(self) -> Path:
        return self.work / "campaign.json"

    @staticmethod
    def load(out: Path) -> Plan:
        return as_type(Plan, read_json(plan_file(out)))


@dataclass(frozen=True)
class TableFacts:
    """What is known of a table once it has been read."""

    n_rows: int = 0
    n_inputs: int = 0
    n_responses: int = 0
    lines: list[str] = field(default_factory=list)  # what was read, and what was left out
    notices: list[str] = field(default_factory=list)  # as in a plan
    details: dict[str, Any] = field(default_factory=dict)  # for summary.json

    @staticmethod
    def load(file: Path) -> TableFacts:
        return TableFacts(**read_json(file))


def plan_file(out: Path) -> Path:
    return own_folder(out, "work") / "plan.json"


def receipts_folder(out: Path) -> Path:
    return own_folder(out, "work") / "finished"


def data_file(work: Path, runs: str) -> Path:
    """A saved Dataset: a table, or the first design, is `design`."""
    return work / "data" / f"{runs}.npz"
