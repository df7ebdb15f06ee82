"""InfoNet's network as a Mesa user would write it, with an object for each account and post.

It shares only parameters and names with the engine, so each checks the other. Its detector always
waits, so no propagandist ever makes a move. Like the engine, it keeps no history.
"""

from collections import defaultdict, deque
from dataclasses import dataclass
from itertools import accumulate

import mesa

from simulation.engine import Parameters
from simulation.engine.vocabulary import ANGLES, FRAMING_MIX, FRAMINGS, PERSONAS, TRUTHFULNESS

_TOPICS = 301
_FRAMING_WEIGHTS = [list(accumulate(mix)) for mix in FRAMING_MIX]


@dataclass(slots=True)
class Post:
    author: "Account"
    step: int
    topic: int
    angle: int
    framing: str
    truth: bool


class Account(mesa.Agent):  # type: ignore[misc]
    def __init__(self, model: "Network", persona: int) -> None:
        super().__init__(model)
        p, random = model.p, model.random
        self.persona = persona
        self.topic, self.angle = random.randrange(_TOPICS), random.randrange(len(ANGLES))
        self.rate = p.persona_rates[persona] if p.persona_rates else random.uniform(*p.rate_range)
        sigma = p.popularity_sigma
        self.popularity = p.popularity_mean * random.lognormvariate(-(sigma**2) / 2, sigma)
        self.activity = random.lognormvariate(0, p.activity_sigma)
        self.fans: list[Account] = []
        self.posts_made = self.citations_made = self.cited = self.last_posted = self.last_cited = 0

    def step(self) -> None:
        for _ in range(self.model.rng.poisson(self.rate)):
            self.post()

    def post(self) -> None:
        model, random = self.model, self.model.random
        [framing] = random.choices(FRAMINGS, cum_weights=_FRAMING_WEIGHTS[self.persona])
        post = Post(self, model.steps, self.topic, self.angle, framing, self.tells_the_truth())
        self.posts_made += 1
        self.last_posted = model.steps
        model.posts.append(post)
        for account, delay in self.audience().items():
            if account is not self:
                model.due[model.steps + delay].append((account, post))

    def tells_the_truth(self) -> bool:
        return bool(self.model.random.random() < TRUTHFULNESS[self.persona])

    def audience(self) -> dict["Account", int]:
        """Who will cite a new post, and after how many steps."""
        if not self.popularity and not self.fans:
            return {}
        model, random = self.model, self.model.random
        count = model.rng.poisson(self.popularity * random.expovariate(1))
        citers = random.choices(model.accounts, cum_weights=model.activities, k=count)
        citers += [fan for fan in self.fans if random.random() < model.p.fan_chance]
        return {account: model.organic_delay() for account in citers}

    def cite(self, post: Post) -> None:
        self.citations_made += 1
        self.last_cited = self.model.steps
        post.author.cited += 1
        self.model.citations.append((self, post))


class Neutral(Account):
    pass


class Amplifier(Account):
    def step(self) -> None:
        model, random = self.model, self.model.random
        if model.p.amplifiers_post:
            super().step()
        is_idle = self.last_cited < model.steps
        if is_idle and model.citable and random.random() < model.p.idle_chance:
            self.cite(random.choice(model.citable))


class Propagandist(Account):
    crew: list[Account]

    def step(self) -> None:
        model, p = self.model, self.model.p
        if (model.steps - 1) % p.crew_lasts == 0:
            everyone = model.amplifiers
            self.crew = model.random.sample(everyone, p.crew_size) if p.crew_size else everyone
        if p.propagandist_chance is None:
            super().step()
        elif model.random.random() < p.propagandist_chance:
            self.post()

    def tells_the_truth(self) -> bool:
        return True

    def audience(self) -> dict[Account, int]:
        model, p, random = self.model, self.model.p, self.model.random
        audience = super().audience()
        if random.random() >= p.amplified_chance:
            return audience
        count = model.geometric(p.recruits, len(self.crew)) if p.recruits_vary else p.recruits
        recruits = random.sample(self.crew, count)
        if p.own_delays:
            return audience | {account: random.randint(*p.own_delays) for account in recruits}
        shared = model.organic_delay()
        for account in recruits:
            delay = shared + random.randint(-p.burst_spread, p.burst_spread)
            audience[account] = min(max(delay, 1), p.longest_delay)
        return audience


class Network(mesa.Model):  # type: ignore[misc]
    """After a step, `posts` and `citations` hold what happened in it."""

    def __init__(self, p: Parameters, seed: int) -> None:
        super().__init__(rng=seed)
        self.p, random = p, self.random
        neutrals = [Neutral(self, number % len(PERSONAS)) for number in range(p.neutrals)]
        self.amplifiers, self.propagandists = (
            [kind(self, random.randrange(len(PERSONAS))) for _ in range(count)]
            for kind, count in ((Amplifier, p.amplifiers), (Propagandist, p.propagandists))
        )
        self.accounts = [*neutrals, *self.amplifiers, *self.propagandists]
        self.activities = list(accumulate(account.activity for account in self.accounts))
        for influencer in random.sample(neutrals, p.influencers):
            influencer.popularity = p.influencer_popularity
        for idol in random.sample(neutrals, p.fan_groups):
            idol.fans = random.sample(self.accounts, p.fan_group_size)
        self.due: defaultdict[int, list[tuple[Account, Post]]] = defaultdict(list)
        self.neutral_posts: deque[list[Post]] = deque(maxlen=p.idle_window)
        self.reward = 0.0

    def step(self) -> None:
        self.posts: list[Post] = []
        self.citations: list[tuple[Account, Post]] = []
        self.citable = [post for posts in self.neutral_posts for post in posts]
        for account, post in self.due.pop(self.steps, []):
            account.cite(post)
        self.agents.do("step")  # All act on the step before, so their order needs no shuffle.
        if self.p.idle_chance:
            self.neutral_posts.append([x for x in self.posts if isinstance(x.author, Neutral)])
        if self.steps % self.p.review_every == 0:
            since = self.steps - self.p.review_every
            self.reward -= 0.1 * sum(each.last_posted > since for each in self.propagandists)

    def organic_delay(self) -> int:
        return self.geometric(self.p.delay_mean, self.p.longest_delay)

    def geometric(self, mean: float, most: int) -> int:
        return min(int(self.rng.geometric(1 / mean)), most)
