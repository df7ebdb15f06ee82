"""A set's cases with their keys, for its page and for REST."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django import forms
from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Length
from django.shortcuts import get_object_or_404
from pydantic import BaseModel, Field

from moderation import disclosures, secrecy, splits
from moderation.models import Case, CaseRevision, CaseSet, Decision, Post, Run
from moderation.rules.messages import ThreadMessage
from moderation.threads import thread_of
from moot.sets.facts import set_for
from players.models import Player, User
from players.permissions import may_see_any_run, may_see_cases
from precedents.fields import LimitedText
from training.keys import answer_of

NO_KEY = "(no key)"
_MOST_REVISIONS = 20


class KeyOut(BaseModel):
    verdict: str
    name: str = Field(description="The verdict as pages show it.")
    labels: list[str] = Field(description="Those that it says apply.")
    unknown: list[str] = Field(description="Those on which it is silent, and grades nobody.")
    clause: str = Field(description="Its title, or empty.")
    explanation: str
    labelled_by: str


class PostOut(BaseModel):
    text: str
    thread: list[ThreadMessage] = Field(description="The messages before it, oldest first.")
    sensitive: str
    key: KeyOut | None


class CaseOut(BaseModel):
    id: int
    case_id: str = Field(description="The id in the team's file, and in exports.")
    split: str
    difficulty: str
    retired: bool
    for_exams: bool
    posts: list[PostOut] = Field(description="Only a queue has several.")


class RevisionOut(BaseModel):
    number: int
    made_by: str | None
    made_at: datetime
    posts: list[PostOut]


class Tally(BaseModel):
    position: int
    kind: str = Field(description="human or agent.")
    action: str = Field(description="Empty for an invalid answer or a blocked post.")
    answers: int


class CaseFilter(forms.Form):
    q = LimitedText(
        "search",
        label="Search",
        required=False,
        widget=forms.SearchInput({"placeholder": "Words in the post, or an id"}),
    )
    key = forms.ChoiceField(required=False)
    split = forms.ChoiceField(choices=[("", "Both"), *splits.Split.choices], required=False)

    def __init__(self, data: Any, case_set: CaseSet) -> None:
        super().__init__(data)
        self._case_set, game = case_set, case_set.game
        offered = dict.fromkeys([*game.verdicts(case_set), *game.taxonomy(case_set).allowed])
        verdicts = [(each, game.verdict_name(each)) for each in offered]
        fields: dict[str, Any] = self.fields
        fields["key"].choices = [("", "Any"), *verdicts, (NO_KEY, "No key")]

    def cases(self, user: User) -> QuerySet[Case]:
        """By id, with shorter ones first so that 2 comes before 10."""
        found, data = self._case_set.cases.order_by(Length("key"), "key"), self.cleaned_data
        posts = Post.objects.values("case")  # One scan is quicker than a look-up for each case.
        if words := data["q"]:
            found = found.filter(
                Q(key__iexact=words) | Q(pk__in=posts.filter(text__icontains=words))
            )
        if data["key"] == NO_KEY:
            found = found.filter(revision__answer_key__isnull=True)
        elif data["key"] and self._case_set.game.has_queues:
            found = found.filter(pk__in=posts.filter(answer_key__decision=data["key"]))
        elif data["key"]:
            found = found.filter(self._case_set.game.having("verdict", data["key"]))
        # A set stays open to a curator who is in a calibration round, but its post does not.
        found = found.exclude(pk__in=secrecy.sealed_case_ids(user.pk))
        return splits.only(data["split"], found) if data["split"] else found


def set_with_keys(user: User, slug: str) -> CaseSet:
    case_set = set_for(may_see_cases.require(user), slug)
    secrecy.check_set(user, case_set)
    return case_set


def case_for(user: User, slug: str, pk: int) -> Case:
    case = get_object_or_404(set_with_keys(user, slug).cases.exclude(revision=None), pk=pk)
    secrecy.check_case(user, case.pk)
    secrecy.check_blind(user, case.case_set, case.pk)
    return case


def shown(user: User, case_set: CaseSet, pks: Sequence[int]) -> list[CaseOut]:
    disclosures.record(user, pks)
    found = case_set.cases.select_related("revision").order_by().in_bulk(pks)
    return [
        CaseOut(
            id=case.pk,
            case_id=case.key,
            split=splits.split_of(case.key),
            difficulty=case.difficulty,
            retired=case.retired,
            for_exams=case.for_exams,
            posts=_posts(case, case.revision),
        )
        for pk in pks
        if (case := found.get(pk)) and case.revision
    ]


def history_of(case: Case) -> list[RevisionOut]:
    """The latest first."""
    return [
        RevisionOut(
            number=each.number,
            made_by=each.created_by.username if each.created_by else None,
            made_at=each.created_at,
            posts=_posts(case, each),
        )
        for each in case.revisions.select_related("created_by").order_by("-number")[
            :_MOST_REVISIONS
        ]
    ]


def answers_to(case: Case, user: User) -> QuerySet[Decision]:
    """Those that may be shown. Models' answers are for those who may see their runs."""
    runs = Run.objects.filter(case_set=case.case_set_id)
    found = case.decisions.exclude(episode__run__in=runs.withholding())
    found = found.exclude(episode__run__in=runs.set_aside())
    return found if may_see_any_run(user) else found.filter(player__kind=Player.Kind.HUMAN)


def votes_on(case: Case) -> dict[str, int]:
    return dict(case.votes.order_by("-count", "verdict").values_list("verdict", "count"))


def tally(answers: QuerySet[Decision]) -> list[Tally]:
    groups = answers.values_list("position", "player__kind", "action").annotate(n=Count("pk"))
    return [
        Tally(position=position, kind=kind, action=action, answers=count)
        for position, kind, action, count in groups.order_by(
            "position", "-player__kind", "-n", "action"
        )
    ]


def _posts(case: Case, revision: CaseRevision) -> list[PostOut]:
    revision.case = case  # Which saves a query for each.
    return [
        PostOut.model_validate(
            post | {"thread": thread_of(post), "key": answer_of(revision, position)}
        )
        for position, post in enumerate(revision.posts)
    ]
