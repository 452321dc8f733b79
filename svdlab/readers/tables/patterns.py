"""What headers, row names and totals tend to look like."""

import re

import numpy as np

from svdcore.arrays import Floats

# Our own exports put this in the corner, so that numeric labels read back as labels.
CORNER = "row label"

ID_NAME = re.compile(
    r"(?i)(#|no\.?|nr\.?|n°|id|idx|index|row|rownames?|obs|case|sample|subject|name|label|code|"
    r"serial|year|date|.*[ _.]id|.*[ _](code|no\.?)|(?-i:.*[a-z]I[dD])|.*(番号|コード)|年度?|"
    r"西暦|連番|名前)"
)
_SUBJECT = re.compile(
    r"(?i)(gene|probe|city|country|state|region|station|store|person|user|item|product|term|word|"
    r"species|site|group)s?|都市|地域|国名?|都道府県|市区?町村|店舗|品目|商品|氏名|項目"
)
CODE_NAME = re.compile(r"(?i).*(id|code|番号|コード)")
TOTAL = re.compile(
    r"(?i)((.* )?(sub)?totals?|.*小計|sum(me)?|gesamt|average|mean|合 ?計|総 ?計|総 ?数|計|"
    r"平均|全 ?国):?"
)
FOOTNOTE = re.compile(r"(?i)[*†‡※©(（\[]|注|出典|出所|資料|(source|note)s?\b|.*[:：]|(\S+ ){4}")


def is_blank_corner(name: str) -> bool:
    return not name or name.startswith("Unnamed: 0")


def is_id_name(name: str) -> bool:
    """The last word decides, since several header rows are joined into one name."""
    return bool(ID_NAME.fullmatch(name) or ID_NAME.fullmatch(name.rpartition(" ")[2]))


def names_rows(corner: str) -> bool:
    """Whether a first cell says what the rows are, where a row would give its own name."""
    return bool(ID_NAME.fullmatch(corner) or _SUBJECT.fullmatch(corner))


def is_counter(values: Floats) -> bool:
    """0, 1, 2 … or 1, 2, 3 …"""
    return len(values) > 1 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def is_whole(values: Floats) -> bool:
    return bool(np.isfinite(values).all() and (values == np.round(values)).all())


def is_monotonic(values: Floats) -> bool:
    return bool((values[1:] > values[:-1]).all() or (values[1:] < values[:-1]).all())


def in_year_range(values: Floats) -> Floats:
    return ((values >= 1700) & (values <= 2200)).astype(np.float64)


def are_years(values: Floats) -> bool:
    return len(values) > 1 and is_whole(values) and bool(in_year_range(values).all())
