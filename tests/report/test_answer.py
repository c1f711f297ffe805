import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from report.examples import result_of, source_of

from vitalfew.report.answer import comparison, explanation, finding
from vitalfew.report.terminal import answer_text
from vitalfew.result import nothing_selected


@pytest.mark.parametrize(
    ("inputs", "selected", "sentence"),
    [
        ("abcd", "cab", "3 of the 4 inputs matter for y: c, a and b."),
        ("abcd", "d", "1 of the 4 inputs matters for y: d."),
        ("abc", "abc", "All 3 inputs matter for y: a, b and c."),
        ("ab", "ba", "Both inputs matter for y: b and a."),
        ("a", "a", "The only input matters for y: a."),
        ("abcd", "", "None of the 4 inputs was found to matter for y."),
    ],
)
def test_the_finding(inputs, selected, sentence):
    assert finding(result_of(list(inputs), list(selected))) == sentence


def test_inputs_that_were_left_out_are_not_counted():
    result = result_of(["a", "b", "id"], ["a"], notes={"id": "left out: identifier"})
    assert finding(result) == "1 of the 2 inputs analysed matters for y: a."


def test_a_long_list_is_cut_and_counted():
    names = [f"input_number_{index:05}" for index in range(50)]
    assert finding(result_of(names, names)).endswith(f"{names[4]}, {names[5]} and 44 more.")


def test_a_method_that_could_not_run_makes_no_claim_and_no_disagreement():
    refused = nothing_selected("cp-bootstrap", "y", ["a", "b"], "too few rows")
    assert finding(refused) == "No input was selected for y."
    assert comparison([result_of(["a", "b"], ["a"]), refused]) == ""


@pytest.mark.parametrize(
    ("share", "words"),
    [(0.634, "63%"), (0.9962, "99.6%"), (0.99999, "over 99.9%"), (0.004, "under 1%"), (-3, "none")],
)
def test_a_share_is_never_rounded_to_all_or_nothing(share, words):
    result = result_of(["a", "b"], ["a"], explained=share, explained_meaning="cross-validated")
    assert explanation(result) == f"It explains {words} of the variance (cross-validated)."


@pytest.mark.parametrize(
    ("choices", "sentence"),
    [
        (["ab", "ba"], "Both methods select the same inputs."),
        (["", ""], "Both methods select nothing."),
        (["abc", "ad"], "Both methods select a. Only P selects b and c. Only Q selects d."),
        (["a", ""], "No input is selected by every method. Only P selects a."),
        (["ab", "a", "ab"], "All 3 methods select a. Only P and R select b."),
    ],
)
def test_the_comparison(choices, sentence):
    results = [
        result_of(list("abcd"), list(chosen), method=method)
        for method, chosen in zip("PQR", choices, strict=False)
    ]
    assert comparison(results) == sentence


def test_the_terminal_answer():
    result = result_of(
        ["a", "bb", "c"],
        ["bb", "a"],
        explained=0.9,
        evidence_meaning="log odds",
        trust="Well.",
        next_step="Stop.",
        warnings=["Few rows."],
    )
    assert answer_text(source_of(warnings=["One run failed."]), [result]).splitlines() == [
        "[gp] 2 of the 3 inputs matter for y: bb and a. Together they explain 90% of the variance.",
        "",
        "  Rank  Input             First order                   Total  Evidence",
        "     1  bb     0.300 (0.150 to 0.600)  0.600 (0.590 to 0.610)        60",
        "     2  a      0.150 (0.075 to 0.300)  0.300 (0.290 to 0.310)        30",
        "  Evidence: log odds",
        "",
        "Trust: Well.",
        "Next: Stop.",
        "Warning: Few rows.",
        "",
        "Warning: One run failed.",
    ]


NAMES = st.builds(str.__mul__, st.text("a 温\x1b\r\n\x9b\u202eé", min_size=1), st.integers(1, 60))


@given(st.lists(NAMES, min_size=1, max_size=30, unique=True), NAMES)
def test_any_names_give_narrow_plain_text(names, response):
    result = result_of(names, names, response=response, trust=response, warnings=[response])
    for line in answer_text(source_of(), [result]).split("\n"):
        assert line.isprintable()
        assert sum(1 + (unicodedata.east_asian_width(letter) == "W") for letter in line) < 100
