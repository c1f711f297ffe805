"""How far a study has come. It reads only the parts of the plan that every release wrote."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from vitalfew.core.errors import UserError, listing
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
    store, is_running = saved_store(out), is_in_use(out)
    lines = list(plan["lines"])
    if store and (damaged := store.damage()):
        lines.append(f"The store holds a damaged file: {listing(map(str, damaged))}.")
        return "\n".join([*lines, "Not finished: the same command says how to mend it."])
    is_finished = not is_running and report.exists() and _has_answer(out, plan)
    if store:
        lines.append(f"Runs: {describe_runs(out, is_finished=is_finished)}.")
    if is_finished:
        return "\n".join([*lines, f"Finished: {report}"])
    lines.append("Running." if is_running else "Not finished: run the same command again to go on.")
    if report.exists():
        lines.append(f"{report} holds an earlier answer.")
    return "\n".join(lines)


def describe_runs(out: Path, *, is_finished: bool = False) -> str:
    """Empty for a table."""
    plan, store = _saved_plan(out), saved_store(out)
    if not (plan and store):
        return ""
    split = Split(*plan["campaign"]["split"].values())
    done, failed = store.count_finished()
    planned = sum((split.fixed_batches | store.batch_sizes()).values())
    text = f"{done} done, {failed} failed, {planned - done - failed} left"
    if not is_finished and split.most_runs > planned:
        text += f", and up to {split.most_runs - planned} more in later rounds"
    return text


def saved_store(out: Path) -> Store | None:
    """That of the study which was last started in the folder."""
    plan = _saved_plan(out)
    if not (plan and plan["campaign"]):
        return None
    # The plan's own paths are relative to where the workflow ran.
    return Store(store_root(out) / str(plan["campaign"]["version"]["number"]))


def _has_answer(out: Path, plan: dict[str, Any]) -> bool:
    """False where the report is that of the study before it was changed or extended."""
    if "receipt" in plan:
        return (receipts_folder(out) / Path(plan["receipt"]).name).exists()
    # Version 0.2.0 left no receipt.
    batches = store.path.glob("batches/*") if (store := saved_store(out)) else []
    return all(file.stat().st_mtime <= (out / "report.html").stat().st_mtime for file in batches)


def _saved_plan(out: Path) -> dict[str, Any] | None:
    file = plan_file(out)
    return _read_plan(file, file.stat().st_mtime_ns) if file.exists() else None


@lru_cache(maxsize=1)
def _read_plan(file: Path, _changed: int) -> dict[str, Any]:
    """The progress line asks each second, and a plan of many inputs is large."""
    return read_json(file)
