"""Groups that are named, saved, reopened and given new documents."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from svdcore import InputError
from svdlab import sharing
from svdlab.cli import main
from svdlab.files import File
from svdlab.studies.topics.files import files
from svdlab.studies.topics.index import document_points, fold_in
from svdlab.studies.topics.naming import name_cluster
from svdlab.studies.topics.options import TopicsOptions
from svdlab.studies.topics.placing import placement_finding
from svdlab.studies.topics.result import run
from svdlab.studies.topics.saved import saved
from svdlab.studies.topics.study import DOCUMENTS

RNG = np.random.default_rng(0)
THEMES = {
    "Food": "soup bread salad coffee cake butter",
    "Noise": "noise wall street traffic music neighbour",
    "Staff": "desk porter manager smile greeting uniform",
}


def tickets(**counts):
    rows = [
        (theme, " ".join([*RNG.choice(THEMES[theme].split(), 4), "hotel"]))
        for theme, count in counts.items()
        for _ in range(count)
    ]
    return pd.DataFrame(rows, columns=["theme", "text"])


OLD = tickets(Food=50, Noise=40, Staff=30)
STRANGE = pd.DataFrame({"theme": "none", "text": ["quasar redshift survey of the hotel", "the"]})
NEW = pd.concat([tickets(Food=4, Staff=34), STRANGE])


def file_of(table, name="tickets.csv"):
    return File(name, table.to_csv(index=False).encode())


DATA = DOCUMENTS.read([file_of(OLD)], {})
OPTIONS = TopicsOptions(k=4, groups=3)


def named(*names):
    clusters = run(DATA, OPTIONS).grouping.clusters
    given = (name_cluster(name, DATA.content.texts, clusters, n) for n, name in enumerate(names))
    return replace(OPTIONS, names=tuple(name for name in given if name.name))


def names_of(topics):
    return [topics.grouping.groups[label].name for label in topics.grouping.labels]


def with_new(data, table):
    return replace(data, attachments={"new-documents": file_of(table, "new.csv")})


def reopened(data, options):
    file = File("themes.svdlab", saved(data, run(data, options), options, options.k))
    again = DOCUMENTS.read([file], {})
    return again, TopicsOptions.parse(again.settings)[0]


def test_groups_with_one_name_are_one_and_the_others_keep_their_numbers():
    groups = run(DATA, named("Comfort", "Comfort", "Staff")).grouping.groups
    assert [(x.number, x.name, len(x.members)) for x in groups] == [
        (1, "Comfort", 90),
        (3, "Staff", 30),
    ]


def test_a_name_follows_its_documents_and_never_lands_on_others():
    options = named(*THEMES)
    grown = pd.concat([tickets(Staff=28), OLD])
    assert names_of(run(DOCUMENTS.read([file_of(grown)], {}), options)) == grown.theme.tolist()
    whole = run(DATA, replace(options, groups=1))
    assert whole.grouping.given_names == [""]
    assert [doubt.code for doubt in whole.doubts] == ["names-unused"]


def test_an_old_document_folds_in_to_its_own_point():
    index = run(DATA, OPTIONS).index
    assert_allclose(fold_in(index, OLD.text.tolist())[0], document_points(index), atol=1e-6)


def test_new_documents_are_placed_or_set_apart_and_the_change_is_told():
    topics = run(with_new(DATA, NEW), named(*THEMES))
    assert names_of(topics) == OLD.theme.tolist()
    assert topics.placement.clusters.tolist() == [0] * 4 + [2] * 34 + [-1] * 2
    said = placement_finding(topics.grouping, topics.placement)
    assert "40 new documents: 38 placed in a group, and 2 in none." in said
    assert "“3: Staff” went from 25% to 85%." in said
    assert "“2: Noise” went from 33% to 0%." in said


def test_a_new_theme_in_old_words_shows_as_a_rising_word():
    usual = tickets(Food=15, Noise=12, Staff=9)
    assert run(with_new(DATA, usual), OPTIONS).placement.rising_words == []
    usual.loc[::3, "text"] += " bedbugs"
    topics = run(with_new(DATA, pd.concat([OLD, usual])), OPTIONS)
    assert "more common: “bedbugs”." in placement_finding(topics.grouping, topics.placement)


def test_an_export_of_the_whole_history_counts_only_what_is_new():
    topics = run(with_new(DATA, pd.concat([OLD, NEW])), OPTIONS)
    assert topics.placement.clusters[:120].tolist() == topics.grouping.clusters.tolist()
    assert "40 new documents" in placement_finding(topics.grouping, topics.placement)


@pytest.mark.parametrize("example", [None, "survey", "deerwester"])
def test_a_saved_analysis_reopens_whole(example):
    data, options = DATA, replace(named("Both", "", "Both"), phrases="soup bread", ignore="cake")
    if example:
        data = DOCUMENTS.example(example)
        options = TopicsOptions.parse(data.settings)[0]
    again, kept = reopened(data, options)
    before, after = (files(run(*x), x[1], options.k) for x in ((data, options), (again, kept)))
    assert before.keys() == after.keys()
    for name in before.keys() - {"report.html"}:
        assert before[name]() == after[name]()


def test_new_documents_join_the_saved_groups_and_no_old_one_moves():
    data, options = reopened(with_new(DATA, NEW), named(*THEMES))
    topics = run(data, options)
    assert names_of(topics)[:158] == [*OLD.theme, *NEW.theme[:38]]
    assert topics.grouping.labels[158:].tolist() == [-1, -1]
    assert topics.corpus.columns["file"] == ["tickets.csv"] * 120 + ["new.csv"] * 40
    (doubt,) = run(data, replace(options, ignore="hotel")).doubts
    assert (doubt.code, doubt.changes) == ("regrouped", {"ignore": ""})


def test_the_command_saves_and_places(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    OLD.to_csv("old.csv", index=False)
    Path("new.txt").write_text("fresh bread and cake\n")
    assert main("topics old.csv -k 4 --groups 3 --save themes.svdlab".split()) == 0
    capsys.readouterr()
    assert main("topics themes.svdlab --new-documents new.txt --out out --json".split()) == 0
    food = json.loads(capsys.readouterr().out)["groups"][0]
    placed = pd.read_csv("out/new_documents.csv")
    assert placed[["group", "group name"]].to_numpy().tolist() == [[1, food["name"]]]
    assert set(food["words"][:6]) == set(THEMES["Food"].split())


def test_the_report_has_the_names_as_text_and_the_new_documents():
    options = named("<b>Food</b>")
    report = files(run(with_new(DATA, NEW), options), options, 4)["report.html"]().decode()
    body = report.partition("<main>")[2]
    assert "1: &lt;b&gt;Food&lt;/b&gt;" in body
    assert "<b>Food" not in body
    assert "quasar redshift" in body


def with_addresses(table):
    return table.assign(email=[f"secret{n}@example.org" for n in range(len(table))])


def test_a_column_that_is_left_out_is_in_no_file_today_or_tomorrow():
    def contents(data, options):
        topics = run(data, options)
        package = sharing.package_from_file(saved(data, topics, options, 4), "documents")
        built = (build().decode() for build in files(topics, options, 4).values())
        return " ".join([repr(package), *built])

    data = DOCUMENTS.read([file_of(with_addresses(OLD))], {})
    options = replace(OPTIONS, leave_out=("email",), document="secret1@example.org", q="soup")
    assert "secret1@" in contents(data, OPTIONS)
    for day in (data, options), reopened(data, options):
        assert "secret1@" not in contents(with_new(day[0], with_addresses(NEW)), day[1])
    only_new = with_new(DOCUMENTS.read([file_of(OLD)], {}), with_addresses(NEW))
    assert "secret1@" not in contents(only_new, replace(OPTIONS, leave_out=("email",)))
    narrow = DOCUMENTS.read([file_of(with_addresses(OLD))], {"columns": ["theme", "text"]})
    assert "secret1@" not in contents(narrow, OPTIONS)
    with pytest.raises(InputError, match="e-mail"):
        run(data, replace(OPTIONS, leave_out=("e-mail",)))


def test_the_report_names_no_document():
    data = DOCUMENTS.read([file_of(with_addresses(OLD))], {})
    assert b"secret1" not in files(run(data, OPTIONS), OPTIONS, 4)["report.html"]()


@pytest.mark.parametrize("change", [{"clusters": [0, 5]}, {"labels": []}, {"text_column": "x"}])
def test_an_edited_file_is_refused(change):
    package = sharing.package_from_file(saved(DATA, run(DATA, OPTIONS), OPTIONS, 4), "documents")
    edited = sharing.package_to_file(replace(package, content={**package.content, **change}))
    with pytest.raises(InputError, match="edited"):
        DOCUMENTS.read([File("themes.svdlab", edited)], {})


def test_documents_saved_in_format_3_still_open():
    path = Path(__file__).parents[3] / "data/version-3-documents.svdlab"
    data = DOCUMENTS.read([File(path.name, path.read_bytes())], {})
    topics = run(data, TopicsOptions.parse(data.settings)[0])
    assert names_of(topics) == ["朝食", "朝食", "Noise", "Noise"]
    assert topics.corpus.columns["branch"] == ["north", "south", "north", "south"]
    assert ("fresh bread" in topics.index.terms, topics.doubts) == (True, [])
