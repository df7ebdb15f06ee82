"""Mail about rulings. It holds no post and no reason, only where to read them."""

from datetime import timedelta

from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from players.links import person, players_of
from players.mail import outbox
from players.models import User
from training.audits.decisions import real_decisions
from training.models import Dispute, Ruling

_QUIET_FOR = timedelta(hours=12)


def tell_disputers(disputes: QuerySet[Dispute], by: User) -> None:
    """Someone who has yet to read an answer from the same sitting is not told again."""
    since = timezone.now() - _QUIET_FOR
    unread = Dispute.objects.filter(ruling__made_at__gt=since, outcome_seen=False)
    told = unread.values_list(person("decision__player"))
    people = User.objects.filter(player__in=disputes.values_list(person("decision__player")))
    outbox.send(
        to=people.exclude(player__in=told),
        subject="Your dispute has an outcome",
        text="A lead has ruled on an answer that you disputed.",
        path=reverse("disputes"),
        by=by,
    )


def tell_overturned(ruling: Ruling) -> None:
    """A lead rules on many cases at a sitting, and each moderator is told only of the first."""
    case, case_set = ruling.case, ruling.case.case_set
    if not outbox.is_on() or ruling.position or not ruling.corrected or not case.draws.exists():
        return
    game, decisions = case_set.game, real_decisions(case_set).filter(position=0)

    def overturns(each: Ruling, verdict: str) -> bool:
        keys = game.expected_in(each.after.answer_key)
        return not game.is_right(case_set, verdict, keys[0].verdict)

    made = decisions.filter(case=case).values_list(person(), "action")
    wrong = [who for who, verdict in made if overturns(ruling, verdict)]
    recent = Ruling.objects.filter(made_at__gt=ruling.made_at - _QUIET_FOR, position=0)
    recent = recent.filter(case__in=case_set.audits.values("draws__case")).exclude(pk=ruling.pk)
    for user in User.objects.filter(player__in=wrong):
        theirs = decisions.filter(case__in=recent.values("case"), player__in=players_of(user))
        verdicts = dict(theirs.values_list("case", "action"))
        earlier = recent.filter(case__in=verdicts).select_related("after")
        if not any(each.corrected and overturns(each, verdicts[each.case_id]) for each in earlier):
            outbox.send(  # Its words stay true if the ruling was a slip, and is put right.
                to=[user],
                subject="An audit has outcomes for you",
                text=f"A lead has ruled on at least one of your decisions in {case_set}. "
                "You can read the outcome, and dispute it.",
                path=reverse("audit-outcomes"),
                by=ruling.made_by,
            )
