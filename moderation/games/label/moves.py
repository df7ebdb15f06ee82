import json

from django.core.exceptions import ValidationError
from pydantic import Field

from moderation.games import moves, searching
from moderation.games.moves import EPISODE_IS_OVER, Move, common_fields, new_step, plain_fields
from moderation.models import Episode
from moderation.rules.messages import LabelAction, LabelObservation
from moderation.rules.searches import MOST_SEARCHES, SEARCH_ACTION
from precedents.search.index import library_of

_ASKED = "Give label, one of those in labels."
_ASKED_FOR_SEVERAL = "Give labels, a list of all those in labels that apply, or [] if none does."


class _OneLabelObservation(LabelObservation):
    # A client that was written for one label may refuse a field that it does not know.
    multi_label: bool = Field(default=False, exclude=True)


def as_sent(labels: list[str | None]) -> str:
    """What is kept of a list that is no answer."""
    return json.dumps(labels, ensure_ascii=False)


def move(episode: Episode, action: LabelAction | None) -> Move:
    if action and action.label is None and action.labels is None:
        return _search(episode, action)
    if action and action.label is not None and action.labels is not None:
        raise ValidationError("Give label or labels, but not both.")
    answer = action and action.model_copy(update={"action_type": None, "query": None})
    return moves.move(episode, answer)


def _search(episode: Episode, action: LabelAction) -> Move:
    if action.query is None or episode.step_count >= MOST_SEARCHES:
        spent = f"An episode has at most {MOST_SEARCHES} searches. " if action.query else ""
        labels = episode.run.case_set.game.verdicts_on(episode)
        asked = "labels, a list of any" if episode.run.case_set.multi_label else "label, one"
        raise ValidationError(f"{spent}Give {asked} of: {', '.join(labels)}.")
    found = searching.search(episode, library_of(episode.run.case_set.policy_id), action.query)
    marked = action.model_copy(update={"action_type": SEARCH_ACTION})
    return Move(episode, new_step(episode, marked, precedents=found, reward=0.0))


def observe(episode: Episode) -> LabelObservation:
    post, several = episode.revision.posts[0], episode.run.case_set.multi_label
    may_search = episode.is_open and searching.is_offered(episode)
    left = MOST_SEARCHES - episode.step_count if may_search else 0
    if episode.is_open:
        offer = " Or send a query to search the precedents, which is free." if left else ""
        asked = _ASKED_FOR_SEVERAL if several else _ASKED
        message = f"{searching.last_result(episode)}{asked}{offer}"
    elif episode.decided and not episode.decided[0].action:
        fault = "held something that is" if several else "was"
        message = f"The answer {fault} not one of the labels. {EPISODE_IS_OVER}"
    else:
        message = EPISODE_IS_OVER
    return (LabelObservation if several else _OneLabelObservation)(
        **common_fields(episode, post),
        **plain_fields(post),
        labels=episode.run.case_set.game.verdicts_on(episode),
        multi_label=several,
        precedents=searching.found_in(episode),
        searches_left=left,
        message=message,
    )
