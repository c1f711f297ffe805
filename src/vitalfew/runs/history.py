"""Between the store and the methods: batches go in as proposals and come out finished."""

from collections.abc import Callable

import pandas as pd

from vitalfew.core.batches import Batch, Proposal
from vitalfew.core.dataset import Dataset
from vitalfew.core.errors import UserError
from vitalfew.core.seeds import derive_seed
from vitalfew.inputs.space import Space
from vitalfew.runs.store import Attempt, split_batch_name
from vitalfew.simulators.protocol import Run
from vitalfew.study.plan import Campaign


def settle_batch(campaign: Campaign, name: str, propose: Callable[[int], Proposal | None]) -> int:
    """The number of runs in the batch: 0 if `propose`, given a seed, says that it is done.

    A stored batch stands whatever the options are now, because its runs are paid for.
    """
    if not campaign.store.has_batch(name):
        proposal = propose(derive_seed(campaign.seed, name))
        if proposal is None:
            return 0
        space = Space(campaign.inputs)
        runs = [
            Run(dict(zip(space.names, values, strict=True)), derive_seed(campaign.seed, name, row))
            for row, values in enumerate(space.to_rows(proposal.points), 1)
        ]
        campaign.store.add_batch(name, runs, proposal.purpose, proposal.notes)
    return campaign.store.batch_header(name)["runs"]


def load_history(campaign: Campaign, method: str = "", rounds: int | None = None) -> list[Batch]:
    """The runs that the user had, the first design, and the method's first rounds (or all)."""
    space, store = Space(campaign.inputs), campaign.store
    results = {}
    for name, size in store.batch_sizes().items():
        kind, number = split_batch_name(name)
        if kind == "design" or (kind == method and (rounds is None or number <= rounds)):
            results[name] = [_result(campaign, name, row) for row in range(1, size + 1)]

    existing = campaign.existing_runs and Dataset.load(campaign.existing_runs)
    designs = [a for name in results if name.startswith("design") for a in results[name]]
    responses = response_names(campaign, designs)
    history = (
        [Batch("existing", existing.inputs, existing.responses.reindex(columns=responses))]
        if existing
        else []
    )
    for name, attempts in results.items():
        rows = [[attempt.run.inputs[column] for column in space.names] for attempt in attempts]
        values = responses_frame(attempts, responses)
        history.append(
            Batch(name, space.from_rows(rows), values, store.batch_header(name)["notes"])
        )
    return history


def response_names(campaign: Campaign, design_attempts: list[Attempt]) -> list[str]:
    """Those that the study names, or else all that the first design returned as numbers."""
    returned = (
        name
        for attempt in design_attempts
        for name, value in attempt.outcome.responses.items()
        if value is not None
    )
    return campaign.simulator.responses or list(dict.fromkeys(returned))


def responses_frame(attempts: list[Attempt], names: list[str]) -> pd.DataFrame:
    values = [[attempt.outcome.responses.get(name) for name in names] for attempt in attempts]
    return pd.DataFrame(values, columns=names, dtype=float)


def _result(campaign: Campaign, batch: str, row: int) -> Attempt:
    attempts = campaign.store.attempts(batch, row)
    if not attempts:
        raise UserError(
            f"Run {row} of batch {batch} is missing from {campaign.store.path}. Restore it, or add "
            "`--forceall` to make the missing runs; finished ones are not repeated."
        )
    return attempts[-1]
