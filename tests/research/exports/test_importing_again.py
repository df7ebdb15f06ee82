"""What Moot exports, Moot imports, with no option but the set's name."""

import gzip
import json

import pytest

from moderation.importing import set_file
from moderation.importing.importer import import_file
from moderation.importing.mapping import Mapping
from moderation.models import CaseSet, Run
from research.comparison.snapshots import compare
from research.exports.formats import FORMATS
from research.exports.rows import Reader
from research.exports.selection import Selection
from tests.moderation.games.test_triage import answer
from tests.moderation.importing.loading import decisions, load, refusal
from tests.research.comparison.rated import rate
from tests.support import cast

THREAD = [{"author": "@ben", "text": "=Go on.\nSay it."}]
TEXTS = ["=SUM(A1)", "'=quoted", "-1", "@you, «là»\n审核", "'Tis plain", "NA"]
ONE_LABEL = {
    "labels": ["fine", "NA", "-spam"],
    "ordinal": True,
    "allowed": ["fine"],
    "votes": {"fine": "yes", "-spam": "no"},
    "map": {"clf": "-spam"},
}
CELLS = {
    False: {
        "key": ["fine", "-spam", "NA", "-spam", "fine", None],
        "ana": ["fine", "-spam", "fine", "-spam", "NA", "fine"],
        "=ben": ["fine", "NA", "NA", None, "fine", "fine"],
        "bot": ["-spam", "No idea", "NA", "-spam", "fine", "fine"],
        "yes": [3, 0, None, 1, 2, 1],
        "no": [0, 2, None, 1, 5, 1],
    },
    True: {
        "key": ["(none)", "a + b", "a + b?", "b", "a?", None],
        "ana": [[], ["a"], ["a", "b"], ["b"], [], ["a"]],
        "=ben": ["b", "b + a?", "a", None, "(none)", "a"],
        "bot": [[], ["No idea"], ["a"], ["a", "b"], ["b"], []],
    },
}
# These depend on where, when and in which order the records were stored.
OWN = {"id", "set", "computed_at", "player", "case", "title", "imported", "pairs", "raw"}


def exported(slug, name):
    batches = Reader().batches(Selection(set=slug).decisions())
    return b"".join(FORMATS[name].write(batches))


def imported(content, slug, tmp_path, **mapping):
    (path := tmp_path / "upload").write_bytes(content)
    return import_file(path, Mapping(set=slug, name="Team", **mapping), by=None)


def figures(slug):
    def plain(value):
        if isinstance(value, dict):
            return {name: plain(each) for name, each in value.items() if name not in OWN}
        if isinstance(value, list):
            return sorted(map(plain, value), key=str)
        return round(value, 9) if isinstance(value, float) else value

    return plain(compare(CaseSet.objects.get(slug=slug)).model_dump(mode="json"))


def rows(slug):
    """Without what says where a decision was stored."""
    own = {
        "decision_id",
        "episode_id",
        "run_id",
        "player_id",
        "set",
        "policy",
        "mode",
    }
    lines = map(json.loads, exported(slug, "jsonl").splitlines())
    return sorted(({k: v for k, v in row.items() if k not in own} for row in lines), key=str)


@pytest.mark.parametrize("several", [False, True])
def test_every_format_gives_the_same_rows_and_figures(db, several, tmp_path):
    columns = CELLS[several] | {
        "id": ["=1", "2", "3", "4", "5", "6"],
        "text": TEXTS,
        "before": [THREAD, None, None, THREAD, None, None],
        "clf": [0.1, 0.5, 0.75, 1e-05, 0.25, 1],
        "topic": ["+sport", "news"] * 3,
        "harm": ["hate", *[None] * 5],
    }
    lines = [
        json.dumps(dict(zip(columns, row, strict=True)))
        for row in zip(*columns.values(), strict=True)
    ]
    roles = {"id": "id", "text": "text", "answer": "key", "context": "before", "sensitive": "harm"}
    roles |= {
        "raters": ["ana", "=ben"],
        "models": ["bot"],
        "scores": ["clf"],
        "labelled_by": "model",
    }
    load("\n".join(lines), **roles, **({"multi_label": True} if several else ONE_LABEL))
    rate(CaseSet.objects.get(), "filtered", "#.....", "agent", correct=False, score=0)
    assert sorted(decisions("error", action="")) == [("blocked",), ("invalid",)]
    before = rows("team"), figures("team")
    whole = b"".join(set_file.dump(CaseSet.objects.get()))

    for name in ("jsonl", "csv", "parquet"):
        content = exported("team", name)
        imported(content, name, tmp_path)
        assert rows(name) == before[0]
        assert figures(name) == before[1]
        again = imported(gzip.compress(content), name, tmp_path)
        assert (again.cases.unchanged, again.ratings.added, again.ratings.changed) == (6, 0, 0)
    imported(gzip.compress(whole), "whole", tmp_path)
    imported(content, "whole", tmp_path)
    assert (rows("whole"), figures("whole")) == before


def test_only_the_decisions_that_counted_count_again(label_case, ana, ben, tmp_path):
    case_set = label_case.case_set
    for value in ("fine", "NSFW"):
        cast.label(cast.begin(ana, label_case), value)
    cast.label(cast.begin(ben, label_case), "fine").decisions.update(attempt=2)  # He saw its key.
    label_case.posts.update(text="Reworded.")
    cast.revise(case=label_case, by=None)
    label_case.refresh_from_db()
    dropped = rate(case_set, "robo", ["fine"], "agent")
    Run.objects.filter(player=dropped).update(excluded=True)
    rate(case_set, "robo", ["NSFW"], "agent")
    rate(case_set, "robo", ["fine"], "agent").decisions.update(attempt=2)
    rate(case_set, "cleo", "x")
    report = imported(exported("tags", "csv"), "copy", tmp_path)
    assert decisions("player__name", "attempt", "action", case__case_set__slug="copy") == [
        ("ana", 1, "fine"),
        ("ana", 2, "NSFW"),
        ("cleo", 1, ""),
        ("robo", 1, "NSFW"),
        ("robo (2)", 1, "fine"),
    ]
    assert "Left out, as in a comparison: 2 decisions." in " ".join(report.notes)
    assert CaseSet.objects.get(slug="copy").cases.get().posts.get().text == "Reworded."


def test_other_tasks_come_back_and_a_mistake_is_refused(case, triage_set, ana, tmp_path):
    cast.act(cast.begin(ana, case), "allow_content")
    answer(cast.begin(ana, cast.make_queue(triage_set)), "flag", *["approve"] * 5)
    for slug in ("drill", "inbox"):
        imported(exported(slug, "csv"), f"{slug}-copy", tmp_path)
        given = [
            decisions("action", "correct", case__case_set__slug=s) for s in (slug, f"{slug}-copy")
        ]
        assert sorted(given[0]) == sorted(given[1])
    assert "4 sets. Export one set at a time" in refusal(exported(None, "jsonl"))
    damaged = exported("inbox", "jsonl").replace(b'"votes":[]', b'"votes":[1]')
    assert "Row 1, column “votes”" in refusal(damaged)


def test_times_and_groups_come_back(db, tmp_path):
    content = "text,who,did,at,team\nHi,ana,ok,2026-01-12 09:00,B\nHi,ana,ok,2026-01-05 09:00,A\n"
    load(content, rater_id="who", rating="did", decided_at="at", group="team")
    imported(exported("team", "csv"), "copy", tmp_path)
    assert rows("copy") == rows("team")
    assert [(row["decided_at"][:16], row["group"]) for row in rows("copy")] == [
        ("2026-01-05T09:00", "A"),
        ("2026-01-12T09:00", "B"),
    ]
    assert imported(exported("team", "jsonl"), "team", tmp_path).ratings.unchanged == 2
