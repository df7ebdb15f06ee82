"""The columns of an export. A released one keeps its name and place, so new ones go last."""

from pydantic import BaseModel, Field


class StepRow(BaseModel):
    number: int
    action: str = Field(description="retrieve_precedents, or the answer given.")
    query: str
    precedents: list[str] = Field(description="The ids of those that a search returned.")
    reward: float | None
    taken_at: str


class MessageRow(BaseModel):
    author: str = Field(description="Empty where unknown.")
    text: str


class VotesRow(BaseModel):
    label: str
    count: int


class DecisionRow(BaseModel):
    """Grades are empty where the case had no key, and while an exam withholds them."""

    decision_id: int
    episode_id: str
    run_id: int
    set: str
    task: str
    case_id: str
    position: int = Field(description="Of the post in its queue, from 0.")
    difficulty: str
    text: str
    player: str
    player_kind: str = Field(description="human or agent.")
    action: str = Field(description="The verdict or label. Empty if invalid or blocked.")
    valid: bool
    blocked: bool = Field(description="A provider's filter refused the post. It is not valid.")
    raw_answer: str = Field(description="An invalid label, as it was given.")
    clause: str
    category: str
    severity: str
    reason: str
    confidence: float | None
    expected: str | None = Field(description="The key when the decision was made.")
    expected_now: str | None = Field(description="The key as it stands, after any correction.")
    expected_clause: str
    key_labelled_by: str = Field(description="people or model. Empty without a key.")
    correct: bool | None
    error: str
    score: float | None
    attempt: int
    mode: str = Field(description="practice, exam, vote or imported.")
    seconds: float | None
    policy: str
    policy_version: int | None = Field(description="Null for a draft.")
    case_revision: int
    decided_at: str = Field(
        description="For an imported rating without a time, that of its import."
    )
    metadata: dict[str, str] = Field(description="Imported columns.")
    steps: list[StepRow]
    model_score: float | None = Field(description="A model's own score for needing action, 0 to 1.")
    model_categories: list[str] = Field(description="The codes that a model gave, such as S10.")
    confidence_kind: str = Field(description="In an evaluation: stated, logprobs or score.")
    excluded: bool = Field(description="Whether its run was excluded from the comparison.")
    split: str = Field(description="The case's: tune or test.")
    policy_draft: int | None = Field(description="The id of the draft that a model was given.")
    action_labels: list[str] | None = Field(description="Those that `action` says apply.")
    action_unknown: list[str] | None = Field(description="Those that an imported rating left out.")
    key_labels: list[str] | None = Field(description="Those that `expected_now` says apply.")
    key_unknown: list[str] | None = Field(description="Those on which `expected_now` is silent.")
    thread: list[MessageRow] = Field(description="The messages before the post, oldest first.")
    votes: list[VotesRow] = Field(description="The case's votes by unnamed people.")
    sensitive: str = Field(description="What the post exposes a reader to, such as hate.")
    player_id: int = Field(description="Tells apart two players that have one name.")
    set_aside: bool = Field(description="Its run is excluded, on the test split or withheld.")
    set_labels: list[str] = Field(description="The set's own labels, in order, if it has any.")
    allowed_labels: list[str] = Field(description="Those of them that call for no action.")
    ordinal: bool = Field(description="Whether they run from the mildest to the most severe.")
    multi_label: bool = Field(description="Whether a post can have any number of them, or none.")
    group: str = Field(description="An imported rater's team or vendor. Empty with pseudonyms.")
