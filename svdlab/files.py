"""A user's file, kept so that it can be read again with other settings."""

import hashlib
import tempfile
import threading
import weakref

from svdcore import InputError
from svdcore.messages import msg
from svdlab.limits import MB
from svdlab.wording import quoted


class File:
    """A large one waits in a nameless temporary file, which vanishes with this object."""

    def __init__(self, name: str, data: bytes) -> None:
        self.name, self.size, self.start = name, len(data), data[:8]
        self.digest = hashlib.sha256(data).hexdigest()
        self._lock = threading.Lock()
        self._file = tempfile.SpooledTemporaryFile(MB)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        try:
            if self.size > MB:
                self._file.rollover()
            self._file.write(data)
        except OSError:
            raise InputError(
                msg("The temporary folder has no room for {name}. Free some.", name=quoted(name))
            ) from None

    def __reduce__(self) -> tuple[type["File"], tuple[str, bytes]]:
        return File, (self.name, self.read())

    def read(self, start: int = 0, most: int = -1) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(most)

    @property
    def seconds_to_read(self) -> float:
        """A rough forecast. Archives and pictures unpack to many times their size."""
        is_text = self.start.isascii() and self.start[:2] not in (b"PK", b"SV", b"RI", b"PA")
        return self.size * (1 if is_text else 30) / 2e7
