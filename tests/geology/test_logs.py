from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from elbowroom.errors import Refusal
from elbowroom.geology.logs.filling import fill_curve
from elbowroom.geology.logs.intervals import read_log_set
from elbowroom.geology.logs.log import CORE, ZONE, Log
from elbowroom.geology.logs.reading import read_logs
from elbowroom.geology.logs.zones import zone_averages
from elbowroom.intake.sources import Source


def las(curves="DEPT.FT :\nGR.GAPI :", rows="100 80\n101 90\n102 -999.25\n103 110", well="WELL. A 1 :", null="-999.25"):
    text = f"~V\nVERS. 2.0 :\nWRAP. NO :\n~W\nNULL. {null} :\n{well}\n~C\n{curves}\n~A\n{rows}\n"
    return Source("a.las", text.encode())


def csv(text):
    return Source("a.csv", text.encode())


def one(source):
    (log,) = read_logs([source])
    return log


SAME = {
    "plain": las(),
    "starred null": las(rows="100 80\n101 90\n102 ****\n103 110", null="****"),
    "null that is a depth": las(rows="100 80\n101 90\n102 101\n103 110", null="101"),
    "undeclared null": las(null="-1"),
    "end-of-file mark": Source("a.las", las().content.replace(b"\n", b"\r\n") + b"\x1a"),
    "UTF-16 with another ending": Source("a.txt", las().content.decode().encode("utf-16")),
    "wrapped": Source("a.las", las(rows="100\n80\n101\n90\n102\n-999.25\n103\n110").content.replace(b"NO", b"YES")),
    "run-on numbers and comments": las(rows="100 80\n# run 2\n\n101 90\n102-999.25\n103 110"),
    "alias in lower case": las(curves="dept.ft :\ngrc.api :"),
    "table": csv("Depth (ft),GR\n100,80\n101,90\n102,\n103,110"),
    "table with a total": csv("Well,Depth,GR\nA,100,80\nA,101,90\nA,102,\nA,103,110\nTotal,406,280"),
    "table with a title and units": csv("Logs of A 1;\nMD;Gamma\nft;gAPI\n100,0;80,0\n101;90\n102;-999,25\n103;110"),
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_of_one_log_reads_alike(form):
    log = one(SAME[form])
    assert log.depth_ft.tolist() == [100, 101, 102, 103]
    assert log.curves.GR.tolist() == pytest.approx([80, 90, np.nan, 110], nan_ok=True)


def test_the_reference_logs_all_load(shared):
    for log in read_logs(map(Source.of, (shared / "inputs/logs").iterdir())):
        assert (log.api, log.depth_ft.tolist()) == ("05123900010000", [999, 999.25, 999.5, 999.75])
        assert log.curves.GR.tolist() == pytest.approx([80, 90, np.nan, 110], nan_ok=True)
    logs = {path.stem: one(Source.of(path)) for path in (shared / "data/logs").iterdir()}
    assert all(len(log) > 100 and log.curves.count().max() > 100 for log in logs.values())
    alma = logs["ALMA_3"]
    assert alma.curves[["RHOB", "DTC", "NPHI"]].median().tolist() == pytest.approx([2.51, 86.64, 0.34], abs=0.01)
    assert (alma.longitude, alma.latitude) == pytest.approx((-60.68964, 43.59659))
    assert logs["6038187_v1.2"].find("NPHI") is None  # a count rate is not a porosity


def test_units_are_converted_and_resistivity_is_log_scaled():
    log = one(
        las("DEPT.M :\nZDEN.KG/M3 :\nDT.US/M :\nTNPH.V/V :\nILD.OHMM :", "3.048 2500 300 25 100\n4 2500 300 25 0")
    )
    assert log.scaled(["rhob", "DTC", "NPHI", "RT"])[0] == pytest.approx([2.5, 91.44, 0.25, 2])
    assert np.isnan(log.scaled(["RDEP"])[1, 0])
    assert (log.depth[0], log.depth_ft[0]) == pytest.approx((3.048, 10))


def test_of_two_curves_of_one_kind_each_keeps_its_own_values():
    log = one(las("DEPT.FT :\nSGR.GAPI :\nGR.GAPI :", "1 50 60\n2 50 60"))
    assert log.scaled(["GR", "SGR"])[0].tolist() == [60, 50]


def test_a_table_of_many_wells_is_split():
    logs = read_logs([csv("Well,Depth,GR,Facies,Longitude,Latitude\nA,1,50,Sand,-102,31\nB,1,90,Shale,-103,32")])
    assert [(log.name, log.label("facies")[0], log.longitude) for log in logs] == [
        ("A", "Sand", -102),
        ("B", "Shale", -103),
    ]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (las(rows=""), "no curves with data"),
        (las(rows="100 80\n101 9O\n102 70"), "'9O' under GR"),
        (las("DEPT.FT :\nGR.GAPI :\nSP.MV :", "100 80 1\n101 90\n102 70 3"), "a value for each curve"),
        (las("DEPT.FT :\nGR.GAPI :\nSP.MV :", "100 80 1\n101 90\n102 70\n103 60\n104 50 3"), "a value for each curve"),
        (las("DEPT.FT :\nGR.GAPI :\nSP.MV :", "100 80\n101 90"), "a value for each curve"),
        (Source("a.las", b"LASF point cloud"), "not a LAS file"),
        (csv("a,b\n1,2"), "no depth column"),
    ],
)
def test_a_broken_log_is_refused_with_its_cause(source, cause):
    with pytest.raises(Refusal, match=cause):
        read_logs([source])


@pytest.mark.parametrize(
    "core",
    [
        "well,top,base,facies\na 1,100,102,Sand\nA 1,103,104,Shale",
        "API,Top (m),Base (m),Lithology\n5123900010000,30.4,31,Sand\n05-123-90001,31.3,32,Shale",
        "well,depth,facies\nA 1,100.2,Sand\nA 1,100.9,sand.\nA 1,103,Shale\nA 1,300,Shale",
    ],
)
def test_core_is_matched_by_well_and_depth(core):
    logged = read_log_set([las(well="WELL. A 1 :\nAPI. 05123900010000 :"), las(well="WELL. A-1 :")], csv(core))
    assert logged.logs[0].label(CORE).fillna("").tolist() == ["Sand", "Sand", "", "Shale"]
    assert logged.logs[1].label(CORE).isna().all()
    assert logged.labels == [CORE]


def test_core_of_other_wells_is_named_or_refused():
    assert "no log is named B" in read_log_set([las()], csv("well,depth,facies\nA 1,100,1\nB,100,2")).notes[0]
    with pytest.raises(Refusal, match="matches a log"):
        read_log_set([las()], csv("well,depth,facies\nB,100,2"))


def test_zones_run_to_the_next_top_and_are_averaged():
    rows = "\n".join(f"{depth} {depth} {10 ** (depth % 2 * 2)}" for depth in range(100, 130))
    tops = csv("well,zone,top,longitude,latitude\nA 1,Lower,120,-102,31\nA 1,Upper,110,-102,31")
    (log,) = read_log_set([las("DEPT.FT :\nGR.GAPI :\nRT.OHMM :", rows)], tops=tops).logs
    facies = {log.name: pd.Series(np.where(log.depth < 113, "Sand", "Shale"))}
    upper, lower = zone_averages([log], ["GR", "RDEP"], facies).table.to_dict("records")
    assert log.label(ZONE).count() == 20
    assert [upper[name] for name in ("top", "thickness", "mean GR", "mean RDEP", "share Sand", "longitude")] == (
        pytest.approx([110, 10, 114.5, 10, 0.3, -102])
    )
    assert np.isnan(lower["thickness"])  # the log ends inside it


def related(name, seed, offset=0.0):
    a, b, noise = np.random.default_rng(seed).normal(size=(3, 400))
    curves = pd.DataFrame({"A": a, "B": b, "RDEP": 10 ** (0.3 * a - 0.1 * b**2 + 0.01 * noise + offset)})
    return Log(name, np.arange(400.0), "ft", curves, {"RDEP": "ohm·m"})


def test_a_filled_curve_is_close_stays_marked_and_never_teaches():
    whole = [related(name, seed) for seed, name in enumerate("abc")]
    lacking = replace(whole[2], curves=whole[2].curves.drop(columns="RDEP"), units={})
    filling = fill_curve([*whole[:2], lacking], "RDEP", ["A", "B"])
    assert (filling.count, filling.logs[0]) == (400, whole[0])
    assert filling.nrmse < 0.03
    assert np.median(np.abs(np.log10(filling.logs[2].curves.RDEP / whole[2].curves.RDEP))) < 0.02
    assert filling.logs[2].filled.RDEP.all()
    assert set(fill_curve(filling.logs, "RDEP", ["A", "B"]).held_out.well) == {"a", "b"}


def test_a_filling_is_scored_on_wells_that_it_never_saw():
    assert fill_curve([related("a", 0), related("b", 1, offset=1)], "RDEP", ["A", "B"]).scores().bias.tolist() == (
        pytest.approx([1, -1], abs=0.1)
    )
    with pytest.raises(Refusal, match="two wells"):
        fill_curve([related("a", 0)], "RDEP", ["A", "B"])
