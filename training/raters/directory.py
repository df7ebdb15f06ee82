"""Everyone who can be linked, how a lead names them, and who a rater probably is."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import F

from moderation.curation.faults import quoted
from moderation.importing.raters import rater_key
from moderation.models import CaseSet
from players import links
from players.models import Player, User

_SHORTEST_NAME = 3  # In bytes. Rater 7 of one survey is seldom rater 7 of another.


class Entry(NamedTuple):
    """An account, or a rater of the set that has this slug."""

    pk: int
    person: int
    name: str
    slug: str = ""
    email: str = ""
    declined: bool = False  # A lead has turned down a link of this rater's.

    @property
    def reference(self) -> str:
        """No user's name has a slash."""
        return f"{self.slug}/{self.name}" if self.slug else self.name


class Suggestion(NamedTuple):
    to: Entry
    why: str


class Directory:
    """Read once, so that linking 500 raters does not take a query for each."""

    def __init__(self, case_set: CaseSet) -> None:
        users = Player.objects.filter(user__isnull=False).exclude(name=F("pseudonym"))
        named = users.order_by("name").values_list("pk", "user__username", "user__email")
        self.accounts = [Entry(pk, pk, name, email=email.lower()) for pk, name, email in named]
        imported = links.raters().annotate(slug=F("runs__case_set__slug")).exclude(slug=None)
        rows = imported.order_by("name", "pk").values_list(
            "pk", "same_as", "name", "slug", "identity"
        )
        self._imported = [
            Entry(pk, same_as or pk, name, slug, declined="declined" in identity)
            for pk, same_as, name, slug, identity in rows
        ]
        self.slug = case_set.slug
        self.raters = [each for each in self._imported if each.slug == self.slug]
        self._by_person = _index((each.person, each) for each in self.accounts + self._imported)

    def account_of(self, rater: Entry) -> Entry | None:
        first = self._by_person[rater.person][0]
        return None if first.slug else first

    def other_raters_of(self, rater: Entry) -> list[Entry]:
        return [each for each in self._by_person[rater.person] if each.slug and each != rater]

    def rater(self, name: str, slug: str = "") -> Entry:
        slug = slug or self.slug
        if not (found := self._by_rater.get((slug, rater_key(name)))):
            raise ValidationError(f"There is no rater {quoted(name)} in the set {quoted(slug)}.")
        return found[0]

    def find(self, reference: str) -> Entry:
        """From a user's name or e-mail address, or SET/RATER."""
        slug, slash, name = reference.strip().partition("/")
        if slash:
            return self.rater(name, slug.strip())
        key = User.normalize_username(reference)
        if not (found := self._by_username.get(key) or self._by_email.get(key)):
            raise ValidationError(f"No user has the name or address {quoted(reference)}.")
        if len(found) > 1:
            raise ValidationError(f"Several users have the address {quoted(key)}. Give a name.")
        return found[0]

    def suggestion(self, rater: Entry) -> Suggestion | None:
        """The surest kind of match decides. If it fits several people, nobody is suggested."""
        if self.account_of(rater):
            return None
        key, letters = User.normalize_username(rater.name), _letters(rater.name)
        is_telling = len(letters.encode()) >= _SHORTEST_NAME
        namesakes = self._elsewhere.get(rater_key(rater.name), []) if is_telling else []
        for why, found in [
            ("same user name", self._by_username.get(key, [])),
            ("same e-mail address", self._by_email.get(key, [])),
            ("linked so in another set", [*filter(None, map(self.account_of, namesakes))]),
            ("similar name or address", self._by_letters.get(letters, []) if is_telling else []),
        ]:
            if found:
                return Suggestion(found[0], why) if len(set(found)) == 1 else None
        others = [each for each in namesakes if each.person != rater.person]
        return Suggestion(others[0], "same name in another set") if others else None

    @cached_property
    def _by_rater(self) -> dict[object, list[Entry]]:
        return _index(((each.slug, rater_key(each.name)), each) for each in self._imported)

    @cached_property
    def _elsewhere(self) -> dict[object, list[Entry]]:
        return _index((rater_key(r.name), r) for r in self._imported if r.slug != self.slug)

    @cached_property
    def _by_username(self) -> dict[object, list[Entry]]:
        return _index((each.name, each) for each in self.accounts)

    @cached_property
    def _by_email(self) -> dict[object, list[Entry]]:
        return _index((each.email, each) for each in self.accounts if each.email)

    @cached_property
    def _by_letters(self) -> dict[object, list[Entry]]:
        return _index((_letters(text), a) for a in self.accounts for text in (a.name, a.email))


def _letters(name: str) -> str:
    """The same for Ana Silva, ana.silva and ana_silva@example.com."""
    return "".join(filter(str.isalnum, rater_key(name).partition("@")[0]))


def _index(pairs: Iterable[tuple[object, Entry]]) -> dict[object, list[Entry]]:
    found = defaultdict(list)
    for key, entry in pairs:
        found[key].append(entry)
    return dict(found)
