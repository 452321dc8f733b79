import runpy

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from benchmarks.measure import public_file
from svdcore.components.correspondence import correspondence
from svdlab import read_matrix
from svdlab.studies.pca import mixed
from svdlab.studies.pca.figures import main_plot
from svdlab.studies.pca.study import PcaOptions, run, view
from svdlab.studies.study import Data

RNG = np.random.default_rng(0)
KIND = RNG.integers(3, size=120)
WORDS = pd.DataFrame(
    {
        "colour": np.array(["red", "green", "blue"])[np.where(RNG.random(120) < 0.8, KIND, 0)],
        "form": np.array(["round", "flat"])[(KIND + RNG.random(120) > 1.3).astype(int)],
        "place": RNG.choice(["north", "south", "east", "west"], 120),
    }
)
BOTH = WORDS.assign(weight=50 * KIND + RNG.normal(0, 30, 120), width=RNG.normal(5, 1, 120))


def csv(frame):
    return frame.to_csv(index=False)


def test_categories_alone_give_the_correspondence_analysis_of_their_indicators(command):
    record, read = command(csv(WORDS), "-k", 3)
    expected = correspondence(pd.get_dummies(WORDS).to_numpy(float))
    assert record["method"] == "mca"
    assert_allclose(record["eigenvalues"], expected.inertias[:6])
    assert_allclose(abs(read("scores.csv").iloc[:, :3]), abs(expected.rows[:, :3]), atol=1e-10)
    assert_allclose(abs(read("columns.csv")), abs(expected.columns[:, :3]), atol=1e-10)


def test_each_eigenvalue_of_mixed_data_is_the_sum_of_its_variables_r_squared(command):
    record, read = command(csv(BOTH), "--categories", "-k", 3)
    first, links = read("scores.csv")["Dim1"].to_numpy(), read("variables.csv")
    assert record["method"] == "famd"
    assert_allclose(links.sum(), record["eigenvalues"][:3])
    assert links.loc["weight", "Dim1"] == pytest.approx(np.corrcoef(first, BOTH.weight)[0, 1] ** 2)
    means = pd.Series(first).groupby(BOTH.colour).transform("mean")
    assert links.loc["colour", "Dim1"] == pytest.approx(means.var(ddof=0) / first.var())
    assert read("columns.csv").loc["form = flat", "Dim1"] == pytest.approx(
        first[BOTH.form == "flat"].mean()
    )


@pytest.mark.parametrize(
    ("name", "eigenvalues", "first_row"),
    [  # FactoMineR 2.7
        ("tea", [0.148274, 0.121547, 0.09001], [0.541, 0.1486]),
        ("loire_wines", [15.466717, 6.488023, 2.578934], [0.1985, 1.5128]),
    ],
)
def test_factominer(command, name, eigenvalues, first_row):
    path = public_file(f"tables/{name}.csv") or pytest.skip("no public data")
    record, read = command(path, "--categories")
    assert_allclose(record["eigenvalues"][:3], eigenvalues, atol=1e-6)
    assert_allclose(abs(read("scores.csv").iloc[0, :2].astype(float)), first_row, atol=1e-4)


def test_an_annotation_stays_out_of_the_fit(command):
    record, _ = command(csv(BOTH), "--categories", "--as-annotation", "place")
    without, _ = command(csv(BOTH.drop(columns="place")), "--categories")
    assert_allclose(record["eigenvalues"], without["eigenvalues"])
    assert list(record["associations"]) == ["place"]


def test_rare_levels_blanks_and_remarks_are_handled_and_named(command):
    frame = BOTH.assign(remark=[f"call back {n}" for n in RNG.permutation(120)])
    frame.loc[7, ["colour", "place"]] = "mauve", "abroad"
    frame.loc[20:35, "form"] = None
    record, read = command(csv(frame), "--categories", "--label-columns", 0)
    notes = " ".join(record["notes"])
    assert "Blank is a level of its own in “form”" in notes
    assert "average there: “colour = mauve”, “place = abroad”" in notes
    assert "own value, or the same one: “remark”" in notes
    assert "form = (blank)" in record["col_labels"]
    assert abs(read("scores.csv")[["Dim1", "Dim2"]].iloc[7]).max() < 3


@pytest.mark.parametrize("frame", [WORDS, BOTH])
def test_new_rows_land_where_fitted_ones_do_and_an_unseen_level_is_average(
    command, tmp_path, frame
):
    variants = [frame.iloc[[0]].assign(place=name) for name in sorted(set(frame.place))]
    new = pd.concat([frame.iloc[:6], *variants, frame.iloc[[0]].assign(place="moon")])
    (path := tmp_path / "new.csv").write_text(csv(new.iloc[:, ::-1]))
    record, read = command(csv(frame), "--categories", "--new-rows", path, "-k", 2)
    placed = read("new_scores.csv").to_numpy()
    assert_allclose(placed[:6], read("scores.csv").iloc[:6, :2], atol=1e-10)
    shares = frame.place.value_counts(normalize=True).sort_index()
    assert_allclose(placed[-1], shares @ placed[6:10], atol=1e-10)
    assert "“place = moon”" in " ".join(record["doubts"])


@pytest.mark.parametrize("most_dense", [10**6, 0])
def test_the_script_repeats_it_whether_dense_or_sparse(command, tmp_path, monkeypatch, most_dense):
    frame = BOTH.assign(width=BOTH.width.mask(BOTH.index % 17 == 0))
    expected = command(csv(frame), "--categories", "-k", 3)[1]("scores.csv").iloc[:, :3]
    monkeypatch.setattr(mixed, "_MOST_DENSE_CELLS", most_dense)
    _, read = command(csv(frame), "--categories", "-k", 3)
    assert_allclose(read("scores.csv").iloc[:, :3], expected, atol=1e-8)
    assert_allclose(
        runpy.run_path(str(tmp_path / "out/reproduce.py"))["scores"], expected, atol=1e-8
    )


def test_numbers_alone_stay_a_pca(command):
    assert command(csv(BOTH[["weight", "width"]]), "--categories")[0]["method"] == "pca"


def test_a_row_keeps_its_categories_without_its_one_number_and_dates_stay_out(command):
    days = [f"2024-03-{1 + n // 12:02}" for n in range(120)]
    frame = WORDS.assign(weight=BOTH.weight.mask(BOTH.index % 10 == 0), day=days)
    record, _ = command(csv(frame), "--categories")
    assert record["shape"] == [120, 1 + 3 + 2 + 4]


def test_missing_marks_are_one_blank_level_but_none_is_an_answer(command):
    marked = WORDS.assign(pet=["NA", "", "N/A", "None", "cat", "dog"] * 20)
    labels = command(csv(marked))[0]["col_labels"]
    assert labels[-4:] == ["pet = (blank)", "pet = None", "pet = cat", "pet = dog"]


def test_a_label_of_several_levels_is_no_outcome_and_many_rows_are_mapped(command, tmp_path):
    frame = pd.concat([BOTH] * 10).rename(columns={WORDS.columns[0]: "Label"})
    record, _ = command(csv(frame), "--categories", "--auto")
    assert any(label.startswith("Label = ") for label in record["col_labels"])
    assert (tmp_path / "out/scores.svg").read_text().count("<text") > 9


@pytest.mark.parametrize(("agreeing", "k"), [(54, 0), (62, 1)])
def test_two_questions_give_a_component_when_chi_squared_finds_them_linked(command, agreeing, k):
    first = np.arange(100) % 2
    second = np.where(np.arange(100) < agreeing, first, 1 - first)  # χ² is 0.64, or 5.76
    words = np.array(["tea", "coffee"])
    frame = pd.DataFrame({"morning": words[first], "evening": words[second]})
    assert command(csv(frame))[0]["suggested_k"] == k


def test_only_rows_can_be_picked_on_the_map():
    found = run(
        Data("both", read_matrix(csv(BOTH).encode())), options := PcaOptions(categories=True)
    )
    *rows, levels = main_plot(found, view(found, options)).figure.data
    assert sum(len(trace.customdata) for trace in rows) == len(BOTH)
    assert (levels.name, levels.customdata) == ("levels", None)
