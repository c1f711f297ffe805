"""A simulator's study without the workflow: its batches are random, and made in this process."""

import numpy as np

from vitalfew.core.batches import Proposal
from vitalfew.inputs.definition import Input
from vitalfew.report.source import Source
from vitalfew.runs.campaign import Campaign, Split, store_root
from vitalfew.runs.export import RunLog
from vitalfew.runs.history import load_history, settle_batch
from vitalfew.runs.runner import Runner
from vitalfew.runs.versions import Version
from vitalfew.simulators.fingerprint import Fingerprint
from vitalfew.simulators.options import SimulatorOptions

A_AND_B = [Input(name, lower=0, upper=1) for name in "ab"]


def open_campaign(folder, inputs=A_AND_B, runs=20, existing=None, **options):
    if "command" not in options:
        options = {"python": "model.py:f"} | options
    campaign = Campaign(
        seed=0,
        inputs=inputs,
        simulator=SimulatorOptions(**options),
        study_folder=folder,
        out=folder,
        version=Version(1, Fingerprint({}, {}), "2027"),
        split=Split({"design-1": runs}, 0, 0),
        existing_runs=existing,
    )
    campaign.version.save(store_root(folder))
    plan_batch(campaign, "design-1", runs)
    return campaign


def plan_batch(campaign, name, runs):
    def propose(seed):
        return Proposal(campaign.space.draw(runs, np.random.default_rng(seed)), "test")

    settle_batch(campaign, name, propose)


def make_batch(campaign, function=None, name="design-1", **options):
    with Runner(campaign, name, function, **options) as runner:
        runner.make(1, campaign.store.batch_sizes()[name])


def studied(folder, function=None, **options):
    """The campaign, and its first design as a method gets it."""
    campaign = open_campaign(folder, **options)
    make_batch(campaign, function)
    return campaign, load_history(campaign)[-1]


def account(campaign, results=()):
    """What the report is told of the runs."""
    source = Source("model", [], {}, 0)
    RunLog(campaign).add_to(source, list(results))
    return source
