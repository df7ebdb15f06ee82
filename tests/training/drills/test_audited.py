from django.urls import reverse

from moderation import runs
from moderation.models import Case, CaseSet
from tests.moderation.importing.loading import case, load
from tests.support.cast import begin, label, make_label_case, make_set
from tests.training.raters.linking import link, rater
from training.audits.sampling.services import draw
from training.drills.audited import audited_errors
from training.drills.services import start_drill
from training.models import AuditRun
from training.raters.services import unlink

DECISIONS = """id,text,who,said,key
1,You idiot,Ana,fine,abuse
2,Win a prize,Ana,spam,spam
3,Cheap pills,Ana,fine,
4,Lunch?,Ben,spam,fine
"""
COLUMNS = {"id": "id", "rater_id": "who", "rating": "said"}


def real_set(content=DECISIONS, **mapping):
    load(content, **COLUMNS | {"answer": "key"} | mapping)
    link("team", ("Ana", "ana"))
    return CaseSet.objects.get(slug="team")


def audit_of(team, **terms):
    return draw(case_set=team, name="Monday", size=10, **terms)


def offer(client):
    """The home page's first, once they have read their outcomes."""
    client.get(reverse("audit-outcomes"))
    first = client.get("/").context["first"]
    return first.heading, first.about, (first.fields or {}).get("case_set")


def test_an_error_is_offered_and_dealt_until_it_has_been_practised(ana, signed_in):
    team, client = real_set(), signed_in(ana)
    label(begin(ana, case("1")), "abuse")  # Before the audit, so it settles nothing.
    ana.player.runs.update(closed_at=ana.joined_at)
    assert not audited_errors(ana)
    audit_of(team)
    assert offer(client) == ("Practise what an audit found", "abuse", "team")
    progress = client.get("/training/").context["progress"]
    assert (progress.overall.count, progress.overall.total) == (1, 1)

    run = start_drill(user=ana, case_set=team)
    assert {Case.objects.get(pk=pk).key for pk in run.plan} == {"1", "2", "4"}
    while episode := runs.next_episode(run=run):
        label(episode, episode.case.verdict)
    assert offer(client)[0] == "Ready for another run?"
    unlink(rater=rater("team", "Ana").pk)
    assert not audited_errors(ana)


def test_a_set_with_more_cases_on_the_label_is_drilled_first(ana, signed_in):
    audit_of(team := real_set())
    practice = make_set(team.policy, "practice", task="label", labels=team.labels)
    for number in range(3):
        make_label_case(practice, "abuse", text=f"Insult {number}.")
    assert offer(signed_in(ana)) == ("Practise what an audit found", "abuse", "practice")


def test_nothing_that_is_still_being_audited_shows(ana, ben, signed_in):
    audit = audit_of(team := real_set(), auditors=[ana, ben])
    assert case("4").pk not in start_drill(user=ana, case_set=team).plan
    terms = {"mode": "exam", "withheld": True, "purpose": "audit"}
    run = ben.player.runs.create(case_set=team, plan=[case("1").pk, case("3").pk], **terms)
    AuditRun.objects.create(run=run, audit=audit)
    while episode := runs.next_episode(run=run):
        label(episode, "spam")  # Against one case's key, and the other's decision.
    assert not audited_errors(ana)


def test_a_large_set_is_drilled_on_its_drawn_and_its_newest_cases(ana, monkeypatch):
    monkeypatch.setattr("training.drills.audited._NEWEST_CASES", 1)
    audit_of(team := real_set())
    for row in ("5,Old,fine", "6,New,fine"):
        load(f"id,text,key\n{row}\n", id="id", answer="key")
    plan = start_drill(user=ana, case_set=team).plan
    assert {Case.objects.get(pk=pk).key for pk in plan} == {"1", "2", "4", "6"}


def test_a_set_without_keys_offers_no_drill(ana, signed_in):
    audit_of(real_set(answer=[]))
    assert signed_in(ana).get("/training/").context["drills"] == []


def test_only_the_missed_one_of_several_labels_counts(ana, signed_in):
    rows = "id,text,who,said,key\n1,Pay up moron,Ana,insult,insult + threat\n"
    audit_of(real_set(rows, multi_label=True))
    assert offer(signed_in(ana)) == ("Practise what an audit found", "threat", "team")
