"""What a person could do next, in the order in which the home page offers it."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Max, Q
from django.template.defaultfilters import date, pluralize
from django.urls import reverse
from django.utils import timezone

from moderation.models import CaseSet, Run
from players.models import Team, User
from players.permissions import may_lead
from training.assignments.marks import own_standing
from training.audits.auditing.offers import audit_offers
from training.disputes import services as disputes
from training.drills import services as drills
from training.drills.schedule import Memory
from training.models import Assignment, Attempt, Dispute
from training.policy_changes import services as policy_changes
from training.policy_changes.services import Change
from training.progress.history import History
from training.progress.offer import Offer
from training.rooms import services as rooms

_MOST_OF_A_KIND = 5
_RESULTS_ARE_OFFERED_FOR = timedelta(days=14)


def offers(history: History, memories: Sequence[Memory]) -> tuple[Offer | None, list[Offer]]:
    """The offer that the page leads with, and the others."""
    user, changes = history.user, policy_changes.recent_changes()
    waiting = [
        *_under_way(user),
        *_assigned(user),
        *audit_offers(user),
        *_rooms(user),
        *_outcomes(user),
        *_changes_to_drill(history, changes),
        *drill_offers(user, memories),
        *_results(user),
        *(_for_a_lead(changes) if may_lead(user) else []),
    ]
    first = next((each for each in waiting if not each.is_aside), None) or _practice(history)
    return first, [each for each in waiting if each is not first]


def drill_offers(user: User, memories: Sequence[Memory]) -> Iterator[Offer]:
    """Those on what an audit found come first, and then those with a clause that is due."""
    needs = drills.needs(user, memories).items()
    for case_set, clauses in sorted(needs, key=lambda need: min(map(_urgency, need[1]))):
        due = [each for each in clauses if each.is_due]
        if audited := [each for each in due if each.audited]:
            heading, about = "Practise what an audit found", "; ".join(m.title for m in audited[:3])
            detail = "missed in your real decisions, and mixed with others in"
        elif count := len(due):
            heading = f"{count} clause{pluralize(count, ' is,s are')} due for a drill"
            about = "; ".join(each.title for each in due[:3])
            detail = f"{count - 3} more, in" if count > 3 else "mixed with others in"
        else:
            weakest = clauses[0]
            heading, about = "Work on your weakest clause", weakest.title
            detail = f"you missed {weakest.misses} of your last {len(weakest.latest)}, in"
        fields, labeller = {"case_set": case_set.slug}, case_set.labelled_by
        detail = f"{detail} {case_set}"
        yield Offer(heading, about, detail, "Start the drill", reverse("drill"), fields, labeller)


def _urgency(memory: Memory) -> tuple[bool, bool]:
    return not memory.audited, not memory.is_due


def _local(moment: datetime | None, shape: str = "j M") -> str:
    """The filter converts to the reader's time zone only in a template."""
    return date(timezone.localtime(moment), shape)


def _under_way(user: User) -> Iterator[Offer]:
    """Every attempt, and the latest other run unless it was left long ago."""
    offered_elsewhere = Q(mode=Run.Mode.VOTE) | Q(purpose=Run.Purpose.AUDIT)
    own = Run.objects.filter(player=user.player).exclude(offered_elsewhere).order_by("-pk")
    attempts = Attempt.objects.filter(run__player=user.player, run__closed_at=None)
    for attempt in attempts.select_related("assignment", "run")[:_MOST_OF_A_KIND]:
        run, title = attempt.run, attempt.assignment.title
        detail = f"{run.mode}, ends {_local(run.deadline, 'j M, H:i T')}" if run.deadline else ""
        url = run.get_absolute_url()
        yield Offer("Finish your attempt", title, detail, "Continue the attempt", url, {})
    recent = Run.objects.filter(pk__in=own.values("pk")[:5], closed_at=None, attempt=None)
    if last := recent.select_related("case_set", "drill").order_by("-pk").first():
        kind = "drill" if hasattr(last, "drill") else f"{last.difficulty or 'mixed'} · {last.mode}"
        heading, url = "Pick up where you left off", last.get_absolute_url()
        labeller = last.case_set.labelled_by
        yield Offer(heading, last.case_set.name, kind, "Continue the run", url, {}, labeller)


def _assigned(user: User) -> Iterator[Offer]:
    own = Q(attempts__run__player=user.player)
    listed: Any = (
        Assignment.objects.given_to(user)
        .filter(closed_at=None)
        .annotate(
            begun=Count("attempts", filter=own),
            ended=Count("attempts__run__closed_at", filter=own),
            latest=Max("attempts", filter=own),
        )
        .prefetch_related("grants")
        .order_by("due_at", "pk")
    )
    left = {each: max(0, each.attempt_limits()[user.pk] - each.begun) for each in listed}
    idle = [each for each in listed if each.begun == each.ended]
    # Marking takes queries, so only the practice that was tried last is offered again.
    tried = [each for each in idle if each.begun and left[each] and not each.is_exam]
    again = max(tried, key=lambda each: each.latest, default=None)
    for each in idle:
        url, kind = each.get_absolute_url(), "exam" if each.is_exam else "assignment"
        due = f"{'was due' if each.is_overdue else 'due'} {_local(each.due_at, 'j M, H:i')}"
        due += f" ({timezone.get_current_timezone_name()})"  # IST is both Ireland's and India's.
        if not each.begun:
            yield Offer(f"You have an {kind}", each.title, due, f"Open the {kind}", url)
        elif each.is_exam:  # No grade is read, so nothing here can tell how it went.
            more = left[each]
            detail = f"{more} attempt{pluralize(more)} left, {due}" if more else "results to come"
            yield Offer("Your answers are in", each.title, detail, "Open", url, is_aside=True)
        elif each is again and own_standing(each, user).status == "Not passed":
            yield Offer("Try your assignment again", each.title, due, "Open the assignment", url)


def _rooms(user: User) -> Iterator[Offer]:
    for room in rooms.open_rooms_of(user)[:_MOST_OF_A_KIND]:
        url = room.get_absolute_url()
        yield Offer("A calibration room is open", room.title, "", "Join the room", url)


def _outcomes(user: User) -> Iterator[Offer]:
    ruled = disputes.made_by(user).filter(ruling__isnull=False, outcome_seen=False)
    for each in ruled.order_by("pk")[:_MOST_OF_A_KIND]:
        about, detail = each.decision.case.case_set.name, f"made {_local(each.made_at)}"
        url = each.get_absolute_url()
        yield Offer("Your dispute has an outcome", about, detail, "See the outcome", url)


def _changes_to_drill(history: History, changes: Sequence[Change]) -> Iterator[Offer]:
    """Only for someone who has played under the old wording."""
    known = [
        change
        for change in changes
        if history.began.get(change.version.policy_id, timezone.now()) < change.version.published_at
    ]
    for change in policy_changes.to_drill(known, history.user):
        about, detail = str(change.version), "read what changed, then drill it"
        yield Offer("The policy has changed", about, detail, "See what changed", change.url)


def _results(user: User) -> Iterator[Offer]:
    closed = Assignment.objects.filter(
        pk__in=Attempt.objects.filter(run__player=user.player).values("assignment"),
        mode=Run.Mode.EXAM,
        closed_at__gt=timezone.now() - _RESULTS_ARE_OFFERED_FOR,
    )
    for exam in closed.order_by("-closed_at")[:_MOST_OF_A_KIND]:
        detail, url = f"closed {_local(exam.closed_at)}", exam.get_absolute_url()
        yield Offer("Your exam has results", exam.title, detail, "See them", url, is_aside=True)


def _for_a_lead(changes: Sequence[Change]) -> Iterator[Offer]:
    if count := Dispute.objects.filter(ruling=None).count():
        heading = f"{count} dispute{pluralize(count, ' is,s are')} waiting"
        detail = "Uphold or correct the keys"
        yield Offer(heading, "", detail, "Rule on them", reverse("disputes"), is_aside=True)
    for change in policy_changes.to_confirm(changes):
        heading, detail = "A policy change needs confirming", "check its cases and precedents"
        yield Offer(heading, str(change.version), detail, "Review", change.url, is_aside=True)
    if not Team.objects.exists():
        heading, detail = "Training other people?", "A team can be given practice and exams"
        yield Offer(heading, "", detail, "Make a team", reverse("teams"), is_aside=True)


def _practice(history: History) -> Offer | None:
    sets = CaseSet.objects.playable()
    last = next(iter(history.runs.values()), None)
    if not (case_set := min(sets, key=lambda each: each.pk != last, default=None)):
        return None
    easy = not history.runs and case_set.cases.for_practice().filter(difficulty="easy").exists()
    level = "easy" if easy else ""
    return Offer(
        "Ready for another run?" if history.runs else "Practise moderation one case at a time",
        case_set.name,
        f"ten {level or 'mixed'} cases, with feedback after each",
        "Start practising",
        reverse("desk"),
        {"case_set": case_set.slug, "difficulty": level, "mode": Run.Mode.PRACTICE, "length": "10"},
        case_set.labelled_by,
    )
