from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.db.models import F

from players.models import User
from tests.support.cast import PASSWORD

URL = "/account/sign-in/"


def attempt(client, password, name="ana", address="127.0.0.1"):
    return client.post(URL, {"username": name, "password": password}, REMOTE_ADDR=address)


def test_sign_in_ignores_the_case_of_the_name_and_sign_out_ends_it(client, ana):
    assert attempt(client, PASSWORD, " Ana").url == "/"
    assert client.get("/").status_code == 200
    client.post("/account/sign-out/")
    assert client.get("/").url == f"{URL}?next=/"


def test_ten_failures_pause_that_name_at_that_address(client, ana, ben):
    codes = [attempt(client, "no", name).status_code for name in ["ana", "ANA"] * 5]
    assert codes == [200] * 9 + [429]
    refused = attempt(client, PASSWORD)
    assert refused.status_code == 429
    assert "Try again in 15 minutes" in refused.text
    assert attempt(client, PASSWORD, address="127.0.0.2").status_code == 302
    client.logout()
    assert attempt(client, PASSWORD, "ben").status_code == 302


def test_the_pause_ends_by_itself(client, ana):
    for _ in range(10):
        attempt(client, "no")
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert attempt(client, PASSWORD).status_code == 302


def test_an_admin_can_end_the_pause(client, ana, root, signed_in):
    for _ in range(10):
        attempt(client, "no")
    signed_in(root).post("/admin/players/user/", {"action": "unlock", "_selected_action": ana.pk})
    assert attempt(client, PASSWORD).status_code == 302


@pytest.mark.parametrize("name", ["a\0b", "x" * 5000, "<b>ana</b>", ""])
def test_odd_names_are_refused_politely(client, db, name):
    response = attempt(client, "no", name)
    assert response.status_code == 200
    assert "<b>ana" not in response.text


def test_an_inactive_user_cannot_sign_in(client, ana):
    User.objects.update(is_active=False)
    assert "do not match an active account" in attempt(client, PASSWORD).text


def test_changing_the_password_signs_other_browsers_out(ana, signed_in):
    here, elsewhere = signed_in(ana), signed_in(ana)
    new = {"new_password1": "quite another phrase", "new_password2": "quite another phrase"}
    assert here.post("/account/password/", {"old_password": "no", **new}).status_code == 200
    assert here.post("/account/password/", {"old_password": PASSWORD, **new}).status_code == 302
    assert (here.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)
    assert User.objects.get().check_password("quite another phrase")


@pytest.mark.parametrize("path", ["/", "/desk/", "/desk/runs/", "/precedents/", "/account/"])
def test_pages_need_a_user(client, db, path):
    assert client.get(path).url == f"{URL}?next={path}"


@pytest.mark.parametrize(
    ("role", "library", "team"),
    [("moderator", 403, 403), ("researcher", 403, 403), ("curator", 200, 403), ("admin", 200, 200)],
)
def test_what_each_role_may_open_in_the_admin(db, signed_in, role, library, team):
    client = signed_in(User.objects.create_user("someone", role=role))
    for path in ["moderation/case", "moderation/rubric", "precedents/precedent"]:
        assert client.get(f"/admin/{path}/", follow=True).status_code == library
    for path in ["players/user", "players/invitation/add"]:
        assert client.get(f"/admin/{path}/", follow=True).status_code == team


def test_the_admin_uses_the_one_sign_in_page(client, db):
    assert client.get("/admin/", follow=True).redirect_chain[-1][0] == f"{URL}?next=%2Fadmin%2F"


def test_the_only_admin_cannot_step_down(root, signed_in):
    url = f"/admin/players/user/{root.pk}/change/"
    assert "only admin" in signed_in(root).post(url, {"role": "curator", "is_active": "on"}).text
    assert User.objects.get().role == "admin"
