"""The two real fields: the finding, what makes rougher estimates differ, and recovery of planted losses."""

from dataclasses import replace

import numpy as np
import pandas as pd
from basins import real_studies

from elbowroom import Study, headline
from elbowroom.causal.allocation import averaging
from elbowroom.causal.contrasts import UNBIASED
from elbowroom.causal.crossfit import clustered_slopes
from elbowroom.causal.exposure import TYPICAL
from elbowroom.causal.finding import average_loss
from elbowroom.causal.forecaster import Estimation
from elbowroom.causal.losses import as_loss
from elbowroom.synthetic.physics import Physics


def by_definition(study: Study) -> pd.DataFrame:
    """The same wells and first stage, with other measures of spacing and other weights on the contrasts."""
    estimation = Estimation.run(study.sample, study.settings.fit)
    stage, noise = estimation.stage, estimation.stage.noise
    nearest = study.measures.nearest_any_zone_ft.iloc[study.sample.rows].to_numpy()
    measures = {"Closeness of the nearest neighbour": np.nan_to_num(1000 / nearest.clip(200) - 1000 / 2640)}
    for feet in (300, 550, 850, 1200):
        shape = TYPICAL._replace(log_half_distance=np.log(feet))
        measures[f"All neighbours, half effect at {feet} ft"] = np.log1p(0.15 * stage.around.exposure(shape))
    measures["All neighbours, fitted curve"] = estimation.losses.effect

    raw, rows = stage.residualise(stage.average @ study.sample.log_yield), {}
    for name, exposure in measures.items():
        residual = stage.residualise(stage.average @ exposure)
        within = residual - (averaging(noise.pad) @ residual)[noise.pad]
        slopes = {
            "plain pooled": clustered_slopes(raw, residual[:, None], noise.cluster),
            "plain within pads": clustered_slopes(raw, within[:, None], noise.cluster),
            "robust, weighted": estimation.contrasts.slopes_given(
                UNBIASED, stage.outcome_surprise, noise.whiten(residual)[:, None], np.zeros(1)
            ),
        }
        losses = {how: average_loss(slope, exposure) for how, slope in slopes.items()}
        rows[name] = {how: f"{e.value:.0%} ({e.low:.0%} to {e.high:.0%})" for how, e in losses.items()}
        robust = slopes["robust, weighted"]
        rows[name]["score"] = round(float(-robust.estimate[0] / robust.error[0]), 1)
    return pd.DataFrame(rows).T


def planted(study: Study) -> list[float]:
    """Recovered over planted, for losses of several shapes multiplied into the real production."""
    sample, before, shares = study.sample, -np.log1p(-study.effects().loss.to_numpy()), []
    rock = {"proppant_lb_per_ft": 1800.0, "porosity": 0.08, "thickness_ft": 250.0, "pressure_gradient_psi_per_ft": 0.6}
    pairs = sample.pairs.fillna({"vertical_ft": 0.0}).dropna(subset="age_days")
    for seed in range(8):
        physics = Physics.drawn(np.random.default_rng(seed)).but(size=0.2)
        loss = physics.loss(sample.table.assign(**rock), pairs)
        after = Estimation.run(replace(sample, volume=sample.volume * (1 - loss)), study.settings.fit).losses.effect
        shares.append(round(float(as_loss(after - before).mean() / loss.mean()), 2))
    return shares


if __name__ == "__main__":
    for name, study in real_studies().items():
        study = study.fitted()
        finding = study.result.finding
        print(f"\n== {name}: {len(study.sample):,} wells. {headline(study)}")
        print(f"Raw trend {finding.naive.value:.0%}; stratified {finding.stratified.value:.0%}")
        print(by_definition(study).to_string())
        everyone = study.edited(wells=replace(study.wells, table=study.wells.table.assign(set_aside=None)))
        print(f"With the wells that are set aside: {headline(everyone.fitted())}")
        print(f"Planted losses come back at {planted(study)} of their size")
