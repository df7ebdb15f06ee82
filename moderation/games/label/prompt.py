from collections.abc import Sequence
from typing import Any

from moderation.games.parts import prompt
from moderation.games.parts.prompt import CONFIDENCE, GROUNDS, ROLE, TEXT, one_of, or_null
from moderation.models import CaseSet
from moderation.rules.messages import Action, LabelAction, LabelObservation
from moot.lib.json_schemas import strict_object
from moot.lib.json_values import strings_in
from players.language_models.replies import UnreadableError, answer_in, text_in
from players.language_models.responses import Completion

_SEARCH = """\
While "searches_left" is above 0 you may first search the precedents, by replying in this form:
{"label": null, "query": "a few keywords"}
"""


class LabelPrompt(prompt.Prompt):
    def instructions(self, case_set: CaseSet, grading: dict[str, Any], *, may_search: bool) -> str:
        examples = prompt.examples({"label": each} for each in case_set.labels)
        return (
            f'{ROLE}\nLabel the message in "content". {examples}\n'
            f'label is exactly one of those in "labels". {CONFIDENCE}\n{_SEARCH * may_search}'
        )

    def choices(self, seen: LabelObservation) -> dict[str, Sequence[str]]:
        return {"label": seen.labels}

    def schema(self, seen: LabelObservation, *, may_search: bool) -> dict[str, Any]:
        if may_search and seen.searches_left:
            return strict_object(label=or_null(one_of(seen.labels)), **GROUNDS, query=or_null(TEXT))
        return super().schema(seen, may_search=False)

    def read(self, completion: Completion, seen: LabelObservation, *, may_search: bool) -> Action:
        """An answer that is none of the labels is passed on, to be kept as invalid."""
        try:
            answer = prompt.read_answer(completion, seen, "label", seen.labels)
        except UnreadableError as no_label:
            try:
                answer = answer_in(completion, field="query", shown=strings_in(seen.model_dump()))
            except UnreadableError:
                raise no_label from None
        if answer.get("label") not in (None, ""):
            label = text_in({"label": str(answer["label"])}, "label", 200)
            return LabelAction(label=label, **prompt.grounds_in(answer))
        query = prompt.query_in(answer)
        if not (query and may_search and seen.searches_left):
            raise UnreadableError("a search where none is allowed" if query else "no label")
        return LabelAction(query=query)
