"""A saved analysis: the log as it is used, with its item names. No other column is in it."""

from collections.abc import Mapping, Sequence

import numpy as np

from svdcore.messages import msg
from svdcore.recommenders.pairs import Pairs
from svdlab import limits, sharing
from svdlab.exports.tables import records_csv
from svdlab.files import File
from svdlab.readers.logs.log import Log
from svdlab.studies.study import Data

_KIND, _ENTRIES = "log", "entries"
_ENTRY = np.dtype([("user", "<i4"), ("item", "<i4"), ("value", "<f8"), ("time", "<f8")])


def log_to_file(data: Data[Log], names: Mapping[str, str], settings: Mapping[str, str]) -> bytes:
    """`names` are those from a second table, which stay one so that they suit a newer log too."""
    log = data.content
    entries = np.empty(len(log.data.values), _ENTRY)
    entries["user"], entries["item"], entries["value"] = log.data[:3]
    entries["time"] = np.nan if log.times is None else log.times
    content = {
        "users": log.users,
        "items": log.items,
        "names": [log.names.get(item, "") for item in log.items],
        "rated": log.is_rated,
        "zero_is_unrated": log.zero_is_unrated,
        "columns": dict(log.roles),
    }
    files = {_ENTRIES: File(_ENTRIES, entries.tobytes())}
    if names:
        files["names"] = File("names.csv", records_csv(["item id", "name"], names.items()))
    return sharing.package_to_file(sharing.Package(_KIND, data.name, settings, content, files))


def log_from_file(file: File) -> Data[Log]:
    package = sharing.package_from_file(file.read(), _KIND)
    content, files = package.content, dict(package.attachments)
    with sharing.undamaged():
        entries = np.frombuffer(files.pop(_ENTRIES).read(), _ENTRY)
        limits.RATINGS.check(len(entries))
        users, items, names = (
            sharing.checked_texts(content[key]) for key in ("users", "items", "names")
        )
        roles = dict(content["columns"])
        sharing.checked_texts(list(roles.values()))
        log = Log(
            _pairs(entries, users, items),
            users,
            items,
            bool(content["rated"]),
            {item: name for item, name in zip(items, names, strict=True) if name},
            None if np.isnan(entries["time"]).all() else entries["time"].astype(float),
            bool(content["zero_is_unrated"]),
            notes=[msg("Format: saved analysis.")],
            roles=roles,
        )
    return Data(package.name, log, files, package.settings, is_saved=True)


def _pairs(entries: np.ndarray, users: Sequence[str], items: Sequence[str]) -> Pairs:
    who, what = entries["user"].astype(np.intp), entries["item"].astype(np.intp)
    pairs = Pairs(who, what, entries["value"].astype(float), (len(users), len(items)))
    np.ravel_multi_index((who, what), pairs.shape)  # raises for an index outside the shape
    if not (len(who) and np.isfinite(pairs.values).all() and (np.diff(who) >= 0).all()):
        raise ValueError
    return pairs
