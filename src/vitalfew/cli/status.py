"""How far a study has come. It reads only the parts of the plan that every release wrote."""

from pathlib import Path
from typing import Any

from vitalfew.core.errors import UserError
from vitalfew.core.files import read_json
from vitalfew.runs.campaign import Split, store_root
from vitalfew.runs.store import Store
from vitalfew.study.lock import is_in_use
from vitalfew.study.plan import plan_file, receipts_folder


def describe_status(out: Path) -> str:
    plan, report = _saved_plan(out), out / "report.html"
    if plan is None:
        if report.exists() and (out / "summary.json").exists():  # its work/ was deleted
            return f"Finished: {report}"
        raise UserError(f"No study has been started in {out}. Name its output folder.")
    is_running = is_in_use(out)
    is_finished = not is_running and report.exists() and _has_answer(out, plan)
    lines = list(plan["lines"])
    if runs := describe_runs(out, is_finished=is_finished):
        lines.append(f"Runs: {runs}.")
    if is_finished:
        return "\n".join([*lines, f"Finished: {report}"])
    lines.append("Running." if is_running else "Not finished: run the same command again to go on.")
    if report.exists():
        lines.append(f"{report} holds an earlier answer.")
    return "\n".join(lines)


def describe_runs(out: Path, *, is_finished: bool = False) -> str:
    """Empty for a table."""
    plan = _saved_plan(out)
    if not (plan and plan["campaign"]):
        return ""
    store, split = _store(out, plan), Split(**plan["campaign"]["split"])
    done, failed = store.count_finished()
    planned = sum((split.fixed_batches | store.batch_sizes()).values())
    text = f"{done} done, {failed} failed, {planned - done - failed} left"
    if not is_finished and split.most_runs > planned:
        text += f", and up to {split.most_runs - planned} more in later rounds"
    return text


def _has_answer(out: Path, plan: dict[str, Any]) -> bool:
    """False where the report is that of the study before it was changed or extended."""
    if "receipt" in plan:
        return (receipts_folder(out) / Path(plan["receipt"]).name).exists()
    # Version 0.2.0 left no receipt.
    batches = _store(out, plan).path.glob("batches/*") if plan["campaign"] else []
    return all(file.stat().st_mtime <= (out / "report.html").stat().st_mtime for file in batches)


def _store(out: Path, plan: dict[str, Any]) -> Store:
    # The plan's own paths are relative to where the workflow ran.
    return Store(store_root(out) / str(plan["campaign"]["version"]["number"]))


def _saved_plan(out: Path) -> dict[str, Any] | None:
    file = plan_file(out)
    return read_json(file) if file.exists() else None
