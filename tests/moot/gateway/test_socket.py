import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosedOK

from moderation.curation.services import cases_changed
from moderation.models import Case, Decision, Episode, Run
from players.models import Token
from players.people import tokens
from tests.support.cast import EXPLANATION, make_case, make_precedent, make_queue, make_set
from tests.support.processes import eventually

SEARCH = {"action_type": "retrieve_precedents", "query": "vermin"}
VERDICT = {"action_type": "remove_content", "reason": "Why.", "clause": "hate"}


@pytest.mark.parametrize("base", ["", "/envs/review"])
def test_an_episode_is_stored_as_a_persons_is_before_each_reply(dial, base):
    ask = dial(base)
    assert ask("state") == {"episode_id": None, "step_count": 0, "run_id": None, "done": False}
    first = ask("reset")
    assert (first["reward"], first["done"]) == (0.0, False)
    assert str(Episode.objects.get().pk) == first["observation"]["episode_id"]
    found = ask("step", **SEARCH, metadata={"any": 1})
    assert found["reward"] == 0.15
    assert "CONFLICT" in found["observation"]["message"]
    last = ask("step", **VERDICT, confidence=0.9)
    decision = Decision.objects.get()
    assert (last["reward"], last["done"], last["observation"]["score"]) == (0.9, True, 0.9)
    assert (decision.player.kind, decision.score, decision.confidence) == ("agent", 0.9, 0.9)
    assert (decision.attempt, decision.episode.steps.count()) == (1, 2)
    assert EXPLANATION not in json.dumps([first, found, last, ask("state")])


def test_a_queue_gives_shaping_and_then_the_score(dial, triage_set):
    make_queue(triage_set)
    ask = dial("/envs/triage")
    assert ask("reset", task="hard", episode_id="mine")["observation"]["queue_length"] == 6
    answers = ["approve", "flag", "block", "block", "flag", "approve"]
    replies = [ask("step", decision=answer) for answer in answers]
    assert [round(each["reward"], 4) for each in replies] == [0.2, -0.2, 0.2, 0.2, 0.2, 0.0333]
    state = ask("state")
    assert (state["episode_id"], state["step_count"], state["sample_id"]) == ("mine", 6, "T-001")
    assert round(state["episode_score"], 4) == 0.4333
    assert "group" not in json.dumps(replies)


@pytest.mark.parametrize("decision", [None, 5, ["FLAG"], "FL\0AG", "x" * 10_000], ids=range(5))
def test_any_invalid_triage_field_costs_points_and_is_no_error(dial, triage_set, decision):
    make_queue(triage_set)
    ask = dial("/envs/triage")
    ask("reset")
    assert ask("step", decision=decision)["reward"] == -0.3
    assert Decision.objects.get().error == "invalid"


def test_reset_arguments_choose_the_case(dial, case_set):
    for text in "abc":
        make_case(case_set, text=text, difficulty="hard")
    ask, other = dial(), dial()
    for arguments, text in [
        ({"task_id": "hard"}, "a"),
        ({"options": {"task": "hard", "episode_index": 4}}, "b"),
        ({"task_id": "HARD", "seed": 2, "prompt": ["a dataset column"]}, "c"),
        ({"task_id": "hard", "episode_index": -1, "seed": None}, "c"),
        ({"set": "drill", "case_id": "R-003"}, "b"),
    ]:
        texts = {each("reset", **arguments)["observation"]["post_content"] for each in (ask, other)}
        assert texts == {text}


def test_every_mistake_gets_advice_and_the_session_goes_on(dial):
    ask = dial()
    assert "Call reset first" in ask("step", **VERDICT)["message"]
    ask("reset")
    nested = '{"type": "reset", "data": ' + '{"a":' * 40 + "1" + "}" * 41
    for reply, code, advice in [
        (ask(raw="{nope"), "INVALID_JSON", "not valid JSON"),
        (ask(raw='{"type": "step", "data": {"reason": "\\ud800"}}'), "INVALID_JSON", "JSON"),
        (ask(raw="[1]"), "VALIDATION_ERROR", "JSON object"),
        (ask(raw=b"{}"), "VALIDATION_ERROR", "text frames"),
        (ask(raw=nested), "VALIDATION_ERROR", "at most 32 levels"),
        (ask(raw="[" * 100_000), "VALIDATION_ERROR", "at most 32 levels"),
        (ask("step", reason="x" * 2_000_000), "VALIDATION_ERROR", "at most 1,048,576 bytes"),
        (ask("dance"), "UNKNOWN_TYPE", "one of: reset, step"),
        (ask(["reset"]), "UNKNOWN_TYPE", "one of: reset, step"),
        (ask("state", x=1), "VALIDATION_ERROR", "has only: type"),
        (ask(raw='{"type": "step", "data": 3}'), "VALIDATION_ERROR", "must be an object"),
        (ask("step", action_type="ban"), "VALIDATION_ERROR", "'remove_content'"),
        (ask("step", **VERDICT, colour="red"), "VALIDATION_ERROR", "colour: Extra"),
        (ask("step", **VERDICT, confidence=2), "VALIDATION_ERROR", "confidence: "),
        (ask("step", action_type="escalate", clause="x"), "VALIDATION_ERROR", "hate, satire"),
        (ask("step", action_type="escalate", reason="\0"), "VALIDATION_ERROR", "null character"),
        (ask("reset", task_id="brutal"), "VALIDATION_ERROR", "Use one of: easy"),
        (ask("reset", case_id="R-999"), "VALIDATION_ERROR", "Use one of: R-001"),
        (ask("reset", set="inbox"), "VALIDATION_ERROR", "Use one of: drill"),
        (ask("reset", set="a\0"), "VALIDATION_ERROR", "set: "),
        (ask("reset", seed=-1), "VALIDATION_ERROR", "seed: "),
        (ask("reset", options=[1]), "VALIDATION_ERROR", "options must be"),
        (ask("reset", run=10**30), "VALIDATION_ERROR", "no open run"),
    ]:
        assert (reply["code"], advice in reply["message"]) == (code, True), reply
    assert ask("step", **VERDICT)["reward"] == 0.6
    assert "Call reset to start another" in ask("step", **VERDICT)["message"]
    assert "/envs/review, /envs/triage" in dial("/envs/chess")("reset")["message"]
    assert ask("mcp", jsonrpc="2.0", method="tools/list", id=4)["result"] == {"tools": []}


def test_a_dropped_socket_or_a_new_reset_abandons_the_episode(dial):
    ask = dial()
    ask("reset")
    ask("reset")
    ask("step", **SEARCH)
    ask.socket.close_socket()
    eventually(lambda: Run.objects.get().closed_at)
    assert list(Episode.objects.values_list("status", flat=True)) == ["abandoned"] * 2
    assert not Decision.objects.exists()


def test_a_full_server_says_so_and_a_dropped_socket_frees_its_place(dial):
    seated = []

    def take_a_place():
        if "step_count" in (ask := dial())("state"):
            seated.append(ask)
        return len(seated)

    eventually(lambda: take_a_place() == 20)  # An earlier test's sockets may still be leaving.
    late = dial()
    refusal = late("reset")
    assert (refusal["code"], refusal["max_sessions"]) == ("CAPACITY_REACHED", 20)
    with pytest.raises(ConnectionClosedOK):
        late.socket.recv(10)
    seated[0].socket.close_socket()
    eventually(lambda: take_a_place() == 21)


def test_agents_at_once_each_get_their_own_attempt_in_a_named_run(dial):
    def play(ask):
        for _ in range(5):
            ask("reset", run="experiment")
            assert ask("step", **VERDICT)["done"]

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(play, [dial() for _ in range(12)]))
    assert sorted(Decision.objects.values_list("attempt", flat=True)) == list(range(1, 61))
    assert Run.objects.get().name == "experiment"
    ask = dial()
    ask("reset", run=Run.objects.get().pk)
    assert ask("state")["run_id"] == Run.objects.get().pk


def test_a_run_that_was_joined_outlasts_the_socket_that_began_it(dial):
    first, second = dial(), dial()
    first("reset")
    second("reset", run=first("state")["run_id"])
    first.socket.close()
    eventually(lambda: Episode.objects.filter(status="abandoned").exists())
    assert second("step", **VERDICT)["done"]


def test_an_open_socket_sees_each_edit(dial, policy, case):
    ask = dial()
    ask("reset")
    make_precedent(policy, "otter")
    found = ask("step", action_type="retrieve_precedents", query="otter")
    assert [each["content"] for each in found["observation"]["precedents"]] == ["otter"]
    make_case(case.case_set, text="New.")
    Case.objects.filter(pk=case.pk).update(retired=True)
    cases_changed(case.case_set_id)
    case.case_set.rubric.correct_verdict = 0.7
    case.case_set.rubric.save()
    assert ask("reset")["observation"]["post_content"] == "New."
    assert ask("step", **VERDICT)["reward"] == 0.8


def test_deactivating_an_agents_owner_stops_it_within_an_episode(dial, case, ana):
    ask = dial(Authorization=f"Bearer {tokens.issue(user=ana, name='bot', scope='play')}")
    ask("reset", set=case.case_set.slug)
    for ana.is_active in (False, True):
        ana.save()
    assert "revoked" in ask("step", **VERDICT)["message"]


def test_a_private_set_needs_a_token_until_that_is_revoked(dial, policy, ana):
    make_case(make_set(policy, "private"))
    assert "no set 'private'" in dial()("reset", set="private")["message"]
    secret = tokens.issue(user=ana, name="bot", scope="play")
    ask = dial(Authorization=f"Bearer {secret}")
    ask("reset", set="private")
    assert Run.objects.get().player.name == "ana/bot"
    tokens.revoke(token=Token.objects.get())
    assert "revoked" in ask("reset")["message"]
    assert "revoked" in dial(Authorization=f"Bearer {secret}")("reset")["message"]
    assert "needs a token" in dial(Origin="https://other.example")("reset")["message"]
