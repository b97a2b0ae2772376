"""The command that compares models on held-out pads."""

from typing import Annotated

import typer

from elbowroom.cli.common import Out, StudyPath, report_progress, say, spare
from elbowroom.errors import Refusal

commands = typer.Typer()


@commands.command()
def validate(
    study: StudyPath,
    out: Out,
    workers: Annotated[int, typer.Option(min=0, help="Processes that share the folds; 0 for one on each core.")] = 0,
) -> None:
    """Write the errors of seven models on held-out pads, spatial blocks and later years, as .csv or .xlsx."""
    from joblib import cpu_count

    from elbowroom.study import validation
    from elbowroom.study.validation_wording import standing_sentence
    from elbowroom.validation.schemes import FOLDS, Scheme
    from elbowroom.workspace.exports import write_table
    from elbowroom.workspace.study_file import load_study

    spare(out, study)
    if not out.parent.is_dir():  # said now, not after minutes of fitting
        raise Refusal(f"{out.name} could not be written: there is no folder {out.parent}.")
    loaded = load_study(study)
    write_table(validation.validate(loaded, report_progress, min(workers or cpu_count(), FOLDS)), out)
    trials = validation.finished_trials(loaded, list(Scheme))
    for trial in trials:
        if trial.failure:
            say(f"No result for {trial.model} under {trial.scheme}. {trial.failure}")
    say(standing_sentence(loaded, trials, Scheme.CROSS_VALIDATION))
