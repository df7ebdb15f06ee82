"""Label Studio's JSON export, whose format is at https://labelstud.io/guide/task_format.

Each control of its labelling page, such as `verdict`, becomes a column `annotations.verdict`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError

from moot.lib.tables import limits
from moot.lib.tables.objects import Record
from moot.lib.tables.shapes import cells
from moot.lib.tables.table import Reading, Table, as_cell, excerpt, fold, quoted_names

_RATER, _SCORE, _TRUTH = "annotations.completed_by", "predictions.score", "ground_truth"
_CHOICES, _NOTES = ("choices", "taxonomy", "rating", "number"), "textarea"
# A result that has one of these is about a part of the post.
_REGION = {"start", "x", "points"}


@dataclass
class _Annotation:
    """A person's, or a model's prediction."""

    rater: str
    is_model: bool
    given: dict[str, Any]
    values: dict[tuple[str, str], list[str]]  # By type and column. An unread type's are empty.

    @property
    def is_cancelled(self) -> bool:
        return as_cell(self.given.get("was_cancelled")).lower() == "true"


def unfold(table: Table, how: Reading) -> Table | None:
    data = [name for name in table.columns if name.startswith("data.")]
    if not data or "annotations" not in table.columns:
        return None
    at = table.columns.index("annotations")
    lists = (cells.as_list(row[at]) for _, row in table.rows() if row[at] not in {"", "[]"})
    first: list[Any] | None = next(lists, [{"result": []}])
    if not first or not isinstance(first[0], dict) or "result" not in first[0]:
        return None
    if how.takes_as_it_is(table):
        table.notes.append(
            "This is a Label Studio export. To import its annotations as ratings, say so (--shape "
            "label-studio)."
        )
        return None
    export = _Export(table, how)
    unfolded = cells.tabulated(export.records(), table)
    unfolded.settled = export.settled(data)
    unfolded.notes += export.notes()
    return unfolded


class _Export:
    def __init__(self, table: Table, how: Reading) -> None:
        self._table, self._wanted = table, set(map(fold, how.wanted))
        self._choices, self._notes = Counter[str](), Counter[str]()
        self._several: set[str] = set()  # The columns in which someone chose more than one.
        self._unread: set[str] = set()
        self._models: set[str] = set()
        self._cancelled, self._has_truth = 0, False
        self._are_confidences: set[bool] = set()
        for number, _, annotations in self._tasks():
            for annotation in annotations:
                self._survey(annotation)
            limits.check_columns(len(self._choices) + len(self._notes), number)
        commonest = [name for name, _ in self._choices.most_common()]
        self._rating = min(commonest, key=lambda name: fold(name) not in self._wanted, default="")
        if how.multi_label and self._rating:
            self._several.add(self._rating)

    def records(self) -> Iterator[Record]:
        for number, task, annotations in self._tasks():
            ratings = [(each, self._cells(each)) for each in annotations if not each.is_cancelled]
            if self._has_truth:
                truths = (row.get(self._rating) for each, row in ratings if each.given.get(_TRUTH))
                task[_TRUTH] = next(truths, None)
            for rating in [row for _, row in ratings] or [{}]:
                yield number, task | rating

    def settled(self, data: list[str]) -> dict[str, Any]:
        texts = ["data.text"] if "data.text" in data else data
        options: dict[str, Any] = {
            "id": "id" in self._table.columns and "id",
            "text": len(texts) == 1 and texts[0],
        }
        if self._rating:
            options |= {
                "rater_id": _RATER,
                "rating": self._rating,
                "multi_label": self._rating in self._several,
                "model_raters": sorted(self._models),
                "reasons": [name for name, _ in self._notes.most_common(1)],
                "confidences": self._are_confidences == {True} and [_SCORE],
            }
        return {name: value for name, value in options.items() if value}

    def notes(self) -> Iterator[str]:
        yield "The file was read as a Label Studio export, with each annotation as a row."
        if self._cancelled:
            yield f"Annotations left out because they were cancelled: {self._cancelled:,}."
        if others := [name for name in self._choices if name != self._rating]:
            yield (
                f"The ratings are those in {excerpt(self._rating, 60)}. The file also has "
                f"{quoted_names(others)} (--rating)."
            )
        if self._unread:
            names = quoted_names(sorted(self._unread))
            yield f"Left out, since they are not choices or notes about a whole post: {names}."
        if self._has_truth and fold(_TRUTH) not in self._wanted:
            yield f"To use the ground truth as the key, choose the column “{_TRUTH}” (--answer)."

    def _tasks(self) -> Iterator[tuple[int, dict[str, Any], list[_Annotation]]]:
        """Of a task's own fields, it leaves out Label Studio's counts and times."""
        names = self._table.columns
        kept = [
            name
            for name in names
            if name == "id" or name.startswith(("data.", "meta.")) or fold(name) in self._wanted
        ]
        for number, row in self._table.rows():
            task = dict(zip(names, row, strict=True))
            annotations = [
                _read(given, number, column)
                for column in ("annotations", "predictions")
                for given in cells.list_in(task.get(column, ""), number, column)
                # Some exports give only the ids of predictions.
                if column == "annotations" or isinstance(given, dict)
            ]
            yield number, {name: task[name] for name in kept}, annotations

    def _survey(self, annotation: _Annotation) -> None:
        if annotation.is_cancelled:
            self._cancelled += 1
            return
        self._has_truth |= bool(annotation.given.get(_TRUTH))
        if annotation.is_model:
            self._models.add(annotation.rater)
            if (score := annotation.given.get("score")) is not None:
                self._are_confidences.add(isinstance(score, int | float) and 0 <= score <= 1)
        for (kind, column), values in annotation.values.items():
            if kind == _NOTES:
                self._notes[column] += 1
            elif kind in _CHOICES:
                self._choices[column] += 1
                if len(values) > 1:
                    self._several.add(column)
            else:
                self._unread.add(column)

    def _cells(self, annotation: _Annotation) -> dict[str, Any]:
        # Label Studio saves no result for a control in which nothing was chosen.
        row: dict[str, Any] = {_RATER: annotation.rater} | {name: [] for name in self._several}
        for (kind, column), values in annotation.values.items():
            if kind == _NOTES or kind in _CHOICES:
                row[column] = values if column in self._several else "\n".join(values)
        for name in ("created_at", "lead_time"):
            if fold(f"annotations.{name}") in self._wanted:
                row[f"annotations.{name}"] = annotation.given.get(name)
        if annotation.is_model and self._are_confidences:
            row[_SCORE] = annotation.given.get("score")
        return row


def _read(given: Any, number: int, column: str) -> _Annotation:
    values: dict[tuple[str, str], list[str]] = defaultdict(list)
    try:
        for result in given.get("result") or []:
            kind, value = result["type"], result.get("value") or {}
            name = f"annotations.{result.get('from_name') or kind}"
            if kind not in (*_CHOICES, _NOTES) or any(value.get(k) is not None for k in _REGION):
                values["", name] = []
                continue
            chosen = value["text" if kind == _NOTES else kind]
            for each in chosen if isinstance(chosen, list) else [chosen]:
                # A choice in a taxonomy is a path from its root.
                values[kind, name] += [
                    " > ".join(each) if isinstance(each, list) else as_cell(each)
                ]
    except (AttributeError, KeyError, TypeError) as error:
        raise ValidationError(
            f"Row {number}, column “{column}”: each needs a list “result”, whose items have a type "
            "and its value, as in Label Studio's JSON export. Export it again."
        ) from error
    if column == "predictions":
        return _Annotation(as_cell(given.get("model_version")) or "model", True, given, values)
    who = given.get("completed_by")
    if isinstance(who, dict):
        # The id comes first, since it is all that other exports of the same project give.
        who = who.get("id") or who.get("email")
    return _Annotation(as_cell(who), False, given, values)
