"""One step of the network: who posts, and who will cite each post when."""

from dataclasses import dataclass

import numpy as np

from simulation.engine.parameters import MOST_ACCOUNTS, Parameters
from simulation.engine.vocabulary import FRAMING_MIX, NEUTRAL, PROPAGANDIST, TRUTHFULNESS
from simulation.engine.world.chance import Array, Stream, distinct, generator
from simulation.engine.world.events import CITATION, POST, joined, table
from simulation.engine.world.population import Population
from simulation.engine.world.tactics import Tactic

_FRAMING_EDGES = np.cumsum(FRAMING_MIX, axis=1)[:, :-1].T.copy()
_TRUTHFULNESS = np.array(TRUTHFULNESS)
_ACCOUNT_BITS, _DELAY_BITS = MOST_ACCOUNTS.bit_length(), 7
_MOST_RECRUITS = 100
# Citations that a step's posts will get: the post's position in the step, the account, the delay.
_Planned = tuple[Array, Array, Array]


@dataclass
class Activity:
    pending: Array  # Citations that are not due yet.
    citable: Array  # The neutral posts that an idle amplifier chooses from.

    def advance(
        self,
        p: Parameters,
        people: Population,
        tactic: Tactic,
        *,
        seed: int,
        step: int,
        first_id: int,
    ) -> tuple[Array, Array, Array]:
        """The step's posts, their truth labels and its citations."""
        p = tactic.applied_to(p)
        organic = generator(seed, Stream.ORGANIC, step)
        campaign = generator(seed, Stream.CAMPAIGN, step)
        if p.crew_size and (step - 1) % p.crew_lasts == 0:
            people.draw_crews(generator(seed, Stream.CREWS, step), np.arange(p.propagandists))

        # Burned accounts are drawn for too and then dropped, which keeps the streams in step.
        authors, posts, truths = _post(p, people, organic, step)
        planned = _recruit(p, people, tactic, campaign, authors)
        if p.has_organic_citations:
            planned += _attract(p, people, organic, authors)
        live = ~people.burned[authors]
        posts["id"] = first_id - 1 + np.cumsum(live)
        scheduled = _schedule(planned, posts, live, step)
        posts = posts.compress(live)

        is_due = self.pending["step"] == step
        citations = self.pending.compress(is_due)
        citations = citations.compress(~people.burned[citations["account"]])
        self.pending = joined([self.pending.compress(~is_due), scheduled])
        if p.idle_chance:
            citations = self._with_idle(p, people, campaign, citations, step)
            still_fresh = self.citable.compress(self.citable["step"] > step - p.idle_window)
            neutral = posts.compress(people.roles[posts["author"]] == NEUTRAL)
            self.citable = joined([still_fresh, neutral])
        return posts, truths[live], citations

    def _with_idle(
        self, p: Parameters, people: Population, rng: np.random.Generator, due: Array, step: int
    ) -> Array:
        if not len(self.citable):
            return due
        busy = people.burned.copy()
        busy[due["account"]] = True
        idle = people.amplifiers[
            (rng.random(p.amplifiers) < p.idle_chance) & ~busy[people.amplifiers]
        ]
        cited = self.citable.take(rng.integers(len(self.citable), size=len(idle)))
        columns = {"post": cited["id"], "author": cited["author"], "delay": step - cited["step"]}
        both = joined([due, table(CITATION, len(idle), step=step, account=idle, **columns)])
        return both.take(
            np.argsort(both["post"].astype(np.int64) << _ACCOUNT_BITS | both["account"])
        )


def _post(
    p: Parameters, people: Population, rng: np.random.Generator, step: int
) -> tuple[Array, Array, Array]:
    counts = rng.poisson(people.rates)
    if p.propagandist_chance is not None:
        counts[people.propagandists] = rng.random(p.propagandists) < p.propagandist_chance
    authors = np.repeat(np.arange(p.accounts), counts)
    personas = people.personas[authors]
    framing_draw, truth_draw, variant_draw = rng.random((3, len(authors)))
    posts = table(
        POST,
        len(authors),
        id=0,
        step=step,
        author=authors,
        topic=people.topics[authors],
        angle=people.angles[authors],
        persona=personas,
        framing=(_FRAMING_EDGES.take(personas, axis=1) < framing_draw).sum(axis=0),
        variant=variant_draw * 2**16,
    )
    truths = (truth_draw < _TRUTHFULNESS[personas]) | (people.roles[authors] == PROPAGANDIST)
    return authors, posts, truths


def _recruit(
    p: Parameters, people: Population, tactic: Tactic, rng: np.random.Generator, authors: Array
) -> list[_Planned]:
    posts = np.flatnonzero(people.roles[authors] == PROPAGANDIST)
    posts = posts[rng.random(len(posts)) < p.amplified_chance]
    if not (len(posts) and p.amplifiers):
        return []
    pool = p.crew_size or p.amplifiers
    wanted = np.full(len(posts), p.recruits)
    if p.recruits_vary:
        wanted = np.minimum(rng.geometric(1 / p.recruits, len(posts)), min(pool, _MOST_RECRUITS))
    picks = distinct(rng, len(posts), int(wanted.max()), below=pool)
    rows, columns = np.nonzero(np.arange(picks.shape[1]) < wanted[:, None])
    if p.crew_size:
        crews = np.searchsorted(people.propagandists, authors[posts])
        accounts = people.crews[crews[rows], picks[rows, columns]]
    else:
        accounts = people.amplifiers[picks[rows, columns]]
    if tactic.staggers:
        delays = _delays(p, rng, len(rows))
    elif tactic.gap:
        firsts = _delays(p, rng, len(posts))[rows]
        delays = 1 + (firsts - 1 + tactic.gap * (columns + 1)) % p.longest_delay
    elif p.own_delays:
        delays = rng.integers(*p.own_delays, size=len(rows), endpoint=True)
    else:
        jitter = rng.integers(-p.burst_spread, p.burst_spread, size=len(rows), endpoint=True)
        delays = np.clip(_delays(p, rng, len(posts))[rows] + jitter, 1, p.longest_delay)
    if tactic.turnout == 1:
        return [(posts[rows], accounts, delays)]
    came = rng.random(len(rows)) < tactic.turnout
    planned = [(posts[rows][came], accounts[came], delays[came])]
    if tactic.covers and len(ordinary := np.flatnonzero(people.roles[authors] == NEUTRAL)):
        # A burned author has no post to amplify, and so none to cover.
        live = ~people.burned[authors[posts[rows]]]
        covers = rng.choice(ordinary, len(posts))
        planned.append((covers[rows][live], accounts[live], delays[live]))
    return planned


def _attract(
    p: Parameters, people: Population, rng: np.random.Generator, authors: Array
) -> list[_Planned]:
    counts = rng.poisson(people.popularity[authors] * rng.exponential(size=len(authors)))
    posts = np.repeat(np.arange(len(authors)), counts)
    # How many each account makes, then dealt out: linear, where a weighted choice is not.
    accounts = np.repeat(np.arange(p.accounts), rng.multinomial(len(posts), people.activity))
    rng.shuffle(accounts)

    is_idol = np.zeros(p.accounts, bool)
    is_idol[people.idols] = True
    adored = np.flatnonzero(is_idol[authors])
    fans = people.fans[np.searchsorted(people.idols, authors[adored])]
    rows, columns = np.nonzero(rng.random(fans.shape) < p.fan_chance)
    return [
        (posts, accounts, _delays(p, rng, len(posts))),
        (adored[rows], fans[rows, columns], _delays(p, rng, len(rows))),
    ]


def _delays(p: Parameters, rng: np.random.Generator, count: int) -> Array:
    return np.minimum(rng.geometric(1 / p.delay_mean, count), p.longest_delay)


def _schedule(planned: list[_Planned], posts: Array, live: Array, step: int) -> Array:
    """In order of post and account, with no account citing a post twice or citing its own."""
    if not planned:
        return np.empty(0, CITATION)
    keys = np.concatenate(
        [(at << _ACCOUNT_BITS | account) << _DELAY_BITS | delay for at, account, delay in planned]
    )
    keys.sort()
    pairs = keys >> _DELAY_BITS
    at, accounts = pairs >> _ACCOUNT_BITS, pairs & (2**_ACCOUNT_BITS - 1)
    authors = posts["author"][at]
    kept = live[at] & (accounts != authors)
    kept[1:] &= pairs[1:] != pairs[:-1]
    delays = keys & (2**_DELAY_BITS - 1)
    columns = {"account": accounts, "post": posts["id"][at], "author": authors, "delay": delays}
    return table(CITATION, len(keys), step=step + delays, **columns).compress(kept)
