"""Frozen dataclasses to and from a zip of JSON, NumPy and Parquet parts. Loading runs no code."""

import dataclasses
import io
from enum import Enum
from typing import Any
from zipfile import ZipFile

import numpy as np
import pandas as pd
from pydantic import BaseModel


class Codec:
    """Writes or reads one archive's parts. Only the `classes` given can be rebuilt."""

    def __init__(self, archive: ZipFile, classes: set[type]) -> None:
        self._archive = archive
        self._classes = {kind.__name__: kind for kind in classes}

    def encode(self, value: Any, path: str) -> Any:
        if isinstance(value, pd.DataFrame):
            self._archive.writestr(f"{path}.parquet", value.to_parquet(index=False))
            return {"table": f"{path}.parquet"}
        if isinstance(value, np.ndarray):
            with self._archive.open(f"{path}.npy", "w") as part:
                np.save(part, value, allow_pickle=False)
            return {"array": f"{path}.npy"}
        if isinstance(value, Enum):
            return {"class": type(value).__name__, "value": value.value}
        if isinstance(value, BaseModel):
            return {
                "class": type(value).__name__,
                "fields": {k: self.encode(v, f"{path}/{k}") for k, v in value},
            }
        if dataclasses.is_dataclass(value):
            names = [field.name for field in dataclasses.fields(value)]
            fields = {name: self.encode(getattr(value, name), f"{path}/{name}") for name in names}
            return {"class": type(value).__name__, "fields": fields}
        if isinstance(value, dict):
            return {"items": [[k, self.encode(v, f"{path}/{n}")] for n, (k, v) in enumerate(value.items())]}
        if isinstance(value, tuple | list):
            return [self.encode(item, f"{path}/{n}") for n, item in enumerate(value)]
        return value.item() if isinstance(value, np.generic) else value

    def decode(self, node: Any) -> Any:
        match node:
            case {"table": name}:
                return pd.read_parquet(io.BytesIO(self._archive.read(name)))
            case {"array": name}:
                return np.load(io.BytesIO(self._archive.read(name)), allow_pickle=False)
            case {"class": name, "value": value}:
                return self._classes[name](value)
            case {"class": name, "fields": fields}:
                return self._classes[name](**{key: self.decode(value) for key, value in fields.items()})
            case {"items": items}:
                return {key: self.decode(value) for key, value in items}
            case list():
                return tuple(map(self.decode, node))
        return node


def classes_within(root: type) -> set[type]:
    """`root` and every dataclass, settings class or enum that its annotations reach."""
    from typing import get_args, get_type_hints

    found: set[type] = set()
    waiting: list[Any] = [root]
    while waiting:
        kind = waiting.pop()
        waiting.extend(get_args(kind))
        if not isinstance(kind, type) or kind in found:
            continue
        if issubclass(kind, Enum):
            found.add(kind)
        elif dataclasses.is_dataclass(kind):
            found.add(kind)
            waiting.extend(get_type_hints(kind).values())
        elif issubclass(kind, BaseModel):
            found.add(kind)
            waiting.extend(field.annotation for field in kind.model_fields.values())
    return found
