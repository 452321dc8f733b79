"""The matrix in a piece of LaTeX, without the question and the display around it."""

import re

from svdcore.errors import InputError
from svdcore.messages import msg

_ENVIRONMENT = r"\{(?:\w*matrix\*?|array|tabular)\}"
# Japanese keyboards and fonts give a yen sign for the backslash.
_ANY_BEGINNING = re.compile(rf"[\\¥￥]begin *{_ENVIRONMENT}")
_END = re.compile(rf"\\end *{_ENVIRONMENT}|\Z")
_COMMENT = re.compile(r"(?<![\\0-9])%.*")
# A word is no command and no name of a number. One Latin letter alone may be a variable.
_WORD = r"(?<![\\a-zA-Z])(?!sqrt|pi\b)[a-zA-Z]{2,}|(?![a-zA-Zᵀ])[^\W\d_]|\\text\w*"
_BEFORE_FORMULA = re.compile(rf"=[\s&]*|\$|\\[\[(]|(?:{_WORD})[\s.,:;?。}}]*")
_AFTER_FORMULA = re.compile(rf"\$|\\[\])\\]|[,。]|\.(?=\s|\Z)|\\end|{_WORD}")


def holds_matrix(line: str) -> bool:
    has_command = "\\" in line or "¥" in line or "￥" in line  # far quicker than the search
    return has_command and bool(_ANY_BEGINNING.search(line))


def formula_in(text: str) -> str:
    r"""The one matrix with its factor and brackets. `text` is in its plain spelling.

    >>> formula_in(r"Factor $A = 2\begin{bmatrix}1&2\end{bmatrix}$, by hand.")
    '2\\begin{bmatrix}1&2\\end{bmatrix}'
    """
    text = _COMMENT.sub("", text)
    beginnings = list(_ANY_BEGINNING.finditer(text))
    if len(beginnings) != 1:
        raise InputError(
            msg(
                "The text holds {count} LaTeX matrices. Give exactly one.",
                count=len(beginnings),
            )
        )
    start = beginnings[0].start()
    end = next(_END.finditer(text, start)).end()
    front = _BEFORE_FORMULA.split(text[:start])[-1]
    back = _AFTER_FORMULA.split(text[end:], maxsplit=1)[0]
    return _without_openings(front) + text[start:end] + _without_closings(back)


def _without_openings(front: str) -> str:
    r"""A group such as {\displaystyle … opens before the matrix, and closes after it."""
    unpaired = max(front.count("{") - front.count("}"), 0)
    return " ".join(front.replace("{", "", unpaired).split()).lstrip("& ")


def _without_closings(back: str) -> str:
    unpaired = max(back.count("}") - back.count("{"), 0)
    return "".join(back.rsplit("}", unpaired)).rstrip(" \n.")
