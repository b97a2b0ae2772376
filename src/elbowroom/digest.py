"""Content digests: the keys of every cache."""

import hashlib

import numpy as np
import pandas as pd


def digest(*parts: object) -> str:
    """A hash of every value in `parts`. Anything but a table, array or bytes is taken by its `repr`."""
    hasher = hashlib.sha256()
    for part in parts:
        if isinstance(part, pd.DataFrame):
            rows = pd.util.hash_pandas_object(part, index=False).to_numpy()
            content = repr(list(part.columns)).encode() + rows.tobytes()
        elif isinstance(part, np.ndarray | pd.Series):
            content = digest(pd.DataFrame(part)).encode()
        else:
            content = part if isinstance(part, bytes) else repr(part).encode()
        hasher.update(hashlib.sha256(content).digest())
    return hasher.hexdigest()[:32]
