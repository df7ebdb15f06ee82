"""What a player sends and sees, whether at the desk or over a wire."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from moderation.rules.review import ActionType

__all__ = ["ReviewAction", "ReviewObservation", "ShownPrecedent"]


class ReviewAction(BaseModel):
    model_config = ConfigDict(extra="forbid")

    action_type: ActionType
    query: str | None = Field(None, description="What to search the precedents for.")
    reason: str | None = Field(None, description="Why the verdict is right.")
    clause: str | None = Field(None, description="The key of the clause that settles the case.")
    confidence: float | None = Field(None, ge=0, le=1, allow_inf_nan=False)


class ShownPrecedent(BaseModel):
    case_id: str
    content: str
    context: str
    decision: str
    reason: str
    policy_clause: str
    clause_title: str
    sensitive: str
    labelled_by: str


class ReviewObservation(BaseModel):
    episode_id: str
    post_content: str
    post_metadata: dict[str, Any]
    policy_summary: str
    precedents: list[ShownPrecedent] = Field(description="Every result so far, oldest first.")
    similar_post_count: int
    confidence_guidance: str
    actions_taken: list[str]
    step_count: int
    message: str
    score: float | None = None
    breakdown: dict[str, float] | None = None
