"""Stops the jobs and invitations that a user started, once their role no longer allows them."""

from django.db.models import Q

from players.models import User
from players.people import invitations
from players.permissions import may_call_models
from research.evaluations import services as evaluations
from research.models import Evaluation
from simulation.batches import services as batches
from simulation.live import play
from simulation.models import Batch, Simulation


def stop_forbidden_work(user: User) -> None:
    """Call it after a change of role, a deactivation or an erasure has been saved."""
    invitations.revoke_lapsed()
    if may_call_models(user):
        return
    # These call models on the server's keys. A researcher or an admin can resume them.
    unfinished = Evaluation.objects.exclude(status=Evaluation.Status.FINISHED)
    for evaluation in unfinished.filter(Q(resumed_by=user) | Q(resumed_by=None, created_by=user)):
        evaluations.cancel(evaluation=evaluation, by=user)
    for batch in Batch.objects.filter(owner=user, status=Batch.Status.RUNNING):
        batches.cancel(batch=batch)
    for simulation in Simulation.objects.filter(owner=user, status=Simulation.Status.RUNNING):
        if simulation.calls_a_model:
            play.control(simulation=simulation, do="pause")
