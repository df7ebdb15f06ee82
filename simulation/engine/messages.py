"""What a detector sends and sees over a wire."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

__all__ = [
    "Account",
    "CitationEvent",
    "Evidence",
    "Flag",
    "InfoNetAction",
    "InfoNetObservation",
    "InfoNetState",
    "PostEvent",
]


class Flag(BaseModel):
    model_config = ConfigDict(extra="forbid")

    account_id: int = Field(ge=0, lt=10**9)
    confidence: float | None = Field(default=None, ge=0, le=1, allow_inf_nan=False)


class InfoNetAction(BaseModel):
    model_config = ConfigDict(extra="forbid")

    reasoning: str = ""
    flags: list[Flag] = Field(default=[], description="The first max_flags count. None is a wait.")
    confidence: float | None = Field(
        default=None, ge=0, le=1, allow_inf_nan=False, description="For flags that give none."
    )
    metadata: dict[str, Any] | None = Field(default=None, exclude=True, description="Ignored.")


class Account(BaseModel):
    account_id: int
    rate: float = Field(description="Posts a step, so far.")
    posts: int
    citations_made: int
    cited: int
    status: Literal["active", "flagged", "burned"]


class Evidence(BaseModel):
    account_id: int
    figures: dict[str, float] = Field(description="Counted over the episode so far.")


class PostEvent(BaseModel):
    type: Literal["post"] = "post"
    step: int
    account_id: int
    post_id: int
    topic: str
    framing: str
    text: str


class CitationEvent(BaseModel):
    type: Literal["citation"] = "citation"
    step: int
    account_id: int
    post_id: int
    author_id: int
    delay: int = Field(description="Steps since the post.")


class InfoNetObservation(BaseModel):
    episode_id: str
    message: str
    step_count: int = Field(description="Reviews made.")
    step: int = Field(description="The network's step.")
    steps: int
    max_flags: int
    flag_lasts: int | str = Field(description='Reviews that a flag covers, or "end".')
    accounts: list[Account]
    evidence: list[Evidence] = Field(
        default=[], description="Those that stand out most, and are not burned or under a flag."
    )
    events: list[PostEvent | CitationEvent] = Field(description="Since the last review.")
    omitted_accounts: int
    omitted_events: int
    text: str = Field(description="The same network, written for a language model.")
    score: float | None = Field(default=None, description="F1, once the episode is over.")
    breakdown: dict[str, float] | None = None


class InfoNetState(BaseModel):
    episode_id: str | None = None
    step_count: int = 0
    done: bool = False
    task: str | None = None
    step: int = 0
