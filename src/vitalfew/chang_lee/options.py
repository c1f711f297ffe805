"""The paper's constants, and the R packages' defaults where it is silent."""

from dataclasses import dataclass
from typing import Literal

from vitalfew.core.errors import UserError, suggest
from vitalfew.core.options import option

METHOD = "chang-lee"


@dataclass(frozen=True)
class ChangLeeOptions:
    bart_package: Literal["BayesTree", "dbarts"] = option("The R package for BART.", "BayesTree")
    bart_runs: int = option("BART runs in the screen.", 10, ge=1)
    bart_trees: int = option("Trees in each of those runs.", 10, ge=1)
    bart_burn: int = option("Draws that BART discards.", 100, ge=1)
    bart_draws: int = option("Draws that BART keeps.", 1000, ge=2)
    top_per_run: int = option("Inputs whose split counts each run passes on.", 50, ge=1)
    keep: int = option("Inputs kept for their summed split counts.", 25, ge=1)
    keep_linear: int = option("Further inputs kept for their correlation.", 5, ge=0)
    keep_inputs: list[str] = option(
        "Skip the BART screen, and give exactly these inputs to the later stages.", list
    )
    alm_rounds: int = option("Rounds of adaptive sampling, for a simulator.", 100, ge=0, le=1000)
    alm_batch: int = option("Runs in each round; several are spread apart.", 1, ge=1)
    alm_candidates: int = option("Fresh candidates in each round.", 10_000, ge=1, le=100_000)
    alm_trees: int = option("Trees in the BART fit of each round.", 10, ge=1)
    alm_interval: float = option("Coverage of the intervals compared.", 0.95, gt=0, lt=1)
    sens_replicates: int = option("Runs of `tgp::sens`.", 10, ge=2)
    sens_burn: int = option("Steps that tgp discards.", 3000, ge=0)
    sens_draws: int = option("Draws that tgp keeps.", 500, ge=2)
    sens_thin: int = option("Steps between kept draws.", 10, ge=1)
    nn_lhs: int = option("Monte Carlo rows behind each draw of the indices.", 100, ge=2)
    sens_rows: int | None = option(
        "Give tgp at most this many rows, chosen at random: its cost is cubic.", None, ge=10
    )
    rank_ranges: list[int] = option(
        "Rule 1: by each criterion, an input's ranks must span less than this.",
        lambda: [5, 4, 3],
        min_length=1,
    )
    ranks_ignored: list[int] = option(
        "Rule 1: the lowest ranks that each criterion ignores.", lambda: [0, 2, 3]
    )
    min_drop: float = option("Rule 2: the drop in mean main effect to exceed.", 0.008, ge=0)
    rule: int = option(
        "The stopping rule that `selected` follows. Where the screen kept every input, 1 needs "
        "both rules.",
        1,
        ge=1,
        le=2,
    )

    def __post_init__(self) -> None:
        if len(self.rank_ranges) != len(self.ranks_ignored):
            raise ValueError("rank_ranges and ranks_ignored need one entry per criterion each")
        if not all(0 <= ignored <= self.sens_replicates - 2 for ignored in self.ranks_ignored):
            raise ValueError(
                "each of ranks_ignored must leave two ranks or more; raise sens_replicates"
            )
        if self.alm_batch > self.alm_candidates:
            raise ValueError("alm_batch cannot exceed alm_candidates")

    @property
    def most_kept(self) -> int:
        return len(self.keep_inputs) or self.keep + self.keep_linear


def check_keep_inputs(keep_inputs: list[str], inputs: list[str]) -> None:
    for name in keep_inputs:
        if name not in inputs:
            raise UserError(
                f"chang_lee.keep_inputs names {name!r}, which is no input. {suggest(name, inputs)}"
            )


QUICK_EFFORT = {
    "bart_draws": 500,
    "alm_rounds": 5,
    "alm_candidates": 1000,
    "sens_burn": 200,
    "sens_draws": 50,
    "sens_thin": 4,
    "sens_rows": 200,
}
