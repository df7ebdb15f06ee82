"""Brings what 0.1.0 stored under the rules of `moderation.secrecy` and `moderation.disclosures`.

It kept no record of downloads, or of who read a page, so those cannot be made up for.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.db import migrations
from django.db.models import F, Max, Min, Q
from django.db.models.functions import Coalesce


def _seal_what_is_open(apps: Any, schema_editor: Any) -> None:
    runs, seals = (apps.get_model("moderation", name).objects for name in ("Run", "Seal"))
    cases = apps.get_model("moderation", "Case").objects
    exams = runs.filter(mode="exam", withheld=False, closed_at=None, player__user__isnull=False)
    for run in exams.select_related("player"):
        seal = seals.create(kind="self_started", run=run, case_set_id=run.case_set_id)
        seal.cases.set(cases.filter(pk__in=run.plan))
        seal.sitters.add(run.player.user_id)
    for round in apps.get_model("training", "Round").objects.exclude(phase="finished"):
        round.seal = seals.create(kind="round", case_set_id=round.case.case_set_id)
        round.seal.cases.add(round.case_id)
        round.seal.sitters.set(round.room.members.all())
        round.save(update_fields=["seal"])


def _name_difficulties(apps: Any, schema_editor: Any) -> None:
    runs, cases = (apps.get_model("moderation", name).objects for name in ("Run", "Case"))
    for assignment in apps.get_model("training", "Assignment").objects.all():
        levels = set(cases.filter(pk__in=assignment.plan).values_list("difficulty", flat=True))
        if len(levels) == 1:
            runs.filter(attempt__assignment=assignment).update(difficulty=levels.pop())


def _disclosed(apps: Any, user: int) -> Iterator[tuple[int, datetime]]:
    """Each case whose key a page gave them, and when."""
    evaluations = apps.get_model("research", "Evaluation").objects.filter(created_by=user)
    for plan, at in evaluations.values_list("run__plan", "run__started_at"):
        yield from ((case, at) for case in plan)
    rounds = apps.get_model("training", "Round").objects.filter(room__members=user)
    # The reveal has no time of its own, and came after the last blind vote.
    last_vote = Max("votes__decision__decided_at", filter=Q(votes__blind=True))
    revealed = rounds.exclude(phase="blind").annotate(at=Coalesce(last_vote, "room__created_at"))
    yield from revealed.values_list("case", "at")
    edits = apps.get_model("admin", "LogEntry").objects.filter(
        user=user,
        content_type__app_label="moderation",
        content_type__model__in=["case", "labelcase", "triagecase"],
    )
    yield from ((int(case), at) for case, at in edits.values_list("object_id", "action_time"))


def _renumber_attempts(apps: Any, schema_editor: Any) -> None:
    players = apps.get_model("players", "Player").objects
    decisions, disclosures, fingerprints, revisions = (
        apps.get_model("moderation", name).objects
        for name in ("Decision", "Disclosure", "Fingerprint", "CaseRevision")
    )
    people = list(players.filter(user__isnull=False).values_list("pk", "user"))
    if not people:
        return
    keyed = revisions.filter(answer_key__isnull=False).values_list("case")
    keyed_since = dict(keyed.annotate(Min("created_at")))
    digests = defaultdict(list)
    for case, position, digest in fingerprints.values_list("case", "position", "digest"):
        digests[case].append((position, digest))

    for player, user in people:
        given = [(c, at) for c, at in _disclosed(apps, user) if keyed_since.get(c, at) < at]
        new = (disclosures.model(user_id=user, case_id=case) for case in dict(given))
        disclosures.bulk_create(new, batch_size=1000)
        seen = [(digest, at) for case, at in given for _, digest in digests[case]]

        theirs = players.filter(Q(pk=player) | Q(kind="agent", identity__owner=user))
        graded = decisions.filter(episode__run__player__in=theirs, episode__run__withheld=False)
        graded = graded.exclude(expected="").values_list("case", "position")
        at_once = graded.filter(episode__run__mode="practice").annotate(at=Min("decided_at"))
        later = graded.exclude(episode__run__mode="practice").annotate(
            at=Min("episode__run__closed_at")
        )
        for case, position, at in [*at_once, *later.exclude(at=None)]:
            seen += [(digest, at) for place, digest in digests[case] if place == position]
        earliest = dict(sorted(seen, reverse=True))

        firsts = decisions.filter(episode__run__player=player, attempt=1)
        for case, position, at in list(firsts.values_list("case", "position", "decided_at")):
            if any(earliest.get(d, at) < at for place, d in digests[case] if place == position):
                own = decisions.filter(player=player, case=case, position=position)
                own.update(attempt=F("attempt") + 1)
    apps.get_model("research", "Snapshot").objects.all().delete()  # Made again when asked for.


class Migration(migrations.Migration):
    dependencies = [
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("moderation", "0008_fingerprint_stored_posts"),
        ("research", "0002_snapshots"),
        ("training", "0002_reserves_grants_and_round_seals"),
    ]

    operations = [
        migrations.RunPython(_seal_what_is_open, migrations.RunPython.noop),
        migrations.RunPython(_name_difficulties, migrations.RunPython.noop),
        migrations.RunPython(_renumber_attempts, migrations.RunPython.noop),
    ]
