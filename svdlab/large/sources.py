"""A file or a folder of parts, as blocks that run along its long side."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from svdcore import InputError
from svdcore.arrays import check_shape
from svdcore.messages import listed, msg, plural
from svdlab import limits
from svdlab.large import blocks, delimited, npy, parquet
from svdlab.large.blocks import Block, Slab, Source
from svdlab.large.cluster import Cluster
from svdlab.readers.formats import Format, format_of
from svdlab.readers.options import Overrides
from svdlab.readers.remarks import Remarks
from svdlab.wording import quoted

_FORMATS = {Format.NPY: ".npy", Format.PARQUET: "Parquet", Format.TEXT: "CSV"}
# A folder's parts are the files of the first of these kinds that it holds.
_PART_NAMES = r"(?i).*\.(npy|parquet|parq|pq|csv|tsv)", r"(?i)(?!readme|licen[cs]e).*"


class Opened(NamedTuple):
    """`quick` has the same rows as `source` without their texts, for when passes are many."""

    source: Source
    quick: Source


def parts_of(path: Path, remarks: Remarks) -> list[Path]:
    """In the order of their names, with part 2 before part 10."""
    if not path.is_dir():
        return [path]
    entries = sorted((x for x in path.iterdir() if x.name[0] not in "._"), key=_natural)
    kinds = ([x for x in entries if x.is_file() and re.fullmatch(n, x.name)] for n in _PART_NAMES)
    if not (parts := next(filter(None, kinds), None)):
        raise InputError(
            msg(
                "{folder} holds no .npy, Parquet or CSV files. Put the parts directly in it: "
                "subfolders are not read.",
                folder=quoted(path.name),
            )
        )
    if others := listed(quoted(x.name) for x in sorted(set(entries) - set(parts))):
        remarks.doubts.append(msg("These were not read as parts: {names}.", names=others))
    remarks.notes.append(
        plural(
            "Read {count:,} part: {names}.",
            "Read {count:,} parts, one below the other: {names}.",
            len(parts),
            names=listed((quoted(part.name) for part in parts), 3),
        )
    )
    return parts


def _natural(path: Path) -> list[str | int]:
    pieces = re.split(r"([0-9]+)", path.name)
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


@contextmanager
def opened(
    paths: Sequence[Path], overrides: Overrides, remarks: Remarks, cluster: Cluster, scratch: Path
) -> Iterator[Opened]:
    """A table with many columns is copied to .npy parts in `scratch` for as long as it is open."""
    kind = _format(paths)
    remarks.notes.append(msg("Format: {kind}, read in blocks.", kind=_FORMATS[kind]))
    parts = npy.open_parts(paths) if kind is Format.NPY else []
    with limits.lifted():
        if kind is Format.PARQUET:
            source = parquet.open_source(paths, overrides, remarks)
        elif kind is Format.TEXT:
            source = delimited.open_source(paths, overrides, remarks, cluster)
        else:
            source = npy.by_rows(parts, overrides)
    check_shape((source.length, source.width))
    if source.width <= blocks.MOST_SHORT_SIDE:
        yield Opened(source, source)
    elif parts and not overrides.columns:
        yield _along_the_long_side(source, parts, [])
    else:
        with TemporaryDirectory(prefix=".svdlab-", dir=scratch) as folder:
            copy = partial(_copy, Path(folder), source.length <= blocks.MOST_SHORT_SIDE)
            copies = list(cluster.map(msg("Copying to .npy"), copy, source.blocks))
            files, texts = zip(*(one for block in copies for one in block), strict=True)
            yield _along_the_long_side(source, npy.open_parts(files), texts)


def _format(paths: Sequence[Path]) -> Format:
    kinds = {}
    for path in paths:
        with path.open("rb") as file:
            start = file.read(512)
        # An archive cannot be told from its start alone, and none is read in blocks.
        kinds[Format.ZIP if start.startswith(b"PK\x03") else format_of(start)] = path
    if unfit := [path for kind, path in kinds.items() if kind not in _FORMATS]:
        raise InputError(
            msg(
                "--scheduler reads .npy, Parquet and plain CSV, and {file} is none of these. "
                "Unpack or convert it, or leave out --scheduler.",
                file=quoted(unfit[0].name),
            )
        )
    if len(kinds) > 1:
        names = listed(quoted(path.name) for path in kinds.values())
        raise InputError(
            msg("The parts differ in format ({names}). Keep one kind to a folder.", names=names)
        )
    return next(iter(kinds))


def _copy(folder: Path, with_texts: bool, block: Block) -> list[tuple[Path, Slab]]:
    copies = []
    for slab in block.slabs(with_texts):
        np.save(path := folder / f"{slab.start}.npy", np.ascontiguousarray(slab.values))
        copies.append((path, replace(slab, values=np.empty((len(slab.values), 0)))))
    return copies


def _along_the_long_side(
    source: Source, parts: Sequence[npy.Part], texts: Sequence[Slab]
) -> Opened:
    if source.length > blocks.MOST_SHORT_SIDE:
        return Opened(source, npy.by_rows(parts, Overrides()))
    wide = npy.by_columns(parts, source.names)
    if texts:
        names = [name for slab in texts for name in slab.names]
        groups = {key: [x for slab in texts for x in slab.groups[key]] for key in texts[0].groups}
        wide = replace(wide, names=names, groups=groups)
    return Opened(wide, wide)
