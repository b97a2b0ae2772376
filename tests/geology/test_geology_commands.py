import json
from pathlib import Path

import geopandas
import numpy as np
import pandas as pd
import pytest
import shapely
from commands import run_command

SURFACE = "surface points.csv --x x --y y --value top --at targets.csv --out out.csv"
FACIES = "facies a.las b.las --curves GR,RHOB --predict c.las --out out.csv"


def write_las(name, seed):
    rng = np.random.default_rng(seed)
    sand = np.repeat(rng.random(40) < 0.5, 10)
    gamma, density = (
        np.where(sand, 40, 120) + rng.normal(0, 6, 400),
        np.where(sand, 2.2, 2.5) + rng.normal(0, 0.03, 400),
    )
    rows = np.column_stack([1000 + np.arange(400) / 4, gamma, density, np.where(sand, 30000, -5)])
    rows[0, 1:3] = -999.25
    header = "~V\nVERS. 2.0 :\nWRAP. NO :\n~W\nNULL. -999.25 :\n~C\nDEPT.M :\nGR.GAPI :\nRHOB.G/CC :\nLITH. :\n~A"
    np.savetxt(name, rows, "%.4f", header=header, comments="")
    return rows


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command among small files, and returns its exit code or its refusal."""
    monkeypatch.chdir(tmp_path)
    x, y = np.random.default_rng(0).uniform(-500, 500, (2, 60))
    pd.DataFrame({"X": x, "Y": y, "Top": np.r_[-999.25, (y / 10 + 100 * (x > 0))[1:]]}).to_csv(
        "points.csv", index=False
    )
    Path("targets.csv").write_text("id,x,y\n007,5,-100\n008,-5,200\n009,,\n")
    Path("fault.csv").write_text("line,x,y\nF1,0,-500\nF1,0,500\n")
    for seed, name in enumerate("abc"):
        write_las(f"{name}.las", seed)

    return lambda line: run_command(*line.split())


@pytest.mark.parametrize("fault", ["fault.csv", "fault.geojson", "fault.gpkg", "fault.shp"])
def test_surface_keeps_the_targets_and_honours_faults_in_any_format(run, fault):
    line = shapely.LineString([(0, -500), (0, 500)])
    if fault.endswith("geojson"):
        Path(fault).write_text(json.dumps({"type": "Feature", "geometry": shapely.geometry.mapping(line)}))
    elif not fault.endswith("csv"):
        geopandas.GeoSeries([line], crs=32613).to_file(fault)
    assert run(f"{SURFACE} --method spline --barriers {fault}") == 0
    out = pd.read_csv("out.csv", dtype={"id": "str"})
    assert (out.id.tolist(), out.x.tolist()[:2]) == (["007", "008", "009"], [5, -5])
    assert out.predicted.tolist() == pytest.approx([90, 20, np.nan], abs=0.01, nan_ok=True)
    assert out.note[2] == "gap: no coordinates"


def test_degrees_are_measured_on_the_ground(run):
    Path("points.csv").write_text("longitude,latitude,top\n10.02,60,0\n10,60.01,10\n")
    Path("targets.csv").write_text("longitude,latitude\n10,60\n")
    assert run(SURFACE.replace("x x", "x longitude").replace("y y", "y latitude") + " --method idw") == 0
    assert pd.read_csv("out.csv").predicted[0] == pytest.approx(5, abs=0.05)


@pytest.mark.parametrize(
    ("footer", "top"),
    [("", 10), ("Total,20,10,60\n", 10), ("Total,20,10,60\nAverage,6.7,3.3,20\n", 10), ("Total,1,1,99\n", 99)],
)
def test_a_row_of_totals_is_no_control_point_but_a_well_of_that_operator_is(run, footer, top):
    Path("points.csv").write_text(f"operator,x,y,top\nA,0,0,10\nB,10,0,20\nC,10,10,30\n{footer}")
    Path("targets.csv").write_text("x,y\n1,1\n6,3\n15,10\n")
    assert run(f"{SURFACE} --method idw --neighbours 1") == 0
    assert pd.read_csv("out.csv").predicted.tolist() == [top, 20, 30]


def test_facies_are_the_labels_own_codes_at_the_files_own_depths(run):
    assert run(f"{FACIES} --labels lith") == 0
    out, truth = pd.read_csv("out.csv"), write_las("c.las", 2)
    assert list(out)[:3] == ["depth", "facies", "probability"]
    assert out.depth.tolist() == truth[:, 0].tolist()
    assert np.isnan(out.facies[0])
    assert (out.facies == truth[:, 3]).mean() > 0.99
    assert out.probability.dropna().between(0.5, 1).all()


def test_without_labels_the_classes_are_found(run):
    assert run(FACIES) == 0
    agreement = pd.crosstab(pd.read_csv("out.csv").facies, write_las("c.las", 2)[:, 3])
    assert agreement.shape == (2, 2)
    assert agreement.max().sum() > 395


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (SURFACE.replace("top", "base"), "no column 'base'"),
        (f"{SURFACE} --power -1", "power"),
        (f"{SURFACE} --barriers far.csv", "same coordinate system"),
        (SURFACE.replace("out.csv", "targets.csv"), "would overwrite"),
        (FACIES.replace("RHOB", "NOPE"), "curve NOPE"),
        (FACIES.replace("GR,RHOB", ",".join("ABCDEFGHIJKLMNOPQRSTU")), "1 to 20 curves, not 21"),
        (f"{FACIES} --labels NOPE", "labels under NOPE"),
        (f"{FACIES} --labels GR", "cannot be one of --curves"),
        (f"{FACIES.replace(',RHOB', '')} --labels RHOB", "different values"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(run, line, cause):
    Path("far.csv").write_text("line,x,y\n1,500000,3000000\n1,500000,3100000\n")
    assert cause in run(line)
    assert not Path("out.csv").exists()
