import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vitalfew.plots.labels import number, printable, short_names, wrapped
from vitalfew.plots.scales import spans_decades


@given(st.text())
def test_printable_text_holds_no_control_character(text):
    assert not {unicodedata.category(letter) for letter in printable(text)} & {"Cc", "Zl", "Zp"}


def test_printable_spells_out_escapes_and_keeps_other_scripts():
    assert printable("a\x1b[2J\nb\u202e") == "a\\x1b[2J b\\u202e"
    assert printable("température 温度 می\u200cشود") == "température 温度 می\u200cشود"


def test_names_that_differ_only_in_the_middle_stay_distinct():
    names = [f"{'a' * 50}{first}{'m' * 50}{second}{'z' * 50}" for first in "12" for second in "12"]
    shown = short_names([*names, "short"], 20)
    assert len(set(shown)) == 5
    assert max(map(len, shown)) <= 20
    assert shown[-1] == "short"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.84712, "0.847"),
        (0.5, "0.500"),
        (1994.0, "1994"),
        (-0.0, "0"),
        (99.97, "100"),
        (1e9 + 0.4, "1000000000"),
        (1.234e-12, "1.23e-12"),
        (float("nan"), ""),
    ],
)
def test_numbers(value, text):
    assert number(value) == text


@given(st.text("ab_Cd-/ ", max_size=120), st.integers(5, 40))
def test_wrapping_loses_no_letter(text, columns):
    lines = wrapped(text, columns).split("\n")
    assert max(map(len, lines)) <= columns
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")


def test_a_variables_name_breaks_between_its_words():
    assert wrapped("soil_depth_upperLayer", 12) == "soil_depth_\nupperLayer"


def test_only_values_spread_over_decades_get_a_logarithmic_axis():
    assert spans_decades([1e-6, 1e-5, 1e-4, 1e-3, 1e-2])
    assert not spans_decades([1e-4, 0.25, 0.5, 0.75, 1])
