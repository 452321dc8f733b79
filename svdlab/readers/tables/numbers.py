"""What one cell holds, and which decimal mark a file uses."""

import math
import re
import unicodedata
from collections.abc import Iterable

from svdcore.messages import msg
from svdlab.advice import Advice
from svdlab.readers.remarks import Remarks
from svdlab.readers.typed import maths_in_cell
from svdlab.wording import quoted

# Kinds of cell. From NUMBER on, the cell has a value.
BLANK, MISSING, WORD, NUMBER, PERCENT, FRACTION, TRUTH, OTHER_MARK, FLAGGED = range(9)

MISSING_MARKS = frozenset(
    r"""
    na n/a n.a. n.a nan -nan null none nil <na> nd n.d. missing \n ? ?? - -- --- . .. ... : * **
    *** #n/a #na #div/0! #value! #ref! #num! #null! #name?
    … ‥ ・ ― ー ─ 欠損 欠測 不明 不詳
    """.split()
)
_PLAIN_CHARACTERS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    **dict.fromkeys(map(ord, "−–—‐‑‒△▲"), ord("-")),  # Japanese tables write negatives with △
    **dict.fromkeys(map(ord, "\u00a0\u2009\u202f\u3000"), ord(" ")),
    **dict.fromkeys(map(ord, "\0\u200b\u200e\u200f\ufeff")),
    ord("’"): ord("'"),
}
_MONEY = r"(?:[A-Z]{0,2}\$|[€£¥￥₩₹₽¢円\\]|USD|EUR|JPY|GBP|CHF)"
_DRESSED = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+]?) ?(?:{_MONEY} ?(?P<late>[-+(]?))?"
    rf"(?P<digits>[0-9.,](?:[0-9.,' ]*[0-9.])?)(?P<power>[eE][-+]?[0-9]+|[dD][-+][0-9]+)?"
    rf" ?(?:{_MONEY}|(?P<percent>%))?(?P<close>\))?"
)
_DIGITS = {
    point: re.compile(
        rf"(?:[0-9]+|[1-9][0-9]{{0,2}}([{group}' ])[0-9]{{3}}(?:\1[0-9]{{3}})*"
        rf"|[1-9][0-9]?(?:[{group}][0-9]{{2}})+(?<=,..)[{group}][0-9]{{3}})"  # 12,34,567 (India)
        rf"(?:[{point}][0-9]*)?|[{point}][0-9]+"
    )
    for point, group in (".,", ",.")
}
_SIMPLE = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
# Most labels are told at once: they start with a letter, and not as a currency or a root does.
_LABEL = re.compile(
    r"(?!USD|EUR|JPY|GBP|CHF|(?i:sqrt|true|false|inf|missing|n))[A-Za-z][\w .-]*", re.A
)
# Statistics offices mark a value as provisional, estimated and so on. None of these is a unit.
_FLAG = re.compile(r"(.*[\d:])(?: [bcdenpruz]{1,3}|\*{1,3}| ?[†‡]| ?\[[a-z]\]| ?\([a-z]\))")
_LONGEST_NUMBER = 400
_DECISIVE_LEAD = 500  # cells, which is more than one column of a sample has


def parse_cell(cell: str, decimal: str = ".") -> tuple[float, int]:
    """The value (NaN if none) and the kind."""
    if len(cell) > _LONGEST_NUMBER and len(cell := cell.strip()) > _LONGEST_NUMBER:
        return math.nan, WORD
    if (decimal == "." or "." not in cell) and _SIMPLE.fullmatch(
        plain := cell.replace(decimal, ".")
    ):
        return float(plain), NUMBER
    if _LABEL.fullmatch(cell):
        return math.nan, WORD
    text = cell.translate(_PLAIN_CHARACTERS).strip()
    if not text:
        return math.nan, BLANK
    if text.lower() in MISSING_MARKS:
        return math.nan, MISSING
    if text.lower() in ("true", "false"):
        return float(text.lower() == "true"), TRUTH
    if text.lower().lstrip("+-") in ("inf", "infinity", "∞"):
        return math.inf, NUMBER
    if found := _DRESSED.fullmatch(text):
        return _dressed(found, decimal)
    if found := _FLAG.fullmatch(text):
        number, kind = parse_cell(found[1], decimal)
        return number, FLAGGED if kind >= NUMBER else kind
    if (value := maths_in_cell(text)) is not None:
        return value, FRACTION
    return math.nan, WORD


def is_number(cell: str) -> bool:
    """Under either decimal mark."""
    return parse_cell(cell)[1] >= NUMBER


def _dressed(found: re.Match[str], decimal: str) -> tuple[float, int]:
    """A number with grouping, currency, a percent sign or accounting brackets."""
    signs = (found["open"] or "") + found["sign"] + (found["late"] or "")
    if len(signs) > 1 or (signs == "(") != bool(found["close"]):
        return math.nan, WORD
    for mark in decimal, "," if decimal == "." else ".":
        if _DIGITS[mark].fullmatch(found["digits"]):
            digits = re.sub(f"[^0-9{mark}]", "", found["digits"]).replace(mark, ".")
            power = int((found["power"] or "e0")[1:]) - (2 if found["percent"] else 0)
            value = float(f"{'-' if signs in ('-', '(') else ''}{digits}e{power}")
            return value, OTHER_MARK if mark != decimal else PERCENT if found["percent"] else NUMBER
    return math.nan, WORD


def choose_decimal(columns: Iterable[Iterable[str]], separator: str, remarks: Remarks) -> str:
    """The mark that most cells can only be read with. `1,234` and `1.234` fit both."""
    votes, open_cell, has_hundreds, is_grouped = {".": 0, ",": 0}, "", False, False
    for cells in columns:
        found = (
            _DRESSED.fullmatch(x[:_LONGEST_NUMBER].translate(_PLAIN_CHARACTERS).strip())
            for x in cells
        )
        written = [number["digits"] for number in found if number]
        for digits in written:
            fits = [mark for mark in ".," if _DIGITS[mark].fullmatch(digits)]
            if len(fits) == 1:
                votes[fits[0]] += 1
            elif (
                fits
                and "," not in open_cell
                and ("," in digits or ("." in digits and not open_cell))
            ):
                open_cell = digits
        if abs(votes["."] - votes[","]) > _DECISIVE_LEAD:
            break
        # No measurement jumps from 987 to 1.234, but many go on to 1,234.
        if any(len(digits) == 3 and digits.isdigit() for digits in written):
            has_hundreds = True
            is_grouped |= separator == "," or any("," in digits for digits in written)
    if any(votes.values()) or not open_cell:
        return "," if votes[","] > votes["."] else "."
    if is_grouped and separator != ";":
        return "."
    decimal, other = (",", ".") if "," in open_cell and separator == ";" else (".", ",")
    if "," in open_cell or separator == ";" or has_hundreds:
        doubt = msg(
            "{cell} was read as {value:g}, but could mean {other:g}. If so, change the "
            "decimal mark.",
            cell=quoted(open_cell),
            value=parse_cell(open_cell, decimal)[0],
            other=parse_cell(open_cell, other)[0],
        )
        action = msg("Read it the other way")
        remarks.doubts.append(
            Advice("decimal-mark", doubt, action=action, changes={"decimal": other})
        )
    return decimal


def clean_label(cell: str) -> str:
    """One line of composed text, without the apostrophe that shields a formula."""
    if cell.isascii() and cell.isalnum():
        return cell
    text = " ".join(cell.replace("\0", "").split())
    if text.startswith("'") and text.lstrip("'").startswith(("=", "+", "-", "@")):
        text = text[1:]
    return unicodedata.normalize("NFC", text)
