import pytest

from svdlab.files import File
from svdlab.ui.runtime.kept_work import KeptWork, KeptWorkStore
from svdlab.ui.runtime.workspace import Inputs, Source, Workspace


class World:
    def __init__(self):
        self.now, self.connected = 0.0, set()
        self.store = KeptWorkStore(self.connected.__contains__, lambda: self.now)

    def keep(self, name, size=1):
        workspace = Workspace(Inputs(Source(files=(File(name, bytes(size)),))))
        self.store.keep(name, KeptWork(name, {"matrix": workspace}, None))
        self.now += 1

    def wait(self, minutes):
        self.now += 60 * minutes
        self.store.sweep()


@pytest.fixture
def world():
    return World()


def test_only_its_token_opens_the_work_and_a_departed_tab_leaves_nothing_behind(world):
    world.keep("mine")
    assert world.store.claim("yours") is None
    assert world.store.claim("mine").workspaces["matrix"].inputs.source.name == "mine"
    assert world.store.claim("mine") is None


def test_the_hour_counts_from_leaving(world):
    world.connected.add("stays")
    for name in "stays", "early", "late":
        world.keep(name)
    world.wait(59)
    assert world.store.claim("early")
    world.connected.clear()
    world.wait(2)
    assert world.store.claim("late") is None
    assert world.store.claim("stays")


def test_when_it_is_full_the_oldest_work_goes(world, monkeypatch):
    monkeypatch.setenv("SVDLAB_MAX_KEPT_MB", "1")
    for tab in range(12):
        world.keep(str(tab), 2**20)
    world.wait(0)
    assert [bool(world.store.claim(str(tab))) for tab in range(12)] == [False] * 2 + [True] * 10
