"""Surfaces, their variograms and their errors."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from elbowroom.arrays import Flags, Floats
from elbowroom.charts.errors import error_histogram
from elbowroom.charts.maps import map_scale, new_map
from elbowroom.charts.theme import CAUSAL, DIVERGING_SCALE, MUTED, NAIVE, SIBLING, VALUE_SCALE, new_figure, plain
from elbowroom.geology.surfaces.comparison import Comparison
from elbowroom.geology.surfaces.layers import Layer
from elbowroom.geology.surfaces.variogram import Variogram, measured_variogram
from elbowroom.study.surfaces import Grid, shown_unit
from elbowroom.units import Length

_MANY_POINTS = 1500
_OUTLINE = {"color": "#222222", "width": 0.7}


@dataclass(frozen=True)
class SurfaceCharts:
    """Figures of one layer, in the units that the user reads."""

    layer: Layer
    length: Length

    def surface(self, grid: Grid, height: int = 540) -> go.Figure:
        figure = self._shaded(grid, self._titled(self.layer.column.label), VALUE_SCALE, height)
        return self._with_points(figure)

    def uncertainty(self, grid: Grid, height: int = 440) -> go.Figure:
        return self._with_points(
            self._shaded(grid, self._titled("Standard error"), ["#DCEBF5", SIBLING, "#6A2C91"], height)
        )

    def residuals(self, comparison: Comparison, method: str, height: int = 480) -> go.Figure:
        """The split, with test points coloured by their error on a scale that every method shares."""
        errors = comparison.predicted.sub(comparison.actual, axis=0) * self._scale
        limit, figure = float(np.nanquantile(errors.abs(), 0.95)) or 1.0, self._map(height)
        answered, tested = np.zeros(len(self.layer.points), bool), comparison.split.test
        answered[tested] = errors[method].notna()
        self._add_points(figure, comparison.split.train, "Training", {"color": MUTED, "size": self._size - 1})
        marker = {"color": errors[method].dropna(), "colorscale": DIVERGING_SCALE, "cmin": -limit, "cmax": limit}
        marker |= {
            "size": 2 * self._size + 2,
            "line": _OUTLINE,
            "colorbar": _bar(self._titled("Predicted less measured")),
        }
        self._add_points(figure, answered, "Test", marker, hovertemplate="Error %{marker.color:,.3~r}<extra></extra>")
        self._add_points(figure, tested & ~answered, "Test, no answer", {"color": MUTED, "symbol": "x", "size": 9})
        return self._with_faults(figure)

    def error_spread(self, comparison: Comparison, method: str, height: int = 480) -> go.Figure:
        errors = (comparison.predicted[method] - comparison.actual).dropna().to_numpy() * self._scale
        title = self._titled("Predicted less measured")
        return error_histogram(errors, title, "Test points", height) if len(errors) else new_figure(title, "", height)

    def score_table(self, comparison: Comparison) -> pd.DataFrame:
        scores, squared = comparison.scores(), f" ({self._unit})²" if self._unit else ""
        table = {
            "Method": scores.method,
            self._titled("RMSE"): scores.rmse * self._scale,
            self._titled("MAE"): scores.mae * self._scale,
            f"Error variance{squared}": scores.error_variance * self._scale**2,
            "Points answered": scores.tested,
            "Settings": scores.settings,
        }
        return pd.DataFrame(table)

    def score_bars(self, comparison: Comparison, chosen: str, measure: int = 0, height: int = 300) -> go.Figure:
        """`measure` counts along RMSE, MAE and error variance. A method that skipped test points says so."""
        table, tested = self.score_table(comparison), len(comparison.actual)
        values = table.iloc[:, 1 + measure]
        rows = zip(table.Method, table["Points answered"], strict=True)
        figure = new_figure(str(values.name), "", height)
        figure.add_bar(
            x=values,
            y=[name if count == tested else f"{name}<br>({count:,} of {tested:,} points)" for name, count in rows],
            orientation="h",
            marker_color=np.where(table.Method == chosen, CAUSAL, MUTED),
            texttemplate="%{x:,.3~r}",
            textposition="outside",
            cliponaxis=False,
            hoverinfo="skip",
        )
        return figure.update_yaxes(autorange="reversed").update_xaxes(range=[0, 1.3 * values.max()], nticks=4)

    def variogram(self, fitted: Variogram, height: int = 440) -> go.Figure:
        """Measured and fitted, along the direction in which values carry furthest and across it."""
        (unit, per), grain = self._distance, fitted.anisotropy
        squared = f" ({self._unit})²" if self._unit else ""
        figure = new_figure(f"Distance ({unit})", f"Half the mean squared difference{squared}", height)
        distance = np.linspace(1e-6, 1, 80) * self.layer.points.width / 3
        for turn, ratio, colour in ((0, 1.0, CAUSAL), (90, grain.ratio, NAIVE)):
            azimuth = (grain.azimuth_deg + turn) % 180
            lags = measured_variogram(self.layer.points, azimuth)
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

    @property
    def _size(self) -> int:
        return 2 if len(self.layer.points) > _MANY_POINTS else 5

    def _titled(self, label: str) -> str:
        return f"{label} ({self._unit})" if self._unit else label

    def _map(self, height: int) -> go.Figure:
        figure = new_map(self.length, height).update_layout(uirevision=self.layer.points.digest, showlegend=True)
        unit = self._distance[0]
        figure.update_xaxes(title_text=f"East ({unit})", showgrid=False, constrain="domain")
        return figure.update_yaxes(title_text=f"North ({unit})", showgrid=False, constrain="domain")

    def _shaded(self, grid: Grid, title: str, colours: list[str], height: int) -> go.Figure:
        figure, per = self._map(height), self._distance[1]
        figure.add_heatmap(
            x=grid.x * per,
            y=grid.y * per,
            z=(grid.values * self._scale).astype(np.float32),
            colorscale=colours,
            colorbar=_bar(title),
            hoverongaps=False,
            hovertemplate="%{z:,.4~r}<extra></extra>",
        )
        return figure.update_xaxes(range=grid.x[[0, -1]] * per).update_yaxes(range=grid.y[[0, -1]] * per)

    def _with_points(self, figure: go.Figure) -> go.Figure:
        points = self.layer.points
        few = len(points) <= _MANY_POINTS
        marker = {"color": "#FFFFFF", "size": 5, "line": _OUTLINE} if few else {"color": "#333333", "size": 1.5}
        hover = {
            "customdata": points.values * self._scale,
            "hovertemplate": "Measured %{customdata:,.4~r}<extra></extra>",
        }
        self._add_points(figure, np.ones(len(points), bool), "Control points", marker, **hover)
        return self._with_faults(figure)

    def _add_points(self, figure: go.Figure, rows: Flags, name: str, marker: dict[str, Any], **trace: Any) -> None:
        x, y = (self.layer.points.xy[rows] * self._distance[1]).T
        add = figure.add_scattergl if len(self.layer.points) > _MANY_POINTS else figure.add_scatter
        if rows.any():
            add(x=x, y=y, mode="markers", marker=marker, name=name, **trace)

    def _with_faults(self, figure: go.Figure) -> go.Figure:
        segments: Floats = self.layer.points.faults.segments
        if len(segments):
            broken = np.concatenate([segments, np.full_like(segments[:, :1], np.nan)], axis=1)
            x, y = (broken.reshape(-1, 2) * self._distance[1]).T
            figure.add_scatter(
                x=x, y=y, mode="lines", line={"color": NAIVE, "width": 3}, name="Faults", hoverinfo="skip"
            )
            xy, margin = self.layer.points.xy * self._distance[1], 0.03 * self.layer.points.width * self._distance[1]
            low, high = xy.min(axis=0) - margin, xy.max(axis=0) + margin
            figure.update_xaxes(range=[low[0], high[0]]).update_yaxes(range=[low[1], high[1]])
        return figure


def _bar(title: str) -> dict[str, Any]:
    return {"title": {"text": plain(title), "side": "right"}, "thickness": 12, "tickformat": ",.4~r"}
