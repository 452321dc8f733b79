import base64
import io
import subprocess
import sys
import zipfile
import zlib

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from svdcore import InputError
from svdlab import index_documents, read_matrix
from svdlab.readers.ratings import read_ratings
from tests.samples import npy, ods, picture, saved, xlsx

CAPPED = """
import resource, sys
import scipy.io
from svdcore import InputError
from svdlab import read_matrix, sharing
from svdlab.readers.images import read_image

used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 200 * 2**20,) * 2)
readers = {"saved": sharing.from_file, "png": read_image}
readers["link"] = lambda data: sharing.from_link(data.decode())
try:
    readers.get(sys.argv[1], read_matrix)(sys.stdin.buffer.read())
except InputError as error:
    print(error)
"""


def inflating(megabytes):
    packer = zlib.compressobj(1)
    return b"".join(packer.compress(bytes(2**20)) for _ in range(megabytes)) + packer.flush()


def rezipped(data, change):
    def write(out):
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(out, "w") as new:
            for name in old.namelist():
                new.writestr(name, change(old.read(name)))

    return saved(write)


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
    "png": lambda: picture(Image.new("1", (12_000, 12_000))),
}


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory through Linux's /proc")
@pytest.mark.parametrize("kind", HUGE)
def test_the_refusal_comes_before_the_allocation(kind):
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, kind], input=HUGE[kind](), capture_output=True
    )
    assert b"limit" in done.stdout, done.stderr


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
        ("SVDLAB_MAX_RATINGS", lambda: read_ratings(b"a,x,1\na,y,2")),
        ("SVDLAB_MAX_DOCUMENTS", lambda: index_documents(["one", "two"])),
        ("SVDLAB_MAX_CHARACTERS", lambda: index_documents(["one", "two"])),
    ],
)
def test_each_limit_is_set_by_its_variable(monkeypatch, variable, job):
    monkeypatch.setenv(variable, "1")
    with pytest.raises(InputError, match=variable):
        job()
