"""What is settled before any job starts. Jobs read it back, and decide none of it again."""

from dataclasses import dataclass
from pathlib import Path

from vitalfew.core.files import read_json, rebuild
from vitalfew.runs.campaign import Campaign
from vitalfew.study.model import Study


@dataclass(frozen=True)
class Plan:
    study: Study
    work: Path  # for the jobs' files; its name changes with the data
    n_rows: int  # at most
    n_inputs: int
    lines: list[str]  # for the user: what was read, or what will be run
    notices: list[str]  # for the user, and the report's warnings
    campaign: Campaign | None = None
    n_responses: int = 1  # of a table; a simulator's are known only from its runs

    @property
    def campaign_file(self) -> Path:
        return self.work / "campaign.json"

    @staticmethod
    def load(out: Path) -> "Plan":
        return rebuild(Plan, read_json(plan_file(out)))


def plan_file(out: Path) -> Path:
    return out / "work" / "plan.json"


def data_file(work: Path, runs: str) -> Path:
    """A saved Dataset: a table, or the first design, is `design`."""
    return work / "data" / f"{runs}.npz"
