from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from moderation.importing import jobs, set_file
from moderation.importing.mapping import Mapping
from moderation.importing.pages import views
from moderation.models import CaseSet, Import
from moderation.rules.review import ActionType
from tests.moderation.importing.loading import sample

FILE = "id,text,label,site\n1,<b>Go home</b>,bad,forum\n2,Café,fine,chat\n".encode()


@pytest.fixture
def client(signed_in, cleo):
    return signed_in(cleo)


def upload(client, content=FILE, name="Week 3.csv"):
    return client.post("/import/", {"file": SimpleUploadedFile(name, content)}, follow=True)


def send(client, page, do="preview", roles=None, **changes):
    """The page's form as a browser sends it, with the roles of some columns changed."""
    form = page.context["form"]
    data = {field.name: field.value() for field in form if field.value()}
    data |= {
        row.role.name: roles[row.column.name]
        for row in form.roles.rows
        if row.column.name in (roles or {})
    }
    return client.post(form.upload.get_absolute_url(), data | changes | {"do": do}, follow=True)


def confirm(client, page):
    previewed = page.context["upload"]
    client.post(previewed.get_absolute_url(), {"do": "confirm", "turn": previewed.turn})
    jobs.ImportJob(previewed.pk).work()
    return client.get(previewed.get_absolute_url())


def test_nothing_is_stored_until_the_preview_is_confirmed(client):
    columns = upload(client)
    assert "&lt;b&gt;Go home" in columns.text
    preview = send(client, columns, roles={"site": "show"}, policy="# Abuse\nNone of it.")
    assert "Players will see <bdi>site</bdi>" in preview.text
    assert not CaseSet.objects.exists()
    assert "Play the set" in confirm(client, preview).text
    case_set = CaseSet.objects.get(slug="week-3")
    assert (case_set.cases.count(), case_set.labels) == (2, ["bad", "fine"])
    assert case_set.policy.clauses.get().title == "Abuse"
    assert not Import.objects.get().folder.exists()
    assert confirm(client, preview).context["report"].cases.added == 2


def test_the_page_offers_every_option_of_a_mapping(client):
    form = upload(client).context["form"]
    choices = form.roles.rows[0].role.subwidgets
    roles = {choice.data["value"] for choice in choices}
    # These have a field for each value in the file, and the page itself shows what is remembered.
    assert Mapping.model_fields.keys() - form.fields.keys() - roles == {"map", "allowed", "afresh"}


def test_a_weeks_log_is_recognised_and_the_next_arrives_filled_in(client):
    def week(day):
        head = "id,text,created_at,moderator,vendor,decided,action\n"
        rows = [
            f"{day}-{n},Post {n} of day {day},1/1/2026,mod{n},V{n % 2},{day}/2/2026,{action}\n"
            for n, action in enumerate(["keep", "delete", "keep"])
        ]
        return (head + "".join(rows)).encode()

    def roles(page):
        return [row.role.value() for row in page.context["form"].roles.rows]

    page = upload(client, week(1))
    assert roles(page) == ["id", "text", "", "rater_id", "group", "decided_at", "rating"]
    keep, delete = reversed(page.context["form"].values.verdicts["review"])
    verdicts = {keep.name: ActionType.ALLOW.value, delete.name: ActionType.REMOVE.value}
    page = send(client, page, roles={"created_at": "show"}, task="review", **verdicts)
    assert "Say which (“Order of dates”)" in page.text
    confirm(client, send(client, page, date_order="day-first"))
    page = upload(client, week(8), "Week 4.csv")
    assert "Add it to <bdi>Week 3</bdi>" in page.text
    offered = client.post(
        page.context["upload"].get_absolute_url(), {"into": "week-3"}, follow=True
    )
    file = SimpleUploadedFile("Week 5.csv", week(9))
    direct = client.post("/import/?set=week-3", {"file": file}, follow=True)
    for page, day in [(offered, 8), (direct, 9)]:
        assert roles(page)[2] == "show"
        report = confirm(client, send(client, page)).context["report"]
        assert (report.set, report.ratings.added) == ("week-3", 3)
        assert report.facts()["Decided"] == f"{day} Feb 2026, 00:00 (UTC)"


def test_an_error_keeps_the_file_and_what_was_typed(client):
    page = send(client, upload(client), labels="bad\nother", policy="Be kind.", ordinal="on")
    assert "Row 3, column “label”" in page.text
    assert "--labels" not in page.text
    form = page.context["form"]
    assert [form[name].value() for name in ("policy", "ordinal")] == ["Be kind.", True]
    page = send(client, page, roles={"site": "text"}, labels="fine\nbad")
    assert "“text” is already “The post”" in page.text
    assert send(client, page, roles={"site": ""}).context["report"].labels == ["fine", "bad"]


@pytest.mark.parametrize(("name", "cases"), [("no-header.tsv", 5), ("title-with-a-date.csv", 3)])
def test_the_guesses_alone_import_a_file_with_no_header_or_a_title(client, name, cases):
    done = confirm(client, send(client, upload(client, sample(name), name)))
    assert (done.context["report"].cases.added, "--header" in done.text) == (cases, False)


def test_the_header_can_be_chosen(client):
    def names(page):
        return [row.column.name for row in page.context["form"].roles.rows]

    page = upload(client, b"a,b\npost,label\nHello there,ok\nGo home,bad\n")
    assert "Enter a whole number" in send(client, page, "read", header_row="two").text
    assert names(send(client, page, "read", no_header="on")) == ["1", "2"]
    page = send(client, page, "read", header_row="2")
    assert names(page) == ["post", "label"]
    assert send(client, page).context["report"].cases.added == 2


def test_values_are_mapped_onto_verdicts(client):
    page = upload(client)
    bad, fine = (field.name for field in page.context["form"].values.verdicts["triage"])
    page = send(client, page, task="triage", labels="left over", **{bad: "BLOCK", fine: "APPROVE"})
    assert [sample.answer for sample in page.context["report"].samples] == ["BLOCK", "APPROVE"]


def test_reading_again_keeps_the_choices_even_through_a_failure(client):
    page = upload(client, FILE.decode().encode("mac_roman"))
    page = send(client, page, roles={"site": "show"}, encoding="utf-8", name="Mine")
    assert "Line 3 has bytes" in page.text
    page = send(client, page, do="read", encoding="mac_roman")
    report = send(client, page).context["report"]
    assert (report.samples[1].text, report.shown) == ("Café", ["site"])
    assert Import.objects.get().mapping["name"] == "Mine"


def test_only_the_preview_on_the_screen_is_confirmed(client):
    columns = upload(client)
    first = send(client, columns)
    send(client, columns, set="other")
    assert "another tab" in confirm(client, first).text
    assert not CaseSet.objects.exists()


def test_a_whole_set_needs_only_a_slug(client, case):
    page = upload(client, b"".join(set_file.dump(case.case_set)), "copy.json")
    confirm(client, send(client, page))
    assert CaseSet.objects.get(slug="copy").cases.count() == 1


def test_a_large_file_waits_for_a_worker(client, monkeypatch):
    monkeypatch.setattr(views, "_SMALL_BYTES", 10)
    assert "Waiting for a worker" in upload(client).text
    jobs.ImportJob((waiting := Import.objects.get()).pk).work()
    assert client.get(waiting.get_absolute_url(), headers={"HX-Request": "true"})["HX-Refresh"]


def test_who_sees_an_import(client, signed_in, ana, rhea, root):
    address = upload(client).context["upload"].get_absolute_url()
    statuses = [signed_in(user).get(address).status_code for user in (ana, rhea, root)]
    assert statuses == [403, 404, 200]
    assert signed_in(rhea).post(address, {"do": "discard"}).status_code == 404
    assert "Week 3" not in signed_in(rhea).get("/import/").text
    assert upload(signed_in(ana)).status_code == 403


def test_a_file_past_the_limit_is_not_kept(client, settings):
    settings.MOOT_MAX_IMPORT_BYTES = 10
    assert "MOOT_MAX_IMPORT_BYTES" in upload(client).context["form"].errors["file"][0]
    assert not Import.objects.exists()


def test_a_file_is_deleted_when_discarded_or_forgotten(client):
    old, new, unwanted = (upload(client).context["upload"] for _ in range(3))
    client.post(unwanted.get_absolute_url(), {"do": "discard"})
    Import.objects.filter(pk=old.pk).update(updated_at=timezone.now() - timedelta(days=4))
    jobs.expire()
    assert [each.path.exists() for each in (old, new, unwanted)] == [False, True, False]
    assert list(Import.objects.all()) == [new]
