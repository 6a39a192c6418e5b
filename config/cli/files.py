"""Writing a file that a crash or a full disk must not leave half made."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def written_whole(target: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `target` once it is complete and on disk."""
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as scratch:
        draft = Path(scratch, "draft")
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
