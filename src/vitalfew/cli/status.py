"""How far a study has come."""

from pathlib import Path

from vitalfew.core.errors import UserError
from vitalfew.runs.campaign import Campaign, store_root
from vitalfew.runs.store import Store
from vitalfew.study.folder import is_in_use
from vitalfew.study.plan import Plan, plan_file


def describe_status(out: Path) -> str:
    if not plan_file(out).exists():
        raise UserError(f"No study has been started in {out}. Name its output folder.")
    plan, report = Plan.load(out), out / "report.html"
    is_finished = report.exists() and not is_in_use(out) and _is_newest(report, out, plan)
    lines = list(plan.lines)
    if plan.campaign:
        lines.append(f"Runs: {describe_runs(out, plan.campaign, is_finished=is_finished)}.")
    if is_finished:
        return "\n".join([*lines, f"Finished: {report}"])
    state = "Running." if is_in_use(out) else "Not finished: run the same command again to go on."
    return "\n".join([*lines, state])


def describe_runs(out: Path, campaign: Campaign, *, is_finished: bool = False) -> str:
    store, split = _store(out, campaign), campaign.split
    done, failed = store.count_finished()
    planned = sum((split.fixed_batches | store.batch_sizes()).values())
    text = f"{done} done, {failed} failed, {planned - done - failed} left"
    if not is_finished and split.most_runs > planned:
        text += f", and up to {split.most_runs - planned} more in later rounds"
    return text


def _is_newest(report: Path, out: Path, plan: Plan) -> bool:
    """False where the report is that of the study before it was changed or extended."""
    if not plan.campaign:
        return True
    store = _store(out, plan.campaign)
    return store.has_any("ok") and all(
        file.stat().st_mtime <= report.stat().st_mtime for file in store.path.glob("batches/*")
    )


def _store(out: Path, campaign: Campaign) -> Store:
    # The plan's own paths are relative to where the workflow ran.
    return campaign.version.store(store_root(out))
