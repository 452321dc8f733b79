import csv

from playwright.sync_api import expect

from benchmarks.driver import settle, upload, visit
from tests.browser.actions import download, load, open_tab

SURVEY = """id,branch,How was your stay?
a,north,The room was noisy at night
b,north,A noisy street under our room
c,south,Fresh bread and <b>good</b> coffee
d,south,The coffee and bread were cold
"""


def search(page, query):
    page.get_by_role("textbox", name="Search").fill(query)
    page.keyboard.press("Enter")
    settle(page)


def test_a_file_of_numbers_leaves_the_documents_and_is_named_as_one(page, server):
    visit(page, f"{server.url}/text")
    load(page, "survey.csv", SURVEY.encode())
    search(page, "coffees")
    main, marks = page.get_by_test_id("stMain"), page.locator(".svd-documents mark")
    expect(marks).to_have_text(["coffee", "coffee"])
    expect(main).to_contain_text("Read as 4 documents. The text is from column How was your stay?")

    upload(page, "numbers.csv", b"1,0,2\n0,3,0\n4,0,5\n")
    expect(page.get_by_role("alert")).to_contain_text("This is a table of numbers")
    settle(page)
    expect(main).to_contain_text("Still showing survey.csv")
    expect(main).to_contain_text("Fresh bread and <b>good</b> coffee")
    expect(marks).to_have_text(["coffee", "coffee"])

    open_tab(page, "Download")
    rows = csv.DictReader(download(page, "documents.csv").decode("utf-8-sig").splitlines())
    assert [(row["id"], row["branch"], row["group"]) for row in rows] == [
        ("a", "north", "1"),
        ("b", "north", "1"),
        ("c", "south", "2"),
        ("d", "south", "2"),
    ]


def test_named_groups_go_on_a_slide_and_come_back_tomorrow(page, server):
    visit(page, f"{server.url}/text")
    load(page, "survey.csv", SURVEY.encode())
    page.get_by_text("Name and merge groups").click()
    page.get_by_placeholder("Name").first.fill("Noise & sleep")
    page.keyboard.press("Enter")
    settle(page)
    page.locator(".js-plotly-plot").hover()
    assert b"1: Noise &amp; sleep" in download(page, "SVG")
    load(page, "other.txt", b"red wine\nwhite wine")
    page.get_by_role("button", name="Bring back").click()
    expect(page.locator(".svd-groups")).to_contain_text("1: Noise & sleep")
    settle(page)
    open_tab(page, "Download")
    saved = download(page, "Save the analysis")

    visit(page, f"{server.url}/text?example=english")
    load(page, "themes.svdlab", saved)
    open_tab(page, "New documents")
    upload(page, "today.txt", b"A noisy night\nQuasars", which=1)
    expect(page.get_by_test_id("stMain")).to_contain_text("1 placed in a group, and 1 in none")
    settle(page)
    rows = csv.DictReader(download(page, "new_documents.csv").decode("utf-8-sig").splitlines())
    assert [row["group name"] for row in rows] == ["Noise & sleep", ""]
