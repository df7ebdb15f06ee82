import pytest

from moderation.games.review.post_form import NOTES
from moderation.models import Case, Decision
from moderation.regrading import graded
from precedents.models import Precedent
from precedents.search.index import library_of
from tests.moderation.games.test_triage import answer
from tests.support.cast import APPEAL, act, begin, label, make_case, make_queue, search
from tests.training.conftest import sit
from training.assignments import services as assignments
from training.assignments.marks import own_standing
from training.disputes.services import doubts
from training.models import Dispute, Ruling


@pytest.fixture
def rule(cleo, signed_in):
    def send(case, verdict, position=0, **fields):
        current = Case.objects.get(pk=case.pk).revision_id
        usual = {
            "revision": current,
            "verdict": verdict,
            "clause": "hate",
            "reason": "A zebra joke.",
        }
        return signed_in(cleo).post(f"/training/cases/{case.pk}/{position}/", usual | fields)

    return send


def grades(key):
    return list(graded(Decision.objects.order_by("pk"), key).values_list("topic", "right"))


def test_a_dispute_becomes_a_corrected_key_and_a_precedent(ana, ben, cleo, case, signed_in, rule):
    episode, client = act(begin(ana, case), "allow_content"), signed_in(ana)
    path = f"/training/disputes/{episode.pk}/0/"
    assert path in client.get(episode.get_absolute_url()).text
    assert signed_in(ben).post(path, {"reason": "Not mine."}).status_code == 404
    assert "is required" in client.post(path, {"reason": " "}).text
    for reason in ("It is <b>satire</b>.", "Twice."):
        client.post(path, {"reason": reason})
    assert "Waiting for a curator" in client.get(path).text
    assert f"/training/cases/{case.pk}/0/" in signed_in(cleo).get("/training/disputes/").text
    assert "It is &lt;b&gt;satire" in signed_in(cleo).get(f"/training/cases/{case.pk}/0/").text
    assert client.get(f"/training/cases/{case.pk}/0/").status_code == 403

    for _ in range(2):
        rule(case, "allow_content", clause="satire", publish="on", revision=case.revision_id)
    ruling, decision = Ruling.objects.get(), Decision.objects.get()
    assert (ruling.before.number, ruling.after.number, doubts()) == (1, 2, [])
    assert (decision.expected, decision.correct) == ("remove_content", False)
    assert (grades("original"), grades("current")) == ([("hate", False)], [("satire", True)])
    outcome = client.get(path).text
    assert "The key was corrected" in outcome
    assert ruling.precedent.key in outcome
    assert Dispute.objects.get().outcome_seen
    assert "since been corrected" in client.get(episode.get_absolute_url()).text
    assert "Under corrected keys" in client.get(episode.run.get_absolute_url()).text

    (found,) = (
        search(begin(ben, make_case(case.case_set, text="Other.")), "zebra").history[0].precedents
    )
    assert (found["case_id"], found["decision"]) == (ruling.precedent.key, "allow_content")
    again = act(search(begin(ben, case), "zebra"), "allow_content")
    assert (again.history[0].precedents, again.decided[0].deciding_precedent) == ([], None)


def test_most_people_disagreeing_is_listed_until_it_is_upheld(ana, ben, cleo, four, rule):
    wrong = {ana: four[:3], ben: four[:2], cleo: four[:1]}
    for user, cases in wrong.items():
        for case in four:
            act(begin(user, case), "allow_content" if case in cases else "remove_content")
        act(begin(user, four[3]), "escalate")  # A repeat.
    assert [(d.case_id, d.against, d.people) for d in doubts()] == [
        (four[0].pk, 3, 3),
        (four[1].pk, 2, 3),
    ]
    rule(four[0], "remove_content")
    assert (Ruling.objects.get().corrected, four[0].revisions.count()) == (False, 1)
    assert [doubt.case_id for doubt in doubts()] == [four[1].pk]


def test_a_ruling_on_a_key_that_has_changed_is_refused_once(case, rule):
    seen = case.revision_id
    rule(case, "escalate", reason="First.")
    refused = rule(case, "allow_content", revision=seen, reason="Kept text.")
    assert "its answer is now Escalate" in refused.text
    assert "Kept text." in refused.text
    assert refused.context["form"]["revision"].value() == Case.objects.get().revision_id
    assert "Choose the clause" in rule(case, "allow_content", clause="").text
    assert "valid choice" in rule(case, "uphold_removal").text
    assert Ruling.objects.count() == 1


def test_a_second_correction_supersedes_the_first_precedent(case, policy, rule):
    rule(case, "remove_content", publish="on")
    assert "records the old answer" in rule(case, "allow_content", reason="New.").text
    assert Case.objects.get().verdict == "remove_content"
    rule(case, "allow_content", reason="New zebra.", publish="on")
    (found,) = library_of(policy.pk).search("zebra")
    assert Precedent.objects.get(pk=found).decision == "allow_content"
    assert Precedent.objects.get(status="superseded").superseded_by_id == found


def test_one_message_of_a_queue_and_a_label_can_be_corrected(ana, triage_set, label_case, rule):
    queue = make_queue(triage_set)
    answer(begin(ana, queue), *["approve"] * 6)
    label(begin(ana, label_case), "fine")
    assert "None exactly when" in rule(queue, "APPROVE", 2, category="scam", severity="none").text
    rule(queue, "APPROVE", 2, category="none", severity="none")
    rule(label_case, "fine", clause="")
    before = [("safe", True)] * 2 + [("scam", False)] * 2 + [("spam", False)] * 2
    assert grades("original") == [*before, ("NSFW", False)]
    assert grades("current") == [*before[:2], ("safe", True), *before[3:], ("fine", True)]


def test_the_form_has_the_fields_of_the_tasks_key(case, triage_set, curator):
    def fields(case):
        return list(curator.get(f"/training/cases/{case.pk}/0/").context["form"].fields)

    assert fields(case) == ["revision", "verdict", "clause", "reason", "publish"]
    assert fields(make_queue(triage_set)) == [
        "revision",
        "verdict",
        "category",
        "severity",
        "reason",
    ]


def test_an_appeal_is_shown_with_all_that_surrounds_it(case_set, curator):
    notes = {name: f"The {name}." for name in NOTES}
    case = make_case(case_set, **APPEAL, **notes, verdict="uphold_removal")
    page = curator.get(f"/training/cases/{case.pk}/0/").text
    assert "Appeal · removed as <bdi>Spam</bdi>" in page
    for words in [*notes.values(), APPEAL["appeal_text"], APPEAL["original_moderator_reasoning"]]:
        assert words in page


def test_an_exams_marks_under_either_key(assign, four, ana, signed_in, rule):
    exam = assign()
    sit(exam, ana, wrong=four[:2])
    assignments.close(assignment=exam)
    rule(four[0], "allow_content")
    exam.refresh_from_db()
    assert [own_standing(exam, ana, key).status for key in ("original", "current")] == [
        "Not passed",
        "Passed",
    ]
    assert "with 50%" in signed_in(ana).get(f"{exam.get_absolute_url()}?key=original").text
