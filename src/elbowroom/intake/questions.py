"""What the files leave open, and only their owner can settle."""

from collections.abc import Mapping
from enum import StrEnum

from elbowroom.errors import Refusal


class Topic(StrEnum):
    """What a question is about. Each is also an option of the command line."""

    DATES = "dates"
    DECIMAL = "decimal"
    CRS = "crs"
    UNIT = "unit"
    COLUMN = "column"
    KIND = "kind"
    ROLE = "role"


class Question(Refusal):
    """A refusal that an answer lifts.

    `subject` is the file or header asked about. `choices` maps each likely answer to its plain wording.
    """

    def __init__(self, message: str, topic: Topic, subject: str, choices: Mapping[str, str]) -> None:
        super().__init__(message)
        self.topic, self.subject, self.choices = topic, subject, dict(choices)
