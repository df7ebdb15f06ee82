"""Each way in leaves its entry, and no entry holds what was typed."""

import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from moderation.curation import starter
from moderation.importing import jobs
from moderation.importing.mapping import Mapping
from moderation.models import Case, CaseSet, Post
from players.activity import reading, receivers
from players.activity.models import Activity
from players.models import Team, Token, User
from tests.moderation.importing.loading import KEYED, WIDE, load
from tests.releases import world
from tests.support import cast
from tests.support.commands import command, own_uploads  # noqa: F401

JSON = "application/json"


def sign_in(name, password=cast.PASSWORD, address="127.0.0.1"):
    client = Client(REMOTE_ADDR=address)
    client.post("/account/sign-in/", {"username": name, "password": password})
    return client


def test_signing_in_and_out(ana, new_entries):
    new_entries()
    sign_in("Ana", "wrong")
    sign_in(cast.PASSWORD, "ana")
    sign_in("ana", address="192.0.2.7").post("/account/sign-out/")
    Client().post("/account/sign-out/")
    assert new_entries() == [
        ("sign_in_failed", None, ana, "page"),
        ("sign_in_failed", None, None, "page"),
        ("signed_in", ana, ana, "page"),
        ("signed_out", ana, ana, "page"),
    ]
    assert (new_entries.last.route, new_entries.last.address) == ("/account/sign-out/", "192.0.2.7")
    assert cast.PASSWORD.lower() not in repr(list(Activity.objects.values())).lower()


def test_failed_sign_ins_are_bounded_and_hide_no_other(ana, new_entries, monkeypatch):
    monkeypatch.setattr(receivers, "FAILURES_AN_HOUR", 2)
    new_entries()
    for number in range(4):
        sign_in(f"guess{number}", address=f"192.0.2.{number}")
    assert len(new_entries()) == 2
    assert new_entries.last.details == {"hourly_limit_reached": True}
    sign_in("ana", "wrong")
    later = timezone.now() + timedelta(hours=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    sign_in("guess")
    assert [subject for _, _, subject, _ in new_entries()] == [ana, None]


def test_accounts_and_roles(root, ana, ben, signed_in, api, new_entries):
    admin, rest = signed_in(root), api(root)
    new_entries()
    cast.edit(admin, ana, role="curator", is_active=None)
    assert new_entries() == [
        ("role_changed", root, ana, "admin"),
        ("deactivated", root, ana, "admin"),
    ]
    rest.patch(f"/api/v1/users/{ben.pk}", {"role": "researcher"}, JSON)
    assert new_entries() == [("role_changed", root, ben, "rest")]
    token = root.tokens.get().pk
    changed = {"old_role": "moderator", "role": "researcher", "with_token": token}
    assert new_entries.last.details == changed
    User.objects.update(is_active=True)
    assert new_entries() == [("reactivated", None, ana, "command")]
    admin.post("/admin/players/user/", {"action": "make_password_link", "_selected_action": ben.pk})
    assert new_entries() == [("link_made", root, ben, "admin")]

    link = command("adduser", "dot", "--role", "admin")[0].strip()
    dot = User.objects.get(username="dot")
    assert new_entries() == [
        ("account_made", None, dot, "command"),
        ("link_made", None, dot, "command"),
    ]
    assert new_entries.last.route == "adduser"
    passwords = {"password": cast.PASSWORD, "password_again": cast.PASSWORD}
    (client := Client()).post(link[link.index("/account/") :], passwords)
    assert new_entries() == [("link_used", dot, dot, "page"), ("signed_in", dot, dot, "page")]
    assert new_entries.last.route == "/account/join/<str:secret>/"
    new = dict.fromkeys(["new_password1", "new_password2"], "quite another phrase")
    client.post("/account/password/", {"old_password": cast.PASSWORD, **new})
    assert new_entries() == [("password_changed", dot, dot, "page")]


def test_what_is_rolled_back_leaves_no_entry(ana, new_entries):
    new_entries()
    with transaction.atomic():
        User.objects.update(role="admin")
        transaction.set_rollback(True)
    ana.save()
    assert new_entries() == []


def test_a_change_that_cannot_be_recorded_is_not_made(ana, transactional_db, monkeypatch):
    monkeypatch.setattr(Activity, "save", lambda entry: 1 / 0)
    ana.role = "admin"
    for change in (
        ana.save,
        lambda: User.objects.update(role="admin"),
        lambda: command("token", "ana", "--name", "laptop"),
        lambda: load(WIDE, **KEYED),
    ):
        with pytest.raises(ZeroDivisionError):
            change()
    assert (User.objects.get().role, Token.objects.count(), Case.objects.count()) == (
        "moderator",
        0,
        0,
    )


def test_tokens(ana, root, signed_in, new_entries):
    client, admin = signed_in(ana), signed_in(root)
    new_entries()
    client.post("/account/tokens/", {"name": "laptop", "scope": "play"})
    client.post("/account/tokens/", {"revoke": ana.tokens.get().pk})
    command("token", "ana", "--name", "server")
    cast.edit(admin, ana, is_active=None)
    assert new_entries() == [
        ("token_made", ana, ana, "page"),
        ("token_revoked", ana, ana, "page"),
        ("token_made", None, ana, "command"),
        ("token_revoked", root, ana, "admin"),
        ("deactivated", root, ana, "admin"),
    ]


def test_key_edits(label_case, cleo, curator, api, new_entries):
    rest, case = api(cleo), label_case.case_set.game.curation.model.objects.get()
    new_entries()
    cast.edit(curator, case, text="Other words.")
    assert Post.objects.get(case=case).text == "Other words."
    assert new_entries() == []
    cast.edit(curator, case, label="fine")
    case.refresh_from_db()
    ruling = {"revision": case.revision_id, "verdict": "NSFW", "reason": "It is."}
    curator.post(reverse("ruling", args=[case.pk, 0]), ruling)
    rest.post(
        f"/api/v1/sets/tags/cases/{case.pk}/rulings", {"verdict": "fine", "reason": "No."}, JSON
    )
    assert new_entries() == [("keys_edited", cleo, None, via) for via in ("admin", "page", "rest")]
    assert new_entries.last.details.items() >= {"case": case.pk, "changed": 1}.items()


def test_the_starter_library_is_nobodys_edit(new_entries):
    starter.load("starter-triage")
    assert Case.objects.exists()
    assert new_entries() == []


def test_an_import_is_one_entry_however_large(cleo, new_entries, tmp_path):
    rows = [f"{n},Post {n},{'spam' if n % 2 else 'fine'}" for n in range(1200)]
    (file := tmp_path / "week.csv").write_text("\n".join(["id,text,key", *rows]))
    new_entries()
    flags = ["--set", "team", "--id", "id", "--text", "text", "--answer", "key"]
    for extra in (["--dry-run"], [], []):
        command("import_cases", file, *flags, *extra)
    assert new_entries() == [("keys_edited", None, None, "command")]
    case_set = CaseSet.objects.get().pk
    assert new_entries.last.details == {"set": case_set, "added": 1200}

    upload = SimpleUploadedFile("next.csv", b"id,text,key\n0,Post 0,spam\nnew,Another,fine\n")
    mapping = Mapping(set="team", text="text", update=True, **KEYED)
    jobs.ImportJob(jobs.receive(upload, owner=cleo, job="import", mapping=mapping).pk).work()
    assert new_entries() == [("keys_edited", cleo, None, "worker")]
    assert new_entries.last.details == {"set": case_set, "added": 1, "changed": 1}


def test_exports(case, root, ana, signed_in, api, new_entries, tmp_path):
    admin, rest, refused = signed_in(root), api(root), signed_in(ana)
    (team := Team.objects.create(name="Nights")).members.add(ana)
    new_entries()
    refused.get(reverse("export"))
    admin.head(reverse("export"))
    assert new_entries() == []
    admin.get(reverse("export"), {"set": "drill", "format": "csv", "player": "ana"})
    assert new_entries() == [("exported", root, None, "page")]
    assert new_entries.last.details == {
        "set": case.case_set_id,
        "format": "csv",
        "pseudonyms": False,
    }
    rest.get("/api/v1/sets/drill/export", {"format": "set"})
    admin.get("/admin/players/activity/", {"format": "csv"})
    for name in ("set", "jsonl"):
        command("export", "--set", "drill", "--format", name, "--out", tmp_path / name)
    assert [(actor, via) for _, actor, _, via in new_entries()] == [
        *[(root, "rest"), (root, "admin")],
        *[(None, "command")] * 2,
    ]
    cast.act(cast.begin(ana, case), "remove_content")
    admin.get(team.get_absolute_url(), {"format": "csv"})
    assert new_entries() == [("exported", root, None, "page")]
    assert new_entries.last.details == {"pk": team.pk}


def test_an_erased_person_keeps_their_entries_but_no_name_or_address(ana, root, new_entries):
    sign_in("anna", address="192.0.2.7")
    sign_in("ana", "wrong", address="192.0.2.8")
    sign_in("ana", address="192.0.2.7").post("/account/tokens/", {"name": "ana's", "scope": "play"})
    admin, count = sign_in("root", address="192.0.2.9"), len(new_entries())
    choice = {"action": "erase", "_selected_action": ana.pk, "confirmed": "yes"}
    admin.post("/admin/players/user/", choice)
    assert new_entries()[-1] == ("erased", root, ana, "admin")
    rows = reading.shown(Activity.objects.all())
    assert len(rows) > count
    assert {row["address"] for row in rows} == {"", "192.0.2.9"}
    assert {row["subject"] for row in rows} == {None, "root", ana.player.pseudonym}
    assert "ana" not in repr(rows)


def test_no_entry_holds_a_post_or_anything_else_that_was_typed(db):
    """Its few words are all the code's own, after someone has done everything that Moot allows."""
    world.build()
    load("text,key\nPosts can be ids,spam\n", id="text", answer="key")
    words = {"moderator", "admin", "join", "password", "full"}
    details = list(Activity.objects.values_list("details", flat=True))
    assert {v for each in details for v in each.values() if not isinstance(v, int)} == words
    exported = b"".join(reading.as_jsonl(Activity.objects.all())).decode()
    assert sum('"keys_edited"' in line for line in exported.splitlines()) > 10
    for text in Post.objects.values_list("text", flat=True):
        assert json.dumps(text, ensure_ascii=False)[1:-1][:15] not in exported
