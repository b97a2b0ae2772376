"""A study as one file."""

import io
import json
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from elbowroom.errors import Refusal
from elbowroom.study.core import Study
from elbowroom.workspace.codec import Codec, classes_within
from elbowroom.workspace.files import write_atomically


def save_study(study: Study, path: Path) -> None:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("study.json", json.dumps(Codec(archive, set()).encode(study, "study")))
    write_atomically(path, buffer.getvalue())


def load_study(path: Path) -> Study:
    try:
        with ZipFile(path) as archive:
            study: Study = Codec(archive, classes_within(Study)).decode(json.loads(archive.read("study.json")))
    except (BadZipFile, KeyError) as error:
        raise Refusal(f"{path.name} is not an Elbowroom study, or it is damaged.") from error
    return study
