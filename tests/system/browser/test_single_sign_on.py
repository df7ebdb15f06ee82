import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from players.models import User
from players.people import invitations
from tests.support import processes, sign_on_provider


@pytest.fixture
def provider():
    with sign_on_provider.running() as running:
        yield running


@pytest.fixture
def server(own_processes, provider):
    variables = provider.variables(ROLE_CLAIM="realm_access.roles")
    with processes.serving(processes.shared_environment(**variables, MOOT_PASSWORDS="no")) as moot:
        yield moot.url


def authorise(page, subject):
    page.locator("input[name=sub]").fill(subject)
    page.keyboard.press("Enter")


@pytest.mark.either_mode
def test_people_sign_in_and_connect_through_a_real_provider(provider, server, visit, ana, root):
    provider.knows("s1", preferred_username="ida", realm_access={"roles": ["curator"]})
    provider.knows("s2", realm_access={"roles": ["moderator"]})
    provider.knows("s3", realm_access={"roles": ["admin"]})
    page = visit(None, "/account/tokens/")
    expect(page.get_by_label("Password")).to_have_count(0)
    assert not Axe().run(page).violations_count
    page.get_by_role("link", name="Sign in with single sign-on").dblclick()
    authorise(page, "s1")
    expect(page.get_by_role("heading", name="Tokens")).to_be_visible()
    expect(page.get_by_role("link", name="ida: settings")).to_be_visible()
    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("link", name="Sign in with single sign-on").click()
    page.wait_for_url("**prompt=login**")
    authorise(page, "a-stranger")
    expect(page.get_by_text("gives you no role")).to_be_visible()

    page.goto(invitations.invite_to_set_password(user=root, by=None))
    page.get_by_role("button", name="Continue with single sign-on").dblclick()
    authorise(page, "s3")
    expect(page.get_by_role("link", name="root: settings")).to_be_visible()

    page = visit(ana, "/account/")
    page.get_by_role("button", name="Connect to single sign-on").dblclick()
    authorise(page, "s2")
    expect(page.get_by_text("This account is connected")).to_be_visible()
    connected = dict(User.objects.values_list("username", "oidc_subject"))
    assert connected == {"ida": "s1", "ana": "s2", "root": "s3"}
