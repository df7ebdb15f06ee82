import io
import itertools

import pytest
from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.db import connection

from moderation.models import CaseSet, Import
from moderation.models.imports import uploads
from moot.retention import erasing, traces
from moot.retention.erasing import erase
from players.activity.models import Activity
from players.links import players_of
from players.models import Invitation, Player, Team, User
from players.people import tokens
from players.people.forms import PasswordForm
from tests.moderation.importing.loading import RATED, WIDE, case, load
from tests.releases import contents, world
from tests.support import cast
from tests.support.commands import command, own_uploads  # noqa: F401
from tests.training.raters.linking import link, rated, rater
from training.models import Assignment, Room


def tables_naming(name):
    found = {t for t, rows in contents.rows().items() if name.lower() in repr(rows).lower()}
    files = [path for path in uploads().glob("*/*") if name.encode() in path.read_bytes()]
    return found | ({"uploads"} if files else set())


def results(client):
    """The comparisons and a lead's spreadsheets."""
    pages = [Team.objects.get(), Assignment.objects.get(title="Quiz")]
    sheets = [client.get(each.get_absolute_url(), {"format": "csv"}).text for each in pages]
    assert all(sheet.count("\n") == 3 for sheet in sheets)
    return [*sheets, *map(contents.comparison, CaseSet.objects.all())]


def test_no_name_is_left_and_the_results_still_add_up(db, django_capture_on_commit_callbacks):
    token = world.build()["token"]
    person = User.objects.get(username=world.PERSON)
    theirs, lead = world.client_of(person), world.client_of(User.objects.get(username="root"))
    players = Player.objects.filter(name__iregex=f"{world.PERSON}|{world.RATER}").order_by("-name")
    pseudonyms = {player.name: player.public_name for player in players}
    before, counts = results(lead), contents.row_counts()
    assert tables_naming(world.PERSON) >= {
        *("players_user", "players_player", "players_token", "players_invitation"),
        *("django_admin_log", "axes_accessattempt", "research_snapshot", "moderation_run"),
    }
    assert tables_naming(world.RATER) >= {"moderation_decision", "moderation_import", "uploads"}
    assert tables_naming(world.FULL_NAME) == {"players_invitation", "django_admin_log"}

    with django_capture_on_commit_callbacks(execute=True):
        command("erase", world.RATER.upper(), "--set", "sheet", "--yes")
    assert not tables_naming(world.RATER)
    out, _ = command("erase", world.PERSON.title(), "--yes")

    assert pseudonyms[world.PERSON] in out
    assert not tables_naming(world.PERSON) | tables_naming(world.FULL_NAME)
    assert person.password not in repr(contents.rows())
    signed_in = {each.get_decoded().get("_auth_user_id") for each in Session.objects.all()}
    assert str(person.pk) not in signed_in
    assert (theirs.get("/").status_code, tokens.find(token)) == (302, None)
    assert lead.get(cast.url_of(person)).status_code == 302
    for name, pseudonym in pseudonyms.items():
        before = [text.replace(name, pseudonym) for text in before]
    assert results(lead) == before
    assert pseudonyms[world.PERSON] in lead.get(Room.objects.get().get_absolute_url()).text
    for table in ("moderation_decision", "training_vote", "django_admin_log"):
        assert contents.row_counts()[table] == counts[table]
    assert list(Assignment.objects.get(title="Finals").assignees()) == [
        User.objects.get(username="ana")
    ]
    assert not User.objects.create_user(world.PERSON).player.decisions.exists()


def test_the_command_asks_first_and_names_each_mistake(ana, root, monkeypatch):
    load(WIDE, **RATED)
    upload = Import.objects.create(owner=ana, name="posts.csv", size=1, job="read", on_page=True)
    before = contents.rows()
    for arguments, answer, message in [
        (["ana"], "no\n", "nobody was erased"),
        (["ana"], "", "give --yes"),
        (["ana"], "yes\n", "posts.csv is being imported"),
        (["ben"], "yes\n", "no user 'ben'. A rater of that name needs --set, with one of: team."),
        (["bot", "--set", "team"], "yes\n", "no rater 'bot' in the set 'team'"),
        (["root"], "yes\n", "root is the only admin"),
    ]:
        monkeypatch.setattr("sys.stdin", io.StringIO(answer))
        with pytest.raises(CommandError, match=message):
            command("erase", *arguments)
    assert contents.rows() == before

    upload.delete()
    monkeypatch.setattr("sys.stdin", io.StringIO("Y\n"))
    assert "A rater of that name needs --set" in command("erase", "ana")[1]
    assert Player.objects.get(name="ana").user is None
    with pytest.raises(CommandError, match="there is no user"):
        command("erase", ana.player.pseudonym, "--yes")


def test_an_admin_confirms_on_a_page(ana, root, cleo, signed_in):
    load(WIDE, **RATED)
    admin, rater = signed_in(root), Player.objects.get(name="ben")
    for model, record in [("user", ana), ("player", rater)]:
        path, choice = (
            f"/admin/players/{model}/",
            {"action": "erase", "_selected_action": record.pk},
        )
        assert signed_in(cleo).post(path, {**choice, "confirmed": "1"}).status_code == 403
        assert f"<bdi>{record}</bdi>" in admin.post(path, choice).text
        assert str(type(record).objects.get(pk=record.pk)) == str(record)
        page = admin.post(path, {**choice, "confirmed": "1"}, follow=True)
        record.refresh_from_db()
        assert f"now known as {record}" in page.text
        assert record not in page.context["cl"].result_list
    assert not tables_naming("'ben'")

    both = {"action": "erase", "_selected_action": [cleo.pk, root.pk], "confirmed": "1"}
    assert "Nobody was erased" in admin.post("/admin/players/user/", both, follow=True).text
    assert User.objects.filter(username="cleo").exists()


def test_a_rater_with_a_number_for_a_name(cleo, django_capture_on_commit_callbacks):
    content, mapping = (
        "id,text,7\n1,Win a prize,spam\n2,Lunch?,fine\n",
        {"id": "id", "raters": ["7"]},
    )
    load(content, **mapping)
    other = {"name": "week-7.csv", "size": 1, "on_page": True, "status": "finished"}
    Import.objects.create(owner=cleo, **other)
    with django_capture_on_commit_callbacks(execute=True):
        command("erase", "7", "--set", "team", "--yes")
    assert Import.objects.exists()
    assert "“7”, who was erased" in load(content, dry_run=True, **mapping).model_dump_json()


def test_a_password_change_in_flight_undoes_no_erasure(cleo):
    new = dict.fromkeys(["new_password1", "new_password2"], "another long phrase")
    form = PasswordForm(cleo, {"old_password": cast.PASSWORD, **new})
    assert form.is_valid()
    command("erase", "cleo", "--yes")
    form.save()
    left = User.objects.get()
    assert (left.is_active, left.has_usable_password()) == (False, False)


@pytest.mark.parametrize(
    ("name", "note", "is_erased"),
    [
        ("王小明", "给王小明的邀请", True),
        ("김민수", "김민수에게", True),
        ("ann", "给Ann的邀请", True),
        ("ann", "For ann_b", True),
        ("ann", "For Joanna", False),
    ],
)
def test_a_name_is_found_in_scripts_without_spaces(root, signed_in, name, note, is_erased):
    user = User.objects.create_user(name, cast.PASSWORD)
    signed_in(root).post("/admin/players/invitation/add/", {"note": note, "role": "moderator"})
    erase(user.player)
    assert Invitation.objects.get().note == ("" if is_erased else note)


@pytest.mark.parametrize("arguments", [["wanda"], ["Ozymandias", "--set", "two"], None])
def test_erasing_follows_links_from_either_end(root, signed_in, arguments):
    address = "wq@example.com"
    wanda = User.objects.create_user("wanda")
    User.objects.filter(pk=wanda.pk).update(email=address, time_zone="Asia/Manila")
    now = wanda.joined_at
    Invitation.objects.create(secret_hash="a", email=address.upper(), expires_at=now, used_at=now)
    Invitation.objects.create(secret_hash="b", email=address, expires_at=now)
    Invitation.objects.create(secret_hash="c", note=f"For {address}", expires_at=now)
    rated("one", "Quillon", "Bystander")
    sheet = f"id,text,who,said,mail,queue\n1,Hi,Ozymandias,fine,{address},chat\n"
    load(sheet, set="two", id="id", rater_id="who", rating="said", labels=["fine", "spam"])
    link("one", ("Quillon", "wanda"), ("Quillon", "two/Ozymandias"))

    if arguments:
        said = command("erase", *arguments, "--yes")[1]
    else:
        both = [rater("one", "Quillon").pk, rater("two", "Ozymandias").pk]
        choice, admin = {"action": "erase", "_selected_action": both}, signed_in(root)
        said = admin.post("/admin/players/player/", choice).text
        admin.post("/admin/players/player/", {**choice, "confirmed": "1"})

    for record in ("account wanda", "rater Quillon in the set one", "Ozymandias in the set two"):
        assert said.count(record) == 1
    for trace in ("wanda", "Quillon", "Ozymandias", address, "Manila"):
        assert not tables_naming(trace)
    assert rater("one", "Bystander").decisions.count() == 2
    assert [each.decisions.count() for each in players_of(wanda).order_by("pk")] == [0, 2, 1]
    assert case("1", "two").metadata == {"queue": "chat"}
    assert Activity.objects.filter(kind="erased").count() == 3


def sheet_naming_ozymandias(*numbers):
    rows = [f"{n},Post {n},Ozymandias,fine,ozymandias at desk {n}\n" for n in numbers]
    mapping = {"id": "id", "rater_id": "who", "rating": "said", "labels": ["fine", "spam"]}
    load("".join(["id,text,who,said,seat\n", *rows]), set="two", **mapping)


@pytest.mark.parametrize("turns_done", [0, 1, 2, 3])
def test_an_erasure_that_is_stopped_ends_whole_when_it_is_run_again(db, monkeypatch, turns_done):
    sheet_naming_ozymandias(1, 2, 3)
    calls, lock_named = itertools.count(), traces.lock_named

    def stop_in_time(*arguments):
        if next(calls) == turns_done:
            raise KeyboardInterrupt
        lock_named("curate")

    with monkeypatch.context() as patch:
        patch.setattr("moot.lib.spool.BATCH", 1)
        patch.setattr("moot.lib.writes.turns.TURN_SECONDS", 0)
        patch.setattr(traces, "lock_named", stop_in_time)
        patch.setattr(erasing, "record_erasure", stop_in_time)
        with pytest.raises(KeyboardInterrupt):
            erase(rater("two", "Ozymandias"))
    assert sum(not case(key, "two").metadata for key in "123") == turns_done

    command("erase", "Ozymandias", "--set", "two", "--yes")
    assert not tables_naming("Ozymandias")
    assert Activity.objects.filter(kind="erased").count() == 1


@pytest.mark.parametrize("imports", [1, 3])
def test_what_is_imported_during_an_erasure_is_erased_too(db, monkeypatch, imports):
    sheet_naming_ozymandias(0)
    later, clear = list(range(1, imports + 1)), traces.clear

    def clear_then_import(records):
        clear(records)
        if later:
            sheet_naming_ozymandias(later.pop())

    monkeypatch.setattr(traces, "clear", clear_then_import)
    erase(player := rater("two", "Ozymandias"))
    assert player.decisions.count() == imports + 1
    assert not tables_naming("Ozymandias")


def test_the_admin_clears_traces_outside_any_transaction(ana, root, signed_in, monkeypatch):
    depths, outside = [], len(connection.atomic_blocks)
    monkeypatch.setattr(traces, "clear", lambda _: depths.append(len(connection.atomic_blocks)))
    choice = {"action": "erase", "_selected_action": ana.pk, "confirmed": "1"}
    signed_in(root).post("/admin/players/user/", choice)
    assert depths == [outside]
