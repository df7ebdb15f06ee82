from playwright.sync_api import expect

from tests.moderation.importing.loading import sample
from tests.system.browser.test_accessibility import LOOKS, faults

FILE = "Week 3\n\nid;comment;label;ana;site\n1;Go home;abuse;abuse;forum\n2;Schön;fine;abuse;chat\n"


def test_from_an_upload_to_a_playable_set(visit, root):
    page = visit(root, "/", **LOOKS["dark-390"])
    page.get_by_role("link", name="Import", exact=True).click()
    file = {"name": "week.csv", "mimeType": "text/csv", "buffer": FILE.encode("cp1252")}
    page.wait_for_load_state()
    page.get_by_label("Your file").set_input_files(file)
    found = faults(page)
    page.get_by_role("button", name="Upload").click()

    expect(page.get_by_label("comment", exact=True)).to_have_value("text")
    page.wait_for_load_state()
    page.get_by_label("site", exact=True).select_option("show")
    expect(page.locator(".if-shown:visible")).to_have_count(1)
    name, slug = page.get_by_label("Name", exact=True), page.get_by_label("Slug")
    for typed, follows in [("Ana's Café, week 3", "anas-cafe-week-3"), ("第三周", "week")]:
        name.fill(typed)
        expect(slug).to_have_value(follows)
    slug.fill("mine")
    name.fill("Week 3")
    expect(slug).to_have_value("mine")
    page.get_by_text("List or order the labels").click()
    page.get_by_label("Labels", exact=True).fill("fine\nspam")
    page.get_by_label("Policy", exact=True).fill("# Abuse\nTelling people to leave.")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("alert")).to_contain_text("Row 4, column “label”")
    found += faults(page)
    page.get_by_label("Labels", exact=True).fill("fine\nabuse\nbanter")
    page.keyboard.press("Tab")
    page.get_by_role("checkbox", name="banter").check()
    page.get_by_role("button", name="Preview").click()

    expect(page.get_by_text("Schön", exact=True)).to_be_visible()
    expect(page.get_by_text("Need no action").locator("+ dd")).to_have_text("fine, banter")
    found += faults(page)
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("link", name="Compare")).to_be_visible(timeout=15_000)
    assert found + faults(page) == []
    page.get_by_role("button", name="Play the set").click()
    expect(page.locator(".post")).to_be_visible()
    expect(page.get_by_role("radio", name="abuse")).to_be_attached()


def test_the_header_is_chosen_on_the_page(visit, root):
    page = visit(root, "/import/", **LOOKS["dark-390"])
    file = {"name": "round.csv", "mimeType": "text/csv", "buffer": sample("title-with-a-date.csv")}
    page.get_by_label("Your file").set_input_files(file)
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_label("ana", exact=True)).to_have_value("raters")
    page.get_by_label("The file has no header").check()
    page.get_by_role("button", name="Read the file again").click()
    expect(page.get_by_label("4", exact=True)).to_be_visible()
    page.get_by_label("The file has no header").uncheck()
    page.get_by_label("Header row").fill("2")
    page.get_by_label("Header row").press("Enter")
    expect(page.get_by_label("ana", exact=True)).to_have_value("raters")
    page.wait_for_load_state()
    assert faults(page) == []
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("Cases", exact=True).locator("+ dd")).to_contain_text("3 added")


def test_the_slug_follows_a_name_typed_before_its_script_came(visit, root):
    page, held = visit(root, "/import/"), []
    page.route("**/js/slug*.js", lambda route: held.append(route))
    file = {"name": "week.csv", "mimeType": "text/csv", "buffer": FILE.encode()}
    page.get_by_label("Your file").set_input_files(file)
    with page.expect_request("**/js/slug*.js"):
        page.get_by_role("button", name="Upload").click()
    page.get_by_label("Name", exact=True).fill("Early bird")
    expect(page.get_by_label("Slug")).to_have_value("week")
    held[0].continue_()
    expect(page.get_by_label("Slug")).to_have_value("early-bird")


def test_only_the_chosen_tasks_fields_show(visit, root):
    page = visit(root, "/import/")
    file = {"name": "week.csv", "mimeType": "text/csv", "buffer": FILE.encode()}
    page.get_by_label("Your file").set_input_files(file)
    page.get_by_role("button", name="Upload").click()
    shown = page.locator("fieldset[data-for-task]:visible")
    for task, offers in [("Review", "Escalate"), ("Triage", "Block"), ("Your own", "no action")]:
        page.locator(".choice", has_text=task).click()
        expect(shown).to_have_count(1)
        expect(shown).to_contain_text(offers)
