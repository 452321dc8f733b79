import gzip

import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from numpy.testing import assert_array_equal

from svdcore import InputError
from svdlab import read_matrix
from svdlab.readers.matrices import read_as_stored
from svdlab.readers.names import with_column_names, with_row_names
from tests.samples import mat, npz, saved

RNG = np.random.default_rng(0)
ROWS, COLUMNS = np.divmod(np.unique([0, 1_199_999, *RNG.integers(1_200_000, size=3000)]), 1000)
ENTRIES = pd.DataFrame({"row": ROWS, "col": COLUMNS, "value": RNG.integers(1, 99, len(ROWS)) / 4})
FROM_ONE = ENTRIES + np.array([1, 1, 0])
X = scipy.sparse.csr_array((ENTRIES.value, (ROWS, COLUMNS)))


def scipy_npz(matrix):
    return saved(lambda out: scipy.sparse.save_npz(out, matrix))


FILES = {
    "mtx": lambda: saved(lambda out: scipy.io.mmwrite(out, X)),
    "mtx.gz": lambda: gzip.compress(FILES["mtx"]()),
    "csr": lambda: scipy_npz(X),
    "csc": lambda: scipy_npz(X.tocsc().astype(np.float32)),
    "coo": lambda: scipy_npz(X.tocoo()),
    "bsr": lambda: scipy_npz(X.tobsr((2, 2))),
    "parts": lambda: npz(data=X.data, indices=X.indices, indptr=X.indptr, shape=X.shape),
    "mat": lambda: mat(X=X),
    "SuiteSparse": lambda: mat(Problem={"name": "HB/x", "A": X, "id": 7, "b": np.ones((1200, 1))}),
}
LISTS = {
    "from 0": lambda: ENTRIES.to_csv(index=False).encode(),
    "reordered": lambda: FROM_ONE.iloc[:, ::-1].to_parquet(),
    "commented": lambda: (
        b"# counts\n" + FROM_ONE.to_csv(sep=";", decimal=",", index=False).encode()
    ),
    "i j x": lambda: FROM_ONE.to_csv(sep=" ", header=list("ijx"), index=False).encode(),
}


@pytest.mark.parametrize("kind", FILES | LISTS)
def test_a_sparse_matrix_stays_sparse_past_the_limit_on_cells(kind, monkeypatch):
    monkeypatch.setenv("SVDLAB_MAX_CELLS", "100000")
    monkeypatch.setenv("SVDLAB_MAX_SIDE", "1200")
    data = (FILES | LISTS)[kind]()
    matrix = read_as_stored(data)
    assert (matrix.values.format, matrix.values.dtype, matrix.doubts) == ("csr", np.float64, [])
    assert_array_equal(matrix.values.toarray(), X.toarray())
    assert (matrix.row_labels[-1], matrix.col_labels[-1]) == ("1200", "1000")
    monkeypatch.setenv("SVDLAB_MAX_ENTRIES", "2000")
    with pytest.raises(InputError, match="SVDLAB_MAX_ENTRIES"):
        read_as_stored(data)


@pytest.mark.parametrize("kind", FILES)
def test_read_matrix_is_dense(kind):
    values = read_matrix(FILES[kind]()).values
    assert isinstance(values, np.ndarray)
    assert_array_equal(values, X.toarray())


def test_a_list_without_a_header_is_a_doubt_and_the_layout_settles_it():
    data = FROM_ONE.to_csv(sep="\t", header=False, index=False).encode()
    assert_array_equal(read_as_stored(data).values.toarray(), X.toarray())
    assert "layout" in read_as_stored(data).doubts[0]
    assert not read_as_stored(data, "list").doubts
    for table in read_as_stored(data, "table"), read_matrix(data):
        assert_array_equal(table.values, FROM_ONE)
    assert read_as_stored(
        f"1300 1000 {len(ROWS)}\n".encode() + data.replace(b"\t", b" ")
    ).values.shape == (1300, 1000)


def test_three_columns_of_measurements_are_a_table():
    for values in RNG.integers(0, 30, (500, 3)), np.arange(1, 10).reshape(3, 3):
        data = saved(lambda out, values=values: np.savetxt(out, values, "%d"))
        assert_array_equal(read_as_stored(data).values, values)


def test_a_small_list_is_dense_and_its_repeats_are_added():
    matrix = read_as_stored(b"row,col,value\n1,1,5\n2,3,7\n1,1,1")
    assert matrix.values.tolist() == [[6, 0, 0], [0, 0, 7]]
    assert "1 line repeats" in matrix.doubts[0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"1,1,5\n2,3,7\n2,2,x", "row 2 and column 2"),
        (b"1,1,5\n2,3,7\n2,2,1,5", "Line 3 has 4 cells"),
        (b"a,x,5\nb,y,7", "pivot"),
        (b"1,1\n2,3", "3 columns"),
        (b"1,1,5\n2,99999999999,7", "limit"),
        (scipy_npz(X * np.nan), "Row 1, column 1 is missing"),
        (scipy_npz(X * np.inf), "Row 1, column 1 is infinite"),
        (npz(data=[1], indices=[9], indptr=[0, 1], shape=[1, 2]), "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, message, monkeypatch):
    monkeypatch.setenv("SVDLAB_MAX_CELLS", "100000")
    with pytest.raises(InputError, match=message):
        read_as_stored(data, "list")


@pytest.mark.parametrize(
    "data",
    [
        b"TP 53\nMYC\nA B",
        b"gene\nTP 53\nMYC\nA B\n",
        gzip.compress(b"E1\tTP 53\tGene Expression\nE2\tMYC\tGene Expression\nE3\tA B\tAntibody"),
        b'"","x"\n"1","TP 53"\n"2","MYC"\n"3","A B"',
        b"name,batch\nTP 53,one\nMYC,one\nA B,two",
    ],
    ids=range(5),
)
def test_names_in_files_of_their_own(data):
    names, square = ["TP 53", "MYC", "A B"], read_matrix(b"5 0 1\n0 7 0\n2 0 4")
    assert with_row_names(square, data).row_labels == names
    matrix = with_column_names(square, data)
    assert matrix.col_labels == matrix._reading.columns == names
    with pytest.raises(InputError, match="1,200×1,000"):
        with_row_names(read_as_stored(scipy_npz(X)), data)


def test_a_few_very_long_lines_of_whole_numbers_are_a_table():
    A = np.arange(36_000).reshape(3, -1) * 7919 % 101
    text = "\n".join(",".join(map(str, row)) for row in A)
    assert_array_equal(read_as_stored(text.encode()).values, A)
