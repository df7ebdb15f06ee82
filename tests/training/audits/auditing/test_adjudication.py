from moderation.models import Case, Decision, Disclosure
from players.models import Mail, User
from tests.training.audits.auditing.review import audit_of, link, rule, states, work
from training.models import Ruling

OUTCOMES = "/training/audits/outcomes/"


def page_of(audit, key):
    return f"/training/audits/{audit.pk}/queue/{Case.objects.get(key=key).pk}/"


def send(client, page, **fields):
    """The form of a page that was opened earlier."""
    data = {"revision": page.context["case"].revision_id, **fields}
    return client.post(page.request["PATH_INFO"], data, follow=True)


def dispute_url(key):
    return (
        f"/training/disputes/{Decision.objects.filter(case__key=key).earliest('pk').episode_id}/0/"
    )


def test_a_lead_goes_through_the_queue_and_puts_a_slip_right(audited, curator):
    assert "2 cases need a ruling" in curator.get("/").text
    first = curator.get(f"/training/audits/{audited.pk}/queue/", follow=True)
    assert "Plainly spam." in first.text
    second = send(curator, first, verdict="fine")
    assert f'href="{first.request["PATH_INFO"]}" data-key="u"' in second.text
    assert "Nothing is waiting" in send(curator, second, verdict="spam").text
    send(curator, first, verdict="fine")  # A second click.
    send(curator, curator.get(first.request["PATH_INFO"]), verdict="spam")
    assert [each.outcome for each in Ruling.objects.order_by("pk")] == ["set", "set", "corrected"]
    assert states(audited) == "kaakaa"
    assert set(Case.objects.filter(key__in=["c1", "c4"]).values_list("verdict")) == {("spam",)}


def test_the_second_of_two_leads_is_told_of_the_first(audited, curator, root):
    opened = curator.get(page_of(audited, "c1"))
    rule("c1", root)
    assert "its answer is now spam" in send(curator, opened, verdict="fine").text
    assert Ruling.objects.count() == 1


def test_a_lead_meets_their_own_decision_last_and_must_own_up(audited, cleo, curator):
    link("mia", cleo)
    first = curator.get(f"/training/audits/{audited.pk}/queue/", follow=True)
    own = send(curator, first, verdict="spam")
    assert own.context["case"].key == "c4"
    assert "Leave it to another lead" in send(curator, own, verdict="fine").text
    send(curator, own, verdict="fine", own_decision="on")
    assert "On their own decision" in curator.get(audited.get_absolute_url()).text


def test_the_queue_shows_nothing_of_a_case_that_is_with_the_auditors(chat, cleo, curator):
    assert curator.get(page_of(audit_of(chat, cleo), "c1")).status_code == 302


def test_a_moderator_sees_only_their_settled_outcomes_and_disputes_one(
    audited, ben, cleo, curator, signed_in
):
    moderator = signed_in(ben)
    assert moderator.get(page_of(audited, "c1")).status_code == 403
    assert "0 overturned and 2 upheld" in moderator.get(OUTCOMES).text
    assert moderator.post(dispute_url("c1"), {"reason": "Early."}).status_code == 404
    rule("c1", cleo)
    rule("c4", cleo)
    assert moderator.get(dispute_url("c4")).status_code == 404
    assert "overturned 1 of your decisions" in moderator.get("/").text
    shown = moderator.get(OUTCOMES).text
    assert ("post c1." in shown, "Plainly spam." in shown) == (True, True)
    assert ("post c4." in shown, ">ana<" in shown) == (False, False)
    assert Disclosure.objects.get(user=ben).case.key == "c1"
    assert "overturned 1 of" not in moderator.get("/").text

    moderator.post(dispute_url("c1"), {"reason": "It is a raffle."})
    disputed = curator.get(f"/training/audits/{audited.pk}/queue/", follow=True)
    assert "It is a raffle." in disputed.text
    assert disputed.context["form"]["verdict"].value() is None
    assert "answers the dispute" in send(curator, disputed, verdict="fine").text
    send(curator, disputed, verdict="fine", reason="Raffles are allowed.")
    assert "Your dispute has an outcome" in moderator.get("/").text
    assert "Raffles are allowed." in moderator.get(dispute_url("c1")).text
    assert "0 overturned and 3 upheld" in moderator.get(OUTCOMES).text


def test_a_moderator_gets_one_mail_for_a_sitting_and_one_for_their_dispute(
    chat, ana, ben, cleo, signed_in, settings
):
    settings.EMAIL_HOST = "localhost"
    User.objects.update(email="someone@example.com")
    link("max", ben)
    work(audit_of(chat, ana), ana)
    rule("c3", cleo)
    assert not Mail.objects.exists()
    rule("c1", cleo, reason="A private reason.")
    rule("c2", cleo, "fine")
    for key in ("c1", "c2"):
        signed_in(ben).post(dispute_url(key), {"reason": "No."})
        rule(key, cleo, reason="A private reason.")
    sent = list(Mail.objects.order_by("pk"))
    assert [(each.user, each.content.subject) for each in sent] == [
        (ben, "An audit has outcomes for you"),
        (ben, "Your dispute has an outcome"),
    ]
    assert not any("private" in each.content.text or "words" in each.content.text for each in sent)
