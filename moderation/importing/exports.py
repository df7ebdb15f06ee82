"""Reads Moot's own export of decisions as a table of ratings that needs no columns named."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any

import pydantic
from django.core.exceptions import ValidationError

from moderation.curation.faults import quoted
from moderation.games.registry import TASKS, game_of
from moderation.importing.mapping import Mapping
from moderation.importing.mapping.columns import OF_THE_ANSWER
from moderation.importing.raters import rater_key
from moderation.models import CaseSet
from moot.lib.downloads.spreadsheets import from_cell
from moot.lib.plurals import counted
from moot.lib.tables import Table, limits
from moot.lib.tables.table import Row, as_cell, fold

_SIGNS = {"decision_id", "episode_id", "set", "task", "case_id", "text", "player", "action"}
CASE_COLUMNS = {"id": "case_id", "text": "text"}
_ALWAYS = CASE_COLUMNS | {"rater_id": "player", "rating": "action"}
_IF_FILLED = {
    "answer": "expected_now",
    "context": "thread",
    "difficulty": "difficulty",
    "sensitive": "sensitive",
    "reasons": "reason",
    "confidences": "confidence",
    "decided_at": "decided_at",
    "group": "group",
}
_OF_THE_POST = ("text", "thread", "difficulty", "sensitive")
_OF_THE_RATING = ("player", "action", "reason", "confidence")
_VERDICTS = set(map(fold, ("action", "expected", "expected_now")))
_METADATA, _VOTES = "metadata.", "votes."

_Text = Annotated[str, pydantic.Field(pattern=r"^[^\x00]*$")]


class _Votes(pydantic.BaseModel):
    label: _Text
    count: int


_HOLDING_JSON: dict[str, pydantic.TypeAdapter[Any]] = {
    "metadata": pydantic.TypeAdapter(dict[_Text, _Text]),
    "votes": pydantic.TypeAdapter(list[_Votes]),
    "set_labels": pydantic.TypeAdapter(list[_Text]),
    "allowed_labels": pydantic.TypeAdapter(list[_Text]),
}


class _Decision(dict[str, str]):
    """A row by its columns, of which an older export lacks some."""

    number: int

    def __missing__(self, name: str) -> str:
        return ""

    def says(self, name: str) -> bool:
        return self[name].lower() == "true"

    def count(self, name: str) -> int:
        return int(self[name]) if self[name].isdecimal() and len(self[name]) < 20 else 0

    def parsed(self, name: str) -> Any:
        try:
            return _parsed(name, self[name]) if self[name] else ()
        except pydantic.ValidationError as error:
            raise ValidationError(
                f"Row {self.number}, column {quoted(name)}: {quoted(self[name])} is not as Moot "
                f"exports it. {error.errors()[0]['msg']}."
            ) from None

    @property
    def player(self) -> tuple[int, str, str]:
        return self.count("player_id"), self["player_kind"], self["player"]

    @property
    def post(self) -> tuple[Any, ...]:
        """The same for each of a player's attempts at one post."""
        return self.player, self["case_id"], self["position"]

    @property
    def is_aside(self) -> bool:
        return self.says("set_aside") or self.says("excluded")


@lru_cache(64)
def _parsed(name: str, cell: str) -> Any:
    return _HOLDING_JSON[name].validate_json(cell)


@lru_cache(16)
def _unfit_verdicts(task: str) -> set[str]:
    if task not in TASKS:
        return set()
    game, blank = game_of(task), CaseSet(task=task)
    return set(game.verdicts(blank)).difference(game.importing.verdicts(blank))


def is_export(table: Table) -> bool:
    return _SIGNS.issubset(table.columns)


def as_ratings(table: Table, mapping: Mapping) -> Table:
    """Any other table comes back as it is. So does an export whose columns are named in full or
    given another meaning, but without the apostrophes that kept a spreadsheet from running them."""
    if not is_export(table):
        return table
    how = mapping.reading("")
    wanted, is_of_players = how.wanted, fold(mapping.rater_id) == "player"
    is_ordinary = how.shape or how.takes_as_it_is(table) or (wanted and not is_of_players)
    # An export that lacks `set_labels` is older, and may have been stored with its apostrophes.
    if table.header_row and (not is_ordinary or "set_labels" in table.columns):
        guarded = table.rows
        table = replace(
            table, rows=lambda: ((n, list(map(from_cell, row))) for n, row in guarded())
        )
    if is_ordinary:
        first = _Decision(zip(table.columns, next(table.rows(), (0, []))[1], strict=False))
        # Otherwise "insult + threat" would become a label of its own.
        if first.says("multi_label") and not _VERDICTS.isdisjoint(map(fold, wanted)):
            table.settled["multi_label"] = True
        return table
    export = _Export(table)
    if len(export.sets) > 1 and not wanted:
        raise ValidationError(
            f"This export has the decisions of {len(export.sets)} sets. Export one set at a time."
        )
    task, stored = export.first["task"], CaseSet.objects.filter(slug=mapping.set).first()
    asked = stored.task if stored else mapping.task
    if len(export.sets) != 1 or task not in TASKS or (wanted and asked not in {None, task}):
        return table
    return export.tabulated(wanted, is_new=not stored)


class _Export:
    def __init__(self, table: Table) -> None:
        self._table, self.first = table, _Decision()
        self.sets: set[str] = set()
        self._filled: dict[str, None] = {}  # The columns that have a value, in order.
        self._players: set[tuple[int, str, str]] = set()
        self._queues: set[str] = set()
        self._latest: dict[str, int] = {}  # The revision of each case that was edited.
        self._earliest: dict[tuple[Any, ...], int] = {}  # The attempt, where there are repeats.
        self._unfit: set[str] = set()  # Cases with a verdict that no row can have.
        self._by_a_model = self._has_aside = False
        for row in self._decisions():
            self._survey(row)
        for row in self._decisions() if self._earliest else ():
            if row.post in self._earliest and not row.is_aside:
                self._earliest[row.post] = min(self._earliest[row.post], row.count("attempt"))

    def tabulated(self, wanted: Sequence[str], *, is_new: bool) -> Table:
        game, filled = game_of(self.first["task"]), self._filled
        roles = _ALWAYS | {role: name for role, name in _IF_FILLED.items() if name in filled}
        own = [*roles.values(), *OF_THE_ANSWER, *(n for n in filled if n.startswith(_VOTES))]
        own += ["expected_clause"] if is_new and "expected_clause" in filled else []
        named = set(map(fold, wanted))
        own += [name for name in self._table.columns if fold(name) in named]
        # By the name that it is given here, each column's name in the export.
        sources, taken = {name: name for name in own}, set(map(fold, own))
        for name in filled:
            if name.startswith(_METADATA) and name not in sources:
                short = name.removeprefix(_METADATA)
                sources[name if fold(short) in taken else short] = name
        limits.check_columns(len(sources), 1)
        names = self._names()
        settled: dict[str, Any] = {
            role: [name] if role in {"reasons", "confidences"} else name
            for role, name in roles.items()
            if role not in game.importing.refused_columns
        }
        settled |= {
            "task": game.name,
            "model_raters": [name for (_, kind, _), name in names.items() if kind == "agent"],
            "votes": {n.removeprefix(_VOTES): n for n in filled if n.startswith(_VOTES)},
            "labelled_by": "model" if self._by_a_model else None,
            "labels": list(self.first.parsed("set_labels")),
            "multi_label": self.first.says("multi_label"),
            # A stored set keeps its own.
            "allowed": is_new and list(self.first.parsed("allowed_labels")),
            "ordinal": is_new and self.first.says("ordinal"),
        }

        def rows() -> Iterator[Row]:
            for row in self._ratings(names):
                yield row.number, [row[name] for name in sources.values()]

        notes = ["Read as Moot's own export, without its searches and grades."]
        if self._unfit:
            notes.append(
                f"Left out, since only a set file can hold an appeal or the like: "
                f"{counted(len(self._unfit), 'case')}, such as {quoted(min(self._unfit))}."
            )
        may_omit = self._earliest or self._has_aside
        if count := may_omit and sum(not row["player"] for row in self._ratings(names)):
            notes.append(
                f"Left out, as in a comparison: {counted(count, 'decision')}. Each is a repeat "
                "without its first attempt, or its run is excluded, on the test split or withheld."
            )
        settled = {name: value for name, value in settled.items() if value}
        notes = self._table.notes + notes
        return Table(list(sources), self._table.count, rows, notes, settled=settled)

    def _decisions(self) -> Iterator[_Decision]:
        """With a column for each imported one, and for each label that has votes."""
        for number, cells in self._table.rows():
            row = _Decision(zip(self._table.columns, cells, strict=True))
            row.number, row["thread"] = number, "" if row["thread"] == "[]" else row["thread"]
            row |= {_METADATA + k: as_cell(v) for k, v in dict(row.parsed("metadata")).items()}
            row |= {_VOTES + each.label: str(each.count) for each in row.parsed("votes")}
            yield row

    def _survey(self, row: _Decision) -> None:
        self.first = self.first or row
        self.sets.add(row["set"])
        self._filled |= {name: None for name, cell in row.items() if cell}
        self._by_a_model |= row["key_labelled_by"] == "model"
        case, revision = row["case_id"], row.count("case_revision")
        if revision > self._latest.get(case, 1):
            self._latest[case] = revision
        if not _unfit_verdicts(row["task"]).isdisjoint([row["action"], row["expected_now"]]):
            self._unfit.add(case)
        if row.count("position"):
            self._queues.add(case)
        self._has_aside |= row.is_aside
        if not row.is_aside:
            self._players.add(row.player)
            if (attempt := row.count("attempt")) > 1:
                self._earliest[row.post] = attempt

    def _names(self) -> dict[tuple[int, str, str], str]:
        """Two players may share a name, as one model does under two prompts."""
        names, taken = {}, set()
        for player in sorted(self._players):
            name, number = player[2], 1
            while rater_key(name) in taken:
                name = f"{player[2][:190]} ({(number := number + 1)})"
            taken.add(rater_key(name))
            names[player] = name
        return names

    def _ratings(self, names: dict[tuple[int, str, str], str]) -> Iterator[_Decision]:
        """A decision that must not count still gives its case."""
        begun = set()
        for row in self._decisions():
            attempt, post, case = row.count("attempt"), row.post, row["case_id"]
            if case in self._unfit:
                continue
            # A person's first attempt is missing where they had seen the key.
            is_first = attempt <= 1 or (
                attempt == self._earliest.get(post) and row["player_kind"] == "agent"
            )
            if row.is_aside or not (is_first or post in begun):
                row |= dict.fromkeys((*_OF_THE_RATING, *OF_THE_ANSWER), "")
            else:
                row["player"] = names[row.player]
                if post in self._earliest:
                    begun.add(post)
            if row.count("case_revision") < self._latest.get(case, 0):
                row |= dict.fromkeys(_OF_THE_POST, "")
            if case in self._queues:
                row["case_id"] = f"{case}#{row.count('position') + 1}"
            yield row
