from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vitalfew.core.errors import UserError
from vitalfew.study.budget import Spent, split_budget
from vitalfew.study.load import parse_study


def split(methods, budget, spent=None, retries=0, **study):
    simulator = {"manual": True, "budget": budget, "retries": retries}
    inputs = {f"x{j}": [0, 1] for j in range(20)}
    config = {"methods": methods, "simulator": simulator, "inputs": inputs, **study}
    return split_budget(parse_study(config, Path()), spent or Spent({}))


@pytest.mark.parametrize(("example", "runs"), [("example-1", 150), ("example-2", 300)])
def test_chang_lee_spends_what_the_paper_spends(example, runs):
    study = parse_study({"methods": "chang-lee", "simulator": {"builtin": example}}, Path())
    found = split_budget(study, Spent({}))
    assert (found.design_runs, found.most_runs) == (runs, runs + 100)


@settings(max_examples=150)
@given(
    plans=st.lists(
        st.tuples(
            st.lists(st.sampled_from(["gp", "chang-lee", "cp-bootstrap"]), min_size=1, unique=True),
            st.integers(1, 300),
            st.integers(0, 2),
        ),
        min_size=1,
        max_size=3,
    )
)
def test_no_change_of_plan_can_overspend(plans):
    batches, retries = {}, 0
    for number, (methods, budget, wanted) in enumerate(plans, 1):
        before = sum(batches.values()) + retries
        try:
            found = split(
                methods, budget, Spent(batches, retries), wanted, chang_lee={"alm_rounds": 9}
            )
        except UserError as error:
            assert "too small" in str(error)
            continue
        batches, retries = batches | found.fixed_batches, found.retries
        own = sum(size for name, size in batches.items() if not name.startswith("alm"))
        if found.adaptive_budget > own:
            batches[f"gp-{number}"] = found.adaptive_budget - own
        assert sum(batches.values()) + retries <= max(budget, before)


def test_a_split_that_cannot_work_names_its_parts():
    with pytest.raises(UserError, match=r"100 for chang-lee's rounds"):
        split(["gp", "chang-lee"], 105)
    with pytest.raises(UserError, match=r"23 for the first design.*more runs than factors"):
        split(["cp-bootstrap"], 20)


def test_a_larger_budget_keeps_the_design_and_gives_gp_the_rest():
    found = split(["gp"], 200, Spent({"design-1": 30, "gp-1": 10}))
    assert (found.fixed_batches, found.adaptive_budget) == ({"design-1": 30}, 200)


def test_an_orthogonal_design_takes_the_largest_size_that_fits():
    assert split(["cp-bootstrap"], 35, design={"kind": "orthogonal"}).design_runs == 32
    with pytest.raises(UserError, match=r"Set design\.runs to 32"):
        split(["cp-bootstrap"], 35, design={"kind": "orthogonal", "runs": 30})
