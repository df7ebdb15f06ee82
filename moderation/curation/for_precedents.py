"""Applies the rules on keys to the library's pages and its API."""

from collections.abc import Collection, Iterable

from moderation import disclosures, secrecy
from players.models import User
from precedents.models import Precedent
from precedents.visibility import Screen


class KeyScreen(Screen):
    def hidden_from(self, user: User) -> Collection[int]:
        return secrecy.hidden_precedents(user.pk)

    def shown_to(self, user: User, precedents: Iterable[Precedent]) -> None:
        disclosures.record_precedents(user.pk, [vars(each) for each in precedents])
