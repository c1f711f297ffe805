"""Which of a batch's runs each job makes."""

from vitalfew.simulators.options import SimulatorOptions

_VECTORISED_RUNS = 1000
# Each core's first job takes this part of its share, so that slow runs can still be evened out.
_JOBS_PER_SHARE = 2


def chunks(
    size: int, finished: dict[int, int], options: SimulatorOptions, local_cores: int | None
) -> dict[int, int]:
    """First run -> last run, from 1. On a cluster, `local_cores` is None.

    The `finished` chunks stand, so that other cores or options repeat no step that follows.
    """
    found, first = {}, 1
    while first <= size:
        last = finished.get(first)
        if last is None:
            limit = min((start for start in finished if start > first), default=size + 1)
            last = min(first + _length(size + 1 - first, options, local_cores), limit) - 1
        found[first], first = last, last + 1
    return found


def _length(runs_left: int, options: SimulatorOptions, local_cores: int | None) -> int:
    if options.runs_per_job:
        return options.runs_per_job
    if options.takes_many_runs:
        return _VECTORISED_RUNS
    # Jobs shrink to single runs: few start-ups for a fast model, and no idle core for a slow one.
    return max(runs_left // (_JOBS_PER_SHARE * local_cores), 1) if local_cores else 1
