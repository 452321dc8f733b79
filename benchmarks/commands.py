"""`svdlab --help` beside an import of numpy, each in a fresh process."""

import subprocess
import sys
from functools import partial

from benchmarks.measure import best_times, report


def main() -> None:
    run = partial(subprocess.run, check=True, capture_output=True)
    ours, numpy = best_times(
        partial(run, [sys.executable, "-m", "svdlab", "--help"]),
        partial(run, [sys.executable, "-c", "import numpy"]),
    )
    result = f"{ours / numpy:.2f}× an import of numpy ({ours * 1e3:.0f} ms)"
    report("`svdlab --help`", result, "< 2×", ours < 2 * numpy)


if __name__ == "__main__":
    main()
