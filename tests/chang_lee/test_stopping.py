import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.screen import Screen
from vitalfew.chang_lee.stopping import apply_rules, steady_ranks
from vitalfew.paper.published import EXAMPLES

OPTIONS = ChangLeeOptions()


@pytest.mark.parametrize(
    ("example", "exceptions"), [("example-1", {9: 3}), ("example-2", {92: None})]
)
def test_rule_1_on_the_papers_tables(example, exceptions):
    table = EXAMPLES[example].ranks
    passed = steady_ranks(np.transpose(list(table.values())), OPTIONS)
    first_met = [row.argmax() + 1 if row.any() else None for row in passed]
    assert first_met == [exceptions.get(variable, 1) for variable in table]


@given(st.lists(st.integers(20, 30), min_size=10, max_size=10))
def test_criteria_follow_the_papers_wording(ranks):
    expected, left = [], list(ranks)
    for to_drop, limit in [(0, 5), (2, 4), (1, 3)]:
        for _ in range(to_drop):
            left.remove(min(left))
        expected.append(max(left) - min(left) < limit)
    assert steady_ranks(np.array(ranks)[:, None], OPTIONS)[0].tolist() == expected


@pytest.mark.parametrize(("screened", "picks"), [("abcde", [1, 0, 1, 0]), ("abcd", [1, 1, 1, 1])])
def test_a_steadily_low_rank_passes_only_if_the_screen_discarded_nothing(screened, picks):
    draws = np.tile([0.9, 0.1, 0.8, 0.2], (10, 3, 1))
    screen = Screen(list("abcd"), dict.fromkeys(screened, 1.0), {})
    verdicts = apply_rules(draws, draws, np.array([0.1, 0.1, 0.791, 0.193]), screen, OPTIONS)
    assert verdicts.ranks[0] == [4, 1, 3, 2]
    assert np.all(verdicts.criteria)
    assert verdicts.rule_1 == picks
    assert verdicts.rule_2 == [True, False, True, False]
