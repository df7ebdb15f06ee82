"""Starting runs, dealing their cases and closing them."""

from typing import Any

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from moderation.models import Case, CaseSet, Decision, Episode, Post, Run
from players import sql
from players.models import Player
from players.prepared import prepared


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
    cases = playable(player, case_set)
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
        if (run.mode, run.difficulty, len(run.plan)) == wanted and _is_free_and_untouched(run):
            return run

    held = in_open_exams(player.pk)
    if mode == Run.Mode.EXAM:  # A case that is open elsewhere is about to show its answer.
        elsewhere = Episode.objects.filter(run__in=open_runs, status=Episode.Status.OPEN)
        held += elsewhere.values_list("case", flat=True)
        # An exam would take these out of an assignment's attempt, and so out of its mark.
        assigned = player.runs.filter(closed_at=None, attempt__isnull=False)
        held += [pk for plan in assigned.values_list("plan", flat=True) for pk in plan]
    decided = Exists(Decision.objects.filter(player=player, case=OuterRef("pk")))
    ordered = cases.exclude(pk__in=held).order_by(decided, "?")
    plan = list(ordered.values_list("pk", flat=True)[:length])
    if not plan:
        raise NoCasesError("These cases are all in an exam or a run that you have open. End it.")
    return player.runs.create(case_set=case_set, mode=mode, difficulty=difficulty, plan=plan)


@transaction.atomic
def next_episode(*, run: Run) -> Episode | None:
    """The run's open episode, else a new one on its next case, else None: the run is closed."""
    lock(run.player_id)
    ((run.plan, run.closed_at),) = _as_it_stands(run.pk)
    if close_if_out_of_time(run=run) or run.closed_at:
        return None
    position = 0
    if last := _last_episode.first(run.pk):
        if last.is_open:
            last.run = run
            return last
        position = (last.position or 0) + 1
    _replan(run, position)
    if position == len(run.plan):
        close_run(run=run)
        return None
    (case,) = _to_deal(run.plan[position])
    episode = new_episode(run=run, case=case, position=position, case_set=case.case_set)
    with sql.new_cursor() as cursor:
        sql.insert(cursor, [episode])
    return episode


def _replan(run: Run, position: int) -> None:
    """Since the run was planned, a case may have been retired, left out or put in an exam."""
    held = in_open_exams(run.player_id) if run.mode == Run.Mode.PRACTICE else []
    limits = {"secret_too": run.withheld, "left_out": _left_out(run.player)}
    dealable = set(_dealable(run.case_set_id, run.plan[position:], **limits)).difference(held)
    plan = run.plan[:position] + [pk for pk in run.plan[position:] if pk in dealable]
    if plan != run.plan:
        run.plan = plan
        run.save(update_fields=["plan"])


@prepared
def _as_it_stands(run: int) -> QuerySet[Any]:
    return Run.objects.filter(pk=run).values_list("plan", "closed_at")


@prepared
def _last_episode(run: int) -> QuerySet[Episode]:
    return Episode.objects.filter(run=run).order_by("-position")[:1]


@prepared
def _dealable(case_set: int, cases: list[int], **limits: Any) -> QuerySet[Any]:
    return (
        _playable(case_set, **limits).filter(pk__in=cases).order_by().values_list("pk", flat=True)
    )


@prepared
def _to_deal(case: int) -> QuerySet[Case]:
    related = ("revision", "case_set__policy__current", "case_set__rubric")
    return Case.objects.select_related(*related).filter(pk=case)


def new_episode(
    *, run: Run, case: Case, position: int | None = None, case_set: CaseSet | None = None
) -> Episode:
    """An unsaved episode on the case, policy and rubric as they stand in `case_set`, or now."""
    case_set = case_set or CaseSet.objects.select_related("policy__current", "rubric").get(
        pk=run.case_set_id
    )
    assert case.revision, "A live case has a revision."
    assert case_set.policy.current, "A set's policy has been published."
    return Episode(
        run=run,
        position=position,
        case=case,
        revision=case.revision,
        policy_version=case_set.policy.current,
        rubric=case_set.grading(),
    )


def leave(*, episode: Episode, status: Episode.Status) -> None:
    """End an open episode without a score or a sight of its key."""
    still_open = Episode.objects.filter(pk=episode.pk, status=Episode.Status.OPEN)
    if still_open.update(status=status, ended_at=timezone.now()):
        episode.status = status


def skip(*, episode: Episode) -> None:
    leave(episode=episode, status=Episode.Status.SKIPPED)


@transaction.atomic
def close_run(*, run: Run) -> None:
    lock(run.player_id)
    now = timezone.now()
    # An assignment's mark is out of the plan, so that must hold only what could have been dealt.
    if attempt := Run.objects.filter(pk=run.pk, closed_at=None, attempt__isnull=False).first():
        last = _last_episode.first(run.pk)
        _replan(attempt, (last.position or 0) + 1 if last else 0)
        run.plan = attempt.plan
    run.episodes.filter(status=Episode.Status.OPEN).update(
        status=Episode.Status.ABANDONED, ended_at=now
    )
    Run.objects.filter(pk=run.pk, closed_at=None).update(closed_at=now)
    run.closed_at = run.closed_at or now


def close_if_out_of_time(*, run: Run) -> bool:
    if out_of_time := run.seconds_left == 0 and not run.closed_at:
        close_run(run=run)
    return out_of_time


def lock(*player_ids: int) -> None:
    """Make these players' other writes wait until the transaction ends."""
    if player_ids and connection.features.has_select_for_update:  # SQLite has one writer anyway.
        _locked(list(player_ids))


@prepared
def _locked(player_ids: list[int]) -> QuerySet[Any]:
    players = Player.objects.filter(pk__in=player_ids).order_by("pk")
    return players.select_for_update(no_key=True).values_list("pk")


def playable(player: Player, case_set: CaseSet, *, secret_too: bool = False) -> QuerySet[Case]:
    """`secret_too` is for a run whose feedback is withheld, which may hold an exam's cases."""
    return _playable(case_set.pk, secret_too=secret_too, left_out=_left_out(player))


def _left_out(player: Player) -> tuple[str, ...]:
    return tuple(player.user.left_out) if player.user else ()


def _playable(case_set: int, *, secret_too: bool, left_out: tuple[str, ...]) -> QuerySet[Case]:
    cases = Case.objects.live() if secret_too else Case.objects.for_practice()
    if left_out:
        posts = Post.objects.filter(case=OuterRef("pk"), sensitive__in=left_out)
        cases = cases.exclude(Exists(posts))
    return cases.filter(case_set=case_set)


def in_open_exams(player_id: int) -> list[int]:
    """Feedback on one of these cases would be feedback on the exam that holds it."""
    return [pk for plan in _plans_of_open_exams(player_id) for pk in plan]


@prepared
def _plans_of_open_exams(player: int) -> QuerySet[Any]:
    exams = Run.objects.filter(player=player, mode=Run.Mode.EXAM, closed_at=None)
    return exams.values_list("plan", flat=True)


def _is_free_and_untouched(run: Run) -> bool:
    free = Run.objects.filter(pk=run.pk, withheld=False, attempt=None, drill=None)
    played = run.episodes.exclude(status=Episode.Status.OPEN, step_count=0)
    return free.exists() and not played.exists()
