import base64
import gzip
import subprocess
import sys
import zlib
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image

from svdcore import InputError
from svdlab import index_documents, read_matrix
from svdlab.readers.logs.read import read_log
from tests.samples import mat, npy, npz, ods, picture, rezipped, saved, xls, xlsx

# Imports once. Then it reads each file that it is told of in a fork with 200 MB to spare.
CAPPED = """
import os, pathlib, resource, sys, traceback
import pyarrow.compute, pyarrow.parquet, scipy.io
from svdcore import InputError
from svdlab import read_matrix, sharing
from svdlab.readers.images import read_image

readers = {"saved": sharing.from_file, "png": read_image}
readers["text in saved"] = sharing.from_file
readers["link"] = lambda data: sharing.from_link(data.decode())

def read(path):
    if path.name == "gzip":  # a stream of gzip states no size, so it is read up to the limit
        os.environ["SVDLAB_MAX_UNPACKED_MB"] = "50"
    used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + 200 * 2**20,) * 2)
    try:
        readers.get(path.name, read_matrix)(path.read_bytes())
    except InputError as error:
        print(repr(str(error)), end="", flush=True)
    except BaseException:
        traceback.print_exc()

for line in sys.stdin:
    if os.fork() == 0:
        read(pathlib.Path(line.rstrip()))
        os._exit(0)
    os.wait()
    print(flush=True)
"""


@pytest.fixture(scope="module")
def refusal_of():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", CAPPED], **pipes) as reader:

        def ask(path):
            print(path, file=reader.stdin, flush=True)
            return reader.stdout.readline()

        yield ask


def inflating(megabytes):
    packer = zlib.compressobj(1)
    return b"".join(packer.compress(bytes(2**20)) for _ in range(megabytes)) + packer.flush()


def one_string_in_every_row(kind):
    text = "word " * 6400
    if kind == "parquet":
        labels = pd.Categorical.from_codes([0] * 20_000, [text])
        table = pa.table({"label": labels, "x": range(20_000)})
        return saved(lambda out: pq.write_table(table, out, store_schema=False))
    if kind == "ods":
        repeat = b'<table:table-row table:number-rows-repeated="20000"'
        data = ods(pd.DataFrame([[1.5]], [text]))
        return rezipped(data, lambda xml: xml.replace(b"<table:table-row", repeat))
    rows = b'<row><c t="s"><v>0</v></c><c><v>1</v></c></row>' * 20_000
    strings = ("xl/sharedStrings.xml", f"<sst><si><t>{text}</t></si></sst>")
    data = rezipped(xlsx(s=[[1]]), lambda xml: xml.replace(b"</sheetData>", rows + b"</sheetData>"))
    return rezipped(data, added=[strings])


def saved_with_text_columns(rows=2_000_000):
    column = b"[%s]" % b",".join([b'"ab"'] * rows)
    groups = b",".join(b'"%d":%s' % (number, column) for number in range(11))
    header = b'{"name":"","shape":[%d,1],"rows":null,"columns":null,"settings":{},"groups":{%s}}\n'
    return b"SVDLAB 1\n" + zlib.compress(header % (rows, groups) + bytes(8 * rows), 1)


HUGE = {
    "mtx": lambda: b"%%MatrixMarket matrix coordinate real general\n90000 90000 1\n1 1 1\n",
    "npy": lambda: npy(np.ones((1, 1))).replace(b"(1, 1), }        ", b"(90000, 90000), }"),
    "xlsx": lambda: xlsx("XFD1048576", s=[[1, 2]]),
    "ods": lambda: rezipped(
        ods(pd.DataFrame([[1.5]])),
        lambda xml: xml.replace(
            b"<table:table-row", b'<table:table-row table:number-rows-repeated="500000"'
        ).replace(
            b'<table:table-cell office:value-type="float"',
            b'<table:table-cell table:number-columns-repeated="8000" office:value-type="float"',
        ),
    ),
    "csv": lambda: b"1," * 50_000 + b"\n" + (b"1," * 50_000 + b"\n") * 2 + b"x\n" * 50_000,
    "link": lambda: b"1." + base64.urlsafe_b64encode(inflating(300)).rstrip(b"="),
    "saved": lambda: b"SVDLAB 1\n" + inflating(450),
    "text in saved": saved_with_text_columns,
    "gzip": lambda: gzip.compress(b"1," * 2**19, 1) * 450,
    "npz": lambda: npz(X=np.zeros((6000, 6000), bool)),
    "mat": lambda: mat(X=np.zeros((6000, 6000), bool)),
    "xls": lambda: xls("word " * 6400, 20_000),
    **{
        f"text in {kind}": partial(one_string_in_every_row, kind)
        for kind in ("xlsx", "ods", "parquet")
    },
    "png": lambda: picture(Image.new("1", (12_000, 12_000))),
}


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory through Linux's /proc")
@pytest.mark.parametrize("kind", HUGE)
def test_the_refusal_comes_before_the_allocation(refusal_of, tmp_path, kind):
    (tmp_path / kind).write_bytes(HUGE[kind]())
    assert "limit" in refusal_of(tmp_path / kind)


@pytest.mark.parametrize(
    ("variable", "job"),
    [
        ("SVDLAB_MAX_CELLS", lambda: read_matrix(b"5,2\n3,4")),
        ("SVDLAB_MAX_SIDE", lambda: read_matrix(b"1\n" * 9)),
        ("SVDLAB_MAX_UPLOAD_MB", lambda: read_matrix(b"1," * 2**20)),
        (
            "SVDLAB_MAX_UNPACKED_MB",
            lambda: read_matrix(rezipped(xlsx(s=[[1]]), lambda xml: xml + b" " * 2**20)),
        ),
        ("SVDLAB_MAX_RATINGS", lambda: read_log(b"a,x,1\na,y,2")),
        ("SVDLAB_MAX_DOCUMENTS", lambda: index_documents(["one", "two"])),
        ("SVDLAB_MAX_CHARACTERS", lambda: index_documents(["one", "two"])),
    ],
)
def test_each_limit_is_set_by_its_variable(monkeypatch, variable, job):
    monkeypatch.setenv(variable, "1")
    with pytest.raises(InputError, match=variable):
        job()
