"""Elbowroom's Python API. Names load on first use, so that the command line starts at once."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from elbowroom.errors import Refusal as Refusal
    from elbowroom.intake import Answers as Answers
    from elbowroom.intake import read_planned as read_planned
    from elbowroom.intake import read_wells as read_wells
    from elbowroom.report import report_html as report_html
    from elbowroom.settings import FitSettings as FitSettings
    from elbowroom.settings import Settings as Settings
    from elbowroom.settings import SpacingRules as SpacingRules
    from elbowroom.study.core import Study as Study
    from elbowroom.study.demo import demo_study as demo_study
    from elbowroom.study.plan_tables import counts_table as counts_table
    from elbowroom.study.plan_wording import recommendation as recommendation
    from elbowroom.study.plans import appraise as appraise
    from elbowroom.study.plans import default_plan as default_plan
    from elbowroom.study.validation import validate as validate
    from elbowroom.study.wording import headline as headline
    from elbowroom.workspace.study_file import load_study as load_study
    from elbowroom.workspace.study_file import save_study as save_study

_HOMES = {
    "Answers": "intake",
    "FitSettings": "settings",
    "Refusal": "errors",
    "Settings": "settings",
    "SpacingRules": "settings",
    "Study": "study.core",
    "appraise": "study.plans",
    "counts_table": "study.plan_tables",
    "default_plan": "study.plans",
    "demo_study": "study.demo",
    "headline": "study.wording",
    "load_study": "workspace.study_file",
    "read_planned": "intake",
    "read_wells": "intake",
    "recommendation": "study.plan_wording",
    "report_html": "report",
    "save_study": "workspace.study_file",
    "validate": "study.validation",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'elbowroom' has no attribute {name!r}")
    return getattr(import_module(f"elbowroom.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
