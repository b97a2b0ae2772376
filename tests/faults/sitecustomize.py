"""Faults for a server under test, which Python loads when this folder is on PYTHONPATH.

Each is on while a file of its name exists in the folder that FAULTS names.
"""

import errno
import os
import time
from pathlib import Path

from elbowroom.study.core import Study

FAULTS = Path(os.environ["FAULTS"])
_fsync, _fitted = os.fsync, Study.fitted


def fsync(descriptor):
    if (FAULTS / "full disk").exists():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    while (FAULTS / "slow save").exists():
        os.ftruncate(descriptor, 1000)
        (FAULTS / "saving").touch()
        time.sleep(0.1)
    _fsync(descriptor)


def fitted(study, progress):
    while (FAULTS / "slow fit").exists():
        progress(0.5, "Half way through")
        time.sleep(0.1)
    return _fitted(study, progress)


os.fsync, Study.fitted = fsync, fitted
