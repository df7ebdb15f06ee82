"""docs/examples/grpo.py takes real steps, and each reward is a score that the server stored."""

import csv
import json
from statistics import mean

import pytest

from tests.support.processes import own_environment, run, serving

pytestmark = pytest.mark.model
STEPS, ROLLOUTS = 4, 4
# Invented and model-labelled. They are short, since a step on one core is paid for by the token.
THINGS = ["watches", "pills", "followers", "loans", "phones", "shoes", "tickets", "coins"]
MEALS = ["lunch", "dinner", "tea", "breakfast", "coffee", "supper", "brunch", "a picnic"]
POSTS = [
    post
    for thing, meal in zip(THINGS, MEALS, strict=True)
    for post in [
        (f"Buy cheap {thing} now!", "spam"),
        (f"Shall we meet for {meal}?", "fine"),
        (f"Click here for free {thing}!", "spam"),
        (f"Thank you for {meal}.", "fine"),
    ]
]


def test_the_rewards_are_the_servers_scores(recipe, tmp_path):
    environment = own_environment(tmp_path / "data")

    def moot(*arguments):
        result = run(*map(str, arguments), env=environment)
        assert result.returncode == 0, result.stderr
        return result.stdout

    posts, policy, keys = (tmp_path / name for name in ("posts.csv", "policy.md", "tune.jsonl"))
    with posts.open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text", "key"), *((n, *p) for n, p in enumerate(POSTS))])
    policy.write_text("# Rules\n\n## Spam\n\nAdverts are spam. The rest is fine.\n")
    columns = ["--id", "id", "--text", "text", "--answer", "key", "--labelled-by", "model"]
    moot("import_cases", posts, "--set", "team", *columns, "--policy", policy)
    moot("export", "--set", "team", "--format", "sft-keys", "--split", "tune", "--out", keys)
    moot("adduser", "rhea", "--role", "researcher")
    token = moot("token", "rhea", "--name", "grpo", "--scope", "play").strip()
    with serving(environment) as server:
        recipe("grpo.py", f"{server.url}/envs/label", keys, "out", STEPS, MOOT_TOKEN=token)

    history = json.loads((tmp_path / "out/trainer_state.json").read_text())["log_history"]
    steps = [each for each in history if "reward" in each]
    decisions = list(map(json.loads, moot("export", "--set", "team").splitlines()))
    for each in steps:
        print({name: each[name] for name in ("step", "reward", "reward_std", "grad_norm")})
    print([(each["case_id"], each["action"], each["score"]) for each in decisions])
    assert len(steps) == STEPS
    assert {(each["player"], each["split"]) for each in decisions} == {("rhea/grpo", "tune")}
    earned = sum(each["score"] for each in decisions) / (STEPS * ROLLOUTS)
    assert mean(each["reward"] for each in steps) == pytest.approx(earned)
    assert (tmp_path / "out/model.safetensors").exists()


def test_transformers_can_describe_every_tool(trl_python):
    script = """
import inspect
from transformers.utils import get_json_schema
from moot.client import environment_factory

for name in ("review", "triage", "label", "infonet"):
    environment = environment_factory(f"http://localhost/envs/{name}")()
    for tool, _ in inspect.getmembers(type(environment), inspect.isfunction):
        if not tool.startswith("_") and tool not in ("reset", "get_reward"):
            schema = get_json_schema(getattr(environment, tool))["function"]
            print(name, schema["name"], *schema["parameters"]["properties"])
"""
    result = run("-c", script, command=[trl_python], env=None)
    assert result.stdout.splitlines() == [
        "review decide action_type clause reason",
        "review search query",
        "triage decide decision category severity reason",
        "label decide label labels reason",
        "label search query",
        "infonet flag account_ids reasoning",
    ], result.stderr
