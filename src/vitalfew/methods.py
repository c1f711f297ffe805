"""The table of the methods, in order of preference.

A new method needs a package, a row in `METHODS`, and a rule file named after its section, such as
workflow/rules/cp_bootstrap.smk. That file's last rule writes a list of `Result` to
`result_of(name)`. Every job loads this module, so it imports only the methods' options.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import ceil
from typing import Any, Literal

from vitalfew.chang_lee.options import QUICK_EFFORT, ChangLeeOptions
from vitalfew.core.options import option
from vitalfew.cp_bootstrap.options import CpOptions
from vitalfew.gp.sampling.budget import MIN_BUDGET, first_design_size
from vitalfew.gp.sampling.options import AdaptiveOptions
from vitalfew.inputs.definition import Input

_PAPER_RUNS_PER_INPUT = 1.5
_FEWEST_CHANG_LEE_ROWS = 12
_CP_SPARE_ROWS = 2  # beyond its columns, to estimate the residual variance


@dataclass(frozen=True)
class Adaptive:
    """A method that spends what the others leave of the budget, in rounds of its own choice."""

    least_budget: int
    most_rounds: int  # after the first design
    first_design: Callable[[int, int], int]  # its size, given the budget and the existing runs


@dataclass(frozen=True)
class RunNeeds:
    """What a method asks of a simulator's budget."""

    fewest_rows: int = 0  # in the first design and the existing runs together
    usual_rows: int = 0  # the same where no budget is given; 0 if the method needs a budget
    rounds: dict[str, int] = field(default_factory=dict)  # batches of its own, with their sizes
    adaptive: Adaptive | None = None
    advice: str = ""  # for a budget that is too small


@dataclass(frozen=True)
class Method:
    name: str
    description: str
    options: type  # a dataclass whose fields come from `option`
    run_needs: Callable[[Any, list[Input]], RunNeeds] = lambda options, varying: RunNeeds()
    quick_effort: dict[str, Any] = field(default_factory=dict)  # the defaults under `effort: quick`
    takes_two_levels: bool = False  # whether an orthogonal design is enough for it
    takes_series: bool = False  # without `summaries`
    can_decline: bool = False  # beside another method, it skips data that it cannot take

    @property
    def section(self) -> str:
        """The key of its options in a study, and the stem of its rule file."""
        return self.name.replace("-", "_")


@dataclass(frozen=True)
class CpStage(CpOptions):
    inputs_from: Literal["gp", "chang-lee"] | None = option(
        "Take the runs of this method, and only the inputs that it kept.", None
    )


def linear_columns(varying: list[Input]) -> int:
    """The columns of a linear model of these inputs, its constant included."""
    return 1 + sum(len(spec.levels) - 1 if spec.levels else 1 for spec in varying)


def _gp_needs(options: AdaptiveOptions, varying: list[Input]) -> RunNeeds:
    def first_design(budget: int, existing: int) -> int:
        return first_design_size(budget, len(varying), existing, options.max_rounds)

    return RunNeeds(adaptive=Adaptive(MIN_BUDGET, options.max_rounds - 1, first_design))


def _chang_lee_needs(options: ChangLeeOptions, varying: list[Input]) -> RunNeeds:
    return RunNeeds(
        fewest_rows=_FEWEST_CHANG_LEE_ROWS,
        usual_rows=ceil(_PAPER_RUNS_PER_INPUT * len(varying)),
        rounds={f"alm-{n}": options.alm_batch for n in range(1, options.alm_rounds + 1)},
        advice="chang_lee.alm_rounds sets the number of chang-lee's rounds.",
    )


def _cp_needs(options: CpStage, varying: list[Input]) -> RunNeeds:
    if options.inputs_from:
        return RunNeeds()
    return RunNeeds(
        fewest_rows=linear_columns(varying) + _CP_SPARE_ROWS,
        advice="On its own, cp-bootstrap needs more runs than factors; cp_bootstrap.inputs_from "
        "gives it fewer.",
    )


_ROWS = [
    Method(
        name="gp",
        description="The default method. It fits a smooth, flexible model of all inputs, and tests "
        "each against shuffled copies.",
        options=AdaptiveOptions,
        run_needs=_gp_needs,
        takes_series=True,
    ),
    Method(
        name="chang-lee",
        description="Chang and Lee's pipeline. Decision trees screen the inputs, and a Gaussian "
        "process ranks those that pass.",
        options=ChangLeeOptions,
        run_needs=_chang_lee_needs,
        quick_effort=QUICK_EFFORT,
    ),
    Method(
        name="cp-bootstrap",
        description="Cheng's method. It picks a straight-line model by Mallows' Cp, and resamples "
        "to see how stable that choice is.",
        options=CpStage,
        run_needs=_cp_needs,
        takes_two_levels=True,
        can_decline=True,
    ),
]
METHODS = {method.name: method for method in _ROWS}
DEFAULT_METHOD = _ROWS[0].name
