"""Hugging Face `datasets` takes each column's type from the start of a file, and fails where a
column is empty there and filled later, as when a model's decisions follow imported ratings. So a
large export leads with an example of each."""

from django.db.models import Min, Q, QuerySet

from moderation.games.registry import all_games
from moderation.models import Case, CaseRevision, CaseSet, Decision, Step, VoteCount
from precedents.models import PolicyVersion

_START = 1000  # Rows that are sure to be read before the types are fixed.
_MOST_CASES = _START // 2
_PUBLISHED, _DRAFTS = (PolicyVersion.objects.filter(number__isnull=x) for x in (False, True))
_FILLED = [
    *(Q(**{f"{name}__isnull": False}) for name in ("confidence", "seconds", "correct", "score")),
    *(~Q(**{name: ""}) for name in ("action", "reason", "clause", "expected_clause", "error")),
    *(Q(details__has_key=name) for name in ("raw", "metadata")),
    Q(seconds__isnull=False, score__isnull=False),
    ~Q(case__verdict=""),
    ~Q(group=""),
    Q(model_score__isnull=False),
    Q(details__categories__0__isnull=False),
    *(Q(episode__policy_version__in=versions) for versions in (_PUBLISHED, _DRAFTS)),
]


def leading(decisions: QuerySet[Decision]) -> list[int]:
    """The ids to move to the front. None, if the start already shows every type."""
    ids = decisions.order_by("pk").values_list("pk", flat=True)
    if not (past_the_start := next(iter(ids[_START : _START + 1]), None)):
        return []
    searches = Step.objects.filter(episode__in=decisions.values("episode")).exclude(precedents=[])
    # A task's details are given together, so the first stands for them all.
    details = [game.detail_fields[0] for game in all_games() if game.detail_fields]
    wanted = _FILLED + [Q(details__has_key=n) & ~Q(**{f"details__{n}": ""}) for n in details]
    sets = CaseSet.objects.in_bulk()
    wanted += [Q(case=pk) for pk in _typical_cases(decisions, sets)]
    wanted += [Q(episode=pk) for pk in searches.order_by().values_list("episode", flat=True)[:1]]
    voted = VoteCount.objects.filter(case__in=decisions.values("case"))
    wanted += [Q(case=pk) for pk in voted.values_list("case", flat=True)[:1]]
    played = CaseRevision.objects.filter(pk__in=decisions.values("episode__revision"))
    replies = played.filter(posts__0__metadata__thread__0__isnull=False).order_by("pk")
    wanted += [Q(episode__revision=pk) for pk in replies.values_list("pk", flat=True)[:1]]
    firsts = decisions.aggregate(
        **{f"first_{n}": Min("pk", filter=q) for n, q in enumerate(wanted)}
    )
    found = [*firsts.values(), *_typical_answers(decisions, sets)]
    return sorted({pk for pk in found if pk and pk >= past_the_start})


def _typical_cases(decisions: QuerySet[Decision], sets: dict[int, CaseSet]) -> list[int]:
    """One of each set, one with each imported column, and one with each shape of key."""
    cases = Case.objects.filter(pk__in=decisions.values("case")).order_by("pk")
    found: dict[object, int] = {}
    rows = cases.values_list("pk", "case_set", "verdict", "metadata")
    for pk, case_set, key, metadata in rows.iterator():
        for trait in (case_set, _shape(sets[case_set], key), *metadata):
            found.setdefault(trait, pk)
    return sorted(set(found.values()))[:_MOST_CASES]


def _typical_answers(decisions: QuerySet[Decision], sets: dict[int, CaseSet]) -> list[int]:
    """The first decision with each shape of answer."""
    firsts = decisions.values_list("case__case_set", "action").annotate(first=Min("pk"))
    found = {
        _shape(sets[case_set], action): pk for case_set, action, pk in firsts.order_by("-first")
    }
    return list(found.values())


def _shape(case_set: CaseSet, verdict: str) -> tuple[bool, bool]:
    """Whether it fills its column of labels, and its column of unknown ones."""
    return bool(case_set.game.parts_of(verdict)), bool(case_set.game.unknown_in(verdict))
