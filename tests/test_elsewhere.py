"""The command and its files, outside a UTF-8 world and in other programs."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from svdlab import read_matrix
from svdlab.cli import main

ROOT = Path(__file__).parents[1]
INPUTS = {
    "decompose": "県,人口,面積\n東京,14,2\n北海道,5,83\n沖縄,1,3\n",
    "pca": "県,人口,面積\n東京,14,2\n北海道,5,83\n沖縄,1,3\n",
    "recommend": "顧客,商品,評価\n東京,茶,5\n東京,米,3\n沖縄,茶,4\n沖縄,塩,1\n京都,米,2\n",
    "topics": "東京の宿は静かでした\n沖縄の海がきれいでした\n東京の駅は便利でした\n",
}


@pytest.fixture(scope="module")
def shift_jis(require, tmp_path_factory):
    """The environment of a machine whose locale, console and file names are Shift_JIS."""
    require(Path("/usr/share/i18n/locales/ja_JP").exists(), "glibc's locale sources")
    folder = tmp_path_factory.mktemp("locales")
    build = ["localedef", "--no-warnings=ascii", "-f", "SHIFT_JIS", "-i", "ja_JP"]
    subprocess.run([*build, folder / "ja_JP.SJIS"], check=True)
    inherited = {name: x for name, x in os.environ.items() if not name.startswith("PYTHON")}
    return inherited | {"LOCPATH": str(folder), "LC_ALL": "ja_JP.SJIS"}


@pytest.mark.parametrize("command", INPUTS)
def test_the_command_in_a_shift_jis_locale(shift_jis, tmp_path, command):
    def run(*words):
        start = [sys.executable, "-X", "warn_default_encoding", "-m", "svdlab", command]
        done = subprocess.run([*start, *words], env=shift_jis, cwd=ROOT, capture_output=True)
        assert done.returncode == 0, done.stderr
        assert os.fsencode(ROOT / "svd") not in done.stderr
        return done.stdout.decode("shift_jis")

    path = os.fsencode(tmp_path) + "/表.csv".encode("shift_jis")
    with open(path, "wb") as file:
        file.write(INPUTS[command].encode("shift_jis"))
    assert "3" in run(path, "--out", tmp_path / "out")
    assert "--json" in run("--help")
    assert 3 in json.loads(run(path, "--json"))["shape"]
    written = [file.read_text(encoding="utf-8") for file in (tmp_path / "out").glob("*.csv")]
    assert any("東京" in text for text in written)


def test_libreoffice_keeps_labels_as_text(require, tmp_path):
    program = require(shutil.which("soffice"), "LibreOffice")
    labels = ["=1+1", "007", "1-2", "1e5", "@SUM(A1)", "TRUE", "東京"]
    rows = "".join(f'"{label}",{index},{index**2 + 0.5}\n' for index, label in enumerate(labels))
    (tmp_path / "in.csv").write_text(f'name,"+x","2020-01"\n{rows}', encoding="utf-8")
    main(["decompose", str(tmp_path / "in.csv"), "--out", str(tmp_path)])
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    # Commas, quotes, UTF-8, from line 1, and "Format quoted field as text".
    reading = "--infilter=CSV:44,34,76,1,,0,true"
    convert = [program, profile, "--headless", reading, "--convert-to", "xlsx", "A.csv"]
    subprocess.run(convert, cwd=tmp_path, check=True, capture_output=True)
    top, *body = openpyxl.load_workbook(tmp_path / "A.xlsx").active.iter_rows()
    texts = [*top[1:], *(row[0] for row in body)]
    assert {cell.data_type for cell in texts} == {"s"}
    assert [cell.value.removeprefix("'") for cell in texts] == ["+x", "2020-01", *labels]
    numbers = [[cell.value for cell in row[1:]] for row in body]
    assert numbers == read_matrix(tmp_path / "in.csv").values.tolist()
