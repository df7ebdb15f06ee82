"""How far an audit has come. templates/training/audits/auditing.html shows it."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from players.models import User
from training.audits.auditing.dealing import Work
from training.audits.auditing.forms import AuditorsForm
from training.audits.auditing.queue import waiting_in
from training.audits.auditing.services import blind_to
from training.audits.findings import State
from training.models import Audit, Ruling
from training.raters.directory import Directory


class Auditor(NamedTuple):
    user: User
    answered: int
    may_take: list[int]


class Overview:
    def __init__(self, audit: Audit, user: User) -> None:
        self.audit, self._user, self._work = audit, user, Work(audit)
        self._found = self._work.found
        self.cases = len(self._found)
        self.counts = Counter(each.state for each in self._found.values())
        self.unaudited, self.agreed = self.counts[State.UNAUDITED], self.counts[State.AGREED]
        self.keyed = self.counts[State.KEYED]

    @property
    def audited(self) -> int:
        return self.cases - self.unaudited

    @cached_property
    def waiting(self) -> int:
        return len(waiting_in(self.audit, self._found))

    @cached_property
    def auditors(self) -> list[Auditor]:
        answered = Counter(a.person for each in self._found.values() for a in each.answers)
        people = self.audit.auditors.filter(is_active=True).select_related("player")
        return [
            Auditor(each, answered[each.player.pk], blind_to(each, self._work.may_take(each)))
            for each in people.order_by("username")
        ]

    @property
    def left_for_me(self) -> int:
        return sum(len(each.may_take) for each in self.auditors if each.user == self._user)

    @cached_property
    def unlinked(self) -> list[str]:
        """Auditors who seem to be raters too. Until linked, they can be dealt their own cases."""
        directory = Directory(self.audit.case_set)
        suggested = (directory.suggestion(each) for each in directory.raters if not each.declined)
        people = {each.to.pk for each in suggested if each}
        return [a.user.username for a in self.auditors if a.may_take and a.user.player.pk in people]

    @cached_property
    def stranded(self) -> int:
        """Cases that will stay unaudited with these auditors."""
        if self.audit.closed_at:
            return 0
        takers = Counter(case for each in self.auditors for case in each.may_take)
        unaudited = (pair for pair in self._found.items() if pair[1].state == State.UNAUDITED)
        return sum(takers[case] < finding.lacking for case, finding in unaudited)

    @cached_property
    def rulings(self) -> list[tuple[Ruling, bool]]:
        """Each case's latest, newest first, and whether its maker ruled on their own decision."""
        made = Ruling.objects.filter(case__draws__audit=self.audit, position=0).order_by("pk")
        latest = {each.case_id: each for each in made.select_related("case", "made_by__player")}
        return [
            (each, self._found[each.case_id].was_decided_by(each.made_by))
            for each in sorted(latest.values(), key=lambda r: -r.pk)
        ]

    @property
    def listed_rulings(self) -> list[tuple[Ruling, bool]]:
        """The newest, where a slip would be, and all that someone else ought to look at."""
        return [pair for at, pair in enumerate(self.rulings) if at < 25 or pair[1]]

    @property
    def own_rulings(self) -> int:
        return sum(is_own for _, is_own in self.rulings)

    def form(self) -> AuditorsForm:
        return AuditorsForm(initial={"people": [each.user for each in self.auditors]})
