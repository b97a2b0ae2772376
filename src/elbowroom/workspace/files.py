"""Where stored work lives, and writing a file so that it is either whole or untouched."""

import os
import secrets
import shutil
from pathlib import Path

from platformdirs import user_data_path

from elbowroom.errors import Refusal

PARTIAL = ".partial"


def home() -> Path:
    """The folder of stored work."""
    return Path(os.environ.get("ELBOWROOM_HOME") or user_data_path("elbowroom", appauthor=False))


def make_private_folder(folder: Path) -> None:
    """Create `folder` so that other accounts on this machine cannot look into it."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"The folder for stored work could not be made: {error.strerror}.") from error


def write_atomically(path: Path, content: bytes) -> None:
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # a pipe or /dev/stdout, which must not be replaced
        else:
            _replace(path.resolve(), content)
    except OSError as error:
        raise Refusal(f"{path.name} could not be written: {error.strerror}.") from error


def _replace(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{secrets.token_hex(6)}{PARTIAL}")
    try:
        with partial.open("xb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
