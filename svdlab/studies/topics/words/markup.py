"""What stands in a text and is no word: links, addresses, @names, HTML tags and entities."""

import re

_NO_WORD = re.compile(
    r"""
    (?:https?://|www\.) [!-~]+
    | (?<![\w.-]) [\w-]++ (?:\.[\w-]++)*? \.[a-z]{2,4} / [!-~]+    # t.co/x1
    | (?<![\w.+-]) [\w.+-]*+ @ [\w.-]+                             # addresses and @names
    | (?<=\w) \. (?:com|org|net|co\.[a-z]{2}) \b                   # the site's name stays
    | </? [a-z][a-z0-9]*+ (?:\s+[\w-]+=[^<>]{0,1000})? \s*/?>
    | &\#?\w{2,8};
    """,
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_SIGN = re.compile(r"[/@<&]|\.[a-zA-Z]{2}")


def without_markup(text: str) -> str:
    """Commas take its place, so that every word keeps its position.

    >>> without_markup("@ann see t.co/x &lt;3")
    ',,,, see ,,,,,, ,,,,3'
    """
    return _NO_WORD.sub(lambda found: "," * len(found[0]), text) if _SIGN.search(text) else text
