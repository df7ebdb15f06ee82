"""Two weeks of review for 40 invented moderators at two vendors, as docs/leads.md tells it."""

import pytest
from playwright.sync_api import expect

from moderation import runs
from moderation.models import Case, Episode, Run
from players.models import User
from tests.support.cast import label
from tests.system.browser.test_accessibility import faults
from tests.system.browser.training.test_rooms import press, sees
from tests.system.browser.training.test_training_story import WINDOW, follow, picture
from tests.training.audits.weeks import ERROR_RATES, VENDORS, week
from training.audits.auditing import services as auditing
from training.audits.findings import findings
from training.disputes.forms import RulingForm
from training.models import Audit, Dispute

pytestmark = pytest.mark.either_mode

WEEKS = [week(number, each=3) for number in (1, 2)]
TRUTH = WEEKS[0].truth | WEEKS[1].truth
ROLES = {
    "id": "id",
    "text": "text",
    "moderator": "rater_id",
    "vendor": "group",
    "decided": "decided_at",
    "action": "rating",
}
SIZE, BY_HAND = 80, 2


def upload(lead, path):
    lead.get_by_label("Your file").set_input_files(path)
    press(lead, "Upload")
    expect(lead.get_by_label("moderator", exact=True)).to_be_attached()
    lead.wait_for_load_state()


def confirm_import(lead):
    press(lead, "Preview")
    press(lead, "Import")
    follow(lead, "Open the set")
    follow(lead, "Audits")


def draw(lead, seed):
    lead.get_by_label("Seed").fill(str(seed))
    expect(lead.locator("#forecast")).to_contain_text(f"{SIZE} of the 120 cases")
    press(lead, "Draw it")
    sees(lead, f"0 of {SIZE} audited")
    return Audit.objects.latest("pk")


def choose_by_key(page, verdict):
    offered = page.locator("#verdict [type=radio][data-key]")
    page.keyboard.press(offered.and_(page.locator(f"[value={verdict}]")).get_attribute("data-key"))


def audit_at_the_desk(page, auditor):
    page.goto("/")
    press(page, "Audit them")
    page.wait_for_url("**/desk/runs/*/1/")
    for number in range(1, BY_HAND + 1):
        sees(page, f"case {number} of")
        for hidden in (*VENDORS, *VENDORS.values()):
            assert hidden not in page.content()
        case = Episode.objects.get(run__player__user=auditor, status="open").case
        choose_by_key(page, TRUTH[case.key])
        page.keyboard.press("Control+Enter")
    sees(page, f"case {BY_HAND + 1} of")


def audit_the_rest(audit):
    for auditor in audit.auditors.all():
        run = auditing.start(audit=audit, user=auditor)
        while episode := runs.next_episode(run=run):
            label(episode, TRUTH[episode.case.key])


def rule_by_keyboard(lead, waiting):
    lead.reload()
    follow(lead, f"Rule on {waiting} cases")
    for left in range(waiting, waiting - BY_HAND, -1):
        sees(lead, f"{left} waiting")
        expect(lead.locator("h1")).to_be_focused()
        choose_by_key(lead, TRUTH[lead.locator("h1 .muted bdi").inner_text()])
        lead.keyboard.type("rThe auditor is right.")
        lead.keyboard.press("Control+Enter")
    sees(lead, f"{waiting - BY_HAND} waiting")


def rule_on_the_rest(audit, lead):
    found = findings(audit.case_set, audit.draws.all())
    for case in Case.objects.filter(pk__in=[pk for pk in found if found[pk].needs_ruling]):
        ruling = {"revision": case.revision_id, "verdict": TRUTH[case.key], "reason": "See above."}
        assert RulingForm(ruling, case=case, by=lead).rule(by=lead)


def errors_drawn(audit):
    drawn = set(audit.draws.values_list("case__key", flat=True))
    return [row for each in WEEKS for row in each.errors if row["id"] in drawn]


def check_the_scorecard(lead, errors):
    """Two of everyone's three decisions a week were drawn, so all of them weigh the same."""
    vendors = lead.get_by_role("region", name="Teams and vendors")
    for vendor in ERROR_RATES:
        right = SIZE - sum(row["vendor"] == vendor for row in errors)
        shown = vendors.locator("tr", has_text=vendor).locator("b").inner_text()
        assert float(shown.rstrip("%")) == pytest.approx(100 * right / SIZE, abs=0.51)
    expect(vendors.locator("tr", has_text="Southgate")).to_contain_text("Below target")
    for text in ("40 people", f"See the {len(errors)} errors", "2026-W10", "2026-W11"):
        sees(lead, text)
    assert faults(lead) == []


def test_from_a_file_to_a_scorecard_to_a_drill(visit, cleo, ana, ben, tmp_path):
    moderators = {name: User.objects.create_user(name) for name in VENDORS}
    lead, desk = visit(cleo, "/import/", **WINDOW), visit(ana, "/", **WINDOW)

    upload(lead, WEEKS[0].write(tmp_path))
    for column, role in ROLES.items():
        lead.get_by_label(column, exact=True).select_option(role)
    lead.get_by_role("checkbox", name="fine").check()
    lead.get_by_label("Name", exact=True).fill("Marketplace")
    confirm_import(lead)
    follow(lead, "Link raters to people")
    sees(lead, "40 without an account")
    assert faults(lead) == []
    lead.get_by_role("button", name="Confirm the links").dblclick()
    sees(lead, "40 with an account")
    follow(lead, "Audits")
    follow(lead, "Draw an audit")
    lead.get_by_label("Cases", exact=True).fill(str(SIZE))
    for auditor in (ana, ben):
        lead.get_by_label(auditor.username, exact=True).check()
    first = draw(lead, seed=1)
    audit_at_the_desk(desk, ana)
    audit_the_rest(first)
    rule_by_keyboard(lead, len(errors_drawn(first)))
    picture(lead, "ruling")
    rule_on_the_rest(first, cleo)

    # In the second week, the columns, the links, the size and the auditors are all remembered.
    lead.goto(first.case_set.get_absolute_url())
    follow(lead, "Import more")
    upload(lead, WEEKS[1].write(tmp_path))
    confirm_import(lead)
    follow(lead, "Draw an audit")
    second = draw(lead, seed=2)
    assert [first.name, second.name] == ["2026-W10", "2026-W11"]
    audit_the_rest(second)
    rule_on_the_rest(second, cleo)
    errors = errors_drawn(first) + errors_drawn(second)

    follow(lead, "Audits")
    follow(lead, "Scorecard")
    check_the_scorecard(lead, errors)
    picture(lead, "scorecard")

    error = errors[-1]
    name, missed = error["moderator"], TRUTH[error["id"]]
    own = visit(moderators[name], "/", **WINDOW)
    follow(own, "See the outcomes")
    outcome = own.locator("article", has_text=error["id"])
    expect(outcome).to_contain_text(f"You chose {error['action']}. The outcome is {missed}")
    outcome.get_by_role("link", name="Dispute this outcome").click()
    own.get_by_role("textbox").fill("I would decide it the same way again.")
    press(own, "Send the dispute")
    sees(own, "Waiting for")
    assert Dispute.objects.get().decision.player.person_id == moderators[name].player.pk

    own.goto("/training/")
    follow(own, "your scorecard for Marketplace")
    sees(own, "Your scorecard")
    assert [each for each in VENDORS if each in own.content()] == [name]

    own.goto("/")
    expect(own.locator("h1")).to_have_text("Practise what an audit found")
    expect(own.locator(".hero")).to_contain_text(missed)
    press(own, "Start the drill")
    own.wait_for_url("**/desk/runs/*/1/")
    drill = Run.objects.get(purpose=Run.Purpose.DRILL)
    assert [TRUTH[each.key] for each in Case.objects.filter(pk__in=drill.plan)].count(missed) > 1
    choose_by_key(own, TRUTH[Case.objects.get(pk=drill.plan[0]).key])
    own.keyboard.press("Control+Enter")
    expect(own.locator("#outcome")).to_be_focused()
    assert moderators[name].player.decisions.get().correct
