"""How a study describes its simulator."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from vitalfew.core.options import option

MOST_RUNS = 100_000
_VECTORISED_RUNS = 1000
KINDS = ("command", "python", "builtin", "manual")


@dataclass(frozen=True)
class TextOutput:
    after: str | None = option("Take the first number after the last such text.", None)
    pattern: str | None = option(
        "Or a regular expression whose group is the number; the last match counts.", None
    )
    column: int | str | None = option(
        "Or a column of a table, by its heading or its place from 1. It makes a series.", None
    )
    positions: int | str | None = option("The column that holds that series' coordinates.", None)
    file: str | None = option("A file in the run's folder. By default, what was printed.", None)

    def __post_init__(self) -> None:
        if [self.after, self.pattern, self.column].count(None) != 2:
            raise ValueError("give one of `after`, `pattern` and `column`")
        if self.positions is not None and self.column is None:
            raise ValueError("`positions` goes with `column`")
        if any(isinstance(place, int) and place < 1 for place in (self.column, self.positions)):
            raise ValueError("columns are counted from 1")


@dataclass(frozen=True)
class Resources:
    threads: int = option("Cores for each run, or for each MPI task.", 1, ge=1)
    mem_mb: int = option(
        "Memory for a job on each node that it uses, in MB. It doubles on each retry.", 2000, ge=1
    )
    runtime: int | None = option(
        "Wall time for each run, in minutes. By default the time-out, or an hour.", None, ge=1
    )
    partition: str | None = option("The cluster's partition.", None)
    tasks: int | None = option(
        "MPI tasks. The command starts them: `srun -n {tasks} ...`.", None, ge=1
    )
    other: dict[str, int | str] = option(
        "Further Snakemake resources, passed on as they are.", dict
    )


@dataclass(frozen=True)
class SimulatorOptions:
    command: str | None = option("A shell command that makes one run.", None, min_length=1)
    python: str | None = option("`file.py:function` or `module:function`.", None)
    builtin: Literal["example-1", "example-2"] | None = option("One of the paper's two.", None)
    manual: bool = option("You make the runs, and fill in a CSV file for each batch.", False)
    budget: int | None = option(
        "The most runs to make, retries and the check included. Only `chang-lee` needs none.",
        None,
        ge=1,
        le=MOST_RUNS,
    )
    responses: list[str] = option("The responses to study. By default, all that it returns.", list)
    coordinates: dict[str, str] = option(
        "For a series, the name of the returned list that holds its coordinates.", dict
    )
    failure_codes: list[float] = option(
        "Responses that mean a failed run. Usual ones, such as -999, are found without it.", list
    )
    not_failure_codes: list[float] = option("Real responses that look like such codes.", list)
    existing_runs: Path | None = option("A table of runs that you have. They cost no budget.", None)
    templates: dict[str, Path] = option(
        "For `command`: files to write in each run's folder, each with its template.", dict
    )
    outputs: dict[str, TextOutput] = option(
        "For `command`: responses to read from text, in place of JSON.", dict
    )
    vectorised: bool = option("For `python`: the function takes many runs at once.", False)
    as_array: bool = option("For `python`: it takes an array, in the order of the inputs.", False)
    timeout: float | None = option("Seconds after which a run counts as failed.", None, gt=0)
    retries: int = option("Further tries for a failed run, from a tenth of the budget.", 0, ge=0)
    give_up_after: int = option("Stop if this many runs fail before any succeeds.", 5, ge=1)
    runs_per_job: int | None = option(
        "Runs in each job. By default it follows from the measured run time, or is 1000 for a "
        "built-in or vectorised model. With 1, a Python function is loaded anew for each run.",
        None,
        ge=1,
    )
    resources: Resources = option("What a run needs.", Resources)
    envmodules: list[str] = option("Environment modules, loaded with `--sdm env-modules`.", list)
    conda: str | None = option("A conda environment (file or name), used with `--sdm conda`.", None)
    watch: list[Path] = option("Further files whose change makes earlier runs outdated.", list)
    unwatch: list[Path] = option("Files that the model names or imports, but that do not.", list)
    still_valid: str | None = option(
        "Declares earlier runs valid after a change. The notice of the change gives the code.", None
    )

    def __post_init__(self) -> None:
        if sum(bool(getattr(self, kind)) for kind in KINDS) != 1:
            raise ValueError(f"give exactly one of {', '.join(KINDS)}")
        only_for = {"command": ["templates", "outputs"], "python": ["vectorised", "as_array"]}
        for kind, names in only_for.items():
            for name in names:
                if getattr(self, name) and self.kind != kind:
                    raise ValueError(f"`{name}` goes with `{kind}`, not with `{self.kind}`")

    @property
    def kind(self) -> str:
        return next(kind for kind in KINDS if getattr(self, kind))

    @property
    def title(self) -> str:
        return "run by hand" if self.manual else getattr(self, self.kind)

    @property
    def reading(self) -> list[object]:
        """The options that decide which responses the stored runs give."""
        codes = [self.failure_codes, self.not_failure_codes]
        return [self.responses, list(self.outputs), self.coordinates, *codes]

    @property
    def declared_series(self) -> list[str]:
        """The studied responses that are known to be series before any run."""
        columns = [name for name, output in self.outputs.items() if output.column is not None]
        names = dict.fromkeys([*columns, *self.coordinates])
        studied = self.responses or names.keys() - self.coordinates.values()
        return [name for name in names if name in studied]

    @property
    def has_own_environment(self) -> bool:
        return bool(self.conda or self.envmodules)

    @property
    def takes_many_runs(self) -> bool:
        return self.vectorised or self.builtin is not None

    @property
    def runs_per_call(self) -> int:
        return (self.runs_per_job or _VECTORISED_RUNS) if self.takes_many_runs else 1
