"""The writes with which a planned study starts. The caller holds the folder's lock."""

from vitalfew.core.errors import UserError
from vitalfew.core.files import write_json
from vitalfew.runs.campaign import Campaign, store_root
from vitalfew.study.folder import claim, output_names
from vitalfew.study.plan import Plan, plan_file


def start_study(plan: Plan) -> None:
    out = plan.study.out
    claim(out, [plan.work.parent, plan.logs, *(out / name for name in output_names(plan.study))])
    for receipt in plan.receipt.parent.glob("*.json"):
        receipt.unlink()
    write_json(plan_file(out), plan)
    if plan.campaign:
        write_json(plan.campaign_file, plan.campaign)
        _open_store(plan.campaign)


def retry_failed_runs(plan: Plan) -> int:
    """Have the failed runs made again, and return how many. The study is then planned anew."""
    from vitalfew.runs.history import reopen_failed_runs

    if not plan.campaign:
        raise UserError("A table has no runs to make again. Drop --retry-failed.")
    return reopen_failed_runs(plan.campaign)


def _open_store(campaign: Campaign) -> None:
    options = campaign.simulator
    campaign.version.save(store_root(campaign.out))
    campaign.store.check()
    if options.existing_runs and campaign.existing_runs:
        from vitalfew.runs.existing import read_existing_runs

        existing = read_existing_runs(options.existing_runs, campaign.space, options.responses)
        existing.save(campaign.existing_runs)
    if options.manual:
        from vitalfew.runs.manual import collect_responses

        collect_responses(campaign.store, campaign.out, campaign.inputs, options.responses)
