"""Saving, discarding and publishing a draft, and who may."""

import pytest

from moderation import secrecy
from players.models import User
from precedents.curation import publish_policy
from precedents.models import Policy
from research.models import Draft
from tests.research.tuning import market
from tests.research.tuning.market import POLICY, REWORDED
from tests.support import cast
from training.policy_changes.services import recent_changes


def published():
    return Policy.objects.get(slug="chat").current


def edit_in_the_admin(key, text, *, publish):
    policy = published().policy
    policy.clauses.filter(key=key).update(text=text)
    if publish:
        publish_policy(policy=policy, by=None)


def test_a_draft_is_saved_for_its_author_alone(tab_of, rhea, cleo, ana):
    assert tab_of(rhea)["policy"] == POLICY
    assert "first <a" in tab_of(rhea).press("save", policy=REWORDED.replace("\n", "\r\n")).text
    assert (tab_of(rhea)["policy"], tab_of(cleo)["policy"]) == (REWORDED, POLICY)
    moderators = tab_of(ana)
    assert "Asking for a wire transfer is a scam." in moderators.text
    assert "<textarea" not in moderators.text
    assert moderators.client.post("/sets/chat/policy/", {"policy": "x"}).status_code == 403
    assert tab_of(rhea).confirm("discard")["policy"] == POLICY
    assert not Draft.objects.exists()


def test_a_second_tab_is_told_before_it_overwrites(tab_of, rhea):
    first, second = tab_of(rhea), tab_of(rhea)
    first.press("save", policy=REWORDED)
    second.press("save", policy=f"{POLICY} Always.")
    assert "saved elsewhere" in second.text
    assert "a voucher or cash" in second.text
    assert Draft.objects.get().policy == REWORDED
    second.press("save")
    assert "saved elsewhere" in first.confirm("discard").text
    assert Draft.objects.get().policy == f"{POLICY} Always."


@pytest.mark.parametrize(
    ("typed", "refusal"),
    [("", "The policy is empty"), (f"## {'a' * 201}\nb", "more than 200"), ("a\0", "Null char")],
)
def test_a_bad_policy_is_refused_and_stays_in_the_editor(tab_of, rhea, typed, refusal):
    tab = tab_of(rhea).press("review", policy=typed)
    assert refusal in tab.text
    assert tab["policy"] == typed
    assert "Your draft is saved" in tab.press("save", policy=REWORDED).text


def test_publishing_shows_the_change_and_tells_moderators(tab_of, chat, cleo):
    cast.make_set(chat.policy, "auctions")
    tab = tab_of(cleo).press("review", policy=REWORDED.replace("Payment", "Paying"))
    assert "voucher or cash</ins>" in tab.text
    assert "<bdi>Auctions</bdi>" in tab.text
    assert "Run on the tune split" not in tab.text
    assert published().number == 1
    assert "Version 2 is published" in tab.confirm("publish").text
    assert published().titles == {"payment": "Paying", "manners": "Manners"}
    assert [(each.version.published_by, each.clauses) for each in recent_changes()] == [
        (cleo, ["payment"])
    ]
    assert not Draft.objects.exists()
    assert "nothing to publish" in tab.confirm("publish").text


def test_a_researcher_publishes_only_their_own(tab_of, rhea):
    other = tab_of(User.objects.create_user("omar", role="researcher"))
    assert "Publish v2" not in other.press("review", policy=REWORDED).text
    assert other.confirm("publish").page.status_code == 403
    tab_of(rhea).press("review", policy=REWORDED).confirm("publish")
    assert published().published_by == rhea


def test_only_the_wording_that_was_reviewed_is_published(tab_of, rhea):
    reviewing = tab_of(rhea).press("review", policy=REWORDED)
    tab_of(rhea).press("save", policy=f"{REWORDED} Half a thou")
    assert "saved elsewhere" in reviewing.confirm("publish").text
    assert published().number == 1


def test_a_clause_that_is_still_cited_is_kept(tab_of, chat, rhea):
    cast.make_precedent(chat.policy, "You fool.", "scam", clause="manners")
    tab = tab_of(rhea).press("review", policy=REWORDED.partition("## Manners")[0])
    assert "<bdi>Manners</bdi>” is not in your draft" in tab.text
    tab.confirm("publish")
    assert (published().number, list(published().titles)) == (2, ["payment", "manners"])


def test_a_version_published_meanwhile_is_brought_in_and_not_overwritten(tab_of, rhea):
    tab = tab_of(rhea)
    edit_in_the_admin("manners", "Be kind.", publish=True)
    edit_in_the_admin("payment", "Theirs.", publish=True)
    tab.press("review", policy=REWORDED).confirm("publish")
    assert "Version 3 was published after you began" in tab.text
    assert "both changed “Payment”" in tab.press("catch-up").text
    assert tab["policy"] == REWORDED.replace("Be polite to buyers.", "Be kind.")
    tab.confirm("publish")
    assert (published().number, published().clause("manners")["text"]) == (4, "Be kind.")


def test_a_curators_unpublished_edits_are_not_overwritten(tab_of, chat, rhea):
    tab = tab_of(rhea).press("review", policy=REWORDED)
    edit_in_the_admin("manners", "Be kind.", publish=False)
    assert "edits in the admin" in tab.confirm("publish").text
    assert chat.policy.clauses.get(key="manners").text == "Be kind."
    assert (published().number, tab["policy"]) == (1, REWORDED)


def test_a_set_without_a_policy_invites_one(tab_of, rhea):
    bare = market.make_set(rhea, policy="", slug="bare")
    tab = tab_of(rhea, "/sets/bare/policy/")
    assert "no policy yet" in tab.text
    tab.press("review", policy="## Scams\nNo scams.").confirm("publish")
    assert Policy.objects.get(pk=bare.policy_id).current.titles == {"scams": "Scams"}


def test_an_open_exam_leaves_only_the_published_policy(tab_of, chat, rhea):
    secrecy.seal(case_set=chat, cases=[chat.cases.first().pk], sitters=[rhea])
    tab = tab_of(rhea)
    assert "Asking for a wire transfer" in tab.text
    assert "You have an exam" in tab.text
    assert "<textarea" not in tab.text
