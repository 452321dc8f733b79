import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from benchmarks.driver import settle, upload, visit
from svdlab import read_matrix
from tests.browser.actions import best_rank, load, named_download, open_tab, set_rank
from tests.samples import labelled_csv

A = np.random.default_rng(0).integers(1, 10, (5, 4)).astype(float)
SLIDER = 'input[aria-label="階数 k"]'
# Three words in a row are a phrase, where a name or a formula has fewer.
ENGLISH = re.compile(r"\b[A-Za-z][a-z]+(?: [a-z]{2,}){2,}")


def title(page):
    return page.get_by_role("heading", level=1)


def test_two_visitors_follow_their_browsers_and_a_link_overrides(new_page, server):
    japanese, english = new_page(), new_page()
    for page, locale in (japanese, "ja-JP"), (english, "de-DE"):
        browser = {"userAgent": page.evaluate("navigator.userAgent"), "acceptLanguage": locale}
        page.context.new_cdp_session(page).send("Emulation.setUserAgentOverride", browser)
        visit(page, server.url)
    expect(title(japanese)).to_have_text("特異値分解")
    expect(japanese.get_by_test_id("stFileUploaderDropzone")).to_contain_text("ファイルを選択")
    expect(japanese.get_by_test_id("stMain")).to_contain_text("この行列の階数は 2 で")
    expect(english.get_by_test_id("stMain")).to_contain_text("The matrix has rank 2")
    upload(japanese, "paper.csv", b"%PDF-1.7")
    expect(japanese.get_by_role("alert")).to_contain_text("このファイルの中身は PDF です")

    visit(japanese, f"{server.url}/pca?lang=en")
    visit(english, f"{server.url}/pca?lang=ja")
    expect(title(japanese)).to_have_text("PCA")
    expect(title(english)).to_have_text("主成分分析")


def test_switching_keeps_the_work_and_files_stay_in_english(page, server):
    visit(page, server.url)
    load(page, "mine.csv", labelled_csv(A))
    page.get_by_text("Centre", exact=True).click()
    set_rank(page, 2)
    open_tab(page, "Download")
    page.get_by_role("button", name="日本語").click()
    expect(page.locator(SLIDER)).to_have_value("2")
    settle(page)
    page.reload()
    expect(page.get_by_test_id("stMain")).to_contain_text("mine.csv の読み込み結果")
    settle(page)
    name, data = named_download(page, "Ak.csv")
    assert name == "Ak_k2.csv"
    assert data.decode("utf-8-sig").isascii()
    assert_allclose(read_matrix(data).values, best_rank(A - A.mean(0), 2) + A.mean(0))
    report = named_download(page, "HTML レポート")[1].decode()
    assert 'lang="ja"' in report and "列を中心化しました" in report


@pytest.mark.parametrize(
    "route",
    [
        "?example=planted&",
        "derivation?example=planted&",
        "solve?",
        "pca?example=planted&",
        "recommender?",
        "text?example=survey&",
        "image?example=stripes&",
    ],
)
def test_no_english_is_left_on_any_tab(page, server, route):
    visit(page, f"{server.url}/{route}lang=ja")
    for name in page.get_by_role("tab").all_inner_texts() or [None]:
        if name:
            open_tab(page, name)
        page.evaluate("document.querySelectorAll('details').forEach(x => x.open = true)")
        assert ENGLISH.findall(page.locator("body").inner_text()) == []


def test_the_enter_that_confirms_a_conversion_submits_nothing(page, server):
    visit(page, f"{server.url}/text?example=japanese&lang=ja")
    box = page.get_by_test_id("stMain").get_by_role("textbox").first
    keys = page.context.new_cdp_session(page)
    box.fill("")
    keys.send(
        "Input.imeSetComposition", {"text": "やきゅう", "selectionStart": 4, "selectionEnd": 4}
    )
    confirm = {"key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 229}
    keys.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **confirm})
    keys.send("Input.insertText", {"text": "野球"})
    # Safari's order: the composition has ended by the time of the key.
    keys.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **confirm})
    settle(page)
    assert "q=" not in page.url
    box.press("Enter")
    expect(page).to_have_url(re.compile("q=%E9%87%8E%E7%90%83"))


def test_tooltips_and_the_names_of_icons_are_japanese(page, server):
    page.set_viewport_size({"width": 700, "height": 900})  # the sidebar starts closed
    visit(page, f"{server.url}/image?lang=ja")
    buttons = page.locator(".modebar-btn")
    expect(page.locator('.modebar-btn[data-title="軸を元に戻す"]')).to_have_count(1)
    titles = buttons.evaluate_all("all => all.map(button => button.dataset.title)")
    titles += page.locator("button[aria-label]").evaluate_all("all => all.map(x => x.ariaLabel)")
    assert "サイドバーを開く" in titles
    assert [title for title in titles if title and title.isascii()] == []
