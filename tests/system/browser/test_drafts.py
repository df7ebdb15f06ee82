"""What was typed in any form comes back, but only to its writer and only while it is current."""

from urllib.parse import urljoin

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from moderation.models import Post
from players.models import Token
from precedents.models import Precedent, Tag
from tests.support import pictures
from tests.support.cast import SAFE, begin, edit, make_triage_case, url_of

pytestmark = pytest.mark.either_mode

TOKENS = "/account/tokens/"
COUNT_IMAGES = """() => new Promise((resolve) => {
    indexedDB.open("moot-drafts").onsuccess = ({ target }) => {
        const count = target.result.transaction("images").objectStore("images").count();
        count.onsuccess = () => resolve(count.result);
    };
})"""


def tab_of(page, url=None):
    other = page.context.new_page()
    other.goto(url or page.url)
    return other


def stored(page):
    return page.evaluate("JSON.stringify(localStorage)")


def become(page, client):
    session = client.cookies[settings.SESSION_COOKIE_NAME]
    cookie = {"name": session.key, "value": session.value, "url": urljoin(page.url, "/")}
    page.context.add_cookies([cookie])


@pytest.fixture
def precedent(policy):
    return Precedent.objects.get(key="P-003")


def test_a_second_tab_has_the_reason_and_an_idle_one_leaves_it(visit, ana, case):
    page = visit(ana, begin(ana, case))
    idle = tab_of(page)
    page.get_by_label("Escalate").check()
    page.get_by_label("Reason").fill("Half written")
    idle.close(run_before_unload=True)
    other = tab_of(page)
    expect(other.get_by_label("Reason")).to_have_value("Half written")
    expect(other.get_by_label("Escalate")).to_be_checked()
    other.get_by_role("button", name="Submit").click()
    expect(other.locator("#outcome")).to_be_visible()
    assert "Half written" not in stored(other)


def test_ticks_outlast_a_reload_until_they_are_discarded(visit, ana):
    page = visit(ana, "/account/")
    page.get_by_label("single-key").uncheck()
    page.locator("[name=blur_images][value=False]").check()
    page.reload()
    expect(page.get_by_label("single-key")).not_to_be_checked()
    expect(page.locator("[name=blur_images][value=False]")).to_be_checked()
    with page.expect_navigation():
        page.get_by_role("button", name="Discard the draft").click()
    expect(page.get_by_label("single-key")).to_be_checked()
    assert stored(page) == "{}"


def test_a_token_is_made_and_shown_once(visit, ana):
    page = visit(ana, TOKENS)
    page.get_by_label("Name").fill("bot")
    page.get_by_role("button", name="Create a token").dblclick()
    expect(page.locator(".secret").first).to_be_visible()
    page.wait_for_load_state()
    page.reload()
    expect(page.locator(".secret")).to_have_count(0)
    assert (Token.objects.count(), stored(page)) == (1, "{}")


def test_nothing_is_kept_from_a_form_with_a_password(visit, ana):
    page = visit(ana, "/account/password/")
    page.get_by_label("Old password").fill("my secret")
    page.reload()
    assert stored(page) == "{}"


def test_an_admin_form_outlasts_being_signed_out_and_is_only_its_writers(
    visit, signed_in, cleo, root, precedent
):
    page = visit(cleo, url_of(precedent))
    page.locator("#id_reason").fill("A better reason.")
    page.locator(".field-tags .select2-selection").click()
    page.get_by_role("option", name="money").last.click()
    Session.objects.all().delete()
    page.get_by_role("button", name="Save", exact=True).click()
    page.wait_for_url("**/sign-in/**")

    become(page, signed_in(root))
    page.goto(url_of(precedent))
    expect(page.locator("#id_reason")).to_have_value("So decided.")

    become(page, signed_in(cleo))
    page.goto(url_of(precedent))
    expect(page.locator("#id_reason")).to_have_value("A better reason.")
    expect(page.locator(".field-tags .select2-selection")).to_contain_text("money")
    page.get_by_role("button", name="Save and continue").click()
    expect(page.locator(".messagelist")).to_be_visible()
    page.wait_for_load_state()
    precedent.refresh_from_db()
    assert (precedent.reason, precedent.tags.get().name) == ("A better reason.", "money")
    assert stored(page) == "{}"


def test_signing_out_deletes_text_and_images(visit, cleo, triage_set):
    case = make_triage_case(triage_set, "hard", SAFE, SAFE)
    page = visit(cleo, f"/admin/moderation/triagecase/{case.pk}/change/")
    image = {"name": "a.png", "mimeType": "image/png", "buffer": pictures.picture()}
    page.locator("[name=posts-0-image_file]").set_input_files(image)
    other = tab_of(page, TOKENS)
    other.get_by_label("Name").fill("Half written")
    assert "Half written" in stored(other)
    assert other.evaluate(COUNT_IMAGES) == 1
    other.get_by_role("button", name="Sign out").click()
    other.wait_for_url("**/sign-in/")
    page.goto(other.url)  # Nor does a tab that was open write its draft back as it leaves.
    assert (stored(page), page.evaluate(COUNT_IMAGES)) == ("{}", 0)


def test_a_draft_is_not_put_over_a_record_that_has_changed(visit, cleo, curator, precedent):
    page = visit(cleo, url_of(precedent))
    page.locator("#id_reason").fill("My old wording.")
    assert edit(curator, precedent, content="Minister replaced by a swede.").status_code == 302
    page.reload()
    expect(page.locator(".draft-notice")).to_contain_text("My old wording.")
    expect(page.locator("#id_reason")).to_have_value("So decided.")


def test_a_refused_form_outlasts_a_reload_and_an_accepted_one_is_gone(visit, cleo, policy):
    page = visit(cleo, "/admin/precedents/tag/add/")
    page.get_by_label("Name").fill("money")
    page.keyboard.press("Enter")
    expect(page.locator(".errornote")).to_be_visible()
    page.wait_for_load_state()
    page.reload()
    expect(page.get_by_label("Name")).to_have_value("money")
    page.get_by_label("Name").fill("fees")
    page.get_by_role("button", name="Save and add another").dblclick()
    expect(page.locator(".messagelist .success")).to_be_visible()
    page.wait_for_load_state()
    expect(page.get_by_label("Name")).to_have_value("")
    assert Tag.objects.filter(name="fees").count() == 1


def test_a_form_that_is_swapped_in_again_keeps_its_text(visit, ana):
    page = visit(ana, TOKENS)
    page.get_by_label("Name").fill("bot")
    page.locator("main form").evaluate("form => { form.outerHTML = form.outerHTML; }")
    expect(page.get_by_label("Name")).to_have_value("bot")


def test_an_added_message_and_a_chosen_image_outlast_a_reload(visit, cleo, triage_set):
    case = make_triage_case(triage_set, "hard", SAFE, SAFE)
    page = visit(cleo, f"/admin/moderation/triagecase/{case.pk}/change/")
    image = {"name": "a.png", "mimeType": "image/png", "buffer": pictures.picture()}
    page.locator("[name=posts-0-image_file]").set_input_files(image)
    page.locator(".add-row a").click()
    page.locator("[name=posts-2-text]").fill("A third message.")
    tab = tab_of(page)
    expect(tab.locator("[name=posts-2-text]")).to_have_value("A third message.")
    expect(tab.locator("[name=posts-0-image_file]")).to_have_value("C:\\fakepath\\a.png")
    assert Post.objects.count() == 2
