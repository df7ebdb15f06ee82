from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import F
from django.urls import reverse

from moderation import disclosures, play, runs
from moderation.models import Case, Episode, Post, Run
from players.models import Mail, Team, User
from players.people import tokens
from tests.training.audits.auditing.review import audit_of, import_keys, link, states, work
from tests.training.test_simultaneous_edits import before_the_first_write
from training.audits.auditing import services
from training.audits.auditing.overview import Overview
from training.disputes.services import first_answers
from training.progress.history import History


def test_two_auditors_share_the_cases_even_of_two_audits_and_two_tabs_share_a_run(chat, ana, ben):
    audit, overlapping = audit_of(chat, ana, ben), audit_of(chat, ben, name="Again")
    hers, his = services.start(audit=audit, user=ana), services.start(audit=overlapping, user=ben)
    assert services.start(audit=audit, user=ana) == hers
    assert (len(hers.plan), len(his.plan), len({*hers.plan, *his.plan})) == (3, 3, 6)


def test_nobody_gets_their_own_or_one_twice_and_the_lead_hears_of_the_rest(chat, ana, ben, cleo):
    link("max", ana)
    Post.objects.filter(case__key="c6").update(sensitive="self_harm")
    ana.exposure = {"self_harm": "leave_out"}
    ana.save()
    audit = audit_of(chat, ana)
    assert work(audit, ana, c5=None) == {"c4", "c5"}
    with pytest.raises(ValidationError, match="Nothing is left for you"):
        work(audit, ana)
    assert Overview(audit, cleo).stranded == 5
    services.set_auditors(audit=audit, people=[ana, ben], by=cleo)
    assert Overview(audit, cleo).stranded == 0
    assert work(audit, ben) | work(audit, ben) == {"c1", "c2", "c3", "c5", "c6"}


def test_the_lead_is_told_of_an_auditor_who_seems_to_be_a_rater(chat, ana, curator):
    audit = audit_of(chat, ana, mia := User.objects.create_user("mia"))
    assert "<bdi>mia</bdi> seems to have made" in curator.get(audit.get_absolute_url()).text
    link("mia", mia)
    assert Overview(audit, ana).unlinked == []


def test_a_run_that_is_left_gives_its_cases_to_another_auditor(chat, ana, ben):
    audit = audit_of(chat, ana, ben)
    left = runs.next_episode(run=services.start(audit=audit, user=ana))
    work(audit, ben)
    with pytest.raises(ValidationError, match="Other auditors are deciding"):
        work(audit, ben)
    for model in (Run, Episode):
        model.objects.update(started_at=F("started_at") - timedelta(minutes=31))
    assert left.case.key in work(audit, ben)
    with pytest.raises(play.OutdatedError):
        play.act(episode=left, action=chat.game.answer("fine"))
    assert states(audit) == "caacaa"


def test_someone_who_has_seen_a_key_is_not_given_its_case(chat, ana, tmp_path):
    import_keys(tmp_path, c1="spam", c2="spam")
    disclosures.record(ana, [Case.objects.get(key="c1").pk])
    assert work(audit_of(chat, ana), ana) == {"c2", "c3", "c4", "c5", "c6"}


@pytest.mark.parametrize("role", ["moderator", "researcher", "curator"])
def test_an_auditor_is_blind_from_home_page_to_summary(chat, signed_in, tmp_path, role):
    import_keys(tmp_path, **{f"c{n}": "fine" for n in range(1, 7)})
    user = User.objects.create_user("vera", role=role)
    audit, client = audit_of(chat, user), signed_in(user)
    assert "up to 6 cases" in client.get("/").text
    desk = client.post(f"/training/audits/{audit.pk}/start/").url
    run, pages = user.player.runs.get(), [client.get(desk).text]
    pages.append(client.post(desk, {"do": "decide", "verdict": "spam"}, follow=True).text)
    pages += [client.get(url).text for url in (desk, run.get_absolute_url(), "/desk/runs/")]
    assert all("audit" in page for page in pages)
    for word in (">max<", ">mia<", "Wrong", "Correct", "Dispute this", "exam ·", "an exam"):
        assert not any(word in page for page in pages), word
    assert not History.of(user).answers()
    assert not first_answers().filter(player=user.player).exists()
    with pytest.raises(runs.NoCasesError):  # Practice would show the keys.
        runs.start_run(player=user.player, case_set=chat)
    token = tokens.issue(user=user, name="script", scope="full")
    listed = client.get("/api/v1/decisions", headers={"Authorization": f"Bearer {token}"})
    assert [each["expected"] for each in listed.json()["items"]] == [None]
    assert client.get(f"/sets/chat/cases/{run.plan[1]}/").status_code == 403


@pytest.mark.parametrize("role", ["curator", "researcher", "admin"])
def test_no_page_or_route_shows_an_auditor_the_first_decision(chat, signed_in, role):
    user = User.objects.create_user("vera", role=role)
    audit, client, case = audit_of(chat, user), signed_in(user), chat.cases.get(key="c1").pk
    token = tokens.issue(user=user, name="script", scope="full")
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    urls = [f"/sets/chat/cases/{case}/", f"/api/v1/sets/chat/cases/{case}"]
    if role != "researcher":
        urls.append(reverse("ruling", args=[case, 0]))
    if role != "curator":
        urls += [reverse(name, args=["chat"]) for name in ("comparison", "comparison-cases")]
        routes = ["comparison", "export", "export?format=set"]
        urls += [*(f"/api/v1/sets/chat/{route}" for route in routes), "/api/v1/decisions/export"]
    for url in urls:
        refusal = client.get(url)
        assert (refusal.status_code, "You still have" in refusal.text) == (403, True), url
    assert client.get("/api/v1/decisions").json()["count"] == 0
    work(audit, user)
    assert {client.get(url).status_code for url in urls if "export" not in url} == {200}
    assert client.get("/api/v1/decisions").json()["count"] == (6 if role == "curator" else 12)


def test_a_lead_names_a_team_takes_someone_off_and_closes(chat, ana, ben, curator, settings):
    settings.EMAIL_HOST = "localhost"
    User.objects.update(email="someone@example.com")
    audit, team = audit_of(chat), Team.objects.create(name="Quality")
    team.members.add(ana, ben)
    with pytest.raises(PermissionDenied):
        services.start(audit=audit, user=ana)
    url = f"/training/audits/{audit.pk}/"
    curator.post(f"{url}auditors/", {"team": team.pk})
    hers, his = (services.start(audit=audit, user=each) for each in (ana, ben))
    curator.post(f"{url}auditors/", {"people": [ben.pk]})
    assert sorted(Mail.objects.values_list("user__username", flat=True)) == ["ana", "ben"]
    assert list(Run.objects.filter(pk__in=[hers.pk, his.pk], closed_at=None)) == [his]
    curator.post(f"{url}close/")
    assert runs.next_episode(run=his) is None
    with pytest.raises(ValidationError, match="closed"):
        services.start(audit=audit, user=ben)


@pytest.mark.django_db(transaction=True)
def test_auditors_who_start_at_the_same_moment_get_different_cases(chat, ana, ben):
    audit = audit_of(chat, ana, ben)
    with before_the_first_write(lambda: services.start(audit=audit, user=ben)) as his:
        hers = services.start(audit=audit, user=ana)
    assert len({*hers.plan, *his[0].result().plan}) == 6
