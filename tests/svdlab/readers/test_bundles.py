import pytest

from svdcore import InputError
from svdlab.files import File
from svdlab.shaping.options import ShapingOptions
from svdlab.shaping.pipeline import shape
from svdlab.studies.matrices import MATRICES

BANNER = b"%%MatrixMarket matrix coordinate real general\n"
WIDE, SQUARE = (File("m.mtx", BANNER + size + b" 1\n1 2 5") for size in (b"2 3", b"2 2"))


def labels(*files):
    matrix = MATRICES.read(files, {}).content
    return matrix.row_labels, matrix.col_labels


def test_names_go_to_the_side_they_fit_in_any_order():
    three, two = File("a.txt", b"x\ny\nz" + b"z" * 99), File("b.txt", b"p\nq")
    assert labels(three, WIDE, two) == (["p", "q"], ["x", "y", "z" * 100])


def test_the_files_own_names_decide_for_a_square_matrix():
    files = File("barcodes.tsv", b"x\ny"), File("genes.tsv", b"p\nq"), SQUARE
    assert labels(*files) == (["p", "q"], ["x", "y"])


def test_a_file_that_fits_no_side_is_named():
    with pytest.raises(InputError, match=r"names: “b\.txt”.*2×3"):
        labels(WIDE, File("b.txt", b"a\nb\nc\nd\ne\nf"))


COUNTS = File(
    "counts.csv", b"gene,s1,s2,s3\n" + b"".join(b"g%d,%d,2,5\n" % (i, i) for i in range(9))
)


def test_a_sample_sheet_in_another_order_is_joined_by_label():
    data = MATRICES.read([File("sheet.csv", b"sample,dose\ns3,high\ns1,low\ns2,mid"), COUNTS], {})
    table = shape(data.content, ShapingOptions(transpose=True), data.attachments)
    assert table.row_labels == ["s1", "s2", "s3"]
    assert table.groups == {"dose": ["low", "mid", "high"]}


def test_a_second_file_never_replaces_names():
    with pytest.raises(InputError, match="names of its own, such as “s1”"):
        labels(COUNTS, File("other.txt", b"x\ny\nz"))
