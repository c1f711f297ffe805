"""Which row of a file of responses belongs to each row of a design."""

import numpy as np
import pandas as pd

from vitalfew.core.errors import UserError
from vitalfew.tables import cells
from vitalfew.tables.table import Table


def shared_columns(design: Table, answers: Table) -> dict[str, str]:
    """Name among the answers -> name in the design, for the columns that both have."""
    if not (design.headed and answers.headed):
        return {}
    ours = {cells.folded(name): name for name in design.names}
    return {
        name: name if name in design.names else ours[cells.folded(name)]
        for name in answers.names
        if cells.folded(name) in ours
    }


def pair_rows(design: Table, answers: Table, keys: dict[str, str]) -> tuple[pd.Index, str]:
    """A row number of `answers` for each row of the design (0 for none), and how they were found.

    `keys` maps the design's names to the answers', for columns that should agree.
    """
    ours, theirs = _keys(design, list(keys)), _keys(answers, list(keys.values()))
    if len(ours) == len(theirs) and all(_agree(ours[a], theirs[b]) for a, b in keys.items()):
        return answers.frame.index, "The rows of the two files are paired in order."
    for our_name, their_name in keys.items():
        labels, known = pd.Index(ours[our_name]), pd.Index(theirs[their_name])
        if labels.is_unique and known.is_unique and known.isin(labels).all():
            at = known.get_indexer(labels)
            rows = pd.Index(np.where(at < 0, 0, answers.frame.index[at]))
            return rows, f"The rows of the two files are paired by {our_name!r}."
    if len(ours) != len(theirs):
        raise UserError(
            f"It has {len(theirs):,} rows of data, but the design has {len(ours):,}. Write NA for "
            "a run without a response, or give both files a column that identifies the run."
        )
    name = next(b for a, b in keys.items() if not _agree(ours[a], theirs[b]))
    raise UserError(
        f"Its column {name!r} differs from the design's, so the rows may not belong together. "
        "Put them in the same order, or rename the column."
    )


def _keys(table: Table, names: list[str]) -> pd.DataFrame:
    keys = pd.DataFrame(index=table.frame.index)
    for name in names:
        text = cells.as_text(table.frame[name])
        numeric = cells.spells_number(text.dropna()).all()
        keys = keys.assign(**{name: cells.to_numbers(text, table.decimal) if numeric else text})
    return keys


def _agree(ours: pd.Series, theirs: pd.Series) -> bool:
    """Amounts may have been rounded on the way through a simulator; whole numbers may not."""
    if ours.dtype == theirs.dtype == float and (ours % 1 > 0).any():
        slack = 0.005 * (ours.max() - ours.min())
        return bool(np.allclose(ours, theirs, rtol=1e-5, atol=slack, equal_nan=True))
    return ours.reset_index(drop=True).equals(theirs.reset_index(drop=True))
