"""Which kinds of neighbour the fitted wells have. For any other kind the model has only its starting assumption."""

import numpy as np
import pandas as pd

from elbowroom.study.core import Study

_FEWEST_PADS = 10
NO_PARENTS = "Too few of these wells have a parent to measure what one costs."
NO_STACKING = "Too few of these wells have a neighbour in another bench to measure what depth between them saves."


def shows_parents(study: Study) -> bool:
    return _on_enough_pads(study, study.sample.pairs.age_days > study.settings.spacing.sibling_days)


def shows_stacking(study: Study) -> bool:
    pairs = study.sample.pairs
    return _on_enough_pads(study, ~pairs.same_zone | (pairs.vertical_ft.abs() > study.settings.spacing.same_zone_ft))


def _on_enough_pads(study: Study, pairs: pd.Series) -> bool:
    pads = study.sample.pad[study.sample.pairs.well.to_numpy()[pairs.to_numpy()]]
    return len(np.unique(pads)) >= _FEWEST_PADS
