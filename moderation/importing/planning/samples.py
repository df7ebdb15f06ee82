"""The first few cases of a file, for a preview."""

from moderation.curation.drafts import CaseDraft
from moderation.importing.planning.plan import Plan, Rating
from moderation.importing.report import Sample

_MOST, _LONGEST = 5, 300


class Samples:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._earliest: list[tuple[int, CaseDraft, list[Rating]]] = []

    def offer(self, row: int, draft: CaseDraft, ratings: list[Rating]) -> None:
        if len(self._earliest) < _MOST or row < self._earliest[-1][0]:
            self._earliest.append((row, draft, ratings))
            self._earliest.sort(key=lambda each: each[0])
            del self._earliest[_MOST:]

    def earliest(self) -> list[Sample]:
        return [self._sample(draft, ratings) for _, draft, ratings in self._earliest]

    def _sample(self, draft: CaseDraft, ratings: list[Rating]) -> Sample:
        first: dict[str, str] = {}
        for rating in ratings:
            name = self._plan.raters[rating.rater].summary.name
            first.setdefault(name, rating.action or f"invalid: {_cut(rating.details['raw'])}")
        return Sample(
            id=draft.id,
            text=_cut(draft.posts[0].text),
            answer=draft.answer,
            ratings=first,
            metadata={name: _cut(value) for name, value in draft.metadata.items()},
        )


def _cut(text: str) -> str:
    return text[:_LONGEST] + "…" * (len(text) > _LONGEST)
