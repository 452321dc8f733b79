import itertools
import json
from pathlib import Path

import pytest

from svdcore import InputError
from svdlab.exports.folder import LISTING, write_file, write_result

OLD = {"U.csv": b"old U", "Ak.csv": b"old Ak", "completed.csv": b"old completed"}
NEW = {"U.csv": b"new U", "Ak.csv": b"new Ak", "S.csv": b"new S"}
OWN = {"notes.txt": b"mine", "new_scores.csv": b"mine too"}


def write(files, folder, inputs=()):
    write_result({name: lambda text=text: text for name, text in files.items()}, folder, inputs)


def held(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != LISTING}


@pytest.fixture
def folder(tmp_path):
    for name, text in OWN.items():
        (tmp_path / name).write_bytes(text)
    write(OLD, tmp_path)
    return tmp_path


def test_a_result_replaces_the_whole_of_the_earlier_one_and_nothing_else(folder):
    write(NEW, folder)
    assert held(folder) == NEW | OWN


@pytest.mark.parametrize("stop", [KeyboardInterrupt(), OSError(28, "No space left on device")])
@pytest.mark.parametrize("method", ["open", "replace"])
def test_a_stop_after_any_step_leaves_the_old_result(folder, monkeypatch, stop, method):
    real = getattr(Path, method)
    for fatal in itertools.count():
        steps = itertools.count()

        def step(*arguments, fatal=fatal, steps=steps, **keywords):
            done = real(*arguments, **keywords)
            if next(steps) == fatal:
                getattr(done, "close", str)()
                raise stop
            return done

        with monkeypatch.context() as patched:
            patched.setattr(Path, method, step)
            try:
                write(NEW, folder)
                break
            except (KeyboardInterrupt, InputError):
                pass
        assert held(folder) == OLD | OWN
    assert fatal > len(NEW)
    assert held(folder) == NEW | OWN


def test_an_earlier_file_that_was_edited_or_is_now_the_input_stays(folder):
    (folder / "Ak.csv").write_bytes(b"with my remarks")
    write({"U.csv": b"new U"}, folder, [folder / "completed.csv"])
    assert held(folder) == OLD | OWN | {"U.csv": b"new U", "Ak.csv": b"with my remarks"}


def test_neither_the_input_nor_a_folder_is_replaced(folder):
    with pytest.raises(InputError, match="would replace"):
        write(NEW, folder, [folder / "U.csv"])
    with pytest.raises(InputError, match="would replace"):
        write_file(b"saved", folder / "U.csv", [folder / "U.csv"])
    assert held(folder) == OLD | OWN
    (folder / "S.csv").mkdir()
    with pytest.raises(InputError, match="would replace"):
        write(NEW, folder)


def test_a_damaged_listing_removes_nothing(folder):
    (folder / LISTING).write_text(json.dumps([1]))
    write(NEW, folder)
    assert held(folder) == OLD | NEW | OWN
