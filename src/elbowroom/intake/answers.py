"""What the user says about their files, in answer to a question or to overrule a guess."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from elbowroom.errors import Refusal
from elbowroom.intake.dates import ORDERS
from elbowroom.intake.questions import Topic
from elbowroom.intake.tables import Table, header_key

_CHOICES = {Topic.DATES: list(ORDERS), Topic.DECIMAL: ["point", "comma"]}


@dataclass(frozen=True)
class Answers:
    """Each answer under its topic and its subject: "FILE:HEADER", a header, a file's name, or "" for everything.

    Answers({(Topic.DATES, ""): "day-first", (Topic.UNIT, "TVD"): "m"})
    """

    given: Mapping[tuple[Topic, str], str] = field(default_factory=dict)

    def about(self, topic: Topic, file: str, header: str = "") -> str | None:
        """The answer for this header, or without one for this file."""
        subjects = (subject_of(file, header), header) if header else (file, file.split(", ")[0], "")
        answers = {header_key(subject): value for (about, subject), value in self.given.items() if about == topic}
        exact = self.given.get((topic, subjects[0]))
        return exact or next((answers[key] for key in map(header_key, subjects) if key in answers), None)

    def plus(self, topic: Topic, subject: str, answer: str | None) -> Self:
        """With one more answer or, given none, without the one on that subject."""
        given = {**self.given, (topic, subject): answer}
        return type(self)({key: said for key, said in given.items() if said})

    def __or__(self, later: "Answers") -> Self:
        return type(self)({**self.given, **later.given})

    def on(self, topic: Topic) -> dict[str, str]:
        return {subject: answer for (about, subject), answer in self.given.items() if about == topic}

    def as_options(self) -> str:
        """The same answers on the command line."""
        return " ".join(option_for(topic, subject, answer) for (topic, subject), answer in self.given.items())


def option_for(topic: str, subject: str, answer: str) -> str:
    text = f"{subject}={answer}" if subject else answer
    return f"--{topic} {text}" if re.fullmatch(r"[\w.:=/-]+", text) else f'--{topic} "{text}"'


def subject_of(file: str, header: str) -> str:
    return f"{file}:{header}"


def check_subjects(answers: Answers, tables: Sequence[Table]) -> None:
    """An answer about a misspelt file or header must not pass in silence."""
    files = {name for table in tables for name in (table.name, table.name.split(", ")[0], "")}
    headers = {name for table in tables for h in table.headers for name in (h, subject_of(table.name, h))}
    subjects = {Topic.COLUMN: headers, Topic.UNIT: headers | files}
    for (topic, subject), answer in answers.given.items():
        if topic != Topic.ROLE and header_key(subject) not in map(header_key, subjects.get(topic, files)):
            what = "column" if topic in subjects else "file"
            raise Refusal(f"There is no {what} '{subject}', which {option_for(topic, subject, answer)} speaks of.")
        if topic in _CHOICES and answer not in _CHOICES[topic]:
            raise Refusal(f"'{answer}' is not an answer for --{topic}. The choices are: {', '.join(_CHOICES[topic])}.")


NO_ANSWERS = Answers()
