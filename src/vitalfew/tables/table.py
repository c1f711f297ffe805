"""A table as it was read, and the ways to name its columns."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from vitalfew.core.errors import UserError, suggest
from vitalfew.tables.cells import folded, plain_numbers
from vitalfew.tables.columns import typed_input


@dataclass
class Table:
    frame: pd.DataFrame  # text, or the format's own types; indexed by row number in the file
    positions: dict[int, str]  # a column's number in the file -> its name
    form: str  # how it was saved, in a few words
    decimal: str | None = "point"  # for columns whose own cells leave it open
    headed: bool = True
    remarks: list[str] = field(default_factory=list)
    arrays: dict[str, Callable[[], pd.DataFrame]] = field(default_factory=dict)  # read on demand

    @property
    def names(self) -> list[str]:
        return [*self.positions.values(), *self.arrays]

    def find(self, wanted: str) -> list[str]:
        """The columns or arrays that a name, a number, a pattern or a range means."""
        names = self.names
        if name := self._one(wanted, names):
            return [name]
        ends = [self._one(end, names) for end in re.split(r":|\.\.|(?<=\d)-(?=\d)", wanted)]
        if len(ends) == 2 and ends[0] and ends[1]:
            first, last = sorted([names.index(ends[0]), names.index(ends[1])])
            return names[first : last + 1]
        pattern = re.escape(folded(wanted)).replace(r"\*", ".*").replace(r"\?", ".")
        return [name for name in names if re.fullmatch(pattern, folded(name))]

    def find_all(self, wanted: Iterable[str]) -> list[str]:
        names = []
        for spelling in wanted:
            if not (found := self.find(spelling)):
                hint = suggest(spelling, self.names)
                if spelling.isdecimal() or not self.headed:
                    hint = f"Its columns are numbered 1 to {max(self.positions, default=0)}."
                hint += " If the names stand in another row, say which with --header-row."
                raise UserError(f"It has no column {spelling!r}. {hint}")
            names += found
        return list(dict.fromkeys(names))

    def _one(self, wanted: str, names: list[str]) -> str | None:
        name = match_name(wanted, names) or match_name(wanted.lstrip("#%"), names[:1])
        is_number = re.fullmatch(r"[0-9]{1,9}", wanted.strip())
        return self.positions.get(int(wanted)) if is_number and not name else name

    def is_unusable(self, name: str) -> bool:
        """Whether the column is empty, or only labels the rows."""
        if name in self.arrays:
            return False
        column = self.columns([name])[name].replace([np.inf, -np.inf], np.nan)
        values = typed_input(column, self.decimal, name == self.names[0], ()).values
        return values is None or bool(pd.isna(values).all())

    def columns(self, names: Iterable[str], keep_text: Collection[str] = ()) -> pd.DataFrame:
        return plain_numbers(self.frame[list(names)], self.decimal, keep_text)


def match_name(wanted: str, names: list[str]) -> str | None:
    """The name itself, or the one that differs only in letter case or spacing."""
    if wanted in names:
        return wanted
    key = folded(wanted)
    alike = [name for name in names if folded(name) == key]
    if len(alike) > 1:
        raise UserError(f"{wanted!r} may mean {' or '.join(map(repr, alike))}. Spell it exactly.")
    return alike[0] if alike else None
