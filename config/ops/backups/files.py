"""Writing a file that holds secrets."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def private_draft(path: Path) -> Iterator[IO[bytes]]:
    """Only its owner can read the file, and it takes the name only once it is whole."""
    draft = tempfile.NamedTemporaryFile(  # noqa: SIM115
        suffix=".part", prefix=f".{path.name}.", dir=path.parent, delete=False
    )
    try:
        with draft:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
        Path(draft.name).replace(path)
    finally:
        Path(draft.name).unlink(missing_ok=True)
