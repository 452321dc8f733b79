import io
import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from svdlab.cli import main
from svdlab.examples import DATA
from svdlab.studies.topics.files import files
from svdlab.studies.topics.options import TopicsOptions
from svdlab.studies.topics.result import run
from svdlab.studies.topics.study import DOCUMENTS
from tests import published

SURVEY = pd.read_csv(DATA / "survey.csv")
QUESTION = SURVEY.columns[-1]


def tables(example, k, **options):
    options = TopicsOptions(k=k, **options)
    built = files(run(DOCUMENTS.example(example), options), options, k)
    return {
        name: pd.read_csv(io.BytesIO(build())) for name, build in built.items() if ".csv" in name
    }


def command(capsys, *words):
    assert main(["topics", *map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_the_files_hold_the_factors_of_the_papers_matrix():
    found = tables("deerwester", 2, weighting="counts", q="human computer", method="topics")
    counts, topics = (
        pd.DataFrame(published.DEERWESTER_COUNTS).T.rename({"eps": "EPS"}),
        ["topic 1", "topic 2"],
    )
    U, s, Vt = np.linalg.svd(counts)
    terms = found["terms.csv"].set_index("row label").loc[counts.index].to_numpy()
    signs = np.sign(terms[0] * U[0, :2])
    assert_allclose(terms, U[:, :2] * signs)
    assert_allclose(found["documents.csv"][topics], Vt[:2].T * s[:2] * signs)
    assert_allclose(found["S.csv"]["sigma"], s[:2])
    assert_allclose(found["topics.csv"]["sigma"], s[:2])
    assert found["topics.csv"]["words"].str[:12].tolist() == ["system, user", "graph, trees"]
    cells = found["counts.csv"].pivot(index="term", columns="document", values="count")
    assert_allclose(cells.fillna(0).loc[counts.index], counts)
    assert found["documents.csv"]["group"].tolist() == [1] * 5 + [2] * 4

    points, query = Vt[:2].T * s[:2], U[0, :2] + U[2, :2]
    cosines = points @ query / np.linalg.norm(points, axis=1) / np.linalg.norm(query)
    search = found["search.csv"]
    assert search["row label"].tolist() == cells.columns[np.argsort(-cosines)].tolist()
    assert_allclose(search["similarity"], np.sort(cosines)[::-1])
    assert set(search["row label"][search["holds a query word"] == "yes"]) == {"c1", "c2", "c4"}


@pytest.mark.parametrize("weighting", ["log-entropy", "tf-idf"])
def test_weighted_singular_values(weighting):
    counts = np.array(list(published.DEERWESTER_COUNTS.values()), dtype=float)
    shares = counts / counts.sum(axis=1, keepdims=True)
    weights = {
        "log-entropy": 1 + np.sum(shares * np.log(shares + (shares == 0)), axis=1) / np.log(10),
        "tf-idf": 1 + np.log(10 / (1 + np.count_nonzero(counts, axis=1))),
    }
    weighted = np.log1p(counts) * weights[weighting][:, None]
    expected = np.linalg.svdvals(weighted / np.linalg.norm(weighted, axis=0))
    assert_allclose(tables("deerwester", 9, weighting=weighting)["S.csv"]["sigma"], expected)


def test_a_survey_keeps_its_columns_and_is_tabulated_against_its_groups():
    found = tables("survey", 8, groups=6, by="満足度", q="うるさい")
    documents, groups, table = found["documents.csv"], found["groups.csv"], found["crosstab.csv"]
    assert documents[SURVEY.columns].equals(SURVEY)
    assert (
        documents[QUESTION][documents["group"].isna()].str.startswith("特に").tolist() == [True] * 2
    )
    assert groups["documents"].tolist() == documents.groupby("group").size().tolist()
    assert_allclose(table.iloc[:, 2:7], pd.crosstab(documents["group"], documents["満足度"]))
    shares = pd.crosstab(documents["group"], documents["満足度"]) / SURVEY["満足度"].value_counts()
    assert_allclose(table.filter(like="share of"), shares)
    assert table["group name"].equals(groups["group name"])
    assert_allclose(table["mean 満足度"], documents.groupby("group")["満足度"].mean())
    assert groups["words"][table["mean 満足度"].idxmin()].startswith("うるさい")

    search = found["search.csv"]
    assert search["score"].is_monotonic_decreasing
    assert search["rank"].tolist() == list(range(1, len(SURVEY) + 1))
    assert (
        (search["holds a query word"] == "yes") == search[QUESTION].str.contains("うるさ")
    ).all()


def test_typical_documents_and_hits_are_the_right_ones(tmp_path, capsys):
    flags = "-k 8 --groups 6 --query うるさい --out".split()
    record = command(capsys, DATA / "survey.csv", *flags, tmp_path)
    documents, groups, search = (
        pd.read_csv(tmp_path / f"{name}.csv") for name in ("documents", "groups", "search")
    )
    for number, members in documents.groupby("group"):
        scores = members.filter(like="topic ").to_numpy() * np.power(record["singular_values"], 0.5)
        directions = scores / np.linalg.norm(scores, axis=1, keepdims=True)
        typical = members.iloc[np.argsort(-directions @ directions.sum(axis=0))[:3]]
        row, said = groups.iloc[int(number) - 1], record["groups"][int(number) - 1]
        assert [row["most typical"], row["its text"]] == [*typical.iloc[0][["回答番号", QUESTION]]]
        assert said["typical"] == typical["回答番号"].astype(str).tolist()
        assert (said["size"], said["words"]) == (len(members), row["words"].split(", "))
    assert [int(hit["document"]) for hit in record["hits"]] == search["回答番号"][:10].tolist()
    assert_allclose([hit["score"] for hit in record["hits"]], search["score"][:10])
    lift = 0.5 * (search["bm25"] / search["bm25"].max()) ** 4
    assert_allclose(search["score"], search["similarity"] + lift)


def test_the_command_writes_what_the_page_offers(tmp_path, capsys):
    flags = "-k 8 --groups 6 --phrases 露天風呂 --ignore 部屋,スタッフ --parts noun --out"
    record = command(capsys, DATA / "survey.csv", *flags.split(), tmp_path)
    options = {"phrases": "露天風呂", "ignore": "部屋 スタッフ", "parts": ("noun",), "groups": 6}
    for name, table in tables("survey", 8, **options).items():
        assert pd.read_csv(tmp_path / name).equals(table)
    terms = set(pd.read_csv(tmp_path / "terms.csv")["row label"])
    assert terms & {"露天風呂", "露天", "部屋", "スタッフ", "おいしい"} == {"露天風呂"}
    assert record["shape"] == [len(SURVEY), len(terms)]
    assert [len(set(words) & terms) for words in record["topics"]] == [10] * 8
    assert sum(group["size"] for group in record["groups"]) == len(SURVEY) - 2


def test_the_command_names_what_stands_out(capsys):
    assert main(["topics", str(DATA / "survey.csv"), "-k", "8", "--groups", "6"]) == 0
    assert "Group 1, 18 documents: おいしい, 夕食" in capsys.readouterr().out
    assert main(["topics", str(DATA / "survey.csv"), "--query", "宇宙"]) == 0
    said = capsys.readouterr().out
    assert "2 documents are in no group" in said
    assert "No document has any of these words" in said
    assert main(["topics", str(DATA / "survey.csv"), "--by", "支店"]) == 1
    assert "no column “支店”" in capsys.readouterr().err


def test_a_flag_out_of_range_is_told_its_range(capsys):
    with pytest.raises(SystemExit):
        main(["topics", str(DATA / "survey.csv"), "--groups", "500"])
    assert "'500' does not fit: how many, up to 100" in capsys.readouterr().err


def test_own_columns_stay_apart_from_results_and_formulas(tmp_path, capsys):
    path = tmp_path / "in.csv"
    path.write_text("id,group,comment\na,-1,=1+1 red apples\nb,2,green pears and figs\n")
    command(capsys, path, "--out", tmp_path)
    documents = pd.read_csv(tmp_path / "documents.csv")
    assert documents["group (file)"].tolist() == [-1, 2]
    assert documents["comment"][0] == "'=1+1 red apples"
