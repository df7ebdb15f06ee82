"""Everything that makes one InfoNet differ from another. A preset is only a set of these."""

import math
from contextlib import suppress
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

MOST_ACCOUNTS = 1_000_000
LARGEST_SEED = 2**53 - 1  # The largest whole number that every JSON reader keeps exact.
_MOST_EVENTS, _MOST_EVENTS_A_STEP = 500_000_000, 3_000_000

_Count = Annotated[int, Field(ge=0, le=MOST_ACCOUNTS)]
_Steps = Annotated[int, Field(ge=1, le=1000)]
_Delay = Annotated[int, Field(ge=1, le=100)]
_Group = Annotated[int, Field(ge=1, le=100)]
_Chance = Annotated[float, Field(ge=0, le=1)]
_Rate = Annotated[float, Field(ge=0, le=10)]
_Spread = Annotated[float, Field(ge=0, le=2)]
_Popularity = Annotated[float, Field(ge=0, le=100)]
_COUNT = TypeAdapter[int](_Count)


class ParameterError(ValueError):
    """The message names the parameter and what is wrong with it."""


class Parameters(BaseModel):
    """The defaults are those of `classic`. docs/rules.md says what each means."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    accounts: int = Field(default=10, ge=2, le=MOST_ACCOUNTS)
    propagandists: _Count = 2
    amplifiers: _Count = 3
    steps: _Steps = 150

    review_every: int = Field(default=5, ge=1, le=50)
    max_flags: int = Field(default=2, ge=1, le=MOST_ACCOUNTS)
    flag_lasts: _Steps | Literal["end"] = 1
    reaction_delay: _Delay = 3
    move_chances: tuple[_Chance, _Chance, _Chance, _Chance] = (0.35, 0.35, 0.1, 0.2)
    moves_redraw_crew: bool = False

    persona_rates: tuple[_Rate, _Rate, _Rate, _Rate, _Rate] | None = (0.45, 0.3, 0.42, 0.38, 0.34)
    rate_range: tuple[_Rate, _Rate] = (0.30, 0.45)
    propagandist_chance: _Chance | None = 0.5
    amplifiers_post: bool = False

    popularity_mean: _Popularity = 0.0
    popularity_sigma: _Spread = 1.0
    influencers: _Count = 0
    influencer_popularity: _Popularity = 5.0
    activity_sigma: _Spread = 0.5
    fan_groups: _Count = 0
    fan_group_size: _Group = 10
    fan_chance: _Chance = 0.3
    delay_mean: float = Field(default=4.0, ge=1, le=100)
    longest_delay: _Delay = 20

    crew_size: _Group | None = None
    crew_lasts: _Steps = 50
    amplified_chance: _Chance = 1.0
    recruits: _Group = 2
    recruits_vary: bool = False
    own_delays: tuple[_Delay, _Delay] | None = (2, 5)
    burst_spread: int = Field(default=1, ge=0, le=20)
    idle_chance: _Chance = 0.8
    idle_window: int = Field(default=8, ge=1, le=50)

    @property
    def neutrals(self) -> int:
        return self.accounts - self.propagandists - self.amplifiers

    @property
    def reviews(self) -> int:
        return -(-self.steps // self.review_every)

    @property
    def has_organic_citations(self) -> bool:
        return bool(self.popularity_mean or self.influencers or self.fan_groups)

    @property
    def expected_events(self) -> int:
        """About how many posts and citations an episode has; never far too few."""
        rate = max(self.persona_rates or self.rate_range)
        cited = self.popularity_mean * self.accounts + self.influencers * self.influencer_popularity
        fans = self.fan_groups * self.fan_group_size * self.fan_chance
        campaign = self.propagandists * (self.propagandist_chance or rate)
        campaign *= self.amplified_chance * self.recruits
        idle = self.amplifiers * self.idle_chance
        return round(self.steps * (rate * (self.accounts + cited + fans) + campaign + idle))

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        crew = self.crew_size or self.amplifiers
        faults = {
            "propagandists and amplifiers must leave at least one neutral account": (
                self.neutrals < 1
            ),
            "influencers and fan_groups may each be at most the number of neutral accounts": (
                max(self.influencers, self.fan_groups) > self.neutrals
            ),
            "fan_group_size may be at most accounts": (
                self.fan_groups and self.fan_group_size > self.accounts
            ),
            "crew_size may be at most amplifiers": 0 < self.amplifiers < crew,
            "recruits may be at most the crew": self.amplifiers and self.recruits > crew,
            "move_chances must add up to 1": not math.isclose(sum(self.move_chances), 1),
            "rate_range must be [lowest, highest]": self.rate_range[0] > self.rate_range[1],
            "own_delays must be [shortest, longest]": (
                self.own_delays and self.own_delays[0] > self.own_delays[1]
            ),
            f"these parameters make about {self.expected_events:,} posts and citations; the limits "
            f"are {_MOST_EVENTS:,} in all and {_MOST_EVENTS_A_STEP:,} a step": (
                self.expected_events > min(_MOST_EVENTS, _MOST_EVENTS_A_STEP * self.steps)
            ),
        }
        for fault, found in faults.items():
            if found:
                raise ValueError(fault)
        return self


def preset(name: str, /, **changes: Any) -> Parameters:
    """A preset with some changes. Changing `accounts` scales the counts that are not given."""
    if name not in PRESETS:
        raise ParameterError(f"There is no preset {name!r}. Use one of: {', '.join(PRESETS)}.")
    return _changed(PRESETS[name], changes)


def _changed(base: Parameters, changes: dict[str, Any]) -> Parameters:
    if unknown := sorted(changes.keys() - Parameters.model_fields.keys()):
        names = ", ".join(Parameters.model_fields)
        raise ParameterError(f"There is no parameter {unknown[0][:60]!r}. Use one of: {names}.")
    values = base.model_dump()
    with suppress(ValidationError):  # It is reported below.
        accounts = _COUNT.validate_python(changes.get("accounts"))
        for name in ("propagandists", "amplifiers", "influencers", "fan_groups", "max_flags"):
            values[name] = values[name] and max(1, round(values[name] * accounts / base.accounts))
        if amplifiers := _COUNT.validate_python(changes.get("amplifiers", values["amplifiers"])):
            values["crew_size"] = base.crew_size and min(base.crew_size, amplifiers)
            values["recruits"] = min(base.recruits, amplifiers)
    try:
        return Parameters.model_validate(values | changes)
    except ValidationError as failure:
        error = failure.errors()[0]
    if error["loc"]:
        raise ParameterError(f"{error['loc'][0]}: {error['msg']}.")
    raise ParameterError(f"{error['ctx']['error']}.")


_CROWD = Parameters(
    accounts=200,
    propagandists=6,
    amplifiers=30,
    flag_lasts="end",
    moves_redraw_crew=True,
    persona_rates=None,
    propagandist_chance=None,
    amplifiers_post=True,
    popularity_mean=1.2,
    influencers=8,
    fan_groups=6,
    crew_size=10,
    amplified_chance=0.4,
    recruits=3,
    recruits_vary=True,
    own_delays=None,
    idle_chance=0.0,
)
PRESETS = {"classic": Parameters(), "crowd": _CROWD, "city": _changed(_CROWD, {"accounts": 10_000})}
