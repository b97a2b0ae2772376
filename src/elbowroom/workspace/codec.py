"""The fitted model to and from an archive's parts. This follows its classes, so only one method version can read it."""

import dataclasses
from enum import Enum
from typing import Any, get_args, get_type_hints

import numpy as np
import pandas as pd
from pydantic import BaseModel

from elbowroom.workspace.parts import Parts


def encode(value: Any, parts: Parts, path: str) -> Any:
    """`value` as JSON values. Its tables and arrays go into `parts`, named after `path`."""
    if isinstance(value, pd.DataFrame):
        parts.write_table(f"{path}.parquet", value)
        return {"table": f"{path}.parquet"}
    if isinstance(value, np.ndarray):
        parts.write_array(f"{path}.npy", value)
        return {"array": f"{path}.npy"}
    if isinstance(value, Enum):
        return {"class": type(value).__name__, "value": value.value}
    if isinstance(value, BaseModel) or dataclasses.is_dataclass(value):
        fields = {name: encode(getattr(value, name), parts, f"{path}.{name}") for name in _field_names(type(value))}
        return {"class": type(value).__name__, "fields": fields}
    if isinstance(value, dict):
        return {"items": encode(list(value.items()), parts, path)}
    if isinstance(value, tuple | list):
        return [encode(item, parts, f"{path}.{n}") for n, item in enumerate(value)]
    return value.item() if isinstance(value, np.generic) else value


def decode(node: Any, parts: Parts, classes: dict[str, type]) -> Any:
    """The reverse of `encode`. Only the `classes` given can be rebuilt, and only with exactly their fields."""
    match node:
        case {"table": name}:
            return parts.read_table(name)
        case {"array": name}:
            return parts.read_array(name)
        case {"class": name, "value": value}:
            return classes[name](value)
        case {"class": name, "fields": fields}:
            if set(fields) != set(_field_names(classes[name])):
                raise TypeError(f"{name} was saved with other fields")
            return classes[name](**{key: decode(value, parts, classes) for key, value in fields.items()})
        case {"items": items}:
            return dict(decode(items, parts, classes))
        case list():
            return tuple(decode(item, parts, classes) for item in node)
    return node


def classes_within(root: type) -> dict[str, type]:
    """`root` and every dataclass, settings class or enum that its annotations reach, by name."""
    found: dict[str, type] = {}
    waiting: list[Any] = [root]
    while waiting:
        kind = waiting.pop()
        waiting.extend(get_args(kind))
        if not isinstance(kind, type) or found.get(kind.__name__) is kind:
            continue
        if dataclasses.is_dataclass(kind):
            waiting.extend(get_type_hints(kind).values())
        elif issubclass(kind, BaseModel):
            waiting.extend(field.annotation for field in kind.model_fields.values())
        elif not issubclass(kind, Enum):
            continue
        if found.setdefault(kind.__name__, kind) is not kind:
            raise TypeError(f"Two saved classes are both called {kind.__name__}")
    return found


def _field_names(kind: Any) -> list[str]:
    return list(kind.model_fields) if issubclass(kind, BaseModel) else [f.name for f in dataclasses.fields(kind)]
