"""A chat model with a team's own prompt. Without one, each task asks in its own words."""

import json
from typing import Any

from players.language_models import answers, lists, templates
from players.language_models.adapters.base import Adapter, Post, Reading, with_image
from players.language_models.responses import Completion


class Chat(Adapter):
    title = "Chat model"
    reads_policy = True
    uses = Adapter.uses | {"prompt", "field", "images", "no_precedents"}

    def check(self) -> None:
        if self.spec.threshold is not None and self.map.join:
            cause = "A list of labels has no one score for a threshold. Leave the threshold out."
            raise self.refusal(cause, "threshold")
        if self.spec.threshold is not None and not (self.map.allowed or self.map.safe):
            raise self.refusal(
                "A threshold needs to know which label calls for no action. Mark it as allowed in "
                "the set, or map safe=LABEL.",
                "threshold",
            )

    def messages(self, post: Post) -> list[dict[str, Any]]:
        text = _in_thread(post) if post.thread else post.text
        text += f"\n\n{post.context}" if post.context else ""
        filled = templates.render(
            self.spec.template, policy=post.policy, text=text, labels=post.verdicts
        )
        return with_image(filled, post.image_url)

    def read(self, completion: Completion, post: Post) -> Reading:
        spec, words = self.spec, self.map.words
        shown = "\n".join([*(text for _, text in post.thread), post.text])
        asked = {"field": spec.reply_field, "post": shown, "template": spec.template}
        if self.map.join:
            values, answer = lists.read(completion, words, **asked)
            verdict = given = self.map.join(words[each] for each in values)
            score = chance = None
        else:
            answer = answers.read(completion, words, **asked)
            given = words[answer.value]
            verdict, score, chance = self.weigh(completion, answer.value, words, field=answer.field)
        scored = self.score_in_words(score)
        said = answer.value + (f": {', '.join(answer.categories)}" if answer.categories else "")
        stated = answer.confidence if verdict == given else None
        return Reading(
            verdict,
            reason=answer.reason or f"The model answered {said}.{scored}",
            read_as=f"{answer.read_as}{scored} That is read as {verdict}.",
            score=score,
            confidence=stated if chance is None else chance,
            confidence_kind="stated" if chance is None else "logprobs",
            categories=answer.categories,
        )


def _in_thread(post: Post) -> str:
    """Each message is one line of JSON, so that no text can pass for another message."""
    earlier = [{"author": author, "text": text} for author, text in post.thread]
    *lines, last = (json.dumps(each, ensure_ascii=False) for each in [*earlier, post.text])
    return "\n".join(["Earlier messages, only for context:", *lines, "The post to judge:", last])
