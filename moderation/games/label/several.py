"""The label task, in a set whose posts can have several labels."""

from typing import Any

from moderation.games.label.game import Label
from moderation.models import CaseSet, Episode
from moderation.rules.label_sets import MultiTaxonomy
from moderation.rules.taxonomy import Taxonomy


class SeveralLabels(Label):
    def taxonomy(self, case_set: CaseSet) -> Taxonomy:
        return MultiTaxonomy(tuple(case_set.labels))

    def grading(self, case_set: CaseSet) -> dict[str, Any]:
        return {"labels": case_set.labels}

    def taxonomy_on(self, episode: Episode) -> Taxonomy:
        return MultiTaxonomy(
            tuple((episode.rubric or self.grading(episode.run.case_set))["labels"])
        )
