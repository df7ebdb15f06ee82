import json
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from moderation import secrecy
from moderation.importing import jobs
from moderation.models import Case, CaseSet, Import
from players.people import tokens
from research.comparison.snapshots import compare
from tests.moderation.importing.loading import sample
from tests.moderation.importing.oversized import shared_string_workbook
from tests.support.processes import eventually

MAPPING = {"set": "mine", "text": "text", "answer": "label"}
ROUTE = "/api/v1/imports"


def form(content=b"text,label\nHello,ok\nGo home,hate\n", mapping=MAPPING, **more):
    return {"file": SimpleUploadedFile("a.csv", content), "mapping": json.dumps(mapping), **more}


def finished(client, data):
    started = client.post(ROUTE, data)
    assert (started.status_code, started.json()["status"]) == (202, "queued")
    jobs.ImportJob(started.json()["id"]).work()
    return client.get(f"{ROUTE}/{started.json()['id']}").json()


def test_a_dry_run_an_import_and_the_same_again(api, rhea):
    for more, added, stored in [({"dry_run": "true"}, 2, 0), ({}, 2, 2), ({}, 0, 2)]:
        report = finished(api(rhea), form(**more))["report"]
        assert (report["cases"]["added"], Case.objects.count()) == (added, stored)
    assert not any(upload.folder.exists() for upload in Import.objects.all())


def test_an_earlier_report_is_closed_to_someone_examined_on_its_set(api, rhea, signed_in):
    pk, case = finished(api(rhea), form())["id"], Case.objects.first()
    seal = secrecy.seal(case_set=case.case_set, cases=[case.pk], sitters=[rhea], team=None)
    ways = [(api(rhea), f"{ROUTE}/{pk}"), (signed_in(rhea), Import(pk=pk).get_absolute_url())]
    assert [client.get(path).status_code for client, path in ways] == [403, 403]
    secrecy.lift(seal)
    assert [client.get(path).status_code for client, path in ways] == [200, 200]


@pytest.mark.parametrize(
    ("how", "cases"),
    [({"no_header": True, "text": "1", "answer": "2"}, 3), ({"header_row": 1}, 2)],
)
def test_the_header_can_be_chosen(api, cleo, how, cases):
    assert finished(api(cleo), form(mapping=MAPPING | how))["report"]["cases"]["added"] == cases


def test_labels_scores_and_votes_reach_the_comparison(api, cleo):
    def compared(name, **fields):
        mapping = {"set": name.partition(".")[0], "text": "text", "id": "id", **fields}
        assert finished(api(cleo), form(sample(name), mapping))["errors"] == []
        return compare(CaseSet.objects.get(slug=mapping["set"]))

    labels = compared("label-columns.csv", answer=["insult", "threat"], multi_label=True).per_label
    assert [(each.label, each.known) for each in labels] == [("insult", 4), ("threat", 3)]
    (classifier,) = compared("scores.csv", answer="key", scores=["tox"]).players
    assert classifier.roc_auc == pytest.approx(8 / 9)
    people = compared("vote-counts.csv", votes={"spam": "n_spam", "fine": "n_fine"}).humans
    assert (people.ratings, people.krippendorff_alpha) == (15, pytest.approx(0.35))


def test_a_field_given_twice_is_refused(api, cleo):
    data = form() | {"mapping": '{"set": "a", "text": "t", "answer": "x", "answer": "y"}'}
    assert "mapping.answer" in api(cleo).post(ROUTE, data).json()["message"]


def test_faults_in_the_file_are_the_jobs_errors(api, cleo):
    found = finished(api(cleo), form(mapping=MAPPING | {"text": "body"}))
    assert (found["status"], found["report"]) == ("failed", None)
    assert "no column “body”" in found["errors"][0]


@pytest.mark.parametrize(
    ("mapping", "cause"),
    [({"set": "a", "txt": "b"}, "mapping.txt"), ([], "mapping"), ({"set": "\0"}, "be stored")],
)
def test_a_faulty_mapping_is_refused_at_once(api, cleo, mapping, cause):
    answer = api(cleo).post(ROUTE, form(mapping=mapping))
    assert answer.status_code == 422
    assert cause in answer.json()["message"]


def test_only_the_owner_and_admins_see_it(api, ana, cleo, rhea, root):
    address = f"{ROUTE}/{finished(api(cleo), form())['id']}"
    assert [api(user).get(address).status_code for user in (ana, rhea, root)] == [403, 404, 200]
    assert api(ana).post(ROUTE, form()).status_code == 403


def connect(server):
    return closing(HTTPConnection(urlsplit(server).netloc, timeout=20))


def bearer(user, scope="full"):
    return {"Authorization": f"Bearer {tokens.issue(user=user, name='test', scope=scope)}"}


def test_a_large_body_is_refused_before_any_of_it_is_sent(server, signed_in, ana, cleo):
    session = {"Cookie": f"moot_session={signed_in(ana).cookies['moot_session'].value}"}
    for path, headers, megabytes, status, cause in [
        (ROUTE, bearer(cleo), 600, 413, "MOOT_MAX_IMPORT_BYTES"),
        (ROUTE, {}, 2, 401, "token"),
        (ROUTE, bearer(cleo, "play"), 2, 403, "only play"),
        ("/import/", session, 2, 403, "curators"),
        ("/import/", {}, 2, 401, "Sign in"),
        ("/simulations/logs/", session, 20, 403, "Share logs"),
        ("/api/v1/share-logs", bearer(cleo), 600, 413, "MOOT_MAX_IMPORT_BYTES"),
        ("/account/sign-in/", {}, 20, 413, "at most"),
    ]:
        with connect(server) as connection:
            connection.request(
                "POST", path, headers=headers | {"Content-Length": megabytes * 10**6}
            )
            answer = connection.getresponse()
            assert (answer.status, cause in answer.read().decode()) == (status, True)


def test_a_body_of_unknown_length_is_refused_as_it_passes_the_limit(server):
    with connect(server) as connection:
        connection.request("POST", "/account/sign-in/", (b"x" * 10**6 for _ in range(20)))
        answer = connection.getresponse()
        assert (answer.status, answer.headers["Connection"]) == (413, "close")


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_large_upload_arrives_whole(server, cleo, is_chunked):
    rows = "".join(f"{'word ' * 10_000}{number},ok\n" for number in range(60))
    body = encode_multipart(BOUNDARY, form(f"text,label\n{rows}".encode()))
    headers = bearer(cleo) | {"Content-Type": MULTIPART_CONTENT}
    with connect(server) as connection:
        connection.request("POST", ROUTE, iter([body]) if is_chunked else body, headers)
        assert connection.getresponse().status == 202
    eventually(lambda: Import.objects.get().is_imported)
    assert Case.objects.count() == 60


@pytest.mark.slow
def test_the_server_outlives_a_workbook_that_asks_for_gigabytes(server, cleo):
    headers = bearer(cleo) | {"Content-Type": MULTIPART_CONTENT}
    for data in (form(shared_string_workbook(20_000, 3, 90_000)), form()):
        with connect(server) as connection:
            connection.request("POST", ROUTE, encode_multipart(BOUNDARY, data), headers)
            assert connection.getresponse().status == 202
        eventually(lambda: not Import.objects.active().exists())
    ordinary, huge = Import.objects.all()
    assert "MOOT_MAX_READER_BYTES" in huge.errors[0]
    assert (huge.deaths, ordinary.is_imported) == (0, True)
