"""Checks a study against its output folder and its store, and settles the plan. Writes nothing."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from vitalfew import __version__
from vitalfew.core.files import to_json
from vitalfew.core.seeds import digest
from vitalfew.runs.campaign import Campaign, Split, store_root
from vitalfew.runs.store import Attempt, Store
from vitalfew.runs.versions import choose_version
from vitalfew.simulators.fingerprint import hash_file, watched_files, watched_settings
from vitalfew.simulators.options import SimulatorOptions
from vitalfew.study.budget import Spent, run_needs, split_budget, varying_inputs
from vitalfew.study.folder import check_safe_to_write, output_names, own_folder
from vitalfew.study.model import Study
from vitalfew.study.plan import Plan, receipts_folder
from vitalfew.tables.limits import MAX_COLUMNS, MAX_ROWS


def plan_study(
    study: Study, inputs_file: Path | None = None, model_parts: Mapping[str, str] | None = None
) -> Plan:
    """`model_parts` are digests, by name, of what identifies a model that is in no file."""
    read = [*study.table_files, inputs_file, study.simulator and study.simulator.existing_runs]
    check_safe_to_write(study.out, output_names(study), [path for path in read if path])
    if study.simulator:
        return _plan_simulator(study, study.simulator, model_parts or {})
    # The table need not exist yet: a rule reads it.
    work = _work_folder(study, to_json(study.table))
    return Plan(study, work, *_logs_and_receipt(study, work), MAX_ROWS, MAX_COLUMNS, [], [])


class _ReadOnlyStore(Store):
    def add_attempt(self, attempt: Attempt) -> None:
        """Answers filled in by hand are only counted here, and stored when the study starts."""


def _plan_simulator(
    study: Study, options: SimulatorOptions, model_parts: Mapping[str, str]
) -> Plan:
    root = store_root(study.out)
    files = watched_files(options, study.folder)
    definition = _definition(study, options)
    parts = watched_settings(options, study.folder) | dict(model_parts)
    version, notices = choose_version(
        root, definition, files, study.folder, options.still_valid, parts
    )
    store = _ReadOnlyStore(version.store(root).path)

    n_existing, corrections = 0, 0
    if options.existing_runs:
        from vitalfew.runs.existing import read_existing_runs

        existing = read_existing_runs(options.existing_runs, study.space, options.responses)
        n_existing = len(existing.inputs)
    if options.manual:
        from vitalfew.runs.manual import collect_responses

        corrections = collect_responses(store, study.out, study.inputs, options.responses)

    batches = store.batch_sizes()
    unfinished = sum(batches.values()) - sum(store.count_finished())
    split = split_budget(study, Spent(batches, store.retries_claimed(), unfinished, n_existing))

    existing_hash = options.existing_runs and hash_file(options.existing_runs)
    changes = existing_hash, corrections, store.revision()
    work = _work_folder(study, version.created, options.reading, *changes)
    saved = work / "existing.npz" if options.existing_runs else None
    ties = study.constraints, study.mixtures, study.correlations
    campaign = Campaign(
        study.seed, study.inputs, options, study.folder, study.out, version, split, saved, *ties
    )
    size = split.most_runs + n_existing, len(varying_inputs(study))
    lines = _describe(study, options, split, n_existing)
    return Plan(study, work, *_logs_and_receipt(study, work), *size, lines, notices, campaign)


def _definition(study: Study, options: SimulatorOptions) -> dict[str, Any]:
    """All that decides a run's result, but for files. Unset options leave no trace, so that a
    later release can add some."""

    def without_unset(entry: Any) -> dict[str, Any]:
        return {k: v for k, v in vars(entry).items() if v is not None}

    definition = {
        "seed": study.seed,
        "design": study.design.kind,
        **study.space.identity,
        options.kind: getattr(options, options.kind),
        "templates": {name: path.name for name, path in options.templates.items()},
        "outputs": {name: without_unset(output) for name, output in options.outputs.items()},
    }
    return json.loads(to_json(definition))


def _work_folder(study: Study, *identity: object) -> Path:
    return own_folder(study.out, "work") / digest(__version__, *identity)[:12]


def _logs_and_receipt(study: Study, work: Path) -> tuple[Path, Path]:
    name = digest(work.name, to_json(vars(study) | {"out": None}))[:12]
    return own_folder(study.out, "logs"), receipts_folder(study.out) / f"{name}.json"


def _describe(study: Study, options: SimulatorOptions, split: Split, n_existing: int) -> list[str]:
    lines = [f"Simulator: {options.title}, with {len(varying_inputs(study))} inputs that vary."]
    if n_existing:
        lines.append(f"Starting from {n_existing} existing runs, which cost no budget.")
    lines.append(f"First design: {split.design_runs} runs ({study.design.kind}).")
    for method, need in run_needs(study).items():
        if need.adaptive:
            more = split.adaptive_budget - split.design_runs
            lines.append(
                f"{method}: up to {more} more runs, the check included, in up to "
                f"{need.adaptive.most_rounds} more rounds."
            )
        if need.rounds:
            runs = sum(split.fixed_batches[name] for name in need.rounds)
            lines.append(f"{method}: {runs} more runs in {len(need.rounds)} rounds.")
    if options.budget:
        kept = f", of which {split.retries} are kept for retries" if split.retries else ""
        lines.append(f"Budget: {options.budget} runs{kept}.")
    return lines
