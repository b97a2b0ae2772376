"""Files in, a checked well set out.

Bytes become text tables (`formats`), whose columns are recognised (`classifying`) and converted (`records`). The
tables are joined (`joining`) and each lateral is drawn (`drawing`); `assembly` runs those steps in order.
"""

from elbowroom.intake.answers import Answers
from elbowroom.intake.questions import Question, Topic
from elbowroom.intake.reading import read_planned, read_wells

__all__ = ["Answers", "Question", "Topic", "read_planned", "read_wells"]
