import pytest
from hypothesis import given
from hypothesis import strategies as st

from svdcore import InputError
from svdlab.readers.ratings import read_item_names, read_ratings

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
    rated = read_ratings(text.encode())
    assert triples(rated) == RATED
    assert not rated.zero_is_unrated


def test_a_table_without_blanks_takes_zero_for_unrated():
    rated = read_ratings(b"name,x,y,z\nAnn,5,0,3\nBen,0,4,1")
    assert rated.zero_is_unrated
    assert triples(rated.without_zeros()) == {
        ("Ann", "x"): 5,
        ("Ann", "z"): 3,
        ("Ben", "y"): 4,
        ("Ben", "z"): 1,
    }


def test_a_repeated_name_does_not_turn_a_table_into_a_list():
    rated = read_ratings(b"name,x,y,z\nAnn,5,3,1\nBob,2,4,4\nAnn,1,1,5\nCy,1,1,2\nDi,3,5,2")
    assert rated.items == ["x", "y", "z"]


def test_repeats_and_strays_are_reported():
    rated = read_ratings(b"user,item,rating\na,x,1\na,x,5\nb,x,good\nb,y,2")
    assert triples(rated) == {("a", "x"): 5, ("b", "y"): 2}
    assert "line 4" in rated.doubts[0]
    assert "1 repeated pair" in rated.doubts[1]


def test_an_unquoted_decimal_comma_is_refused():
    with pytest.raises(InputError, match="Line 3"):
        read_ratings(b"user,item,rating\na,x,1\na,y,3,5\nb,x,2")


def test_item_names():
    for data in (
        b"007::Up, Up (2009)::Family|Comedy\n8::Heat (1995)::Crime",
        b'id,title\n007,"Up, Up (2009)"',
    ):
        assert read_item_names(data, ["007", "7"]) == ["Up, Up (2009)", "7"]
    with pytest.raises(InputError, match="No id"):
        read_item_names(b"9,Up", ["007"])


@given(
    st.lists(
        st.sampled_from([*'012,,\t\n\n "#', "::", "user", "item", "rating", "x"]), max_size=30
    ).map("".join)
)
def test_any_text_gives_data_or_an_input_error(text):
    readers = [
        lambda data: read_ratings(data).users,
        lambda data: read_ratings(data, layout="list").users,
        lambda data: read_item_names(data, ["1"]),
    ]
    for read in readers:
        try:
            assert read(text.encode())
        except InputError as error:
            assert str(error)
