"""The options that answer what a user's files leave open."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from elbowroom.errors import Refusal

if TYPE_CHECKING:
    from elbowroom.intake import Answers

Said = list[str] | None
Dates = Annotated[Said, typer.Option(metavar="[FILE=]ORDER", help="day-first, month-first or year-first.")]
Decimal = Annotated[Said, typer.Option(metavar="[FILE=]MARK", help="The decimal mark: point or comma.")]
Crs = Annotated[Said, typer.Option(metavar="[FILE=]CRS", help="The coordinates' datum or grid, such as EPSG:26913.")]
Unit = Annotated[
    Said, typer.Option(metavar="[HEADER=]UNIT", help="One column's unit; or ft or m, for all that name none.")
]
Meaning = Annotated[
    Said, typer.Option("--column", metavar="HEADER=FIELD", help="What a column holds, such as toe_latitude; or ignore.")
]
FileKind = Annotated[
    Said, typer.Option("--kind", metavar="FILE=KIND", help="wells, completions, geology, survey, monthly or skip.")
]


def answers_from(**options: Said) -> "Answers":
    """Each keyword is a topic, with its options' text."""
    from elbowroom.intake import Answers, Topic

    given = {}
    for topic, texts in options.items():
        for text in texts or ():
            subject, _, answer = ("", "", text) if text.startswith("+proj") else text.rpartition("=")
            given[Topic(topic), subject.strip()] = answer.strip()
    return Answers(given)


@contextmanager
def asking() -> Iterator[None]:
    """Adds to a question the option that answers it."""
    from elbowroom.intake import Question
    from elbowroom.intake.answers import option_for

    try:
        yield
    except Question as question:
        options = (option_for(question.topic, question.subject, choice) for choice in question.choices or ["EPSG:CODE"])
        raise Refusal(f"{question} Run again with {' or '.join(options)}.") from None
