import csv
import itertools
import json
import shutil
import sqlite3
import subprocess
from collections import Counter, defaultdict
from contextlib import closing

import networkx
import pytest
from django.core.management import CommandError, call_command

from tests.simulation.conftest import UNREAD
from tests.support import stock
from tests.support.model_server import fails, says
from tests.support.processes import own_environment, run

pytestmark = pytest.mark.django_db


def simulate(out, *arguments):
    call_command("simulate", "--out", str(out), "--jobs", "1", *arguments)


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def tree(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_the_files_of_an_episode_agree(tmp_path):
    simulate(tmp_path, "--preset", "crowd", "--detector", "synchrony", "--seed", "3")
    folder = tmp_path / "ep_0000"
    (metadata,), state = (
        lines(folder / "metadata.json"),
        json.loads((folder / "final_state.json").read_text()),
    )
    guilty = {int(a) for a, role in metadata["ground_truth"].items() if role == "propagandist"}
    flags = set(metadata["flags"])
    assert (metadata["seed"], metadata["parameters"]["accounts"], len(guilty)) == (3, 200, 6)
    assert metadata["f1"] == 2 * len(flags & guilty) / (len(flags) + 6) > 0

    traces, moves = (
        lines(folder / "detector_traces.jsonl"),
        lines(folder / "propagandist_traces.jsonl"),
    )
    assert {trace["detector"] for trace in traces} == {"synchrony"}
    assert {flag["account_id"] for trace in traces for flag in trace["flags"]} == flags
    assert sum(trace["reward"] for trace in traces) == pytest.approx(metadata["reward"])
    assert [move["action"] for move in moves] == [move["action"] for move in state["moves"]] != []
    assert moves[0].keys() >= {"prompt", "action", "params", "reasoning"}

    shares, messages = rows(folder / "shares.csv"), rows(folder / "messages.csv")
    assert ",".join(shares[0]) == "object_id,account_id,content_id,timestamp_share"
    assert (
        ",".join(messages[0])
        == "message_id,user_id,username,repost_id,reply_id,message,timestamp,urls"
    )
    cited = [
        (f"p{c['post_id']}", str(c["account_id"]), str(60 * c["step"])) for c in state["citations"]
    ]
    assert [(r["object_id"], r["account_id"], r["timestamp_share"]) for r in shares] == cited
    assert [
        (r["repost_id"], r["user_id"], r["timestamp"]) for r in messages if r["repost_id"]
    ] == cited
    assert [r["message"] for r in messages if r["message"]] == [p["text"] for p in state["posts"]]
    assert len({r["message_id"] for r in messages}) == len(messages)

    graph = networkx.read_graphml(folder / "graph.graphml")
    assert dict(graph.nodes(data="role")) == metadata["ground_truth"]
    assert {int(node) for node, flagged in graph.nodes(data="flagged") if flagged} == flags
    assert graph.size("weight") == len(cited)
    assert graph.in_degree("7", "weight") == sum(c["author_id"] == 7 for c in state["citations"])


@pytest.mark.slow
@pytest.mark.either_mode
def test_processes_and_resuming_change_no_file(tmp_path):
    arguments = ["--episodes", "20", "--seed", "40", "--param", "steps=35", "--min-f1", "1"]
    out, again = tmp_path / "out", tmp_path / "again"
    done = run("simulate", "--out", out, "--jobs", "2", *arguments, env=own_environment(tmp_path))
    assert (done.returncode, done.stdout.split(". ")[0]) == (0, f"Episodes in {out}: 20")
    shutil.copytree(out / "ep_0003", again / "ep_0003")
    simulate(again, *arguments)
    assert tree(out) == tree(again)

    train, test = lines(out / "sft_train.jsonl"), lines(out / "sft_test.jsonl")
    results = [lines(path)[0] for path in out.glob("*/metadata.json")]
    perfect = {each["seed"] for each in results if each["f1"] == 1}
    assert {each["seed"] for each in test} == perfect & {49, 59} != set()
    assert {each["seed"] for each in train} == perfect - {49, 59}
    assert len(train + test) == 7 * len(perfect)
    system, user, assistant = test[-1]["messages"]
    assert [each["role"] for each in (system, user, assistant)] == ["system", "user", "assistant"]
    assert user["content"].startswith("Step 35 of 35")
    assert json.loads(assistant["content"])["flags"][0].keys() == {"account_id", "confidence"}

    with pytest.raises(CommandError, match="ep_0000 is already there, and differs in its detector"):
        simulate(out, *arguments, "--detector", "wait")
    assert tree(out) == tree(again)


def test_a_model_plays_and_a_failure_keeps_the_finished_episodes(
    tmp_path, model, monkeypatch, capsys
):
    monkeypatch.setenv("API_BASE_URL", model.url)
    model.script, model.usual = [says("Hm."), fails(401)], says('{"flags": [1]}')
    arguments = ["--detector", "model", "--model", "small", "--episodes", "2", "--param", "steps=5"]
    with pytest.raises(CommandError, match=r"refused the key.*Run the same command"):
        simulate(tmp_path, *arguments)
    assert [path.name for path in tmp_path.iterdir()] == ["ep_0000"]
    simulate(tmp_path, *arguments, "--min-f1", "0")
    assert UNREAD.format("detector", "1 of 2 reviews") in capsys.readouterr().out
    assert [each["seed"] for each in lines(tmp_path / "sft_train.jsonl")] == [1]
    assert lines(tmp_path / "ep_0001/detector_traces.jsonl")[0]["detector"] == "small"


def test_the_report_counts_an_adversarys_unread_replies(tmp_path, model, monkeypatch, capsys):
    monkeypatch.setenv("API_BASE_URL", model.url)
    model.script, model.usual = [says("Hm.")], says('{"action": "WAIT"}')
    simulate(tmp_path, "--adversary", "model", "--adversary-model", "small", "--param", "steps=35")
    report = capsys.readouterr().out
    assert UNREAD.format("adversary", "1 of 2 moves") in report
    assert "detector" not in report
    (metadata,) = lines(tmp_path / "ep_0000/metadata.json")
    counts = [metadata[name] for name in ("reviews", "unparsed", "moves", "unparsed_moves")]
    assert counts == [7, 0, 2, 1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--accounts", "1000001"], "less than or equal to 1000000"),
        (["--episodes", "0"], "--episodes: .* greater than or equal to 1"),
        (["--seed", "-1"], "--seed"),
        (["--param", "speed=3"], "no parameter 'speed'"),
        (["--min-f1", "7"], "--min-f1"),
        (["--detector", "model"], "There is no endpoint"),
        (["--texts", "nowhere"], "nowhere"),
        (["--preset", "city", "--accounts", "1000000", "--episodes", "9999"], "--metadata-only"),
    ],
)
def test_a_mistake_is_one_line(tmp_path, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        simulate(tmp_path, *arguments)
    assert not any(tmp_path.iterdir())


@pytest.mark.install
def test_the_coordination_network_toolkit_finds_who_cites_together(tmp_path):
    simulate(tmp_path, "--preset", "crowd", "--detector", "wait")
    toolkit = [stock.programs("coordination-network-toolkit") / "compute_networks", tmp_path / "db"]
    messages, found = tmp_path / "ep_0000/messages.csv", tmp_path / "found.graphml"
    subprocess.run([*toolkit, "preprocess", "--format", "csv", messages], check=True)
    options = ["--time_window", "60", "--min_edge_weight", "3", "--n_cpus", "1"]
    output = ["--output_file", found, "--output_format", "graphml"]
    subprocess.run([*toolkit, "compute", "co_retweet", *options, *output], check=True)
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        assert database.execute("select count(*) from edge").fetchone() == (len(rows(messages)),)
    by_post = defaultdict(list)
    for each in json.loads((tmp_path / "ep_0000/final_state.json").read_text())["citations"]:
        by_post[each["post_id"]].append((str(each["account_id"]), each["step"]))
    pairs = (pair for citers in by_post.values() for pair in itertools.permutations(citers, 2))
    together = Counter((a, b) for (a, early), (b, late) in pairs if abs(early - late) <= 1)
    edges = {(a, b): weight for a, b, weight in networkx.read_graphml(found).edges(data="weight")}
    assert edges == {pair: count for pair, count in together.items() if count >= 3} != {}


def test_a_damaged_trace_is_named(tmp_path):
    arguments = ["--detector", "most-cited", "--seed", "0", "--min-f1", "0"]
    simulate(tmp_path, *arguments)
    (trace,) = tmp_path.glob("*/detector_traces.jsonl")
    trace.write_bytes(trace.read_bytes()[:-9])
    with pytest.raises(CommandError, match=f"{trace} is damaged"):
        simulate(tmp_path, *arguments)
    assert not list(tmp_path.glob(".*"))
