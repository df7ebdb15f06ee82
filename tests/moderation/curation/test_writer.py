"""One case or many go through the same checks and the same writer."""

from dataclasses import replace

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from moderation.curation.checks import faults_in
from moderation.curation.drafts import CaseChange, CaseDraft, PostDraft, read_case
from moderation.curation.writer import CaseWriter, save_case
from moderation.games.review.case_form import ReviewCaseForm
from moderation.models import Case
from precedents.drafts import PrecedentDraft
from tests.support.cast import case_fields, edit, make_queue


def new(case_set, count, **fields):
    fields = {"verdict": case_set.labels[0], **fields}
    ids = [f"new-{case_set.cases.count() + n}" for n in range(count)]
    return [CaseChange(CaseDraft(each, [PostDraft(f"Post {each}.")], **fields)) for each in ids]


def change(case, **fields):
    stored = read_case(case)
    edited = CaseChange(replace(stored.draft, **fields), stored)
    save_case(case_set=case.case_set, change=edited, by=None)
    case.refresh_from_db()


def test_many_cases_read_back_as_written_and_take_no_more_queries_than_one(label_case):
    def queries(count):
        changes = new(case_set, count, clause="spam", other_precedents=("P-001", "P-002"))
        with CaptureQueriesContext(connection) as captured:
            assert not list(faults_in(case_set, cases=[changes]))
            pks = [pk for pk, _ in CaseWriter(case_set, by=None).write(changes)]
        assert [read_case(Case(pk=pk)).draft for pk in pks] == [each.draft for each in changes]
        return len(captured)

    case_set = label_case.case_set
    queries(1)  # Loads the set's policy.
    assert queries(1) == queries(10)
    assert case_set.cases.count() == 13
    assert not case_set.cases.filter(revision=None).exists()


def test_a_case_with_a_fault_is_not_stored(label_case):
    case_set = label_case.case_set
    (faulty,) = new(case_set, 1, verdict="otter")
    with pytest.raises(ValidationError, match="There is no verdict “otter”"):
        save_case(case_set=case_set, change=faulty, by=None)
    assert case_set.cases.count() == 1


def test_only_what_a_player_would_see_makes_a_revision(case):
    change(case, for_exams=True, metadata={"team": "north"})
    assert (case.for_exams, case.revision.number) == (True, 1)
    change(case, explanation="Clearer.")
    assert (case.revision.number, case.revision.answer_key["explanation"]) == (2, "Clearer.")


def test_a_queues_posts_keep_their_rows(triage_set):
    queue = make_queue(triage_set)
    before = read_case(queue)
    change(queue, posts=[replace(post, sensitive="hate") for post in before.draft.posts])
    assert read_case(queue).rows == before.rows


def test_a_form_keeps_the_parts_of_a_key_that_it_does_not_show(curator, label_case):
    change(label_case, other_precedents=("P-002",))
    in_the_admin = label_case.case_set.game.curation.model.objects.get()
    assert edit(curator, in_the_admin, text="Reworded.").status_code == 302
    assert read_case(label_case).draft.other_precedents == ("P-002",)


@pytest.mark.parametrize(
    ("successors", "cause"),
    [({"A": "B", "B": "A"}, "go round in a circle"), ({"A": "B"}, "There is no precedent “B”")],
)
def test_a_successor_must_lead_to_a_precedent(case_set, successors, cause):
    drafts = [
        PrecedentDraft(key, "Text.", "escalate", "spam", status="superseded", superseded_by=to)
        for key, to in successors.items()
    ]
    fault = next(faults_in(case_set, precedents=[drafts]))
    assert (fault.place, cause in fault.cause) == ("Precedent A", True)


def test_the_case_that_a_form_stores_can_be_edited_by_another(case):
    form = ReviewCaseForm(case_fields(case.case_set, key=case.key, text="New."), instance=case)
    assert form.errors == {}
    assert form.store(by=None).revision.number == 2
