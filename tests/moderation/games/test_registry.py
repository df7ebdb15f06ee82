import pytest

from moderation.games.registry import all_games, game_of, verdict_name
from moderation.models import CaseSet
from tests.support.cast import make_queue


def test_an_unknown_task_raises():
    with pytest.raises(LookupError, match="no task 'chess'"):
        game_of("chess")
    with pytest.raises(LookupError):
        CaseSet(task="chess").game.verdicts(CaseSet())


def test_every_game_names_the_field_of_its_verdict():
    for game in all_games():
        assert game.verdict_field in game.action.model_fields


def test_a_verdict_of_any_task_has_its_name_unless_it_is_a_teams_own_label():
    verdicts = ["remove_content", "BLOCK", "NSFW"]
    assert list(map(verdict_name, verdicts)) == ["Remove", "Block", "NSFW"]
    assert verdict_name("BLOCK", ["BLOCK"]) == "BLOCK"


def test_a_parsed_key_is_stored_as_it_was(case, label_case, triage_set):
    for each in (case, label_case, make_queue(triage_set)):
        key, stored = each.case_set.game.key, each.revision.answer_key
        assert key.parse(stored).stored() == stored
        assert len(key.parse(stored).expected) == len(each.revision.posts)
        assert key.parse(None) is None
