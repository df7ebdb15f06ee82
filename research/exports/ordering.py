"""Hugging Face `datasets` takes each column's type from the start of a file, and fails where a
column is empty there and filled later, as when a model's decisions follow imported ratings. So a
large export leads with an example of each."""

import json
from collections.abc import Iterable

from django.db.models import Exists, Min, OuterRef, Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.db.models.lookups import Exact

from moderation.games.registry import all_games
from moderation.models import Case, CaseRevision, CaseSet, Decision, Step, VoteCount
from precedents.models import PolicyVersion

_START = 1000  # Rows that are sure to be read before the types are fixed.
_MOST_CASES = _START // 2
_PUBLISHED, _DRAFTS = (PolicyVersion.objects.filter(number__isnull=x) for x in (False, True))
_FILLED = [
    *(Q(**{f"{name}__isnull": False}) for name in ("confidence", "seconds", "correct", "score")),
    *(~Q(**{name: ""}) for name in ("action", "reason", "clause", "expected_clause", "error")),
    Q(seconds__isnull=False, score__isnull=False),
    ~Q(case__verdict=""),
    ~Q(group=""),
    Q(model_score__isnull=False),
]
_DETAILS = [
    *(Q(details__has_key=name) for name in ("raw", "metadata")),
    Q(details__categories__0__isnull=False),
]


def leading(decisions: QuerySet[Decision]) -> list[int]:
    """The ids to move to the front. None, if the start already shows every type."""
    ids = decisions.order_by("pk").values_list("pk", flat=True)
    if not (past_the_start := next(iter(ids[_START : _START + 1]), None)):
        return []
    sets = CaseSet.objects.in_bulk()
    typical = _typical_cases(decisions, sets)
    sets = {pk: each for pk, each in sets.items() if pk in typical}
    found = [
        *_first_filled(decisions, sets),
        *_first_on(decisions, sorted(set(typical.values()))[:_MOST_CASES]),
        _first_with_a_thread(decisions, sets),
    ]
    return sorted({pk for pk in found if pk and pk >= past_the_start})


def _first_filled(decisions: QuerySet[Decision], sets: dict[int, CaseSet]) -> list[int | None]:
    """With each column filled, and with each shape of answer."""
    # A task's details are given together, so the first stands for them all.
    names = [game.detail_fields[0] for game in all_games() if game.detail_fields]
    details = _DETAILS + [Q(details__has_key=n) & ~Q(**{f"details__{n}": ""}) for n in names]
    # Most have none, and looking into JSON is slow.
    wanted = _FILLED + [Q(~Exact(Cast("details", TextField()), "{}")) & each for each in details]
    if is_plain := not any(each.multi_label for each in sets.values()):
        wanted.append(Q(action=""))  # An answer's shape is then only whether it is empty.
    if _DRAFTS.exists():
        wanted += [Q(episode__policy_version__in=versions) for versions in (_PUBLISHED, _DRAFTS)]
    searches = Step.objects.filter(episode=OuterRef("episode")).exclude(precedents=[])
    firsts = decisions.aggregate(
        searched=Min(Cast("episode", TextField()), filter=Exists(searches)),
        **{f"first_{n}": Min("pk", filter=each) for n, each in enumerate(wanted)},
    )
    if searched := firsts["searched"]:
        firsts |= decisions.filter(episode=searched).aggregate(searched=Min("pk"))
    if is_plain:
        return list(firsts.values())
    answers = decisions.values_list("case__case_set", "action").annotate(first=Min("pk"))
    by_shape = {_shape(sets[among], action): pk for among, action, pk in answers.order_by("-first")}
    return [*firsts.values(), *by_shape.values()]


def _typical_cases(decisions: QuerySet[Decision], sets: dict[int, CaseSet]) -> dict[object, int]:
    """By a set's id, an imported column's name or a shape of key: the first case that has it."""
    cases = Case.objects.filter(pk__in=decisions.values("case")).order_by()
    kinds = cases.values_list("case_set", "verdict", Cast("metadata", TextField()))
    found: dict[object, int] = {}
    for case_set, key, metadata, pk in kinds.annotate(first=Min("pk")).iterator():
        for trait in (case_set, _shape(sets[case_set], key), *json.loads(metadata)):
            found[trait] = min(pk, found.get(trait, pk))
    return found


def _first_on(decisions: QuerySet[Decision], cases: list[int]) -> Iterable[int]:
    """Each of these cases, and the first that has votes."""
    voted = decisions.filter(case__in=VoteCount.objects.values("case")).aggregate(Min("case"))
    chosen = decisions.filter(case__in=[*cases, *filter(None, voted.values())]).order_by()
    return chosen.values("case").annotate(first=Min("pk")).values_list("first", flat=True)


def _first_with_a_thread(decisions: QuerySet[Decision], sets: dict[int, CaseSet]) -> int | None:
    revisions = CaseRevision.objects.filter(case__case_set__in=sets)
    replies = revisions.filter(posts__0__metadata__thread__0__isnull=False)
    played = decisions.filter(case__in=replies.values("case"), episode__revision__in=replies)
    return played.order_by("episode__revision", "pk").values_list("pk", flat=True).first()


def _shape(case_set: CaseSet, verdict: str) -> tuple[bool, bool]:
    """Whether it fills its column of labels, and its column of unknown ones."""
    return bool(case_set.game.parts_of(verdict)), bool(case_set.game.unknown_in(verdict))
