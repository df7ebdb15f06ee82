"""A scorecard as a record, as a file for a spreadsheet, and as plain text."""

import csv
import io
from collections.abc import Iterator, Sequence
from typing import Any

from django.utils import timezone

from moot.lib.downloads.spreadsheets import as_cell
from training.audits.scorecards import wording
from training.audits.scorecards.periods import Period
from training.audits.scorecards.results import By, Figures, Model, Row, Scorecard
from training.audits.scorecards.tally import Tally

_RATES = ("over_enforcement", "under_enforcement")
_COLUMNS = [
    *["kind", "name", "groups", "period", "decisions", "unmeasured", "audited", "waiting"],
    *["errors", "accuracy", "accuracy_low", "accuracy_high", "standing"],
    *(name + end for name in _RATES for end in ("", "_low", "_high")),
    *["clauses", "cases", "answered", "invalid", "blocked", "failed"],
    *["target", "audit", "time_zone", "labelled_by"],
]


def scorecard(tally: Tally, by: By, period: Period | None) -> Scorecard:
    case_set, audit = tally.case_set, tally.scope.audit
    return Scorecard(
        set=case_set.slug,
        audit=audit.name if audit else None,
        by=by,
        period=period,
        time_zone=timezone.get_current_timezone_name(),
        target=case_set.target_accuracy,
        labelled_by=case_set.labelled_by,
        summary=" ".join(wording.summary(tally, tally.rows("group"))),
        notes=wording.notes(tally),
        overall=tally.overall,
        rows=tally.rows(by, period),
        models=tally.models,
    )


def as_csv(card: Scorecard) -> bytes:
    file = io.StringIO()
    writer = csv.DictWriter(file, _COLUMNS, extrasaction="ignore")
    writer.writeheader()
    kinds: list[tuple[str, Sequence[Figures]]] = [(card.by, card.rows), ("model", card.models)]
    for kind, rows in [("overall", [card.overall]), *kinds]:
        for row in rows:
            cells = {**vars(card), "period": None, "kind": kind, **vars(row), **_flattened(row)}
            writer.writerow({name: _cell(cells.get(name)) for name in _COLUMNS})
    return file.getvalue().encode("utf-8-sig")  # Without the mark, Excel guesses a code page.


def _flattened(row: Figures) -> dict[str, Any]:
    cells: dict[str, Any] = {
        "groups": "; ".join(row.groups) if isinstance(row, Row) else "",
        "clauses": _clauses(row),
    }
    shares = {name: (r.share, r.interval) for name in _RATES if (r := getattr(row, name))}
    for name, (share, ends) in {"accuracy": (row.accuracy, row.interval), **shares}.items():
        low, high = ends or (None, None)
        cells |= {name: share, f"{name}_low": low, f"{name}_high": high}
    return cells


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return as_cell(value)
    return round(value, 4) if isinstance(value, float) else value


def _clauses(row: Figures, most: int | None = None) -> str:
    return "; ".join(f"{each.name} ({each.errors})" for each in row.clauses[:most])


def as_text(card: Scorecard) -> str:
    from rich.console import Console
    from rich.table import Column, Table

    heads = ["Decisions", "Audited", "Waiting", "Accuracy", "95% interval", "Over", "Under"]
    numbers = (Column(head, justify="right") for head in heads)
    names = [card.by.capitalize(), *([card.period.capitalize()] if card.period else [])]
    table = Table(*names, *numbers, "Standing", "Behind the errors", box=None, pad_edge=False)
    for row in card.rows:
        table.add_row(*filter(None, [" ".join(row.name.split()) or "-", row.period]), *_texts(row))
    zone = [f"Periods are in {card.time_zone}."] if card.period else []
    # As wide as it needs to be, so that no figure is cut short.
    console = Console(width=2000, markup=False, emoji=False, highlight=False, color_system=None)
    with console.capture() as captured:
        for part in [card.summary, *card.notes, *zone, "", table, *map(_of_model, card.models)]:
            console.print(part)
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


def _texts(row: Figures) -> Iterator[str]:
    yield from ("-" if n is None else f"{n:,}" for n in (row.decisions, row.audited, row.waiting))
    yield "-" if row.accuracy is None else wording.percent(row.accuracy)
    yield wording.span(row.interval) if row.interval else "-"
    for rate in (row.over_enforcement, row.under_enforcement):
        yield wording.percent(rate.share) if rate else "-"
    yield from (row.standing, _clauses(row, 3))


def _of_model(model: Model) -> str:
    text = f"\n{model.name} answered {model.answered:,} of the {model.cases:,} audited cases"
    if model.accuracy is not None and model.interval and model.people_accuracy is not None:
        text += f": {wording.percent(model.accuracy)} ({wording.span(model.interval)}) right, "
        text += f"where the people had {wording.percent(model.people_accuracy)}"
    return f"{text}. Invalid: {model.invalid}; blocked: {model.blocked}; failed: {model.failed}."
