"""The steps that a round is made of, each added to the draft for one selection."""

import numpy as np
import pandas as pd

from vitalfew.gp.adaptive.direct import crossed_groups
from vitalfew.gp.adaptive.ledger import Draft, Kind
from vitalfew.gp.adaptive.placing import far_from, towards, unsure_points, with_values
from vitalfew.gp.adaptive.standing import Standing

_AIMING_ROWS = 60


class Moves:
    """`responses` share the selection of `lead`, whose surrogate guides the runs."""

    def __init__(
        self, draft: Draft, lead: Standing, responses: list[str], rng: np.random.Generator
    ) -> None:
        self.draft, self._lead, self._responses, self._rng = draft, lead, responses, rng
        self._ledger, self._space = lead.ledger, lead.ledger.space
        self._at = draft.points_at

    def random(self, count: int) -> np.ndarray:
        return self._add("random", self._space.draw(count, self._rng))

    def unsure(self, count: int) -> None:
        if count > 0 and self._lead.fit:
            points = unsure_points(self._lead.fit, self._lead.readings, count, self._rng)
            self._add("unsure", points)

    def repeat(self, count: int) -> None:
        """Repeats serve every response, so those already drafted count."""
        if (count := count - self.draft.count("repeat")) > 0:
            bases = np.resize(self._least_used("repeat"), count)
            self._add("repeat", self._at(bases), bases)

    def probe(self, count: int) -> None:
        """Pairs from the runs that the surrogate explains worst, where a missed input shows."""
        if self._lead.tests.is_sharp:
            rows, probed = self._worst_rows(), self._ledger.bases[self._ledger.rows_of("probe")]
            rows = rows[np.argsort(np.isin(rows, probed), kind="stable")]
        else:  # the worst runs are then the noisiest, whose pairs change by themselves
            rows = self._least_used("probe")
        self._redraw("probe", rows[:count])

    def check(self, count: int) -> None:
        """Pairs from random runs, each used once. Where those run out, new ones are drawn."""
        count = min(count, self.draft.room)
        steps = [s for s in self._lead.readings.steps_of("check") if s.held == self._lead.kept]
        used = [base for step in steps for base in self._ledger.bases[step.rows]]
        bases = self._least_used("check")
        bases = bases[~np.isin(bases, used)][:count]
        if (new := min(count - len(bases), (self.draft.room - len(bases)) // 2)) > 0:
            bases = np.append(bases, self.random(new))
        self._redraw("check", bases)

    def challenge(self, names: list[str]) -> None:
        """Move each selected input alone, where the surrogate expects the largest change."""
        fit, rows = self._lead.fit, self._lead.readings.random_rows[:_AIMING_ROWS]
        if not names or fit is None:
            return
        points = self._at(rows)
        far, before = far_from(self._space, points, self._rng), fit.predict(points)[0]
        moved = [points.assign(**{name: far[name]}) for name in names]
        best = [np.abs(fit.predict(table)[0] - before).argmax() for table in moved]
        chosen = pd.concat([table.iloc[[at]] for table, at in zip(moved, best, strict=True)])
        self._add("challenge", chosen, rows[best])

    def trial(self, count: int) -> None:
        """Move the likeliest of the discarded inputs one at a time."""
        tried = self._lead.tests.times_tried
        names = sorted(self.likeliest(self._lead.discarded), key=lambda name: tried[name])[:count]
        if names:
            base = self._worst_rows()[0]
            far = far_from(self._space, self._at(np.array([base])), self._rng)
            self._move("trial", base, far, [[name] for name in names])

    def hunt(self, pair: int, groups: list[list[str]]) -> None:
        """Move groups from whichever end of a pair the surrogate explains worse."""
        ends = np.array([pair, self._ledger.bases[pair]])
        if self._lead.fit:
            misses = self._lead.readings.y[ends] - self._lead.fit.predict(self._at(ends))[0]
            ends = ends[np.argsort(-np.abs(misses), kind="stable")]
        far = towards(self._space, self._at(ends[:1]), self._at(ends[1:]), self._rng)
        self._move("hunt", ends[0], far, groups)

    def narrow(self, groups: list[list[str]]) -> None:
        """Go on from the base of the last hunt, to the values that it tried."""
        rows = self._lead.readings.steps_of("hunt")[-1].rows
        tried_at = {name: row for row in rows for name in self._ledger.moved[row]}
        targets = self._at(np.array([tried_at[group[0]] for group in groups]))
        self._move("hunt", self._ledger.bases[rows[0]], targets, groups)

    def grid(self, names: list[str], runs: int) -> list[list[str]]:
        return crossed_groups(names, runs, self._rng)

    def likeliest(self, names: list[str]) -> list[str]:
        if self._lead.fit is None:
            return names
        evidence = self._lead.fit.evidence.reindex(names)
        return list(evidence.sort_values(ascending=False, kind="stable").index)

    def _move(self, kind: Kind, base: int, far: pd.DataFrame, groups: list[list[str]]) -> None:
        """`far` holds the new values: one row for all the groups, or a row for each."""
        # The base was chosen for being odd, which may be noise that the other repeats missed.
        anchored = self._ledger.bases[self._lead.readings.answered(self._ledger.rows_of("anchor"))]
        anchors = np.full(max(self._lead.tests.copies**2 - np.sum(anchored == base), 0), base)
        self._add("anchor", self._at(anchors), anchors)
        bases = np.full(len(groups), base)
        targets = far.iloc[np.arange(len(groups)) % len(far)]
        self._add(kind, with_values(self._at(bases), targets, groups), bases)

    def _redraw(self, kind: Kind, bases: np.ndarray) -> None:
        if len(bases) and self._lead.discarded:
            points, fresh = self._at(bases), self._space.draw(len(bases), self._rng)
            self._add(kind, with_values(fresh, points, [self._lead.kept] * len(bases)), bases)

    def _worst_rows(self) -> np.ndarray:
        lead = self._lead
        misses = np.abs(lead.fit.left_out_residuals) if lead.fit else np.zeros(len(lead.sample.y))
        rows = lead.training_rows[np.argsort(-misses, kind="stable")]
        return rows[self._ledger.kinds[rows] != "given"]

    def _least_used(self, kind: Kind) -> np.ndarray:
        """The random runs in an order that owes nothing to their values."""
        rows = self._rng.permutation(self._lead.readings.random_rows)
        uses = np.bincount(self._ledger.bases[self._ledger.rows_of(kind)], minlength=rows.max() + 1)
        return rows[np.argsort(uses[rows], kind="stable")]

    def _add(
        self, kind: Kind, points: pd.DataFrame, bases: np.ndarray | tuple[()] = ()
    ) -> np.ndarray:
        return self.draft.add(kind, points, bases, self._responses, self._lead.kept)
