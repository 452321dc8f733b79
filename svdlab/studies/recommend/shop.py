"""A generated year of orders at a general store, whose customers have one or two interests."""

from datetime import UTC, datetime

import numpy as np

from svdcore.messages import msg
from svdcore.recommenders.pairs import Pairs
from svdlab.readers.logs.log import Log

# By the prefix of their ids, and from the best seller down.
_DEPARTMENTS = {
    "BAK": (
        msg("Bread flour"), msg("Dried yeast"), msg("Loaf tin"), msg("Rolling pin"),
        msg("Mixing bowl"), msg("Balloon whisk"), msg("Muffin tray"), msg("Baking paper"),
        msg("Vanilla extract"), msg("Icing sugar"), msg("Cookie cutters"), msg("Piping bag"),
        msg("Cooling rack"), msg("Cake stand"),
    ),
    "CAM": (
        msg("Two-person tent"), msg("Sleeping bag"), msg("Sleeping mat"), msg("Camping stove"),
        msg("Gas canister"), msg("Head torch"), msg("Tent pegs"), msg("Camping chair"),
        msg("Cool box"), msg("Insect spray"), msg("Hiking backpack"), msg("Storm lantern"),
        msg("Tarpaulin"), msg("Compass"),
    ),
    "CAT": (
        msg("Dry cat food"), msg("Cat litter"), msg("Litter tray"), msg("Scratching post"),
        msg("Catnip mouse"), msg("Cat treats"), msg("Cat bed"), msg("Cat carrier"),
        msg("Cat collar"), msg("Cat brush"), msg("Feather cat toy"), msg("Cat flap"),
        msg("Cat bowl"), msg("Cat tunnel"),
    ),
    "GAR": (
        msg("Potting compost"), msg("Tomato seeds"), msg("Watering can"), msg("Garden gloves"),
        msg("Hand trowel"), msg("Pruning shears"), msg("Flower pots"), msg("Plant food"),
        msg("Tulip bulbs"), msg("Garden hose"), msg("Seed trays"), msg("Garden twine"),
        msg("Leaf rake"), msg("Herb planter"),
    ),
    "BAB": (
        msg("Nappies"), msg("Baby wipes"), msg("Baby bottle"), msg("Baby formula"), msg("Bibs"),
        msg("Teething ring"), msg("Baby blanket"), msg("Baby shampoo"), msg("Changing mat"),
        msg("Baby rattle"), msg("Sleepsuit"), msg("Baby monitor"), msg("Baby bath"),
        msg("Cot sheet"),
    ),
    "PAI": (
        msg("Watercolour set"), msg("Sketchbook"), msg("Paintbrush set"), msg("Drawing pencils"),
        msg("Acrylic paints"), msg("Stretched canvas"), msg("Paint palette"), msg("Table easel"),
        msg("Watercolour paper"), msg("Charcoal sticks"), msg("Oil pastels"), msg("Kneaded eraser"),
        msg("Palette knife"), msg("Drawing ink"),
    ),
}  # fmt: skip
_STAPLES = msg("Shopping bag"), msg("Gift card"), msg("AA batteries"), msg("Kitchen roll")
_CUSTOMERS = 600
_OPENING, _YEAR = datetime(2025, 1, 1, tzinfo=UTC).timestamp(), 365 * 86_400


def shop() -> Log:
    rng, shelves = np.random.RandomState(4), {**_DEPARTMENTS, "GEN": _STAPLES}
    names = {
        f"{prefix}-{number:02}": name
        for prefix, shelf in shelves.items()
        for number, name in enumerate(shelf, 1)
    }
    # Everybody has a main interest, some have a second, and anybody may buy anything.
    interests = np.full((_CUSTOMERS, len(shelves)), 0.01)
    interests[:, -1] = 0.1
    for share in 0.5, 1.0:
        keen = np.flatnonzero(rng.random_sample(_CUSTOMERS) < share)
        interests[keen, rng.randint(len(_DEPARTMENTS), size=len(keen))] = 0.5
    sizes = [len(shelf) for shelf in shelves.values()]
    appeal = np.concatenate([np.linspace(1, 0.3, size) for size in sizes])
    chances = np.repeat(interests, sizes, axis=1) * appeal
    users, items = np.nonzero(rng.random_sample(chances.shape) < chances)
    data = Pairs(users, items, rng.geometric(0.7, len(users)).astype(float), chances.shape)
    times = _OPENING + _YEAR * rng.random_sample(len(users))
    customers = [f"C{1001 + index}" for index in range(_CUSTOMERS)]
    return Log(data, customers, list(names), is_rated=False, names=names, times=times)
