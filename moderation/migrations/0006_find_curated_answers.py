"""Notes the answers that curators gave before 0.2.0.

An import's revisions name its user too. Only the admin and rulings also write to the admin's log,
which they do in the same request.
"""

from datetime import timedelta
from typing import Any

from django.db import migrations

_SAME_REQUEST = timedelta(seconds=10)


def _answers(revision: Any) -> list[list[Any]]:
    if not (key := revision and revision.answer_key):
        return []
    if "messages" not in key:
        return [[0, key["verdict"], key["clause"]]]
    return [
        [position, each["decision"], "safe" if each["category"] == "none" else each["category"]]
        for position, each in enumerate(key["messages"])
    ]


def _find(apps: Any, schema_editor: Any) -> None:
    logged = apps.get_model("admin", "LogEntry").objects.filter(
        content_type__app_label="moderation",
        content_type__model__in=["case", "labelcase", "triagecase"],
    )
    revisions = apps.get_model("moderation", "CaseRevision").objects
    for pk, user, at in list(logged.values_list("object_id", "user", "action_time")):
        made = revisions.filter(
            case=pk, created_by=user, created_at__range=(at - _SAME_REQUEST, at)
        )
        if revision := made.order_by("number").last():
            known = _answers(revisions.filter(case=pk, number=revision.number - 1).first())
            known += revision.case.curated_answers
            revision.case.curated_answers += [a for a in _answers(revision) if a not in known]
            revision.case.save(update_fields=["curated_answers"])


class Migration(migrations.Migration):
    dependencies = [
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("moderation", "0005_key_origins"),
    ]

    operations = [migrations.RunPython(_find, migrations.RunPython.noop)]
