"""A result's folder, which holds one whole result whatever stops the writing.

The files grow in a hidden folder, and take their places only once all are whole. A hidden list of
them tells the next run which files are a result's, and so which are the user's own.
"""

import hashlib
import json
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from svdcore import InputError
from svdcore.messages import msg
from svdlab.exports.tables import Builders
from svdlab.wording import quoted

LISTING = ".svdlab-files.json"


class Staging:
    """A file grows in one or more strands, which end up one after another."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._strands: dict[str, list[Path]] = {}

    def add(self, name: str, pieces: Sequence[bytes]) -> None:
        paths = [self._folder / f"{name}.{index}.partial" for index in range(len(pieces))]
        for path, piece in zip(self._strands.setdefault(name, paths), pieces, strict=True):
            with path.open("ab") as file:
                file.write(piece)

    def finish(self) -> dict[str, Path]:
        """Each file by name, with its strands joined."""
        for first, *rest in self._strands.values():
            with first.open("ab") as whole:
                for path in rest:
                    with path.open("rb") as strand:
                        shutil.copyfileobj(strand, whole)
        return {name: strands[0] for name, strands in self._strands.items()}


def write_result(files: Builders, folder: Path, inputs: Collection[Path] = ()) -> None:
    with new_result(folder, files, inputs) as staging:
        for name, build in files.items():
            staging.add(name, [build()])


def write_file(content: bytes, path: Path, inputs: Collection[Path] = ()) -> None:
    with _hidden_folder(path.parent, [path], inputs) as hidden:
        (hidden / path.name).write_bytes(content)
        (hidden / path.name).replace(path)


@contextmanager
def new_result(folder: Path, names: Collection[str], inputs: Collection[Path]) -> Iterator[Staging]:
    """Replaces the result in `folder` by the files `names`, unless the body fails."""
    with _hidden_folder(folder, [folder / name for name in names], inputs) as hidden:
        yield (staging := Staging(hidden))
        new = staging.finish()
        digests = {name: _digest(path) for name, path in new.items()}
        (hidden / LISTING).write_text(json.dumps(digests, indent=1), "utf-8")
        new[LISTING] = hidden / LISTING
        _swap(folder, new, _stale_files(folder, new, inputs), hidden / "old")


@contextmanager
def _hidden_folder(
    folder: Path, targets: Sequence[Path], inputs: Collection[Path]
) -> Iterator[Path]:
    """Beside the targets, since only a move within one file system is instant and needs no room."""
    try:
        for target in targets:
            if target.is_dir() or _is_among(target, inputs):
                raise InputError(
                    msg(
                        "The results would replace {path}. Write them somewhere else.",
                        path=quoted(target, 200),
                    )
                )
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".unfinished-", dir=folder) as hidden:
            yield Path(hidden)
    except OSError as error:
        raise InputError(
            msg(
                "Cannot write to {folder}: {cause}. Nothing in it was changed.",
                folder=quoted(folder, 200),
                cause=error.strerror,
            )
        ) from None


def _stale_files(folder: Path, new: Collection[str], inputs: Collection[Path]) -> list[str]:
    """What only the earlier result has. A file that is edited since, or input, is the user's."""
    try:
        earlier = dict(json.loads((folder / LISTING).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return []
    return [
        path.name
        for path in folder.iterdir()
        if path.name in earlier and path.name not in new and path.is_file()
        if not _is_among(path, inputs) and _digest(path) == earlier[path.name]
    ]


def _swap(folder: Path, new: dict[str, Path], stale: Sequence[str], old: Path) -> None:
    """All old files leave before a new one comes, so that even a kill leaves no mixture."""
    old.mkdir()
    try:
        for name in *stale, *new:
            if (folder / name).exists():
                (folder / name).replace(old / name)
        for name, path in new.items():
            path.replace(folder / name)
    except BaseException:  # Ctrl-C too
        for name, path in new.items():
            if not path.exists():
                (folder / name).unlink()
        for path in list(old.iterdir()):
            path.replace(folder / path.name)
        raise


def _is_among(path: Path, others: Collection[Path]) -> bool:
    return path.exists() and any(other.exists() and path.samefile(other) for other in others)


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
