import json
import random
import re
from base64 import b64encode
from io import BytesIO, StringIO

import pytest
from django.contrib.admin.models import LogEntry
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from PIL import Image as Pillow
from PIL.PngImagePlugin import PngInfo

from moderation.images import uploads
from moderation.models import Case, CaseSet, Image
from players.models import Team
from players.people import tokens
from research.models import Call, Evaluation
from tests.moderation.games.test_triage import answer
from tests.moderation.importing.loading import load, refusal
from tests.moderation.importing.test_set_files import dumped
from tests.simulation.conftest import streamed
from tests.support.cast import SAFE, act, admin_form, begin, make_case, make_queue, make_triage_case
from tests.support.pictures import attach, picture
from training.models import Room

SVG = b'<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


def opened(image):
    return Pillow.open(BytesIO(image.content))


def upload(content):
    return SimpleUploadedFile("notes.txt", content, "text/plain")


def data_url(image):
    return f"data:{image.content_type};base64,{b64encode(image.content).decode()}"


def sources(client, record):
    page = client.get(record if isinstance(record, str) else record.get_absolute_url())
    return re.findall(r'<img src="(/desk/images/[^"]+)"', page.text)


def with_exif():
    exif = Pillow.Exif()
    exif.update({0x0112: 6, 0x013B: "A secret"})  # Lying on its side, and its artist.
    return picture("JPEG", size=(3200, 800), exif=exif, comment="A secret") + b"A secret"


def test_an_image_is_turned_scaled_and_stripped():
    photograph = uploads.read(with_exif())
    assert (photograph.width, photograph.height) == opened(photograph).size == (400, 1600)
    (notes := PngInfo()).add_text("Author", "A secret")
    drawing = uploads.read(picture(pnginfo=notes))
    assert b"secret" not in photograph.content + drawing.content
    assert (photograph.content_type, drawing.content_type) == ("image/jpeg", "image/png")


def test_each_kind_keeps_what_a_viewer_would_see():
    second = Pillow.new("RGB", (60, 40), "blue")
    for content, colour in [
        (picture("GIF", save_all=True, append_images=[second]), (255, 0, 0)),
        (picture("WEBP", lossless=True), (255, 0, 0)),
        (picture(mode="RGBA", colour=(255, 0, 0, 0)), (200, 200, 200)),
        (picture(mode="I;16", colour=0x8000), (128, 128, 128)),
    ]:
        assert opened(uploads.read(content)).getpixel((0, 0)) == colour


def test_a_photograph_sent_as_png_is_stored_as_jpeg():
    noise = Pillow.frombytes("RGB", (500, 500), random.Random(0).randbytes(750_000))
    noise.save(file := BytesIO(), "PNG")
    assert uploads.read(file.getvalue()).content_type == "image/jpeg"


def test_bad_files_are_refused_with_the_reason(settings):
    settings.MOOT_MAX_IMAGE_BYTES, settings.MOOT_MAX_IMAGE_PIXELS = 9000, 2400
    for content, reason in [
        (SVG, "not a PNG, JPEG, WebP or GIF"),
        (picture("BMP"), "not a PNG, JPEG, WebP or GIF"),
        (picture()[:60], "damaged or cut short"),
        (picture(size=(61, 40)), "too many pixels; the limit is 2,400"),
        (picture() + bytes(9000), "the limit is 9,000"),
    ]:
        with pytest.raises(ValidationError, match=reason):
            uploads.read(content)


@pytest.mark.parametrize("task", ["review", "label", "triage"])
def test_a_curator_attaches_replaces_and_removes(
    signed_in, cleo, ana, case, label_case, triage_set, task
):
    message = make_triage_case(triage_set, "easy", SAFE)
    case = {"review": case, "label": label_case, "triage": message}[task]
    url = f"/admin/moderation/{task.replace('review', '')}case/{case.pk}/change/"
    curator, field = signed_in(cleo), "posts-0-image_file" if task == "triage" else "image_file"

    def save(changes):
        fields = admin_form(curator, url)
        for inline in curator.get(url).context["inline_admin_formsets"]:
            parts = [*inline.formset.management_form, *inline.formset.forms[0]]
            fields |= {f.html_name: f.value() for f in parts if f.value() not in (None, "")}
        response = curator.post(url, fields | changes)
        case.refresh_from_db()
        return response

    plain = case.revision.posts
    assert "not a PNG" in save({field: upload(SVG)}).text
    unsaved = {field: upload(picture()), field.replace("image_file", "text"): ""}
    assert "Show the image that you chose" in save(unsaved).text

    save({field: upload(picture())})
    red, post = Image.objects.get(), case.revision.posts[0]
    assert post["image"] == red.pk
    assert post["metadata"].get("has_media") is (task == "review" or None)
    assert "Image: attached." in LogEntry.objects.latest("pk").get_change_message()
    assert sources(curator, url) == [f"/desk/images/{red.pk}/"]
    episode = begin(ana, case)
    assert (save({}).status_code, case.revision.number) == (302, 2)

    save({field: upload(picture(colour="blue"))})
    assert case.revision.posts[0]["image"] == Image.objects.exclude(pk=red.pk).get().pk
    save({f"{field}-clear": "on"})
    assert (case.revision.number, case.revision.posts) == (4, plain)
    player = signed_in(ana)
    assert player.get(*sources(player, episode)).content == bytes(red.content)


def test_only_those_who_may_see_the_case_get_its_image(signed_in, ana, ben, cleo, rhea, case):
    image, other = attach(case), attach(make_case(case.case_set), picture(colour="blue"))
    player = signed_in(ana)
    (link,) = sources(player, act(begin(ana, case), "allow_content"))
    bare = link.partition("?")[0]
    for client, url in [(player, link), (signed_in(cleo), bare), (signed_in(rhea), bare)]:
        response = client.get(url)
        assert (response.content, response["Content-Type"]) == (image.content, "image/png")
        assert response["Cache-Control"].startswith("private")
        assert (response["X-Content-Type-Options"], response["Vary"]) == ("nosniff", "Cookie")
    for client, url in [
        (signed_in(ben), link),
        (Client(), link),
        (player, bare),
        (player, f"{bare}?pass=é"),
        (player, link.replace(image.pk, other.pk)),
        (signed_in(cleo), bare.replace(image.pk, "0" * 64)),
    ]:
        assert client.get(url).status_code == 404


def test_a_queue_shows_an_image_once_it_is_reached_without_reading_it(signed_in, ana, triage_set):
    image, player = attach(queue := make_queue(triage_set), post=1), signed_in(ana)
    episode = begin(ana, queue)
    assert image.pk not in player.get(episode.get_absolute_url()).text
    for decisions in (["flag"], ["flag"], ["flag"] * 4):
        answer(episode, *decisions)
        with CaptureQueriesContext(connection) as queries:
            assert len(sources(player, episode)) == 1
        assert "moderation_image" not in str(queries.captured_queries)


def test_the_switches_follow_the_person_then_their_teams(signed_in, ana, case):
    attach(case)
    player, url = signed_in(ana), begin(ana, case).get_absolute_url()

    def switched_on():
        return re.findall(r'data-filter="(\w+)"[^>]* checked', player.get(url).text)

    def choose(**settings):
        form = player.get("/account/").context["form"]
        kept = {field.name: field.value() for field in form if field.value() is not None}
        assert player.post("/account/", kept | settings).status_code == 302

    assert switched_on() == ["blur"]
    ana.teams.add(Team.objects.create(name="Days", blur_images=False))
    assert switched_on() == []
    ana.teams.add(Team.objects.create(name="Nights", grey_images=True))
    assert switched_on() == ["blur", "grey"]
    choose(blur_images="False")
    assert switched_on() == ["grey"]
    choose(grey_images="False")
    assert switched_on() == []
    choose(blur_images="")
    assert switched_on() == ["blur"]


def test_an_outside_agent_gets_a_data_url(ana, case, label_case):
    image, plain = attach(case), make_case(case.case_set)
    attach(label_case)
    client = Client(
        headers={"Authorization": f"Bearer {tokens.issue(user=ana, name='bot', scope='play')}"}
    )
    for each, expected in [(case, data_url(image)), (label_case, data_url(image)), (plain, None)]:
        wanted, url = {"case_id": each.key}, f"/envs/{each.case_set.task}/reset"
        with CaptureQueriesContext(connection) as queries:
            seen = client.post(url, wanted, "application/json").json()["observation"]
        assert seen["image"] == expected
        assert ("moderation_image" in str(queries.captured_queries)) == bool(expected)


@pytest.fixture
def evaluate(case, model, monkeypatch):
    monkeypatch.setenv("API_BASE_URL", model.url)
    make_case(case.case_set, text='Only words, such as "image": this.')

    def command(*flags):
        arguments = ["--set", "drill", "--model", "small", "--concurrency", "1", *flags]
        call_command("evaluate", *arguments, stdout=(out := StringIO()))
        return out.getvalue(), Evaluation.objects.latest("pk")

    return command


def test_a_model_that_accepts_images_gets_them(evaluate, model, case, rhea, signed_in):
    image = attach(case)
    report, evaluation = evaluate("--images")
    parts, plain = (each["messages"][1]["content"] for each in model.requests)
    assert parts[1] == {"type": "image_url", "image_url": {"url": data_url(image)}}
    assert json.loads(parts[0]["text"])["post_metadata"]["has_media"]
    assert "image" not in json.loads(plain)
    stored = json.dumps(Call.objects.first().messages)
    assert image.pk in stored
    assert "base64" not in stored
    assert "left out" not in report
    assert len(sources(signed_in(rhea), f"{evaluation.get_absolute_url()}1/")) == 1


def test_any_other_run_says_what_was_left_out(evaluate, model, case, rhea, signed_in):
    attach(case)
    report, evaluation = evaluate()
    assert "left out" in json.loads(model.requests[0]["messages"][1]["content"])["image"]
    assert "images" not in evaluation.run.player.identity
    assert "1 image left out" in report
    assert "1 image was left out" in signed_in(rhea).get(evaluation.get_absolute_url()).text
    api = Client(
        headers={"Authorization": f"Bearer {tokens.issue(user=rhea, name='a', scope='full')}"}
    )
    assert api.get(f"/api/v1/evaluations/{evaluation.pk}").json()["images_left_out"] == 1
    exported = streamed(api.get("/api/v1/sets/drill/export", {"format": "sft"}))
    assert b"which was left out" in exported
    assert b"base64" not in exported


def test_a_set_round_trips_its_images_and_exam_flags(case_set):
    with transaction.atomic():
        for content in (picture(), with_exif(), picture()):
            attach(make_case(case_set), content)
        CaseSet.objects.update(for_exams=True)
        Case.objects.filter(key="R-002").update(for_exams=True)
        posts = [case.revision.posts for case in Case.objects.all()]
        file = dumped("drill")
        transaction.set_rollback(True)
    load(file)
    assert dumped("team") == file
    assert [case.revision.posts for case in Case.objects.all()] == posts
    assert Case.objects.get(for_exams=True, case_set__for_exams=True).key == "R-002"
    assert load(file).cases.unchanged == 3


def test_a_files_images_are_checked_as_uploads_are(case):
    digest = attach(case).pk

    def holding(*contents):
        given = [{"digest": digest, "base64": each} for each in contents]
        return json.dumps(json.loads(dumped("drill")) | {"images": given})

    assert "not a PNG" in refusal(holding(b64encode(SVG).decode()))
    assert "not valid base64" in refusal(holding("é?"))
    assert "not in the file" in refusal(holding())
    load(holding(b64encode(picture("JPEG", comment="A secret")).decode()))
    copy = Case.objects.get(case_set__slug="team")
    assert b"secret" not in bytes(Image.objects.get(pk=copy.revision.posts[0]["image"]).content)


def test_a_rooms_members_get_the_image_of_its_round(signed_in, cleo, ana, ben, case):
    image, room = attach(case), Room.objects.create(title="Monday", lead=cleo)
    room.members.add(cleo, ana)
    room.rounds.create(case=case, revision=case.revision)
    member = signed_in(ana)
    (link,) = sources(member, room)
    assert member.get(link).content == image.content
    assert signed_in(ben).get(link).status_code == 404
    assert sources(signed_in(ben), room) == []
