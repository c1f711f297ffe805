"""Makes the runs of one job, and none that is finished or under way elsewhere."""

import time
from itertools import islice

from vitalfew.core.errors import UserError, listing, suggest
from vitalfew.runs.store import Attempt
from vitalfew.simulators.choose import open_simulator
from vitalfew.simulators.processes import log_tail
from vitalfew.simulators.protocol import LOG_NAME, Run
from vitalfew.study.plan import Campaign

_SECONDS_BETWEEN_LOOKS = 0.2


class Runner:
    def __init__(self, campaign: Campaign, batch: str) -> None:
        self._campaign, self._batch = campaign, batch
        self._options, self._store = campaign.simulator, campaign.store
        self._simulator = open_simulator(self._options, campaign.study_folder)
        self._has_succeeded = False

    def make(self, first: int, last: int) -> None:
        runs = self._store.planned_runs(self._batch, first, last)
        blocks = [runs] if self._options.takes_many_runs else [{r: run} for r, run in runs.items()]
        for block in blocks:
            self._give_up_if_all_fail()
            with self._store.lock(self._batch, min(block), len(block)):
                while due := self._next_attempts(block):
                    self._check_unchanged()
                    self._attempt(block, due)
        self._give_up_if_all_fail()

    def _next_attempts(self, block: dict[int, Run]) -> dict[int, int]:
        """Row -> the number of the attempt that it is due."""
        due = {}
        for row in block:
            made = self._store.attempts(self._batch, row)
            if not made or (
                not made[-1].outcome.is_ok
                and len(made) <= self._options.retries
                and self._store.claim_retry(
                    self._batch, row, len(made) + 1, self._campaign.split.retries
                )
            ):
                due[row] = len(made) + 1
        return due

    def _attempt(self, block: dict[int, Run], due: dict[int, int]) -> None:
        row, number = next(iter(due.items()))
        folder = self._store.fresh_folder(f"{self._batch}-run-{row}-try-{number}")
        names = [spec.name for spec in self._campaign.inputs]
        runs = [Run({name: block[r].inputs[name] for name in names}, block[r].seed) for r in due]
        start = time.monotonic()
        outcomes = [o.judged_by(self._options.responses) for o in self._simulator(runs, folder)]
        seconds = (time.monotonic() - start) / len(due)
        kept = folder.name if folder.exists() else ""
        for (row, number), run, outcome in zip(due.items(), runs, outcomes, strict=True):
            self._store.add_attempt(Attempt(self._batch, row, number, run, outcome, seconds, kept))

    def _check_unchanged(self) -> None:
        changed = self._campaign.version.fingerprint.changed_files(self._campaign.study_folder)
        if changed:
            raise UserError(
                f"{listing(changed)} changed while the study ran. Run the same command again. If "
                "the simulator itself writes that file, list it under simulator.unwatch."
            )

    def _give_up_if_all_fail(self) -> None:
        limit = self._options.give_up_after
        while not self._has_succeeded:
            if first_ok := next(self._store.attempt_files("ok"), None):
                self._check_responses(self._store.read_attempt(first_ok))
                self._has_succeeded = True
                return
            failed = list(islice(self._store.attempt_files("failed"), limit))
            if len(failed) < min(limit, self._campaign.split.design_runs):
                return
            # Crashes are quick and successes slow, so runs under way get their chance.
            if self._is_idle() and not self._store.has_any("ok"):
                raise UserError(self._all_failed(self._store.read_attempt(min(failed))))
            time.sleep(_SECONDS_BETWEEN_LOOKS)

    def _is_idle(self) -> bool:
        try:
            with self._store.lock(self._batch, wait=False):
                return True
        except (BlockingIOError, PermissionError):
            return False

    def _check_responses(self, first_ok: Attempt) -> None:
        returned = first_ok.outcome.responses
        for name in self._options.responses:
            if name not in returned and not self._any_run_returned(name):
                raise UserError(
                    f"The simulator returns no response {name!r}. {suggest(name, returned)}"
                )

    def _any_run_returned(self, name: str) -> bool:
        attempts = map(self._store.read_attempt, self._store.attempt_files("ok"))
        return any(name in attempt.outcome.responses for attempt in attempts)

    def _all_failed(self, example: Attempt) -> str:
        log = self._store.folder(example.folder) / LOG_NAME
        printed = f"\nEnd of {log}:\n{log_tail(log)}" if log.exists() else ""
        return (
            f"Every simulator run so far has failed, so the study stopped.\n"
            f"Simulator: {self._options.title}\n"
            f"One failure: {example.outcome.error}{printed}\n"
            "Mend it and run the same command again. If so many failures are normal for this "
            "model, raise simulator.give_up_after."
        )
