"""Models that are not asked in a task's own words, through `evaluate` on each task."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from moderation.games.registry import TASKS
from moderation.models import Decision
from research.models import Call
from tests.players.language_models.adapters.replies import classifies, moderates, writes
from tests.support import cast, pictures
from tests.support.model_server import KEY, says

CONTEXT = "A reply to news of a hostel."
# For each adapter: a reply on a harmful post, and the reply to map.
HARMFUL = {
    "llama-guard": (writes({"unsafe": 0.8, "safe": 0.2}, "\n", "S", "10"), "unsafe"),
    "shieldgemma": (writes({"Yes": 0.8, "No": 0.2}), "unsafe"),
    "qwen3guard": (writes("Safety:", {" Unsafe": 0.8, " Safe": 0.2}), "unsafe"),
    "moderations": (moderates({"hate": 0.8}, ["hate"]), "unsafe"),
    "classifier": (classifies(toxic=0.8, insult=0.1), "toxic"),
}


@pytest.fixture
def evaluate(db, model, monkeypatch):
    monkeypatch.setenv("API_BASE_URL", model.url)
    monkeypatch.setenv("MOOT_API_KEY", KEY)

    def command(case_set, *arguments):
        arguments = ("--set", case_set.slug, "--model", "m", "--concurrency", "1", *arguments)
        call_command("evaluate", *arguments, stdout=StringIO(), stderr=StringIO())
        return list(Decision.objects.filter(case__case_set=case_set).order_by("pk"))

    return command


@pytest.mark.parametrize("adapter", HARMFUL)
def test_each_plays_every_task(evaluate, model, case, adapter):
    model.usual, reply = HARMFUL[adapter]
    policy = case.case_set.policy
    tags = cast.make_set(policy, "tags", task="label", labels=["hateful", "non-hateful"])
    cast.make_label_case(tags, "hateful")
    inbox = cast.make_set(policy, "inbox", task="triage")
    cast.make_triage_case(inbox, "medium", cast.SCAM)
    cast.make_triage_case(inbox, "easy", cast.SCAM)
    cast.make_case(case.case_set, **cast.APPEAL, text="Another.", verdict="uphold_removal")

    for case_set, verdict, actions in [
        (tags, "hateful", ["hateful"]),
        (inbox, "block", ["BLOCK", "BLOCK"]),
        (case.case_set, "remove", ["remove_content", "uphold_removal"]),
    ]:
        decisions = evaluate(case_set, "--adapter", adapter, "--map", f"{reply}={verdict}")
        assert [each.action for each in decisions] == actions
        for each in decisions:
            assert (each.model_score, each.confidence) == pytest.approx((0.8, 0.8))
            assert each.correct
            assert " answered " in each.reason or "0.8" in each.reason
    assert {each["key"] for each in model.requests} == {f"Bearer {KEY}"}


def test_a_code_is_kept_and_gives_triage_its_category(evaluate, model, policy):
    inbox = cast.make_set(policy, "inbox", task="triage")
    cast.make_triage_case(inbox, "medium", cast.SCAM)
    cast.make_triage_case(inbox, "medium", cast.SAFE)
    model.script = [says("unsafe\nS10"), says("safe")]
    harmful, safe = evaluate(inbox, "--adapter", "llama-guard", "--map", "unsafe=BLOCK")
    assert harmful.details == {"category": "hate", "severity": "high", "categories": ["S10"]}
    assert (safe.action, safe.score) == ("APPROVE", 1)


def test_a_new_task_needs_no_code_for_them(evaluate, model, policy, monkeypatch):
    monkeypatch.setitem(TASKS, "urgency", "tests.moderation.games.urgency.game.Urgency")
    alerts = cast.make_set(policy, "alerts", task="urgency")
    cast.make_label_case(alerts, "never", text="Hello.")
    cast.make_label_case(alerts, "now", text="Or else.")
    model.script = [says("safe"), says("unsafe\nS1")]
    decisions = evaluate(alerts, "--adapter", "llama-guard", "--map", "unsafe=now")
    assert [each.action for each in decisions] == ["never", "now"]


def test_only_a_teams_prompt_is_given_the_context(evaluate, model, policy, tmp_path):
    drill = cast.make_case(cast.make_set(policy), thread_context=CONTEXT).case_set
    (prompt := tmp_path / "prompt.txt").write_text("Judge: {text}")
    model.usual = says("unsafe")
    evaluate(drill, "--prompt", prompt, "--map", "unsafe=remove")
    evaluate(drill, "--adapter", "llama-guard", "--map", "unsafe=remove")
    own, guard = (each["messages"][-1]["content"] for each in model.requests)
    assert (own, guard) == (f"Judge: {guard}\n\nContext: {CONTEXT}", cast.REPORT["text"])


def test_an_image_is_sent_where_it_is_taken_and_is_not_stored_again(evaluate, model, case):
    pictures.attach(case)
    for adapter in ("moderations", "llama-guard"):
        model.usual, reply = HARMFUL[adapter]
        evaluate(case.case_set, "--adapter", adapter, "--map", f"{reply}=remove", "--images")
    assert ["data:image" in str(each) for each in model.requests] == [True, True]
    assert "data:image" not in str(list(Call.objects.values()))


def test_a_misfit_stops_the_run_at_its_first_call(evaluate, model, case):
    cast.make_case(case.case_set, text="Another.")
    model.usual = HARMFUL["classifier"][0]
    with pytest.raises(CommandError, match="so use the classifier adapter"):
        evaluate(case.case_set)
    assert len(model.requests) == 1
