"""An index that follows edits must give what a fresh one does."""

import random

import bm25s
import pytest
from django.contrib import admin
from django.db import transaction

from precedents.curation import publish_drafts, publish_policy, save_precedent
from precedents.drafts import PrecedentDraft
from precedents.models import Policy, Precedent, Tag
from precedents.search import changes, index, segments
from precedents.search.index import Library, library_of
from precedents.search.models import LibraryChange, SynonymGroup
from precedents.writer import write_precedents
from tests.support.cast import make_policy, make_precedent

WORDS = "otter heron kiln the legal action scam butter batter bitter 诈骗 骗局".split()  # noqa: SIM905
RARE = [f"marr{vowel}{last}" for vowel in "aeiu" for last in "nlk"]
QUERIES = [*WORDS, *RARE, "botter", "marron", "marrol", "legal action otter", "satire", "P-3", "k7"]


class Curator:
    def __init__(self, policy, seed):
        self.policy, self.rng = policy, random.Random(seed)

    def text(self, most=5):
        chosen = self.rng.choices([*WORDS, self.rng.choice(RARE)], k=self.rng.randint(1, most))
        return " ".join(chosen)

    def any_of(self, rows):
        return self.rng.choice(list(rows.order_by("pk")) or [None])

    def clause(self):
        return self.any_of(self.policy.clauses)

    def add(self):
        status = self.rng.choice(["published", "published", "draft"])
        fields = {"clause": self.clause().key, "tags": [self.text(2)], "status": status}
        make_precedent(self.policy, self.text(), **fields)

    def reword(self):
        precedent = self.any_of(self.policy.precedents)
        precedent.content, precedent.clause = self.text(), self.clause()
        save_precedent(precedent=precedent, tags=filter(None, [self.any_of(Tag.objects)]))

    def change_status(self):
        precedent, other = (self.any_of(self.policy.precedents) for _ in range(2))
        precedent.status = self.rng.choice(["published", "retired", "superseded"])
        precedent.superseded_by = other if precedent.status == "superseded" else None
        save_precedent(precedent=precedent)

    def publish_drafts(self):
        publish_drafts(self.policy.precedents.all())

    def write_several(self):
        keys = self.rng.sample(range(30), self.rng.randint(1, 6))
        drafts = [PrecedentDraft(f"k{key}", self.text(), "escalate", "spam") for key in keys]
        write_precedents(self.policy, [drafts])

    def reword_policy(self):
        clause = self.clause()
        clause.title, clause.keywords = self.text(2), [self.text(2)]
        clause.save()
        publish_policy(policy=self.policy, by=None)

    def change_tag(self):
        if tag := self.any_of(Tag.objects):
            tag.name = f"{self.text(2)} {tag.pk}"
            self.save_or_delete(tag)

    def change_synonyms(self):
        group = self.rng.choice([self.any_of(SynonymGroup.objects), None]) or SynonymGroup()
        group.words = f"{self.text(2)}, {self.text(1)}"
        self.save_or_delete(group)

    def save_or_delete(self, record):
        page = admin.site.get_model_admin(type(record))
        if record.pk and self.rng.random() < 0.3:
            page.delete_model(None, record)
        else:
            page.save_model(None, record, None, change=bool(record.pk))

    def edit(self):
        of_precedents = [self.add, self.reword, self.change_status, self.write_several]
        others = [self.publish_drafts, self.reword_policy, self.change_tag, self.change_synonyms]
        self.rng.choice(2 * of_precedents + others)()


def answers(library, precedents):
    return {
        "found": [library.search(query) for query in QUERIES],
        "best": library.search("otter scam", limit=3, exclude=[precedents[0].pk]),
        "standing": [library.standing_for(each.pk) for each in precedents],
        "deciding": [library.with_content(each.content) for each in precedents],
    }


@pytest.mark.parametrize("seed", range(4))
def test_every_process_finds_what_a_fresh_index_would(policy, seed, monkeypatch):
    monkeypatch.setattr(index, "_SHORT_SEGMENT", 2)
    monkeypatch.setattr(segments, "_LARGEST", 8)
    monkeypatch.setattr(changes, "_KEPT", 5)
    curator, held_by_process = Curator(policy, seed), [{}, {}]

    def check(held):
        monkeypatch.setattr(index, "_libraries", held)
        precedents, fresh = list(policy.precedents.all()), Library(Policy.objects.get(pk=policy.pk))
        assert answers(library_of(policy.pk), precedents) == answers(fresh, precedents)

    for _ in range(40):
        with transaction.atomic():
            curator.edit()
            check(held_by_process[0])
            transaction.set_rollback(curator.rng.random() < 0.15)
        if curator.rng.random() < 0.25:
            check(held_by_process[1])
    assert LibraryChange.objects.filter(policy=policy).count() == 5


def test_an_edit_reads_only_what_it_changed(policy, monkeypatch):
    monkeypatch.setattr(index, "_SHORT_SEGMENT", 0)
    library_of(policy.pk)
    read, make = [], segments.Segment
    monkeypatch.setattr(
        segments, "Segment", lambda rows, tags: read.extend(rows) or make(rows, tags)
    )
    curator = Curator(policy, 0)
    for edit in (curator.reword_policy, curator.change_synonyms):
        edit()
        library_of(policy.pk)
    with transaction.atomic():
        lost = make_precedent(policy, "zebra", key="lost")
        assert library_of(policy.pk).search("zebra") == [lost.pk]
        transaction.set_rollback(True)
    assert library_of(policy.pk).search("zebra") == []
    kept = make_precedent(policy, "zebra", key="kept")
    assert library_of(policy.pk).search("zebra") == [kept.pk]
    assert [row.key for row in read] == ["lost", "kept"]


def test_ranks_as_bm25s_does(db):
    policy, rng, words = make_policy(), random.Random(0), ["otter", "heron", "kiln", "scam", "spam"]
    texts = [rng.choices(words, [9, 5, 2, 1, 1], k=rng.randint(1, 12)) for _ in range(60)]
    drafts = [
        PrecedentDraft(f"k{n:02}", " ".join(t), "escalate", "spam") for n, t in enumerate(texts)
    ]
    write_precedents(policy, [drafts])
    pks = list(Precedent.objects.order_by("key").values_list("pk", flat=True))
    reference = bm25s.BM25()
    # Each has its clause's title, and its keyword if that is missing.
    reference.index(
        [[*text, "spam", *{"scam"}.difference(text)] for text in texts], show_progress=False
    )
    for query in (["otter"], ["heron", "kiln"], ["kiln", "otter", "scam"], ["heron", "spam"]):
        scores = dict(zip(pks, reference.get_scores(query), strict=True))
        expected = sorted(filter(scores.get, pks), key=lambda pk: -scores[pk])
        assert library_of(policy.pk).search(" ".join(query)) == expected
