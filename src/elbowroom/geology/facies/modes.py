"""Classes found without core: the peaks of the samples' density, laid along one path by Kittler's method."""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from elbowroom.arrays import Floats, Ints
from elbowroom.errors import Refusal
from elbowroom.geology.facies.calibration import Reference
from elbowroom.geology.facies.model import check_curves
from elbowroom.geology.facies.settings import Density, FaciesSettings
from elbowroom.geology.logs.log import Log

DETECTED = "Detected facies"
MOST_MAPPED = 10_000
_FEWEST_SAMPLES, _MOST_PEAKS, _MOST_CLASSES = 30, 20, 10
_CLEAR = 2.8  # a peak's rise above its valley, in standard errors of the log density
_LEAST_SHARE = 0.005


@dataclass(frozen=True)
class Peak:
    """Places are steps along the path. The typical samples, from `start` to `end`, stand above both valleys.

    A `clear` peak is too high and too wide to be noise, and is a class unless the user says otherwise.
    """

    number: int
    top: int
    start: int
    end: int
    rise: float
    clear: bool


@dataclass(frozen=True, eq=False)
class ModeMap:
    """Each step of the path has a `log_density`, and is the depth `row` of the log `well`."""

    log_density: Floats
    well: Ints
    row: Ints
    peaks: tuple[Peak, ...]
    smoothing: int

    def suggested(self) -> dict[int, str]:
        """A class for each clear peak, by the peak's number."""
        return {peak.number: str(peak.number) for peak in self.peaks if peak.clear}

    def labelled(self, logs: Sequence[Log], classes: Mapping[int, str], over: str | None = None) -> list[Log]:
        """The mapped logs with each chosen peak's typical samples under `DETECTED`. Peaks of one name merge.

        With `over`, that label's classes are kept, and the detected ones join them where it is blank.
        """
        names = np.full(len(self.row), None, object)
        for peak in self.peaks:
            if name := classes.get(peak.number):
                names[peak.start : peak.end] = name
        labelled = []
        for place, log in enumerate(logs):
            typical = pd.Series(names[self.well == place], self.row[self.well == place], "str").reindex(
                log.curves.index
            )
            labelled.append(log.with_label(DETECTED, log.label(over).fillna(typical) if over else typical))
        return labelled


@dataclass(frozen=True, eq=False)
class Samples:
    """Curves in standard scores. Each sample is the depth `row` of the log `well`."""

    scores: Floats
    well: Ints
    row: Ints

    @classmethod
    def of(cls, logs: Sequence[Log], settings: FaciesSettings) -> Self:
        """At most `MOST_MAPPED` random depths, which are plenty to show any class worth a name."""
        check_curves(logs, settings.curves)
        values = [log.scaled(settings.curves) for log in logs]
        whole = (np.flatnonzero(np.isfinite(curves).all(axis=1)) for curves in values)
        rows = {well: found for well, found in enumerate(whole) if len(found)}
        if (count := sum(map(len, rows.values()))) < _FEWEST_SAMPLES:
            raise Refusal(f"Finding classes needs {_FEWEST_SAMPLES} depths with every curve, and there are {count}.")
        reference, scores = Reference.of([values[well] for well in rows]), []
        for own, (well, found) in enumerate(rows.items()):
            scaled = (
                reference.normalised(values[well], own)[0] if settings.normalise else reference.scores(values[well])
            )
            scores.append(scaled[found])
        drawn = np.random.default_rng(settings.seed).permutation(count)[:MOST_MAPPED]
        wells = np.repeat(list(rows), list(map(len, rows.values())))
        return cls(np.vstack(scores)[drawn], wells[drawn], np.concatenate(list(rows.values()))[drawn])


def map_modes(samples: Samples, settings: FaciesSettings) -> ModeMap:
    smoothing = min(settings.smoothing or _usual_smoothing(*samples.scores.shape), len(samples.scores) - 1)
    log_density, near = estimate_density(samples.scores, smoothing, settings.density)
    path = kittler_path(log_density, near, np.random.default_rng(settings.seed))
    profile = log_density[path]
    return ModeMap(profile, samples.well[path], samples.row[path], _peaks(profile, smoothing), smoothing)


def _usual_smoothing(count: int, curves: int) -> int:
    """It grows with the samples at the rate that gives a nearest-neighbour density its least error."""
    return int(np.clip(count ** (4 / (4 + curves)) / 2, 10, 120))


def estimate_density(samples: Floats, smoothing: int, method: Density) -> tuple[Floats, Ints]:
    """The log of the density at each sample, but for a constant, and each sample's nearest `smoothing` others."""
    tree = KDTree(samples)
    apart, near = tree.query(samples, smoothing + 1)
    reach = float(np.median(apart[:, -1])) or 1.0
    if method == Density.NEIGHBOURS:
        # The floor keeps a stretch of flat-lined log from becoming an infinite peak.
        rough = -samples.shape[1] * np.log(apart[:, -1].clip(min=reach / 10))
    else:
        rough = np.log(np.concatenate([_kernel_sums(part, samples, reach / 2) for part in _in_parts(samples)]))
    return (rough + rough[near].mean(axis=1)) / 2, near[:, 1:]


def _in_parts(samples: Floats) -> list[Floats]:
    return np.array_split(samples, len(samples) // 200 + 1)


def _kernel_sums(at: Floats, samples: Floats, bandwidth: float) -> Floats:
    squares = (at**2).sum(axis=1)[:, None] + (samples**2).sum(axis=1) - 2 * at @ samples.T
    return np.asarray(np.exp((-squares / (2 * bandwidth**2)).clip(-60, 0).astype(np.float32)).sum(axis=1), float)


def kittler_path(density: Floats, near: Ints, rng: np.random.Generator) -> Ints:
    """Every sample once. Each step goes to the densest sample that neighbours any already visited.

    So the path climbs steeply to a peak, and comes down as slowly as it can, until it meets the next peak's slope.
    """
    count, each = near.shape
    links = csr_array((np.ones(near.size, bool), near.ravel(), np.arange(count + 1) * each), (count, count))
    links = links + links.T
    met, path, depths = np.zeros(count, bool), [], (-density).tolist()
    for start in rng.permutation(count).tolist():
        waiting = [] if met[start] else [(depths[start], start)]
        met[start] = True
        while waiting:
            path.append(sample := heapq.heappop(waiting)[1])
            around = links.indices[links.indptr[sample] : links.indptr[sample + 1]]
            for new in around[~met[around]].tolist():
                met[new] = True
                heapq.heappush(waiting, (depths[new], new))
    return np.array(path)


def _peaks(profile: Floats, smoothing: int) -> tuple[Peak, ...]:
    """Numbered with the clear ones first, and the largest first among them."""
    from scipy.signal import find_peaks  # it takes most of a second to import

    noise, floor = 1 / np.sqrt(smoothing), profile.min() - 1
    fewest = max(_LEAST_SHARE * len(profile), smoothing / 2)
    tops, found = find_peaks(np.r_[floor, profile, floor], prominence=noise / 2)
    rises = dict(zip((tops - 1).tolist(), found["prominences"].tolist(), strict=True))
    # The path crosses a peak's slopes again on its way down, in spikes of a sample or two.
    wide = [top for top in rises if _width(profile, top, rises[top]) >= fewest] or [int(profile.argmax())]
    tops = sorted(sorted(wide, key=lambda top: -rises.get(top, 0))[:_MOST_PEAKS])
    clear = [top for top in tops if rises.get(top, np.inf) >= _CLEAR * noise] or [max(tops, key=profile.__getitem__)]
    clear = sorted(clear, key=lambda top: -_width(profile, top, rises.get(top, 0)))[:_MOST_CLASSES]
    spans = _spans(profile, tops, clear)
    ranked = sorted(tops, key=lambda top: (top not in clear, spans[top][0] - spans[top][1]))
    return tuple(Peak(n, top, *spans[top], rises.get(top, 0), top in clear) for n, top in enumerate(ranked, 1))


def _width(profile: Floats, top: int, rise: float) -> int:
    start, end = _above(profile, top, profile[top] - rise + 1e-9)
    return end - start


def _above(profile: Floats, top: int, level: float) -> tuple[int, int]:
    """The unbroken stretch around `top` that is above `level`."""
    below = np.r_[-1, np.flatnonzero(profile < level), len(profile)]
    after = np.searchsorted(below, top, "right")
    return int(below[after - 1]) + 1, int(below[after])


def _spans(profile: Floats, tops: list[int], clear: list[int]) -> dict[int, tuple[int, int]]:
    """Each peak's typical samples. A faint peak may lie within a clear one's, on its shoulder."""
    spans = {}
    for top in tops:
        rivals = np.array(sorted(clear) if top in clear else tops)
        sides = [(rival, top) for rival in rivals[rivals < top][-1:]] + [(top, r) for r in rivals[rivals > top][:1]]
        valley = max((profile[left:right].min() for left, right in sides), default=-np.inf)
        spans[top] = _above(profile, top, min(valley + 1e-9, profile[top]))
    return spans
