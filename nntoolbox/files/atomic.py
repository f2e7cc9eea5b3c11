"""Writing a file so that it is either complete or left as it was."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from nntoolbox.errors import FileError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Open a draft beside `path`, which takes its place only if the block ends without error."""
    target = Path(path).expanduser().resolve()  # a link stays a link
    draft = target.with_name(f".{os.urandom(6).hex()}.draft")
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise FileError(f"Cannot write '{path}': it is read-only, or not an ordinary file.")
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        cause = error.strerror if target.parent.is_dir() else "its folder does not exist"
        raise FileError(f"Cannot write '{path}': {cause or error}.") from error
    finally:
        if draft.exists():
            draft.unlink()


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Write `text` as UTF-8, all or nothing."""
    with replacing(path) as file:
        file.write(text.encode())
