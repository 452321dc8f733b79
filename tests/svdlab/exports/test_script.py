import runpy

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from svdlab import read_matrix
from svdlab.analysis import analyse
from svdlab.exports import script
from svdlab.matrix import unlabelled
from svdlab.shaping.options import ShapingOptions
from svdlab.shaping.pipeline import shape
from svdlab.shaping.table import Step, Table
from svdlab.studies.decompose.files import decomposition_files
from tests.samples import labelled_csv

COUNTS = np.random.default_rng(0).integers(1, 90, (9, 5)).astype(float)
GAPPY = COUNTS.copy()
GAPPY[2, 3] = GAPPY[6] = np.nan
LONG = "who,when,x\n" + "".join(
    f"p{i},t{j},{x}\n" for (i, j), x in np.ndenumerate(COUNTS) if (i, j) != (1, 1)
)


def run_alone(files, folder, *others):
    for name in "reproduce.py", *others:
        (folder / name).write_bytes(files[name]())
    return runpy.run_path(str(folder / "reproduce.py"))


@pytest.mark.parametrize(
    ("data", "prep", "options"),
    [
        (labelled_csv(COUNTS), "none", {}),
        (labelled_csv(COUNTS * [1, 0, 1, 1, 1] + 0.1), "standardize", {}),
        (labelled_csv(GAPPY), "center", {}),
        (labelled_csv(GAPPY), "standardize", {"missing": "mean", "transpose": True}),
        (labelled_csv(GAPPY), "none", {"missing": "zero"}),
        (labelled_csv(GAPPY), "none", {"missing": "drop"}),
        (labelled_csv(COUNTS), "center", {"transform": "log-cpm", "most_variable": 4}),
        (labelled_csv(COUNTS), "none", {"transform": "snv", "drop_rows": ("row 3",)}),
        (labelled_csv(COUNTS), "none", {"leave_out": ("col 1",), "edits": ((0, 0, 7.5),)}),
        (LONG.encode(), "center", {"pivot": ("who", "when", "x"), "transform": "log"}),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else str(value),
)
def test_the_script_alone_saves_the_factors_and_prints_the_error_on_screen(
    tmp_path, capsys, data, prep, options
):
    analysis = analyse(shape(read_matrix(data), ShapingOptions(**options)), prep)
    files = decomposition_files(analysis, 2)
    run_alone(files, tmp_path)
    U, s, Vt, Ak = (
        np.loadtxt(tmp_path / f"reproduced_{name}.csv", delimiter=",")
        for name in ("U", "S", "Vt", "Ak")
    )
    assert_allclose(s, analysis.result.s, atol=1e-10)
    assert_allclose(U[:, :3], analysis.result.U[:, :3], atol=1e-9)
    assert_allclose(Vt[:3], analysis.result.Vt[:3], atol=1e-9)
    assert_allclose(Ak, read_matrix(files["Ak.csv"]()).values, atol=1e-9)
    assert float(capsys.readouterr().out.split()[-1]) == pytest.approx(analysis.errors[2])


@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
@pytest.mark.parametrize("prep", ["none", "center", "standardize"])
@pytest.mark.parametrize(
    ("form", "options"),
    [(sparse.csr_array, {}), (np.array, {"most_variable": 6}), (np.array, {"transform": "snv"})],
)
def test_the_script_agrees_at_any_scale_and_beside_a_constant_column(
    tmp_path, form, options, prep, scale
):
    A = sparse.random_array((900, 7), density=0.3, rng=0).toarray() * np.arange(1, 8)
    A[:, 2] = 0.1
    analysis = analyse(shape(unlabelled(form(A * scale)), ShapingOptions(**options)), prep)
    found = run_alone(decomposition_files(analysis, 2), tmp_path)
    assert_allclose(found["s"][:2], analysis.result.s[:2], rtol=1e-9)
    assert_allclose(found["Vt"][:2], analysis.result.Vt[:2], atol=1e-8)
    assert_allclose(found["error"], analysis.errors[2], rtol=1e-9)


def test_a_large_matrix_comes_in_a_file_that_the_script_asks_for(tmp_path, monkeypatch):
    monkeypatch.setattr(script, "MOST_EMBEDDED", 10)
    table = shape(read_matrix(labelled_csv(COUNTS)), ShapingOptions(transpose=True))
    files = decomposition_files(analyse(table), 2)
    assert "keep data.npz beside it" in script.script_needs(table)
    with pytest.raises(SystemExit, match=r"data\.npz"):
        run_alone(files, tmp_path)
    assert_array_equal(run_alone(files, tmp_path, "data.npz")["A"], COUNTS.T)


def test_a_label_in_a_step_stays_in_its_comment(tmp_path):
    steps = (Step("Left out\rraise SystemExit\nraise SystemExit\0 北海道."),)
    table = Table(COUNTS, None, [], [], {}, [], steps=steps)
    assert_array_equal(run_alone(script.script_files(table, "none", 1, ""), tmp_path)["A"], COUNTS)
