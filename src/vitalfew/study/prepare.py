"""Checks a study against its data and its store, and settles the plan."""

import json
from pathlib import Path
from typing import Any

from vitalfew import __version__
from vitalfew.core.files import read_json, to_json, write_json
from vitalfew.core.seeds import digest
from vitalfew.runs.campaign import Campaign, Split, store_root
from vitalfew.runs.versions import choose_version
from vitalfew.simulators.fingerprint import hash_file, watched_files
from vitalfew.simulators.options import SimulatorOptions
from vitalfew.study.budget import Spent, split_budget
from vitalfew.study.folder import REPORT_OUTPUTS, RUN_OUTPUTS, check_safe_to_write, claim
from vitalfew.study.model import Study
from vitalfew.study.plan import Plan, data_file, plan_file
from vitalfew.tables.limits import MAX_MEGABYTES
from vitalfew.tables.options import TableOptions


def prepare(study: Study, inputs_file: Path | None, *, dry_run: bool) -> Plan:
    """A dry run changes nothing on disk."""
    outputs = REPORT_OUTPUTS + (RUN_OUTPUTS if study.simulator else [])
    table, simulator = study.table, study.simulator
    read = [table.path, table.responses_path] if table else [inputs_file]
    read += [simulator.existing_runs] if simulator else []
    check_safe_to_write(study.out, outputs, [path for path in read if path])
    if not dry_run:
        claim(study.out, outputs)
    if table:
        plan = _plan_table(study, table, dry_run)
    else:
        assert simulator
        plan = _plan_simulator(study, simulator, dry_run)
    if not dry_run:
        write_json(plan_file(study.out), plan)
    return plan


def _plan_table(study: Study, options: TableOptions, dry_run: bool) -> Plan:
    """A table is read once: the jobs, and any later start, take what was saved of it."""
    contents = [_hash_of_table(path) for path in (options.path, options.responses_path) if path]
    work = _work_folder(study, to_json(options), contents)
    data, account = data_file(work, "design"), work / "table.json"
    if data.exists() and account.exists():
        return Plan(study, work, **read_json(account))

    from vitalfew.tables.load import load_table

    dataset, lines = load_table(options)
    facts: dict[str, Any] = {
        "n_rows": len(dataset.inputs),
        "n_inputs": dataset.inputs.shape[1] - len(dataset.left_out),
        "n_responses": dataset.responses.shape[1],
        "lines": lines,
        "notices": [],
    }
    if not dry_run:
        dataset.save(data)
        write_json(account, facts)
    return Plan(study, work, **facts)


def _hash_of_table(path: Path) -> str | None:
    """None for a file that the reader will refuse, at once and with the cause."""
    try:
        return hash_file(path) if path.stat().st_size <= MAX_MEGABYTES * 10**6 else None
    except OSError:
        return None


def _plan_simulator(study: Study, options: SimulatorOptions, dry_run: bool) -> Plan:
    root = store_root(study.out)
    files = watched_files(options, study.folder)
    definition = _definition(study, options)
    version, notices = choose_version(root, definition, files, study.folder, options.still_valid)
    store = version.store(root)

    existing, corrections = None, 0
    if options.existing_runs:
        from vitalfew.runs.existing import read_existing_runs

        existing = read_existing_runs(options.existing_runs, study.inputs, options.responses)
    if options.manual and not dry_run:
        from vitalfew.runs.manual import collect_responses

        corrections = collect_responses(store, study.out, study.inputs, options.responses)

    batches = store.batch_sizes()
    unfinished = sum(batches.values()) - sum(store.count_finished())
    n_existing = len(existing.inputs) if existing else 0
    split = split_budget(study, Spent(batches, store.retries_claimed(), unfinished, n_existing))

    existing_hash = options.existing_runs and hash_file(options.existing_runs)
    work = _work_folder(study, version.created, options.responses, existing_hash, corrections)
    saved = work / "existing.npz" if existing else None
    campaign = Campaign(
        study.seed, study.inputs, options, study.folder, study.out, version, split, saved
    )
    n_inputs = sum(not spec.is_fixed for spec in study.inputs)
    lines = _describe(study, options, split, n_inputs, n_existing)
    plan = Plan(study, work, split.most_runs + n_existing, n_inputs, lines, notices, campaign)
    if not dry_run:
        version.save(root)
        write_json(plan.campaign_file, campaign)
        if existing and saved:
            existing.save(saved)
    return plan


def _definition(study: Study, options: SimulatorOptions) -> dict[str, Any]:
    """All that decides a run's result, but for files. Unset options leave no trace, so that a
    later release can add some."""

    def without_unset(entry: Any, *unimportant: str) -> dict[str, Any]:
        return {k: v for k, v in vars(entry).items() if v is not None and k not in unimportant}

    definition = {
        "seed": study.seed,
        "design": study.design.kind,
        "inputs": [without_unset(spec, "nominal") for spec in study.inputs],
        options.kind: getattr(options, options.kind),
        "templates": {name: path.name for name, path in options.templates.items()},
        "outputs": {name: without_unset(output) for name, output in options.outputs.items()},
    }
    return json.loads(to_json(definition))


def _work_folder(study: Study, *identity: object) -> Path:
    return study.out / "work" / digest(__version__, *identity)[:12]


def _describe(
    study: Study, options: SimulatorOptions, split: Split, n_inputs: int, n_existing: int
) -> list[str]:
    lines = [f"Simulator: {options.title}, with {n_inputs} inputs that vary."]
    if n_existing:
        lines.append(f"Starting from {n_existing} existing runs, which cost no budget.")
    lines.append(f"First design: {split.design_runs} runs ({study.design.kind}).")
    if split.gp_budget:
        lines.append(
            f"gp: up to {split.gp_budget - split.design_runs} more runs, the check included, in up "
            f"to {study.gp.max_rounds - 1} more rounds."
        )
    if alm := split.batches_of("alm"):
        lines.append(f"chang-lee: {sum(alm.values())} more runs in {len(alm)} rounds.")
    if options.budget:
        kept = f", of which {split.retries} are kept for retries" if split.retries else ""
        lines.append(f"Budget: {options.budget} runs{kept}.")
    return lines
