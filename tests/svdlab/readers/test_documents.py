import pytest
from hypothesis import given
from hypothesis import strategies as st

from svdcore import InputError
from svdlab.readers.documents import read_documents
from tests.samples import xlsx


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("notes.txt", b"#1 red, ripe fruit\r\n\r\nfast cars and roads"),
        ("notes.csv", b'id,body,stars\na,"#1 red, ripe fruit",4\nb,fast cars and roads,5'),
        ("notes.csv", b'text\n"#1 red, ripe fruit"\nfast cars and roads'),
        ("notes.csv", b'text\n"#1 red,\nripe fruit"\nfast cars and roads'),
        (
            "form.csv",
            b'When,What did you see?\n2020/1/1,"#1 red, ripe fruit"\n2020/1/2,fast cars and roads',
        ),
        ("ALL", b".I 1\n.W\n#1 red,\nripe fruit\n.I 2\n.W\nfast cars and roads"),
        ("notes.tsv", b"1\t#1 red, ripe fruit\n2\tfast cars and roads"),
        ("notes.xlsx", xlsx(s=[["text"], ["#1 red, ripe fruit"], ["fast cars and roads"]])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_document_layouts(name, data):
    assert read_documents([(name, data)]).texts == ["#1 red, ripe fruit", "fast cars and roads"]


def test_files_and_count_matrices():
    files = read_documents([("a.txt", b"one\ntwo"), ("b.txt", "今日は晴れです。".encode("cp932"))])
    assert (files.labels, files.texts) == (["a.txt", "b.txt"], ["one\ntwo", "今日は晴れです。"])
    counts = read_documents([("m.csv", b",d1,d2\ncat,1,0\ndog,2,3")])
    assert (counts.terms, counts.counts.tolist()) == (["cat", "dog"], [[1, 0], [2, 3]])
    with pytest.raises(InputError, match="negative"):
        read_documents([("m.csv", b",d1,d2\ncat,1,-1")])


@given(
    st.lists(
        st.sampled_from([*'012,,\t\n\n "#', "::", "id", "text", "two words", "x"]), max_size=30
    ).map("".join)
)
def test_any_text_gives_data_or_an_input_error(text):
    try:
        assert read_documents([("t.csv", text.encode())]).texts
    except InputError as error:
        assert str(error)
