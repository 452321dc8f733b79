import io
import re
import runpy
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

from svdlab import read_matrix
from svdlab.cli import main
from svdlab.matrix import unlabelled
from svdlab.studies.pca.associations import association_sentence
from svdlab.studies.pca.readings import reading_of
from svdlab.studies.pca.study import PcaOptions, files, run
from svdlab.studies.study import Data

RNG = np.random.default_rng(3)
KINDS = np.arange(24) % 3
X = (RNG.standard_normal((24, 4)) + np.outer(KINDS, [2, -1, 0, 1])) * [1, 3, 9, 2] + [5, 50, 0, -7]
FRAME = pd.DataFrame(X, [f"r{row}" for row in range(24)], list("abcd")).assign(
    kind=np.array(["x", "y", "z"])[KINDS], dose=X[:, 0] - 6 + RNG.random(24)
)
CAITH = """eyes,fair,red,medium,dark,black
blue,326,38,241,110,3
light,688,116,584,188,4
medium,343,84,909,412,26
dark,98,48,403,681,85
"""


def found_in(text, **options):
    return run(Data("test", read_matrix(text.encode())), PcaOptions(**options))


def reproduced(folder, name):
    runpy.run_path(str(folder / "out" / "reproduce.py"))
    return np.loadtxt(folder / "out" / f"reproduced_{name}.csv", delimiter=",")


def test_every_file_agrees_with_scikit_learn(command):
    record, table = command(FRAME.to_csv(), "--as-annotation", "dose", "--standardize", "-k", 2)
    Z = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    model = PCA().fit(Z)
    scores, loadings = model.transform(Z), model.components_.T
    assert record["explained"] == pytest.approx(model.explained_variance_ratio_)
    assert list(table("scores.csv")) == ["PC1", "PC2", "kind", "dose"]
    assert table("scores.csv")[["PC1", "PC2"]].to_numpy() == pytest.approx(scores[:, :2])
    assert table("scores.csv").dose.to_numpy() == pytest.approx(FRAME.dose)
    assert table("loadings.csv").to_numpy() == pytest.approx(loadings[:, :2])
    assert table("means_and_scales.csv")["mean"].to_numpy() == pytest.approx(X.mean(axis=0))
    assert table("means_and_scales.csv").scale.to_numpy() == pytest.approx(X.std(axis=0, ddof=1))
    variances = table("variances.csv")
    assert variances.variance.to_numpy() == pytest.approx(model.explained_variance_[:2])
    assert variances.share.to_numpy() == pytest.approx(model.explained_variance_ratio_[:2])

    variables, rows = table("variable_quality.csv"), table("row_quality.csv")
    correlations = np.corrcoef(scores[:, 1], X.T)[0, 1:]
    assert variables["PC2 coordinate"].to_numpy() == pytest.approx(correlations)
    assert variables["PC2 cos2"].to_numpy() == pytest.approx(correlations**2)
    squares = scores[:, 1] ** 2
    assert rows["PC2 contribution %"].to_numpy() == pytest.approx(100 * squares / squares.sum())
    assert rows["PC2 cos2"].to_numpy() == pytest.approx(squares / (Z**2).sum(axis=1))

    shares = table("associations.csv")
    means = pd.Series(scores[:, 0]).groupby(KINDS).transform("mean")
    assert shares.PC1["kind"] == pytest.approx(means.var() / scores[:, 0].var(ddof=1))
    assert shares.PC2["dose"] == pytest.approx(np.corrcoef(FRAME.dose, scores[:, 1])[0, 1] ** 2)
    theirs = PCA(2).fit_transform(StandardScaler().fit_transform(X))
    assert theirs == pytest.approx(scores[:, :2] * np.sqrt(24 / 23))


def test_scores_reach_the_plotted_components_and_say_where_their_rows_were(command, tmp_path):
    frame = FRAME.copy()
    frame.iloc[5, 1] = np.nan
    flags = "--drop-rows", "r2", "--missing", "drop", "--as-annotation", "dose", "--colour", "dose"
    _, table = command(frame.to_csv(), "-k", 1, "--y", 3, *flags)
    scores, kept = table("scores.csv"), np.delete(np.arange(24), [2, 5])
    assert list(scores) == ["PC1", "PC2", "PC3", "kind", "dose", "source row"]
    assert scores["source row"].tolist() == (kept + 1).tolist()
    assert scores.dose.to_numpy() == pytest.approx(FRAME.dose.iloc[kept])
    assert scores.iloc[:, :3].to_numpy() == pytest.approx(PCA(3).fit_transform(X[kept]))
    assert reproduced(tmp_path, "scores") == pytest.approx(scores.iloc[:, :3].to_numpy())


def test_repeated_labels_get_a_key(command):
    _, table = command("kind,a,b\nx,1,2\ny,3,1\nx,5,9")
    assert table("scores.csv")["source row"].tolist() == [1, 2, 3]


def test_new_rows_are_scored_like_fitted_ones(command, tmp_path):
    (new := tmp_path / "new.csv").write_text(FRAME[3:5].to_csv())
    _, table = command(FRAME.to_csv(), "--transform", "snv", "--new-rows", new, "-k", 2)
    assert table("new_scores.csv").to_numpy() == pytest.approx(
        table("scores.csv").iloc[3:5, :2].to_numpy()
    )


def test_correspondence_analysis_is_written_and_reproduced(command, tmp_path):
    record, table = command(CAITH + "none,0,0,0,0,0", "--correspondence")
    assert np.round(record["correlations"], 3).tolist() == [0.446, 0.173, 0.029]
    assert "“none”" in record["notes"][-1]
    counts = pd.read_csv(io.StringIO(CAITH), index_col=0)
    chi_squared = stats.chi2_contingency(counts)[0]
    assert table("inertias.csv").inertia.sum() == pytest.approx(chi_squared / 5387)
    # MASS::corresp(caith) gives these row and column scores, of unit variance.
    rows, columns = (
        table(x).Dim1 / record["correlations"][0] for x in ("scores.csv", "columns.csv")
    )
    assert rows.round(2).tolist() == [-0.9, -0.99, 0.08, 1.57]
    assert columns.round(2).tolist() == [-1.22, -0.52, -0.09, 1.32, 2.45]
    assert reproduced(tmp_path, "scores") == pytest.approx(table("scores.csv").to_numpy()[:, :2])
    assert "χ² = 1240 on 12 degrees" in (tmp_path / "out" / "report.html").read_text("utf-8")


def test_the_report_says_each_step_and_keeps_text_as_text(command, tmp_path):
    frame = FRAME.rename(columns={"kind": "<img src=x>"})
    command(frame.to_csv(), "--transform", "snv", "--drop-rows", "r0", "--standardize")
    report = (tmp_path / "out" / "report.html").read_text("utf-8")
    assert all(text in report for text in ("SNV: each value", "1 row", f"{np.sqrt(23 / 22):.6g}"))
    assert "<img src=x>" not in report


def test_the_reports_tables_hold_the_variances_and_the_loadings(command, tmp_path):
    command(FRAME[list("abcd")].to_csv())
    report, model = (tmp_path / "out" / "report.html").read_text("utf-8"), PCA().fit(X)
    cells = re.findall("<td>([^<]*)</td>", report[report.index("<main>") :])
    shares = 100 * model.explained_variance_ratio_
    second = f"{model.explained_variance_[1]:.4g}", f"{shares[1]:.3g}%", f"{shares[:2].sum():.3g}%"
    assert cells[4:8] == ["PC2", *second]
    cells = re.findall("<td style[^>]*>([^<]*)</td>", report)
    correlation = np.corrcoef(X[:, 1], model.transform(X)[:, 0])[0, 1]
    assert cells[cells.index("b") + 1] == f"{correlation:.2f}"


def test_an_unknown_colour_is_refused(tmp_path, capsys):
    (path := tmp_path / "data.csv").write_text(FRAME.to_csv())
    assert main(["pca", str(path), "--colour", "knid"]) == 1
    assert "“kind”" in capsys.readouterr().err


def test_a_component_is_read_with_its_negative_weights():
    space = found_in("up,down,flat\n10,-9,3\n20,-21,3\n40,-38,3").space
    assert reading_of(space, 0).endswith("high “up”, and low “down”.")


@pytest.mark.parametrize("unit", [5, 5000])
def test_a_column_that_swamps_the_others_is_named_once_until_it_is_standardised(unit):
    def warnings(**options):
        found = found_in(FRAME[list("abcd")].mul([1, 1, unit, 1]).to_csv(), **options)
        return found.doubts

    assert [(warning.code, warning.columns) for warning in warnings()] == [("mixed-units", ("c",))]
    assert warnings(prep="standardize") == []


def test_links_are_named_in_unrelated_data_no_more_often_than_their_stated_rate():
    def sentence(values):
        matrix = replace(unlabelled(values), groups={"half": list("aaabbb")})
        found = run(Data("test", matrix), PcaOptions())
        return association_sentence(found.space, found.associations, found.k)

    noise = np.random.default_rng(0).standard_normal((200, 6, 8))
    assert 3 <= sum("“half”" in sentence(values) for values in noise) <= 18
    assert "“half” with PC1" in sentence(noise[0] + np.repeat([[0], [3]], 3, axis=0))


def test_the_command_gives_the_flags_of_a_suggestion(tmp_path, capsys):
    (path := tmp_path / "data.csv").write_text(FRAME.assign(**{"my class": KINDS}).to_csv())
    assert main(["pca", str(path)]) == 0
    assert "--as-annotation 'my class'" in capsys.readouterr().out


def test_chi_squared_is_given_for_counts_alone():
    assert (
        "χ²"
        not in found_in("x,p,q\na,.5,.2\nb,.1,.2", method="correspondence").method.inertia_sentence
    )


@pytest.mark.parametrize("prep", ["center", "standardize"])
def test_a_sparse_matrix_gives_the_files_of_its_dense_form(prep):
    counts = RNG.poisson(RNG.gamma(0.3, 2, (90, 3)) @ RNG.gamma(0.3, 1, (3, 40))) + np.eye(90, 40)
    options = PcaOptions(prep=prep, transform="log", most_variable=30, k=3)
    thin, dense = (
        files(run(Data("counts", unlabelled(values)), options), options, 3)
        for values in (sparse.csr_array(counts), counts)
    )
    # Alarms look at every component, and a sparse matrix has only its leading ones.
    for name in {name for name in dense if name.endswith(".csv")} - {"alarms.csv"}:
        ours, wanted = (pd.read_csv(io.BytesIO(x[name]()), index_col=0) for x in (thin, dense))
        pd.testing.assert_frame_equal(ours, wanted, atol=1e-4)
    assert b"sparse matrix has none" in thin["report.html"]()


def test_airway_separates_by_treatment_once_on_the_log_cpm_scale(command, public_file):
    counts, sheet = map(public_file, ("tables/airway_counts.csv.gz", "tables/airway_samples.csv"))
    raw, _ = command(counts, "--transpose", "--annotations", sheet)
    logged, table = command(counts, "--transpose", "--annotations", sheet, "--transform", "log-cpm")
    assert round(logged["explained"][0], 3) == 0.289
    assert [round(x["associations"]["dex"][0], 2) for x in (logged, raw)] == [0.89, 0.05]
    assert table("scores.csv").celltype["SRR1039521"] == "N061011"


def test_gapminder_pivots_to_countries_by_years(command, public_file):
    path = public_file("tables/gapminder.csv")
    record, table = command(path, "--pivot", "country", "year", "lifeExp")
    wide = pd.read_csv(path).pivot(index="country", columns="year", values="lifeExp")
    assert (record["shape"], record["colour"]) == ([142, 12], "continent")
    scores = table("scores.csv").PC1[wide.index].to_numpy()
    assert scores == pytest.approx(PCA(1).fit_transform(wide)[:, 0])
