"""The study that every visitor starts from: the host's file, or else the demo basin, fitted once and kept on disk."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from elbowroom.causal.fit import METHOD_VERSION
from elbowroom.digest import digest
from elbowroom.errors import Refusal
from elbowroom.progress import Progress, part_of, silent
from elbowroom.settings import Settings
from elbowroom.study.core import Study
from elbowroom.study.demo import DEMO, demo_study
from elbowroom.workspace.files import home, make_private_folder
from elbowroom.workspace.study_file import ENDING, load_study, save_study


def host_file() -> Path | None:
    named = os.environ.get("ELBOWROOM_STUDY")
    return Path(named) if named else None


def start_key() -> str:
    """Names the starting study by its content, as it was when the server started."""
    path = host_file()
    return "demo" if path is None else _opened(path)[0]


def starting_study(progress: Progress = silent) -> Study:
    path = host_file()
    return fitted_demo(progress) if path is None else _opened(path)[1]


@cache
def _opened(path: Path) -> tuple[str, Study]:
    return digest(path.read_bytes()), load_study(path)


def fitted_demo(progress: Progress = silent) -> Study:
    """From the cache, or fitted now if that is absent or unreadable."""
    path = home() / "cache" / f"demo-{digest(DEMO, Settings(), METHOD_VERSION)}{ENDING}"
    with suppress(Refusal, OSError):
        if (cached := load_study(path)).fit is not None:
            return cached
    progress(0.0, "Drilling the demo basin")
    demo = demo_study().fitted(part_of(progress, 0.1, 1.0))
    with suppress(Refusal, OSError):  # a full disk costs the next launch a fit, and no more
        make_private_folder(path.parent)
        for stale in path.parent.glob(f"demo-*{ENDING}"):
            stale.unlink()
        save_study(demo, path)
    return demo
