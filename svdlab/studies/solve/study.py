"""Ax ≈ b by the pseudoinverse."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svdcore import InputError
from svdcore.arrays import frobenius
from svdcore.messages import msg
from svdlab.advice import Advice
from svdlab.analysis import seconds_to_factor
from svdlab.exports.tables import Builders, components, matrix_csv
from svdlab.files import File
from svdlab.matrix import Matrix, distinct
from svdlab.options import SWITCH, TEXT, WHOLE, Flag, choice, option
from svdlab.shaping.columns import Columns
from svdlab.shaping.dense import dense
from svdlab.shaping.options import LayoutOptions
from svdlab.shaping.pipeline import lay_out
from svdlab.shaping.table import Table
from svdlab.shaping.unused import notes_on_reading
from svdlab.stages import Stage
from svdlab.studies import matrices
from svdlab.studies.matrices import MATRICES
from svdlab.studies.set_up import SetUpOptions
from svdlab.studies.solve import system as systems
from svdlab.studies.solve.advisers import ADVISERS, USUAL_INTERCEPT
from svdlab.studies.solve.categories import (
    category_predictors,
    with_categories,
    with_categories_coded,
)
from svdlab.studies.solve.examples import EXAMPLES
from svdlab.studies.solve.solution import Solution, solve
from svdlab.studies.solve.system import System
from svdlab.studies.study import Attachment, Data, Ranks, Study, StudyOptions
from svdlab.wording import number, quoted

B_FILE = Attachment("b", Flag("--b-file", "the file that holds b, as one column or row"))
_MOST_PRINTED = 50


@dataclass(frozen=True)
class SolveOptions(LayoutOptions, SetUpOptions, StudyOptions):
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
    categories: bool = option(
        False, SWITCH, Flag("--categories", "use the category columns as predictors", sets=True)
    )
    drop_blanks: bool = option(
        False, SWITCH, Flag("--drop-blanks", "drop the rows that have a blank", sets=True)
    )


@dataclass(frozen=True, eq=False)
class Solved:
    matrix: Matrix
    table: Table
    solution: Solution
    table_advice: list[str]

    @property
    def notes(self) -> list[str]:
        system = self.solution.system
        read = notes_on_reading(self.matrix, self.table, system.categories)
        return read + self.table.notes + system.notes

    def doubts(self, k: int) -> list[str]:
        """Beside those of reading the file."""
        solution, suggested = self.solution, self.solution.problem.suggested_k
        doubts = self.table.doubts + solution.system.doubts + solution.doubts
        if k > suggested:
            action = msg("Use k = {k}", k=suggested)
            doubts.append(
                Advice("noise", solution.advice(), action=action, changes={"k": suggested})
            )
        return doubts

    @property
    def ranks(self) -> Ranks:
        """k is the rank until the user lowers it: truncation changes the problem."""
        rank = self.solution.problem.rank
        return Ranks(min(1, rank), rank, rank)


def _read(files: Sequence[File], overrides: Mapping[str, Any]) -> Data[Matrix]:
    return MATRICES.read(files, {**overrides, "purpose": "regression"})


def source_of_b(data: Data[Matrix], options: SolveOptions) -> str:
    given = "file" if B_FILE.key in data.attachments else "typed" if options.b_typed else "column"
    return options.b_from or given


def table_of(data: Data[Matrix], options: SolveOptions, stage: Stage) -> Table:
    return lay_out(data.content, options, stage)


def advise(data: Data[Matrix], options: SolveOptions, stage: Stage) -> list[str]:
    settled = replace(options, b_from=source_of_b(data, options))
    return matrices.advise(data, settled, stage, ADVISERS)


def run(data: Data[Matrix], options: SolveOptions, stage: Stage) -> Solved:
    table, file = table_of(data, options, stage), data.attachments.get(B_FILE.key)
    solution = stage(
        msg("Solving"),
        (options.key(), file and file.digest),
        seconds_to_factor(table.values.shape) + (file.seconds_to_read if file else 0),
        lambda: solve(_system(data, table, options)),
    )
    return Solved(data.content, table, solution, advise(data, options, stage))


def _names_a_column(name: str | None, matrix: Matrix) -> bool:
    """A number counts the columns of the table in use."""
    return name is not None and not name.isdecimal() and name in Columns(matrix).read_as


def _with_b(data: Data[Matrix], table: Table, options: SolveOptions) -> System:
    source, file = source_of_b(data, options), data.attachments.get(B_FILE.key)
    if source == "column":
        if options.b not in distinct(table.col_labels) and _names_a_column(options.b, data.content):
            raise InputError(
                msg(
                    "Column {name} is not among the numbers, so it cannot be b. Choose another, or "
                    "change its role.",
                    name=quoted(options.b),
                )
            )
        return systems.with_column_as_b(table, options.b)
    given = systems.filed_b(file) if source == "file" else systems.typed_b(options.b_typed)
    return systems.with_given_b(table, given)


def _system(data: Data[Matrix], table: Table, options: SolveOptions) -> System:
    system = _with_b(data, table, options)
    if options.categories:
        system = with_categories(system, table, data.content, options)
    if not (system.col_labels or system.categories):
        raise InputError(
            msg("The table has one column, so b cannot be taken from it. Type b, or give a file.")
        )
    system = systems.without_blanks(system, options.drop_blanks)
    return with_categories_coded(systems.with_intercept(system) if options.intercept else system)


def system_in_use(data: Data[Matrix], options: SolveOptions) -> tuple[Table, dict[str, str]]:
    """The rows that were solved, and the settings for b. One from a file goes as if typed."""
    table, source = lay_out(data.content, options), source_of_b(data, options)
    categories = category_predictors(table, data.content, options) if options.categories else {}
    table = replace(table, groups=table.groups | categories)
    whole = ~systems.blank_rows(dense(table.values), categories)
    if source == "column":
        return table.with_rows(whole), {"b_typed": ""}
    if source == "typed" and whole.all():
        return table, {}
    b = _with_b(data, table, options).b
    whole &= ~np.isnan(b)
    typed = "\n".join(map(repr, b[whole].tolist()))
    return table.with_rows(whole), {"b_from": "typed", "b_typed": typed}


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
    offers = [one for one in solved.table_advice if getattr(one, "code", "") == USUAL_INTERCEPT]
    return {
        "shape": solution.system.A.shape,
        "notes": solved.notes,
        "doubts": [one for one in solved.table_advice if one not in offers] + solved.doubts(k),
        "advice": offers,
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
    return [solution.facts(), solution.verdict(k), *lines, *rest, solution.fit_sentence(fit)]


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
    advise=advise,
    vet=table_of,  # a table must load before its b can be chosen
)
