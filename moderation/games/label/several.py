"""The label task, in a set whose posts can have several labels."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q

from moderation.games.label import sql
from moderation.games.label.board import SeveralBoard
from moderation.games.label.curation import SeveralCuration, SeveralRulings
from moderation.games.label.game import Label
from moderation.games.label.moves import as_sent
from moderation.games.label.several_prompt import SeveralBaselines, SeveralPrompt
from moderation.models import CaseSet, Episode
from moderation.rules.label_sets import AND, NONE, LabelSet, MultiTaxonomy, terms_of
from moderation.rules.messages import Action, LabelAction
from moderation.rules.taxonomy import Taxonomy


def _joined(verdicts: Iterable[str]) -> str:
    parts = list(map(LabelSet.parse, verdicts))
    applying = (label for part in parts for label in part.applying)
    return LabelSet.of(applying, (label for part in parts for label in part.unknown)).verdict


class _Rating(LabelAction):
    """Made by Moot itself. An imported one may leave labels unknown, which no player may."""


class SeveralLabels(Label):
    board, curation, ruling = SeveralBoard(), SeveralCuration(), SeveralRulings()
    baselines, prompt = SeveralBaselines(), SeveralPrompt()
    join = staticmethod(_joined)

    def answer(self, verdict: str = "", **fields: Any) -> Action:
        terms = terms_of(fields.pop("label", verdict))
        return _Rating(labels=[term for term in terms if term != NONE], **fields)

    def verdict_in(self, action: Any) -> str | None:
        if action.labels is None:
            return super().verdict_in(action)
        terms = [(label or "").strip() for label in action.labels]
        return (AND.join(terms) or NONE) if all(terms) else as_sent(action.labels)

    def is_complete(self, action: Action) -> bool:
        given = (self.verdict_in(action) or "").strip()
        return isinstance(action, _Rating) or not self.unknown_in(given)

    def parts_of(self, verdict: str) -> list[str]:
        return sorted(LabelSet.parse(verdict).applying) if verdict else []

    def unknown_in(self, verdict: str) -> list[str]:
        return sorted(LabelSet.parse(verdict).unknown) if verdict else []

    def counted_under(self, topic: str) -> list[str]:
        return self.parts_of(topic) or [NONE]

    def marks_by_topic(self, topic: str, verdict: str, key: str) -> dict[str, bool]:
        """A label counts where the key or the answer has it. Counting every post that rightly
        lacks it would hide a weakness in a rare one."""
        if not verdict:
            return dict.fromkeys(self.counted_under(topic), False)
        answer, expected = LabelSet.parse(verdict), LabelSet.parse(key)
        wrong = dict.fromkeys(sorted(answer.missed(expected) | answer.extra(expected)), False)
        if topic != key:  # It is a clause.
            return {topic: not wrong}
        if not expected.applying:
            return {NONE: not wrong} | wrong
        return dict.fromkeys(sorted(answer.applying & expected.applying), True) | wrong

    def having(self, column: str, part: str) -> Q:
        return sql.holding(column, part)

    def naming(self, column: str, part: str) -> Q:
        return self.having(column, part) | self.having(column, LabelSet.of([], [part]).verdict)

    def taxonomy(self, case_set: CaseSet) -> Taxonomy:
        return MultiTaxonomy(tuple(case_set.labels))

    def grading(self, case_set: CaseSet) -> dict[str, Any]:
        return {"labels": case_set.labels}

    def taxonomy_on(self, episode: Episode) -> Taxonomy:
        return MultiTaxonomy(
            tuple((episode.rubric or self.grading(episode.run.case_set))["labels"])
        )
