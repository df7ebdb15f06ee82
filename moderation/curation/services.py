"""What curators do to sets and cases, other than writing a case."""

import uuid
from collections.abc import Iterable

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.dispatch import Signal

from moderation.models import Case, CaseSet, Episode
from moderation.threads import as_context, thread_of
from players.models import Player
from precedents.curation import save_precedent
from precedents.models import Precedent

# Assignments belong to the layer above, whose receiver raises a ValidationError if one is open.
withdrawing_set = Signal()


def check_unassigned(case_set: CaseSet, mode: str = "") -> None:
    """Before a set is withdrawn from one mode of play, or from all."""
    withdrawing_set.send(CaseSet, case_set=case_set, mode=mode)


def check_added_labels(case_set: CaseSet, labels: Iterable[str], *, by_table: bool = False) -> None:
    """An answer of several labels says no to all the others, so it would be graded on one that its
    player was never offered. Only a table says what a new label means for imported ratings."""
    added = [label for label in labels if label not in case_set.labels]
    if not (added and case_set.pk and case_set.game.join):
        return
    answered = Q(status__in=[Episode.Status.OPEN, Episode.Status.FINISHED])
    episodes = Episode.objects.filter(answered, run__case_set=case_set)
    if episodes.exclude(run__player__source=Player.Source.IMPORT).exists():
        raise ValidationError(
            f"“{added[0]}” cannot be added: this set has been played without it, and those answers "
            "would count as saying that it does not apply. Export the set itself (export --format "
            "set), import that file as a new set, and add the label there."
        )
    if not by_table and episodes.exists():
        raise ValidationError(
            f"This set's ratings would count as saying that “{added[0]}” does not apply. Import a "
            "table with a column for that label, which leaves it unknown in them."
        )


def cases_changed(*case_set_ids: int) -> None:
    """Make every process read these sets' cases again. It also locks the sets."""
    CaseSet.objects.filter(pk__in=case_set_ids).update(cases_stamp=uuid.uuid4())


@transaction.atomic
def draft_precedent(*, case: Case) -> Precedent:
    """A draft that records the case's key, and that no search on the case will return."""
    if case.own_precedent:
        raise ValidationError(f"{case} is already the precedent {case.own_precedent.key}.")
    if not case.clause or not case.revision:
        raise ValidationError(f"{case} has no answer key with a clause to make a precedent from.")
    cases_changed(case.case_set_id)  # The set is locked first, as by every other change.
    post = case.revision.posts[0]
    surroundings = case.case_set.game.curation.context_notes
    notes = " ".join(filter(None, map(post["metadata"].get, surroundings)))
    context = "\n\n".join(filter(None, [as_context(thread_of(post)), notes]))
    precedent = Precedent(
        policy=case.case_set.policy,
        content=post["text"],
        context=context[: settings.MOOT_MAX_POST_CHARS].rstrip(),
        sensitive=post["sensitive"],
        decision=case.verdict,
        clause=case.clause,
        reason=case.explanation,
        labelled_by=case.labeller_of(case.verdict, case.clause.key),
    )
    save_precedent(precedent=precedent)
    case.own_precedent = precedent
    case.save(update_fields=["own_precedent"])
    return precedent
