"""What kind of table a file holds, and what each of its columns means."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from elbowroom.errors import Refusal
from elbowroom.intake.tables import Table, header_key, listed
from elbowroom.intake.vocabulary import (
    FIELDS,
    Match,
    Outcome,
    Vendor,
)
from elbowroom.wells import Role

ID_FIELDS = ("well_id", "well_name", "api_state", "api_county", "api_sequence", "sidetrack")
_NAMING_FIELDS = ("well_id", "well_name", "api_sequence")


class Kind(StrEnum):
    """In the order in which files are believed where they disagree."""

    WELLS = "wells"
    LATERALS = "laterals"
    COMPLETIONS = "completions"
    GEOLOGY = "geology"
    OTHER = "other"
    SURVEY = "survey"
    MONTHLY = "monthly"
    SKIP = "skip"


@dataclass(frozen=True, eq=False)
class Layout:
    """Every header is in one of `fields`, `outcomes` and `roles`, unless it is not used."""

    table: Table
    kind: Kind
    vendor: Vendor | None
    fields: dict[str, Match]
    outcomes: dict[str, Outcome]
    roles: dict[str, Role]

    @property
    def name(self) -> str:
        return self.table.name

    @cached_property
    def _by_field(self) -> dict[str, list[str]]:
        headers: dict[str, list[str]] = {}
        for header in sorted(self.fields, key=lambda header: self.fields[header].rank):
            headers.setdefault(self.fields[header].field, []).append(header)
        return headers

    def headers_for(self, *fields: str) -> list[str]:
        """The headers that hold these fields, the best of each first."""
        return [header for field in fields for header in self._by_field.get(field, [])]

    def header_for(self, field: str) -> str | None:
        return next(iter(self.headers_for(field)), None)

    def has(self, *fields: str) -> bool:
        """Whether it has any of these fields."""
        return any(field in self._by_field for field in fields)

    def require(self, *fields: str) -> None:
        """Refuses if it has none of these fields."""
        if not self.has(*fields):
            raise Refusal(
                f"{self.name} looks like {'surveys' if self.kind == Kind.SURVEY else 'monthly production'}, but has no "
                f"values for {' or '.join(FIELDS[name].in_a_sentence for name in fields)}. Its columns are: "
                f"{listed(self.table.headers, 12)}. Say which holds them, or leave the file out."
            )

    @property
    def renamings(self) -> str:
        """What each header is read as, where that is not its own name."""
        meant = {header: FIELDS[field] for field, (header, *_) in self._by_field.items()}
        return "; ".join(
            f"'{header}' as {field.in_a_sentence}"
            for header, field in meant.items()
            if header_key(header) not in (header_key(field.name), header_key(field.label))
        )

    @property
    def id_header(self) -> str | None:
        return next(filter(None, map(self.header_for, _NAMING_FIELDS)), None)

    @property
    def has_ids(self) -> bool:
        return self.id_header is not None
