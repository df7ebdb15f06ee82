import base64
import json
import re

import pytest

from moderation import play
from moderation.games.moves import Move
from moderation.games.registry import game_of
from moderation.models import Decision, Episode
from moot.gateway import batching
from moot.gateway.sessions import Pending
from players.models import Token, User
from players.people import tokens
from tests.moot.gateway.test_socket import SEARCH, VERDICT
from tests.support.cast import SAFE, begin, make_queue, make_triage_case


@pytest.mark.parametrize("base", ["", "/envs/review", "/envs/triage", "/envs/infonet"])
def test_a_reset_is_rewarded_with_a_float(call, triage_set, base):
    make_triage_case(triage_set, "easy", SAFE)
    assert repr(call(f"{base}/reset", {}).json()["reward"]) == "0.0"


def test_an_episode_is_played_by_its_id(call):
    episode_id = call("/reset", "").json()["episode_id"]
    assert call("/step", {"episode_id": episode_id, "action": SEARCH}).json()["reward"] == 0.15
    assert call(f"/envs/review/state?episode_id={episode_id}").json()["step_count"] == 1
    verdict = {"episode_id": episode_id, "action": VERDICT}
    assert call("/step", verdict).json()["observation"]["score"] == 0.9
    assert call("/step", verdict).status_code == 409
    assert Decision.objects.get().score == 0.9


@pytest.mark.parametrize(
    ("path", "body", "status", "advice"),
    [
        ("/reset", "{nope", 422, "not valid JSON"),
        ("/reset", " " * 1_100_000, 413, "at most 1,048,576 bytes"),
        ("/reset", " " * 3_000_000, 413, "at most 1,048,576 bytes"),
        ("/reset", None, 405, "Use POST"),
        ("/step", {"action": VERDICT}, 422, "episode_id that /reset returned"),
        ("/step", VERDICT, 422, '"action"'),
        ("/step", {"episode_id": "x", "action": VERDICT}, 404, "no such episode"),
        ("/envs/chess/health", None, 404, "/envs/review, /envs/triage"),
    ],
    ids=range(8),
)
def test_mistakes_get_advice(call, path, body, status, advice):
    response = call(path, body)
    assert response.status_code == status
    assert advice in response.json()["message"]
    assert response.json()["detail"]


@pytest.mark.parametrize("base", ["", "/envs/review", "/envs/triage"])
def test_discovery_needs_no_token(call, settings, base):
    settings.MOOT_ANONYMOUS_AGENTS = "no"
    assert call(f"{base}/health").json() == {"status": "healthy"}
    assert call(f"{base}/metadata").json()["name"] == f"moot-{base[6:] or 'review'}"
    assert {"reward", "done"} < set(call(f"{base}/schema").json()["observation"]["properties"])
    document = call(f"{base}/openapi.json").json()
    assert {"/reset", "/step", "/state"} < set(document["paths"])
    references = re.findall(r"#/components/schemas/(\w+)", json.dumps(document))
    assert set(references) == set(document["components"]["schemas"])
    assert [call(f"{base}/mcp", b).json()["error"]["code"] for b in ({}, "x")] == [-32600, -32700]


@pytest.mark.parametrize(
    ("setting", "local", "headers", "status"),
    [
        ("auto", True, {}, 200),
        ("auto", True, {"Origin": "http://localhost:8000"}, 200),
        ("auto", False, {}, 401),
        ("auto", True, {"Origin": "http://localhost:3000"}, 401),
        ("auto", True, {"Origin": "null"}, 401),
        ("auto", True, {"Host": "testserver"}, 401),
        ("auto", True, {"X-Forwarded-For": "127.0.0.2"}, 401),
        ("auto", True, {"Authorization": "Bearer wrong"}, 401),
        ("auto", True, {"Authorization": "Basic é"}, 401),
        ("no", True, {}, 401),
        ("yes", False, {"Host": "testserver"}, 200),
        ("yes", False, {"Host": "other.example"}, 400),
        ("yes", False, {"Origin": "https://other.example"}, 401),
    ],
)
def test_who_may_play_without_a_token(call, settings, setting, local, headers, status):
    settings.MOOT_ANONYMOUS_AGENTS, settings.MOOT_IS_LOCAL = setting, local
    assert call("/reset", {}, **headers).status_code == status


def test_a_token_opens_its_own_episodes_and_no_page(call, ana, root, case, signed_in, settings):
    secret = tokens.issue(user=root, name="bot", scope="play")
    basic = {"Authorization": "Basic " + base64.b64encode(f"agent:{secret}".encode()).decode()}
    mine = call("/reset", {}, **basic).json()["episode_id"]
    assert call(f"/state?episode_id={mine}", **basic).status_code == 200
    assert call(f"/state?episode_id={mine}").status_code == 404
    assert call(f"/state?episode_id={begin(root, case).pk}", **basic).status_code == 404
    for page in [f"/admin/moderation/case/{case.pk}/change/", "/research/", "/desk/runs/"]:
        assert call(page, **basic).status_code == 302
    User.objects.update(is_active=False)
    assert call("/reset", {}, **basic).status_code == 401


def test_a_session_cookie_is_no_token(public, ana, signed_in):
    assert signed_in(ana).post("/reset", "{}", "application/json").status_code == 401


def test_the_settings_page_shows_a_token_once_and_revokes_only_ones_own(ana, ben, signed_in):
    page = signed_in(ana).post("/account/tokens/", {"name": "bot", "scope": "play"}).text
    secret = re.search(r"moot_[0-9a-f]{40}", page)[0]
    assert f"http://agent:{secret}@testserver/envs/review" in page
    assert secret not in signed_in(ana).get("/account/tokens/").text + str(Token.objects.values())
    for user, works in [(ben, True), (ana, False)]:
        signed_in(user).post("/account/tokens/", {"revoke": Token.objects.get().pk})
        assert bool(tokens.find(secret)) == works


def test_a_move_that_cannot_be_stored_fails_alone(transactional_db, ana, case):
    good = play.episodes().get(pk=begin(ana, case).pk)
    twin = Episode.objects.get()  # Its id is taken.
    moves = [Move(twin), play.prepare(good, game_of("review").action(**VERDICT))]
    bad, fine = batching._run([lambda move=move: Pending(lambda: "ok", move) for move in moves])
    assert (bad.status, fine) == (503, "ok")
    assert Decision.objects.count() == good.step_count == 1


def queue_over_http(call, triage_set):
    make_queue(triage_set)
    episode_id = call("/envs/triage/reset", {"task_id": "hard"}).json()["episode_id"]
    return lambda request_id: call(
        "/envs/triage/step", {"episode_id": episode_id, "action": SAFE, "request_id": request_id}
    )


def test_a_repeated_request_gets_its_first_result_and_answers_no_other_message(call, triage_set):
    step = queue_over_http(call, triage_set)
    firsts = []
    for number in range(6):
        firsts.append(step(f"r{number}").json())
        assert step(f"r{number}").json() == firsts[-1]
        assert Decision.objects.count() == number + 1
    assert [each["done"] for each in firsts] == [False] * 5 + [True]
    assert [step(f"r{number}").json() for number in range(6)] == firsts
    assert step("new").status_code == 409


def test_a_repeated_search_gets_its_first_result_even_after_the_verdict(call):
    episode = {"episode_id": call("/reset", "").json()["episode_id"]}
    bodies = [{**episode, "action": a, "request_id": n} for n, a in enumerate([SEARCH, VERDICT])]
    firsts = [call("/step", body).json() for body in bodies]
    assert [call("/step", body).json() for body in bodies] == firsts


def test_a_repeat_that_overtakes_its_original_shares_its_result(call, triage_set, monkeypatch):
    step, commit, repeats = queue_over_http(call, triage_set), play.commit, []

    def overtaken(moves):
        monkeypatch.setattr(play, "commit", commit)
        repeats.append(step("same").json())
        commit(moves)

    monkeypatch.setattr(play, "commit", overtaken)
    assert [step("same").json()] == repeats
    assert Decision.objects.count() == 1


@pytest.mark.parametrize("request_id", ["x" * 256, "\0", ["a"]])
def test_a_bad_request_id_costs_no_step(call, triage_set, request_id):
    answer = queue_over_http(call, triage_set)(request_id)
    assert (answer.status_code, Decision.objects.count()) == (422, 0)
    assert "request_id" in answer.json()["message"]
