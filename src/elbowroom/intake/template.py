"""A table to fill in, for users who have no export."""

import pandas as pd

_EXAMPLES = {
    "well_id": ["EXAMPLE-1H", "EXAMPLE-2H", "EXAMPLE-3H"],
    "operator": "Example Oil",
    "formation": "Upper",
    "first_production_date": ["2019-03-15", "2022-06-20", "2022-06-24"],
    "heel_longitude": [-102.3, -102.29788, -102.29576],
    "heel_latitude": 31.6,
    "toe_longitude": [-102.3, -102.29788, -102.29576],
    "toe_latitude": 31.62749,
    "tvd_ft": [8700, 8710, 8690],
    "lateral_length_ft": 10_000,
    "proppant_lb_per_ft": [1500, 2000, 2000],
    "fluid_bbl_per_ft": [35, 45, 45],
    "porosity": [0.08, 0.08, 0.079],
    "thickness_ft": [260, 262, 265],
    "oil_12mo_bbl": [150_000, 120_000, None],
}


def template() -> pd.DataFrame:
    """A parent and two children 660 ft apart, the last too young to have an outcome."""
    return pd.DataFrame(_EXAMPLES).astype({"oil_12mo_bbl": "Int64"})
