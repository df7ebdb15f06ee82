"""Taking an evaluation out of the comparison, for now or for good."""

from contextlib import suppress

from django.core.exceptions import PermissionDenied
from django.db import connection, transaction
from django.db.models import ProtectedError

from moderation import runs
from moderation.models import Episode, Run
from moot.lib.jobs.lease import RELEASED
from players.models import User
from players.permissions import may_control, may_exclude_run
from research.models import Evaluation

# Plain SQL, since the ORM would load every episode and decision to look for what refers to it.
_EPISODES = "SELECT id FROM moderation_episode WHERE run_id = %s"
_DELETION = [
    f"""
    UPDATE moderation_decision SET attempt = attempt - 1 WHERE id IN (
        SELECT later.id FROM moderation_decision d JOIN moderation_decision later
            ON later.case_id = d.case_id AND later.player_id = d.player_id
            AND later.position = d.position AND later.attempt > d.attempt
        WHERE d.episode_id IN ({_EPISODES})
    )
    """,
    f"DELETE FROM research_call WHERE episode_id IN ({_EPISODES})",
    f"DELETE FROM moderation_step WHERE episode_id IN ({_EPISODES})",
    f"DELETE FROM moderation_decision WHERE episode_id IN ({_EPISODES})",
    "DELETE FROM moderation_episode WHERE run_id = %s",
]


def set_excluded(*, evaluation: Evaluation, excluded: bool, by: User) -> None:
    if not may_exclude_run(by, evaluation.created_by_id):
        raise PermissionDenied(
            "Only whoever started this run, or an admin, can exclude it or bring it back."
        )
    Run.objects.filter(pk=evaluation.pk).update(excluded=excluded)


def check_may_delete(*, evaluation: Evaluation, by: User) -> None:
    if not may_control(by, evaluation.created_by_id):
        raise PermissionDenied("Only whoever started this run, or an admin, can delete it.")


def delete(*, evaluation: Evaluation, by: User) -> None:
    """Its agent's later attempts move up by one. Deleting it again does nothing."""
    check_may_delete(evaluation=evaluation, by=by)
    player, version = evaluation.run.player, evaluation.policy_version
    # Committed first: a job that is ending takes its lease's row and then its player's.
    active = Evaluation.objects.active().filter(pk=evaluation.pk)
    active.update(status=Evaluation.Status.CANCELLED, warning="", **RELEASED)
    with transaction.atomic():
        runs.lock(player.pk)
        # These two locks keep a job that has not noticed yet from adding an episode or a call.
        if not (run := Run.objects.select_for_update().only("pk").filter(pk=evaluation.pk).first()):
            return
        list(run.episodes.filter(status=Episode.Status.OPEN).select_for_update().values("pk"))
        with connection.cursor() as cursor:
            for statement in _DELETION:
                cursor.execute(statement, [run.pk])
        run.delete()
        if not player.runs.exists():
            with suppress(ProtectedError):  # It has played a simulation.
                player.delete()
        others = Evaluation.objects.filter(policy_version=version)
        if version and version.is_draft and not others.exists():
            with suppress(ProtectedError):
                version.delete()
