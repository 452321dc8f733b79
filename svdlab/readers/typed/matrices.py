"""A whole typed matrix: its notation, and the name, factor and transpose around it."""

import operator
import re
from fractions import Fraction
from itertools import chain

import numpy as np

from svdcore.errors import InputError, message_of
from svdcore.messages import msg, sentences
from svdlab import limits
from svdlab.advice import Advice
from svdlab.matrix import Matrix, unlabelled
from svdlab.readers.typed.arithmetic import Number, calculated
from svdlab.readers.typed.brackets import squared
from svdlab.readers.typed.entries import Cursor, plain_spelling, whole_entry
from svdlab.readers.typed.latex import formula_in, holds_matrix
from svdlab.readers.typed.rows import LONGEST_EXERCISE, Rows, bare_rows, bracketed_rows, latex_rows
from svdlab.wording import quoted

# The notation shows within this many characters of either end.
_GLANCE = 400
_LONGEST_DIAGONAL = 300

_NAME = re.compile(r"(?:(?:In|Out)\[[0-9]+\]:?= *)?(?:[^=,;\t\n\[]{1,30}(?:=(?!=)|<- ))?\s*")
_MATH_MODE = re.compile(r"\A\s*(?:\$\$?|\\[\[(])(?=[^$]*\\)|(?:\$\$?|\\[\])])[\s.,]*\Z")
_COMMENT = re.compile(r"(?m)(?:^|(?<=[\s;,\]]))[%#] ?[^\W\d].*")
_CONTINUATION = re.compile(r"(?<=[^\s.]) *\.\.\. *\n")
_OPENING = re.compile(
    r"(?P<factor>[^,;\t\n\[\]\"]*?(?:Sqrt\[[^\]]*\][^,;\t\n\[\]\"]*?)*?)\s*"
    r"(?:(?:[(\[]\s*)?(?P<latex>\\begin *\{"
    r"(?:(?:array|tabular)\} *\{[^}]*|\w*matrix\*?)\}(?:\[[lcr]\])?)"
    r"|(?:(?:(?P<diagonal>diag\(?|DiagonalMatrix\[)|(?P<transposed>[Tt]ranspose[(\[])"
    r"|[\w.]*(?:array|[Mm]atrix|mat|tensor)\(|MatrixForm\[)\s*)?"
    r"(?=(?:(?<!Sqrt)\[|\{(?=\s*\{)|(?<![\w}^])\{)(?![\s\[{]*[\"'])))"
)
_ENDING = re.compile(r"[\]}](?:[\s);.]*|\s*(?:[*/^.'ᵀ)]|[-+] |,\s*dtype)[^\n]*|,?\s*\]|\s*\).*)\Z")
_AFTER = re.compile(
    r"(?:,\s*dtype=[\w.]+)?[\s)\]]*+(?P<transposed>\.?'|\.T|ᵀ|\^\{?T\}?)?\s*+"
    r"(?:// *MatrixForm|\.?(?P<factor>[*/][^;]+))?[\s;.]*"
)
_FRONT = re.compile(r"\A\s*(.*?)\s*(?:\.?\*)?\Z", re.DOTALL)
_UNCLOSED = re.compile(r"[\[{\s]+[-+.0-9][^\]})]*\Z")
_WORD = re.compile(r"(?<![\w.\\])(?!(?:sqrt|pi|nan)(?![a-z]))[^\W\d]\w*+(?!\()|[\"|:]|\[,", re.I)
_MATHS = re.compile(
    r"sqrt|√|\^|\\frac|[0-9][\s,/*-]*+(?:pi\b|[a-z]+\()|[0-9)](?: [+*/] |[+*])[0-9(]", re.IGNORECASE
)
_TYPED_FIRST_LINE = re.compile(
    r"[\[{=$&\\]|[*;]\s*$|^ *Columns? 1|[a-z]\([a-z(]*[-0-9]|^ *\(.*,(?![0-9]{3}).*\) *$"
)
_CALL = re.compile(r"[\w.]+\((?:[^()]|\([^()]*+\))*+\);?")
_LABEL = re.compile(rf"^[ \t,;]*+(?:{_WORD.pattern})", re.IGNORECASE | re.MULTILINE)
_SEMICOLON_ROWS = re.compile(r"(?=[^;\n]*?[^\s;,][ ,]++[^\s;,])[^;\n]*+;(?:[^\n]*\Z| *\n)")
_DECIMAL_COMMAS = re.compile(r"(?: *[-+]?[0-9.]+(?:,[0-9]+)? *(?:;|\Z))+")
_SPACED_DECIMAL_COMMA = re.compile(r"[0-9],[0-9]++[ \t]++[-+]?[0-9]|[0-9][ \t]++[-+]?[0-9]++,[0-9]")
_PRINTED_FACTOR = re.compile(r"([-(0-9.√][^\s,;]{0,60}) ?\* *\n")
_PRINTED_COLUMNS = re.compile(r"(?m)^ *Columns? [0-9]+(?: (?:through|and) [0-9]+)?:? *$")


def read_typed(lines: list[str]) -> Matrix | None:
    """None if the text is not typed maths, but a table."""
    rows = typed_rows(lines)
    if rows is None:
        return None
    values = np.fromiter(chain.from_iterable(rows), float, len(rows) * len(rows[0]))
    note = msg("Format: a matrix written as code, without labels.")
    matrix = unlabelled(values.reshape(len(rows), -1), note)
    if _DECIMAL_COMMAS.fullmatch("\n".join(lines[:3]).strip()):
        doubt = msg(
            "Semicolons were read as the ends of rows. If this is one row with decimal "
            "commas, set the separator to semicolon."
        )
        matrix.doubts.append(Advice("semicolon-rows", doubt))
    return matrix


def typed_rows(lines: list[str], *, bare: bool = False) -> Rows | None:
    """The entries, as fractions where they are. `bare` takes any lines without labels as rows."""
    is_latex = any(map(holds_matrix, lines))
    if not (bare or is_latex or _may_be_typed(lines)):
        return None
    text = plain_spelling("\n".join(line for line in lines if line[:3] != "```")).strip()
    text = text.removesuffix("\n>>")  # MATLAB's next prompt
    rows = _in_latex(formula_in(text)) if is_latex else _in_code(text, bare)
    if rows is None:
        return None
    if not rows:
        raise InputError(msg("The matrix has no entries. Type some, such as [1 2; 3 4]."))
    limits.check_shape(len(rows), len(rows[0]))
    return rows


def _in_latex(formula: str) -> Rows:
    opening = _OPENING.match(formula[:_GLANCE])
    if not (opening and opening["latex"]):
        raise InputError(
            msg("The LaTeX at {text} cannot be read. Give the matrix alone.", text=quoted(formula))
        )
    return _enclosed(formula, opening)


def _in_code(text: str, bare: bool) -> Rows | None:
    if "\\" in text:
        text = _MATH_MODE.sub("", text).strip()
    body = _NAME.sub("", text, count=1)
    return _read(squared(body) if len(body) <= LONGEST_EXERCISE else body, bare, body != text)


def _may_be_typed(lines: list[str]) -> bool:
    """A look at the first lines, which spares a large table from being copied."""
    top = plain_spelling("\n".join(line[:_GLANCE] for line in lines[:20]))
    first = next((line for line in top.split("\n") if line.strip() and line[:3] != "```"), "")
    return bool(
        _TYPED_FIRST_LINE.search(first) or (len(lines) <= 20 and ";" in first) or _MATHS.search(top)
    )


def _read(text: str, bare: bool, named: bool) -> Rows | None:
    if opening := _OPENING.match(text[:_GLANCE]):
        code = _COMMENT.sub("", text).rstrip() if "%" in text or "#" in text else text
        if _ENDING.search(code[-_GLANCE:]) or _UNCLOSED.match(code):
            return _enclosed(code, opening)
    if _PRINTED_FACTOR.match(text) or _PRINTED_COLUMNS.match(text):
        return _printed(text)
    if _CALL.fullmatch(text):
        return bare_rows(text)
    if (_LABEL if bare else _WORD).search(text):
        return None
    if "&" in text or r"\\" in text:
        return latex_rows(Cursor(text + r"\end{matrix}"))
    if ";" in text:
        return bare_rows(text) if _semicolons_end_rows(text) or (bare and "," not in text) else None
    if _SPACED_DECIMAL_COMMA.search(text):
        return None
    return bare_rows(text) if bare or named or _MATHS.search(text) else None


def _semicolons_end_rows(text: str) -> bool:
    """As in 1,2;3,4. In a spreadsheet's row, such as 1,5;20;3, they part numbers instead."""
    if _DECIMAL_COMMAS.fullmatch(text):
        return all("," in row for row in text.rstrip("; ").split(";"))
    return bool(_SEMICOLON_ROWS.match(text))


def _enclosed(text: str, opening: re.Match[str]) -> Rows:
    if "..." in text and not re.match(r"[\[{]\s*[\[{]", text[opening.end() :]):
        text = _CONTINUATION.sub(" ", text)
    cursor = Cursor(text, opening.end())
    rows = latex_rows(cursor) if opening["latex"] else bracketed_rows(cursor)
    rest = text[cursor.position :]
    if not (after := _AFTER.fullmatch(rest)):
        raise InputError(
            msg("{text} after the matrix cannot be read. Remove it.", text=quoted(rest))
        )
    front = _FRONT.sub(r"\1", opening["factor"], count=1)
    written = front + "1" if front in ("", "-", "+") else front
    factor = _factor(written + (after["factor"] or ""))
    if opening["diagonal"]:
        rows = _on_diagonal(rows)
    elif bool(opening["transposed"]) != bool(after["transposed"]):
        rows = list(zip(*rows, strict=True))
    return _scaled(rows, factor)


def _on_diagonal(rows: Rows) -> Rows:
    entries = list(chain.from_iterable(rows))
    if 1 < len(rows) < len(entries) or len(entries) > _LONGEST_DIAGONAL:
        raise InputError(
            msg(
                "diag takes one list of up to {most} entries, such as diag(3, 2).",
                most=_LONGEST_DIAGONAL,
            )
        )
    zeros: list[Number] = [Fraction(0)] * len(entries)
    return [[*zeros[:i], entry, *zeros[i + 1 :]] for i, entry in enumerate(entries)]


def _printed(text: str) -> Rows:
    """MATLAB prints a common factor above a matrix, and a wide one in blocks of columns."""
    factor = _PRINTED_FACTOR.match(text)
    parts = _PRINTED_COLUMNS.split(text[factor.end() :] if factor else text)
    blocks = [bare_rows(part) for part in parts if part.strip()]
    if len({len(block) for block in blocks}) > 1:
        raise InputError(
            msg("The matrix is wrapped into blocks of different heights. Copy all of each block.")
        )
    rows: Rows = [list(chain(*pieces)) for pieces in zip(*blocks, strict=True)]
    return _scaled(rows, _factor(factor[1]) if factor else Fraction(1))


def _factor(text: str) -> Number:
    try:
        return whole_entry(text, is_factor=True)
    except InputError as error:
        refusal = msg("The matrix's factor {text} cannot be read.", text=quoted(text))
        raise InputError(sentences(refusal, message_of(error))) from None


def _scaled(rows: Rows, factor: Number) -> Rows:
    if factor == 1:
        return rows
    try:
        return [[calculated(operator.mul, factor, value) for value in row] for row in rows]
    except InputError as error:
        refusal = msg("The matrix cannot be multiplied by its factor.")
        raise InputError(sentences(refusal, message_of(error))) from None
