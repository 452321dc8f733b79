import inspect
import json
import pickle
import pydoc
import subprocess
import sys

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal, assert_index_equal
from scipy import sparse

import svdlab
from svdcore import InputError
from svdlab.api import stub
from svdlab.cli import main
from svdlab.flags import parser_for
from svdlab.studies import COMMANDS, load_study
from tests.pages.driving import choose, download, load, start

pytestmark = pytest.mark.filterwarnings("ignore::svdlab.DoubtWarning")

rng = np.random.default_rng(0)
A = rng.standard_normal((40, 2)) @ rng.standard_normal((2, 5)) + rng.normal(9, 0.2, (40, 5))
TABLE = pd.DataFrame(A, pd.Index([f"site {i}" for i in range(40)], name="site"), list("abcde"))
ORDERS = pd.DataFrame(
    [(user, f"sku{item}") for user in range(60) for item in rng.choice(8, 4, False) + user % 2 * 8],
    columns=["customer", "product"],
)
WORDS = [["late", "parcel", "courier", "delivery"], ["rude", "staff", "phone", "waiting"]]
ANSWERS = pd.DataFrame({"answer": [" ".join(rng.choice(WORDS[i % 2], 5)) for i in range(30)]})
CASES = {
    "decompose": (TABLE, {"k": 2, "center": True}, "-k2 --center", {"k": "2", "prep": "center"}),
    "pca": (TABLE, {"k": 2, "rotate": "varimax"}, "-k2 --rotate=varimax", {"k": "2"}),
    "solve": (TABLE, {"b": "c", "intercept": True}, "--b=c --intercept", {}),
    "recommend": (ORDERS, {"top": 2}, "--top=2", {}),
    "topics": (ANSWERS, {"k": 2, "groups": 2}, "-k2 --groups=2", {}),
}


def scores_by_hand(values, k):
    U, s, Vt = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)
    return (U * s * np.sign(Vt[range(len(s)), abs(Vt).argmax(axis=1)]))[:, :k]


@pytest.mark.parametrize("key", COMMANDS)
def test_the_function_and_the_command_give_the_same_files(key, tmp_path, capsys):
    frame, keywords, flags, _ = CASES[key]
    before = frame.copy()
    frame.to_csv(path := tmp_path / "data.csv", index=frame is TABLE)
    result = getattr(svdlab, key)(frame, **keywords)
    assert capsys.readouterr() == ("", "")
    assert_frame_equal(frame, before)
    assert main([key, str(path), *flags.split(), "--json", f"--out={tmp_path / 'command'}"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (result.k, list(result.shape)) == (record["k"], record["shape"])

    thawed = pickle.loads(pickle.dumps(result))
    thawed.save(tmp_path / "frame")
    getattr(svdlab, key)(path, **keywords).save(tmp_path / "path")
    command, *others = (
        {file.name: file.read_bytes() for file in (tmp_path / name).glob("*.csv")}
        for name in ("command", "frame", "path")
    )
    assert others == [command, command]
    for name in command:
        written = pd.read_csv(tmp_path / "command" / name, keep_default_na=False, na_values=[""])
        numbers = result.table(name.removesuffix(".csv")).select_dtypes("number")
        assert_allclose(numbers, written[numbers.columns])

    assert repr(thawed) == repr(result)
    assert len(repr(result)) < 1500
    assert "Parquet" not in repr(result)
    assert all(isinstance(figure, go.Figure) for figure in result.figures.values())
    assert "<img" in result._repr_html_() or key == "decompose"


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("decompose", "U"),
        ("pca", "loadings"),
        ("solve", "x"),
        ("recommend", "suggestions"),
        ("topics", "documents"),
    ],
)
def test_the_page_gives_the_same_file(key, name, tmp_path):
    frame = CASES[key][0]
    (path := tmp_path / "data.csv").write_text(frame.to_csv(index=frame is TABLE))
    app = choose(load(start(key), path.read_bytes(), path.name), tab="download")
    getattr(svdlab, key)(frame, **{"auto": True} if key in ("pca", "solve") else {}).save(tmp_path)
    assert download(app, f"{name}.csv") == (tmp_path / f"{name}.csv").read_bytes()


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(40),
        pd.RangeIndex(80, 0, -2),
        pd.date_range("2024-01-01", periods=40, tz="Asia/Tokyo"),
        pd.MultiIndex.from_product([["x", "y"], range(20)]),
        pd.Index(["=1+1", " padded ", *["twice"] * 38]),
    ],
)
def test_the_users_own_labels_come_back(index):
    frame = pd.DataFrame(A, index, [10, 2, "c", ("d", 1), 0.5])
    fit, svd = svdlab.pca(frame, k=2), svdlab.decompose(frame)
    assert_allclose(fit.scores, scores_by_hand(A, 2), atol=1e-9)
    assert_allclose(svd.U @ np.diag(svd.s) @ svd.Vt.to_numpy(), A)
    for rows in fit.scores, fit.row_quality, fit.transform(frame), svd.U, svd.reconstruct(1):
        assert_index_equal(rows.index, index, exact=False)
    for columns in fit.loadings.index, fit.means_and_scales.index, svd.Vt.columns:
        assert list(columns) == list(frame.columns)
    fewer = svdlab.pca(frame, k=2, leave_out=[2], drop_rows=[index[0]])
    assert_allclose(fewer.scores, scores_by_hand(np.delete(A[1:], 1, axis=1), 2), atol=1e-9)
    assert list(fewer.scores.index) == list(index[1:])


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist, sparse.coo_matrix, np.ma.array])
def test_arrays_count_from_zero(form):
    fit = svdlab.pca(form(A), 2, drop_rows=[0], leave_out=4)
    assert_allclose(fit.scores, scores_by_hand(A[1:, :4], 2), atol=1e-9)
    assert (list(fit.loadings.index), fit.scores.index[0]) == ([0, 1, 2, 3], 1)
    assert_allclose(fit.transform(form(A[1:3])), fit.scores[:2], atol=1e-9)


def test_types_are_believed():
    frame = TABLE.assign(code=[str(i * 7 % 13) for i in range(40)], e=TABLE["e"].astype("Float64"))
    frame.iloc[3, 4] = pd.NA
    fit = svdlab.pca(frame, k=1)
    assert list(fit.loadings.index) == list("abcde")
    assert list(fit.table("scores")["code"]) == list(frame["code"])
    assert svdlab.recommend(ORDERS).suggestions["user"].dtype == ORDERS["customer"].dtype
    numbered = TABLE.reset_index(drop=True).assign(id=range(40))[["id", "a", "b"]]
    assert list(svdlab.decompose(numbered).Vt.columns) == ["id", "a", "b"]


@pytest.mark.parametrize("keywords", [{}, {"rotate": "promax"}, {"transform": "log"}])
def test_transform_goes_by_name_and_inverse_transform_leads_back(keywords):
    fit = svdlab.pca(TABLE, k=2, standardize=True, **keywords)
    assert_frame_equal(fit.transform(TABLE.iloc[5:9, ::-1]), fit.scores[5:9])
    assert_allclose(fit.transform(A[5]), fit.transform(TABLE.iloc[5]))
    values = np.log2(A + 1) if "transform" in keywords else A
    means, sd = values.mean(axis=0), values.std(axis=0, ddof=1)
    U, s, Vt = np.linalg.svd((values - means) / sd, full_matrices=False)
    rebuilt = fit.inverse_transform(fit.scores.iloc[:, ::-1])
    assert_frame_equal(rebuilt, TABLE * 0 + (U[:, :2] * s[:2] @ Vt[:2] * sd + means))
    with pytest.raises(InputError, match="lack these columns: “b”"):
        fit.transform(TABLE.drop(columns="b"))


def test_b_is_a_column_a_vector_or_a_series_in_any_order():
    X, y = TABLE.drop(columns="c"), TABLE["c"]
    for data, b in (TABLE, "c"), (X, y.to_numpy()), (X, y[::-1]):
        x = svdlab.solve(data, b).x
        assert_allclose(x, np.linalg.lstsq(X, y)[0])
        assert list(x.index) == list(X.columns)


INDEXES = {
    "from 0": pd.RangeIndex(40),
    "from 1": pd.RangeIndex(1, 41),
    "names": TABLE.index,
    "hours": pd.date_range("2020", periods=40, freq="h", tz="Asia/Tokyo"),
    "pairs": pd.MultiIndex.from_product([["A", "B"], range(2000, 2020)]),
}


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_b_and_annotations_are_aligned_by_any_index(index):
    X = pd.DataFrame(A[:, :2], index, ["a", "b"])
    y, side = 2 * X.a + X.b, X.a.gt(9).map({True: "high", False: "low"}).to_frame("side")
    for data, b in (X.sort_values("a"), y), (X, y.sort_values()), (X[X.a > 9], y):
        assert_allclose(svdlab.solve(data, b).x, [2, 1])
    for data, sheet in (X, side), (X, side.sort_values("side")), (X[X.b > 9], side):
        scores = svdlab.pca(data, annotations=sheet).table("scores")
        assert list(scores.side) == list(side.side.loc[data.index])
    with pytest.raises(InputError, match="b has 40 values"):
        svdlab.solve(X[:30].reset_index(drop=True), y.reset_index(drop=True))


@pytest.mark.parametrize("key", ["site", "another name"])
def test_a_column_of_ids_that_both_have_outranks_the_index(key):
    X = TABLE.reset_index()
    sides = np.where(X.a > 9, "high", "low")
    sheet = pd.DataFrame({key: X.site, "side": sides})[::-1].reset_index(drop=True)
    for data in X, X[X.b > 9], X.sort_values("a"), TABLE[TABLE.b > 9]:
        scores = svdlab.pca(data, annotations=sheet).table("scores")
        assert list(scores.side) == list(np.where(data.a > 9, "high", "low"))


def test_one_row_of_categories_alone_lands_on_its_own_score(tmp_path):
    frame = pd.DataFrame({name: rng.choice(list("xyz"), 40) for name in ("tea", "time", "place")})
    frame.to_csv(tmp_path / "all.csv", index=False)
    frame[:1].to_csv(tmp_path / "one.csv", index=False)
    fit = svdlab.pca(tmp_path / "all.csv", k=2)
    for row in frame[:1], tmp_path / "one.csv":
        assert_allclose(fit.transform(row), fit.scores[:1])
    assert list(fit.transform(tmp_path / "one.csv").index) == ["1"]


def test_rows_with_categories_and_truth_values_land_on_their_own_scores():
    frame = TABLE.assign(kind=list("xyzx") * 10, is_big=TABLE.a > 9)
    fit = svdlab.pca(frame, k=2, categories=True)
    assert_frame_equal(fit.transform(frame), fit.scores)
    with pytest.warns(svdlab.DoubtWarning, match="new rows: .* “kind = w”"):
        fit.transform(frame.assign(kind="w"))
    with pytest.raises(InputError, match="The table is empty"):
        fit.transform(frame[:0])


def test_doubts_are_warnings_that_name_their_keyword_and_auto_takes_it():
    mixed = TABLE * [1, 1, 1, 1, 1e4]
    with pytest.warns(svdlab.DoubtWarning, match="standardize=True") as caught:
        svdlab.pca(mixed)
    assert (caught[0].filename, caught[0].message.advice.columns) == (__file__, ("e",))
    fit = svdlab.pca(mixed, k=2, auto=True)
    assert fit.advice[0].applied
    assert_frame_equal(fit.scores, svdlab.pca(mixed, k=2, prep="standardize").scores)
    assert svdlab.pca(mixed, auto=True, standardize=False).explained.iloc[0] > 0.99


@pytest.mark.parametrize("key", COMMANDS)
def test_every_flag_is_a_keyword_that_help_shows(key):
    function, actions = getattr(svdlab, key), parser_for(load_study(key))._actions
    flags = {action.option_strings[-1].lstrip("-") for action in actions if action.option_strings}
    words = {
        flag.replace("-", "_") for flag in flags - {"help", "out", "json", "save", "scheduler"}
    }
    assert words <= inspect.signature(function).parameters.keys()
    assert all(f"{word}: " in pydoc.render_doc(function) for word in words)


@pytest.mark.parametrize(
    ("data", "keywords", "error", "words"),
    [
        (TABLE, {"standardise": True}, TypeError, "Did you mean 'standardize'"),
        (TABLE, {"n_components": 2}, TypeError, "Did you mean 'k'"),
        (TABLE, {"k": 2.5}, InputError, "k=2.5"),
        (TABLE, {"k": 9}, InputError, "from 1 to 5"),
        (TABLE, {"transpose": "no"}, InputError, "transpose='no'"),
        (TABLE, {"rotate": "oblimin"}, InputError, "varimax"),
        ([[1, 2], [3]], {}, InputError, "equal length"),
        (A * 1j, {}, InputError, "real numbers"),
        (None, {}, InputError, "Give a DataFrame"),
        ("absent.csv", {}, InputError, "Cannot open"),
    ],
)
def test_what_does_not_fit_is_named(data, keywords, error, words):
    with pytest.raises(error, match=words):
        svdlab.pca(data, **keywords)


def test_streamlit_is_not_imported():
    code = "import sys, svdlab; [getattr(svdlab, x) for x in svdlab.__all__]; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"streamlit", "sklearn"} & set(done.stdout.split())


def test_the_stub_for_editors_is_current():
    assert stub.PATH.read_text("utf-8") == stub.stub(), "run python -m svdlab.api.stub"


def test_a_covariance_matrix_gets_doubts_on_its_units_and_on_choices_that_need_rows():
    covariances = (TABLE * [1, 1, 1, 1, 100]).cov()
    with pytest.warns(svdlab.DoubtWarning, match="“e” alone holds"):
        svdlab.pca(covariances, covariance=40)
    with pytest.warns(svdlab.DoubtWarning, match="factored as it is"):
        svdlab.pca(covariances, covariance=40, standardize=True, drop_rows="a")
    assert svdlab.pca(covariances, covariance=40, standardize=True).advice == []


def test_names_may_be_a_dictionary():
    names = {item: f"Name of {item}" for item in ORDERS.iloc[:, 1]}
    assert "Name of" in svdlab.recommend(ORDERS, names=names).table("suggestions").to_csv()
