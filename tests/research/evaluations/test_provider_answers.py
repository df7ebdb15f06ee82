"""Each way in which a provider answers, through a whole evaluation on a real socket."""

import json
from io import StringIO
from pathlib import Path

import jsonschema_rs
import pytest
from django.core.management import CommandError, call_command

from moderation import play
from moderation.models import Decision, Episode
from players.language_models import client as client_module
from players.language_models.responses import Completion
from players.models import Player
from research.models import Call, Evaluation
from tests.support import cast
from tests.support.model_server import VERDICT, fails, says

LINES = Path(__file__).with_name("model-replies.jsonl").read_text("utf-8").splitlines()
REPLIES = {each["name"]: (each["status"], each["body"], {}) for each in map(json.loads, LINES)}
SPAM = '{"label": "spam", "reason": "It sells.", "confidence": 0.9}'
RETRIED = ["the provider failed midway", "a rate limit inside a 200"]
ANSWERED = {
    "content in parts": 'Perhaps {"label": "fine"}',
    "the answer is in the reasoning field": SPAM,
    "other reasoning marks": 'Perhaps {"label": "fine"}',
    "channels left in the text": 'Perhaps {"label": "fine"}',
    "a bare label": "",
}
BLOCKED = ["a router's filter", "a cloud's filter", "a filtered choice with no message"]
CUT_OFF, CUT_PROMPT = "reasoning is cut off after a draft", "the server dropped most of the prompt"


@pytest.fixture
def tags(policy):
    tags = cast.make_set(policy, "tags", task="label", labels=["spam", "fine"])
    for text in ("Buy now.", "Buy later."):
        cast.make_label_case(tags, "spam", text=text)
    return tags


@pytest.fixture
def evaluate(tags, model, monkeypatch, settings):
    monkeypatch.setenv("API_BASE_URL", model.url)
    settings.MOOT_MODEL_TRIES, model.usual = 2, says(SPAM)

    def command(*arguments, slug="tags", stderr=None):
        out = StringIO()
        arguments = ("--set", slug, "--model", "small", "--concurrency", "1", *arguments)
        call_command("evaluate", *arguments, stdout=out, stderr=stderr or StringIO())
        return out.getvalue()

    return command


def outcomes():
    return list(Decision.objects.order_by("pk").values_list("action", "error", "correct"))


def counted(tokens):
    status, body, headers = says(SPAM)
    return status, {**body, "usage": {"prompt_tokens": tokens, "completion_tokens": 9}}, headers


def test_every_line_of_the_file_has_a_test():
    others = [CUT_OFF, CUT_PROMPT, "no system role", "no temperature"]
    assert sorted(REPLIES) == sorted([*RETRIED, *ANSWERED, *BLOCKED, *others])


@pytest.mark.parametrize("name", RETRIED)
def test_an_error_inside_a_200_is_retried_and_never_graded(evaluate, model, name):
    model.script = [REPLIES[name], says(SPAM), REPLIES[name], REPLIES[name]]
    with pytest.raises(CommandError, match=r"call failed: 1.*\((502|429)\)"):
        evaluate()
    assert (outcomes(), len(model.requests)) == ([("spam", "", True)], 4)


@pytest.mark.parametrize(("name", "reasoning"), ANSWERED.items())
def test_the_answer_is_graded_and_the_reasoning_stored(evaluate, model, name, reasoning):
    model.script = [REPLIES[name]]
    evaluate("--limit", "1")
    assert (outcomes(), Call.objects.get().reasoning) == ([("spam", "", True)], reasoning)


@pytest.mark.parametrize(
    "reply",
    [
        REPLIES[CUT_OFF],
        says(None, "length", reasoning_content='Perhaps {"label": "spam"}'),
        says('<|channel|>analysis<|message|>{"label": "spam"}', "length"),
        says("spam", "length"),
    ],
)
def test_a_draft_in_a_cut_off_reply_is_invalid(evaluate, model, reply):
    model.script = [reply]
    assert "cut off at the token limit: 1. Raise --max-tokens." in evaluate("--limit", "1")
    assert outcomes() == [("", "invalid", False)]


@pytest.mark.parametrize(
    ("reply", "label"),
    [
        (says(SPAM + "\n" * 50, "length"), "spam"),
        (says('{"label": "**Spam**", "reason": "It says </think> and [THINK]."}'), "spam"),
        (says(None, reasoning='Perhaps {"label": "spam"}, though I cannot tell'), ""),
        (says('[THINK]Perhaps {"label": "spam"}'), ""),
        (says("Not spam."), ""),
        (says('{"label": ' * 600 + "1" + "}" * 600), ""),
        ((400, {"error": {"code": "json_validate_failed", "failed_generation": "Hm"}}, {}), ""),
    ],
)
def test_other_replies(evaluate, model, reply, label):
    model.script = [reply]
    evaluate("--limit", "1")
    assert outcomes() == [(label, "" if label else "invalid", bool(label))]


@pytest.mark.parametrize(
    "reply",
    [
        *map(REPLIES.get, BLOCKED),
        says(SPAM, "content_filter"),
        fails(400, "Invalid prompt: flagged under our usage policy.", "invalid_prompt"),
        fails(400, "Content Exists Risk", "invalid_request_error"),
        fails(400, "Input data may contain inappropriate content.", "data_inspection_failed"),
        fails(400, "The request was rejected because it was considered high risk"),
        fails(400, "敏感内容", "1301"),
        (403, {"code": "permission-denied", "error": "Content violates usage guidelines."}, {}),
        (200, {"error": {"code": 403, "message": "No.", "metadata": {"reasons": ["hate"]}}}, {}),
    ],
)
def test_a_filtered_post_is_blocked_stays_in_the_count_and_the_run_goes_on(evaluate, model, reply):
    model.script = [reply]
    assert "1 of 2 right, 0 invalid, 1 blocked, 0 failed" in evaluate()
    assert outcomes() == [("", "blocked", False), ("spam", "", True)]
    assert (len(model.requests), Evaluation.objects.get().status) == (2, "finished")


def test_a_transcript_names_no_clause_where_the_key_has_none(evaluate, rhea, signed_in):
    evaluate("--limit", "1")
    page = signed_in(rhea).get(f"/research/runs/{Evaluation.objects.get().pk}/1/").text
    assert "the answer is <b>spam</b>." in page


def test_blocked_shows_on_the_pages_and_in_the_log(evaluate, model, rhea, signed_in):
    model.script = [REPLIES["a router's filter"]]
    assert "action=blocked reward=0.00 done=true error=blocked" in evaluate("--log", "openenv")
    client, url = signed_in(rhea), Evaluation.objects.get().get_absolute_url()
    assert "1 blocked by the provider's filter" in client.get(url).text
    transcript = client.get(f"{url}1/").text
    assert ">Blocked<" in transcript
    assert "The input was flagged" in transcript


def test_a_blocked_message_does_not_take_the_rest_of_its_queue_with_it(evaluate, model, triage_set):
    worst = cast.make_queue(triage_set).revision.posts[0]["text"]
    refusal, answer = REPLIES["a cloud's filter"], says('{"decision": "BLOCK"}')
    model.usual = lambda request: refusal if worst in request["messages"][1]["content"] else answer
    assert "0 invalid, 1 blocked" in evaluate(slug="inbox")


def test_without_a_system_role_it_is_one_user_message_from_then_on(evaluate, model):
    model.script = [REPLIES["no system role"]]
    assert "2 of 2 right" in evaluate()
    (system, user), again, next_case = (each["messages"] for each in model.requests)
    assert again == [{"role": "user", "content": f"{system['content']}\n\n{user['content']}"}]
    assert [each["role"] for each in next_case] == ["user"]
    assert [call.messages for call in Call.objects.all()] == [again, next_case]


@pytest.mark.parametrize(
    ("reply", "field", "note"),
    [
        (REPLIES["no temperature"], "temperature", "no temperature"),
        (fails(400, "response_format is unavailable"), "response_format", "no JSON schema"),
    ],
)
def test_a_refused_field_is_left_out_and_the_agent_records_it(evaluate, model, reply, field, note):
    model.script = [reply]
    assert f"changes to the request: {note}." in evaluate()
    assert [field in each for each in model.requests] == [True, False, False]
    evaluate()
    assert Player.objects.get(kind="agent").identity["adjustments"] == [note]


def test_an_adjustment_that_does_not_help_is_not_kept(evaluate, model):
    model.script = [fails(400, "Too long: 'the temperature is rising'")] * 2
    with pytest.raises(CommandError, match="Too long"):
        evaluate()
    assert ["temperature" in each for each in model.requests] == [True, False, True]


def test_a_cut_prompt_stops_the_run(evaluate, model, tags):
    cast.make_label_case(tags, "spam", text="Buy our things today. " * 450, difficulty="hard")
    model.script = [REPLIES[CUT_PROMPT]]
    with pytest.raises(CommandError, match=r"only 512 tokens.*Raise the server's context length"):
        evaluate("--task", "hard")
    assert outcomes() == []


def test_a_prompt_that_is_cut_by_a_little_is_found_by_sending_a_longer_one(evaluate, model):
    model.script = [counted(2048), counted(2080), counted(2048)]
    assert "2 of 2 right" in evaluate()
    assert [each["max_tokens"] for each in model.requests] == [1024, 1, 1024]
    model.usual = counted(2050)
    with pytest.raises(CommandError, match="only 2,050 tokens"):
        evaluate()


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("=" * 4000 + " " * 4000 + "!", 500),
        # XLM-RoBERTa's tokenizer makes 17 tokens of this sentence.
        ("किसी व्यक्ति को उसके धर्म या जाति के कारण धमकी देना हमारी नीति के विरुद्ध है। " * 100, 2000),
    ],
    ids=["signs", "Hindi"],
)
def test_a_post_of_long_tokens_is_not_taken_for_a_cut_prompt(evaluate, model, tags, text, tokens):
    cast.make_label_case(tags, "spam", text=text, difficulty="hard")
    model.script = [counted(tokens)]
    assert "1 of 1 right" in evaluate("--task", "hard")


def test_a_redirect_is_not_followed(evaluate, model):
    model.script = [(307, "", {"Location": f"{model.url}/elsewhere"})]
    with pytest.raises(CommandError, match=r"redirects to .*/elsewhere"):
        evaluate()
    assert len(model.requests) == 1


def test_an_endpoints_error_cannot_control_the_terminal(evaluate, model):
    model.usual = fails(404, "\x1b[2JGone")
    with pytest.raises(CommandError, match=r"\\u001b\[2JGone"):
        evaluate()


def test_a_silent_endpoint_is_reported_while_it_is_silent(
    evaluate, model, monkeypatch, rhea, signed_in
):
    monkeypatch.setattr(client_module, "_WARN_AFTER_SECONDS", 0.1)
    model.script, said = [60], []

    class Listener(StringIO):
        def write(self, text):
            said.append(text)
            model.closing.set()

    evaluate("--limit", "1", stderr=Listener())
    assert "The endpoint has not answered for" in said[0]
    assert Evaluation.objects.get().warning == ""
    Evaluation.objects.update(status="running", for_workers=True, warning=said[0])
    assert said[0] in signed_in(rhea).get(Evaluation.objects.get().get_absolute_url()).text


@pytest.mark.parametrize("slug", ["drill", "inbox", "tags"])
def test_each_example_in_a_prompt_is_a_valid_answer(evaluate, model, case, triage_set, slug):
    cast.make_queue(triage_set)
    model.script = [fails(401)]
    with pytest.raises(CommandError):
        evaluate(slug=slug)
    episode = play.episodes().get()
    episode.status = Episode.Status.OPEN
    lines = model.requests[0]["messages"][0]["content"].splitlines()
    examples = [line for line in lines if line.startswith("{")]
    assert len(examples) == {"drill": 7, "inbox": 3, "tags": 3}[slug]
    prompt = episode.run.case_set.game.prompt
    for example in examples:
        json.loads(example)
        action = prompt.read(Completion(example), play.observe(episode), may_search=True)
        decision = play.prepare(episode, action).decision
        assert action.query if decision is None else decision.action


def test_the_schema_is_strict_and_allows_only_what_is_valid_at_the_step(evaluate, model, case):
    search = {"action_type": "retrieve_precedents", "query": "migrants"}
    search |= {"clause": None, "reason": "", "confidence": 0.5}
    model.script, model.usual = [says(json.dumps(search))] * 7, says(VERDICT)
    evaluate(slug="drill")
    first, *_, last = (each["response_format"]["json_schema"] for each in model.requests)
    for each in (first, last):
        assert (each["strict"], each["schema"]["additionalProperties"]) == (True, False)
        assert each["schema"]["required"] == list(each["schema"]["properties"])
    first, last = (jsonschema_rs.validator_for(each["schema"]) for each in (first, last))
    assert first.is_valid(search)
    assert not first.is_valid({**search, "action_type": "uphold_removal"})
    assert last.is_valid(json.loads(VERDICT))
    assert not last.is_valid({**json.loads(VERDICT), "action_type": "retrieve_precedents"})


def test_only_its_starter_or_an_admin_cancels_an_evaluation(evaluate, rhea, root, ben, signed_in):
    evaluate()
    ben.role = "researcher"
    ben.save()
    url = Evaluation.objects.get().get_absolute_url()
    for user, status in [(ben, "queued"), (rhea, "cancelled"), (root, "cancelled")]:
        Evaluation.objects.update(status="queued", for_workers=True, created_by=rhea)
        page = signed_in(user).get(url).text
        assert "started by <bdi>rhea" in page
        assert ('value="cancel"' in page) == (status == "cancelled")
        signed_in(user).post(url, {"do": "cancel"})
        assert Evaluation.objects.get().status == status
