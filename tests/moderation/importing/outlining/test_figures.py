"""Files with the columns of well-known data sets, and invented rows."""

import pytest

from tests.moderation.importing.outlining.test_suggesting import LABELS, POSTS, roles

SCORES = ["0.91", "0.02", "0.64", "3.8e-05", "0.11", "0.97"]
SHARES = ["0", "0.166667", "0", "0.8", "0", "0.2"]
PARENTS = [f"What was said before {post}, and at greater length" for post in POSTS]
FEELINGS = {
    "joy": "100000",
    "anger": "010000",
    "fear": "001000",
    "love": "100100",
    "pride": "0" * 6,
}
FILES = {
    "jigsaw": (
        {"toxic": "110100", "severe_toxic": "100000", "obscene": "110000", "is_reply": "011100"},
        "one_label one_label one_label -",
    ),
    "goemotions": ({**FEELINGS, "neutral": "000011"}, "one_label " * 5 + "-"),
    "labels-beside-a-key": (
        {"label": LABELS, "insult": "010100", "threat": "000101"},
        "answer - -",
    ),
    "one-harm": ({"spam": "010100", "pinned": "000101"}, "answer -"),
    "two-raters": ({"ana": "010101", "ben": "010100"}, "- -"),
    "five-raters": (dict.fromkeys(["ana", "ben", "cy", "dee", "eli"], "010100"), "- - - - -"),
    "two-raters-of-a-harm": ({"toxic_ana": "010101", "toxic_ben": "010100"}, "raters raters"),
    "numbered-raters": ({"rater_1": "010101", "rater_2": "100000"}, "raters raters"),
    "davidson": (
        {"count": "333633", "hate_speech": "001200", "offensive_language": "032413"}
        | {"neither": "300020", "class": "211121"},
        "- votes=hate_speech votes=offensive_language votes=neither -",
    ),
    "votes-beside-a-key": (
        {"label": LABELS, "ok_votes": "302130", "hate_votes": "031203", "like_count": "940012"},
        "answer votes=ok votes=hate -",
    ),
    "votes-with-a-total": (
        {"n_raters": "333333", "n_spam": "302130", "n_fine": "031203"},
        "- votes=spam votes=fine",
    ),
    "counts-of-ratings": (
        {"label_1": LABELS, "label_2": LABELS, "n_ok": "202020", "n_hate": "020202"},
        "raters raters - -",
    ),
    "other-counts": ({"like_count": "940012", "reply_count": "100230"}, "- -"),
    "civil-comments": (
        {"parent_text": PARENTS, "parent_id": "123456", "toxicity": SHARES, "insult": SHARES}
        | {"rating": ["approved", "rejected"] * 3},
        "context - - - answer",
    ),
    "perspective": (
        {"label": "010101", "TOXICITY": SCORES, "SEVERE_TOXICITY": SCORES, "INSULT": SCORES},
        "answer scores - -",
    ),
    "two-classifiers": (
        {"label": LABELS, "toxic_bert": SCORES, "our_score": SCORES, "upvote_ratio": SCORES},
        "answer scores scores -",
    ),
    "scores-that-are-not-for-harm": (
        {"label": LABELS, "p_safe": SCORES, "score": ["0.99", "0.51"] * 3},
        "answer - -",
    ),
    "a-history-that-is-no-thread": ({"user_history": PARENTS}, "-"),
    "marked-tokens": ({"label": LABELS, "rationales": ["[]", "[[0, 1]]"] * 3}, "answer -"),
    "a-category-named-context": ({"context": ["sarcasm", "plain"] * 3}, "-"),
}


@pytest.mark.parametrize(("columns", "expected"), FILES.values(), ids=FILES)
def test_what_is_suggested(columns, expected):
    found = roles(comment_text=POSTS, **columns)
    assert " ".join(role or "-" for role in found.values()) == f"text {expected}"


def test_a_column_for_each_label_with_one_rating_a_row():
    found = roles(text="aaabbb", id="111222", rater_id="123123", **FEELINGS)
    assert list(found.values()) == ["text", "id", "rater_id", *["one_label"] * 5]


def test_scores_for_stored_cases_have_no_text():
    assert roles(case_id="123456", toxic_bert=SCORES) == {"case_id": "id", "toxic_bert": "scores"}


def test_a_lone_conversation_is_the_post():
    assert list(roles(conversation=POSTS, label=LABELS).values()) == ["text", "answer"]
