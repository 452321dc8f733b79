import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svdlab import index_documents
from svdlab.studies.topics.index import index_texts
from svdlab.studies.topics.search import find
from svdlab.studies.topics.words.cutter import Cutter, WordRules
from svdlab.studies.topics.words.pairs import frequent_phrases
from svdlab.studies.topics.words.word import STOP_WORDS


def counts(*texts, **rules):
    index = index_texts(texts, WordRules(**rules), 2, "counts", 1)
    return dict(zip(index.terms, index.counts.sum(axis=1), strict=True))


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("景色がすばらしかったです", "景色 すばらしい"),
        ("朝ごはんがおいしくなかった", "朝ごはん おいしくない"),
        ("駐車場の従業員が不親切で、大浴場は使いにくい", "駐車場 従業員 不親切 大浴場 使いにくい"),
        ("委員会の3人が1990年に東京都へ行ってみた", "委員会 東京都 行く"),
        ("良いものを見た。お風呂をおすすめします", "良い 見る お風呂 おすすめ"),
        ("ｺﾝﾋﾟｭｰﾀのＷｉ－Ｆｉでmoviesを観る", "コンピュータ wi-fi movies 観る"),
        ("狭すぎ。ゆっくりしたいので、お願いします", "狭い ゆっくり お願い"),
        ("朝こ\u3099はんを待たなければならない", "朝ごはん 待つ"),
        ("We'll e-mail the league's user-made list", "e-mail league user made list"),
        ("한국어 문장 привет l'hôtel हिन्दी", "한국어 문장 привет hôtel हिन्दी"),
    ],
)
def test_terms_are_whole_words(text, terms):
    assert set(counts(text)) == set(terms.split())


@pytest.mark.parametrize(
    ("texts", "term"),
    [
        (["うるさくて", "煩い", "うるさかった"], "うるさい"),
        (["素晴らしい", "すばらしかった", "すばらしく"], "すばらしい"),
        (["綺麗です", "きれいな", "きれいでした"], "きれい"),
        (["サーバ", "サーバー", "サーバー"], "サーバー"),
        (["お部屋", "部屋", "部屋です"], "部屋"),
        (["movie", "Movies", "movies"], "movies"),
        (["viruses", "virus", "virus"], "virus"),
        (["cookies", "cookie", "cookie"], "cookie"),
        (["child", "children", "children"], "children"),
        (["slept", "sleeping", "slept"], "slept"),
        (["wifi", "Wi-Fi", "wi-fi"], "wi-fi"),
    ],
)
def test_variants_are_one_term_in_its_commonest_spelling(texts, term):
    assert counts(*texts) == {term: 3}


@pytest.mark.parametrize(
    ("praise", "denials"),
    [
        ("おいしい", "おいしくない/美味しくはなかった/おいしくありません/おいしいとは思わない"),
        ("きれい", "きれいではない/綺麗じゃなかった/きれいではありません/きれいとは言えない"),
        ("良い", "良くない/よくなかった/よくありません/良いわけではない"),
        ("快適", "快適とはいえません/快適とは言い難い/快適だったとは言えない"),
        ("楽しい", "楽しかったわけではない/楽しいとは全く思わない/楽しくなんかない"),
        ("満足", "満足できない/満足していません/満足しなかった"),
        ("clean", "not clean/It wasn't very clean/did not feel clean/isn’t at all clean"),
        ("helpful", "wasnt super helpful/hardly helpful/I don't think it's helpful"),
        ("useful", "I didn't find it useful/no longer useful"),
    ],
)
def test_a_negated_adjective_is_a_term_of_its_own(praise, denials):
    texts = denials.split("/")
    assert list(counts(praise, *texts).values()) == [1, len(texts)]
    assert index_documents([praise, *texts]).search(praise)[1:] == pytest.approx(0)


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("広くも安くもない", {"広くもない", "安くもない"}),
        ("きれいでも親切でもありません", {"きれいでもない", "親切でもありません"}),
        ("きれいでも安くはない", {"きれい", "安くはない"}),
        ("清潔感がない。文句なし", {"清潔感がない", "文句なし"}),
        ("not friendly or very helpful", {"not friendly", "not helpful"}),
        ("Neither clean nor quiet", {"not clean", "not quiet"}),
        ("It isn't user-friendly", {"not user-friendly"}),
        ("cheap or clean", {"cheap", "clean"}),
    ],
)
def test_how_far_a_denial_reaches(text, terms):
    assert set(counts(text)) == terms


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("おいしいじゃないですか", "おいしい"),
        ("おいしくなくはない", "おいしい"),
        ("よかったじゃない", "よい"),
        ("きれいなだけでなく", "きれい"),
        ("暑くていられない", "暑い"),
        ("not only clean", "clean"),
    ],
)
def test_what_only_looks_like_a_denial(text, term):
    assert counts(text) == {term: 1}


def test_parts_of_speech_are_chosen_among_japanese_words():
    text = "静かな部屋で安いwineを飲む"
    assert set(counts(text, parts_of_speech=("noun",))) == {"部屋", "wine"}
    assert set(counts(text, parts_of_speech=("verb", "adjective"))) == {
        "静か",
        "安い",
        "飲む",
        "wine",
    }


def test_phrases_stay_whole():
    found = counts(
        "露天風呂と内の風呂、道の駅",
        "Credit  Cards discredit card",
        phrases=("露天風呂", "道の駅", "credit card"),
    )
    assert found.pop("内") == 1
    assert found == dict.fromkeys(
        ["露天風呂", "道の駅", "風呂", "credit card", "discredit", "card"], 1
    )


def test_stop_words_take_their_inflections_and_nothing_else():
    stops = STOP_WORDS | {"Hotel", "泊まる", "良い", "露天風呂"}
    texts = "hotels can sell cans", "泊まった。泊まらない。良かった。良くない。露天風呂と風呂"
    assert set(counts(*texts, stop_words=stops)) == {"sell", "cans", "良くない", "風呂"}


def test_chinese_is_not_cut_as_japanese():
    assert index_documents(["我喜欢学习中文", "今天天气很好"]).search("学习") == pytest.approx(
        [1.5, 0]
    )


def test_a_text_beyond_sudachis_size_limit():
    assert counts("犬が走る。" * 4000, "ﷺ" * 4000 + "の\ud800猫")["走る"] == 4000


def test_threads_share_an_index():
    index = index_documents(["部屋がうるさくて", "景色がすばらしかった", "good movies"])
    queries = ["うるさい。" * 200, "素晴らしい。" * 200, "movie " * 200] * 8
    with ThreadPoolExecutor(6) as pool:
        assert [found.argmax() for found in pool.map(index.search, queries)] == [0, 1, 2] * 8


def test_english_never_loads_the_dictionary():
    code = (
        "import sys, svdlab; assert 'Stemmer' not in sys.modules;"
        "svdlab.index_documents(['caf\\xe9 au lait', 'green tea']).search('tea \\u304a\\u8336');"
        "assert 'sudachipy' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@settings(max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from([*"おくないでは高的さ3人不a- 。ｶﾞ㈱İß'", "not ", "ません"])).map(
        "".join
    )
)
def test_the_words_that_are_marked_are_the_words_that_are_counted(text):
    cutter = Cutter(WordRules(phrases=("a-a", "高さ")), japanese=True)
    assert [span.word for span in cutter.spans(text)] == cutter.words(text)


@pytest.mark.parametrize(
    "markup",
    [
        "https://t.co/a1b?x=y&z=w",
        "pic.twitter.com/abc",
        "www.example.org",
        "@some_one",
        "ann.lee+shop@mail.example.co.jp",
        "&lt;&gt; &amp;quot; &#39; &nbsp;",
        '&lt;a href="x"&gt;<br />',
    ],
)
def test_links_names_addresses_and_markup_are_no_words(markup):
    assert index_documents([f"coffee {markup} cake", "tea"]).terms == ["coffee", "cake", "tea"]


def test_words_beside_a_link_or_a_slash_stay():
    terms = index_documents(["詳細はhttps://example.jp/aを確認", "coffee/cake caf&eacute;"]).terms
    assert set(terms) == {"詳細", "確認", "coffee", "cake", "café"}


def test_a_compound_is_one_term_however_it_is_written():
    texts = ["Top up failed", "a top-up", "topups", "I topped up", "top up", "top floor"]
    index = index_documents(texts)
    assert index.counts[[index.terms.index("top up")]].toarray().tolist() == [[1] * 5 + [0]]
    for query in "topup", "top-up", "top up":
        assert find(index, query, "keywords").keywords.astype(bool).tolist() == [1] * 5 + [0]


def test_words_that_only_look_like_a_compound_stay_apart():
    index = index_documents(["a case in point", "casein", "use less", "useless", "may be", "maybe"])
    assert not [term for term in index.terms if " " in term]


def test_frequent_phrases_are_pairs_that_mostly_come_together():
    texts = [f"{verb} exchange rate, please" for verb in ("show", "check", "fix")]
    texts += [f"{n}件目の露天風呂が広い" for n in range(4)]
    cutter = Cutter(WordRules(), japanese=True)
    assert frequent_phrases(texts, cutter) == ["露天風呂", "exchange rate"]
