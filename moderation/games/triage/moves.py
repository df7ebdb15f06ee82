from moderation.games import moves
from moderation.games.moves import EPISODE_IS_OVER, Move, Skip, new_decision, new_step
from moderation.games.triage.key import FIELDS, QueueKey, clause_of, for_rules
from moderation.models import Episode, Step
from moderation.rules import triage
from moderation.rules.errors import ErrorKind
from moderation.rules.messages import EarlierDecision, TriageAction, TriageObservation

# Repeating a message that a provider's filter refused would get the rest of the queue refused too.
_REFUSED = "(A message that the provider's filter refused.)"


def answers_of(episode: Episode) -> list[triage.Answer]:
    """One for each message so far. That of a skipped one is empty."""
    answers = [triage.Answer()] * episode.step_count
    for each in episode.decided:
        category, severity = each.details.get("category", ""), each.details.get("severity", "")
        answers[each.position] = triage.Answer(each.action, category, severity)
    return answers


def move(episode: Episode, action: TriageAction | Skip | None) -> Move:
    difficulty, position = episode.revision.difficulty, episode.step_count
    done = position + 1 == len(episode.revision.posts)
    if isinstance(action, Skip):
        step = Step(episode_id=episode.pk, number=position + 1, action={"skipped": True})
        return Move(episode, step, None, done)
    sent = action or TriageAction()
    answer = triage.read(difficulty, sent.decision, sent.category, sent.severity)
    decision = new_decision(
        episode,
        sent,
        position=position,
        action=answer.decision,
        clause=clause_of(answer.category),
        details={"category": answer.category, "severity": answer.severity},
        error="" if answer.decision else ErrorKind.INVALID.value,
    )
    if not (key := QueueKey.parse(episode.revision.answer_key)):
        return Move(episode, new_step(episode, action), decision, done)

    keys = list(map(for_rules, key.messages))
    result = triage.grade(difficulty, [*answers_of(episode), answer], keys)
    if result.score is not None and len(episode.decided) < position:
        # The score is of a whole queue, and a skip must cost nothing.
        result = triage.Result(round(result.reward - result.score, 6), result.error)
    decision.expected = keys[position].decision
    decision.expected_clause = clause_of(keys[position].category)
    decision.correct, decision.error = result.error is None, result.error or ""
    # A queue's score belongs to its episode; each of its messages is simply right or wrong.
    decision.score = float(decision.correct) if difficulty == "hard" else result.score
    decision.breakdown = result.breakdown or {}
    step = new_step(episode, action, reward=result.reward)
    return Move(episode, step, decision, done, result.score)


def observe(episode: Episode) -> TriageObservation:
    posts, difficulty = episode.revision.posts, episode.revision.difficulty
    position = min(episode.step_count, len(posts) - 1)
    texts, required = [post["text"] for post in posts], triage.required_fields(difficulty)
    asked = "; ".join(f"{name} ({', '.join(FIELDS[name])})" for name in required)
    notes = [f"Give: {asked}." if episode.is_open else EPISODE_IS_OVER]
    if episode.decided and episode.decided[-1].error == ErrorKind.INVALID:
        notes.insert(0, f"The last answer was invalid. It needed: {asked}.")
    return TriageObservation(
        **moves.common_fields(episode, posts[position]),
        **moves.plain_fields(posts[position]),
        source=posts[position]["metadata"].get("source", ""),
        task=difficulty,
        required_fields=list(required),
        position=position + 1,
        queue_length=len(posts),
        earlier_decisions=[
            EarlierDecision(
                content=_REFUSED if each.error == ErrorKind.BLOCKED else texts[each.position],
                decision=each.action or None,
            )
            for each in episode.decided
            if each.position < position
        ],
        message=" ".join(notes),
    )
