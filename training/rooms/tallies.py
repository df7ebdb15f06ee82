"""The votes and the key that a page may show in each phase. Nothing else in a room reads them."""

from collections import Counter
from dataclasses import dataclass
from math import comb
from typing import Any

from moderation.games.base import Game
from moderation.models import Decision, Run, Step
from moderation.regrading import released
from players.models import Player, User
from training.keys import answer_of
from training.models import Round

_MOST_MODELS = 12


@dataclass(frozen=True)
class Answer:
    """A decision without its grade."""

    verdict: str
    grounds: str
    reason: str
    confidence: float | None


@dataclass
class Voter:
    name: str
    blind: Answer | None = None
    second: Answer | None = None
    had_seen: bool = False  # The post or its key, before their blind vote.


@dataclass(frozen=True)
class Tally:
    counts: list[tuple[str, int]]  # A vote of several labels counts under each.
    agreeing: int  # Pairs of voters.
    votes: int

    @classmethod
    def of(cls, verdicts: list[str], game: Game) -> "Tally":
        counts = Counter(each for verdict in verdicts for each in game.counted_under(verdict))
        agreeing = sum(comb(count, 2) for count in Counter(verdicts).values())
        return cls(counts.most_common(), agreeing, len(verdicts))

    @property
    def pairs(self) -> int:
        return comb(self.votes, 2)

    @property
    def overlaps(self) -> bool:
        return sum(count for _, count in self.counts) > self.votes

    @property
    def agreement(self) -> float | None:
        return self.agreeing / self.pairs if self.pairs else None


def seen_by(user: User, round: Round) -> dict[str, Any]:
    """A vote of the stage that is still open is shown only to its voter."""
    blind, finished = round.phase == Round.Phase.BLIND, round.phase == Round.Phase.FINISHED
    votes = list(round.votes.select_related("decision__player"))
    models = [] if blind else _by_models(round)
    answers = _answers(round, [vote.decision for vote in votes] + models)
    cast = {vote.user_id: vote for vote in votes if vote.blind == blind}
    own = None if finished else cast.get(user.pk)
    seen: dict[str, Any] = {"voted": set(cast), "own": own and answers[own.decision_id]}
    if blind:
        return seen

    voters: dict[int, Voter] = {}
    for vote in votes:
        if vote.blind or finished:
            voter = voters.setdefault(vote.decision.player_id, Voter(vote.decision.player.name))
            setattr(voter, "blind" if vote.blind else "second", answers[vote.decision_id])
            voter.had_seen |= vote.blind and vote.decision.attempt > 1
    seen["voters"] = sorted(voters.values(), key=lambda voter: voter.name.casefold())
    seen["models"] = [Voter(each.player.name, answers[each.pk]) for each in models]
    game = round.case.case_set.game
    seen["before"] = Tally.of([each.blind.verdict for each in voters.values() if each.blind], game)
    if finished:
        last = [each.second or each.blind for each in voters.values()]
        seen["after"] = Tally.of([answer.verdict for answer in last if answer], game)
        seen["answer"] = answer_of(round.revision)
        if (now := round.case.revision) and now.answer_key != round.revision.answer_key:
            seen["answer_now"] = answer_of(now)
    return seen


def _by_models(round: Round) -> list[Decision]:
    """First attempts at the post as the room sees it, whatever its key was then."""
    revisions = round.case.revisions.values_list("pk", "posts")
    alike = [pk for pk, posts in revisions if posts == round.revision.posts]
    firsts = round.case.decisions.filter(
        player__kind=Player.Kind.AGENT, attempt=1, episode__revision__in=alike
    )
    # The anonymous agent is whoever connects without a token, and so is no one model.
    models = firsts.exclude(player__source__in=[Player.Source.BASELINE, Player.Source.ANONYMOUS])
    models = models.exclude(episode__run__in=Run.objects.set_aside())
    answered = released(models).exclude(action="").select_related("player")
    return list(answered.order_by("-pk")[:_MOST_MODELS])


def _answers(round: Round, decisions: list[Decision]) -> dict[int, Answer]:
    # The clause comes from the step: of those that a reason cites, a decision keeps the key's.
    steps = Step.objects.filter(episode__in=[each.episode_id for each in decisions])
    sent = dict(steps.order_by("number").values_list("episode", "action"))
    case_set, answers = round.case.case_set, {}
    policy = case_set.policy.current
    assert policy
    for each in decisions:
        clause = sent.get(each.episode_id, {}).get("clause")
        given = [name for name in case_set.game.detail_fields if each.details.get(name)]
        details = ", ".join(f"{name} {each.details[name].replace('_', ' ')}" for name in given)
        grounds = policy.title_of(clause) if clause else details
        answers[each.pk] = Answer(each.action, grounds, each.reason, each.confidence)
    return answers
