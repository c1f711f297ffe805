import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.screen import Screen
from vitalfew.chang_lee.stopping import apply_rules, steady_ranks

OPTIONS = ChangLeeOptions()

# Ranks in ten replicates, from Tables 1 and 2 of Chang and Lee (2015), and the first criterion met.
TABLE_1 = {
    1: ([30] * 10, 1),
    9: ([21, 20, 26, 26, 25, 25, 26, 25, 13, 26], 3),
    10: ([25, 27, 23, 23, 27, 27, 27, 26, 27, 24], 1),
    43: ([27, 25, 25, 27, 26, 26, 25, 27, 26, 27], 1),
    88: ([28] * 10, 1),
    89: ([29] * 10, 1),
}
TABLE_2 = {
    3: ([26, 27, 26, 26, 26, 26, 27, 27, 26, 26], 1),
    17: ([23, 22, 22, 23, 21, 23, 21, 23, 22, 21], 1),
    23: ([18, 18, 18, 17, 17, 18, 18, 18, 17, 17], 1),
    29: ([17, 17, 17, 16, 16, 17, 16, 17, 16, 16], 1),
    34: ([20, 21, 20, 19, 22, 22, 19, 20, 19, 20], 1),
    43: ([19, 23, 21, 21, 19, 19, 22, 22, 21, 22], 1),
    64: ([29, 29, 29, 29, 28, 29, 29, 28, 28, 29], 1),
    87: ([24, 24, 24, 25, 25, 25, 23, 25, 25, 25], 1),
    92: ([21, 20, 23, 18, 23, 20, 24, 19, 23, 23], None),
    110: ([25, 25, 25, 24, 24, 24, 25, 24, 24, 24], 1),
    141: ([30] * 10, 1),
    155: ([28, 28, 28, 28, 29, 28, 28, 29, 29, 28], 1),
    181: ([22, 19, 19, 20, 20, 21, 20, 21, 20, 18], 1),
    199: ([27, 26, 27, 27, 27, 27, 26, 26, 27, 27], 1),
}


@pytest.mark.parametrize("table", [TABLE_1, TABLE_2])
def test_rule_1_on_the_papers_tables(table):
    ranks, expected = zip(*table.values(), strict=True)
    passed = steady_ranks(np.transpose(ranks), OPTIONS)
    assert tuple(row.argmax() + 1 if row.any() else None for row in passed) == expected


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
