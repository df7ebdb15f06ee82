from django.core.exceptions import ValidationError

from moderation.games import moves, searching
from moderation.games.moves import EPISODE_IS_OVER, Move, common_fields, new_step, plain_fields
from moderation.models import Episode
from moderation.rules.messages import LabelAction, LabelObservation
from moderation.rules.searches import MOST_SEARCHES, SEARCH_ACTION
from precedents.search.index import library_of


def move(episode: Episode, action: LabelAction | None) -> Move:
    if action and action.label is None:
        return _search(episode, action)
    answer = action and action.model_copy(update={"action_type": None, "query": None})
    return moves.move(episode, answer)


def _search(episode: Episode, action: LabelAction) -> Move:
    if action.query is None or episode.step_count >= MOST_SEARCHES:
        spent = f"An episode has at most {MOST_SEARCHES} searches. " if action.query else ""
        labels = episode.run.case_set.game.verdicts_on(episode)
        raise ValidationError(f"{spent}Give label, one of: {', '.join(labels)}.")
    found = searching.search(episode, library_of(episode.run.case_set.policy_id), action.query)
    marked = action.model_copy(update={"action_type": SEARCH_ACTION})
    return Move(episode, new_step(episode, marked, precedents=found, reward=0.0))


def observe(episode: Episode) -> LabelObservation:
    post = episode.revision.posts[0]
    may_search = episode.is_open and searching.is_offered(episode)
    left = MOST_SEARCHES - episode.step_count if may_search else 0
    if episode.is_open:
        offer = " Or send a query to search the precedents, which is free." if left else ""
        message = f"{searching.last_result(episode)}Give label, one of those in labels.{offer}"
    elif episode.decided and not episode.decided[0].action:
        message = f"The answer was not one of the labels. {EPISODE_IS_OVER}"
    else:
        message = EPISODE_IS_OVER
    return LabelObservation(
        **common_fields(episode, post),
        **plain_fields(post),
        labels=episode.run.case_set.game.verdicts_on(episode),
        precedents=searching.found_in(episode),
        searches_left=left,
        message=message,
    )
