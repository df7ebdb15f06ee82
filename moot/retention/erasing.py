"""Erasing a person. What they decided stays, under their player's pseudonym."""

from collections.abc import Iterable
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
from moderation.models import Case, CaseSet, Decision, Disclosure, Import, Run
from moot.lib.json_values import strings_in
from moot.lib.locks import lock_named
from moot.lib.spool import batches
from moot.retention import lost_roles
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


@transaction.atomic
def erase(player: Player) -> None:
    """With all that is linked to it. The links stay, so that they still count as one person.

    Afterwards, `player.name` is its pseudonym.
    """
    lock_named("curate")
    player.refresh_from_db()
    records = covered(player)
    names = [each.name for each in records] + [each.user.email for each in records if each.user]
    for each in records:
        if not each.user:
            _erase_cases_columns(each, list(filter(is_distinctive, names)))
        _erase_player(each)
    player.refresh_from_db()


def _erase_player(player: Player) -> None:
    if user := player.user:
        _check_not_the_last_admin(user)
        agents = list(Player.objects.filter(source=Player.Source.TOKEN, identity__owner=user.pk))
        _erase_account(user, player)
    else:
        agents = []
        _erase_own_columns(player)
        for case_set in sets_of(player):
            remembering.forget(case_set, player.name)
    _discard_imports(player)
    theirs = Run.objects.filter(player__in=[player, *agents])
    Snapshot.objects.filter(case_set__in=theirs.values("case_set")).delete()
    theirs.filter(player__in=agents).update(name="")
    for each in [player, *agents]:
        fingerprint, each.name, each.fingerprint = each.fingerprint, each.public_name, None
        each.identity = {k: v for k, v in each.identity.items() if k in {"owner", "imported"}}
        if fingerprint and each.source == Player.Source.IMPORT:
            each.fingerprint = keyed(fingerprint)
            each.identity["key_id"] = key_id()
        each.save()
    _log_of(Player, [player.pk]).update(object_repr=player.name)
    record_erasure(player)


def _check_not_the_last_admin(user: User) -> None:
    admins = User.objects.filter(may_administer.holders()).order_by("pk")
    if list(admins.select_for_update(no_key=True)) == [user]:
        raise ValidationError(f"{user} is the only admin. Make someone else an admin first.")


def _erase_account(user: User, player: Player) -> None:
    """Teams, marks, votes and the admin's log all point at a user, so a blank one takes its row."""
    _settle_assignments(user)
    for run in player.runs.filter(closed_at=None):
        runs.close_run(run=run)
    user.tokens.all().delete()
    Trial.objects.filter(created_by=user).delete()
    user.failed_searches.all().delete()
    Disclosure.objects.filter(user=user).delete()
    Draft.objects.filter(author=user).delete()
    share_logs.delete_all_of(owner=user)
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


def _erase_own_columns(rater: Player) -> None:
    """In a file with one rating a row, the other columns often identify the rater."""
    rated = Decision.objects.filter(episode__run__in=rater.runs.all(), details__has_key="metadata")
    for ids in batches(list(rated.values_list("pk", flat=True))):
        some = list(Decision.objects.filter(pk__in=ids).only("details"))
        for decision in some:
            del decision.details["metadata"]
        Decision.objects.bulk_update(some, ["details"])


def _erase_cases_columns(rater: Player, names: list[str]) -> None:
    """Where a case has one rating, a column such as the rater's address is stored with the case."""
    rated = Decision.objects.filter(episode__run__in=rater.runs.all()).values_list("case")
    for ids in batches([case for (case,) in rated]):
        changed = []
        for case in Case.objects.filter(pk__in=ids).only("metadata").order_by():
            kept = {k: v for k, v in case.metadata.items() if not names_any(names, str(v))}
            if kept != case.metadata:
                changed.append(Case(pk=case.pk, metadata=kept))
        Case.objects.bulk_update(changed, ["metadata"])
    cases_changed(*sets_of(rater).values_list("pk", flat=True))


def _discard_imports(player: Player) -> None:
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
            if upload.is_active:
                raise ValidationError(f"{upload} is being imported. Try again when that has ended.")
            transaction.on_commit(lambda upload=upload: jobs.discard(upload))  # type: ignore[misc]


def _log_of(model: type[Model], ids: Iterable[Any]) -> QuerySet[LogEntry]:
    kind = ContentType.objects.get_for_model(model)
    return LogEntry.objects.filter(content_type=kind, object_id__in=list(map(str, ids)))
