import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vitalfew.plots.labels import number, printable, short_names
from vitalfew.plots.scales import scale_for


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


@given(st.floats(-1e9, 1e9), st.floats(1e-3, 1e6), st.integers(-14, 6))
def test_tick_labels_tell_the_truth(start, span, power):
    low, high = start * 10.0**power, (start + span) * 10.0**power
    scale = scale_for([low, high], 6)
    assert scale.low <= low < high <= scale.high
    assert len(set(scale.labels)) == len(scale.ticks) >= 2
    read = [float(label.replace("\N{MINUS SIGN}", "-")) for label in scale.labels]
    assert read == pytest.approx(scale.ticks, rel=0, abs=0.01 * (high - low))


def test_only_values_spread_over_decades_get_a_logarithmic_axis():
    assert scale_for([1e-6, 1e-5, 1e-4, 1e-3, 1e-2], 3, log=True).log
    assert not scale_for([1e-4, 0.25, 0.5, 0.75, 1], 3, log=True).log
