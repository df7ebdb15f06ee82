"""While an exam is open, nothing that its sitter can reach depends on its keys."""

import re

import pytest
from django.core.exceptions import ValidationError

from moderation import runs
from moderation.catalogue import catalogue_of
from moderation.curation.services import draft_precedent
from moderation.desk.summary import totals_of
from moderation.importing.importer import import_file
from moderation.importing.mapping import Mapping
from moderation.models import Case, CaseSet, Decision, Episode
from players.people import tokens
from precedents.forms import PrecedentForm
from precedents.models import Precedent
from research.evaluations.forms import DEFAULTS, EvaluationForm
from research.evaluations.jobs import EvaluationJob
from tests.simulation.conftest import streamed
from tests.support.cast import EXPLANATION, act, begin, make_case, make_precedent, search
from tests.training.conftest import sit
from training.assignments import services as assignments
from training.disputes.forms import RulingForm

MARKS = r"Passed|\d+ of \d+ right|wrong verdict|under.enforcement"
TELLS = re.compile(f"{EXPLANATION}|the answer is|remove_content|{MARKS}", re.I)


def dealt_to_agents():
    catalogue = catalogue_of("drill")
    return {catalogue.find(key=None, difficulty=None, index=n) for n in range(8)}


@pytest.mark.parametrize("role", ["moderator", "researcher"])
def test_no_page_or_export_shows_a_key_until_it_is_closed(assign, four, ana, signed_in, role):
    ana.role = role
    ana.save()
    practised = act(begin(ana, four[0]), "allow_content")
    form = EvaluationForm({**DEFAULTS, "set": "drill", "agent": "majority"})
    assert not form.errors
    EvaluationJob(evaluation := form.start(by=None, for_workers=False)[0].pk).work()
    exam = assign()
    run = sit(exam, ana, wrong=four)
    own = run.episodes.first()
    pages = ["/", "/training/", "/training/assignments/", "/training/disputes/", "/desk/runs/"]
    pages += [each.get_absolute_url() for each in (exam, run, own, practised, practised.run)]
    pages += [f"/training/disputes/{episode.pk}/0/" for episode in (own, practised)]
    pages += [f"/research/{path}" for path in ("sets/drill/", "sets/drill/cases/", "export/")]
    pages += [f"/research/runs/{evaluation}/1/", "/research/export/?set=drill&format=set"]
    routes = ["decisions", "decisions/export", f"runs/{run.pk}/export", "sets/drill/comparison"]
    pages += [f"/api/v1/{route}" for route in [*routes, "sets/drill/export?format=set"]]
    client, secret = signed_in(ana), tokens.issue(user=ana, name="x", scope="full")

    def telling():
        answers = {p: client.get(p, headers={"Authorization": f"Bearer {secret}"}) for p in pages}
        texts = {p: streamed(a).decode() if a.streaming else a.text for p, a in answers.items()}
        return {page for page, text in texts.items() if TELLS.search(text)}

    assert telling() == set()
    assignments.close(assignment=exam)
    opened = telling()
    assert {own.get_absolute_url(), practised.get_absolute_url(), "/api/v1/decisions"} <= opened
    assert ("/api/v1/sets/drill/comparison" in opened) == (role == "researcher")


def test_others_exports_withhold_its_grades(assign, four, ana, rhea, signed_in):
    sit(assign(), ana, wrong=four)
    rows = streamed(signed_in(rhea).get("/research/export/?set=drill")).decode()
    assert (rows.count("\n"), TELLS.search(rows)) == (4, None)


def test_a_search_in_an_exam_is_not_marked(assign, four, ana, signed_in):
    episode = runs.next_episode(run=assignments.sit(assignment=assign(), user=ana))
    page = signed_in(ana).get(search(episode, "vermin").get_absolute_url()).text
    assert "2 results" in page
    assert "badge right" not in page


def test_its_cases_are_dealt_to_nobody_else_meanwhile(assign, four, case_set, ana, rhea):
    under_way = begin(rhea, *four)
    assert dealt_to_agents() == set(four)
    exam = assign(length=4)
    free = make_case(case_set, text="Another.")
    assert Episode.objects.get(pk=under_way.pk).status == "abandoned"
    assert runs.next_episode(run=under_way.run) is None
    assert dealt_to_agents() == {free}
    with pytest.raises(ValidationError, match="no case 'R-001'"):
        catalogue_of("drill").find(key="R-001", difficulty=None, index=0)
    for mode in ("practice", "exam"):
        assert runs.start_run(player=ana.player, case_set=case_set, mode=mode).plan == [free.pk]
        runs.close_run(run=ana.player.runs.last())
    assignments.close(assignment=(second := assign(title="Second")))
    assert assign(mode="practice").plan == second.plan == [free.pk]
    assignments.close(assignment=exam)
    assert dealt_to_agents() == {*four, free}


def test_kept_cases_never_come_back_to_practice(assign, four, case_set, ana):
    exam = assign(length=3, keep_for_exams=True)
    assignments.close(assignment=exam)
    (left,) = Case.objects.exclude(pk__in=exam.plan)
    assert runs.start_run(player=ana.player, case_set=case_set).plan == [left.pk]
    assert dealt_to_agents() == {left}
    CaseSet.objects.update(for_exams=True)
    case_set.refresh_from_db()
    assert not CaseSet.objects.playable()
    assert len(sit(assign(title="Again"), ana).plan) == Decision.objects.count() == 4


def test_the_library_never_holds_one_of_its_cases(assign, four, policy, tmp_path):
    make_precedent(policy, "post  0.")
    published, draft = (draft_precedent(case=case) for case in four[1:3])
    type(published).objects.filter(pk=published.pk).update(status="published", content="Reworded.")
    assert sorted(assign().plan) == [case.pk for case in four[2:]]

    fields = {"policy": policy.pk, "decision": "remove_content", "clause": draft.clause_id}
    fields |= {"reason": "Why.", "labelled_by": "people", "status": "published"}
    for content, instance in [("Reworded.", draft), ("POST 3.", None)]:
        assert "open exam" in str(
            PrecedentForm({**fields, "content": content}, instance=instance).errors
        )
    ruling = {
        "revision": four[3].revision_id,
        "verdict": "escalate",
        "clause": "spam",
        "reason": "x",
    }
    assert "open exam" in str(RulingForm({**ruling, "publish": "on"}, case=four[3]).errors)
    (path := tmp_path / "precedents.csv").write_text(
        "text,answer,why,rule\nPost 3.,Allow,Fine.,spam\n"
    )
    columns = {"text": "text", "answer": "answer", "reasons": ["why"], "clause": "rule"}
    with pytest.raises(ValidationError, match="open exam"):
        import_file(path, Mapping(set="drill", precedents=True, **columns), by=None)


def test_publishing_drafts_together_leaves_out_its_cases(assign, four, policy, curator):
    made_from_one = draft_precedent(case=four[0])
    Precedent.objects.filter(pk=made_from_one.pk).update(content="Reworded.")
    make_precedent(policy, "POST 3.", key="P-100", status="draft")
    make_precedent(policy, "Unrelated.", key="P-101", status="draft")
    drafts = Precedent.objects.filter(status="draft")
    publish = {"action": "publish", "_selected_action": [draft.pk for draft in drafts]}
    exam = assign()
    page = curator.post("/admin/precedents/precedent/", publish, follow=True)
    assert f"{made_from_one.key}, P-100: A precedent would give away" in page.text
    assert [draft.key for draft in drafts.all()] == [made_from_one.key, "P-100"]
    assignments.close(assignment=exam)
    curator.post("/admin/precedents/precedent/", publish)
    assert not drafts.all()


def test_it_holds_for_a_sitter_who_then_leaves_the_team(assign, four, team, ana, signed_in):
    practised = act(begin(ana, four[0]), "allow_content").get_absolute_url()
    exam = assign()
    assignments.sit(assignment=exam, user=ana)
    team.members.remove(ana)
    assert signed_in(ana).get(practised).status_code == 403
    assignments.close(assignment=exam)
    assert signed_in(ana).get(practised).status_code == 200


def test_a_mean_leaves_out_its_cases(assign, four, ana):
    run = act(begin(ana, four[0]), "remove_content").run
    assert totals_of([run.pk], ana)[run.pk] == (1, 0.45)
    assign()
    assert totals_of([run.pk], ana)[run.pk] == (1, None)
