import html
import re
from dataclasses import replace

import pandas as pd
import pytest
from browsing import chromium

from elbowroom.causal.finding import Verdict
from elbowroom.errors import Refusal
from elbowroom.report import report_html
from elbowroom.study.core import Study
from elbowroom.study.plan_wording import recommendation
from elbowroom.study.plans import appraise, default_plan, with_scenario
from elbowroom.study.strata import paradox_sentence, stratify
from elbowroom.study.validation_wording import validation_sentence
from elbowroom.study.wording import headline
from elbowroom.wells import WellSet

MARKUP = "</script><img src=x><a href='x'>=1+1</a>"


def prose(report):
    return html.unescape(re.sub(r"<script.*?</script>", "", report, flags=re.DOTALL))


def test_the_report_says_what_the_pages_say(study):
    text = prose(report_html(study))
    sentences = [headline(study), paradox_sentence(stratify(study)), recommendation(study, appraise(study))]
    sentences += [validation_sentence(study), *(check.evidence for check in study.result.checks)]
    assert [sentence for sentence in sentences if sentence not in text] == []
    assert ("Synthetic data" in text, "Out of date" in text, "Discount rate" in text) == (True, False, True)


def test_no_plan_is_recommended_where_no_loss_was_found(study):
    unclear = replace(study.result, finding=replace(study.result.finding, verdict=Verdict.UNCLEAR))
    text = prose(report_html(replace(study, fit=unclear)))
    assert ("No number of wells is recommended" in text, "NPV" in text) == (True, False)


def test_the_plan_is_the_scenario_saved_last(study):
    plan = default_plan(study)
    cheap = plan.but(economics=plan.economics.but(oil_price=45))
    text = prose(report_html(with_scenario(with_scenario(study, "Base", plan), "Cheap oil", cheap)))
    assert f"for the scenario 'Cheap oil'. {recommendation(study, appraise(study, cheap))}" in text
    assert "<td>Base</td>" in text


def test_an_edited_study_is_reported_as_out_of_date_and_an_unfitted_one_is_refused(study):
    edited = study.edited(settings=study.settings.but(fit=study.settings.fit.but(seed=8)))
    text = prose(report_html(edited))
    assert ("Out of date" in text, headline(study) in text, "Seed: 0." in text) == (True, True, True)
    with pytest.raises(Refusal, match="Fit it first"):
        report_html(Study(study.wells))


def test_every_chart_draws_offline_and_saves_and_users_text_stays_text(study, tmp_path):
    wells = study.wells
    table = wells.table.assign(well_id=wells.table.well_id + MARKUP, formation=wells.table.formation + MARKUP)
    columns = {name: replace(column, label=column.label + MARKUP) for name, column in wells.columns.items()}
    left_out = pd.DataFrame({"well_id": [MARKUP], "source": "a.csv", "reason": MARKUP})
    table.loc[:2, "oil_12mo_bbl"] = None
    marked = Study(WellSet(table, columns, left_out=left_out, notes=(MARKUP,)), name=MARKUP).fitted()
    path = tmp_path / "report.html"
    path.write_text(report_html(with_scenario(marked, MARKUP, default_plan(marked))), "utf-8")
    with chromium() as browser:
        page, asked, errors = browser.new_page(), [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(path.as_uri())
        assert page.locator("h1").inner_text() == MARKUP
        assert page.locator("figure").count() == page.locator("figure:has(.trace)").count() >= 9
        left_out = page.locator("section", has_text="No value for the outcome").inner_text()
        assert f"No value for the outcome\t3\t{table.well_id[0]}" in left_out
        assert page.locator("img, a, canvas").count() == 0
        for kind, start in (("PNG", b"\x89PNG"), ("SVG", b"<svg")):
            with page.expect_download() as saved:
                page.get_by_role("button", name=f"Save {kind}").first.click()
            assert saved.value.path().read_bytes().startswith(start)
        assert ([url for url in asked if not url.startswith(("data:", "blob:"))], errors) == ([path.as_uri()], [])
