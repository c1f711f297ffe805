import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from vitalfew.chang_lee.analyse import analyse
from vitalfew.chang_lee.options import ChangLeeOptions
from vitalfew.chang_lee.screen import Screen
from vitalfew.chang_lee.stopping import apply_rules, steady_ranks
from vitalfew.core.dataset import Dataset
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


@pytest.mark.parametrize(
    ("discarded", "rule", "rule_1", "selected"),
    [("e", 1, "ac", "ac"), ("e", 2, "ac", "a"), ("", 1, "acdb", "a"), ("", 2, "acdb", "a")],
)
def test_where_the_screen_kept_all_a_steady_rank_is_not_enough(discarded, rule, rule_1, selected):
    draws, options = np.tile([0.9, 0.1, 0.8, 0.2], (10, 3, 1)), ChangLeeOptions(rule=rule)
    screen = Screen(list("abcd"), dict.fromkeys(discarded, ""), is_narrowed=bool(discarded))
    verdicts = apply_rules(draws, draws, np.array([0.1, 0.1, 0.793, 0.193]), screen, options)
    assert verdicts.ranks[0] == [4, 1, 3, 2]
    assert np.all(verdicts.criteria)

    X = pd.DataFrame(np.eye(5), columns=list("abcde"))[[*"abcd", *discarded]]
    sample = Dataset(X, pd.DataFrame({"y": np.arange(5.0)})).sample("y")
    result = analyse(sample, screen, [verdicts], options, ["b", "e"], {"effort": "full"})
    assert result.selected == list(selected)
    assert result.details["picks"] == {"rule 1": list(rule_1), "rule 2": ["a"]}
    assert "tgp treats b as independent" in result.warnings[0]
