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
# Each option is named after its `Topic`, and has the form of its value and its help.
_OPTIONS = {
    "dates": ("[FILE=]ORDER", "day-first, month-first or year-first."),
    "decimal": ("[FILE=]MARK", "The decimal mark: point or comma."),
    "crs": ("[FILE=]CRS", "The coordinates' datum or grid, such as EPSG:26913."),
    "unit": ("[HEADER=]UNIT", "One column's unit; or ft or m, for all that name none."),
    "column": ("HEADER=FIELD", "What a column holds, such as toe_latitude; or ignore."),
    "kind": ("FILE=KIND", "wells, completions, geology, survey, monthly or skip."),
}


def reads_files(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the reading options in place of its `answers` parameter, which receives what they say."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        answers = answers_from(**{topic: arguments.pop(topic) for topic in _OPTIONS})
        with _asking():
            command(answers=answers, **arguments)

    parameters = [own for own in signature(command).parameters.values() if own.name != "answers"]
    for topic, (form, hint) in _OPTIONS.items():
        option = Annotated[Said, typer.Option(metavar=form, help=hint)]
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
def _asking() -> Iterator[None]:
    """Adds to a question the option that answers it."""
    from elbowroom.intake import Question
    from elbowroom.intake.answers import option_for

    try:
        yield
    except Question as question:
        options = (option_for(question.topic, question.subject, choice) for choice in question.choices or ["EPSG:CODE"])
        raise Refusal(f"{question} Run again with {' or '.join(options)}.") from None
