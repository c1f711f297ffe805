"""Reads a study's table, and gathers what the workflow and the report say of it."""

from vitalfew.core.dataset import Dataset
from vitalfew.study.plan import TableFacts
from vitalfew.tables.load import load_table
from vitalfew.tables.options import TableOptions


def read_table(options: TableOptions) -> tuple[Dataset, TableFacts]:
    dataset, lines = load_table(options)
    notices, details = [], {}
    if failed := dataset.failed_runs:
        notices.append(failed.describe())
        predictors = list(failed.predictors)
        details["runs"] = {
            "failed": failed.count,
            "codes": failed.codes,
            "predict_failure": predictors,
        }
    rows, columns = dataset.inputs.shape
    size = rows, columns - len(dataset.left_out), len(dataset.response_names)
    return dataset, TableFacts(*size, lines, notices, details)
