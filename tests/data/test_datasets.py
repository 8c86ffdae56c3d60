"""The bundled data sets and their credits."""

from pathlib import Path

import pytest

import lecturekit as lk
from lecturekit.errors import ParameterError

ROWS = {
    "anscombe": 44,
    "arbuthnot": 82,
    "berkeley": 12,
    "boscovich": 5,
    "british_doctors": 10,
    "cavendish": 29,
    "challenger": 23,
    "darwin_maize": 15,
    "galton": 928,
    "horse_kicks": 280,
    "leukaemia": 42,
    "michelson": 100,
    "newcomb": 66,
    "old_faithful": 272,
    "pastes": 30,
    "plant_growth": 30,
    "precipitation": 70,
    "proschan": 36,
    "rivers": 141,
    "rutherford_geiger": 15,
    "salk": 2,
    "stack_loss": 21,
}


def test_every_bundled_file_has_a_credit():
    files = Path(lk.datasets.__file__).parent.rglob("*.csv")
    assert lk.datasets.names() == sorted(file.stem for file in files) == list(ROWS)


@pytest.mark.parametrize(("name", "rows"), ROWS.items())
def test_a_data_set_is_whole_and_its_columns_are_described(name, rows):
    data = lk.datasets.load(name)
    assert len(data) == rows
    assert not data.isna().any(axis=None)
    assert [column for column, _ in lk.datasets.describe(name).rows] == list(data)


def test_the_quirks_are_true_of_the_data():
    births = lk.datasets.load("arbuthnot").set_index("year")
    assert list(births.loc[1704]) == list(births.loc[1674])
    assert "1704" in repr(lk.datasets.describe("arbuthnot"))
    assert lk.datasets.load("cavendish")["density"][2] == 4.88
    assert lk.datasets.load("horse_kicks")["in_ten_corps"].sum() == 200
    assert sorted(lk.datasets.load("newcomb")["time"])[:3] == [-44, -2, 16]


def test_the_data_for_regression_censoring_and_mixtures_have_their_known_totals():
    doctors = lk.datasets.load("british_doctors").groupby("smoker").sum()
    assert doctors["deaths"].tolist() == [101, 630]
    assert doctors["person_years"].tolist() == [39_220, 142_247]
    flights = lk.datasets.load("challenger")
    assert (flights["damaged"].sum(), flights["rings"].sum()) == (9, 138)
    arms = lk.datasets.load("leukaemia").groupby("treatment")[["weeks", "relapsed"]].sum()
    assert arms.loc["6-MP"].tolist() == [359, 9]
    assert arms.loc["placebo"].tolist() == [182, 21]
    means = lk.datasets.load("old_faithful").mean()
    assert means.tolist() == pytest.approx([3.487783, 70.897059])


def test_changing_a_copy_leaves_the_next_one_alone():
    rivers = lk.datasets.load("rivers")
    rivers.loc[0, "miles"] = 0
    assert lk.datasets.load("rivers").loc[0, "miles"] == 735


@pytest.mark.parametrize("call", [lk.datasets.load, lk.datasets.describe])
@pytest.mark.parametrize("name", ["river", "RIVERS", "rivers.csv"])
def test_a_misspelt_name_gets_the_near_miss_and_the_choices(call, name):
    with pytest.raises(ParameterError, match=f"'{name}'. Did you mean 'rivers'.*anscombe, arb"):
        call(name)
