"""Stage 1: repeated BART runs cut the inputs to about 30 (section 3.1 of the paper)."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vitalfew.chang_lee import r
from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.problem import Problem, load_problems
from vitalfew.core.files import read_json


@dataclass(frozen=True)
class Screen:
    kept: list[str]  # in the order of the inputs
    split_counts: dict[str, float]  # of every input, the largest first
    notes: dict[str, str]

    @property
    def discarded_some(self) -> bool:
        return len(self.kept) < len(self.split_counts)


def count_splits(problem: Problem, options: ChangLeeOptions, seed: int) -> np.ndarray:
    """One BART run: each input's splits, summed over the draws."""
    counts, _ = r.bart(problem.X, problem.y, options, options.bart_trees, seed)
    return counts.sum(axis=0)


def aggregate(problem: Problem, runs: np.ndarray, options: ChangLeeOptions) -> Screen:
    """`runs` is (BART runs, inputs)."""
    places = np.argsort(np.argsort(-runs, axis=1, kind="stable"), axis=1)
    counts = np.where(places < options.top_per_run, runs, 0).sum(axis=0)
    by_splits = np.argsort(-counts, kind="stable")

    centred = problem.X - problem.X.mean(axis=0)
    standardised = centred / np.linalg.norm(centred, axis=0)
    rest = by_splits[options.keep :]
    correlation = np.abs(problem.y @ standardised[:, rest])
    by_correlation = rest[np.argsort(-correlation, kind="stable")[: options.keep_linear]]

    notes = {problem.names[j]: "discarded by the BART screen" for j in rest}
    notes |= {problem.names[j]: "kept for its correlation" for j in by_correlation}
    kept: list[int] = []
    # tgp fits a linear mean, which needs independent columns and two rows to spare.
    for j in [*by_splits[: options.keep], *by_correlation]:
        if len(kept) + 3 > len(problem.y):
            notes[problem.names[j]] = "discarded: too few rows for tgp to take more inputs"
        elif np.linalg.matrix_rank(standardised[:, [*kept, j]], tol=1e-5) <= len(kept):
            notes[problem.names[j]] = "discarded: a linear combination of inputs kept before it"
        else:
            kept.append(j)
    return Screen(
        kept=[problem.names[j] for j in sorted(kept)],
        split_counts={problem.names[j]: float(counts[j]) for j in by_splits},
        notes=notes,
    )


def load_screens(path: Path) -> dict[str, Screen]:
    return {response: Screen(**fields) for response, fields in read_json(path).items()}


def load_screened_problems(problems: Path, screens: Path) -> dict[str, Problem]:
    whole = load_problems(problems)
    return {
        response: whole[response].restricted_to(screen.kept)
        for response, screen in load_screens(screens).items()
    }
