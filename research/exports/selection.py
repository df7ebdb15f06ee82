"""Which decisions to list or export."""

from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from django.core.exceptions import ValidationError
from django.db.models import Exists, Q, QuerySet
from pydantic import AwareDatetime, BaseModel, Field

from moderation import secrecy, splits
from moderation.models import Case, CaseSet, Decision, Episode, Run
from moderation.rules.errors import ErrorKind
from players.models import User

Name = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]
Id = Annotated[int, Field(ge=0, lt=2**63)]
Moment = Annotated[
    AwareDatetime, Field(ge=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(3000, 1, 1, tzinfo=UTC))
]
_LOOKUPS = {
    "set": "case__case_set__slug",
    "run": "episode__run",
    "player": "player__name",
    "player_id": "player",
    "player_kind": "player__kind",
    "case_id": "case__key",
    "attempt": "attempt",
    "correct": "correct",
    "excluded": "episode__run__excluded",
    "since": "decided_at__gte",
}


class Selection(BaseModel):
    set: Name | None = Field(default=None, description="A set's slug.")
    run: Id | None = None
    player: Name | None = Field(default=None, description="A player's name.")
    player_id: Id | None = None
    player_kind: Literal["human", "agent"] | None = None
    case_id: Name | None = None
    split: Literal["tune", "test"] | None = Field(default=None, description="The case's.")
    attempt: int | None = Field(default=None, ge=1, lt=2**31, description="1 for first attempts.")
    valid: bool | None = Field(default=None, description="Whether the answer could be read.")
    blocked: bool | None = Field(default=None, description="Whether a filter refused the post.")
    correct: bool | None = None
    excluded: bool | None = Field(
        default=None,
        description="Whether its run was excluded. Chat examples leave those out, unless this or "
        "the run is given.",
    )
    since: Moment | None = Field(default=None, description="Decided at or after this time.")

    def for_format(self, format: str) -> Self:
        """Chat examples are trained on as they come, and a run is excluded for being unsound."""
        if format == "sft" and self.run is None and self.excluded is None:
            return self.model_copy(update={"excluded": False})
        return self

    def decisions(self, user: User | None = None) -> QuerySet[Decision]:
        """Given a user, it leaves out those that would help in an exam that they are sitting."""
        if self.set is not None and not CaseSet.objects.filter(slug=self.set).exists():
            slugs = ", ".join(CaseSet.objects.values_list("slug", flat=True)[:50])
            raise ValidationError({"set": f"There is no such set. Use one of: {slugs}."})
        given = {lookup: getattr(self, name) for name, lookup in _LOOKUPS.items()}
        found = Decision.objects.filter(**{k: v for k, v in given.items() if v is not None})
        voting = Run.objects.filter(mode=Run.Mode.VOTE, withheld=True)
        open_votes = Episode.objects.filter(run__in=voting)
        # Usually there are none, and then an index alone can give the ids.
        found = found.filter(~Exists(voting) | ~Q(episode__in=open_votes))
        found = secrecy.readable(found, user)
        if self.split:
            cases = Case.objects.filter(case_set__slug=self.set) if self.set else Case.objects.all()
            found = found.filter(case__in=splits.only(self.split, cases))
        if self.valid is not None:
            found = found.exclude(action="") if self.valid else found.filter(action="")
        if self.blocked is not None:
            refused = Q(error=ErrorKind.BLOCKED)
            found = found.filter(refused if self.blocked else ~refused)
        if self.correct is not None:  # Otherwise the filter would reveal withheld grades.
            unseen = Episode.objects.filter(run__in=Run.objects.withholding())
            found = found.exclude(episode__in=unseen)
        return found
