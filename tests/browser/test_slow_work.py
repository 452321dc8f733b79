"""What the page does while the server is still at work, which a gate holds up for the test."""

import os
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.driver import ROOT, SLIDER, serve, settle, upload, visit
from svdlab import sharing
from tests.browser.actions import download, downloaded, hold_click, main_of
from tests.samples import npy

RNG = np.random.default_rng(0)
# Streamlit, but where GATES holds a pipe with a step's name, the step waits for a word from it.
GATED_STREAMLIT = """
import os, pathlib, streamlit.web.cli
from svdlab.studies import matrices

def put_behind_gate(name):
    step, gate = getattr(matrices, name), pathlib.Path(os.environ["GATES"], name)

    def gated(*arguments):
        if gate.exists():
            gate.read_text()
            gate.unlink()
        return step(*arguments)

    setattr(matrices, name, gated)

put_behind_gate("find_factors")
put_behind_gate("with_advice")
streamlit.web.cli.main(prog_name="streamlit")
"""


@pytest.fixture(scope="module")
def gates(tmp_path_factory):
    return tmp_path_factory.mktemp("gates")


@pytest.fixture(scope="module")
def gated_server(gates):
    command = (sys.executable, "-c", GATED_STREAMLIT, "run", str(ROOT / "app.py"))
    with serve(command, env={"GATES": str(gates)}) as running:
        yield running
        assert "Traceback" not in running.log.read_text()


def test_an_option_chosen_during_factoring_applies_to_the_new_matrix(page, gated_server, gates):
    B = RNG.standard_normal((600, 600))
    visit(page, gated_server.url)
    os.mkfifo(gates / "find_factors")
    upload(page, "large.npy", npy(B))
    page.get_by_text("Factoring…").wait_for()
    hold_click(page, page.get_by_text("Standardise", exact=True))  # so we know when it is sent
    page.evaluate("deliver()")
    (gates / "find_factors").write_text("go")
    expect(main_of(page)).to_contain_text("large.npy")
    settle(page)
    assert (downloaded(page, "S.csv") ** 2).sum() == pytest.approx(599 * 600)
    # Larger than one piece of a download.
    page.get_by_text("Share", exact=True).click()
    assert (sharing.from_file(download(page, "Save the analysis")).matrix.values == B).all()


def test_the_picture_of_new_data_does_not_wait_for_the_advice(page, gated_server, gates):
    signal = RNG.standard_normal((60, 4)) @ RNG.standard_normal((4, 30))
    visit(page, gated_server.url)
    os.mkfifo(gates / "with_advice")
    upload(page, "four.npy", npy(signal + 0.01 * RNG.standard_normal(signal.shape)))
    titles = page.locator(".svd-panel figcaption")
    expect(titles.first).to_have_text("A, 60×30")
    expect(titles.nth(1)).to_have_text(f"Aₖ, rank {page.locator(SLIDER).input_value()}")
    page.get_by_text("Finding the suggested k…").wait_for()
    (gates / "with_advice").write_text("go")
    expect(titles.nth(1)).to_have_text("Aₖ, rank 4")
    settle(page)
    expect(page.get_by_text("Suggested k: 4.")).to_be_in_viewport(ratio=1)
