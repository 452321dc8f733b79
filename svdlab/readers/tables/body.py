"""The columns under the header, as the rules for their roles see them."""

from functools import cache

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats
from svdcore.messages import listed, msg
from svdlab.readers.tables import patterns
from svdlab.readers.tables.cells import Cells
from svdlab.readers.tables.numbers import NUMBER, WORD, clean_label
from svdlab.readers.tables.rows import Layout
from svdlab.readers.tables.tally import count
from svdlab.wording import quoted


class Body:
    """`given` holds the header's names, or blanks. In `names` a blank is the column's number."""

    def __init__(self, cells: Cells, layout: Layout) -> None:
        self.cells, self.layout, self.has_header = cells, layout, bool(layout.names)
        rows = layout.body
        is_run = rows[-1] - rows[0] < len(rows)
        self.rows = slice(rows[0], rows[-1] + 1) if is_run else np.array(rows)
        self.kinds = cells.kinds[self.rows]
        self.numbers = count(self.kinds >= NUMBER, axis=0)
        self.words = count(self.kinds == WORD, axis=0)
        self.given = layout.names or [""] * cells.width
        self.names = [name or str(index + 1) for index, name in enumerate(self.given)]
        self.present = self._present()
        self._texts: dict[int, list[str]] = {}

    def __len__(self) -> int:
        return len(self.kinds)

    def _present(self) -> list[int]:
        """An empty column counts if it has a name, or missing marks in place of one."""
        counts = self.numbers + self.words > 0
        counts |= np.array([not patterns.is_blank_corner(name) for name in self.given])
        if not self.has_header:
            counts |= self.kinds[:10].all(axis=0)
        if not counts.any():
            raise InputError(msg("The rows below the header are empty. Check the file."))
        return list(map(int, np.flatnonzero(counts)))

    def values(self, column: int) -> Floats:
        return self.cells.values[self.rows, column]

    def filled_values(self, column: int) -> Floats:
        values = self.values(column)
        return values[~np.isnan(values)]

    def top_values(self, columns: list[int]) -> Floats:
        return self.cells.values[self.layout.body[:200]][:, columns]

    def has_padded_codes(self, column: int) -> bool:
        """No measurement is written 007."""
        cells = self.cells.grid.column(column, self.layout.body[:50])
        is_padded = any(map(patterns.PADDED.fullmatch, cells))
        return is_padded and patterns.is_whole(self.filled_values(column))

    def texts(self, column: int) -> list[str]:
        if column not in self._texts:
            self.load_texts([column])
        return self._texts[column]

    def load_texts(self, columns: list[int]) -> None:
        grid, rows = self.cells.grid, self.layout.body
        wanted = [column for column in columns if column not in self._texts]
        if len(wanted) < 4:
            self._texts |= {c: list(map(clean_label, grid.column(c, rows))) for c in wanted}
            return
        # Of many columns, each row is split once, and equal cells share one string.
        found, cleaned, reach = (
            {c: list[str]() for c in wanted},
            cache(clean_label),
            max(wanted) + 1,
        )
        for row in rows:
            cells = grid.cells(row, reach)
            for column, texts in found.items():
                texts.append(cleaned(cells[column]) if column < len(cells) else "")
        self._texts |= found

    def fill_down(self, column: int) -> None:
        """An outer label is often written once, above its blanks."""
        above = ""
        self._texts[column] = [above := label or above for label in self.texts(column)]

    def named(self, columns: list[int]) -> str:
        """The columns, for a sentence."""
        return listed(
            quoted(self.given[c]) if self.given[c] else msg("column {n}", n=c + 1) for c in columns
        )
