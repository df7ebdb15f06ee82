"""Starting runs, dealing their cases and closing them."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from moderation.models import Case, CaseSet, Decision, Episode, Post, Run
from players.models import Player


class NoCasesError(Exception):
    pass


@transaction.atomic
def start_run(
    *,
    player: Player,
    case_set: CaseSet,
    mode: str = Run.Mode.PRACTICE,
    difficulty: str = "",
    length: int = 10,
) -> Run:
    """Plan a run in random order, from the cases that the player has not decided if it can."""
    lock(player.pk)
    open_runs = list(player.runs.filter(case_set=case_set, closed_at=None).order_by("-pk"))
    cases = _playable(player, case_set)
    if difficulty:
        cases = cases.filter(difficulty=difficulty)
    available = cases.count()
    if not available:
        raise NoCasesError(
            f"{case_set} has no {difficulty + ' ' if difficulty else ''}case that you can play. "
            "Try another difficulty, or leave out fewer categories in your settings."
        )
    wanted = (mode, difficulty, min(length, available))
    for run in open_runs[:1]:  # A double click, or Back and Start again.
        if (run.mode, run.difficulty, len(run.plan)) == wanted and _untouched(run):
            return run

    # Feedback on a case would be feedback on the exam that holds it.
    held = [pk for run in open_runs if run.mode == Run.Mode.EXAM for pk in run.plan]
    decided = Exists(Decision.objects.filter(player=player, case=OuterRef("pk")))
    ordered = cases.exclude(pk__in=held).order_by(decided, "?")
    plan = list(ordered.values_list("pk", flat=True)[:length])
    if not plan:
        raise NoCasesError("These cases are all in an exam that you have open. End it first.")
    return player.runs.create(case_set=case_set, mode=mode, difficulty=difficulty, plan=plan)


@transaction.atomic
def next_episode(*, run: Run) -> Episode | None:
    """The run's open episode, else a new one on its next case, else None: the run is closed."""
    lock(run.player_id)
    run.refresh_from_db(fields=["plan", "closed_at"])
    if run.closed_at:
        return None
    last = run.episodes.order_by("-position").first()
    if last and last.is_open:
        return last
    position = last.position + 1 if last else 0
    # Since the run was planned, cases may have been retired or the player may have opted out.
    cases = _playable(run.player, run.case_set).in_bulk(run.plan[position:])
    plan = run.plan[:position] + [pk for pk in run.plan[position:] if pk in cases]
    if plan != run.plan:
        run.plan = plan
        run.save(update_fields=["plan"])
    if position == len(plan):
        close_run(run=run)
        return None
    case = cases[plan[position]]
    case_set = CaseSet.objects.select_related("policy", "rubric").get(pk=run.case_set_id)
    assert case.revision_id, "A live case has a revision."
    assert case_set.policy.current_id, "A set's policy has been published."
    return run.episodes.create(
        position=position,
        case=case,
        revision_id=case.revision_id,
        policy_version_id=case_set.policy.current_id,
        rubric=case_set.rubric.numbers(),
    )


def skip(*, episode: Episode) -> None:
    """Leave a case without a decision, a score or a sight of its key."""
    still_open = Episode.objects.filter(pk=episode.pk, status=Episode.Status.OPEN)
    still_open.update(status=Episode.Status.SKIPPED, ended_at=timezone.now())


@transaction.atomic
def close_run(*, run: Run) -> None:
    lock(run.player_id)
    now = timezone.now()
    run.episodes.filter(status=Episode.Status.OPEN).update(
        status=Episode.Status.ABANDONED, ended_at=now
    )
    Run.objects.filter(pk=run.pk, closed_at=None).update(closed_at=now)
    run.closed_at = run.closed_at or now


def lock(player_id: int) -> None:
    """Make this player's other writes wait until the transaction ends."""
    Player.objects.select_for_update(no_key=True).only("pk").get(pk=player_id)


def _playable(player: Player, case_set: CaseSet) -> QuerySet[Case]:
    cases = Case.objects.live().filter(case_set=case_set)
    if player.user and (categories := player.user.left_out):
        left_out = Post.objects.filter(case=OuterRef("pk"), sensitive__in=categories)
        return cases.exclude(Exists(left_out))
    return cases


def _untouched(run: Run) -> bool:
    return not run.episodes.exclude(status=Episode.Status.OPEN, step_count=0).exists()
