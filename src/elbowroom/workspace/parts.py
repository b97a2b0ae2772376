"""The parts of a study file: JSON, Parquet and NumPy entries in a zip. Reading them runs no code."""

import io
import json
from dataclasses import dataclass
from typing import Any, Self
from zipfile import ZIP_STORED, ZipFile

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from elbowroom.errors import Refusal

MAX_CELLS = 300_000_000


@dataclass(frozen=True)
class Parts:
    """One folder of an open archive."""

    archive: ZipFile
    prefix: str = ""

    def within(self, folder: str) -> Self:
        return type(self)(self.archive, f"{self.prefix}{folder}/")

    def has(self, name: str) -> bool:
        return self.prefix + name in self.archive.namelist()

    def checksum(self, name: str) -> int | None:
        return self.archive.getinfo(self.prefix + name).CRC if self.has(name) else None

    def write_json(self, name: str, value: Any) -> None:
        self.archive.writestr(self.prefix + name, json.dumps(value, indent=1))

    def read_json(self, name: str) -> Any:
        return json.loads(self.archive.read(self.prefix + name))

    def write_parquet(self, name: str, content: bytes) -> None:
        self.archive.writestr(self.prefix + name, content, ZIP_STORED)  # compressed already

    def write_table(self, name: str, table: pd.DataFrame) -> None:
        self.write_parquet(name, parquet_bytes(table))

    def read_table(self, name: str) -> pd.DataFrame:
        content = self.archive.read(self.prefix + name)
        shape = pq.read_metadata(io.BytesIO(content))
        if shape.num_rows * shape.num_columns > MAX_CELLS:
            raise Refusal(f"A table in this study has over {MAX_CELLS:,} cells, which is the limit.")
        return pd.read_parquet(io.BytesIO(content))

    def write_array(self, name: str, array: np.ndarray) -> None:
        with self.archive.open(self.prefix + name, "w") as part:
            np.save(part, array, allow_pickle=False)

    def read_array(self, name: str) -> np.ndarray:
        return np.asarray(np.load(io.BytesIO(self.archive.read(self.prefix + name)), allow_pickle=False))


def parquet_bytes(table: pd.DataFrame) -> bytes:
    return bytes(table.to_parquet(compression="zstd"))
