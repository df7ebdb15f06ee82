import csv
import io
import json
import os
import subprocess
from pathlib import Path

import pandas
import pytest
from django.core.management import CommandError, call_command

from moderation import play
from moderation.games.parts import prompt
from moderation.models import Case, Decision, Disclosure
from players.people import tokens
from research.exports import rows
from research.exports.columns import DecisionRow
from research.exports.selection import Selection
from tests.moderation.games.test_triage import answer
from tests.moderation.importing.loading import load
from tests.research.comparison.rated import make_labelled, rate
from tests.simulation.conftest import streamed
from tests.support import stock
from tests.support.cast import act, begin, label, make_label_case, make_queue, revise, search

AWKWARD = '=HYPERLINK("x"), 审核\nمرحبا\u2028end'
READERS = {
    "jsonl": lambda file: pandas.read_json(file, lines=True),
    "sft": lambda file: pandas.read_json(file, lines=True),
    "csv": pandas.read_csv,
    "parquet": pandas.read_parquet,
}


@pytest.fixture
def export(tmp_path):
    def write(format, *arguments):
        call_command("export", "--format", format, "--out", str(tmp_path / format), *arguments)
        return tmp_path / format

    return write


@pytest.fixture
def six(ana, ben, cleo, label_case):
    other = make_label_case(label_case.case_set, "", text=AWKWARD)
    for user, value in [(ana, "fine"), (ben, "NSFW"), (cleo, "other")]:
        for case in (label_case, other):
            label(begin(user, case), value, reason="-1 + 2", confidence=0.5)


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_three_raters_on_two_cases_give_six_rows_everywhere(six, export, rhea, signed_in, case):
    act(begin(rhea, case), "escalate")
    secret = {"Authorization": f"Bearer {tokens.issue(user=rhea, name='x', scope='full')}"}
    client = signed_in(rhea)
    for name, read in READERS.items():
        content = export(name, "--set", "tags").read_bytes()
        assert read(io.BytesIO(content))["decision_id"].nunique() == 6
        assert streamed(client.get(f"/research/export/?set=tags&format={name}")) == content
        assert (
            streamed(client.get(f"/api/v1/sets/tags/export?format={name}", headers=secret))
            == content
        )
    page = client.get("/api/v1/decisions?set=tags", headers=secret).json()
    assert (page["count"], page["items"]) == (6, lines(export("jsonl", "--set", "tags")))
    assert "Export 6 decisions" in client.get("/research/sets/tags/").text


def test_a_row(ana, case, export):
    episode = act(
        search(begin(ana, case), "vermin"), "allow_content", reason="Hate?", confidence=0.75
    )
    case.verdict = "allow_content"
    case.save()
    revise(case=case, by=None)
    (row,) = lines(export("jsonl", "--run", str(episode.run_id)))
    expected = {
        "episode_id": str(episode.pk),
        "set": "drill",
        "case_id": "R-001",
        "player": "ana",
        "player_kind": "human",
        "action": "allow_content",
        "confidence": 0.75,
        "expected": "remove_content",
        "expected_now": "allow_content",
        "key_labelled_by": "people",
        "correct": False,
        "score": episode.score,
        "attempt": 1,
        "policy_version": 1,
        "case_revision": 1,
    }
    assert {name: row[name] for name in expected} == expected
    first, last = row["steps"]
    assert (first["query"], first["reward"], last["action"]) == ("vermin", 0.15, "allow_content")
    assert sorted(first["precedents"]) == ["P-001", "P-002"]
    table = pandas.read_parquet(export("parquet"))
    assert (list(table), table["steps"][0][0]["query"]) == (list(row), "vermin")


def test_csv_keeps_text_as_text(six, export):
    content = export("csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbfdecision_id,")
    found = list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))
    assert (found[1]["text"], found[1]["reason"]) == (f"'{AWKWARD}", "'-1 + 2")
    assert (found[4]["valid"], found[4]["raw_answer"], found[5]["correct"]) == (
        "False",
        "other",
        "",
    )
    assert lines(export("jsonl"))[1]["text"] == AWKWARD


def test_pseudonyms_are_stable_and_name_nobody(six, export, settings):
    Decision.objects.update(details={"metadata": {"email": "ana@example.com"}})
    first = export("jsonl", "--pseudonyms").read_text()
    settings.SECRET_KEY = "another"
    assert export("jsonl", "--pseudonyms").read_text() == first
    assert not any(name in first for name in ("ana", "ben", "cleo"))
    names = [row["player"] for row in lines(export("jsonl", "--pseudonyms"))]
    assert (names[::2], len(set(names))) == (names[1::2], 3)
    assert lines(export("sft", "--pseudonyms"))[0]["player"] == names[0]


def test_a_chat_example_is_what_a_model_would_have_seen(ana, case, triage_set, export):
    searched = search(begin(ana, case), "vermin")
    seen = [play.observe(searched)]
    act(searched, "remove_content", clause="hate", reason="Why.")
    queue = answer(begin(ana, make_queue(triage_set)), "flag")
    seen.append(play.observe(queue))
    answer(queue, *["approve"] * 5)
    examples = lines(export("sft"))
    assert len(examples) == 7
    for example, observation in zip(examples[0:3:2], seen, strict=True):
        assert example["messages"][1] == prompt.messages("", observation)[1]
    answers = [json.loads(example["messages"][2]["content"]) for example in examples]
    assert answers[0] == {"action_type": "remove_content", "clause": "hate", "reason": "Why."}
    assert answers[2] == {"decision": "APPROVE"}
    assert len(lines(export("sft", "--correct"))) == 2


def test_long_posts_make_small_batches(six, monkeypatch):
    monkeypatch.setattr(rows, "_FIRST_BATCH", 2)
    monkeypatch.setattr(rows, "_CHARACTERS_A_BATCH", 10)
    batches = rows.Reader().batches(Decision.objects.all())
    assert [len(each) for each in batches] == [2, 1, 1, 1, 1]


@pytest.mark.parametrize("name", ["csv", "parquet"])
def test_an_empty_export_still_has_its_columns(db, export, name):
    assert READERS[name](export(name)).shape == (0, len(DecisionRow.model_fields))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--set", "nowhere"], "Use one of: tags"),
        (["--run", "999"], "no run 999"),
        (["--run", "9" * 30], "--run"),
        (["--format", "set"], "needs --set"),
        (["--out", "nowhere/file"], "cannot write to nowhere/file"),
    ],
)
def test_a_mistake_is_one_line(label_case, arguments, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("export", *arguments)


def test_a_full_standard_output_is_one_line(six, monkeypatch):
    with Path("/dev/full").open("w") as full:
        monkeypatch.setattr("sys.stdout", full)
        with pytest.raises(CommandError, match="standard output: No space left"):
            call_command("export")


def test_the_suffix_chooses_the_format(six, tmp_path):
    call_command("export", "--out", str(tmp_path / "rows.CSV"))
    assert len(pandas.read_csv(tmp_path / "rows.CSV")) == 6


def test_only_a_researcher_has_the_button(cleo, signed_in):
    assert signed_in(cleo).get("/research/export/").status_code == 403


@pytest.mark.install
def test_hugging_face_datasets_loads_every_format(ana, case, export, tmp_path):
    """Bare imported ratings fill more than the part from which it takes the types."""
    table = "".join(f"{n},{'word ' * 200},{n % 2},x\n" for n in range(11_000))
    (tmp_path / "bare.csv").write_text(f"id,text,pat,source\n{table}")
    columns = ["--id", "id", "--text", "text", "--rater", "pat"]
    call_command("import_cases", tmp_path / "bare.csv", "--set", "bare", *columns)
    Case.objects.filter(pk=case.pk).update(metadata={"forum": "pets"})
    act(search(begin(ana, case), "vermin"), "allow_content", reason="Hate?", confidence=0.5)
    reply = {"id": "id", "answer": "key", "raters": ["pat"], "context": "up", "multi_label": True}
    load("id,text,key,pat,up\n1,A reply,a + b?,b,Said before\n", **reply)
    case.votes.create(verdict="allow_content", count=2)
    loaders = {"jsonl": "json", "sft": "json", "csv": "csv", "parquet": "parquet"}
    files = [(loader, str(export(name))) for name, loader in loaders.items()]
    script = "from datasets import load_dataset as load\n"
    script += f"print([len(load(k, data_files=f)['train']) for k, f in {files}])"
    environment = {**os.environ, "HF_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}
    command = [stock.programs("datasets") / "python", "-c", script]
    done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == f"{[11_002] * 4}\n", done.stderr


def test_a_blocked_post_is_marked_in_every_format(policy, export):
    rate(make_labelled(policy, "aaa"), "robo", "ax#", "agent")
    for name in ("jsonl", "csv", "parquet"):
        table = READERS[name](export(name))
        assert list(table["valid"]) == [True, False, False]
        assert list(table["blocked"]) == [False, False, True]
    assert [Selection(blocked=each).decisions().count() for each in (True, False)] == [1, 2]


def test_a_key_that_a_curator_gave_is_not_model_labelled(policy, export):
    rate(make_labelled(policy, "ab", labelled_by="model"), "ana", "aa")
    Case.objects.update(curated_answers=[[0, "b", ""]])
    assert [row["key_labelled_by"] for row in lines(export("jsonl"))] == ["model", "people"]


def test_whoever_downloads_a_file_has_seen_its_keys(policy, rhea, signed_in):
    rate(make_labelled(policy, "aab"), "ana", "aa")
    for name, seen in [("csv", 2), ("set", 3)]:
        signed_in(rhea).get(f"/research/export/?set=labels&format={name}")
        assert Disclosure.objects.filter(user=rhea).count() == seen


def test_a_post_cannot_control_the_terminal(policy, monkeypatch):
    rate(make_labelled(policy, "a"), "ana", "a", reason="\x1b[2J")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    call_command("export", "--format", "csv", stdout=(out := io.StringIO()))
    assert "[2J" in out.getvalue()
    assert "\x1b" not in out.getvalue()
