"""How the methods share one first design and one budget."""

from dataclasses import dataclass
from math import ceil

from vitalfew.core.errors import UserError
from vitalfew.gp.adaptive.budget import MIN_BUDGET, first_design_size
from vitalfew.runs.campaign import Split, batches_of_kind
from vitalfew.simulators.options import MOST_RUNS
from vitalfew.study.model import Study

_PAPER_RUNS_PER_INPUT = 1.5
_FEWEST_CHANG_LEE_RUNS = 12
_CP_SPARE_RUNS = 2
_RETRY_SHARE = 10


@dataclass(frozen=True)
class Spent:
    batches: dict[str, int]
    retries: int = 0
    unfinished: int = 0
    existing: int = 0  # runs that the user had, which are free


def split_budget(study: Study, spent: Spent) -> Split:
    assert study.simulator
    budget, has_gp = study.simulator.budget, "gp" in study.methods
    rounds = study.chang_lee.alm_rounds if "chang-lee" in study.methods else 0
    names = [f"alm-{number}" for number in range(1, rounds + 1)]
    alm = {name: spent.batches.get(name, study.chang_lee.alm_batch) for name in names}
    designs, gp_rounds = (batches_of_kind(spent.batches, kind) for kind in ("design", "gp"))
    committed = sum((spent.batches | alm).values())

    if budget is None:
        if has_gp or ("chang-lee" not in study.methods and not study.design.runs):
            raise UserError("Give simulator.budget: the most simulator runs to make.")
        retries, free = MOST_RUNS, None
    else:
        wanted = ceil(budget / _RETRY_SHARE) if study.simulator.retries else 0
        retries = max(spent.retries, min(wanted, budget - committed))
        free = budget - committed - retries

    so_far = sum(designs.values())
    fewest = _fewest_design_runs(study, spent.existing)
    more = _design_size(study, so_far, fewest, free, spent.existing) - so_far
    if study.design.kind == "orthogonal":
        more = _orthogonal_size(study, more, is_needed=not designs)
    if more > 0:
        designs |= {f"design-{len(designs) + 1}": more}

    if budget is not None and free is not None:
        needed = max(more, 0, MIN_BUDGET if has_gp and not so_far else 0)
        has_work = needed or spent.unfinished or not alm.keys() <= spent.batches.keys()
        if has_work and needed > free:
            raise UserError(_too_small(budget, needed, alm, spent, retries))
    gp_budget = so_far + sum(gp_rounds.values()) + max(free or 0, 0) if has_gp else 0
    return Split(designs | alm, gp_budget, retries)


def orthogonal_sizes(most: int) -> list[int]:
    """The numbers of runs for which pydoe builds a Plackett-Burman design."""
    doubled = {base * 2**times for base in (4, 12, 20) for times in range(most.bit_length())}
    return sorted(size for size in doubled.union(range(4, 113, 4)) if size <= most)


def _design_size(study: Study, so_far: int, fewest: int, free: int | None, existing: int) -> int:
    if study.design.runs:
        if study.design.runs < fewest:
            raise UserError(f"design.runs must be at least {fewest} for these inputs and methods.")
        return study.design.runs
    varying = sum(not spec.is_fixed for spec in study.inputs)
    as_in_paper = ceil(_PAPER_RUNS_PER_INPUT * varying) - existing
    if free is None:
        return max(fewest, so_far or as_in_paper)
    if "gp" not in study.methods:
        return max(fewest, so_far + free)
    if so_far:
        return max(fewest, so_far)
    size = first_design_size(max(free, MIN_BUDGET), varying, existing, study.gp.max_rounds)
    if "chang-lee" in study.methods:
        size = max(size, min(as_in_paper, free * 3 // 4))
    return max(fewest, size)


def _fewest_design_runs(study: Study, existing: int) -> int:
    rows = _FEWEST_CHANG_LEE_RUNS if "chang-lee" in study.methods else 0
    if "cp-bootstrap" in study.methods and not study.cp_bootstrap.inputs_from:
        rows = max(rows, _linear_columns(study) + _CP_SPARE_RUNS)
    return max(2, rows - existing)


def _linear_columns(study: Study) -> int:
    varying = [spec for spec in study.inputs if not spec.is_fixed]
    return 1 + sum(len(spec.levels) - 1 if spec.levels else 1 for spec in varying)


def _orthogonal_size(study: Study, most: int, *, is_needed: bool) -> int:
    for spec in study.inputs:
        if len(spec.level_names) > 2:
            raise UserError(f"A two-level design cannot hold the levels of {spec.name!r}.")
    sizes = [size for size in orthogonal_sizes(2 * MOST_RUNS) if size > _linear_columns(study)]
    fitting = [size for size in sizes if size <= most]
    if is_needed and study.design.runs and study.design.runs not in sizes:
        larger = next(size for size in sizes if size > most)
        raise UserError(f"No orthogonal design has {most} runs. Set design.runs to {larger}.")
    return fitting[-1] if fitting else sizes[0] * is_needed


def _too_small(budget: int, design: int, alm: dict[str, int], spent: Spent, retries: int) -> str:
    parts = {
        "already planned or made": sum(spent.batches.values()),
        "for the first design": design,
        "for chang-lee's rounds (chang_lee.alm_rounds)": sum(
            size for name, size in alm.items() if name not in spent.batches
        ),
        "for retries": retries,
    }
    uses = ", ".join(f"{runs} {use}" for use, runs in parts.items() if runs)
    return (
        f"A budget of {budget} runs is too small: the study needs at least {sum(parts.values())} "
        f"({uses}). Raise simulator.budget, or drop a method. On its own, cp-bootstrap needs more "
        "runs than factors; cp_bootstrap.inputs_from gives it fewer."
    )
