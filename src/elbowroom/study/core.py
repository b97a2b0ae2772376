"""A study: wells, settings and the fit that belongs to exactly those."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from elbowroom.causal.fit import METHOD_VERSION, Fit, fit_sample
from elbowroom.causal.sample import Sample, draw_sample, exclusions, outcome_name
from elbowroom.digest import digest
from elbowroom.errors import Refusal
from elbowroom.geology.rock_map import RockMap, with_mapped_rock
from elbowroom.progress import Progress, silent
from elbowroom.settings import Settings
from elbowroom.spacing.groups import Groups, find_groups
from elbowroom.spacing.measures import drilled_measures
from elbowroom.spacing.table import drilled_pairs, planned_pairs
from elbowroom.study.cache import stage
from elbowroom.synthetic.basin import Truth
from elbowroom.units import Length
from elbowroom.wells import Column, WellSet


@dataclass(frozen=True, eq=False)
class Study:
    """Immutable. An edit that would change the fit drops it, and keeps the last fitted study as `previous`.

    `truth` is set for synthetic basins alone, and never reaches the estimator.
    `scenarios` holds named plans as plain JSON values.
    `rock_maps` holds the surfaces behind any mapped columns, from which planned wells take their rock.
    """

    wells: WellSet
    settings: Settings = field(default_factory=Settings)
    name: str = "Study"
    truth: Truth | None = None
    scenarios: dict[str, dict[str, Any]] = field(default_factory=dict)
    rock_maps: dict[str, tuple[RockMap, ...]] = field(default_factory=dict)
    fit: Fit | None = None
    previous: "Study | None" = None

    @cached_property
    def spacing_key(self) -> str:
        return digest(self.wells.digest, self.settings.spacing)

    @cached_property
    def fit_key(self) -> str:
        """A digest of all that the fit depends on."""
        return digest(self.spacing_key, self.settings.fit, METHOD_VERSION)

    @property
    def length(self) -> Length:
        return Length(self.settings.length_unit)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        return stage(lambda: drilled_pairs(self.wells, self.settings.spacing), "pairs", self.spacing_key)

    @cached_property
    def groups(self) -> Groups:
        wells, rules = self.wells, self.settings.spacing
        return stage(lambda: find_groups(wells.table, self.pairs, wells.frame, rules), "groups", self.spacing_key)

    @cached_property
    def measures(self) -> pd.DataFrame:
        """The usual spacing measures, a row for each well."""
        rules = self.settings.spacing
        return stage(lambda: drilled_measures(self.wells, self.pairs, rules), "measures", self.spacing_key)

    @cached_property
    def outcome(self) -> Column:
        return self.wells.columns[outcome_name(self.wells, self.settings.fit)]

    @cached_property
    def exclusions(self) -> pd.Series:
        """Why each well is not fitted; blank for the wells that are."""
        return exclusions(self.wells, self.pairs, self.settings.fit)

    @cached_property
    def sample(self) -> Sample:
        fit, rules = self.settings.fit, self.settings.spacing
        return stage(lambda: draw_sample(self.wells, self.pairs, self.groups, fit, rules), "sample", self.fit_key)

    @property
    def result(self) -> Fit:
        """The fit, or a refusal if there is none."""
        if self.fit is None:
            raise Refusal("This study has no fit for its present data and settings. Fit it first.")
        return self.fit

    def edited(self, **changes: Any) -> Self:
        """With other `wells`, `settings`, `name` or `scenarios`. Undoing an edit brings its fit back."""
        last = self if self.fit else self.previous
        study = replace(self, fit=None, previous=None, **changes)
        if last is not None and last.fit_key == study.fit_key:
            return replace(study, fit=last.fit)
        return replace(study, previous=last)

    def fitted(self, progress: Progress = silent) -> Self:
        if self.fit is not None:
            return self
        progress(0.0, "Finding each well's neighbours")
        sample = self.sample
        fit = stage(lambda: fit_sample(sample, self.settings.fit, progress), "fit", self.fit_key)
        return replace(self, fit=fit, previous=None)

    def effects(self) -> pd.DataFrame:
        """Each fitted well's loss as drilled."""
        shown = ["well_id", "loss", "loss_low", "loss_high", "sibling_loss", "parent_loss", "forest_loss"]
        return self.result.wells[shown]

    def forecast(self, planned: pd.DataFrame) -> pd.DataFrame:
        """For a standard table of planned wells, among each other and this study's wells."""
        forecaster, rules = self.result.forecaster, self.settings.spacing
        planned = with_mapped_rock(planned, self.rock_maps)
        pairs = planned_pairs(self.wells, planned, rules)
        table = forecaster.forecast(planned, pairs).table()
        table.insert(0, "well_id", planned.well_id.to_numpy())
        from_parents = forecaster.loss.parent_share(planned, pairs, rules.sibling_days)
        return table.assign(
            sibling_loss=table.loss * np.subtract(1, from_parents), parent_loss=table.loss * from_parents
        )
