"""Which row of a file of responses belongs to each row of a design."""

import numpy as np
import pandas as pd

from vitalfew.core.errors import UserError
from vitalfew.tables import cells
from vitalfew.tables.table import Table


def shared_columns(design: Table, answers: Table) -> dict[str, str]:
    """Name among the answers -> name in the design, for the columns that both have."""
    ours = {cells.folded(name): name for name in design.frame.columns if design.headed}
    theirs = list(answers.frame.columns) if answers.headed else []
    alike = {name: ours[key] for name in theirs if (key := cells.folded(name)) in ours}
    return alike | {name: name for name in alike if name in design.frame}


def pair_rows(design: Table, answers: Table, keys: dict[str, str]) -> tuple[pd.Index, str]:
    """A row number of `answers` for each row of the design (0 for none), and how they were found.

    `keys` maps the design's names to the answers', for columns that should agree.
    """
    # The files may have different names for the column that labels the runs.
    if not keys and all(table.is_unusable(table.names[0]) for table in (design, answers)):
        ours, theirs = _comparable(design, design.names[0], answers, answers.names[0])
        keys = {design.names[0]: answers.names[0]} if set(ours) == set(theirs) else {}
    pairs = {name: _comparable(design, name, answers, other) for name, other in keys.items()}
    n_ours, n_theirs = len(design.frame), len(answers.frame)
    differing = [name for name, pair in pairs.items() if n_ours != n_theirs or not _agree(*pair)]
    if n_ours == n_theirs and not differing:
        return answers.frame.index, "The rows of the two files are paired in order."
    for name, (ours, theirs) in pairs.items():
        if ours.is_unique and theirs.is_unique and theirs.isin(ours).all():
            rows = ours.map(pd.Series(theirs.index, theirs)).fillna(0).astype(int)
            return pd.Index(rows), f"The rows of the two files are paired by {name!r}."
    if n_ours != n_theirs:
        raise UserError(
            f"It has {n_theirs:,} rows of data, but the design has {n_ours:,}. Write NA for "
            "a run without a response, or give both files a column that identifies the run."
        )
    raise UserError(
        f"Its column {keys[differing[0]]!r} differs from the design's, so the rows may not belong "
        "together. Put them in the same order, or rename the column."
    )


def _comparable(design: Table, name: str, answers: Table, other: str) -> list[pd.Series]:
    pair = [design.columns([name])[name], answers.columns([other])[other]]
    are_numbers = all(column.dtype.kind in "iuf" for column in pair)
    return [column.astype(float) if are_numbers else cells.as_text(column) for column in pair]


def _agree(ours: pd.Series, theirs: pd.Series) -> bool:
    """Amounts may have been rounded on the way through a simulator; whole numbers may not."""
    if ours.dtype == float and (ours % 1 > 0).any():
        slack = 0.005 * (ours.max() - ours.min())
        return bool(np.allclose(ours, theirs, rtol=1e-5, atol=slack, equal_nan=True))
    return ours.reset_index(drop=True).equals(theirs.reset_index(drop=True))
