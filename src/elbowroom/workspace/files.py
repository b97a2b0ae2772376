"""Writing a file so that it is either whole or untouched."""

import os
import secrets
from pathlib import Path

from elbowroom.errors import Refusal


def write_atomically(path: Path, content: bytes) -> None:
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise Refusal(f"{path.name} could not be written: {error.strerror}.") from error
    finally:
        partial.unlink(missing_ok=True)
