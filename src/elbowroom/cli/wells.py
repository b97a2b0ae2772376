"""Commands that start from users' well files."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from elbowroom.cli.common import Out, report_progress, say, spare
from elbowroom.cli.reading import Said, answers_from, reads_files
from elbowroom.errors import Refusal

if TYPE_CHECKING:
    from elbowroom.intake import Answers
    from elbowroom.settings import Settings
    from elbowroom.study.core import Study
    from elbowroom.wells import WellSet

commands = typer.Typer()
Files = Annotated[list[Path], typer.Argument(metavar="FILE...", exists=True, dir_okay=False)]
SettingsFile = Annotated[Path | None, typer.Option(help="A TOML file of settings.", exists=True, dir_okay=False)]


@commands.command()
@reads_files
def spacing(files: Files, out: Out, answers: "Answers", settings: SettingsFile = None) -> None:
    """Write every well's neighbours."""
    from elbowroom.spacing.neighbours import named_pairs
    from elbowroom.spacing.table import drilled_pairs
    from elbowroom.workspace.exports import write_table

    spare(out, *files, settings)
    chosen = _settings(settings)
    wells = _read(files, answers, chosen)
    pairs = drilled_pairs(wells, chosen.spacing)
    write_table(named_pairs(wells.table, pairs), out)
    for reason, rows in wells.left_out.reason.value_counts().items():
        say(f"{rows:8,}  {reason}")
    say(f"{len(wells):,} wells, {wells.laterals.drawn.sum():,} with a lateral: {len(pairs):,} rows written.")


@commands.command()
@reads_files
def fit(
    files: Files,
    out: Out,
    answers: "Answers",
    outcome: Annotated[str | None, typer.Option(metavar="COLUMN", help="By default, 12-month oil or gas.")] = None,
    where: Annotated[Said, typer.Option(metavar="COLUMN=VALUE", help="Fit these; the rest stay neighbours.")] = None,
    settings: SettingsFile = None,
    include: Annotated[Said, typer.Option(metavar="COLUMN", help="Use this column as a control.")] = None,
    role: Annotated[Said, typer.Option(metavar="COLUMN=ROLE", help="rock, design, context, outcome or label.")] = None,
    accounts: Annotated[Path | None, typer.Option(help="Also write what became of each row.", dir_okay=False)] = None,
) -> None:
    """Fit the wells, and save the study."""
    from elbowroom.study.accounts import Accounts
    from elbowroom.study.core import Study
    from elbowroom.study.wording import headline
    from elbowroom.workspace.exports import write_table
    from elbowroom.workspace.study_file import save_study

    for target in filter(None, (out, accounts)):
        spare(target, *files, settings)
    roles = [*(f"{name}=context" for name in include or ()), *(role or ())]
    answers = answers | answers_from(role=roles)
    chosen = _with_choices(_settings(settings), outcome, where or [])
    study = Study(_read(files, answers, chosen), chosen, name=out.stem)
    _say_accounts(study)
    if not chosen.fit.where:
        _say_windows(study.wells)
    study = study.fitted(report_progress)
    if accounts:
        write_table(Accounts.of(study).rows, accounts)
    save_study(study, out)
    say(headline(study))


def _settings(path: Path | None) -> "Settings":
    from elbowroom.intake.sources import Source
    from elbowroom.settings import Settings

    return Settings.from_toml(Source.of(path).text()) if path else Settings()


def _with_choices(settings: "Settings", outcome: str | None, where: list[str]) -> "Settings":
    """Options outrank the settings file. Several values for one column are alternatives."""
    wanted: dict[str, tuple[str, ...]] = {}
    for condition in where:
        name, equals, value = (part.strip() for part in condition.partition("="))
        if not (name and equals):
            raise Refusal(f"--where takes COLUMN=VALUE, not '{condition}'.")
        wanted[name] = (*wanted.get(name, ()), value)
    return settings.but(
        fit=settings.fit.but(outcome=outcome or settings.fit.outcome, where=settings.fit.where | wanted)
    )


def _read(files: list[Path], answers: "Answers", settings: "Settings") -> "WellSet":
    from elbowroom.intake import read_wells
    from elbowroom.spacing.wording import rules_in_words

    wells = read_wells(files, answers)
    for note in (*wells.notes, rules_in_words(settings)):
        say(note)
    return wells


def _say_accounts(study: "Study") -> None:
    from elbowroom.study.accounts import Accounts
    from elbowroom.wells import Role

    accounts, wells = Accounts.of(study), study.wells
    say(accounts.sentence)
    for status, reason, rows in accounts.reasons().itertuples(index=False):
        say(f"{rows:8,}  {status}: {reason}")
    controls = study.sample.controls
    say(f"Outcome: {study.outcome.title}. Controls: {', '.join(wells.columns[n].label for n in controls) or 'none'}.")
    for role, lead, cure in (
        (Role.PRODUCTION, "Columns that come from production, and so are no controls", ""),
        (Role.UNDECIDED, "Numeric columns not recognised, and left out", " --include COLUMN makes one a control."),
    ):
        unused = (wells.columns[name] for name in wells.named(role) if name not in controls)
        if headers := [column.header or column.label for column in unused if column != study.outcome]:
            say(f"{lead}: {', '.join(headers)}.{cure}")


def _say_windows(wells: "WellSet") -> None:
    from elbowroom.intake.answers import option_for
    from elbowroom.study.fluid_windows import fluid_windows

    if windows := fluid_windows(wells):
        header = wells.columns[windows.column].header or windows.column
        for fluid, labels in windows.labels.items():
            options = " ".join(option_for("where", header, label) for label in labels)
            say(f"Oil wells and gas wells are best fitted apart. For the {fluid} wells, add {options}")
