import numpy as np
import pandas as pd
import pytest

from elbowroom.charts.screening import question, tree_chart
from elbowroom.errors import Refusal
from elbowroom.study.residuals import screening_tree
from elbowroom.validation.screening import Rule, screen

CLUSTER = np.arange(800) // 4


def test_the_tree_finds_a_planted_threshold_and_counts_every_well_once():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"noise": rng.random(800), "proppant": rng.uniform(500, 3000, 800)})
    found = screen(table, (table.proppant > 1800) + 0.1 * rng.random(800), CLUSTER, seed=0)
    assert (found.root.rule.column, found.root.rule.threshold) == ("proppant", pytest.approx(1800, abs=30))
    assert [(leaf.bottom, leaf.top, leaf.go) for leaf in found.root.leaves] == [(200, 0, False), (0, 200, True)]
    assert found.confusion.counts.sum(axis=1).tolist() == [200, 200]


def test_a_tree_that_only_memorises_pads_scores_like_a_coin():
    rng = np.random.default_rng(1)
    cluster = np.arange(800) // 10
    found = screen(pd.DataFrame(rng.random((80, 30))[cluster]).add_prefix("c"), rng.random(80)[cluster], cluster, 0)
    assert sum(max(leaf.top, leaf.bottom) for leaf in found.root.leaves) / 400 > 0.85
    assert found.confusion.accuracy < 0.7


def test_labels_and_blanks_can_decide():
    good = np.arange(800) % 2 == 0
    outcome = good + np.random.default_rng(2).random(800) / 10
    by_label = screen(pd.DataFrame({"bench": np.where(good, "Upper", "Lower")}), outcome, CLUSTER, 0).root
    assert by_label.branches[1].go == (by_label.rule.label == "Upper")
    by_blank = screen(pd.DataFrame({"parent_ft": np.where(good, np.nan, np.arange(800))}), outcome, CLUSTER, 0).root
    assert by_blank.rule == Rule("parent_ft", None, np.inf, blanks_pass=False)
    assert by_blank.branches[1].go


def test_identical_wells_are_refused():
    with pytest.raises(Refusal, match="too alike"):
        screen(pd.DataFrame({"a": np.arange(800.0)}), np.ones(800), CLUSTER, 0)


def asked(study, rule):
    return question(study, rule).replace("\N{NO-BREAK SPACE}", " ")


def test_thresholds_are_asked_in_the_users_units(study):
    metric = study.edited(settings=study.settings.but(length_unit="m"))
    assert asked(metric, Rule("lateral_length_ft", None, 10_000, None)) == "Lateral length over 3,048 m?"
    assert asked(study, Rule("porosity", None, 0.0909, None)) == "Porosity over 9.09%?"
    assert asked(study, Rule("parent_ft", None, 660, False)) == "Nearest parent over 660 ft, or none?"
    assert asked(study, Rule("first_production_date", None, 50.5, None)) == "First production after 02 Jul 2020?"


def test_the_drawn_tree_shows_the_counts_of_every_leaf(study):
    root = screening_tree(study, per_length=False).root
    texts = " ".join(note.text for note in tree_chart(study, root).layout.annotations)
    assert 2 <= len(root.leaves) <= 6
    assert all(f"{leaf.top} top wells<br>{leaf.bottom} bottom" in texts for leaf in root.leaves)
