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
    workers: Annotated[int, typer.Option(min=0, help="Processes that share the fits; 0 to suit the machine.")] = 0,
) -> None:
    """Write the errors of seven models on held-out pads, spatial blocks and later years, as .csv or .xlsx."""
    from elbowroom.study import validation
    from elbowroom.study.validation_wording import standing_sentence
    from elbowroom.validation.schemes import Scheme
    from elbowroom.validation.trials import trial_name
    from elbowroom.validation.workers import usual_workers
    from elbowroom.workspace.exports import check_ending, write_table
    from elbowroom.workspace.study_file import load_study

    spare(out, study)
    check_ending(out)
    if not out.parent.is_dir():  # said now, not after minutes of fitting
        raise Refusal(f"{out.name} could not be written: there is no folder {out.parent}.")
    loaded = load_study(study)
    write_table(validation.validate(loaded, report_progress, workers or usual_workers(len(loaded.sample))), out)
    trials = validation.finished_trials(loaded, list(Scheme))
    for trial in trials:
        if trial.failure:
            say(f"{trial_name(trial.model, trial.scheme)}: no result. {trial.failure}")
    say(standing_sentence(loaded, trials, Scheme.CROSS_VALIDATION))
