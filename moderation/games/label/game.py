from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django.db.models import Q

from moderation.games.base import Game
from moderation.games.label import moves, sql
from moderation.games.label.prompt import LabelPrompt
from moderation.models import CaseSet, Episode
from moderation.rules.label_sets import AND, NONE
from moderation.rules.messages import LabelAction, LabelObservation
from moderation.rules.taxonomy import Taxonomy


class Label(Game):
    description = "Give a message one of a team's own labels."
    verdict_noun = "label"
    action, observation, verdict_field = LabelAction, LabelObservation, "label"
    has_own_labels = can_search = True

    prompt = LabelPrompt()
    move = staticmethod(moves.move)
    observe = staticmethod(moves.observe)

    def for_set(self, case_set: CaseSet) -> Game:
        return self._several if case_set.multi_label else self

    @cached_property
    def _several(self) -> Game:
        from moderation.games.label.several import SeveralLabels  # It is a subclass of this.

        return SeveralLabels(self.name)

    def also_right(self, verdict: str, key: str) -> Q:
        return sql.agree_where_known(verdict, key) & Q(case__case_set__multi_label=True)

    def verdict_in(self, action: Any) -> str | None:
        if action.labels is None:
            return super().verdict_in(action)
        return action.labels[0] if len(action.labels) == 1 else moves.as_sent(action.labels)

    def action_name(self, sent: Mapping[str, Any]) -> str:
        if "labels" not in sent:
            return super().action_name(sent)
        return AND.join(map(str, sent["labels"])) or NONE

    def taxonomy(self, case_set: CaseSet) -> Taxonomy:
        return Taxonomy(tuple(case_set.labels), case_set.ordinal, tuple(case_set.allowed_labels))

    def grading(self, case_set: CaseSet) -> dict[str, Any]:
        return {
            "labels": case_set.labels,
            "ordinal": case_set.ordinal,
            "allowed": case_set.allowed_labels,
        }

    def taxonomy_on(self, episode: Episode) -> Taxonomy:
        """As it stood when the episode began. An imported rating keeps no copy."""
        if not (copy := episode.rubric):
            return self.taxonomy(episode.run.case_set)
        return Taxonomy(tuple(copy["labels"]), copy["ordinal"], tuple(copy["allowed"]))

    def verdicts_on(self, episode: Episode) -> list[str]:
        return list(self.taxonomy_on(episode).labels)
