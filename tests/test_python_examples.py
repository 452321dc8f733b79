import doctest
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.filterwarnings("ignore::svdlab.DoubtWarning")
def test_the_manual_gives_what_it_shows():
    failed, tried = doctest.testfile(str(ROOT / "docs/python.md"), False, encoding="utf-8")
    assert (failed, tried > 20) == (0, True)


@pytest.mark.parametrize("name", ["README.md", "README.ja.md"])
def test_the_example_of_the_readme(name, tmp_path, monkeypatch, capsys):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / name).read_text("utf-8"), re.S)
    monkeypatch.chdir(tmp_path)
    exec(code)
    assert "flipper_length_mm  0.576" in capsys.readouterr().out
    assert (tmp_path / "result" / "scores.csv").is_file()
