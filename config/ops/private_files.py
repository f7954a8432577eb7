"""Writing files that hold secrets: backups, copies of the database and the secret key."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def create_private_file(path: Path) -> Iterator[IO[bytes]]:
    """Yield a temporary file that only its owner can read, and rename it to `path` on success."""
    temporary = tempfile.NamedTemporaryFile(  # noqa: SIM115
        suffix=".part", prefix=f".{path.name}.", dir=path.parent, delete=False
    )
    try:
        with temporary:
            yield temporary
            temporary.flush()
            os.fsync(temporary.fileno())
        Path(temporary.name).replace(path)
    finally:
        Path(temporary.name).unlink(missing_ok=True)
