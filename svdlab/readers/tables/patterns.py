"""What headers, row names and totals tend to look like."""

import re

import numpy as np

from svdcore.arrays import Floats

# Our own exports put this in the corner, so that numeric labels read back as labels.
CORNER = "row label"

_SUBJECTS = (
    r"gene|probe(set)?|transcript|protein|feature|otu|asv|taxon|taxa|ensembl|tax|entrez|city|country|state|"
    r"region|station|store|person|patient|user|customer|item|product|movie|term|word|species|"
    r"site|group"
)
# Such a column holds codes for certain. The other names of ids are used for counts too.
_CODE_NAME = re.compile(
    rf"(?i)(.*[ _.])?(id|(zip|post(al)?) ?code|code|entrez|entrezgene|fips|pmid|"
    rf"({_SUBJECTS}|sample|subject)(id|code))|(?-i:.*[^A-Z]I[dD])|.*(番号|コード)"
)
_ID_NAME = re.compile(
    r"(?i)#|no\.?|nr\.?|n°|idx|index|row|rownames?|obs|case|sample|subject|name|label|serial|record|"
    r"participant|respondent|"
    r"year|date|.*[ _]no\.?|年[度次]?|西暦|連番|名前"
)
_SUBJECT = re.compile(
    rf"(?i)#? ?({_SUBJECTS}|sample|mirna|metabolite|compound|lipid|peptide|analyte)s?"
    r"([ _.]?(name|symbol))?|id_ref|"
    r"(.*[ _.])?symbol|都市|地域|国名?|都道府県|市区?町村|店舗|品目|商品|氏名|項目"
)
AXIS_NAME = re.compile(
    r"(?i)(wave[ _]?(length|number)s?|wave|lambda|λ|w[ln]|nm|cm-1|cm\^-1|1/cm|ppm|m/z|2 ?theta|2θ|"
    r"(raman|chemical)[ _]?shift|angle|depth|eV|freq(uency)?|energy|channel|pixel|"
    r"(retention |elapsed )?time(stamp)?)([ _/(\[].*)?|(波長|波数|周波数|時間|時刻)([ (（\[/].*)?"
)
PADDED = re.compile(r"\s*0\d+\s*")
TOTAL = re.compile(
    r"(?i)((.* )?(sub)?totals?|.*小計|sum(me)?|gesamt|average|mean|合 ?計|総 ?計|総 ?数|計|"
    r"平均|全 ?国):?"
)
FOOTNOTE = re.compile(r"(?i)[*†‡※©(（\[]|注|出典|出所|資料|(source|note)s?\b|.*[:：]|(\S+ ){4}")


def is_blank_corner(name: str) -> bool:
    return not name or name.startswith("Unnamed: 0")


def is_id_name(name: str) -> bool:
    """The last word decides, since several header rows are joined into one name."""
    last_word = name.rpartition(" ")[2]
    return is_code_name(name) or bool(_ID_NAME.fullmatch(name) or _ID_NAME.fullmatch(last_word))


def is_code_name(name: str) -> bool:
    return bool(_CODE_NAME.fullmatch(name))


def names_rows(corner: str) -> bool:
    """Whether a first cell says what the rows are, where a row would give its own name."""
    return any(name.fullmatch(corner) for name in (_CODE_NAME, _ID_NAME, _SUBJECT))


def is_counter(values: Floats) -> bool:
    """0, 1, 2 … or 1, 2, 3 …"""
    return len(values) > 1 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def is_whole(values: Floats) -> bool:
    return bool(np.isfinite(values).all() and (values == np.round(values)).all())


def is_monotonic(values: Floats) -> bool:
    return bool((values[1:] > values[:-1]).all() or (values[1:] < values[:-1]).all())


def is_evenly_spaced(values: Floats, slack: float = 0.05) -> bool:
    """The longest step may exceed the shortest by the share `slack`."""
    steps = np.abs(np.diff(values))
    return (
        len(values) > 2 and is_monotonic(values) and bool(steps.max() <= (1 + slack) * steps.min())
    )


def is_mostly_even(values: Floats) -> bool:
    """In steps or in ratios, but for a few gaps, repeats or joins between detectors."""
    known = values[~np.isnan(values)]
    if len(known) < 20 or len(np.unique(known)) < 0.9 * len(known):
        return False
    scales = [known, np.log(known)] if known.min() > 0 else [known]
    return any(
        np.isclose(steps, np.median(steps), rtol=0.03, atol=0).mean() >= 0.9
        for steps in map(np.diff, scales)
    )


def are_serial(values: Floats) -> bool:
    """Whole numbers so close together that measurements would repeat."""
    known = values[~np.isnan(values)]
    is_dense = len(known) >= 20 and np.ptp(known) < 3 * len(known)
    return bool(is_dense and is_whole(known) and are_distinct(known))


def are_distinct(values: Floats) -> bool:
    return len(np.unique(values)) == len(values)


def in_year_range(values: Floats) -> Floats:
    return ((values >= 1700) & (values <= 2200)).astype(np.float64)


def are_dates(values: Floats) -> bool:
    """202401, 20240131, or seconds since 1970 that run in order."""
    if len(values) < 5 or not is_whole(values):
        return False
    if values.min() >= 10**9 and values.max() < 2.2e9:
        return is_monotonic(values) and bool(np.ptp(values) < values.min() / 10)
    months, days = np.divmod(values, 100) if values.min() > 10**7 else (values, np.ones(1))
    is_valid = np.isin(months % 100, range(1, 13)).all() and np.isin(days, range(1, 32)).all()
    return bool(is_valid and are_years(months // 100))


def are_years(values: Floats) -> bool:
    return len(values) > 1 and is_whole(values) and bool(in_year_range(values).all())
