import json

import pandas as pd
import pytest

from svdlab.cli import main


@pytest.fixture
def command(tmp_path, capsys):
    """Runs `svdlab pca`, and gives its JSON and a reader of the files it wrote."""

    def pca(source, *flags):
        if isinstance(source, str):
            (path := tmp_path / "data.csv").write_text(source)
            source = path
        out = tmp_path / "out"
        assert main(["pca", str(source), *map(str, flags), "--out", str(out), "--json"]) == 0
        return json.loads(capsys.readouterr().out), lambda name: pd.read_csv(
            out / name, index_col=0
        )

    return pca
