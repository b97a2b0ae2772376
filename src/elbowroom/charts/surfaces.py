"""Surfaces, their variograms and their errors."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.colors import make_colorscale

from elbowroom.arrays import Flags, Ints
from elbowroom.charts.errors import error_histogram
from elbowroom.charts.maps import map_scale
from elbowroom.charts.theme import (
    CAUSAL,
    DIVERGING_SCALE,
    MUTED,
    NAIVE,
    SIBLING,
    VALUE_SCALE,
    Trace,
    colour_bar,
    finished,
    new_figure,
    shared_layout,
)
from elbowroom.geology.surfaces.comparison import Comparison
from elbowroom.geology.surfaces.layers import Layer
from elbowroom.geology.surfaces.variogram import Variogram
from elbowroom.study.surfaces import Grid, map_extent, shown_unit
from elbowroom.units import Length

_MOST_DOTS = 1000
_BAR_FORMAT = ",.4~r"
_UNCERTAINTY_SCALE = ["#DCEBF5", SIBLING, "#6A2C91"]
_OUTLINE = {"color": "#222222", "width": 0.7}


@dataclass(frozen=True)
class SurfaceCharts:
    """Figures of one layer, in the units that the user reads."""

    layer: Layer
    length: Length

    def surface(self, grid: Grid, height: int = 470) -> go.Figure:
        return self._map([self._shading(grid, self.layer.column.label, VALUE_SCALE), self._control_points()], height)

    def uncertainty(self, grid: Grid, height: int = 440) -> go.Figure:
        return self._map([self._shading(grid, "Likely miss", _UNCERTAINTY_SCALE), self._control_points()], height)

    def residuals(self, comparison: Comparison, method: str, height: int = 480) -> go.Figure:
        """The split, with test points coloured by their error on a scale that every method shares."""
        errors = comparison.predicted.sub(comparison.actual, axis=0) * self._scale
        limit, tested = float(np.nanquantile(errors.abs(), 0.95)) or 1.0, comparison.split.test
        error = np.full(len(tested), np.nan)
        error[tested] = errors[method]
        answered, size = np.isfinite(error), 12 if len(errors) <= _MOST_DOTS / 4 else 7
        shading = {"colorscale": make_colorscale(DIVERGING_SCALE), "cmin": -limit, "cmax": limit}
        bar = colour_bar(self._titled("Predicted less measured"), _BAR_FORMAT)
        marker = shading | {"color": error[_drawn(answered)], "size": size, "line": _OUTLINE, "colorbar": bar}
        traces = [
            self._dots(comparison.split.train, "Training", {"color": MUTED, "size": 4}),
            self._dots(answered, "Test", marker) | {"hovertemplate": "Error %{marker.color:,.3~r}<extra></extra>"},
            self._dots(tested & ~answered, "Test, no answer", {"color": MUTED, "symbol": "x", "size": 9}),
        ]
        return self._map([trace for trace in traces if len(trace["x"])], height)

    def error_spread(self, comparison: Comparison, method: str, height: int = 480) -> go.Figure:
        errors = (comparison.predicted[method] - comparison.actual).dropna().to_numpy() * self._scale
        title = self._titled("Predicted less measured")
        return error_histogram(errors, title, "Test points", height) if len(errors) else new_figure(title, "", height)

    def score_table(self, comparison: Comparison) -> pd.DataFrame:
        scores = comparison.scores()
        table = {
            "Method": scores.method,
            self._titled("RMSE"): scores.rmse * self._scale,
            self._titled("MAE"): scores.mae * self._scale,
            self._titled("Error variance", squared=True): scores.error_variance * self._scale**2,
            "Points answered": scores.tested,
            "Settings": scores.settings,
        }
        return pd.DataFrame(table)

    def score_bars(self, comparison: Comparison, chosen: str, height: int = 310) -> go.Figure:
        """Each method's RMSE. A method that skipped test points says so."""
        scores, tested = comparison.scores(), len(comparison.actual)
        misses, rows = scores.rmse.to_numpy() * self._scale, zip(scores.method, scores.tested, strict=True)
        bars = {
            "type": "bar",
            "x": misses,
            "y": [name if count == tested else f"{name}<br>({count:,} of {tested:,} points)" for name, count in rows],
            "orientation": "h",
            "marker": {"color": [CAUSAL if name == chosen else MUTED for name in scores.method]},
            "texttemplate": "%{x:,.3~r}",
            "textposition": "outside",
            "cliponaxis": False,
            "hoverinfo": "skip",
        }
        layout = shared_layout(self._titled("Typical miss"), "", height)
        layout["margin"]["l"] = 160
        layout["xaxis"] |= {"range": [0, 1.3 * misses.max()], "nticks": 4}
        layout["yaxis"] |= {"autorange": "reversed"}
        return finished({"data": [bars], "layout": layout})

    def variogram(self, fitted: Variogram, measured: list[pd.DataFrame], height: int = 440) -> go.Figure:
        """Measured and fitted, along the direction in which values carry furthest and across it."""
        (unit, per), grain = self._distance, fitted.anisotropy
        unlikeness = self._titled("Half the mean squared difference", squared=True)
        figure = new_figure(f"Distance ({unit})", unlikeness, height)
        distance = np.linspace(1e-6, 1, 80) * self.layer.points.width / 3
        for lags, azimuth, ratio, colour in zip(
            measured, grain.axes_deg, (1, grain.ratio), (CAUSAL, NAIVE), strict=True
        ):
            figure.add_scatter(
                x=lags.distance * per,
                y=lags.semivariance * self._scale**2,
                mode="markers",
                marker={"color": colour, "size": 4 + 8 * np.sqrt(lags.pairs / lags.pairs.max())},
                name=f"Measured along {azimuth:03.0f}°",
                text=lags.pairs,
                hovertemplate="%{text:,} pairs<extra></extra>",
            )
            curve = fitted.at(distance * ratio) * self._scale**2
            figure.add_scatter(x=distance * per, y=curve, mode="lines", line_color=colour, name="Fitted")
        return figure.update_yaxes(rangemode="tozero")

    @property
    def _unit(self) -> str:
        return shown_unit(self.layer.column.unit, self.length)[0]

    @property
    def _scale(self) -> float:
        return shown_unit(self.layer.column.unit, self.length)[1]

    @property
    def _distance(self) -> tuple[str, float]:
        return map_scale(self.length) if self.layer.frame else ("the file’s units", 1.0)

    def _titled(self, label: str, squared: bool = False) -> str:
        if not self._unit:
            return label
        unit = self._unit if not squared or self._unit.isalpha() else f"({self._unit})"
        return f"{label} ({unit}{'²' if squared else ''})"

    def _map(self, traces: list[Trace], height: int) -> go.Figure:
        """With any faults, and framed on the points however far the faults run."""
        (unit, per), points = self._distance, self.layer.points
        layout = shared_layout(f"East ({unit})", f"North ({unit})", height)
        for axis, ends in zip(("xaxis", "yaxis"), map_extent(points) * per, strict=True):
            layout[axis] |= {"range": ends.tolist(), "showgrid": False, "constrain": "domain"}
        layout["yaxis"]["scaleanchor"], layout["margin"]["r"] = "x", 100
        layout |= {"dragmode": "pan", "uirevision": f"{points.digest} {unit}", "showlegend": True}
        return finished({"data": [*traces, self._faults()] if len(points.faults) else traces, "layout": layout})

    def _shading(self, grid: Grid, label: str, colours: list[str]) -> Trace:
        return {
            "type": "heatmap",
            "x": grid.x * self._distance[1],
            "y": grid.y * self._distance[1],
            "z": (grid.values * self._scale).astype(np.float32),
            "colorscale": make_colorscale(colours),
            "colorbar": colour_bar(self._titled(label), _BAR_FORMAT),
            "hoverongaps": False,
            "hovertemplate": "%{z:,.4~r}<extra></extra>",
        }

    def _control_points(self) -> Trace:
        values, every = self.layer.points.values, np.ones(len(self.layer.points), bool)
        marker = {"color": "#FFFFFF", "size": 5 if len(values) <= _MOST_DOTS / 4 else 3.5, "line": _OUTLINE}
        return self._dots(every, "Control points", marker) | {
            "customdata": values[_drawn(every)] * self._scale,
            "hovertemplate": "Measured %{customdata:,.4~r}<extra></extra>",
        }

    def _dots(self, chosen: Flags, name: str, marker: dict[str, Any]) -> Trace:
        x, y = (self.layer.points.xy[_drawn(chosen)] * self._distance[1]).T.copy()
        name = name if len(x) == chosen.sum() else f"{name} ({len(x):,} of {chosen.sum():,} shown)"
        return {"type": "scatter", "x": x, "y": y, "mode": "markers", "marker": marker, "name": name}

    def _faults(self) -> Trace:
        gap = np.full((1, 2), np.nan)
        corners = np.vstack([part for line in self.layer.points.faults.lines for part in (line, gap)])
        x, y = (corners * self._distance[1]).T.copy()
        look = {"mode": "lines", "line": {"color": NAIVE, "width": 3}, "name": "Faults", "hoverinfo": "skip"}
        return {"type": "scatter", "x": x, "y": y} | look


def _drawn(chosen: Flags) -> Ints:
    """The chosen points, or a random sample of them that is always the same."""
    return np.random.default_rng(0).permutation(np.flatnonzero(chosen))[:_MOST_DOTS]
