"""Files that get their names only once all of them are whole."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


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

    def move_to(self, target: Path) -> None:
        for first, *rest in self._strands.values():
            with first.open("ab") as whole:
                for path in rest:
                    with path.open("rb") as strand:
                        shutil.copyfileobj(strand, whole)
        # Old files go first, so that a stop halfway never leaves a mixture of two results.
        for name in self._strands:
            (target / name).unlink(missing_ok=True)
        for name, (first, *_) in self._strands.items():
            first.replace(target / name)


@contextmanager
def staged(target: Path) -> Iterator[Staging]:
    """If the body fails, `target` keeps what it had."""
    with TemporaryDirectory(prefix=".unfinished-", dir=target) as folder:
        yield (staging := Staging(Path(folder)))
        staging.move_to(target)
