"""Stops a study whose first runs show that the rest would be wasted."""

import time
from itertools import islice

from vitalfew.core.errors import UserError
from vitalfew.runs.campaign import Campaign
from vitalfew.runs.store import Attempt
from vitalfew.simulators.outputs import check_returned, named_parts
from vitalfew.simulators.processes import log_tail
from vitalfew.simulators.protocol import LOG_NAME

_SECONDS_BETWEEN_LOOKS = 0.2


class EarlyStop:
    def __init__(self, campaign: Campaign, batch: str) -> None:
        self._options, self._store, self._batch = campaign.simulator, campaign.store, batch
        self._limit = min(self._options.give_up_after, campaign.split.design_runs)
        self._has_succeeded = False
        # A text output that is new is read from the folders of the finished runs.
        self._unseen = [n for n in self._options.responses if n not in self._options.outputs]

    def check(self) -> None:
        """Call it while holding no lock on the batch."""
        self._check_any_succeeds()
        if self._has_succeeded and self._unseen:
            self._check_responses()

    def _check_any_succeeds(self) -> None:
        while not self._has_succeeded:
            if self._store.has_any("ok"):
                self._has_succeeded = True
                return
            failed = list(islice(self._store.attempt_files("failed"), self._limit))
            if len(failed) < self._limit:
                return
            # Crashes are quick and successes slow, so runs under way get their chance.
            if self._is_idle() and not self._store.has_any("ok"):
                raise UserError(self._all_failed(self._store.read_attempt(min(failed))))
            time.sleep(_SECONDS_BETWEEN_LOOKS)

    def _is_idle(self) -> bool:
        try:
            with self._store.lock(self._batch, wait=False):
                return True
        except BlockingIOError, PermissionError:
            return False

    def _check_responses(self) -> None:
        returned, runs = dict[str, object](), 0
        for attempt in map(self._store.read_attempt, self._store.attempt_files("ok")):
            returned |= named_parts(attempt.outcome.whole_output, attempt.run.inputs)
            self._unseen = [name for name in self._unseen if name not in returned]
            if not self._unseen:
                return
            runs += 1
        if runs >= self._limit:
            check_returned(self._unseen, returned)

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
