"""The `svdlab` command: opens the app, or decomposes a file."""

import argparse
import io
import json
import math
import sys
from collections.abc import Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from svdcore import InputError
from svdcore.arrays import check_k
from svdlab.analysis import Analysis, analyse, default_components
from svdlab.exports.decomposition import decomposition_files
from svdlab.exports.tables import Builders
from svdlab.matrix import Matrix
from svdlab.readers import read_matrix
from svdlab.readers.options import Overrides
from svdlab.shaping.missing import MISSING_CHOICES, prepare
from svdlab.wording import listed, number, quoted


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console that lacks σ or kanji must not fail
        sys.stdout.reconfigure(errors="backslashreplace")
    if words[:1] != ["decompose"]:
        return _serve(words)
    try:
        _decompose(_decompose_parser().parse_args(words[1:]))
    except InputError as error:
        print(f"svdlab: {error}", file=sys.stderr)
        return 1
    return 0


def _serve(words: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="svdlab",
        description="Open SVD Lab on 127.0.0.1. Other flags go to `streamlit run`.",
        epilog="To analyse a file without the app, see `svdlab decompose --help`.",
        allow_abbrev=False,
    )
    parser.add_argument("--port", type=int, help="default: 8501, or the next free one")
    options, extra = parser.parse_known_args(words)
    if extra and not extra[0].startswith("-"):
        parser.error(f"unknown command {quoted(extra[0])}; did you mean `svdlab decompose FILE`?")
    from streamlit.web.cli import main as streamlit

    package = Path(__file__).parent
    # A wheel carries the app inside the package; a checkout has it beside the package.
    script = (
        package / "_app" / "app.py" if (package / "_app").is_dir() else package.parent / "app.py"
    )
    port = [f"--server.port={options.port}"] if options.port else []
    streamlit(["run", str(script), "--server.address=127.0.0.1", *port, *extra], prog_name="svdlab")
    return 0


def _decompose_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="svdlab decompose", description="Read a matrix and print its SVD.", allow_abbrev=False
    )
    add = parser.add_argument
    add("file", help="CSV, text, workbook, .npy or Matrix Market")
    add("-k", type=int, help="rank of the approximation (default: the suggested one)")
    prep = parser.add_mutually_exclusive_group().add_argument
    prep(
        "--center", dest="prep", action="store_const", const="center", help="subtract column means"
    )
    prep("--standardize", dest="prep", action="store_const", const="standardize", help="and scale")
    add("--transpose", action="store_true", help="swap rows and columns first")
    add("--missing", choices=MISSING_CHOICES, default="low-rank", help="default: low-rank")
    add("--out", type=Path, metavar="DIR", help="write the factors, Ak and the residual as CSV")
    add("--json", action="store_true", help="print JSON")
    add = parser.add_argument_group("import overrides").add_argument
    add("--encoding", help="such as utf-8 or cp932")
    add("--separator", help="comma, semicolon, tab, pipe, space or one character")
    add("--decimal", help="point or comma")
    add("--sheet", help="name, or number from 1")
    add("--skip-rows", type=int, metavar="N", help="lines above the table")
    add("--skip-footer", type=int, metavar="N", help="rows below the table")
    add("--header-rows", type=int, metavar="N", help="0 for no header")
    add("--label-columns", type=int, metavar="N", help="0 for no row labels")
    add("--missing-code", type=float, metavar="X", help="a number that marks missing cells")
    add("--columns", nargs="+", metavar="COLUMN", help="names, or numbers from 1")
    return parser


def _decompose(options: argparse.Namespace) -> None:
    overrides = {option.name: getattr(options, option.name) for option in fields(Overrides)}
    matrix = read_matrix(options.file, **overrides)
    table = prepare(matrix, options.transpose, options.missing)
    wanted = 1 if options.k is None else check_k(options.k, 1, min(table.values.shape))
    count = max(wanted, default_components(table.values.shape))
    analysis = analyse(table, options.prep or "none", count)
    k = options.k or analysis.default_k
    if options.out:
        _write(decomposition_files(analysis, k), options.out, options.file)
    print(
        json.dumps(_record(matrix, analysis, k), indent=2)
        if options.json
        else _text(matrix, analysis, k)
    )


def _write(files: Builders, folder: Path, source: str) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any((folder / name).exists() and (folder / name).samefile(source) for name in files):
            raise InputError(f"The results would replace {quoted(source)}. Choose another --out.")
        for name, build in files.items():
            (folder / name).write_bytes(build())
    except OSError as error:
        raise InputError(
            f"Cannot write to {quoted(folder, 200)}: {error.strerror}. Choose another --out."
        ) from None


def _text(matrix: Matrix, analysis: Analysis, k: int) -> str:
    result, (m, n) = analysis.result, analysis.result.shape
    error = number(analysis.errors[k], 8, analysis.noise)
    return "\n".join(
        [
            f"Matrix: {m}×{n}",
            *(f"  {note}" for note in matrix.notes + analysis.notes),
            *(f"Doubt: {doubt}" for doubt in matrix.doubts),
            f"σ: {listed((number(s, 9, result.tolerance) for s in result.s), max(k, 20))}",
            analysis.facts_sentence(),
            analysis.advice_sentence(),
            f"At k = {k} the Frobenius error is {error}. {analysis.kept_sentence(k)}",
        ]
    )


def _record(matrix: Matrix, analysis: Analysis, k: int) -> dict[str, Any]:
    result = analysis.result
    return {
        "shape": result.shape,
        "row_labels": analysis.table.row_labels,
        "col_labels": analysis.table.col_labels,
        "notes": matrix.notes + analysis.notes,
        "doubts": matrix.doubts,
        "method": result.method,
        "complete": result.complete,
        "singular_values": result.s.tolist(),
        "rank": result.rank,
        "condition": result.condition if math.isfinite(result.condition) else None,
        "suggested_k": analysis.advice.k,
        "k": k,
        "error": float(analysis.errors[k]),
        "spectral_error": result.error(k, "spectral"),
        "energy": result.energy(k),
    }
