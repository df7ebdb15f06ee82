"""Which of an audit's cases each auditor may still be given."""

from collections import defaultdict
from functools import cached_property

from moderation.models import Case, Episode, Post, Run
from players.models import User
from training.audits.findings import Finding, findings
from training.models import Audit, Draw


class Work:
    """What is left of an audit, as it stood when this was made."""

    def __init__(self, audit: Audit) -> None:
        self.audit = audit
        # Another audit of the set may have drawn the same case, and its answers count here too.
        self._runs = Run.objects.filter(audit_run__audit__case_set=audit.case_set_id)
        # Read before the answers, so that a case which is decided meanwhile is in one or the other.
        self.open_runs = list(self._runs.filter(closed_at=None))
        self.found = findings(audit.case_set, audit.draws.all())

    def may_take(self, user: User) -> list[int]:
        """Cases that lack an answer which they could give, even if another has them in hand."""
        me, left_out = user.player.pk, set(user.left_out)
        return [
            case
            for case, finding in self._lacking.items()
            if me not in self._passed[case]
            and all(each.person != me for each in finding.real + finding.answers)
            and not left_out & self._sensitive[case]
        ]

    def unclaimed(self, cases: list[int]) -> list[int]:
        """Those that would still lack an answer if every open run were finished."""
        holders = defaultdict(set)
        for run in self.open_runs:
            for case in run.plan:
                if not run.closed_at and run.player_id not in self._passed[case]:
                    holders[case].add(run.player_id)
        return [
            case
            for case in cases
            if len(holders[case] - {each.person for each in self.found[case].answers})
            < self.found[case].lacking
        ]

    @cached_property
    def _lacking(self) -> dict[int, Finding]:
        if self.audit.closed_at:
            return {}
        live = set(Case.objects.live().filter(draws__audit=self.audit).values_list("pk", flat=True))
        return {case: each for case, each in self.found.items() if each.lacking and case in live}

    @cached_property
    def _passed(self) -> defaultdict[int, set[int]]:
        """By case, the players who skipped it, or finished it with or without an answer."""
        ended = [Episode.Status.SKIPPED, Episode.Status.FINISHED]
        drawn = self.audit.draws.values("case")
        # Through the runs of the audits that drew them, since no index of episodes has the case.
        sharing = Draw.objects.filter(case__in=drawn).values("audit")
        runs = self._runs.filter(audit_run__audit__in=sharing)
        episodes = Episode.objects.filter(run__in=runs, status__in=ended)
        passed = defaultdict(set)
        for case, player in episodes.values_list("case", "run__player"):
            passed[case].add(player)
        return passed

    @cached_property
    def _sensitive(self) -> defaultdict[int, set[str]]:
        posts = Post.objects.filter(case__draws__audit=self.audit).exclude(sensitive="")
        categories = defaultdict(set)
        for case, category in posts.values_list("case", "sensitive"):
            categories[case].add(category)
        return categories
