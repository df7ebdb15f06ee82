"""Answers what `precedents.cases.Cases` asks about sets and cases."""

from collections.abc import Collection, Iterable

from django.db.models import Q, QuerySet

from moderation import disclosures, secrecy
from moderation.models import CaseSet, Post, Seal
from moderation.threads import wordings
from players.models import User
from precedents.models import Clause, Policy, Precedent
from precedents.sameness import wording


class StoredCases:
    def labels_under(self, policies: QuerySet[Policy]) -> list[str]:
        sets = CaseSet.objects.filter(policy__in=policies).order_by("pk")
        return [label for labels in sets.values_list("labels", flat=True) for label in labels]

    def decisions_under(self, policies: QuerySet[Policy], *, together: bool = False) -> list[str]:
        found: list[str] = []
        for each in CaseSet.objects.filter(policy__in=policies).order_by("pk"):
            if join := each.game.join:
                found += each.labels if together else [*each.labels, join([])]
            elif not together:
                found += each.labels
        return list(dict.fromkeys(found))

    def joined(self, policy: Policy, decisions: list[str]) -> str:
        for each in policy.sets.all():
            read, join = each.game.taxonomy(each).read, each.game.join
            if join and all(read(decision) == decision for decision in decisions):
                return join(decisions)
        return ""

    def deciding(self, policy: Policy, decision: str) -> Q:
        found = Q(decision=decision)
        for game in {each.game for each in policy.sets.all()}:
            found |= game.having("decision", decision)
        return found

    def citing(self, clause: Clause, *, limit: int) -> list[str]:
        from moderation.curation.consistency import cases_under  # Slow to import.

        return list(cases_under(clause).values_list("key", flat=True)[:limit])

    def harm_to_keys(self, policy: Policy, changed: list[Precedent]) -> dict[str, str]:
        from moderation.curation.consistency import ProposedLibrary  # Slow to import.

        library = ProposedLibrary(policy.pk)
        for each in changed:
            successor = each.superseded_by.key if each.superseded_by else ""
            text = wording(each.content, each.context)
            library.propose(each.key, each.decision, text, each.status, successor)
        return library.harm_to_stored_keys()

    def posts_in_exams(self) -> list[tuple[str, int | None]]:
        posts = Post.objects.filter(case__seals__kind=Seal.Kind.ASSIGNED).order_by()
        rows = posts.values_list("text", "metadata", "case__own_precedent")
        return [(each, own) for text, metadata, own in rows for each in wordings(text, metadata)]

    def hidden_from(self, user: User, policy_id: int | None = None) -> Collection[int]:
        return secrecy.hidden_precedents(user.pk, policy_id)

    def record_shown(self, user: User, precedents: Iterable[Precedent]) -> None:
        disclosures.record_precedents(user.pk, [vars(each) for each in precedents])
