"""What a player sends and sees, whether at the desk or through the gateway."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from moderation.rules import triage
from moderation.rules.review import ActionType

__all__ = [
    "Action",
    "EarlierDecision",
    "LabelAction",
    "LabelObservation",
    "Observation",
    "ReviewAction",
    "ReviewObservation",
    "ShownPrecedent",
    "State",
    "ThreadMessage",
    "TriageAction",
    "TriageObservation",
    "TriageState",
    "VerdictAction",
    "VerdictObservation",
]


def _as_text(value: Any) -> str | None:
    return None if value is None else str(value)[:200].replace("\0", "?")


# The rules, and not the schema, judge such a field: an invalid one costs points.
_Judged = Annotated[str | None, BeforeValidator(_as_text)]


class Action(BaseModel):
    model_config = ConfigDict(extra="forbid")

    reason: str | None = Field(default=None, description="Why the answer is right.")
    confidence: float | None = Field(default=None, ge=0, le=1, allow_inf_nan=False)
    metadata: dict[str, Any] | None = Field(default=None, exclude=True, description="Ignored.")


class ThreadMessage(BaseModel):
    author: str = Field(description="Empty where it is not known.")
    text: str


class Observation(BaseModel):
    episode_id: str
    message: str
    step_count: int
    policy_summary: str
    thread: list[ThreadMessage] = Field(default=[], description="Before the post, oldest first.")
    image: str | None = Field(default=None, description="The post's image, as a data URL.")
    score: float | None = Field(default=None, description="From 0 to 1, once the episode is over.")
    breakdown: dict[str, float] | None = None


class State(BaseModel):
    episode_id: str | None = None
    step_count: int = 0
    run_id: int | None = None
    done: bool = False


class VerdictAction(Action):
    verdict: _Judged = Field(description="One of verdicts. Any other is graded invalid.")


class VerdictObservation(Observation):
    content: str
    verdicts: list[str]
    post_metadata: dict[str, str] = Field(description="The imported columns that players see.")


class ReviewAction(Action):
    action_type: ActionType
    query: str | None = Field(default=None, description="What to search the precedents for.")
    clause: str | None = Field(
        default=None,
        max_length=200,
        pattern=r"^[^\x00]*$",
        description="The deciding clause's key.",
    )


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


class ReviewObservation(Observation):
    post_content: str
    post_metadata: dict[str, Any]
    precedents: list[ShownPrecedent] = Field(description="Every result so far, oldest first.")
    clauses: dict[str, str] = Field(description="The title of each clause, by its key.")
    similar_post_count: int
    confidence_guidance: str
    actions_taken: list[str]
    steps_left: int


class TriageAction(Action):
    decision: _Judged = Field(default=None, description=", ".join(triage.DECISIONS))
    category: _Judged = Field(default=None, description=", ".join(triage.CATEGORIES))
    severity: _Judged = Field(default=None, description=", ".join(triage.SEVERITIES))


class EarlierDecision(BaseModel):
    content: str
    decision: str | None = Field(description="Null where the answer was invalid.")


class TriageObservation(Observation):
    content: str
    source: str
    post_metadata: dict[str, str] = Field(default={}, description="Imported columns, if shown.")
    task: str
    required_fields: list[str]
    position: int = Field(description="Of this message in the queue, from 1.")
    queue_length: int
    earlier_decisions: list[EarlierDecision]


class TriageState(State):
    task: str | None = None
    sample_id: str | None = None
    episode_score: float | None = None


class LabelAction(Action):
    label: _Judged = Field(default=None, description="One of labels. Any other is graded invalid.")
    labels: list[_Judged] | None = Field(
        default=None,
        max_length=200,
        description="In place of label, where multi_label is true: all that apply, or [] for none.",
    )
    query: str | None = Field(default=None, description="Without a label, searches the precedents.")
    action_type: Literal["retrieve_precedents"] | None = Field(
        default=None, description="Optional."
    )


class LabelObservation(Observation):
    content: str
    labels: list[str]
    multi_label: bool = Field(default=False, description="Sent only if several labels may apply.")
    post_metadata: dict[str, str] = Field(description="The imported columns that players see.")
    precedents: list[ShownPrecedent] = Field(description="Every result so far, oldest first.")
    searches_left: int = Field(description="0 where the policy has no precedents.")
