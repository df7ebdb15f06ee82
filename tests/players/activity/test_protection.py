import pytest
from django.db import IntegrityError, connection, transaction

from players.activity.models import Activity
from players.models import User
from tests.support.commands import command, own_uploads  # noqa: F401


def sql(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)


def assert_protected():
    before, entry = list(Activity.objects.order_by("pk").values()), Activity.objects.earliest("pk")
    wholesale = {
        "sqlite": "INSERT OR REPLACE INTO players_activity SELECT * FROM players_activity",
        "postgresql": "TRUNCATE players_activity",
    }
    for change in (
        entry.save,
        entry.delete,
        Activity.objects.all().delete,
        lambda: Activity.objects.update(actor=None),
        lambda: Activity.objects.update(address="192.0.2.1"),
        lambda: sql("UPDATE players_activity SET id = id + 1000"),
        lambda: sql(wholesale[connection.vendor]),
    ):
        with pytest.raises(IntegrityError, match="cannot be changed"), transaction.atomic():
            change()
    assert list(Activity.objects.order_by("pk").values()) == before


def test_nothing_changes_an_entry(root, signed_in):
    assert_protected()
    admin, pk = signed_in(root), Activity.objects.earliest("pk").pk
    for page in ("add/", f"{pk}/change/", f"{pk}/delete/"):
        assert admin.post(f"/admin/players/activity/{page}", {"post": "yes"}).status_code == 404
    choice = {"action": "delete_selected", "_selected_action": pk, "post": "yes"}
    assert admin.post("/admin/players/activity/", choice).status_code == 405


def test_a_restore_brings_back_the_backups_log_and_says_what_it_lost(own_processes, ana, tmp_path):
    command("backup", tmp_path / "moot.zip")
    User.objects.update(role="admin")
    kinds = Activity.objects.order_by("pk").values_list("kind", flat=True)
    assert list(kinds.all()) == ["account_made", "backed_up", "role_changed"]
    collected = Activity.objects.latest("pk").pk
    command("restore", tmp_path / "moot.zip", "--overwrite")
    assert list(kinds.all()) == ["account_made", "restored"]
    restored = Activity.objects.get(pk__gt=collected)
    assert (restored.route, restored.details["later_entries_lost"]) == ("restore", 2)
    assert_protected()
