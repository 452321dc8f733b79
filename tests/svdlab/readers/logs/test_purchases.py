"""Logs without ratings, in the layouts that shops and sites export."""

import gzip
import re
from pathlib import Path

import numpy as np
import pytest

from svdcore import InputError
from svdlab.readers.logs.read import read_log
from tests.samples import xlsx

RNG = np.random.default_rng(0)
GOODS = "green tea", "whole milk", "rye bread", "plum jam", "free eggs", "sea salt", "rice", "7up"
# (user, item, quantity) for 15 users, who each buy 2 to 5 of the goods
LINES = [
    (user, int(item), int(RNG.choice([1, 1, 1, 2, 3, 140])))
    for user in range(15)
    for item in RNG.choice(len(GOODS), 2 + user % 4, replace=False)
]


def written(header, line):
    users = [user for user, _, _ in LINES]
    rows = []
    for n, (u, i, q) in enumerate(LINES):
        details = {"price": 1.15 + i, "day": n % 14 + 13, "place": n - users.index(u) + 1}
        rows.append(line.format(u=u, i=i, q=q, n=n, name=GOODS[i], **details))
    return "\n".join([header] * bool(header) + rows).encode()


def entries(log):
    return {(log.users[u], log.items[i]): x for u, i, x in zip(*log.data[:3], strict=True)}


# The header, a line, and how a line's user, item and value are read.
LAYOUTS = [
    ("", "u{u} i{i}", "u{u} i{i} 1"),
    ("", "{u},{i}", "{u} {i} 1"),
    ("customer,product", "c{u},{name}", "c{u} {name} 1"),
    ("item_id;user_id", "{i};{u}", "{u} {i} 1"),
    ("", "{u}\t{i}\t17000001{n:02}", "{u} {i} 1"),
    ("", "2024-05-{day},{u},{i}", "{u} {i} 1"),
    ("", "u{u},i{i},{price:.2f}", "u{u} i{i} 1"),
    ("user,item,price", "u{u},i{i},{q}", "u{u} i{i} 1"),
    ("user,item,rating", "u{u},i{i},1", "u{u} i{i} 1"),
    ("userID\tartistID\tweight", "{u}\t{i}\t{q}", "{u} {i} {q}"),
    ("", "0a{u}f\tb-{i}-c\t{name}\t{q}", "0a{u}f b-{i}-c {q}"),
    ("", "{u},{i},{q}", "{u} {i} {q}"),
    ("order_id,product_id,add_to_cart_order,reordered", "{u},{i},{q},1", "{u} {i} 1"),
    ("order_id,user_id,order_dow,product_id,aisle_id", "{n},{u},3,{i},{q}", "{u} {i} 1"),
    ("Member_number,Date,itemDescription", "{u},{day}-07-2015,{name}", "{u} {name} 1"),
    (
        "timestamp,visitorid,event,itemid,transactionid",
        "14332213321{n:02},{u},view,{i},",
        "{u} {i} 1",
    ),
    ("t_dat,customer_id,article_id,price,channel", "2020-09-{day},{u},0{i},.05,2", "{u} 0{i} 1"),
    ("userId,movieId,tag,timestamp", "{u},{i},funny,14457149{n:02}", "{u} {i} 1"),
    ("customer_id,product_id,product_rating", "{u},{i},4.{i}", "{u} {i} 1"),
    (",Customer ID,StockCode,Price,Quantity", "{n},17{u}.0,{i}A,{price},{q}", "17{u} {i}A {q}"),
    (
        "Name,Email,Created at,Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku,Id",
        "#1{u},c{u}@shop.invalid,2024-05-{day} 10:00:00 -0400,{q},{name},{price},,55{u}",
        "c{u}@shop.invalid {name} {q}",
    ),
    (
        "注文番号,注文日時,顧客ID,顧客名,商品コード,商品名,単価,数量,金額",
        'A{n},2024/5/{day} 9:05,K{u},山田,P{i},{name},"1,200",{q},2400',
        "K{u} P{i} {q}",
    ),
    ("order_id,product_id,add_to_cart_order", "{u},{i},{place}", "{u} {i} 1"),
    ("Order ID,Item No,Product,qty-purchased", "{u},{place},{name},{q}", "{u} {name} {q}"),
    ("item_id,order_id,customer_id,product_id", "90{n},7{u},{u},{i}", "{u} {i} 1"),
    ("会員No.,JANコード,買上点数", "{u},49{i},{q}", "{u} 49{i} {q}"),
    ("レシート番号,カード番号,品名,点数,金額", "{n},{u},{name},{q},300", "{u} {name} {q}"),
    ("注文番号,お名前,商品,売上数量", "{n},山田{u},{name},{q}", "山田{u} {name} {q}"),
    ("customer,product", 'c{u},"{name}, size {i}, red"', "c{u} {name}, size {i}, red 1"),
    ("Kunde;Artikel;Datum", "k{u};a{i};{day}.05.2024", "k{u} a{i} 1"),
]


@pytest.mark.parametrize(("header", "line", "read"), LAYOUTS)
def test_layouts(header, line, read):
    log = read_log(written(header, line))
    assert log.kind == "interactions"
    found = {f"{user} {item} {value:g}" for (user, item), value in entries(log).items()}
    assert found == set(written("", read).decode().split("\n"))


ORDERS = """Invoice,SKU,Description,Qty,Date,Customer,Status
1,A,Tea,2,2024-01-05,17850.0,paid
1,B,Jam,1,2024-01-05,,
2,A,Tea,3,2024-01-02,17850,paid
C3,A,Tea,-1,2024-01-09,17850,paid
4,A,damaged,1,2024-01-10,,paid
5,B,Jam,2,2024-01-11,2,paid
C6,B,Jam,-2,2024-01-12,2,paid
C7,C,Oil,-1,2024-01-12,3,paid
8,A,Tea,1,2024-01-13,2,cancelled
9,A,Tea,1,2024-01-13,Guest,paid"""


@pytest.mark.parametrize(
    "data",
    [
        ORDERS.encode(),
        gzip.compress(ORDERS.encode()),
        f"Orders of January\n\n{ORDERS}".replace(",", ";").encode("utf-16"),
        xlsx(orders=[line.split(",") for line in ORDERS.split("\n")]),
    ],
    ids=["csv", "gzip", "titled", "workbook"],
)
def test_order_lines(data):
    log = read_log(data)
    assert entries(log) == {("17850", "A"): 4, ("17850", "B"): 1, ("2", "B"): 0}
    assert [log.names[item] for item in log.items] == ["Tea", "Jam"]
    assert log.times[0] == np.datetime64("2024-01-02", "s").astype(float)
    for said in "2 lines that have no customer", "1 line marked", "Summed 1 repeat", "3 returns":
        assert said in " ".join(log.notes)
    assert not log.doubts


def test_columns_can_be_chosen():
    log = read_log(ORDERS.encode(), user="Invoice", item="3", quantity="none", time="none")
    assert entries(log)["C7", "Oil"] == 1
    assert log.times is None
    assert read_log(ORDERS.encode(), rating="Qty").kind == "ratings"
    assert read_log(b"a,x,5\na,y,2", rating="none").kind == "interactions"
    for wrong in {"user": "Nobody"}, {"user": "2", "item": "2"}, {"rating": "Status"}:
        with pytest.raises(InputError, match="olumn"):
            read_log(ORDERS.encode(), **wrong)


def test_the_small_host_takes_as_many_lines_as_it_says(monkeypatch):
    settings = (Path(__file__).parents[4] / "deploy/small-host.env").read_text()
    for name, value in re.findall(r"(?m)^(\w+)=(.*)", settings):
        monkeypatch.setenv(name, value)
    lines = [f"{n // 2},{n % 997},{n % 5 + 1},{1_700_000_000 + n}" for n in range(150_001)]
    log = read_log("\n".join(["userId,movieId,rating,timestamp", *lines[1:]]).encode())
    assert (len(log.data.values), log.data.shape) == (150_000, (75_001, 997))
    with pytest.raises(InputError, match="150,001 ratings or order lines"):
        read_log("\n".join(lines).encode())


def test_another_sheet_can_be_chosen():
    header = ["customer", "product"]
    data = xlsx(May=[header, ["a", "tea"], ["b", "jam"]], June=[header, ["c", "oil"]])
    assert read_log(data).sheets == ["May", "June"]
    assert entries(read_log(data, sheet="June")) == {("c", "oil"): 1}


def test_ids_that_a_spreadsheet_rounded_raise_a_doubt():
    assert "rounded" in read_log(b"customer,JAN\na,4.90123E+12\nb,4.90123E+12").doubts[0]


BASKETS = [[GOODS[i] for u, i, _ in LINES if u == user] for user in range(15)]


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("", lambda n, basket: ",".join(basket)),
        ("", lambda n, basket: ", ".join(basket)),
        ("", lambda n, basket: "\t".join(basket)),
        ("", lambda n, basket: ";".join(basket + [""] * (5 - len(basket)))),
        ("0,1,2,3,4\n", lambda n, basket: ",".join(basket + ["NaN"] * (5 - len(basket)))),
        ("", lambda n, basket: ",".join([f"T{n}", *basket])),
        ("", lambda n, basket: ",".join([str(n), *basket])),
        (
            "Item(s),Item 1,Item 2,Item 3,Item 4,Item 5\n",
            lambda n, basket: ",".join([str(len(basket)), *basket]),
        ),
        ("order,items\n", lambda n, basket: f'{n},"{",".join(basket)}"'),
        ("", lambda n, basket: f'"{",".join(basket)}"'),
        ("", lambda n, basket: f"T{n}: {', '.join(basket)}"),
        ("Date,Customer,Product,Total\n", lambda n, basket: f'2024-05-01,c{n},"{basket}",9.5'),
        ("会員番号,購入商品\n", lambda n, basket: f"{n},{'、'.join(basket)}"),
    ],
)
def test_baskets(header, line):
    log = read_log((header + "\n".join(line(*one) for one in enumerate(BASKETS))).encode())
    assert log.kind == "interactions"
    found = [{item for owner, item in entries(log) if owner == user} for user in log.users]
    assert found == list(map(set, BASKETS))


def test_a_chosen_layout_keeps_cells_whole():
    data = b'customer,product\na,"salt, pepper"\nb,"pepper, salt"'
    assert read_log(data).items == ["salt", "pepper"]
    assert read_log(data, layout="list").items == ["salt, pepper", "pepper, salt"]


def test_any_status_column_can_undo_a_line_and_years_may_be_of_an_era():
    data = (
        "売上日,顧客ID,商品名,発送状況,売上区分\n令和元年5月2日,a,茶,済,売上\nR6.1.3,a,米,済,売上"
    )
    log = read_log(f"{data}\nR6.1.4,b,茶,済,返品\nR6.1.4,b,米,キャンセル,売上".encode())
    assert entries(log) == {("a", "茶"): 1, ("a", "米"): 1}
    assert (
        log.times.tolist() == np.array(["2019-05-02", "2024-01-03"], "M8[s]").astype(int).tolist()
    )


def test_json_records_are_not_taken_for_a_list():
    with pytest.raises(InputError, match="JSON"):
        read_log(b'{"user": "a", "item": "x"}\n{"user": "a", "item": "y"}')


def test_baskets_of_numbers_or_of_one_length():
    assert read_log(b"1 2 3\n2\n4 1\n3 5 6 1\n").data.shape == (4, 6)
    assert read_log(b"tea,milk\nmilk,jam\njam,tea\ntea,eggs").data.shape == (4, 4)


def test_numbers_in_an_items_name_do_not_make_spaces_the_separator():
    lines = [",".join(basket) for basket in [*BASKETS, ["rice", "cola 6 x 330 ml"]]]
    assert set(read_log("\n".join(lines).encode()).items) == {*GOODS, "cola 6 x 330 ml"}


def test_tables_of_ticks_or_counts():
    ticks = read_log(b"user,Book,Film,Game\nAnn,1,0,1\nBen,0,1,0\nCy,1,1,0").without_zeros()
    assert (ticks.kind, ticks.items, len(ticks.data.values)) == (
        "interactions",
        ["Book", "Film", "Game"],
        5,
    )
    counts = read_log(b"who,x,y,z\nAnn,5,0,3\nBen,0,4,1", layout="counts")
    assert (counts.kind, counts.data.values.tolist()) == ("interactions", [5, 3, 4, 1])


def test_online_retail(public_file):
    log = read_log(public_file("ratings/online_retail.csv.gz").read_bytes())
    assert log.data.shape == (4339, 3665)
    assert log.names["85123A"] == "WHITE HANGING HEART T-LIGHT HOLDER"
    assert log.users[0] == "17850"
