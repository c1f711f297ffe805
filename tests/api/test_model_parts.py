"""A function that is in no file is known by its code and by the values that it uses."""

import numpy as np
import pandas as pd
import pytest

from vitalfew.api.model_parts import ModelParts

NOTEBOOK = """
import functools
import numpy as np
scale, table, settings, size = 2.0, np.arange(3), {"power": 2, "calls": 0}, 1

class Tank:
    volume: NotImported
    def __init__(self):
        self.volume = 5
    def drain(self, rate):
        return self.volume * rate

@functools.cache
def helper(value, offset=1):
    return value + offset

tank, shapes = Tank(), [lambda v: v - 7]

def model(x):
    settings["calls"] += 1
    return scale * helper(x) ** settings["power"] + tank.drain(table.size) + shapes[0](x)
"""


def parts(code, store):
    scope = {"__name__": "__main__"}
    exec(code, scope)
    return ModelParts(scope["model"], store), scope["model"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2.0", "2.5"),
        ("arange(3)", "arange(4)"),
        ("2.0", "np.float64(2.5)"),
        ('"power": 2', '"power": 3'),
        ("volume = 5", "volume = 6"),
        ("volume * rate", "volume / rate"),
        ("value + offset", "value - offset"),
        ("offset=1", "offset=2"),
        ("v - 7", "v - 8"),
        ("scale * helper", "scale + helper"),
    ],
)
def test_whatever_changes_the_result_changes_a_part(tmp_path, old, new):
    before, after = (parts(code, tmp_path)[0] for code in (NOTEBOOK, NOTEBOOK.replace(old, new)))
    assert any(after.digests[name] != then for name, then in before.digests.items())


def test_comments_other_variables_and_the_models_own_state_do_not_count(tmp_path):
    first, model = parts(NOTEBOOK, tmp_path)
    model(1)
    first.note_state()
    edited = "\n# Later.\n" + NOTEBOOK.replace('"calls": 0}, 1', '"calls": 40}, 9')
    second, _ = parts(edited, tmp_path)
    assert second.digests.items() < first.digests.items()
    assert any("power" in name for name in second.digests)


def test_an_array_counts_by_its_content_and_not_by_its_pickle(tmp_path):
    """Pickles differ between versions of NumPy and pandas, as they do between these layouts."""

    def digests(array):
        frame, nested = pd.DataFrame(array, copy=False), [[array]]

        def model(x, offset=array):
            return frame.sum() + nested[0][0] + offset

        return ModelParts(model, tmp_path).digests

    array = np.arange(6.0).reshape(2, 3)
    assert digests(array) == digests(np.asfortranarray(array))
    assert len(digests(array).items() - digests(array + 1).items()) == 3


def test_a_change_in_a_list_that_holds_itself_is_seen(tmp_path):
    code = "ring = [1]\nring.append(ring)\ndef model(x): return ring[0] * x"
    before, after = (parts(text, tmp_path)[0] for text in (code, code.replace("[1]", "[2]")))
    assert before.digests != after.digests
