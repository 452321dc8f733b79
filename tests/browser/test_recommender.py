"""The Recommender in a browser: item names, and a newcomer's list."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.driver import settle, upload, visit
from tests.browser.actions import download, load, open_tab

LOG = b"user,item\na,1\na,2\nb,1\nb,2\nb,3\nc,3\nc,4\nd,1"
NAMES = "商品ID,カテゴリ,商品名\n1,飲料,緑茶\n2,食品,味噌\n3,食品,食パン\n4,食品,醤油"


def rows(page, label):
    return pd.read_csv(io.BytesIO(download(page, label)))


def test_a_refused_names_file_keeps_the_good_names(page, server):
    visit(page, f"{server.url}/recommender")
    load(page, "orders.csv", LOG)
    open_tab(page, "Download")
    page.get_by_test_id("stSidebar").get_by_text("Item names").click()
    upload(page, "good.csv", NAMES.encode("cp932"), which=1)
    expect(page.get_by_test_id("stMain")).to_contain_text("Names for 4 of 4 items")
    settle(page)

    for refused, cause in (b"%PDF-1.7", "This is a PDF"), (b"id,name\n9,Oil", "No id"):
        upload(page, "bad.csv", refused, which=1)
        expect(page.get_by_test_id("stAlertContentError")).to_contain_text(cause)
        expect(page.get_by_test_id("stAlertContentError")).to_contain_text("bad.csv")
        expect(page.get_by_test_id("stSidebar")).to_contain_text("good.csv")
        settle(page)
    names = rows(page, "suggestions").set_index("item").name.to_dict()
    assert names == {1: "緑茶", 2: "味噌", 3: "食パン", 4: "醤油"}

    load(page, "newer.csv", LOG + b"\ne,4")
    open_tab(page, "Download")
    assert set(rows(page, "suggestions").query("user == 'e'").name) == {"緑茶", "味噌", "食パン"}


@pytest.mark.parametrize(("pick", "department"), [("Loaf tin", "BAK"), ("Cat bed", "CAT")])
def test_a_newcomer_downloads_a_list_that_follows_their_pick(page, server, pick, department):
    visit(page, f"{server.url}/recommender?tab=rate")
    page.get_by_role("combobox", name="Items you would choose").fill(pick)
    page.get_by_role("option", name=pick).click()
    expect(page.get_by_test_id("stMain")).to_contain_text("This list follows your picks")
    page.keyboard.press("Escape")
    settle(page)
    mine = rows(page, "Download this list").head(8)
    assert (set(mine.item.str[:3]), set(mine.why)) == ({department}, {pick})


def test_choices_outlast_other_item_names(page, server):
    visit(page, f"{server.url}/recommender?tab=rate&skip=%5B%22BAK-01%22%5D")
    page.get_by_role("combobox", name="Items you would choose").fill("Loaf tin")
    page.get_by_role("option", name="Loaf tin").click()
    page.keyboard.press("Escape")
    page.get_by_text("Items never to suggest").click()
    page.get_by_text("Item names").click()
    settle(page)
    before = rows(page, "Download this list")
    names = "id,name\n" + "\n".join(f"BAK-{n:02},Article {n}" for n in range(1, 15))
    upload(page, "names.csv", names.encode(), which=1)
    expect(page.get_by_test_id("stMain")).to_contain_text("Article 3")
    settle(page)
    after = rows(page, "Download this list")
    assert after.item.tolist() == before.item.tolist()
    assert "BAK-01" not in set(after.item)
    assert after.why[0] == "Article 3"
