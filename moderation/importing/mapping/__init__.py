"""The second stage: turns a file and its `Mapping` into a `Proposal`. No later one sees either."""

from typing import Annotated, Any

from django.core.exceptions import ValidationError
from pydantic import BaseModel, ConfigDict, Field

from moderation.importing.task_names import DEFAULT_TASK, WITH_FIXED_VERDICTS, TaskName
from moot.lib.tables.dates import DateOrder
from moot.lib.tables.table import UNSTORABLE, Reading, Shape, Table, fold
from precedents.drafts import Labeller

READING = ("encoding", "delimiter", "sheet", "header_row", "no_header", "shape")
LAST_HEADER_ROW = 10**7
# The fields whose flags are in the singular, and are given once for each value.
REPEATED = {"raters", "models", "show", "model_raters", "reasons", "confidences", "scores"}
# The fields that take one column or, where a post has several labels, a column for each label.
MAY_REPEAT = ("answer", "rating")

_NAMES_COLUMNS = object()
Column = Annotated[str, _NAMES_COLUMNS]
Columns = Annotated[list[str], _NAMES_COLUMNS]
OneOrMore = Annotated[str | list[str], _NAMES_COLUMNS]
ByLabel = Annotated[dict[str, str], _NAMES_COLUMNS]


def flag_of(field: str) -> str:
    return "--" + (field.removesuffix("s") if field in REPEATED else field).replace("_", "-")


def _text(description: str) -> Any:
    return Field(default="", description=description)


def _texts(description: str) -> Any:
    return Field(default=[], description=description)


class Mapping(BaseModel):
    """What each column of a file means. The command, the page and REST all fill in one of these.

    Columns are named as in the file's header, in any letter case. Empty means none.
    """

    model_config = ConfigDict(extra="forbid")

    set: str = Field(description="The slug of the set to make, or to add to.")
    name: str = _text("The name of a new set. By default, it is made from the slug.")
    task: TaskName | None = Field(
        default=None, description=f"The task of a new set. By default, {DEFAULT_TASK}."
    )

    text: Column = _text("The column with the post. Stored cases can be named by id alone.")
    id: Column = _text("The column with the case's id. Without one, ids are made from the text.")
    context: Column = _text("The column with the earlier messages of the post's conversation.")
    answer: OneOrMore = _text(
        "The column with the answer key. A case without one is played ungraded. If a post can have "
        "several labels, one column of lists, or a column for each label."
    )
    explanation: Column = _text("The column that explains the key, shown as feedback.")
    clause: Column = _text("The column with the key or title of the clause that settles the case.")
    difficulty: Column = _text("The column with easy, medium or hard. By default, easy.")
    sensitive: Column = _text("The column with what a reader is exposed to, such as hate.")
    show: Columns = _texts("Other columns that players see. The rest are hidden metadata.")
    labelled_by: Labeller | None = Field(
        default=None, description="Who made the key. By default, people."
    )

    labels: list[str] = _texts(
        "The labels. By default, the values of the answer column, or else of the human raters."
    )
    multi_label: bool = Field(
        default=False, description="A post can have any number of the labels, or none."
    )
    ordinal: bool = Field(default=False, description="The labels run from mildest to most severe.")
    allowed: list[str] = _texts(
        "The labels that call for no action. If a post can have several, the words for having none."
    )
    map: dict[str, str] = Field(
        default={},
        description=f"For {WITH_FIXED_VERDICTS}, the verdict that each value stands for. For a "
        "column of scores, the label that a flagged post gets. For a label's own column, its name.",
    )

    raters: Columns = _texts("Columns that each hold one person's ratings.")
    models: Columns = _texts("Columns that each hold one model's ratings.")
    scores: Columns = _texts(
        "Columns that each hold one classifier's scores, from 0 to 1, that a post needs action."
    )
    votes: ByLabel = Field(
        default={}, description="For each label, the column that counts unnamed people's votes."
    )
    rater_id: Column = _text("With one rating a row, the column that says who gave it.")
    rating: OneOrMore = _text(
        "With one rating a row, the column that holds it, or a column for each of several labels."
    )
    model_raters: list[str] = _texts("With one rating a row, the rater ids that are models.")
    reasons: list[str] = _texts(
        "Columns of reasons, each as RATER=COLUMN, or as COLUMN if there is one rating a row."
    )
    confidences: list[str] = _texts(
        "Columns of confidences, from 0 to 1 or as percentages, given as reasons are."
    )
    decided_at: Column = _text(
        "The column with when the row's ratings were decided. A time that names no zone is in the "
        "site's. By default, it is the time of the import."
    )
    date_order: DateOrder | None = Field(
        default=None,
        description="How to read a date such as 3/12/2026. By default, as the column's other dates "
        "show, or else as in the set's earlier files.",
    )
    group: Column = _text("The column with the rater's team or vendor when they decided.")

    policy: str = _text("The policy, as text or Markdown. Its headings become clauses.")
    use_policy: str = _text("The slug of an existing policy for a new set to share.")
    precedents: bool = Field(
        default=False, description="The rows are precedents of the set's policy, and not cases."
    )
    tags: Column = _text("For precedents, the column of tags, with commas between them.")
    update: bool = Field(
        default=False,
        description="Change the cases, precedents and ratings that are there and differ.",
    )
    afresh: bool = Field(
        default=False, description="Take no column from how the set's earlier files were read."
    )

    encoding: str = _text("The file's encoding, such as cp1252. By default, it is detected.")
    delimiter: str = _text("What separates the cells. By default, it is detected.")
    sheet: str = _text("The sheet of a workbook.")
    header_row: int | None = Field(
        default=None,
        ge=1,
        le=LAST_HEADER_ROW,
        description="The header's row, from 1. By default, it is detected.",
    )
    no_header: bool = Field(
        default=False, description="Every row is data, and the columns are named 1, 2 and so on."
    )
    shape: Shape | None = Field(
        default=None,
        description="How the ratings are laid out. By default, it is detected. In a form's export, "
        "the rater id is the column of people.",
    )

    @property
    def policy_text(self) -> str:
        return self.policy.removeprefix("\ufeff").strip()

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True)

    def columns(self, role: str) -> list[str]:
        """The columns that one of `ROLES` names, whether its field holds one or several."""
        value = getattr(self, role)
        names = value.values() if isinstance(value, dict) else value
        return list(filter(None, [names] if isinstance(names, str) else names))

    def reading(self, name: str) -> Reading:
        wanted = [column for role in ROLES for column in self.columns(role)]
        how = {field: value for field, value in self.given().items() if field in READING}
        known = {"text", "rater_id", "labels", "multi_label"}
        has_verdicts = self.labels or self.task or self.answer or self.raters or self.rating
        how["is_complete"] = bool((self.text or self.id) and has_verdicts)
        return Reading(name, wanted, **how, **self.model_dump(include=known))

    def settled_by(self, table: Table) -> "Mapping":
        """With what the file itself decides in each empty field, unless its column is taken."""
        taken = {fold(column) for role in ROLES for column in self.columns(role)}
        own = self.model_copy(update=table.settled)
        free = {
            field: value
            for field, value in table.settled.items()
            if not getattr(self, field)
            and not (field in ROLES and taken.intersection(map(fold, own.columns(field))))
        }
        if own.rating and not self.rating and "rating" not in free:
            # The ratings' column has another role, such as the key, so there are no raters.
            for field in ("rater_id", "model_raters", "reasons", "confidences"):
                free.pop(field, None)
        return self.model_copy(update=free)

    def check_storable(self) -> None:
        for field, value in self:
            parts = [*value, *value.values()] if isinstance(value, dict) else value
            if isinstance(parts, str | list) and UNSTORABLE.search("".join(parts)):
                raise ValidationError(f"The {field} holds a character that cannot be stored.")


# The fields that hold nothing but the names of columns.
ROLES = [name for name, field in Mapping.model_fields.items() if _NAMES_COLUMNS in field.metadata]
