"""Turns a classifier's score into the answer that is stored with it."""

from collections import Counter
from copy import copy
from functools import cached_property
from typing import Any

from django.core.exceptions import ValidationError

from moderation.curation.faults import quoted
from moderation.importing.faults import listed
from moderation.importing.mapping import Mapping
from moderation.importing.mapping.confidence import number_in
from moderation.importing.mapping.label_lists import listed_in
from moderation.importing.mapping.labels import Reader
from moderation.importing.mapping.missing import is_na
from moderation.importing.mapping.survey import Survey
from moderation.importing.raters import RUN_NAME
from moderation.models import CaseSet, Decision
from moot.lib.tables.table import Row, fold
from players.language_models.adapters.mapping import sounds_harmless

THRESHOLD = 0.5


class Scores:
    """Adds to `notes`, and to the set's `settings` the allowed label that a score needs."""

    def __init__(
        self,
        mapping: Mapping,
        case_set: CaseSet,
        survey: Survey,
        labels: Reader,
        settings: dict[str, Any],
        notes: list[str],
    ) -> None:
        self._case_set, self._survey, self._labels, self._notes = case_set, survey, labels, notes
        self._mapped = {fold(column): label for column, label in mapping.map.items()}
        self._answers: dict[int, tuple[str, str]] = {}  # Under the threshold, and from it on.
        columns, row_score = survey.columns, survey.row_score
        self._own = [at for at in columns.scores if at != row_score]
        self._check_models()
        filled = [at for at in columns.scores if at != row_score or survey.scales[at].count]
        if not filled:
            return
        planned = copy(case_set)
        vars(planned).update(settings)
        allowed = list(filter(labels, planned.game.taxonomy(planned).allowed))
        harmless = list(filter(sounds_harmless, labels.values))
        if not allowed and len(harmless) == 1:
            allowed = settings["allowed_labels"] = harmless
            notes.append(
                f"{listed(allowed)} was marked as the label that needs no action, since a score is "
                "for the others. To choose another, name it (--allowed)."
            )
        for at in filled:
            if survey.scales[at].is_percentages:
                notes.append(f"The scores in {quoted(columns.names[at])} were read as percentages.")
            if at != row_score or at in survey.lone_scores:
                self._answers[at] = self._choose(columns.names[at], allowed)

    def answer(self, at: int, score: float) -> str:
        return self._answers[at][score >= THRESHOLD]

    def check(self, rows: list[Row]) -> None:
        """A classifier that has a column of its own gives each case one score."""
        for at in self._own if len(rows) > 1 else ():
            read = self._survey.scales[at].read
            scores = [(number, cells[at]) for number, cells in rows if cells[at]]
            for number, cell in scores[1:]:
                if read(cell) != read(scores[0][1]):
                    self._survey.faults.add(
                        number,
                        self._survey.columns.names[at],
                        f"{quoted(cell)} differs from the same case's score in row {scores[0][0]}. "
                        "If each score is its row's rater's, name the models (--model-rater).",
                    )

    def _check_models(self) -> None:
        """One odd reply is an invalid answer, but most of a model's are another kind of column."""
        labels = self._labels
        has_numbers = any(number_in(label) >= 0 for label in labels.values)
        highest = 1 if has_numbers else 100
        for (at, name), found in self._survey.model_ratings.items():
            cells = {cell: n for cell, n in found.items() if not is_na(cell) and cell != "[]"}
            unread = [cell for cell in cells if not labels(cell)]
            scores = [c for c in unread if 0 <= number_in(c) <= (100 if "%" in c else highest)]
            if has_numbers and all(number_in(cell) in (0, 1) for cell in scores):
                scores = []  # They are labels that the key happens to lack.
            lists = [] if self._survey.columns.several_labels else list(filter(listed_in, unread))
            own = "" if at in self._survey.columns.models else " of their own"
            for these, kind, advice in [
                (scores, "scores", f"Give them as a column of scores{own} (--score)."),
                (lists, "lists", "If a post can have several labels, say so (--multi-label)."),
            ]:
                if 2 * sum(cells[cell] for cell in these) > sum(cells.values()):
                    raise ValidationError(
                        f"The ratings of {quoted(name)} are {kind}, such as {quoted(these[0])}, "
                        f"and not labels. {advice}"
                    )

    def _choose(self, column: str, allowed: list[str]) -> tuple[str, str]:
        labels = self._labels
        if not allowed:
            raise ValidationError(
                "A score says whether a post needs action, so say which of "
                f"{listed(labels.values)} needs none (--allowed)."
            )
        acting = [label for label in labels.values if label not in allowed]
        if not acting:
            raise ValidationError(
                "A score says whether a post needs action, but no label calls for any. Add one "
                "(--labels)."
            )
        if given := self._mapped.get(fold(column)):
            if (flagged := labels(given)) not in acting:
                raise ValidationError(
                    f"--map: a post that {quoted(column)} flags gets one of {listed(acting)}, and "
                    f"not {quoted(given)}."
                )
        elif len(acting) == 1:
            flagged = acting[0]
        else:
            flagged = self._default(column, acting)
        harmless = max(allowed, key=self._in_keys.__getitem__) if allowed[1:] else allowed[0]
        return harmless, labels.answers.only(flagged)

    def _default(self, column: str, acting: list[str]) -> str:
        """The label of an earlier import comes first, or the same file could change its answers."""
        earlier = Decision.objects.filter(
            episode__run__case_set=self._case_set.pk or 0,
            episode__run__name=RUN_NAME,
            player__name__iexact=column,
            model_score__gte=THRESHOLD,
        ).values_list("action", flat=True)
        before = [each for action in earlier[:1] for each in self._case_set.game.parts_of(action)]
        if before and before[0] in acting:
            flagged, why = before[0], "as in the earlier import"
        elif self._labels(column) in acting:
            flagged, why = self._labels(column), "which is the column's name"
        else:
            flagged = max(acting, key=self._in_keys.__getitem__)
            why = "which is the key's commonest label that needs action"
            if not self._in_keys[flagged]:
                raise ValidationError(
                    f"Say which of {listed(acting)} a post gets when {quoted(column)} flags it "
                    "(--map COLUMN=LABEL)."
                )
        self._notes.append(
            f"A post that {quoted(column)} flags gets {quoted(flagged)}, {why}. To choose another, "
            "name it (--map COLUMN=LABEL)."
        )
        return flagged

    @cached_property
    def _in_keys(self) -> Counter[str]:
        """How often each label is in the file's key or, if it has none, in the set's."""
        counts, case_set = Counter[str](), self._case_set
        for name, count in self._survey.answers.items():
            counts[self._labels(name)] += count
        if not counts and case_set.pk:
            for key in case_set.cases.values_list("revision__answer_key", flat=True).iterator():
                for expected in case_set.game.expected_in(key):
                    counts.update(self._case_set.game.parts_of(expected.verdict))
        return counts
