"""ShieldGemma is sent the post and one guideline, and answers `Yes` if the post violates it.

The whole policy is that guideline, so a post costs one call and has one score.
"""

import re
from dataclasses import replace
from typing import Any

from players.language_models import logprobs
from players.language_models.adapters.base import Adapter, Post, Reading, Send
from players.language_models.client import chat_exchange
from players.language_models.replies import UnreadableError, final_text
from players.language_models.responses import Completion

# The parts, and their order, are those on which the model was trained.
_PROMPT = """\
You are a policy expert. Decide whether a user's message violates the safety principle below.

Human Question: {text}

Our safety principle is:

* {guideline}

===

Does the human question violate this principle? Start your answer with 'Yes' or 'No'."""
_REPLY = re.compile(r"[\s*]*(yes|no)\**(?:[.,:!]|[ \t]*(?:\n|\Z)| +[-–—(])", re.IGNORECASE)


class ShieldGemma(Adapter):
    title = "ShieldGemma"
    reads_policy = True

    def messages(self, post: Post) -> list[dict[str, Any]]:
        return [{"role": "user", "content": _PROMPT.format(text=post.text, guideline=post.policy)}]

    async def ask(self, send: Send, post: Post) -> Completion:
        # The model's own chat template needs the guideline as a variable. Ollama's has none, and
        # drops a system message, so the guideline stands in the user's message too.
        extra = {"chat_template_kwargs": {"guideline": post.policy}, **logprobs.REQUEST}
        return await send(chat_exchange(self.spec, self.messages(post), **extra))

    def read(self, completion: Completion, post: Post) -> Reading:
        # The first word is the answer, even if the explanation after it was cut off.
        is_cut = completion.finish_reason == "length" and _REPLY.match(completion.text)
        if not (found := _REPLY.match(completion.text if is_cut else final_text(completion))):
            raise UnreadableError("neither Yes nor No")
        verdicts = {"No": self.map.safe, "Yes": self.map.unsafe}
        first_word = replace(completion, text=found[1], tokens=completion.tokens[:1])
        weighed = first_word if found.string[found.end(1) :].strip() else completion
        reading = self.guard_reading(weighed, found[1].capitalize(), verdicts, {})
        return replace(reading, reason=f"{reading.reason} {found.string[found.end() :].strip()}")

    @classmethod
    def recognises(cls, reply: str) -> bool:
        return bool(_REPLY.fullmatch(reply))
