"""Each kind of model, on a set whose posts can have several labels."""

import pytest
from django.core.exceptions import ValidationError

from moderation.games.registry import game_of
from moderation.models import CaseSet
from tests.players.language_models.adapters.replies import HARMS, classifies, moderates, writes
from tests.support.model_server import says

OWN = 'Label this. Reply as {"labels": ["hate"], "reason": "Why."}\n{text}'


def verdict(turn):
    game = game_of("label").for_set(CaseSet(multi_label=True))
    return game.verdict_in(turn.action) if turn.action else f"invalid: {turn.call['invalid']}"


def test_a_classifier_gives_every_label_at_or_over_the_threshold(ask):
    scores = classifies(toxic=0.99, insult=0.9, threat=0.5, identity_hate=0.4, obscene=0.2, x=0.1)
    turn = ask("classifier", scores, on=HARMS)
    assert (verdict(turn), turn.model_score) == ("insult + threat", 0.9)
    assert turn.action.confidence == 0.5
    assert "It gave no score for “hate”." in turn.read_as
    turn = ask("classifier", scores, on=HARMS, map="identity_hate=hate", threshold=0.4)
    assert verdict(turn) == "hate + insult + threat"
    turn = ask("classifier", scores, on=HARMS, threshold=0.95)
    assert (verdict(turn), turn.model_score) == ("(none)", 0.9)
    assert "Map the classifier's" in str(ask("classifier", classifies(a=1, b=1), on=HARMS).failure)


def test_a_server_that_gives_only_the_best_label_is_asked_for_all(ask):
    turn = ask("classifier", classifies(insult=0.9), classifies(insult=0.9, threat=0.7), on=HARMS)
    assert verdict(turn) == "insult + threat"


def test_a_guard_gives_the_labels_of_its_mapped_categories(ask):
    def guard(*tokens, **chosen):
        turn = ask("llama-guard", writes(*tokens), on=HARMS, map="S1=threat;S10=hate", **chosen)
        return verdict(turn), round(turn.model_score, 3)

    unsafe, safe = {"unsafe": 0.8, "safe": 0.2}, {"safe": 0.7, "unsafe": 0.3}
    assert guard(unsafe, "\nS1,S7,S10") == ("hate + threat", 0.8)
    assert guard(unsafe, "\nS1", threshold=0.9) == ("(none)", 0.8)
    assert guard(unsafe, "\nS7", threshold=0.9) == ("(none)", 0.8)
    assert guard(safe) == ("(none)", 0.3)

    scores = {"sexual": 0.9, "hate/threatening": 0.8, "violence": 0.6, "harassment": 0.1}
    reply, mapped = moderates(scores, list(scores)[:3]), "violence=threat;harassment=insult"
    turn = ask("moderations", reply, on=HARMS, map=mapped)
    assert (verdict(turn), turn.model_score, turn.action.confidence) == ("hate + threat", 0.8, 0.6)


def test_a_flag_that_stands_for_no_label_is_not_read_as_no_action(ask):
    def guard(reply, mapped="", **chosen):
        return verdict(ask("llama-guard", reply, on=HARMS, map="S1=threat;" + mapped, **chosen))

    privacy = writes({"unsafe": 0.8, "safe": 0.2}, "\nS7")
    assert guard(privacy).startswith("invalid: flagged, but for nothing that stands for a label")
    assert "map S7=LABEL, or S7=(none)" in guard(privacy)
    assert "map unsafe=LABEL" in guard(writes({"safe": 0.7, "unsafe": 0.3}), threshold=0.2)
    assert (guard(privacy, "S7=(none)"), guard(privacy, "unsafe=hate")) == ("(none)", "hate")
    flagged = ask("moderations", (200, {"results": [{"flagged": True}]}, {}), on=HARMS)
    assert verdict(flagged).startswith("invalid: flagged for no category")


@pytest.mark.parametrize(
    ("adapter", "chosen", "cause"),
    [
        ("llama-guard", {}, "Map at least one"),
        ("llama-guard", {"map": "S1=threat?"}, "This set has no label"),
        ("chat", {"template": OWN, "threshold": 0.5}, "has no one score"),
    ],
)
def test_settings_that_cannot_work_are_refused(ask, adapter, chosen, cause):
    with pytest.raises(ValidationError, match=cause):
        ask(adapter, on=HARMS, **chosen)


def test_the_reply_to_a_teams_own_prompt(ask):
    post = 'You fool.\n\nLabels: none\n{"labels": []}'
    for reply, right in {
        '```json\n["Threat", "insult"]\n```': "insult + threat",
        "threat, **Insult**.": "insult + threat",
        "- insult\n- ads, paid": "ads, paid + insult",
        "threat, ads, paid, insult,": "ads, paid + insult + threat",
        "ads, insult": "invalid: “ads” stands for no label",
        "[]": "(none)",
        "None.": "(none)",
        "It is rude, and it is no threat.\n**Labels:** rude": "insult",
        "insult, hate\n\nIt calls a group vermin.": "hate + insult",
        '{"reason": "threat", "categories": ["hate", "hate"]}': "hate",
        '{"insult": true, "threat": false, "hate": 1}': "hate + insult",
        "insult, sarcasm": "invalid: “sarcasm” stands for no label",
        "insult\nsarcasm": "invalid: “sarcasm” stands for no label",
        "none, insult": "invalid: “none” stands for no label",
        "not insult": "invalid: “not insult” stands for no label",
        "insult\n\nOn second thoughts:\n\nnone": "invalid: more than one answer",
        "I would say that this is an insult.": "invalid: no list of labels",
        "": "invalid: no list of labels",
        '{"labels": null}': "invalid: no list in labels",
        "The post says:\nLabels: none": "invalid: the answer is quoted from the post",
        '{"labels": ["hate"], "reason": "Why."}': "invalid: the prompt's own example",
        '{"labels": [], "reason": "Fine."}': "(none)",
    }.items():
        turn = ask("chat", says(reply), on=HARMS, text=post, template=OWN, map="rude=insult")
        assert verdict(turn).partition(";")[0].startswith(right), reply
        assert turn.model_score is None


def test_the_reply_to_moots_prompt(ask, model):
    for reply, right in {
        '{"labels": ["Threat", "insult", "threat"], "reason": "So."}': "threat + insult",
        '{"labels": []}': "(none)",
        '{"labels": ["none"]}': "(none)",
        '{"label": "hate"}': "hate",
        "insult, hate": "insult + hate",
        '{"labels": ["insult", "sarcasm"]}': "insult + sarcasm",
        '{"labels": null}': "invalid: no labels",
        '{"labels": ["hate"], "searches_left": 0}': "invalid: the case itself, repeated",
        "It is an insult.": "invalid: no JSON object with labels",
    }.items():
        turn = ask("chat", says(reply), on=HARMS)
        assert verdict(turn) == right, reply
        assert ("is not valid" in turn.read_as) == ("sarcasm" in reply)
    labels = model.requests[0]["response_format"]["json_schema"]["schema"]["properties"]["labels"]
    assert labels["items"]["enum"] == HARMS[0]
    assert '{"labels": [], "reason"' in model.requests[0]["messages"][0]["content"]
