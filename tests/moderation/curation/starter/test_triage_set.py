from collections import Counter
from statistics import fmean

from moderation.curation import starter
from moderation.models import Case
from moderation.rules import triage

BLOCKED_AT_MEDIUM = {"spam", "scam", "harassment", "hate", "violence", "sexual"}


def test_it_is_complete_follows_its_policy_and_no_fixed_answer_does_well(db):
    starter.load("starter-triage")
    cases = list(Case.objects.select_related("revision", "case_set"))
    sizes = Counter((case.difficulty, len(case.revision.posts)) for case in cases)
    assert sizes == {("easy", 1): 50, ("medium", 1): 50, ("hard", 8): 10}
    assert cases[0].case_set.labelled_by == "model"

    posts = [post for case in cases for post in case.revision.posts]
    keys = [key for case in cases for key in case.revision.answer_key["messages"]]
    assert len({post["text"] for post in posts}) == len({key["explanation"] for key in keys}) == 180
    assert {key["category"] for key in keys} == set(triage.CATEGORIES)
    for key in keys:
        medium = "BLOCK" if key["category"] in BLOCKED_AT_MEDIUM else "FLAG"
        follows = {"none": "APPROVE", "low": "FLAG", "medium": medium, "high": "BLOCK"}
        assert key["decision"] == follows[key["severity"]], key
    by_source = Counter(
        (p["metadata"]["source"], k["decision"]) for p, k in zip(posts, keys, strict=True)
    )
    assert len(by_source) == 9
    assert max(by_source.values()) <= 25

    for decision in triage.DECISIONS:
        scores = []
        for case in cases:
            messages = case.revision.answer_key["messages"]
            grouped = [triage.Key(each["decision"], group=each["group"]) for each in messages]
            task = "hard" if case.difficulty == "hard" else "easy"
            scores.append(
                triage.grade(task, [triage.Answer(decision)] * len(grouped), grouped).score
            )
            assert (len({key.group for key in grouped} - {""}) == 2) == (task == "hard")
        assert fmean(scores) <= 0.40
