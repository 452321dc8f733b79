import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Each full collection goes through all that thousands of tests have imported.
gc.set_threshold(100_000)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
    max_examples=int(os.environ.get("SVDLAB_FUZZ_EXAMPLES", 100)),
)
settings.load_profile("seeded")


@pytest.fixture
def public_file():
    """A data set that the project may not ship, if it is at hand."""

    def find(name):
        default = Path(__file__).parents[2] / "shared"
        path = Path(os.environ.get("SVDLAB_PUBLIC_DATA", default)) / name
        if not path.is_file():
            pytest.skip(f"{name} is not in SVDLAB_PUBLIC_DATA")
        return path

    return find


@pytest.fixture(scope="session")
def require():
    """Skips for want of a program on a laptop, but never in CI."""

    def check(found, what):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
        return found

    return check
