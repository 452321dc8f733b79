import io
import json
import runpy

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from benchmarks.worth_reading import questionnaire
from svdcore import InputError
from svdlab import read_matrix
from svdlab.files import File
from svdlab.matrix import unlabelled
from svdlab.studies.pca import study
from svdlab.studies.pca.figures import main_plot
from svdlab.studies.pca.naming import trace_of
from svdlab.studies.pca.rotation import Loadings
from svdlab.studies.study import Data

ITEMS = [f"{scale}{item}" for scale in "abc" for item in "wxyz"]
ANSWERS = pd.DataFrame(questionnaire(np.random.default_rng(1), 3, 4, 200, 0.3), columns=ITEMS)
ANSWERS = ANSWERS[sorted(ITEMS, key=lambda name: name[::-1])].rename(index="p{}".format)


class Result:
    def __init__(self, table=ANSWERS, new=None, **chosen):
        if isinstance(table, pd.DataFrame):
            table = read_matrix(table.to_csv().encode())
        files = {} if new is None else {"rows": File("new.csv", new.to_csv().encode())}
        self.options = study.PcaOptions(**chosen)
        self.found = study.run(Data("test", table, files), self.options)
        given = self.found, self.options, self.found.k
        self.record, self.files = study.record(*given), study.files(*given)
        self.summary = "\n".join(study.summary(*given))

    def table(self, name):
        return pd.read_csv(io.BytesIO(self.files[name]()), index_col=0)

    def reproduced(self, folder, name):
        (script := folder / "reproduce.py").write_bytes(self.files["reproduce.py"]())
        runpy.run_path(str(script))
        return np.loadtxt(folder / f"reproduced_{name}.csv", delimiter=",")


@pytest.mark.parametrize("prep", ["center", "standardize"])
@pytest.mark.parametrize("kind", ["varimax", "promax"])
def test_scores_and_new_rows_follow_the_rotation(kind, prep, tmp_path):
    result = Result(new=ANSWERS[5:9], rotate=kind, prep=prep)
    scores, loadings = result.table("scores.csv"), result.table("rotated_loadings.csv")
    between = result.record.get("component_correlations", np.eye(3))
    assert scores.cov().to_numpy() == pytest.approx(np.array(between), abs=1e-9)
    standard = (ANSWERS - ANSWERS.mean()) / ANSWERS.std()
    weights = np.linalg.lstsq(scores, standard, rcond=None)[0]
    assert loadings.to_numpy() == pytest.approx(weights.T)
    assert result.record["communalities"] == pytest.approx((scores @ weights).var().tolist())
    assert result.table("new_scores.csv").to_numpy() == pytest.approx(scores[5:9].to_numpy())
    assert result.reproduced(tmp_path, "scores") == pytest.approx(scores.to_numpy(), abs=1e-7)
    own = result.found.method.space.scores(range(3))
    assert result.found.space.unturned(scores.to_numpy()) == pytest.approx(own)


def test_a_sparse_matrix_rotates_as_its_dense_form(tmp_path):
    values = ANSWERS.to_numpy() - 3
    thin = Result(unlabelled(sparse.csr_array(values)), rotate="varimax", k=3)
    wanted = np.array(Result(rotate="varimax", k=3).record["rotated_loadings"])
    assert thin.table("rotated_loadings.csv").to_numpy() == pytest.approx(wanted, abs=1e-5)
    assert thin.reproduced(tmp_path, "rotated_loadings") == pytest.approx(wanted, abs=1e-5)


def test_the_papers_table_is_sorted_rounded_and_faded():
    result = Result(ANSWERS.rename(columns={"aw": "a<b>"}), rotate="varimax", prep="standardize")
    exact = result.table("rotated_loadings.csv")
    html = result.found.part(Loadings).table(result.found.space).html().html
    rows = [row.split("</td>")[:-1] for row in html.split("<tr>")[2:]]
    texts = [[cell.rpartition(">")[2] for cell in row] for row in rows]
    order = exact.assign(on=exact.abs().idxmax(axis=1), by=-exact.abs().max(axis=1))
    order = order.sort_values(["on", "by"]).index
    assert [row[0].replace("&lt;b&gt;", "<b>") for row in texts[:12]] == list(order)
    assert [len({name[0] for name in order[at : at + 4]}) for at in (0, 4, 8)] == [1, 1, 1]
    first = exact.loc[order[0]]
    assert texts[0][1:] == [f"{x:.2f}" for x in (*first, first @ first)]
    assert ["color" in cell for cell in rows[0][1:4]] == (first.abs() < 0.3).tolist()
    assert texts[12][1:4] == [f"{x:.2f}" for x in (exact**2).sum()]
    assert texts[13][1:4] == [f"{x:.1f}" for x in (exact**2).sum() / 12 * 100]
    assert html in result.files["report.html"]().decode()
    assert list(result.table("loading_table.csv").index[:12]) == list(order)


def test_a_wide_table_shows_the_columns_that_make_the_component():
    rng = np.random.default_rng(0)
    values = np.outer(rng.standard_normal(20), np.arange(400)) + rng.standard_normal((20, 400))
    found = Result(unlabelled(values), k=1).found
    table = found.part(Loadings).table(found.space)
    shown = {line.split()[0] for line in table.lines()[1:-3]}
    assert shown == set(found.space.table.col_labels[-10:])
    assert "loading_table.csv has it all" in table.caption


@pytest.mark.parametrize(
    ("table", "why"),
    [
        (ANSWERS[:10], "more observations than columns"),
        (ANSWERS.assign(copy=ANSWERS.aw), "follows from the others"),
    ],
)
def test_it_says_why_kmo_cannot_be_had(table, why):
    result = Result(table, rotate="varimax", k=2)
    assert (result.record["kmo"], result.record["bartlett"]) == (None, None)
    assert why in result.summary


def test_a_constant_column_changes_neither_kmo_nor_the_rotation():
    plain, padded = (Result(x, rotate="promax") for x in (ANSWERS, ANSWERS.assign(same=2.5)))
    assert padded.record["kmo"] == pytest.approx(plain.record["kmo"])
    wanted = np.vstack([plain.record["rotated_loadings"], np.zeros(3)])
    assert padded.table("rotated_loadings.csv").to_numpy() == pytest.approx(wanted)


def test_one_component_stays_as_it_is_and_the_map_keeps_two_axes():
    result = Result(rotate="promax", k=1)
    assert result.table("rotated_loadings.csv").shape == (12, 1)
    assert study.view(result.found, result.options).components == [0, 1]


def test_names_reach_the_axes_the_files_and_the_report_as_text():
    result = Result(new=ANSWERS[:2], rotate="varimax", names=("<i>calm", "", "warm"))
    for name in "scores.csv", "new_scores.csv", "rotated_loadings.csv":
        assert list(result.table(name)) == ["<i>calm", "PC2", "warm"]
    assert list(result.table("loadings.csv")) == ["PC1", "PC2", "PC3"]
    chart = main_plot(result.found, study.view(result.found, result.options)).figure
    assert chart.layout.xaxis.title.text.startswith("&lt;i&gt;calm (")
    assert b"<i>calm" not in result.files["report.html"]() + result.files["scores.svg"]()


def test_a_name_follows_its_component_or_is_withheld():
    space = Result(rotate="varimax").found.space
    scales = tuple(space.table.col_labels[at][0] for at in space.columns.argmax(axis=0))
    named = {"names": scales, "name_traces": tuple(trace_of(space, one) for one in range(3))}
    after = Result(rotate="promax", leave_out=(f"{scales[0]}w",), **named)
    loadings = after.table("rotated_loadings.csv")
    assert list(loadings) == [name[0] for name in loadings.idxmax()] != list(scales)
    unrotated = Result(**named)
    assert "PC1" in unrotated.table("scores.csv")  # a blend of all three scales
    assert "names-not-shown" in [doubt.code for doubt in unrotated.record["doubts"]]


def test_the_big_five_are_those_of_r(public_file):
    wanted = json.loads(public_file("reference/components.json").read_text())["bfi"]
    items = pd.read_csv(public_file("tables/bfi.csv.gz")).filter(regex=r"^[ACENO]\d").dropna()
    for kind in "varimax", "promax":
        record = Result(items.rename(index="p{}".format), rotate=kind, prep="standardize").record
        ours, theirs = np.array(record["rotated_loadings"]), np.array(wanted[kind])
        assert ours * np.sign((ours * theirs).sum(axis=0)) == pytest.approx(theirs, abs=1e-4)
    assert record["communalities"] == pytest.approx(wanted["communalities"], abs=1e-4)
    assert record["kmo"] == pytest.approx(wanted["kmo"], abs=1e-6)
    assert record["bartlett"] == {"chi2": pytest.approx(18146.07), "df": 300, "p": 0}


@pytest.mark.parametrize("prep", ["center", "standardize"])
def test_a_covariance_matrix_gives_what_its_rows_give(prep, tmp_path):
    rows = Result(rotate="promax", prep=prep)
    matrix = Result(ANSWERS.cov(), covariance=200, rotate="promax", prep=prep)
    for key in "explained", "kmo", "bartlett", "suggested_k", "communalities":
        assert matrix.record[key] == pytest.approx(rows.record[key])
    for name in "loadings.csv", "variances.csv", "rotated_loadings.csv", "loading_table.csv":
        pd.testing.assert_frame_equal(matrix.table(name), rows.table(name))
    wanted = rows.table("rotated_loadings.csv").to_numpy()
    assert matrix.reproduced(tmp_path, "rotated_loadings") == pytest.approx(wanted, abs=1e-7)
    assert "scores.csv" not in matrix.files
    assert all(build() for build in matrix.files.values())


def test_one_triangle_is_enough_and_a_variable_leaves_with_its_column():
    lower = ANSWERS.corr().where(np.tri(12, dtype=bool))
    wanted = np.linalg.eigvalsh(ANSWERS.drop(columns="bx").corr())[::-1]
    record = Result(lower, covariance=200, leave_out=("bx",)).record
    assert record["eigenvalues"] == pytest.approx(wanted)


def test_a_papers_table_has_numbered_columns_after_the_means():
    lower = ANSWERS.corr().where(np.tri(12, k=-1, dtype=bool)).set_axis(range(1, 13), axis=1)
    printed = ANSWERS.agg(["mean", "std"]).T.join(lower)
    record = Result(printed, covariance=200).record
    wanted = np.linalg.eigvalsh(ANSWERS.corr())[::-1]
    assert record["col_labels"] == list(ANSWERS)
    assert record["eigenvalues"] == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([[1, 0.2], [0.5, 1]], "two values"),
        ([[1, 0.9, -0.9], [0.9, 1, 0.9], [-0.9, 0.9, 1]], "contradict"),
        ([[0, 0.2], [0.2, 0]], "diagonal"),
        ([[1, 0.2, 0.1], [0.2, 1, 0.3]], "2×3"),
    ],
)
def test_what_is_no_covariance_matrix_is_refused(rows, cause):
    with pytest.raises(InputError, match=cause):
        Result(unlabelled(np.array(rows)), covariance=50)
