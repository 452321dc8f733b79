"""How the time of each page, with every tab, grows with ten times the rows or the columns.

`python -m benchmarks.growth pca solve` times those pages only.
"""

import io
import logging
import sys
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
from PIL import Image
from streamlit.testing.v1 import AppTest

from benchmarks.driver import ROOT
from benchmarks.measure import report, zipf_counts
from svdlab.files import File
from svdlab.studies import STUDIES
from svdlab.ui.runtime.workspace import Source

LINEAR = 20  # times as long for ten times the data, allowing for caches; quadratic work gives 100
Shape = tuple[int, int]


def table(m: int, n: int) -> File:
    rng = np.random.default_rng(0)
    values = rng.standard_normal((m, 3)) @ rng.standard_normal((3, n)) + rng.standard_normal((m, n))
    text = io.StringIO()
    np.savetxt(text, values, "%.4f", ",")
    lines = [f"Customer {at},{line}" for at, line in enumerate(text.getvalue().split())]
    header = ",".join(["name", *(f"Question {at}" for at in range(n))])
    return File("table.csv", "\n".join([header, *lines]).encode())


def orders(users: int, items: int) -> File:
    user, item = zipf_counts(users, items, 20).nonzero()
    log = pd.DataFrame({"user": user, "item": item})
    return File("orders.csv", log.to_csv(index=False).encode())


def documents(count: int, words: int) -> File:
    letters = np.random.default_rng(0).choice(list("bdkmpraiou"), (20_000, 7))
    vocabulary = np.array(["".join(word) for word in letters])
    counts = zipf_counts(count, len(vocabulary), words)
    lines = (" ".join(vocabulary[row]) for row in np.split(counts.indices, counts.indptr[1:-1]))
    return File("documents.txt", "\n".join(lines).encode())


def picture(height: int, width: int) -> File:
    out = io.BytesIO()
    Image.open(ROOT / "svdlab/examples/data/chelsea.png").resize((width, height)).save(out, "JPEG")
    return File("photo.jpg", out.getvalue())


# For each page: its kind of file, the size whose rows grow, and the size whose columns do.
CASES: dict[str, tuple[Callable[[int, int], File], Shape, Shape]] = {
    "decompose": (table, (20_000, 20), (20, 20_000)),
    "derivation": (table, (20_000, 20), (20, 20_000)),
    "solve": (table, (20_000, 20), (20, 20_000)),
    "pca": (table, (20_000, 20), (20, 20_000)),
    "recommend": (orders, (2000, 1000), (2000, 1000)),
    "topics": (documents, (1000, 40), (1000, 40)),
    "image": (picture, (480, 640), (480, 640)),
}


def seconds_for(page: str, file: File) -> float:
    """From the upload until every tab has been drawn, on the server."""
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=600)
    app.switch_page(STUDIES[page].script).run()
    (workspace,) = app.session_state["visit"].workspaces.values()
    workspace.offer(Source(files=(file,)))
    start = time.perf_counter()
    app.run()
    for label in [tab.label for tab in app.tabs[1:]]:
        app.session_state[f"tab.{workspace.inputs.id}.en"] = label
        if app.run().error:
            break
    if problems := [*app.error, *app.exception]:
        raise RuntimeError(f"{page}: {problems[0].value}")
    return time.perf_counter() - start


def growth(page: str, make: Callable[[int, int], File], usual: Shape, tenfold: Shape) -> None:
    before, after = (seconds_for(page, make(*shape)) for shape in (usual, tenfold))
    work = "{} page, {:,}×{:,} → {:,}×{:,}".format(STUDIES[page].title, *usual, *tenfold)
    result = f"{before:.1f} s → {after:.1f} s"
    report(work, result, f"≤ {LINEAR}× the time", after <= LINEAR * before)


def main() -> None:
    logging.disable(logging.WARNING)  # Streamlit's, about running without a server
    for page in sys.argv[1:] or CASES:
        make, tall, wide = CASES[page]
        growth(page, make, tall, (10 * tall[0], tall[1]))
        growth(page, make, wide, (wide[0], 10 * wide[1]))


if __name__ == "__main__":
    main()
