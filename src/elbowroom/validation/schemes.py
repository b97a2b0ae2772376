"""Which wells a model learns from and is tested on. Held-out schemes keep each drilling unit's pads together."""

from enum import StrEnum

import numpy as np

from elbowroom.causal.sample import Sample
from elbowroom.splits import Split, chosen_groups, group_folds, hold_out, later_years, spatial_blocks

HELD_OUT_SHARE, FOLDS, BLOCKS = 0.2, 10, 5


class Scheme(StrEnum):
    HOLD_OUT = "hold_out"
    CROSS_VALIDATION = "cross_validation"
    TRAINING = "training_set"
    SPATIAL_BLOCKS = "spatial_blocks"
    LATER_YEARS = "later_years"
    PICKED = "picked_pads"

    @property
    def label(self) -> str:
        return {
            Scheme.HOLD_OUT: f"{HELD_OUT_SHARE:.0%} hold-out",
            Scheme.CROSS_VALIDATION: f"{FOLDS}-fold cross-validation",
            Scheme.TRAINING: "Training set (flattering)",
            Scheme.SPATIAL_BLOCKS: "Spatial blocks",
            Scheme.LATER_YEARS: "Later years",
            Scheme.PICKED: "Picked pads",
        }[self]


GRID = (Scheme.HOLD_OUT, Scheme.CROSS_VALIDATION, Scheme.TRAINING)
BLIND = (Scheme.SPATIAL_BLOCKS, Scheme.LATER_YEARS)


def splits_for(scheme: Scheme, sample: Sample, seed: int, picked: tuple[int, ...] = ()) -> list[Split]:
    """`picked` holds the clusters that the user chose."""
    match scheme:
        case Scheme.HOLD_OUT:
            return [hold_out(sample.cluster, HELD_OUT_SHARE, seed)]
        case Scheme.CROSS_VALIDATION:
            return group_folds(sample.cluster, FOLDS, seed)
        case Scheme.TRAINING:
            return [Split(np.ones(len(sample), bool), np.ones(len(sample), bool))]
        case Scheme.SPATIAL_BLOCKS:
            return spatial_blocks(sample.points_ft, sample.cluster, BLOCKS)
        case Scheme.LATER_YEARS:
            # A pad that came on line over New Year belongs to one year.
            started = sample.table.first_production_date.groupby(sample.pad).transform("min")
            return [later_years(started, sample.cluster, HELD_OUT_SHARE)]
        case Scheme.PICKED:
            return [chosen_groups(sample.cluster, np.isin(sample.cluster, picked))]
