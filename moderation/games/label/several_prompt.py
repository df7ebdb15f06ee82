"""What a model is told, and how the baselines play, where a post can have several labels."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any

from moderation.games.label.prompt import LabelPrompt
from moderation.games.parts import prompt
from moderation.games.parts.baselines import Baselines
from moderation.games.parts.prompt import CONFIDENCE, GROUNDS, ROLE, TEXT, one_of, or_null
from moderation.models import CaseSet
from moderation.rules.label_sets import NONE, LabelSet, terms_of
from moderation.rules.messages import Action, LabelAction, LabelObservation
from moderation.rules.taxonomy import Taxonomy
from moot.lib.json_schemas import strict_object
from moot.lib.json_values import strings_in
from players.language_models import lists
from players.language_models.replies import UnreadableError, answer_in, final_text, text_in
from players.language_models.responses import Completion

_SEARCH = """\
While "searches_left" is above 0 you may first search the precedents, by replying in this form:
{"labels": null, "query": "a few keywords"}
"""


def _applying(verdicts: Iterable[str]) -> str:
    """Every label that applies in any of them."""
    parts = map(LabelSet.parse, verdicts)
    return LabelSet.of(label for part in parts for label in part.applying).verdict


class SeveralPrompt(LabelPrompt):
    def instructions(self, case_set: CaseSet, grading: dict[str, Any], *, may_search: bool) -> str:
        labels = case_set.labels
        answers = [[], *[labels[:2]] * (len(labels) > 1), *([each] for each in labels)]
        examples = prompt.examples({"labels": each} for each in answers)
        return (
            f'{ROLE}\nLabel the message in "content". {examples}\n'
            'labels lists every one of those in "labels" that applies, and is [] if none does. '
            f"{CONFIDENCE}\n{_SEARCH * may_search}"
        )

    def schema(self, seen: LabelObservation, *, may_search: bool) -> dict[str, Any]:
        # Strict mode has no uniqueItems, and without a bound a small model repeats one label.
        labels = {"type": "array", "items": one_of(seen.labels), "maxItems": len(seen.labels)}
        if may_search and seen.searches_left:
            return strict_object(labels=or_null(labels), **GROUNDS, query=or_null(TEXT))
        return strict_object(labels=labels, **GROUNDS)

    def read(self, completion: Completion, seen: LabelObservation, *, may_search: bool) -> Action:
        """A list that holds something else is passed on, to be kept as invalid."""
        read = Taxonomy(tuple(seen.labels)).read_loosely
        bare = lists.items_in(final_text(completion), read)
        if bare is not None and all(map(read, bare)):
            return LabelAction(labels=list(dict.fromkeys(map(read, bare))))
        answer = _object_in(completion, seen)
        given, query = answer.get("labels", answer.get("label")), prompt.query_in(answer)
        # A model that must fill in every field may leave the list empty while it searches.
        if not given and query and may_search and seen.searches_left:
            return LabelAction(query=query)
        if (items := lists.items_in(given, read)) is None:
            raise UnreadableError("a search where none is allowed" if query else "no labels")
        labels = dict.fromkeys(read(each) or text_in({"": each}, "", 200) for each in items)
        return LabelAction(labels=list(labels)[:200], **prompt.grounds_in(answer))

    def as_reply(self, field: str, verdict: str) -> dict[str, Any]:
        terms = [term for term in terms_of(verdict) if term != NONE]
        return {"labels": terms if verdict else None}


def _object_in(completion: Completion, seen: LabelObservation) -> dict[str, Any]:
    shown = list(strings_in(seen.model_dump()))
    for field in ("labels", "label", "query"):
        if f'"{field}"' in final_text(completion):
            answer = answer_in(completion, field=field, shown=shown)
            if "searches_left" in answer:  # The case has a field "labels" too, with all of them.
                raise UnreadableError("the case itself, repeated")
            return answer
    return answer_in(completion, field="labels")


class SeveralBaselines(Baselines):
    def at_random(self, choices: Mapping[str, Sequence[str]], random: Random) -> dict[str, str]:
        return {"verdict": _applying(each for each in choices["label"] if random.random() < 0.5)}

    def commonest_answer(self, keys: list[Any]) -> dict[str, str]:
        verdicts = Counter(_applying([key.verdict]) for key in keys)
        return {"verdict": verdicts.most_common(1)[0][0]}

    def follow_nearest(self, seen: Any, verdicts: Sequence[str]) -> dict[str, str]:
        for nearest in seen.precedents:
            if LabelSet.parse(nearest.decision).named.issubset(verdicts):
                verdict = _applying([nearest.decision])
                return {"verdict": verdict, "reason": f"Follows {nearest.case_id}."}
        return {"verdict": NONE, "reason": "Nothing is like it, so no label."}
