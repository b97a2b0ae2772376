"""Vertical pilot wells in a synthetic basin: logs that follow its rock, core in a few, and one fault."""

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d
from scipy.special import softmax

from elbowroom.arrays import Flags, Floats, Ints
from elbowroom.geology.logs.curves import KINDS
from elbowroom.geology.logs.log import CORE, ZONE, Log, LogSet
from elbowroom.synthetic.drilling import drill
from elbowroom.synthetic.recipe import Recipe
from elbowroom.synthetic.rock import BENCH_GAP_FT, FRAME, Rock

RESERVOIR, THROW_FT = "Reservoir", 450.0
FACIES = np.array(["Organic mudstone", "Siltstone", "Limestone", "Clay-rich shale"])
# For each facies: gamma ray, grain density, bound water, matrix slowness, and porosity over the zone's mean.
_RESPONSE = np.array(
    [[150, 2.52, 0.11, 70, 1.3], [75, 2.65, 0.04, 58, 1.1], [45, 2.71, 0.0, 48, 0.55], [115, 2.7, 0.17, 74, 0.8]]
)
_NOISE = np.array([11, 0.025, 0.016, 3.0, 0.14])
_CURVES = ["GR", "RHOB", "NPHI", "DTC", "RDEP"]
_BED_FT, _MARGIN_FT = 11.0, 40.0
_CORED_EVERY, _NO_SONIC_EVERY = 10, 8


def make_pilots(recipe: Recipe, count: int = 80) -> LogSet:
    """The fault drops the reservoir on one side and leaves its rock as it is. Some wells have no sonic log."""
    rock, rng = Rock(recipe), np.random.default_rng([recipe.seed, 4])
    wells = drill(recipe, rock, np.random.default_rng([recipe.seed, 3]))
    sites = _spread_out(FRAME.to_feet(wells.heel_longitude, wells.heel_latitude), count)
    sites = sites + rng.normal(0, 800, sites.shape)
    reach = float(np.abs(sites).max())
    north = np.linspace(-1.4, 1.4, 9) * reach
    east = 0.3 * north + 0.08 * reach * np.sin(2.5 * north / reach)
    middles = (
        rock.depth_ft(sites) + BENCH_GAP_FT / 2 + THROW_FT * ((sites[:, 0] > np.interp(sites[:, 1], north, east)) - 0.5)
    )
    longitude, latitude = FRAME.to_degrees(*sites.T).T
    places = rock.properties(sites).assign(
        quality=rock.quality(sites), middle_ft=middles, longitude=longitude, latitude=latitude
    )
    logs = (_pilot(number, site, rng) for number, site in places.iterrows())
    return LogSet(tuple(logs), (FRAME.to_degrees(east, north),), synthetic=True)


def _spread_out(places: Floats, count: int) -> Floats:
    """Each next place is the furthest from all those before."""
    chosen, apart = [0], np.full(len(places), np.inf)
    while len(chosen) < count:
        apart = np.minimum(apart, np.hypot(*(places - places[chosen[-1]]).T))
        chosen.append(int(apart.argmax()))
    return places[chosen]


def _pilot(number: int, site: pd.Series, rng: np.random.Generator) -> Log:
    half = site.thickness_ft / 2
    depth = np.arange(round(site.middle_ft - half - _MARGIN_FT), site.middle_ft + half + _MARGIN_FT, 1.0)
    inside = np.abs(depth - site.middle_ft) <= half
    facies = _beds(inside, site.quality, rng)
    curves = dict(zip(_CURVES, _readings(facies, inside, site, rng).T, strict=True))
    labels = {ZONE: np.array([None, RESERVOIR])[inside.astype(int)]}
    if number % _NO_SONIC_EVERY == _NO_SONIC_EVERY - 1:
        del curves["DTC"]
    if number % _CORED_EVERY == 0:
        labels[CORE] = FACIES[facies]
    units, place = {name: KINDS[name].unit for name in curves}, {"longitude": site.longitude, "latitude": site.latitude}
    return Log(
        f"Pilot {number + 1}", depth, "ft", pd.DataFrame(curves), units, pd.DataFrame(labels, dtype="str"), **place
    )


def _beds(inside: Flags, quality: float, rng: np.random.Generator) -> Ints:
    """Better rock has more organic mudstone. The beds take turns at random, in about their true shares."""
    bed = np.cumsum(rng.random(len(inside)) < 1 / _BED_FT)
    place = (rng.permutation(bed.max() + 1)[bed] + 0.5) / (bed.max() + 1)
    shares = softmax([0.5 + 1.5 * quality, 0.0, -0.3, -0.4 - quality])
    return np.where(inside, np.searchsorted(shares.cumsum(), place), np.where(place < 0.35, 2, 3))


def _readings(facies: Ints, inside: Flags, local: pd.Series, rng: np.random.Generator) -> Floats:
    """Mixing laws for density and slowness, and Archie's for resistivity, blurred and noisy as tools are."""
    gamma, grain, bound, matrix, relative = _RESPONSE[facies].T
    porosity = local.porosity * relative / relative[inside].mean()
    gamma = gamma * rng.normal(1, 0.1) + rng.normal(0, 8)  # each run's own calibration
    resistivity = np.log10(0.03 / (porosity * local.water_saturation) ** 2) - 2 * bound
    true = [gamma, grain - porosity * (grain - 1), porosity + bound, matrix + porosity * (189 - matrix), resistivity]
    noise = 2 * _NOISE * rng.standard_normal((len(facies), len(_CURVES)))
    read = gaussian_filter1d(np.column_stack(true) + noise, 1.0, axis=0)
    return np.column_stack([read[:, :-1], 10 ** read[:, -1]])
