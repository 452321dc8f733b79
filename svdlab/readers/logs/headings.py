"""What a column's heading says that it holds."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

_PERSON = (
    "(?:user|customer|cust|client|member|shopper|buyer|reviewer|critic|rater|visitor|listener"
    "|reader|player|patron|person|account|household"
    "|ユーザー?|利用者|顧客|会員|お客様|購入者|注文者|得意先|取引先|客先)"
)
_ORDER = (
    "(?:order|invoice|transaction|trans|basket|receipt|session|cart|bill"
    "|注文|受注|伝票|取引|レシート)"
)
_THING = (
    "(?:lineitem|item|product|prod|stock|article|goods|variant|movie|film|book|artist|song|track"
    "|album|game|anime|video|course|recipe|business|商品|製品|品目|作品|映画|アイテム|書籍|楽曲)"
)
_ID = "(?:id|no|nr|num|number|code|key|番号|コード|cd|管理番号)"
_NAME = "(?:name|title|名|名称|氏名|名前|タイトル)"
_RATING = "(?:ratings?|score|overall|stars?|評価|評点|星)"

# For each role, from the surest wording to the loosest.
_PATTERNS = {
    "user": (
        f"{_PERSON}unique{_ID}",
        f"{_PERSON}{_ID}|uid",
        f"{_PERSON}s?",
        f"(?:{_PERSON}|billing)?(?:e?mail(?:address)?|メール(?:アドレス)?)",
        f"(?:loyalty|ポイント)?(?:card|カード){_ID}",
        f"(?:{_PERSON}|billing){_NAME}|氏名|お名前",
    ),
    "order": (f"{_ORDER}{_ID}|tid", _ORDER),
    "item": (
        f"{_THING}{_ID}|iid|品番",
        f"{_THING}?(?:sku|isbn|asin|upc|ean|jan|barcode){_ID}?",
        f"{_THING}s?",
        f"{_THING}{_NAME}|品名",
        f"{_THING}description|title|タイトル",
        "description",
    ),
    "rating": (_RATING, f"(?!av|mean|total|num|平均).*{_RATING}(?:値|点|点数|value)?", "点数"),
    "quantity": (
        f"(?:{_THING}|{_ORDER}|net|購入)?(?:quantity|qty|units|数量|個数)(?:ordered|sold)?",
        "(?:play|listen|view|click|purchase|order)?counts?|plays|listens|views|clicks|purchases",
        "amount|weight|hours|playtime|frequency|(?:再生|購入|閲覧)?回数|(?:再生|購入|注文|販売)数",
        "(?!.*(?:stock|refund|return|total|在庫|返品|合計)).*(?:quantity|qty|数量|個数|点数).*",
    ),
    "time": (
        f"(?:{_ORDER}|purchase|review|rating|event|unix|unixreview|購入|購買|売上|販売|評価)?"
        "(?:date|time|timestamp|datetime|日|日時|日付|年月日)|ts|when|createdat",
        ".*(?:date|timestamp|datetime|edat|日時|日付)|date.*|.*(?:dat|dt|ymd)",
    ),
    "name": (
        f"{_THING}{_NAME}|品名",
        "title|タイトル",
        f"{_THING}s?",
        _NAME,
        f"{_THING}?description",
    ),
    "status": (
        f"(?:{_ORDER}|financial|payment|fulfill?ment|line|item|対応|発送|決済|売上|返品)?"
        "(?:status|state|type|ステータス|状況|状態|区分|種別)",
    ),
    "money": (".*(?:price|cost|amount|total|revenue|sales|spend|paid|単価|価格|金額|売上|合計).*",),
    "id": (f".*{_ID}",),
    "line": (f"(?:row|line|review|rating|record|event)?{_ID}|index|unnamed0",),
    "items": ("items|products|basket|itemlist|商品リスト|商品一覧",),
    "category": (".*(?:category|genre|brand|type|department|カテゴリ|分類|ジャンル|ブランド).*",),
}
# Headings that tell a header from a line of data.
KNOWN_HEADINGS = re.compile(
    f"(?i)(?:{_PERSON}|{_ORDER}|{_THING})s?[ _.-]?(?:{_ID}|{_NAME}|description)?"
    f"|{_RATING}|点数|sku|email"
)


def headed(role: str, names: Sequence[str]) -> Iterator[int]:
    """The columns whose headings fit `role`, the best fit first."""
    plain = [re.sub(r"[\W_]", "", _without_remark(name)) for name in names]
    for pattern in _PATTERNS[role]:
        yield from (column for column, name in enumerate(plain) if re.fullmatch(pattern, name))


def _without_remark(name: str) -> str:
    """
    >>> _without_remark("Rating (1-5)")
    'rating '
    """
    return re.sub(r"(?<=.)\(.*\)$", "", unicodedata.normalize("NFKC", name[:100]).lower().strip())
