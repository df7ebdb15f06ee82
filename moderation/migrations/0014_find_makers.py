from typing import Any

from django.db import migrations

ADDITION = 1


def find_makers(apps: Any, schema_editor: Any) -> None:
    """An import publishes a new policy, and writes a new set's first cases, in its sender's name.

    What was added in the admin is left alone, since someone else may have imported into it.
    """
    log = apps.get_model("admin", "LogEntry").objects.filter(action_flag=ADDITION)

    def by_hand(model: str) -> set[str]:
        return set(log.filter(content_type__model=model).values_list("object_id", flat=True))

    policies_by_hand, sets_by_hand = by_hand("policy"), by_hand("caseset")
    revisions = apps.get_model("moderation", "CaseRevision").objects.order_by("pk")
    for policy in apps.get_model("precedents", "Policy").objects.all():
        first = policy.versions.filter(number=1).first()
        is_imported = first and str(policy.pk) not in policies_by_hand
        if is_imported and not policy.created_by_id:
            policy.created_by_id = first.published_by_id
            policy.save(update_fields=["created_by"])
        for place, case_set in enumerate(policy.sets.order_by("pk")):
            if case_set.created_by_id or str(case_set.pk) in sets_by_hand:
                continue
            if is_imported and place == 0 and policy.slug.startswith(case_set.slug[:44]):
                case_set.created_by_id = first.published_by_id  # One import made them both.
            else:
                authors = revisions.filter(case__case_set=case_set).values_list("created_by")
                (case_set.created_by_id,) = authors.first() or (None,)
            case_set.save(update_fields=["created_by"])


class Migration(migrations.Migration):
    dependencies = [
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("contenttypes", "0002_remove_content_type_name"),
        ("moderation", "0013_tuning"),
        ("precedents", "0005_tuning"),
    ]
    operations = [migrations.RunPython(find_makers, migrations.RunPython.noop)]
