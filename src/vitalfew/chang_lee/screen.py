"""Stage 1: repeated BART runs cut the inputs to about 30 (section 3.1 of the paper)."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vitalfew.chang_lee import r
from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.problem import Problem, load_problems
from vitalfew.core.errors import UserError, listing
from vitalfew.core.files import read_json

# Below this singular value, standardised columns count as linearly dependent.
_RANK_TOLERANCE = 1e-5
# tgp fits a linear mean, so it needs this many rows more than inputs.
_SPARE_ROWS = 2


@dataclass(frozen=True)
class Screen:
    kept: list[str]  # in the order of the inputs
    discarded: dict[str, str]  # input -> the reason; those with the most splits first
    is_narrowed: bool  # whether any was discarded other than as a combination of those kept


def count_splits(problem: Problem, options: ChangLeeOptions, seed: int) -> np.ndarray:
    """One BART run: each input's splits, summed over the draws."""
    counts, _ = r.bart(problem.X, problem.y, options, options.bart_trees, seed)
    return counts.sum(axis=0)


def aggregate(problem: Problem, runs: np.ndarray, options: ChangLeeOptions) -> Screen:
    """Keep the inputs with the most splits in `runs`, which is (BART runs, inputs)."""
    places = np.argsort(np.argsort(-runs, axis=1, kind="stable"), axis=1)
    counts = np.where(places < options.top_per_run, runs, 0).sum(axis=0)
    by_splits = np.argsort(-counts, kind="stable")
    rest = by_splits[options.keep :]
    correlation = np.abs(problem.y @ _standardised(problem.X)[:, rest])
    by_correlation = rest[np.argsort(-correlation, kind="stable")[: options.keep_linear]]
    wanted = [*by_splits[: options.keep], *by_correlation]
    return _screen(problem, wanted, list(by_splits), "discarded by the BART screen")


def keep_named(problem: Problem, names: list[str]) -> Screen:
    """Keep the inputs that the user named, in place of a screen."""
    wanted = [problem.names.index(name) for name in dict.fromkeys(names) if name in problem.names]
    if not wanted:
        raise UserError(f"None of chang_lee.keep_inputs varies in the data: {listing(names)}.")
    return _screen(problem, wanted, range(len(problem.names)), "not in chang_lee.keep_inputs")


def _screen(problem: Problem, wanted: list[int], order: Iterable[int], reason: str) -> Screen:
    """Keep the wanted columns that tgp can take. The others are listed in the given order."""
    standardised = _standardised(problem.X)
    kept: list[int] = []
    reasons, dependent = dict.fromkeys(order, reason), 0
    for j in wanted:
        if len(kept) + _SPARE_ROWS >= len(problem.y):
            reasons[j] = "discarded: too few rows for tgp to take more inputs"
        elif np.linalg.matrix_rank(standardised[:, [*kept, j]], tol=_RANK_TOLERANCE) <= len(kept):
            reasons[j] = "discarded: a linear combination of inputs kept before it"
            dependent += 1
        else:
            kept.append(j)
            del reasons[j]
    return Screen(
        kept=[problem.names[j] for j in sorted(kept)],
        discarded={problem.names[j]: why for j, why in reasons.items()},
        is_narrowed=len(reasons) > dependent,
    )


def _standardised(X: np.ndarray) -> np.ndarray:
    centred = X - X.mean(axis=0)
    return centred / np.linalg.norm(centred, axis=0)


def load_screens(path: Path) -> dict[str, Screen]:
    return {response: Screen(**fields) for response, fields in read_json(path).items()}


def load_screened_problems(problems: Path, screens: Path) -> dict[str, Problem]:
    whole = load_problems(problems)
    return {
        response: whole[response].restricted_to(screen.kept)
        for response, screen in load_screens(screens).items()
    }
