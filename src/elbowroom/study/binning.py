"""A confounder of any kind, cut into named bins."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
import pandas as pd

from elbowroom.arrays import Floats, Ints
from elbowroom.causal.strata import equal_width_edges, quantile_edges
from elbowroom.errors import Refusal

MAX_BINS = 12
ROCK_QUALITY = "rock_quality"


@dataclass(frozen=True)
class Binning:
    """How to cut one column. `edges` are the typed ones, in the unit that the column is shown in."""

    column: str = ROCK_QUALITY
    count: int = 5
    method: Literal["quantile", "width", "typed"] = "quantile"
    edges: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False)
class Bins:
    """Each well's bin as a position in `names`. Bins of numbers rise, and blanks come last."""

    title: str
    code: Ints
    names: tuple[str, ...]


def typed_edges(text: str) -> tuple[float, ...]:
    """Edges from numbers between spaces, commas or semicolons."""
    words = re.findall(r"[^\s;]+", re.sub(r",(?=\s|$)", " ", text.replace("−", "-")))
    if len(words) == 1 and words[0].count(",") > 1:
        words = words[0].split(",")
    numbers = pd.to_numeric(pd.Series([re.sub(r"(?<=\d),(?=\d{3}\b)", "", word) for word in words]), errors="coerce")
    if not np.isfinite(numbers.to_numpy(float)).all() or not 0 < len(numbers) < MAX_BINS:
        raise Refusal(f"Type 1 to {MAX_BINS - 1} bin edges as numbers with spaces between them, such as 1500 2000.5.")
    return tuple(sorted(set(numbers.astype(float))))


def cut(values: pd.Series, title: str, binning: Binning) -> Bins:
    """Numbers are cut at edges. Labels keep a bin each, and the rarest share the last."""
    known = values.notna().to_numpy()
    if pd.api.types.is_float_dtype(values):
        edges = bin_edges(values.to_numpy()[known], binning)
        code, names = np.digitize(values, edges), _range_names(edges)
    else:
        labels = values.astype("str")
        counts = labels.value_counts().sort_index()
        own = counts.index if len(counts) <= binning.count else counts.nlargest(binning.count - 1).index.sort_values()
        code, names = own.get_indexer(labels) % (len(own) + 1), [*own, "All others"]
    used, code = np.unique(np.where(known, code, len(names)), return_inverse=True)
    return Bins(title, code, tuple([*names, "Blank"][position] for position in used))


def bin_edges(values: Floats, binning: Binning) -> Floats:
    if binning.method == "typed" or not len(values):
        return np.array(binning.edges)
    edges = (quantile_edges if binning.method == "quantile" else equal_width_edges)(values, binning.count)
    # Where most wells share the least value, an edge on it would leave them in one bin with the rest.
    return np.unique(np.where(edges > values.min(), edges, values[values > values.min()].min(initial=values.max())))


def edge_texts(edges: Floats) -> list[str]:
    """The edges with as few decimals as tell them apart."""
    gap = np.diff(edges).min() if len(edges) > 1 else min(np.abs(edges).sum(), 100) / 10
    decimals = int(np.clip(1 - np.floor(np.log10(gap or 1)), 0, 8))
    return [np.format_float_positional(edge, decimals, trim="-") for edge in edges]


def _range_names(edges: Floats) -> list[str]:
    texts = edge_texts(edges)
    if not texts:
        return ["All"]
    return [f"Under {texts[0]}", *(f"{low} to {high}" for low, high in pairwise(texts)), f"{texts[-1]} and over"]
