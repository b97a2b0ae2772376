"""A facies model: taught by labelled depths, it gives every depth of any well a probability of each class."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d, uniform_filter1d

from elbowroom.arrays import Flags, Floats, Ints
from elbowroom.errors import Refusal
from elbowroom.geology.facies.calibration import Reference, evenly
from elbowroom.geology.facies.discriminant import Discriminant, Gaussian, Nearest, Trees
from elbowroom.geology.facies.settings import FaciesSettings, Rule
from elbowroom.geology.logs.log import MAX_CLASSES, Log
from elbowroom.intake.tables import listed

_MOST_SAMPLES = 30_000
_BED_FT, _TEXTURE_FT, _BACKGROUND_FT, _BLUR_FT = 4.5, 16.0, 32.0, 0.75
_BEDDED = 0.8  # the share of neighbouring depths in one class, above which the rock is in beds
_MOST_PATTERNS = 8


@dataclass(frozen=True, eq=False)
class Calls:
    """`probabilities` has a column for each class, and is blank at depths with too few curves."""

    log: Log
    probabilities: pd.DataFrame
    curves_used: Ints

    @cached_property
    def facies(self) -> pd.Series:
        likeliest = np.nan_to_num(self.probabilities.to_numpy()).argmax(axis=1)
        return pd.Series(self.probabilities.columns[likeliest], dtype="str").where(self.curves_used > 0)

    def table(self) -> pd.DataFrame:
        """Numeric codes stay numbers."""
        codes = pd.to_numeric(self.facies, errors="coerce")
        as_numbers = all(name.removeprefix("-").isdecimal() and str(int(name)) == name for name in self.probabilities)
        table = {
            "depth": self.log.depth,
            "facies": codes.astype("Int64") if as_numbers else self.facies,
            "probability": self.probabilities.max(axis=1),
            "curves_used": self.curves_used,
        }
        parts = [
            pd.DataFrame(table),
            self.probabilities.add_prefix("probability_"),
            self.log.filled.add_suffix("_filled"),
        ]
        return pd.concat(parts, axis=1)


@dataclass(frozen=True, eq=False)
class _Voter:
    """A discriminant, and which of a well's versions, curves and kinds of feature it reads."""

    discriminant: Discriminant
    version: int
    curves: Flags
    kinds: int

    def probabilities(self, features: Floats) -> Floats:
        return self.discriminant.probabilities(_flat(features, self.version, self.curves, self.kinds))


class FaciesModel:
    """Wells teach where they have both a `label` and every curve.

    A depth that lacks some curves, but has at least half, is classed by a rule made from those that it has.
    """

    def __init__(self, logs: Sequence[Log], label: str, settings: FaciesSettings) -> None:
        self.label, self.settings = label, settings
        check_curves(logs, settings.curves)
        taught = {log: self._teaching_rows(log) for log in logs}
        self.taught = {log: rows for log, rows in taught.items() if len(rows)}
        if not self.taught:
            raise Refusal(f"No depth has both a label under {label} and all of {', '.join(settings.curves)}.")
        names = pd.concat([log.label(label).iloc[rows] for log, rows in self.taught.items()])
        self.classes = _in_order(names.unique(), label)
        self._reference = Reference.of([log.scaled(settings.curves) for log in self.taught])
        drawn = _with_rare_classes(codes := pd.Index(self.classes).get_indexer(names))
        ends = np.cumsum([0, *map(len, self.taught.values())])
        own = [drawn[(drawn >= start) & (drawn < end)] - start for start, end in pairwise(ends)]
        self._samples = np.concatenate(
            [self._features(log)[rows[kept]] for (log, rows), kept in zip(self.taught.items(), own, strict=True)]
        )
        self.codes: Ints = codes[drawn]
        self._panels: dict[bytes, list[_Voter]] = {}

    def predict(self, log: Log, whole: bool = False) -> Calls:
        """With `whole`, only the depths that have every curve are classed."""
        curves, features = self.settings.curves, self._features(log)
        present = np.isfinite(features[:, 0, :, 0])
        probabilities, used = np.full((len(log), len(self.classes)), np.nan), np.zeros(len(log), int)
        for pattern in _common_patterns(present)[: 1 if whole else None]:
            rows = present[:, pattern].all(axis=1) & (used == 0)
            if rows.any():
                votes = [voter.probabilities(features[rows]) for voter in self._panel(pattern)]
                probabilities[rows], used[rows] = np.mean(votes, axis=0), pattern.sum()
        if not used.any():
            lacking = [curve for place, curve in enumerate(curves) if not present[:, place].any()]
            raise Refusal(f"{log.name} has half of the curves at no depth. It lacks: {listed(lacking) or 'none'}.")
        if self.settings.rule == Rule.BLEND:
            probabilities = _smoothed(probabilities, log)
        return Calls(log, pd.DataFrame(probabilities, columns=self.classes), used)

    def recalled(self, rows: Ints, leave_out: bool) -> Ints:
        """The class given to these of its own training samples: each with or without itself in the rule."""
        panel = self._panel(np.ones(len(self.settings.curves), bool))
        votes = [v.discriminant.left_out(rows) if leave_out else v.probabilities(self._samples[rows]) for v in panel]
        return np.asarray(np.mean(votes, axis=0).argmax(axis=1))

    def _teaching_rows(self, log: Log) -> Ints:
        rows = np.flatnonzero(log.label(self.label).notna())
        return rows[np.isfinite(log.scaled(self.settings.curves)[rows]).all(axis=1)] if len(rows) else rows

    def _features(self, log: Log) -> Floats:
        """By depth, version, curve and kind. The blend hears each well twice: shifted, and stretched as well."""
        values, blend = log.scaled(self.settings.curves), self.settings.rule == Rule.BLEND
        same = (teacher.name == log.name and teacher.curves.equals(log.curves) for teacher in self.taught)
        own = next((place for place, found in enumerate(same) if found), -1)
        versions = [self._reference.scores(values)]
        if self.settings.normalise:
            versions = list(self._reference.normalised(values, own)[: 2 if blend else 1])
        return np.stack([_in_context(version, log) if blend else version[..., None] for version in versions], axis=1)

    def _panel(self, curves: Flags) -> list[_Voter]:
        if curves.tobytes() not in self._panels:
            self._panels[curves.tobytes()] = self._voters(curves)
        return self._panels[curves.tobytes()]

    def _voters(self, curves: Flags) -> list[_Voter]:
        rule, count, (_, versions, _, kinds) = self.settings.rule, len(self.classes), self._samples.shape
        first, last = (_flat(self._samples, version, curves, 1) for version in (0, versions - 1))
        voters = []
        if rule != Rule.NEAREST:
            voters.append(_Voter(Gaussian(first, self.codes, count, shared=rule == Rule.LINEAR), 0, curves, 1))
        if rule in (Rule.NEAREST, Rule.BLEND):
            voters.append(_Voter(Nearest(last, self.codes, count), versions - 1, curves, 1))
        if rule == Rule.BLEND:
            trees = Trees(_flat(self._samples, versions - 1, curves, kinds), self.codes, count, self.settings.seed)
            voters.append(_Voter(trees, versions - 1, curves, kinds))
        return voters


def check_curves(logs: Sequence[Log], curves: Sequence[str]) -> None:
    if unknown := [curve for curve in curves if not any(log.find(curve) for log in logs)]:
        known = list(dict.fromkeys(name for log in logs for name in log.curves))
        raise Refusal(f"No training well has the curve {listed(unknown)}. Their curves are: {listed(known, 30)}.")


def _in_order(names: Sequence[str], label: str) -> list[str]:
    if len(names) > MAX_CLASSES:
        raise Refusal(f"{label} has {len(names):,} different values, and facies can have at most {MAX_CLASSES}.")
    return sorted(names, key=lambda name: (len(name) if name.isdecimal() else np.inf, name))


def _with_rare_classes(codes: Ints) -> Ints:
    """An even sample, in which no class goes missing."""
    return np.union1d(evenly(len(codes), _MOST_SAMPLES), np.unique(codes, return_index=True)[1])


def _flat(features: Floats, version: int, curves: Flags, kinds: int) -> Floats:
    return features[:, version, curves, :kinds].reshape(len(features), -1)


def _common_patterns(present: Flags) -> list[Flags]:
    """The commonest sets of curves that are at least half of them, fullest first."""
    bits = 1 << np.arange(present.shape[1])
    counts = pd.Series(present[present.mean(axis=1) >= 0.5] @ bits).value_counts()
    chosen = {*counts.index[:_MOST_PATTERNS], *counts.index[counts.index == bits.sum()]}
    return sorted(((code & bits) > 0 for code in sorted(chosen)), key=lambda pattern: -pattern.sum())


def _in_context(values: Floats, log: Log) -> Floats:
    """Each curve, its mean over a bed, how it stands out from its background, and how ragged it is."""
    order = np.argsort(log.depth_ft, kind="stable")
    ordered = values[order]
    contrast = ordered - _running_mean(ordered, _BACKGROUND_FT / log.step_ft)
    texture = np.sqrt(_running_mean(contrast**2, _TEXTURE_FT / log.step_ft).clip(min=0))
    features = np.stack([ordered, _running_mean(ordered, _BED_FT / log.step_ft), contrast, texture], axis=-1)
    return np.asarray(features[np.argsort(order)], np.float32)


def _running_mean(values: Floats, samples: float) -> Floats:
    size, known = int(min(samples, len(values))) // 2 * 2 + 1, np.isfinite(values)
    total, weight = (uniform_filter1d(part, size, axis=0) for part in (np.nan_to_num(values), known.astype(float)))
    return np.asarray(total / weight.clip(min=1e-9))


def _smoothed(probabilities: Floats, log: Log) -> Floats:
    """Blurred over about a foot, if the calls show that the rock is in beds."""
    order = np.argsort(log.depth_ft, kind="stable")
    known = order[np.isfinite(probabilities[order, 0])]
    if len(known) < 2 or np.mean(np.diff(probabilities[known].argmax(axis=1)) == 0) < _BEDDED:
        return probabilities
    blurred = np.empty_like(probabilities)
    blurred[order] = gaussian_filter1d(np.nan_to_num(probabilities[order]), min(_BLUR_FT / log.step_ft, 50), axis=0)
    return np.where(np.isnan(probabilities), np.nan, blurred / blurred.sum(axis=1, keepdims=True).clip(min=1e-12))
