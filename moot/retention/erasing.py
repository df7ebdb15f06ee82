"""Erasing a person. What they decided stays, under their player's pseudonym."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from axes.models import AccessAttempt, AccessFailureLog, AccessLog
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F, Model, Q, QuerySet

from moderation import runs
from moderation.curation.services import cases_changed
from moderation.importing import jobs, remembering
from moderation.importing.raters import key_id, keyed
from moderation.models import CaseSet, Import, Run
from moot.lib.json_values import strings_in
from moot.lib.locks import lock_named, lock_rows
from moot.retention import lost_roles, traces
from moot.retention.mentions import is_distinctive, names_any
from players import links, sessions
from players.activity.log import record_erasure
from players.models import Invitation, Mail, Player, User
from players.permissions import may_administer
from research.models import Draft, Snapshot, Trial
from simulation.logs import services as share_logs
from training.models import Assignment


def erasable() -> QuerySet[Player]:
    """People with an account, and imported raters who are people."""
    return Player.objects.filter(kind=Player.Kind.HUMAN).exclude(name=F("pseudonym"))


def sets_of(player: Player) -> QuerySet[CaseSet]:
    return CaseSet.objects.filter(pk__in=player.runs.values("case_set"))


def covered(player: Player) -> list[Player]:
    """What erasing it erases: the person's account first, if they have one, then their raters."""
    return list((erasable() & links.players_of(player)).order_by("source", "pk"))


def described(player: Player) -> str:
    if player.user_id:
        return f"the account {player}"
    return f"the rater {player} in the set {', '.join(each.slug for each in sets_of(player))}"


def erase(*players: Player) -> None:
    """With all that is linked to them. The links stay, so that they still count as one person.

    The names go last, in one short transaction, so an erasure that was stopped can be run again.
    Afterwards, each one's `name` is its pseudonym.
    """
    for is_last_try in (False, False, True):
        with transaction.atomic():
            people = _checked(players)
            before = _state(people)
        for records in people:
            traces.clear(records)
            _discard_files(records)
        with transaction.atomic():
            people = _checked(players)
            if _state(people) != before:  # An import or a link may have added traces.
                if not is_last_try:
                    continue
                for records in people:
                    traces.clear(records)
            for each in chain.from_iterable(people):
                _erase_player(each)
            break
    for player in players:
        player.refresh_from_db()


def _checked(players: Iterable[Player]) -> list[list[Player]]:
    """Each person's records, if nothing stands in the way of erasing them all."""
    lock_named("curate")
    current = Player.objects.filter(pk__in=[each.pk for each in players]).order_by("pk")
    people = list({each.person_id: covered(each) for each in current}.values())
    records = list(chain.from_iterable(people))
    _check_an_admin_is_left({each.user_id for each in records})
    for upload in chain.from_iterable(map(_imports_naming, records)):
        if upload.is_active:
            raise ValidationError(f"{upload} is being imported. Try again when that has ended.")
    return people


def _state(people: list[list[Player]]) -> list[Any]:
    """While this stays the same, no rater gains a trace."""
    raters = [each for records in people for each in records if not each.user_id]
    sets = CaseSet.objects.filter(pk__in=Run.objects.filter(player__in=raters).values("case_set"))
    lock_rows(sets)
    stamps = sets.order_by("pk").values_list("pk", "cases_stamp")
    return [raters, *map(traces.names_of, people), *stamps]


def _erase_player(player: Player) -> None:
    if user := player.user:
        agents = list(traces.agents_of(user.pk))
        _erase_account(user, player)
    else:
        agents = []
        cases_changed(*sets_of(player).values_list("pk", flat=True))
        for case_set in sets_of(player):
            remembering.forget(case_set, player.name)
    _discard_files([player])
    theirs = Run.objects.filter(player__in=[player, *agents])
    Snapshot.objects.filter(case_set__in=theirs.values("case_set")).delete()
    for each in [player, *agents]:
        fingerprint, each.name, each.fingerprint = each.fingerprint, each.public_name, None
        each.identity = {k: v for k, v in each.identity.items() if k in {"owner", "imported"}}
        if fingerprint and each.source == Player.Source.IMPORT:
            each.fingerprint = keyed(fingerprint)
            each.identity["key_id"] = key_id()
        each.save()
    _log_of(Player, [player.pk]).update(object_repr=player.name)
    record_erasure(player)


def _check_an_admin_is_left(erased: set[int | None]) -> None:
    holders = User.objects.filter(may_administer.holders()).order_by("pk")
    admins = list(holders.select_for_update(no_key=True))
    if admins and all(each.pk in erased for each in admins):
        who = f"{admins[0]} is the only admin" if len(admins) == 1 else "they are the only admins"
        raise ValidationError(f"{who}. Make someone else an admin first.")


def _erase_account(user: User, player: Player) -> None:
    """Teams, marks, votes and the admin's log all point at a user, so a blank one takes its row."""
    _settle_assignments(user)
    for run in player.runs.filter(closed_at=None):
        runs.close_run(run=run)
    user.tokens.all().delete()
    Trial.objects.filter(created_by=user).delete()
    user.failed_searches.all().delete()
    traces.clear_account(user.pk)  # What they have added since the turns.
    Draft.objects.filter(author=user).delete()
    sessions.end_all(user)
    _erase_invitations(user)
    Mail.objects.filter(Q(user=user) | Q(by=user)).delete()
    for failures in (AccessAttempt, AccessFailureLog, AccessLog):
        failures.objects.filter(username=user.username).delete()
    blank = User(pk=user.pk, username=player.pseudonym, is_active=False)
    blank.set_unusable_password()
    blank.save(force_update=True)
    lost_roles.stop_forbidden_work(blank)
    _log_of(User, [user.pk]).update(object_repr=blank.username)


def _settle_assignments(user: User) -> None:
    """An open assignment keeps their mark if they sat it, and otherwise no longer lists them."""
    for assignment in Assignment.objects.filter(closed_at=None):
        if not assignment.attempts.filter(run__player__user=user).exists():
            assignment.people.remove(user)


def _erase_invitations(user: User) -> None:
    """The log quotes an invitation's note, also after the invitation has been deleted."""
    names = [user.username, user.email] if user.email else [user.username]
    sent = Invitation.objects.filter(email__iexact=user.email).exclude(email="")
    notes = Invitation.objects.values_list("pk", "note")
    theirs = [pk for pk, note in notes if names_any(names, note)]
    theirs += (sent | Invitation.objects.filter(user=user)).values_list("pk", flat=True)
    log = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(Invitation))
    quoted = log.values_list("object_id", "object_repr")
    named = [pk for pk, text in quoted if names_any(names, text)]
    _log_of(Invitation, [*theirs, *named]).update(object_repr="Invitation")
    sent.filter(used_at=None).delete()
    sent.update(email="")
    Invitation.objects.filter(user=user).delete()
    Invitation.objects.filter(pk__in=theirs).update(note="")


def _discard_files(records: list[Player]) -> None:
    for each in records:
        if each.user:
            share_logs.delete_all_of(owner=each.user)
        for upload in _imports_naming(each):
            transaction.on_commit(partial(jobs.discard, upload))


def _imports_naming(player: Player) -> Iterator[Import]:
    """Their own uploads, and those that may name them. Imported cases and ratings stay."""
    slugs = [] if player.user_id else [each.slug for each in sets_of(player)]
    names = list(filter(is_distinctive, [player.name]))
    for upload in Import.objects.all():
        said = [upload.name, upload.outline, upload.typed, upload.mapping, upload.report]
        if (
            upload.owner_id == player.user_id
            or upload.mapping.get("set") in slugs
            or names_any(names, *strings_in([*said, upload.errors]))
        ):
            yield upload


def _log_of(model: type[Model], ids: Iterable[Any]) -> QuerySet[LogEntry]:
    kind = ContentType.objects.get_for_model(model)
    return LogEntry.objects.filter(content_type=kind, object_id__in=list(map(str, ids)))
