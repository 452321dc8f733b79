import json
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from benchmarks.measure import planted
from svdcore import svd
from svdlab import sharing
from svdlab.cli import main
from svdlab.large import blocks, sample, sheets

pytest.importorskip("dask")


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "SLAB_CELLS", 600)
    monkeypatch.setattr(blocks, "MOST_SHORT_SIDE", 60)
    monkeypatch.setenv("SVDLAB_MAX_CELLS", "50")


@pytest.fixture
def run(tmp_path, capsys):
    def run(command, path, *flags):
        words = [command, str(path), "--scheduler=local", "--json", f"--out={tmp_path / 'out'}"]
        status, printed = main([*words, *flags]), capsys.readouterr()
        assert status == 0, printed.err
        assert "100%" in printed.err
        return json.loads(printed.out)

    return run


@pytest.fixture
def refusal(tmp_path, capsys):
    def refusal(path, *flags):
        out = tmp_path / "out"
        assert main(["decompose", str(path), "--scheduler=local", f"--out={out}", *flags]) == 1
        printed = capsys.readouterr()
        (line,) = (line for line in printed.err.splitlines() if not line.endswith("blocks)"))
        assert not printed.out
        assert not list(out.glob("*"))
        return line

    return refusal


@pytest.fixture
def written(tmp_path):
    return lambda name: pd.read_csv(tmp_path / "out" / name, index_col=0, keep_default_na=False)


def table(m, n):
    rng = np.random.default_rng(m)
    signal = rng.standard_normal((m, 3)) * [9, 6, 4] @ rng.standard_normal((3, n))
    return signal + rng.standard_normal((m, n)) + rng.uniform(1, 5, n)


def prepared(A, flag):
    centred = A - A.mean(axis=0)
    return {"--center": centred, "--standardize": centred / A.std(axis=0, ddof=1)}.get(flag, A)


def saved(folder, A, kind="npy", parts=1):
    folder = folder / "data"
    folder.mkdir()
    frame = pd.DataFrame(A, columns=[f"x{j}" for j in range(A.shape[1])])
    for index, rows in enumerate(np.array_split(np.arange(len(A)), parts)):
        path = folder / f"part{index}.{kind}"
        if kind == "npy":
            np.save(path, np.asfortranarray(A[rows]) if index % 2 else A[rows])
        elif kind == "csv":
            frame.iloc[rows].to_csv(path, index=False)
        else:
            frame.iloc[rows].to_parquet(path, index=False, row_group_size=70)
    return folder if parts > 1 else path


@pytest.mark.parametrize("flag", ["", "--center", "--standardize"])
@pytest.mark.parametrize(
    ("shape", "kind", "parts", "transpose"),
    [
        ((400, 12), "npy", 1, False),
        ((400, 12), "npy", 12, True),
        ((400, 12), "csv", 12, False),
        ((400, 12), "parquet", 2, False),
        ((14, 200), "npy", 2, False),
        ((14, 200), "csv", 1, True),
        ((14, 80), "parquet", 1, False),
        ((9, 30), "npy", 1, False),
        ((90, 70), "npy", 1, False),
    ],
)
def test_factors_match_those_of_the_whole(
    tmp_path, run, written, shape, kind, parts, transpose, flag
):
    A = table(*shape)
    flags = filter(None, [flag, "--transpose" * transpose])
    record = run("decompose", saved(tmp_path, A, kind, parts), "-k3", *flags)
    A = A.T if transpose else A
    exact = svd(prepared(A, flag))
    assert record["shape"] == list(A.shape)
    count = len(record["singular_values"])
    assert_allclose(record["singular_values"], exact.s[:count], rtol=1e-9, atol=1e-11)
    assert_allclose(written("S.csv")["sigma"], exact.s[:3], rtol=1e-9)
    assert_allclose(written("U.csv"), exact.U[:, :3], atol=1e-7)
    assert_allclose(written("Vt.csv"), exact.Vt[:3], atol=1e-7)
    scales = A.std(axis=0, ddof=1) if flag == "--standardize" else 1
    residual = (prepared(A, flag) - exact.reconstruct(3)) * scales
    assert record["error"] == pytest.approx(np.linalg.norm(residual))
    assert record["energy"] == pytest.approx(exact.energy(3))


@pytest.fixture
def both_ways(run, capsys, monkeypatch):
    def both_ways(command, path, *flags):
        record = run(command, path, *flags)
        monkeypatch.delenv("SVDLAB_MAX_CELLS")
        main([command, str(path), "--json", *flags])
        return record, json.loads(capsys.readouterr().out)

    return both_ways


@pytest.mark.parametrize("shape", [(2500, 20), (20, 2500)])
@pytest.mark.parametrize("command", ["decompose", "pca"])
def test_the_record_is_the_one_without_dask(tmp_path, both_ways, command, shape):
    record, usual = both_ways(command, saved(tmp_path, table(*shape)), "--standardize")
    assert record.keys() >= usual.keys()
    assert record["k"] == usual["k"] == 3
    for key in usual.keys() & {"shape", "rank", "horn_k", "kmo", "bartlett", "error"}:
        assert record[key] == pytest.approx(usual[key]), key


def readings(count):
    values = np.random.default_rng(0).normal(50, 5, (count, 3)).round(2)
    return pd.DataFrame(
        values, pd.Index(map("site {}".format, range(count)), name="site"), [*"abc"]
    )


@pytest.mark.parametrize("kind", ["csv", "parquet"])
@pytest.mark.parametrize("fault", ["", "missing-code", "summary-row", "large-row", "mixed-units"])
def test_the_doubts_are_those_without_dask(tmp_path, both_ways, kind, fault, monkeypatch):
    monkeypatch.setattr(blocks, "SLAB_CELLS", 3000)
    frame = readings(4500)
    if fault == "missing-code":
        frame.iloc[2000, 1] = -9999
    elif fault == "summary-row":
        frame.loc["Total"] = frame.sum()
    elif fault == "large-row":
        frame.iloc[4321] *= 1000
    elif fault == "mixed-units":
        frame["c"] *= 1000
    getattr(frame, f"to_{kind}")(path := tmp_path / f"readings.{kind}")
    record, usual = both_ways("pca", path)
    assert [one["code"] for one in record["advice"]][:1] == [fault] * bool(fault)
    assert len(record["doubts"]) == len(usual["doubts"])


def test_the_summary_has_the_figures_of_the_whole(tmp_path, capsys):
    path = saved(tmp_path, planted(400, 3, np.array([12.0, 4, 3])))
    assert main(["decompose", str(path), "--scheduler=local", "-k1"]) == 0
    said = capsys.readouterr().out
    for part in "400×3", "σ: 12, 4, 3\n", "Rank 3, condition number 4.", "error is 5.", "85.2%":
        assert part in said


def test_means_far_above_the_spread_cost_no_digits(tmp_path, run):
    A = planted(3000, 10, np.geomspace(50, 0.2, 10)) + 1e7 * np.arange(1, 11)
    exact = A.astype(np.longdouble) - A.astype(np.longdouble).mean(axis=0)
    record = run("decompose", saved(tmp_path, A), "-k5", "--center")
    assert record["method"] == "Gram matrix of blocks"
    assert_allclose(record["singular_values"], svd(exact.astype(float)).s, rtol=1e-8)


@pytest.mark.parametrize("is_wide", [False, True])
def test_an_ill_conditioned_matrix_takes_the_stable_route(tmp_path, run, written, is_wide):
    s = np.geomspace(1, 1e-11, 12)
    A = planted(*(12, 600) if is_wide else (600, 12), s)
    record = run("decompose", saved(tmp_path, A), "-k12")
    assert record["method"] == "QR of blocks"
    assert_allclose(record["singular_values"], s, rtol=1e-9, atol=1e-15)
    U, Vt = written("U.csv").to_numpy(), written("Vt.csv").to_numpy()
    assert_allclose(U.T @ U, np.eye(12), atol=1e-12)
    assert_allclose(Vt @ Vt.T, np.eye(12), atol=1e-12)
    assert_allclose(U * s @ Vt, A, atol=1e-14)


def test_the_gram_route_reports_only_the_sigma_that_it_has_right(tmp_path, run):
    s = np.geomspace(1, 1e-11, 12) * 2
    record = run("decompose", saved(tmp_path, planted(600, 12, s)), "-k1")
    assert (record["method"], record["complete"]) == ("Gram matrix of blocks", False)
    assert_allclose(record["singular_values"], s[: len(record["singular_values"])], rtol=1e-9)
    assert record["error"] == pytest.approx(np.linalg.norm(s[1:]))


@pytest.mark.parametrize("scale", [1e-200, 1e200, 0])
def test_extreme_scales(tmp_path, run, scale):
    record = run("decompose", saved(tmp_path, planted(200, 5) * scale), "-k2")
    assert_allclose(record["singular_values"], scale / np.arange(1, 6), rtol=1e-12)


def test_constant_and_repeated_columns_lower_the_rank(tmp_path, run, written):
    A = table(300, 4)
    A = np.column_stack([A, A[:, 0], np.full(300, 0.1)])
    assert run("pca", saved(tmp_path, A), "--standardize", "-k6")["rank"] == 4
    assert_allclose(written("scores.csv").var().sum(), 5)
    assert written("means_and_scales.csv").iloc[-1].tolist() == [0.1, 1]


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_labels_and_annotations_follow_their_rows(tmp_path, run, written, kind):
    A, names = np.abs(table(300, 3)), ["=1+1", *(f'東京の支店 "{i}"; 東口' for i in range(1, 300))]
    frame = pd.DataFrame(A, pd.Index(names, name="shop"), ["a", "b", "c"])
    frame["size"] = ["large", "small", "small"] * 100
    path = tmp_path / f"shops.{kind}"
    if kind == "csv":
        frame.to_csv(path, sep=";", decimal=",", encoding="cp932", lineterminator="\r\n")
    else:
        frame.to_parquet(path)
    record = run("pca", path, "-k2", "--transform=log")
    exact, scores = svd(prepared(np.log2(A + 1), "--center")), written("scores.csv")
    assert list(scores.columns) == ["PC1", "PC2", "size"]
    assert list(scores.index) == ["'=1+1", *names[1:]]
    assert list(scores["size"]) == list(frame["size"])
    assert_allclose(scores[["PC1", "PC2"]], (exact.U * exact.s)[:, :2], atol=1e-10)
    assert_allclose(written("loadings.csv").loc[["a", "b", "c"]], exact.Vt[:2].T, atol=1e-10)
    assert_allclose(written("variances.csv")["variance"], exact.s[:2] ** 2 / 299)
    assert_allclose(record["explained"], exact.s**2 / (exact.s**2).sum())


@pytest.mark.parametrize("shape", [(2500, 6), (6, 2500)])
def test_the_sample_holds_its_own_part_of_the_whole_factors(tmp_path, run, shape, monkeypatch):
    A = table(*shape)
    run("pca", saved(tmp_path, A), "-k2", "--standardize")
    monkeypatch.delenv("SVDLAB_MAX_CELLS")
    file = sharing.from_file((tmp_path / "out" / "sample.svdlab").read_bytes())
    opened = sample.from_attachment(file.matrix, file.attachments[sample.FACTORS])
    table_, exact = opened.analysis.table, svd(prepared(A, "--standardize"))
    place = np.ix_(*(np.array(x, int) - 1 for x in (table_.row_labels, table_.col_labels)))
    rebuilt = exact.reconstruct(2) * A.std(axis=0, ddof=1) + A.mean(axis=0)
    assert opened.analysis.overall.shape == shape
    assert 2000 <= max(table_.values.shape) < 2030
    assert (table_.values == A[place]).all()
    assert_allclose(opened.analysis.fit.rebuilt(2), rebuilt[place], atol=1e-9)
    assert opened.analysis.errors[2] == pytest.approx(np.linalg.norm(A - rebuilt))
    assert opened.analysis.result.energy(2) == pytest.approx(exact.energy(2))


@pytest.mark.parametrize(
    ("kind", "shape", "place"),
    [
        ("npy", (3000, 4), "Row 1498, column 3 of “part1.npy” is nan."),
        ("npy", (8, 300), "Row 2, column 299 of “part1.npy” is nan."),
        ("parquet", (3000, 4), "Row 1498, column “x2” of “part1.parquet” is nan."),
        ("csv", (3000, 4), "Line 1499 of “part1.csv”: Column “x2” is blank."),
    ],
)
def test_a_bad_cell_in_a_late_block_is_named(tmp_path, refusal, kind, shape, place):
    A = table(*shape)
    A[-3, -2] = np.nan
    assert place in refusal(saved(tmp_path, A, kind, 2))


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        (b"1,oops,3", "Column “x1” is “oops”."),
        (b"1,2", "is 2, but"),
        (b"1,\x82\xa0,3", "--encoding"),
    ],
)
def test_a_bad_line_is_named(tmp_path, refusal, line, problem):
    path = saved(tmp_path, table(2000, 3), "csv")
    path.write_bytes(path.read_bytes() + b"\n" + line)
    assert "Line 2003 of" in (said := refusal(path))
    assert problem in said


def test_a_first_part_without_rows_is_passed_over(tmp_path, run):
    folder = saved(tmp_path, A := table(60, 3), "csv", 2)
    (folder / "empty.csv").write_text("x0,x1,x2\n")
    assert_allclose(run("decompose", folder)["singular_values"], np.linalg.svd(A)[1])


@pytest.mark.parametrize(("name", "count"), [("Total", 1), ("合計", 1), ("Totnes", 0)])
def test_a_total_below_the_first_rows_is_doubted(tmp_path, run, name, count):
    names = [*(f"店 {i}" for i in range(1200)), name]
    pd.DataFrame(table(1201, 3), names, list("abc")).to_csv(tmp_path / "A.csv")
    assert sum(name in doubt for doubt in run("pca", tmp_path / "A.csv")["doubts"]) == count


def test_what_is_too_large_without_the_scheduler_points_to_it(tmp_path, capsys):
    path = saved(tmp_path, table(60, 3))
    for given, is_named in (path, True), (path.parent, True), (tmp_path / "absent.npy", False):
        assert main(["pca", str(given)]) == 1
        assert ("--scheduler local" in capsys.readouterr().err) is is_named


def test_parts_must_agree(tmp_path, refusal):
    folder = saved(tmp_path, table(60, 3), "csv", 2)
    (folder / "part2.csv").write_text("x1,x0,x2\n1,2,3\n")
    assert "“part2.csv” does not have the same columns" in refusal(folder)
    np.save(folder / "more.npy", np.eye(3))
    assert "differ in format" in refusal(folder)


def test_refusals_before_any_work(tmp_path, refusal, monkeypatch):
    path = saved(tmp_path, table(60, 3))
    assert "from 1 to 3" in refusal(path, "-k4")
    assert "combined with --missing, --sheet" in refusal(path, "--missing=mean", "--sheet=1")
    assert "Cannot read" in refusal(tmp_path / "absent.npy")
    assert "would replace or join" in refusal(path.parent, f"--out={path.parent}")
    monkeypatch.setitem(sys.modules, "dask", None)
    assert 'pip install "dask[array,distributed]"' in refusal(path)


def test_a_failure_while_writing_leaves_the_earlier_result(tmp_path, run, monkeypatch):
    path, out = saved(tmp_path, table(900, 4)), tmp_path / "out"
    run("decompose", path, "-k1")
    before, lines = {x.name: x.read_bytes() for x in out.iterdir()}, sheets._lines

    def failing(run, *rest):
        if "900" in run.slab.names:
            raise OSError(28, "No space left on device")
        return lines(run, *rest)

    monkeypatch.setattr(sheets, "_lines", failing)
    assert main(["decompose", str(path), "--scheduler=local", f"--out={out}", "-k2"]) == 1
    assert {x.name: x.read_bytes() for x in out.iterdir()} == before
