"""A study's own runs.csv as a table, in which some columns only record how each run was made."""

from pathlib import Path

from vitalfew.tables.write import read_written_csv

RECORD_COLUMNS = ["round", "status", "batch", "run", "attempt", "seed", "error"]
RECORD_SUFFIX = "_of_run"  # where an input or a response has the plain name
REDUCED_INPUTS_NAME = "reduced_inputs.csv"


def inputs_of_study(names: list[str], path: Path) -> tuple[list[str], str] | None:
    """If these are the columns of a runs.csv, its inputs and a sentence that says so."""
    values, records = names[: -len(RECORD_COLUMNS)], names[-len(RECORD_COLUMNS) :]
    if [name.removesuffix(RECORD_SUFFIX) for name in records] != RECORD_COLUMNS:
        return None
    if (listed := path.with_name(REDUCED_INPUTS_NAME)).is_file():
        inputs = list(read_written_csv(listed, ["name"]).get("name", []))
        if inputs and set(inputs) <= set(values):
            return inputs, f"These are a study's runs, and its inputs are those in {listed.name}."
    return values, "These are a study's runs. If it has other responses, name the --inputs."
