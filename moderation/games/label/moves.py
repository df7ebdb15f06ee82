from django.core.exceptions import ValidationError

from moderation.games import searching
from moderation.games.moves import Move, common_fields, new_decision, new_step
from moderation.models import Episode
from moderation.rules.label import MOST_SEARCHES, Taxonomy
from moderation.rules.messages import LabelAction, LabelObservation
from moderation.rules.review import ActionType, ErrorKind
from precedents.search import library_of


def taxonomy_of(episode: Episode) -> Taxonomy:
    """As it stood when the episode began. An imported rating keeps no copy."""
    if not (kept := episode.rubric):
        return episode.run.case_set.taxonomy
    return Taxonomy(tuple(kept["labels"]), kept["ordinal"], tuple(kept["allowed"]))


def move(episode: Episode, action: LabelAction | None) -> Move:
    if action and action.label is None:
        return _search(episode, action)
    sent, taxonomy = action or LabelAction(), taxonomy_of(episode)
    label = taxonomy.read(sent.label)
    decision = new_decision(
        episode,
        action=label,
        details={"raw": sent.label} if sent.label and not label else {},
        reason=sent.reason or "",
        confidence=sent.confidence,
        error="" if label else ErrorKind.INVALID.value,
    )
    if key := episode.revision.answer_key:
        decision.expected, decision.expected_clause = key["verdict"], key["clause"]
        decision.error = taxonomy.classify(label, key["verdict"]) or ""
        decision.correct = not decision.error
        decision.score = float(decision.correct)
        decision.breakdown = {"label": decision.score}
    answer = action and action.model_copy(update={"action_type": None, "query": None})
    step = new_step(episode, answer, reward=decision.score)
    return Move(episode, step, decision, done=True, score=decision.score)


def _search(episode: Episode, action: LabelAction) -> Move:
    if action.query is None or episode.step_count >= MOST_SEARCHES:
        spent = f"An episode has at most {MOST_SEARCHES} searches. " if action.query else ""
        raise ValidationError(
            f"{spent}Give label, one of: {', '.join(taxonomy_of(episode).labels)}."
        )
    found = searching.search(episode, library_of(episode.run.case_set.policy_id), action.query)
    marked = action.model_copy(update={"action_type": ActionType.SEARCH.value})
    return Move(episode, new_step(episode, marked, precedents=found, reward=0.0))


def observe(episode: Episode) -> LabelObservation:
    post, labels = episode.revision.posts[0], taxonomy_of(episode).labels
    may_search = episode.is_open and not library_of(episode.run.case_set.policy_id).is_empty
    left = MOST_SEARCHES - episode.step_count if may_search else 0
    if episode.is_open:
        offer = " Or send a query to search the precedents, which is free." if left else ""
        message = f"{searching.news_of(episode)}Give label, one of those in labels.{offer}"
    else:
        invalid = episode.decided and not episode.decided[0].action
        message = (
            f"{'The answer was not one of the labels. ' if invalid else ''}The episode is over."
        )
    return LabelObservation(
        **common_fields(episode, post),
        content=post["text"],
        labels=list(labels),
        post_metadata=dict(post["metadata"].get("fields", [])),
        precedents=searching.found_in(episode),
        searches_left=left,
        message=message,
    )
