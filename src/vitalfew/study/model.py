"""The one typed model of a study. The schema and the option reference come from it."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from vitalfew.chang_lee.options import QUICK_EFFORT, ChangLeeOptions
from vitalfew.core.options import option
from vitalfew.cp_bootstrap.options import CpOptions
from vitalfew.gp.adaptive.options import AdaptiveOptions
from vitalfew.inputs.definition import Input
from vitalfew.simulators.options import SimulatorOptions
from vitalfew.tables.options import TableOptions

if TYPE_CHECKING:
    from vitalfew.inputs.space import Space

Method = Literal["gp", "chang-lee", "cp-bootstrap"]
EFFORT_PRESETS: dict[str, dict[str, Any]] = {"quick": {"chang_lee": QUICK_EFFORT}}
MOST_INPUTS = 10_000


@dataclass(frozen=True)
class DesignOptions:
    kind: Literal["latin-hypercube", "orthogonal"] = option(
        "`orthogonal` is a two-level design, for `cp-bootstrap` alone.", "latin-hypercube"
    )
    runs: int | None = option("Its size. By default it follows from the budget.", None, ge=2)


@dataclass(frozen=True)
class CpStage(CpOptions):
    inputs_from: Literal["gp", "chang-lee"] | None = option(
        "Take the runs of this method, and only the inputs that it kept.", None
    )


@dataclass(frozen=True)
class Study:
    seed: int = option("Every job's seed derives from it.", 1, ge=0)
    methods: list[Method] = option("The methods to run.", lambda: ["gp"], min_length=1)
    effort: Literal["full", "quick"] = option(
        "`quick` gives `chang-lee` shorter chains and fewer rounds, for trying things out.", "full"
    )
    table: TableOptions | None = option("A table to screen, in place of a simulator.", None)
    simulator: SimulatorOptions | None = option("A model to run, in place of a table.", None)
    inputs: list[Input] = option(
        "The simulator's inputs: a table, a SALib parameter file, or inline.",
        list,
        max_length=MOST_INPUTS,
    )
    constraints: list[str] = option("Conditions that every run meets, as in `low < high`.", list)
    mixtures: list[list[str]] = option("Lists of inputs, each of which sums to one.", list)
    correlations: list[tuple[str, str, float]] = option(
        "Rank correlations of inputs, each as `[name, name, value]`.", list
    )
    design: DesignOptions = option("The first design, which all methods share.", DesignOptions)
    gp: AdaptiveOptions = option("The default method.", AdaptiveOptions)
    chang_lee: ChangLeeOptions = option("Chang and Lee's pipeline.", ChangLeeOptions)
    cp_bootstrap: CpStage = option("Cheng's Cp bootstrap.", CpStage)
    folder: Path = option("Paths are relative to it. By default, the study file's folder.", Path())
    out: Path = option("The output folder, relative to the working directory.", Path("results"))

    __pydantic_config__: ClassVar = {
        "extra": "forbid",
        "allow_inf_nan": False,
        "coerce_numbers_to_str": True,
    }

    @property
    def space(self) -> "Space":
        from vitalfew.inputs.space import Space  # a job that runs the simulator has no pandas

        return Space(self.inputs, self.constraints, self.mixtures, self.correlations)

    def __post_init__(self) -> None:
        if (self.table is None) == (self.simulator is None):
            raise ValueError("give either `table` or `simulator`")
        if self.table and (self.inputs or self.design != DesignOptions()):
            raise ValueError("`inputs` and `design` go with a simulator; a table brings its own")
        if len(set(self.methods)) < len(self.methods):
            raise ValueError("`methods` names a method twice")
        if self.design.kind == "orthogonal" and self.methods != ["cp-bootstrap"]:
            raise ValueError("a two-level design shows no curves: it is for cp-bootstrap alone")
        source = self.cp_bootstrap.inputs_from
        if "cp-bootstrap" in self.methods and source and source not in self.methods:
            raise ValueError(f"cp_bootstrap.inputs_from is {source}, so add that to `methods`")
