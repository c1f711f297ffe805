"""Which of a batch's runs each job makes, and how long a cluster must allow it."""

import math
from collections.abc import Collection

from vitalfew.simulators.options import SimulatorOptions

# A job is worth its start-up with this much work: a fresh process here, a wait in a queue there.
_LOCAL_JOB_SECONDS = 2
CLUSTER_JOB_SECONDS = 120
_SPARE_MINUTES = 10  # for a cluster job's runs beside its slowest: five times what they should take
_DEFAULT_MINUTES = 60


def chunks(
    size: int, finished: dict[int, int], length: int, made: Collection[int] = ()
) -> dict[int, int]:
    """First run -> last run, from 1. Each holds `length` runs, beside those that are `made`.

    The `finished` chunks stand, so that other cores or options repeat no step that follows.
    """
    found, first = {}, 1
    while first <= size:
        last = finished.get(first)
        if last is None:
            last, wanted = first, length - (first not in made)
            while last < size and last + 1 not in finished and (wanted or last + 1 in made):
                last += 1
                wanted -= last not in made
        found[first], first = last, last + 1
    return found


def runs_per_job(
    options: SimulatorOptions, runs_left: int, seconds: float | None, local_cores: int | None
) -> int:
    """`seconds` is the measured time of a run, if any. On a cluster, `local_cores` is None."""
    if options.runs_per_job or options.takes_many_runs:
        return options.runs_per_job or options.runs_per_call
    if local_cores is None:
        return max(int(CLUSTER_JOB_SECONDS / seconds), 1) if seconds else 1
    jobs = local_cores // (options.resources.threads * (options.resources.tasks or 1))
    if seconds is not None:
        jobs = min(jobs, math.ceil(runs_left * seconds / _LOCAL_JOB_SECONDS))
    return max(math.ceil(runs_left / max(jobs, 1)), 1)


def is_worth_timing(options: SimulatorOptions) -> bool:
    """Whether a cluster's first runs should wait for one job that times the model."""
    if options.runs_per_job or options.takes_many_runs or options.manual:
        return False
    if options.resources.runtime:
        return options.resources.runtime <= _SPARE_MINUTES
    return (options.timeout or 0) <= 60 * _DEFAULT_MINUTES


def job_minutes(options: SimulatorOptions, runs: int) -> int:
    """The wall time to ask for, for a job whose chunk has so many runs."""
    stated = options.resources.runtime or (options.timeout and options.timeout / 60 + 1)
    minutes = (stated or _DEFAULT_MINUTES) * (1 + options.retries)
    if options.runs_per_job or (options.vectorised and stated):
        return round(minutes * min(runs, options.runs_per_job or runs))
    return round(minutes) + _SPARE_MINUTES * (runs > 1)
