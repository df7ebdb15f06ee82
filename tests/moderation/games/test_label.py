"""The label task: by its rules, at the desk, over the gateway's session and by `evaluate`."""

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command

from moderation import play
from moderation.models import Case, CaseSet, Decision
from moderation.rules.label import Taxonomy
from tests.support.cast import begin, label, make_label_case, make_precedent
from tests.support.model_server import says

HTMX = {"HX-Request": "true"}


@pytest.mark.parametrize(
    ("options", "given", "expected", "error"),
    [
        ({}, "3", "1", "wrong_label"),
        ({"ordinal": True}, "3", "2", "over_enforcement"),
        ({"ordinal": True}, "1", "2", "under_enforcement"),
        ({"allowed": ("3",)}, "3", "1", "under_enforcement"),
        ({"allowed": ("3",)}, "1", "3", "over_enforcement"),
        ({"allowed": ("3",)}, "1", "2", "wrong_label"),
        ({}, "", "2", "invalid"),
        ({}, "2", "2", None),
    ],
)
def test_kinds_of_error(options, given, expected, error):
    assert Taxonomy(("1", "2", "3"), **options).classify(given, expected) == error


def test_a_label_is_read_in_any_case_and_spacing():
    taxonomy = Taxonomy(("Hate speech", "1", "None"))
    typed = [" hate\u00a0 SPEECH", "1.0", "１", "none", "1,000", "", None]
    assert [taxonomy.read(each) for each in typed] == ["Hate speech", "1", "1", "None", "", "", ""]


@pytest.mark.parametrize(
    ("value", "stored", "score"), [("nsfw", "NSFW", 1), ("fine", "fine", 0), ("maybe", "", 0)]
)
def test_the_score_is_one_or_nothing(ana, label_case, value, stored, score):
    episode = label(begin(ana, label_case), value)
    decision = Decision.objects.get()
    assert (decision.action, decision.score, play.observe(episode).score) == (stored, score, score)
    assert decision.details == ({} if stored else {"raw": "maybe"})


def test_the_observation_holds_no_key_and_no_hidden_column(ana, label_case):
    Case.objects.update(metadata={"gold": "secret"})
    other = make_label_case(label_case.case_set, "fine", explanation="Other.")
    first, second = (play.observe(begin(ana, each)) for each in (label_case, other))
    assert first.model_dump(exclude={"episode_id"}) == second.model_dump(exclude={"episode_id"})
    assert first.labels == ["fine", "NSFW", "<b>spam</b>"]


def test_searches_are_free_and_limited(ana, label_case):
    make_precedent(label_case.case_set.policy, "More vermin.", "NSFW")
    episode = begin(ana, label_case)
    for _ in range(7):
        label(episode, query="vermin")
    seen = play.observe(episode)
    assert ("NSFW" in [each.decision for each in seen.precedents], seen.searches_left) == (True, 0)
    for action in ({"query": "vermin"}, {}):
        with pytest.raises(ValidationError, match="Give label, one of: fine, NSFW"):
            label(episode, **action)
    assert label(episode, "NSFW").score == 1


def test_at_the_desk(ana, label_case, signed_in):
    client, url = signed_in(ana), begin(ana, label_case).get_absolute_url()
    assert "&lt;b&gt;spam" in client.get(url).text
    found = client.post(url, {"do": "search", "query": "vermin", "steps": 0}, headers=HTMX).text
    assert "2 results" in found
    assert "6 searches left" in found
    assert "Choose a label" in client.post(url, {"do": "decide"}, headers=HTMX).text
    feedback = client.post(url, {"do": "decide", "verdict": "fine"}, headers=HTMX).text
    assert "the answer is <b><bdi>NSFW</bdi></b>. " in " ".join(feedback.split())
    assert "Accuracy by answer" in client.get(url.removesuffix("1/")).text


def test_an_episode_keeps_its_labels_and_a_used_label_stays(ana, cleo, label_case, signed_in):
    episode, case_set = begin(ana, label_case), label_case.case_set
    url = f"/admin/moderation/caseset/{case_set.pk}/change/"
    fields = {"name": "x", "policy": case_set.policy_id, "rubric": case_set.rubric_id}
    fields["labelled_by"] = "people"
    for labels, cause in [("fine", "is in a key"), ("NSFW\nnsfw", "the same label")]:
        assert cause in signed_in(cleo).post(url, {**fields, "labels": labels}).text
    signed_in(cleo).post(url, {**fields, "labels": "NSFW\r\nnew, with a comma"})
    assert CaseSet.objects.get().labels == ["NSFW", "new, with a comma"]
    assert play.observe(play.episodes().get(pk=episode.pk)).labels[0] == "fine"


def test_a_curator_corrects_a_label(cleo, label_case, signed_in):
    url = f"/admin/moderation/labelcase/{label_case.pk}/change/"
    fields = {"difficulty": "easy", "text": "New words."}
    assert "Use one of: fine" in signed_in(cleo).post(url, {**fields, "label": "x"}).text
    signed_in(cleo).post(url, {**fields, "label": "FINE"})
    revision = Case.objects.get().revision
    assert (revision.number, revision.answer_key["verdict"]) == (2, "fine")


def test_models_and_baselines_play(label_case, model, monkeypatch):
    monkeypatch.setenv("API_BASE_URL", model.url)
    make_label_case(label_case.case_set, "NSFW")
    make_precedent(label_case.case_set.policy, "A post that needs a label.", "NSFW")
    model.script = [says('{"query": "vermin"}'), says('{"label": "nsfw", "confidence": 0.9}')]
    model.usual = says('{"label": "rude"}')
    call_command("evaluate", "--set", "tags", "--model", "small", "--concurrency", "1")
    for baseline in ("majority", "nearest-precedent", "random"):
        call_command("evaluate", "--set", "tags", "--baseline", baseline)
    made = list(Decision.objects.order_by("pk").values_list("action", "error", "details"))
    assert made[:2] == [("NSFW", "", {}), ("", "invalid", {"raw": "rude"})]
    assert [action for action, _, _ in made[2:6]] == ["NSFW"] * 4
    assert len(made) == 8
    assert "Migrants are vermin" in model.requests[1]["messages"][1]["content"]
