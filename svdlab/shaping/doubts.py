"""The reader's doubts that shaping has not made idle."""

import re
from contextlib import suppress
from dataclasses import replace

from svdcore import InputError
from svdlab.matrix import Matrix
from svdlab.readers.tables.outsiders import dwarfing_columns
from svdlab.shaping.options import LayoutOptions, RefiningOptions
from svdlab.shaping.roles import ROLES, Columns
from svdlab.wording import quoted

_QUOTED = re.compile("“[^“”]*”")


def open_doubts(matrix: Matrix, options: LayoutOptions, *, is_evened: bool = False) -> list[str]:
    """A doubt is settled once the user has dealt with every column that it names, or every row.

    Once the columns are evened out, as by standardising, none dwarfs the others.
    """
    dropped = options.drop_rows if isinstance(options, RefiningOptions) else ()
    is_shaped = options.pivot or dropped or any(getattr(options, x) for x in ROLES)
    if not (matrix.doubts and (is_shaped or is_evened)):
        return matrix.doubts
    columns, settled = Columns(matrix), set(dropped)
    with suppress(InputError):  # shaping says what is wrong
        roles = columns.roles(options)
        settled |= {name for name, role in roles.items() if role != columns.read_as[name]}
        for value in map(columns.find, options.pivot[2:]):
            settled |= set(columns.names) - {value}
    done, named = set(map(quoted, settled)), set(map(quoted, columns.names))
    idle = dwarfing_columns(replace(matrix, doubts=[])) if is_evened else []

    def is_settled(doubt: str) -> bool:
        quotes = set(_QUOTED.findall(doubt))
        # A doubt about columns may quote their cells as well.
        return set() < (quotes & named or quotes) <= done

    return [doubt for doubt in matrix.doubts if doubt not in idle and not is_settled(doubt)]
