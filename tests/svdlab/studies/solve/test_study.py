import io
import json
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from benchmarks.measure import planted
from svdcore import InputError
from svdlab import read_matrix
from svdlab.cli import main
from svdlab.files import File
from svdlab.stages import at_once
from svdlab.studies.solve.examples import EXAMPLES, blurred_signal
from svdlab.studies.solve.figures import fit_charts, l_curve, picard_plot
from svdlab.studies.solve.study import STUDY, SolveOptions


def csv(values):
    out = io.StringIO()
    np.savetxt(out, values, delimiter=",")
    return out.getvalue()


def data_of(text, b_file=None):
    data = STUDY.kind.read([File("A.csv", text.encode())], {})
    return replace(data, attachments={"b": File("b.csv", b_file.encode())}) if b_file else data


def solved(text, b_file=None, **options):
    return STUDY.run(data_of(text, b_file), SolveOptions(**options), at_once)


def x_of(found):
    return found.solution.fit(found.ranks.most).x


def example(key):
    data = STUDY.kind.example(key)
    return STUDY.run(data, SolveOptions.parse(data.settings)[0], at_once)


@pytest.mark.parametrize(("m", "n", "rank"), [(40, 5, 5), (5, 12, 5), (12, 9, 4), (6, 11, 3)])
def test_the_files_agree_with_numpy(m, n, rank):
    A = planted(m, n, np.where(np.arange(min(m, n)) < rank, 1 / np.arange(1, min(m, n) + 1), 0))
    b = np.random.default_rng(2).standard_normal(m)
    x = np.linalg.lstsq(A, b)[0]
    found = solved(csv(np.column_stack([A, b])))
    files = {
        name: read_matrix(build()).values
        for name, build in STUDY.files(found, SolveOptions(), rank).items()
    }
    assert_allclose(files["x.csv"][:, 0], x, atol=1e-12)
    assert_allclose(files["pinv.csv"], np.linalg.pinv(A, rcond=1e-12), atol=1e-12)
    assert_allclose(files["fit.csv"], np.column_stack([b, A @ x, b - A @ x]), atol=1e-12)
    null = files.get("null_space.csv", np.zeros((n, 0)))
    assert_allclose(null @ null.T, np.eye(n) - np.linalg.pinv(A, rcond=1e-12) @ A, atol=1e-12)


@pytest.mark.parametrize(
    ("text", "count", "x"),
    [
        ("[2 1 1; 1 3 1]", "one", ["2/5", "1/5"]),
        ("[1 0 1; 0 1 2; 1 1 3]", "one", ["1", "2"]),
        ("[1 0 6; 1 1 0; 1 2 0]", "none", ["5", "-3"]),
        ("[1 2 1]", "many", ["1/5", "2/5"]),
        ("[1 1 1; 1 1 2]", "none", ["3/4", "3/4"]),
        ("[0 0 0]", "many", ["0", "0"]),
    ],
)
def test_one_solution_none_or_many(text, count, x):
    found = solved(text)
    record = STUDY.record(found, SolveOptions(), found.ranks.most)
    assert (record["solutions"], record["exact_x"]) == (count, x)
    rounded = solved(f"pi * {text}").solution
    assert replace(rounded, exact=None).count == count


@pytest.mark.parametrize("scale", [1, np.pi])
def test_a_degree_five_polynomial_comes_back(scale):
    """Wampler1 of NIST's reference data sets. Scaled by π, it is solved in floating point."""
    powers = np.vander(np.arange(21), 6, increasing=True)
    table = np.column_stack([powers[:, 1:], scale * powers.sum(axis=1)])
    found = solved("x,x2,x3,x4,x5,y\n" + csv(table), intercept=True)
    assert_allclose(x_of(found) / scale, np.ones(6), rtol=1e-7)
    assert (found.solution.count, found.doubts(6)) == ("one", [])


@pytest.mark.parametrize(("name", "start", "is_variable"), [("year", 2000, 1), ("id", 1, 0)])
def test_a_first_column_is_a_variable_unless_it_names_the_rows(name, start, is_variable):
    rows = "".join(f"{start + i},{i * i % 7 + 0.5},{i + 0.25}\n" for i in range(12))
    labels = solved(f"{name},a,y\n{rows}").solution.system.col_labels
    assert labels == [name] * is_variable + ["a"]


def test_b_by_name_typed_or_from_a_file():
    table = "name,y,a\np,2,1\nq,6,3"
    assert x_of(solved(table, b="y")) == [2]
    assert_allclose(x_of(solved("[1 0; 0 2]", b_typed="1/2; √4")), [0.5, 1])
    assert_allclose(x_of(solved("name,a,c\np,1,0\nq,0,2", "name,y\nq,8\np,3")), [3, 4])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("[1 2; 3 4]", {"b_typed": "1 2 3"}, "b has 3 values, but it needs 2"),
        ("[1 2; 3 4]", {"b_file": "b\n1"}, "b has 1 value, but it needs 2"),
        ("[1 2; 3 4]", {"b_typed": "1 2; 3 4"}, "one column or one row"),
        ("[1 2; 3 4]", {"b_typed": "1 sqr(2)"}, "b cannot be read.*row 1, column 2"),
        ("[1; 2; 3]", {"b_typed": "1,,3"}, "b is blank in these rows: “2”"),
        ("n,a,y\np,1,2\nq,2,\nr,3,1", {}, "b is blank in these rows: “q”"),
        ("n,a,y\np,1,2\nq,,3\nr,3,1", {}, "A has blank cells in these rows: “q”"),
        ("[1 2; 3 4]", {"b": "z"}, "no column “z”"),
        ("[1; 2]", {}, "one column"),
        ("n,a,y,sex\np,1,2,f\nq,2,1,m", {"b": "sex"}, "“sex” is not among the numbers"),
        ("n,a,y\np,1,2\np,2,\nr,3,1", {}, r"these rows: “p \(2\)”"),
        ("[1e-300 1e300]", {}, "largest float"),
    ],
)
def test_a_bad_b_gets_a_clear_message(text, options, message):
    with pytest.raises(InputError, match=message):
        solved(text, **options)


@pytest.mark.parametrize(("start", "step"), [(1.7e9, 60), (1.7e12, 1e3), (1.7e18, 3.6e12)])
def test_a_line_on_unix_time_keeps_its_rank_and_slope(start, step):
    steps = np.arange(50.0)
    y = 3 + 0.02 * steps + np.sin(steps)
    found = solved("t,y\n" + csv(np.column_stack([start + step * steps, y])), intercept=True)
    slope, level = np.polyfit(steps, y, 1)
    assert_allclose(x_of(found), [level - slope * start / step, slope / step], rtol=1e-7)
    assert (found.ranks.most, found.doubts(2)) == (2, [])


def test_a_wide_system_keeps_its_small_column():
    found = solved("[1e20 2e20 0 5e20; 0 0 1e-3 7]")
    assert_allclose(x_of(found), [1, 2, 7000])


def test_a_rank_that_is_still_lost_to_the_columns_sizes_is_doubted():
    seconds = 1.7e9 + np.arange(50) / 3
    columns = np.column_stack([seconds, seconds, np.sin(seconds)])
    assert (
        "rounding hides part of A" in solved("s,t,y\n" + csv(columns), intercept=True).doubts(1)[0]
    )


def test_an_ordinary_regression_in_mixed_units_raises_no_doubt():
    rng = np.random.default_rng(0)
    rain, people = rng.uniform(1990, 2010, 120), rng.uniform(1e7, 9e8, 120)
    life = 0.2 * rain - 330 + rng.standard_normal(120)
    rows = [f"c{i},{rain[i]},{people[i]:.0f},{life[i]}" for i in range(120)]
    found = solved("\n".join(["country,rain,people,life", *rows]), intercept=True)
    assert found.solution.problem.factors.condition > 1e10
    assert STUDY.record(found, SolveOptions(), 3)["doubts"] == []


def test_only_truncation_recovers_the_blurred_signal():
    found = example("blurred")
    k = found.solution.problem.suggested_k
    assert EXAMPLES["blurred"].defaults == {"k": str(k)}
    assert np.abs(found.solution.fit(k).x - blurred_signal()).max() < 0.1
    assert np.abs(x_of(found)).max() > 1000


def test_the_charts_that_choose_k():
    solution = example("blurred").solution
    A, b = solution.system.A, solution.system.b
    U, s, _ = np.linalg.svd(A)
    sigma, coordinates = picard_plot(solution.problem).data
    assert_allclose(sigma.y, s, atol=1e-14)
    assert_allclose(coordinates.y, np.abs(U.T @ b), atol=1e-7)
    curve, _, chosen = l_curve(solution.problem, 20).data
    x = np.linalg.lstsq(A, b, rcond=(s[19] + s[20]) / 2 / s[0])[0]
    expected = [np.linalg.norm(b - A @ x), np.linalg.norm(x)]
    assert_allclose([(curve.x[19], curve.y[19]), (chosen.x[0], chosen.y[0])], [expected] * 2)


def test_the_line_is_drawn_through_its_points():
    solution = example("line").solution
    fit, t, y = solution.fit(2), np.arange(6), [1, 3, 2, 5, 6, 8]
    both, residuals = fit_charts(solution.system, fit.fitted, fit.residuals)
    line = np.polyval(np.polyfit(t, y, 1), t)
    assert_allclose([both.data[0].x, both.data[0].y, both.data[1].y], [t, line, y])
    assert_allclose(residuals.data[0].y, y - line)


def test_the_sentences_hold_the_right_numbers():
    solution, t, y = example("line").solution, np.arange(6), [1, 3, 2, 5, 6, 8]
    x, [squares], *_ = np.polyfit(t, y, 1, full=True)
    condition = np.linalg.cond(np.vander(t, 2))
    assert solution.facts() == f"A is 6×2, with rank 2 and condition number {condition:.3g}."
    assert solution.fit_sentence(solution.fit(2)) == (
        f"‖x‖ = {np.linalg.norm(x):.4g}, and the residual ‖b − Ax‖ = {squares**0.5:.4g}. "
        f"The fit explains {np.corrcoef(t, y)[0, 1] ** 2:.1%} of the variance of b (R²)."
    )
    solution = example("blurred").solution
    A, b = solution.system.A, solution.system.b
    s = np.linalg.svd(A, compute_uv=False)
    kept, full = (np.linalg.norm(np.linalg.lstsq(A, b, cut)[0]) for cut in (s[12] * 0.99, None))
    assert f"from {kept:.3g} to {full:.0f} at k = 60" in solution.advice()
    assert solution.fit_sentence(solution.fit(13)).startswith("k = 13 leaves out 47 components.")


def test_a_table_fitted_without_an_intercept_says_so():
    for text, is_said in ("t,y\n3,5\n1,4\n7,5", True), ("[3 5; 1 4; 7 5]", False):
        solution = solved(text).solution
        assert ("no intercept" in solution.fit_sentence(solution.fit(1))) == is_said


def test_many_named_rows_are_drawn_against_their_fit():
    table = np.random.default_rng(0).standard_normal((30, 3))
    rows = "".join(f"r{i},{a},{c},{y}\n" for i, (a, c, y) in enumerate(table))
    solution = solved("name,a,c,y\n" + rows).solution
    fit = solution.fit(2)
    points = fit_charts(solution.system, fit.fitted, fit.residuals)[0].data[1]
    fitted = table[:, :2] @ np.linalg.lstsq(table[:, :2], table[:, 2])[0]
    order = np.argsort(fitted)
    assert_allclose([points.x, points.y], [fitted[order], table[order, 2]])
    assert list(points.text) == [f"r{i}" for i in order]


def test_the_command(tmp_path, capsys):
    table, b = tmp_path / "A.csv", tmp_path / "b.csv"
    table.write_text("name,height,t\np,6,0\nq,0,1\nr,0,2")
    b.write_text("6\n1\n2")
    assert main(["solve", str(table), "--b", "height", "--intercept", "--out", str(tmp_path)]) == 0
    assert "“t” = -3" in capsys.readouterr().out
    x = read_matrix(tmp_path / "x.csv")
    assert (x.row_labels, x.values.tolist()) == (["intercept", "t"], [[5], [-3]])
    assert main(["solve", str(table), "--b-file", str(b), "-k", "1", "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (record["shape"], record["x"]) == ([3, 2], pytest.approx([1, 0]))
