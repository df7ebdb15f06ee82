from django.test import Client

from players.models import Invitation, Mail, Team, User
from tests.support.cast import PASSWORD

JSON = "application/json"


def faults(response):
    assert response.status_code == 422
    return {each["field"]: each["message"] for each in response.json()["faults"]}


def test_an_admin_makes_changes_and_deactivates_a_user(api, root):
    admin, new = api(root), {"name": "Dee", "email": "dee@x.org", "time_zone": "tokyo"}
    assert "Asia/Tokyo?" in faults(admin.post("/api/v1/users", new, JSON))["time_zone"]
    made = admin.post("/api/v1/users", new | {"time_zone": "Asia/Tokyo"}, JSON).json()
    assert "taken" in faults(admin.post("/api/v1/users", new, JSON))["name"]
    Client().post(made["link"], {"password": PASSWORD, "password_again": PASSWORD})
    dee, path = User.objects.get(username="dee"), f"/api/v1/users/{made['id']}"
    assert dee.check_password(PASSWORD)

    changed = admin.patch(path, {"role": "curator"}, JSON).json()
    assert changed.items() >= {"role": "curator", "time_zone": "Asia/Tokyo", "active": True}.items()
    theirs = api(dee)
    assert theirs.post("/api/v1/invitations", {"people": ["Eve"]}, JSON).json()["invited"]
    higher = {"people": ["Fay"], "role": "curator"}
    assert theirs.post("/api/v1/invitations", higher, JSON).status_code == 403
    admin.patch(path, {"active": False}, JSON)
    assert theirs.get("/api/v1/teams").status_code == 401
    assert not Invitation.objects.filter(used_at=None).exists()
    (found,) = admin.get("/api/v1/users", {"active": False, "email": "DEE@x.org"}).json()["items"]
    assert (found["name"], "password" in found) == ("dee", False)


def test_the_last_admin_stays(api, root):
    for change in [{"role": "curator"}, {"active": False}]:
        refused = api(root).patch(f"/api/v1/users/{root.pk}", change, JSON)
        assert "only admin" in faults(refused)[""]
    assert User.objects.get(is_active=True).role == "admin"


def test_correcting_an_address_revokes_the_link_that_went_to_it(api, root, settings):
    settings.EMAIL_HOST, admin = "localhost", api(root)
    made = admin.post("/api/v1/users", {"name": "dee", "email": "de@x.org"}, JSON).json()
    assert Mail.objects.get().address == "de@x.org"
    admin.patch(f"/api/v1/users/{made['id']}", {"email": "dee@x.org"}, JSON)
    assert (Client().get(made["link"]).status_code, Mail.objects.count()) == (410, 0)


def test_a_team_keeps_what_an_edit_leaves_out(api, cleo, ana, ben):
    lead = api(cleo)
    made = lead.post("/api/v1/teams", {"name": "Nights", "members": ["Ana", "ben"]}, JSON).json()
    assert (made["members"], made["blur_images"]) == (["ana", "ben"], True)
    path = f"/api/v1/teams/{made['id']}"
    assert lead.patch(path, {"name": "Days"}, JSON).json() == made | {"name": "Days"}
    assert "'zed'" in faults(lead.patch(path, {"members": ["zed"]}, JSON))["members"]
    assert "name" in faults(lead.post("/api/v1/teams", {"name": "Days"}, JSON))
    assert lead.patch(path, {"members": ["ben"]}, JSON).json()["members"] == ["ben"]
    assert Team.objects.count() == 1
