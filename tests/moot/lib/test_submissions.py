"""A form counts once, however often and however quickly it is sent."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import httpx2
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, connections
from django.db.models import F
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils.crypto import salted_hmac

from moderation.models import Decision, Import
from moot.lib.models import Submission
from players.models import Invitation, Token, User
from players.people import invitations, tokens
from tests.support.cast import PASSWORD, begin

TOKENS = "/account/tokens/"
NEW_TOKEN = {"name": "bot", "scope": "play"}


def browser_of(user=None):
    client = Client(enforce_csrf_checks=True)
    if user:
        client.force_login(user, backend="players.sessions.Backend")
    return client


def twin_of(client):
    """The browser as it is when it sends a second request before the first is answered."""
    twin = browser_of()
    twin.cookies.load({name: cookie.value for name, cookie in client.cookies.items()})
    return twin


def filled_in(client, url, **fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(url).text)[1]
    return {"csrfmiddlewaretoken": token, **fields}


def secret_in(response):
    return re.search(r"moot_[0-9a-f]{40}", response.text)[0]


def wait(**time):
    Submission.objects.update(updated_at=F("updated_at") - timedelta(**time))


def test_a_repeat_gets_the_first_answer_and_the_secret_is_not_readable_in_the_database(ana):
    client = browser_of(ana)
    form = filled_in(client, TOKENS, **NEW_TOKEN)
    first, second = client.post(TOKENS, form), client.post(TOKENS, form)
    assert tokens.find(secret_in(second)) == Token.objects.get()
    assert (second.content, second.headers) == (first.content, first.headers)
    stored = bytes(Submission.objects.get().response)
    assert secret_in(first).encode() not in stored


def test_a_later_reload_is_told_so_and_shown_no_secret(ana):
    client = browser_of(ana)
    form = filled_in(client, TOKENS, **NEW_TOKEN)
    secret = secret_in(client.post(TOKENS, form))
    wait(days=3)
    page = client.post(TOKENS, form, follow=True).text
    assert "had already been sent" in page
    assert secret not in page
    assert Token.objects.count() == 1


def test_a_forms_stored_key_does_not_depend_on_where_the_code_is(ana):
    client = browser_of(ana)
    form = filled_in(client, TOKENS, **NEW_TOKEN)
    client.post(TOKENS, form)
    sent = json.dumps([TOKENS, sorted((name, [value]) for name, value in form.items()), []])
    digest = salted_hmac("moot.lib.submissions", sent, algorithm="sha512").hexdigest()
    assert Submission.objects.get().key == digest[:64]


def test_another_session_gets_no_copy(ana, ben):
    client = browser_of(ana)
    form = filled_in(client, TOKENS, **NEW_TOKEN)
    secret = secret_in(client.post(TOKENS, form))
    for other in browser_of(ben), browser_of():
        assert secret not in other.post(TOKENS, form, follow=True).text


def test_a_fresh_page_or_other_values_are_another_submission(ana):
    client = browser_of(ana)
    form = filled_in(client, TOKENS, **NEW_TOKEN)
    for each in form, form | {"name": "other"}, filled_in(client, TOKENS, **NEW_TOKEN):
        client.post(TOKENS, each)
    assert Token.objects.count() == 3


@pytest.mark.parametrize("has_read_the_first", [False, True])
def test_creating_an_account_twice_signs_in(db, has_read_the_first):
    client, url = browser_of(), invitations.invite_first_admin()
    form = filled_in(client, url, username="root", password=PASSWORD, password_again=PASSWORD)
    second = client if has_read_the_first else twin_of(client)
    client.post(url, form)
    assert second.post(url, form, follow=True).context["user"] == User.objects.get()


def test_changing_a_password_twice_stays_signed_in(ana):
    client, url, new = browser_of(ana), "/account/password/", "another long phrase"
    form = filled_in(client, url, old_password=PASSWORD, new_password1=new, new_password2=new)
    second = twin_of(client)
    client.post(url, form)
    assert "Your password is changed." in second.post(url, form, follow=True).text


def test_the_admin_makes_one_invitation_and_shows_its_link(root):
    client, url = browser_of(root), "/admin/players/invitation/add/"
    form = filled_in(client, url, note="Dana", role="moderator")
    second = twin_of(client)
    client.post(url, form)
    link = re.search(r"/account/join/([\w-]+)/", second.post(url, form, follow=True).text)
    assert invitations.find(link[1]) == Invitation.objects.get()


def test_an_upload_is_known_by_its_contents(cleo):
    client = browser_of(cleo)
    form = filled_in(client, "/import/")
    contents = [b"text\nOne\n", b"text\nOne\n", b"text\nTwo\n"]
    for each in contents:
        client.post("/import/", form | {"file": SimpleUploadedFile("posts.csv", each)})
    assert sorted(each.path.read_bytes() for each in Import.objects.all()) == contents[1:]


def test_a_failure_may_be_tried_again(ana, monkeypatch):
    client = browser_of(ana)
    client.raise_request_exception = False
    form = filled_in(client, TOKENS, **NEW_TOKEN)
    with monkeypatch.context() as patch:
        patch.setattr(tokens, "issue", lambda **_: 1 / 0)
        assert client.post(TOKENS, form).status_code == 500
    assert tokens.find(secret_in(client.post(TOKENS, form)))


def test_a_form_that_met_the_sign_in_page_was_not_sent(ana):
    client = browser_of(ana)
    form = filled_in(client, TOKENS, **NEW_TOKEN)
    del client.cookies["moot_session"]
    assert "sign-in" in client.post(TOKENS, form)["Location"]
    client.force_login(ana, backend="players.sessions.Backend")
    assert tokens.find(secret_in(client.post(TOKENS, form)))


def test_the_repeat_of_a_request_whose_server_died_is_not_run(ana):
    client = browser_of(ana)
    form = filled_in(client, TOKENS, **NEW_TOKEN)
    client.post(TOKENS, form)
    Submission.objects.update(location="", response=None)
    wait(minutes=2)
    response = client.post(TOKENS, form)
    assert (response.status_code, Token.objects.count()) == (409, 1)
    assert "whether it took effect" in response.text


def test_old_copies_and_rows_go(ana):
    client = browser_of(ana)
    for age in {"days": 15}, {"minutes": 2}, {"seconds": 0}:
        client.post(TOKENS, filled_in(client, TOKENS, **NEW_TOKEN))
        wait(**age)
    rows = Submission.objects.order_by("updated_at")
    assert [bool(row.response) for row in rows] == [False, True]


def test_a_verdict_pays_nothing_for_it(ana, case):
    client, url = browser_of(ana), begin(ana, case).get_absolute_url()
    form = filled_in(client, url, do="decide", verdict="remove_content")
    with CaptureQueriesContext(connection) as queries:
        client.post(url, form)
        client.post(url, form)
    assert Submission._meta.db_table not in str(queries.captured_queries)
    assert Decision.objects.count() == 1


def test_repeats_on_other_connections_at_the_same_moment(transactional_db, ana):
    client, start = browser_of(ana), Barrier(4)
    form = filled_in(client, TOKENS, **NEW_TOKEN)

    def send(twin):
        start.wait()
        try:
            return secret_in(twin.post(TOKENS, form))
        finally:
            connections.close_all()

    with ThreadPoolExecutor(4) as threads:
        (secret,) = set(threads.map(send, [twin_of(client) for _ in range(4)]))
    assert tokens.find(secret) == Token.objects.get()


@pytest.mark.slow
def test_a_repeat_that_reaches_another_process_waits_for_the_first(server, ana, monkeypatch):
    client, issue, repeats = browser_of(ana), tokens.issue, []
    form = filled_in(client, TOKENS, **NEW_TOKEN)
    cookies = {name: cookie.value for name, cookie in client.cookies.items()}
    with ThreadPoolExecutor(1) as thread, httpx2.Client(cookies=cookies, timeout=60) as other:

        def issue_slowly(**fields):
            repeats.append(thread.submit(other.post, server + TOKENS, data=form))
            with pytest.raises(TimeoutError):
                repeats[0].result(timeout=2)
            return issue(**fields)

        monkeypatch.setattr(tokens, "issue", issue_slowly)
        assert secret_in(client.post(TOKENS, form)) == secret_in(repeats[0].result())
    assert Token.objects.count() == 1
