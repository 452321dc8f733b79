import pytest

from svdlab.files import File
from svdlab.ui.kept import Cloakroom, Kept
from svdlab.ui.workspace import Desk, Source, Workspace


class World:
    def __init__(self):
        self.now, self.connected = 0.0, set()
        self.room = Cloakroom(self.connected.__contains__, lambda: self.now)

    def keep(self, name, size=1):
        workspace = Workspace(Desk(Source(files=(File(name, bytes(size)),))))
        self.room.keep(name, Kept(name, {"matrix": workspace}, None))
        self.now += 1

    def wait(self, minutes):
        self.now += 60 * minutes
        self.room.sweep()


@pytest.fixture
def world():
    return World()


def test_only_its_token_opens_the_work_and_a_departed_tab_leaves_nothing_behind(world):
    world.keep("mine")
    assert world.room.claim("yours") is None
    assert world.room.claim("mine").workspaces["matrix"].desk.source.name == "mine"
    assert world.room.claim("mine") is None


def test_the_hour_counts_from_leaving(world):
    world.connected.add("stays")
    for name in "stays", "early", "late":
        world.keep(name)
    world.wait(59)
    assert world.room.claim("early")
    world.connected.clear()
    world.wait(2)
    assert world.room.claim("late") is None
    assert world.room.claim("stays")


def test_when_it_is_full_the_oldest_work_goes(world, monkeypatch):
    monkeypatch.setenv("SVDLAB_MAX_KEPT_MB", "1")
    for tab in range(12):
        world.keep(str(tab), 2**20)
    world.wait(0)
    assert [bool(world.room.claim(str(tab))) for tab in range(12)] == [False] * 2 + [True] * 10
