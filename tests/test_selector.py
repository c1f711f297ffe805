import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import check_estimator

from vitalfew.core.errors import UserError
from vitalfew.core.selector import ResultSelector
from vitalfew.result import Figure, Result, selection_table


class FirstTwo(ResultSelector):
    """Selects the first two usable inputs."""

    def __init__(self, random_state=None):
        self.random_state = random_state

    def fit(self, X, y):
        sample = self.sample_ = self._sample(X, y)
        found = pd.DataFrame({"selected": True}, index=sample.X.columns[:2])
        table = selection_table("two", sample.response, sample.all_inputs, found, sample.left_out)
        self._keep(Result("two", sample.response, table))
        return self

    def predict(self, X):
        return self._inputs(X).select_dtypes("number").sum(axis=1).to_numpy()


@pytest.fixture
def mixed():
    return pd.DataFrame(
        {
            "name": list("abcdef"),
            "dose": pd.array([1, None, 3, 4, 5, 6], dtype="Int64"),
            "on": pd.array([True, False, None, True, False, True], dtype="boolean"),
            "soil": ["clay", "sand", None, "clay", "sand", "clay"],
            "plot": pd.Categorical([1, 2, 1, 2, 1, 2]),
            "sown": pd.to_datetime(["1970-01-02", "1970-01-03", None] * 2),
            "typed": ["0.5", "?", "2", 3, 4.5, None],
            "same": 7.0,
        },
        index=[5, 5, 3, 2, 1, 0],
    )


Y = [1.0, 2.0, 3.0, 4.0, 5.0, 7.0]


@pytest.mark.filterwarnings("ignore")
def test_passes_the_checks_of_scikit_learn():
    check_estimator(FirstTwo())


def test_types_each_kind_of_column(mixed):
    sample = FirstTwo().fit(mixed, Y).sample_
    assert list(sample.left_out) == ["name", "same"]
    expected = pd.DataFrame(
        {
            "dose": [1, np.nan, 3, 4, 5, 6],
            "on": [1, 0, np.nan, 1, 0, 1],
            "soil": pd.Categorical(["clay", "sand", None, "clay", "sand", "clay"]),
            "plot": pd.Categorical(list("121212")),
            "sown": [1, 2, np.nan] * 2,
            "typed": [0.5, np.nan, 2, 3, 4.5, np.nan],
        }
    )
    pd.testing.assert_frame_equal(sample.X, expected)


def test_new_rows_are_typed_as_at_fit(mixed):
    fitted = pickle.loads(pickle.dumps(FirstTwo().fit(mixed, Y)))
    pd.testing.assert_frame_equal(fitted._inputs(mixed), fitted.sample_.X)
    rows = fitted._inputs(mixed.iloc[:2].assign(soil=["peat", "sand"], plot=[2.0, np.nan]))
    assert rows["soil"].cat.codes.tolist() == [-1, 1]
    assert rows["plot"].cat.codes.tolist() == [1, -1]
    with pytest.raises(UserError, match="Row 5, column 'dose': 'much'"):
        fitted._inputs(mixed.assign(dose="much"))


def test_transform_takes_frames_with_text(mixed):
    fitted = FirstTwo().fit(mixed, Y)
    assert fitted.get_feature_names_out().tolist() == ["dose", "on"]
    np.testing.assert_array_equal(fitted.transform(mixed)[:3], [[1, 1], [np.nan, 0], [3, np.nan]])
    fitted.set_output(transform="pandas")
    pd.testing.assert_frame_equal(fitted.transform(mixed), mixed[["dose", "on"]])
    words = mixed[["soil", "sown", "dose"]]
    assert FirstTwo().fit_transform(words, Y)[0].tolist() == ["clay", pd.Timestamp("1970-01-02")]


def test_array_columns_are_named_from_x0_and_never_row_numbers():
    X = np.column_stack([np.ones(6), np.arange(6), Y, Y])
    fitted = FirstTwo().fit(X, Y)
    assert fitted.results_["input"].tolist() == ["x0", "x1", "x2", "x3"]
    assert fitted.get_support().tolist() == [False, True, True, False]


@pytest.mark.parametrize(
    ("y", "name", "values"),
    [
        (pd.Series([1, np.nan, 3, 4], name="yield"), "yield", [1, 3, 4]),
        ([True, False, True, True], "y", [1, 0, 1, 1]),
        (np.array(["yes", "no", None, "Yes"]), "y", [1, 0, 1]),
        (pd.DataFrame({"ok": pd.Categorical(["pass", "fail"] * 2)}), "ok", [1, 0, 1, 0]),
    ],
)
def test_responses(y, name, values):
    sample = FirstTwo().fit(np.eye(4), y).sample_
    assert (sample.response, sample.y.tolist()) == (name, values)
    assert len(sample.X) == len(values)


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        (np.eye(3), ["a", "b", "c"], "numbers, or two classes"),
        (np.eye(3), [np.nan] * 3, "has no values"),
        ([[1.0], [np.inf], [2.0]], [1, 2, 3], "Row 1, column 'x0' is infinite"),
        (pd.DataFrame({"a": ["1", "1O.5", "3"]}), [1, 2, 3], "Row 1, column 'a': '1O.5'"),
        (pd.DataFrame(np.eye(2), columns=["a", "a"]), [1, 2], "Several columns are named 'a'"),
        (np.broadcast_to(0.0, (900_000, 900)), [1], "limit of 100,000,000 cells"),
    ],
)
def test_refusals(X, y, message):
    with pytest.raises(UserError, match=message):
        FirstTwo().fit(X, y)


def test_seeds():
    assert FirstTwo(0)._seed() == 0
    assert FirstTwo(np.int64(7))._seed() == 7
    for source in (np.random.RandomState, np.random.default_rng):
        assert FirstTwo(source(1))._seed() == FirstTwo(source(1))._seed()
        assert FirstTwo(source(1))._seed() != FirstTwo(source(2))._seed()
    assert FirstTwo()._seed() != FirstTwo()._seed()


def test_plot_names_the_figures_that_it_has():
    with pytest.raises(NotFittedError):
        FirstTwo().plot()
    fitted = FirstTwo().fit(np.eye(3), [1, 2, 3])
    with pytest.raises(UserError, match="no figure to draw"):
        fitted.plot()
    data = pd.DataFrame({"observed": [1.0, 2.0], "predicted": [1.0, 2.5]})
    fitted.result_.figures.append(Figure("agreement", "agreement", "Fit", "", data))
    with pytest.raises(UserError, match="Did you mean 'agreement'"):
        fitted.plot("agrement")
    assert fitted.plot("agreement").axes
