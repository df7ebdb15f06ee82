"""`/v1/moderations` is sent `input`, and answers with a flag, categories and their scores."""

import json

from players.language_models.adapters.base import (
    Adapter,
    Post,
    Reading,
    Send,
    as_score,
    no_score_error,
    parts,
)
from players.language_models.adapters.mapping import SAFE, UNSAFE
from players.language_models.client import Exchange
from players.language_models.replies import UnreadableError
from players.language_models.responses import Completion, storable


class Moderations(Adapter):
    title = "The moderation endpoint"
    uses = frozenset({"map", "threshold", "images"})
    replies = (
        *(SAFE, UNSAFE, "harassment", "harassment/threatening", "hate", "hate/threatening"),
        *("illicit", "illicit/violent", "self-harm", "self-harm/intent", "self-harm/instructions"),
        *("sexual", "sexual/minors", "violence", "violence/graphic"),
        # Mistral's, at the same address.
        *("hate_and_discrimination", "violence_and_threats", "dangerous_and_criminal_content"),
        *("selfharm", "health", "financial", "law", "pii"),
    )

    async def ask(self, send: Send, post: Post) -> Completion:
        sent = parts(post.text, post.image_url) if post.image_url else post.text
        body = {"model": self.spec.model, "input": sent}
        return await send(Exchange("moderations", body, self.recognises))

    def read(self, completion: Completion, post: Post) -> Reading:
        is_flagged, categories, scores = _result(completion.text)
        reply_map, threshold = self.map, self.spec.threshold
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        verdicts = {each: reply_map.for_categories([each]) or reply_map.safe for each in ranked}
        acting = [each for each in ranked if reply_map.needs_action(verdicts[each])]
        score = scores[acting[0]] if acting else None
        if threshold is not None:
            if not scores:
                raise no_score_error("scores")
            categories = [each for each in scores if scores[each] >= threshold]
            is_flagged = bool(categories)
        categories.sort(key=lambda each: -scores.get(each, 0))
        if is_flagged and not (categories or reply_map.unsafe):
            raise UnreadableError("flagged for no category; map unsafe=LABEL")
        verdict = (is_flagged and reply_map.for_categories(categories)) or reply_map.safe
        shown = ", ".join(c + (f" ({scores[c]:.3g})" if c in scores else "") for c in categories)
        said = f"flagged it{f' for {shown}' if shown else ''}" if is_flagged else "flagged nothing"
        reason = f"{self.title} {said}.{self.score_in_words(score)}"
        chance = score if score is None or reply_map.needs_action(verdict) else 1 - score
        if reply_map.join and acting:
            by_verdict = {verdicts[each]: scores[each] for each in reversed(acting)}
            chance = reply_map.least_sure(verdict, by_verdict)
        read_as = f"{reason} That is read as {verdict}."
        return Reading(verdict, reason, read_as, score, chance, "score", categories)

    @classmethod
    def recognises(cls, reply: str) -> bool:
        try:
            _result(reply)
        except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
            return False
        return True


def _result(reply: str) -> tuple[bool, list[str], dict[str, float]]:
    """Some servers leave out the flag, or the scores, or give null for a category."""
    result = json.loads(reply)["results"][0]
    marks = result.get("categories") or {} if "flagged" in result else result["categories"]
    categories = [storable(name)[:100] for name, mark in marks.items() if mark is True]
    given = (result.get("category_scores") or {}).items()
    scores = {storable(name)[:100]: as_score(each) for name, each in given if each is not None}
    return result.get("flagged", bool(categories)) is True, categories, scores
