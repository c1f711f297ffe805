"""Between the store and the methods: batches go in as proposals and come out finished."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import pandas as pd

from vitalfew.core.batches import Batch, Proposal
from vitalfew.core.errors import UserError
from vitalfew.core.seeds import derive_seed
from vitalfew.runs.campaign import Campaign
from vitalfew.runs.reading import EXISTING, VALUES_AT_ONCE, read_runs
from vitalfew.runs.store import Attempt, Store, split_batch_name
from vitalfew.simulators.protocol import Run


def settle_batch(campaign: Campaign, name: str, propose: Callable[[int], Proposal | None]) -> int:
    """The number of runs in the batch: 0 if `propose`, given a seed, says that it is done.

    A stored batch stands whatever the options are now, because its runs are paid for.
    """
    if not campaign.store.has_batch(name):
        proposal = propose(derive_seed(campaign.seed, name))
        if proposal is None:
            return 0
        if not campaign.space.is_valid(proposal.points).all():
            raise RuntimeError(f"{name} holds a point outside the input space.")
        runs, size = _runs(campaign, name, proposal.points), len(proposal.points)
        campaign.store.add_batch(name, runs, size, proposal.purpose, proposal.notes)
    return campaign.store.batch_header(name)["runs"]


def load_history(campaign: Campaign, method: str = "", rounds: int | None = None) -> list[Batch]:
    """The runs that the user had, the first design, and the method's first rounds (or all)."""
    store, batches = campaign.store, []
    for name in store.batch_sizes():
        kind, number = split_batch_name(name)
        if kind == "design" or (kind == method and (rounds is None or number <= rounds)):
            batches.append(name)
    results = ([_result(store, name, row)] for name in batches for row in store.rows(name))
    runs = read_runs(campaign, results)
    history = []
    for name in runs.facts["batch"].unique():
        rows = (runs.facts["batch"] == name).to_numpy()
        series = runs.responses.series
        history.append(
            Batch(
                name,
                runs.points[rows].reset_index(drop=True),
                runs.responses.numbers[rows].reset_index(drop=True),
                {} if name == EXISTING else store.batch_header(name)["notes"],
                {key: replace(part, values=part.values[rows]) for key, part in series.items()},
            )
        )
    return history


def reopen_failed_runs(campaign: Campaign) -> int:
    """Have each failed run made again, at no cost to the budget. Returns how many there are."""
    store = campaign.store
    if campaign.simulator.manual or not store.has_any("ok"):
        return 0  # a sheet is corrected in place, and a study of failures alone starts anew
    results = (made[-1:] for made in store.attempts_by_run())
    facts = read_runs(replace(campaign, existing_runs=None), results).facts
    failed = facts.loc[facts["error"] != "", ["batch", "run", "attempt"]]
    if len(failed):
        store.raise_revision()
    for batch, row, number in failed.itertuples(index=False):
        store.reopen(batch, row, number + 1)
    return len(failed)


def _runs(campaign: Campaign, batch: str, points: pd.DataFrame) -> Iterator[Run]:
    space = campaign.space
    names, step = space.names, max(VALUES_AT_ONCE // len(space.inputs), 1)
    for start in range(0, len(points), step):
        for row, values in enumerate(space.to_rows(points[start : start + step]), start + 1):
            yield Run(dict(zip(names, values, strict=True)), derive_seed(campaign.seed, batch, row))


def _result(store: Store, batch: str, row: int) -> Attempt:
    attempts = store.attempts(batch, row)
    if not attempts:
        store.raise_revision()
        raise UserError(
            f"Run {row} of batch {batch} is missing from {store.path.absolute()}. Restore it, or "
            "run the same command again to make it anew."
        )
    return attempts[-1]
