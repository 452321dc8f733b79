"""The Recommender's result, files and figures, against values worked out with plain numpy."""

import io
import json
import re
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from svdcore import InputError
from svdlab.cli import main
from svdlab.files import File
from svdlab.studies.recommend.catalogue import find_user
from svdlab.studies.recommend.figures import errors_by_k, hits_by_k, item_map
from svdlab.studies.recommend.quality import rating_errors
from svdlab.studies.recommend.study import LOGS, RecommendOptions, files, record, run, summary
from svdlab.studies.study import Data

RNG = np.random.default_rng(0)
GENRE, TASTE = np.arange(45) // 15, np.arange(240) % 3
LIKED = TASTE[:, None] == GENRE
BOUGHT = RNG.random(LIKED.shape) < np.where(LIKED, 0.4, 0.02)
DAYS = RNG.integers(1, 29, LIKED.shape)
USER_BIAS, ITEM_BIAS = RNG.normal(0, 0.3, 240), RNG.normal(0, 0.3, 45)
TRUTH = 2 + 2 * LIKED + USER_BIAS[:, None] + ITEM_BIAS
RATED = RNG.random(LIKED.shape) < 0.45


def orders(bought=BOUGHT):
    lines = (f"c{u},p{i},Thing {i},2024-02-{DAYS[u, i]:02}" for u, i in np.argwhere(bought))
    return "\n".join(["customer,sku,description,date", *lines]).encode()


def result_of(data, names=None, **options):
    content = LOGS.read([File("log.csv", data)], {}).content
    attachments = {"names": File("names.csv", names)} if names else {}
    return run(Data("log.csv", content, attachments), RecommendOptions(**options))


def table(result, name, **options):
    data = files(result, RecommendOptions(**options), options.get("k", 0))[name]()
    return pd.read_csv(io.BytesIO(data), index_col=0, keep_default_na=False)


def numbers(ids):
    return np.array([int(text[1:]) for text in ids])


@pytest.fixture(scope="module")
def shop():
    return result_of(orders())


@pytest.fixture(scope="module")
def films():
    lines = (f"c{u},p{i},{TRUTH[u, i]:.3f}" for u, i in np.argwhere(RATED))
    return result_of("\n".join(["user,item,rating", *lines]).encode())


def test_every_user_gets_a_ranked_named_and_explained_list(shop):
    rows = table(shop, "suggestions.csv", top=3)
    assert list(rows) == ["rank", "item", "name", "score", "why"]
    users, items = numbers(rows.index), numbers(rows.item)
    assert users.tolist() == np.repeat(np.arange(240), 3).tolist()
    assert rows["rank"].tolist() == [1, 2, 3] * 240
    assert rows.name.tolist() == [f"Thing {item}" for item in items]
    assert not BOUGHT[users, items].any()
    assert LIKED[users, items].mean() > 0.97
    reasons = [[int(name[6:]) for name in why.split(" | ") if name] for why in rows.why]
    assert all(BOUGHT[user, own].all() for user, own in zip(users, reasons, strict=True))
    assert np.mean([GENRE[own[0]] for own in reasons] == GENRE[items]) > 0.97


def test_the_files_of_a_log_rebuild_its_scores(shop):
    items, model = table(shop, "items.csv", k=3), table(shop, "model.csv", k=3)
    X = BOUGHT * 1.0
    D = X.sum(axis=0) ** 0.25
    _, s, Vt = np.linalg.svd(X / X.sum(axis=1, keepdims=True) ** 0.25 / D)
    items = items.iloc[np.argsort(numbers(items.index))]
    V = items.to_numpy()[:, 1:]
    assert_allclose(model.value, s[:3], rtol=1e-5)
    assert_allclose(np.abs(Vt[:3] @ V), np.eye(3), atol=1e-3)
    assert_allclose(items.share, X.sum(axis=0) / X.sum(), atol=1e-6)

    scores = (X / D) @ (V * model.gain.to_numpy()) @ V.T * D + items.share.to_numpy() / 10
    rows = table(shop, "suggestions.csv", k=3, top=4)
    assert_allclose(rows.score, scores[numbers(rows.index), numbers(rows.item)], atol=1e-4)
    best = -np.sort(np.where(BOUGHT, np.inf, -scores))[:, :4]
    assert_allclose(rows.score, best.ravel(), atol=1e-4)


def test_the_files_of_ratings_hold_the_planted_biases_and_rebuild_the_predictions(films):
    users, items, model = (table(films, f"{name}.csv") for name in ("users", "items", "model"))
    assert np.corrcoef(users.bias, USER_BIAS[numbers(users.index)])[0, 1] > 0.9
    assert np.corrcoef(items.bias, ITEM_BIAS[numbers(items.index)])[0, 1] > 0.9
    rows = table(films, "suggestions.csv", top=3)
    who, what = users.loc[rows.index].to_numpy(), items.loc[rows.item].to_numpy()
    mean, *s = model.value
    rebuilt = mean + who[:, 0] + what[:, 0] + (who[:, 1:] * what[:, 1:]) @ s
    assert_allclose(
        rows.predicted, rebuilt.clip(TRUTH[RATED].min(), TRUTH[RATED].max()), atol=0.006
    )
    assert np.abs(rows.predicted - TRUTH[numbers(rows.index), numbers(rows.item)]).mean() < 0.1
    assert LIKED[numbers(rows.index), numbers(rows.item)].mean() > 0.97


def test_the_best_sellers_are_tested_by_time(shop):
    since = np.quantile(DAYS[BOUGHT], 0.8, method="higher")
    known, hidden = BOUGHT & (since > DAYS), BOUGHT & (since <= DAYS)
    tested = known.any(axis=1) & hidden.any(axis=1)
    # Equally popular items may come in either order, so the rate lies between two bounds.
    rates = []
    for nudge in -0.5, 0.5:
        merit = np.where(known, -1, known.sum(axis=0) + nudge * hidden)
        top = np.argsort(-merit)[:, :10]
        rates.append(np.take_along_axis(hidden, top, axis=1).any(axis=1)[tested].mean())

    answer = record(shop, RecommendOptions(), 3)
    test = answer["held_out"]
    assert (answer["kind"], answer["shape"]) == ("interactions", [240, 45])
    assert (test["split"], test["users"], test["better"]) == ("time", tested.sum(), True)
    assert (
        rates[0] <= test["hit_rate"]["best_sellers"] <= rates[1] < 0.9 < test["hit_rate"]["lists"]
    )
    ours, popular = hits_by_k(shop.comparison, 3).data
    assert ours.y[ours.x.index(3)] == test["hit_rate"]["lists"]
    assert set(popular.y) == {test["hit_rate"]["best_sellers"]}


@pytest.mark.parametrize(("data", "hidden"), [("shop", "from 2024-02-23"), ("films", "A random")])
def test_the_sentence_and_the_record_give_the_marks_of_both_lists(data, hidden, request):
    result = request.getfixturevalue(data)
    known, wanted = result.comparison.holdout
    is_wanted, discounts = np.zeros(wanted.shape, bool), 1 / np.log2(np.arange(2, 12))
    is_wanted[wanted.users, wanted.items] = True
    ideal = discounts.cumsum()[is_wanted.sum(axis=1).clip(max=10) - 1]
    hits, ndcg = {}, {}
    for name, k in ("lists", 3), ("best_sellers", 0):
        top = result.comparison.ranker.truncate(k).lists(known, 10).items
        found = np.take_along_axis(is_wanted, top, axis=1)
        hits[name], ndcg[name] = found.any(axis=1).mean(), (found @ discounts / ideal).mean()

    test = record(result, RecommendOptions(), 3)["held_out"]
    assert (test["hit_rate"], test["ndcg"]) == (pytest.approx(hits), pytest.approx(ndcg))
    size, said = summary(result, RecommendOptions(), 3)
    assert size == "Read as 240 users × 45 items."
    assert hidden in said
    assert f"For {hits['lists']:.0%} of {len(is_wanted)} users" in said
    assert f"against {hits['best_sellers']:.0%} with" in said
    assert f"get {ndcg['lists']:.3f} and the best sellers {ndcg['best_sellers']:.3f}." in said


@pytest.mark.parametrize(
    ("bought", "words"),
    [(RNG.random(LIKED.shape) < np.linspace(0, 0.3, 45), "no better"), (BOUGHT[:9], "too little")],
)
def test_lists_that_cannot_be_trusted_are_called_so(bought, words):
    result = result_of(orders(bought))
    assert words in record(result, RecommendOptions(), result.ranker.settings.k)["verdict"]


def test_the_error_chart(films):
    model, biases, mean, _ = errors_by_k(films.ratings.evaluation, 2).data
    assert min(model.y) < 0.2 < biases.y[0] == pytest.approx(model.y[0], rel=0.1)
    assert biases.y[0] == pytest.approx((2 * LIKED).std(), rel=0.1)
    assert mean.y[0] == pytest.approx(TRUTH.std(), rel=0.1)


def test_the_sentence_on_rating_errors(films):
    said = rating_errors(films.ratings.evaluation, 3)
    count, k, model, biases, mean, _, zero_filled = map(float, re.findall(r"\d+(?:\.\d+)?", said))
    assert (count, k) == (RATED.sum() // 10, 3)
    assert model == pytest.approx(films.ratings.evaluation.by_k[3], abs=1e-3)
    assert model < biases / 3
    assert biases == pytest.approx((2 * LIKED).std(), rel=0.1)
    assert biases < mean == pytest.approx(TRUTH.std(), rel=0.1)
    assert zero_filled > 1.3 * mean


def test_favourites_start_with_the_best_rated(films):
    user, liked = films.log.users.index("c0"), films.at(None).favourites
    best = np.argsort(-TRUTH[0] * RATED[0])[:3]
    assert numbers(films.log.items)[liked(user)[:3]].tolist() == best.tolist()


def test_items_that_go_together(shop):
    ids = numbers(shop.log.items)
    companions = shop.at(None).companions(0, 8)
    assert [GENRE[ids[one.item]] for one in companions] == [GENRE[ids[0]]] * 8
    both = BOUGHT.T * 1 @ BOUGHT
    assert [one.shared for one in companions] == [both[ids[0], ids[x.item]] for x in companions]
    ranker = shop.at(None).ranker
    points = ranker.V[:, : len(ranker.gains)] * np.sqrt(ranker.gains)
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    for item, similarity, shared in companions:
        assert similarity == pytest.approx(points[0] @ points[item] * shared / (shared + 10), 1e-4)

    cloud = item_map(shop.at(3).ranker, shop.catalogue.labels, list(range(45)), 0).data[0]
    genres = GENRE[[int(name[6:]) for name in cloud.hovertext]]
    points = np.column_stack([cloud.x, cloud.y])
    distances, same = np.linalg.norm(points[:, None] - points, axis=2), genres[:, None] == genres
    assert distances[same].max() < distances[~same].min()


def test_people_with_different_tastes_share_few_suggestions(films):
    ids, recommender = numbers(films.log.items), films.at(3)
    first, second = (films.catalogue.find([f"p{i}", f"p{i + 1}"]) for i in (0, 15))

    def suggested(loved, hated):
        found = recommender.for_newcomer(dict.fromkeys(loved, 4.5) | dict.fromkeys(hated, 1.5), 10)
        assert all(
            set(one.because) <= set(loved) and one.rating > 3 for one in found[:1] * bool(loved)
        )
        return {GENRE[ids[one.item]] for one in found}

    assert (suggested(first, second), suggested(second, first)) == ({0}, {1})
    assert 0 not in suggested([], first)


def test_only_lists_of_more_than_ten_can_be_too_long(shop, monkeypatch):
    monkeypatch.setenv("SVDLAB_MAX_ENTRIES", "100")
    assert len(table(shop, "suggestions.csv")) == 2400
    with pytest.raises(InputError, match="too long"):
        table(shop, "suggestions.csv", top=11)


def test_postage_is_not_suggested_unless_asked_for():
    data = orders() + "".join(f"\nc{u},p99,Postage,2024-02-01" for u in range(0, 240, 2)).encode()
    assert "p99" not in set(table(result_of(data), "suggestions.csv", top=45).item)
    offered = set(table(result_of(data, skip=("p3",)), "suggestions.csv").item)
    assert "p99" in offered
    assert "p3" not in offered
    assert "not in the log: “P3”." in result_of(data, skip=("p3", "P3")).log.doubts[-1]


def test_a_names_file_adds_to_the_logs_own_and_one_that_does_not_fit_is_refused():
    data = b"user,sku,title\na,1,Tea\na,2,Jam\nb,3,"
    assert result_of(data, b"id,name\n3,Tea").catalogue.labels == ["Tea (1)", "Jam", "Tea (3)"]
    with pytest.raises(InputError, match="No id"):
        result_of(data, b"id,name\n9,Oil")


@pytest.mark.parametrize(
    ("typed", "found"), [(" 17850 ", 1), ("17850.0", 1), ("ANN", 2), ("178", None), ("", None)]
)
def test_a_typed_user_is_that_user_or_nobody(typed, found):
    assert find_user(["12", "17850", "Ann"], typed) == found


def test_the_command_writes_what_the_page_offers(shop, tmp_path, capsys):
    (tmp_path / "log.csv").write_bytes(orders())
    words = ["recommend", str(tmp_path / "log.csv"), "--top", "4", "--json", "--out", str(tmp_path)]
    assert main(words) == 0
    assert json.loads(capsys.readouterr().out)["columns"]["item"] == "sku"
    offered = files(shop, RecommendOptions(top=4), 0)["suggestions.csv"]()
    assert (tmp_path / "suggestions.csv").read_bytes() == offered


def test_the_shop_example_stays_within_a_customers_departments():
    result = run(LOGS.example("shop"), RecommendOptions())
    departments = np.array([item[:3] for item in result.log.items])
    recommender = result.at(None)
    lists = recommender.for_users(np.arange(100), 3)
    at_home = [
        departments[one.item] in departments[recommender.favourites(user)]
        for user, suggestions in enumerate(lists)
        for one in suggestions
    ]
    assert np.mean(at_home) > 0.97


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("user,item,rating,date\n7,1,5,2024-04-27\n8,2,3,2024-04-28", "no column of item names"),
        ("item,price\n1,$4.50\n2,$12.00", "no column of item names"),
        ("item,image\n1,https://example.org/1.png", "no column of item names"),
        ("item,buyer\n1,Ann\n1,Bob\n2,Ann", "no column of item names"),
        ("customer_id,name\n1,Ann\n2,Bob", "lists customers"),
        ("\n".join(f"{n},Film {n}" for n in range(20, 90)), "Only 1 of the 70 ids"),
    ],
)
def test_a_table_of_something_else_names_no_items(names, cause):
    log = "user,item\n" + "\n".join(f"u{n % 3},{n}" for n in range(1, 21))
    with pytest.raises(InputError, match=cause):
        result_of(log.encode(), names.encode())


@pytest.mark.parametrize(
    ("count", "codes"), [(3, ["few-names-match"]), (12, ["names-of-users"]), (20, [])]
)
def test_names_that_fit_badly_are_doubted(count, codes):
    log = "user,item\n" + "\n".join(f"{n % 12},{n}" for n in range(20))
    names = "id,name\n" + "\n".join(f"{n},Name {n}" for n in range(count))
    assert [doubt.code for doubt in result_of(log.encode(), names.encode()).log.doubts] == codes


def test_ids_that_differ_in_case_are_doubted_and_can_count_as_one():
    data = b"user,item,quantity\na,Milk,2\na,MILK,3\nb,MILK,1\nb,Tea,1"
    (doubt,) = result_of(data).log.doubts
    assert "“Milk” and “MILK”" in doubt
    assert "“Milk” and “Milk.”" in result_of(data.replace(b"MILK", b"Milk.")).log.doubts[-1]
    log = result_of(data, **doubt.changes).log
    assert (log.items, log.data.values.tolist(), log.doubts) == (["Milk", "Tea"], [5, 1, 1], [])


def test_nobody_is_offered_a_name_that_they_have_under_another_code():
    data = orders().replace(b"Thing 1,", b"THING 0,").replace(b"Thing 2,", b"Thing 0,")
    result = result_of(data)
    rows = table(result, "suggestions.csv", top=45)
    offered = set(numbers(rows.index[rows.item.isin(["p0", "p1", "p2"])]))
    assert offered == set(np.flatnonzero(~BOUGHT[:, :3].any(axis=1)))
    first, *others = result.catalogue.find(["p0", "p1", "p2"])
    assert not {one.item for one in result.at(3).for_newcomer({first: 1}, 45)} & set(others)


def test_a_saved_analysis_reopens_whole_and_takes_a_newer_log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def with_model(log):
        header, *lines = log.decode().splitlines()
        rows = (f"{line},m{line.split(',')[1][1:]},secret" for line in lines)
        return "\n".join([f"{header},model,note", *rows])

    def suggestions(words):
        assert main(["recommend", *words.split(), "--out", "out"]) == 0
        return Path("out/suggestions.csv").read_text(encoding="utf-8-sig")

    Path("old.csv").write_text(with_model(orders(BOUGHT[:100])))
    Path("new.csv").write_text(with_model(orders()))
    Path("names.csv").write_text("id,name\n" + "\n".join(f"m{n},=Nice {n}" for n in range(45)))
    choices = "--item-column model --names names.csv --skip m3 m4 --top 3"
    first = suggestions(f"old.csv {choices} --save shop.svdlab")
    assert "Nice 5" in first
    assert '"m3"' not in first
    assert suggestions("shop.svdlab") == first
    assert suggestions("shop.svdlab --newer-log new.csv") == suggestions(f"new.csv {choices}")
    assert b"secret" not in zlib.decompress(Path("shop.svdlab").read_bytes().partition(b"\n")[2])


def test_a_log_saved_in_format_3_still_opens():
    file = File(
        "log.svdlab", (Path(__file__).parents[3] / "data/version-3-log.svdlab").read_bytes()
    )
    data = LOGS.read([file], {})
    result = run(data, RecommendOptions.parse(data.settings)[0])
    assert (result.log.users, result.log.items) == (["ann", "bob"], ["A1", "A2", "A3"])
    assert result.log.data.values.tolist() == [2, 1, 4, 1]
    assert (np.diff(result.log.times) == 86_400).all()
    assert (result.catalogue.labels, result.withheld) == (["緑茶", "Jam", "Rye"], [2])
    assert result.log.roles["user"] == "customer"
