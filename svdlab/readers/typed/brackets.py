"""Round brackets that hold rows or entries, and not arithmetic."""

import re

_MARK = re.compile(r"[()\[\]{},;\t]")
# What follows a name belongs to it, as in array([1, 2], dtype=int).
_FREE_OPENING = re.compile(r"(?:(?<![^\W\d])|(?<=diag))\(")


def squared(text: str) -> str:
    """Square brackets for each round pair that a comma, semicolon or tab divides.

    Text that is divided outside all brackets is a table, where (1,5) may be a negative amount.

    >>> squared("1/(1+1) ((1, 2), (3, (4)))")
    '1/(1+1) [[1, 2], [3, (4)]]'
    """
    characters, opened, divided = list(text), list[int](), set[int]()
    for mark in _MARK.finditer(text.rstrip(";")):
        if mark[0] in "([{":
            opened.append(mark.start())
        elif not opened:
            return text
        elif mark[0] in ",;\t":
            divided.add(opened[-1])
        elif (start := opened.pop()) in divided and _FREE_OPENING.match(text, start):
            characters[start], characters[mark.start()] = "[", "]"
    return "".join(characters)
