"""A new task is one folder and one line in the registry, and then works everywhere.

Routes, forms and schemas are built as a process starts, so these are real processes.
"""

import json
import sys
from collections import defaultdict

import pytest
from django.urls import reverse

from moderation.models import Decision
from players.people import tokens
from tests.support import processes
from tests.support.clients import Agent, Browser
from tests.support.model_server import says

MOOT = [sys.executable, "-m", "tests.moderation.games.urgency"]
CASES = """id,text,answer
a,I will be at your door tonight.,now
b,What a lovely cat.,never
c,And a lovely dog.,never
"""


@pytest.fixture
def environment(own_processes, model):
    return processes.shared_environment(API_BASE_URL=model.url)


@pytest.fixture
def moot(environment):
    def run(*arguments):
        done = processes.run(*arguments, env=environment, command=MOOT)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def play_at_the_desk(browser):
    start = {"case_set": "alerts", "mode": "practice", "length": 1}
    url = browser.post("/desk/", start).headers["Location"]
    page = browser.get(url).text
    assert all(f'name="verdict" value="{each}"' in page for each in ("never", "today", "now"))
    feedback = browser.post(url, {"do": "decide", "verdict": "today"}, htmx=True).text
    assert "Wrong verdict" in feedback
    assert "You chose <b><bdi>today</bdi></b>" in feedback


def open_the_pages_around(decision, browser):
    for page in [
        decision.episode.run.get_absolute_url(),
        "/training/",
        reverse("dispute", args=[decision.episode_id, 0]),
        reverse("comparison", args=["alerts"]),
        f"/training/cases/{decision.case_id}/0/",
        f"/admin/moderation/caseset/{decision.case.case_set_id}/change/",
    ]:
        assert browser.get(page).status == 200, page


def play_by_routes(browser, token):
    def call(route, body=None):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        method, sent = ("POST", json.dumps(body).encode()) if body else ("GET", None)
        return browser.send(method, f"/envs/urgency/{route}", sent, headers).json()

    assert call("metadata")["description"] == "Say how soon a post needs a moderator."
    assert call("schema")["action"]["required"] == ["verdict"]
    episode_id = call("reset", {"case_id": "b"})["episode_id"]
    result = call("step", {"episode_id": episode_id, "action": {"verdict": "now"}})
    assert (result["reward"], result["done"]) == (0, True)


def play_by_socket(url, token):
    with Agent(f"{url}/envs/urgency", token) as agent:
        seen = agent.ask("reset", case_id="a")["observation"]
        assert seen["content"] == "I will be at your door tonight."
        assert seen["verdicts"] == ["never", "today", "now"]
        assert agent.ask("step", verdict="now")["reward"] == 1


def test_it_is_imported_played_evaluated_and_exported(moot, environment, model, root, tmp_path):
    (tmp_path / "alerts.csv").write_text(CASES)
    columns = ["--id", "id", "--text", "text", "--answer", "answer"]
    moot("import_cases", tmp_path / "alerts.csv", "--set", "alerts", "--task", "urgency", *columns)

    token = tokens.issue(user=root, name="bot", scope="play")
    with processes.serving(environment, command=MOOT) as server:
        play_at_the_desk(browser := Browser(server.url, root))
        play_by_routes(Browser(server.url), token)
        play_by_socket(server.url, token)
        open_the_pages_around(Decision.objects.get(player=root.player), browser)

    model.usual = says('{"verdict": "now", "reason": "A threat.", "confidence": 0.9}')
    moot("evaluate", "--set", "alerts", "--baseline", "majority")
    moot("evaluate", "--set", "alerts", "--model", "mock")
    assert "verdict is one of never, today, now." in model.requests[-1]["messages"][0]["content"]

    rows = [json.loads(line) for line in moot("export", "--set", "alerts").splitlines()]
    assert {row["task"] for row in rows} == {"urgency"}
    runs = defaultdict(set)
    for row in rows:
        runs[row["run_id"]].add((row["case_id"], row["action"], row["error"]))
    desk, *others = runs.values()
    assert [action for _, action, _ in desk] == ["today"]
    over, under = "over_enforcement", "under_enforcement"
    assert others == [
        {("b", "now", over)},
        {("a", "now", "")},
        {("a", "never", under), ("b", "never", ""), ("c", "never", "")},
        {("a", "now", ""), ("b", "now", over), ("c", "now", over)},
    ]
