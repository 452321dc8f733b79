import pytest
from hypothesis import given
from hypothesis import strategies as st

from svdcore import InputError
from svdlab.readers.logs.names import read_item_names
from svdlab.readers.logs.read import read_log

RATED = {("1", "007"): 4.5, ("1", "7"): 0, ("2", "007"): 3}


def triples(rated):
    return {(rated.users[u], rated.items[i]): r for u, i, r in zip(*rated.data[:3], strict=True)}


@pytest.mark.parametrize(
    "text",
    [
        "1::007::4.5::99\n1::7::0::99\n2::007::3::99",
        "1 007 4.5\n1 7 0\n2 007 3",
        "1;007;4,5\n1;7;0\n2;007;3",
        "userId,movieId,rating,timestamp\n1,007,4.5,9\n1,7,0,9\n2,007,3,9",
        "My export\n\nwhen\t評価\t商品\tユーザーID\n9\t4.5\t007\t1\n9\t0\t7\t1\n9\t3\t007\t2",
        ",who,what,how\n0,1,007,4.5\n1,1,7,0\n2,2,007,3",
        "user,007,7\n1,4.5,0\n2,3,",
        "review_id,user_age,user_id,joke_id,avg_rating,stars\na,9,1,007,2,4.5\nb,9,1,7,2,0\nc,8,2,007,2,3",
        "rating_id,user_rating,user_id,movie_id\n1,4.5,1,007\n2,0,1,7\n3,3,2,007",
        "movie,critic,rating\n007,1,4.5\n7,1,0\n007,2,3",
    ],
)
def test_ratings_layouts(text):
    rated = read_log(text.encode())
    assert triples(rated) == RATED
    assert not rated.zero_is_unrated


def test_a_table_without_blanks_takes_zero_for_unrated():
    rated = read_log(b"name,x,y,z\nAnn,5,0,3\nBen,0,4,1")
    assert rated.zero_is_unrated
    assert triples(rated.without_zeros()) == {
        ("Ann", "x"): 5,
        ("Ann", "z"): 3,
        ("Ben", "y"): 4,
        ("Ben", "z"): 1,
    }


def test_a_repeated_name_does_not_turn_a_table_into_a_list():
    rated = read_log(b"name,x,y,z\nAnn,5,3,1\nBob,2,4,4\nAnn,1,1,5\nCy,1,1,2\nDi,3,5,2")
    assert rated.items == ["x", "y", "z"]


def test_repeats_and_strays_are_reported():
    rated = read_log(b"user,item,rating\na,x,1\na,x,5\nb,x,good\nb,y,2")
    assert triples(rated) == {("a", "x"): 5, ("b", "y"): 2}
    assert "line 4" in rated.doubts[0]
    assert "1 repeated pair" in rated.doubts[1]


def test_an_unquoted_decimal_comma_is_refused():
    with pytest.raises(InputError, match="Line 3"):
        read_log(b"user,item,rating\na,x,1\na,y,3,5\nb,x,2")


@pytest.mark.parametrize(
    ("late", "early"),
    [
        ("1700000900", "1700000100"),
        ("1700000900000", "1700000100000"),
        ("2024-10-01", "2024-09-30T23:59:00Z"),
        ("2024/1/5 10:00", "2024/1/5 9:30"),
        ("2024年10月1日", "2024年9月30日"),
        ("01.02.2024", "31.01.2024"),
        ("01.02.2024", "02.01.2024"),
        ("2/1/24 1:00 PM", "1/31/24 11:00 AM"),
        ("1/13/24 1:00 PM", "1/13/24 11:00 AM"),
        ("1 Feb 2024", "Jan 5 2024"),
        ("20240201", "20240131"),
        ("10", "9"),
    ],
)
def test_the_latest_rating_by_time_counts(late, early):
    log = read_log(f"user,item,rating,time\na,x,5,{late}\na,x,1,{early}\nb,x,2,{early}".encode())
    assert triples(log) == {("a", "x"): 5, ("b", "x"): 2}
    assert "by time" in log.notes[-1]
    assert not log.doubts


def test_dates_that_fit_either_order_raise_a_doubt():
    log = read_log(b"user,item,rating,date\na,x,5,01/02/2024\na,x,1,02/01/2024")
    assert "month first" in log.doubts[0]


def rating_lines(ratings):
    return "".join(f"u{n % 7},i{n // 7},{rating}\n" for n, rating in enumerate(ratings)).encode()


@pytest.mark.parametrize("count", [2, 60])
@pytest.mark.parametrize("stray", [55, 10, -44])
def test_a_rating_far_off_the_scale_is_left_out(stray, count):
    log = read_log(rating_lines([1, 5, 4, 3, 2] * count + [stray]))
    assert (log.kind, log.data.values.min(), log.data.values.max()) == ("ratings", 1, 5)
    assert f"scale of 1 to 5 was left out: {stray}" in log.doubts[0]


@pytest.mark.parametrize(
    "ratings",
    [[4, 5] * 20 + [1], [*range(1, 11)] * 3, [20, 40, 60, 80, 100] * 5, [-9.5, 0.3, 8.25] * 9],
)
def test_a_whole_scale_is_kept(ratings):
    log = read_log(rating_lines(ratings))
    assert (log.kind, sorted(log.data.values)) == ("ratings", sorted(ratings))


@pytest.mark.parametrize(
    "text",
    [
        "007::Up, Up (2009)::Family|Comedy\n8::Heat (1995)::Crime",
        'id,title\n007,"Up, Up (2009)"',
        "007 Up, Up (2009)\n8 Heat (1995)\n9 Jaws (1975)",
        'product_id,category_name,product_name\n007,Film,"Up, Up (2009)"\n8,Book,Emma',
        '商品ID,カテゴリ,商品名\n007,映画,"Up, Up (2009)"\n8,本,こころ',
        'name,aisle_id,product_id\n"Up, Up (2009)",1,007\nEmma,1,8',
        'no,kind,what\n007,Film,"Up, Up (2009)"\n8,Film,Heat\n9,Book,Emma',
    ],
)
def test_item_names(text):
    assert read_item_names(text.encode(), ["007", "7"]).by_id == {"007": "Up, Up (2009)"}


def test_a_few_categories_are_no_names():
    items = list(map(str, range(30)))
    table = "id,stocked\n" + "\n".join(f"{n},{'yes' if n % 3 else 'no'}" for n in range(30))
    with pytest.raises(InputError, match="no column of item names"):
        read_item_names(table.encode(), items)


def test_the_column_of_names_is_shown_and_can_be_changed():
    data = b"id,group,name\n1.0,Drinks,Tea"
    assert "“name”" in read_item_names(data, ["1"]).note
    assert read_item_names(data, ["1"], "group").by_id == {"1": "Drinks"}
    with pytest.raises(InputError, match="No id"):
        read_item_names(data, ["007"])


@given(
    st.lists(
        st.sampled_from([*'012,,\t\n\n "#', "::", "user", "item", "rating", "items", "date", "x"]),
        max_size=30,
    ).map("".join)
)
def test_any_text_gives_data_or_an_input_error(text):
    readers = [
        lambda data: read_log(data).users,
        lambda data: read_log(data, layout="list").users,
        lambda data: read_log(data, layout="baskets").users,
        lambda data: read_item_names(data, ["1"]),
    ]
    for read in readers:
        try:
            assert read(text.encode())
        except InputError as error:
            assert str(error)
