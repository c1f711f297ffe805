"""The one typed model of a study. The schema and the option reference come from it."""

from dataclasses import dataclass, make_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from vitalfew.core.options import option
from vitalfew.core.summaries import Summary, needs_summaries
from vitalfew.inputs.definition import Input
from vitalfew.methods import DEFAULT_METHOD, METHODS
from vitalfew.simulators.options import SimulatorOptions
from vitalfew.tables.options import TableOptions

if TYPE_CHECKING:
    from vitalfew.inputs.space import Space

    MethodName = str
else:
    MethodName = Literal[*METHODS]

EFFORT_PRESETS = {"quick": {m.section: m.quick_effort for m in METHODS.values() if m.quick_effort}}
MOST_INPUTS = 10_000


@dataclass(frozen=True)
class DesignOptions:
    kind: Literal["latin-hypercube", "orthogonal"] = option(
        "`orthogonal` is a two-level design, for `cp-bootstrap` alone.", "latin-hypercube"
    )
    runs: int | None = option("Its size. By default it follows from the budget.", None, ge=2)


# Each method's options are a section of the study.
_MethodSections: Any = make_dataclass(
    "_MethodSections",
    [(m.section, m.options, option(m.description, m.options)) for m in METHODS.values()],
    frozen=True,
    kw_only=True,
)


@dataclass(frozen=True)
class Study(_MethodSections):
    seed: int = option("Every job's seed derives from it.", 1, ge=0)
    methods: list[MethodName] = option(
        "The methods to run.", lambda: [DEFAULT_METHOD], min_length=1
    )
    effort: Literal["full", "quick"] = option(
        "`quick` gives `chang-lee` shorter chains and fewer rounds, for trying things out.", "full"
    )
    table: TableOptions | None = option("A table to screen, in place of a simulator.", None)
    simulator: SimulatorOptions | None = option("A model to run, in place of a table.", None)
    inputs: list[Input] = option(
        "The simulator's inputs: inline, a table, or a SALib problem or parameter file. See "
        "[Inputs](inputs.md).",
        list,
        max_length=MOST_INPUTS,
    )
    constraints: list[str] = option("Conditions that every run meets, as in `low < high`.", list)
    mixtures: list[list[str]] = option("Lists of inputs, each of which sums to one.", list)
    correlations: list[tuple[str, str, float]] = option(
        "Rank correlations of inputs, each as `[name, name, value]`.", list
    )
    design: DesignOptions = option("The first design, which all methods share.", DesignOptions)
    summaries: list[Summary] = option(
        "The numbers to take of each series, for a method that takes no series.", list
    )
    folder: Path = option("Paths are relative to it. By default, the study file's folder.", Path())
    out: Path = option("The output folder, relative to the working directory.", Path("results"))

    __pydantic_config__: ClassVar = {
        "extra": "forbid",
        "allow_inf_nan": False,
        "coerce_numbers_to_str": True,
    }

    @property
    def space(self) -> Space:
        from vitalfew.inputs.space import Space  # a job that runs the simulator has no pandas

        return Space(self.inputs, self.constraints, self.mixtures, self.correlations)

    @property
    def table_files(self) -> list[Path]:
        files = [self.table.path, self.table.responses_path] if self.table else []
        return [file for file in files if file]

    def options_of(self, method: str) -> Any:
        return getattr(self, METHODS[method].section)

    def __post_init__(self) -> None:
        if (self.table is None) == (self.simulator is None):
            raise ValueError("give either `table` or `simulator`")
        if self.table and (self.inputs or self.design != DesignOptions()):
            raise ValueError("`inputs` and `design` go with a simulator; a table brings its own")
        if len(set(self.methods)) < len(self.methods):
            raise ValueError("`methods` names a method twice")
        linear = [name for name, method in METHODS.items() if method.takes_two_levels]
        if self.design.kind == "orthogonal" and not {*self.methods} <= {*linear}:
            those = " or ".join(linear)
            raise ValueError(f"a two-level design shows no curves: it is for {those} alone")
        for name in self.methods:
            source = getattr(self.options_of(name), "inputs_from", None)
            if source and source not in self.methods:
                section = METHODS[name].section
                raise ValueError(f"{section}.inputs_from is {source}, so add that to `methods`")
        self._check_series()
        has_ties = self.constraints or self.mixtures or self.correlations
        if has_ties and self.table:
            raise ValueError("`constraints`, `mixtures` and `correlations` go with a simulator")
        if has_ties and self.design.kind == "orthogonal":
            raise ValueError(
                "a two-level design cannot respect constraints, mixtures or correlations: "
                "remove `design.kind`"
            )

    def _check_series(self) -> None:
        series = self.simulator.declared_series if self.simulator else []
        series += self.table.series if self.table else []
        for method in (METHODS[name] for name in self.methods):
            goes_on = method.takes_series or (method.can_decline and len(self.methods) > 1)
            if series and not (goes_on or self.summaries):
                raise ValueError(needs_summaries(method.name, series))
