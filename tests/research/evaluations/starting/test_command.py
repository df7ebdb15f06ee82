import json

import pytest
from django.core.management import CommandError

from moderation import splits
from moderation.models import CaseRevision, Decision, Episode
from players.agents import ModelSpec, agent
from players.models import Player
from research.evaluations.forms import EvaluationForm, settings_of
from research.models import Evaluation
from tests.research.evaluations.starting.conftest import SPAM, reword
from tests.support import cast
from tests.support.model_server import fails, says

SCORES = (200, [[{"label": "toxic", "score": 0.8}, {"label": "threat", "score": 0.1}]], {})


@pytest.fixture
def prompt(tmp_path):
    (path := tmp_path / "prompt.txt").write_text("{policy}\nIs “{text}” spam?\n", "utf-16")
    return path


def test_a_teams_prompt_and_map_make_an_agent_that_can_be_run_again(evaluate, model, prompt):
    model.usual = says('{"is": "a=1"}')
    maps = ["--map", f"a=1={SPAM}", "--map", "a=0=fine"]
    report = evaluate("--prompt", prompt, *maps, "--field", "is", "--limit", 3, "--name", "Ours")
    assert "Ours on inbox: 3 of 3 cases, mean score 0.333, 1 of 3 right" in report
    assert "Cost: $0.17 for 1,000 posts." in report
    assert "Is “Post 0.” spam?" in {each["messages"][0]["content"][-18:] for each in model.requests}
    first = Evaluation.objects.get()
    assert (again := EvaluationForm(settings_of(first))).is_valid()
    assert (again.spec.identity, again.cases) == (first.run.player.identity, first.run.plan)


def test_a_classifier_needs_no_name_and_its_scores_are_kept(evaluate, model, monkeypatch):
    monkeypatch.setenv("MODEL_NAME", "a-chat-model")
    model.usual = SCORES
    report = evaluate("--adapter", "classifier", "--map", f"toxic={SPAM}", "--limit", 1, who=())
    assert "Confidence: from the model's scores." in report
    found = Decision.objects.get()
    assert (found.player.name, found.action, found.model_score) == ("mock", SPAM, 0.8)
    assert found.details["categories"] == ["toxic"]


def test_what_cannot_be_used_is_refused_before_any_call(evaluate, model, tmp_path, prompt):
    for name, content in [("empty", b" \n"), ("binary", b"\x89PNG\0\0\1{text}"), ("bare", b"Hi")]:
        (tmp_path / name).write_bytes(content)
    for arguments, cause in [
        (["--prompt", tmp_path / "missing"], "missing cannot be read"),
        (["--prompt", tmp_path / "empty"], "empty is empty"),
        (["--prompt", tmp_path / "binary"], "binary is not plain text"),
        (["--prompt", tmp_path / "bare"], "--prompt: The prompt has no {text}"),
        (["--prompt", prompt, "--map", "1=abuse"], "--map: This set has no label “abuse”"),
        (["--prompt", prompt, "--map", "1"], "--map: Write “1” as REPLY=LABEL"),
        (["--map", "1=fine"], "--map: This needs a prompt of your own"),
        (["--adapter", "llama-guard", "--prompt", prompt], "llama-guard adapter does not use"),
        (["--adapter", "classifier", "--temperature", 1], "--temperature: The classifier adapter"),
        (["--fail-under", 90], "from 0 to 1"),
        (["--fail-under", "nan"], "from 0 to 1"),
        (["--try", "--fail-under", 0], "--try stores no run"),
    ]:
        with pytest.raises(CommandError, match=cause):
            evaluate(*arguments)
    with pytest.raises(CommandError, match="--threshold: The majority baseline does not use"):
        evaluate("--threshold", 0, who=("--baseline", "majority"))
    CaseRevision.objects.update(answer_key=None)
    with pytest.raises(CommandError, match="no answer keys"):
        evaluate("--fail-under", 0)
    assert (model.requests, Evaluation.objects.count()) == ([], 0)


def test_the_gate_counts_what_was_not_answered_against_the_run(evaluate, model):
    def result():
        figures = json.loads(evaluate.out.getvalue())
        return [figures[name] for name in ("accuracy", "invalid", "blocked", "failed", "passed")]

    gate = ("--json", "--limit", 4, "--concurrency", 1, "--fail-under")
    evaluate(*gate, 0.5)
    assert result() == [0.5, 0, 0, 0, True]
    model.script = [says("?"), fails(400, "Filtered.", "content_filter")]
    with pytest.raises(CommandError, match=r"1 of 4, is under 0\.3"):
        evaluate(*gate, 0.3)
    assert result() == [0.25, 1, 1, 0, False]
    model.script = [fails(500), model.usual, model.usual, fails(500)]
    with pytest.raises(CommandError, match="Cases whose call failed: 2"):
        evaluate(*gate, 0.3)
    assert result() == [1, 0, 0, 2, False]


def test_each_wording_is_an_entrant_with_a_readable_name(evaluate, inbox, prompt):
    evaluate("--limit", 1)
    reword(inbox.policy)
    evaluate("--limit", 1)
    evaluate("--limit", 1, "--prompt", prompt)
    other = cast.make_set(cast.make_policy("other"), "forum", task="label", labels=["fine", "bad"])
    cast.make_label_case(other, "fine")
    evaluate(on="forum")
    reword(other.policy)
    evaluate(on="forum")
    assert list(Player.objects.order_by("pk").values_list("name", flat=True)) == [
        "small",
        "small (policy v2)",
        "small (own prompt, policy v2)",
        "small (forum)",
        "small (forum, policy v2)",
    ]


def test_a_run_resumes_on_its_own_split_and_wording(evaluate, inbox, model):
    model.script = [model.usual, fails(401)]
    test = ("--split", "test", "--limit", 3, "--concurrency", 1)
    with pytest.raises(CommandError, match="same command"):
        evaluate(*test)
    reword(inbox.policy)
    assert "has been looked at 1 time." in evaluate(*test)
    assert "It keeps policy v1" in evaluate.err.getvalue()
    assert Evaluation.objects.get().run.plan == splits.cases_in("test", inbox.cases.all())[:3]
    assert "A new rule" not in json.dumps(model.requests)
    assert "has been looked at 2 times." in evaluate(*test)
    assert "A new rule" in json.dumps(model.requests[-1])


def test_neither_a_gate_nor_the_whole_set_takes_over_another_run(evaluate, inbox, model):
    model.script = [fails(401)]
    with pytest.raises(CommandError):
        evaluate("--split", "tune", "--limit", 1)
    evaluate()
    reword(inbox.policy)
    evaluate("--split", "tune", "--limit", 1, "--fail-under", 0)
    runs = Evaluation.objects.order_by("pk").values_list("status", "policy_version__number")
    assert list(runs) == [("stopped", 1), ("finished", 1), ("finished", 2)]


def test_a_run_that_pinned_no_wording_resumes(evaluate, model):
    model.script = [fails(401)]
    with pytest.raises(CommandError):
        evaluate("--limit", 1)
    run = Evaluation.objects.get().run
    unpinned = ModelSpec.of(run.player).model_copy(
        update={"policy_version": None, "prompt": "Old."}
    )
    run.player = agent(name="older", spec=unpinned)
    run.save()
    Evaluation.objects.update(policy_version=None, endpoint=None)
    assert f"Run {run.pk}, older on inbox: 1 of 1 cases" in evaluate("--limit", 1)


def test_ten_invalid_replies_stop_a_run_and_resuming_allows_ten_more(evaluate, model):
    model.script = [fails(400, "Filtered.", "content_filter")] * 2
    model.usual = says('{"label": "eggs\x9b2J"}')
    with pytest.raises(CommandError, match="The first 10 replies were all invalid") as stop:
        evaluate("--concurrency", 20)
    assert r"eggs\u009b2J" in str(stop.value)
    assert "--prompt" in str(stop.value)
    assert len(model.requests) == 12
    with pytest.raises(CommandError, match="The first 20 replies"):
        evaluate()
    model.script = [says("fine")]
    assert "27 invalid, 2 blocked" in evaluate()
    assert Evaluation.objects.get().error == ""
    assert Episode.objects.filter(status="finished").count() == len(model.requests) == 30


def test_a_short_run_of_invalid_replies_says_so_without_a_test_cases_text(evaluate, model):
    model.usual = lambda request: says(request["messages"][1]["content"])
    evaluate("--split", "test", "--limit", 2)
    assert "The first 2 replies were all invalid. Try on 3" in evaluate.err.getvalue()
    assert "--prompt" in evaluate.err.getvalue()
    assert "Post" not in Evaluation.objects.get().error
