"""The synthetic basin that a newcomer lands on."""

from elbowroom.study.core import Study
from elbowroom.synthetic.basin import make_basin
from elbowroom.synthetic.physics import Physics
from elbowroom.synthetic.recipe import Recipe

DEMO = Recipe(
    wells=2400,
    seed=3,
    physics=Physics(size=0.24, proppant_on_reach=0.55, thickness_on_size=-0.9),
    confounding=1.15,
    rock_spread=0.33,
    monthly=True,
)


def demo_study() -> Study:
    """Not yet fitted."""
    basin = make_basin(DEMO)
    return Study(basin.wells, name="Demo basin", truth=basin.truth)
