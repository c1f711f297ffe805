"""A simulator's study as its jobs see it: the inputs, the stored runs and the budget's split."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from vitalfew.inputs.definition import Input
from vitalfew.runs.store import Store
from vitalfew.runs.versions import Version
from vitalfew.simulators.options import SimulatorOptions

if TYPE_CHECKING:
    from vitalfew.inputs.space import Space


@dataclass(frozen=True)
class Split:
    """How the methods share the budget. `status` also reads it from older plans: keep the order."""

    fixed_batches: dict[str, int]  # the designs and the rounds of a fixed size, with their sizes
    adaptive_budget: int  # for the designs and the adaptive rounds together; 0 without those
    retries: int

    @property
    def design_runs(self) -> int:
        return sum(self.batches_of("design").values())

    @property
    def most_runs(self) -> int:
        """Retries aside."""
        return max(self.adaptive_budget - self.design_runs, 0) + sum(self.fixed_batches.values())

    def batches_of(self, kind: str) -> dict[str, int]:
        return batches_of_kind(self.fixed_batches, kind)


@dataclass(frozen=True)
class Campaign:
    """All that a job needs to make or read a simulator's runs."""

    seed: int
    inputs: list[Input]
    simulator: SimulatorOptions
    study_folder: Path
    out: Path
    version: Version
    split: Split
    existing_runs: Path | None  # a saved Dataset
    constraints: list[str] = field(default_factory=list)
    mixtures: list[list[str]] = field(default_factory=list)
    correlations: list[tuple[str, str, float]] = field(default_factory=list)

    @property
    def store(self) -> Store:
        return self.version.store(store_root(self.out))

    @property
    def space(self) -> Space:
        # Imported here, because a job that only makes runs has no pandas.
        from vitalfew.inputs.space import Space

        return Space(self.inputs, self.constraints, self.mixtures, self.correlations)


def batches_of_kind(batches: dict[str, int], kind: str) -> dict[str, int]:
    return {name: size for name, size in batches.items() if name.startswith(f"{kind}-")}


def store_root(out: Path) -> Path:
    return out / "store"
