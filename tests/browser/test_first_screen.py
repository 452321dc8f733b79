"""The factors in the live view, and figures saved from the page."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from playwright.sync_api import expect

from benchmarks.driver import SLIDER, visit
from tests.browser.actions import (
    best_rank,
    canvas_pixels,
    drawn_shades,
    load,
    named_download,
    open_tab,
    set_rank,
)
from tests.samples import labelled_csv, npy

RNG = np.random.default_rng(0)
A = RNG.integers(-9, 10, (8, 6)).astype(float)
U, S, VT = np.linalg.svd(A, full_matrices=False)
CUSTOMERS = [f"東京の得意先 Customer of the shop {number:04}" for number in range(450, 458)]


def plot(page, name):
    return page.locator(f".svd-of-{name} .svd-plot")


def tip_numbers(page, name):
    text = plot(page, name).locator(".svd-tip").inner_text()
    return [float(value) for value in re.findall(r"(?m)^(?:A|Aₖ|Residual): (\S+)", text)]


def svg_texts(data):
    return [node.text for node in ElementTree.fromstring(data).iter() if node.text]


def test_all_five_fit_the_first_screen_below_a_summary_and_a_doubt(page, server):
    values = RNG.standard_normal((40, 30))
    values[:, 0], values[3, 4] = np.arange(40) % 3, np.nan
    columns = ["class", *(f"Answer to question {number}" for number in range(29))]
    visit(page, server.url)
    load(page, "survey.csv", labelled_csv(values, columns=columns))
    expect(page.get_by_role("alert").first).to_be_in_viewport()
    for name in "a", "ak", "u", "sigma", "vt":
        expect(page.locator(f".svd-of-{name}")).to_be_in_viewport(ratio=1)
    page.get_by_role("tabpanel").evaluate("x => x.scrollIntoView()")
    expect(page.locator(".svd-of-a")).not_to_be_in_viewport()
    expect(page.locator(SLIDER)).to_be_in_viewport(ratio=1)


def test_the_factors_dim_past_k_and_are_marked_together(page, server):
    visit(page, server.url)
    load(page, "test.csv", labelled_csv(A))
    for k in 4, 2:
        page.locator(SLIDER).fill(str(k))
        page.wait_for_selector(f'[data-rank="{k}"]')
        strength = np.where(np.arange(6) < k, 1, 0.2)
        for panel, vectors in (drawn_shades(page, 3).T, U.T), (drawn_shades(page, 4), VT):
            expected = np.minimum(abs(vectors) / abs(vectors[:k]).max(), 1) * strength[:, None]
            assert_allclose(abs(panel), expected, atol=0.01)
        heights = re.findall("v-([.0-9]+)", page.locator(".svd-kept-bars").get_attribute("d"))
        assert_allclose(np.array(heights, float) / float(heights[0]), S[:k] / S[0])

    error = np.linalg.norm(S[2:])
    expect(page.locator(".svd-figures dd")).to_have_text(
        [
            f"{100 * (S[:2] ** 2).sum() / (A**2).sum():.3g}%",
            f"{error:.4g} ({100 * error / np.linalg.norm(A):.3g}% of ‖A‖)",
            f"{S[2]:.4g}",
            "30 (against 48)",
        ]
    )

    plot(page, "sigma").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(plot(page, "sigma").locator(".svd-tip")).to_contain_text(f"σ₃ = {S[2]:.6g}")
    own, first = (100 * (part**2).sum() / (A**2).sum() for part in (S[2], S[:3]))
    expect(plot(page, "sigma")).to_contain_text(f"Its share: {own:.3g}% first 3: {first:.3g}%")
    for name, at, size in ("u", "x", "width"), ("sigma", "x", "width"), ("vt", "y", "height"):
        whole = plot(page, name).bounding_box()
        band = plot(page, name).locator(".svd-band").bounding_box()
        assert (band[at] - whole[at]) / whole[size] == pytest.approx(2 / 6, abs=0.01)


def test_a_pooled_tooltip_adds_up_and_follows_the_keyboard(page, server):
    large = RNG.standard_normal((672, 20))
    visit(page, server.url)
    load(page, "large.npy", npy(large))
    for name, pick in ("a", lambda x: x[:3, 0].mean()), ("residual", lambda x: x[1, 0]):
        set_rank(page, 4)
        plot(page, name).focus()
        plot(page, name).hover(position={"x": 1, "y": 0})
        page.locator(SLIDER).press("ArrowRight")
        page.wait_for_selector('[data-rank="5"]')
        expected = [pick(x) for x in (large, best_rank(large, 5), large - best_rank(large, 5))]
        assert_allclose(tip_numbers(page, name), expected, rtol=1e-5)


@pytest.mark.parametrize(
    ("link", "titles", "first"),
    [
        ("blocks&form=full", ["U, 7×7", "Σ, 7×5", "Vᵀ, 5×5"], "1"),
        ("planted&form=truncated&k=4", ["Uₖ, 60×4", "Σₖ, 4×4", "Vₖᵀ, 4×40"], "1"),
        ("planted&first=30&log=1", ["U, 60×40", "Σ, 40×40", "Vᵀ, 40×40"], "30"),
    ],
)
def test_a_link_chooses_the_form_and_the_first_component(page, server, link, titles, first):
    visit(page, f"{server.url}/?example={link}")
    assert page.locator(".svd-panel figcaption").all_inner_texts()[3:] == titles
    expect(page.locator(".svd-of-sigma .svd-columns span").first).to_have_text(first)


def test_labels_are_short_on_screen_and_full_in_saved_figures(page, server):
    visit(page, server.url)
    load(page, "shop.csv", labelled_csv(A, CUSTOMERS))
    set_rank(page, 2)
    ticks = page.locator(".svd-of-a .svd-rows span").all_inner_texts()
    assert [tick[-4:] for tick in ticks] == [label[-4:] for label in CUSTOMERS]
    open_tab(page, "Inspect cells")
    chart = page.get_by_role("tabpanel")
    for part, stem in (page.locator(".svd-live"), "svd-k2"), (chart, "cells-at-full-resolution"):
        files = {}
        for kind in "SVG", "PNG":
            with page.expect_download() as started:
                part.get_by_role("button", name=kind).click()
            files[started.value.suggested_filename] = started.value.path().read_bytes()
        assert {*CUSTOMERS, "row", "column"} <= set(svg_texts(files[f"{stem}.svg"]))
        assert np.std(Image.open(io.BytesIO(files[f"{stem}.png"])).convert("L")) > 10
    page.get_by_label("Save").first.select_option("Σ")
    name, data = named_download(page, "SVG")
    assert name == "S-k2.svg"
    assert {f"{S[0]:.6g}", "kept", "dropped", "component"} <= set(svg_texts(data))


def test_the_slider_offers_no_other_k_than_the_sentence(page, server):
    visit(page, f"{server.url}/?example=planted&k=9")
    page.get_by_role("button", name="Suggested: 3").click()
    expect(page.get_by_text("3 components keep")).to_contain_text("Suggested k: 3.")
    visit(page, f"{server.url}/?example=noise&k=9")
    expect(page.get_by_text("Suggested k: 0.")).to_be_in_viewport(ratio=1)
    expect(page.locator(".svd-rank button")).to_be_hidden()


def test_a_filled_cell_is_grey_and_says_so(page, server):
    table = np.outer(np.arange(1, 9.0), np.arange(1, 7.0))
    table[7, 4] = np.nan
    visit(page, server.url)
    load(page, "times.csv", labelled_csv(table))
    for panel in 0, 2:
        pixels = canvas_pixels(page, panel)
        is_grey = (np.ptp(pixels[..., :3], axis=2) == 0) & (pixels[..., 3] > 0)
        assert np.argwhere(is_grey).tolist() == [[7, 4]]
    for key in ["ArrowDown"] * 7 + ["ArrowRight"] * 4:
        plot(page, "a").press(key)
    expect(plot(page, "a").locator(".svd-tip")).to_contain_text("A: 40 (filled)")
