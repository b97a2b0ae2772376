"""A user's file as a name and bytes, wherever it came from, and the files packed inside it."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Protocol, Self

import charset_normalizer

from elbowroom.digest import digest
from elbowroom.errors import Refusal

MAX_BYTES = 1_000_000_000
MAX_FILES = 5_000
_MAX_NESTING = 3
SHAPEFILE_PARTS = (".shp", ".shx", ".dbf", ".prj", ".cpg")
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


class Upload(Protocol):
    name: str

    def getvalue(self) -> bytes: ...


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: bytes = field(repr=False)

    @classmethod
    def of(cls, file: "Path | str | Upload | Source") -> "Source":
        """From a path or an upload. A path to a shapefile brings the parts that lie beside it."""
        if isinstance(file, Source):
            return file
        if not isinstance(file, Path | str):
            return cls(file.name, file.getvalue())
        path = Path(file)
        if path.suffix.lower() in SHAPEFILE_PARTS:
            parts = (p for p in path.parent.iterdir() if p.stem == path.stem and p.suffix.lower() in SHAPEFILE_PARTS)
            return cls._zipped(f"{path.stem}.zip", map(cls._read, sorted(parts)))
        return cls._read(path)

    @classmethod
    def _read(cls, path: Path) -> Self:
        check_size(path.name, path.stat().st_size)
        return cls(path.name, path.read_bytes())

    @classmethod
    def _zipped(cls, name: str, parts: Iterable["Source"]) -> Self:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for part in parts:
                archive.writestr(zipfile.ZipInfo(part.name), part.content)
        return cls(name, buffer.getvalue())

    @property
    def ending(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @cached_property
    def digest(self) -> str:
        return digest(self.name, self.content)

    def text(self) -> str:
        encodings = ["utf_8", "utf_16", "cp1252"]
        matches = charset_normalizer.from_bytes(self.content, cp_isolation=encodings, threshold=100.0)
        # Bytes are seldom valid UTF-8 by chance, however odd their symbols look to the library.
        match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
        if match is None:
            raise Refusal(f"{self.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it again as UTF-8.")
        return str(match)


def unpacked(sources: Iterable[Source]) -> list[Source]:
    """The plain files among and inside `sources`, which together must keep within the limits."""
    files: list[Source] = []
    room = MAX_BYTES
    for source in sources:
        for file in _members(source, room, _MAX_NESTING):
            files.append(file)
            room -= len(file.content)
            check_size(source.name, MAX_BYTES - room)
            if len(files) > MAX_FILES:
                raise Refusal(f"There are more than {MAX_FILES:,} files. Stack those of one kind into one table.")
    return files


def _members(source: Source, room: int, depth: int) -> Iterator[Source]:
    if not source.content.startswith((b"\x1f\x8b", b"PK\x03\x04")):
        yield source
        return
    if depth == 0:
        raise Refusal(f"{source.name} is packed more than {_MAX_NESTING} archives deep. Unpack it first.")
    with _archive_faults(source.name):
        inside = _unzip(source, room) if source.content.startswith(b"PK") else [_gunzip(source, room)]
    for member in inside:
        yield from [source] if member is source else _members(member, room, depth - 1)


def _gunzip(source: Source, room: int) -> Source:
    with gzip.open(io.BytesIO(source.content)) as stream:
        # Seeking measures the unpacked size without holding it.
        check_size(source.name, MAX_BYTES - room + stream.seek(room + 1))
        stream.seek(0)
        return Source(source.name.removesuffix(".gz"), stream.read())


def _unzip(source: Source, room: int) -> list[Source]:
    """The archive's files; or the archive itself, if it is a workbook."""
    with zipfile.ZipFile(io.BytesIO(source.content)) as archive:
        check_size(source.name, MAX_BYTES - room + sum(member.file_size for member in archive.infolist()))
        if _WORKBOOK_PARTS & set(archive.namelist()):
            return [source]
        shown = (m for m in archive.infolist() if not m.is_dir() and not PurePosixPath(m.filename).name.startswith("."))
        return [Source(member.filename, archive.read(member)) for member in shown]


@contextmanager
def _archive_faults(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise Refusal(f"{name} cannot be unpacked: it is damaged or has a password. Export it again.") from error


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(
            f"{name} takes the data past the limit of {MAX_BYTES / 1e6:,.0f} MB, unpacked. "
            "Export one basin, or fewer columns."
        )
