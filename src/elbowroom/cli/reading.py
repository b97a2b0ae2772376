"""The options that answer what a user's files leave open."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import TYPE_CHECKING, Annotated, Any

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
_OPTIONS = {"dates": Dates, "decimal": Decimal, "crs": Crs, "unit": Unit, "column": Meaning, "kind": FileKind}


def reads_files(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the reading options in place of its `answers` parameter, which receives what they say."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        answers = answers_from(**{topic: arguments.pop(topic) for topic in _OPTIONS})
        with asking():
            command(answers=answers, **arguments)

    parameters = [own for own in signature(command).parameters.values() if own.name != "answers"]
    for topic, option in _OPTIONS.items():
        parameters.append(Parameter(topic, Parameter.KEYWORD_ONLY, default=None, annotation=option))
    # Typer builds its options from these two.
    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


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
