"""How the methods share one first design and one budget."""

from dataclasses import dataclass
from math import ceil

from vitalfew.core.errors import UserError
from vitalfew.inputs.definition import Input
from vitalfew.methods import METHODS, Adaptive, RunNeeds, linear_columns
from vitalfew.runs.campaign import Split, batches_of_kind
from vitalfew.simulators.options import MOST_RUNS
from vitalfew.study.model import Study

_RETRY_SHARE = 10  # retries get one part in so many of the budget


@dataclass(frozen=True)
class Spent:
    batches: dict[str, int]
    retries: int = 0
    unfinished: int = 0
    existing: int = 0  # runs that the user had, which are free


def run_needs(study: Study) -> dict[str, RunNeeds]:
    varying = varying_inputs(study)
    return {
        name: METHODS[name].run_needs(study.options_of(name), varying) for name in study.methods
    }


def varying_inputs(study: Study) -> list[Input]:
    return [spec for spec in study.inputs if not spec.is_fixed]


def split_budget(study: Study, spent: Spent) -> Split:
    """Retries and rounds of a fixed size come off first. An adaptive method gets the rest."""
    assert study.simulator
    budget, needs = study.simulator.budget, run_needs(study)
    adaptive = next((name for name, need in needs.items() if need.adaptive), None)
    policy = needs[adaptive].adaptive if adaptive else None
    rounds = {
        name: spent.batches.get(name, size)
        for need in needs.values()
        for name, size in need.rounds.items()
    }
    designs = batches_of_kind(spent.batches, "design")
    committed = sum((spent.batches | rounds).values())

    if budget is None:
        if adaptive or not (study.design.runs or any(need.usual_rows for need in needs.values())):
            raise UserError("Give simulator.budget: the most simulator runs to make.")
        retries, free = MOST_RUNS, None
    else:
        wanted = ceil(budget / _RETRY_SHARE) if study.simulator.retries else 0
        retries = max(spent.retries, min(wanted, budget - committed))
        free = budget - committed - retries

    so_far = sum(designs.values())
    more = _design_size(study, list(needs.values()), policy, so_far, free, spent.existing) - so_far
    if study.design.kind == "orthogonal":
        more = _orthogonal_size(study, more, is_needed=not designs)
    if more > 0:
        designs |= {f"design-{len(designs) + 1}": more}

    if budget is not None and free is not None:
        needed = max(more, 0, policy.least_budget if policy and not so_far else 0)
        has_work = needed or spent.unfinished or not rounds.keys() <= spent.batches.keys()
        if has_work and needed > free:
            raise UserError(_too_small(budget, needed, needs, spent, retries))
    if not adaptive:
        return Split(designs | rounds, 0, retries)
    own_runs = sum(batches_of_kind(spent.batches, adaptive).values())
    return Split(designs | rounds, so_far + own_runs + max(free or 0, 0), retries)


def orthogonal_sizes(most: int) -> list[int]:
    """The numbers of runs for which pydoe builds a Plackett-Burman design."""
    doubled = {base * 2**times for base in (4, 12, 20) for times in range(most.bit_length())}
    return sorted(size for size in doubled.union(range(4, 113, 4)) if size <= most)


def _design_size(
    study: Study,
    needs: list[RunNeeds],
    policy: Adaptive | None,
    so_far: int,
    free: int | None,
    existing: int,
) -> int:
    fewest = max(2, *(need.fewest_rows - existing for need in needs))
    if study.design.runs:
        if study.design.runs < fewest:
            raise UserError(f"design.runs must be at least {fewest} for these inputs and methods.")
        return study.design.runs
    usual = max(need.usual_rows for need in needs) - existing
    if free is None:
        return max(fewest, so_far or usual)
    if policy is None:
        return max(fewest, so_far + free)
    if so_far:
        return max(fewest, so_far)
    size = policy.first_design(max(free, policy.least_budget), existing)
    # Another method's usual design may take up to three quarters of the adaptive one's runs.
    return max(fewest, size, min(usual, free * 3 // 4))


def _orthogonal_size(study: Study, most: int, *, is_needed: bool) -> int:
    for spec in study.inputs:
        if len(spec.level_names) > 2:
            raise UserError(f"A two-level design cannot hold the levels of {spec.name!r}.")
    columns = linear_columns(varying_inputs(study))
    sizes = [size for size in orthogonal_sizes(2 * MOST_RUNS) if size > columns]
    fitting = [size for size in sizes if size <= most]
    if is_needed and study.design.runs and study.design.runs not in sizes:
        larger = next(size for size in sizes if size > most)
        raise UserError(f"No orthogonal design has {most} runs. Set design.runs to {larger}.")
    return fitting[-1] if fitting else sizes[0] * is_needed


def _too_small(
    budget: int, design: int, needs: dict[str, RunNeeds], spent: Spent, retries: int
) -> str:
    parts = {"already planned or made": sum(spent.batches.values()), "for the first design": design}
    for method, need in needs.items():
        new = [size for name, size in need.rounds.items() if name not in spent.batches]
        parts[f"for {method}'s rounds"] = sum(new)
    parts["for retries"] = retries
    uses = ", ".join(f"{runs} {use}" for use, runs in parts.items() if runs)
    remedy = "Raise simulator.budget" + (", or drop a method." if len(needs) > 1 else ".")
    advice = " ".join([remedy, *(need.advice for need in needs.values() if need.advice)])
    return (
        f"A budget of {budget} runs is too small: the study needs at least {sum(parts.values())} "
        f"({uses}). {advice}"
    )
