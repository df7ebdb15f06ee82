"""One episode: its state, the order of its steps and reviews, and saving it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

import numpy as np

from simulation.engine import scoring
from simulation.engine.adversaries.campaign import Campaign, Experience
from simulation.engine.adversaries.evasive import evade
from simulation.engine.adversaries.moves import TOPICS_OFFERED, Adversary, Alert, Move
from simulation.engine.adversaries.rule import by_rule
from simulation.engine.evidence.ledger import Ledger
from simulation.engine.observation import RECENT_STEPS, Observation
from simulation.engine.packing import pack, unpack
from simulation.engine.parameters import LARGEST_SEED, ParameterError, Parameters
from simulation.engine.texts import Texts, generated
from simulation.engine.vocabulary import ANGLES, NEUTRAL, PERSONAS, PROPAGANDIST
from simulation.engine.world.activity import Activity
from simulation.engine.world.chance import Array, Stream, generator
from simulation.engine.world.events import BURN, CITATION, POST, Events, table
from simulation.engine.world.population import Population, draw_population
from simulation.engine.world.tactics import BURST, TACTICS


class FlagError(ValueError):
    """A flag names no account."""


@dataclass
class _Tallies:
    """By account. A step of 0 means never."""

    posts_made: Array
    citations_made: Array
    cited: Array
    last_posted: Array
    first_flagged: Array
    last_flagged: Array
    moves_made: Array


class Episode:
    """Call `advance` until `awaits_review`, then `review`, and so on until `finished`.

    The campaign opens with the first of `tactics`, and evades if it has others to change to.
    """

    def __init__(
        self,
        parameters: Parameters,
        seed: int,
        texts: Texts | None = None,
        *,
        tactics: Iterable[str] = (BURST,),
    ) -> None:
        if not 0 <= seed <= LARGEST_SEED:
            raise ParameterError(f"A seed is a whole number from 0 to {LARGEST_SEED}.")
        self.parameters, self.seed, self.texts = parameters, seed, texts or generated()
        self.step = 0
        self.moves: list[dict[str, Any]] = []
        self._reviews: list[tuple[int, list[int], float]] = []  # Step, flags and reward.
        self._people = draw_population(parameters, seed, len(self.texts.topics))
        self._activity = Activity(pending=np.empty(0, CITATION), citable=np.empty(0, POST))
        self._tallies = _Tallies(*np.zeros((7, parameters.accounts), np.int32))
        self._recent: list[Events] = []
        self.ledger = Ledger(parameters)
        self._next_post = 0
        self._reach: int | None = 0
        self.campaign = Campaign.opening(parameters, list(tactics))

    @property
    def roles(self) -> Array:
        """Each account's position in ROLES."""
        return self._people.roles

    @property
    def awaits_review(self) -> bool:
        p = self.parameters
        is_due = self.step % p.review_every == 0 or self.step == p.steps
        return is_due and self._previous_review < self.step

    @property
    def finished(self) -> bool:
        return self._previous_review == self.parameters.steps

    @property
    def reviews_made(self) -> int:
        return len(self._reviews)

    @property
    def result(self) -> scoring.Result:
        """So far."""
        rewards = [reward for _, _, reward in self._reviews]
        return scoring.result(self.roles, self._tallies.first_flagged, rewards, self._reach)

    def advance(self, adversary: Adversary | None = None, *, decoys: bool = False) -> Events:
        """Take a step. Without an `adversary`, moves are the seeded rule's or evasive.

        With `decoys`, a move is chosen for every flagged account and only a member's is made,
        so that neither the step's duration nor its failure tells whether a flag was right.
        """
        if self.awaits_review or self.finished:
            raise RuntimeError("The episode is over." if self.finished else "A review is due.")
        p, step, tallies = self.parameters, self.step + 1, self._tallies
        burned = self._make_moves(step, adversary, decoys)
        posts, truths, citations = self._activity.advance(
            p,
            self._people,
            TACTICS[self.campaign.tactic],
            seed=self.seed,
            step=step,
            first_id=self._next_post,
        )
        self.step, self._next_post = step, self._next_post + len(posts)
        tallies.posts_made += np.bincount(posts["author"], minlength=p.accounts)
        tallies.citations_made += np.bincount(citations["account"], minlength=p.accounts)
        tallies.cited += np.bincount(citations["author"], minlength=p.accounts)
        tallies.last_posted[posts["author"]] = step
        if self._reach is not None:
            self._reach += scoring.reach(self.roles, citations)
        burns = table(BURN, len(burned), step=step, account=burned)
        events = Events(step, step, self._next_post - len(posts), posts, truths, citations, burns)
        self._recent = [*self._recent, events][-max(RECENT_STEPS, p.review_every) :]
        if self.awaits_review:
            self.ledger.add(self._recent)
        return events

    def observe(self) -> Observation:
        p, tallies = self.parameters, self._tallies
        return Observation(
            step=self.step,
            steps=p.steps,
            previous_review=self._previous_review,
            max_flags=p.max_flags,
            flag_lasts=p.flag_lasts,
            posts_made=tallies.posts_made.copy(),
            citations_made=tallies.citations_made.copy(),
            cited=tallies.cited.copy(),
            ever_flagged=tallies.first_flagged > 0,
            still_covered=self._covered(),
            burned=self._people.burned.copy(),
            recent_posts=[each.posts for each in self._recent],
            recent_citations=[each.citations for each in self._recent],
            earlier_flags=[(step, tuple(flags)) for step, flags, _ in self._reviews if flags],
            texts=self.texts,
            evidence=dict(self.ledger.figures),
            evidence_from=self.ledger.first_step,
        )

    def counted(self, flags: Sequence[int]) -> list[int]:
        """The flags that count: the first `max_flags`, each account once."""
        counted = list(dict.fromkeys(flags[: self.parameters.max_flags]))
        last = self.parameters.accounts - 1
        if unknown := [account for account in counted if not 0 <= account <= last]:
            raise FlagError(f"There is no account {unknown[0]}. Accounts are 0 to {last}.")
        return [int(account) for account in counted]

    def review(self, flags: Sequence[int]) -> float:
        """Flag these accounts, or none to wait. Returns the reward."""
        if not self.awaits_review:
            raise RuntimeError("No review is due.")
        counted, tallies = self.counted(flags), self._tallies
        is_first = tallies.first_flagged[counted] == 0
        tallies.first_flagged[np.array(counted, int)[is_first]] = self.step
        tallies.last_flagged[counted] = self.step
        active = (tallies.last_posted > self._previous_review) & (self.roles == PROPAGANDIST)
        missed = int(np.count_nonzero(active & ~self._covered()))
        reward = scoring.reward(self.roles[counted], is_first, missed=missed)
        self._reviews.append((self.step, counted, reward))
        return reward

    def to_bytes(self) -> bytes:
        """Everything, secrets included, except the texts."""
        ledger, evidence = self.ledger.saved()
        values = {
            "parameters": self.parameters.model_dump(mode="json"),
            "seed": self.seed,
            "step": self.step,
            "next_post": self._next_post,
            "reviews": self._reviews,
            "ledger": ledger,
            "moves": self.moves,
            "reach": self._reach,
            "campaign": vars(self.campaign),
        }
        arrays = {**vars(self._people), **vars(self._activity), **vars(self._tallies), **evidence}
        if self._recent:
            arrays["recent"] = np.frombuffer(Events.join(self._recent).to_bytes(), np.uint8)
        return pack(values, arrays)

    @classmethod
    def from_bytes(
        cls, data: bytes, texts: Texts | None = None, history: Iterable[Events] | None = None
    ) -> "Episode":
        """0.1.0 saved no evidence: it is counted from `history`, or else from the latest steps."""
        values, arrays = unpack(data)
        self = cls.__new__(cls)
        self.parameters = Parameters.model_validate(values["parameters"])
        self.seed, self.step, self.moves = values["seed"], values["step"], values["moves"]
        self.texts, self._next_post = texts or generated(), values["next_post"]
        self._reviews = [tuple(review) for review in values["reviews"]]
        self._reach = values.get("reach")  # 0.1.0 stored neither this nor the campaign.
        campaign = values.get("campaign") or vars(Campaign.opening(self.parameters, [BURST]))
        self.campaign = Campaign(campaign["tactics"], list(map(tuple, campaign["changes"])))

        def part(kind: Any) -> Any:
            return kind(**{each.name: arrays[each.name] for each in fields(kind)})

        self._people, self._activity, self._tallies = map(part, (Population, Activity, _Tallies))
        recent = arrays.get("recent")
        self._recent = [] if recent is None else Events.from_bytes(recent.tobytes()).by_step()
        if "ledger" in values:
            self.ledger = Ledger.restored(self.parameters, values["ledger"], arrays)
        else:
            self.ledger = Ledger.recounted(self.parameters, history or self._recent, self.step)
        return self

    @property
    def _previous_review(self) -> int:
        return self._reviews[-1][0] if self._reviews else 0

    def _covered(self) -> Array:
        p, last_flagged = self.parameters, self._tallies.last_flagged
        if p.flag_lasts == "end":
            return last_flagged > 0
        # Counted in reviews, since the last one may follow a shorter stretch than the others.
        review_now = -(-self.step // p.review_every)
        review_then = -(-last_flagged // p.review_every)
        covered: Array = (last_flagged > 0) & (review_now - review_then < p.flag_lasts)
        return covered

    def _make_moves(self, step: int, adversary: Adversary | None, decoys: bool) -> list[int]:
        """Returns the accounts that were burned."""
        p, people = self.parameters, self._people
        flagged_at = step - p.reaction_delay
        flags = next((flags for at, flags, _ in self._reviews if at == flagged_at), [])
        movers = [
            account
            for account in sorted(flags)
            if (decoys or self._may_move(account)) and not people.burned[account]
        ]
        if not movers:
            return []
        rngs = [generator(self.seed, Stream.MOVES, step, account) for account in movers]
        known = zip(movers, rngs, self._experiences(movers, step), strict=True)
        alerts = [self._alert(account, step, rng, tried) for account, rng, tried in known]
        # Drawn even for another adversary, so that a new crew is the same whoever chose the move.
        moves = [
            by_rule(alert, p.move_chances, rng) for alert, rng in zip(alerts, rngs, strict=True)
        ]
        if adversary:
            moves = list(adversary(alerts))
        elif self.campaign.evades:
            # The first member decides for the campaign, and the others look after themselves.
            first = next((at for at, account in enumerate(movers) if self._may_move(account)), 0)
            moves[first] = evade(alerts[first], self.seed, p.propagandists) or moves[first]
        for alert, move in zip(alerts, moves, strict=True):
            alert.check(move)
        self._tallies.moves_made[movers] += 1  # A decoy's too, so that its next alert reads alike.
        for alert, move, rng in zip(alerts, moves, rngs, strict=True):
            if self._may_move(alert.account_id):
                self._apply(alert, move, rng)
                place = {"step": step, "account_id": alert.account_id, "prompt": alert.prompt}
                self.moves.append(place | asdict(move))
        return [account for account in movers if people.burned[account]]

    def _may_move(self, account: int) -> bool:
        role = self.roles[account]
        return bool(role != NEUTRAL if self.campaign.evades else role == PROPAGANDIST)

    def _experiences(self, movers: list[int], step: int) -> list[dict[str, Experience]]:
        """From the flags that have reached the campaign. A decoy counts itself, to read alike."""
        if not self.campaign.evades:
            return [{}] * len(movers)
        members, flagged = self.roles != NEUTRAL, self._tallies.first_flagged
        known = members & (flagged > 0) & (flagged <= step - self.parameters.reaction_delay)
        caught = Counter(flagged[known].tolist())
        extras = [() if members[account] else (int(flagged[account]),) for account in movers]
        found = {x: self.campaign.experience(step, caught + Counter(x)) for x in set(extras)}
        return [found[each] for each in extras]

    def _alert(
        self, account: int, step: int, rng: np.random.Generator, tried: dict[str, Experience]
    ) -> Alert:
        people, names = self._people, self.texts.topics
        own, others = int(people.topics[account]), len(names) - 1
        offsets = 1 + rng.choice(others, min(TOPICS_OFFERED, others), replace=False)
        return Alert(
            account_id=account,
            step=step,
            flagged_at=step - self.parameters.reaction_delay,
            posts=int(self._tallies.posts_made[account]),
            cited=int(self._tallies.cited[account]),
            persona=PERSONAS[people.personas[account]],
            topic=names[own],
            angle=ANGLES[people.angles[account]],
            earlier_moves=int(self._tallies.moves_made[account]),
            topics=[names[(own + offset) % len(names)] for offset in offsets],
            tactic=self.campaign.tactic,
            experience=tried,
        )

    def _apply(self, alert: Alert, move: Move, rng: np.random.Generator) -> None:
        people, account = self._people, alert.account_id
        if move.action in TACTICS and move.action != self.campaign.tactic:
            self.campaign.changes.append((alert.step, move.action))
        elif move.action == "BURN":
            people.burned[account] = True
        elif move.action == "MIMIC":
            people.personas[account] = PERSONAS.index(move.params["persona"])
        elif move.action == "PIVOT":
            people.topics[account] = self.texts.topics.index(move.params["topic"])
        if move.action in {"MIMIC", "PIVOT"}:
            people.angles[account] = 1 - people.angles[account]
            if self.parameters.moves_redraw_crew and self.roles[account] == PROPAGANDIST:
                people.draw_crews(rng, np.searchsorted(people.propagandists, [account]))
