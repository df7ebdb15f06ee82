"""Starting runs, dealing their cases and closing them."""

from functools import lru_cache
from typing import Any

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from moderation import disclosures, loading, secrecy
from moderation.models import Case, CaseSet, Decision, Episode, Post, Run, Seal
from moderation.models.exams import with_copies
from moot.lib import memo
from players.models import Player

_CANDIDATES = 1000  # Checking every case of a large set for a seen key would take seconds.
# Plain SQL, since every step takes it. See benchmarks/desk.py.
_LOCK = "SELECT id FROM players_player WHERE id = ANY(%s) ORDER BY id FOR NO KEY UPDATE"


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
    """Plan a run in random order, from posts that are new to the player if it can."""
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
        if (run.mode, run.difficulty, len(run.plan)) == wanted and _is_own_and_untouched(run):
            return run

    cases = cases.exclude(pk__in=secrecy.sealed_cases(player.user) if player.user else ())
    if mode == Run.Mode.EXAM:
        cases = cases.exclude(pk__in=with_copies(in_use(player)))
    decided = Exists(Decision.objects.filter(player=player, case=OuterRef("pk")))
    candidates = cases.order_by(decided, "?").values("pk")[:_CANDIDATES]
    seen = disclosures.seen_by([player.user_id or 0])
    ordered = Case.objects.filter(pk__in=candidates).order_by(decided, seen, "?")
    if not (plan := list(ordered.values_list("pk", flat=True)[:length])):
        raise NoCasesError("These cases are all in an exam or a run that you have open. End it.")
    return create_run(player=player, case_set=case_set, mode=mode, difficulty=difficulty, plan=plan)


def create_run(*, player: Player, case_set: CaseSet, plan: list[int], **fields: Any) -> Run:
    """A run that someone starts for themselves. An exam seals its posts until it is closed."""
    run = player.runs.create(case_set=case_set, plan=plan, **fields)
    if run.mode == Run.Mode.EXAM and player.user:
        kind = Seal.Kind.SELF_STARTED
        secrecy.seal(kind=kind, run=run, case_set=case_set, cases=plan, sitters=[player.user])
    return run


def in_use(player: Player) -> list[int]:
    """Cases that a new exam must not seal, since another open run or an assignment needs them."""
    open_runs = player.runs.filter(closed_at=None)
    being_played = Episode.objects.filter(run__in=open_runs, status=Episode.Status.OPEN)
    assigned = open_runs.filter(purpose=Run.Purpose.ASSIGNMENT).values_list("plan", "reserve")
    return [
        *being_played.values_list("case", flat=True),
        *(pk for plan, reserve in assigned for pk in plan + reserve),
    ]


@transaction.atomic
def next_episode(*, run: Run) -> Episode | None:
    """The run's open episode, else a new one on its next case, else None: the run is closed."""
    lock(run.player_id)
    stored = loading.stored_run(run.pk)
    run.plan, run.reserve, run.closed_at = stored.plan, stored.reserve, stored.closed_at
    if close_if_out_of_time(run=run) or run.closed_at:
        return None
    if (last := loading.last_episode(run)) and last.is_open:
        last.run = run
        return last
    position = _position_after(last)
    _replan(run, position)
    if position == len(run.plan):
        close_run(run=run)
        return None
    case = loading.case_to_deal(run.plan[position])
    episode = new_episode(run=run, case=case, position=position, case_set=case.case_set)
    episode.save(force_insert=True)
    return episode


def _replan(run: Run, position: int) -> None:
    """Since the run was planned, a case may have been retired, left out or sealed. One from the
    reserve then takes its place."""
    ahead = run.plan[position:]
    # An exam must still deal the cases that are sealed for it.
    person = run.player.user_id if run.mode == Run.Mode.PRACTICE else None
    with memo.scope():  # A new one, since a seal may have been made before the lock was taken.
        dealable = _playable_among(run, ahead + run.reserve) - secrecy.sealed_case_ids(person)
    if not dealable.issuperset(ahead):
        left = [pk for pk in ahead + run.reserve if pk in dealable]
        run.plan, run.reserve = run.plan[:position] + left[: len(ahead)], left[len(ahead) :]
        run.save(update_fields=["plan", "reserve"])


def _position_after(last: Episode | None) -> int:
    return (last.position or 0) + 1 if last else 0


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
        rubric=case_set.game.grading(case_set),
    )


def leave(*, episode: Episode, status: Episode.Status) -> bool:
    """End an open episode without a score or a sight of its key. False if it had already ended."""
    still_open = Episode.objects.filter(pk=episode.pk, status=Episode.Status.OPEN)
    if was_open := still_open.update(status=status, ended_at=timezone.now()):
        episode.status = status
    return bool(was_open)


@transaction.atomic
def skip(*, episode: Episode) -> None:
    """Where the skip is excused, a case from the run's reserve takes its place."""
    run = episode.run
    lock(run.player_id)
    if leave(episode=episode, status=Episode.Status.SKIPPED):
        run.refresh_from_db(fields=["plan", "reserve"])
        if run.reserve and excused_by_a_skip(episode.revision.posts, episode.step_count):
            run.plan.append(run.reserve.pop(0))
            run.save(update_fields=["plan", "reserve"])


def excused_by_a_skip(posts: list[dict[str, Any]], steps: int) -> int:
    """How many posts it leaves unanswered without a penalty: all, if it is at a sensitive one."""
    answered = steps if len(posts) > 1 else 0  # On a single post, the steps were searches.
    return len(posts) - answered if posts[answered]["sensitive"] else 0


@transaction.atomic
def close_run(*, run: Run) -> None:
    lock(run.player_id)
    now = timezone.now()
    # An assignment is marked out of its plan, so drop the cases that could not have been dealt.
    still_open = Run.objects.filter(pk=run.pk, closed_at=None)
    if run.purpose == Run.Purpose.ASSIGNMENT and (stored := still_open.first()):
        _replan(stored, _position_after(loading.last_episode(run)))
        run.plan = stored.plan
    run.episodes.filter(status=Episode.Status.OPEN).update(
        status=Episode.Status.ABANDONED, ended_at=now
    )
    still_open.update(closed_at=now)
    if run.mode == Run.Mode.EXAM:
        Seal.objects.filter(run=run).delete()
    run.closed_at = run.closed_at or now


def close_if_out_of_time(*, run: Run) -> bool:
    if out_of_time := run.seconds_left == 0 and not run.closed_at:
        close_run(run=run)
    return out_of_time


def lock(*player_ids: int) -> None:
    """Make these players' other writes wait until the transaction ends."""
    if player_ids and connection.features.has_select_for_update:
        with connection.cursor() as cursor:
            cursor.execute(_LOCK, [list(player_ids)])


def playable(player: Player, case_set: CaseSet, *, secret_too: bool = False) -> QuerySet[Case]:
    """`secret_too` is for a run whose feedback is withheld, which may hold an exam's cases."""
    return _playable_query(case_set.pk, secret_too, _left_out(player))


def _playable_among(run: Run, cases: list[int]) -> set[int]:
    if not cases:
        return set()
    statement, values = _playable_sql(run.case_set_id, run.withheld, _left_out(run.player))
    marks = ", ".join(["%s"] * len(cases))
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT id FROM ({statement}) c WHERE id IN ({marks})", [*values, *cases])
        return {pk for (pk,) in cursor.fetchall()}


def _left_out(player: Player) -> tuple[str, ...]:
    return tuple(player.user.left_out) if player.user else ()


@lru_cache(maxsize=256)
def _playable_sql(case_set: int, secret_too: bool, left_out: tuple[str, ...]) -> tuple[str, Any]:
    """Each case that is dealt needs it, and compiling it takes longer than running it."""
    cases = _playable_query(case_set, secret_too, left_out)
    return cases.order_by().values("id").query.sql_with_params()


def _playable_query(case_set: int, secret_too: bool, left_out: tuple[str, ...]) -> QuerySet[Case]:
    cases = Case.objects.live() if secret_too else Case.objects.for_practice()
    if left_out:
        posts = Post.objects.filter(case=OuterRef("pk"), sensitive__in=left_out)
        cases = cases.exclude(Exists(posts))
    return cases.filter(case_set=case_set)


def _is_own_and_untouched(run: Run) -> bool:
    played = run.episodes.exclude(status=Episode.Status.OPEN, step_count=0)
    return not (run.withheld or run.purpose or played.exists())
