"""Running a calibration room. Every change locks its row, so changes happen one after another."""

from collections.abc import Iterable

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from moderation import play, runs, secrecy
from moderation.models import Case, Decision, Episode, Run, Seal
from moderation.models.exams import in_assigned_exams
from moderation.rules.messages import Action
from moot.lib import locks
from moot.lib.streams.updates import announce
from players.models import User
from players.permissions import may_lead
from training.disputes.forms import RulingForm
from training.models import Remark, Room, Round, Vote


def visible_to(user: User) -> QuerySet[Room]:
    return Room.objects.all() if may_lead(user) else Room.objects.filter(members=user)


def open_rooms_of(user: User) -> QuerySet[Room]:
    return user.rooms.filter(closed_at=None).order_by("-pk")


def group_of(room_id: int) -> str:
    return f"room-{room_id}"


def eligible_cases() -> QuerySet[Case]:
    single = Case.objects.live().filter(revision__posts__1__isnull=True)
    return single.exclude(pk__in=in_assigned_exams())


def is_sealed_from(user: User, round: Round) -> bool:
    """An exam of theirs on its post hides a round. So does another open round of theirs on that
    post, once this one is finished and would show the key."""
    if may_lead(user):  # A lead must be able to move the room on.
        return False
    seals = secrecy.seals_on(user)
    if round.phase != Round.Phase.FINISHED:
        seals = seals.exclude(kind=Seal.Kind.ROUND)
    return seals.covered().filter(case=round.case_id).exists()


def check_unsealed(user: User, round: Round) -> None:
    if is_sealed_from(user, round):
        raise PermissionDenied(f"{secrecy.IS_SEALED} It reopens when that is over.")


@transaction.atomic
def open_room(*, title: str, lead: User, people: Iterable[User], case: Case) -> Room:
    room = Room.objects.create(title=title, lead=lead)
    room.members.set({lead, *people})
    start_round(room=room, case=case)
    return room


@transaction.atomic
def add_people(*, room: Room, people: Iterable[User]) -> None:
    _check_open(_begin_change(room.pk))
    _admit(room, *people)


@transaction.atomic
def start_round(*, room: Room, case: Case) -> Round:
    _check_open(_begin_change(room.pk))
    if under_way := room.rounds.exclude(phase=Round.Phase.FINISHED).first():
        if under_way.case_id == case.pk:
            return under_way
        raise ValidationError("A round is under way. Finish it first.")
    locks.lock_named("curate")  # As drawing an exam does, so the two cannot take the same post.
    if in_assigned_exams().filter(case=case).exists():
        raise ValidationError(f"{case} is in an open exam. Close the exam first.")
    if not eligible_cases().filter(pk=case.pk).exists():
        raise ValidationError(f"{case} is retired or has several posts. A room takes single posts.")
    assert case.revision
    seal = secrecy.seal(
        kind=Seal.Kind.ROUND, case_set=case.case_set, cases=[case.pk], sitters=room.members.all()
    )
    return room.rounds.create(case=case, revision=case.revision, seal=seal)


@transaction.atomic
def withdraw(*, round: Round) -> None:
    """Take back a case that was picked by mistake, without showing its key."""
    _begin_change_to(round)
    if round.phase != Round.Phase.BLIND or round.votes.exists():
        raise ValidationError("The round has begun, so its case cannot be withdrawn.")
    _unseal(round)
    Round.objects.filter(pk=round.pk).delete()


def vote_episode(round: Round, user: User) -> Episode:
    """The episode and run, both unsaved, that a vote is played in."""
    case_set, plan = round.case.case_set, [round.case_id]
    run = Run(player=user.player, case_set=case_set, mode=Run.Mode.VOTE, withheld=True, plan=plan)
    episode = runs.new_episode(run=run, case=round.case, position=0, case_set=case_set)
    episode.revision = round.revision
    return episode


@transaction.atomic
def vote(*, round: Round, user: User, blind: bool, action: Action) -> Vote:
    """`blind` is the stage that the voter's page showed. A repeat returns the first vote."""
    room = _begin_change_to(round)
    check_unsealed(user, round)
    if earlier := round.votes.filter(user=user, blind=blind).first():
        return earlier
    if round.phase == Round.Phase.FINISHED:
        raise ValidationError("The round finished before your vote arrived.")
    if blind and round.phase != Round.Phase.BLIND:
        raise ValidationError(
            "The votes were revealed before yours arrived. You can send it as a second vote."
        )
    if not blind and round.phase == Round.Phase.BLIND:
        raise ValidationError("Second votes are taken once the blind votes have been revealed.")
    episode = vote_episode(round, user)
    episode.run.save()
    episode.save(force_insert=True)
    decision = Decision.objects.get(episode=play.act(episode=episode, action=action))
    decision.seconds = None  # The episode began with this request, and not when the case was read.
    if not blind:  # Even a latecomer has read the others' answers by now.
        decision.attempt = max(decision.attempt, 2)
    decision.save(update_fields=["seconds", "attempt"])
    _admit(room, user)  # A lead may vote without having been added.
    return round.votes.create(user=user, blind=blind, decision=decision)


@transaction.atomic
def reveal(*, round: Round) -> None:
    _begin_change_to(round)
    if round.phase == Round.Phase.BLIND:
        round.phase = Round.Phase.DISCUSSION
        round.save(update_fields=["phase"])


@transaction.atomic
def remark(*, round: Round, user: User, text: str) -> Remark:
    """The same text sent twice in a row is stored once."""
    room = _begin_change_to(round)
    check_unsealed(user, round)
    if (last := round.remarks.filter(user=user).last()) and last.text == text:
        return last
    _check_open(room)
    if round.phase == Round.Phase.BLIND:
        raise ValidationError("The discussion opens once the blind votes have been revealed.")
    return round.remarks.create(user=user, text=text)


@transaction.atomic
def finish(*, round: Round) -> None:
    _begin_change_to(round)
    if round.phase == Round.Phase.BLIND:
        raise ValidationError("Reveal the votes first.")
    if round.phase == Round.Phase.DISCUSSION:
        _finish(round)


@transaction.atomic
def settle(*, round: Round, form: RulingForm, by: User) -> bool:
    """False, with the cause among the form's errors, if it cannot be done."""
    _begin_change_to(round)
    if round.phase != Round.Phase.FINISHED:
        raise ValidationError("Finish the round first.")
    if round.ruling:
        if form.is_valid() and form.cleaned_data["reason"] == round.ruling.reason:
            return True
        raise ValidationError("This round has already been settled.")
    if not (ruling := form.rule(by=by)):
        return False
    round.ruling = ruling
    round.save(update_fields=["ruling"])
    return True


@transaction.atomic
def close(*, room: Room) -> None:
    """Also finishes the round that is under way."""
    room = _begin_change(room.pk)
    if not room.closed_at:
        for round in room.rounds.exclude(phase=Round.Phase.FINISHED):
            _finish(round)
        room.closed_at = timezone.now()
        room.save(update_fields=["closed_at"])


def _admit(room: Room, *people: User) -> None:
    room.members.add(*people)
    for seal in Seal.objects.filter(pk__in=room.rounds.values("seal")):
        seal.sitters.add(*people)


def _unseal(round: Round) -> None:
    for seal in Seal.objects.filter(pk=round.seal_id or 0):
        secrecy.lift(seal)


def _finish(round: Round) -> None:
    _unseal(round)
    round.phase = Round.Phase.FINISHED
    round.save(update_fields=["phase"])
    Run.objects.filter(pk__in=round.votes.values("decision__episode__run")).update(withheld=False)


def _begin_change(room_id: int) -> Room:
    """Lock the room until the transaction ends. If that commits, its pages fetch it again."""
    room = Room.objects.select_for_update(no_key=True).get(pk=room_id)
    room.latest += 1
    room.save(update_fields=["latest"])
    announce(group_of(room.pk), room.latest)
    return room


def _begin_change_to(round: Round) -> Room:
    """Also brings the round up to date, since it may have moved on during the wait."""
    room = _begin_change(round.room_id)
    try:
        round.refresh_from_db(fields=["phase", "ruling"])
    except Round.DoesNotExist:
        raise ValidationError("That case has been withdrawn.") from None
    return room


def _check_open(room: Room) -> None:
    if room.closed_at:
        raise ValidationError("This room is closed.")
