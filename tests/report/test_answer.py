import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from report.examples import result_of, source_of, warnings_of

from vitalfew.core.shares import percent, percent_up
from vitalfew.report.answer import explanation, headline
from vitalfew.report.comparison import agreement, by_response, comparison, fits
from vitalfew.report.figures import figures_of
from vitalfew.report.names import Names
from vitalfew.report.source import InputInfo
from vitalfew.report.terminal import answer_text
from vitalfew.result import Finding, nothing_selected


def finding(result):
    return headline(result, Names())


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
    assert finding(result_of(names, names)).endswith(f"{names[19]}, {names[20]} and 29 more.")


def test_a_method_that_could_not_run_makes_no_claim_and_no_disagreement():
    refused = nothing_selected("cp-bootstrap", "y", ["a", "b"], "too few rows")
    assert finding(refused) == "No input was selected for y."
    assert comparison([result_of(["a", "b"], ["a"]), refused], Names()) == ""


def test_minor_inputs_are_counted_and_not_named():
    result = result_of(list("abcde"), list("abcd"), totals=[0.5, 0.01, 0.009, 0.001, 0])
    assert finding(result) == (
        "2 of the 5 inputs matter for y: a and b. 2 more matter a little, under 1% each."
    )
    result.explained = 0.52
    assert explanation(result) == "Together all 4 explain 52% of the variance."


def test_an_input_that_others_can_replace_is_not_minor():
    result = result_of(list("abc"), list("ab"), totals=[0.5, 0.001, 0])
    result.selection.loc[1, "first_order"] = 0.4
    assert finding(result) == "2 of the 3 inputs matter for y: a and b."


def test_labels_stand_for_names_unless_two_are_alike():
    labels = {"r1": "A => B", "r2": "A => B", "r3": "Soil depth"}
    names = Names({name: InputInfo(label) for name, label in labels.items()})
    assert [*map(names, [*labels, "r4"])] == ["A => B [r1]", "A => B [r2]", "Soil depth", "r4"]
    assert headline(result_of([*labels], ["r3"]), names).endswith("for y: Soil depth.")


@pytest.mark.parametrize(
    ("share", "text", "bound"),
    [
        (0.634, "63%", "64%"),
        (0.9962, "99.6%", "99.7%"),
        (0.99999, ">99.9%", "100%"),
        (0.07, "7.0%", "7.0%"),
        (0.00421, "0.42%", "0.43%"),
        (1e-7, "<0.01%", "0.01%"),
        (0, "0%", "0.01%"),
    ],
)
def test_a_share_is_never_rounded_to_all_or_nothing(share, text, bound):
    assert (percent(share), percent_up(share)) == (text, bound)


@given(st.floats(0, 2))
def test_a_rounded_bound_still_holds(bound):
    assert bound - 1e-9 <= float(percent_up(bound)[:-1]) / 100 <= 1.11 * bound + 1e-4


def chart_of(result):
    data = figures_of(result)[0].data
    return dict(zip(data["label"], data["value"], strict=True))


def test_the_chart_shows_large_unselected_inputs_and_the_remainder():
    fit = {"explained": 0.83, "details": {"selected_share": 0.8}}
    result = result_of(list("abcde"), list("ab"), totals=[0.6, 0.2, 0.02, 0.005, 0.004], **fit)
    assert explanation(result) == "Together they explain 80% of the variance."
    assert chart_of(result) == pytest.approx(
        {"a": 0.6, "b": 0.2, "c": 0.02, "2 other inputs": 0.009, "Noise, or not explained": 0.17}
    )
    assert figures_of(result)[0].data["selected"].tolist() == [True, True, False, False, False]


def test_a_studys_chart_has_the_measured_share_of_the_discarded_inputs():
    details = {"check": {"estimate": 0.03}}
    result = result_of(list("abc"), ["a"], totals=[0.9, 0.005, 0.004], details=details)
    assert chart_of(result) == {"a": 0.9, "2 other inputs": 0.03}


def test_the_method_that_limits_false_picks_gives_the_answer_whatever_its_name():
    plain = result_of(list("abc"), list("ab"), method="P")
    tested = result_of(
        list("abc"), ["a"], method="Q", totals=[0.9, 0.02, 0], details={"false_alarm_rate": 0.05}
    )
    assert comparison(by_response([plain, tested])["y"], Names()) == (
        "Both methods select a. Only P selects b. Rely on Q, which, unlike P, holds the chance of "
        "any false pick to 5%. By its estimate, b adds at most 2.2% of the variance."
    )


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
    assert agreement(results, Names()) == sentence


def test_fits_stand_side_by_side_only_if_measured_alike():
    one, other = (
        result_of(["a"], ["a"], method=method, explained=share, explained_meaning="on new rows")
        for method, share in [("P", 0.964), ("Q", 0.977)]
    )
    assert fits([one, other]).endswith("(on new rows) is 96.4% by P and 97.7% by Q.")
    other.explained_meaning = "on the same rows"
    assert "%" not in fits([one, other])


def test_the_terminal_answer():
    result = result_of(
        ["a", "[red]b", "c"],
        ["[red]b", "a"],
        totals=[0.6, 0.3, 0.004],
        explained=0.9,
        trust="Well.",
        next_step="Stop.",
        findings=[Finding("few_rows", "Few rows."), Finding("scale", "Detail.", is_warning=False)],
    )
    assert answer_text(source_of(warnings=["One run failed."]), [result]).splitlines() == [
        "2 of the 3 inputs matter for y: [red]b and a. Together they explain 90% of the variance.",
        "",
        "  Input                    Total  At least  At most  Alone",
        "  [red]b                     60%       54%      66%    30%",
        "  a                          30%       27%      33%    15%",
        "  1 other input            0.40%",
        "  Noise, or not explained    10%",
        "",
        "Trust: Well.",
        "Next: Stop.",
        "",
        "Warning: One run failed.",
        "Warning: Few rows.",
    ]


NAMES = st.builds(str.__mul__, st.text("a 温\x1b\r\n\x9b\u202eé", min_size=1), st.integers(1, 60))


@settings(max_examples=25, deadline=None)
@given(st.lists(NAMES, min_size=1, max_size=30, unique=True), NAMES)
def test_any_names_give_narrow_plain_text(names, response):
    totals = [0.02] * len(names)
    result = result_of(
        names,
        names,
        response=response,
        trust=response,
        totals=totals,
        findings=warnings_of(any=response),
    )
    for line in answer_text(source_of(), [result]).split("\n"):
        assert line.isprintable()
        assert sum(1 + (unicodedata.east_asian_width(letter) == "W") for letter in line) < 100
