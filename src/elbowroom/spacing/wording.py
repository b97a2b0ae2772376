"""The spacing rules in words."""

from elbowroom.settings import Settings
from elbowroom.units import Length


def rules_in_words(settings: Settings) -> str:
    rules, text = settings.spacing, Length(settings.length_unit).text
    return (
        f"A neighbour is within {rules.max_angle_deg:g}° of parallel, alongside for at least {rules.min_overlap:.0%} "
        f"of the well, and within {text(rules.max_horizontal_ft)} across and {text(rules.max_vertical_ft)} vertically."
        f" A parent started over {rules.sibling_days:g} days earlier. Same zone is the same bench or, without labels, "
        f"within {text(rules.same_zone_ft)}. A side is bounded by a same-zone neighbour within "
        f"{text(rules.bounded_ft)}."
    )
