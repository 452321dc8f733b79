"""Ax ≈ b by the pseudoinverse."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svdcore.arrays import frobenius
from svdcore.messages import msg
from svdcore.values import is_sparse
from svdlab.analysis import seconds_to_factor
from svdlab.examples.systems import EXAMPLES
from svdlab.exports.tables import Builders, components, matrix_csv
from svdlab.files import File
from svdlab.matrix import Matrix
from svdlab.options import SWITCH, TEXT, WHOLE, Flag, choice, option
from svdlab.readers.tables import patterns
from svdlab.readers.tables.outsiders import dwarfing_columns
from svdlab.shaping import system as systems
from svdlab.shaping.doubts import open_doubts
from svdlab.shaping.options import LayoutOptions
from svdlab.shaping.pipeline import lay_out
from svdlab.shaping.system import System
from svdlab.shaping.table import Table
from svdlab.solution import Solution, solve
from svdlab.stages import Stage
from svdlab.studies.matrices import MATRICES
from svdlab.studies.study import Attachment, Data, Ranks, Study, StudyOptions
from svdlab.wording import number, quoted

B_FILE = Attachment("b", Flag("--b-file", "the file that holds b, as one column or row"))
_MOST_PRINTED = 50


@dataclass(frozen=True)
class SolveOptions(LayoutOptions, StudyOptions):
    """`b_from` says which is in force, if b was given in more than one way."""

    k: int | None = option(
        None, WHOLE, Flag("-k", "the components to keep (default: the rank)"), view=True
    )
    b_from: str | None = option(None, choice("column", "typed", "file"))
    b: str | None = option(
        None,
        TEXT,
        Flag("--b", "the column that holds b, by name or number (default: the last)", ("COLUMN",)),
    )
    b_typed: str = option(
        "", TEXT, Flag("--b-values", 'b itself, such as "1 2 1/3"', ("TEXT",)), private=True
    )
    intercept: bool = option(
        False, SWITCH, Flag("--intercept", "add a column of ones to A", sets=True)
    )
    drop_blanks: bool = option(
        False, SWITCH, Flag("--drop-blanks", "drop the rows that have a blank", sets=True)
    )


@dataclass(frozen=True, eq=False)
class Solved:
    matrix: Matrix
    table: Table
    solution: Solution

    @property
    def notes(self) -> list[str]:
        return self.matrix.notes + self.table.notes + self.solution.system.notes

    def doubts(self, k: int) -> list[str]:
        """Beside those of reading the file."""
        solution = self.solution
        advice = [solution.advice()] * (k > solution.problem.suggested_k)
        # What shaping suggests, such as a pivot, is for finding components.
        idle = [suggestion.doubt for suggestion in self.table.suggestions]
        shaping = [doubt for doubt in self.table.doubts if doubt not in idle]
        return shaping + solution.system.doubts + solution.doubts + advice

    @property
    def ranks(self) -> Ranks:
        """k is the rank until the user lowers it: truncation changes the problem."""
        rank = self.solution.problem.rank
        return Ranks(min(1, rank), rank, rank)


def _read(files: Sequence[File], overrides: Mapping[str, Any]) -> Data[Matrix]:
    """Least squares is not swayed by a column in large units, so that is no cause for doubt."""
    data = _with_every_variable(files, overrides)
    matrix = data.content
    if matrix.doubts and not is_sparse(matrix.values):
        idle = dwarfing_columns(replace(matrix, doubts=[]))
        matrix.doubts[:] = [doubt for doubt in matrix.doubts if doubt not in idle]
    return data


def _with_every_variable(files: Sequence[File], overrides: Mapping[str, Any]) -> Data[Matrix]:
    """Other pages take a first column such as x or year for labels. Here it is a variable."""
    data = MATRICES.read(files, overrides)
    if "label_columns" in overrides or not (name := _variable_among_labels(data.content)):
        return data
    data = MATRICES.read(files, {**overrides, "label_columns": 0})
    data.content.doubts.append(
        msg(
            "The first column, {name}, was read as a variable. If it only names the rows, set the "
            "label columns to 1.",
            name=quoted(name),
        )
    )
    return data


def _variable_among_labels(matrix: Matrix) -> str | None:
    reading = matrix._reading
    if reading.labels != [0] or not reading.has_header or 0 not in reading.others:
        return None
    name, numbers = reading.columns[0], reading.others[0].numbers
    is_nameless = patterns.is_blank_corner(name) or name in (patterns.CORNER, "1")
    if is_nameless or np.isnan(numbers).any():
        return None
    return name if patterns.are_years(numbers) or not patterns.names_rows(name) else None


def source_of_b(data: Data[Matrix], options: SolveOptions) -> str:
    given = "file" if B_FILE.key in data.attachments else "typed" if options.b_typed else "column"
    return options.b_from or given


def table_of(data: Data[Matrix], options: SolveOptions, stage: Stage) -> Table:
    return lay_out(data.content, options, stage)


def run(data: Data[Matrix], options: SolveOptions, stage: Stage) -> Solved:
    table, file = table_of(data, options, stage), data.attachments.get(B_FILE.key)
    solution = stage(
        msg("Solving"),
        (options.key(), file and file.digest),
        seconds_to_factor(table.values.shape) + (file.seconds_to_read if file else 0),
        lambda: solve(_system(table, source_of_b(data, options), options, file)),
    )
    return Solved(data.content, table, solution)


def _system(table: Table, source: str, options: SolveOptions, file: File | None) -> System:
    if source == "column":
        system = systems.with_column_as_b(table, options.b)
    else:
        given = systems.filed_b(file) if source == "file" else systems.typed_b(options.b_typed)
        system = systems.with_given_b(table, given)
    system = systems.without_blanks(system, options.drop_blanks)
    return systems.with_intercept(system) if options.intercept else system


def b_as_settings(data: Data[Matrix], options: SolveOptions, table: Table) -> dict[str, str]:
    """A link or a saved analysis leaves second files behind, so b goes along as if typed."""
    if source_of_b(data, options) != "file":
        return {}
    b = systems.with_given_b(table, systems.filed_b(data.attachments.get(B_FILE.key))).b
    return {"b_from": "typed", "b_typed": "\n".join(map(repr, b.tolist()))}


def files(solved: Solved, options: SolveOptions, k: int) -> Builders:
    solution = solved.solution
    system, rows, unknowns = solution.system, solution.system.row_labels, solution.system.col_labels

    def fit() -> bytes:
        found = solution.fit(k)
        values = np.column_stack([system.b, found.fitted, found.residuals])
        return matrix_csv(values, rows, ["b", "fit", "residual"])

    def null_space() -> bytes:
        basis = solution.null_space()
        return matrix_csv(basis, unknowns, components("n", basis.shape[1]))

    return {
        "x.csv": lambda: matrix_csv(solution.fit(k).x[:, None], unknowns, ["x"]),
        "fit.csv": fit,
        "pinv.csv": lambda: matrix_csv(solution.problem.factors.pinv(k), unknowns, rows),
        **({"null_space.csv": null_space} if solution.problem.nullity else {}),
    }


def record(solved: Solved, options: SolveOptions, k: int) -> dict[str, Any]:
    solution, fit = solved.solution, solved.solution.fit(k)
    problem = solution.problem
    return {
        "shape": solution.system.A.shape,
        "notes": solved.notes,
        "doubts": open_doubts(solved.matrix, options) + solved.doubts(k),
        "solutions": solution.count,
        "labels": solution.system.col_labels,
        "x": fit.x.tolist(),
        "exact_x": fit.exact and [str(entry.rational_part) for entry in fit.exact.x],
        "residual": frobenius(fit.residuals),
        "singular_values": problem.factors.s.tolist(),
        "rank": problem.rank,
        "nullity": problem.nullity,
        "suggested_k": problem.suggested_k,
        "k": k,
    }


def summary(solved: Solved, options: SolveOptions, k: int) -> list[str]:
    solution, fit = solved.solution, solved.solution.fit(k)
    lines = [
        f"  {quoted(label)} = {number(value, 10)}"
        for label, value in zip(solution.system.col_labels[:_MOST_PRINTED], fit.x, strict=False)
    ]
    for i, entry in enumerate(fit.exact.x if fit.exact else ()):
        lines[i] += f" = {entry.rational_part}" * (entry.rational_part.denominator > 1)
    rest = [msg("--out writes the rest of x.")] * (len(fit.x) > _MOST_PRINTED)
    return [solution.facts(), solution.verdict(), *lines, *rest, solution.fit_sentence(fit)]


# A kind of its own, so that a k chosen on another page never truncates a solution.
SYSTEMS = replace(
    MATRICES,
    key="system",
    read=_read,
    examples=EXAMPLES,
    sparse_limit=None,
    paste_hint=msg("A, with b as its last column:\n[1 0 6; 1 1 0; 1 2 0]"),
)
STUDY = Study(
    "solve",
    SYSTEMS,
    SolveOptions,
    run,
    lambda solved: solved.ranks,
    files,
    record,
    summary,
    same_for_every_k=("null_space.csv",),
    attachments=[B_FILE],
    vet=table_of,  # a table must load before its b can be chosen
)
