"""The curves that logging companies name and measure in many ways."""

import re
from dataclasses import dataclass

import numpy as np

from elbowroom.arrays import Floats
from elbowroom.units import METRES_PER_FT


@dataclass(frozen=True)
class Kind:
    """`factors` turn each spelling of a unit into `unit`, and `aliases` come best first.

    A median above `too_big[0]` can only be in the unit `too_big[1]`, whatever the file says.
    """

    label: str
    unit: str
    aliases: str
    factors: dict[str, float]
    possible: tuple[float, float]
    too_big: tuple[float, str] = (np.inf, "")

    def factor(self, unit: str) -> float | None:
        """None for a unit that cannot be converted, such as a neutron count rate."""
        return self.factors.get(unit_key(unit)) if unit_key(unit) else 1.0

    def converted(self, values: Floats, unit: str) -> Floats:
        known, factor = values[np.isfinite(values)], self.factor(unit) or 1.0
        if len(known) and np.median(known) * factor > self.too_big[0]:
            factor = self.factors[self.too_big[1]]
        return values * factor


def _spelt(spellings: str, factor: float = 1.0) -> dict[str, float]:
    return dict.fromkeys(spellings.split(), factor)


_OHM_M, _RESISTIVE = _spelt("OHMM OHM OHMSM OHMS OHMM2M"), (1e-3, 1e6)
_FRACTION = _spelt("VV M3M3 FT3FT3 CFCF DEC DECP FRAC FRACTION") | _spelt("% PU PCT PERC PERCENT", 0.01)
_DENSITY = _spelt("GCM3 GCC GC3 GMCC GRCC") | _spelt("KGM3 KM3", 0.001)
_SLOWNESS = _spelt("USFT USF USECFT USPF") | _spelt("USM USECM", METRES_PER_FT)
_INCHES = _spelt("IN INCH INCHES") | _spelt("MM", 1 / 25.4) | _spelt("CM", 1 / 2.54)
KINDS = {
    "GR": Kind("Gamma ray", "gAPI", "GRC ECGR GR_EDTC HSGR SGR GAM GAMN GAMMA GRD GRR", _spelt("GAPI API"), (0, 5000)),
    "RHOB": Kind("Density", "g/cm³", "RHOZ ZDEN DEN DENS DENB RHO RHO8 DFAR", _DENSITY, (0.5, 6), (100, "KGM3")),
    "NPHI": Kind(
        "Neutron porosity",
        "fraction",
        "TNPH NPOR NPHI_LS NPLS CNC CNCF CN PHIN NEU NEUT",
        _FRACTION,
        (-0.2, 1.5),
        (1.5, "%"),
    ),
    "DTC": Kind("Sonic slowness", "µs/ft", "DT DTCO DT4P DTP AC DT24 SONIC", _SLOWNESS, (20, 400), (230, "USM")),
    "DTS": Kind("Shear slowness", "µs/ft", "DTSM DT4S DTSH ACS", _SLOWNESS, (40, 1500)),
    "RDEP": Kind("Deep resistivity", "ohm·m", "RT RD ILD LLD RILD RESD AT90 AF90 RLA5 HDRS RES", _OHM_M, _RESISTIVE),
    "RMED": Kind("Medium resistivity", "ohm·m", "ILM RILM RESM AT30 RLA3", _OHM_M, _RESISTIVE),
    "RSHA": Kind("Shallow resistivity", "ohm·m", "LLS RS SFL SFLU RESS AT10 RLA1", _OHM_M, _RESISTIVE),
    "RXO": Kind("Flushed-zone resistivity", "ohm·m", "RXOZ MSFL", _OHM_M, _RESISTIVE),
    "PEF": Kind("Photoelectric factor", "b/e", "PE PEFZ PEF8", _spelt("BE BELEC BARN BARNS BARNSE"), (0, 100)),
    "CALI": Kind("Caliper", "in", "CAL HCAL CALX CALS", _INCHES, (0, 60), (60, "MM")),
    "SP": Kind("Spontaneous potential", "mV", "SSP", _spelt("MV"), (-900, 900)),
    "PHIT": Kind("Total porosity", "fraction", "PHI POR POROSITY", _FRACTION, (-0.2, 1), (1.5, "%")),
    "PHIE": Kind("Effective porosity", "fraction", "EPOR", _FRACTION, (-0.2, 1), (1.5, "%")),
    "SW": Kind("Water saturation", "fraction", "SWT SWE", _FRACTION, (-0.2, 2), (2, "%")),
}
_STANDARD_NAMES = {alias: name for name, kind in KINDS.items() for alias in (name, *kind.aliases.split())}
_RANKS = {alias: rank for rank, alias in enumerate(_STANDARD_NAMES)}
_FT_PER_UNIT = _spelt("FT F FEET FOOT") | _spelt("M METER METERS METRE METRES", 1 / METRES_PER_FT)


def unit_key(unit: str) -> str:
    spelt = unit.translate(str.maketrans({"µ": "u", "μ": "u", "³": "3", "Ω": "ohm"}))
    return re.sub(r"[^A-Z0-9%]", "", spelt.upper())


def standard_name(mnemonic: str) -> str | None:
    """A repeated mnemonic, which is read as GR:1 and GR:2, is still a gamma ray."""
    return _STANDARD_NAMES.get(_stem(mnemonic))


def alias_rank(mnemonic: str) -> int:
    """Of two curves of one kind, the one with the lower rank takes the standard name."""
    return _RANKS.get(_stem(mnemonic), len(_RANKS))


def _stem(mnemonic: str) -> str:
    return mnemonic.strip().upper().partition(":")[0]


def is_resistivity(unit: str) -> bool:
    return unit_key(unit) in _OHM_M


def ft_per(unit: str) -> float | None:
    return _FT_PER_UNIT.get(unit_key(unit))
