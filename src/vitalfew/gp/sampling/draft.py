"""The next batch, step by step."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from vitalfew.gp.sampling.assessment import Assessment
from vitalfew.gp.sampling.placement import far_moves, sharpening_points
from vitalfew.gp.sampling.response import POOLED, Response
from vitalfew.gp.sampling.runs import Kind, Runs

# Repeats that show whether there is noise. Those of a count may agree by chance.
_ANCHORS, _COARSE_ANCHORS = 3, 8
_NO_BASES = np.array([], dtype=int)

Team = Sequence[Assessment]  # responses that share a step


class Draft:
    """Each method adds as many of its runs as `room` allows. New rows follow the study's."""

    def __init__(self, runs: Runs, room: int, rng: np.random.Generator) -> None:
        self.runs, self.room, self._rng, self._space = runs, room, rng, runs.space
        self.notes: list[dict[str, Any]] = []
        self._parts: list[pd.DataFrame] = []

    def __len__(self) -> int:
        return sum(map(len, self._parts))

    @property
    def points(self) -> pd.DataFrame:
        return pd.concat(self._parts, ignore_index=True)

    def random(self, count: int) -> np.ndarray:
        return self._add("random", count, lambda n: self._space.draw(n, self._rng))

    def unsure(self, target: Assessment, count: int) -> None:
        if target.selection is None:
            self.random(count)
        else:
            self._add("unsure", count, lambda n: sharpening_points(target, n, self._rng), [target])

    def anchors(self, team: Team) -> None:
        """Repeat the runs that are predicted worst, since that is where noise would be."""
        by_target = []
        for target in team:
            response, rows = target.response, target.response.random_rows
            wanted = _COARSE_ANCHORS if response.smallest_square else _ANCHORS
            if target.selection and not response.largest_noise:
                worst = rows[np.argsort(-target.errors[rows], kind="stable")]
                by_target.append(worst[: max(wanted - len(response.repeats), 0)])
        self._vary("anchor", np.unique(np.concatenate([_NO_BASES, *by_target])))

    def repeats(self, response: Response, count: int) -> None:
        count -= sum(note["runs"] for note in self.notes if note["kind"] == "repeat")
        if count > 0:
            used = self.runs.bases[self.runs.rows_of("repeat")]
            self._vary("repeat", self._random_bases(response, count, used))

    def corners(self, team: Team, count: int) -> None:
        """They serve all responses, so they hold what any of them has selected."""
        held, response = _held(team), max((t.response for t in team), key=lambda r: len(r.rows))
        bases = self._random_bases(response, count, _NO_BASES)
        self._vary("corner", bases, self.runs.others(held), held=held)

    def probes(self, target: Assessment, bases: np.ndarray) -> None:
        self._vary("probe", bases, target.discarded, [target], target.selected)

    def hunt(self, target: Assessment, base: int, sets: list[list[str]]) -> None:
        if not sets:
            return
        if base not in self.runs.bases[target.response.repeats]:  # its oddness may be noise
            copies = _ANCHORS if target.response.smallest_square else 1
            self._vary("anchor", np.full(copies, base))
        bases = np.full(len(sets), base)

        def moves(count: int) -> pd.DataFrame:
            return far_moves(self._space, self._at(bases[:1]), sets[:count], self._rng)

        self._add("hunt", len(sets), moves, [target], target.selected, bases)

    def check(self, team: Team, count: int) -> None:
        held = _held(team)
        pooled_with = [step.rows for step in team[0].looks if set(step.held) == set(held)]
        used = self.runs.bases[np.concatenate([_NO_BASES, *pooled_with])]
        bases = self._random_bases(team[0].response, count, used)
        self._vary("check", bases, self.runs.others(held), team, held)

    def group(self, response: Response, members: list[str], count: int) -> None:
        bases = self._rng.permutation(response.random_rows)[:count]
        self._vary("group", bases, members, held=members)

    def _random_bases(self, response: Response, count: int, used: np.ndarray) -> np.ndarray:
        """Random runs, chosen whatever their values, and each once. New ones fill a shortfall."""
        drafted = np.repeat([n["kind"] for n in self.notes], [n["runs"] for n in self.notes])
        rows = np.append(response.random_rows, len(self.runs) + np.flatnonzero(drafted == "random"))
        count = min(count, self.room)
        bases = self._rng.permutation(np.setdiff1d(rows, used))[:count]
        return np.append(bases, self.random((count - len(bases)) // 2))

    def _vary(
        self,
        kind: Kind,
        bases: np.ndarray,
        moving: list[str] | None = None,
        team: Team = (),
        held: Sequence[str] = (),
    ) -> None:
        """Copies of the bases with `moving` drawn anew, or exact ones if that is not given."""
        move = self._space.extremes if kind == "corner" else self._space.redraw

        def copies(count: int) -> pd.DataFrame:
            points = self._at(bases[:count])
            return move(points, moving, self._rng) if moving else points

        if moving != []:
            self._add(kind, len(bases), copies, team, held, bases)

    def _at(self, rows: np.ndarray) -> pd.DataFrame:
        points = self.runs.points
        if np.any(rows >= len(points)):
            points = pd.concat([points, *self._parts])
        return points.iloc[rows].reset_index(drop=True)

    def _add(
        self,
        kind: Kind,
        count: int,
        make: Callable[[int], pd.DataFrame],
        team: Team = (),
        held: Sequence[str] = (),
        bases: np.ndarray = _NO_BASES,
    ) -> np.ndarray:
        known, first, count = len(self.runs), len(self.runs) + len(self), min(count, self.room)
        if count <= 0:
            return _NO_BASES
        self._parts.append(make(count))
        self.room -= count
        names = [target.response.name for target in team if target.response.name != POOLED]
        labels = [self.runs.labels[row] if row < known else f":{row - known}" for row in bases]
        note = {"kind": kind, "runs": count, "responses": names, "held": list(held)}
        self.notes.append(note | {"bases": labels[:count]})
        return np.arange(first, first + count)


def _held(team: Team) -> list[str]:
    return list(dict.fromkeys(name for target in team for name in target.selected))
