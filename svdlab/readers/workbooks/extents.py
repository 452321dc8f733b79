"""How far a workbook's sheets reach, found before the reader allocates each as a rectangle."""

from svdcore.messages import msg
from svdlab import limits


class Extent:
    def __init__(self) -> None:
        self.earlier_sheets = self.rows = self.columns = 0

    def next_sheet(self) -> None:
        self.earlier_sheets += self.rows * self.columns
        self.rows = self.columns = 0

    def reach(self, row: int, column: int) -> None:
        if row <= self.rows and column <= self.columns:
            return
        self.rows, self.columns = max(row, self.rows), max(column, self.columns)
        if (cells := self.earlier_sheets + self.rows * self.columns) > limits.CELLS.value:
            context = msg(
                "A sheet reaches row {row:,} and column {column:,}, perhaps through one far-off "
                "cell, and every cell up to there counts.",
                row=self.rows,
                column=self.columns,
            )
            limits.CELLS.check(cells, context)
