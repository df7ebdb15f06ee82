"""The stages of an import, and what tables and set files share."""

import json

import pydantic
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from moderation.importing.mapping import Mapping
from moderation.importing.mapping.tables import map_table
from moderation.importing.mapping.target import find_target
from moderation.importing.planning.checker import check
from moderation.importing.progress import tracked
from moderation.importing.set_file import dump
from moderation.importing.writing.writer import write
from moderation.models import CaseSet
from precedents.models import Clause
from tests.moderation.importing.loading import (
    KEYED,
    POLICY,
    RATED,
    WIDE,
    everything,
    load,
    read_table,
    refusal,
)


def quietly(stage, done, total):
    pass


@pytest.fixture
def propose(db, tmp_path):
    (path := tmp_path / "rows.csv").write_text(WIDE)
    mapping = Mapping(set="team", text="text", **RATED)

    def propose():
        target = find_target(mapping, by=None, is_set_file=False)
        return map_table(read_table(path), mapping, target, quietly)

    return propose


def test_a_proposal_holds_values_and_not_cells(propose):
    proposal = propose()
    entries = {entry.id: entry for batch in proposal.cases for entry in batch}
    lunch = entries["2"]
    assert (lunch.row, lunch.content.answer, lunch.content.metadata) == (
        3,
        "fine",
        {"topic": "chat"},
    )
    assert [rating.action for rating in lunch.ratings] == ["fine", "spam", ""]
    assert proposal.layout.raters == {"ana": "human", "ben": "human", "bot": "agent"}
    assert proposal.settings["labels"] == ["fine", "spam"]


def test_only_the_write_stage_stores_anything(propose):
    before = everything()
    plan = check(propose())
    assert (plan.cases.count, everything()) == (3, before)
    assert write(plan, quietly)
    assert CaseSet.objects.get().cases.count() == 3


def test_an_import_that_changes_nothing_only_reads(db):
    load(WIDE, **RATED)
    with CaptureQueriesContext(connection) as queries:
        load(WIDE, **RATED)
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}


def test_a_plan_for_a_set_that_has_since_changed_is_not_written(propose):
    plan = check(propose())
    load(WIDE, **KEYED)
    before = everything()
    assert not write(plan, quietly)
    assert everything() == before


def test_a_table_and_a_set_file_are_refused_in_the_same_words(db):
    load(WIDE, **KEYED, policy=POLICY)
    file = json.loads(b"".join(dump(CaseSet.objects.get())))
    file["cases"] = [{"id": "4", "posts": [{"text": "Buy"}], "verdict": "spam", "clause": "spam"}]
    Clause.objects.filter(key="spam").update(retired=True)
    said = refusal("id,text,key,rule\n4,Buy,spam,spam\n", clause="rule", **KEYED)
    assert said.startswith("Case “4”: The clause “spam” has been retired.")
    assert refusal(json.dumps(file)) == said


def test_an_unknown_task_is_refused_with_the_known_ones():
    with pytest.raises(pydantic.ValidationError, match="'label', 'review' or 'triage'"):
        Mapping(set="team", task="sorting")


def test_a_batch_counts_as_done_only_once_it_has_been_dealt_with():
    events = []
    for batch in tracked([[1, 2], [3]], lambda *said: events.append(said), "Writing", 3):
        events.append(batch)
    assert events == [[1, 2], ("Writing", 2, 3), [3], ("Writing", 3, 3)]
