import re

from svdlab.files import File
from svdlab.ui.runtime.workspace import Source
from tests.pages.driving import attach, choose, load, start, walk, widget, words, workspace

LOG = b"user,item\na,1\na,2\nb,1\nb,2\nb,3\nc,3\nc,4\nd,1"
NAMES = b"product_id,category_name,product_name\n1,Drinks,Tea\n2,Food,Jam\n3,Food,Rye\n4,Food,Egg"


def lists(app):
    bodies = [element.proto.body for element in app.get("html")]
    rows = (re.findall("<tr>(.*?)</tr>", body, re.DOTALL) for body in bodies if "<table" in body)
    return [[re.findall("<t[hd]>(.*?)<", row) for row in table] for table in rows]


def suggested(app, place=0):
    return [row[0] for row in lists(app)[place][1:]]


def test_it_opens_on_a_shop_and_says_how_good_the_lists_are():
    app = start("recommend")
    assert len(suggested(app)) == 10
    assert "beat the best sellers" in words(app)
    assert "everyone gets the best sellers" in words(choose(app, k="0"))


def test_an_old_link():
    app = start("recommend", example="tastes", k="5", user="User 7", item="Drama 2", top="3")
    assert not app.warning
    assert widget(app.selectbox, "Suggestions for").value == "User 7"
    assert lists(app)[0][0] == ["item", "predicted", "because of"]
    assert "whatever their predicted ratings" in words(app)
    assert len(suggested(app)) == 3
    assert {name.split()[0] for name in app.dataframe[0].value["item"]} == {"Drama"}


def test_an_unknown_user_gets_nobody_elses_list():
    app = choose(load(start("recommend"), LOG), user=" d ", tab="download")
    assert suggested(app)[0] == "2"
    assert "user in column ` user `" in words(app)
    assert not lists(choose(app, user="e"))
    assert "There is no user" in words(app)


def test_names_keep_the_chosen_item_and_outlast_newer_data():
    app = attach(choose(load(start("recommend"), LOG), item="3"), "names", NAMES)
    assert widget(app.selectbox, "Items that go with").value == "3"
    assert widget(app.selectbox, "Names from column").value == "product_name"
    assert "4 of 4 items are from column ` product_name `, matched by column ` product_id" in words(
        app
    )
    assert suggested(load(app, LOG + b"\ne,4")) == ["Rye", "Egg"]
    widget(app.selectbox, "Names from column").select("category_name").run()
    assert widget(app.selectbox, "Items that go with").options[-1] == "Food (4)"
    assert suggested(load(app, b"user,item\na,x\nb,y")) == ["y"]
    assert not workspace(app).inputs.attachments
    assert not walk(app)


def test_a_newcomers_list_follows_their_ratings():
    app = start("recommend", example="tastes", tab="rate")
    widget(app.multiselect, "Items you know").set_value(["Horror 1", "Space 1"]).run()
    for liked, ratings in ("Horror", (5, 1)), ("Space", (1, 5)):
        for slider, rating in zip(app.slider, ratings, strict=True):
            slider.set_value(float(rating))
        app.run()
        assert {name.split()[0] for name in suggested(app, 1)[:5]} == {liked}


def test_any_item_of_a_large_catalogue_can_be_searched_for():
    lines = "".join(f"u{n // 2},thing {n}\n" for n in range(1000, 6002))
    app = choose(load(start("recommend"), f"user,item\n{lines}".encode()), tab="rate")
    widget(app.text_input, "Search all items").set_value(" THING 5001").run()
    widget(app.multiselect, "Items you would choose").select("thing 5001").run()
    assert "thing 5001" in workspace(app).inputs.settings["picks"]


def test_a_newer_log_may_keep_the_columns_and_exclusions():
    header, *rows = LOG.decode().splitlines()
    log = "\n".join([f"{header},colour", *(f"{row},c{row[-1]}" for row in rows)]).encode()
    app = start("recommend")
    workspace(app).offer(Source(files=(File("old.csv", log),), overrides={"item": "colour"}))
    choose(app.run(), skip='["c3"]')
    assert suggested(load(app, log + b"\ne,4,c4")) == ["3", "4"]
    widget(app.button, "Keep my columns and exclusions").click().run()
    assert suggested(app) == ["c4"]
    assert not [button for button in app.button if button.label.startswith("Keep my")]
