"""Runs pyreadstat in a process of its own, since its C code trusts the sizes that a file declares.

Arguments: "sav" or "dta", the most cells, the most rows, and the most bytes of memory. The file
comes on standard input. The pickled answer is the columns, unless they are too many, and the
description of the variables.
"""

import io
import pickle
import sys
from contextlib import suppress

OUT_OF_MEMORY = 3  # the exit status


def main() -> None:
    import pyreadstat

    kind, (most_cells, most_rows, most_bytes) = sys.argv[1], map(int, sys.argv[2:])
    data, read = sys.stdin.buffer.read(), getattr(pyreadstat, f"read_{kind}")
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # the system's own limit is lower
            resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    _, described = read(
        io.BytesIO(data), metadataonly=True, user_missing=True, output_format="dict"
    )
    room, columns = min(most_cells // max(described.number_columns, 1), most_rows), None
    # A file may leave its number of rows open. One row too many then shows the excess.
    if (described.number_rows or 0) <= room:
        columns, _ = read(io.BytesIO(data), row_limit=room + 1, output_format="dict")
    pickle.dump((columns, vars(described)), sys.stdout.buffer)


if __name__ == "__main__":
    try:
        main()
    except MemoryError:
        sys.exit(OUT_OF_MEMORY)
