import io
import json
import re
import zipfile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from svdcore import InputError
from svdlab.examples import DATA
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
        read_documents([("m.csv", b",d1,d2\ncat,1,-1")], "matrix")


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


ANSWERS = [
    "The soup was cold",
    "Friendly staff, warm bread",
    "駅前の駐車場が狭かった",
    "We waited an hour",
]
ROWS = "".join(f'{n},"{text}",{n % 2 + 3}\n' for n, text in enumerate(ANSWERS, 1))
ALONE = "".join(f'"{text}"\n' for text in ANSWERS)


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def docx(body):
    document = f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": document})


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def word_table(rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return docx("<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>")


def read(data, name="file.csv", **overrides):
    return read_documents([(name, data.encode() if isinstance(data, str) else data)], **overrides)


SURVEYS = {
    "question.csv": f"id,What did you think of your visit to our restaurant today?,stars\n{ROWS}",
    "question alone.csv": f"ご来店の感想を自由にお書きください\n{ALONE}",
    "comma at each end.csv": f"How was it?\n{ALONE}".replace("\n", ",\n"),
    "comments.csv": f"# Exported: 2024-04-28\n# Source: a form\nid,comment,stars\n{ROWS}",
    "title.csv": f"Guest survey\n\nid,comment,stars\n{ROWS}",
    "two headers.csv": f"Details,,Values\nid,comment,stars\n{ROWS}",
    "units.csv": f"id,comment,stars\n-,(free text),(1-5)\n{ROWS}",
    "types.csv": f"id,comment,stars\nint,string,int\n{ROWS}",
    "types of text.csv": "who,comment\nstring,string\n"
    + re.sub(r"(?m)^\d(.*),\d", r"guest\1", ROWS),
    "type alone.csv": f"comment\nstring\n{ALONE}",
    "prompt alone.csv": f"Tell us anything else about your stay with us\n{ALONE}",
    "worded total.csv": f"id,comment,stars\n{ROWS}Total,four answers in all,14\n",
    "total.csv": f"id,comment,stars\n{ROWS}合計,4件,14\n",
    "subtotals.csv": "id,comment,stars\n"
    + ROWS.replace("\n3,", "\nSubtotal,2 answers,7\n3,")
    + "Subtotal,2 answers,7\n",
    "total alone.csv": f"comment\n{ALONE}Total\n",
    "blank answers.csv": f"id,comment,stars\n7,,3\n{ROWS}8,N/A,1\n",
    "repeated header.csv": "id,comment,stars\n" + ROWS.replace("\n3,", "\nid,comment,stars\n3,"),
    "pasted": f"id,comment,stars\n{ROWS}",
    "packed.zip": zipped({"readme.txt": "About", "a.csv": f"id,comment,stars\n{ROWS}"}),
    "lines.jsonl": "\n".join(json.dumps({"id": 1, "a": {"text": text}}) for text in ANSWERS),
    "comment.jsonl": "# Exported today\n" + "\n".join(json.dumps({"a": x}) for x in ANSWERS),
    "list.json": json.dumps({"n": 4, "rows": [{"text": text} for text in ANSWERS]}, indent=1),
    "strings.json": json.dumps(ANSWERS),
    "strings.jsonl": "\n".join(map(json.dumps, ANSWERS)),
    "columns.json": json.dumps({"stars": [1, 2, 3, 4], "comment": ANSWERS}),
    "pandas.json": pd.DataFrame({"stars": [1, 2, 3, 4], "comment": ANSWERS}).to_json(),
    "by id.json": json.dumps({f"r{n}": {"stars": n, "text": x} for n, x in enumerate(ANSWERS)}),
    "paragraphs.docx": docx("<w:p/>".join(map(paragraph, ANSWERS))),
    "table.docx": word_table([("No.", "Comment"), *enumerate(ANSWERS, 1)]),
    "texts.zip": zipped({f"a/{n}.txt": x for n, x in enumerate(ANSWERS)} | {"a/.DS_Store": "\0"}),
}


@pytest.mark.parametrize("name", SURVEYS)
def test_only_the_answers_are_documents(name):
    assert read(SURVEYS[name], name).texts == ANSWERS


def test_a_long_heading_that_asks_nothing_is_told_by_the_categories_beside_it():
    rows = "".join(f'{branch},"{text}"\n' for text in ANSWERS for branch in ("North", "South"))
    heading = "Reasons for the score that you gave to our restaurant"
    assert read(f"branch,{heading}\n{rows}").text_column == heading
    assert len(read(rows).texts) == 8


def test_a_table_keeps_its_other_columns():
    corpus = read("when;comment;stars\nMay 1 2024;Cold soup;2,5\nMay 2 2024;Very warm bread;-1\n")
    assert (corpus.labels, corpus.text_column) == (["May 1 2024", "May 2 2024"], "comment")
    assert corpus.column("stars").numbers.tolist() == [2.5, -1]


def test_commas_under_a_single_heading_are_punctuation():
    texts = ["Hot, good soup", "Cold, stale bread", "Nice staff, really", "Bad parking, sadly"]
    assert read("\n".join(["comment", *texts])).texts == texts


def test_a_question_above_pasted_answers_is_a_doubt():
    pasted = "\n".join(["How was your visit?", *ANSWERS])
    assert "may be the question" in read(pasted, "pasted").remarks.doubts[0]
    assert read(pasted, "pasted", header_rows=1).texts == ANSWERS


def test_a_question_under_a_title_is_a_doubt_but_a_numbered_request_is_an_answer():
    titled = f"Guest survey\nHow was your visit?\n{ALONE}"
    assert "may be the question" in read(titled).remarks.doubts[0]
    assert read(titled, header_rows=2).texts == ANSWERS
    assert not read(f"id,comment,stars\n9,静かにしてください,1\n{ROWS}").remarks.doubts


def test_counts_may_have_a_title_and_missing_cells():
    counts = (DATA / "deerwester.csv").read_text()
    messy = read("Titles of memos\n\n" + counts.replace(",0\n", ",NA\n"))
    assert messy.counts.tolist() == read(counts).counts.tolist()


def test_an_answer_that_reads_like_a_total_stays():
    rows = "rating,comment\nAverage,Fine\nGood,The soup was hot\nPoor,Cold soup again\nAverage,OK\n"
    assert len(read(rows).texts) == 4
    assert read(SURVEYS["total alone.csv"], skip_footer=0).texts[-1] == "Total"


def test_a_second_column_of_text_is_a_doubt_until_one_is_chosen():
    rows = "liked,disliked\nthe warm bread and soup,the long wait outside\n"
    rows += "our kind and quick waiter,a noisy table nearby\n"
    assert "“disliked”" in read(rows).remarks.doubts[0]
    chosen = read(rows, column="disliked")
    assert (chosen.texts[0], chosen.remarks.doubts) == ("the long wait outside", [])


def test_word_keeps_the_text_that_a_reader_sees():
    runs = (
        "<w:p><w:r><w:t>Sp</w:t></w:r><w:r><w:t>lit</w:t><w:br/><w:delText>gone</w:delText></w:r>"
        "<w:ruby><w:rt><w:t>えき</w:t></w:rt><w:rubyBase><w:t>駅</w:t></w:rubyBase></w:ruby></w:p>"
    )
    assert read(docx(runs + paragraph("A &amp; B")), "a.docx").texts == ["Split 駅", "A & B"]


def test_a_zip_names_its_documents_and_what_it_leaves_out():
    files = {"XXXXXXXX/a.txt": "晴れです。".encode("cp932"), "b/b.docx": docx(paragraph("rain"))}
    data = zipped(files | {"b/empty.txt": "", "b/photo.png": b"\x89PNG"})
    corpus = read(data.replace(b"XXXXXXXX", "天気の話".encode("cp932")), "a.zip")
    assert (corpus.labels, corpus.texts) == (["天気の話/a.txt", "b/b.docx"], ["晴れです。", "rain"])
    assert corpus.columns == {"folder": ["天気の話", "b"]}
    assert "photo.png" in corpus.remarks.doubts[0]
    assert "empty.txt" in corpus.remarks.notes[-1]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ('<?xml version="1.0"?>\n<!-- drawn -->\n<svg width="1">\n<g/>\n</svg>', "SVG"),
        ("{\\rtf1\\ansi\nHello\\par\nWorld}", "RTF"),
        ("1.5\n2.5e3\n3.5", "numbers"),
        ("x,y\n1.5,2\n2.5,3\n3.5,4", "numbers"),
        ("a b c\n1.5 2 3\n2.5 3 4\n3.5 4 5", "numbers"),
        ("1,0,2\n0,3,0\n4,0,0", "numbers"),
        ("1.2 NA 3\n4 5 NaN\n7 8 9", "numbers"),
        ("day,sales,visits\n2024-01-01,10,0\n2024-01-02,0,22", "numbers"),
        ("city,height,rain\nOslo,23.5,763\nLima,154,16\nPune,560,722", "numbers"),
        ('{"text": "one"}\n{"text": "two"}\n{"text": ', "Line 3 is not valid JSON"),
        (docx("<w:p>"), "Word file is damaged"),
        (zipped({"a.txt": "fine", "b.txt": "{\\rtf1 b}"}), "“b.txt” could not be read"),
    ],
    ids=range(12),
)
@pytest.mark.parametrize("name", ["file.txt", "file.csv"])
def test_what_is_no_text_is_refused_by_name(name, data, cause):
    with pytest.raises(InputError, match=cause):
        read(data, name)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ((DATA / "penguins.csv").read_bytes(), "table of numbers"),
        ("city,snow,rain\nOslo,23.5,763\nLima,0,16\nPune,0,722", "table of numbers"),
        ("gene,a,b\nENSG01,0,5\nENSG02,0,0\nENSG03,7,0", "table of numbers"),
        ("<!DOCTYPE html>\n<p>One</p>\n<p>Two</p>", "HTML"),
    ],
    ids=range(4),
)
def test_what_may_be_no_text_is_doubted_by_name(data, cause):
    assert cause in read(data).remarks.doubts[0]


def test_a_chosen_layout_overrules_the_refusal_of_numbers():
    assert read("1,0\n2,3", layout="matrix").counts.tolist() == [[1, 0], [2, 3]]
    assert read("1 2 3 go\n4 5 6 stop", layout="lines").texts == ["1 2 3 go", "4 5 6 stop"]


@pytest.mark.parametrize("name", ["deerwester.csv", "survey.csv", "english.txt", "japanese.txt"])
def test_plain_files_raise_no_doubt(name):
    assert not read((DATA / name).read_bytes(), name).remarks.doubts
