import os
from pathlib import Path

import pytest
from hypothesis import settings

from elbowroom.study.core import Study
from elbowroom.study.demo import demo_study
from elbowroom.synthetic.basin import make_basin
from elbowroom.synthetic.recipe import Recipe

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_workspace(tmp_path_factory):
    """No test touches the studies of whoever runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ELBOWROOM_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def shared():
    """The folder of real fields, logs and practice basins, which the project does not ship."""
    folder = os.environ.get("ELBOWROOM_DATA")
    if not folder:
        pytest.skip("ELBOWROOM_DATA does not name the folder of reference data")
    return Path(folder)


@pytest.fixture(scope="session")
def basin():
    return make_basin(Recipe(wells=1200, seed=11, monthly=True))


@pytest.fixture(scope="session")
def study(basin):
    return Study(basin.wells, name="Test basin", truth=basin.truth).fitted()


@pytest.fixture(scope="session")
def demo():
    return demo_study().fitted()
