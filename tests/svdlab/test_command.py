import json
import os
import subprocess
import sys
import tempfile

import numpy as np
import pytest

from svdlab.cli import main
from svdlab.flags import flags_for, parser_for
from svdlab.studies import COMMANDS, load_study

LOADED = """
import sys
from svdlab.cli import main
try:
    main(sys.argv[1:])
finally:
    print(*sys.modules, file=sys.stderr)
"""


def loaded_by(*words):
    done = subprocess.run([sys.executable, "-c", LOADED, *words], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stderr.split())


@pytest.fixture
def path(tmp_path):
    np.save(tmp_path / "A.npy", np.diag([3.0, 2, 1]))
    return str(tmp_path / "A.npy")


def test_help_loads_no_study_and_a_command_only_its_own(path):
    assert not loaded_by("--help") & {"pandas", "scipy", "streamlit", "svdlab.studies.study"}
    loaded = loaded_by("decompose", path)
    assert [key for key in COMMANDS if f"svdlab.studies.{key}" in loaded] == ["decompose"]
    assert not loaded & {"streamlit", "sympy", "dask", "sklearn"}


def test_a_closed_pipe_ends_the_command_quietly(path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "svdlab", "decompose", path]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("flags", [[], ["--scheduler=local"]])
def test_an_address_is_not_called_a_missing_file(capsys, path, flags):
    for words in ["s3://bucket/A.parquet"], [path, "--out=s3://bucket/result"]:
        assert main(["pca", *words, *flags]) == 1
        (line,) = capsys.readouterr().err.splitlines()
        assert "“s3://bucket/" in line
        assert "only local files" in line


def test_the_flags_of_advice_can_be_added_to_a_command():
    study = load_study("pca")
    changes = {"prep": "standardize", "leave_out": ("b", "c d"), "missing_code": -9.0}
    given = parser_for(study).parse_args(["A.csv", "--leave-out", "a", *flags_for(study, changes)])
    options, _ = study.options.parse(given.settings)
    assert (options.prep, options.leave_out) == ("standardize", ("a", "b", "c d"))
    assert given.overrides == {"missing_code": -9}
    assert flags_for(study, {"transpose": False}) == []


def test_every_doubt_is_among_the_advice(tmp_path, capsys):
    rows = [f"{i % 7},{i % 5 if i != 9 else -9999},{i % 3}" for i in range(60)]
    (tmp_path / "A.csv").write_text("\n".join(["a,b,c", *rows]))
    assert main(["decompose", str(tmp_path / "A.csv"), "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert any("9999" in doubt for doubt in record["doubts"])
    assert [one["text"] for one in record["advice"]] == record["doubts"]
    assert list(record["advice"][0]) == ["code", "text", "columns", "rows", "flags", "applied"]


def test_a_full_temporary_folder_is_named(tmp_path, monkeypatch, capsys):
    np.save(tmp_path / "large.npy", np.ones((500, 500)))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    assert main(["decompose", str(tmp_path / "large.npy")]) == 1
    assert "temporary folder has no room for “large.npy”" in capsys.readouterr().err
