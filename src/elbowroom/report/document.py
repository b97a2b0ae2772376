"""Sections to one self-contained HTML file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version
from typing import Any, TypeAlias

import pandas as pd
import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from elbowroom.study.core import Study

_WIDTH_PX = 860
_AXIS = {
    "gridcolor": "#E6E8EB",
    "linecolor": "#C4C8CE",
    "zeroline": False,
    "automargin": True,
    "ticklabelstandoff": 4,
    "title": {"font": {"size": 13}, "standoff": 12},
}
_PAPER = {
    "layout": {
        "font": {"family": "Segoe UI, Helvetica, Arial, sans-serif", "size": 13, "color": "#2B3038"},
        "paper_bgcolor": "white",
        "plot_bgcolor": "white",
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
}

Block: TypeAlias = str | go.Figure | pd.DataFrame


@dataclass(frozen=True)
class Section:
    """`blocks` are paragraphs, charts and tables of text, in order. All text is escaped on its way in."""

    answer: str
    blocks: Sequence[Block] = ()


def render(study: Study, summary: Sequence[str], sections: Mapping[str, Section], warning: str | None) -> str:
    templates = Environment(loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined)
    templates.policies["json.dumps_function"] = lambda value, **options: to_json_plotly(value, engine="json")
    templates.tests["table"] = lambda block: isinstance(block, pd.DataFrame)
    templates.filters["on_paper"] = _on_paper
    return templates.get_template("report.html").render(
        study=study,
        summary=summary,
        sections=sections,
        warning=warning,
        today=date.today(),
        version=version("elbowroom"),
        width=_WIDTH_PX,
        plotly=get_plotlyjs(),
    )


def _on_paper(figure: go.Figure) -> dict[str, Any]:
    """At a fixed width, in dark on white."""
    described: dict[str, Any] = figure.to_dict()
    return described | {"layout": described["layout"] | {"template": _PAPER, "width": _WIDTH_PX}}
