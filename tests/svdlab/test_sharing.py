import base64
import zlib
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.sparse import csr_array

from svdcore import InputError
from svdlab import Matrix, sharing
from svdlab.files import File
from svdlab.matrix import unlabelled

DATA = Path(__file__).parents[1] / "data"
MATRIX = Matrix(
    np.array([[1.5, np.nan], [-0.1, 1e300], [3, 4]]),
    ["東京", "=1+1", "c"],
    ["x", "x"],
    groups={"kind": ["a", "b", "a"]},
)
SAVED = sharing.Saved(MATRIX, "例.csv", {"k": "1", "prep": "center", "missing": "mean"})
COUNTS = [[0, 2.5, 0], [0, 0, 0], [7, 0, -1], [0, 0, 4]]
SPARSE = sharing.Saved(
    Matrix(csr_array(COUNTS), list("abcd"), ["遺伝子", "y", "z"], groups={"dex": list("tutu")}),
    "counts.mtx",
    {"k": "2", "leave_out": '["z"]', "transform": "log", "colour": "dex"},
    {"annotations": File("試料.csv", b"id,batch\na,1\nb,2\n")},
)


@pytest.mark.parametrize(
    "open_it",
    [
        lambda: sharing.from_file(sharing.to_file(SAVED)),
        lambda: sharing.from_link(sharing.to_link(SAVED)),
        # Frozen: these stand for what users hold, and are never regenerated.
        lambda: sharing.from_file((DATA / "version-1.svdlab").read_bytes()),
        lambda: sharing.from_link((DATA / "version-1.link").read_text().strip()),
    ],
)
def test_everything_comes_back(open_it):
    found = open_it()
    assert_array_equal(found.matrix.values, MATRIX.values)
    for part in "row_labels", "col_labels", "groups":
        assert getattr(found.matrix, part) == getattr(MATRIX, part)
    assert (found.name, found.settings) == (SAVED.name, SAVED.settings)


@pytest.mark.parametrize(
    "open_it",
    [
        lambda: sharing.from_file(sharing.to_file(SPARSE)),
        lambda: sharing.from_file((DATA / "version-2.svdlab").read_bytes()),
        lambda: sharing.from_link((DATA / "version-2.link").read_text().strip()),
    ],
)
def test_a_sparse_matrix_and_its_attachments_come_back(open_it):
    found = open_it()
    assert_array_equal(found.matrix.values.toarray(), COUNTS)
    for part in "row_labels", "col_labels", "groups":
        assert getattr(found.matrix, part) == getattr(SPARSE.matrix, part)
    assert (found.name, found.settings) == (SPARSE.name, SPARSE.settings)
    (sheet,) = found.attachments.values()
    assert (sheet.name, sheet.read()) == ("試料.csv", b"id,batch\na,1\nb,2\n")


def test_every_cut_and_edit_is_noticed():
    link, data = sharing.to_link(SAVED), sharing.to_file(SAVED)
    for end in range(len(link) - 1):
        with pytest.raises(InputError, match="cut off"):
            sharing.from_link(link[:end])
    for place in range(len(data)):
        with pytest.raises(InputError, match="edited"):
            sharing.from_file(data[:place] + bytes([data[place] ^ 0x41]) + data[place + 1 :])


@pytest.mark.parametrize(
    "content",
    [
        b"[]",
        b"[" * 9999,
        b'{"shape":[1,1]}',
        b'{"shape":[1,1],"rows":[7],"columns":null,"name":"","groups":{},"settings":{}}',
    ],
)
def test_well_packed_nonsense_is_refused(content):
    with pytest.raises(InputError, match="edited"):
        sharing.from_link(
            "1."
            + base64.urlsafe_b64encode(zlib.compress(content + b"\n" + bytes(8)))
            .decode()
            .rstrip("=")
        )


def test_a_newer_version_says_so():
    with pytest.raises(InputError, match="version 4"):
        sharing.from_link("4.abcd")
    with pytest.raises(InputError, match="version 4"):
        sharing.from_file(b"SVDLAB 4\n")


def test_a_large_matrix_gets_no_link():
    assert (
        sharing.to_link(sharing.Saved(unlabelled(np.random.default_rng(0).random((40, 40)))))
        is None
    )


def test_a_package_comes_back_and_opens_only_as_its_own_kind():
    part = {"part": File("部.bin", b"\n\x00")}
    file = sharing.package_to_file(sharing.Package("log", "a", {"k": "2"}, {"x": ["語", 1]}, part))
    found = sharing.package_from_file(file, "log")
    assert (found.name, found.settings, found.content) == ("a", {"k": "2"}, {"x": ["語", 1]})
    assert found.attachments["part"].read() == b"\n\x00"
    with pytest.raises(InputError, match="on the Recommender page"):
        sharing.from_file(file)
    with pytest.raises(InputError, match="on the PCA page"):
        sharing.package_from_file(sharing.to_file(SAVED), "documents")
