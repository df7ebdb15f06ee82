"""A triage case is one message or a queue of them, and each message holds its own key."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q

from moderation.curation.drafts import CaseDraft, MessageKey
from moderation.curation.faults import check_among
from moderation.curation.starter import valid_form
from moderation.curation.writer import save_case
from moderation.games.parts.curation import Curation
from moderation.games.triage.admin import TriageCaseAdmin
from moderation.games.triage.case_form import MessageForm, TriageCaseForm, change_to
from moderation.games.triage.key import QueueKey, clause_of
from moderation.models import CaseSet, Difficulty, Post
from moderation.models.cases import TriageCase
from moderation.rules import triage
from precedents.fields import check_text
from precedents.models import Clause

_LONGEST_QUEUE = 50


class TriageCuration(Curation):
    model, admin, notes = TriageCase, TriageCaseAdmin, ("source",)

    def check_case(self, case_set: CaseSet, draft: CaseDraft) -> None:
        check_among(draft.verdict, [""], "verdict")
        count, keys = len(draft.posts), _keys_in(draft)
        if draft.difficulty != Difficulty.HARD and count != 1:
            raise ValidationError("An easy or medium case has one message. A queue is hard.")
        if draft.difficulty == Difficulty.HARD and not 2 <= count <= _LONGEST_QUEUE:
            raise ValidationError(f"A hard case is a queue of 2 to {_LONGEST_QUEUE} messages.")
        if keys and len(keys) < count:
            raise ValidationError("Give every message an answer key, or none of them.")
        groups = defaultdict(set)
        for key in keys:
            if draft.difficulty == Difficulty.MEDIUM and not (key.category and key.severity):
                raise ValidationError("The key of a medium case needs a category and a severity.")
            check_among(key.decision, triage.DECISIONS, "decision")
            check_among(key.category, ["", *triage.CATEGORIES], "category")
            check_among(key.severity, ["", *triage.SEVERITIES], "severity")
            check_text(key.explanation, "reason")
            groups[key.group].add(key.decision)
        if mixed := [name for name, decisions in groups.items() if name and len(decisions) > 1]:
            raise ValidationError(
                f"The group “{mixed[0]}” has different decisions, so no right answer is consistent."
            )

    def clauses_of(self, draft: CaseDraft) -> Iterable[str]:
        """A policy need not have a clause for each category."""
        return [draft.clause, *(clause_of(key.category) for key in _keys_in(draft))]

    def citing(self, clause: Clause) -> Q:
        messages = Post.objects.filter(
            case__case_set__policy=clause.policy_id,
            case__case_set__task="triage",
            answer_key__category__in=[c for c in triage.CATEGORIES if clause_of(c) == clause.key],
        )
        return Q(pk__in=messages.values("case"))

    def key_of(self, draft: CaseDraft, pk_of: Callable[[str], Any]) -> QueueKey:
        return QueueKey(_keys_in(draft))

    def add_starter_case(self, case_set: CaseSet, entry: dict[str, Any]) -> None:
        numbered = enumerate(entry.pop("messages"), 1)
        messages = [valid_form(MessageForm, {**each, "position": at}) for at, each in numbered]
        change = change_to(valid_form(TriageCaseForm, entry).instance, messages)
        save_case(case_set=case_set, change=change, by=None)


def _keys_in(draft: CaseDraft) -> list[MessageKey]:
    return [post.answer_key for post in draft.posts if post.answer_key]
