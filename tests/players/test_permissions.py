import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.core.exceptions import PermissionDenied

from players import permissions
from players.models import User
from players.permissions import Role

ROOT = Path(permissions.__file__).parents[1]
APPS = ["moot", "research", "training", "moderation", "simulation", "precedents", "players"]
ALLOWED = {
    "lead": "curator admin",
    "use_admin": "curator admin",
    "edit_library": "curator admin",
    "read_any_key": "curator admin",
    "import": "curator researcher admin",
    "see_cases": "curator researcher admin",
    "see_any_image": "curator researcher admin",
    "see_any_simulation": "curator researcher admin",
    "upload_share_logs": "curator researcher admin",
    "evaluate": "researcher admin",
    "compare": "researcher admin",
    "export": "researcher admin",
    "run_batches": "researcher admin",
    "see_any_run": "researcher admin",
    "call_models": "researcher admin",
    "change_parameters": "researcher admin",
    "administer": "admin",
    "control_any_job": "admin",
    "see_any_share_log": "admin",
}


@pytest.mark.parametrize("role", Role.values)
def test_each_role_may_do_what_the_table_says(role):
    assert User(role=role).may == {action: role in who.split() for action, who in ALLOWED.items()}
    assert not any(User(role=role, is_active=False).may.values())


def test_a_query_finds_those_whom_the_predicate_allows(db):
    for role in Role.values:
        User.objects.create(username=role, role=role)
        User.objects.create(username=f"former-{role}", role=role, is_active=False)
    for action, permission in permissions.BY_ACTION.items():
        found = User.objects.filter(permission.holders()).values_list("username", flat=True)
        assert set(found) == set(ALLOWED[action].split()), action


def test_requiring_gives_the_user_back_or_refuses_with_a_sentence():
    curator = User(role=Role.CURATOR)
    assert permissions.may_lead.require(curator) is curator
    with pytest.raises(PermissionDenied, match=r"^This is for researchers and admins\.$"):
        permissions.may_evaluate.require(curator)


@pytest.mark.parametrize(
    ("role", "apps"),
    [
        ("moderator", []),
        ("researcher", []),
        ("curator", ["moderation", "precedents"]),
        ("admin", ["moderation", "precedents", "players"]),
    ],
)
def test_the_admin_opens_the_library_to_curators_and_people_to_admins(role, apps):
    every = ["moderation", "precedents", "players"]
    assert [app for app in every if User(role=role).has_perm(f"{app}.change_thing")] == apps


@pytest.mark.parametrize("role", Role.values)
@pytest.mark.parametrize("owns", [True, False])
@pytest.mark.parametrize("calls_a_model", [True, False])
def test_a_job_is_controlled_by_its_owner_or_an_admin(role, owns, calls_a_model):
    user = User(pk=1, role=role)
    job = SimpleNamespace(owner_id=1 if owns else 2, calls_a_model=calls_a_model)
    assert permissions.may_control(user, job.owner_id) == (owns or role == "admin")
    runs = role == "admin" or (owns and (role == "researcher" or not calls_a_model))
    assert permissions.may_run(user, job) == runs


def lines_matching(pattern, files):
    return [
        f"{file.relative_to(ROOT)}: {line.strip()}"
        for file in files
        for line in file.read_text().splitlines()
        if re.search(pattern, line)
    ]


def test_no_other_module_reads_a_role_to_decide():
    files = [
        file
        for app in APPS
        for file in (ROOT / app).rglob("*.py")
        if "migrations" not in file.parts and file != Path(permissions.__file__)
    ]
    name = r"""(\bRole\.[A-Z]|["'](moderator|curator|researcher|admin)["'])"""
    compared = r"([=!]=|\bi[ns]) [(\[{]?Role\.[A-Z]|\b(user|auth|by|owner)\.role ([=!]=|i[ns]|not)"
    queried = rf"__role(__in)?=|\brole__in=|\b(filter|exclude|get|Q)\([^)]*\brole={name}"
    found = lines_matching(rf"{compared}|{queried}|\.is_(staff|superuser)\b", files)
    # That is the role which an invitation gives, and not one that somebody has.
    assert [line for line in found if "Invitation.Purpose.JOIN" not in line] == []


def test_templates_ask_only_for_permissions_that_exist():
    """A template takes an unknown name for False, and so would hide a link from everyone."""
    files = list((ROOT / "templates").rglob("*.html"))
    decides = r"{% (if|elif) [^%]*\buser\.(role|is_staff|is_admin|is_superuser|can_)"
    assert lines_matching(decides, files) == []
    asked = {name for file in files for name in re.findall(r"\.may\.(\w+)", file.read_text())}
    assert "lead" in asked
    assert asked <= set(ALLOWED)
