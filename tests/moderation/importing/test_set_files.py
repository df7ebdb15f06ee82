"""A whole set goes out as one file and comes back the same."""

import json

import pytest
from django.db import transaction

from moderation import play
from moderation.curation import starter
from moderation.importing.set_file import dump
from moderation.models import CaseRevision, CaseSet, Rubric, VoteCount
from precedents.models import Precedent
from tests.moderation.importing.loading import (
    POLICY,
    RATED,
    WIDE,
    everything,
    load,
    refusal,
    sample,
)
from tests.support.cast import begin, make_precedent, revise

ANSWERS = {
    "label": [{"label": "spam"}],
    "review": [
        {"action_type": "retrieve_precedents", "query": "{text}"},
        {"action_type": "remove_content", "reason": "It is spam and harassment."},
    ],
    "triage": [{"decision": "BLOCK", "category": "scam", "severity": "high"}] * 8,
}


def dumped(slug):
    return b"".join(dump(CaseSet.objects.get(slug=slug)))


def scores(user, slug):
    """Of a spread of the cases, in the order in which agents are dealt them."""
    case_set = CaseSet.objects.get(slug=slug)
    cases, results = list(case_set.cases.order_by("pk")), []
    for case in cases[:: len(cases) // 12 or 1]:
        episode, text = begin(user, case), case.revision.posts[0]["text"]
        for answer in ANSWERS[case_set.task]:
            if episode.is_open:
                fields = {name: value.format(text=text) for name, value in answer.items()}
                play.act(episode=episode, action=case_set.game.action(**fields))
        cited = episode.decided[-1].deciding_precedent or {}
        results.append(
            (case.key, episode.score, episode.decided[-1].breakdown, cited.get("case_id"))
        )
    return results


@pytest.mark.parametrize("slug", ["starter-review", "starter-triage", "team"])
def test_a_set_round_trips_and_plays_the_same(ana, slug):
    with transaction.atomic():
        if slug == "team":
            load(WIDE, **RATED, policy=POLICY, show=["topic"], allowed=["fine"])
        else:
            starter.load(slug)
        Rubric.objects.update(correct_verdict=0.4)
        content, played = dumped(slug), scores(ana, slug)
        load(content, set="beside")
        assert (dumped("beside"), scores(ana, "beside")) == (content, played)
        transaction.set_rollback(True)
    assert len({score for _, score, _, _ in played}) > 1
    assert not CaseSet.objects.exists()
    load(content, set="alone")
    assert (dumped("alone"), scores(ana, "alone")) == (content, played)
    for case in CaseSet.objects.get().cases.all()[::10]:
        revise(case=case, by=None)
    assert not CaseRevision.objects.filter(number=2).exists()


def test_a_file_carries_votes_threads_and_settings_only_where_there_are_any(db):
    load(WIDE, **RATED, set="plain")
    assert not [
        w
        for w in (b"multi_label", b"prevalence", b"max_", b"votes")
        if w in dumped("plain").replace(b"max_steps", b"")
    ]
    load(
        sample("vote-counts.csv"), id="id", votes={"spam": "n_spam", "fine": "n_fine"}, set="voted"
    )
    load(sample("thread.jsonl"), text="text", context="before", answer="key", multi_label=True)
    CaseSet.objects.filter(slug="team").update(prevalence=0.01, max_error=0.1, target_accuracy=0.9)
    for slug in ("team", "voted"):
        load(dumped(slug), set=f"{slug}-copy")
        assert dumped(f"{slug}-copy") == dumped(slug)
    copy = CaseSet.objects.get(slug="team-copy")
    assert (copy.multi_label, copy.prevalence, copy.max_error) == (True, 0.01, 0.1)
    assert copy.target_accuracy == 0.9
    assert b"chemo" in dumped("team-copy")
    assert VoteCount.objects.filter(case__case_set__slug="voted-copy").count() == 6

    other = dumped("voted").replace(b'{"spam": 3}', b'{"fine": 1}')
    assert "Case “1”: It is there, and differs" in refusal(other, set="voted")
    load(other, set="voted", update=True)
    assert dumped("voted") == other
    assert "votes for “ads”" in refusal(other.replace(b'{"fine": 1}', b'{"ads": 1}'), set="new")
    assert "prevalence: Input should" in refusal(
        dumped("team").replace(b": 0.01", b": 7"), set="new"
    )
    assert "several labels in only one" in refusal(dumped("plain"), update=True)


def test_what_is_withdrawn_comes_back_withdrawn(case):
    policy = case.case_set.policy
    successor = make_precedent(policy, "A newer ruling.")
    Precedent.objects.filter(key="P-001").update(status="superseded", superseded_by=successor)
    make_precedent(policy, "Not yet.", status="draft")
    case.case_set.cases.update(retired=True)
    content = dumped("drill")
    load(json.dumps(json.loads(content), sort_keys=True, indent=2000))
    load(content.decode().encode("utf-16"), set="from-windows", text="")
    assert dumped("team") == dumped("from-windows") == content
    copy = CaseSet.objects.get(slug="team").cases.get()
    assert (copy.retired, copy.deciding_precedent.superseded_by.key) == (True, successor.key)
    assert copy.deciding_precedent.policy != policy


def test_a_bundle_changes_its_set_only_with_update(case, rhea):
    content, before = dumped("drill"), everything()
    assert load(content, set="drill").cases.unchanged == 1
    assert everything() == before
    for old, new in [
        (b"newcomers", b"people"),
        (b"turnip", b"swede"),
        (b"decent", b"kind"),
        (b"0.15", b"0.25"),
    ]:
        content = content.replace(old, new)
        assert "--update" in refusal(content, set="drill")
        assert "Only a curator" in refusal(content, set="drill", update=True, by=rhea)
        load(content, set="drill", update=True)
        assert dumped("drill") == content


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"\n]}", b"", "damaged or cut short"),
        (b'format": 1', b'format": 2', "has format 2"),
        (b'"rubric"', b'"rubrik"', "rubric: Field required"),
        (b'"max_steps": 8', b'"max_steps": 0', "Its rubric's max_steps"),
        (
            b'"retired": false',
            b'"retierd": false',
            "cases, item 1, retierd: There is no such field",
        ),
        (b'"retired": false', b'"retired": "no"', "cases, item 1, retired: Input should be"),
        (b'"verdict": "remove_content"', b'"verdict": "uphold_removal"', "no verdict “uphold"),
        (b'precedent": "P-001"', b'precedent": "P-9"', "Case “R-001”: There is no precedent “P-9”"),
        (b'"id": "P-002"', b'"id": "P-001"', "in the file 2 times"),
        (b'"key": "spam"', b'"key": "ads"', "Precedent P-004: There is no clause “spam”"),
        (b'"is_appeal": false, ', b"", "“is_appeal” is missing"),
        (b"0.64", b'"0.64"', "“auto_flag_score” is missing, unknown or of the wrong kind"),
        (b"turnip", b"\\u0000", "null character"),
    ],
)
def test_a_damaged_bundle_is_refused(case, old, new, message):
    assert message in refusal(dumped("drill").replace(old, new))
