import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from moderation import secrecy
from moderation.models import CaseSet


def offered(client, path="/sets/mine/"):
    """The header's buttons, and the tabs."""
    frame = re.search(r"set-header.*?</nav>", client.get(path).text, re.DOTALL)[0]
    frame = re.sub(r"<form.*?</form>", "", frame, flags=re.DOTALL)
    return " | ".join(re.findall(r">([^<>]+)</(?:a|button)>", frame))


def test_each_role_is_offered_its_own_buttons_and_tabs(mine, signed_in, ana, cleo, rhea):
    assert offered(signed_in(ana)) == "Play | Overview | Policy"
    assert offered(signed_in(cleo)) == "Play | Import more | Overview | Cases | Policy | Audits"
    every = "Play | Run a model | Export | Import more | Overview | Cases | Policy | Runs | Compare"
    assert offered(signed_in(rhea)) == offered(signed_in(rhea), "/research/sets/mine/") == every
    assert "4 cases · 3 with keys · policy v1" in signed_in(ana).get("/sets/mine/").text


@pytest.mark.parametrize("flag", ["for_exams", "retired"])
def test_a_moderator_gets_no_set_that_is_kept_for_exams_or_retired(
    mine, signed_in, ana, rhea, flag
):
    naming = ["/sets/", "/precedents/mine/", "/precedents/?policy=mine"]
    assert all("/sets/mine/" in signed_in(ana).get(path).text for path in [*naming, "/desk/"])
    CaseSet.objects.update(**{flag: True})
    for user, sees in [(ana, False), (rhea, True)]:
        client = signed_in(user)
        assert ["/sets/mine/" in client.get(path).text for path in naming] == [sees] * 3
        assert client.get("/sets/mine/").status_code == (200 if sees else 404)


def test_an_open_exam_leaves_the_page_without_what_is_sealed(mine, signed_in, rhea):
    case, client = mine.cases.get(key="a"), signed_in(rhea)
    secrecy.seal(case_set=mine, cases=[case.pk], sitters=[rhea])
    assert offered(client) == "Play | Overview | Policy"
    assert "hidden from you until that is over" in client.get("/sets/mine/").text
    for path in ["cases/", f"cases/{case.pk}/", f"cases/{case.pk}/edit/", "edit/"]:
        assert client.get(f"/sets/mine/{path}").status_code == 403


def test_cases_are_counted_once_for_each_change(mine, signed_in, ana):
    client = signed_in(ana)
    client.get("/sets/mine/")
    with CaptureQueriesContext(connection) as queries:
        client.get("/sets/mine/")
    assert not [each for each in queries if "moderation_caserevision" in each["sql"]]


def test_play_and_import_more_start_on_this_set(case, mine, signed_in, rhea):
    client = signed_in(rhea)
    assert re.search(r'value="mine"[^>]* checked', client.get("/desk/?set=mine").text)
    file = SimpleUploadedFile("more.csv", b"text,key\nHello,fine\n")
    form = client.post("/import/?set=drill", {"file": file}, follow=True).context["form"]
    assert (form["set"].value(), form["task"].value()) == ("drill", "review")
