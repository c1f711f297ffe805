"""Makes the runs of one job, and none that is finished or under way elsewhere."""

import contextlib
import time
from collections.abc import Callable, Iterable
from typing import Any, Self

from vitalfew.core.errors import UserError, listing
from vitalfew.runs.campaign import Campaign
from vitalfew.runs.disk import check_not_for_lack_of_space, check_space, naming_a_full_disk
from vitalfew.runs.early_stop import EarlyStop
from vitalfew.runs.store import Attempt
from vitalfew.simulators.choose import open_simulator
from vitalfew.simulators.processes import log_tail
from vitalfew.simulators.protocol import LOG_NAME, Outcome, Run

# The third kill of a run makes it a failure. Its job had then been retried with four times the
# memory, as often as the Slurm profile allows.
_KILLS_FORGIVEN = 2
_VALUES_PER_CALL = 10**6  # about 100 MB as Python objects


class Runner:
    def __init__(
        self,
        campaign: Campaign,
        batch: str,
        function: Callable[..., Any] | None = None,
        *,
        on_cluster: bool = False,
    ) -> None:
        """A `function` takes the place of the study's `simulator.python`."""
        self._campaign, self._batch, self._on_cluster = campaign, batch, on_cluster
        self._options, self._store = campaign.simulator, campaign.store
        self._names = [spec.name for spec in campaign.inputs]
        self._simulator = open_simulator(
            self._options, self._names, campaign.study_folder, function
        )
        self._rows, self._read_run = self._store.rows(batch), self._store.run_reader(batch)
        self._early_stop = EarlyStop(campaign, batch)
        self._killed: dict[int, str] = {}  # row -> how; left for the job's retry

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self._simulator.close()

    def make(self, first: int, last: int) -> None:
        """Returns once these rows have their results, whoever makes them."""
        # A vectorised model gets the same blocks however jobs divide the batch.
        length = min(self._options.runs_per_call, max(_VALUES_PER_CALL // len(self._names), 1))
        for start in range(first - (first - 1) % length, last + 1, length):
            self._make_block(self._rows[start - 1 : start - 1 + length], wait=True)
        self._early_stop.check()
        if self._killed:
            row, cause = min(self._killed.items())
            raise UserError(
                f"Run {row} of {self._batch} was ended from outside ({cause}), so it is not yet "
                "recorded as failed. Raise simulator.resources.mem_mb, or run the same command "
                "again."
            )

    def make_unclaimed(self, rows: Iterable[int]) -> None:
        """Make those of the rows that no other job is making."""
        for row in rows:
            self._make_block(range(row, row + 1), wait=False)

    def _make_block(self, rows: range, *, wait: bool) -> None:
        self._early_stop.check()
        with naming_a_full_disk(self._campaign.out), contextlib.ExitStack() as locks:
            try:
                locks.enter_context(self._store.lock(self._batch, rows[0], len(rows), wait=wait))
            except BlockingIOError, PermissionError:
                if wait:
                    raise
                return
            while due := self._next_attempts(rows):
                if not self._attempt(due):
                    break
            else:
                return
        # A call for many runs failed as a whole. Alone, only those that cause it fail.
        for row in rows:
            self._make_block(range(row, row + 1), wait=wait)

    def _next_attempts(self, rows: range) -> dict[int, int]:
        """Row -> the number of the attempt that it is due."""
        due, allowed = {}, self._campaign.split.retries
        for row in rows:
            made = self._store.statuses(self._batch, row)
            attempt = self._batch, row, len(made) + 1
            may_retry = made[-1:] == ["failed"] and len(made) <= self._options.retries
            if row not in self._killed and (
                not made
                or self._store.is_reopened(*attempt)
                or (may_retry and self._store.claim_retry(*attempt, allowed))
            ):
                due[row] = len(made) + 1
        return due

    def _attempt(self, due: dict[int, int]) -> bool:
        """False, with nothing stored, if several runs all failed."""
        self._check_unchanged()
        row, number = next(iter(due.items()))
        folder = self._store.fresh_folder(f"{self._batch}-run-{row}-try-{number}")
        runs = [self._planned_run(row) for row in due]
        start = time.monotonic()
        outcomes = [o.judged_by(self._options.responses) for o in self._simulator(runs, folder)]
        seconds = (time.monotonic() - start) / len(due)
        if not all(outcome.is_ok for outcome in outcomes):
            check_not_for_lack_of_space(log_tail(folder / LOG_NAME), folder)
            check_space(self._store.path)
        if len(runs) > 1 and not any(outcome.is_ok for outcome in outcomes):
            return False
        kept = folder.name if folder.exists() else ""
        for (row, number), run, outcome in zip(due.items(), runs, outcomes, strict=True):
            if self._deserves_a_retry(row, number, outcome):
                self._killed[row] = outcome.error
            else:
                attempt = Attempt(self._batch, row, number, run, outcome, seconds, kept)
                self._store.add_attempt(attempt)
        return True

    def _planned_run(self, row: int) -> Run:
        run = self._read_run(row)
        return Run({name: run.inputs[name] for name in self._names}, run.seed)

    def _deserves_a_retry(self, row: int, number: int, outcome: Outcome) -> bool:
        """Only a cluster can give a killed run more memory or time."""
        return (
            self._on_cluster
            and outcome.was_killed
            and self._store.add_kill(self._batch, row, number) <= _KILLS_FORGIVEN
        )

    def _check_unchanged(self) -> None:
        changed = self._campaign.version.fingerprint.changed_files(self._campaign.study_folder)
        if changed:
            raise UserError(
                f"{listing(changed)} changed while the study ran. Run the same command again. If "
                "the simulator itself writes that file, list it under simulator.unwatch."
            )
