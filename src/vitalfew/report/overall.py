"""Many responses as one answer: a ranking over all of them, and one statement on trust."""

from collections.abc import Callable
from functools import cached_property

import pandas as pd

from vitalfew.core.shares import percent, percent_up
from vitalfew.report.answer import which_matter
from vitalfew.report.comparison import (
    agreement,
    by_response,
    limits_false_picks,
    main_results,
    reliance,
)
from vitalfew.report.names import Names, counted
from vitalfew.report.ranking import has_ranking, is_minor
from vitalfew.result import Result


class Overall:
    """Each response counts the same, and is represented by the method that gives its answer."""

    def __init__(self, results: list[Result], names: Names) -> None:
        self._results, self._names = results, names
        self.main = main_results(results)
        # Other methods may answer for a series' summaries, but their picks have no stated rate.
        trusted = {result.method for result in self.main if limits_false_picks(result)}
        self.counted = [r for r in self.main if r.method in trusted] or self.main
        self.rows = pd.concat([result.selection for result in self.counted], ignore_index=True)

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """A row per analysed input, by mean total index, or else by how often it is selected."""
        rows = self.rows.dropna(subset="rank")
        rows = rows.assign(major=rows["selected"] & ~is_minor(rows))
        by_size = rows.sort_values(["total", "rank"], ascending=[False, True], kind="stable")
        table = by_size.groupby("input", sort=False).agg(
            mean_total=("total", "mean"),
            largest_total=("total", "max"),
            largest_total_high=("total_high", "max"),
            largest_for=("response", "first"),
            selected_for=("selected", "sum"),
            major=("major", "any"),
            mean_rank=("rank", "mean"),
        )
        order = ["mean_total", "selected_for", "mean_rank"]
        table = table.sort_values(order, ascending=[False, False, True], kind="stable")
        table = table.drop(columns="mean_rank").reset_index()
        table.insert(1, "rank", range(1, len(table) + 1))
        return table

    @property
    def selected(self) -> list[str]:
        """The inputs that are selected for any response."""
        return self.ranking.loc[self.ranking["selected_for"] > 0, "input"].tolist()

    def leading(self, most: int) -> pd.DataFrame:
        """The selected inputs, or the first few where there are none."""
        picked = self.ranking[self.ranking["selected_for"] > 0]
        return picked.head(most) if len(picked) else self.ranking.head(5)

    @property
    def answer(self) -> str:
        responses = f"the {len(self.counted):,} responses"
        if len(self.counted) < len(self.main):
            responses += f" that {self.counted[0].method} analysed"
        which = f"{'one or more' if self.selected else 'any'} of {responses}"
        if len(self.counted) == 1:
            which = self.counted[0].response
        if self.ranking.empty:
            return f"No input was selected for {which}."
        major = self.ranking.loc[self.ranking["major"], "input"].tolist()
        counts = len(self.ranking), self.rows["input"].nunique() - len(self.ranking)
        return which_matter(self.selected, major, counts, which, self._names)

    @property
    def joint_upper_bound(self) -> float | None:
        bounds = [check.get("joint_upper_bound") for check in self._checks]
        return max((bound for bound in bounds if bound is not None), default=None)

    @property
    def trust(self) -> str:
        sentences = [self._fit(), self._bound() or self._false_picks()]
        return " ".join(filter(None, sentences)) or self._shared(lambda result: result.trust)

    @property
    def next_step(self) -> str:
        return self._shared(lambda result: result.next_step)

    @property
    def warnings(self) -> list[str]:
        """One sentence for each kind of warning, however many responses have it."""
        kinds: dict[tuple[str, str], dict[str, str]] = {}
        for result in self._results:
            for found in result.findings:
                if found.is_warning:
                    kinds.setdefault((result.method, found.code), {})[result.response] = found.text
        return [self._one_for_all(texts) for texts in kinds.values()]

    @property
    def comparison(self) -> str:
        groups = by_response(self._results).values()
        compared = [group for group in groups if agreement(group, self._names)]
        if not compared:
            return ""
        same = sum(
            len({frozenset(result.selected) for result in group if has_ranking(result)}) == 1
            for group in compared
        )
        return (
            f"The methods select the same inputs for {same:,} of "
            f"{counted(len(compared), 'response')}. {reliance(compared[0])}"
        )

    @property
    def _checks(self) -> list[dict[str, float | None]]:
        return [result.details["check"] for result in self.main if "check" in result.details]

    @cached_property
    def _by_fit(self) -> list[Result]:
        """The results that have a measure of fit, the poorest first."""
        measured = [result for result in self.counted if result.explained is not None]
        return sorted(measured, key=lambda result: result.explained or 0)

    def _fit(self) -> str:
        if not self._by_fit:
            return ""
        poorest, best = self._by_fit[0], self._by_fit[-1]
        least, most = percent(poorest.explained or 0), percent(best.explained or 0)
        meaning = f" ({poorest.explained_meaning})" if poorest.explained_meaning else ""
        if len(self.counted) == 1:
            return f"The fit explains {least} of the variance of {poorest.response}{meaning}."
        if least == most:
            return f"The fit explains {least} of each response's variance{meaning}."
        return (
            f"The fit explains {least} to {most} of a response's variance{meaning}, "
            f"and least for {poorest.response}."
        )

    def _bound(self) -> str:
        if self.joint_upper_bound is None:
            return ""
        return (
            "Measured on the simulator, the inputs that are selected for no response together "
            f"cause at most {percent_up(self.joint_upper_bound)} of any response's variance "
            f"({self._checks[0]['confidence']:.0%} confidence)."
        )

    def _false_picks(self) -> str:
        rate = sum(result.details.get("false_alarm_rate", 0) for result in self.counted)
        if not 0 < rate < 1:
            return ""
        scope = "Over all responses" if len(self.counted) == len(self.main) else "In the headline"
        return f"{scope}, the chance of any false pick is held to {100 * rate:.3g}%."

    def _shared(self, sentence_of: Callable[[Result], str]) -> str:
        """What all responses say, or else what the least well explained one says."""
        said = {
            r.response: text for r in [*self._by_fit, *self.counted] if (text := sentence_of(r))
        }
        if len(set(said.values())) < 2:
            return next(iter(said.values()), "")
        first = next(iter(said.values()))
        return self._one_for_all({name: text for name, text in said.items() if text == first})

    def _one_for_all(self, texts: dict[str, str]) -> str:
        """`texts` holds one kind of sentence, by response."""
        (first, text), *others = texts.items()
        if len(texts) == len(self.main) and len(set(texts.values())) == 1:
            return text
        likewise = f" (and likewise for {len(others):,} more)" if others else ""
        return f"For {first}{likewise}: {text}"
