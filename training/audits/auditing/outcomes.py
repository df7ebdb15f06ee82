"""What a moderator may see of the audits: the settled outcomes of their own real decisions."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import QuerySet

from moderation import secrecy
from moderation.models import CaseSet, Decision
from players.links import players_of
from players.models import User
from training.audits.findings import Finding, findings
from training.models import Draw


@dataclass(frozen=True)
class Outcome:
    decision: Decision
    finding: Finding

    @property
    def is_right(self) -> bool:
        case_set = self.decision.case.case_set
        return case_set.game.is_right(case_set, self.decision.action, self.finding.verdict)

    @property
    def clause(self) -> str:
        policy = self.decision.case.case_set.policy.current
        return policy.title_of(self.finding.clause) if policy else ""

    @property
    def reason(self) -> str:
        """The latest ruling's, or else the key's, or else that of an auditor who answered so."""
        case = self.decision.case
        ruling = case.rulings.filter(position=0, after=case.revision_id).order_by("pk").last()
        key = case.revision and case.case_set.game.key.parse(case.revision.answer_key)
        if given := (ruling and ruling.reason) or (key and key.explanation_of(0)):
            return given
        alike = [a.decision for a in self.finding.answers if a.verdict == self.finding.verdict]
        reasons = Decision.objects.filter(pk__in=alike).exclude(reason="").order_by("pk")
        return reasons.values_list("reason", flat=True).first() or ""


def drawn_decisions(user: User) -> QuerySet[Decision]:
    """Those of the raters that are linked to them, settled or not."""
    if not (raters := list(players_of(user).filter(user=None).values_list("pk", flat=True))):
        return Decision.objects.none()
    own = Decision.objects.filter(case__in=Draw.objects.values("case"), player__in=raters)
    return own.exclude(case__in=secrecy.sealed_cases(user))


def outcomes_of(decisions: QuerySet[Decision]) -> list[Outcome]:
    """For those that are settled, the newest first."""
    by_set: defaultdict[CaseSet, list[Decision]] = defaultdict(list)
    for each in decisions.select_related("case__case_set", "case__revision", "dispute__ruling"):
        by_set[each.case.case_set].append(each)
    settled = []
    for case_set, own in by_set.items():
        found = findings(case_set, Draw.objects.filter(case__in=[each.case_id for each in own]))
        for each in own:
            finding = found[each.case_id]
            if finding.is_settled and any(real.decision == each.pk for real in finding.real):
                settled.append(Outcome(each, finding))
    return sorted(settled, key=lambda o: (o.decision.decided_at, o.decision.pk), reverse=True)
