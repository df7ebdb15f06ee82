"""All that this app needs to know about sets and cases, which live in the layer above.

That layer passes its answers to `provide` when it starts.
"""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Protocol

from django.db.models import Q, QuerySet

from players.models import User

if TYPE_CHECKING:
    from precedents.models import Clause, Policy, Precedent


class Cases(Protocol):
    def labels_under(self, policies: "QuerySet[Policy]") -> list[str]:
        """The teams' own labels, of the sets under these policies."""

    def decisions_under(self, policies: "QuerySet[Policy]", *, together: bool = False) -> list[str]:
        """What a precedent can decide for their sets with labels, or those of which it can decide
        several `together`."""

    def joined(self, policy: "Policy", decisions: list[str]) -> str:
        """The one decision that gives all of these, or nothing if no set under it can have that."""

    def deciding(self, policy: "Policy", decision: str) -> Q:
        """Finds the precedents that have this decision, alone or among others."""

    def citing(self, clause: "Clause", *, limit: int) -> list[str]:
        """The ids of some cases whose keys cite it."""

    def harm_to_keys(self, policy: "Policy", changed: list["Precedent"]) -> dict[str, str]:
        """By id, why saving one of these precedents would contradict a case or break its key."""

    def posts_in_exams(self) -> list[tuple[str, int | None]]:
        """The wordings of posts in open assigned exams, with any precedent made from the case."""

    def hidden_from(self, user: User, policy_id: int | None = None) -> Collection[int]:
        """The precedents to leave out of whatever this person reads. One policy's are quicker."""

    def record_shown(self, user: User, precedents: Iterable["Precedent"]) -> None:
        """Call it before this person reads these precedents, which may tell them a case's key."""


_provided: Cases


def provide(answers: Cases) -> None:
    global _provided
    _provided = answers


def cases() -> Cases:
    return _provided
